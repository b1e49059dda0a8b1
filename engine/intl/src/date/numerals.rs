//! The numerals that some patterns have for one field, whatever the locale's digits are.

use crate::number::Numerals;

/// Takes the letter by which the tables name them. It writes nothing and returns `None` for a number that they lack.
pub fn write(text: &mut String, numerals: u8, number: u32) -> Option<()> {
    let han = Numerals::new("hanidec");
    match (numerals, number) {
        (b'c', _) => han.write(text, number, 1),
        // The first year of a Japanese era.
        (b'j', 1) => text.push('元'),
        // The days of a Chinese month.
        (b'd', 10) => text.push_str("初十"),
        (b'd', 20 | 30) => text.extend([han.digit(number as u8 / 10), '十']),
        (b'd', 1..30) => {
            text.extend([['初', '十', '廿'][number as usize / 10], han.digit(number as u8 % 10)]);
        }
        // Months in Roman numerals.
        (b'r', 1..20) => {
            const ONES: &str = ",i,ii,iii,iv,v,vi,vii,viii,ix";
            text.extend([&"x"[..number as usize / 10], ONES.split(',').nth(number as usize % 10)?]);
        }
        (b'h', _) if !number.is_multiple_of(1000) => write_hebrew(text, number % 1000),
        _ => return None,
    }
    Some(())
}

/// A date leaves out the thousands.
fn write_hebrew(text: &mut String, number: u32) {
    let letter = |series: &str, digit: u32| series.chars().nth(digit.checked_sub(1)? as usize);
    let mut letters = vec!['ת'; number as usize / 400];
    letters.extend(letter("קרש", number % 400 / 100));
    // 15 and 16 are written as 9 + 6 and 9 + 7, so as not to spell a name of God.
    let (tens, ones) = match number % 100 {
        rest @ (15 | 16) => (Some('ט'), rest - 9),
        rest => (letter("יכלמנסעפצ", rest / 10), rest % 10),
    };
    letters.extend(tens.into_iter().chain(letter("אבגדהוזחט", ones)));
    match letters.len() {
        1 => letters.push('׳'),
        length => letters.insert(length - 1, '״'),
    }
    text.extend(letters);
}

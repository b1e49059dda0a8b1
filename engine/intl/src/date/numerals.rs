//! The numerals that some patterns have for one field, whatever the locale's digits are.

use crate::data::{Data, Topic, items};
use crate::number::Numerals;

/// Takes the letter by which the tables name them. It writes nothing and returns `None` for a number that they lack.
pub fn write(text: &mut String, numerals: u8, number: u32) -> Option<()> {
    if numerals == b'c' {
        Numerals::new("hanidec").write(text, number, 1);
        return Some(());
    }
    // A Hebrew date leaves out the thousands.
    let number = if numerals == b'h' { number % 1000 } else { number };
    let from_one = Data::of_root(Topic::Numeral).get(str::from_utf8(&[numerals]).ok()?)?;
    text.push_str(items(from_one).nth(number.checked_sub(1)? as usize)?);
    Some(())
}

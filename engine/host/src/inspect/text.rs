//! Strings and keys, as they are shown.

use crate::style::{Palette, Style};
use std::fmt::Write;

/// In whichever quotes need no escaping.
pub fn quote(units: &[u16]) -> String {
    let has = |mark: u8| units.contains(&mark.into());
    let has_substitution = || units.windows(2).any(|pair| pair == [b'$', b'{'].map(u16::from));
    let mark = match () {
        () if !has(b'\'') => '\'',
        () if !has(b'"') => '"',
        () if !has(b'`') && !has_substitution() => '`',
        () => '\'',
    };
    let mut text = String::from(mark);
    for decoded in char::decode_utf16(units.iter().copied()) {
        let _ = match decoded {
            Ok('\n') => write!(text, "\\n"),
            Ok('\t') => write!(text, "\\t"),
            Ok('\r') => write!(text, "\\r"),
            Ok('\x08') => write!(text, "\\b"),
            Ok('\x0C') => write!(text, "\\f"),
            Ok(letter) if letter == mark || letter == '\\' => write!(text, "\\{letter}"),
            Ok(letter) if letter.is_control() => write!(text, "\\x{:02X}", u32::from(letter)),
            Ok(letter) => text.write_char(letter),
            Err(lone) => write!(text, "\\u{:04x}", lone.unpaired_surrogate()),
        };
    }
    text.push(mark);
    text
}

/// Bare if it is a plain name.
pub fn key(units: &[u16], palette: Palette) -> String {
    let name = String::from_utf16_lossy(units);
    let is_plain = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    match () {
        () if name == "__proto__" => "['__proto__']".into(),
        () if is_plain => name,
        () => palette.paint(Style::String, quote(units)),
    }
}

/// As in `1 more item` and `2 more items`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

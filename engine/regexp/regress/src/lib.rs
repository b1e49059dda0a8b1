//! The one function of the `regress` crate that `boa_parser` calls, on top of cairn's own regular expressions.
//!
//! `boa_parser` checks each regular-expression literal with `regress`. Outlines have no such literals, so cairn never
//! makes it do that, but no linker can tell. `regress` and its Unicode tables are 0.6 MB, with 8,000 relocations to
//! apply at every start-up. So the workspace's `[patch]` table puts this crate in its place.
#![forbid(unsafe_code)]

#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub icase: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub unicode: bool,
    pub unicode_sets: bool,
}

pub mod backends {
    use cairn_regexp::{Flags, SyntaxError, validate};

    /// Checks a pattern, which is given as code points. They may include lone surrogates.
    pub fn try_parse(
        pattern: impl Iterator<Item = u32>,
        flags: super::Flags,
    ) -> Result<(), SyntaxError> {
        let mut units = Vec::new();
        for code_point in pattern {
            match char::from_u32(code_point) {
                Some(char) => units.extend_from_slice(char.encode_utf16(&mut [0; 2])),
                None => units.push(code_point as u16),
            }
        }
        // No other flag changes the grammar.
        let flags = match (flags.unicode, flags.unicode_sets) {
            (_, true) => Flags::UNICODE_SETS,
            (true, false) => Flags::UNICODE,
            (false, false) => Flags::default(),
        };
        validate(&units, flags)
    }
}

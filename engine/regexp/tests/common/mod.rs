//! What the test files share.

use std::ops::Range;

use cairn_regexp::{Flags, Input, Matcher, Regex, SyntaxError, Verdict};

pub type Groups = Vec<Option<Range<usize>>>;

pub fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

pub fn compile(pattern: &str, flags: &str) -> Result<Regex, SyntaxError> {
    Regex::new(&utf16(pattern), Flags::parse(flags.bytes()).unwrap())
}

/// Matches in both widths where the text allows, and checks that they agree.
pub fn exec(regex: &Regex, text: &[u16], start: usize, sticky: bool) -> Option<Groups> {
    let mut matcher = Matcher::new();
    let mut run = |input| {
        let found = matcher.exec(regex, input, start, sticky, &mut || Verdict::Continue).unwrap();
        found.then(|| (0..regex.group_count()).map(|index| matcher.group(index)).collect())
    };
    let latin1: Result<Vec<u8>, _> = text.iter().map(|&unit| u8::try_from(unit)).collect();
    let groups = run(Input::Utf16(text));
    if let Ok(latin1) = &latin1 {
        assert_eq!(run(Input::Latin1(latin1)), groups, "the widths disagree on {latin1:?}");
    }
    groups
}

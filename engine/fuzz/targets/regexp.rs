//! The input is a pattern, its flags and a text, each on a line. Both widths of the matcher must agree, and a search
//! must find what a sticky match at its start finds.
#![no_main]

use cairn_regexp::{Flags, Input, Matcher, Regex, Verdict};

/// `None` if the matcher gave up.
fn exec(regex: &Regex, input: Input<'_>, start: usize, sticky: bool) -> Option<Option<Vec<u32>>> {
    let mut matcher = Matcher::new();
    matcher.set_stack_limit(1 << 20);
    let found = matcher.exec(regex, input, start, sticky, &mut || Verdict::Stop).ok()?;
    Some(found.then(|| matcher.captures().to_vec()))
}

fn check(pattern: &str, flags: &str, text: &str) -> Option<()> {
    let [pattern, text] = [pattern, text].map(|text| text.encode_utf16().collect::<Vec<_>>());
    let flags = Flags::parse(flags.chars())?;
    let regex = Regex::new(&pattern, flags).ok()?;
    assert_eq!(cairn_regexp::validate(&pattern, flags), Ok(()));
    let groups = exec(&regex, Input::Utf16(&text), 0, false)?;
    if let Ok(latin1) = text.iter().map(|&unit| u8::try_from(unit)).collect::<Result<Vec<_>, _>>() {
        assert_eq!(exec(&regex, Input::Latin1(&latin1), 0, false)?, groups);
    }
    for start in 0..=text.len() {
        if let Some(first) = exec(&regex, Input::Utf16(&text), start, true)? {
            assert_eq!(Some(first), groups);
            return Some(());
        }
    }
    assert_eq!(groups, None);
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.splitn(3, '\n');
    let [pattern, flags, text] = [(); 3].map(|()| lines.next().unwrap_or_default());
    check(pattern, flags, text);
});

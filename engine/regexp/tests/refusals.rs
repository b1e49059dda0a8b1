//! Invalid patterns, and the limits on patterns and matches.

mod common;

use std::{cell::Cell, thread};

use cairn_regexp::{
    Flags, Input, MAX_GROUPS, MAX_NESTING, MatchError, Matcher, Regex, SyntaxError, Verdict,
    validate,
};
use common::{compile, exec, utf16};

#[test]
fn invalid_patterns_name_their_fault() {
    use SyntaxError::*;
    for (pattern, flags, error) in [
        ("[b-a]", "", ClassRangeOutOfOrder),
        ("(?<a>.)(?:(?<a>.)|b)", "", DuplicateGroupName),
        ("\\", "", EscapeAtEnd),
        ("a{1", "u", IncompleteQuantifier),
        ("[(]", "v", InvalidCharacterInClass),
        (r"[\d-x]", "u", InvalidClass),
        (r"\01", "u", InvalidDecimalEscape),
        (r"\a", "u", InvalidEscape),
        ("(?-:a)", "", InvalidFlagGroup),
        ("(?x:a)", "", InvalidGroup),
        ("(?<1>a)", "", InvalidGroupName),
        (r"\k(?<a>.)", "", InvalidNamedReference),
        (r"\p{letter}", "u", InvalidPropertyName),
        (r"\p{RGI_Emoji}", "u", InvalidPropertyName),
        ("[a&&b--c]", "v", InvalidSetOperation),
        (r"\u{110000}", "u", InvalidUnicodeEscape),
        ("]", "u", LoneQuantifierBrackets),
        (r"[^\q{ab}]", "v", NegatedClassWithStrings),
        ("a**", "", NothingToRepeat),
        ("(?<=a)?", "", NothingToRepeat),
        ("a{2,1}", "", QuantifierOutOfOrder),
        ("(?i-i:a)", "", RepeatedFlag),
        (r"(?<a>.)\k<b>", "", UnknownGroupName),
        ("a)", "", UnmatchedParenthesis),
        ("[a", "", UnterminatedClass),
        ("(a", "", UnterminatedGroup),
    ] {
        assert_eq!(compile(pattern, flags).err(), Some(error), "/{pattern}/{flags}");
        assert_eq!(validate(&utf16(pattern), Flags::parse(flags.bytes()).unwrap()), Err(error));
    }
}

#[test]
fn flags_are_known_distinct_and_compatible() {
    assert_eq!(Flags::parse("yusmigd".bytes()).unwrap().to_string(), "dgimsuy");
    for letters in ["x", "gg", "uv"] {
        assert_eq!(Flags::parse(letters.bytes()), None);
    }
}

#[test]
fn nesting_up_to_the_limit_fits_a_small_stack() {
    let test = || {
        for (open, close) in [("(", ")"), ("(?:b|", ")+"), ("(?=", ")"), ("[", "]")] {
            let nested = |depth| compile(&(open.repeat(depth) + "a" + &close.repeat(depth)), "v");
            assert!(exec(&nested(MAX_NESTING).unwrap(), &utf16("a"), 0, false).is_some());
            assert_eq!(nested(MAX_NESTING + 1).err(), Some(SyntaxError::TooDeep));
        }
    };
    thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn huge_patterns_are_refused() {
    let groups = "()".repeat(MAX_GROUPS as usize + 1);
    assert_eq!(compile(&groups, "").err(), Some(SyntaxError::TooManyGroups));
    assert_eq!(compile(&"a".repeat(10 << 20), "").err(), Some(SyntaxError::TooLarge));
}

#[test]
fn endless_backtracking_can_be_interrupted() {
    let text = [b'a'; 100];
    for pattern in ["(a+)+b", "(?:a|a?)+b", "(?:(?:a?){4000000000}){4000000000}b"] {
        let regex = compile(pattern, "").unwrap();
        let result =
            Matcher::new().exec(&regex, Input::Latin1(&text), 0, false, &mut || Verdict::Stop);
        assert_eq!(result, Err(MatchError::Interrupted), "{pattern}");
    }
}

#[test]
fn a_full_stack_is_an_error_and_the_matcher_recovers() {
    let regex = compile("^(?:(a)|ab)*$", "").unwrap();
    let mut matcher = Matcher::new();
    matcher.set_stack_limit(4096);
    let mut run =
        |text| matcher.exec(&regex, Input::Latin1(text), 0, false, &mut || Verdict::Continue);
    assert_eq!(run(&[b'a'; 10_000]), Err(MatchError::StackFull));
    assert_eq!(run(b"aab"), Ok(true));
}

#[test]
fn compiling_stops_at_whichever_poll_asks() {
    let pattern = utf16(&"(?:ab|[c-e]*|f+?){2,3}".repeat(100));
    let run = |stop_at: usize| {
        let polls = Cell::new(0);
        let interrupt = || polls.replace(polls.get() + 1) == stop_at;
        (Regex::new_until(&pattern, Flags::default(), &interrupt).map(drop), polls.get())
    };
    let (outcome, polls) = run(usize::MAX);
    assert_eq!(outcome, Ok(()));
    assert!(polls > 12, "{polls} polls");
    for stop_at in 0..polls {
        assert_eq!(run(stop_at), (Err(SyntaxError::Stopped), stop_at + 1));
    }
}

#[test]
fn a_search_that_pauses_at_every_poll_finds_the_same() {
    let text = format!("{}-aab", "a".repeat(16));
    for pattern in ["(a+)+b", "(?=(a+)*b)(a)", "(?:(a)|\\1a)*b", "(?:a+?){2,20}b"] {
        let regex = compile(pattern, "").unwrap();
        let search = |verdict| {
            let (mut matcher, input) = (Matcher::new(), Input::Latin1(text.as_bytes()));
            let outcomes =
                std::iter::repeat_with(|| matcher.exec(&regex, input, 0, false, &mut || verdict));
            let pauses = outcomes.take_while(|outcome| *outcome == Err(MatchError::Paused)).count();
            (matcher.captures().to_vec(), pauses)
        };
        let (whole, parts) = (search(Verdict::Continue), search(Verdict::Pause));
        assert_eq!(whole, (parts.0, 0), "{pattern}");
        assert!(parts.1 > 1, "{pattern}");
    }
}

//! What patterns match.

mod common;

use common::{compile, exec, utf16};

/// Each case is a pattern, its flags, a text, and the groups joined by commas, with `-` for an unset one.
#[track_caller]
fn check(cases: &[(&str, &str, &str, Option<&str>)]) {
    for &(pattern, flags, text, expected) in cases {
        let units = utf16(text);
        let groups = exec(&compile(pattern, flags).unwrap(), &units, 0, flags.contains('y'));
        let found = groups.map(|groups| {
            let texts = groups.into_iter().map(|group| {
                group.map_or("-".into(), |range| String::from_utf16_lossy(&units[range]))
            });
            texts.collect::<Vec<_>>().join(",")
        });
        assert_eq!(found.as_deref(), expected, "/{pattern}/{flags} on {text:?}");
    }
}

#[test]
fn choices_are_tried_in_order() {
    check(&[
        ("a|ab", "", "abc", Some("a")),
        ("((a)|(ab))((c)|(bc))", "", "abc", Some("abc,a,a,-,bc,-,bc")),
        ("a[a-z]{2,4}", "", "abcdefghi", Some("abcde")),
        ("a[a-z]{2,4}?", "", "abcdefghi", Some("abc")),
        ("(aa|aabaac|ba|b|c)*", "", "aabaac", Some("aaba,ba")),
        ("<(.+?)>$", "", "<a><b>", Some("<a><b>,a><b")),
        (r#""(?:[^"\\]|\\.)*""#, "", r#"x "a\"b" y"#, Some(r#""a\"b""#)),
    ]);
}

#[test]
fn each_round_of_a_loop_starts_with_its_groups_unset() {
    check(&[
        ("(z)((a+)?(b+)?(c))*", "", "zaacbbbcac", Some("zaacbbbcac,z,ac,a,-,c")),
        (r"(?:\1(a))+", "", "aaa", Some("aaa,a")),
    ]);
}

#[test]
fn optional_rounds_must_consume() {
    check(&[
        ("(a*)*", "", "b", Some(",-")),
        ("(a*)+", "", "b", Some(",")),
        (r"(a*)b\1+", "", "baaaac", Some("b,")),
        ("(?:|a)*", "", "aa", Some("aa")),
    ]);
}

#[test]
fn lookarounds() {
    check(&[
        (r"(?=(a+))a*b\1", "", "baaabac", Some("aba,a")),
        (r"(.*?)a(?!(a+)b\2c)\2(.*)", "", "baaabaac", Some("baaabaac,ba,-,abaac")),
        (r"(?<=(\d+)(\d+))$", "", "1053", Some(",1,053")),
        (r"(?<=\1(a))b", "", "ab", None),
        (r"(?<=\1(a))b", "", "aab", Some("b,a")),
        (r"(?<!\$)\b\d+", "", "$10 20", Some("20")),
    ]);
}

#[test]
fn flags_and_modifiers() {
    check(&[
        ("^b$", "", "a\nb", None),
        ("^b$", "m", "a\u{2028}b\r", Some("b")),
        ("a.b", "", "a\nb", None),
        ("a(?s:.)b", "", "a\nb", Some("a\nb")),
        ("(?i:a)b", "", "AB Ab", Some("Ab")),
        ("(?-i:a)b", "i", "AB aB", Some("aB")),
        (r"(a)(?i:\1)", "", "aA", Some("aA,a")),
        ("b", "y", "ab", None),
    ]);
}

#[test]
fn case_folds_differently_under_unicode() {
    check(&[
        ("k", "i", "\u{212A}", None),
        ("k", "iu", "\u{212A}", Some("\u{212A}")),
        ("\u{178}", "i", "ÿ", Some("ÿ")),
        ("ß", "i", "ẞ", None),
        ("ß", "iu", "ẞ", Some("ẞ")),
        (r"\W", "iu", "ſ", None),
        (r"\P{Ll}", "iu", "a", Some("a")),
        (r"\P{Ll}", "iv", "a", None),
        (r"(𐐀)\1", "iu", "𐐀𐐨", Some("𐐀𐐨,𐐀")),
    ]);
}

#[test]
fn surrogate_pairs_are_one_character_under_unicode() {
    check(&[
        ("^.$", "", "😀", None),
        ("^.$", "u", "😀", Some("😀")),
        (r"\uDE00", "", "😀", Some("\u{FFFD}")),
        (r"\uDE00", "u", "😀", None),
        (r"\uD83D\uDE00{2}", "u", "😀😀", Some("😀😀")),
        ("(.+)(.)", "u", "a😀", Some("a😀,a,😀")),
    ]);
}

#[test]
fn properties_and_set_operations() {
    check(&[
        (r"\p{Script=Greek}+", "u", "aβγ", Some("βγ")),
        (r"[\p{L}--[a-z]]+", "v", "abÉZ", Some("ÉZ")),
        (r"[\w&&\d]", "v", "a1", Some("1")),
        (r"[a\q{abc|ab|}]", "v", "abc", Some("abc")),
        (r"^\p{RGI_Emoji}$", "v", "👩🏽‍🚀", Some("👩🏽‍🚀")),
        (r"\p{RGI_Emoji_Flag_Sequence}", "v", "a🇧🇪", Some("🇧🇪")),
    ]);
}

#[test]
fn annex_b() {
    check(&[
        ("a{,2}]}", "", "a{,2}]}", Some("a{,2}]}")),
        (r"\101\8", "", "A8", Some("A8")),
        (r"\c1", "", r"\c1", Some(r"\c1")),
        (r"[\c1]", "", "\x11", Some("\x11")),
        (r"[\d-x]+", "", "1-x", Some("1-x")),
        (r"\k<a>\p{L}\u{2}", "", "k<a>p{L}uu", Some("k<a>p{L}uu")),
        ("(?=(a)){2}", "", "a", Some(",a")),
    ]);
}

#[test]
fn a_name_may_be_shared_between_alternatives() {
    check(&[(r"(?:(?<x>a)|(?<x>b))\k<x>", "", "abb", Some("bb,-,b"))]);
    let regex = compile(r"(?<b>.)(?:(?<\u0061>.)|(?<a>.))", "").unwrap();
    let names: Vec<_> =
        regex.group_names().iter().map(|name| (&name.name[..], &name.groups[..])).collect();
    assert_eq!(names, [("b", &[1][..]), ("a", &[2, 3])]);
}

#[test]
fn what_a_lookaround_needs_rules_out_only_what_cannot_match() {
    check(&[
        ("(?=^b)b", "", "ab", None),
        ("(?!^a)a", "", "aa", Some("a")),
        ("(?<=^a)b", "", "ab", Some("b")),
        ("(?=^b)b", "m", "a\nb", Some("b")),
        ("(?:a+)+€", "", "aaaa", None),
        ("a€?(?!€)|€", "", "a", Some("a")),
        ("\u{178}", "i", "\u{ff}", Some("\u{ff}")),
        ("\u{212a}", "iu", "k", Some("k")),
    ]);
}

#[test]
fn a_start_past_the_end_finds_nothing() {
    let regex = compile("", "").unwrap();
    assert_eq!(exec(&regex, &utf16("ab"), 2, false), Some(vec![Some(2..2)]));
    assert_eq!(exec(&regex, &utf16("ab"), 3, false), None);
}

#[test]
fn long_texts_are_searched_to_the_end() {
    for length in [65_533, 65_536, 65_537, 200_000] {
        let text = utf16(&format!("{}needle", "x".repeat(length)));
        for (pattern, start) in [("needle", length), ("[n-q]+e", length), ("x+?n", 0), ("x*n", 0)] {
            let groups = exec(&compile(pattern, "").unwrap(), &text, 0, false).unwrap();
            assert_eq!(groups[0].clone().unwrap().start, start, "{pattern}");
        }
    }
}

//! Extreme sources parse or are refused, on a small native stack, and a parse can be stopped.

use cairn_syntax::*;
use std::cell::Cell;

/// Parses, and drops the tree, on a thread with 256 KB of stack.
fn outcome(source: String) -> Result<(), ErrorKind> {
    let work = move || parse(Source::new("", &*source), Options::default()).map(drop);
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap();
    thread.join().unwrap().map_err(|error| error.kind)
}

/// Each form works `depth` deep, and is refused past `limit`.
fn assert_nests(depth: usize, limit: usize, forms: &[(&str, &str, &str)]) {
    for (open, middle, close) in forms {
        let nest = |depth| format!("{}{middle}{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(outcome(nest(depth)), Ok(()), "{open}{middle}{close}");
        assert_eq!(outcome(nest(limit + 2)), Err(ErrorKind::TooDeep), "{open}{middle}{close}");
    }
}

#[test]
fn brackets_and_statements_nest_to_the_limit() {
    let forms = [
        ("(", "a", ")"),
        ("[", "a", "]"),
        ("a = { b: ", "c", "}"),
        ("f(", "", ")"),
        ("a[", "b", "]"),
        ("`${", "a", "}`"),
        ("a => ", "b", ""),
        ("{ let a; ", "", "}"),
        ("function f() {", "", "}"),
        ("try {", "", "} finally {}"),
        ("switch (a) { case b: ", "", "}"),
    ];
    assert_nests(MAX_NESTING - 1, MAX_NESTING, &forms);
    let forms = [
        ("if (a) ", ";", ""),
        ("with (a) ", "b", ""),
        ("for (let a of b) ", ";", ""),
        ("do ", ";", " while (a);"),
    ];
    assert_nests(MAX_STATEMENT_NESTING - 1, MAX_STATEMENT_NESTING, &forms);
}

#[test]
fn patterns_and_classes_nest() {
    let depth = MAX_NESTING / 2;
    assert_eq!(outcome(format!("var {}b{} = c", "{ a: ".repeat(depth), "}".repeat(depth))), Ok(()));
    assert_eq!(outcome(format!("{}a{} = b", "[".repeat(depth), "]".repeat(depth))), Ok(()));
    let classes = [("a = class { b = ", "c", "}"), ("class A { static {", "", "} }")];
    assert_nests(depth, MAX_NESTING, &classes);
    let heads = [("new class extends ", "a", " {}"), ("a = function (b = ", "c", ") {}")];
    assert_nests(3_000, MAX_NESTING, &heads);
}

#[test]
fn operators_nest_without_brackets() {
    let forms = [
        ("!", "a", ""),
        ("new ", "a", ""),
        ("a = ", "b", ""),
        ("a ** ", "b", ""),
        ("a ? ", "b", " : c"),
    ];
    assert_nests(MAX_PREFIXES / 2, MAX_PREFIXES, &forms);
}

#[test]
fn links_chain() {
    let forms = [("", "a", ".b"), ("", "a", "()"), ("", "a", "[0]"), ("", "a", "?.b")];
    assert_nests(MAX_LINKS, MAX_LINKS, &forms);
}

#[test]
fn generated_chains_are_admitted() {
    assert_nests(
        50_000,
        MAX_CHAIN,
        &[("'a' + ", "b", ""), ("a || ", "b", ""), ("a++ + ", "b", ""), ("a ? b : ", "c", "")],
    );
    assert_nests(5_000, MAX_CHAIN, &[("if (a) {} else ", ";", "")]);
    assert_eq!(outcome(format!("do {}; while (b)", "if (a) {} else ".repeat(20_000))), Ok(()));
}

#[test]
fn lists_have_no_limit_of_their_own() {
    for (open, item, close) in [
        ("[", "-1,", "]"),
        ("", "a,", "b"),
        ("class A {", "'a' = 1\n", "}"),
        ("`", "${a}", "`"),
        ("async(", "a,", ")"),
    ] {
        assert_eq!(outcome(format!("{open}{}{close}", item.repeat(MAX_CHAIN + 1))), Ok(()));
    }
}

#[test]
fn parameters_have_a_limit() {
    for (open, close) in [("function f(", ") {}"), ("(", ") => a"), ("({ m(", ") {} })")] {
        let function = |count| {
            format!("{open}{}{close}", (0..count).map(|n| format!("p{n},")).collect::<String>())
        };
        assert_eq!(outcome(function(MAX_PARAMETERS)), Ok(()), "{open}");
        assert_eq!(outcome(function(MAX_PARAMETERS + 1)), Err(ErrorKind::TooLarge), "{open}");
    }
    assert_eq!(outcome(format!("if ({}b) {{}}", "a,".repeat(MAX_PARAMETERS))), Ok(()));
}

#[test]
fn names_have_a_length_limit() {
    for letter in ["a", "é"] {
        assert_eq!(outcome(letter.repeat(MAX_WORD_LENGTH)), Ok(()));
        assert_eq!(outcome(letter.repeat(MAX_WORD_LENGTH + 1)), Err(ErrorKind::TooLarge));
    }
}

#[test]
fn decimal_numbers_have_the_lower_length_limit() {
    let digits = "9".repeat(MAX_DECIMAL_DIGITS + 1);
    assert_eq!(outcome(format!("{digits}n")), Err(ErrorKind::TooLarge));
    assert_eq!(outcome(format!("0x{digits}n")), Ok(()));
    assert_eq!(outcome(format!("0x{}n", "f".repeat(MAX_WORD_LENGTH))), Err(ErrorKind::TooLarge));
}

#[test]
fn a_parse_stops_at_whichever_poll_asks() {
    let text = format!("{} x = [{}]; {}b", "f(a);".repeat(500), "a,".repeat(999), "a+".repeat(999));
    let source = Source::new("", &*text);
    let run = |stop_at: usize| {
        let polls = Cell::new(0);
        let interrupt = || polls.replace(polls.get() + 1) == stop_at;
        let options = Options { interrupt: Some(&interrupt), ..Options::default() };
        (parse(source.clone(), options).map(drop).map_err(|error| error.kind), polls.get())
    };
    let (result, polls) = run(usize::MAX);
    assert_eq!(result, Ok(()));
    assert!(polls > 12, "{polls} polls");
    for stop_at in 0..polls {
        assert_eq!(run(stop_at), (Err(ErrorKind::Stopped), stop_at + 1));
    }
}

#[test]
fn a_parse_stops_within_a_token_or_between_comments() {
    let forms = [
        ("", "/**/", ""),
        ("", "//\n", ""),
        ("'", "\\n", "'"),
        ("`", "$", "`"),
        ("/*", "\u{1234}", "*/"),
        ("/", "a", "/"),
    ];
    for (open, item, close) in forms {
        let source = Source::new("", &*format!("{open}{}{close}", item.repeat(5000)));
        let polls = Cell::new(0);
        let interrupt = || polls.replace(polls.get() + 1) == 3;
        let outcome = parse(source, Options { interrupt: Some(&interrupt), ..Options::default() });
        assert_eq!(
            outcome.map(drop).map_err(|error| error.kind),
            Err(ErrorKind::Stopped),
            "{item}"
        );
    }
}

#[test]
fn a_parse_stops_before_it_finds_the_end_of_a_long_text() {
    let forms = [
        ("\"", "a"),
        ("'", "a"),
        ("`", "a"),
        ("", "a"),
        ("", " "),
        ("\n", " "),
        ("", "\n "),
        ("", "9"),
    ];
    for (open, item) in forms {
        let source = Source::new("", &*format!("{open}{}@", item.repeat(300_000)));
        let polls = Cell::new(0);
        let interrupt = || polls.replace(polls.get() + 1) == 3;
        let outcome = parse(source, Options { interrupt: Some(&interrupt), ..Options::default() });
        assert_eq!(outcome.map(drop).map_err(|error| error.kind), Err(ErrorKind::Stopped));
    }
}

#[test]
fn an_error_is_explained_by_tokens_far_behind_it() {
    let source = format!("try {{ {} }} x", "a = b;".repeat(30_000));
    let error = parse(Source::new("", &*source), Options::default()).unwrap_err();
    assert_eq!(error.message, "Missing catch or finally after try");
    let source = format!("function f() {{ {} }} {{ 1 = 2 }}", "a = b;".repeat(30_000));
    let error = parse(Source::new("", &*source), Options::default()).unwrap_err();
    assert_eq!(error.offset as usize, source.len() - "1 = 2 }".len());
    let source = format!("`${{ [{}] x }}`", "a, ".repeat(60_000));
    let error = parse(Source::new("", &*source), Options::default()).unwrap_err();
    assert_eq!(error.message, "Missing } in template expression");
}

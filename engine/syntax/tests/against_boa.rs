//! Programs with a token or two changed get the same verdict from us as from plain `boa_parser`.
//!
//! We show `boa_parser` only outlines, and raise most early errors ourselves. This finds a rule that has been lost
//! between the two. Where the verdicts are known to differ, ours is the specification's.

use cairn_syntax::{Error, Options, Source, Workspace, parse};

/// One program to a line, with a space between tokens and `↵` for a line break.
const PROGRAMS: &str = include_str!("programs.txt");
const EDITED_PROGRAMS: usize = 20_000;

/// What an edit may bring in, besides the tokens of the program itself.
const TOKENS: &str = "( ) [ ] { } , ; : ? . ?. ... => = += ++ + - * ** / ! && || ?? in of ↵ a 1 'b' `c` this \
    var let const function class new return if else for while do async await yield static get super";

/// A kind of source on which the verdicts differ.
struct Difference {
    name: &'static str,
    example: &'static str,
    we_accept: bool,
    /// Whether a source may be of this kind. It is given its tokens.
    applies: fn(&[&str]) -> bool,
}

const KNOWN: &[Difference] = &[
    Difference {
        name: "sloppy code may assign to a call",
        example: "f ( ) = 1",
        we_accept: true,
        applies: |tokens| boa_accepts_replaced(tokens, &[")"], ") . a"),
    },
    Difference {
        name: "a contextual keyword is a name",
        example: "async ( )",
        we_accept: true,
        applies: |tokens| boa_accepts_replaced(tokens, &["async", "let", "of"], "name"),
    },
    Difference {
        name: "any key of an assignment pattern may have a default",
        example: "( { 3 : a = 1 } = b )",
        we_accept: true,
        applies: |tokens| tokens.contains(&"{") && boa_accepts_replaced(tokens, &["3"], "name"),
    },
    Difference {
        name: "a super call may tag a template",
        example: "class A extends B { constructor ( ) { super ( ) `c` } }",
        we_accept: true,
        applies: |tokens| tokens.windows(4).any(|run| run == ["super", "(", ")", "`c`"]),
    },
    Difference {
        name: "a line may start with the comma between declarations",
        example: "let a = b ↵ , c",
        we_accept: true,
        applies: |tokens| tokens.contains(&"let") && tokens.windows(2).any(|run| run == ["↵", ","]),
    },
    Difference {
        name: "the items of a binding pattern need commas between them",
        example: "var [ a b ] = c",
        we_accept: false,
        applies: |tokens| {
            let binds = tokens.iter().any(|it| matches!(*it, "var" | "let" | "catch" | "=>"));
            binds && commas_mend(&text_of(tokens), 2)
        },
    },
    Difference {
        name: "a declared pattern needs a value",
        example: "var [ a ] ;",
        we_accept: false,
        applies: |tokens| we_say(tokens, "Missing initializer in destructuring declaration"),
    },
    Difference {
        name: "a class's setter has one parameter",
        example: "class A { set b ( ) { } }",
        we_accept: false,
        applies: |tokens| we_say(tokens, "Setter must have exactly one formal parameter"),
    },
    Difference {
        name: "a function's own directive makes its name and parameters strict",
        example: "function f ( static ) { 'use strict' }",
        we_accept: false,
        applies: |tokens| {
            tokens.contains(&"strict'") && we_say(tokens, "Unexpected strict mode reserved word")
        },
    },
    Difference {
        name: "`new` takes no optional chain",
        example: "new a ?. b ( )",
        we_accept: false,
        applies: |tokens| we_say(tokens, "Invalid optional chain from new expression"),
    },
    Difference {
        name: "the target of a for-of loop does not start with `let`",
        example: "for ( let `c` [ a ] of b ) ;",
        we_accept: false,
        applies: |tokens| {
            we_say(tokens, "The left-hand side of a for-of loop may not start with 'let'")
        },
    },
];

fn our_error(text: &str) -> Option<Error> {
    parse(Source::new("", text), Options::default()).err()
}

/// Whether we accept `text` once up to `count` commas are put beside the tokens that we blame.
fn commas_mend(text: &str, count: usize) -> bool {
    let Some(error) = our_error(text) else { return true };
    let start = error.offset as usize;
    let end = text[start..].find(' ').map_or(text.len(), |length| start + length);
    let with_comma = |at| [&text[..at], ",", &text[at..]].concat();
    count > 0 && [start, end].into_iter().any(|at| commas_mend(&with_comma(at), count - 1))
}

fn we_say(tokens: &[&str], message: &str) -> bool {
    our_error(&text_of(tokens)).is_some_and(|error| error.message == message)
}

/// Whether `boa_parser` is content once one of the tokens that are among `old` has become `new`.
fn boa_accepts_replaced(tokens: &[&str], old: &[&str], new: &str) -> bool {
    let replaced = |at: usize| [&tokens[..at], &[new], &tokens[at + 1..]].concat();
    (0..tokens.len()).any(|at| old.contains(&tokens[at]) && boa_accepts(&text_of(&replaced(at))))
}

fn text_of(tokens: &[&str]) -> String {
    tokens.join(" ").replace('↵', "\n")
}

fn we_accept(text: &str, workspace: &Workspace) -> bool {
    parse(Source::new("", text), Options { workspace: Some(workspace), ..Options::default() })
        .is_ok()
}

fn boa_accepts(text: &str) -> bool {
    let mut parser = boa_parser::Parser::new(boa_parser::Source::from_bytes(text));
    parser.parse_script(&boa_ast::scope::Scope::new_global(), &mut Default::default()).is_ok()
}

fn edit(tokens: &mut Vec<&str>, random: &mut fastrand::Rng) {
    let (at, other) = (random.usize(..tokens.len()), random.usize(..tokens.len()));
    let foreign = random.choice(TOKENS.split(' ').collect::<Vec<_>>()).unwrap();
    let token = if random.bool() { foreign } else { tokens[other] };
    match random.u8(..4) {
        0 => drop(tokens.remove(at)),
        1 => tokens.insert(at, token),
        2 => tokens[at] = token,
        _ => tokens.swap(at, other),
    }
}

#[test]
fn edited_programs_get_the_same_verdict() {
    let (mut random, workspace) = (fastrand::Rng::with_seed(1), Workspace::default());
    let programs: Vec<Vec<_>> = PROGRAMS.lines().map(|line| line.split(' ').collect()).collect();
    for text in programs.iter().map(|tokens| text_of(tokens)) {
        assert!(we_accept(&text, &workspace) && boa_accepts(&text), "{text}");
    }
    let (mut accepted, mut excused, mut unexplained) = (0, 0, Vec::new());
    for _ in 0..EDITED_PROGRAMS {
        let mut tokens = random.choice(&programs).unwrap().clone();
        (0..random.u8(1..=2)).for_each(|_| edit(&mut tokens, &mut random));
        let text = text_of(&tokens);
        let verdict = we_accept(&text, &workspace);
        accepted += usize::from(verdict);
        if verdict == boa_accepts(&text) {
            continue;
        } else if KNOWN.iter().any(|known| known.we_accept == verdict && (known.applies)(&tokens)) {
            excused += 1;
        } else {
            unexplained.push(format!(
                "{}: {}",
                if verdict { "we accept" } else { "we refuse" },
                tokens.join(" ")
            ));
        }
    }
    assert!(unexplained.is_empty(), "{}", unexplained.join("\n"));
    assert!(accepted > EDITED_PROGRAMS / 10, "only {accepted} were valid");
    assert!(excused < EDITED_PROGRAMS / 100, "{excused} were known differences");
}

/// Plain `boa_parser` checks these through `engine/regexp/regress`.
#[test]
fn regular_expressions_get_the_same_verdict() {
    let literals = [
        ("/a{/", true),
        ("/a{/u", false),
        ("/[😀-😎]/u", true),
        ("/[😀-😎]/", false),
        ("/[(]/v", false),
    ];
    for (text, is_valid) in literals {
        assert_eq!((our_error(text).is_none(), boa_accepts(text)), (is_valid, is_valid), "{text}");
    }
}

#[test]
fn each_known_difference_is_still_one() {
    for Difference { name, example, we_accept: verdict, applies } in KNOWN {
        let tokens: Vec<_> = example.split(' ').collect();
        let text = text_of(&tokens);
        assert!(applies(&tokens), "{name}");
        assert_eq!(
            (we_accept(&text, &Workspace::default()), boa_accepts(&text)),
            (*verdict, !verdict),
            "{name}"
        );
    }
}

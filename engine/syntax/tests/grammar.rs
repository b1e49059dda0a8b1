//! Which sources are accepted, and what is said about the rest.

use cairn_syntax::{Error, ErrorKind, Goal, Options, Source, parse};

/// Each source as it is written, with `@` as a short operand and as one long enough to split the lists around it.
fn spellings(source: &str) -> [String; 2] {
    [source.replace('@', "0"), source.replace('@', &["0"; 40].join("+"))]
}

fn check(source: &str, goal: &Goal) -> Result<(), Error> {
    parse(Source::new("test.js", source), goal.clone().into()).map(drop)
}

fn accepts(goal: Goal, sources: &[&str]) {
    for source in sources.iter().flat_map(|source| spellings(source)) {
        assert_eq!(check(&source, &goal), Ok(()), "{source}");
    }
}

fn refuses(goal: Goal, sources: &[&str]) {
    for source in sources.iter().flat_map(|source| spellings(source)) {
        let kind = check(&source, &goal).map_err(|error| error.kind);
        assert_eq!(kind, Err(ErrorKind::Syntax), "{source}");
    }
}

#[test]
fn each_substitution_is_one_expression() {
    accepts(
        Goal::Script,
        &[
            "`a${@}b${c, @}${`${@}${d}`}`",
            "a`${@}${{ b }}\\u${() => {}}`.c`${class {}}`",
            "for (a = `${b in @}`;;);",
            "function* f() { `${yield}${yield @}` }",
        ],
    );
    refuses(
        Goal::Script,
        &[
            "`${@}${}`",
            "`${@,}`",
            "`${@;}`",
            "`${@ a}`",
            "`${@\na}`",
            "`${() => { @ }\n`b` c}`",
            "`${...@}`",
            "`${{ a = @ }}`",
            "`${@}\\u`",
            "a?.b`${@}`",
            "`${@}` = 1",
        ],
    );
}

#[test]
fn calls_and_indices_stand_only_after_an_operand() {
    accepts(
        Goal::Script,
        &[
            "a(@)[@].b(...c, @)[d, e]`f`(g)",
            "new a.b(@).c(@), new new a[@](@)(@)(@)",
            "new class extends a(@) {}.b(@)",
            "async(a)(@), async(a) => a",
            "a?.b(@)[@].c, a(@)?.[@](@)",
            "a(@)[@]++, [a(@).b, { c: a[@] }] = d",
            "for (a(@)[b in c] of d);",
            "var a\n(@)\n[@]",
            "class A { a\n[@] = b\n(@)\n[@] }",
        ],
    );
    refuses(
        Goal::Script,
        &[
            "a[]",
            "a[@,]",
            "a[...b]",
            "a(,)",
            "a(@ b)",
            "var a(@)",
            "var a[@] = b",
            "let [a[@]] = b",
            "function f(a(@)) {}",
            "(a[@]) => b",
            "a[@] => b",
            "a(b)(c) => d",
            "a.b(c) => d",
            "a(@): b",
            "class A(@) {}",
            "try {} catch (a[@]) {}",
            "({ a[@] })",
            "[a(@)] = b",
            "a(@) &&= b",
            "'use strict'; a(@) = b",
            "a?.b[@] = c",
            "a?.b(@)`c`",
            "a(@) b",
            "for (var a(@) of b);",
        ],
    );
}

#[test]
fn contextual_keywords_are_names_elsewhere() {
    accepts(
        Goal::Script,
        &[
            "var using, async, of, get, set, static, let, yield, await",
            "function using(using) { return using(1) }",
            "async(@); async => 1; of => 1; of: for (;;) break of",
            "class A { async\n f() {} get; set = 1; static static() {} static async *await() {} }",
            "({ get a() {}, set a(b) {}, get: @, async, get() {}, class: 1 })",
            "for (using of a); for (using x of a); for (async.x of a);",
            "a.class.if.do = yield /= 2",
            "if (a) let\nb",
            "try {} catch ({ let }) {}",
        ],
    );
    refuses(
        Goal::Script,
        &[
            "let let",
            "for (async of a);",
            "for (let.x of a);",
            "'use strict'; var static",
            "function* g() { var yield }",
            "async function f(a = await 1) {}",
            "var \\u0069f",
            "({ g\\u0065t a() {} })",
        ],
    );
}

#[test]
fn semicolons_are_inserted_only_where_allowed() {
    accepts(
        Goal::Script,
        &[
            "a\n++b",
            "var a\n/b/.test(c)",
            "do a; while (b) c",
            "if (a) do b, c\nwhile (d); else e",
            "do do; while (a) while (b)",
            "x = () => {}\n(a)",
            "class A { a = 1\n b\n *c() {} }",
        ],
    );
    refuses(
        Goal::Script,
        &[
            "a b",
            "a do; while (b)",
            "do a while (b)",
            "do function f() {} while (a)",
            "throw\na",
            "a\n=> 1",
            "if (a) b else c",
            "class A { a b }",
        ],
    );
}

#[test]
fn commas_part_items_exactly_once() {
    accepts(
        Goal::Script,
        &[
            "f(@, ...a,); [, @,, ...a,]; ({ a: @, ...b, })",
            "var a = @, b, [c] = d; a, (b, @), c",
            "switch (a) { case b, @: c, d }",
            "for (var a = @, b; c, d; e, f);",
        ],
    );
    refuses(
        Goal::Script,
        &[
            "f(@,, a)",
            "f(, @)",
            "({ a: @,, b })",
            "(@,)",
            "a,",
            "var a,;",
            "var a.b;",
            "var { a = @ b } = c",
            "var [a = @ b] = c",
            "for (;;) break, a",
            "class A { a = @, b }",
            "({ [a, b]: @ })",
        ],
    );
}

#[test]
fn only_targets_are_assigned_to() {
    accepts(
        Goal::Script,
        &[
            "[(a), (b.c) = @, , ...d.e] = f",
            "({ a = @, b: { c }, ...d } = e)",
            "({ [a]: b = @, [c]: [d], [e]: {} } = f)",
            "({ [a]: b = @, [c]: [d] }) => 1",
            "for ({ a = @ } of b);",
            "f(@) = 1; f()++; for (f() in a);",
        ],
    );
    refuses(
        Goal::Script,
        &[
            "({ a = @ })",
            "[{ a = 1 }, @]",
            "({ a.b })",
            "({ [a] })",
            "[a = @, ...b,] = c",
            "[a = @, 1] = c",
            "({ a = @, ...{ b } } = c)",
            "([a = @]) = b",
            "([a.b = @]) => 1",
            "a?.b = 1",
            "this = 1",
            "f() &&= 1",
            "'use strict'; f() = 1",
            "'use strict'; [eval] = a",
        ],
    );
}

#[test]
fn declarations_clash_across_blocks() {
    accepts(
        Goal::Script,
        &[
            "{ var a } { let a }",
            "{ let b; function f() { { var a } } let a }",
            "{ function f() {} function f() {} }",
            "try {} catch (e) { var e }",
            "function f(a, a) { var a }",
        ],
    );
    refuses(
        Goal::Script,
        &[
            "let a; { var a }",
            "{ { let b; var a } let a }",
            "{ let b; { let c; var a } } let a",
            "for (let a of b) { var a }",
            "function f(a) { let a }",
            "try {} catch (e) { let e }",
            "(a, a) => 1",
            "const a = 1, b",
            "using a = b",
        ],
    );
}

#[test]
fn other_early_errors() {
    refuses(
        Goal::Script,
        &[
            "new a?.b()",
            "a ?? b || c",
            "a && b ?? c",
            "-a ** b",
            "a: { continue a }",
            "return",
            "new.target",
            "import(@, ...a)",
            "({ __proto__: @, __proto__: 1 })",
            "function f(a = 1) { 'use strict' }",
            "function f() { '\\07'; 'use strict' }",
            "class A { constructor() { super() } }",
            "class A { #a; f() { delete this.#a } }",
            "class A { f() { this.#a } }",
            "class A { a = arguments }",
            "/(/",
            "/a/gg",
            "/\\p{Nothing}/u",
            "'\\u{110000}'",
            "'\\x1'",
            "`\\01`",
            "1__0",
            "3in a",
        ],
    );
}

#[test]
fn modules() {
    accepts(
        Goal::Module,
        &[
            "import a, { b as c, 'd e' as f } from 'm' with { type: 'json' }; export { a, c as if }",
            "export * as default from 'm'; export const a = @, [b] = c",
            "export default class {} await import.meta.url",
        ],
    );
    refuses(
        Goal::Module,
        &[
            "export { a }",
            "export default 1, 2",
            "export var a; export { a }",
            "import { a b } from 'm'",
            "{ import 'm' }",
            "function f() { await 1 }",
            "<!-- a",
        ],
    );
}

#[test]
fn files_parse_as_people_save_them() {
    accepts(Goal::Script, &["\u{FEFF}a\r\nb", "#!/bin/cairn\na", "a // end", "a\u{2028}b", ""]);
}

#[test]
fn the_parts_of_a_dynamic_function_stand_alone() {
    let check = |parameters: &str, body: &str| {
        let head = format!("function anonymous({parameters}\n) {{\n");
        let range = |start: usize, part: &str| start as u32..(start + part.len()) as u32;
        let goal = Goal::DynamicFunction {
            parameters: range("function anonymous(".len(), parameters),
            body: range(head.len(), body),
        };
        parse(Source::new("", &*format!("{head}{body}\n}}")), Options::from(goal)).is_ok()
    };
    assert!(check("a, b // c", "return a, b"));
    assert!(!check("/*", "*/) {"));
    assert!(!check("", "}, function () {"));
}

#[test]
fn errors_name_the_fault_and_its_place() {
    for (text, message, line, column) in [
        ("let a;\r\nlet a", "Identifier 'a' has already been declared", 2, 5),
        ("f('😀', )) ", "Unexpected token ')'", 1, 10),
        ("x = [1,\n  2 3]", "Unexpected number", 2, 5),
        ("a = /(/", "Invalid regular expression: /(/: Unterminated group", 1, 5),
        (
            "x = await f()",
            "await is only valid in async functions and the top level bodies of modules",
            1,
            5,
        ),
        ("a: for (;;) break b", "Undefined label 'b'", 1, 19),
    ] {
        let error = check(text, &Goal::Script).unwrap_err();
        let location = Source::new("", text).location(error.offset);
        assert_eq!((&*error.message, location.line, location.column), (message, line, column));
    }
}

/// The file has each of V8's messages, then the sources that get it, with a `^` before the place of the error.
#[test]
fn common_mistakes_are_named() {
    let mut message = "";
    for line in include_str!("mistakes.txt").lines().filter(|line| !line.is_empty()) {
        let Some(marked) = line.strip_prefix("    ") else {
            message = line;
            continue;
        };
        for marked in spellings(&marked.replace('↵', "\n")) {
            let error = check(&marked.replace('^', ""), &Goal::Script).unwrap_err();
            assert_eq!(
                (&*error.message, Some(error.offset as usize)),
                (message, marked.find('^')),
                "{marked}"
            );
        }
    }
}

#[test]
fn a_comment_may_name_the_source() {
    for (text, url) in [
        ("a //# sourceURL=one.js", Some("one.js")),
        ("//@\tsourceURL= é名 \r\na", Some("é名")),
        ("//# sourceURL=one\n//# sourceURL=two", Some("two")),
        ("//# sourceURL=one\n//# sourceURL=two words", None),
        ("//#sourceURL=one", None),
        ("/*# sourceURL=one */", None),
        ("`\n//# sourceURL=one\n`", None),
    ] {
        let source = Source::new("", text);
        parse(source.clone(), Options::default()).unwrap();
        assert_eq!(source.url(), url, "{text}");
    }
}

#[test]
fn input_that_ends_early_is_incomplete() {
    let is_incomplete = |source: &str| check(source, &Goal::Script).unwrap_err().incomplete;
    for source in [
        "f(@,",
        "[@",
        "a,",
        "if (a) {",
        "do a;",
        "class A { b",
        "({ [a",
        "`a${",
        "/*",
        "f(@",
        "try {}",
    ] {
        assert!(spellings(source).iter().all(|source| is_incomplete(source)), "{source}");
    }
    for source in ["a b {", "'a", "f(]"] {
        assert!(!is_incomplete(source), "{source}");
    }
}

#[test]
fn any_cut_from_a_source_parses_or_gives_an_error_inside_it() {
    let whole = "a: for (const { [b]: c = `${d}`, ...e } of f?.(1, /g/)) do h.i++, j; while (k)\n\
                 class L extends M { static #n = async (o, [p]) => { 'q' }; get r() {} }";
    assert_eq!(check(whole, &Goal::Script), Ok(()));
    for start in 0..whole.len() {
        for end in start..=whole.len() {
            let cut = [&whole[..start], &whole[end..]].concat();
            if let Err(error) = check(&cut, &Goal::Script) {
                assert!(error.offset as usize <= cut.len(), "{cut}");
            }
        }
    }
}

//! What a failure looks like.

use crate::{Folder, run};

#[test]
fn an_uncaught_error_shows_its_line_stack_properties_and_cause() {
    let code = "const cause = new RangeError('inner');
function fail() {
  throw Object.assign(new Error('outer', { cause }), { code: 7 });
}
Promise.resolve().then(() => print('never'));
fail();";
    let outcome = Folder::with(&[("a.js", code)]).run(&["a.js"]);
    let expected = "\
Error: outer
 --> a.js:3:23
  |
3 |   throw Object.assign(new Error('outer', { cause }), { code: 7 });
  |                       ^
    at fail (a.js:3:23)
    at a.js:6:1
{ code: 7 }
Caused by: RangeError: inner
 --> a.js:1:15
  |
1 | const cause = new RangeError('inner');
  |               ^
    at a.js:1:15
";
    assert_eq!((&*outcome.errors, &*outcome.output, outcome.status), (expected, "", Some(1)));
}

#[test]
fn any_value_can_be_thrown() {
    run(&["-e", "throw { a: [1], message: 'm' }"])
        .fails_with("Uncaught { a: [ 1 ], message: 'm' }\n");
    let code = "try { for (const n of [1]) throw 'text' } finally { await 0 }";
    run(&["-e", code]).fails_with("Uncaught 'text'\n --> <cmdline>:1:28\n");
}

#[test]
fn a_name_or_message_may_be_a_getter() {
    let class =
        "class Issues extends Error { get name() { return 'Invalid' } get message() { return";
    run(&["-e", &format!("{class} 'too short' }} }} throw new Issues")])
        .fails_with("Invalid: too short\n --> ");
    run(&[
        "-e",
        &format!("{class} [1] }} }} Promise.reject(new Error('m', {{ cause: new Issues }}))"),
    ])
    .fails_with("Caused by: Invalid: [ 1 ]\n");
    run(&["-e", &format!("{class} null.x }} }} throw new Issues")])
        .fails_with("Invalid: <its message getter throws>\n");
    run(&["-e", "throw { code: 5 }"]).fails_with("Uncaught { code: 5 }\n");
    run(&["-e", "throw new Error('m', { cause: { code: 5 } })"])
        .fails_with("Caused by: { code: 5 }\n");
}

#[test]
fn a_subclass_is_named() {
    run(&["-e", "class ParseError extends Error {}; throw new ParseError('m')"])
        .fails_with("ParseError: m\n");
}

#[test]
fn repeated_calls_are_told_once() {
    run(&["--stack-size", "1M", "-e", "function f() { f() } f()"])
        .fails_with("    at f (<cmdline>:1:16)\n    ... the last call repeats ");
    run(&["-e", "function f(n) { n ? g(n) : null.x } function g(n) { f(n - 1) } f(9)"])
        .fails_with("    at f (<cmdline>:1:21)\n    ... the last 2 calls repeat 3 more times\n");
}

#[test]
fn the_caret_is_in_the_users_code() {
    run(&["-e", "1; new URL('nope')"]).fails_with("TypeError: Invalid URL\n --> <cmdline>:1:4\n");
}

#[test]
fn a_callback_that_throws_ends_the_program() {
    for start in ["setTimeout", "queueMicrotask"] {
        let code = format!("{start}(() => null.x); setTimeout(print, 20, 'never')");
        assert_eq!(
            run(&["--no-unhandled-rejection", "-e", &code]).fails_with("TypeError").output,
            ""
        );
    }
}

#[test]
fn a_rejection_needs_a_handler_before_the_next_callback() {
    let code = "Promise.reject(new Error('lost')); setTimeout(print, 1, 'later')";
    assert_eq!(
        run(&["-e", code]).fails_with("Unhandled promise rejection: Error: lost").output,
        ""
    );
    run(&["--no-unhandled-rejection", "-e", code]).prints("later\n");
    run(&["-e", "setTimeout(async () => { throw 1 })"])
        .fails_with("Unhandled promise rejection: 1");
    run(&["-e", "const p = Promise.reject(1); queueMicrotask(() => p.catch(print))"]).prints("1\n");
}

#[test]
fn a_top_level_await_that_cannot_settle_says_so() {
    let outcome = run(&["-e", "setTimeout(print, 1, 'timer'); await new Promise(() => {})"]);
    assert_eq!(outcome.fails_with("a top-level await can never settle").output, "timer\n");
}

#[test]
fn positions_follow_a_source_map() {
    // Line 1 maps to 2:3, and line 2 to 4:1.
    let map = r#"{"version":3,"sourceRoot":"../src","sources":["a.ts"],"names":[],"mappings":"AACE;AAEF"}"#;
    let code = "function f() { null.x }\nf()\n//# sourceMappingURL=";
    let inline = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, map);
    let folder = Folder::with(&[
        ("src/a.ts", "function f(): void {\n  null!.x;\n}\nf();\n"),
        ("out/a.js.map", map),
        ("out/linked.js", &format!("{code}a.js.map\r\n")),
        ("out/inline.js", &format!("{code}data:application/json;base64,{inline}")),
        ("out/broken.js", &format!("{code}linked.js")),
    ]);
    for script in ["out/linked.js", "out/inline.js"] {
        folder
            .run(&[script])
            .fails_with("2 |   null!.x;\n  |   ^\n    at f (src/a.ts:2:3)\n    at src/a.ts:4:1\n");
    }
    folder.run(&["out/broken.js"]).fails_with("at f (out/broken.js:1:");
    assert!(!folder.run(&["--sandbox", "out/linked.js"]).errors.contains("null!.x"));
}

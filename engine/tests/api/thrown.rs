//! An exception shows what was thrown.

use crate::failure;
use cairn::{Engine, Error};

#[test]
fn an_error_is_read_through_its_getters() {
    let mut engine = Engine::new();
    let source = "throw new (class Issues extends Error {
        get name() { return 'IssueList' }
        get message() { return 'two issues' }
        get cause() { return new Proxy(new TypeError('deeper'), {}) }
    })";
    let Err(Error::Exception(thrown)) = engine.eval::<()>(source) else {
        panic!("it should throw")
    };
    assert_eq!(thrown.to_string(), "IssueList: two issues");
    assert_eq!(thrown.cause().unwrap().to_string(), "TypeError: deeper");
}

#[test]
fn any_other_object_is_shown_by_its_properties() {
    let mut engine = Engine::new();
    for (source, shown) in [
        ("{ code: 5 }", "{ code: 5 }"),
        (
            "{ message: 404, at: [1n, 'a', { b: 1 }] }",
            "{ message: 404, at: [1n, \"a\", #<Object>] }",
        ),
        ("new (class Retry { after = 3 })", "Retry { after: 3 }"),
        ("{ get message() { throw 1 } }", "{ message: [Getter] }"),
        ("Array(99).fill(0)", "[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...]"),
        ("{}", "{}"),
    ] {
        assert_eq!(failure(engine.eval::<()>(&format!("throw {source}"))), shown);
    }
}

#[test]
fn a_getter_that_never_returns_meets_the_limit() {
    let mut engine = Engine::builder().fuel(5000).build();
    let outcome = engine.eval::<()>("throw { get message() { for (;;); } }");
    assert!(matches!(outcome, Err(Error::OutOfFuel)));
}

#[test]
fn a_trace_names_the_combinator_that_awaits() {
    let mut engine = Engine::new();
    let source = "Promise.all([(async () => { await 0; throw new Error() })()])";
    let promise = engine.eval::<cairn::Promise>(source).unwrap();
    let text = format!("{:#}", promise.result::<()>(&mut engine).unwrap_err());
    assert!(text.contains("at async Promise.all ("), "{text}");
}

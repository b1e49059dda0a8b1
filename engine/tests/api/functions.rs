use crate::failure;
use cairn::{Engine, Error, Function, Rest, Result};
use std::num::ParseIntError;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

#[test]
fn arguments_are_typed() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_function(
        "tag",
        |_, (name, level, Rest(rest)): (String, Option<u8>, Rest<bool>)| {
            Ok(format!("{name} {level:?} {rest:?}"))
        },
    )?;
    assert_eq!(engine.eval::<String>("tag('a')")?, "a None []");
    assert_eq!(engine.eval::<String>("tag('a', 1, true, false)")?, "a Some(1) [true, false]");
    assert_eq!(
        failure(engine.eval::<()>("tag('a', -1)")),
        "TypeError: arguments[1]: expected u8, found -1"
    );
    assert_eq!(engine.eval::<String>("tag.name + tag.length")?, "tag2");
    Ok(())
}

#[test]
fn a_closure_keeps_state_and_is_not_entered_twice() -> Result<()> {
    let (mut engine, mut count) = (Engine::new(), 0);
    let next = Function::new_mut(&mut engine, "next", move |cx, inner: Option<Function>| {
        count += 1;
        inner.map_or(Ok(count), |inner| inner.call(cx, ()))
    });
    engine.set_global("next", next)?;
    assert_eq!(engine.eval::<i32>("next(); next()")?, 2);
    assert_eq!(failure(engine.eval::<()>("next(next)")), "TypeError: next is already running");
    Ok(())
}

#[test]
fn an_error_comes_back_with_its_type() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_function("parse", |_, text: String| text.parse::<i32>().map_err(Error::host))?;
    for handler in ["throw error", "throw new Error('wrapped', { cause: error })"] {
        let source = format!("try {{ parse('x') }} catch (error) {{ {handler} }}");
        assert!(engine.eval::<()>(&source).unwrap_err().downcast_ref::<ParseIntError>().is_some());
    }
    Ok(())
}

#[test]
fn a_panic_reaches_the_host_and_leaves_the_engine_sound() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_function("explode", |_, ()| -> Result<()> { panic!("bang") })?;
    engine.set_function("through", |cx, function: Function| function.call::<()>(cx, ()))?;
    for call in ["explode()", "through(explode)", "Promise.resolve().then(explode)"] {
        let source = format!("var caught = false; try {{ {call} }} catch {{ caught = true }}");
        let panic = catch_unwind(AssertUnwindSafe(|| engine.eval::<()>(&source))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"bang"));
        assert!(!engine.eval::<bool>("caught")?);

        let script = engine.compile("run.js", &source)?;
        engine.start(&script)?;
        assert!(catch_unwind(AssertUnwindSafe(|| engine.resume::<()>(1000))).is_err());
    }
    Ok(())
}

#[test]
fn endless_recursion_through_the_host_is_a_range_error() -> Result<()> {
    let mut engine = Engine::builder().stack_size(8 << 20).build();
    engine.set_function("through", |cx, function: Function| function.call::<()>(cx, ()))?;
    let outcome = engine.eval::<()>("(function dive() { through(dive); })()");
    assert_eq!(failure(outcome), "RangeError: Maximum call stack size exceeded");
    Ok(())
}

#[test]
fn only_rejections_that_stay_unhandled_are_reported() -> Result<()> {
    let (sender, reasons) = mpsc::channel();
    let builder = Engine::builder();
    let mut engine = builder.on_unhandled_rejection(move |_, it| sender.send(it).unwrap()).build();
    engine.eval::<()>(
        "const late = Promise.reject('handled');
        Promise.resolve().then(() => late.catch(() => {}));
        Promise.reject('lost');",
    )?;
    assert_eq!(reasons.try_iter().map(|it| it.to_string()).collect::<Vec<_>>(), ["lost"]);
    Ok(())
}

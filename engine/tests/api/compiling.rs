//! The forms that a source can be compiled in.

use crate::failure;
use cairn::{CompileOptions, Engine, Function, Promise, Result, Syntax};

#[test]
fn a_script_can_be_strict_or_await() -> Result<()> {
    let mut engine = Engine::new();
    let strict =
        engine.compile_with("a", "undeclared = 1", &CompileOptions::script().strict(true))?;
    assert_eq!(failure(engine.run::<()>(&strict)), "ReferenceError: undeclared is not defined");

    let options = CompileOptions::script().top_level_await(true);
    let waiting = engine.compile_with("b", "let six = await 6; six * 7", &options)?;
    assert!(waiting.awaits() && engine.compile_module("c", "await 1")?.awaits());
    assert_eq!(engine.run::<Promise>(&waiting)?.result::<i32>(&mut engine)?, 42);
    let plain = engine.compile_with("d", "six", &options)?;
    assert!(!plain.awaits() && !engine.compile_module("e", "")?.awaits());
    assert_eq!(engine.run::<i32>(&plain)?, 6);
    Ok(())
}

#[test]
fn places_in_a_function_body_are_counted_from_its_start() -> Result<()> {
    let mut engine = Engine::new();
    let script =
        engine.compile_with("body.js", "return été.x // end", &CompileOptions::function("été"))?;
    let error = engine.run::<Function>(&script)?.call::<()>(&mut engine, ()).unwrap_err();
    assert_eq!(error.as_exception().unwrap().location().unwrap().to_string(), "body.js:1:12");
    Ok(())
}

#[test]
fn unfinished_input_is_told_from_wrong_input() {
    let (script, module) = (CompileOptions::script(), CompileOptions::module());
    assert_eq!(script.check("[1, 2]"), Syntax::Valid);
    assert_eq!(script.check("[1,"), Syntax::Unfinished);
    assert_eq!(script.check("export {"), Syntax::Invalid);
    assert_eq!(module.check("export {"), Syntax::Unfinished);
    assert_eq!(script.strict(true).check("with (a);"), Syntax::Invalid);
}

#[test]
fn a_namespace_is_linked_before_its_module_runs() -> Result<()> {
    let mut engine = Engine::new();
    let module = engine.compile_module("a", "export const a = 1")?;
    let namespace = engine.namespace(&module)?;
    assert!(failure(namespace.get::<i32>(&mut engine, "a")).contains("before initialization"));
    engine.run::<()>(&module)?;
    assert_eq!(namespace.get::<i32>(&mut engine, "a")?, 1);
    let broken = engine.compile_module("b", "import { z } from 'a'")?;
    assert!(failure(engine.namespace(&broken)).contains("does not provide an export named 'z'"));
    let script = engine.compile("c", "")?;
    assert_eq!(failure(engine.namespace(&script)), "TypeError: 'c' is not a module");
    Ok(())
}

#[test]
fn a_name_that_was_never_initialised_can_be_declared_again() -> Result<()> {
    let mut engine = Engine::new();
    let script = engine.compile("a", "const kept = 1, lost = null.x")?;
    assert!(engine.run::<()>(&script).is_err() && engine.eval::<()>("let lost").is_err());
    engine.forget_uninitialized(&script);
    assert_eq!(engine.eval::<i32>("const lost = 2; kept + lost")?, 3);
    Ok(())
}

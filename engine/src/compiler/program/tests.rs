//! Portable code stands alone: scripts behave the same when every program has lost its tree.

use super::Program;
use crate::{Engine, FileLoader};
use std::cell::Cell;
use std::fs;

thread_local! {
    /// How many trees this thread has dropped. `None` unless a test has asked for that.
    static DROPPED_TREES: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Every new program passes through here, be it a script, a module or the code of an `eval`.
pub(super) fn drop_tree_if_asked(mut program: Program) -> Program {
    let Some(count) = DROPPED_TREES.get() else { return program };
    DROPPED_TREES.set(Some(count + 1));
    program.compile_all();
    program
}

#[test]
fn scripts_and_modules_run_without_their_trees() {
    DROPPED_TREES.set(Some(0));
    let folders = ["portable", "error", "function"].map(|name| format!("tests/js/{name}"));
    let entries = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths: Vec<_> = entries.map(|it| it.unwrap().path()).filter(|it| it.is_file()).collect();
    for path in &paths {
        let mut engine = Engine::builder().module_loader(FileLoader::new()).build();
        engine.set_function("gc", |cx, ()| cx.collect_garbage()).unwrap();
        engine.eval::<()>(include_str!("../../../tests/assert.js")).unwrap();
        let name = path.to_str().unwrap();
        let outcome = if name.ends_with(".mjs") {
            engine.import(name).map(drop)
        } else {
            let script = engine.compile(name, &fs::read_to_string(path).unwrap());
            script.and_then(|script| engine.run::<()>(&script))
        };
        outcome.unwrap_or_else(|error| panic!("{name}: {error:#}"));
    }
    assert!(DROPPED_TREES.get() > Some(2 * paths.len()));
}

#[test]
fn a_debugger_needs_no_tree() {
    DROPPED_TREES.set(Some(0));
    let mut engine = Engine::new();
    crate::debug::keep_variables(&mut engine);
    let inspect = |cx: &mut crate::Context, (): ()| {
        let frame = crate::debug::frames(cx).swap_remove(1);
        let variables = frame.variables(cx)?;
        let names: Vec<_> = variables.iter().map(|variable| variable.name().to_owned()).collect();
        Ok::<_, crate::Error>(vec![
            crate::IntoJs::into_js(names, cx)?,
            frame.evaluate(cx, "a + b")?,
        ])
    };
    engine.set_function("inspect", inspect).unwrap();
    let seen = engine.eval::<String>("(a => { let b = 2; return inspect().join(' ') })(1)");
    assert_eq!(seen.unwrap(), "a,b 3");
}

//! Compiles and runs any text, with a collection at every safepoint. The engine must work afterwards.
#![no_main]

use cairn::Engine;

/// Lets the project's own tests, which seed the corpus, run past a wrong result.
const PRELUDE: &str = "
    var gc = () => {}, assert = () => {};
    assert.equal = assert.deepEqual = assert;
    assert.throws = (_, action) => { try { action() } catch (error) { return error } };";

libfuzzer_sys::fuzz_target!(|source: &str| {
    let mut engine = Engine::builder().memory_limit(16 << 20).stack_size(64 << 10).build();
    engine.eval::<()>(PRELUDE).unwrap();
    engine.set_fuel(Some(500));
    if let Err(error) = engine.eval::<()>(source) {
        drop(format!("{error:#}"));
    }
    engine.set_fuel(Some(500));
    // What the script has left behind may throw or pass a limit, but not change the answer.
    if let Ok(answer) = engine.eval::<i32>("((a) => a * 7)(6)") {
        assert_eq!(answer, 42);
    }
});

//! `JSON.parse` must accept what `serde_json` does, and `JSON.stringify` must write text that reads back the same.
#![no_main]

use cairn::{Engine, Function, Script};
use std::sync::LazyLock;

const CHECK: &str = r#"(text) => {
    let value;
    try {
        value = JSON.parse(text);
    } catch (error) {
        if (error instanceof SyntaxError) return false;
        throw error;
    }
    const written = JSON.stringify(value), keep = (_, member) => member;
    for (const again of [JSON.parse(text, keep), JSON.parse(JSON.stringify(value, keep, 1))]) {
        if (JSON.stringify(again) !== written) throw new Error(`${written} has changed`);
    }
    return true;
}"#;

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Engine::new().compile("check", CHECK).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut engine = Engine::new();
    let check: Function = engine.run(&SCRIPT).unwrap();
    let is_valid: bool = check.call(&mut engine, (text,)).unwrap();
    // A raw value is checked against the grammar alone, whatever its depth, numbers and surrogates.
    assert_eq!(is_valid, serde_json::from_str::<&serde_json::value::RawValue>(text).is_ok());
});

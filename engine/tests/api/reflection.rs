//! Looking at what objects are and hold.

use crate::failure;
use cairn::{Engine, Error, Object, ObjectKind, PropertyValue, Result, Symbol, Value};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

fn texts(engine: &mut Engine, values: impl IntoIterator<Item = Value>) -> String {
    Vec::from_iter(values.into_iter().map(|value| value.to_text(engine).unwrap())).join(" ")
}

#[test]
fn an_objects_kind_is_that_of_its_slots() -> Result<()> {
    let mut engine = Engine::new();
    for (source, kind) in [
        ("Object.setPrototypeOf([1, , 3], null)", "Array(3)"),
        ("Object.create(Map.prototype)", "Other(\"Object\")"),
        ("new (class extends Map {})([[1, 2]])", "Map(1)"),
        ("new Float64Array(2)", "TypedArray(2)"),
        ("new ArrayBuffer(3)", "Buffer(Some(3))"),
        ("(class {})", "Function { is_class: true, is_async: false, is_generator: false }"),
        (
            "(async function* () {})",
            "Function { is_class: false, is_async: true, is_generator: true }",
        ),
        ("new Date(0)", "Date { time: 0.0, iso: Some(\"1970-01-01T00:00:00.000Z\") }"),
        ("Promise.resolve(1)", "Promise(Some(Ok(Value(1))))"),
        ("Object(true)", "Boxed(Value(true))"),
        ("var it = Proxy.revocable({}, {}); it.revoke(); it.proxy", "Proxy(None)"),
        ("new RangeError", "Other(\"Error\")"),
    ] {
        assert_eq!(format!("{:?}", engine.eval::<Object>(source)?.kind(&mut engine)?), kind);
    }
    let kind = engine.eval::<Object>("new RegExp('a/', 'yg')")?.kind(&mut engine)?;
    let ObjectKind::RegExp { source, flags, .. } = kind else { panic!("{kind:?}") };
    assert_eq!([source.to_text(&mut engine)?, flags], ["a\\/", "gy"]);
    Ok(())
}

#[test]
fn entries_are_read_without_moving_an_iterator() -> Result<()> {
    let mut engine = Engine::new();
    for (source, expected) in [
        ("new Map([[1, 2], [3, 4], [5, 6]])", "1 2 3 4"),
        ("var values = new Set([1, 2]).values(); values.next(); values", "2 2"),
        ("values", "2 2"),
        ("[1]", ""),
    ] {
        let entries = engine.eval::<Object>(source)?.collection_entries(&mut engine, 2)?;
        assert_eq!(texts(&mut engine, entries.into_iter().flatten()), expected);
    }
    Ok(())
}

#[test]
fn keys_and_indices_are_listed_apart() -> Result<()> {
    let mut engine = Engine::new();
    for (source, names, indices) in [
        (
            "Object.assign([0, , 2], { [Symbol('s')]: 1, 4e9: 1, 3e9: 1, b: 1 })",
            "length b Symbol(s)",
            &[0, 2, 3e9 as u32][..],
        ),
        ("new (class { #hidden; 7; shown })", "shown", &[7]),
        ("new Uint8Array(1e6)", "", &[0, 1, 2]),
        ("new Proxy({ a: 1 }, { ownKeys() { throw 1 } })", "", &[]),
    ] {
        let object: Object = engine.eval(source)?;
        let keys = object.named_keys(&mut engine)?;
        assert_eq!(texts(&mut engine, keys), names);
        assert_eq!(object.indices(&mut engine, 3)?, indices);
    }
    Ok(())
}

#[test]
fn keys_can_stay_in_the_engine() -> Result<()> {
    let mut engine = Engine::new();
    let object: Object = engine.eval("new Proxy({ '\\ud800': 1, [Symbol()]: 2 }, {})")?;
    let [key] = &object.js_keys(&mut engine)?[..] else { panic!("there is one key") };
    assert_eq!(key.to_utf16(&mut engine)?, [0xD800]);
    Ok(())
}

#[test]
fn a_list_too_long_for_the_memory_limit_is_refused() -> Result<()> {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    let bytes: Object = engine.eval("new Uint8Array(4e6)")?;
    assert!(matches!(bytes.indices(&mut engine, usize::MAX), Err(Error::MemoryLimit)));
    Ok(())
}

#[test]
fn properties_and_prototypes_are_as_a_script_finds_them() -> Result<()> {
    let mut engine = Engine::new();
    let object: Object = engine.eval(
        "var parent = { inherited: 1 };
        Object.create(parent, { fixed: { value: 5 }, sink: { set() {}, enumerable: true, configurable: true } })",
    )?;
    let fixed = object.own_property(&mut engine, "fixed")?.unwrap();
    assert!(!fixed.is_enumerable && !fixed.is_configurable);
    assert!(
        matches!(fixed.holds, PropertyValue::Data { value, is_writable: false } if value.as_number() == Some(5.0))
    );
    let sink = object.own_property(&mut engine, "sink")?.unwrap();
    assert!(sink.is_enumerable && sink.is_configurable);
    assert!(matches!(sink.holds, PropertyValue::Accessor { getter: None, setter: Some(_) }));
    assert!(object.own_property(&mut engine, "inherited")?.is_none());
    let parent: Value = engine.global("parent")?;
    assert!(object.prototype(&mut engine)?.unwrap().is_same(&mut engine, &parent)?);

    let proxy: Object =
        engine.eval("new Proxy({}, { getPrototypeOf: () => null, getOwnPropertyDescriptor() { throw 'trap' } })")?;
    assert!(proxy.prototype(&mut engine)?.is_none());
    assert_eq!(failure(proxy.own_property(&mut engine, 0)), "trap");
    Ok(())
}

#[test]
fn a_lazy_property_is_made_once_when_it_is_first_read() -> Result<()> {
    let (mut engine, made) = (Engine::new(), Arc::new(AtomicU32::new(0)));
    let (global, counter) = (engine.globals(), made.clone());
    global.define_lazy(&mut engine, "late", move |_| {
        Ok(counter.fetch_add(1, Ordering::Relaxed) + 7)
    })?;
    assert!(engine.eval::<bool>("'late' in globalThis")? && made.load(Ordering::Relaxed) == 0);
    assert_eq!(engine.eval::<[u32; 2]>("[late, late]")?, [7, 7]);

    for source in ["new Proxy({}, {})", "({ 0: 1 })", "[]", "new Uint8Array(1).buffer"] {
        let object: Object = engine.eval(source)?;
        object.define_lazy(&mut engine, "0", |_| Ok(2))?;
        assert_eq!(object.get::<i32>(&mut engine, 0)?, 2);
    }
    let frozen: Object = engine.eval("Object.freeze({})")?;
    assert!(failure(frozen.define_lazy(&mut engine, "a", |_| Ok(2))).starts_with("TypeError"));
    Ok(())
}

#[test]
fn symbols_are_the_scripts_own() -> Result<()> {
    let mut engine = Engine::new();
    let expected: Vec<Symbol> = engine.eval("[Symbol.for('key'), Symbol.iterator]")?;
    engine.eval::<()>("delete globalThis.Symbol")?;
    assert!(Symbol::registered(&mut engine, "key")?.is_same(&mut engine, &expected[0])?);
    assert!(Symbol::well_known(&mut engine, "iterator")?.is_same(&mut engine, &expected[1])?);
    let fresh = Symbol::new(&mut engine, "key")?;
    assert!(
        !fresh.is_same(&mut engine, &expected[0])? && fresh.to_text(&mut engine)? == "Symbol(key)"
    );
    assert!(
        Symbol::well_known(&mut engine, "for").is_err() && engine.eval::<Symbol>("'key'").is_err()
    );
    Ok(())
}

#[test]
fn coercion_is_explicit() -> Result<()> {
    let mut engine = Engine::new();
    let [text, object, big]: [Value; 3] = engine.eval("['0x10', { valueOf: () => 2 }, 1n]")?;
    assert_eq!([text.to_number(&mut engine)?, object.to_number(&mut engine)?], [16.0, 2.0]);
    assert!(big.to_number(&mut engine).is_err() && Value::NULL.to_object(&mut engine).is_err());
    assert_eq!(text.to_object(&mut engine)?.get::<i32>(&mut engine, "length")?, 4);
    Ok(())
}

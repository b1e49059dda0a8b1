//! The handles and conversions of the language's own kinds of value.

use crate::failure;
use cairn::{BigInt, Buffer, Coerced, Engine, Function, IntoJs, Iter, Map, Object, Property};
use cairn::{PropertyValue, Result, Set, Symbol, Value};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

#[test]
fn collections_ignore_what_scripts_have_replaced() -> Result<()> {
    let mut engine = Engine::new();
    let map: Map = engine.eval("Map.prototype.get = Map.prototype.set = null; new Map")?;
    let (key, set) = (Object::new(&mut engine), Set::new(&mut engine));
    map.insert(&mut engine, &key, "found")?;
    assert_eq!(map.lookup::<String>(&mut engine, &key)?, "found");
    assert_eq!(map.lookup::<Option<String>>(&mut engine, 1)?, None);
    assert!(map.remove(&mut engine, &key)? && !map.contains(&mut engine, &key)?);
    ["a", "b", "a"].into_iter().try_for_each(|member| set.insert(&mut engine, member))?;
    assert_eq!((map.len(&mut engine)?, set.len(&mut engine)?), (0, 2));
    assert!(set.remove(&mut engine, "a")? && set.contains(&mut engine, "b")?);
    Ok(())
}

#[test]
fn bigints_and_dates_convert() -> Result<()> {
    let mut engine = Engine::new();
    let big = BigInt::parse(&mut engine, "-18446744073709551617")?;
    assert_eq!(big.to_digits(&mut engine)?, (true, vec![1, 1]));
    assert!(failure(BigInt::parse(&mut engine, "1.5")).starts_with("SyntaxError"));
    engine.set_global("early", SystemTime::UNIX_EPOCH - Duration::from_micros(1500))?;
    assert_eq!(engine.eval::<i32>("+early")?, -2);
    assert_eq!(
        engine.eval::<SystemTime>("early")?,
        SystemTime::UNIX_EPOCH - Duration::from_millis(2)
    );
    assert_eq!(
        failure(engine.eval::<SystemTime>("new Date(NaN)")),
        "expected a valid Date, found a Date"
    );
    Ok(())
}

#[test]
fn iteration_is_lazy_and_can_end_early() -> Result<()> {
    let mut engine = Engine::new();
    let source =
        "var log = []; (function* () { try { yield; yield 2 } finally { log.push('closed') } })()";
    let items: Iter = engine.eval(source)?;
    assert_eq!(items.next::<Option<i32>>(&mut engine)?, Some(None));
    items.clone().close(&mut engine)?;
    assert_eq!(
        (items.next::<i32>(&mut engine)?, engine.eval("log[0]")?),
        (None, "closed".to_owned())
    );
    let letters = "é😀".into_js(&mut engine)?.iterate(&mut engine)?;
    assert_eq!([letters.next(&mut engine)?, letters.next(&mut engine)?], [Some('é'), Some('😀')]);
    assert_eq!(
        failure(Value::NULL.iterate(&mut engine)),
        "expected something iterable, found null"
    );
    Ok(())
}

#[test]
fn an_object_can_be_shaped_and_frozen() -> Result<()> {
    let mut engine = Engine::new();
    let (class, parent): (Function, Object) =
        (engine.eval("class A {}; A")?, engine.eval("A.prototype")?);
    let (object, key) = (Object::new(&mut engine), Symbol::new(&mut engine, "key")?);
    let holds = PropertyValue::Accessor { getter: Some(engine.eval("() => 5")?), setter: None };
    object.define_property(
        &mut engine,
        &key,
        Property { holds, is_enumerable: false, is_configurable: true },
    )?;
    assert_eq!(object.get::<i32>(&mut engine, &key)?, 5);
    assert!(!object.instance_of(&mut engine, &class)?);
    object.set_prototype(&mut engine, Some(&parent))?;
    assert!(object.instance_of(&mut engine, &class)? && !object.is_frozen(&mut engine)?);
    object.freeze(&mut engine)?;
    assert!(object.is_frozen(&mut engine)?);
    object.set_prototype(&mut engine, None).unwrap_err();
    object.define_property(&mut engine, "new", Property::new(Value::NULL)).unwrap_err();
    Ok(())
}

#[test]
fn coercion_is_the_languages() -> Result<()> {
    let mut engine = Engine::new();
    assert_eq!(engine.eval::<Coerced<u32>>("({ valueOf: () => '-1' })")?.0, u32::MAX);
    assert!(!engine.eval::<Coerced<bool>>("0n")?.0);
    assert!(failure(engine.eval::<Coerced<String>>("Symbol()")).starts_with("TypeError"));
    Ok(())
}

#[test]
fn json_needs_no_global() -> Result<()> {
    let mut engine = Engine::new();
    let value: Value =
        engine.eval("JSON.parse = JSON.stringify = null; ({ toJSON: () => [1] })")?;
    assert_eq!(value.to_json_indented(&mut engine, 1)?, "[\n 1\n]");
    assert_eq!(engine.parse_json::<Vec<i32>>("\u{FEFF}[1]")?, [1]);
    assert!(failure(engine.parse_json::<()>("[1,]")).starts_with("SyntaxError"));
    Value::UNDEFINED.to_json(&mut engine).unwrap_err();
    Ok(())
}

#[test]
fn any_view_lends_its_elements() -> Result<()> {
    let mut engine = Engine::new();
    let array: Buffer = engine.eval("var all = Int32Array.of(1, 2, 3); all.subarray(1)")?;
    array.elements_mut::<i32>(&mut engine)?[1] = -7;
    assert_eq!(engine.eval::<Vec<i32>>("all")?, [1, 2, -7]);
    assert_eq!(
        failure(array.elements::<f32>(&mut engine)),
        "TypeError: Cannot read Int32Array as f32"
    );
    let [even, odd]: [Buffer; 2] =
        engine.eval("[4, 1].map(at => new DataView(all.buffer, at, 4))")?;
    assert_eq!(even.elements::<u32>(&mut engine)?, [2]);
    assert!(failure(odd.elements::<u32>(&mut engine)).starts_with("RangeError"));
    array.detach(&mut engine)?;
    assert_eq!(even.elements::<u32>(&mut engine)?, [0_u32; 0]);
    Ok(())
}

#[test]
fn a_vector_of_bytes_takes_a_byte_array() -> Result<()> {
    let mut engine = Engine::new();
    for source in
        ["Uint8Array.of(0, 1, 2).subarray(1)", "Uint8Array.of(1, 2).buffer", "Int32Array.of(1, 2)"]
    {
        assert_eq!(engine.eval::<Vec<u8>>(source)?, [1, 2], "{source}");
    }
    assert_eq!(failure(engine.eval::<Vec<u8>>("Int8Array.of(-1)")), "[0]: expected u8, found -1");
    Ok(())
}

#[test]
fn the_hosts_memory_is_used_in_place_and_dropped() -> Result<()> {
    struct Samples(Vec<f64>, #[expect(dead_code, reason = "it is counted")] Arc<()>);

    impl AsMut<[f64]> for Samples {
        fn as_mut(&mut self) -> &mut [f64] {
            &mut self.0
        }
    }

    let (mut engine, alive, samples) = (Engine::new(), Arc::new(()), vec![1.5; 2]);
    let address = samples.as_ptr();
    let buffer = Buffer::from_owner(&mut engine, Samples(samples, alive.clone()))?;
    assert_eq!(buffer.elements::<f64>(&mut engine)?.as_ptr(), address);
    assert_eq!(buffer.get::<f64>(&mut engine, 1)?, 1.5);
    drop(buffer);
    engine.collect_garbage()?;
    assert_eq!(Arc::strong_count(&alive), 1);
    assert_eq!(
        Buffer::from_owner(&mut engine, Vec::<u16>::new())?.get::<i32>(&mut engine, "length")?,
        0
    );
    Ok(())
}

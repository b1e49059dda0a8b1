use crate::failure;
use cairn::{
    Array, Buffer, Engine, Error, Function, JsString, Object, Promise, Realm, Result, Script, Value,
};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

#[test]
fn engines_and_handles_can_be_sent() {
    fn send<T: Send + 'static>() {}
    fn share<T: Clone + Send + Sync + 'static>() {}
    send::<Engine>();
    share::<(Value, Object, Array, Function, JsString, Promise, Buffer, Realm, Script, Error)>();
}

#[test]
fn a_handle_keeps_its_cell_and_knows_its_engine() -> Result<()> {
    let (mut engine, mut other) = (Engine::new(), Engine::new());
    let object: Object = engine.eval("({ text: 'kept'.repeat(10) })")?;
    engine.eval::<()>("for (let n = 0; n < 2000; n++) [{}, `${n}`]")?;
    engine.collect_garbage()?;
    assert_eq!(object.get::<String>(&mut engine, "text")?, "kept".repeat(10));
    assert!(matches!(object.get::<()>(&mut other, "text"), Err(Error::WrongEngine)));
    assert!(matches!(other.set_global("foreign", &object), Err(Error::WrongEngine)));
    drop(engine);
    assert_eq!(format!("{:?}", object.clone()), "Object(Value(object))");
    assert!(matches!(object.to_text(&mut Engine::new()), Err(Error::WrongEngine)));
    Ok(())
}

#[test]
fn standard_types_go_both_ways() -> Result<()> {
    let mut engine = Engine::new();
    let same: Function = engine.eval("x => x")?;
    macro_rules! round_trips {
        ($($value:expr),*) => {$({
            let value = $value;
            let back = same.call(&mut engine, (value.clone(),))?;
            let [value, back] = [value, back];
            assert_eq!(back, value);
        })*};
    }
    round_trips!(true, -1i8, u32::MAX, i64::MIN, u128::MAX, 0.5, '😀', String::from("naïve\0"));
    round_trips!(None::<i32>, vec![Some(1), None], [[1, 2], [3, 4]]);
    round_trips!(BTreeMap::from([(String::from("__proto__"), 1), (String::from("0"), 2)]));
    Ok(())
}

#[test]
fn a_failed_conversion_names_the_path_and_the_type() {
    let mut engine = Engine::new();
    let outcome = engine.eval::<BTreeMap<String, Vec<u8>>>("({ sizes: [1, 300] })");
    assert_eq!(failure(outcome), "sizes[1]: expected u8, found 300");
    assert_eq!(failure(engine.eval::<f64>("'1'")), "expected a number, found \"1\"");
    assert_eq!(failure(engine.eval::<i32>("1.5")), "expected i32, found 1.5");
}

#[test]
fn bytes_are_not_copied() -> Result<()> {
    let mut engine = Engine::new();
    let bytes = vec![7; 4096];
    let address = bytes.as_ptr();
    let buffer = Buffer::new(&mut engine, bytes)?;
    engine.set_global("bytes", &buffer)?;
    let tail: Buffer = engine.eval("bytes[4095] = 9; bytes.subarray(4094)")?;
    assert_eq!(tail.bytes(&mut engine)?, [7, 9]);
    assert_eq!(buffer.bytes(&mut engine)?.as_ptr(), address);
    buffer.detach(&mut engine)?;
    assert!(tail.bytes(&mut engine)?.is_empty());
    Ok(())
}

#[test]
fn an_exception_has_its_parts() -> Result<()> {
    let mut engine = Engine::new();
    let source = "function fail() {\n  throw new RangeError('outer', { cause: new Error('inner') });\n}\nfail();";
    let script = engine.compile("fail.js", source)?;
    let error = engine.run::<()>(&script).unwrap_err();
    drop(engine);
    let exception = error.as_exception().unwrap();
    assert_eq!((exception.name(), exception.message()), ("RangeError", "outer"));
    assert_eq!(std::error::Error::source(&error).unwrap().to_string(), "Error: inner");
    let frames: Vec<_> = exception.frames().iter().map(ToString::to_string).collect();
    assert_eq!(frames, ["fail (fail.js:2:9)", "fail.js:4:1"]);
    Ok(())
}

#[test]
fn the_host_supplies_the_clock_and_the_seed() -> Result<()> {
    let time = SystemTime::UNIX_EPOCH + Duration::from_millis(86_400_001);
    let mut engine = Engine::builder().clock(move || time).build();
    assert_eq!(engine.eval::<[i64; 2]>("[Date.now(), +new Date()]")?, [86_400_001; 2]);
    let random = |seed| Engine::builder().random_seed(seed).build().eval::<f64>("Math.random()");
    assert_eq!(random(1)?, random(1)?);
    assert_ne!(random(1)?, random(2)?);
    Ok(())
}

#[test]
fn realms_have_their_own_globals_and_share_values() -> Result<()> {
    let mut engine = Engine::new();
    let realm = Realm::new(&mut engine);
    let list: Value = realm.enter(&mut engine, |cx| cx.eval("var theirs = [1]; theirs"))?;
    engine.set_global("list", list)?;
    let facts = "[Array.isArray(list), list instanceof Array, 'theirs' in globalThis]";
    assert_eq!(engine.eval::<[bool; 3]>(facts)?, [true, false, false]);
    Ok(())
}

#[test]
fn a_string_can_be_read_in_parts() -> Result<()> {
    let mut engine = Engine::new();
    let value: cairn::Value = engine.eval("({ toString: () => 'a😀'.repeat(20) + 'z' })")?;
    let string = value.to_js_string(&mut engine)?;
    assert_eq!(string.len(&mut engine)?, 61);
    assert_eq!(string.slice(&mut engine, 58..99)?.to_text(&mut engine)?, "😀z");
    assert_eq!(string.slice(&mut engine, 70..99)?.len(&mut engine)?, 0);
    Ok(())
}

//! Converting a container keeps all its data, or fails.

use crate::failure;
use cairn::{Buffer, Engine, IntoJs};
use std::collections::BTreeMap;

type Numbers = BTreeMap<String, i32>;

#[test]
fn a_map_takes_a_map_or_properties() {
    let (mut engine, expected) = (Engine::new(), Numbers::from([("a".into(), 1)]));
    for source in
        ["new Map([['a', 1]])", "({ a: 1, b: undefined })", "({ toJSON: () => ({ a: 1 }) })"]
    {
        assert_eq!(engine.eval::<Numbers>(source).unwrap(), expected, "{source}");
    }
    assert_eq!(engine.eval::<Vec<i32>>("new Set([3, 1, 3])").unwrap(), [3, 1]);
}

#[test]
fn a_map_refuses_what_it_would_read_as_empty() {
    let mut engine = Engine::new();
    for (source, found) in [
        ("Promise.resolve({ a: 1 })", "a Promise"),
        ("new Set([1])", "a Set"),
        ("new Date", "a Date"),
        ("new Error('a')", "an Error"),
        ("() => 1", "a function"),
    ] {
        let outcome = engine.eval::<Vec<Numbers>>(&format!("[{source}]"));
        assert_eq!(
            failure(outcome),
            format!("[0]: expected a plain object or a Map, found {found}")
        );
    }
    let outcome = engine.eval::<Numbers>("new Map([[1, 1], ['1', 2]])");
    assert_eq!(failure(outcome), "[1]: expected a string as the key, found 1");
}

#[test]
fn no_entry_of_a_rust_map_replaces_another() {
    let mut engine = Engine::new();
    let by_list = BTreeMap::from([(vec![1], 1)]).into_js(&mut engine);
    assert_eq!(failure(by_list), "expected a string or a number as a key, found an array");
    let clashing = BTreeMap::from([(None, 1), (Some("null"), 2)]).into_js(&mut engine);
    assert_eq!(failure(clashing), "expected keys that differ as strings, found \"null\"");
}

#[test]
fn the_hosts_bytes_are_a_typed_array_like_any_other() {
    let mut engine = Engine::new();
    let bytes = Buffer::new(&mut engine, vec![1, 2, 3]).unwrap();
    engine.set_global("bytes", &bytes).unwrap();
    let source = "Object.defineProperty(bytes, 0, { value: 7 }), new Proxy(bytes, {})[1] = 8;
        Object.prototype[9] = 'inherited';
        [Reflect.defineProperty(bytes, 5, { value: 1 }), 9 in bytes, Object.keys(bytes)].join()";
    assert_eq!(engine.eval::<String>(source).unwrap(), "false,false,0,1,2");
    assert_eq!(bytes.bytes(&mut engine).unwrap(), [7, 8, 3]);
}

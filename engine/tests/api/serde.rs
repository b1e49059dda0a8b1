use crate::failure;
use cairn::{Engine, Error, Function, Result, Serde};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Point,
    Circle(f64),
    Line(i8, i8),
    Group { parts: Vec<Shape>, names: BTreeMap<u8, Option<String>>, id: u64 },
}

#[test]
fn data_has_the_shape_of_json_and_comes_back() -> Result<()> {
    let mut engine = Engine::new();
    let parts = vec![Shape::Point, Shape::Circle(0.5), Shape::Line(-1, 1)];
    let shape =
        Shape::Group { parts, names: [(1, None), (2, Some("b".into()))].into(), id: u64::MAX };
    let show: Function =
        engine.eval("x => JSON.stringify(x, (_, it) => typeof it === 'bigint' ? `${it}n` : it)")?;
    assert_eq!(
        show.call::<String>(&mut engine, Serde(&shape))?,
        r#"{"Group":{"parts":["Point",{"Circle":0.5},{"Line":[-1,1]}],"names":{"1":null,"2":"b"},"id":"18446744073709551615n"}}"#
    );
    let same: Function = engine.eval("x => x")?;
    assert_eq!(same.call::<Serde<Shape>>(&mut engine, Serde(&shape))?.0, shape);
    Ok(())
}

#[test]
fn bad_data_is_refused_with_its_path() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    let wrong =
        engine.eval::<Serde<Shape>>("({ Group: { parts: ['Point', { Line: [1, 'x'] }] } })");
    assert_eq!(failure(wrong), "Group.parts[1].Line[1]: expected i8, found string \"x\"");
    let cycle =
        engine.eval::<Serde<Shape>>("const a = { Group: { parts: [] } }; a.Group.parts.push(a); a");
    assert!(matches!(cycle, Err(Error::Conversion(_))));
    let shared = engine.eval::<Serde<Vec<Vec<f64>>>>("Array(5000).fill(Array(5000).fill(0))");
    assert!(matches!(shared, Err(Error::MemoryLimit)));
}

#[test]
fn objects_with_an_obvious_form_are_converted_whole() {
    use std::collections::{BTreeMap, BTreeSet};
    #[derive(serde::Deserialize, Debug, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Order {
        placed: String,
        stock: BTreeMap<u8, bool>,
        tags: BTreeSet<String>,
        price: f64,
        custom: Vec<i32>,
    }
    let source =
        "({ placed: new Date(0), stock: new Map([[1, true], ['2', false]]), tags: new Set('ab'),
        price: new Number(1.5), custom: { toJSON: () => [7] }, note: undefined })";
    let Serde(order): Serde<Order> = Engine::new().eval(source).unwrap();
    let expected = Order {
        placed: "1970-01-01T00:00:00.000Z".into(),
        stock: [(1, true), (2, false)].into(),
        tags: ["a".into(), "b".into()].into(),
        price: 1.5,
        custom: vec![7],
    };
    assert_eq!(order, expected);
}

#[test]
fn an_object_with_no_such_form_is_refused_with_its_path() {
    use std::collections::BTreeMap;
    type Nested = Serde<BTreeMap<String, Vec<BTreeMap<String, i32>>>>;
    for (source, found) in [
        ("new Error('lost')", "an Error"),
        ("Promise.resolve(1)", "a Promise"),
        ("/a/", "a RegExp"),
        ("new WeakMap", "a WeakMap"),
        ("new Proxy(new Map([['a', 1]]), {})", "an object"),
    ] {
        let outcome = Engine::new().eval::<Nested>(&format!("({{ items: [{source}] }})"));
        assert_eq!(failure(outcome), format!("items[0]: expected a map, found {found}"));
    }
}

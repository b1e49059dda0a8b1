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

//! What the macros expand to.

use crate::failure;
use cairn::{Context, Engine, FromJs, Function, Instance, IntoJs, Rest, Result};

#[derive(Clone, Copy, Debug, PartialEq, FromJs, IntoJs)]
enum Unit {
    SquareMetres,
    #[js(name = "ha")]
    Hectares,
}

#[derive(Debug, PartialEq, FromJs, IntoJs)]
struct Id(u32);

#[derive(Debug, PartialEq, FromJs, IntoJs)]
struct Plot<T> {
    plot_id: Id,
    r#type: Option<Unit>,
    #[js(name = "__proto__")]
    owner: T,
    #[js(default)]
    parts: Vec<u8>,
    #[js(skip)]
    secret: i32,
}

#[test]
fn plain_data_converts_both_ways() -> Result<()> {
    let mut engine = Engine::new();
    let plot = |secret| Plot {
        plot_id: Id(7),
        r#type: Some(Unit::Hectares),
        owner: true,
        parts: vec![],
        secret,
    };
    let value = plot(1).into_js(&mut engine)?;
    assert_eq!(
        value.to_json(&mut engine)?,
        r#"{"plotId":7,"type":"ha","__proto__":true,"parts":[]}"#
    );
    assert_eq!(
        engine.parse_json::<Plot<bool>>(r#"{"plotId":7,"type":"ha","__proto__":true}"#)?,
        plot(0)
    );
    assert_eq!(
        failure(engine.eval::<Plot<bool>>("({ plotId: 1, type: 'acres' })")),
        r#"type: expected "squareMetres" or "ha", found "acres""#
    );
    Ok(())
}

struct Text(String);

#[cairn::class(name = "Rope")]
impl Text {
    const EMPTY: Text = Text(String::new());

    #[js(constructor)]
    fn new(cx: &mut Context, make: Function) -> Result<Text> {
        make.call(cx, ()).map(Text)
    }

    fn from_parts(separator: &str, parts: Rest<String>) -> Text {
        Text(parts.join(separator))
    }

    #[js(get)]
    fn full_text(&self) -> &str {
        &self.0
    }

    #[js(set)]
    fn set_full_text(&mut self, text: &str) -> std::io::Result<()> {
        self.0 = Text::checked(text)?;
        Ok(())
    }

    #[js(name = "[Symbol.dispose]")]
    fn clear(&mut self) {
        self.0.clear();
    }

    #[js(skip)]
    fn checked(text: &str) -> std::io::Result<String> {
        if text.is_ascii() { Ok(text.into()) } else { Err(std::io::Error::other("not ASCII")) }
    }

    #[cfg(not(test))]
    fn absent(&self) {}
}

#[test]
fn an_impl_block_becomes_a_class() -> Result<()> {
    let mut engine = Engine::new();
    let class = Text::class().build(&mut engine)?;
    engine.set_global("Rope", class)?;
    let rope: Instance<Text> =
        engine.eval("var rope = Rope.fromParts('-', 'a', 'b'); rope.fullText += '!'; rope")?;
    assert_eq!(rope.borrow(&mut engine)?.0, "a-b!");
    assert_eq!(failure(engine.eval::<()>("rope.fullText = 'é'")), "Error: not ASCII");
    for check in [
        "new Rope(() => 'x').fullText === 'x' && Rope.name === 'Rope'",
        "{ using held = rope; } rope.fullText === Rope.EMPTY.fullText",
        "!('checked' in Rope) && !('absent' in rope)",
    ] {
        assert!(engine.eval::<bool>(check)?, "{check}");
    }
    Ok(())
}

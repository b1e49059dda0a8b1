//! Modules from a loader of the host's own, and one defined in Rust. `FileLoader` reads them from disk instead.

use cairn::{Context, Engine, Error, ModuleLoader, ModuleSource, Object};

const MAIN: &str = "
    import { hypot } from 'geometry';
    import corner from 'corner.json' with { type: 'json' };
    const { describe } = await import('format');
    export const report = describe(hypot(corner.x, corner.y));";

struct Bundle;

impl ModuleLoader for Bundle {
    fn load(&self, _: &mut Context, name: &str) -> cairn::Result<ModuleSource> {
        let text = match name {
            "main" => MAIN,
            "format" => "export const describe = length => `the diagonal is ${length}`",
            "corner.json" => r#"{ "x": 3, "y": 4 }"#,
            _ => return Err(Error::host(format!("the bundle has no module '{name}'"))),
        };
        Ok(ModuleSource::Text(text.into()))
    }
}

fn main() -> cairn::Result<()> {
    let mut engine = Engine::builder().module_loader(Bundle).build();

    let geometry = Object::new(&mut engine);
    geometry.set_function(&mut engine, "hypot", |_, (x, y): (f64, f64)| Ok(x.hypot(y)))?;
    engine.define_module("geometry", ModuleSource::Exports(geometry))?;

    let report: String = engine.import("main")?.get(&mut engine, "report")?;
    assert_eq!(report, "the diagonal is 5");
    println!("{report}");
    Ok(())
}

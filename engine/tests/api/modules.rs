use crate::failure;
use cairn::{Engine, Error, FileLoader, ModuleSource, Object, Result};
use std::fs;
use std::path::{Path, PathBuf};

fn folder(name: &str, files: &[(&str, &str)]) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    Ok(folder)
}

#[test]
fn files_import_their_neighbours() -> Result<()> {
    let files = [
        ("main.js", "\u{FEFF}#!/bin/cairn\r\nexport { half, url } from './a b#/half.js'"),
        (
            "a b#/half.js",
            "import n from '../n.json' with { type: 'json' }; export const half = n / 2, url = import.meta.url",
        ),
        ("n.json", "\u{FEFF}84\r\n"),
    ];
    let loader = FileLoader::within(folder("neighbours", &files)?)?;
    let mut engine = Engine::builder().module_loader(loader).build();
    let main = engine.import("main.js")?;
    assert_eq!(main.get::<i32>(&mut engine, "half")?, 42);
    assert!(main.get::<String>(&mut engine, "url")?.ends_with("/a%20b%23/half.js"));
    Ok(())
}

#[test]
fn a_confined_loader_stays_in_its_folder() -> Result<()> {
    let folder =
        folder("confined", &[("outside.js", ""), ("inside/main.js", "import '../outside.js'")])?;
    let loader = FileLoader::within(folder.join("inside"))?;
    let mut engine = Engine::builder().module_loader(loader).build();
    assert!(failure(engine.import("main.js")).contains("Cannot find module '../outside.js'"));
    assert!(
        failure(engine.import(folder.join("outside.js").to_str().unwrap())).contains("Cannot find")
    );
    Ok(())
}

#[test]
fn a_module_of_the_host_exports_its_functions() -> Result<()> {
    let mut engine = Engine::new();
    let exports = Object::new(&mut engine);
    exports.set_function(&mut engine, "twice", |_, n: i32| Ok(n * 2))?;
    engine.define_module("host", ModuleSource::Exports(exports))?;
    let main =
        engine.eval_module("main", "import { twice } from 'host'; export default twice(21)")?;
    assert_eq!(main.get::<i32>(&mut engine, "default")?, 42);
    let error = engine.eval_module("wrong", "\nimport { thrice } from 'host'").unwrap_err();
    assert_eq!(error.as_exception().unwrap().location().unwrap().line(), 2);
    Ok(())
}

#[test]
fn a_graph_may_be_deep() -> Result<()> {
    let mut engine = Engine::new();
    engine.define_module("0", ModuleSource::Text("export const bottom = await 1".into()))?;
    for level in 1..=2000 {
        let text = format!("export * from '{}'", level - 1);
        engine.define_module(&level.to_string(), ModuleSource::Text(text))?;
    }
    assert_eq!(engine.import("2000")?.get::<i32>(&mut engine, "bottom")?, 1);
    Ok(())
}

#[test]
fn a_module_that_was_stopped_stays_failed() -> Result<()> {
    let mut engine = Engine::builder().fuel(10_000).build();
    engine.define_module("spin", ModuleSource::Text("for (;;);".into()))?;
    assert!(matches!(engine.import("spin"), Err(Error::OutOfFuel)));
    engine.set_fuel(None);
    assert_eq!(
        failure(engine.import("spin")),
        "Error: The evaluation of the module 'spin' was stopped"
    );
    Ok(())
}

#[test]
fn a_deferred_module_runs_in_its_turn() -> Result<()> {
    let mut engine = Engine::new();
    let run = engine.eval(
        "var log = [];
        names => names.map(name => (log.push(name), name === 'absent' ? null.x : name + '!'))",
    )?;
    let names = vec!["a".into(), "a".into()];
    engine.define_module("host", ModuleSource::Deferred { names, run })?;
    engine.define_module("first", ModuleSource::Text("log.push('first')".into()))?;
    engine.eval_module(
        "main",
        "import 'first'; import * as all from 'host'; log.push(Object.entries(all))",
    )?;
    assert_eq!(engine.eval::<String>("log.join(' ')")?, "first a a,a!");
    let wider = engine.eval_module("wider", "export { b } from 'host'")?;
    assert_eq!(wider.get::<String>(&mut engine, "b")?, "b!");
    assert!(engine.eval_module("wrong", "import { absent } from 'host'").is_err());
    Ok(())
}

#[test]
fn a_loader_chooses_which_types_it_has_and_its_errors_may_have_codes() -> Result<()> {
    struct Typed;
    impl cairn::ModuleLoader for Typed {
        fn load(&self, _: &mut cairn::Context, name: &str) -> Result<ModuleSource> {
            Err(cairn::Error::reference_error(name).with_code("MISSING"))
        }

        fn load_as(&self, cx: &mut cairn::Context, name: &str, kind: &str) -> Result<ModuleSource> {
            cairn::IntoJs::into_js(format!("{name} as {kind}"), cx).map(ModuleSource::Value)
        }
    }
    let mut engine = Engine::builder().module_loader(Typed).build();
    let source = "export { default } from 'a' with { type: 'text' };
        export const fault = await import('b').catch(error => `${error} ${error.code}`)";
    let main = engine.eval_module("main", source)?;
    assert_eq!(main.get::<String>(&mut engine, "default")?, "a as text");
    assert_eq!(main.get::<String>(&mut engine, "fault")?, "ReferenceError: b MISSING");
    Ok(())
}

#[test]
#[cfg(unix)]
fn a_confined_loader_reveals_nothing_outside_and_reads_any_bytes() -> Result<()> {
    let top = std::env::temp_dir().join(format!("cairn-confined-{}", std::process::id()));
    let inside = top.join("inside");
    fs::create_dir_all(&inside)?;
    fs::create_dir_all(top.join("present"))?;
    fs::write(inside.join("a.JSON"), b"\"\xE9\"")?;
    std::os::unix::fs::symlink("..", inside.join("out"))?;
    std::os::unix::fs::symlink("loop", inside.join("loop"))?;
    let loader = FileLoader::within(&inside)?;
    for path in ["out/present/../inside/a.JSON", "../present/../inside/a.JSON", "out", "loop"] {
        assert_eq!(loader.real_path(path).unwrap_err().kind(), std::io::ErrorKind::NotFound);
    }
    let mut engine = Engine::builder().module_loader(loader).build();
    let text: String = engine.import("out/inside/a.JSON")?.get(&mut engine, "default")?;
    assert_eq!(text, "\u{FFFD}");
    Ok(fs::remove_dir_all(top)?)
}

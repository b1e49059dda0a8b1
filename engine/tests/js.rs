//! Runs each script under `tests/js`, and each `.mjs` module there, in an engine of its own. One passes if it throws
//! nothing and leaves no rejection unhandled. Folders named `fixtures` hold what they import.
//!
//! `CAIRN_JS_FILTER=text` runs only those whose path contains the text.

use cairn::{Engine, Error, FileLoader};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{env, fs, panic};

fn find(folder: &Path, tests: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("fixtures") {
            find(&path, tests);
        } else if path.extension().is_some_and(|extension| extension == "js" || extension == "mjs")
        {
            tests.push(path);
        }
    }
}

fn run(path: &Path) -> cairn::Result<()> {
    let (sender, rejections) = mpsc::channel();
    let mut engine = Engine::builder()
        .module_loader(FileLoader::new())
        .on_unhandled_rejection(move |_, reason| sender.send(reason).unwrap())
        .build();
    engine.set_function("gc", |cx, ()| cx.collect_garbage())?;
    let assertions = engine.compile("assert.js", include_str!("assert.js"))?;
    engine.run::<()>(&assertions)?;
    let name = path.to_str().unwrap();
    if name.ends_with(".mjs") {
        engine.import(name)?;
    } else {
        let script = engine.compile(name, &fs::read_to_string(path)?)?;
        engine.run::<()>(&script)?;
    }
    rejections.try_recv().map_or(Ok(()), |reason| Err(Error::Exception(reason)))
}

#[test]
fn every_script_passes() {
    let (mut tests, filter) = (Vec::new(), env::var("CAIRN_JS_FILTER").unwrap_or_default());
    find(Path::new("tests/js"), &mut tests);
    tests.retain(|path| path.to_string_lossy().contains(&filter));
    tests.sort();
    assert!(!tests.is_empty());
    let failure = |path: &PathBuf| match panic::catch_unwind(|| run(path)) {
        Ok(outcome) => outcome.err().map(|error| format!("{}: {error:#}", path.display())),
        Err(_) => Some(format!("{}: it panicked", path.display())),
    };
    let failures: Vec<_> = tests.iter().filter_map(failure).collect();
    assert!(
        failures.is_empty(),
        "{} of {} failed:\n\n{}",
        failures.len(),
        tests.len(),
        failures.join("\n\n")
    );
}

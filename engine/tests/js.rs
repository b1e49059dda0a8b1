//! Runs each script under `tests/js`, and each `.mjs` module there, in an engine of its own. One passes if it throws
//! nothing and leaves no rejection unhandled. Folders named `fixtures` hold what they import.
//!
//! An asynchronous test must also finish, or the assertions after a stuck `await` would pass by never running. So a
//! module awaits its work at the top level, and a script's last statement gives a promise for all of its work.
//!
//! `CAIRN_JS_FILTER=text` runs only those whose path contains the text.

use cairn::{Engine, Error, FileLoader, Promise, Value};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{env, fs, panic};

/// Far more than any test needs. It ends one whose loop or chain of jobs never would.
const FUEL: u64 = 200_000_000;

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

fn run(path: &Path, fuel: u64) -> cairn::Result<()> {
    let (sender, rejections) = mpsc::channel();
    let mut engine = Engine::builder()
        .fuel(fuel)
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
        let source = fs::read_to_string(path)?;
        let script = engine.compile(name, &source)?;
        match engine.run::<Value>(&script)?.to::<Promise>(&mut engine) {
            Ok(promise) => promise.result::<()>(&mut engine)?,
            Err(_) if source.contains("await ") || source.contains(".then(") => {
                return Err(Error::type_error("an asynchronous script must end with a promise"));
            }
            Err(_) => {}
        }
    }
    rejections.try_recv().map_or(Ok(()), |reason| Err(Error::Exception(reason)))
}

#[test]
fn every_script_passes() {
    let (mut tests, filter) = (Vec::new(), env::var("CAIRN_JS_FILTER").unwrap_or_default());
    find(Path::new("tests/js"), &mut tests);
    tests.retain(|path| path.to_string_lossy().contains(&filter));
    tests.retain(|path| cfg!(feature = "intl") || !path.starts_with("tests/js/intl"));
    tests.sort();
    assert!(!tests.is_empty());
    let failure = |path: &PathBuf| match panic::catch_unwind(|| run(path, FUEL)) {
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

#[test]
fn an_asynchronous_test_that_never_finishes_fails() {
    let run = |name| run(&Path::new("tests/js/fixtures").join(name), 10_000);
    run("finishes.js").unwrap();
    assert!(matches!(run("stuck.js"), Err(Error::Pending)));
    assert!(matches!(run("stuck.mjs"), Err(Error::Pending)));
    assert!(matches!(run("spins.js"), Err(Error::OutOfFuel)));
    let error = run("drops-its-promise.js").unwrap_err().to_string();
    assert!(error.contains("must end with a promise"), "{error}");
}

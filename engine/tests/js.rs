//! Runs each script under `tests/js`, and each `.mjs` module there, in an engine of its own. One passes if it throws
//! nothing and leaves no rejection unhandled. Folders named `fixtures` hold what they import.
//!
//! An asynchronous test must also finish, or the assertions after a stuck `await` would pass by never running. So a
//! module awaits its work at the top level, and a script's last statement gives a promise for all of its work.
//!
//! Each also runs a second time, and is then moved to a new engine through a snapshot at growing intervals.
//!
//! `CAIRN_JS_FILTER=text` runs only those whose path contains the text.

use cairn::{Engine, Error, FileLoader, Progress, Promise, Value};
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

type Rejections = mpsc::Sender<cairn::Exception>;

fn new_engine(fuel: u64, sender: Rejections) -> cairn::Result<Engine> {
    let mut engine = Engine::builder()
        .fuel(fuel)
        .module_loader(FileLoader::new())
        .on_unhandled_rejection(move |_, reason| sender.send(reason).unwrap())
        .build();
    engine.set_function("gc", |cx, ()| cx.collect_garbage())?;
    Ok(engine)
}

/// `run_test` is given an engine with the assertions, and the means to make another.
fn with_engine(
    fuel: u64,
    run_test: impl FnOnce(Engine, &dyn Fn() -> cairn::Result<Engine>) -> cairn::Result<()>,
) -> cairn::Result<()> {
    let (sender, rejections) = mpsc::channel();
    let new_engine = || new_engine(fuel, sender.clone());
    let mut engine = new_engine()?;
    let assertions = engine.compile("assert.js", include_str!("assert.js"))?;
    engine.run::<()>(&assertions)?;
    run_test(engine, &new_engine)?;
    rejections.try_recv().map_or(Ok(()), |reason| Err(Error::Exception(reason)))
}

fn run(path: &Path, fuel: u64) -> cairn::Result<()> {
    let name = path.to_str().unwrap();
    with_engine(fuel, |mut engine, _| {
        if name.ends_with(".mjs") {
            return engine.import(name).map(drop);
        }
        let source = fs::read_to_string(path)?;
        let script = engine.compile(name, &source)?;
        match engine.run::<Value>(&script)?.to::<Promise>(&mut engine) {
            Ok(promise) => promise.result::<()>(&mut engine),
            Err(_) if source.contains("await ") || source.contains(".then(") => {
                Err(Error::type_error("an asynchronous script must end with a promise"))
            }
            Err(_) => Ok(()),
        }
    })
}

fn run_through_snapshots(path: &Path, fuel: u64) -> cairn::Result<()> {
    let name = path.to_str().unwrap();
    with_engine(fuel, |mut engine, new_engine| {
        let script = match name.ends_with(".mjs") {
            true => engine.compile("main", &format!("import({:?})", fs::canonicalize(path)?))?,
            false => engine.compile(name, &fs::read_to_string(path)?)?,
        };
        engine.start(&script)?;
        let mut interval = 4;
        loop {
            match engine.resume(interval)? {
                Progress::Done(()) => return Ok(()),
                Progress::Paused => interval *= 2,
                _ => return Err(Error::Pending),
            }
            let bytes = engine.save()?;
            engine = new_engine()?;
            // SAFETY: they have just been saved.
            unsafe { engine.restore(&bytes)? };
        }
    })
}

#[test]
fn every_script_passes() {
    run_all(run);
}

#[test]
fn every_script_passes_through_snapshots() {
    run_all(run_through_snapshots);
}

fn run_all(run: fn(&Path, u64) -> cairn::Result<()>) {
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

//! Snapshots and compiled files that were written once and checked in, and the programs that they were made from.
//!
//! Each program checks itself and ends with `"ok"`, so an old file needs nothing from today's sources.

use super::{INSTRUCTIONS, SEEN, Tag, VERSION, folder, is_recording};
use crate::api::snapshot::CATALOGUE;
use crate::snapshot::file::ProgramEntry;
use crate::snapshot::{File, Purpose, program};
use crate::{
    Class, Context, Engine, Function, ModuleLoader, ModuleSource, Progress, Result, Script,
};
use crate::{Object, SnapshotOptions, Value};
use std::collections::BTreeSet;
use std::fs;
use std::future::pending;

const ASSERT: &str = include_str!("../../../tests/assert.js");
/// A name with `intl` in it is that of a file which needs the feature.
const PROGRAMS: [(&str, &str); 3] = [
    ("kinds", include_str!("kinds.js")),
    ("long", include_str!("long.js")),
    ("intl", include_str!("intl.js")),
];

struct Point(u8);

struct Modules;

impl ModuleLoader for Modules {
    fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource> {
        Ok(match name {
            "deferred" => ModuleSource::Deferred {
                names: vec!["a".into()],
                run: cx.eval("(names) => names")?,
            },
            "cycle" => ModuleSource::Text(
                "import * as self from 'cycle'; export const error = errorOf('isFrozen', self)"
                    .into(),
            ),
            source => ModuleSource::Text(source.into()),
        })
    }
}

/// Stored snapshots name all of this, so it can only be added to.
fn new_engine() -> Result<Engine> {
    let mut engine = Engine::builder().module_loader(Modules).build();
    let (cx, echo) = (&mut engine, |_: &mut Context, _: Value| pending::<Result<()>>());
    let point =
        Class::<Point>::new("Point").constructor(|_, x| Ok(Point(x))).getter("x", |_, it| Ok(it.0));
    let point = point.saved_as(|it| Ok(vec![it.0]), |_, bytes| Ok(Point(bytes[0]))).build(cx)?;
    let (later, now) =
        (Function::new_async(cx, "later", echo), Function::new_suspending(cx, "now", echo));
    [("Point", point), ("later", later), ("now", now)]
        .into_iter()
        .try_for_each(|it| cx.set_global(it.0, it.1))?;
    cx.globals().define_lazy(cx, "lazy", |_| Ok("made"))?;
    // Each of these goes through a native of the API's own, which a trace then holds.
    cx.set_function("errorOf", |cx, (operation, object): (String, Object)| {
        let outcome = match &*operation {
            "bind" => object.to::<Function>(cx)?.bind(cx, Vec::new()).map(drop),
            "isFrozen" => object.is_frozen(cx).map(drop),
            "stringify" => object.to_json(cx).map(drop),
            _ => cx.parse_json(""),
        };
        Ok(outcome.err().and_then(|error| error.as_exception()?.value().cloned()))
    })?;
    cx.set_function("expireCountdown", |_, ()| Ok(()))?;
    cx.set_function("fail", |_, ()| Err::<(), _>(crate::Error::host(std::fmt::Error)))?;
    Ok(engine)
}

/// Runs it to its end, and gives each call of the host its own argument back. `between` comes after each slice.
fn finish(
    mut engine: Engine,
    fuel: u64,
    mut between: impl FnMut(&mut Engine) -> Result<()>,
) -> Result<()> {
    loop {
        match engine.resume::<String>(fuel)? {
            Progress::Done(result) => {
                assert_eq!(result, "ok");
                return Ok(());
            }
            Progress::Paused => between(&mut engine)?,
            Progress::Waiting => {
                between(&mut engine)?;
                let call = engine.pending_calls().pop().expect("it waits for one");
                let [argument]: [Value; 1] = call.arguments(&mut engine)?;
                call.resolve(&mut engine, argument)?;
            }
        }
    }
}

fn started(script: &Script) -> Result<Engine> {
    let mut engine = new_engine()?;
    engine.start(script).map(|()| engine)
}

fn restored(bytes: &[u8], options: &SnapshotOptions) -> Result<Engine> {
    let mut engine = new_engine()?;
    // SAFETY: these tests have saved them.
    unsafe { engine.restore_with(bytes, options) }.map(|()| engine)
}

fn programs() -> Result<Vec<Script>> {
    let wanted = PROGRAMS.iter().filter(|it| cfg!(feature = "intl") || it.0 != "intl");
    wanted.map(|(name, source)| Engine::new().compile(name, &format!("{ASSERT}{source}"))).collect()
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it restores thousands of times")]
fn a_program_moves_to_a_new_engine_at_every_safepoint() -> Result<()> {
    for script in programs()? {
        let (options, mut moves) = (SnapshotOptions::new().shared_script(&script), 0);
        finish(started(&script)?, 0, |engine| {
            moves += 1;
            restored(&engine.save_with(&options)?, &options).map(|next| *engine = next)
        })?;
        assert!(moves > 20, "{script:?} has paused only {moves} times");
    }
    Ok(())
}

/// The kinds that a file names, and the instructions in its programs.
fn contents(bytes: &[u8]) -> BTreeSet<String> {
    let purpose = if Script::is_compiled(bytes) { Purpose::Compiled } else { Purpose::Snapshot };
    let manifest = File::open(bytes, purpose, None).ok().expect("it is whole").manifest;
    let kinds = manifest.names.iter().filter(|name| !name.starts_with('%'));
    let mut contents = BTreeSet::from_iter(kinds.map(|name| format!("kind {name}")));
    for entry in manifest.programs {
        let ProgramEntry::Included(bytes) = entry else { continue };
        let program = program::decode(bytes).ok().expect("it is whole");
        for function in program.tables().function_ids() {
            for instr in &program.unit(function).expect("it has been compiled").instructions {
                let text = format!("instruction {instr:?}");
                contents.insert(text.split(" {").next().unwrap_or_default().into());
            }
        }
    }
    contents
}

/// Runs every file of a version, and gives all that they have in them.
fn run_stored(version: u16) -> Result<BTreeSet<String>> {
    let paths = fs::read_dir(folder(version))?.map(|entry| entry.unwrap().path());
    let mut files = Vec::from_iter(paths.filter(|path| !path.ends_with("format.txt")));
    files.retain(|path| cfg!(feature = "intl") || !path.to_string_lossy().contains("intl"));
    files.sort_by_key(|path| path.extension().map(ToOwned::to_owned));
    let (mut options, mut found) = (SnapshotOptions::new(), BTreeSet::new());
    for path in files {
        let bytes = fs::read(&path)?;
        let engine = if Script::is_compiled(&bytes) {
            // SAFETY: these tests have written it.
            let script = unsafe { Script::from_bytes(&bytes)? };
            options = options.shared_script(&script);
            started(&script)
        } else {
            restored(&bytes, &options)
        };
        let outcome = engine.and_then(|engine| finish(engine, u64::MAX, |_| Ok(())));
        outcome.unwrap_or_else(|error| panic!("{}: {error:#}", path.display()));
        found.append(&mut contents(&bytes));
    }
    found.append(&mut SEEN.take());
    Ok(found)
}

/// A script with every statement that the tests of the instructions have, each checked against what it gives today.
fn instruction_script() -> Result<Script> {
    let (mut source, mut lines) = (ASSERT.to_owned(), Vec::new());
    for file in
        [include_str!("../../vm/tests/instructions.js"), include_str!("../../vm/tests/forms.js")]
    {
        let (prelude, statements) = file.split_once("// Statements\n").unwrap();
        source += prelude;
        lines.extend(statements.lines().filter(|line| !line.is_empty() && !line.starts_with("//")));
    }
    // Only what everyday values give: the messages of errors may change.
    source += "const sample = (body) => body(1, 1, 2, 1.25, 'key', new Thing(1), [1, 2, 3, 4, 5], echo, 0);\n";
    let mut engine = new_engine()?;
    engine.eval::<()>(&source)?;
    for line in lines {
        let call = format!(
            "JSON.stringify([sample(function (round, i, j, d, s, o, a, f, x) {{ {line}\n return x }})])"
        );
        let expected: String = engine.eval(&format!("JSON.stringify({call})"))?;
        source += &format!("assert.equal({call}, {expected});\n");
    }
    engine.compile("instructions", &(source + "'ok'"))
}

/// Adds the fewest files that it easily can, until they have all that the programs ever hold.
fn record() -> Result<()> {
    let mut found = run_stored(VERSION)?;
    let mut keep = |name: &str, extension: &str, bytes: &[u8], is_needed: bool| -> Result<()> {
        let count = found.len();
        found.extend(contents(bytes).into_iter().chain(SEEN.take()));
        let paths =
            (1..).map(|number| folder(VERSION).join(format!("{name}-{number}.{extension}")));
        let path = paths.into_iter().find(|path| fs::read(path).ok().is_none_or(|it| it == bytes));
        Ok(path
            .filter(|_| is_needed || found.len() > count)
            .map_or(Ok(()), |path| fs::write(path, bytes))?)
    };
    keep("instructions", "compiled", &instruction_script()?.to_bytes_without_source(), false)?;
    for script in programs()? {
        let (options, mut snapshots) = (SnapshotOptions::new().shared_script(&script), Vec::new());
        keep(script.name(), "compiled", &script.to_bytes(), true)?;
        finish(started(&script)?, 0, |engine| {
            engine.save_with(&options).map(|it| snapshots.push(it))
        })?;
        snapshots.sort_by_cached_key(|bytes| std::cmp::Reverse(contents(bytes).len()));
        for bytes in snapshots {
            restored(&bytes, &options)?;
            keep(script.name(), "snapshot", &bytes, false)?;
        }
    }
    Ok(())
}

#[test]
fn stored_files_still_run_and_have_every_kind_and_instruction() -> Result<()> {
    if is_recording() {
        record()?;
    }
    (1..VERSION).try_for_each(|version| run_stored(version).map(drop))?;
    let found = run_stored(VERSION)?;
    let tags = (0..).map_while(|tag| postcard::from_bytes::<Tag>(&[tag]).ok());
    let all = (tags.map(|tag| format!("tag {tag:?}")))
        .chain(CATALOGUE.items().map(|item| format!("kind {}", item.0)))
        .chain(INSTRUCTIONS.iter().map(|instruction| format!("instruction {}", instruction.0)));
    // Only test262's hooks can make that one.
    let missing =
        Vec::from_iter(all.filter(|name| !found.contains(name) && name != "kind undetectable"));
    assert!(missing.is_empty(), "No stored file has these: {missing:#?}");
    Ok(())
}

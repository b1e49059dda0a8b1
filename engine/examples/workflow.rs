//! A workflow that survives the restart of its process.
//!
//! With a file as its argument, it takes the workflow in that file one step further, and exits. With none, it starts itself
//! once for each step.

use cairn::{Engine, Function, Progress};
use std::error::Error;
use std::future::pending;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const SCRIPT: &str = "(async () => {
    const answers = [];
    for (const manager of ['sales', 'finance']) {
        answers.push(await approval(manager));
    }
    return `shipped, after ${answers.join(' and ')}`;
})()";

/// Every process sets its engine up alike, since a snapshot has only the names of host functions.
fn new_engine() -> cairn::Result<Engine> {
    let mut engine = Engine::new();
    // A real host would send a message here. The answer comes to some later process, so this future never ends.
    let approval =
        Function::new_async(&mut engine, "approval", |_, _: String| pending::<cairn::Result<()>>());
    engine.set_global("approval", approval)?;
    Ok(engine)
}

fn step(file: &Path) -> Result<(), Box<dyn Error>> {
    let mut engine = new_engine()?;
    if file.exists() {
        // SAFETY: only this program writes the file. Use a key where others could.
        unsafe { engine.restore(&fs::read(file)?)? };
        for call in engine.pending_calls() {
            let [manager]: [String; 1] = call.arguments(&mut engine)?;
            call.resolve(&mut engine, format!("{manager} agreed"))?;
        }
    } else {
        let script = engine.compile("order.js", SCRIPT)?;
        engine.start(&script)?;
    }
    if let Progress::Done(result) = engine.resume::<String>(u64::MAX)? {
        println!("{result}");
        return Ok(fs::remove_file(file)?);
    }
    // A crash while writing must not cost the last snapshot.
    let (bytes, draft) = (engine.save()?, file.with_extension("draft"));
    fs::write(&draft, &bytes)?;
    fs::rename(draft, file)?;
    println!("waiting, in {} bytes", bytes.len());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(file) = env::args_os().nth(1) {
        return step(file.as_ref());
    }
    let file = env::temp_dir().join(format!("cairn-workflow-{}", std::process::id()));
    for _ in 0..3 {
        let step = Command::new(env::current_exe()?).arg(&file).output()?;
        print!("{}", String::from_utf8(step.stdout)?);
        assert!(step.status.success());
    }
    assert!(!file.exists(), "the workflow has ended");
    Ok(())
}

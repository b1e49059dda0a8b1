//! `--checkpoint` and `--resume`.

use crate::{Folder, Outcome};
use std::fs;

const SAVED: Option<i32> = Some(75);
/// With this, a script asks for its own checkpoint at a known place.
const STOP: (&str, &str) =
    ("stop.js", "globalThis.stop = () => void os.kill(os.getpid(), os.SIGTERM)");
const FIRST: &[&str] = &["--std", "-I", "stop.js", "--checkpoint", "state"];
const AGAIN: &[&str] = &["--resume", "state", "--checkpoint", "state"];

/// Resumes until it ends. Gives all its output, and how often it was saved.
fn to_the_end(folder: &Folder, mut outcome: Outcome, again: &[&str]) -> (String, usize) {
    let (mut output, mut saves) = (String::new(), 0);
    while outcome.status == SAVED {
        assert_eq!(outcome.errors, "");
        (output, saves) = (output + &outcome.output, saves + 1);
        outcome = folder.run(again);
    }
    assert_eq!((&*outcome.errors, outcome.status), ("", Some(0)));
    (output + &outcome.output, saves)
}

fn run_in_parts(files: &[(&str, &str)], arguments: &[&str]) -> (String, usize) {
    let folder = Folder::with(&[files, &[STOP]].concat());
    let outcome = folder.run(&[FIRST, arguments].concat());
    to_the_end(&folder, outcome, AGAIN)
}

#[test]
fn a_program_goes_on_from_wherever_it_was() {
    let main = "import { value } from './waits.mjs'; import * as qjs from 'std';
        [1, 2].forEach((number) => { print(number); stop(); });
        setTimeout((word) => { stop(); qjs.out.puts(`${word} ${scriptArgs[1]}\\n`); }, 1, 'timer');
        setImmediate(async () => { await null; stop(); console.count(); });
        console.count(); stop();
        await os.sleepAsync(2); stop();
        print(value, (await import('./late.cjs')).late(), import.meta.resolve('./a').endsWith('/a'));";
    let files = [
        ("main.mjs", main),
        (
            "waits.mjs",
            "stop(); export const value = await new Promise((done) => setTimeout(done, 1, 'value'))",
        ),
        ("late.cjs", "exports.late = () => { stop(); return require('./data.json'); }"),
        ("data.json", "7"),
    ];
    let (output, saves) = run_in_parts(&files, &["main.mjs", "argument"]);
    let mut lines = Vec::from_iter(output.lines());
    // The timers' delays may pass before the immediate's turn, or after it.
    lines[3..].sort_unstable();
    assert_eq!(lines, ["1", "2", "default: 1", "default: 2", "timer argument", "value 7 true"]);
    assert_eq!(saves, 8);
}

#[test]
fn a_commonjs_program_pauses_inside_require() {
    let files = [
        ("main.cjs", "print(require('./inner').n, require.main === module)"),
        ("inner.js", "stop(); exports.n = 1"),
    ];
    assert_eq!(run_in_parts(&files, &["main.cjs"]), ("1 true\n".into(), 1));
    assert_eq!(run_in_parts(&[], &["-p", "stop(); await 0; stop(); 6 * 7"]), ("42\n".into(), 2));
}

#[test]
fn the_timeout_saves_and_output_is_neither_lost_nor_repeated() {
    let folder = Folder::with(&[(
        "count.js",
        "for (let n = 0; n < 300000; n++) if (n % 100 === 0) print(n)",
    )]);
    let outcome = folder.run(&["--checkpoint", "state", "--timeout", "0.000001", "count.js"]);
    let (output, saves) = to_the_end(&folder, outcome, &[AGAIN, &["--timeout", "0.002"]].concat());
    assert_eq!(output, folder.run(&["count.js"]).output);
    assert!(saves > 0);
}

#[test]
fn a_program_that_waits_is_saved_and_keeps_what_it_did_to_its_process() {
    let script = "os.chdir('inner'); std.setenv('KEPT', 'yes'); std.open('note', 'r').close();
        os.signal(os.SIGUSR1, () => { print(std.getenv('KEPT'), std.loadFile('note')); clearTimeout(far); });
        const far = setTimeout(() => {}, 1e9);
        setTimeout(() => { os.exec(['kill', '-INT', os.getpid()]); setTimeout(() => os.kill(os.getpid(), os.SIGUSR1)); });";
    let files = [("main.js", script), ("inner/note", "inside")];
    assert_eq!(run_in_parts(&files, &["main.js"]), ("yes inside\n".into(), 1));
    let folder = Folder::with(&[]);
    let waits =
        folder.run(&["--checkpoint", "state", "--timeout", "0.05", "-e", "setTimeout(print, 1e9)"]);
    assert_eq!(waits.status, SAVED);
    folder.run(&["--resume", "state", "--timeout", "0.05"]).fails_with("time");
}

#[test]
fn what_cannot_be_saved_is_named_and_the_old_state_stays() {
    let folder = Folder::with(&[STOP]);
    assert_eq!(folder.run(&[FIRST, &["-e", "stop(); print('old')"]].concat()).status, SAVED);
    for (script, message) in [
        ("globalThis.log = std.tmpfile()", "an instance of FILE (it is open), at globalThis.log"),
        ("os.open('stop.js', os.O_RDONLY)", "a file that is open, at descriptor"),
        ("new Worker('data:text/javascript,setInterval(() => {}, 9)')", "a Worker that is running"),
    ] {
        let script = format!("{script}; stop(); setInterval(() => {{}}, 1e6)");
        folder.run(&[FIRST, &["-e", &script]].concat()).fails_with(message);
    }
    let large = "var large = new Uint8Array(1e6); stop()";
    folder
        .run_after("ulimit -f 64", &[FIRST, &["-e", large]].concat())
        .fails_with("cannot write state");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    folder.run(&["--resume", "state"]).prints("old\n");
}

#[test]
fn a_file_that_is_open_only_for_a_moment_is_waited_for() {
    let script =
        "const file = std.tmpfile(); stop(); file.close(); setTimeout(() => print('on'), 300)";
    assert_eq!(run_in_parts(&[], &["-e", script]), ("on\n".into(), 1));
}

#[test]
fn a_sandbox_and_its_limits_are_resumed_too() {
    let script = "for (let n = 0; n < 1e6; n++); await import('std').catch((it) => print(it.message)); new Uint8Array(1e8)";
    let folder = Folder::with(&[("main.js", script)]);
    let flags = [
        "--sandbox",
        "--memory-limit",
        "16M",
        "--checkpoint",
        "state",
        "--timeout",
        "0.000001",
        "main.js",
    ];
    assert_eq!(folder.run(&flags).status, SAVED);
    assert!(folder.run(&["--resume", "state"]).output.contains("withheld by --sandbox"));
    assert_eq!(folder.run(&["--resume", "state"]).status, Some(1));
    assert_eq!(folder.run(&["--sandbox", "--resume", "state"]).status, Some(2));
}

#[test]
fn other_files_are_neither_replaced_nor_resumed() {
    let folder = Folder::with(&[STOP, ("app.js", "print(1)")]);
    folder
        .run(&["--checkpoint", "app.js", "-e", "1"])
        .fails_with("it would replace a file that is no checkpoint");
    folder.run(&["--checkpoint", "absent/state", "app.js"]).fails_with("cannot write absent/state");
    folder.run(&["--resume", "app.js"]).fails_with("it is not a checkpoint");
    folder.run(&[FIRST, &["-e", "stop()"]].concat());
    folder.run(&["state"]).fails_with("for --resume");
    let bytes = fs::read(folder.path().join("state")).unwrap();
    fs::write(folder.path().join("state"), &bytes[..bytes.len() / 2]).unwrap();
    folder.run(&["--resume", "state"]).fails_with("cut off");
}

#[test]
fn the_repl_saves_and_resumes_its_session() {
    let folder = Folder::with(&[]);
    folder
        .feed(&["-i"], "let n = 20\nn + 1\n.checkpoint state\n")
        .prints("undefined\n21\nSession saved to: state\n");
    folder
        .feed(&["-i"], "let own\n.resume state\n[_ * 2, typeof own]\n")
        .prints("undefined\n[ 42, 'undefined' ]\n");
    folder.feed(AGAIN, "++n\n").prints("21\n");
    folder.feed(&["--resume", "state"], "n + _ + typeof std.exit\n").prints("'42function'\n");
}

/// `tests/stored/make` has written these, and no release may stop running them.
#[test]
fn stored_files_still_run() {
    for version in fs::read_dir("tests/stored")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|it| it.is_dir())
    {
        let path = |name| version.join(name).canonicalize().unwrap().display().to_string();
        crate::run(&[&path("program")]).prints("ok\n");
        crate::run(&["--resume", &path("checkpoint")]).prints("ok\n");
    }
}

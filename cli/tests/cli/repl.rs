//! The REPL, on a terminal and on a pipe.

use crate::Folder;
use crate::terminal::Terminal;

const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";

fn start(folder: &Folder) -> Terminal {
    let mut command = folder.command(&[]);
    command.env("NO_COLOR", "1");
    let mut terminal = Terminal::start(command);
    terminal.expect("Type .help").expect("> ");
    terminal
}

#[track_caller]
fn converse(terminal: &mut Terminal, exchanges: &[(&str, &str)]) {
    for (keys, answer) in exchanges {
        assert_eq!(terminal.answer(keys, "> ").trim_end(), *answer, "after {keys:?}");
    }
}

#[test]
fn unfinished_input_continues() {
    converse(
        &mut start(&Folder::with(&[])),
        &[
            ("1 +\r2", "3"),
            ("function f() {\rreturn `a\rb` }", "undefined"),
            ("f()", "'a\\nb'"),
            ("/* a\rcomment */ 4", "4"),
            ("{a: 1}", "{ a: 1 }"),
            ("{a: 1,\rb: 2} // note", "{ a: 1, b: 2 }"),
            ("{ let a = 5; a }", "5"),
        ],
    );
}

#[test]
fn entries_await_import_and_remember() {
    let folder = Folder::with(&[("m.js", "export default 1; export const two = await 2")]);
    converse(
        &mut start(&folder),
        &[
            ("const n = await new Promise(done => setTimeout(done, 5, 20))", "undefined"),
            ("await n + 1", "21"),
            ("_ * 2", "42"),
            ("import one, {\rtwo as second } from './m.js'; one + second", "3"),
            ("import * as m from './m.js'", "undefined"),
            ("m", "[Module: null prototype] { default: 1, two: 2 }"),
            ("Promise.resolve(1)", "Promise { 1 }"),
            ("let x = missing", "Uncaught ReferenceError: missing is not defined"),
            ("let x = await Promise.reject(7)", "Uncaught 7"),
            ("let x = 8; x", "8"),
            ("_ = 'mine'; 0", "0"),
            ("_", "'mine'"),
        ],
    );
}

#[test]
fn completion_runs_no_getter() {
    let setup =
        "let runs = 0; const basket = { apples: [{ pips: 3 }], get trap() { return ++runs } }";
    converse(
        &mut start(&Folder::with(&[])),
        &[
            (setup, "undefined"),
            ("bask\t.app\t[0].pi\t", "3"),
            ("parseFl\t('1.5')", "1.5"),
            ("'a'.toUpp\t()", "'A'"),
            ("0 && basket.trap.toFix\t", "0"),
            ("runs", "0"),
        ],
    );
}

#[test]
fn history_persists_with_its_lines() {
    let folder = Folder::with(&[]);
    let mut first = start(&folder);
    converse(&mut first, &[("[1,\r2]", "[ 1, 2 ]"), (UP, "[ 1, 2 ]")]);
    assert_eq!(first.press(CTRL_D).status(), Some(0));
    converse(&mut start(&folder), &[(UP, "[ 1, 2 ]")]);
}

#[test]
fn paste_and_wide_characters() {
    converse(
        &mut start(&Folder::with(&[])),
        &[
            ("\x1b[200~let a = [1]\r\t.length;\ra + 1\x1b[201~", "2"),
            (&format!("'日本😀'{LEFT}{LEFT}\x7f語"), "'日語😀'"),
        ],
    );
}

#[test]
fn nothing_typed_ahead_is_lost() {
    let folder = Folder::with(&[]);
    start(&folder).press("11 * 11\r12 * 12\r13 * 13\r").expect("121").expect("144").expect("169");
}

#[test]
fn ctrl_c_stops_a_script_and_keeps_the_state() {
    let folder = Folder::with(&[]);
    let mut terminal = start(&folder);
    for stuck in ["for (;;);", "await new Promise(done => setTimeout(done, 1e6))"] {
        terminal.press(&format!("var kept = 5; console.log(kept * 111); {stuck}\r")).expect("555");
        terminal.press(CTRL_C).expect("Interrupted").expect("> ");
    }
    terminal.press("setTimeout(() => { console.log(kept * 111); for (;;); }, 50)\r").expect("555");
    terminal.press(CTRL_C).expect("Interrupted").expect("> ");
    terminal.press("dropped (").press(CTRL_C).expect("\x1b[?2004l").expect("> ");
    converse(&mut terminal, &[("kept", "5")]);
}

#[test]
fn timers_fire_while_it_waits() {
    let folder = Folder::with(&[]);
    let mut terminal = start(&folder);
    terminal.press("setTimeout(() => { console.log(6 * 7); setTimeout(std.exit, 200, 3) }, 100)\r");
    assert_eq!(terminal.expect("42\n").status(), Some(3));
    assert!(terminal.echoes());
}

#[test]
fn commands() {
    let folder = Folder::with(&[("a.js", "const loaded = 4;\nloaded * 2\n")]);
    let mut terminal = start(&folder);
    assert!(terminal.answer(".help", "> ").contains(".load FILE"));
    converse(
        &mut terminal,
        &[(".load a.js", "8"), ("loaded", "4"), (".nope", "There is no command .nope. Try .help")],
    );
    assert_eq!(terminal.press(".exit\r").status(), Some(0));
}

#[test]
fn colour_is_for_a_terminal_without_no_color() {
    let folder = Folder::with(&[]);
    let mut terminal = Terminal::start(folder.command(&[]));
    terminal.expect("> ").press("typeof 1").expect("\x1b[35mtypeof\x1b[39m \x1b[33m1\x1b[39m");
    assert_eq!(terminal.answer("", "> "), "\x1b[32m'number'\x1b[39m\n");
}

#[test]
fn piped_input_is_read_entry_by_entry() {
    let input = "let a = [1,\r\n2]\r\n\nnull.x\n{a}\nsetTimeout(print, 100, 'late'); a.length";
    let outcome = Folder::with(&[]).feed(&["-i"], input);
    assert_eq!(outcome.output, "undefined\n{ a: [ 1, 2 ] }\n2\nlate\n");
    assert!(outcome.errors.starts_with("Uncaught TypeError") && outcome.status == Some(0));
    Folder::with(&[]).feed(&["-e", "let before = 1", "-i"], "before\n").prints("1\n");
}

#[test]
fn the_last_error_is_kept() {
    converse(
        &mut start(&Folder::with(&[])),
        &[
            ("_error", "undefined"),
            ("throw 5", "Uncaught 5"),
            ("_error + 1", "6"),
            ("missing", "Uncaught ReferenceError: missing is not defined"),
            ("_error.name", "'ReferenceError'"),
            ("_error = 'mine'; throw 6", "Uncaught 6"),
            ("_error", "'mine'"),
        ],
    );
}

#[test]
fn the_editor_takes_lines_until_ctrl_d() {
    let folder = Folder::with(&[]);
    let mut terminal = start(&folder);
    terminal.press(".editor\r").expect("Ctrl+D to finish").expect("\x1b[?2004h");
    terminal.press("[1, 2]\r.map((n) => n * 21)").press(CTRL_D).expect("[ 21, 42 ]\n").expect("> ");
    terminal.press(".editor\r").expect("Ctrl+D to finish").expect("\x1b[?2004h");
    terminal.press("var dropped = 1\r").press(CTRL_C).expect("\x1b[?2004l").expect("> ");
    converse(&mut terminal, &[("typeof dropped", "'undefined'")]);
    assert_eq!(terminal.press(CTRL_D).status(), Some(0));
    folder.feed(&["-i"], ".editor\n[1]\n.length\n\x04\n2\n.editor\n3\n+ 4").prints("1\n2\n7\n");
}

#[test]
fn a_saved_session_can_be_loaded_and_replaces_nothing_by_surprise() {
    let folder = Folder::with(&[("mine.js", "precious")]);
    let input =
        "let a = 1\nnull.x\n[a++]\n{a, b: 2}\n.save s.js\na * 10\n.save s.js\n.save mine.js\n";
    let outcome = folder.feed(&["-i"], input);
    assert!(
        outcome.errors.ends_with("mine.js exists. To replace it, repeat the command\n"),
        "{outcome:?}"
    );
    assert_eq!(folder.read("s.js"), "let a = 1\n;[a++]\n;({a, b: 2})\na * 10\n");
    assert_eq!(folder.read("mine.js"), "precious");
    folder.feed(&["-i"], ".load s.js\n.save s.js\n").prints("20\nSession saved to: s.js\n");
    folder.feed(&["-i"], "1\n.save mine.js\n.save mine.js\n");
    assert_eq!(folder.read("mine.js"), "1\n");
    assert!(folder.feed(&["-i"], ".save no/s.js\n").errors.contains("cannot write no/s.js"));
}

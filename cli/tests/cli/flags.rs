//! The ways to give a program, and the flags.

use crate::{Folder, run};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

#[test]
fn code_comes_from_a_flag_a_file_or_standard_input() {
    let folder = Folder::with(&[("a.js", "\u{FEFF}#!/usr/bin/env cairn\r\nprint(scriptArgs)")]);
    folder.run(&["a.js", "-e", "b"]).prints("[ 'a.js', '-e', 'b' ]\n");
    folder.run(&["-e", "print(scriptArgs)", "x"]).prints("[ 'x' ]\n");
    folder.feed(&[], "print(6 * 7)").prints("42\n");
    folder.feed(&["-", "x"], "print(scriptArgs[1])").prints("x\n");
    folder.run(&["missing.js"]).fails_with("cairn: cannot read missing.js: No such file");
}

#[test]
fn print_shows_the_value() {
    run(&["-p", "'text'"]).prints("text\n");
    run(&["-p", "-1; ({ a: [1] })"]).prints("{ a: [ 1 ] }\n");
    run(&["-p", "await new Promise(done => setTimeout(done, 1, 5))"]).prints("5\n");
}

#[test]
fn a_module_is_detected_unless_a_flag_decides() {
    let folder = Folder::with(&[("a.js", "print(typeof this)"), ("a.mjs", "print(typeof this)")]);
    folder.run(&["a.js"]).prints("object\n");
    folder.run(&["a.mjs"]).prints("undefined\n");
    folder.run(&["-m", "a.js"]).prints("undefined\n");
    folder.run(&["--script", "a.mjs"]).prints("object\n");
    run(&["-e", "print(await 1, typeof this)"]).prints("1 undefined\n");
    run(&["--script", "-e", "export {}"]).fails_with("SyntaxError");
}

#[test]
fn strict_include_and_std() {
    run(&["--strict", "-e", "undeclared = 1"]).fails_with("undeclared is not defined");
    let folder = Folder::with(&[("a.js", "let a = 1"), ("b.mjs", "globalThis.b = await a + 1")]);
    folder.run(&["-I", "a.js", "--include", "b.mjs", "-p", "a + b"]).prints("3\n");
    run(&["-p", "typeof std + typeof os"]).prints("undefinedundefined\n");
    let code =
        "import * as same from 'qjs:std'; std.printf('%s %s', same === std, typeof os.now())";
    run(&["--std", "-e", code]).prints("true number");
    assert_eq!(run(&["--std", "-e", "try { std.exit(7) } finally { print(1) }"]).status, Some(7));
}

#[test]
fn quit_dump_and_version() {
    run(&["-q"]).prints("");
    assert!(run(&["-qd"]).output.starts_with("cairn memory usage\nheap at exit "));
    run(&["--version"]).prints(concat!("cairn ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn limits_are_named() {
    let hoard = "for (const all = []; ; ) all.push([all.length])";
    run(&["--memory-limit", "8M", "-e", hoard]).fails_with("memory limit");
    run(&["--memory-limit", "8M", "--std", "-e", "std.loadFile('/dev/zero')"])
        .fails_with("memory limit");
    let shared =
        "let a = 'x'.repeat(1e4); for (let n = 0; n < 3; n++) a = Array(100).fill(a); print(a)";
    run(&["--memory-limit", "8M", "-e", shared]).fails_with("memory limit");
    for code in ["for (;;);", "setTimeout(print, 1e6)", "setInterval(() => {})", "os.sleep(1e6)"] {
        run(&["--timeout", "0.2", "--std", "-e", code]).fails_with("time limit");
    }
    let descend =
        "let n = 0; try { (function f() { n++; f() })() } catch { print(n > 100 && n < 1e4) }";
    run(&["--stack-size", "64K", "-e", descend]).prints("true\n");
    assert_eq!(run(&["--stack-size", "lots"]).status, Some(2));
}

#[test]
fn lazy_globals_are_ordinary_properties() {
    let code = "var URL = 1; let crypto = 2; function atob() { return 3 } delete globalThis.btoa;
        const { value, ...rest } = Object.getOwnPropertyDescriptor(globalThis, 'TextEncoder');
        print(URL, crypto, atob(), typeof btoa, value.name, rest)";
    run(&["-e", code]).prints(
        "1 2 3 undefined TextEncoder { writable: true, enumerable: false, configurable: true }\n",
    );
}

#[test]
fn the_console_writes_its_complaints_to_standard_error() {
    let code = "console.error('e%d', 1); console.warn({}); console.assert(1, 'no'); console.assert(0, 'a %s', 'b');
console.timeEnd('t'); (function f() { console.trace('here') })(); console.time(); console.timeEnd()";
    let outcome = run(&["-e", code]);
    let expected = "e1\n{}\nAssertion failed: a b\nWarning: No such label 't' for console.time()\n\
        Trace: here\n    at f (<cmdline>:2:47)\n";
    assert!(outcome.errors.starts_with(expected), "{outcome:?}");
    assert!(outcome.output.starts_with("default: ") && outcome.output.ends_with("s\n"));
}

#[test]
fn deep_values_can_be_shown_and_cloned() {
    let code = "let list = null; for (let n = 0; n < 2e4; n++) list = { list };
        console.dir(structuredClone(list), { depth: null })";
    assert!(run(&["-e", code]).output.contains("list: [Object]"));
}

#[test]
fn the_flags_and_sizes_of_qjs_are_taken() {
    let flags = ["-s", "--strip-source", "-T", "--trace", "-D1", "-C", "-e1", "-eprint(2)"];
    run(&flags).prints("2\n");
    for size in ["1e8", "0", "-1", "0x1000000", "16384k", "16.5M", "16MB", "1g", "16000000b"] {
        run(&["--memory-limit", size, "--stack-size", size, "-p", "'x'.repeat(2e6).search('y')"])
            .prints("-1\n");
    }
    run(&["--memory-limit=1e6", "-e", "new ArrayBuffer(2e6)"]).fails_with("memory limit");
    let help = run(&["--help"]).output;
    assert!(help.starts_with("QuickJS version 2025-09-13 "));
}

#[test]
fn wrong_flags_are_named() {
    for (flags, fault) in [
        (&["--colour"][..], "invalid option '--colour'"),
        (&["-e"], "missing argument for option '-e'"),
        (&["--std=yes"], "unexpected argument for option '--std'"),
        (&["--timeout", "0"], "a positive number of seconds"),
        (&["--sandbox", "--std"], "--sandbox cannot go with --std"),
        (&["--debug"], "--debug needs a program"),
    ] {
        let outcome = run(flags);
        assert!(outcome.status == Some(2) && outcome.errors.contains(fault), "{outcome:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn sources_names_and_arguments_need_not_be_utf8() {
    let (folder, inner) = (Folder::with(&[]), Path::new(OsStr::from_bytes(b"caf\xE9")));
    fs::create_dir(folder.path().join(inner)).unwrap();
    for (name, text) in [
        ("main.js", &b"import a from './a.mjs'; import b from './b.cjs'; print(a, b, scriptArgs[1]) // \xA9"[..]),
        ("a.mjs", b"export default '\xE9'"),
        ("b.cjs", b"module.exports = require('./c.json') // \xA9"),
        ("c.json", b"\"\xE9\""),
    ] {
        fs::write(folder.path().join(inner).join(name), text).unwrap();
    }
    let ended = folder.command(&[]).arg(inner.join("main.js")).arg(inner).output().unwrap();
    folder.outcome(ended).prints("\u{FFFD} \u{FFFD} caf\u{FFFD}\n");
    for flags in ["-", "-i"] {
        let setup = r"printf '// \251\nthrow 5' > input && exec < input";
        assert!(folder.run_after(setup, &[flags]).errors.starts_with("Uncaught 5"));
    }
}

#[test]
fn long_text_is_converted_whole() {
    let code = "const text = 'a' + '😀é'.repeat(3e4), bytes = new TextEncoder().encode(text);
        const binary = '\\xff\\0'.repeat(5e4) + 'a';
        print(bytes.length, new TextDecoder().decode(bytes) === text, std.sprintf('%s', text) === text);
        std.writeFile('a', text + '\\nb');
        print(std.open('a', 'r').getline() === text, atob(btoa(binary)) === binary)";
    run(&["--std", "-e", code]).prints("180001 true true\ntrue true\n");
}

#[test]
#[cfg(feature = "temporal")]
fn temporal_values_show_their_text() {
    let code = "[Temporal.PlainDate.from('2020-01-31'), Temporal.Duration.from({ hours: 2 })]";
    run(&["-p", code]).prints("[ Temporal.PlainDate 2020-01-31, Temporal.Duration PT2H ]\n");
}

#[test]
fn built_ins_call_back_deeply_whatever_the_native_stack_limit() {
    // Each level waits on the native stack, and together they need more than any of these limits.
    let code =
        "const f = n => n && new Date(0, { valueOf: () => f(n - 1) }).getMonth(); print(f(15000))";
    for kilobytes in ["256", "2048", "8192"] {
        let script = r#"ulimit -s "$1" && exec "$2" -e "$3""#;
        let output = std::process::Command::new("sh")
            .args(["-c", script, "sh", kilobytes, env!("CARGO_BIN_EXE_cairn"), code])
            .output()
            .unwrap();
        assert_eq!(output.stdout, b"0\n", "{kilobytes} KB: {output:?}");
    }
}

//! `--compile`.

use crate::Folder;
use std::fs;
use std::process::Command;

const FILES: &[(&str, &str)] = &[
    (
        "src/app.js",
        "import { twice } from 'package'; import data from './data.json' with { type: 'json' };
        import note from './note.txt' with { type: 'text' }; import * as std from 'qjs:std';
        const { fail } = await import('./late.mjs');
        print(twice(data.number), note, scriptArgs.slice(1).join(), import.meta.main, typeof std.exit);
        if (scriptArgs[1] === 'fail') fail();",
    ),
    ("src/data.json", "\u{FEFF}{ \"number\": 21 }"),
    ("src/note.txt", "noted"),
    ("src/late.mjs", "// secret\nexport function fail() {\n  throw new Error('late');\n}"),
    (
        "src/node_modules/package/index.js",
        "try { require('optional'); } catch {}
        const { factor } = require('./module.mjs'), { name } = require('./about');
        exports.twice = (number) => `${name} ${process.env.NODE_ENV} ${factor * number}`;",
    ),
    ("src/node_modules/package/about.json", "{ \"name\": \"package\" }"),
    ("src/node_modules/package/module.mjs", "export const factor = 2; export default 0"),
];

fn without_sources(flags: &[&str]) -> Folder {
    let folder = Folder::with(FILES);
    folder.run(&[&["-c", "src/app.js", "-o", "app"], flags].concat()).prints("");
    fs::remove_dir_all(folder.path().join("src")).unwrap();
    folder
}

#[test]
fn an_executable_has_all_its_imports_and_takes_every_argument() {
    let folder = without_sources(&[]);
    let run = |arguments: &[&str]| {
        // A shell starts it, and tries again if another test's child still holds the new file open.
        let mut shell = Command::new("sh");
        let shell =
            shell.args(["-c", "\"$0\" \"$@\"; s=$?; [ $s != 126 ] || exec \"$0\" \"$@\"; exit $s"]);
        folder.outcome(shell.arg(folder.path().join("app")).args(arguments).output().unwrap())
    };
    run(&["--help", "-e"]).prints("package production 42 noted --help,-e true function\n");
    run(&["fail"]).fails_with("at fail (src/late.mjs:3:9)").fails_with("throw new Error('late')");
}

#[test]
fn an_executable_is_built_on_nothing_but_cairn() {
    let folder = without_sources(&["--bytecode"]);
    fs::write(folder.path().join("empty.js"), "").unwrap();
    folder.run(&["-c", "empty.js", "-o", "other", "--exe", "app"]).fails_with("no copy of cairn");
    assert!(!folder.path().join("other").exists());
}

#[test]
fn bytecode_runs_without_its_source_but_not_in_a_sandbox() {
    let folder = without_sources(&["--bytecode", "--strip-source"]);
    folder.run(&["app", "a"]).prints("package production 42 noted a true function\n");
    folder.run(&["app", "fail"]).fails_with("at fail (src/late.mjs:3:9)");
    let bytes = fs::read(folder.path().join("app")).unwrap();
    assert!(!bytes.windows(6).any(|window| window == b"secret"));
    assert_eq!(
        folder.run(&["--sandbox", "app"]).fails_with("--sandbox refuses bytecode").output,
        ""
    );
}

#[test]
fn damaged_bytecode_is_refused_before_anything_runs() {
    let folder = without_sources(&["--bytecode"]);
    let bytes = fs::read(folder.path().join("app")).unwrap();
    let flipped = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    for (changed, reason) in [
        (bytes[..bytes.len() - 1].to_vec(), "cut off"),
        (flipped(80), "damaged"),
        (flipped(bytes.len() - 1), "damaged"),
        (flipped(10), "needs a later release"),
    ] {
        fs::write(folder.path().join("app"), changed).unwrap();
        assert_eq!(folder.run(&["app"]).fails_with(reason).output, "");
    }
}

#[test]
fn scripts_and_commonjs_programs_stay_what_they_were() {
    let folder = Folder::with(&[
        ("script.js", "var own = 1; print(globalThis.own, typeof os.now)"),
        ("main.cjs", "print(require.main === module, require('./script.js'))"),
    ]);
    folder.run(&["--std", "--bytecode", "-c", "script.js", "-o", "one"]).prints("");
    folder.run(&["--std", "--bytecode", "-c", "main.cjs", "-o", "two"]).prints("");
    fs::remove_file(folder.path().join("script.js")).unwrap();
    folder.run(&["one"]).prints("1 function\n");
    folder.run(&["two"]).prints("undefined function\ntrue {}\n");
}

#[test]
fn faults_are_found_when_compiling_and_no_source_is_replaced() {
    let folder = Folder::with(&[
        ("missing.js", "import './absent.js'"),
        ("wrong.cjs", "require('./syntax.js')"),
        ("syntax.js", "let let"),
        ("optional.js", "import('./absent.js').catch(() => print('absent'))"),
    ]);
    folder.run(&["-c", "missing.js", "-o", "app"]).fails_with("absent.js");
    folder.run(&["-c", "wrong.cjs", "-o", "app"]).fails_with("SyntaxError");
    folder
        .run(&["-c", "optional.js", "-o", "syntax.js"])
        .fails_with("it would replace a text file");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    assert!(
        folder.run(&["-c", "optional.js", "-o", "app", "--bytecode"]).errors.contains("left out")
    );
    folder.run(&["app"]).prints("absent\n");
    assert_eq!(folder.run(&["-c", "optional.js"]).status, Some(2));
    assert_eq!(folder.run(&["-c", "optional.js", "-o", "app", "--sandbox"]).status, Some(2));
}

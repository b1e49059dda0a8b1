//! The runner must be able to fail. Each test gives it a small suite of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Takes each test's front matter and source. Gives whether the run succeeded, its output, and its JSON.
fn run(name: &str, tests: &[(&str, &str)], listed: &str) -> (bool, String, serde_json::Value) {
    let suite = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let write = |path: &str, text: &str| {
        fs::create_dir_all(suite.join(path).parent().unwrap()).unwrap();
        fs::write(suite.join(path), text).unwrap();
    };
    write("harness/assert.js", "var harnessRan = true;");
    write("harness/sta.js", "");
    write("harness/doneprintHandle.js", "");
    write("listed.txt", listed);
    for (index, (front_matter, source)) in tests.iter().enumerate() {
        let text = format!("/*---\ndescription: a case\n{front_matter}\n---*/\n{source}");
        write(&format!("test/cases/{index}.js"), &text);
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_cairn-test262"));
    command.args([
        ".",
        "--timeout",
        "3",
        "--expected-failures",
        "listed.txt",
        "--json",
        "out.json",
    ]);
    let output = command.current_dir(&suite).output().unwrap();
    let json = serde_json::from_slice(&fs::read(suite.join("out.json")).unwrap()).unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap(), json)
}

#[test]
fn a_test_is_judged_by_its_front_matter() {
    const EARLY: &str = "negative: { phase: parse, type: SyntaxError }";
    const LATE: &str = "negative: { phase: runtime, type: TypeError }";
    let cases = [
        ("passed", "", "harnessRan"),
        ("failed", "", "onlySloppyCodeAssignsThis = 1"),
        ("passed", "flags: [noStrict]", "onlySloppyCodeAssignsThis = 1"),
        ("failed", "flags: [raw]", "harnessRan"),
        ("passed", EARLY, "let let"),
        ("failed", EARLY, "throw new SyntaxError()"),
        ("passed", LATE, "null.key"),
        ("failed", LATE, "throw new RangeError()"),
        ("failed", LATE, ""),
        ("passed", "flags: [async]", "print('Test262:AsyncTestComplete')"),
        ("failed", "flags: [async]", ""),
        ("failed", "flags: [module]", "await null; throw 1"),
        ("failed", "", "for (;;);"),
        ("skipped", "features: [decorators]", "@"),
    ];
    let (succeeded, _, json) = run("judging", &cases.map(|case| (case.1, case.2)), "");
    assert!(!succeeded);
    for (index, case) in cases.iter().enumerate() {
        assert_eq!(json[format!("cases/{index}.js")]["result"], case.0, "{case:?}");
    }
}

#[test]
fn the_list_must_name_the_failures_and_no_others() {
    let tests = [("", ""), ("", "throw 1")];
    assert!(run("exact", &tests, "cases/1.js: it throws").0);

    let (succeeded, output, _) = run("short", &tests, "");
    assert!(!succeeded && output.contains("FAIL cases/1.js"), "{output}");

    let (succeeded, output, _) = run("stale", &tests, "cases/0.js: mended\ncases/1.js: it throws");
    assert!(!succeeded && output.contains("DOES NOT FAIL cases/0.js"), "{output}");
}

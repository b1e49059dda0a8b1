//! The command's checks and arithmetic. A shell stands in for cairn, so nothing is installed.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

/// A cache of assembled programs, which is also the command's working directory.
struct Bench(PathBuf);

impl Bench {
    fn new(name: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        fs::create_dir_all(&root).unwrap();
        Self(root)
    }

    /// Adds a program that should print 42.
    fn program(&self, name: &str, script: &str) {
        self.write(&format!("programs/calls/{name}.js"), script);
        self.write(&format!("programs/calls/{name}.out"), "42\n");
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Saves a run of two programs, given the seconds that cairn took on each.
    fn saved_run(&self, file: &str, seconds: [f64; 2]) {
        let row = |name: &str, seconds: f64| {
            let outcome = json!({ "passed": { "seconds": seconds, "peak_bytes": 1 << 20 } });
            json!({ "suite": "calls", "name": name, "checksum": 1, "outcomes": { "cairn": outcome } })
        };
        let run = json!({
            "engines": [{ "name": "cairn", "version": "1" }],
            "rows": [row("first", seconds[0]), row("second", seconds[1])],
        });
        fs::write(self.0.join(file), run.to_string()).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap()
    }

    /// Whether the command succeeded, and its table without the padding.
    fn run(&self, arguments: &str) -> (bool, String) {
        self.run_suite("calls", arguments)
    }

    fn run_suite(&self, suite: &str, arguments: &str) -> (bool, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_cairn-bench"))
            .args("--cache . --assembled --cairn /bin/sh --suite".split(' '))
            .arg(suite)
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let table = String::from_utf8(output.stdout).unwrap();
        let words: Vec<_> = table.split(' ').filter(|word| !word.is_empty()).collect();
        (output.status.success(), words.join(" "))
    }
}

#[test]
fn a_wrong_output_a_bad_exit_and_an_endless_loop_each_fail() {
    let bench = Bench::new("failures");
    bench.program("right", "echo 42");
    bench.program("wrong", "echo 41");
    bench.program("throws", "echo 42; echo 'TypeError: no' >&2; exit 1");
    bench.program("endless", "ulimit -c 0; while :; do :; done");

    let (passed, table) = bench.run("--engine cairn --limit 1");
    assert!(!passed);
    assert!(table.contains("failed wrong: wrong output: 41"), "{table}");
    assert!(table.contains("failed throws: exit status: 1: TypeError: no"), "{table}");
    assert!(table.contains("failed endless: over the time limit"), "{table}");
    assert!(table.contains("(1 of 4)"), "{table}");
    assert!(bench.run("--engine cairn right").0);
}

#[test]
fn a_comparison_gives_each_ratio_and_their_geometric_mean() {
    let bench = Bench::new("comparison");
    bench.saved_run("before.json", [2.0, 8.0]);
    bench.saved_run("after.json", [1.0, 1.0]);

    let (passed, table) = bench.run("--compare before.json after.json --chart chart.svg");
    assert!(passed);
    assert!(table.contains("| second | 1.00 s | 8.00x |"), "{table}");
    assert!(table.contains("| geometric mean | 1.00 s | 4.00x |"), "{table}");
    assert!(table.contains("| `calls` | after 1 | vs before 1 |"), "{table}");
    assert!(bench.read("chart.svg").contains(">0.25<"));
}

#[test]
fn saved_peers_count_only_on_unchanged_programs() {
    let bench = Bench::new("peers");
    bench.program("changed", "echo 42");
    bench.program("same", "echo 42");
    assert!(bench.run("--engine cairn --save peers.json").0);
    let peers = bench.read("peers.json").replace("cairn", "qjs");
    fs::write(bench.0.join("peers.json"), peers).unwrap();
    bench.program("changed", "echo $((6 * 7))");

    assert!(bench.run("--against peers.json --save run.json").0);
    let run: Value = serde_json::from_str(&bench.read("run.json")).unwrap();
    let has_peer = |row: usize| run["rows"][row]["outcomes"].get("qjs").is_some();
    assert_eq!([has_peer(0), has_peer(1)], [false, true]);
}

#[test]
fn engines_take_turns_at_every_start() {
    let bench = Bench::new("turns");
    // The shell reads the start-up's `-e '1 + 1'` as a flag and the name of a script.
    bench.write("1 + 1", "readlink /proc/$$/exe >> starts");
    let arguments = "--engine cairn,earlier --earlier other-shell";
    fs::copy("/bin/sh", bench.0.join("other-shell")).unwrap();

    let (passed, table) = bench.run_suite("start-up", arguments);
    assert!(passed && table.contains("vs earlier other-shell"), "{table}");
    let starts = bench.read("starts");
    let is_earlier: Vec<_> = starts.lines().map(|path| path.ends_with("other-shell")).collect();
    assert!(is_earlier.len() > 200 && is_earlier.chunks(2).all(|pair| pair == [false, true]));
}

#[test]
fn a_pause_is_the_gap_that_the_script_saw() {
    let bench = Bench::new("pauses");
    bench.write("programs/pauses/reports.js", "echo 'longest gap: 12.5 ms'; echo ok");
    bench.write("programs/pauses/silent.js", "echo ok");

    let (passed, table) = bench.run_suite("pauses", "--engine cairn");
    assert!(!passed && table.contains("| reports | 12.50 ms |"), "{table}");
    assert!(table.contains("failed silent: it printed no longest gap"), "{table}");
}

#[test]
fn shrinking_reads_what_is_resident_after_the_drop() {
    let bench = Bench::new("shrinking");
    let grow = "big=$(head -c 20000000 /dev/zero | tr '\\0' x); echo dropped";
    bench.write("programs/shrinking/a-keeps.js", &format!("{grow}; sleep 3; echo ok"));
    bench.write("programs/shrinking/b-frees.js", &format!("{grow}; exec sh -c 'sleep 3; echo ok'"));
    bench.write("programs/shrinking/c-ends.js", "echo dropped; echo ok");

    let (_, table) = bench.run_suite("shrinking", "--engine cairn --save run.json");
    assert!(table.contains("failed c-ends: it was not running"), "{table}");
    let run: Value = serde_json::from_str(&bench.read("run.json")).unwrap();
    let bytes = |row: usize| run["rows"][row]["outcomes"]["cairn"]["passed"]["peak_bytes"].as_u64();
    assert!(bytes(0).unwrap() > 20_000_000 && bytes(1).unwrap() < 10_000_000, "{table}");
}

#[test]
fn supplied_cliffs_must_print_their_output() {
    let bench = Bench::new("cliffs");
    for (name, script) in [("right", "echo 1; echo ok"), ("wrong", "echo 2; echo ok")] {
        bench.write(&format!("mine/{name}.js"), script);
        bench.write(&format!("mine/{name}.out"), "1\nok\n");
    }
    let (passed, table) = bench.run_suite("cliffs", "--engine cairn --cliffs mine");
    assert!(!passed && table.contains("| wrong | failed |"), "{table}");
    assert!(bench.run_suite("cliffs", "--engine cairn --cliffs mine right").0);
}

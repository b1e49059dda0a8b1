//! `--cpu-prof`.

use crate::Folder;
use serde_json::Value;

/// Its outcome's standard error, and the profile.
fn profile(code: &str) -> (String, Value) {
    let folder = Folder::with(&[("a.js", code)]);
    let outcome = folder.run(&["--std", "--cpu-prof", "a.cpuprofile", "a.js"]);
    let text = std::fs::read_to_string(folder.path().join("a.cpuprofile")).unwrap();
    (outcome.errors, serde_json::from_str(&text).unwrap())
}

const BUSY: &str = r#"function spin() { for (let n = 0, end = os.now() + 100; n < 1e5 || os.now() < end; n++); }
const holder = { 'a "quoted"\\name'() { spin() } };
[1].forEach(Object.values(holder)[0]);
"#;

#[test]
fn the_profile_is_a_tree_of_calls_with_samples() {
    let (summary, profile) = profile(BUSY);
    let list = |value: &Value| value.as_array().unwrap().clone();
    let (nodes, samples) = (list(&profile["nodes"]), list(&profile["samples"]));
    let named =
        |name: &str| nodes.iter().find(|node| node["callFrame"]["functionName"] == name).unwrap();
    for pair in ["(root)", "", "forEach", "a \"quoted\"\\name", "spin"].windows(2) {
        assert!(list(&named(pair[0])["children"]).contains(&named(pair[1])["id"]), "{pair:?}");
    }
    let frame = &named("spin")["callFrame"];
    assert!(frame["url"].as_str().unwrap().ends_with("/a.js") && frame["lineNumber"] == 0);
    assert!(samples.contains(&named("spin")["id"]));
    assert!(samples.iter().all(|sample| nodes.iter().any(|node| node["id"] == *sample)));
    assert_eq!(list(&profile["timeDeltas"]).len(), samples.len());
    assert!(
        summary.contains("written to a.cpuprofile\n") && summary.contains("%  spin (a.js:1:1)\n")
    );
}

#[test]
fn it_is_written_however_the_program_ends() {
    for ending in ["std.exit(3)", "null.x", "setTimeout(() => {}, 5)"] {
        let (summary, profile) = profile(&format!("{BUSY}{ending}"));
        assert!(
            summary.contains("spin")
                && !summary.contains("(idle)")
                && profile["endTime"] != profile["startTime"]
        );
    }
}

#[test]
fn a_bad_path_is_refused_before_the_program_runs() {
    let outcome = crate::run(&["--cpu-prof", "missing/a.cpuprofile", "-p", "1"]);
    assert_eq!(outcome.fails_with("cannot write missing/a.cpuprofile").output, "");
}

#[test]
fn without_a_name_the_profile_gets_one_and_the_script_runs() {
    const SCRIPT: &str = "print(scriptArgs.length)";
    for (arguments, printed) in [
        (&["app.js"][..], "1\n"),
        (&["app.js", "tool"], "2\n"),
        (&["tool", "app.js"], "2\n"),
        (&["--std", "app.js"], "1\n"),
    ] {
        let folder = Folder::with(&[("app.js", SCRIPT), ("tool", SCRIPT)]);
        let outcome = folder.run(&[&["--cpu-prof"], arguments].concat());
        assert_eq!((&*outcome.output, outcome.status), (printed, Some(0)));
        assert_eq!([folder.read("app.js"), folder.read("tool")], [SCRIPT; 2]);
        let name = outcome.errors.split("written to ").nth(1).unwrap().lines().next().unwrap();
        assert!(name.ends_with(".cpuprofile") && folder.read(name).contains("callFrame"));
    }
}

#[test]
fn only_a_profile_is_replaced() {
    const GRAPH: &str = r#"{"nodes":[{"id":1}]}"#;
    let folder = Folder::with(&[("graph.json", GRAPH), ("a.js", BUSY), ("empty", "")]);
    for flag in [&["--cpu-prof", "graph.json"][..], &["--cpu-prof=graph.json"]] {
        folder.run(&[flag, &["a.js"]].concat()).fails_with("it exists, and is not a profile");
    }
    folder.run(&["--cpu-prof", "missing.js", "a.js"]).fails_with("cannot read missing.js");
    assert_eq!(folder.read("graph.json"), GRAPH);
    for program in [&["--std", "a.js"][..], &["-e", "1"]] {
        assert_eq!(folder.run(&[&["--cpu-prof", "empty"], program].concat()).status, Some(0));
        let profile: Value = serde_json::from_str(&folder.read("empty")).unwrap();
        assert_eq!(profile.to_string().contains("spin"), program[1] == "a.js");
    }
}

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
        assert!(summary.contains("spin") && !summary.contains("(idle)") && profile["endTime"] != 0);
    }
}

#[test]
fn a_bad_path_is_refused_before_the_program_runs() {
    let outcome = crate::run(&["--cpu-prof", "missing/a.cpuprofile", "-p", "1"]);
    assert_eq!(outcome.fails_with("cannot write missing/a.cpuprofile").output, "");
}

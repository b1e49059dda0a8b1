//! Self-hosted code is compiled on first use, so only this finds a slip in a function that no script has called.

use crate::Engine;
use crate::vm::Hosted;

#[test]
fn every_self_hosted_function_compiles_and_names_only_what_exists() {
    let mut engine = Engine::new();
    let vm = engine.vm();
    for hosted in Hosted::ALL {
        let (program, _) = hosted.parse(&Default::default());
        for function in program.tables().function_ids().skip(1) {
            for name in &program.unit(function).unwrap().builtins {
                let realm = vm.realm();
                let is_known = vm.make_builtin(realm, name).is_some();
                assert!(is_known, "{} names {name}", hosted.name());
            }
        }
    }
}

/// The names in each `#[trace(name = …)]` under `folder`.
fn stable_names(folder: &std::path::Path, names: &mut Vec<String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            stable_names(&path, names);
            continue;
        }
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let Some(settings) = line.strip_prefix("#[trace(name = ") else { continue };
            names.extend(settings.split('"').skip(1).step_by(2).map(String::from));
        }
    }
}

#[test]
fn no_two_kinds_of_cell_share_a_stable_name() {
    let mut names = Vec::new();
    stable_names("src".as_ref(), &mut names);
    assert!(names.len() > 50, "only {} were found", names.len());
    names.sort();
    let repeated: Vec<_> = names.windows(2).filter(|pair| pair[0] == pair[1]).collect();
    assert!(repeated.is_empty(), "{repeated:?}");
}

//! Self-hosted code is compiled on first use, so only this finds a slip in a function that no script has called.

use super::LIBRARY;
use crate::Engine;

#[test]
fn every_self_hosted_function_compiles_and_names_only_what_exists() {
    let mut engine = Engine::new();
    let vm = engine.vm();
    for hosted in LIBRARY.hosted {
        let (program, _) = hosted.parse(&Default::default());
        for function in program.tables().function_ids().skip(1) {
            for name in &program.unit(function).unwrap().builtins {
                let realm = vm.realm();
                let is_known = vm.make_builtin(realm, name).is_some();
                assert!(is_known, "{} names {name}", hosted.name);
            }
        }
    }
}

//! Each script under `tests/scripts` prints what its `.out` file holds. Those files are what node prints for the
//! scripts in `node`, QuickJS 2025-09-13 for those in `qjs` and quickjs-ng 0.18 for those in `ng`, run in an empty folder.

use crate::Folder;
use std::fs;
use std::path::Path;

fn check(peer: &str, name: &str) {
    let script =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/scripts/{peer}/{name}.js"));
    let expected = fs::read_to_string(script.with_extension("out")).unwrap();
    let outcome = Folder::with(&[]).run(&[script.to_str().unwrap()]);
    for (printed, expected) in outcome.output.lines().zip(expected.lines()) {
        assert_eq!(printed, expected);
    }
    outcome.prints(&expected);
}

macro_rules! scripts {
    ($($peer:ident: $($name:ident)*;)*) => {$(
        mod $peer {$(
            #[test]
            fn $name() {
                super::check(stringify!($peer), stringify!($name));
            }
        )*}
    )*};
}

scripts! {
    node: console events layout messages streams timers values web;
    ng: bjson;
    qjs: events files json paths printf processes waits;
}

//! Which build of a package is taken, and what it finds when it runs.

use crate::Folder;

/// Prints the default export of a package with this manifest and these files.
fn import(flags: &[&str], manifest: &str, files: &[(&str, &str)]) -> crate::Outcome {
    let names = Vec::from_iter(files.iter().map(|file| format!("node_modules/p/{}", file.0)));
    let mut all = Vec::from_iter(names.iter().zip(files).map(|(name, file)| (&**name, file.1)));
    all.push(("node_modules/p/package.json", manifest));
    all.push(("main.mjs", "import p from 'p'; console.log(p)"));
    Folder::with(&all).run(&[flags, &["main.mjs"]].concat())
}

#[test]
fn the_conditions_are_those_of_a_worker_and_any_that_are_added() {
    let files = [("a.mjs", "export default 'a'"), ("b.mjs", "export default 'b'")];
    for (condition, flags, taken) in [
        ("worker", &[][..], "a\n"),
        ("browser", &[], "a\n"),
        ("node", &[], "b\n"),
        ("own", &["--conditions", "other,own"], "a\n"),
    ] {
        let manifest =
            format!(r#"{{"exports": {{"{condition}": "./a.mjs", "default": "./b.mjs"}}}}"#);
        import(flags, &manifest, &files).prints(taken);
    }
}

#[test]
fn the_browser_field_replaces_and_empties_files_and_modules() {
    let manifest =
        r#"{"type": "module", "browser": {"fs": false, "./a.js": "./b.js", "./c.js": false}}"#;
    let index = "import { readFile } from 'fs'; import a from './a.js'; import c from './c.js';
        export default [readFile, a, c]";
    let files = [
        ("index.js", index),
        ("a.js", "import 'os:'"),
        ("b.js", "export default 2"),
        ("c.js", "?"),
    ];
    import(&[], manifest, &files).prints("[ undefined, 2, {} ]\n");
}

#[test]
fn a_build_that_needs_a_page_is_passed_over_unless_the_other_needs_node() {
    let manifest = r#"{"main": "plain.js", "browser": "page.js"}"#;
    let portable = "try { require('fs') } catch {} module.exports = 'plain'";
    for (page, plain, taken) in [
        ("module.exports = document.createElement('i')", portable, "plain\n"),
        ("module.exports = require('./deep')", portable, "plain\n"),
        ("var Library = 'a global'", portable, "plain\n"),
        ("module.exports = typeof window === 'object' ? window.name : 'page'", portable, "page\n"),
        ("module.exports = 'page'; () => window.name", "require('./native')", "page\n"),
    ] {
        let files = [
            ("page.js", page),
            ("plain.js", plain),
            ("deep.js", "window.name"),
            ("native.js", "require('fs')"),
        ];
        import(&[], manifest, &files).prints(taken);
    }
}

#[test]
fn the_browser_field_has_no_say_inside_a_plain_build() {
    let manifest = r#"{"browser": {"./index.js": "./page.js", "./dom.js": false}}"#;
    let files = [
        ("index.js", "module.exports = require('./dom')"),
        ("dom.js", "module.exports = 'its own'"),
        ("page.js", "module.exports = new DOMParser()"),
    ];
    import(&[], manifest, &files).prints("its own\n");
}

#[test]
fn a_package_reads_node_env_and_nothing_else_of_a_process() {
    let index =
        "module.exports = [process.env.NODE_ENV, process.env.HOME, typeof process, 'process.env']";
    import(&[], "{}", &[("index.js", index)])
        .prints("[ 'production', undefined, 'undefined', 'process.env' ]\n");
    for own in ["const process = { env: { A: 1 } };", "globalThis.process = { env: { A: 1 } };"] {
        import(&[], "{}", &[("index.js", &format!("{own} module.exports = process.env.A"))])
            .prints("1\n");
    }
}

#[test]
fn a_package_that_needs_node_is_named_with_the_chain_of_imports() {
    let files = [("index.js", "require('./inner')"), ("inner.js", "require('net')")];
    import(&[], "{}", &files).fails_with("'node:net' required from node_modules/p/inner.js").fails_with(
        "the package 'p' cannot run here\n  by way of node_modules/p/index.js\n  by way of main.mjs\n",
    );
}

#[test]
fn typescript_is_told_to_lose_its_types() {
    let folder = Folder::with(&[("a.ts", "const n: number = 1"), ("plain.ts", "print(1)")]);
    for arguments in [&["a.ts"][..], &["-e", "import './a.ts'"], &["-e", "import './a.js'"]] {
        folder.run(arguments).fails_with("a.ts is TypeScript").fails_with("Strip its types first");
    }
    folder.run(&["plain.ts"]).prints("1\n");
}

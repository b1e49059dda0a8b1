//! What `import` and `require` find.

use crate::{Folder, run};

fn packages() -> Folder {
    Folder::with(&[
        (
            "node_modules/dual/package.json",
            r##"{ "type": "module", "imports": { "#own": "./own.js" }, "exports": {
                ".": { "node": "./node.js", "import": "./index.js", "require": "./index.cjs" },
                "./extra/*": "./extra/*.js" } }"##,
        ),
        ("node_modules/dual/index.js", "export { default } from '#own'"),
        ("node_modules/dual/own.js", "export default 'imported'"),
        ("node_modules/dual/index.cjs", "module.exports = 'required'"),
        ("node_modules/dual/extra/one.js", "export const one = 1"),
        ("node_modules/@old/style/package.json", r#"{ "main": "lib" }"#),
        (
            "node_modules/@old/style/lib/index.js",
            "#!/usr/bin/env node\nexports.early = 1; exports.data = require('../data');
            exports.back = require('./cycle'); exports.dual = require('dual'); this.file = __filename;
            try { require('optional') } catch (error) { exports.code = error.code } return",
        ),
        ("node_modules/@old/style/lib/cycle.js", "module.exports = Object.keys(require('./'))"),
        ("node_modules/@old/style/data.json", "\u{FEFF}{ \"n\": 5 }"),
        ("node_modules/events/index.js", "module.exports = 'the package'"),
        ("node_modules/faulty/index.js", "null.x"),
    ])
}

#[test]
fn a_package_is_found_by_its_exports() {
    let code = "import name from 'dual'; import { one } from 'dual/extra/one'; print(name, one)";
    packages().run(&["-e", code]).prints("imported 1\n");
    packages().run(&["-e", "import 'dual/own.js'"]).fails_with("Cannot resolve 'dual/own.js'");
    packages().run(&["-e", "import 'absent'"]).fails_with("Cannot find module 'absent'");
}

#[test]
fn commonjs_gives_a_default_and_names() {
    let code = "import all, { data, back, dual, file, code } from '@old/style';
        print(all.early, data, back, dual, file, code)";
    let expected = "1 { n: 5 } [ 'early', 'data' ] required node_modules/@old/style/lib/index.js MODULE_NOT_FOUND\n";
    packages().run(&["-e", code]).prints(expected);
    packages().run(&["-e", "import 'faulty'"]).fails_with("index.js:1:6\n  |\n1 | null.x\n");
}

#[test]
fn a_cjs_file_runs_as_commonjs() {
    let folder = Folder::with(&[
        (
            "main.cjs",
            "print(require.main === module, require('./a.mjs').a, require('./b') === require('./b.js'))",
        ),
        ("a.mjs", "export const a = 1"),
        ("b.js", "exports.b = 2"),
    ]);
    folder.run(&["main.cjs"]).prints("true 1 true\n");
}

#[test]
fn files_are_found_from_the_importer() {
    let folder = Folder::with(&[
        (
            "app/main.js",
            "import a from './lib/a'; import b from 'top.js'; print(a, b, import.meta.main)",
        ),
        (
            "app/lib/a.js",
            "import data from '../data.json' with { type: 'json' }; export default [data, import.meta.main]",
        ),
        ("app/data.json", "1"),
        ("top.js", "export default import.meta.resolve('./app/data.json')"),
    ]);
    folder.run(&["app/main.js"]).prints("[ 1, false ] file://app/data.json true\n");
}

#[test]
fn nodes_own_modules_are_not_provided() {
    for specifier in ["node:fs", "fs"] {
        run(&["-e", &format!("import '{specifier}'")])
            .fails_with("'node:fs' imported from <cmdline> is not provided");
    }
    packages().run(&["-e", "import name from 'events'; print(name)"]).prints("the package\n");
}

#[test]
fn a_sandbox_confines_imports() {
    let folder = Folder::with(&[
        ("secret.json", "1"),
        ("node_modules/outer/index.js", ""),
        ("box/inner.js", "export default 'inside'"),
        ("box/reach.cjs", "require('../secret.json')"),
        (
            "box/main.js",
            "import(scriptArgs[1]).then(it => print(it.default), error => print(error.message))",
        ),
    ]);
    std::os::unix::fs::symlink("../secret.json", folder.path().join("box/link.json")).unwrap();
    let import = |specifier: &str| folder.run(&["--sandbox", "box/main.js", specifier]);
    import("./inner.js").prints("inside\n");
    let url = format!("file://{}/secret.json", folder.path().display());
    for specifier in ["../secret.json", "secret.json", "./link.json", "outer", "./reach.cjs", &url]
    {
        assert!(import(specifier).output.ends_with(" inside the sandbox\n"), "{specifier}");
    }
    for specifier in ["std", "qjs:os"] {
        import(specifier).prints(&format!("The module '{specifier}' is withheld by --sandbox\n"));
    }
    folder.feed(&["--sandbox", "-i"], "typeof std").prints("'undefined'\n");
}

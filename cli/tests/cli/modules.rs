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

#[test]
fn a_sandbox_sees_nothing_outside() {
    let folder = Folder::with(&[
        (
            "package.json",
            r##"{ "type": "module", "name": "outer", "imports": { "#a": "./box/a.js" } }"##,
        ),
        ("present/file", ""),
        ("box/a.js", "module.exports = 'inside'"),
        (
            "box/main.js",
            "import(scriptArgs[1]).then(it => print(it.default), it => print(it.code))",
        ),
    ]);
    for (target, link) in [("..", "box/out"), ("a.js", "box/in.js"), ("box", "door")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let import = |specifier| folder.run(&["--sandbox", "door/main.js", specifier]);
    for specifier in ["./a.js", "./in", "./out/box/a.js"] {
        import(specifier).prints("inside\n");
    }
    let routes = ["./out/present/../box/a.js", "./out/present", "./out/door/a.js", "#a"];
    for specifier in routes {
        let absent =
            specifier.replace("present", "absent").replace("door", "wall").replace("#a", "#b");
        assert_eq!(
            import(specifier).output,
            folder.run(&["--sandbox", "door/main.js", &absent]).output
        );
    }
    folder.run(&["--sandbox", "-p", "typeof __loadScript"]).prints("undefined\n");
}

#[test]
fn the_nearest_manifest_gives_a_file_its_type() {
    const KIND: &str = "print(typeof __dirname, this === undefined) // exports require(";
    let folder = Folder::with(&[
        ("node_modules/p/package.json", r#"{ "type": "module" }"#),
        ("node_modules/p/a.js", KIND),
        ("node_modules/p/cjs/package.json", "\u{FEFF}{ \"type\": \"commonjs\" }"),
        ("node_modules/p/cjs/deep/a.js", "print(typeof __dirname, typeof (sloppy = 1))"),
        ("node_modules/p/cjs/b.js", "export {}; print(typeof __dirname)"),
        ("node_modules/p/open/package.json", "{}"),
        ("node_modules/p/open/a.js", KIND),
        ("node_modules/p/a.CJS", KIND),
        ("node_modules/p/broken/package.json", "{"),
        ("node_modules/p/broken/a.js", "print(1)"),
    ]);
    for (file, imported, run) in [
        ("a.js", "undefined true\n", "undefined true\n"),
        ("cjs/deep/a.js", "string number\n", "string number\n"),
        ("cjs/b.js", "undefined\n", "undefined\n"),
        ("open/a.js", "string false\n", "undefined false\n"),
        ("a.CJS", "string false\n", "string false\n"),
        ("broken/a.js", "ERR_INVALID_PACKAGE_CONFIG\n", "1\n"),
    ] {
        for load in ["await import", "require"] {
            let entry = format!("try {{ {load}('p/{file}') }} catch (it) {{ print(it.code) }} 0");
            folder.feed(&["-i"], &entry).prints(&format!("{imported}0\n"));
        }
        folder.run(&[&format!("node_modules/p/{file}")]).prints(run);
    }
}

#[test]
fn commonjs_runs_in_its_turn() {
    let folder = Folder::with(&[
        ("first.mjs", "print('first')"),
        ("second.cjs", "print('second', module.parent); exports.a = require('./inner.cjs')"),
        ("inner.cjs", "module.exports = [module.parent.filename, module.parent.loaded]"),
        ("third.mjs", "print('third')"),
    ]);
    let code =
        "import './first.mjs'; import { a } from './second.cjs'; import './third.mjs'; print(a)";
    folder.run(&["-e", code]).prints("first\nsecond undefined\nthird\n[ 'second.cjs', false ]\n");
    let unlinked = folder.run(&["-e", "import './second.cjs'; import './missing.mjs'"]);
    assert_eq!(unlinked.fails_with("Cannot find module").output, "");
}

#[test]
fn export_names_are_found_without_running_the_file() {
    for (source, names) in [
        (
            "exports.a = module.exports.b = exports['c d'] = 1; exports.no == 1; ({ exports }).exports.no = 1",
            "a,b,c d",
        ),
        (
            "Object.defineProperty(exports, 'a', { value: 1 }); Object.defineProperty({}, 'no', {})",
            "a",
        ),
        (
            "const a = 1; module.exports = { a, b: f(1, 2), 'c': { no: 1 }, async d() {}, get: 1, ['no']: 1 }; function f() {}",
            "a,b,c,d,get",
        ),
        ("module.exports = { ...require('./other'), a: 1 }", "a,other"),
        ("module.exports = require('./other')", "other"),
        ("const __exportStar = Object.assign; __exportStar(require('./other'), exports)", "other"),
        (
            "var _o = require('./other'); Object.keys(_o).forEach(key => { exports[key] = _o[key] })",
            "other",
        ),
        (
            "// exports.no = 1\n`${`exports.no = ${exports.a = 1}`}`; if (1) /'/.test(''); exports.b = 4 / 2 / 1",
            "a,b",
        ),
        ("exports.a = { import: 1, export() {} }; import('./other.js')", "a"),
    ] {
        let folder = Folder::with(&[("a.js", source), ("other.js", "exports.other = 1")]);
        let code =
            "Object.keys(await import('./a.js')).filter(it => !/default|module/.test(it)).join()";
        folder.run(&["-p", code]).prints(&format!("{names}\n"));
    }
}

#[test]
fn a_computed_export_can_be_imported_by_name() {
    let folder = Folder::with(&[
        (
            "a.cjs",
            "print('ran'); for (const name of ['a', 'b']) exports[name] = name;
            for (const name of ['c']) Object.defineProperty(exports, name, { enumerable: true, get: print })",
        ),
        ("b.mjs", "export { b } from './a.cjs'"),
    ]);
    let code = "import { a } from './a.cjs'; import { b } from './b.mjs'; print(a, b)";
    folder.run(&["-e", code]).prints("ran\na b\n");
    folder
        .run(&["-e", "import { z } from './a.cjs'"])
        .fails_with("does not provide an export named 'z'");
}

#[test]
fn a_required_module_is_marked_for_compiled_imports() {
    let folder = Folder::with(&[
        ("marked.mjs", "export default 1; export let n = 0; export const add = () => n++"),
        ("plain.mjs", "export const a = 1"),
        ("whole.mjs", "const a = 2; export { a as 'module.exports' }"),
        (
            "main.cjs",
            "const it = require('./marked.mjs'); it.add();
            print(it.__esModule, it.default, it.n, require('./plain.mjs').__esModule, require('./whole.mjs'))",
        ),
    ]);
    folder.run(&["main.cjs"]).prints("true 1 1 undefined 2\n");
}

#[test]
fn extensions_are_tried_in_nodes_order() {
    let folder = Folder::with(&[
        ("a.json", "'json'"),
        ("a.js", "module.exports = 'js'"),
        ("b.mjs", ""),
        ("b.json", "\"json\""),
        ("c.cjs", ""),
        ("c/index.js", "module.exports = 'index'"),
        ("d.cjs", "module.exports = 'cjs'"),
        ("e.JSON", "\"upper\""),
        ("main.cjs", "print(...['./a', './b', './c', './d', './e.JSON'].map(it => require(it)))"),
    ]);
    folder.run(&["main.cjs"]).prints("js json index cjs upper\n");
}

#[test]
fn a_specifier_is_a_url() {
    let folder = Folder::with(&[
        ("c#/a b.mjs", "export { default as next } from './next'; export default import.meta.url"),
        ("c#/next.js", "export default globalThis.runs = (globalThis.runs ?? 0) + 1"),
        ("100%25.mjs", "export default 'literal'"),
    ]);
    let code = "for (const it of scriptArgs) print((await import(it)).default); print(runs)";
    let specifiers = [
        "./c%23/a%20b.mjs?v=1#top",
        "./c%23/a b",
        "./c#/next.js",
        "./100%25.mjs",
        "data:text/javascript,export default 'a%20b'",
        "data:application/json;base64,NQ==",
    ];
    folder
        .run(&[&["-e", code], &specifiers[..]].concat())
        .prints("file://c%23/a%20b.mjs?v=1#top\nfile://c%23/a%20b.mjs\n1\nliteral\na b\n5\n1\n");
    let folder = Folder::with(&[("a.mjs", "print(import.meta.resolve('./absent.js'))")]);
    folder.run(&["a.mjs"]).prints("file://absent.js\n");
}

#[test]
fn the_type_attribute_decides_whatever_the_name() {
    let folder = Folder::with(&[("a.js", "[1]"), ("b", "{ b: 2, }")]);
    let code =
        "import a from './a.js' with { type: 'json' }; import b from './b' with { type: 'json5' };
        import c from './a.js' with { type: 'text' }; import d from './a.js' with { type: 'bytes' };
        print(a, b, c, d)";
    folder.run(&["-e", code]).prints("[ 1 ] { b: 2 } [1] Uint8Array(3) [ 91, 49, 93 ]\n");
}

#[test]
fn failures_have_nodes_codes() {
    let folder = packages();
    for (name, text) in [
        ("waits.mjs", "await new Promise(() => {})"),
        ("cycle.mjs", "import './cycle.cjs'"),
        ("cycle.cjs", "require('./cycle.mjs')"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for (load, code) in [
        ("import('absent')", "ERR_MODULE_NOT_FOUND"),
        ("import('./absent.js')", "ERR_MODULE_NOT_FOUND"),
        ("import('./node_modules')", "ERR_UNSUPPORTED_DIR_IMPORT"),
        ("import('node:fs')", "ERR_UNKNOWN_BUILTIN_MODULE"),
        ("import('ftp://localhost/a.js')", "ERR_UNSUPPORTED_ESM_URL_SCHEME"),
        ("import('data:text/css,')", "ERR_UNKNOWN_MODULE_FORMAT"),
        ("import('dual/own.js')", "ERR_PACKAGE_PATH_NOT_EXPORTED"),
        ("require('dual/own.js')", "ERR_PACKAGE_PATH_NOT_EXPORTED"),
        ("import('#absent')", "ERR_PACKAGE_IMPORT_NOT_DEFINED"),
        ("import('./a%2Fb.js')", "ERR_INVALID_MODULE_SPECIFIER"),
        ("import('./cycle.mjs')", "ERR_REQUIRE_CYCLE_MODULE"),
        ("require('absent')", "MODULE_NOT_FOUND"),
        ("require('./waits.mjs?query')", "MODULE_NOT_FOUND"),
        ("require('./waits.mjs')", "ERR_REQUIRE_ASYNC_MODULE"),
    ] {
        let entry = format!("try {{ await {load} }} catch (error) {{ error.code }}");
        folder.feed(&["-i"], &entry).prints(&format!("'{code}'\n"));
    }
}

#[test]
fn a_json_file_has_one_value() {
    let folder = Folder::with(&[("a.json", "{}"), ("b.cjs", "module.exports = require('./a')")]);
    let code = "import a from './a.json'; import b from './b.cjs';
        import c from './a.json' with { type: 'json' }; import d from './a.json?again';
        print(a === b, a === c, a === d)";
    folder.run(&["-e", code]).prints("true true false\n");
}

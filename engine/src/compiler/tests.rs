//! Snapshots of the code for small programs, and the compiler's and the verifier's limits.

use super::*;
use crate::bytecode::{Handler, disassemble, verify};

fn parsed(source: &str, strict: bool) -> Tree {
    parse(Source::new("test.js", source), Options { strict, ..Options::default() }).unwrap()
}

/// Every function but the top-level code, verified.
fn units(tree: &Tree, self_hosted: bool) -> impl Iterator<Item = (&FunctionInfo, Unit)> {
    tree.tables().function_ids().skip(1).map(move |function| {
        let unit = compile(tree, function, self_hosted, &|_| true).unwrap();
        assert_eq!(verify(tree.tables(), &unit), Ok(()), "{}", disassemble(tree.tables(), &unit));
        (&tree[function], unit)
    })
}

fn listing(sources: &[&str], self_hosted: bool) -> String {
    let mut text = String::new();
    for source in sources {
        let tree = parsed(source, self_hosted);
        text += &format!("// {source}\n");
        for (function, unit) in units(&tree, self_hosted) {
            text += &format!(
                "{}({}\n",
                tree[function.name],
                disassemble(tree.tables(), &unit).replacen('\n', ")\n", 1)
            );
        }
    }
    text
}

macro_rules! snapshots {
    ($($name:ident: $sources:expr,)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(listing(&$sources, stringify!($name) == "special_forms"));
            });
        }
    )*};
}

snapshots! {
    calls: [
        "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) }",
        "function f(a, b) { 'use strict'; a?.m(new b(1)); return a.m(...b) }",
        "function f(g) { return g.apply(arguments.length, arguments) }",
    ],
    evaluation_order: [
        "function f(a) { return a + (a = 1) }",
        "function f(a, k) { a[k] += (a = 2); a(a = 3) }",
        "function f(a) { try { a = [a, g()].x } catch { return a } }",
    ],
    variables: [
        "function f(c) { var set = 1, unset; if (c) unset = 2; return set + unset }",
        "function f() { for (;;) { g(x); let x = 1 } }",
        "function f() { for (let i = 0; i < 3; i++) g(() => i) }",
        "function f(a) { arguments[0] = 1; return a }",
    ],
    control_flow: [
        "function f(a) { var s = 0; for (var i = 0; i < a.length; i++) s += a[i]; return s }",
        "function f(a) { switch (a) { case 1: g(); case 2: break; case 4: return 1 } }",
        "function f(a) { for (const [k, v] of a) try { if (k) return v } finally { g() } }",
    ],
    classes: ["class A extends B { #p = 1; constructor() { super() } m() { return super.m(this.#p) } }"],
    coroutines: ["function* f(a) { g(yield a) }", "async function f(a) { return await a }"],
    special_forms: [
        "function f(g, list) { if ($isCallable(g)) $append(list, $call(g, this, $hole)); return h(...list) }",
    ],
}

#[test]
fn the_language_helpers_compile() {
    for source in [
        include_str!("../builtins/language/async_generator.js"),
        include_str!("../builtins/language/async_iteration.js"),
        include_str!("../builtins/language/using.js"),
        include_str!("../builtins/language/with.js"),
    ] {
        assert!(units(&parsed(source, true), true).count() > 0);
    }
}

fn first_function(source: &str, self_hosted: bool) -> Result<Unit, &'static str> {
    compile(&parsed(source, false), FunctionId::from_index(1), self_hosted, &|_| true).map_err(
        |error| match error {
            CompileError::Limit(message) => message,
            CompileError::Refused => unreachable!("it has every permit"),
        },
    )
}

/// The column of the last call or check in `body`, and what its error names.
fn last_subject(body: &str) -> (usize, String) {
    let tree = parsed(&format!("function f(u) {{\n{body} }}"), false);
    let (_, unit) = units(&tree, false).next().unwrap();
    let (offset, subject) =
        unit.positions.iter().rev().find_map(|at| Some((at.offset, at.subject?))).unwrap();
    (
        tree.tables().source().location(offset).column as usize,
        unit.subjects.text(subject, tree.tables()),
    )
}

#[test]
fn errors_point_at_their_operation_and_name_its_subject() {
    assert_eq!(last_subject("u.user.save()"), (8, "u.user.save".into()));
    assert_eq!(last_subject("u(1)[0]()"), (8, "u(...)[0]".into()));
    assert_eq!(last_subject("x = new u.A"), (5, "u.A".into()));
    assert_eq!(last_subject("const { a } = u"), (9, "u".into()));
    assert_eq!(last_subject("[...u.list]"), (7, "u.list".into()));
}

#[test]
fn more_variables_and_arguments_than_registers_fit() {
    let names: Vec<_> = (0..70_000).map(|index| format!("v{index}")).collect();
    let names = names.join(",");
    let tree = parsed(&format!("function f() {{ let {names}; g({names}) }}"), false);
    assert_eq!(units(&tree, false).count(), 1);
}

#[test]
fn code_that_outgrows_its_source_is_refused() {
    let source =
        format!("function f(o) {{ {} {{ {} }} }}", "with (o)".repeat(200), "x;".repeat(2000));
    assert_eq!(first_function(&source, false).err(), Some("The function needs too much code"));
}

#[test]
fn self_hosted_code_cannot_assign_to_a_built_in() {
    let error = first_function("function f() { typo = 1 }", true).err();
    assert_eq!(error, Some("Self-hosted code assigns to an undeclared name"));
}

#[test]
fn straight_line_code_has_safepoints() {
    let unit =
        first_function(&format!("function f(a) {{ {} }}", "a++;".repeat(2000)), false).unwrap();
    let longest = unit.instructions.split(|instr| *instr == Safepoint {}).map(<[_]>::len).max();
    assert!(longest < Some(300));
}

#[test]
fn the_verifier_refuses_unsound_code() {
    let fault = |instructions: &[Instr], handlers: &[Handler]| {
        let (instructions, handlers) = (instructions.to_vec(), handlers.to_vec());
        let unit = Unit { instructions, handlers, frame_size: 5, ..Unit::default() };
        verify(parsed("", false).tables(), &unit).unwrap_err().split(',').next().unwrap().to_owned()
    };
    let (window, value) = (Reg(2), Reg(4));
    let (load, exit) = (Load { dst: value, value: Constant::Null }, Return { value });
    let call = Call { dst: window, callee: value, window, argc: 0, tail: false };
    let handler = Handler { range: 0..1, target: Label(1), exception: value, depth: 0 };
    assert_eq!(fault(&[load], &[]), "control leaves the code");
    assert_eq!(fault(&[Return { value: Reg(5) }], &[]), "a register is outside the frame");
    assert_eq!(fault(&[load, call, exit], &[]), "a stale register is read");
    assert_eq!(fault(&[load, exit], &[handler]), "a handler applies at depth 0");

    let (object, key, target) = (Reg::THIS, Name::EMPTY, Label(1));
    for too_wide in [
        GetMethod { dst: value, object, key },
        ForInStart { state: Reg(3), object },
        NewArray { dst: value, first: Reg(0), count: 6 },
        CallMethod { dst: value, window, argc: 2, tail: false },
    ] {
        assert_eq!(fault(&[too_wide, exit], &[]), "a register is outside the frame");
    }
    for unsound in [
        GetProp { dst: value, object, key: Name::from_index(99) },
        NewClosure { dst: value, scope: Reg::CALLEE, function: FunctionId::from_index(1) },
        GetTemplate { dst: value, template: TemplateId::from_index(0) },
        NewObject { dst: value, first: object, spare: 0, keys: 0 },
        Compare { left: object, right: object, op: BinaryOp::Add, when: true, target },
        Call { dst: window, callee: object, window, argc: 0, tail: true },
    ] {
        assert_eq!(fault(&[unsound, exit], &[]), "an operand is unsound");
    }
    let (record, done) = (window, Label(2));
    let start = GetIterator { record, value: object, exposed: false };
    let next = IteratorNext { dst: value, record, skip: false, done };
    assert_eq!(fault(&[start, next, exit], &[]), "a stale register is read");
}

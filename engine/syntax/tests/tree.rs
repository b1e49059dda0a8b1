//! What the tree says about a source: structure, values, names and scopes.

use cairn_syntax::*;

fn script(source: &str) -> Tree {
    parse(Source::new("test.js", source), Options::default()).expect(source)
}

fn first_expression(tree: &Tree) -> ExprId {
    let Stmt::Expression(expr) = tree[tree[tree[tree.tables().root().definition()].body][0]] else {
        panic!("no expression statement");
    };
    expr
}

/// The expression in prefix form.
fn show(tree: &Tree, expr: ExprId) -> String {
    let node = |head: &str, items: &[ExprId]| {
        let items: Vec<_> = items.iter().map(|&item| show(tree, item)).collect();
        format!("{head}({})", items.join(" "))
    };
    match tree[expr] {
        Expr::Identifier(reference) => tree[tree[reference].name].to_string(),
        Expr::Number(value) => value.to_string(),
        Expr::BigInt(digits) => format!("0x{}n", tree[digits]),
        Expr::String(text) => format!("'{}'", tree[text]),
        Expr::RegExp { pattern, flags } => format!("/{}/{}", tree[pattern], tree[flags]),
        Expr::Member { object, name, .. } => format!("{}.{}", show(tree, object), tree[name]),
        Expr::Binary { op, left, right } => node(&format!("{op:?}"), &[left, right]),
        Expr::Logical { op, left, right } => node(&format!("{op:?}"), &[left, right]),
        Expr::Call { callee, arguments, .. } => node(&show(tree, callee), &tree[arguments]),
        Expr::New { callee, .. } => node("New", &[callee]),
        Expr::Array(items) => node("Array", &tree[items]),
        Expr::Sequence(items) => node("Sequence", &tree[items]),
        Expr::Template(items) => node("Template", &tree[items]),
        other => format!("{other:?}"),
    }
}

fn assert_shapes(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let tree = script(source);
        assert_eq!(show(&tree, first_expression(&tree)), *expected, "{source}");
    }
}

/// The first function's binding of this name.
fn binding(source: &str, name: &str) -> Binding {
    let tree = script(source);
    let bindings = &tree[tree[tree.tables().functions()[1].scope].bindings];
    bindings.iter().map(|&id| tree[id]).find(|binding| tree[binding.name] == *name).expect(name)
}

#[test]
fn operators_group_by_precedence() {
    assert_shapes(&[
        ("a - b + c * d", "Add(Sub(a b) Mul(c d))"),
        ("a ** b ** c", "Pow(a Pow(b c))"),
        ("a || b && c && d || e", "Or(Or(a And(And(b c) d)) e)"),
        ("a && (b || c) || d | e", "Or(And(a Or(b c)) BitOr(d e))"),
        ("a ?? b ?? c", "Coalesce(Coalesce(a b) c)"),
        ("a, (b, c), d", "Sequence(a Sequence(b c) d)"),
        ("new a.b.c().d", "New(a.b.c).d"),
        ("a\n/b/g", "Div(Div(a b) g)"),
        ("f(/[/]/g)", "f(/[/]/g)"),
    ]);
}

#[test]
fn long_lists_keep_their_items_and_holes() {
    let source = format!("f([{}], a.b)", ", 1,".repeat(30));
    assert_shapes(&[(&source, &format!("f(Array({}) a.b)", ["Hole 1"; 30].join(" ")))]);
}

#[test]
fn literals_have_their_values() {
    assert_shapes(&[
        ("[0x10, 0b11, 017, 019, 1_0.5, .5e1, 255n]", "Array(16 3 15 19 10.5 5 0xffn)"),
        (r"'\b\t\n\v\f\r\0\q\''", "'\x08\t\n\x0B\x0C\r\0q''"),
        (r"'\x41\u0042\u{1F600}\uD83D\uDE00é'", "'AB😀😀é'"),
        (r"'\101\400\08\9'", "'A 0\089'"),
        ("'a\\\r\nb\\\u{2028}c'", "'abc'"),
        ("`a\r\nb\r${c}\\r`", "Template('a\nb\n' c '\r')"),
        (r"\u0061\u{62}", "ab"),
    ]);
}

#[test]
fn a_tagged_template_keeps_invalid_escapes_raw() {
    let tree = script("f`\\u{\r\n`");
    let Expr::TaggedTemplate { template, .. } = tree[first_expression(&tree)] else {
        panic!("no tagged template");
    };
    let string = tree[tree[template].strings][0];
    assert_eq!((string.cooked, tree[string.raw].to_string()), (None, "\\u{\n".into()));
}

#[test]
fn a_call_is_positioned_at_its_name() {
    let tree = script("user . save (1)");
    assert_eq!(tree.position(first_expression(&tree)), 7);
}

#[test]
fn unusual_numbers_and_names_are_decoded() {
    let value = |source: &str| {
        let tree = parse(Source::new("", source), Options::default()).ok()?;
        Some(match tree[first_expression(&tree)] {
            Expr::Number(number) => number.to_string(),
            Expr::BigInt(digits) => format!("0x{}n", tree[digits]),
            Expr::Identifier(reference) => tree[tree[reference].name].to_string(),
            other => panic!("{other:?}"),
        })
    };
    for (source, expected) in [
        ("1_0.2_5e0_1", "102.5"),
        ("0B1_01", "5"),
        ("0o17", "15"),
        ("017", "15"),
        ("019.5_0", "19.5"),
        ("0X20000000000001", "9007199254740992"),
        ("0x200000000000011", "144115188075855900"),
        ("0n", "0x0n"),
        ("2_55n", "0xffn"),
        (r"\u0061\u{62}é\u200d𐐀", "abé\u{200d}𐐀"),
    ] {
        assert_eq!(value(source).as_deref(), Some(expected), "{source}");
    }
    let numbers =
        "1_ 1__0 1_.0 1._0 1e_1 0_1 01_1 09_1 0x 0x_1 0b2 0o8 01n 09n 1.0n 1e1n 0xn 017e1 1e";
    for source in
        numbers.split(' ').chain(r"\u0031 a\x41 a\u002d \u200d a× \ud801\udc00".split(' '))
    {
        assert_eq!(value(source), None, "{source}");
    }
}

#[test]
fn functions_take_names_from_their_places() {
    for (source, name, inferred) in [
        ("a = function () {}", "a", ""),
        ("[a = () => {}] = b", "a", ""),
        ("[a.b = () => {}] = c", "", ""),
        ("a.prototype.b = function () {}", "", "a.b"),
        ("({ get a() {} })", "get a", ""),
        ("var b, a = class {}", "a", ""),
    ] {
        let tree = script(source);
        let function = &tree.tables().functions()[1];
        let names = [function.name, function.inferred_name].map(|name| tree[name].to_string());
        assert_eq!(names, [name, inferred], "{source}");
    }
}

#[test]
fn a_class_has_an_initializer_only_for_instance_state() {
    for (members, expected) in [
        ("a", true),
        ("[a]\n b() {}", true),
        ("get", true),
        ("#a() {}", true),
        ("static a; static #b() {} c() {} static {}", false),
    ] {
        let tree = script(&format!("(class {{ {members} }})"));
        let Expr::Class(class) = tree[first_expression(&tree)] else { panic!("no class") };
        assert_eq!(tree[class].instance_initializer.is_some(), expected, "{members}");
    }
}

#[test]
fn only_what_inner_code_can_see_is_captured() {
    let source = "function f(a, b) { return b => a + b }";
    assert_eq!(binding(source, "a").storage, Storage::Slot(0));
    assert_eq!(binding(source, "b").storage, Storage::Local);
    assert_ne!(binding("function f(a) { eval('') }", "a").storage, Storage::Local);
}

#[test]
fn a_with_object_is_captured_when_an_inner_lookup_passes_it() {
    let captured = |source: &str| {
        let tree = script(source);
        let scopes =
            std::iter::successors(Some(tree.tables().functions()[1].scope), |&id| tree[id].parent);
        let objects = scopes.filter_map(|scope| tree[scope].object);
        objects.map(|object| tree[object].storage != Storage::Local).collect::<Vec<_>>()
    };
    assert_eq!(captured("with (a) with (b) () => c"), [true, true]);
    assert_eq!(captured("with (a) { let c; with (b) () => c }"), [true, false]);
    assert_eq!(captured("with (a) with (b) d, c => c"), [false, false]);
}

#[test]
fn dead_zones_are_checked_only_where_order_leaves_doubt() {
    for (body, expected) in [
        ("let a = 1; return () => a", false),
        ("a; let a", true),
        ("let a = a", true),
        ("g(); let a; function g() { a }", true),
    ] {
        assert_eq!(binding(&format!("function f() {{ {body} }}"), "a").checked, expected, "{body}");
    }
}

#[test]
fn arguments_is_mapped_only_if_that_could_show() {
    for (body, expected) in [
        ("return a", None),
        ("return arguments.length + arguments[0]", Some(ArgumentsKind::ReadOnly)),
        ("g.apply(this, arguments)", Some(ArgumentsKind::ReadOnly)),
        ("arguments.length = 0", Some(ArgumentsKind::Mapped)),
        ("arguments.length()", Some(ArgumentsKind::Mapped)),
        ("a = 1; return arguments[0]", Some(ArgumentsKind::Mapped)),
        ("'use strict'; g(arguments)", Some(ArgumentsKind::Unmapped)),
    ] {
        let tree = script(&format!("function f(a) {{ {body} }}"));
        assert_eq!(
            tree[FunctionId::from_index(1).definition()].arguments.map(|found| found.kind),
            expected,
            "{body}"
        );
    }
}

#[test]
fn direct_eval_code_sees_the_scopes_around_it() {
    let outer = script("function f() { let a; eval('') }").tables().clone();
    let scopes = OuterScopes::new(outer.clone(), outer.functions()[1].scope);
    let eval = |source| parse(Source::new("", source), Goal::DirectEval(scopes.clone()).into());
    let tree = eval("a; new.target").unwrap();
    let Expr::Identifier(reference) = tree[first_expression(&tree)] else { panic!("no name") };
    assert_eq!(tree[reference].binding.map(|id| tree[id].kind), Some(BindingKind::Let));
    assert!(eval("var a").is_err());
}

use crate::failure;
use cairn::{Class, Engine, Function, Instance, Result, Value};
use std::sync::Arc;

struct Node {
    weight: i32,
    _alive: Arc<()>,
}

/// The count of `alive`, less two, is the number of nodes.
fn engine(alive: &Arc<()>) -> Result<Engine> {
    let (mut engine, alive) = (Engine::new(), alive.clone());
    let class = Class::new("Node")
        .constructor(move |_, weight| Ok(Node { weight, _alive: alive.clone() }))
        .getter("weight", |_, node| Ok(node.weight))
        .setter("weight", |_, node, weight| {
            node.weight = weight;
            Ok(())
        })
        .method("link", |cx, _, to: Value| cx.this::<Instance<Node>>()?.set_slot(cx, "next", to))
        .method("next", |cx, _, ()| cx.this::<Instance<Node>>()?.slot::<Value>(cx, "next"))
        .method_mut("update", |cx, _, callback: Function| callback.call::<()>(cx, ()))
        .build(&mut engine)?;
    engine.set_global("Node", class)?;
    Ok(engine)
}

#[test]
fn a_script_can_use_and_extend_a_class() -> Result<()> {
    let mut engine = engine(&Arc::default())?;
    let source =
        "class Heavy extends Node { constructor() { super(1); this.weight *= 100; } }; new Heavy()";
    let node: Instance<Node> = engine.eval(source)?;
    assert_eq!(node.borrow(&mut engine)?.weight, 100);
    node.borrow_mut(&mut engine)?.weight = 5;
    assert_eq!(node.get::<i32>(&mut engine, "weight")?, 5);
    Ok(())
}

#[test]
fn misuse_is_a_type_error() -> Result<()> {
    let mut engine = engine(&Arc::default())?;
    for source in [
        "Node(1)",
        "Node.prototype.next.call({})",
        "{ const a = new Node(1); a.update(() => a.weight) }",
    ] {
        assert!(failure(engine.eval::<()>(source)).starts_with("TypeError"), "{source}");
    }
    assert_eq!(
        failure(engine.eval::<Instance<Node>>("({})")),
        "expected an instance of Node, found an object"
    );
    Ok(())
}

#[test]
fn a_cycle_through_slots_is_collected() -> Result<()> {
    let alive = Arc::default();
    let mut engine = engine(&alive)?;
    engine.eval::<()>("var a = new Node(1); a.link(new Node(2)); a.next().link(a);")?;
    engine.collect_garbage()?;
    assert_eq!(engine.eval::<i32>("a.next().weight")?, 2);
    assert_eq!(Arc::strong_count(&alive), 4);
    engine.eval::<()>("a = new Node(3); 0")?;
    engine.collect_garbage()?;
    assert_eq!(Arc::strong_count(&alive), 3);
    drop(engine);
    assert_eq!(Arc::strong_count(&alive), 1);
    Ok(())
}

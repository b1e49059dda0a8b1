//! Major collections that advance in slices.

use cairn::Engine;
use std::time::Duration;

const ITEMS: usize = if cfg!(feature = "gc-stress") { 300 } else { 120_000 };

fn with_large_heap() -> Engine {
    let mut engine = Engine::builder().fuel(u64::MAX / 4).build();
    engine.set_global("size", ITEMS).unwrap();
    let fill = "var make = id => ({ id, list: [`item ${id}`] }), items = Array.from({ length: size }, (_, id) => make(id))";
    engine.eval::<()>(fill).unwrap();
    engine.collect_garbage().unwrap();
    engine
}

#[test]
fn idle_time_frees_what_was_dropped() {
    let mut engine = with_large_heap();
    let before = engine.memory_used();
    engine.eval::<()>("items.length = size / 2").unwrap();
    let mut slices = 1;
    while engine.collect_garbage_for(Duration::ZERO).unwrap() {
        slices += 1;
    }
    assert!(slices > 3, "{slices}");
    assert!(engine.memory_used() + ITEMS * 40 < before);
    assert!(!engine.collect_garbage_for(Duration::ZERO).unwrap(), "nothing has run since");
}

#[test]
fn what_a_script_moves_between_slices_survives() {
    let mut engine = with_large_heap();
    let shuffle = "
        var seed = 1, held = make(size), notes = new WeakMap(), weak = [];
        var pick = () => (seed = seed * 16807 % 2147483647) % size;
        function shuffle() {
            for (let round = 0; round < size / 100; round++) {
                const [at, other] = [pick(), items[pick()]];
                [held, items[at]] = [items[at], held];
                if (round % 2) other.list = [other.list.pop()];
                else notes.set(other, notes.get(other) ?? make(other.id));
            }
            weak.push(new WeakRef(held));
        }";
    engine.eval::<()>(shuffle).unwrap();
    let mut collections = 0;
    while collections < 2 {
        engine.eval::<()>("shuffle()").unwrap();
        collections += usize::from(!engine.collect_garbage_for(Duration::ZERO).unwrap());
    }
    let check = "
        Array.from({ length: size }, () => make(-1));
        const all = [...items, held], isWhole = item => item.list[0] === `item ${item.id}`;
        new Set(all.map(item => item.id)).size === size + 1 && weak.every(ref => isWhole(ref.deref()))
            && all.every(item => isWhole(item) && (notes.get(item) ?? item).list[0] === item.list[0])";
    assert!(engine.eval::<bool>(check).unwrap());
}

//! The host's own memory, under an engine's limit.

use cairn::{Class, Engine, Error, MemoryCharge};
use std::sync::Arc;

#[test]
fn a_charge_counts_until_it_is_dropped() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    let before = engine.memory_used();
    let mut charge = engine.charge_memory(3 << 20).unwrap();
    assert!(engine.memory_used() >= before + (3 << 20) - 4096);
    assert!(matches!(engine.charge_memory(3 << 20), Err(Error::MemoryLimit)));
    assert!(matches!(charge.resize(&mut engine, 9 << 20), Err(Error::MemoryLimit)));
    assert!(matches!(charge.resize(&mut Engine::new(), 1), Err(Error::WrongEngine)));
    assert_eq!(charge.bytes(), 3 << 20);
    std::thread::spawn(move || drop(charge)).join().unwrap();
    drop(engine.charge_memory(3 << 20).unwrap());
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn many_small_charges_reach_the_limit() {
    let (mut engine, mut kept) = (Engine::builder().memory_limit(2 << 20).build(), Vec::new());
    let keep = cairn::Function::new_mut(&mut engine, "keep", move |cx, ()| {
        kept.push(cx.charge_memory(100)?);
        Ok(kept.len())
    });
    engine.set_global("keep", keep).unwrap();
    let outcome = engine.eval::<()>("while (keep() < 30000);");
    assert!(matches!(outcome, Err(Error::MemoryLimit)), "{outcome:?}");
}

#[test]
fn dead_objects_with_charges_do_not_pile_up() {
    struct Image(
        #[expect(dead_code, reason = "they count while they live")] (MemoryCharge, Arc<()>),
    );
    for builder in [Engine::builder(), Engine::builder().memory_limit(8 << 20)] {
        let (mut engine, live) = (builder.build(), Arc::new(()));
        let make = move |cx: &mut cairn::Context, ()| {
            assert!(Arc::strong_count(&live) < 32, "dead images are kept");
            Ok(Image((cx.charge_memory(1 << 20)?, live.clone())))
        };
        let class = Class::new("Image").constructor(make).build(&mut engine).unwrap();
        engine.set_global("Image", class).unwrap();
        engine.eval::<()>("for (let n = 0; n < 300; n++) new Image").unwrap();
    }
}

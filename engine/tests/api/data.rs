//! What a library keeps in an engine, and reads from it.

use cairn::Engine;
use std::sync::Arc;
use std::time::Duration;

#[test]
fn data_belongs_to_one_engine_and_goes_with_it() {
    let (mut first, mut second, witness) = (Engine::new(), Engine::new(), Arc::new(()));
    *first.data::<u32>() = 7;
    first.data::<Vec<Arc<()>>>().push(witness.clone());
    assert_eq!((*first.data::<u32>(), *second.data::<u32>()), (7, 0));
    drop(first);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn limits_can_be_read_back() {
    let second = Duration::from_secs(1);
    let builder = Engine::builder().memory_limit(1 << 24).stack_size(1 << 20);
    let mut engine = builder.time_limit(second).build();
    assert_eq!((engine.memory_limit(), engine.time_limit()), (Some(1 << 24), Some(second)));
    assert_eq!((engine.stack_size(), Engine::new().memory_limit()), (1 << 20, None));
}

#[test]
fn lazy_properties_that_share_a_maker_are_made_one_by_one() {
    let mut engine = Engine::new();
    let make = |cx: &mut cairn::Context, name: &str| {
        cx.data::<Vec<String>>().push(name.into());
        Ok(name.to_uppercase())
    };
    engine.globals().define_lazy_all(&mut engine, &["one", "two", "three"], make).unwrap();
    assert_eq!(engine.eval::<String>("three + one + three").unwrap(), "THREEONETHREE");
    assert_eq!(engine.data::<Vec<String>>(), &["three", "one"]);
}

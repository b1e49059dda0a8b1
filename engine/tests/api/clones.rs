//! Values and memory that pass between engines.

use crate::failure;
use cairn::{Buffer, Engine, Error, Object, SharedMemory, StructuredClone, Value};
use std::sync::atomic::Ordering;

/// An engine whose `copy` is a clone of what `source` gives in another.
fn receiver(source: &str) -> Engine {
    let copy: StructuredClone = Engine::new().eval(source).unwrap();
    let receive = move || {
        let mut engine = Engine::new();
        engine.set_global("copy", copy).map(|()| engine)
    };
    std::thread::spawn(receive).join().unwrap().unwrap()
}

#[test]
fn every_cloneable_kind_keeps_its_contents() {
    for (source, check) in [
        ("-0", "Object.is(copy, -0)"),
        (
            "['\\ud800', -(2n ** 70n), null]",
            "copy[0] === '\\ud800' && copy[1] === -(2n ** 70n) && copy[2] === null",
        ),
        (
            "let a = [1, , 3, , ]; a.x = a; a",
            "copy.length === 4 && !(1 in copy) && copy.x === copy",
        ),
        (
            "JSON.parse('{\"__proto__\": 1, \"7\": 2}')",
            "Object.keys(copy).join() === '7,__proto__'",
        ),
        ("let k = {}; new Map([[k, new Set([k])]])", "[...copy].every(([k, s]) => s.has(k))"),
        (
            "[Object('ab'), new Date(5), /a/gy]",
            "copy[0].length === 2 && +copy[1] === 5 && `${copy[2]}` === '/a/gy'",
        ),
        (
            "new RangeError('no', { cause: 1 })",
            "copy instanceof RangeError && copy.cause === 1 && copy.stack.startsWith('RangeError: no')",
        ),
        (
            "let b = new ArrayBuffer(8, { maxByteLength: 16 }); new Uint8Array(b)[2] = 9; [new Int16Array(b, 2), new DataView(b, 2, 1)]",
            "copy[1].buffer.resize(16); copy[0].length === 7 && copy[1].getUint8(0) === 9",
        ),
        ("({ get a() { delete this.b; return 1 }, b: 2 })", "JSON.stringify(copy) === '{\"a\":1}'"),
    ] {
        assert!(receiver(source).eval::<bool>(check).unwrap(), "{source}");
    }
}

#[test]
fn what_cannot_be_copied_is_refused() {
    for source in ["[() => 1]", "Symbol()", "new Proxy({}, {})", "new WeakMap", "Promise.resolve()"]
    {
        assert!(
            failure(Engine::new().eval::<StructuredClone>(source))
                .ends_with("could not be cloned.")
        );
    }
}

#[test]
fn a_transfer_moves_the_memory_unless_it_fails() -> cairn::Result<()> {
    let (mut here, mut there) = (Engine::new(), Engine::new());
    let buffer: Buffer = here.eval("var bytes = Uint8Array.of(1, 2); bytes.buffer")?;
    let (address, transfer) = (buffer.bytes(&mut here)?.as_ptr(), [buffer]);
    let [bad, good]: [Value; 2] = here.eval("[[bytes, Symbol()], bytes]")?;
    StructuredClone::new(&mut here, &bad, &transfer).unwrap_err();
    let copy = StructuredClone::new(&mut here, &good, &transfer)?;
    assert!(here.eval::<bool>("bytes.buffer.detached")?);
    let arrived: Buffer = copy.restore(&mut there, &[])?.to(&mut there)?;
    assert_eq!(arrived.bytes(&mut there)?.as_ptr(), address);
    Ok(())
}

#[test]
fn the_host_can_send_objects_of_its_own() -> cairn::Result<()> {
    let mut engine = Engine::new();
    let value = engine.eval("const port = new (class { id = 7 }); [port, new Date(1), port]")?;
    let copy = StructuredClone::with_claims(&mut engine, &value, &[], |cx, object: &Object| {
        cx.collect_garbage()?;
        object.has(cx, "id")
    })?;
    let copy = copy.restore(&mut engine, &[Value::from(7)])?;
    engine.set_global("copy", copy)?;
    assert_eq!(engine.eval::<Vec<i32>>("copy.map(Number)")?, [7, 1, 7]);
    Ok(())
}

#[test]
fn copies_count_toward_the_senders_limit() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    let value: Value = engine.eval("new Uint8Array(1 << 20)").unwrap();
    let copies: Result<Vec<_>, _> =
        (0..20).map(|_| value.to::<StructuredClone>(&mut engine)).collect();
    assert!(matches!(copies, Err(Error::MemoryLimit)));
}

#[test]
fn one_engine_wakes_another_through_shared_memory() -> cairn::Result<()> {
    let memory = SharedMemory::new(8)?;
    let [mut waiter, mut waker] = [Engine::new(), Engine::new()];
    waiter.set_global("memory", memory.clone())?;
    waker.set_global("memory", waiter.eval::<StructuredClone>("memory")?)?;
    let wait = move || waiter.eval::<String>("Atomics.wait(new Int32Array(memory), 0, 0)");
    let waiting = std::thread::spawn(wait);
    waker.eval::<()>(
        "new Uint8Array(memory)[4] = 5; while (!Atomics.notify(new Int32Array(memory), 0));",
    )?;
    assert_eq!(waiting.join().unwrap()?, "ok");
    assert_eq!(memory.bytes()[4].load(Ordering::Relaxed), 5);
    Ok(())
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn depth_costs_no_native_stack() {
    let mut engine = receiver("let n = null; for (let i = 0; i < 3e4; i++) n = { n }; n");
    assert_eq!(
        engine.eval::<i32>("let d = 0; for (; copy; copy = copy.n) d++; d").unwrap(),
        30_000
    );
}

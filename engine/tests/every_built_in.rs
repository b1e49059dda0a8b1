//! Every built-in keeps to the memory limit and can be stopped, whatever huge, sparse or deeply chained input it is
//! given. One that never looked for a stop would run for hours on the sparse inputs.
//!
//! `CAIRN_SCALE=n` multiplies the limits and the inputs, and lists the calls that were slowest to stop.
#![cfg(not(feature = "gc-stress"))]

use cairn::{Engine, Error, Function};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Each makes `input` from `size`, and comes with a test of whether a built-in has changed it since.
const INPUTS: &[(&str, &str)] = &[
    ("'ab'.repeat(size * 4)", "false"),
    ("'1'.repeat(size * 8)", "false"),
    ("'\\u03a3\\u00df %41'.repeat(size / 2)", "false"),
    ("'a' + '\\u0301\\u0316'.repeat(size * 2)", "false"),
    ("'[{\"a\":1},'.repeat(size / 2)", "false"),
    ("1n << BigInt(size * 32)", "false"),
    ("2 ** 31 - 1", "false"),
    ("Array(size).fill('x'.repeat(999))", "input.length !== size || typeof input[0] !== 'string'"),
    ("new Uint8Array(size * 8)", "false"),
    ("Object.assign([], { 0: 1, 4e9: 1 })", "input.length !== 4e9 + 1"),
    ("({ length: 2 ** 53 - 1, raw: { length: 2 ** 53 - 1 } })", "input.length < 2 ** 52"),
    ("Object.fromEntries(Array.from({ length: size / 8 }, (_, n) => ['key' + n, {}]))", "false"),
    ("new Set(Array(size / 4).keys())", "input.size < size / 4"),
    (
        "chain((inner) => Object.create(inner), { length: 2 ** 40 }, 1 / 16)",
        "input.length < 2 ** 39",
    ),
    ("chain((inner) => new Proxy(inner, {}), [], 1 / 8)", "false"),
    ("chain((inner) => inner.bind(), Object, 1 / 32)", "false"),
    ("chain((inner) => [inner, inner], [], 1 / 8)", "input.length !== 2"),
];

struct Counting;

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

fn count(old: usize, new: usize) {
    let change = new.wrapping_sub(old);
    PEAK.fetch_max(ALLOCATED.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
}

// SAFETY: each call is passed on as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Ends the process if some call, whose name it is sent, does not return.
fn watchdog() -> mpsc::Sender<String> {
    let (sender, calls) = mpsc::channel();
    std::thread::spawn(move || {
        let mut call = String::new();
        loop {
            match calls.recv_timeout(Duration::from_secs(120)) {
                Ok(next) => call = next,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("{call} was not stopped\n").as_bytes(),
        );
        std::process::exit(1);
    });
    sender
}

#[test]
fn every_built_in_keeps_to_both_limits() {
    let scale: usize = std::env::var("CAIRN_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let (limit, time) = (scale * (4 << 20), Duration::from_millis(4 * scale as u64));
    let (watchdog, mut greedy, mut slow, mut stops) = (watchdog(), Vec::new(), Vec::new(), [0, 0]);
    for (make, is_changed) in INPUTS {
        let mut engine = Engine::builder().memory_limit(limit).build();
        engine.eval::<()>(include_str!("every_built_in.js")).unwrap();
        let restore = format!(
            "const size = {scale} << 17, chain = (wrap, inner, share) => {{
                for (let n = 0; n < size * share; n++) inner = wrap(inner);
                return inner;
            }};
            () => {{
                const isFixed = Object(input) === input && !Object.isExtensible(input);
                if (input === undefined || isFixed || {is_changed}) input = undefined, input = {make};
            }}"
        );
        let restore: Function = engine.eval(&restore).unwrap();
        let attempt: Function = engine.eval("attempt").unwrap();
        let names: Vec<String> = engine.eval("builtIns.map((it) => it.name)").unwrap();
        assert!(names.len() > 500, "only {} built-ins were found", names.len());
        let positions: usize = engine.eval("positions.length").unwrap();
        for (index, position) in
            (0..names.len()).flat_map(|index| (0..positions).map(move |it| (index, it)))
        {
            let call = format!("{} in position {position}, on {make}", names[index]);
            watchdog.send(call.clone()).unwrap();
            engine.set_time_limit(None);
            restore
                .call::<()>(&mut engine, ())
                .unwrap_or_else(|error| panic!("before {call}: {error}"));
            engine.set_time_limit(Some(time));
            let (used, allocated, start) =
                (engine.memory_used(), ALLOCATED.load(Relaxed), Instant::now());
            PEAK.store(allocated, Relaxed);
            match attempt.call::<()>(&mut engine, (index, position)) {
                Ok(()) => {}
                Err(Error::Timeout) => stops[0] += 1,
                Err(Error::MemoryLimit) => stops[1] += 1,
                Err(error) => panic!("{call}: {error}"),
            }
            let (peak, elapsed) = (used + PEAK.load(Relaxed) - allocated, start.elapsed());
            // A vector's spare capacity is counted here, though it is not resident.
            if peak > limit * 3 / 2 {
                greedy.push(format!("{call}: {peak} bytes"));
            }
            if scale > 1 && elapsed > time + Duration::from_millis(50) {
                slow.push(format!("{elapsed:.0?}: {call}"));
            }
            if elapsed > time || peak > limit / 2 + used / 2 {
                engine
                    .collect_garbage()
                    .unwrap_or_else(|_| engine.eval("input = undefined").unwrap_or(()));
            }
        }
    }
    println!("{}", slow.join("\n"));
    assert!(stops[0] > 0 && stops[1] > 0, "the inputs are too small to meet the limits");
    assert!(greedy.is_empty(), "these passed the limit of {limit}:\n{}", greedy.join("\n"));
}

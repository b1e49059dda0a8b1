//! Every built-in keeps to the memory limit and can be stopped, whatever huge, sparse or deeply chained input it is
//! given. One that never looked for a stop would run for hours on the sparse inputs.
//!
//! It makes a share of the calls, so that each built-in meets each input about once in an optimised build. `CAIRN_STRIDE=1`
//! makes them all. `CAIRN_SCALE=n` multiplies the limits and the inputs, and lists the calls that were slowest to stop.
#![cfg(not(feature = "gc-stress"))]

use cairn::{Engine, Error, Function};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const MEMORY_LIMIT: usize = 4 << 20;
const TIME_LIMIT: Duration = Duration::from_millis(4);
/// Both are prime, so that the positions take turns.
const STRIDE: usize = if cfg!(debug_assertions) { 97 } else { 7 };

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
    ("Object.fromEntries(Array.from({ length: size / 32 }, (_, n) => ['key' + n, {}]))", "false"),
    ("new Set(Array(size / 8).keys())", "input.size < size / 8"),
    (
        "chain((inner) => Object.create(inner), { length: 2 ** 40 }, 1 / 32)",
        "input.length < 2 ** 39",
    ),
    ("chain((inner) => new Proxy(inner, {}), [], 1 / 16)", "false"),
    ("chain((inner) => inner.bind(), Object, 1 / 64)", "false"),
    ("chain((inner) => [inner, inner], [], 1 / 16)", "input.length !== 2"),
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

/// An engine with one of the inputs.
struct Subject {
    engine: Engine,
    /// Makes the input again, if it has been changed.
    restore: Function,
    attempt: Function,
}

impl Subject {
    fn new((make, is_changed): (&str, &str), scale: usize) -> Subject {
        // Most of a deep frame stack is never touched, but the allocator would count it all.
        let limit = scale * MEMORY_LIMIT;
        let mut engine = Engine::builder().memory_limit(limit).stack_size(limit / 16).build();
        engine.eval::<()>(include_str!("every_built_in.js")).unwrap();
        let restore = format!(
            "const size = {scale} << 17, chain = (wrap, inner, share) => {{
                for (let n = 0; n < size * share; n++) inner = wrap(inner);
                return inner;
            }};
            input = {make};
            () => {{
                const isFixed = Object(input) === input && !Object.isExtensible(input);
                if (isFixed || {is_changed}) input = undefined, input = {make};
            }}"
        );
        let (restore, attempt) = (engine.eval(&restore).unwrap(), engine.eval("attempt").unwrap());
        Subject { engine, restore, attempt }
    }

    /// Gives the outcome, the most memory that was in use meanwhile, and the time taken.
    fn call(
        &mut self,
        which: (usize, usize),
        time: Duration,
    ) -> (cairn::Result<()>, usize, Duration) {
        self.engine.set_time_limit(Some(time));
        let (used, allocated) = (self.engine.memory_used(), ALLOCATED.load(Relaxed));
        PEAK.store(allocated, Relaxed);
        let start = Instant::now();
        let outcome = self.attempt.call(&mut self.engine, which);
        self.engine.set_time_limit(None);
        (outcome, used + PEAK.load(Relaxed) - allocated, start.elapsed())
    }
}

#[test]
fn every_built_in_keeps_to_both_limits() {
    let setting = |name, usual: usize| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (scale, stride) = (setting("CAIRN_SCALE", 1), setting("CAIRN_STRIDE", STRIDE));
    let (limit, time) = (scale * MEMORY_LIMIT, TIME_LIMIT * scale as u32);
    let (watchdog, mut greedy, mut stops) = (watchdog(), Vec::new(), [0, 0]);
    for (first, &input) in INPUTS.iter().enumerate() {
        let mut subject = Subject::new(input, scale);
        let names: Vec<String> =
            subject.engine.eval("builtIns.map((it) => it.name)").expect(input.0);
        assert!(names.len() > 500, "only {} built-ins were found", names.len());
        let positions: usize = subject.engine.eval("positions.length").unwrap();
        for which in (first % stride..names.len() * positions)
            .step_by(stride)
            .map(|n| (n / positions, n % positions))
        {
            let call = format!("{} in position {}, on {}", names[which.0], which.1, input.0);
            watchdog.send(call.clone()).unwrap();
            // The last call may have left so much behind that there is no room for the input.
            if subject.restore.call::<()>(&mut subject.engine, ()).is_err() {
                subject = Subject::new(input, scale);
            }
            let (outcome, peak, elapsed) = subject.call(which, time);
            match outcome {
                Ok(()) => {}
                Err(Error::Timeout) => stops[0] += 1,
                Err(Error::MemoryLimit) => stops[1] += 1,
                Err(error) => panic!("{call}: {error}"),
            }
            // A vector's spare capacity is counted here, though it is not resident.
            if peak > limit * 3 / 2 {
                greedy.push(format!("{call}: {peak} bytes"));
            }
            if scale > 1 && elapsed > time + Duration::from_millis(50) {
                println!("{elapsed:.0?}: {call}");
            }
        }
    }
    assert!(stops[0] > 0 && stops[1] > 0, "the inputs are too small to meet the limits");
    assert!(greedy.is_empty(), "these passed the limit of {limit}:\n{}", greedy.join("\n"));
}

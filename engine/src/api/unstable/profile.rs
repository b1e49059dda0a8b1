//! Sampling the frame stack at even intervals of time.
//!
//! No other thread or signal takes part: the clock is read when the countdown runs out. A sample taken only there would
//! favour code with many safepoints, so the countdown shortens as a sample comes due, and the last microseconds go one
//! instruction at a time.

use crate::api::raw::{self, State, Trace, Tracer, Vm};
use crate::api::{CallSite, Context, Location};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A sample has the innermost frames, up to this many.
const MAX_DEPTH: usize = 512;
/// How long before a sample the interpreter starts to step.
const APPROACH: Duration = Duration::from_micros(4);
/// What time outside any script is called.
const PROGRAM: &str = "(program)";

/// A tree of calls, and where in it the time went.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The first is the root's.
    pub functions: Vec<Function>,
    /// The first is the root. Each comes after its parent.
    pub nodes: Vec<Node>,
    /// The index of a node, and the time since the sample before.
    pub samples: Vec<(usize, Duration)>,
}

/// A function, as called by way of its ancestors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    /// Its caller's index. The root has its own.
    pub parent: usize,
    /// An index into [`Profile::functions`].
    pub function: usize,
}

/// Something that time goes on.
#[derive(Clone, Debug)]
pub struct Function {
    /// Empty for a function without one.
    pub name: String,
    /// Where it starts. `None` for a built-in.
    pub location: Option<Location>,
}

/// Reaches a profile that is being recorded, from any thread.
#[derive(Clone, Debug)]
pub struct Recording(Arc<Mutex<Profile>>);

impl Recording {
    /// All that has been recorded so far.
    pub fn profile(&self) -> MutexGuard<'_, Profile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    /// A function's code, or a native.
    Cell(raw::Value),
    Label(&'static str),
}

struct Sampler {
    recording: Recording,
    interval: Duration,
    /// Their indices in the profile. The cells are kept alive, so that no address comes to mean another.
    functions: FxHashMap<Callee, usize>,
    nodes: FxHashMap<Node, usize>,
    last_time: Instant,
    last_fuel: u64,
    /// Safepoints in a second, between the last two samples.
    rate: f64,
    longest_period: i32,
}

#[derive(Default)]
struct Slot(Option<Box<Sampler>>);

impl Trace for Slot {
    fn trace(&self, tracer: &mut Tracer) {
        for callee in self.0.iter().flat_map(|sampler| sampler.functions.keys()) {
            if let Callee::Cell(cell) = callee {
                cell.trace(tracer);
            }
        }
    }
}

impl State for Slot {}

/// Starts to take a sample every `interval`. It cannot go with a debugger.
pub fn start(cx: &mut Context, interval: Duration) -> Recording {
    let (vm, root) = (cx.vm(), Function { name: "(root)".into(), location: None });
    let profile =
        Profile { functions: vec![root], nodes: vec![Node::default()], samples: Vec::new() };
    let recording = Recording(Arc::new(Mutex::new(profile)));
    vm.state::<Slot>().0 = Some(Box::new(Sampler {
        recording: recording.clone(),
        interval,
        functions: FxHashMap::default(),
        nodes: FxHashMap::default(),
        last_time: Instant::now(),
        last_fuel: vm.fuel_used(),
        rate: 0.0,
        longest_period: vm.limits.period,
    }));
    vm.limits.sampler = Some(|vm| with_sampler(vm, Sampler::check));
    recording
}

/// Runs `work`, which runs no script, and books its time under `label`.
pub fn aside<T>(cx: &mut Context, label: &'static str, work: impl FnOnce(&mut Context) -> T) -> T {
    let Some(sampler) = cx.vm().limits.sampler.take() else { return work(cx) };
    let started = Instant::now();
    let result = work(cx);
    cx.vm().limits.sampler = Some(sampler);
    with_sampler(cx.vm(), |sampler, _| {
        let node = sampler.labelled(label);
        sampler.recording.profile().samples.push((node, started.elapsed()));
        sampler.last_time += started.elapsed();
    });
    result
}

fn with_sampler(vm: &mut Vm, work: impl FnOnce(&mut Sampler, &mut Vm)) {
    if let Some(mut sampler) = vm.state::<Slot>().0.take() {
        work(&mut sampler, vm);
        vm.state::<Slot>().0 = Some(sampler);
    }
}

impl Sampler {
    fn check(&mut self, vm: &mut Vm) {
        let now = Instant::now();
        let elapsed = now - self.last_time;
        let left = self.interval.checked_sub(elapsed).unwrap_or_else(|| {
            self.rate = (vm.fuel_used() - self.last_fuel) as f64 / elapsed.as_secs_f64();
            (self.last_time, self.last_fuel) = (now, vm.fuel_used());
            self.sample(vm, elapsed);
            self.interval
        });
        // A third of the way, since the rate varies.
        vm.limits.period =
            ((left.as_secs_f64() * self.rate / 3.0) as i32).clamp(1, self.longest_period);
        vm.limits.single_step = left < APPROACH;
    }

    fn sample(&mut self, vm: &mut Vm, elapsed: Duration) {
        let sites: Vec<_> = vm.call_sites().take(MAX_DEPTH).collect();
        let mut node = 0;
        for site in sites.iter().rev() {
            let code = site.callee.as_function().map(|function| function.code());
            let callee = Callee::Cell(code.map_or(site.callee, |code| code.internal()));
            node = self.child(node, callee, || describe(vm, site));
        }
        if sites.is_empty() {
            node = self.labelled(PROGRAM);
        }
        self.recording.profile().samples.push((node, elapsed));
    }

    fn labelled(&mut self, label: &'static str) -> usize {
        self.child(0, Callee::Label(label), || Function { name: label.into(), location: None })
    }

    fn child(
        &mut self,
        parent: usize,
        callee: Callee,
        describe: impl FnOnce() -> Function,
    ) -> usize {
        let function = *self
            .functions
            .entry(callee)
            .or_insert_with(|| add(&mut self.recording.profile().functions, describe()));
        let node = Node { parent, function };
        *self.nodes.entry(node).or_insert_with(|| add(&mut self.recording.profile().nodes, node))
    }
}

/// Gives its index.
fn add<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

fn describe(vm: &mut Vm, site: &raw::CallSite) -> Function {
    let start = site.code().and_then(|code| {
        Some(Location::new(code.script()?.tables().source().clone(), code.info()?.range.start))
    });
    let builtin = site.builtin().map(|builtin| builtin.0).filter(|name| !name.is_empty());
    let name =
        builtin.map_or_else(|| CallSite::read(vm, site).function_name().into(), String::from);
    Function { name, location: start }
}

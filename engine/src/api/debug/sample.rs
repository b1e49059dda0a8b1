//! Reading the stack at intervals. No other thread takes part: the clock is read when the limits are checked.

use super::frame::MAX_FRAMES;
use crate::api::raw::{State, Trace, Vm};
use crate::api::{CallSite, Context};
use std::time::{Duration, Instant};

struct Sampler {
    hook: Box<dyn FnMut(Vec<CallSite>) + Send>,
    interval: Duration,
    last: Instant,
}

#[derive(Default)]
struct Slot(Option<Sampler>);

impl Trace for Slot {}

impl State for Slot {}

/// Calls `hook` with the innermost 200 calls, the innermost first, about every `interval` while scripts run. A sample is
/// taken at a call, at the end of a round of a loop, or inside a long built-in. Code need not be compiled for it.
pub fn start_sampling(
    cx: &mut Context,
    interval: Duration,
    hook: impl FnMut(Vec<CallSite>) + Send + 'static,
) {
    let vm = cx.vm();
    vm.state::<Slot>().0 = Some(Sampler { hook: Box::new(hook), interval, last: Instant::now() });
    vm.limits.sampler = Some(check);
}

/// Drops the hook that [`start_sampling`] was given.
pub fn stop_sampling(cx: &mut Context) {
    cx.vm().limits.sampler = None;
    cx.vm().state::<Slot>().0 = None;
}

fn check(vm: &mut Vm) {
    let is_due = |sampler: &mut Sampler| sampler.last.elapsed() >= sampler.interval;
    let Some(mut sampler) = vm.state::<Slot>().0.take_if(is_due) else { return };
    let sites: Vec<_> = vm.call_sites().take(MAX_FRAMES).collect();
    if !sites.is_empty() {
        let calls = sites.iter().map(|site| CallSite::read(vm, site)).collect();
        // A panic leaves a termination, which the check that called this goes on to find.
        let _ = Context::call_host(vm, |_| {
            (sampler.hook)(calls);
            Ok(())
        });
        sampler.last = Instant::now();
    }
    vm.state::<Slot>().0 = Some(sampler);
}

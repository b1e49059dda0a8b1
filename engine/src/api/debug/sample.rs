//! Reading the stack at even intervals of time.
//!
//! No other thread or signal takes part: the clock is read when the countdown runs out. A sample taken only there would
//! favour code with many safepoints, so the countdown shortens as a sample comes due, and the last microseconds go one
//! instruction at a time.

use crate::api::raw::{State, Trace, Vm};
use crate::api::{CallSite, Context};
use crate::system::Instant;
use std::time::Duration;

/// A sample has the innermost calls, up to this many.
const MAX_DEPTH: usize = 512;
/// How long before a sample the interpreter starts to step.
const APPROACH: Duration = Duration::from_micros(4);
/// The next check must come before the sample is due even if the code that follows is slow. So whatever the rate has been,
/// the countdown assumes at most this many safepoints in a second, which is about a thousand instructions for each.
const CAUTIOUS_RATE: f64 = 1e6;

struct Sampler {
    hook: Box<dyn FnMut(Vec<CallSite>) + Send>,
    interval: Duration,
    last_time: Instant,
    last_fuel: u64,
    last_check: Instant,
    /// A running mean of the time between two checks while stepping, which is little more than a check takes.
    check_cost: Duration,
    /// Safepoints in a second, between the last two samples.
    rate: f64,
    /// The countdown's period without a sampler.
    usual_period: i32,
}

#[derive(Default, Trace)]
#[trace(name = "Sampler")]
struct Slot(#[trace(plain)] Option<Box<Sampler>>);

impl State for Slot {}

/// Calls `hook` with the innermost 512 calls, the innermost first, every `interval` while scripts run. Code need not be
/// compiled for it. It takes the place of any earlier hook.
///
/// A sample can fall on any instruction, or inside a long built-in. While a [`Debugger`](super::Debugger) is attached, it
/// falls only on a call or the end of a round of a loop.
pub fn start_sampling(
    cx: &mut Context,
    interval: Duration,
    hook: impl FnMut(Vec<CallSite>) + Send + 'static,
) {
    stop_sampling(cx);
    let vm = cx.vm();
    vm.state::<Slot>().0 = Some(Box::new(Sampler {
        hook: Box::new(hook),
        interval,
        last_time: Instant::now(),
        last_fuel: vm.fuel_used(),
        last_check: Instant::now(),
        check_cost: Duration::ZERO,
        rate: 0.0,
        usual_period: vm.limits.period,
    }));
    vm.limits.sampler = Some(check);
}

/// Drops the hook that [`start_sampling`] was given.
pub fn stop_sampling(cx: &mut Context) {
    let vm = cx.vm();
    if let Some(sampler) = vm.state::<Slot>().0.take() {
        (vm.limits.sampler, vm.limits.period) = (None, sampler.usual_period);
        set_stepping(vm, false);
    }
}

/// Runs `work` with the sampler's clock stopped. Wrap a wait in it, or the first code to run afterwards gets a sample that
/// it has not earned.
pub fn without_sampling<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    if cx.vm().limits.sampler.take().is_none() {
        return work(cx);
    }
    set_stepping(cx.vm(), false);
    let started = Instant::now();
    let (result, vm) = (work(cx), cx.vm());
    if let Some(sampler) = &mut vm.state::<Slot>().0 {
        sampler.last_time = Instant::now().min(sampler.last_time + started.elapsed());
        vm.limits.sampler = Some(check);
    }
    result
}

/// With a debugger, stepping is the debugger's to decide.
fn set_stepping(vm: &mut Vm, is_on: bool) {
    if vm.limits.hook.is_none() {
        vm.limits.single_step = is_on;
    }
}

fn check(vm: &mut Vm) {
    let Some(mut sampler) = vm.state::<Slot>().0.take() else { return };
    let elapsed = sampler.read_clock(vm.limits.single_step);
    let left = sampler.interval.checked_sub(elapsed).unwrap_or_else(|| {
        sampler.sample(vm, elapsed);
        sampler.interval
    });
    // An interval too short to approach gets a sample at each ordinary check.
    if sampler.interval > APPROACH {
        let period = (left.as_secs_f64() * CAUTIOUS_RATE.min(sampler.rate / 3.0)) as i32;
        vm.limits.period = period.clamp(1, sampler.usual_period);
        set_stepping(vm, left < APPROACH);
    }
    vm.state::<Slot>().0 = Some(sampler);
}

impl Sampler {
    /// The time since the last sample. That of the checks is left out, since code with many safepoints has more of them.
    fn read_clock(&mut self, is_stepping: bool) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_check, now);
        if !is_stepping {
            self.last_time += self.check_cost.min(gap * 15 / 16);
        } else if gap < APPROACH / 4 {
            self.check_cost = (self.check_cost * 7 + gap) / 8;
        }
        now.saturating_duration_since(self.last_time)
    }

    fn sample(&mut self, vm: &mut Vm, elapsed: Duration) {
        self.rate = (vm.fuel_used() - self.last_fuel) as f64 / elapsed.as_secs_f64();
        let sites: Vec<_> = vm.call_sites().take(MAX_DEPTH).collect();
        if !sites.is_empty() {
            let calls = sites.iter().map(|site| CallSite::read(vm, site)).collect();
            // A panic leaves a termination, which the check that called this goes on to find.
            let _ = Context::call_host(vm, |_| {
                (self.hook)(calls);
                Ok(())
            });
        }
        (self.last_time, self.last_fuel) = (Instant::now(), vm.fuel_used());
    }
}

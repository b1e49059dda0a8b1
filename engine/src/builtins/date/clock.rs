//! The time of day: the system's, unless the host supplies its own.

use crate::builtins::prelude::*;
use std::time::SystemTime;

type Read = dyn Fn(&mut Vm) -> JsResult<SystemTime> + Send;

#[derive(Default, Trace)]
#[trace(name = "HostClock")]
struct HostClock(#[trace(plain)] Option<Box<Read>>);

impl State for HostClock {}

pub fn set_clock(vm: &mut Vm, read: impl Fn(&mut Vm) -> JsResult<SystemTime> + Send + 'static) {
    vm.state::<HostClock>().0 = Some(Box::new(read));
}

/// Nanoseconds since 1970, within the range of a `Date`.
pub fn epoch_nanoseconds(vm: &mut Vm) -> JsResult<i128> {
    const MAX: i128 = super::calendar::MAX_TIME as i128 * 1_000_000;
    let clock = vm.state::<HostClock>().0.take();
    let time = clock.as_ref().map_or_else(|| Ok(crate::system::time_of_day()), |read| read(vm));
    vm.state::<HostClock>().0 = clock;
    Ok(match time?.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(elapsed) => (elapsed.as_nanos() as i128).min(MAX),
        Err(early) => -(early.duration().as_nanos() as i128).min(MAX),
    })
}

pub fn now(vm: &mut Vm) -> JsResult<i64> {
    Ok(epoch_nanoseconds(vm)?.div_euclid(1_000_000) as i64)
}

//! The local time zone. An engine asks the system for it when a script first needs it.

use super::calendar::{CYCLE_DAYS, DAY, MAX_TIME};
use crate::builtins::prelude::*;
use jiff::Timestamp;
use jiff::tz::TimeZone;

struct LocalZone(TimeZone);

impl Default for LocalZone {
    fn default() -> LocalZone {
        LocalZone(TimeZone::try_system().unwrap_or(TimeZone::UTC))
    }
}

trace_fields!(LocalZone);

impl State for LocalZone {}

/// An instant within the library's 20,000 years at which the same rules apply.
fn timestamp(time: i64) -> Timestamp {
    const CYCLE: i64 = CYCLE_DAYS * DAY;
    const FAR: i64 = 10 * CYCLE;
    let time = if time > FAR { FAR + time % CYCLE } else { time.max(-FAR) };
    Timestamp::from_second(time.div_euclid(1000)).expect("it is within range")
}

/// How many milliseconds local time is ahead of UTC.
pub fn offset(vm: &mut Vm, time: i64) -> i64 {
    i64::from(vm.state::<LocalZone>().0.to_offset(timestamp(time)).seconds()) * 1000
}

/// Its name in the IANA database.
#[cfg(feature = "temporal")]
pub fn identifier(vm: &mut Vm) -> Option<&str> {
    vm.state::<LocalZone>().0.iana_name()
}

pub fn name(vm: &mut Vm, time: i64) -> String {
    match vm.state::<LocalZone>().0.to_offset_info(timestamp(time)).abbreviation() {
        "UTC" => "Coordinated Universal Time".into(),
        abbreviation => abbreviation.into(),
    }
}

/// <https://tc39.es/ecma262/#sec-utc-t>: a local time that is skipped or repeated takes the earlier offset.
pub fn to_utc(vm: &mut Vm, local: f64) -> f64 {
    if local.is_nan() || local.abs() > MAX_TIME + DAY as f64 {
        return f64::NAN;
    }
    let local = local as i64;
    let (before, after) = (offset(vm, local - DAY), offset(vm, local + DAY));
    let is_after = before != after
        && offset(vm, local - before) != before
        && offset(vm, local - after) == after;
    (local - if is_after { after } else { before }) as f64
}

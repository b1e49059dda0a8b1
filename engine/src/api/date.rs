//! A `Date` is a `SystemTime`.

use super::{Context, Error, FromJs, IntoJs, Result, Value};
use crate::builtins::date::{self, Date, calendar};
use std::time::{Duration, SystemTime};

/// A `Date`, rounded down to the millisecond.
impl IntoJs for SystemTime {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        let time = calendar::clip(match self.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(since) => since.as_millis() as f64,
            Err(early) => -(early.duration().as_nanos().div_ceil(1_000_000) as f64),
        });
        if time.is_nan() {
            return Err(Error::range_error("The time is outside the range of a Date"));
        }
        Ok(cx.create(|vm| vm.instantiate(&date::PROTOTYPE, Date(time)).into()))
    }
}

impl FromJs for SystemTime {
    fn from_js(value: Value, cx: &mut Context) -> Result<SystemTime> {
        let time = cx.unroot(&value)?.downcast::<Date>().map(|date| date.get(cx.vm()).0);
        let convert = |time: f64| match Duration::from_millis(time.abs() as u64) {
            distance if time < 0.0 => SystemTime::UNIX_EPOCH.checked_sub(distance),
            distance => SystemTime::UNIX_EPOCH.checked_add(distance),
        };
        let time = time.filter(|time| !time.is_nan()).and_then(convert);
        time.ok_or_else(|| cx.mismatch("a valid Date", &value))
    }
}

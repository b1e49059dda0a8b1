//! Keeping the library's slow cases within the limits. It cannot be interrupted, and outside the ISO calendar it adds
//! and subtracts a month or a year at a time.

use crate::builtins::prelude::*;
use temporal_rs::options::{RelativeTo, Unit};
use temporal_rs::{Calendar, Duration};

/// The most years whose months may be counted in the two calendars where that takes quadratic time.
const MAX_LUNISOLAR_YEARS: f64 = 4000.0;

/// Comes before any arithmetic in `calendar`, and has the limits checked.
pub fn charge(vm: &mut Vm, calendar: &Calendar) -> JsResult<()> {
    const ELEMENTS: usize = 1 << 16;
    if calendar.is_iso() { Ok(()) } else { vm.work(ELEMENTS) }
}

/// Comes before a span of about this many years is measured, with `largest` as its largest unit.
pub fn charge_span(
    vm: &mut Vm,
    calendar: &Calendar,
    largest: Option<Unit>,
    years: f64,
) -> JsResult<()> {
    let name = calendar.identifier();
    if matches!(name, "chinese" | "dangi")
        && largest == Some(Unit::Month)
        && years.abs() > MAX_LUNISOLAR_YEARS
    {
        return Err(vm.range_error(format_args!(
            "Cannot count the months of more than {MAX_LUNISOLAR_YEARS} years in the {name} calendar"
        )));
    }
    charge(vm, calendar)
}

/// The same, for a duration that starts at `anchor`.
pub fn charge_duration(
    vm: &mut Vm,
    duration: &Duration,
    anchor: Option<&RelativeTo>,
    largest: Option<Unit>,
) -> JsResult<()> {
    const DAYS: f64 = 365.25;
    const SECONDS: f64 = DAYS * 86400.0;
    const IN_A_YEAR: [f64; 10] = [
        1.0,
        12.0,
        DAYS / 7.0,
        DAYS,
        DAYS * 24.0,
        DAYS * 1440.0,
        SECONDS,
        SECONDS * 1e3,
        SECONDS * 1e6,
        SECONDS * 1e9,
    ];
    let calendar = match anchor {
        Some(RelativeTo::PlainDate(date)) => date.calendar(),
        Some(RelativeTo::ZonedDateTime(zoned)) => zoned.calendar(),
        None => return Ok(()),
    };
    let amounts = super::duration::amounts(duration).into_iter().zip(IN_A_YEAR);
    charge_span(vm, calendar, largest, amounts.map(|(amount, in_a_year)| amount / in_a_year).sum())
}

//! `Temporal.Now`, which has `Date`'s clock and time zone.

use super::prelude::*;
use crate::builtins::date::{clock, zone};
use temporal_rs::TimeZone;

pub static NAMESPACE: Intrinsic = Intrinsic::object(&[
    method("instant", 0, |vm, _| instant(vm)?.output(vm)),
    method("plainDateISO", 0, |vm, call| zoned(vm, call)?.to_plain_date().output(vm)),
    method("plainDateTimeISO", 0, |vm, call| zoned(vm, call)?.to_plain_date_time().output(vm)),
    method("plainTimeISO", 0, |vm, call| zoned(vm, call)?.to_plain_time().output(vm)),
    method("timeZoneId", 0, |vm, _| local_zone(vm)?.identifier().output(vm)),
    method("zonedDateTimeISO", 0, |vm, call| zoned(vm, call)?.output(vm)),
    tag("Temporal.Now"),
]);

fn instant(vm: &mut Vm) -> JsResult<Instant> {
    Instant::try_new(clock::epoch_nanoseconds(vm)?).or_throw(vm)
}

pub fn local_zone(vm: &mut Vm) -> JsResult<TimeZone> {
    let zone = TimeZone::try_from_identifier_str(zone::identifier(vm));
    zone.and_then(|zone| zone.primary_identifier()).or_throw(vm)
}

fn zoned(vm: &mut Vm, call: Call) -> JsResult<ZonedDateTime> {
    let zone = match vm.arg(call, 0).defined() {
        Some(zone) => fields::to_time_zone(vm, zone)?,
        None => local_zone(vm)?,
    };
    instant(vm)?.to_zoned_date_time_iso(zone).or_throw(vm)
}

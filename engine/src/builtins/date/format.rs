//! Dates as text, in the forms that do not depend on a locale.

use super::calendar::{MINUTE, MONTHS, fields, weekday};
use super::zone;
use crate::builtins::intl;
use crate::builtins::prelude::*;

const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

pub type Format = fn(&mut Vm, i64) -> String;

fn padded_year(year: i64) -> String {
    format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs())
}

/// <https://tc39.es/ecma262/#sec-todatestring>
pub fn full(vm: &mut Vm, instant: i64) -> String {
    date(vm, instant) + " " + &time(vm, instant)
}

/// <https://tc39.es/ecma262/#sec-datestring>
pub fn date(vm: &mut Vm, instant: i64) -> String {
    let local = instant + zone::offset(vm, instant);
    let [year, month, day, ..] = fields(local);
    format!(
        "{} {} {day:02} {}",
        WEEKDAYS[weekday(local) as usize],
        MONTHS[month as usize],
        padded_year(year)
    )
}

/// <https://tc39.es/ecma262/#sec-date.prototype.totimestring>
pub fn time(vm: &mut Vm, instant: i64) -> String {
    let (offset, name) = (zone::offset(vm, instant), intl::local_zone_name(vm, instant));
    let [.., hour, minute, second, _] = fields(instant + offset);
    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / MINUTE);
    format!(
        "{hour:02}:{minute:02}:{second:02} GMT{sign}{:02}{:02} ({name})",
        minutes / 60,
        minutes % 60
    )
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toutcstring>
pub fn utc(_: &mut Vm, instant: i64) -> String {
    let [year, month, day, hour, minute, second, _] = fields(instant);
    let (weekday, month, year) =
        (WEEKDAYS[weekday(instant) as usize], MONTHS[month as usize], padded_year(year));
    format!("{weekday}, {day:02} {month} {year} {hour:02}:{minute:02}:{second:02} GMT")
}

/// <https://tc39.es/ecma262/#sec-date-time-string-format>
pub fn iso(instant: i64) -> String {
    let [year, month, day, hour, minute, second, millisecond] = fields(instant);
    let year =
        if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}Z", month + 1)
}

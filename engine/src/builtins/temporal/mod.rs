//! `Temporal`, bound to `temporal_rs`, which does all the arithmetic of calendars and time zones.
//!
//! The work here is to read arguments, in the order that the specification makes observable.

mod class;
mod cost;
mod duration;
mod fields;
mod instant;
mod now;
mod options;
mod plain_date;
mod plain_date_time;
mod plain_month_day;
mod plain_time;
mod plain_year_month;
pub mod saved;
mod zoned_date_time;

pub use instant::from_date;
#[cfg(feature = "intl")]
pub use {
    class::{Class, slots},
    duration::amounts,
    now::local_zone,
};

use super::prelude::*;

/// What each class's module needs.
mod prelude {
    pub(super) use super::class::*;
    pub(super) use super::fields::{self, Fields, Wanted};
    pub(super) use super::options::Options;
    pub use crate::builtins::prelude::{
        Call, Intrinsic, JsResult, Value, Vm, alias, getter, method, tag,
    };
    pub use temporal_rs::options::*;
    pub use temporal_rs::{
        Calendar, Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime,
        PlainYearMonth, TemporalResult, ZonedDateTime,
    };
}

pub static NAMESPACE: Intrinsic = Intrinsic::object(&[
    alias("Duration", &duration::CONSTRUCTOR),
    alias("Instant", &instant::CONSTRUCTOR),
    alias("Now", &now::NAMESPACE),
    alias("PlainDate", &plain_date::CONSTRUCTOR),
    alias("PlainDateTime", &plain_date_time::CONSTRUCTOR),
    alias("PlainMonthDay", &plain_month_day::CONSTRUCTOR),
    alias("PlainTime", &plain_time::CONSTRUCTOR),
    alias("PlainYearMonth", &plain_year_month::CONSTRUCTOR),
    alias("ZonedDateTime", &zoned_date_time::CONSTRUCTOR),
    tag("Temporal"),
]);

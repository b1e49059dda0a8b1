//! `Intl.DateTimeFormat`, and the locale methods of `Date` and Temporal.

use super::date_time_value::DateTimeValue;
use super::options::malformed;
use super::output::Form;
use super::prelude::*;
use crate::builtins::date::zone::{self, Zone};
use crate::builtins::date::{Halves, clock};
use crate::builtins::prelude::{State, Thrown};
use crate::builtins::temporal;
use crate::heap::Trace;
use cairn_intl::Service;
use cairn_intl::date::{
    self, Calendar, Components, Fields, HourCycle, Moment, Subject, ZoneNames, ZoneStyle,
};
use serde::{Deserialize, Serialize};
use temporal_rs::{TimeZone, ZonedDateTime};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "DateTimeFormat",
    0,
    |vm, call| class::construct_or_chain::<DateTimeFormat>(vm, call, &CONSTRUCTOR),
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    getter("format", |vm, call| {
        let this = class::unwrap::<DateTimeFormat>(vm, call, &CONSTRUCTOR)?;
        Ok(class::bind(vm, this, &FORMAT))
    }),
    method("formatToParts", 1, |vm, call| {
        class::this::<DateTimeFormat>(vm, call)?.format_argument(vm, call, Form::Parts)
    }),
    method("formatRange", 2, |vm, call| format_range(vm, call, Form::Text)),
    method("formatRangeToParts", 2, |vm, call| format_range(vm, call, Form::RangeParts)),
    tag(DateTimeFormat::NAME),
]);

pub static FORMAT: Native = Native::new("", 1, |vm, call| {
    class::bound::<DateTimeFormat>(vm, call).format_argument(vm, call, Form::Text)
});

cairn_intl::words! {
    /// Either is served by the same algorithm.
    enum FormatMatcher {
        Basic = "basic",
        BestFit = "best fit",
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Resolved {
    format: date::Options,
    /// The local zone is read as `Date` reads it, since it may have rules that no named zone has.
    is_local: bool,
}

pub struct DateTimeFormat {
    format: date::DateTimeFormat,
    calendar: Calendar,
    /// `None` for the local one.
    zone: Option<Zone>,
}

impl Service for DateTimeFormat {
    type Options = Resolved;

    fn new(Resolved { format, is_local }: &Resolved) -> DateTimeFormat {
        let zone = || match TimeZone::try_from_identifier_str(&format.time_zone) {
            Ok(TimeZone::UtcOffset(offset)) => Zone::fixed(offset.minutes()),
            _ => Zone::named(&format.time_zone),
        };
        DateTimeFormat {
            format: date::DateTimeFormat::new(format),
            calendar: format.calendar,
            zone: (!is_local).then(|| zone().expect("Temporal has the same zones")),
        }
    }
}

impl Class for DateTimeFormat {
    const NAME: &'static str = "Intl.DateTimeFormat";
    const BYTES: usize = 8 << 10;

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Resolved> {
        resolve(vm, [locales, options], Fields::DateTime, Fields::Date, None)
    }
}

/// <https://tc39.es/proposal-temporal/#sec-createdatetimeformat>. Only a `ZonedDateTime` has its `own_zone`.
fn resolve(
    vm: &mut Vm,
    [locales, options]: [Value; 2],
    required: Fields,
    defaults: Fields,
    own_zone: Option<TimeZone>,
) -> JsResult<Resolved> {
    let (mut matched, options) = locales::resolve(vm, locales, options, Options::coerce)?;
    let calendar = options.keyword(vm, "calendar")?;
    let numbering_system = matched.numbering_system(options.keyword(vm, "numberingSystem")?);
    let hour12 = options.boolean(vm, "hour12")?;
    let hour_cycle = options.word(vm, "hourCycle")?.map(HourCycle::word);
    let resolver = &mut matched.resolver;
    let calendar = resolver.choose("ca", calendar.as_deref(), Calendar::is_supported);
    let is_cycle = |word: &str| hour12.is_none() && HourCycle::from_word(word).is_some();
    let hour_cycle = resolver.choose("hc", hour_cycle, is_cycle);
    let locale = matched.locale();

    let zone = match (options.text(vm, "timeZone")?, own_zone) {
        (Some(_), Some(_)) => {
            return Err(vm.type_error("A Temporal.ZonedDateTime cannot be given another timeZone"));
        }
        (Some(name), None) => {
            let zone = TimeZone::try_from_identifier_str(&name);
            Some(zone.map_err(|_| malformed(vm, "timeZone", &name))?)
        }
        (None, own) => own,
    };
    let time_zone = zone.map_or_else(|| temporal::local_zone(vm), Ok)?.identifier();
    let components = read_components(vm, options)?;
    options.word::<FormatMatcher>(vm, "formatMatcher")?;
    let format = date::Options {
        calendar: Calendar::resolve(calendar.as_deref(), &locale),
        locale,
        numbering_system,
        time_zone: time_zone.expect("the zone is known"),
        hour_cycle: hour_cycle.as_deref().and_then(HourCycle::from_word),
        hour12,
        components,
        date_style: options.word(vm, "dateStyle")?,
        time_style: options.word(vm, "timeStyle")?,
        required,
        defaults,
    };
    let conflict = match (format.date_style, format.time_style, required) {
        (None, None, _) => None,
        _ if components != Components::default() => {
            Some("dateStyle and timeStyle cannot be used with options for single fields")
        }
        (_, Some(_), Fields::Date) => Some("timeStyle cannot be used to format a date alone"),
        (Some(_), _, Fields::Time) => Some("dateStyle cannot be used to format a time alone"),
        _ => None,
    };
    conflict.map_or(Ok(Resolved { format, is_local: zone.is_none() }), |it| Err(vm.type_error(it)))
}

fn read_components(vm: &mut Vm, options: Options) -> JsResult<Components> {
    Ok(Components {
        weekday: options.word(vm, "weekday")?,
        era: options.word(vm, "era")?,
        year: options.word(vm, "year")?,
        month: options.word(vm, "month")?,
        day: options.word(vm, "day")?,
        day_period: options.word(vm, "dayPeriod")?,
        hour: options.word(vm, "hour")?,
        minute: options.word(vm, "minute")?,
        second: options.word(vm, "second")?,
        fractional_second_digits: options.number(vm, "fractionalSecondDigits", 1..=3)?,
        time_zone_name: options.word(vm, "timeZoneName")?,
    })
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = class::unwrap::<DateTimeFormat>(vm, call, &CONSTRUCTOR)?;
    let formatter = class::formatter_of(vm, this);
    let (options, (shown, hour_cycle)) = (&formatter.options.format, formatter.format.shown());
    let has_style = options.date_style.or(options.time_style).is_some();
    let shown = if has_style { Components::default() } else { shown };
    Properties::new(vm)
        .text("locale", &*options.locale)?
        .word("calendar", options.calendar)?
        .text("numberingSystem", &*options.numbering_system)?
        .text("timeZone", &*options.time_zone)?
        .maybe_word("hourCycle", hour_cycle)?
        .boolean("hour12", hour_cycle.map(HourCycle::is_12))?
        .maybe_word("weekday", shown.weekday)?
        .maybe_word("era", shown.era)?
        .maybe_word("year", shown.year)?
        .maybe_word("month", shown.month)?
        .maybe_word("day", shown.day)?
        .maybe_word("dayPeriod", shown.day_period)?
        .maybe_word("hour", shown.hour)?
        .maybe_word("minute", shown.minute)?
        .maybe_word("second", shown.second)?
        .number("fractionalSecondDigits", shown.fractional_second_digits)?
        .maybe_word("timeZoneName", shown.time_zone_name)?
        .maybe_word("dateStyle", options.date_style)?
        .maybe_word("timeStyle", options.time_style)?
        .finish()
}

impl DateTimeFormat {
    fn moment(&self, vm: &mut Vm, value: &DateTimeValue) -> JsResult<(Subject, Moment)> {
        let (subject, time) = value.check(vm, self.calendar)?;
        let offset = match subject {
            Subject::Date | Subject::Instant => {
                self.zone.as_ref().unwrap_or_else(|| zone::local(vm)).offset(time)
            }
            _ => 0,
        };
        Ok((subject, Moment { time, offset }))
    }

    fn format(&self, vm: &mut Vm, value: &DateTimeValue, form: Form) -> JsResult<Value> {
        let ((subject, moment), mut parts) = (self.moment(vm, value)?, Parts::new());
        self.format.format(subject, moment, &mut parts).ok_or_else(|| nothing_to_show(vm))?;
        form.make(vm, &parts)
    }

    fn format_argument(&self, vm: &mut Vm, call: Call, form: Form) -> JsResult<Value> {
        let value = match vm.arg(call, 0).defined() {
            Some(value) => DateTimeValue::new(vm, value)?,
            None => DateTimeValue::of_time(clock::now(vm)? as f64),
        };
        self.format(vm, &value, form)
    }
}

fn nothing_to_show(vm: &mut Vm) -> Thrown {
    vm.type_error("The Temporal value has none of the fields that the format shows")
}

fn format_range(vm: &mut Vm, call: Call, form: Form) -> JsResult<Value> {
    let formatter = class::this::<DateTimeFormat>(vm, call)?;
    let [start, end] = class::range_arguments(vm, call)?;
    let (start, end) = (DateTimeValue::new(vm, start)?, DateTimeValue::new(vm, end)?);
    if start.subject != end.subject {
        return Err(vm.type_error("The two ends of a range must be of the same type"));
    }
    let ((subject, start), (_, end)) = (formatter.moment(vm, &start)?, formatter.moment(vm, &end)?);
    let mut parts = Parts::new();
    let written = formatter.format.format_range(subject, [start, end], &mut parts);
    written.ok_or_else(|| nothing_to_show(vm))?;
    form.make(vm, &parts)
}

/// `defaults` decides what else is asked of the options.
fn to_locale_string(
    vm: &mut Vm,
    call: Call,
    value: &DateTimeValue,
    defaults: Fields,
) -> JsResult<Value> {
    let resolve =
        |vm: &mut Vm, locales, options| resolve(vm, [locales, options], defaults, defaults, None);
    let formatter =
        class::for_method::<DateTimeFormat>(vm, vm.arguments(call), defaults as u8, resolve)?;
    DateTimeFormat::format(&formatter, vm, value, Form::Text)
}

pub fn date_to_locale_string(
    vm: &mut Vm,
    call: Call,
    time: i64,
    halves: Halves,
) -> JsResult<Value> {
    let defaults = match halves {
        Halves::Date => Fields::Date,
        Halves::Time => Fields::Time,
        Halves::Both => Fields::DateTime,
    };
    to_locale_string(vm, call, &DateTimeValue::of_time(time as f64), defaults)
}

/// The receiver is any Temporal object but a duration.
pub fn temporal_to_locale_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut value = DateTimeValue::new(vm, vm.this(call))?;
    if let Some(zoned) = temporal::slots::<ZonedDateTime>(vm, vm.this(call)) {
        let (arguments, zone) = (vm.arguments(call), Some(*zoned.time_zone()));
        let resolved = resolve(vm, arguments, Fields::DateTime, Fields::ZonedDateTime, zone)?;
        let formatter = class::formatter::<DateTimeFormat>(vm, resolved);
        value.subject = Some(Subject::Instant);
        return DateTimeFormat::format(&formatter, vm, &value, Form::Text);
    }
    let defaults = match value.subject {
        Some(Subject::PlainTime) => Fields::Time,
        Some(Subject::Instant | Subject::PlainDateTime) => Fields::DateTime,
        _ => Fields::Date,
    };
    to_locale_string(vm, call, &value, defaults)
}

/// The local zone's names in the default locale. It is a cache.
#[derive(Default, Trace)]
#[trace(name = "LocalZoneNames")]
struct LocalZoneNames(#[trace(plain, cache)] Option<ZoneNames>);

impl State for LocalZoneNames {}

/// For `Date.prototype.toString`.
pub fn local_zone_name(vm: &mut Vm, time: i64) -> String {
    let names = vm.state::<LocalZoneNames>().0.take().unwrap_or_else(|| {
        let locale = locales::default(vm).locale();
        ZoneNames::new(&locale, None, zone::identifier(vm))
    });
    let mut name = String::new();
    names.write(&mut name, Moment { time, offset: zone::offset(vm, time) }, ZoneStyle::Long);
    vm.state::<LocalZoneNames>().0 = Some(names);
    name
}

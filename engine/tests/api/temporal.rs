use crate::failure;
use cairn::{Engine, Result};
use std::time::{Duration, SystemTime};

#[test]
fn now_and_date_share_the_clock_and_the_zone() -> Result<()> {
    let time = SystemTime::UNIX_EPOCH + Duration::new(1_720_000_000, 123_456_789);
    let mut engine = Engine::builder().clock(move || time).build();
    let instant: String = engine.eval("Temporal.Now.instant().toString()")?;
    assert_eq!(instant, "2024-07-03T09:46:40.123456789Z");
    let source = "const date = new Date(), zoned = Temporal.Now.zonedDateTimeISO();
        [date.getTime() - zoned.epochMilliseconds, date.getHours() - zoned.hour, date.getDate() - zoned.day]";
    assert_eq!(engine.eval::<[i32; 3]>(source)?, [0; 3]);
    Ok(())
}

/// test262 has these only among its Intl tests.
#[test]
fn named_zones_and_other_calendars_work() -> Result<()> {
    let mut engine = Engine::new();
    for (source, expected) in [
        (
            "Temporal.ZonedDateTime.from('2024-03-09T02:30[America/New_York]').add({ days: 1 })",
            "2024-03-10T03:30:00-04:00[America/New_York]",
        ),
        ("Temporal.ZonedDateTime.from('2024-10-27[europe/paris]').hoursInDay", "25"),
        (
            "Temporal.PlainDate.from({ calendar: 'hebrew', year: 5785, monthCode: 'M01', day: 1 })",
            "2024-10-03[u-ca=hebrew]",
        ),
        (
            "Temporal.PlainDate.from({ calendar: 'japanese', era: 'reiwa', eraYear: 1, month: 5, day: 1 })",
            "2019-05-01[u-ca=japanese]",
        ),
        ("Temporal.PlainDate.from('2023-03-22[u-ca=chinese]').monthCode", "M02L"),
    ] {
        assert_eq!(engine.eval::<String>(&format!("String({source})"))?, expected);
    }
    Ok(())
}

#[test]
fn a_message_says_what_was_wrong() {
    let mut engine = Engine::new();
    for (source, start) in [
        (
            "Temporal.PlainDate.from('2024-13-01')",
            "RangeError: Invalid Temporal.PlainDate \"2024-13-01\": ",
        ),
        (
            "Temporal.Now.zonedDateTimeISO('Mars/Olympus')",
            "RangeError: Invalid time zone \"Mars/Olympus\": ",
        ),
        (
            "Temporal.Duration.from({ day: 1 })",
            "TypeError: One of these properties is required: years, ",
        ),
        (
            "Temporal.PlainTime.from('12:00').round('fortnight')",
            "RangeError: \"fortnight\" is not a valid value for the option smallestUnit",
        ),
    ] {
        let message = failure(engine.eval::<()>(source));
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn slow_calendar_arithmetic_keeps_to_the_limits() -> Result<()> {
    let mut engine = Engine::builder().fuel(20_000).build();
    engine.eval::<()>("var start = new Temporal.PlainDate(0, 1, 1, 'chinese'), end = start.add({ years: 200000 })")?;
    for source in [
        "start.until(end, { largestUnit: 'month' })",
        "end.since(start, { smallestUnit: 'month' })",
        "Temporal.Duration.from({ days: 7e7 }).total({ unit: 'month', relativeTo: start })",
        "Temporal.Duration.from({ months: 2e6 }).round({ smallestUnit: 'day', relativeTo: start })",
    ] {
        assert!(
            failure(engine.eval::<()>(source)).starts_with("RangeError: Cannot count the months")
        );
    }
    assert_eq!(engine.eval::<i32>("start.until(end, { largestUnit: 'year' }).years")?, 200_000);
    let repeated = engine.eval::<()>("for (let n = 0; n < 100; n++) start.add({ days: 1e5 })");
    assert!(matches!(repeated, Err(cairn::Error::OutOfFuel)));
    Ok(())
}

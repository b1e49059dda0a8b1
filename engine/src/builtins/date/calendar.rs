//! Time values and the proleptic Gregorian calendar. A time counts milliseconds from the start of 1970.

pub const MINUTE: i64 = 60_000;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
/// The calendar repeats, weekdays included, after this many days: 400 years.
pub const CYCLE_DAYS: i64 = 146_097;
/// From 1 March of the year 0 to 1 January 1970. A year that starts in March has its leap day last.
const EPOCH_DAY: i64 = 719_468;
pub const MAX_TIME: f64 = 8.64e15;

pub const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Field {
    Year,
    /// From 0.
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

/// In the order of [`Field`].
pub fn fields(time: i64) -> [i64; 7] {
    let (days, clock) = (time.div_euclid(DAY) + EPOCH_DAY, time.rem_euclid(DAY));
    let century = (4 * days + 3).div_euclid(CYCLE_DAYS);
    let quarter_days = (4 * days + 3).rem_euclid(CYCLE_DAYS) | 3;
    let (year, day_of_year) = (100 * century + quarter_days / 1461, quarter_days % 1461 / 4);
    // From March, each five months have 153 days.
    let (months, fifths) = ((5 * day_of_year + 2) / 153, (5 * day_of_year + 2) % 153);
    let (year, month) = (year + (months + 2) / 12, (months + 2) % 12);
    [
        year,
        month,
        fifths / 5 + 1,
        clock / HOUR,
        clock / MINUTE % 60,
        clock / 1000 % 60,
        clock % 1000,
    ]
}

/// From 0 for Sunday.
pub fn weekday(time: i64) -> i64 {
    (time.div_euclid(DAY) + 4).rem_euclid(7)
}

/// The days from the start of 1970 to the first of a month, which may be out of its range.
fn month_start(year: i64, month: i64) -> i64 {
    let (year, months) = (year + (month - 2).div_euclid(12), (month - 2).rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * months + 2) / 5 - EPOCH_DAY
}

/// MakeDate of MakeDay and MakeTime, with their order of rounding. The result is not clipped.
pub fn compose(fields: [f64; 7]) -> f64 {
    /// Beyond any year that has time values, yet far from overflow.
    const MAX_COUNT: f64 = 1e15;
    let [year, month, day, hour, minute, second, millisecond] = fields.map(f64::trunc);
    if !(year.abs() < MAX_COUNT && month.abs() < MAX_COUNT) {
        return f64::NAN;
    }
    let days = month_start(year as i64, month as i64) as f64 + day - 1.0;
    days * DAY as f64
        + (hour * HOUR as f64 + minute * MINUTE as f64 + second * 1000.0 + millisecond)
}

/// <https://tc39.es/ecma262/#sec-timeclip>
pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time.trunc() + 0.0 } else { f64::NAN }
}

/// <https://tc39.es/ecma262/#sec-makefullyear>
pub fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

//! Ranges of dates and times: <https://tc39.es/ecma402/#sec-partitiondatetimerangepattern>.

use super::calendar::Reading;
use super::matcher::{Layout, Matcher};
use super::options::{Components, Fields, MonthStyle, Padding};
use super::pattern::{Field, Pattern};
use crate::{Kind, Source};

/// The greatest field in which two moments differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    Fraction,
    Second,
    Minute,
    Hour,
    HalfDay,
    Day,
    Month,
    Year,
    Era,
}

impl Difference {
    fn between(start: &Reading, end: &Reading, shown: &Components) -> Option<Difference> {
        let digits = shown.fractional_second_digits.unwrap_or(0);
        let fraction = |it: &Reading| it.millisecond / 10u32.pow((3 - digits).into());
        [
            (Difference::Era, start.era != end.era && shown.era.is_some()),
            (Difference::Year, (start.era, start.year) != (end.era, end.year)),
            (Difference::Month, start.ordinal_month != end.ordinal_month),
            (Difference::Day, start.day != end.day),
            (Difference::HalfDay, start.hour / 12 != end.hour / 12),
            (Difference::Hour, start.hour != end.hour),
            (Difference::Minute, start.minute != end.minute),
            (Difference::Second, start.second != end.second),
            (Difference::Fraction, fraction(start) != fraction(end)),
        ]
        .into_iter()
        .find_map(|(difference, differs)| differs.then_some(difference))
    }

    /// The least that the components show.
    fn least(shown: &Components) -> Difference {
        [
            (Difference::Fraction, shown.fractional_second_digits.is_some()),
            (Difference::Second, shown.second.is_some()),
            (Difference::Minute, shown.minute.is_some()),
            (Difference::Hour, shown.hour.is_some()),
            (Difference::HalfDay, shown.day_period.is_some()),
            (Difference::Day, shown.day.is_some() || shown.weekday.is_some()),
            (Difference::Month, shown.month.is_some()),
            (Difference::Year, shown.year.is_some()),
        ]
        .into_iter()
        .find_map(|(difference, is_shown)| is_shown.then_some(difference))
        .unwrap_or(Difference::Era)
    }
}

/// A pattern in which some fields come twice.
pub struct RangePattern {
    pub pattern: Pattern,
    /// The index of the first field that shows the end.
    pub split: usize,
}

impl RangePattern {
    /// `None` if the two moments look the same.
    pub fn new(
        matcher: &Matcher,
        layout: &Layout,
        start: &Reading,
        end: &Reading,
    ) -> Option<RangePattern> {
        let difference = Difference::between(start, end, &layout.asked);
        let difference = difference.filter(|&it| it >= Difference::least(&layout.asked))?;
        let pattern = match difference >= Difference::Day {
            true => across_days(matcher, layout, difference),
            false => within_a_day(matcher, layout, difference),
        };
        Some(RangePattern { split: first_repeat(&pattern)?, pattern })
    }

    /// Each end reaches from the first to the last of its fields that the other has too.
    pub fn source(&self, index: usize) -> Source {
        let is_start = index < self.split;
        let (own, other) = (self.side(is_start), self.side(!is_start));
        let mut repeated =
            own.filter(|(_, own)| other.clone().any(|(_, it)| it.kind() == own.kind()));
        let first = repeated.next().map_or(usize::MAX, |(index, _)| index);
        match (first..=repeated.last().map_or(first, |(index, _)| index)).contains(&index) {
            true if is_start => Source::Start,
            true => Source::End,
            false => Source::Shared,
        }
    }

    fn side(&self, is_start: bool) -> impl Iterator<Item = (usize, Field)> + Clone {
        self.pattern.fields().filter(move |&(index, _)| (index < self.split) == is_start)
    }
}

fn first_repeat(pattern: &Pattern) -> Option<usize> {
    let is_first = |index, kind: Kind| pattern.find(kind).is_some_and(|(first, _)| first == index);
    pattern.fields().find(|&(index, field)| !is_first(index, field.kind())).map(|(index, _)| index)
}

/// Makes a pattern for one end into one for both.
fn doubled(matcher: &Matcher, pattern: Pattern) -> Pattern {
    if first_repeat(&pattern).is_some() {
        return pattern;
    }
    Pattern::join(matcher.glue("range"), pattern.clone(), pattern)
}

fn across_days(matcher: &Matcher, layout: &Layout, difference: Difference) -> Pattern {
    // The fields that differ are shown, whether or not they were asked for.
    let mut asked = layout.asked;
    let (is_time_alone, has_time) = (!asked.has_date(), asked.has_time());
    if has_time {
        asked.day.get_or_insert(Padding::Numeric);
    }
    let has_gap = asked.year.is_some() || is_time_alone;
    if asked.day.is_some() && (has_gap || difference >= Difference::Month) {
        asked.month.get_or_insert(MonthStyle::Numeric);
    }
    if is_time_alone || asked.month.is_some() && difference >= Difference::Year {
        asked.year.get_or_insert(Padding::Numeric);
    }
    let is_date_alone = asked.within(Fields::Date) == asked;
    let index = difference as usize - Difference::Day as usize;
    let stored = is_date_alone.then(|| matcher.date_range(&asked, index)).flatten();
    let whole = || match asked == layout.asked {
        true => layout.whole.clone(),
        false => matcher.for_components(&asked).whole,
    };
    doubled(matcher, stored.unwrap_or_else(whole))
}

fn within_a_day(matcher: &Matcher, layout: &Layout, difference: Difference) -> Pattern {
    let asked = &layout.asked;
    let index = match difference {
        Difference::HalfDay => 2,
        Difference::Hour => 1,
        _ => 0,
    };
    let is_stored =
        asked.hour.is_some() && asked.second.is_none() && asked.fractional_second_digits.is_none();
    let times = match is_stored.then(|| matcher.time_range(asked, index)).flatten() {
        Some(stored) => matcher.with_zone(doubled(matcher, stored), asked.time_zone_name),
        None => doubled(matcher, layout.time.clone()),
    };
    Pattern::join(matcher.glue("date-and-range"), times, layout.date.clone())
}

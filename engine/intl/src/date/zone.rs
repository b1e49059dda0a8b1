//! The names of time zones: <https://unicode.org/reports/tr35/tr35-dates.html#Time_Zone_Names>.

use super::{Moment, ZoneStyle};
use crate::data::{Data, Topic, around, fields};
use crate::number::{Numerals, default_system};
use icu_provider::prelude::*;
use icu_time::TimeZone;
use icu_time::provider::{Baked, MetazoneMembershipKind, TimezonePeriodsV1};
use icu_time::zone::{IanaParser, ZoneNameTimestamp};

pub struct ZoneNames {
    data: Data,
    zone: TimeZone,
    periods: DataPayload<TimezonePeriodsV1>,
    numerals: Numerals,
}

impl ZoneNames {
    /// A zone that has no IANA name is called by its offset.
    pub fn new(locale: &str, numbering_system: Option<&str>, zone: &str) -> ZoneNames {
        let system = numbering_system.unwrap_or_else(|| default_system(locale));
        ZoneNames {
            data: Data::new(Topic::Zone, locale),
            zone: IanaParser::new().parse(zone),
            periods: Baked.load(Default::default()).expect("they are compiled in").payload,
            numerals: Numerals::new(system),
        }
    }

    pub fn write(&self, text: &mut String, moment: Moment, style: ZoneStyle) {
        let is_long =
            matches!(style, ZoneStyle::Long | ZoneStyle::LongOffset | ZoneStyle::LongGeneric);
        let name = match style {
            ZoneStyle::Short | ZoneStyle::Long => self.specific(moment, is_long),
            ZoneStyle::ShortGeneric | ZoneStyle::LongGeneric => self.generic(moment, is_long),
            ZoneStyle::ShortOffset | ZoneStyle::LongOffset => None,
        };
        match name {
            Some(name) => text.push_str(&name),
            // The offset +00:00, where it is itself the zone.
            None if moment.offset == 0 && self.zone.is_unknown() && style <= ZoneStyle::Long => {
                text.push_str(self.offset_format().replace("{0}", "").trim());
            }
            None => self.write_offset(text, moment.offset / 1000, is_long),
        }
    }

    /// The first of these kinds of name that the zone or the metazone has.
    fn find(&self, owner: impl std::fmt::Display, kinds: &str) -> Option<&'static str> {
        kinds.chars().find_map(|kind| self.data.get(&format!("{owner}/{kind}")))
    }

    fn period(&self, moment: Moment) -> Option<Period> {
        let timestamp = ZoneNameTimestamp::from_epoch_seconds(moment.time.div_euclid(1000));
        let (offsets, metazone) = self.periods.get().get(self.zone, timestamp)?;
        let is_now = |offset: icu_time::zone::UtcOffset| {
            i64::from(offset.to_seconds()) * 1000 == moment.offset
        };
        let is_daylight = offsets.daylight.is_some_and(is_now);
        (is_daylight || is_now(offsets.standard)).then_some(Period {
            is_daylight,
            has_daylight: offsets.daylight.is_some(),
            metazone,
        })
    }

    /// Fills the pattern that has this key with the zone's place.
    fn by_location(&self, key: &str) -> Option<String> {
        Some(self.data.get(key)?.replace("{0}", self.find(self.zone.as_str(), "PLl")?))
    }

    /// Such as "Pacific Standard Time".
    fn specific(&self, moment: Moment, is_long: bool) -> Option<String> {
        let period = self.period(moment)?;
        let kinds = match (period.is_daylight, is_long) {
            (true, true) => "D",
            (true, false) => "d",
            (false, true) => "SN",
            (false, false) => "s",
        };
        let name = self.find(self.zone.as_str(), kinds);
        name.or_else(|| self.find(period.metazone?.id, kinds)).map(String::from).or_else(|| {
            // ICU4X leaves out a long name that follows from the place, as "Japan Standard Time" does.
            period.metazone.filter(|_| is_long)?;
            self.by_location(if period.is_daylight { "daylight" } else { "standard" })
        })
    }

    /// Such as "Pacific Time", or else "France Time". UTC is no place, and has none.
    fn generic(&self, moment: Moment, is_long: bool) -> Option<String> {
        let by_metazone = self.period(moment).and_then(|period| {
            let (metazone, kinds) = (period.metazone?, if is_long { "GN" } else { "g" });
            if let Some(own) = self.find(self.zone.as_str(), kinds) {
                return Some(own.into());
            }
            // A zone that keeps standard time all year goes by that.
            let standard = (!period.has_daylight).then(|| self.specific(moment, is_long)).flatten();
            standard.or_else(|| match (self.find(metazone.id, kinds)?, metazone.kind) {
                (name, MetazoneMembershipKind::BehavesLikeGolden) => Some(name.into()),
                (name, MetazoneMembershipKind::CustomTransitions) => {
                    Some(self.by_location("partial-location")?.replace("{1}", name))
                }
                _ => None,
            })
        });
        by_metazone.or_else(|| self.by_location("location"))
    }

    fn offset_format(&self) -> &'static str {
        self.data.get("offset").unwrap_or_default()
    }

    fn write_offset(&self, text: &mut String, seconds: i64, is_long: bool) {
        let (before, after) = around(self.offset_format()).unwrap_or_default();
        let size = seconds.unsigned_abs() as u32;
        let [plus, minus, separator] = fields(self.data.get("offset-marks").unwrap_or_default());
        text.extend([before, if seconds < 0 { minus } else { plus }]);
        self.numerals.write(text, size / 3600, if is_long { 2 } else { 1 });
        let rest = [
            (size / 60 % 60, is_long || !size.is_multiple_of(3600)),
            (size % 60, !size.is_multiple_of(60)),
        ];
        for (number, _) in rest.into_iter().filter(|&(_, is_shown)| is_shown) {
            text.push_str(separator);
            self.numerals.write(text, number, 2);
        }
        text.push_str(after);
    }
}

/// A zone's rules at some time.
struct Period {
    is_daylight: bool,
    has_daylight: bool,
    metazone: Option<icu_time::provider::MetazoneInfo>,
}

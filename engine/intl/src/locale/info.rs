//! What a locale prefers: its calendar, its week, and so on.

use super::{Subtag, Tag};
use crate::data::{Data, Topic, items};
use crate::date::{Calendar, HourCycle};
use crate::{Word, collator, number};
use icu_calendar::week::WeekInformation;
use icu_locale::subtags::{Language, Region};
use icu_locale::{Direction, LanguageIdentifier, LocaleDirectionality, LocaleExpander};

/// The region whose customs hold where CLDR knows of no others.
const WORLD: &str = "001";

/// Monday is 1.
pub struct Week {
    pub first_day: u8,
    pub weekend: Vec<u8>,
}

impl Tag {
    /// Its language, in the region whose customs apply: <https://tc39.es/ecma402/#sec-regionpreference>.
    fn in_preferred_region(&self) -> LanguageIdentifier {
        let region_in = |key| {
            let subdivision = self.keyword(key)?;
            let length = if subdivision.starts_with(|c: char| c.is_ascii_digit()) { 3 } else { 2 };
            subdivision.get(..length)?.parse::<Region>().ok()
        };
        let mut id = self.locale.id.clone();
        id.region = (region_in("rg").or(id.region).or_else(|| region_in("sd")))
            .or_else(|| self.maximized().locale.id.region);
        id
    }

    pub fn calendars(&self) -> Vec<String> {
        if let Some(chosen) = self.keyword("ca") {
            return vec![chosen];
        }
        let of = |region: &str| Data::of_root(Topic::Keyword).get(&format!("calendars/{region}"));
        let own = self.in_preferred_region().region.and_then(|region| of(region.as_str()));
        let names = items(own.or_else(|| of(WORLD)).unwrap_or_default());
        names.filter(|name| Calendar::from_word(name).is_some()).map(String::from).collect()
    }

    pub fn collations(&self) -> Vec<String> {
        match self.keyword("co") {
            Some(chosen) => vec![chosen],
            None => collator::collations_of(&self.base_name()).map(String::from).collect(),
        }
    }

    pub fn hour_cycles(&self) -> Vec<String> {
        let preferred = || {
            // A language that has no data for the region keeps the clock of the region's main language.
            let mut id = self.in_preferred_region();
            if !crate::data::has_tables(&(&id).into()) {
                (id.language, id.script) = (Language::UNKNOWN, None);
                LocaleExpander::new_common().maximize(&mut id);
            }
            HourCycle::of_locale(&id.to_string(), None)
        };
        vec![self.keyword("hc").unwrap_or_else(|| preferred().word().into())]
    }

    pub fn numbering_systems(&self) -> Vec<String> {
        vec![self.keyword("nu").unwrap_or_else(|| number::default_system(&self.base_name()).into())]
    }

    pub fn direction(&self) -> Option<&'static str> {
        let direction = LocaleDirectionality::new_extended().get(&self.maximized().locale.id)?;
        Some(if direction == Direction::RightToLeft { "rtl" } else { "ltr" })
    }

    pub fn week(&self) -> Week {
        const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
        let week = WeekInformation::try_new((&self.in_preferred_region()).into());
        let week = week.expect("the root has a week");
        let chosen = self.keyword("fw").and_then(|day| DAYS.iter().position(|&it| it == day));
        let mut weekend: Vec<_> = week.weekend().map(|day| day as u8).collect();
        weekend.sort_unstable();
        Week { first_day: chosen.map_or(week.first_weekday as u8, |day| day as u8 + 1), weekend }
    }
}

/// The zones of the tag's region, if it has one.
pub fn time_zones(tag: &Tag) -> Option<Vec<&'static str>> {
    let region = tag.subtag(Subtag::Region)?.to_ascii_lowercase();
    // A zone's short identifier starts with its region, unless CLDR gives it another, or it is in none.
    let exceptions = Data::of_root(Topic::Keyword);
    let is_in_region = |id: &str| match exceptions.get(&format!("region/{id}")) {
        Some(own) => own == region,
        None => id.starts_with(&region),
    };
    let zones = icu_time::zone::iana::IanaParserExtended::new().iter();
    let zones = zones.filter(|zone| is_in_region(zone.time_zone.as_str()));
    let mut names: Vec<_> = zones.map(|zone| zone.canonical).collect();
    names.sort_unstable();
    Some(names)
}

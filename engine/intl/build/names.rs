//! The tables of names: of languages, regions, scripts and time zones.

use crate::source::{double, single};
use crate::tables::{Entries, Tables, list};
use icu_datetime::provider::time_zones::*;
use icu_experimental::displaynames::provider::*;
use icu_time::provider::TimeZoneVariant;

/// A key is a code, after a letter for its kind: language, region, script or variant.
pub fn display_names(tables: &mut Tables) {
    tables.add::<icu_locale::provider::names::LocaleNamesEssentialsV1>("patterns", |it| {
        list([double(&it.locale_pattern), double(&it.locale_separator)])
    });
    tables.add_maps::<LanguageDisplayNamesV1>(|it, entries| {
        add_codes(entries, "l", &it.names);
        add_codes(entries, "short/l", &it.short_names);
    });
    tables.add_maps::<RegionDisplayNamesV1>(|it, entries| {
        add_codes(entries, "r", &it.names);
        add_codes(entries, "short/r", &it.short_names);
    });
    tables.add_maps::<ScriptDisplayNamesV1>(|it, entries| {
        add_codes(entries, "s", &it.names);
        add_codes(entries, "short/s", &it.short_names);
    });
    tables.add_maps::<VariantDisplayNamesV1>(|it, entries| add_codes(entries, "v", &it.names));
    tables.add_maps::<LocaleDisplayNamesV1>(|it, entries| {
        for (prefix, names) in [("l", &it.names), ("short/l", &it.short_names)] {
            for (tag, name) in names.iter() {
                entries
                    .insert(format!("{prefix}{}", tag.try_as_str().expect("a tag")), name.into());
            }
        }
    });
}

fn add_codes<const N: usize>(
    entries: &mut Entries,
    prefix: &str,
    names: &zerovec::ZeroMap<tinystr::UnvalidatedTinyAsciiStr<N>, str>,
) {
    for (code, name) in names.iter() {
        let code = code.try_into_tinystr().expect("a subtag");
        entries.insert(format!("{prefix}{code}"), name.into());
    }
}

/// A key is a metazone's number or a zone's short identifier, a slash, and a letter for the kind of name: `S`
/// standard time, `D` daylight time, `G` generic, `N` both generic and standard, and `L` location. Those in lower case are
/// short names, except that `l` is a location's name in the script's root locale.
pub fn zones(tables: &mut Tables) {
    tables.add::<TimezoneNamesEssentialsV1>("offset", |it| single(&it.offset_pattern));
    tables.add_maps::<TimezoneNamesGenericLongV1>(|it, entries| generic(it, entries, 'G'));
    tables.add_maps::<TimezoneNamesGenericShortV1>(|it, entries| generic(it, entries, 'g'));
    tables.add_maps::<TimezoneNamesStandardLongV1>(|it, entries| generic(it, entries, 'N'));
    tables.add_maps::<TimezoneNamesSpecificLongV1>(|it, entries| specific(it, entries, ['S', 'D']));
    tables
        .add_maps::<TimezoneNamesSpecificShortV1>(|it, entries| specific(it, entries, ['s', 'd']));
    tables.add_maps::<TimezoneNamesLocationsRootV1>(|it, entries| locations(it, entries, 'l'));
    tables.add_maps::<TimezoneNamesLocationsOverrideV1>(|it, entries| {
        locations(it, entries, 'L');
        entries.insert("location".into(), single(&it.pattern_generic));
        // The root's patterns for these are only placeholders.
        for (key, pattern) in
            [("standard", &it.pattern_standard), ("daylight", &it.pattern_daylight)]
        {
            let pattern = Some(single(pattern)).filter(|pattern| !pattern.contains("(+"));
            entries.extend(pattern.map(|pattern| (key.into(), pattern)));
        }
        entries.insert("partial-location".into(), double(&it.pattern_partial_location));
    });
}

fn generic(names: &MetazoneGenericNames, entries: &mut Entries, kind: char) {
    for (&metazone, name) in names.defaults.iter() {
        entries.insert(format!("{metazone}/{kind}"), name.into());
    }
    for (zone, name) in names.overrides.iter() {
        entries.insert(format!("{}/{kind}", zone.as_str()), name.into());
    }
}

fn specific(names: &MetazoneSpecificNames, entries: &mut Entries, kinds: [char; 2]) {
    use zerovec::ule::AsULE;
    let kind = |variant| kinds[usize::from(variant == TimeZoneVariant::Daylight)];
    for (&key, name) in names.defaults.iter() {
        let (metazone, variant) = <(MetazoneId, TimeZoneVariant)>::from_unaligned(key);
        entries.insert(format!("{metazone}/{}", kind(variant)), name.into());
    }
    for (&key, name) in names.overrides.iter() {
        let (zone, variant) = <(icu_time::TimeZone, TimeZoneVariant)>::from_unaligned(key);
        entries.insert(format!("{}/{}", zone.as_str(), kind(variant)), name.into());
    }
}

fn locations(names: &Locations, entries: &mut Entries, kind: char) {
    for (zone, name) in names.locations.iter() {
        entries.insert(format!("{}/{kind}", zone.as_str()), name.into());
    }
}

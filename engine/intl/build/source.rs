//! A provider of ICU4X's compiled data that can list what it has, and how that data's strings are spelled as text.

use crate::tables::list;
use icu_pattern::{DoublePlaceholderPattern, SinglePlaceholderPattern};
use icu_plurals::provider::PluralElementsPackedULE;
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::prelude::*;
use zerovec::ule::VarULE;

pub struct Source;

/// The paths that the data's macros name.
mod icu {
    pub use {
        icu_datetime as datetime, icu_decimal as decimal, icu_experimental as experimental,
        icu_list as list, icu_locale as locale, icu_plurals as plurals,
    };

    pub mod collator {
        pub use crate::rules::stand_in as provider;
    }

    pub mod collections {
        pub use crate::rules::stand_in as codepointtrie;
    }
}

macro_rules! provide {
    ($data:ident: $($implement:ident)*) => {
        const _: () = {
            extern crate alloc;
            use $data::*;
            $($implement!(Source, ITER);)*
        };
    };
}

icu_datetime_data::make_provider!(Source);
icu_experimental_data::impl_currency_fractions_v1!(Source);
provide! {
    icu_datetime_data:
    impl_datetime_names_weekday_v1 impl_datetime_patterns_glue_v1
    impl_datetime_patterns_time_v1
    impl_datetime_names_month_buddhist_v1 impl_datetime_names_year_buddhist_v1
    impl_datetime_patterns_date_buddhist_v1 impl_datetime_patterns_range_date_buddhist_v1
    impl_datetime_names_month_chinese_v1 impl_datetime_names_year_chinese_v1 impl_datetime_patterns_date_chinese_v1
    impl_datetime_patterns_range_date_chinese_v1 impl_datetime_names_month_coptic_v1
    impl_datetime_names_year_coptic_v1 impl_datetime_patterns_date_coptic_v1
    impl_datetime_patterns_range_date_coptic_v1 impl_datetime_names_month_dangi_v1 impl_datetime_names_year_dangi_v1
    impl_datetime_patterns_date_dangi_v1 impl_datetime_patterns_range_date_dangi_v1
    impl_datetime_names_month_ethiopian_v1 impl_datetime_names_year_ethiopian_v1
    impl_datetime_patterns_date_ethiopian_v1 impl_datetime_patterns_range_date_ethiopian_v1
    impl_datetime_names_month_gregorian_v1 impl_datetime_names_year_gregorian_v1
    impl_datetime_patterns_date_gregorian_v1 impl_datetime_patterns_range_date_gregorian_v1
    impl_datetime_names_month_hebrew_v1 impl_datetime_names_year_hebrew_v1 impl_datetime_patterns_date_hebrew_v1
    impl_datetime_patterns_range_date_hebrew_v1 impl_datetime_names_month_hijri_v1 impl_datetime_names_year_hijri_v1
    impl_datetime_patterns_date_hijri_v1 impl_datetime_patterns_range_date_hijri_v1
    impl_datetime_names_month_indian_v1 impl_datetime_names_year_indian_v1 impl_datetime_patterns_date_indian_v1
    impl_datetime_patterns_range_date_indian_v1 impl_datetime_names_month_japanese_v1
    impl_datetime_names_year_japanese_v1 impl_datetime_patterns_date_japanese_v1
    impl_datetime_patterns_range_date_japanese_v1 impl_datetime_names_month_persian_v1
    impl_datetime_names_year_persian_v1 impl_datetime_patterns_date_persian_v1
    impl_datetime_patterns_range_date_persian_v1 impl_datetime_names_month_roc_v1 impl_datetime_names_year_roc_v1
    impl_datetime_patterns_date_roc_v1 impl_datetime_patterns_range_date_roc_v1 impl_timezone_names_essentials_v1
    impl_timezone_names_generic_long_v1 impl_timezone_names_generic_short_v1
    impl_timezone_names_locations_override_v1 impl_timezone_names_locations_root_v1
    impl_timezone_names_specific_long_v1 impl_timezone_names_specific_short_v1 impl_timezone_names_standard_long_v1
}
provide! {
    icu_decimal_data:
    impl_decimal_compact_long_v1 impl_decimal_compact_short_v1 impl_decimal_symbols_v1
}
provide! {
    icu_collator_data: impl_collation_reordering_v1 impl_collation_tailoring_v1
}
provide! {
    icu_plurals_data: impl_plurals_cardinal_v1 impl_plurals_ordinal_v1
}
provide! {
    icu_list_data: impl_list_and_v1 impl_list_or_v1 impl_list_unit_v1
}
provide! {
    icu_locale_data: impl_locale_names_essentials_v1
}
provide! {
    icu_experimental_data:
    impl_currency_displayname_v1 impl_currency_essentials_v1 impl_currency_extended_data_v1
    impl_currency_patterns_data_v1 impl_currency_symbols_v1 impl_digital_duration_data_v1
    impl_units_essentials_v1 impl_language_display_names_v1 impl_locale_display_names_v1
    impl_region_display_names_v1 impl_script_display_names_v1 impl_variant_display_names_v1
    impl_units_names_area_core_v1 impl_units_names_area_extended_v1 impl_units_names_area_outlier_v1
    impl_units_names_duration_core_v1 impl_units_names_duration_outlier_v1 impl_units_names_length_core_v1
    impl_units_names_length_extended_v1 impl_units_names_length_outlier_v1 impl_units_names_mass_core_v1
    impl_units_names_mass_extended_v1 impl_units_names_mass_outlier_v1 impl_units_names_volume_core_v1
    impl_units_names_volume_extended_v1 impl_units_names_volume_outlier_v1 impl_long_second_relative_v1
    impl_short_second_relative_v1 impl_narrow_second_relative_v1 impl_long_minute_relative_v1
    impl_short_minute_relative_v1 impl_narrow_minute_relative_v1 impl_long_hour_relative_v1
    impl_short_hour_relative_v1 impl_narrow_hour_relative_v1 impl_long_day_relative_v1 impl_short_day_relative_v1
    impl_narrow_day_relative_v1 impl_long_week_relative_v1 impl_short_week_relative_v1 impl_narrow_week_relative_v1
    impl_long_month_relative_v1 impl_short_month_relative_v1 impl_narrow_month_relative_v1
    impl_long_quarter_relative_v1 impl_short_quarter_relative_v1 impl_narrow_quarter_relative_v1
    impl_long_year_relative_v1 impl_short_year_relative_v1 impl_narrow_year_relative_v1
}

pub type Data<M> =
    &'static <<M as DynamicDataMarker>::DataStruct as yoke::Yokeable<'static>>::Output;

/// Visits each struct of `M`, with its locale and attributes.
pub fn each<M: DataMarker>(mut visit: impl FnMut(DataLocale, &str, Data<M>))
where
    Source: IterableDataProvider<M>,
{
    for id in Source.iter_ids().expect("compiled data can be listed") {
        let request = DataRequest { id: id.as_borrowed(), ..Default::default() };
        let response = Source.load(request).expect("it was listed");
        let payload = Box::leak(Box::new(response.payload));
        visit(id.locale, id.marker_attributes.as_str(), payload.get());
    }
}

pub fn single(pattern: &SinglePlaceholderPattern) -> String {
    pattern.interpolate_to_string(["{0}"])
}

pub fn double(pattern: &DoublePlaceholderPattern) -> String {
    pattern.interpolate_to_string(["{0}", "{1}"])
}

/// The forms for `other`, `zero`, `one`, `two`, `few`, `many` and exactly 1. One that is like `other` is left empty.
pub fn plural<V: VarULE + ?Sized>(
    forms: &PluralElementsPackedULE<V>,
    spell: impl Fn(&V) -> String,
) -> String {
    thread_local! {
        /// The forms can only be asked for by number, and Arabic has a number for each.
        static ARABIC: (PluralRules, [PluralOperands; 6]) = {
            let rules = PluralRules::try_new_cardinal(icu_locale::locale!("ar").into());
            let operands = |text| (&fixed_decimal::Decimal::try_from_str(text).expect("a number")).into();
            (rules.expect("compiled data has them"), ["0.0", "1.0", "2", "3", "11", "1"].map(operands))
        };
    }
    let other = forms.get_default().1;
    let mut found = ARABIC.with(|(rules, samples)| samples.map(|it| forms.get(it, rules).1));
    if std::ptr::eq(found[5], found[1]) {
        found[5] = other;
    }
    let rest =
        found.map(|form| if std::ptr::eq(form, other) { String::new() } else { spell(form) });
    list([spell(other)].into_iter().chain(rest)).trim_end_matches('\x1F').into()
}

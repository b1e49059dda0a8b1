//! The tables for numbers, currencies and units.

use crate::source::{Source, double, each, plural, single};
use crate::tables::{Tables, list};
use icu_decimal::provider::*;
use icu_experimental::dimension::provider::currency::{
    displayname::*, essentials::*, extended::*, fractions::*, patterns::*, symbols::*,
};
use icu_experimental::dimension::provider::units::{
    categorized_display_names::*, display_names::UnitsDisplayNames, essentials::UnitsEssentialsV1,
};
use icu_experimental::duration::provider::DigitalDurationDataV1;
use icu_pattern::SinglePlaceholder;
use icu_provider::prelude::*;

/// The units of those that ICU4X names which ECMA-402 allows.
const UNITS: &str = "acre centimeter day fluid-ounce foot gallon gram hectare hour inch kilogram kilometer liter meter \
    microsecond mile mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce pound second \
    stone week yard year";

pub fn symbols(tables: &mut Tables) {
    tables.add::<DecimalSymbolsV1>("symbols/", |it| {
        let sizes = it.grouping_sizes;
        list([
            it.numsys(),
            it.decimal_separator(),
            it.grouping_separator(),
            it.minus_sign_prefix(),
            it.minus_sign_suffix(),
            it.plus_sign_prefix(),
            it.plus_sign_suffix(),
            &sizes.primary.to_string(),
            &sizes.secondary.to_string(),
            &sizes.min_grouping.to_string(),
        ])
    });
    tables.add::<DecimalCompactLongV1>("compact/long/", compact);
    tables.add::<DecimalCompactShortV1>("compact/short/", compact);
    tables.add::<CurrencyEssentialsV1>("currency/", |it| {
        let at = &it.indices;
        let indices = [
            Some(at.standard),
            at.standard_negative,
            Some(at.standard_alpha_next_to_number),
            at.standard_alpha_next_to_number_negative,
            Some(at.accounting_positive),
            at.accounting_negative,
            Some(at.accounting_alpha_next_to_number_positive),
            at.accounting_alpha_next_to_number_negative,
        ];
        list(
            indices
                .map(|index| index.map_or(String::new(), |it_| double(&it.patterns[it_.into()]))),
        )
    });
    tables.add::<CurrencyPatternsDataV1>("named-currency", |it| plural(&it.elements, double));
    tables.add::<CurrencySymbolsV1>("symbol/", |it| it.as_str().into());
    let fractions: DataResponse<CurrencyFractionsV1> =
        Source.load(Default::default()).expect("compiled data has them");
    for (code, fraction) in fractions.payload.get().fractions.iter_copied_values() {
        let code = code.try_into_tinystr().expect("a currency code");
        tables.insert(DataLocale::default(), format!("digits/{code}"), fraction.digits.to_string());
    }
}

/// For each magnitude at which the pattern changes: that magnitude, the exponent, and the plural forms.
fn compact(patterns: &CompactPatterns<SinglePlaceholder>) -> String {
    let steps = patterns.0.iter().map(|step| {
        let exponent = step.sized - step.variable.get_default().0.get();
        format!("{}\x1F{exponent}\x1F{}", step.sized, plural(&step.variable, single))
    });
    steps.collect::<Vec<_>>().join("\x1E")
}

pub fn currency_names(tables: &mut Tables) {
    // The two keys of a currency are neighbours, which deflates better.
    tables.add::<CurrencyDisplaynameV1>("", |name| name.to_string());
    each::<CurrencyExtendedDataV1>(|locale, code, names| {
        tables.insert(locale, format!("{code}/"), plural(&names.elements, str::to_owned));
    });
}

pub fn units(tables: &mut Tables) {
    fn add<M: DataMarker<DataStruct = UnitsDisplayNames<'static>>>(tables: &mut Tables)
    where
        Source: IterableDataProvider<M>,
    {
        let units: Vec<_> = UNITS.split(' ').collect();
        each::<M>(|locale, width_and_unit, names| {
            if width_and_unit.split_once('-').is_some_and(|(_, unit)| units.contains(&unit)) {
                tables.insert(locale, width_and_unit.into(), plural(&names.elements, single));
            }
        });
    }
    macro_rules! add {
        ($($marker:ident)*) => { $(add::<$marker>(tables);)* };
    }
    add! {
        UnitsNamesAreaOutlierV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaCoreV1
        UnitsNamesDurationOutlierV1 UnitsNamesDurationCoreV1
        UnitsNamesLengthOutlierV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthCoreV1
        UnitsNamesMassOutlierV1 UnitsNamesMassExtendedV1 UnitsNamesMassCoreV1
        UnitsNamesVolumeOutlierV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeCoreV1
    }
    tables.add::<UnitsEssentialsV1>("per/", |it| it.per.to_string());
    tables.add::<DigitalDurationDataV1>("digital", |it| {
        list([it.separator.to_string(), it.hms_padding.h.to_string()])
    });
}

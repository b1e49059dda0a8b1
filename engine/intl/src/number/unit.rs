//! Units of measure.

use crate::data::{Data, Topic, around, fields, items};
use crate::parts::is_blank;
use crate::{Width, Word};

/// <https://tc39.es/ecma402/#table-sanctioned-single-unit-identifiers>
const UNITS: &str = "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte \
    gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile \
    mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second \
    stone terabit terabyte week yard year";

pub fn units() -> impl Iterator<Item = &'static str> {
    UNITS.split(' ')
}

/// <https://tc39.es/ecma402/#sec-iswellformedunitidentifier>
pub fn is_unit(unit: &str) -> bool {
    unit.splitn(2, "-per-").all(|single| units().any(|known| known == single))
}

/// The plural forms of a pattern for a number of the unit.
pub fn forms(locale: &str, unit: &str, width: Width) -> String {
    let data = Data::new(Topic::Unit, locale);
    let named = |unit, width: Width| match unit {
        "percent" if width != Width::Long => {
            Data::new(Topic::Number, locale).get("percent/").map(|it| fields::<1>(it)[0])
        }
        _ => data.get(&format!("{}-{unit}", width.word())),
    };
    let single = |unit, width| named(unit, width).unwrap_or("{0}");
    let (None, Some((numerator, denominator))) = (named(unit, width), unit.split_once("-per-"))
    else {
        return single(unit, width).into();
    };
    let per = |key: &str| data.get(&format!("per/{}{key}", width.word()));
    let per = per(&format!("-{denominator}")).map_or_else(
        || per("").unwrap_or_default().replace("{1}", &singular(single(denominator, width))),
        String::from,
    );
    let numerator = single(numerator, width);
    let compound =
        |form: &str| if form.is_empty() { String::new() } else { per.replace("{0}", form) };
    items(numerator).map(compound).collect::<Vec<_>>().join("\x1F")
}

/// The unit's name without a number.
fn singular(forms: &str) -> String {
    let [other, _, one] = fields(forms);
    let form = if one.is_empty() { other } else { one };
    let (before, after) = around(form).unwrap_or((form, ""));
    format!("{before}{after}").trim_matches(is_blank).into()
}

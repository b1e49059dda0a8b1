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
    let single = |unit, width: Width| match data.get(&format!("{}-{unit}", width.word())) {
        Some(forms) => forms.to_owned(),
        None => unnamed(locale, unit, width),
    };
    let Some((numerator, denominator)) = unit.split_once("-per-") else {
        return single(unit, width);
    };
    // After a stroke, the shortest name reads best: `km/h`.
    let denominator = single(denominator, if width == Width::Long { width } else { Width::Narrow });
    let per = data.get(&format!("per/{}", width.word())).unwrap_or("{0}/{1}");
    let per = per.replace("{1}", &singular(&denominator));
    let numerator = single(numerator, width);
    let compound =
        |form: &str| if form.is_empty() { String::new() } else { per.replace("{0}", form) };
    items(&numerator).map(compound).collect::<Vec<_>>().join("\x1F")
}

/// The unit's name without a number.
pub fn singular(forms: &str) -> String {
    let [other, _, one] = fields(forms);
    let form = if one.is_empty() { other } else { one };
    let (before, after) = around(form).unwrap_or((form, ""));
    format!("{before}{after}").trim_matches(is_blank).into()
}

/// ICU4X has no names for units of temperature, angle or information, or for percent. They have their international
/// symbols, except that long names in English are made from the identifiers, which are English words.
fn unnamed(locale: &str, unit: &str, width: Width) -> String {
    if width == Width::Long && locale.split('-').next() == Some("en") {
        let (noun, scale) = match unit {
            "percent" => return "{0} percent".into(),
            "celsius" => ("degree", " Celsius"),
            "fahrenheit" => ("degree", " Fahrenheit"),
            _ => (unit, ""),
        };
        return format!("{{0}} {noun}s{scale}\x1F\x1F{{0}} {noun}{scale}");
    }
    let space = if width == Width::Narrow { "" } else { " " };
    match unit {
        "percent" => {
            let percent = Data::new(Topic::Number, locale).get("percent/").unwrap_or_default();
            fields::<1>(percent)[0].into()
        }
        "celsius" => "{0}°C".into(),
        "fahrenheit" => "{0}°F".into(),
        "degree" => "{0}°".into(),
        "bit" | "byte" => format!("{{0}}{space}{unit}"),
        _ => {
            let prefix =
                if unit.starts_with("kilo") { "k".into() } else { unit[..1].to_uppercase() };
            format!("{{0}}{space}{prefix}{}", if unit.ends_with("bit") { 'b' } else { 'B' })
        }
    }
}

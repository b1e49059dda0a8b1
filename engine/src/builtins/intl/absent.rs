//! The locale methods of a build without the feature `intl`. Called plainly, each does what its twin without a locale
//! does. Given a locale or options, it throws, since its result would look right and be wrong.

use super::date::{Halves, format};
use super::prelude::*;
use super::string::{case, unicode::check_combining_runs};
use icu_normalizer::DecomposingNormalizerBorrowed;

pub use super::date::zone::abbreviation as local_zone_name;

/// Looks at the arguments from the one that holds the locales.
fn refuse_locales(vm: &mut Vm, call: Call, first: usize) -> JsResult<()> {
    if vm.arg(call, first).is_undefined() && vm.arg(call, first + 1).is_undefined() {
        return Ok(());
    }
    let name = vm.callee(call).native().name;
    Err(vm.range_error(format_args!(
        "{name} cannot take a locale or options: cairn was built without its feature `intl`"
    )))
}

pub fn number_to_locale_string(vm: &mut Vm, call: Call, number: Value) -> JsResult<Value> {
    refuse_locales(vm, call, 0)?;
    vm.to_string(number).map(Value::from)
}

pub fn date_to_locale_string(
    vm: &mut Vm,
    call: Call,
    time: i64,
    halves: Halves,
) -> JsResult<Value> {
    refuse_locales(vm, call, 0)?;
    let text = match halves {
        Halves::Date => format::date(vm, time),
        Halves::Time => format::time(vm, time),
        Halves::Both => format::full(vm, time),
    };
    Ok(vm.string(&text).into())
}

#[cfg(feature = "temporal")]
pub fn temporal_to_locale_string(vm: &mut Vm, call: Call) -> JsResult<Option<Value>> {
    refuse_locales(vm, call, 0).map(|()| None)
}

pub fn to_locale_lower_case(vm: &mut Vm, call: Call) -> JsResult<Value> {
    refuse_locales(vm, call, 0).and_then(|()| case::to_lower_case(vm, call))
}

pub fn to_locale_upper_case(vm: &mut Vm, call: Call) -> JsResult<Value> {
    refuse_locales(vm, call, 0).and_then(|()| case::to_upper_case(vm, call))
}

/// By code point, after decomposing: ECMA-262 asks only that equivalent strings be equal.
pub fn locale_compare(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let texts = [vm.this_string(call)?, vm.to_string(vm.arg(call, 0))?];
    refuse_locales(vm, call, 1)?;
    texts.iter().try_for_each(|text| check_combining_runs(vm, text.units()))?;
    let [mut left, mut right] = texts.each_ref().map(|text| {
        let chars = char::decode_utf16(text.units().iter());
        let chars = chars.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
        DecomposingNormalizerBorrowed::new_nfd().normalize_iter(chars)
    });
    loop {
        match (left.next(), right.next()) {
            (Some(left), Some(right)) if left == right => vm.poll()?,
            (left, right) => return Ok(Value::int(left.cmp(&right) as i32)),
        }
    }
}

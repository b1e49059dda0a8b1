//! `Intl.ListFormat`. The elements stay JavaScript strings, which may be long or hold lone surrogates.

use super::prelude::*;
use crate::value::{Str, StringBuilder};
use crate::vm::Helper;
use cairn_intl::Kind;
use cairn_intl::list::{self, ListFormat, Type};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "ListFormat",
    0,
    class::construct::<ListFormat>,
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    method("format", 1, format),
    method("formatToParts", 1, format_to_parts),
    tag(ListFormat::NAME),
]);

impl Class for ListFormat {
    const NAME: &'static str = "Intl.ListFormat";
    const BYTES: usize = 64;

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.ListFormat>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<list::Options> {
        let (matched, options) = locales::resolve(vm, locales, options, Options::new)?;
        Ok(list::Options {
            locale: matched.locale(),
            kind: options.word_or(vm, "type", Type::Conjunction)?,
            style: options.word_or(vm, "style", Width::Long)?,
        })
    }
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let options = &class::this::<ListFormat>(vm, call)?.options;
    Properties::new(vm)
        .text("locale", &*options.locale)?
        .word("type", options.kind)?
        .word("style", options.style)?
        .finish()
}

/// <https://tc39.es/ecma402/#sec-createpartsfromlist>
fn each_part(
    vm: &mut Vm,
    call: Call,
    mut visit: impl FnMut(&mut Vm, Kind, Str) -> JsResult<()>,
) -> JsResult<()> {
    /// As much of the last element as can bear on the word before it.
    const START: usize = 32;
    let formatter = class::this::<ListFormat>(vm, call)?;
    let list = vm.call_hosted(Helper::StringListFromIterable, &[vm.arg(call, 0)])?;
    let list = vm.to_object(list)?;
    let length = vm.array_length(list) as usize;
    let last = length.checked_sub(1).and_then(|last| list.element(last));
    let last = last.map_or(Ok(vm.empty_string()), |last| vm.to_string(last))?;
    let joints =
        formatter.joints(length, &vm.substring(last, 0..last.len().min(START)).to_string());
    for index in 0..=length {
        let joint = joints.before(index);
        if !joint.is_empty() {
            let joint = vm.string(joint);
            visit(vm, Kind::Literal, joint)?;
        }
        if let Some(element) = list.element(index).filter(|_| index < length) {
            let element = vm.to_string(element)?;
            visit(vm, Kind::Element, element)?;
        }
        vm.poll_allocating(0)?;
    }
    Ok(())
}

fn format(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut text = StringBuilder::default();
    each_part(vm, call, |vm, _, part| vm.append(&mut text, part.units()))?;
    vm.finish_string(&text)
}

fn format_to_parts(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = vm.new_array(&[]);
    each_part(vm, call, |vm, kind, text| {
        let text = Value::from(text);
        let part = Properties::new(vm).word("type", kind)?.value("value", text)?.finish()?;
        vm.push_new(array, part)
    })?;
    Ok(array.into())
}

//! A line that shows what an object holds, for when one that is no error has been thrown. No script runs.

use super::raw::{self, Vm};

/// An object this many levels inside the first is only named.
const MAX_DEPTH: usize = 2;
const MAX_ITEMS: usize = 10;

/// Such as `{ code: 5 }`, `Failure { retry: true }` or `[1, "two"]`.
pub(super) fn preview(vm: &mut Vm, value: raw::Value) -> String {
    show(vm, value, 0)
}

fn show(vm: &mut Vm, value: raw::Value, depth: usize) -> String {
    let is_open =
        |object: &raw::Object| depth < MAX_DEPTH && !object.is_callable() && !object.is_proxy();
    let Some(object) = value.as_object().filter(is_open) else {
        return vm.show(value) + if value.is_bigint() { "n" } else { "" };
    };
    let mut items = Vec::new();
    for (index, element) in object.dense_values().enumerate().take(MAX_ITEMS + 1) {
        match element.present().map(|element| show(vm, element, depth + 1)) {
            Some(shown) if object.is_array() => items.push(shown),
            Some(shown) => items.push(format!("{index}: {shown}")),
            None => {}
        }
    }
    let listed = object.shape().entries().filter(|(_, key, attributes)| {
        attributes.has(raw::Attributes::ENUMERABLE) && !key.is_symbol()
    });
    for key in listed.map(|entry| entry.1).take(MAX_ITEMS + 1).collect::<Vec<_>>() {
        let shown = vm.peek(object, key).map(|value| show(vm, value, depth + 1));
        items.push(format!("{key}: {}", shown.as_deref().unwrap_or("[Getter]")));
    }
    if items.len() > MAX_ITEMS {
        items.splice(MAX_ITEMS.., ["...".into()]);
    }
    let items = items.join(", ");
    match vm.constructor_name(object).filter(|name| name != "Object") {
        _ if object.is_array() => format!("[{items}]"),
        Some(_) if items.is_empty() => vm.show(value),
        Some(name) => format!("{name} {{ {items} }}"),
        None if items.is_empty() => "{}".into(),
        None => format!("{{ {items} }}"),
    }
}

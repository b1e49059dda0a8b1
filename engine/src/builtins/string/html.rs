//! Annex B's methods that wrap a string in a tag.

use crate::builtins::prelude::*;

/// <https://tc39.es/ecma262/#sec-createhtml>
pub fn wrap(vm: &mut Vm, call: Call, tag: &str, attribute: Option<&str>) -> JsResult<Value> {
    let content = vm.this_string(call)?;
    let mut html = StringBuilder::default();
    html.push_str(&format!("<{tag}"));
    if let Some(attribute) = attribute {
        html.push_str(&format!(" {attribute}=\""));
        for unit in vm.to_string(vm.arg(call, 0))?.units().iter() {
            if unit == u16::from(b'"') {
                html.push_str("&quot;")
            } else {
                html.push_unit(unit)
            }
            vm.check_growth(&html)?;
        }
        html.push_str("\"");
    }
    html.push_str(">");
    vm.append(&mut html, content.units())?;
    html.push_str(&format!("</{tag}>"));
    vm.finish_string(&html)
}

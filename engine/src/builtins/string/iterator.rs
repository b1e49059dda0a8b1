//! The iterator over a string's code points.

use super::unicode::next_boundary;
use crate::builtins::iterator;
use crate::builtins::prelude::*;

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    method("next", 0, next).with_step(|vm, this| Ok(this.downcast().map(|this| advance(vm, this)))),
    tag("String Iterator"),
])
.inheriting(&iterator::PROTOTYPE);

#[derive(Trace, Saved)]
#[trace(name = "StringIterator")]
pub struct StringIterator {
    text: Str,
    position: usize,
}

impl Payload for StringIterator {
    const CLASS: &'static str = "String Iterator";
}

/// <https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%>
pub fn create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    Ok(vm.instantiate(&PROTOTYPE, StringIterator { text, position: 0 }).into())
}

/// A hole at the end.
fn advance(vm: &mut Vm, iterator: Instance<StringIterator>) -> Value {
    let StringIterator { text, position } = *iterator.get(vm);
    if position == text.len() {
        return Value::HOLE;
    }
    let end = next_boundary(text.units(), position, true);
    iterator.get_mut(vm).position = end;
    vm.substring(text, position..end).into()
}

fn next(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let iterator = vm.this_instance(call)?;
    let value = advance(vm, iterator).present();
    Ok(vm.iterator_result(value.unwrap_or_default(), value.is_none()))
}

//! `join`, and the guard by which an array inside itself joins as the empty string, as it does in browsers.

use super::readable;
use super::search::any;
use crate::builtins::prelude::*;
use rustc_hash::FxHashSet;

pub fn join(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, separator) = (readable(vm, vm.this(call)), vm.arg(call, 0));
    let array = match array.filter(|_| !separator.is_object()) {
        Some(array) if !any(vm, array, Value::is_object)? => array,
        _ => return vm.continue_in(call, Helper::ArrayJoin),
    };
    let separator = separator_from(vm, separator)?;
    if let &[only] = array.dense(vm)
        && only.is_string()
    {
        return Ok(only);
    }
    join_primitives(vm, array.dense_length(), separator, |_, index| array.element(index))
}

pub fn separator_from(vm: &mut Vm, value: Value) -> JsResult<Str> {
    if value.is_undefined() { Ok(vm.unit_string(b','.into())) } else { vm.to_string(value) }
}

pub fn join_primitives(
    vm: &mut Vm,
    length: usize,
    separator: Str,
    element: impl Fn(&mut Vm, usize) -> Option<Value>,
) -> JsResult<Value> {
    /// Spares a short result from growing several times.
    const FIRST_CAPACITY: usize = 128;
    vm.check_string_length(separator.len().saturating_mul(length.saturating_sub(1)))?;
    let mut text = StringBuilder::with_capacity(FIRST_CAPACITY);
    for index in 0..length {
        if index > 0 {
            append(vm, &mut text, separator)?;
        }
        let Some(value) = element(vm, index).filter(|value| !value.is_nullish()) else { continue };
        if let Some(int) = value.as_int() {
            text.push(Units::Latin1(itoa::Buffer::new().format(int).as_bytes()));
        } else if let Some(double) = value.as_double() {
            text.push(Units::Latin1(ryu_js::Buffer::new().format(double).as_bytes()));
        } else {
            let part = vm.to_string(value)?;
            append(vm, &mut text, part)?;
        }
    }
    vm.finish_string(&text)
}

#[inline(always)]
fn append(vm: &mut Vm, text: &mut StringBuilder, part: Str) -> JsResult<()> {
    match part.unit(0) {
        Some(unit) if part.len() == 1 => text.push_unit(unit),
        Some(_) => return vm.append(text, part.units()),
        None => {}
    }
    vm.check_growth(text)
}

/// The objects being joined. Their frames keep them alive.
#[derive(Default, Trace, Saved)]
#[trace(name = "ArrayJoins")]
pub struct Joins {
    /// Each with the depth of the frame that joins it, the innermost last.
    open: Vec<(Value, usize)>,
    #[trace(cache)]
    objects: FxHashSet<Value>,
}

impl Joins {
    pub fn adopt(vm: &mut Vm, Joins { open, .. }: Joins) {
        *vm.state() = Joins { objects: open.iter().map(|entry| entry.0).collect(), open };
    }
}

impl State for Joins {
    fn terminated(&mut self, _: &mut crate::heap::Heap, depth: usize) {
        while let Some((object, _)) = self.open.pop_if(|&mut (_, opened_at)| opened_at > depth) {
            self.objects.remove(&object);
        }
    }
}

/// `$enterJoin(object)` returns false if it is already being joined. Otherwise `$leaveJoin()` must follow.
pub fn enter(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, depth) = (vm.arg(call, 0), vm.depth() - 1);
    let joins = vm.state::<Joins>();
    let is_new = joins.objects.insert(object);
    if is_new {
        joins.open.push((object, depth));
    }
    Ok(is_new.into())
}

pub fn leave(vm: &mut Vm, _: Call) -> JsResult<Value> {
    let joins = vm.state::<Joins>();
    if let Some((object, _)) = joins.open.pop() {
        joins.objects.remove(&object);
    }
    Ok(Value::UNDEFINED)
}

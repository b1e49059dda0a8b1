//! `Atomics`.

pub mod wait;

pub use wait::{
    can_end, forget_async_waiters, has_async_waiters, set_can_block, settle_async_waiters,
    wait_for_async_waiter,
};

use super::prelude::*;
use super::typed_array::{checked_length, validate};

pub static NAMESPACE: Intrinsic = Intrinsic::object(&[
    method("load", 2, load),
    method("store", 3, store),
    method("add", 3, |vm, call| modify(vm, call, u64::wrapping_add)),
    method("sub", 3, |vm, call| modify(vm, call, u64::wrapping_sub)),
    method("and", 3, |vm, call| modify(vm, call, |old, operand| old & operand)),
    method("or", 3, |vm, call| modify(vm, call, |old, operand| old | operand)),
    method("xor", 3, |vm, call| modify(vm, call, |old, operand| old ^ operand)),
    method("exchange", 3, |vm, call| modify(vm, call, |_, operand| operand)),
    method("compareExchange", 4, compare_exchange),
    method("isLockFree", 1, is_lock_free),
    method("wait", 4, wait::wait),
    method("waitAsync", 4, wait::wait_async),
    method("notify", 3, wait::notify),
    method("pause", 0, pause),
    tag("Atomics"),
]);

/// The element that the first two arguments name.
#[derive(Clone, Copy)]
struct Element {
    array: TypedArray,
    index: usize,
}

impl Element {
    /// <https://tc39.es/ecma262/#sec-validateatomicaccessonintegertypedarray>
    fn of(vm: &mut Vm, call: Call) -> JsResult<Element> {
        let (array, length) = validate(vm, vm.arg(call, 0))?;
        if matches!(
            array.kind(),
            Kind::Uint8ClampedArray | Kind::Float16Array | Kind::Float32Array | Kind::Float64Array
        ) {
            return Err(vm.is_not(array.into(), "an integer typed array"));
        }
        Element::at(vm, call, array, length)
    }

    fn at(vm: &mut Vm, call: Call, array: TypedArray, length: usize) -> JsResult<Element> {
        match vm.to_index(vm.arg(call, 1), "atomic access index")? {
            index if index < length as u64 => Ok(Element { array, index: index as usize }),
            _ => Err(vm.range_error("Invalid atomic access index")),
        }
    }

    fn byte_offset(self) -> usize {
        self.array.byte_offset + self.index * self.array.kind().element_size()
    }

    /// An integer of the element's content type, and its bits.
    fn operand(self, vm: &mut Vm, value: Value) -> JsResult<(Value, u64)> {
        let kind = self.array.kind();
        let value = if kind.holds_bigints() {
            vm.to_bigint(value)?.into()
        } else {
            vm.to_integer_or_infinity(value)?.into()
        };
        let bits = kind.encode(value).expect("it has been converted");
        Ok((value, bits & u64::MAX >> (64 - 8 * kind.element_size())))
    }

    /// Replaces its bits by what `change` gives, if anything, and returns the old ones.
    fn update(self, vm: &mut Vm, change: impl Fn(u64) -> Option<u64>) -> JsResult<u64> {
        checked_length(vm, self.array)?;
        let size = self.array.kind().element_size();
        let old = self.array.buffer.get_mut(vm).update(self.byte_offset(), size, change);
        old.ok_or_else(|| vm.range_error("Invalid atomic access index"))
    }

    /// The same, returning the old value.
    fn exchange(self, vm: &mut Vm, change: impl Fn(u64) -> Option<u64>) -> JsResult<Value> {
        let old = self.update(vm, change)?;
        Ok(self.array.kind().decode(vm, old))
    }
}

fn load(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Element::of(vm, call)?.exchange(vm, |_| None)
}

fn store(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let element = Element::of(vm, call)?;
    let (value, bits) = element.operand(vm, vm.arg(call, 2))?;
    element.update(vm, |_| Some(bits))?;
    Ok(value)
}

/// <https://tc39.es/ecma262/#sec-atomicreadmodifywrite>
fn modify(vm: &mut Vm, call: Call, operation: fn(u64, u64) -> u64) -> JsResult<Value> {
    let element = Element::of(vm, call)?;
    let (_, operand) = element.operand(vm, vm.arg(call, 2))?;
    element.exchange(vm, |old| Some(operation(old, operand)))
}

fn compare_exchange(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let element = Element::of(vm, call)?;
    let (_, expected) = element.operand(vm, vm.arg(call, 2))?;
    let (_, replacement) = element.operand(vm, vm.arg(call, 3))?;
    element.exchange(vm, |old| (old == expected).then_some(replacement))
}

fn is_lock_free(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok([1.0, 2.0, 4.0, 8.0].contains(&vm.to_integer_or_infinity(vm.arg(call, 0))?).into())
}

fn pause(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let count = vm.arg(call, 0);
    if !count.is_undefined() && count.as_number().is_none_or(|count| count.fract() != 0.0) {
        return Err(vm.is_not(count, "an integer"));
    }
    std::hint::spin_loop();
    Ok(Value::UNDEFINED)
}

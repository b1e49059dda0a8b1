//! Call caches: a site that has called a native goes straight to its function, and runs the hottest inline.
//!
//! An inlined built-in has no frame. That cannot show in a trace, since the inlined cases neither throw nor call.

use super::calls::{TailCall, TailCallMethod};
use super::*;
use crate::heap::Kind;
use crate::value::number;
use crate::vm::interpreter::frame::{Resume, flag};
use crate::vm::{Call, Inline, Native, Role};

#[inline(always)]
pub(super) fn is_inline(callee: Value, inline: Inline) -> Option<()> {
    (native_of(callee)?.inline == inline).then_some(())
}

/// What a native calls. Leaving out the one with `[[IsHTMLDDA]]` makes the test of its kind a single comparison.
#[inline(always)]
fn native_of(callee: Value) -> Option<&'static Native> {
    Some(callee.as_object().filter(|callee| callee.kind() == Kind::Native)?.as_native()?.native())
}

#[cold]
#[inline(never)]
fn finish_unusually(vm: &mut Vm, result: Value) {
    vm.failure = vm.finish_native(result).err();
}

impl<T> Machine<'_, T> {
    #[inline(always)]
    fn call_native(
        &mut self,
        native: &Native,
        window: Reg,
        argc: u16,
        dst: Reg,
        flags: u8,
    ) -> Option<Next> {
        self.call_native_at(native, self.base.at(window), argc, dst, flags)
    }

    #[inline(always)]
    pub(super) fn call_native_at(
        &mut self,
        native: &Native,
        window: Base,
        argc: u16,
        dst: Reg,
        flags: u8,
    ) -> Option<Next> {
        let offset =
            self.push_frame(window, argc.into(), || Resume::to(dst).with(flag::NATIVE | flags));
        let call = Call::new(offset, argc.into(), flags != 0);
        match (native.function)(self.vm, call) {
            Ok(result) if !result.is_signal() && !cfg!(feature = "gc-stress") => {
                self.pop_frame();
                return self.put_new(dst, result);
            }
            Ok(result) => finish_unusually(self.vm, result),
            Err(thrown) => {
                std::hint::cold_path();
                self.vm.failure = Some(thrown);
            }
        }
        Some(Next::DRIVER)
    }
}

impl Machine<'_, op::CallMethod> {
    /// The receiver and the first argument, if the callee is that built-in.
    #[inline(always)]
    fn inlined(&self, op: &op::CallMethod, inline: Inline) -> Option<(Value, Value)> {
        is_inline(self.input(&op.window), inline)
            .map(|()| (self.get_after(op.window, 1), self.get_after(op.window, 2)))
    }

    #[inline(always)]
    fn two_ints(&self, op: &op::CallMethod, inline: Inline) -> Option<(i32, i32)> {
        self.inlined(op, inline)?.1.both_ints(self.get_after(op.window, 3))
    }

    #[inline(always)]
    fn code_unit(&self, op: &op::CallMethod, inline: Inline) -> Option<u16> {
        let (text, index) = self.inlined(op, inline)?;
        text.as_flat_string()?.unit(index.index_or_huge())
    }
}

#[inline(always)]
pub(super) fn plain_array(vm: &Vm, value: Value) -> Option<Object> {
    value
        .as_object()
        .filter(|&array| array.kind() == Kind::Array && super::elements::takes_elements(vm, array))
}

handlers! {
    CallNative(m, op: Call, guarded) else TailCall {
        let callee = m.input(&op.callee);
        let native = native_of(callee)?;
        m.may_push(op.tail)?;
        let window = m.base.at(op.window);
        // SAFETY: the window is in the frame.
        unsafe { window.0.cast::<[Value; 2]>().write([callee, Value::UNDEFINED]) };
        m.call_native_at(native, window, op.argc, op.dst, 0)
    }
    CallNativeMethod(m, op: CallMethod, guarded) else TailCallMethod {
        let native = native_of(m.input(&op.window))?;
        m.may_push(op.tail)?;
        m.call_native(native, op.window, op.argc, op.dst, 0)
    }
    CallFloor(m, op: CallMethod) else CallNativeMethod {
        let value = m.inlined(&op, Inline::Floor)?.1;
        let floor = value.as_int().or_else(|| Some(number::truncate(value.as_double().filter(|&x| x > 0.0 && x < 2e9)?) as i32))?;
        m.put(op.dst, floor)
    }
    CallAbs(m, op: CallMethod) else CallNativeMethod {
        let value = m.inlined(&op, Inline::Abs)?.1;
        let magnitude = match value.as_int() {
            Some(int) => int.checked_abs()?.into(),
            None => Value::unless_nan(value.as_double()?.abs())?,
        };
        m.put(op.dst, magnitude)
    }
    CallSqrt(m, op: CallMethod) else CallNativeMethod { m.put(op.dst, Value::unless_nan(m.inlined(&op, Inline::Sqrt)?.1.as_number()?.sqrt())?) }
    CallMin(m, op: CallMethod) else CallNativeMethod { m.two_ints(&op, Inline::Min).and_then(|(a, b)| m.put(op.dst, a.min(b))) }
    CallMax(m, op: CallMethod) else CallNativeMethod { m.two_ints(&op, Inline::Max).and_then(|(a, b)| m.put(op.dst, a.max(b))) }
    CallImul(m, op: CallMethod) else CallNativeMethod { m.two_ints(&op, Inline::Imul).and_then(|(a, b)| m.put(op.dst, a.wrapping_mul(b))) }
    CallCharCodeAt(m, op: CallMethod) else CallNativeMethod { m.put(op.dst, m.code_unit(&op, Inline::CharCodeAt)?) }
    CallCharAt(m, op: CallMethod) else CallNativeMethod {
        m.put(op.dst, m.vm.strings.known_unit(m.code_unit(&op, Inline::CharAt)?)?)
    }
    CallIsArray(m, op: CallMethod) else CallNativeMethod {
        let object = m.inlined(&op, Inline::IsArray)?.1.as_object();
        let is_array = object.map_or(Some(false), |object| (!object.is_proxy()).then(|| object.is_array()))?;
        m.put(op.dst, is_array)
    }
    CallPush(m, op: CallMethod) else CallNativeMethod {
        let (array, value) = m.inlined(&op, Inline::Push)?;
        let array = plain_array(m.vm, array)?;
        m.append(array, |m| {
            m.set(op.dst, Value::int(array.dense_length() as i32));
            value
        })
    }
    CallPop(m, op: CallMethod) else CallNativeMethod {
        is_inline(m.input(&op.window), Inline::Pop)?;
        let array = plain_array(m.vm, m.get_after(op.window, 1))?;
        let last = (!array.has_spare_storage()).then(|| array.pop_element(m.vm))??;
        m.put(op.dst, last.present().unwrap_or_default())
    }
}

fallbacks! {
    call_native_by_call(m, op: CallMethod, guarded) else CallNativeMethod {
        is_inline(m.input(&op.window), Inline::Call)?;
        let native = native_of(m.get_after(op.window, 1))?;
        m.may_push(op.tail)?;
        m.call_native(native, op.window.plus(1), op.argc - 1, op.dst, 0)
    }
    construct_native(m, op: Construct, guarded) {
        let (callee, new_target) = (m.input(&op.callee), m.get(op.new_target));
        let native = Some(callee.as_native()?.native()).filter(|native| native.role == Role::Constructor)?;
        m.set(op.window, callee);
        m.set(op.window.plus(1), new_target);
        m.call_native(native, op.window, op.argc, op.dst, flag::CONSTRUCT)
    }
}

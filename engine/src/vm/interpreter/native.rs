//! Natives: built-in functions written in Rust.
//!
//! A native is given a [`Call`], which is only an offset and a count, and reads its arguments from the value stack. A
//! slice would dangle when the stack grows.

use super::frame::flag;
use crate::heap::Heap;
use crate::heap::Trace;
use crate::object::{Instance, NativeCell, NativeFields, Object, Payload, Shape};
use crate::snapshot::Saved;
use crate::value::{Str, Value};
use crate::vm::Helper;
use crate::vm::{JsResult, Step, Vm};

pub type NativeFn = fn(&mut Vm, Call) -> JsResult<Value>;
pub type StepFn = fn(&mut Vm, Value) -> JsResult<Option<Value>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace, Saved)]
pub enum Role {
    Method,
    /// It also accepts `new`.
    Constructor,
    Getter,
    Setter,
}

/// Marks a built-in whose common case the interpreter runs in a handler, without calling the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inline {
    None,
    Call,
    Apply,
    Floor,
    Abs,
    Sqrt,
    Min,
    Max,
    Imul,
    CharCodeAt,
    CharAt,
    IsArray,
    Push,
    Pop,
    GeneratorNext,
    /// A `[Symbol.iterator]` method that returns its receiver.
    OwnIterator,
    TypedArrayLength,
}

/// The static description of a native, which its function objects in all realms share.
#[derive(Clone, Copy)]
pub struct Native {
    pub function: NativeFn,
    /// A shortcut for an iterator's `next`, by which `for-of` avoids the call and the result object. Given the
    /// iterator, it returns the next value, a hole at the end, or `None` if `next` has to be called after all.
    pub step: Option<StepFn>,
    /// The function's name, without `get ` or `set `. Traces hide a function whose name starts with `$`.
    pub name: &'static str,
    pub length: u8,
    pub role: Role,
    pub inline: Inline,
}

impl Native {
    pub const fn new(name: &'static str, length: u8, function: NativeFn) -> Native {
        Native { function, step: None, name, length, role: Role::Method, inline: Inline::None }
    }

    pub const fn with_role(self, role: Role) -> Native {
        Native { role, ..self }
    }
}

impl NativeCell {
    /// Makes a function object for `native`, in the realm with the index `realm`.
    pub(in crate::vm) fn of(
        heap: &mut Heap,
        shape: Shape,
        native: &'static Native,
        data: Value,
        realm: Value,
    ) -> NativeCell {
        let description = std::ptr::from_ref(native) as usize;
        // SAFETY: it is the address of a static `Native`.
        unsafe {
            NativeCell::new(heap, shape, NativeFields { description, data, realm: realm.into() })
        }
    }

    #[inline(always)]
    pub fn native(self) -> &'static Native {
        // SAFETY: `of` stored this address.
        unsafe {
            std::hint::assert_unchecked(self.description != 0);
            &*(self.description as *const Native)
        }
    }
}

/// Where a running native's callee, receiver and arguments are in the value stack.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    sp: u32,
    /// The number of arguments. The top bit is set if the native was called with `new`.
    argc: u32,
}

impl Call {
    const CONSTRUCT: u32 = 1 << 31;

    #[inline(always)]
    pub(in crate::vm) fn new(sp: u32, argc: u32, construct: bool) -> Call {
        Call { sp, argc: argc | if construct { Call::CONSTRUCT } else { 0 } }
    }

    #[inline(always)]
    pub fn argc(self) -> usize {
        (self.argc & !Call::CONSTRUCT) as usize
    }

    #[inline(always)]
    pub fn is_construct(self) -> bool {
        self.argc & Call::CONSTRUCT != 0
    }

    #[inline(always)]
    pub(in crate::vm) fn sp(self) -> usize {
        self.sp as usize
    }
}

impl Vm {
    /// One argument, or `undefined` past the last.
    #[inline(always)]
    pub fn arg(&self, call: Call, index: usize) -> Value {
        if index < call.argc() {
            self.stack.values()[call.sp() + 2 + index]
        } else {
            Value::UNDEFINED
        }
    }

    #[inline(always)]
    pub fn args(&self, call: Call) -> &[Value] {
        &self.stack.values()[call.sp() + 2..][..call.argc()]
    }

    /// Like [`Self::arg`], and also checks the limits now and then. Use it in a loop over all the arguments, of which
    /// there may be millions.
    #[inline(always)]
    pub fn counted_arg(&mut self, call: Call, index: usize) -> JsResult<Value> {
        self.work_at(index + 1)?;
        Ok(self.arg(call, index))
    }

    /// The arguments after the first `skip`, and the heap to store them in.
    #[inline(always)]
    pub fn heap_and_rest(&mut self, call: Call, skip: usize) -> (&mut Heap, &[Value]) {
        self.note_work(call.argc());
        let all = &self.stack.values()[call.sp() + 2..][..call.argc()];
        (&mut self.space, &all[skip.min(all.len())..])
    }

    /// The first `N` arguments.
    #[inline(always)]
    pub fn arguments<const N: usize>(&self, call: Call) -> [Value; N] {
        std::array::from_fn(|index| self.arg(call, index))
    }

    /// The receiver; under `new`, the new target.
    #[inline(always)]
    pub fn this(&self, call: Call) -> Value {
        self.stack.values()[call.sp() + 1]
    }

    #[inline]
    pub fn new_target(&self, call: Call) -> Option<Object> {
        self.this(call).as_object().filter(|_| call.is_construct())
    }

    /// The running native's function object. Its `data` is what [`Self::new_native`] was given.
    #[inline]
    pub fn callee(&self, call: Call) -> NativeCell {
        self.stack.values()[call.sp()].as_native().expect("a native is running")
    }

    /// The payload of the running native's `data`, found without any check.
    ///
    /// # Safety
    /// `call` is the running native's, and its data is an instance of `T`.
    #[inline(always)]
    pub unsafe fn native_data<T: Payload>(&self, call: Call) -> *mut T {
        // SAFETY: the caller's promise.
        unsafe {
            let callee = self.stack.values().get_unchecked(call.sp()).cell_unchecked();
            Instance::<T>::from_cell(NativeCell::from_cell(callee).data.cell_unchecked()).as_ptr()
        }
    }

    /// The new target, or a TypeError if the constructor was called without `new`.
    pub fn require_new(&mut self, call: Call) -> JsResult<Object> {
        let name = self.callee(call).native().name;
        self.new_target(call)
            .ok_or_else(|| self.type_error(format_args!("Constructor {name} requires 'new'")))
    }

    /// RequireInternalSlot, on the receiver.
    #[inline(always)]
    pub fn this_instance<T: Payload>(&mut self, call: Call) -> JsResult<Instance<T>> {
        self.this(call).downcast().ok_or_else(|| self.incompatible_receiver(call, T::CLASS))
    }

    #[cold]
    pub fn incompatible_receiver(&mut self, call: Call, class: &str) -> crate::vm::Thrown {
        let (name, this) = (self.callee(call).native().name, self.show(self.this(call)));
        self.type_error(format_args!(
            "Method {class}.prototype.{name} called on incompatible receiver {this}"
        ))
    }

    /// RequireObjectCoercible and ToString, on the receiver.
    #[inline(always)]
    pub fn this_string(&mut self, call: Call) -> JsResult<Str> {
        let this = self.this(call);
        if this.is_nullish() {
            return Err(self.incompatible_receiver(call, "String"));
        }
        self.to_string(this)
    }

    /// Ends the running native with a tail call: `callee` takes over the native's frame, so no native stack is used.
    /// The native must return the result at once.
    pub fn redirect(
        &mut self,
        call: Call,
        callee: Value,
        this: Value,
        arguments: &[Value],
    ) -> JsResult<Value> {
        self.write_window(call.sp(), callee, this, arguments)?;
        Ok(self.redispatch(arguments.len(), false))
    }

    /// Like [`Self::redirect`], with an object's first dense elements as the arguments. To construct, `this` is the new target.
    pub fn redirect_with_list(
        &mut self,
        call: Call,
        callee: Value,
        this: Value,
        (list, count): (Object, usize),
        construct: bool,
    ) -> JsResult<Value> {
        // SAFETY: writing a window neither collects nor changes an object.
        self.write_window(call.sp(), callee, this, &unsafe { list.dense_unchecked() }[..count])?;
        Ok(self.redispatch(count, construct))
    }

    /// Like [`Self::redirect`], with the native's own arguments after the first `skip`.
    pub fn forward(
        &mut self,
        call: Call,
        callee: Value,
        this: Value,
        skip: usize,
    ) -> JsResult<Value> {
        let skip = skip.min(call.argc());
        let window = &mut self.stack.values_mut()[call.sp()..][..2 + call.argc()];
        window.copy_within(2 + skip.., 2);
        (window[0], window[1]) = (callee, this);
        Ok(self.redispatch(call.argc() - skip, false))
    }

    /// Hands the receiver and the arguments on to a self-hosted function, which traces show under the native's name.
    /// Under `new`, its receiver is the new target.
    pub fn continue_in(&mut self, call: Call, function: Helper) -> JsResult<Value> {
        self.stack.values_mut()[call.sp()] = self.under_native_name(call, function);
        Ok(self.redispatch(call.argc(), false))
    }

    /// Like [`Self::continue_in`], with another receiver and other arguments.
    pub fn continue_with(
        &mut self,
        call: Call,
        function: Helper,
        this: Value,
        arguments: &[Value],
    ) -> JsResult<Value> {
        let function = self.under_native_name(call, function);
        self.redirect(call, function, this, arguments)
    }

    fn under_native_name(&mut self, call: Call, helper: Helper) -> Value {
        let (function, native) = (self.hosted(helper), self.callee(call).native());
        if !native.name.starts_with('$') {
            function.code().public.set(Some((native.name, native.length, native.role)));
        }
        function.into()
    }

    /// Ends the running native with the answer of an internal method. If that answer is a call, it becomes a redirect,
    /// so no script runs on the native stack.
    pub fn finish_with(&mut self, call: Call, step: Step) -> JsResult<Value> {
        match step {
            Step::Done(value) => Ok(value),
            Step::Call(pending) if pending.is_setter => {
                let helper = self.hosted(Helper::CallSetter).into();
                self.redirect(call, helper, pending.this, &[pending.callee, pending.arguments()[0]])
            }
            Step::Call(pending) => {
                self.redirect(call, pending.callee, pending.this, pending.arguments())
            }
        }
    }

    fn redispatch(&mut self, argc: usize, construct: bool) -> Value {
        let frame = self.stack.frame_mut();
        frame.argc = argc as u32;
        frame.resume =
            frame.resume.only(!flag::CONSTRUCT).with(if construct { flag::CONSTRUCT } else { 0 });
        Value::REDIRECT
    }
}

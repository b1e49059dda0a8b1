//! Buffers and typed arrays, and the memory that C lends them.

use crate::class::TYPED_ARRAYS;
use crate::context::Context;
use crate::function::produce_from;
use crate::object::class_of;
use crate::pointer::{Opaque, Out, array, store};
use crate::runtime::Runtime;
use crate::value::JSValue;
use cairn::foreign::{Bytes, Loan, Machine, Outcome, Ref, View};
use std::ffi::c_int;
use std::ptr::{NonNull, null_mut};
use std::rc::Rc;

type Realloc = extern "C" fn(&Runtime, Opaque, *mut u8, usize) -> *mut u8;

/// `JSSharedArrayBufferFunctions`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SharedFunctions {
    allocate: Option<extern "C" fn(Opaque, usize) -> *mut u8>,
    free: Option<extern "C" fn(Opaque, *mut u8)>,
    duplicate: Option<extern "C" fn(Opaque, *mut u8)>,
    opaque: Opaque,
}

impl SharedFunctions {
    pub fn can_allocate(self) -> bool {
        self.allocate.is_some()
    }
}

/// Gives C's memory back when it is dropped.
struct Lender {
    runtime: Rc<Runtime>,
    start: *mut u8,
    realloc: (Option<Realloc>, Opaque),
    is_shared: bool,
}

// SAFETY: only the runtime's machine has it, and the two move between threads together.
unsafe impl Send for Lender {}

impl Drop for Lender {
    fn drop(&mut self) {
        let shared = self.runtime.shared_buffers.get();
        self.runtime.without_machine(|| {
            match (shared.free.filter(|_| self.is_shared), self.realloc) {
                _ if self.start.is_null() => {}
                (Some(free), _) => free(shared.opaque, self.start),
                (None, (Some(realloc), opaque)) => {
                    _ = realloc(&self.runtime, opaque, self.start, 0)
                }
                (None, (None, _)) => {}
            }
        });
    }
}

impl Lender {
    /// # Safety
    /// This many bytes are at its start, until it is dropped.
    unsafe fn lend(self, bytes: usize) -> Loan {
        let start = NonNull::new(self.start).unwrap_or(NonNull::<u64>::dangling().cast());
        // SAFETY: the caller's promise.
        unsafe { Loan::new(start, bytes, self) }
    }
}

/// Memory for a `SharedArrayBuffer` that a script makes.
pub fn allocate_shared(runtime: &Runtime, bytes: usize) -> Option<Loan> {
    let SharedFunctions { allocate, opaque, .. } = runtime.shared_buffers.get();
    let start =
        NonNull::new(runtime.without_machine(|| Some(allocate?(opaque, bytes.max(1))))?)?.as_ptr();
    let lender =
        Lender { runtime: runtime.share(), start, realloc: (None, opaque), is_shared: true };
    // SAFETY: C has just allocated them.
    unsafe {
        start.write_bytes(0, bytes);
        Some(lender.lend(bytes))
    }
}

/// Memory of C's that is to be a buffer's.
pub struct Offer {
    pub start: *mut u8,
    pub length: usize,
    /// With one, the buffer can be resized.
    pub maximum: Option<usize>,
    pub realloc: (Option<Realloc>, Opaque),
    pub is_shared: bool,
}

impl Offer {
    /// If this fails, the memory is still C's.
    ///
    /// # Safety
    /// It has its length, or if it is shared its maximum.
    pub unsafe fn accept(self, context: &Context, machine: &mut Machine) -> Outcome<Ref> {
        let Offer { mut start, length, maximum, realloc, is_shared } = self;
        let (runtime, capacity) = (&*context.runtime, maximum.unwrap_or(length));
        if capacity < length || capacity as u64 > Loan::MAX_BYTES {
            return Err(machine.range_error("invalid array buffer length"));
        } else if start.is_null() && (length > 0 || is_shared && capacity > 0) {
            return Err(machine.type_error("The memory for an ArrayBuffer is null"));
        }
        let shared = runtime.shared_buffers.get();
        if let Some(duplicate) = shared.duplicate.filter(|_| is_shared && !start.is_null()) {
            runtime.without_machine(|| duplicate(shared.opaque, start));
        } else if !is_shared && capacity > length {
            // A buffer's bytes never move, so it gets all its room now.
            let (Some(realloc), opaque) = realloc else {
                return Err(machine.type_error("A resizable ArrayBuffer needs a realloc function"));
            };
            start = runtime.without_machine(|| realloc(runtime, opaque, start, capacity));
            if start.is_null() {
                return Err(machine.range_error("Array buffer allocation failed"));
            }
        }
        if realloc.0.is_some() {
            context.note_finalizer();
        }
        // SAFETY: the caller's promise, or `realloc`'s.
        let loan = unsafe {
            Lender { runtime: runtime.share(), start, realloc, is_shared }.lend(capacity)
        };
        Ok(machine.new_buffer(loan, maximum.map(|_| length), is_shared))
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetSharedArrayBufferFunctions(runtime: &Runtime, functions: &SharedFunctions) {
    runtime.shared_buffers.set(*functions);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewArrayBuffer(
    context: &Context,
    start: *mut u8,
    length: usize,
    maximum: usize,
    realloc: Option<Realloc>,
    opaque: Opaque,
    is_shared: bool,
) -> JSValue {
    let (maximum, realloc) = ((maximum > 0).then_some(maximum), (realloc, opaque));
    // SAFETY: C's promise.
    context.produce(|it| unsafe {
        Offer { start, length, maximum, realloc, is_shared }.accept(context, it)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewArrayBufferCopy(
    context: &Context,
    start: *const u8,
    length: usize,
) -> JSValue {
    context.produce(|machine| {
        machine.retrying(|machine| match start.is_null() {
            true => context.construct_builtin(machine, "ArrayBuffer", &[(length as f64).into()]),
            // SAFETY: C's promise.
            false => machine.copy_buffer(unsafe { array(start, length) }),
        })
    })
}

/// It consumes the buffer.
fn view_as_bytes(context: &Context, buffer: JSValue) -> JSValue {
    let _buffer = context.consume(buffer);
    context.produce(|machine| {
        let buffer = context.operand(machine, buffer)?;
        context.construct_builtin(machine, "Uint8Array", &[buffer])
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewUint8Array(
    context: &Context,
    start: *mut u8,
    length: usize,
    realloc: Option<Realloc>,
    opaque: Opaque,
    is_shared: bool,
) -> JSValue {
    // SAFETY: C's promise.
    view_as_bytes(context, unsafe {
        JS_NewArrayBuffer(context, start, length, 0, realloc, opaque, is_shared)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewUint8ArrayCopy(
    context: &Context,
    start: *const u8,
    length: usize,
) -> JSValue {
    // SAFETY: C's promise.
    view_as_bytes(context, unsafe { JS_NewArrayBufferCopy(context, start, length) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewTypedArray(
    context: &Context,
    count: c_int,
    arguments: *const JSValue,
    kind: c_int,
) -> JSValue {
    let construct = |machine: &mut Machine, arguments: &[Ref]| match TYPED_ARRAYS.get(kind as usize)
    {
        Some(name) => context.construct_builtin(machine, name, arguments),
        None => Err(machine.range_error("invalid typed array type")),
    };
    // SAFETY: C's promise.
    unsafe { produce_from(context, (count, arguments), construct) }
}

#[unsafe(no_mangle)]
extern "C" fn JS_DetachArrayBuffer(context: &Context, buffer: JSValue) {
    context.runtime.with_machine(|machine| machine.detach(buffer.get()));
}

/// The start and the length of a buffer that is not detached.
fn span_of(machine: &mut Machine, buffer: Ref) -> Outcome<(*mut u8, usize)> {
    match buffer.bytes() {
        Some(Bytes { start: Some(start), length, .. }) => Ok((start.as_ptr(), length)),
        Some(_) => Err(machine.type_error("ArrayBuffer is detached")),
        None => Err(machine.type_error("ArrayBuffer object expected")),
    }
}

/// What a typed array views, and its length in bytes.
fn view_of(machine: &mut Machine, value: JSValue) -> Outcome<(View, usize)> {
    let view = machine.view(value.get()).ok_or_else(|| machine.type_error("not a TypedArray"))?;
    Ok((view, view.length.ok_or_else(|| machine.type_error("ArrayBuffer is detached or resized"))?))
}

fn give_span(length: Out<'_, usize>, span: Option<(*mut u8, usize)>) -> *mut u8 {
    store(length, span.map_or(0, |span| span.1));
    span.map_or(null_mut(), |span| span.0)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetArrayBuffer(
    context: &Context,
    length: Out<'_, usize>,
    buffer: JSValue,
) -> *mut u8 {
    give_span(length, context.enter_at_once(|machine| span_of(machine, buffer.get()).map(Some)))
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetUint8Array(
    context: &Context,
    length: Out<'_, usize>,
    value: JSValue,
) -> *mut u8 {
    let span = context.enter_at_once(|machine| {
        let (view, length) = view_of(machine, value)?;
        if !matches!(class_of(value), Some("Uint8Array" | "Uint8ClampedArray")) {
            return Err(machine.type_error("not a Uint8Array"));
        }
        Ok(Some((span_of(machine, view.buffer)?.0.wrapping_add(view.offset), length)))
    });
    give_span(length, span)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetTypedArrayBuffer(
    context: &Context,
    value: JSValue,
    offset: Out<'_, usize>,
    length: Out<'_, usize>,
    element_size: Out<'_, usize>,
) -> JSValue {
    context.produce(|machine| {
        let (view, bytes) = view_of(machine, value)?;
        store(offset, view.offset);
        store(length, bytes);
        store(element_size, view.element_size);
        Ok(view.buffer)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetTypedArrayType(value: JSValue) -> c_int {
    let kind =
        class_of(value).and_then(|class| TYPED_ARRAYS.iter().position(|&name| name == class));
    kind.map_or(-1, |kind| kind as c_int)
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsImmutableArrayBuffer(buffer: JSValue) -> c_int {
    buffer
        .get()
        .bytes()
        .filter(|bytes| !bytes.is_shared)
        .map_or(-1, |bytes| bytes.is_read_only.into())
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetImmutableArrayBuffer(buffer: JSValue, is_immutable: bool) -> c_int {
    if buffer.get().set_read_only(is_immutable) { 0 } else { -1 }
}

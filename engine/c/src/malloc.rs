//! `js_malloc` and its kin: C's own memory, which counts toward the limit.
//!
//! Each block has its size in front of it.

use crate::context::Context;
use crate::error::JS_ThrowOutOfMemory;
use crate::pointer::{CText, Opaque};
use crate::runtime::Runtime;
use cairn::foreign::OutsideMemory;
use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::ptr::null_mut;

/// The room for a block's size, which keeps the alignment of `malloc`.
const HEADER: usize = 16;
/// The engine is told of the total only when that has moved this far.
const STEP: usize = 16 << 10;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct MallocFunctions {
    calloc: extern "C" fn(Opaque, usize, usize) -> Opaque,
    malloc: extern "C" fn(Opaque, usize) -> Opaque,
    free: extern "C" fn(Opaque, Opaque),
    realloc: extern "C" fn(Opaque, Opaque, usize) -> Opaque,
}

pub struct Allocator {
    /// `None` for the C library's.
    functions: Option<MallocFunctions>,
    opaque: Opaque,
    pub blocks: Cell<usize>,
    pub bytes: Cell<usize>,
    pub charged: Cell<usize>,
    charge: RefCell<OutsideMemory>,
}

impl Allocator {
    pub fn new(functions: Option<&MallocFunctions>, opaque: Opaque) -> Allocator {
        let (blocks, bytes, charged, charge) = Default::default();
        Allocator { functions: functions.copied(), opaque, blocks, bytes, charged, charge }
    }

    fn allocate(&self, size: usize, is_zeroed: bool) -> Opaque {
        match (self.functions, is_zeroed) {
            (Some(functions), false) => (functions.malloc)(self.opaque, size),
            (Some(functions), true) => (functions.calloc)(self.opaque, 1, size),
            // SAFETY: any size may be asked for.
            (None, false) => unsafe { libc::malloc(size) },
            // SAFETY: as above.
            (None, true) => unsafe { libc::calloc(1, size) },
        }
    }

    /// Writes the header of a block, which had `old_size` bytes, and gives what follows that.
    ///
    /// # Safety
    /// `start` has room for the header.
    unsafe fn finish(&self, start: Opaque, old_size: usize, size: usize) -> Opaque {
        self.bytes.update(|bytes| bytes.saturating_sub(old_size) + size);
        // SAFETY: the caller's promise.
        unsafe {
            start.cast::<usize>().write(size);
            start.byte_add(HEADER)
        }
    }
}

/// The start of a block's header, and its size.
///
/// # Safety
/// `block` came from this module, and has not been freed.
unsafe fn header_of(block: Opaque) -> (Opaque, usize) {
    // SAFETY: the caller's promise.
    unsafe { (block.byte_sub(HEADER), block.byte_sub(HEADER).cast::<usize>().read()) }
}

impl Runtime {
    /// Whether the limit allows `more` bytes. It collects only if it would otherwise refuse.
    fn has_room_for(&self, more: usize) -> bool {
        let allocator = &self.allocator;
        let wanted = || allocator.bytes.get().saturating_add(more);
        if wanted() > isize::MAX as usize / 2 {
            return false;
        } else if wanted() < allocator.charged.get() + STEP {
            return true;
        }
        let granted = self.with_machine(|machine| {
            let is_granted = machine.charge(&mut allocator.charge.borrow_mut(), wanted()) || {
                self.collect(machine);
                machine.charge(&mut allocator.charge.borrow_mut(), wanted())
            };
            is_granted.then(|| allocator.charged.set(wanted())).is_some()
        });
        granted.unwrap_or(true)
    }

    fn give_back_room(&self) {
        let Allocator { bytes, charged, charge, .. } = &self.allocator;
        if bytes.get() + STEP < charged.get() {
            charge.borrow_mut().shrink_to(bytes.get());
            charged.set(bytes.get());
        }
    }

    fn allocate(&self, size: usize, is_zeroed: bool) -> Opaque {
        if size == 0 || !self.has_room_for(size) {
            return null_mut();
        }
        let start = self.allocator.allocate(HEADER + size, is_zeroed);
        if start.is_null() {
            self.give_back_room();
            return start;
        }
        self.allocator.blocks.update(|blocks| blocks + 1);
        // SAFETY: it was made with room for the header.
        unsafe { self.allocator.finish(start, 0, size) }
    }
}

impl Context {
    /// Throws if a request for some bytes has failed.
    fn checked(&self, block: Opaque, size: usize) -> Opaque {
        if block.is_null() && size > 0 {
            JS_ThrowOutOfMemory(self);
        }
        block
    }

    /// A copy for C to free with `js_free`, or null. It is never null merely for being empty.
    pub fn copy_for_c<T: Copy>(&self, items: &[T]) -> *mut T {
        let block = js_malloc(self, size_of_val(items).max(1)).cast::<T>();
        if !block.is_null() {
            // SAFETY: the block is new, and has this size.
            unsafe { block.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        }
        block
    }
}

#[unsafe(no_mangle)]
extern "C" fn js_malloc_rt(runtime: &Runtime, size: usize) -> Opaque {
    runtime.allocate(size, false)
}

#[unsafe(no_mangle)]
extern "C" fn js_mallocz_rt(runtime: &Runtime, size: usize) -> Opaque {
    runtime.allocate(size, true)
}

#[unsafe(no_mangle)]
extern "C" fn js_calloc_rt(runtime: &Runtime, count: usize, size: usize) -> Opaque {
    runtime.allocate(count.saturating_mul(size), true)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn js_free_rt(runtime: &Runtime, block: Opaque) {
    if block.is_null() {
        return;
    }
    // SAFETY: C's promise.
    let ((start, size), allocator) = (unsafe { header_of(block) }, &runtime.allocator);
    match allocator.functions {
        Some(functions) => (functions.free)(allocator.opaque, start),
        // SAFETY: it came from `malloc`.
        None => unsafe { libc::free(start) },
    }
    // Saturating, since a program may get away with freeing through another runtime.
    allocator.blocks.update(|blocks| blocks.saturating_sub(1));
    allocator.bytes.update(|bytes| bytes.saturating_sub(size));
    runtime.give_back_room();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn js_realloc_rt(runtime: &Runtime, block: Opaque, size: usize) -> Opaque {
    if block.is_null() || size == 0 {
        // SAFETY: C's promise.
        unsafe { js_free_rt(runtime, block) };
        return js_malloc_rt(runtime, size);
    }
    // SAFETY: C's promise.
    let ((start, old_size), allocator) = (unsafe { header_of(block) }, &runtime.allocator);
    if !runtime.has_room_for(size.saturating_sub(old_size)) {
        return null_mut();
    }
    let start = match allocator.functions {
        Some(functions) => (functions.realloc)(allocator.opaque, start, HEADER + size),
        // SAFETY: it came from `malloc`.
        None => unsafe { libc::realloc(start, HEADER + size) },
    };
    // SAFETY: it was made with room for the header.
    let block =
        if start.is_null() { start } else { unsafe { allocator.finish(start, old_size, size) } };
    runtime.give_back_room();
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn js_malloc_usable_size_rt(_: &Runtime, block: Opaque) -> usize {
    // SAFETY: C's promise.
    if block.is_null() { 0 } else { unsafe { header_of(block) }.1 }
}

#[unsafe(no_mangle)]
extern "C" fn js_malloc(context: &Context, size: usize) -> Opaque {
    context.checked(js_malloc_rt(&context.runtime, size), size)
}

#[unsafe(no_mangle)]
extern "C" fn js_mallocz(context: &Context, size: usize) -> Opaque {
    context.checked(js_mallocz_rt(&context.runtime, size), size)
}

#[unsafe(no_mangle)]
extern "C" fn js_calloc(context: &Context, count: usize, size: usize) -> Opaque {
    js_mallocz(context, count.saturating_mul(size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn js_free(context: &Context, block: Opaque) {
    // SAFETY: C's promise.
    unsafe { js_free_rt(&context.runtime, block) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn js_realloc(context: &Context, block: Opaque, size: usize) -> Opaque {
    // SAFETY: C's promise.
    context.checked(unsafe { js_realloc_rt(&context.runtime, block, size) }, size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn js_malloc_usable_size(context: &Context, block: Opaque) -> usize {
    // SAFETY: C's promise.
    unsafe { js_malloc_usable_size_rt(&context.runtime, block) }
}

#[unsafe(no_mangle)]
extern "C" fn js_strdup(context: &Context, text: CText<'_>) -> *mut u8 {
    context.copy_for_c(text.get().unwrap_or_default().to_bytes_with_nul())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn js_strndup(
    context: &Context,
    text: *const c_char,
    length: usize,
) -> *mut c_char {
    // SAFETY: C's promise.
    context.copy_for_c(&[unsafe { crate::pointer::array(text, length) }, &[0]].concat())
}

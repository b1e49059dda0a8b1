//! `JS_WriteObject` and `JS_ReadObject`: the format of [`Bjson`], with compiled code and shared memory as its extensions.
//!
//! An extension's first byte says what it is:
//!
//! | Byte | Then |
//! | --- | --- |
//! | `C`, or `A` for a script compiled as async | What [`Script::to_bytes`] gives |
//! | `S` | The address, length and greatest length of a `SharedArrayBuffer`, each in 8 bytes. They hold only in this process |

use crate::buffer::Offer;
use crate::context::Context;
use crate::eval::Compiled;
use crate::module::Body;
use crate::pointer::{Out, array, store};
use crate::value::JSValue;
use cairn::foreign::{Bytes, Extension, Machine, Outcome, Ref};
use cairn::{Bjson, Script};
use std::ffi::c_int;
use std::ptr::null_mut;

/// `JS_WRITE_OBJ_…` and `JS_READ_OBJ_…`
mod flag {
    use std::ffi::c_int;

    pub const BYTECODE: c_int = 1 << 0;
    pub const SHARED: c_int = 1 << 2;
    pub const REFERENCE: c_int = 1 << 3;
    pub const STRIP_SOURCE: c_int = 1 << 4;
    pub const STRIP_DEBUG: c_int = 1 << 5;
}

/// The greatest length of a buffer that cannot grow.
const FIXED: u64 = u64::MAX;

/// `JSSABTab`.
#[repr(C)]
struct SharedTable {
    addresses: *mut *mut u8,
    count: usize,
}

struct Extras<'a> {
    context: &'a Context,
    flags: c_int,
    /// The memory of each `SharedArrayBuffer` so far.
    shared: Vec<*mut u8>,
}

impl Extras<'_> {
    fn has(&self, bits: c_int) -> bool {
        self.flags & bits != 0
    }

    fn format(&self) -> Bjson {
        Bjson::new().references(self.has(flag::REFERENCE)).for_code(self.has(flag::BYTECODE))
    }

    /// Returns false if there is no memory for the table.
    fn report_shared(&self, out: Out<'_, SharedTable>) -> bool {
        let count = if out.is_some() { self.shared.len() } else { 0 };
        let addresses = if count > 0 { self.context.copy_for_c(&self.shared) } else { null_mut() };
        store(out, SharedTable { addresses, count: if addresses.is_null() { 0 } else { count } });
        count == 0 || !addresses.is_null()
    }
}

impl Extension for Extras<'_> {
    fn write(&mut self, _: &mut Machine, object: Ref) -> Outcome<Option<Vec<u8>>> {
        if let Some(Bytes { start: Some(start), length, maximum, .. }) =
            object.bytes().filter(|_| self.has(flag::SHARED))
        {
            self.shared.push(start.as_ptr());
            let address = start.as_ptr().expose_provenance();
            let words = [address as u64, length as u64, maximum.map_or(FIXED, |it| it as u64)];
            return Ok(Some([b"S", words.map(u64::to_le_bytes).as_flattened()].concat()));
        }
        let (script, is_async) = match object.contents().filter(|_| self.has(flag::BYTECODE)) {
            Some(Compiled::Script { script, is_async }) => (script, *is_async),
            Some(Compiled::Module(module)) if let Body::Source { script, .. } = &module.body => {
                (script, false)
            }
            _ => return Ok(None),
        };
        let is_stripped = self.has(flag::STRIP_SOURCE | flag::STRIP_DEBUG);
        let code = if is_stripped { script.to_bytes_without_source() } else { script.to_bytes() };
        Ok(Some([if is_async { b"A" } else { b"C" }, &*code].concat()))
    }

    fn read(&mut self, machine: &mut Machine, bytes: &[u8]) -> Outcome<Ref> {
        match bytes {
            [kind @ (b'A' | b'C'), code @ ..] if self.has(flag::BYTECODE) => {
                // SAFETY: with this flag C vouches for the bytes.
                let script = unsafe { Script::from_bytes(code) }
                    .map_err(|error| machine.syntax_error(error))?;
                self.context.adopt(machine, script, *kind == b'A')
            }
            [b'A' | b'C', ..] => Err(machine.syntax_error("no bytecode allowed")),
            [b'S', words @ ..]
                if let (&[address, length, maximum], true) =
                    (words.as_chunks().0, self.has(flag::SHARED)) =>
            {
                let [address, length, maximum] = [address, length, maximum].map(u64::from_le_bytes);
                let start = std::ptr::with_exposed_provenance_mut(address as usize);
                let (length, maximum) =
                    (length as usize, (maximum != FIXED).then_some(maximum as usize));
                self.shared.push(start);
                let offer =
                    Offer { start, length, maximum, realloc: (None, null_mut()), is_shared: true };
                // SAFETY: with this flag C vouches that the memory is still there.
                unsafe { offer.accept(self.context, machine) }
            }
            _ => Err(machine.syntax_error("no SharedArrayBuffer allowed")),
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_WriteObject2(
    context: &Context,
    length: Out<'_, usize>,
    value: JSValue,
    flags: c_int,
    shared: Out<'_, SharedTable>,
) -> *mut u8 {
    let mut extras = Extras { context, flags, shared: Vec::new() };
    let bytes = context.enter(|machine| {
        let value = context.operand(machine, value)?;
        machine.write_bjson(value, extras.format(), &mut extras).map(Some)
    });
    let mut copy = bytes.as_ref().map_or(null_mut(), |bytes| context.copy_for_c(bytes));
    if copy.is_null() {
        extras.shared.clear();
    }
    if !extras.report_shared(shared) {
        // SAFETY: it has just been allocated.
        unsafe { crate::malloc::js_free(context, std::mem::take(&mut copy).cast()) };
    }
    store(length, bytes.filter(|_| !copy.is_null()).map_or(0, |bytes| bytes.len()));
    copy
}

#[unsafe(no_mangle)]
extern "C" fn JS_WriteObject(
    context: &Context,
    length: Out<'_, usize>,
    value: JSValue,
    flags: c_int,
) -> *mut u8 {
    JS_WriteObject2(context, length, value, flags, None)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_ReadObject2(
    context: &Context,
    bytes: *const u8,
    length: usize,
    flags: c_int,
    shared: Out<'_, SharedTable>,
) -> JSValue {
    let mut extras = Extras { context, flags, shared: Vec::new() };
    // SAFETY: C's promise.
    let bytes = unsafe { array(bytes, length) };
    let value = context.produce(|machine| machine.read_bjson(bytes, extras.format(), &mut extras));
    if extras.report_shared(shared) {
        return value;
    }
    drop(context.consume(value));
    JSValue::EXCEPTION
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_ReadObject(
    context: &Context,
    bytes: *const u8,
    length: usize,
    flags: c_int,
) -> JSValue {
    // SAFETY: C's promise.
    unsafe { JS_ReadObject2(context, bytes, length, flags, None) }
}

//! `JSValue`, and the counting of references to one.
//!
//! A `JSValue` that names a cell holds its address, so two of them compare as they do in QuickJS. Its count is kept apart, in
//! the runtime's [`Ledger`].

use crate::context::Context;
use crate::eval::Compiled;
use crate::runtime::Runtime;
use cairn::foreign::{Ledger, Ref, Sort, Unpacked};
use std::ops::Deref;

/// The tags of cells are negative.
pub mod tag {
    pub const BIG_INT: i64 = -9;
    pub const SYMBOL: i64 = -8;
    pub const STRING: i64 = -7;
    pub const MODULE: i64 = -3;
    pub const FUNCTION_BYTECODE: i64 = -2;
    pub const OBJECT: i64 = -1;
    pub const INT: i64 = 0;
    pub const BOOL: i64 = 1;
    pub const NULL: i64 = 2;
    pub const UNDEFINED: i64 = 3;
    pub const UNINITIALIZED: i64 = 4;
    pub const EXCEPTION: i64 = 6;
    pub const FLOAT64: i64 = 8;
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct JSValue {
    pub bits: u64,
    pub tag: i64,
}

impl JSValue {
    pub const UNDEFINED: JSValue = JSValue { bits: 0, tag: tag::UNDEFINED };
    pub const UNINITIALIZED: JSValue = JSValue { bits: 0, tag: tag::UNINITIALIZED };
    pub const EXCEPTION: JSValue = JSValue { bits: 0, tag: tag::EXCEPTION };

    /// It has no count of its own.
    #[inline(always)]
    pub fn of(value: Ref) -> JSValue {
        let (bits, tag) = match value.unpack() {
            Unpacked::Int(int) => ((int as u32).into(), tag::INT),
            Unpacked::Undefined => (0, tag::UNDEFINED),
            Unpacked::Null => (0, tag::NULL),
            Unpacked::Bool(boolean) => (boolean.into(), tag::BOOL),
            Unpacked::Float(float) => (float.to_bits(), tag::FLOAT64),
            // Compiled code keeps its tag even if it has passed through a script.
            Unpacked::Cell(Sort::Object, address) if value.has_plain_contents::<Compiled>() => {
                (address as u64, Compiled::tag_of(value))
            }
            Unpacked::Cell(Sort::Object, address) => (address as u64, tag::OBJECT),
            Unpacked::Cell(Sort::String, address) => (address as u64, tag::STRING),
            Unpacked::Cell(Sort::Symbol, address) => (address as u64, tag::SYMBOL),
            Unpacked::Cell(Sort::BigInt, address) => (address as u64, tag::BIG_INT),
        };
        JSValue { bits, tag }
    }

    /// The same for a value that is known to be an object, and no compiled code.
    #[inline(always)]
    pub fn of_object(object: Ref) -> JSValue {
        JSValue { bits: object.address() as u64, tag: tag::OBJECT }
    }

    /// It has a count, which passes to whoever is given it.
    #[inline(always)]
    pub fn owning(ledger: &Ledger, value: Ref) -> JSValue {
        let converted = JSValue::of(value);
        if converted.tag < 0 {
            ledger.retain(value);
        }
        converted
    }

    /// What is no value of the language, such as `JS_EXCEPTION`, gives `undefined`.
    #[inline(always)]
    pub fn get(self) -> Ref {
        if self.tag == tag::INT {
            return (self.bits as i32).into();
        } else if let Some(object) = self.object() {
            return object;
        } else if self.tag == tag::UNDEFINED {
            return Ref::UNDEFINED;
        }
        std::hint::cold_path();
        match self.tag {
            tag::FLOAT64 => f64::from_bits(self.bits).into(),
            tag::BOOL => (self.bits as u32 != 0).into(),
            tag::NULL => Ref::NULL,
            _ => self.cell().unwrap_or(Ref::UNDEFINED),
        }
    }

    #[inline(always)]
    pub fn object(self) -> Option<Ref> {
        (self.tag == tag::OBJECT).then(|| self.cell_of(Sort::Object))
    }

    #[inline(always)]
    pub fn cell(self) -> Option<Ref> {
        if self.tag >= 0 {
            return None;
        }
        let sort = if self.tag >= tag::MODULE { Sort::Object } else { Sort::String };
        if self.tag >= tag::STRING {
            return Some(self.cell_of(sort));
        }
        std::hint::cold_path();
        Some(self.cell_of(if self.tag == tag::SYMBOL { Sort::Symbol } else { Sort::BigInt }))
    }

    #[inline(always)]
    fn cell_of(self, sort: Sort) -> Ref {
        // SAFETY: C has the value from `of`, which gave this sort its tag.
        unsafe { Ref::from_address(sort, self.bits as usize) }
    }

    #[inline(always)]
    pub fn is_exception(self) -> bool {
        self.tag == tag::EXCEPTION
    }
}

/// Keeps a value alive until it is dropped.
pub struct Held<'a>(&'a Ledger, Ref);

impl Deref for Held<'_> {
    type Target = Ref;

    #[inline(always)]
    fn deref(&self) -> &Ref {
        &self.1
    }
}

impl Drop for Held<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.release(self.1);
    }
}

impl Context {
    /// For a value that Rust needs across something that may collect.
    #[inline(always)]
    pub fn hold(&self, value: Ref) -> Held<'_> {
        self.ledger.retain(value);
        Held(&self.ledger, value)
    }

    /// Takes over the count of a value that C gives away.
    #[inline(always)]
    pub fn consume(&self, value: JSValue) -> Held<'_> {
        Held(&self.ledger, value.get())
    }

    /// For a value that C is to free.
    #[inline(always)]
    pub fn give(&self, value: Ref) -> JSValue {
        JSValue::owning(&self.ledger, value)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_FreeValue(context: &Context, value: JSValue) {
    value.cell().inspect(|&cell| context.ledger.release(cell));
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_FreeValueRT(runtime: &Runtime, value: JSValue) {
    value.cell().inspect(|&cell| runtime.ledger.release(cell));
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_DupValue(context: &Context, value: JSValue) -> JSValue {
    value.cell().inspect(|&cell| context.ledger.retain(cell));
    value
}

#[unsafe(no_mangle)]
extern "C" fn JS_DupValueRT(runtime: &Runtime, value: JSValue) -> JSValue {
    value.cell().inspect(|&cell| runtime.ledger.retain(cell));
    value
}

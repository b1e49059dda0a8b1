//! The header that starts every cell, and an untyped pointer to one.
//!
//! **The one rule that the types do not enforce:** a pointer to a cell, in any handle or value, belongs to its own
//! engine and is valid only until the next safepoint. The `gc-stress` feature checks this.
//!
//! Collections happen only at safepoints, and allocating is not one. Calling a script by `Vm::call` is safe too, since
//! every cell that exists then is kept until the call returns.

use super::Trace;
use std::cell::Cell;
use std::ptr::NonNull;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        /// What a cell is. The order matters, since kinds are tested by range.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Trace)]
        #[repr(u8)]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            /// Its stable name. Its number may change between releases.
            pub fn name(self) -> &'static str {
                match self {
                    $(Kind::$kind => stringify!($kind),)*
                }
            }
        }
    };
}

kinds! {
    /// Storage for an object's slots or elements. The object traces the contents.
    Raw,
    BigInt,
    /// The code units of flattened strings, with room to append.
    TextBuffer,
    String,
    Rope,
    /// A Rust value that is not an object, such as a symbol or a function's code.
    Record,
    Scope,
    Shape,
    Table,
    Accessor,

    /// An object with nothing but properties and elements.
    Object,
    /// An array whose `length` is that of its dense elements.
    Array,
    /// An array whose `length` is a property of its own.
    SparseArray,
    /// An object that also holds a Rust value.
    Payload,
    Proxy,
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float16Array,
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,

    Function,
    Native,
    /// A native with the `[[IsHTMLDDA]]` slot.
    Undetectable,
    Bound,
    CallableProxy,
}

/// Bits of [`Header::flags`]. The heap owns the first three, and objects the rest.
pub mod flag {
    /// No minor collection will free it.
    pub const OLD: u8 = 1;
    /// Old and not yet remembered, so a store into it must go through the write barrier.
    pub const BARRIER: u8 = 1 << 1;
    pub const LARGE: u8 = 1 << 2;
    /// Its dense elements, and an array's length, are read-only.
    pub const FROZEN: u8 = 1 << 3;
    /// Its dense elements are not configurable.
    pub const SEALED: u8 = 1 << 4;
    pub const NOT_EXTENSIBLE: u8 = 1 << 5;
    /// It may have indexed properties besides its dense elements: keyed ones in its shape, or ones that it computes.
    pub const ODD_ELEMENTS: u8 = 1 << 6;
    /// It has been used as a prototype, so caches may depend on it without checking its shape.
    pub const PROTOTYPE: u8 = 1 << 7;
}

#[derive(Trace)]
#[repr(C, align(8))]
pub struct Header {
    pub(in crate::cells) kind: Cell<Kind>,
    pub(in crate::cells) flags: Cell<u8>,
    /// An object's slot capacity, a string's traits, or a BigInt's sign.
    pub(in crate::cells) extra: Cell<u16>,
    /// In elements, code units, digits, slots or entries, as the kind has it.
    pub(in crate::cells) length: Cell<u32>,
}

impl Header {
    #[inline(always)]
    pub(in crate::cells) fn new(kind: Kind, extra: u16, length: u32) -> Header {
        Header { kind: kind.into(), flags: 0.into(), extra: extra.into(), length: length.into() }
    }

    #[inline(always)]
    pub fn has(&self, flags: u8) -> bool {
        self.flags.get() & flags != 0
    }

    #[inline(always)]
    pub(in crate::cells) fn set(&self, flags: u8) {
        self.flags.set(self.flags.get() | flags);
    }

    #[inline(always)]
    pub(in crate::cells) fn clear(&self, flags: u8) {
        self.flags.set(self.flags.get() & !flags);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct CellPtr(NonNull<Header>);

impl CellPtr {
    /// # Safety
    /// `address` is that of a live cell, or of one about to be initialised.
    #[inline(always)]
    pub unsafe fn at(address: usize) -> CellPtr {
        // SAFETY: no cell lives at 0.
        CellPtr(unsafe { NonNull::new_unchecked(address as *mut Header) })
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub(in crate::cells) fn header(&self) -> &Header {
        // SAFETY: see the module's invariant.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.header().kind.get()
    }

    #[inline(always)]
    pub fn is_old(self) -> bool {
        self.header().has(flag::OLD)
    }

    /// The `length` in its header.
    #[inline(always)]
    pub fn length(self) -> u32 {
        self.header().length.get()
    }

    /// Whether a store into it has to go through the write barrier.
    #[inline(always)]
    pub fn needs_barrier(self) -> bool {
        self.header().has(flag::BARRIER)
    }

    /// The address `offset` bytes into the cell.
    #[inline(always)]
    pub(in crate::cells) fn field<T>(self, offset: usize) -> *mut T {
        self.0.as_ptr().cast::<u8>().wrapping_add(offset).cast()
    }
}

/// Declares a `Copy` handle to a cell with the layout `$layout`, which it dereferences to.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident => $layout:ty $(, at $offset:expr)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name($crate::heap::CellPtr);

        #[allow(dead_code, reason = "not every handle needs both")]
        impl $name {
            #[inline(always)]
            pub fn cell(self) -> $crate::heap::CellPtr {
                self.0
            }

            /// # Safety
            /// The cell has this handle's layout.
            #[inline(always)]
            pub unsafe fn from_cell(cell: $crate::heap::CellPtr) -> $name {
                $name(cell)
            }
        }

        impl std::ops::Deref for $name {
            type Target = $layout;

            #[inline(always)]
            fn deref(&self) -> &$layout {
                // SAFETY: the handle was made from a live cell with this layout.
                unsafe { &*self.0.field(0 $(+ $offset)?) }
            }
        }

        $crate::heap::trace_pointer!($name, |handle| Some(handle.0));
    };
}
pub(crate) use handle;

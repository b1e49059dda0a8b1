//! Property keys.

use super::string::traits;
use super::{Atoms, Str, Symbol, SymbolKind, Units, Value};
use crate::heap::{Heap, Refused, Trace};
use std::fmt;

/// A bit in the header's `extra` of an atom or symbol: some cache has looked this key up in a prototype. Only a change
/// to such a key needs to start a new epoch.
const INHERITED: u16 = 1 << 15;

/// A property key: an array index, a symbol, or an atom that does not spell an array index.
///
/// Equal keys have equal bits. Atoms and symbols are made old at once, so storing a key needs no write barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Trace)]
#[repr(transparent)]
pub struct Key(Value);

impl Key {
    /// Equal to no real key.
    pub const NONE: Key = Key(Value::HOLE);

    /// `index` is below `u32::MAX`.
    #[inline(always)]
    pub const fn index(index: u32) -> Key {
        Key(Value::int(index as i32))
    }

    #[inline]
    pub fn from_atom(atom: Str) -> Key {
        debug_assert!(atom.is_atom());
        if atom.has(traits::KEY) {
            Key(atom.into())
        } else {
            atom.units().array_index().map_or(Key::NONE, Key::index)
        }
    }

    #[inline]
    pub fn from_string(heap: &mut Heap, atoms: &mut Atoms, string: Str) -> Result<Key, Refused> {
        Ok(match string.units().array_index() {
            Some(index) => Key::index(index),
            None => Key(atoms.intern(heap, string)?.into()),
        })
    }

    #[inline]
    pub fn from_units(heap: &mut Heap, atoms: &mut Atoms, units: Units<'_>) -> Key {
        match units.array_index() {
            Some(index) => Key::index(index),
            None => Key(atoms.intern_units(heap, units).into()),
        }
    }

    /// A string or symbol as a key, if that is free. `None` for an index, and for a string whose atom is not known yet.
    #[inline(always)]
    pub fn known_name(value: Value) -> Option<Key> {
        match value.as_raw_string() {
            Some(string) if string.has(traits::KEY) => Some(Key(value)),
            Some(string) => {
                let atom = string.as_flat()?.known_atom()?;
                atom.has(traits::KEY).then(|| Key(atom.into()))
            }
            None => value.is_symbol().then_some(Key(value)),
        }
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0.bits()
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(|index| index as u32)
    }

    #[inline(always)]
    pub fn is_index(self) -> bool {
        self.0.is_int()
    }

    #[inline(always)]
    pub fn as_atom(self) -> Option<Str> {
        self.0.as_flat_string()
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    #[inline(always)]
    pub fn is_symbol(self) -> bool {
        self.0.is_symbol()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.kind == SymbolKind::Private)
    }

    /// The key as a value. An index stays a number: `Vm::key_to_value` makes it a string.
    #[inline(always)]
    pub fn value(self) -> Value {
        self.as_index().map_or(self.0, Value::from)
    }

    /// Records that a cache depends on what prototypes have under this key.
    pub fn note_inherited(self) {
        if let Some(cell) = self.0.as_cell() {
            cell.header().extra.update(|extra| extra | INHERITED);
        }
    }

    /// Undoes [`Self::note_inherited`]. A new epoch has just begun, so no cache depends on anything.
    pub(in crate::cells) fn forget_inherited(self) {
        if let Some(cell) = self.0.as_cell() {
            cell.header().extra.update(|extra| extra & !INHERITED);
        }
    }

    pub fn was_inherited(self) -> bool {
        self.0.as_cell().is_some_and(|cell| cell.header().extra.get() & INHERITED != 0)
    }
}

impl From<Symbol> for Key {
    #[inline(always)]
    fn from(symbol: Symbol) -> Key {
        Key(symbol.into())
    }
}

/// As an error message names it.
impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.as_index(), self.as_atom(), self.as_symbol()) {
            (Some(index), ..) => index.fmt(out),
            (_, Some(atom), _) => atom.units().abridged().fmt(out),
            (.., Some(symbol)) => symbol.fmt(out),
            _ => Ok(()),
        }
    }
}

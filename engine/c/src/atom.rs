//! `JSAtom`: a key of a property as a number of 32 bits.
//!
//! With its top bit set it is an array index. Any other is a place in the runtime's table, which has only the keys that C holds.

use crate::context::{Answer, Context};
use crate::pointer::{CText, Out, array, store};
use crate::runtime::Runtime;
use crate::string::{self, new_string};
use crate::value::JSValue;
use cairn::foreign::{Key, Ledger, Machine, Outcome, Ref};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::Cell;
use std::hash::BuildHasher;
use std::ptr::null;

const INDEX_BIT: u32 = 1 << 31;
/// So many idle keys are always tolerated.
const MIN_IDLE: usize = 256;
/// Multiplying by it mixes a word into its top bits.
const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Atom(pub u32);

impl Answer for Atom {
    const FAILURE: Atom = Atom(0);
}

/// A key, and how many references C has to it. A free place has no key.
#[derive(Clone, Copy, Default)]
struct Place(Option<Key>, usize);

/// Each of its keys has one count in the ledger. One that C has let go of is *idle*, and stays for a while, since the same
/// key is often wanted again at once.
#[derive(Default)]
pub struct Atoms {
    /// Atom 1 is the first.
    places: Vec<Place>,
    by_key: FxHashMap<Key, Atom>,
    free: Vec<Atom>,
    idle: usize,
}

impl Atoms {
    /// How many C holds.
    pub fn held(&self) -> usize {
        self.by_key.len() - self.idle
    }

    /// That of an atom which C holds.
    #[inline]
    fn place(&mut self, atom: Atom) -> Option<&mut Place> {
        self.places.get_mut(atom.0.wrapping_sub(1) as usize).filter(|place| place.1 > 0)
    }

    pub fn drop_idle(&mut self, ledger: &Ledger) {
        self.by_key.retain(|key, &mut atom| {
            let place = &mut self.places[atom.0 as usize - 1];
            if place.1 == 0 {
                place.0 = None;
                self.free.push(atom);
                ledger.release(key.value());
            }
            place.1 > 0
        });
        self.idle = 0;
    }

    pub fn release_all(&mut self, ledger: &Ledger) {
        std::mem::take(self).by_key.keys().for_each(|key| ledger.release(key.value()));
    }
}

impl Runtime {
    /// It has a reference of its own.
    pub fn atom(&self, key: Key) -> Atom {
        if let Some(index @ ..INDEX_BIT) = key.as_index() {
            return Atom(INDEX_BIT | index);
        }
        let Atoms { places, by_key, free, idle } = &mut *self.atoms.borrow_mut();
        let atom = *by_key.entry(key).or_insert_with(|| {
            self.ledger.retain(key.value());
            *idle += 1;
            free.pop().unwrap_or_else(|| {
                places.push(Place::default());
                Atom(places.len() as u32)
            })
        });
        let place = &mut places[atom.0 as usize - 1];
        *idle -= usize::from(place.1 == 0);
        *place = Place(Some(key), place.1 + 1);
        atom
    }

    #[inline(always)]
    pub fn known_key(&self, atom: Atom) -> Option<Key> {
        match atom.0.checked_sub(INDEX_BIT) {
            Some(index) => Key::from_index(index),
            None => self.atoms.borrow().places.get(atom.0.wrapping_sub(1) as usize)?.0,
        }
    }

    #[inline(always)]
    pub fn key(&self, machine: &mut Machine, atom: Atom) -> Outcome<Key> {
        self.known_key(atom)
            .ok_or_else(|| machine.type_error("The atom is null, or has been freed"))
    }
}

/// A name of at most 16 bytes: its two ends, which may overlap, and its length.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct ShortName(u64, u64, usize);

impl ShortName {
    #[inline(always)]
    fn of(name: &[u8]) -> Option<ShortName> {
        let (start, end) = match *name {
            [] => return None,
            [first, ..] if name.len() < 4 => {
                (first.into(), u16::from_le_bytes([name[name.len() / 2], *name.last()?]).into())
            }
            _ if name.len() < 8 => (
                u32::from_le_bytes(*name.first_chunk()?).into(),
                u32::from_le_bytes(*name.last_chunk()?).into(),
            ),
            _ => {
                (u64::from_le_bytes(*name.first_chunk()?), u64::from_le_bytes(*name.last_chunk()?))
            }
        };
        (name.len() <= 16).then_some(ShortName(start, end, name.len()))
    }
}

/// The keys of the short names that C has lately spelt out. Each has a count.
pub struct Names([Cell<(ShortName, Option<Key>)>; 64]);

impl Default for Names {
    fn default() -> Names {
        Names(std::array::from_fn(|_| Cell::default()))
    }
}

impl Names {
    #[inline(always)]
    pub fn key(&self, ledger: &Ledger, machine: &mut Machine, name: &[u8]) -> Outcome<Key> {
        let Some(text) = ShortName::of(name) else { return key_of(machine, name) };
        let place = &self.0[((text.0 ^ text.1 << 1).wrapping_mul(GOLDEN_RATIO) >> 58) as usize];
        match place.get() {
            (known, Some(key)) if known == text => Ok(key),
            (_, old) => key_of(machine, name).inspect(|&key| {
                old.inspect(|old| ledger.release(old.value()));
                ledger.retain(key.value());
                place.set((text, Some(key)));
            }),
        }
    }

    pub fn clear(&self, ledger: &Ledger) {
        self.0
            .iter()
            .filter_map(|place| place.take().1)
            .for_each(|key| ledger.release(key.value()));
    }
}

/// The atoms that have lately been passed to exotic methods. Each has a reference.
#[derive(Default)]
pub struct LentAtoms([Cell<Option<(Key, Atom)>>; 32]);

impl LentAtoms {
    /// Runs `work` with the key's atom. That is out of its place meanwhile, so that no nested call can free it.
    #[inline(always)]
    pub fn with<T>(&self, runtime: &Runtime, key: Key, work: impl FnOnce(Atom) -> T) -> T {
        let place = &self.0[FxBuildHasher.hash_one(key) as usize % self.0.len()];
        let atom = match place.take() {
            Some((known, atom)) if known == key => atom,
            other => {
                std::hint::cold_path();
                other.inspect(|&(_, atom)| JS_FreeAtomRT(runtime, atom));
                runtime.atom(key)
            }
        };
        let result = work(atom);
        place.replace(Some((key, atom))).inspect(|&(_, nested)| JS_FreeAtomRT(runtime, nested));
        result
    }

    pub fn clear(&self, runtime: &Runtime) {
        self.0.iter().filter_map(Cell::take).for_each(|(_, atom)| JS_FreeAtomRT(runtime, atom));
    }
}

/// The key whose text is this UTF-8.
#[inline]
pub fn key_of(machine: &mut Machine, name: impl AsRef<[u8]>) -> Outcome<Key> {
    string::decode(name.as_ref(), |text| machine.key_of_text(text))
}

/// Its text, which for a symbol is the description.
fn text_of(context: &Context, machine: &mut Machine, atom: Atom) -> Outcome<Ref> {
    let key = context.runtime.key(machine, atom)?;
    let name = machine.key_name(key);
    if JSValue::of(name).tag == crate::value::tag::SYMBOL {
        return name.description().map_or_else(|| new_string(machine, ""), Ok);
    }
    Ok(name)
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewAtom(context: &Context, name: CText<'_>) -> Atom {
    context.enter(|machine| Ok(context.runtime.atom(key_of(machine, name.bytes())?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewAtomLen(context: &Context, name: *const u8, length: usize) -> Atom {
    // SAFETY: C's promise.
    let name = unsafe { array(name, length) };
    context.enter(|machine| Ok(context.runtime.atom(key_of(machine, name)?)))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewAtomUInt32(context: &Context, index: u32) -> Atom {
    JS_ValueToAtom(context, JSValue::of(f64::from(index).into()))
}

#[unsafe(no_mangle)]
extern "C" fn JS_ValueToAtom(context: &Context, value: JSValue) -> Atom {
    context.enter(|machine| {
        let value = context.operand(machine, value)?;
        Ok(context.runtime.atom(machine.key(value)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_DupAtomRT(runtime: &Runtime, atom: Atom) -> Atom {
    if let Some(place) = runtime.atoms.borrow_mut().place(atom) {
        place.1 += 1;
    }
    atom
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_FreeAtomRT(runtime: &Runtime, atom: Atom) {
    let mut atoms = runtime.atoms.borrow_mut();
    let Some(place) = atoms.place(atom) else { return };
    place.1 -= 1;
    let is_idle = place.1 == 0;
    atoms.idle += usize::from(is_idle);
    if atoms.idle > MIN_IDLE.max(atoms.by_key.capacity() / 2) {
        atoms.drop_idle(&runtime.ledger);
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_DupAtom(context: &Context, atom: Atom) -> Atom {
    JS_DupAtomRT(&context.runtime, atom)
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_FreeAtom(context: &Context, atom: Atom) {
    JS_FreeAtomRT(&context.runtime, atom);
}

#[unsafe(no_mangle)]
extern "C" fn JS_AtomToValue(context: &Context, atom: Atom) -> JSValue {
    context.produce(|machine| context.runtime.key(machine, atom).map(|key| machine.key_name(key)))
}

#[unsafe(no_mangle)]
extern "C" fn JS_AtomToString(context: &Context, atom: Atom) -> JSValue {
    context.produce(|machine| text_of(context, machine, atom))
}

#[unsafe(no_mangle)]
extern "C" fn JS_AtomToCStringLen(
    context: &Context,
    length: Out<'_, usize>,
    atom: Atom,
) -> *const u8 {
    let copied = context.enter(|machine| {
        let name = text_of(context, machine, atom)?;
        Ok(Some(context.runtime.strings.utf8(machine.text(name)?.1, false)))
    });
    store(length, copied.map_or(0, |copy| copy.1));
    copied.map_or(null(), |copy| copy.0)
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewAtomString(context: &Context, text: CText<'_>) -> JSValue {
    context.produce(|machine| key_of(machine, text.bytes()).map(|key| machine.key_name(key)))
}

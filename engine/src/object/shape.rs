//! Shapes, also known as hidden classes. A shape holds an object's prototype and keys, and says which slot has each
//! key's value. A cache can then tell where a property is by comparing one pointer.
//!
//! A *shared* shape never changes. Adding a key takes an object along a *transition* to another shared shape, so
//! objects with the same keys in the same order have the same shape. The transitions form a tree, whose *root* has no
//! keys.
//!
//! A *dictionary* shape belongs to one object, and changes in place. If a cache depends on it, the object is given a
//! fresh one first.

use super::table::Table;
use super::{Attributes, Integrity, Object, Space};
use crate::heap::{Field, Header, Heap, Kind, Trace, flag, handle};
use crate::snapshot::Saved;
use crate::value::{Key, Tag, Value};
use std::cell::Cell;
use std::ops::Range;

/// Which exotic behaviour an object has. It is part of the shape, so a cache that has checked the shape need not check
/// the object's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace, Saved)]
pub enum Family {
    Plain,
    Array,
    TypedArray,
    /// Its indexed properties are computed: a String object, or a mapped `arguments`.
    Indexed,
    Namespace,
    Proxy,
    /// A function whose `length`, `name` and `prototype` have not been made yet.
    LazyFunction,
    /// A built-in whose members have not been made yet.
    LazyIntrinsic,
}

/// Bits of a shape header's `extra`.
pub mod traits {
    pub const DICTIONARY: u16 = 1;
    /// A cache entry records the slot of one of its keys.
    pub const CACHED_OWN: u16 = 1 << 1;
    /// A cache entry relies on its lacking some key.
    pub const CACHED_ABSENT: u16 = 1 << 2;
    /// A cache looked at its object, as a prototype or as the global object, and will not check this shape again. So a
    /// change to it must start a new epoch.
    pub const WATCHED: u16 = 1 << 3;
    /// A cache holds the address of one of its object's slots, so moving them must start a new epoch.
    pub const ADDRESSED: u16 = 1 << 4;
    /// Its object has been given a fresh shape, so a cache entry for this one will never apply again and can be reused.
    pub const RETIRED: u16 = 1 << 5;
    /// It is a dictionary shape that an object has taken. No other object may have it.
    pub const OWNED: u16 = 1 << 6;
    /// The bits from this one up count the misses in `Shape::is_worth_caching`.
    pub(super) const MISS: u16 = 1 << 8;
}

/// A transition is labelled with a key and an *edge* byte, which is normally the new property's attributes. These two
/// mark the transitions that change the family, or seal or freeze, and add no key.
const FAMILY_EDGE: u8 = 0x80;
const INTEGRITY_EDGE: u8 = 0xC0;
/// The cap on `expected_slots`, so that one object with very many properties does not make all its siblings huge.
const MAX_EXPECTED_SLOTS: usize = 32;

/// The header's `length` is its number of slots. It uses that many entries of the table, which may hold more.
#[derive(Trace)]
#[repr(C)]
pub struct ShapeLayout {
    pub(super) header: Header,
    pub(super) prototype: Field<Option<Object>>,
    pub(super) table: Field<Option<Table>>,
    /// In a shared shape, its parent in the tree of transitions. In a prototype's dictionary shape, the root shape of
    /// the objects that inherit from that prototype.
    pub(super) link: Field<Option<Shape>>,
    first_transition: Field<Option<Shape>>,
    /// The key of the transition from its parent. `edge` is the rest of the label.
    pub(super) edge_key: Field<Key>,
    /// Its enumerable keys as an array.
    #[trace(cache)]
    key_cache: Field<Option<Object>>,
    /// In a dictionary, how many entries are deleted.
    pub(super) deleted: Cell<u32>,
    /// In a root shape, the most properties that one of its objects has come to have. `new` allocates that many slots.
    pub expected_slots: Cell<u16>,
    edge: Cell<u8>,
    pub(super) family: Cell<Family>,
}

handle! {
    /// `==` is identity.
    Shape => ShapeLayout
}

impl Shape {
    pub(super) fn empty(
        heap: &mut Heap,
        prototype: Option<Object>,
        family: Family,
        traits: u16,
    ) -> Shape {
        let cell = heap.allocate(size_of::<ShapeLayout>(), Kind::Shape, 0, 0);
        let layout = ShapeLayout {
            header: Header::new(Kind::Shape, traits, 0),
            prototype: prototype.into(),
            table: None.into(),
            link: None.into(),
            first_transition: None.into(),
            edge_key: Key::NONE.into(),
            key_cache: None.into(),
            deleted: 0.into(),
            expected_slots: 0.into(),
            edge: 0.into(),
            family: family.into(),
        };
        // SAFETY: fills in the new cell, which is small and so has no flags.
        unsafe { cell.field::<ShapeLayout>(0).write(layout) };
        Shape(cell)
    }

    /// An empty dictionary shape, for one object.
    pub fn dictionary(space: &mut Space, prototype: Option<Object>, family: Family) -> Shape {
        prototype.inspect(|prototype| prototype.become_prototype(space));
        Shape::empty(space, prototype, family, traits::DICTIONARY)
    }

    /// The shape of objects with no keys yet.
    #[inline]
    pub fn root(space: &mut Space, prototype: Option<Object>, family: Family) -> Shape {
        let root = match prototype {
            None => space.bare_shape,
            Some(prototype) => match prototype.shape().link.get() {
                Some(root) if prototype.header.has(flag::PROTOTYPE) => root,
                _ => Shape::new_root(space, prototype),
            },
        };
        if family == Family::Plain {
            return root;
        }
        root.transition(space, Key::NONE, FAMILY_EDGE | family as u8, |_, child| {
            child.family.set(family)
        })
    }

    fn new_root(space: &mut Space, prototype: Object) -> Shape {
        prototype.become_prototype(space);
        let root = Shape::empty(space, Some(prototype), Family::Plain, 0);
        prototype.shape().link.set_in(space, prototype.shape().0, Some(root));
        root
    }

    /// How many slots it uses, those of deleted keys included.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.header.length.get() as usize
    }

    pub(super) fn live_len(self) -> usize {
        self.len() - self.deleted.get() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn prototype(self) -> Option<Object> {
        self.prototype.get()
    }

    #[inline(always)]
    pub fn family(self) -> Family {
        self.family.get()
    }

    #[inline(always)]
    pub fn has(self, traits: u16) -> bool {
        self.header.extra.get() & traits != 0
    }

    #[inline(always)]
    pub fn note(self, traits: u16) {
        assert!(traits & traits::DICTIONARY == 0);
        self.header.extra.update(|extra| extra | traits);
    }

    /// Called when a megamorphic site has no entry for it. Caching a shape makes it old, along with its prototype. That is
    /// not worth it until a young one has been met a few times, since it may belong to one passing object.
    #[inline(always)]
    pub fn is_worth_caching(self) -> bool {
        let is_worth_it = self.0.is_old() || self.header.extra.get() >= 8 * traits::MISS;
        if !is_worth_it {
            self.header.extra.update(|extra| extra + traits::MISS);
        }
        is_worth_it
    }

    /// Called when a new object takes it. Panics if it is a dictionary shape that another object has.
    #[inline(always)]
    pub(super) fn claim(self) {
        if self.is_dictionary() {
            std::hint::cold_path();
            assert!(!self.has(traits::OWNED));
            self.note(traits::OWNED);
        }
    }

    /// Shared, and without properties.
    #[inline(always)]
    pub fn is_root(self) -> bool {
        self.is_empty() && !self.is_dictionary()
    }

    /// As a value that no script may see.
    pub fn internal(self) -> Value {
        Value::from_cell(Tag::Internal, self.0)
    }

    #[inline(always)]
    pub fn is_dictionary(self) -> bool {
        self.has(traits::DICTIONARY)
    }

    /// The slot of `key`, and its attributes.
    #[inline(always)]
    pub fn find(self, key: Key) -> Option<(usize, Attributes)> {
        // SAFETY: the table has an entry for each of its slots.
        unsafe { self.table.get()?.find(key, self.len()) }
    }

    /// The slot, key and attributes of each property, in the order of creation and with private names included. A
    /// dictionary must not be changed during the iteration.
    pub fn entries(self) -> impl Iterator<Item = (usize, Key, Attributes)> {
        self.entries_in(0..self.len())
    }

    #[inline]
    pub fn entries_in(self, slots: Range<usize>) -> impl Iterator<Item = (usize, Key, Attributes)> {
        let table = self.table.get();
        slots
            .map_while(move |slot| {
                let table = table?;
                Some((slot, table.keys()[slot].get(), table.attributes()[slot].get()))
            })
            .filter(|entry| entry.1 != Key::NONE)
    }

    /// The key that the transition to it added.
    #[inline(always)]
    pub fn last_key(self) -> Key {
        self.edge_key.get()
    }

    #[inline(always)]
    pub fn key_cache(self) -> Option<Object> {
        self.key_cache.get()
    }

    pub fn set_key_cache(self, heap: &mut Heap, keys: Option<Object>) {
        self.key_cache.set_in(heap, self.0, keys);
    }

    #[inline(always)]
    fn transition(
        self,
        space: &mut Space,
        key: Key,
        edge: u8,
        finish: impl FnOnce(&mut Space, Shape),
    ) -> Shape {
        let known = match self.first_transition.get() {
            Some(first) if first.edge_key.get() == key && first.edge.get() == edge => Some(first),
            Some(_) => space.transitions.get(&(self, key, edge)).copied(),
            None => None,
        };
        known.unwrap_or_else(|| {
            let child = self.new_child(space, key, edge);
            finish(space, child);
            child
        })
    }

    #[inline(never)]
    fn new_child(self, space: &mut Space, key: Key, edge: u8) -> Shape {
        assert!(!self.is_dictionary());
        let child = Shape::empty(space, self.prototype(), self.family(), 0);
        child.header.length.set(self.header.length.get());
        child.table.set_in(space, child.0, self.table.get());
        child.link.set_in(space, child.0, Some(self));
        child.edge_key.set_in(space, child.0, key);
        child.edge.set(edge);
        if self.first_transition.get().is_none() {
            self.first_transition.set_in(space, self.0, Some(child));
        } else {
            space.promote(child.0);
            space.charge_to(self.0, 2 * size_of::<((Shape, Key, u8), Shape)>());
            space.transitions.insert((self, key, edge), child);
        }
        child
    }

    /// Gives it `table`, and makes all the entries that are in the table now its own.
    pub(super) fn set_table(self, heap: &mut Heap, table: Table) {
        self.table.set_in(heap, self.0, Some(table));
        self.header.length.set(table.len() as u32);
    }

    pub(super) fn copy_table(self, heap: &mut Heap, capacity: usize) -> Table {
        let table = Table::new(heap, capacity);
        self.entries().for_each(|(_, key, attributes)| table.push(key, attributes));
        table
    }

    /// A guess at the next property that an object of this shape will get: the key of its first transition, and the
    /// shape that leads to. `None` unless that key has the default attributes.
    #[inline(always)]
    pub fn usual_extension(self) -> Option<(Key, Shape)> {
        let next =
            self.first_transition.get().filter(|next| next.edge.get() == Attributes::ALL.0)?;
        Some((next.edge_key.get(), next))
    }

    /// A shared shape with one more key, which this one lacks.
    #[inline]
    pub fn with_key(self, space: &mut Space, key: Key, attributes: Attributes) -> Shape {
        self.transition(space, key, attributes.0, |space, child| {
            self.extend_into(space, child, attributes)
        })
    }

    #[inline(never)]
    fn extend_into(self, heap: &mut Heap, child: Shape, attributes: Attributes) {
        let length = self.len();
        let shared =
            self.table.get().filter(|table| table.len() == length && length < table.capacity());
        let table = shared.unwrap_or_else(|| self.copy_table(heap, (length * 2).max(4)));
        table.add(heap, child.edge_key.get(), attributes);
        child.set_table(heap, table);
        if length < MAX_EXPECTED_SLOTS {
            let root =
                std::iter::successors(Some(self), |shape| shape.link.get()).last().unwrap_or(self);
            root.expected_slots.update(|slots| slots.max(length as u16 + 1));
        }
    }

    pub(super) fn with_integrity(self, space: &mut Space, level: Integrity) -> Shape {
        self.transition(space, Key::NONE, INTEGRITY_EDGE | level as u8, |space, child| {
            let table = self.copy_table(space, self.len());
            child.set_table(space, table);
            child.restrict(level);
        })
    }

    /// Seals or freezes the attributes in place. No other shape may share its table.
    pub(super) fn restrict(self, level: Integrity) {
        let Some(table) = self.table.get() else { return };
        for (slot, _, attributes) in self.entries().filter(|entry| !entry.1.is_private()) {
            table.attributes()[slot].set(attributes.without(level.lost_attributes()));
        }
    }
}

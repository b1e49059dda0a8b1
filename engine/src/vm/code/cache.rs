//! Inline caches: what a property or global instruction remembers about its last lookups, and how it learns that.
//!
//! A *site* is one such instruction. It starts empty, becomes *monomorphic* with one entry stored in the instruction,
//! *polymorphic* with a few in a box, and finally *megamorphic*, when it uses a table that all such sites share.
//!
//! An entry applies to a receiver with the entry's shape. If the lookup also passed through prototypes, the entry
//! applies only while the engine's epoch is the one that it recorded: see `Space::invalidate`.
//!
//! The collector does not trace entries. That is safe because they refer only to cells that are old or that the
//! receiver keeps alive, and every major collection removes those that refer to dead cells.

use super::encoding::{Op, Pc};
use super::traps::Traps;
use crate::bytecode::Store;
use crate::heap::{CellPtr, Trace, Tracer, Visitor};
use crate::object::{Attributes, FIRST_EPOCH, Family, Object, Shape, Space, traits};
use crate::value::{Key, Record, Value};
use crate::vm::runtime::internal::typed_index;
use crate::vm::{JsResult, Realm, Step, Vm};

/// How many shapes a site holds before it turns to the shared table.
pub const POLYMORPHIC_ENTRIES: usize = 4;
const SHARED_ENTRIES: usize = 4096;
/// Set in an entry's `slot` if the slot holds a getter and a setter, not a value.
pub const IS_ACCESSOR: u32 = 1 << 31;

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct PropertyCache {
    /// The address of the receiver's shape, or a [`primitive_identity`]. 0 in an empty entry.
    pub shape: usize,
    /// 0 for an own property. Otherwise the prototype in which a load finds the property, or the new shape when a store
    /// adds it. A polymorphic site keeps the address of its entries here instead, and a megamorphic or private one its
    /// key.
    pub other: usize,
    pub slot: u32,
    pub epoch: u32,
}

impl PropertyCache {
    pub const EMPTY: PropertyCache = PropertyCache { shape: 0, other: 0, slot: 0, epoch: 0 };

    /// Whether the entry can be reused: it is empty, or its shape belongs to no object any more.
    fn is_vacant(&self) -> bool {
        // SAFETY: an entry's shape has been promoted, and lives until the caches are emptied.
        let shape = || unsafe { Shape::from_cell(CellPtr::at(self.shape)) };
        self.shape == 0 || (self.shape.is_multiple_of(8) && shape().has(traits::RETIRED))
    }

    /// Whether a private site's entry is for this name. On 32 bits `other` has only the name's address, which is enough.
    #[inline(always)]
    pub fn has_key(&self, name: Value) -> bool {
        name.bits() as usize == self.other
    }

    #[inline(always)]
    pub fn applies(&self, shape: usize, epoch: u32) -> bool {
        self.shape == shape && (self.other == 0 || self.epoch == epoch)
    }
}

/// What a cache records in place of a shape for a string, a number or a boolean. It differs by type and by realm, and
/// is unaligned, so it equals no shape's address.
#[inline(always)]
pub fn primitive_identity(value: Value, realm: Record<Realm>) -> Option<usize> {
    let kinds = [value.is_string(), value.is_number(), value.as_boolean().is_some()];
    kinds.into_iter().position(|is| is).map(|kind| realm.cell().address() + 1 + kind)
}

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct GlobalCache {
    /// The address of the variable's slot. The write barrier also needs `owner`, the object that has the slot.
    pub field: usize,
    pub owner: usize,
    pub epoch: u32,
}

impl GlobalCache {
    pub const EMPTY: GlobalCache = GlobalCache { field: 0, owner: 0, epoch: 0 };
}

/// What a literal instruction builds once and reuses: a shape, a model array, a compiled pattern or a template object.
/// It is a hole until the first run, and the code keeps it alive.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct LiteralCache {
    pub value: Value,
}

impl LiteralCache {
    pub const EMPTY: LiteralCache = LiteralCache { value: Value::HOLE };
}

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct ClosureCache {
    pub parts: Option<(crate::heap::CellPtr, Shape)>,
}

impl ClosureCache {
    pub const EMPTY: ClosureCache = ClosureCache { parts: None };
}

/// Where the function that a call site last called starts, in bytes from the site. It is only ever compared with the
/// true entry, so it may be stale. See `fast::calls::foresee`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct EntryHint(pub i32);

impl EntryHint {
    pub const EMPTY: EntryHint = EntryHint(0);
}

/// The entries of all megamorphic sites, by shape and by the bits of the key. On 32 bits only the low half counts, as
/// in a site. That is the key's address, since no key here is an index.
#[derive(Default)]
pub struct SharedTable(Vec<(usize, PropertyCache)>);

impl SharedTable {
    #[inline(always)]
    fn index(shape: usize, key: u64) -> usize {
        ((shape as u32 ^ (key as u32).rotate_left(7)).wrapping_mul(0x9E37_79B9)
            >> (32 - SHARED_ENTRIES.ilog2())) as usize
    }

    #[inline(always)]
    pub fn find(&self, shape: usize, key: u64, epoch: u32) -> Option<&PropertyCache> {
        let (known, entry) = self.0.get(SharedTable::index(shape, key))?;
        (*known == key as usize && entry.applies(shape, epoch)).then_some(entry)
    }

    fn insert(&mut self, key: u64, entry: PropertyCache) {
        self.0.resize(SHARED_ENTRIES, (0, PropertyCache::EMPTY));
        self.0[SharedTable::index(entry.shape, key)] = (key as usize, entry);
    }
}

/// Where an instruction with a cache lies, so that the cache can be emptied again. The cache is its last field.
#[derive(Clone, Copy)]
pub struct Site {
    pub start: Pc,
    pub end: Pc,
    /// The instruction's opcode while its cache is empty.
    pub empty: Op,
    /// The record of the code that it is in.
    pub code: CellPtr,
}

impl Site {
    /// Keeps its entry for the epoch after a major collection, if it has just one, and that will still apply.
    ///
    /// # Safety
    /// Marking is complete, and nothing has been freed yet.
    unsafe fn renew(&self, epoch: u32, tracer: &Tracer) -> bool {
        // SAFETY: the site has that cache. Its shape was promoted, and within the epoch keeps `other` alive, unless
        // that is a shape and was promoted too.
        unsafe {
            if let Op::GetGlobal | Op::SetGlobal = self.empty {
                let place = self.end.before::<GlobalCache>();
                let entry = place.read::<GlobalCache>();
                place.write(GlobalCache { epoch: FIRST_EPOCH, ..entry });
                return entry.epoch == epoch;
            }
            let place = self.end.before::<PropertyCache>();
            let entry @ PropertyCache { shape, other, .. } = place.read();
            place.write(PropertyCache { epoch: FIRST_EPOCH, ..entry });
            let lives = |address| tracer.has_reached(CellPtr::at(address));
            !matches!(self.empty, Op::GetPrivate | Op::SetPrivate)
                && shape != 0
                && (!shape.is_multiple_of(8) || lives(shape))
                && (other == 0 || (entry.epoch == epoch && lives(other)))
        }
    }
}

pub struct Caches {
    pub(in crate::vm) loads: SharedTable,
    pub(in crate::vm) stores: SharedTable,
    /// Whether property and global sites fill their caches, and (`calls`) whether call sites do. The benchmark turns
    /// each off to measure what it is worth.
    pub properties: bool,
    pub calls: bool,
    /// How many calls of natives have missed the call cache.
    pub slow_native_calls: u64,
    /// How many times the caches have been emptied.
    pub(in crate::vm) generation: u32,
    /// An object whose one slot is `undefined`. An entry for a missing property points here, and so needs no special
    /// case.
    nothing: Object,
    sites: Vec<Site>,
    /// They are here because emptying a site changes its form.
    pub(super) traps: Traps,
    #[allow(clippy::vec_box, reason = "sites hold their addresses")]
    polymorphic: Vec<Box<[PropertyCache; POLYMORPHIC_ENTRIES]>>,
}

// SAFETY: the entries are weak. What they refer to has been promoted, and each major collection prunes them.
unsafe impl Trace for Caches {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        self.traps.trace(visitor);
        self.nothing.trace(visitor);
    }

    fn outside_bytes(&self) -> usize {
        0
    }
}

impl Caches {
    pub(in crate::vm) fn new(space: &mut Space) -> Caches {
        let shape = Shape::root(space, None, Family::Plain).with_key(
            space,
            Key::index(0),
            Attributes::NONE,
        );
        Caches {
            loads: SharedTable::default(),
            stores: SharedTable::default(),
            properties: true,
            calls: true,
            slow_native_calls: 0,
            generation: 0,
            nothing: Object::new(space, shape, &[Value::UNDEFINED], 0),
            sites: Vec::new(),
            traps: Traps::default(),
            polymorphic: Vec::new(),
        }
    }

    fn empty_sites(&mut self, is_chosen: &dyn Fn(&Site) -> bool) {
        for site in self.sites.extract_if(.., |site| is_chosen(site)) {
            // SAFETY: only a major collection frees code, and the site has that cache and that form.
            unsafe {
                self.traps.set_form(site.start, site.empty);
                match site.empty {
                    Op::GetGlobal | Op::SetGlobal => {
                        site.end.before::<GlobalCache>().write(GlobalCache::EMPTY)
                    }
                    _ => site.end.before::<PropertyCache>().write(PropertyCache::EMPTY),
                }
            }
        }
        self.generation = self.generation.wrapping_add(1);
    }

    /// Forgets every entry that could give an object a new shape.
    pub(in crate::vm) fn clear_stores(&mut self) {
        // SAFETY: these sites end with such a cache.
        let other = |site: &Site| unsafe {
            site.end.before::<PropertyCache>().read::<PropertyCache>().other
        };
        self.empty_sites(&|site| {
            matches!(site.empty, Op::SetProp | Op::SetPrivate) && other(site) != 0
        });
        self.stores.0.clear();
    }

    /// Keeps only the monomorphic entries that can still apply. The other sites start afresh, which lets one that saw
    /// many shapes for a while become monomorphic again.
    ///
    /// # Safety
    /// A major collection has finished marking in this `epoch`, and is about to start the epochs again.
    pub(in crate::vm) unsafe fn prune(&mut self, epoch: u32, tracer: &Tracer) {
        // SAFETY: the caller's promise.
        self.empty_sites(&|site| {
            !(tracer.has_reached(site.code) && unsafe { site.renew(epoch, tracer) })
        });
        self.polymorphic.clear();
        self.loads.0.clear();
        self.stores.0.clear();
    }
}

/// Whether an object with this shape lacks `key` whenever the shape does. That is not so if its family computes the
/// property, or has yet to make it.
#[inline(always)]
pub(in crate::vm) fn shape_tells(shape: Shape, key: Key, names: &crate::vm::Names) -> bool {
    match shape.family() {
        Family::Plain => true,
        Family::Array => key != names.length,
        Family::LazyFunction => key != names.length && key != names.name && key != names.prototype,
        _ => false,
    }
}

impl Key {
    /// The key under which a store is cached in the shared table. A definition ignores setters and an assignment does
    /// not, so they must not share entries: a definition sets the low bit, which no address has.
    #[inline(always)]
    pub(in crate::vm) fn for_store(self, store: Store) -> u64 {
        self.bits() | u64::from(store == Store::Define)
    }
}

/// The forms of a property instruction.
pub(in crate::vm) struct Forms {
    pub monomorphic: Op,
    pub polymorphic: Op,
    pub megamorphic: Op,
}

impl Vm {
    fn shape_for_cache(&mut self, shape: Shape, dependence: u16) -> usize {
        shape.note(dependence);
        self.promote(shape.cell());
        shape.cell().address()
    }

    /// Looks for `key` in `first` and its prototypes, and flags each one so that a change to that key starts a new
    /// epoch. Gives the holder, the slot and the attributes, or `None` if the result cannot be cached.
    fn watch_chain(
        &mut self,
        first: Option<Object>,
        key: Key,
    ) -> Option<(Object, usize, Attributes)> {
        key.note_inherited();
        for object in std::iter::successors(first, |object| object.prototype()) {
            let found = self.find_for_cache(object.shape(), key)?;
            object.shape().note(traits::WATCHED);
            if let Some((slot, attributes)) = found {
                return Some((object, slot, attributes));
            }
        }
        Some((self.caches.nothing, 0, Attributes::WRITABLE))
    }

    /// Like `Shape::find`, but the outer `None` means that the answer cannot be cached.
    fn find_for_cache(&self, shape: Shape, key: Key) -> Option<Option<(usize, Attributes)>> {
        let tells = match shape.family() {
            Family::Indexed => true,
            Family::TypedArray => typed_index(key).is_none(),
            _ => shape_tells(shape, key, &self.names),
        };
        let found = shape.find(key);
        (tells && found.is_none_or(|found| !found.1.has(Attributes::DEFERRED))).then_some(found)
    }

    /// The entry for a load that has just looked up `key`, which is no index.
    pub(in crate::vm) fn load_entry(&mut self, receiver: Value, key: Key) -> Option<PropertyCache> {
        if !self.caches.properties {
            return None;
        }
        let entry = |shape, other, slot: usize, attributes: Attributes, epoch| {
            let slot =
                slot as u32 | if attributes.has(Attributes::ACCESSOR) { IS_ACCESSOR } else { 0 };
            Some(PropertyCache { shape, other, slot, epoch })
        };
        let (shape, first) = match receiver.as_object().map(Object::shape) {
            Some(shape) => match self.find_for_cache(shape, key)? {
                Some((slot, attributes)) => {
                    return entry(
                        self.shape_for_cache(shape, traits::CACHED_OWN),
                        0,
                        slot,
                        attributes,
                        0,
                    );
                }
                None => (self.shape_for_cache(shape, traits::CACHED_ABSENT), shape.prototype()),
            },
            None if key == self.names.length => return None,
            None => {
                (primitive_identity(receiver, self.realm())?, self.primitive_prototype(receiver))
            }
        };
        let (holder, slot, attributes) = self.watch_chain(first, key)?;
        entry(shape, holder.cell().address(), slot, attributes, self.epoch())
    }

    /// The entry for a store that has just succeeded without a call, on an object whose shape was `before`.
    pub(in crate::vm) fn store_entry(
        &mut self,
        object: Object,
        before: Shape,
        key: Key,
        defines: bool,
    ) -> Option<PropertyCache> {
        let after = object.shape();
        let (slot, attributes) = self.find_for_cache(after, key)??;
        if !self.caches.properties
            || !attributes.is_plainly_writable()
            || (defines && attributes != Attributes::ALL)
        {
            return None;
        } else if after == before {
            let shape = self.shape_for_cache(after, traits::CACHED_OWN);
            return Some(PropertyCache { shape, other: 0, slot: slot as u32, epoch: 0 });
        } else if after.is_dictionary() || after.family() != before.family() || slot != before.len()
        {
            return None;
        } else if !defines {
            self.watch_chain(after.prototype(), key)?;
        }
        let (shape, other) = (self.shape_for_cache(before, 0), self.shape_for_cache(after, 0));
        Some(PropertyCache { shape, other, slot: slot as u32, epoch: self.epoch() })
    }

    /// Adds an entry to a property site.
    ///
    /// # Safety
    /// The site is a running instruction that ends with a `PropertyCache` and has these forms.
    pub(in crate::vm) unsafe fn learn(
        &mut self,
        site: Site,
        forms: Forms,
        key: u64,
        entry: PropertyCache,
    ) {
        // SAFETY: the caller's promise.
        let (opcode, old) = unsafe {
            (
                site.start.read::<Op>().form(),
                site.end.before::<PropertyCache>().read::<PropertyCache>(),
            )
        };
        let megamorphic =
            (forms.megamorphic, PropertyCache { other: key as usize, ..PropertyCache::EMPTY });
        let (opcode, cache) = if opcode == site.empty || opcode == Op::SetArrayLength {
            self.caches.sites.push(site);
            (forms.monomorphic, entry)
        } else if opcode == forms.megamorphic {
            megamorphic
        } else if opcode == forms.polymorphic {
            // SAFETY: the entries live until the site is emptied.
            let entries = unsafe { &mut *(old.other as *mut [PropertyCache; POLYMORPHIC_ENTRIES]) };
            let same = entries.iter().position(|known| known.shape == entry.shape);
            match same.or_else(|| entries.iter().position(PropertyCache::is_vacant)) {
                Some(place) => return entries[place] = entry,
                None => megamorphic,
            }
        } else if old.shape == entry.shape || old.is_vacant() {
            (forms.monomorphic, entry)
        } else {
            let mut entries = Box::new([PropertyCache::EMPTY; POLYMORPHIC_ENTRIES]);
            (entries[0], entries[1]) = (old, entry);
            self.caches.polymorphic.push(entries);
            let entries =
                self.caches.polymorphic.last_mut().expect("it has just been added").as_mut_ptr();
            (forms.polymorphic, PropertyCache { other: entries as usize, ..PropertyCache::EMPTY })
        };
        if opcode == forms.megamorphic {
            self.share(site.empty == Op::SetProp, key, entry);
        }
        // SAFETY: the caller's promise.
        unsafe {
            site.start.write(opcode);
            site.end.before::<PropertyCache>().write(cache);
        }
    }

    /// `[[Get]]`, cached in the shared table. It is for names that the engine's own code reads often, such as `next`,
    /// where there is no instruction to hold a cache.
    #[inline]
    pub fn get_often(&mut self, object: Object, key: Key) -> JsResult<Step> {
        self.get_shared(object, key)
            .map_or_else(|| self.get_and_share(object, key), |value| Ok(Step::Done(value)))
    }

    /// The value of a data property, if the shared table has an entry for it.
    #[inline(always)]
    pub(in crate::vm) fn get_shared(&self, object: Object, key: Key) -> Option<Value> {
        let entry =
            self.caches.loads.find(object.shape().cell().address(), key.bits(), self.epoch());
        let (other, slot) = entry
            .map(|entry| (entry.other, entry.slot))
            .filter(|entry| entry.1 & IS_ACCESSOR == 0)?;
        // SAFETY: within the epoch, the receiver keeps its prototypes alive.
        let holder =
            if other == 0 { object } else { unsafe { Object::from_cell(CellPtr::at(other)) } };
        Some(holder.slot(slot as usize))
    }

    fn get_and_share(&mut self, object: Object, key: Key) -> JsResult<Step> {
        let step = self.get_step(object, key, object.into())?;
        self.share_load(object, key);
        Ok(step)
    }

    /// Enters `key`, which has just been looked up in `object`, in the shared table.
    pub(in crate::vm) fn share_load(&mut self, object: Object, key: Key) {
        if self.has_use_for_shared_tables()
            && !object.shape().is_dictionary()
            && let Some(entry) = self.load_entry(object.into(), key)
        {
            self.share(false, key.bits(), entry);
        }
    }

    /// The same for a key that has just been added to `object`, whose shape was `before`.
    pub(in crate::vm) fn share_store(
        &mut self,
        object: Object,
        before: Shape,
        key: Key,
        store: Store,
    ) {
        if self.has_use_for_shared_tables()
            && let Some(entry) = self.store_entry(object, before, key, store == Store::Define)
        {
            self.share(true, key.for_store(store), entry);
        }
    }

    /// A table is allocated on first use, which is not worth it for an engine that has not yet run long enough to collect.
    fn has_use_for_shared_tables(&self) -> bool {
        self.collections > 0
    }

    pub(in crate::vm) fn share(&mut self, is_store: bool, key: u64, entry: PropertyCache) {
        if is_store { &mut self.caches.stores } else { &mut self.caches.loads }.insert(key, entry);
    }

    /// Lists a site that holds at most one entry, so that it will be emptied. One that was not empty is listed already.
    pub(in crate::vm) fn note_site(&mut self, site: Site, was_empty: bool) {
        if was_empty {
            self.caches.sites.push(site);
        }
    }

    pub(in crate::vm) fn private_entry(
        &mut self,
        shape: Shape,
        key: Key,
        slot: usize,
    ) -> Option<PropertyCache> {
        let shape = self.shape_for_cache(shape, traits::CACHED_OWN);
        self.caches.properties.then_some(PropertyCache {
            shape,
            other: key.bits() as usize,
            slot: slot as u32,
            epoch: 0,
        })
    }

    /// The entry for a plain property of the global object, or of the lexical bindings, at a site that had `old`.
    ///
    /// If the variable has moved since the site last ran, it may be one that is deleted and added again and again. The
    /// entry then never applies, and only notes the address for the next time.
    pub(in crate::vm) fn global_entry(
        &mut self,
        old: GlobalCache,
        owner: Object,
        key: Key,
        slot: usize,
    ) -> Option<GlobalCache> {
        assert!(slot < owner.shape().len());
        // SAFETY: just checked.
        let field = std::ptr::from_ref(unsafe { owner.slot_unchecked(slot) }) as usize;
        let mut entry = GlobalCache { field, ..GlobalCache::EMPTY };
        if old.field == 0 || old.field == field {
            key.note_inherited();
            owner.shape().note(traits::WATCHED | traits::ADDRESSED);
            (entry.owner, entry.epoch) = (owner.cell().address(), self.epoch());
        }
        self.caches.properties.then_some(entry)
    }
}

//! Named properties, through the caches. Slots are read unchecked: if a cache entry applies to an object, its slot
//! exists.

use super::*;
use crate::heap::Kind;
use crate::object::{Accessor, Shape};
use crate::vm::Inline;
use crate::vm::code::cache::{IS_ACCESSOR, POLYMORPHIC_ENTRIES, PropertyCache, primitive_identity};
use crate::vm::interpreter::frame::Resume;

#[inline(always)]
fn shape_of(object: Object) -> usize {
    object.shape().cell().address()
}

/// `value`, if it is an object with the cached shape.
#[inline(always)]
fn expected(value: Value, cache: &PropertyCache) -> Option<Object> {
    value.as_object().filter(|&object| shape_of(object) == cache.shape)
}

#[inline(always)]
fn field<'a>(object: Object, slot: u32) -> &'a Slot {
    // SAFETY: see the module's invariant.
    unsafe { object.slot_unchecked(slot as usize) }
}

#[inline(always)]
fn holder(cache: &PropertyCache) -> Object {
    // SAFETY: within the epoch, the receiver keeps its prototypes alive.
    unsafe { Object::from_cell(CellPtr::at(cache.other)) }
}

#[inline(always)]
fn inherited(vm: &Vm, cache: &PropertyCache) -> Option<Value> {
    (cache.epoch == vm.epoch()).then(|| field(holder(cache), cache.slot).get())
}

/// The value in the slot that a cache entry names: the receiver's own, or a prototype's. The entry must apply.
#[inline(always)]
fn content(receiver: Value, entry: &PropertyCache, slot: u32) -> Value {
    // SAFETY: only an object has own properties.
    let holder = if entry.other == 0 {
        unsafe { Object::from_cell(receiver.cell_unchecked()) }
    } else {
        holder(entry)
    };
    field(holder, slot).get()
}

#[inline(always)]
fn accessor(receiver: Value, entry: &PropertyCache) -> Option<Accessor> {
    Accessor::from_slot(content(receiver, entry, entry.slot & !IS_ACCESSOR))
}

#[inline(always)]
fn among<'a>(cache: &PropertyCache, shape: usize, epoch: u32) -> Option<&'a PropertyCache> {
    // SAFETY: the entries live until the site is emptied.
    let entries = unsafe { &*(cache.other as *const [PropertyCache; POLYMORPHIC_ENTRIES]) };
    entries
        .iter()
        .find(|entry| entry.shape == shape)
        .filter(|entry| entry.other == 0 || entry.epoch == epoch)
}

impl<T> Machine<'_, T> {
    /// What a cache entry's `shape` is compared with: an object's shape, or a primitive's [`primitive_identity`].
    #[inline(always)]
    fn identity(&self, receiver: Value) -> Option<usize> {
        receiver.as_object().map(shape_of).or_else(|| {
            std::hint::cold_path();
            primitive_identity(receiver, self.code().realm)
        })
    }

    #[inline(always)]
    pub(super) fn add_property(
        &mut self,
        object: Object,
        entry: &PropertyCache,
        value: Value,
    ) -> Option<Next> {
        if entry.slot as usize >= object.slot_capacity() {
            return None;
        }
        // SAFETY: the entry has the transition from this object's shape, which it promoted.
        unsafe { object.take_cached_shape(Shape::from_cell(CellPtr::at(entry.other))) };
        self.store(field(object, entry.slot), object.cell(), value)
    }

    #[inline(always)]
    fn store_by(&mut self, object: Object, entry: &PropertyCache, value: Value) -> Option<Next> {
        if entry.other == 0 && entry.slot & IS_ACCESSOR == 0 {
            self.store(field(object, entry.slot), object.cell(), value)
        } else {
            self.add_property(object, entry, value)
        }
    }

    #[inline(always)]
    fn call_setter(&mut self, object: Object, entry: &PropertyCache, value: Value) -> Option<Next> {
        let setter = accessor(object.into(), entry)?.setter;
        self.call_above([setter, object.into(), value], Resume::DISCARD)
    }

    #[inline(always)]
    fn put_method(&mut self, dst: Reg, method: Value, receiver: Value) -> Option<Next> {
        // SAFETY: the instruction writes two registers.
        unsafe { self.base.at(dst).0.cast::<[Value; 2]>().write([method, receiver]) };
        self.carried.note_result(method);
        self.next()
    }

    #[inline(always)]
    fn load_by(&mut self, dst: Reg, entry: &PropertyCache, receiver: Value) -> Option<Next> {
        (entry.slot & IS_ACCESSOR == 0)
            .then(|| self.put(dst, content(receiver, entry, entry.slot)))?
    }

    #[inline(always)]
    pub(super) fn load_or_call(
        &mut self,
        dst: Reg,
        entry: &PropertyCache,
        receiver: Value,
    ) -> Option<Next> {
        match entry.slot & IS_ACCESSOR {
            0 => self.load_by(dst, entry, receiver),
            _ => self.call_getter(dst, entry, receiver),
        }
    }

    /// It calls nothing, unlike [`Self::call_getter`].
    #[inline(always)]
    fn enter_getter(&mut self, dst: Reg, entry: &PropertyCache, receiver: Value) -> Option<Next> {
        self.call_above([accessor(receiver, entry)?.getter, receiver], Resume::to(dst))
    }

    #[inline(always)]
    fn call_getter(&mut self, dst: Reg, entry: &PropertyCache, receiver: Value) -> Option<Next> {
        let getter = accessor(receiver, entry)?.getter;
        if let Some(array) = receiver.as_typed_array()
            && getter
                .as_native()
                .is_some_and(|getter| getter.native().inline == Inline::TypedArrayLength)
        {
            return self.put(dst, array.length(self.vm).unwrap_or(0));
        }
        let resume = Resume::to(dst);
        self.call_above([getter, receiver], resume).or_else(|| {
            getter.as_native()?;
            self.vm.pc = self.end();
            call_native_getter(self.vm, getter, receiver, resume);
            Some(Next::DRIVER)
        })
    }
}

/// It is not inlined, since its locals would cost a handler its sibling calls.
#[inline(never)]
fn call_native_getter(vm: &mut Vm, getter: Value, receiver: Value, resume: Resume) {
    vm.failure = vm.push_call(getter, receiver, &[], resume).err();
}

handlers! {
    GetOwn(m, op: GetProp) { m.put(op.dst, field(expected(m.input(&op.object), &op.cache)?, op.cache.slot).get()) }
    GetInherited(m, op: GetProp) {
        expected(m.input(&op.object), &op.cache)?;
        m.put(op.dst, inherited(m.vm, &op.cache)?)
    }
    GetAccessor(m, op: GetProp, bulky) else get_by_native {
        let receiver = m.input(&op.object);
        op.cache.applies(shape_of(receiver.as_object()?), m.vm.epoch()).then_some(())?;
        m.enter_getter(op.dst, &op.cache, receiver)
    }
    GetOfPrimitive(m, op: GetProp, guarded) {
        let receiver = m.input(&op.object);
        op.cache.applies(m.identity(receiver)?, m.vm.epoch()).then(|| m.load_or_call(op.dst, &op.cache, receiver))?
    }
    GetPolymorphic(m, op: GetProp) else get_polymorphic_by_getter {
        let receiver = m.input(&op.object);
        m.load_by(op.dst, among(&op.cache, shape_of(receiver.as_object()?), m.vm.epoch())?, receiver)
    }
    GetMegamorphic(m, op: GetProp) else get_megamorphic_otherwise {
        let receiver = m.input(&op.object);
        let entry = *m.vm.caches.loads.find(shape_of(receiver.as_object()?), op.cache.other as u64, m.vm.epoch())?;
        m.load_by(op.dst, &entry, receiver)
    }
    GetArrayLength(m, op: GetProp) else GetOtherLength {
        let receiver = m.input(&op.object);
        let cell = receiver.as_object().filter(|object| object.kind() == Kind::Array).map(Object::cell);
        m.put(op.dst, Value::int(cell.or_else(|| Some(receiver.as_raw_string()?.cell()))?.length() as i32))
    }
    GetTypedLength(m, op: GetProp) else GetArrayLength {
        let array = expected(m.input(&op.object), &op.cache).filter(|_| op.cache.epoch == m.vm.epoch())?.as_typed_array()?;
        m.put(op.dst, Some(array.trusted_length()).filter(|length| (1..1 << 31).contains(length))?)
    }
    GetOtherLength(m, op: GetProp, guarded) {
        let receiver = m.input(&op.object);
        if let Some(array) = receiver.as_typed_array() {
            array.renew_trust(m.vm);
            // Declining lets `execute` specialise this site for typed arrays, unless it has done so in this epoch.
            (op.cache.epoch == m.vm.epoch()).then_some(())?;
        }
        let entry = *m.vm.caches.loads.find(shape_of(receiver.as_object()?), m.vm.names.length.bits(), m.vm.epoch())?;
        m.load_or_call(op.dst, &entry, receiver)
    }

    MethodOwn(m, op: GetMethod) {
        let receiver = m.input(&op.object);
        m.put_method(op.dst, field(expected(receiver, &op.cache)?, op.cache.slot).get(), receiver)
    }
    MethodInherited(m, op: GetMethod) {
        let receiver = m.input(&op.object);
        expected(receiver, &op.cache)?;
        m.put_method(op.dst, inherited(m.vm, &op.cache)?, receiver)
    }
    MethodOfString(m, op: GetMethod) {
        let receiver = Some(m.input(&op.object)).filter(|receiver| receiver.is_string())?;
        m.put_method(op.dst, inherited(m.vm, &op.cache)?, receiver)
    }
    MethodOfPrimitive(m, op: GetMethod) {
        let receiver = m.input(&op.object);
        m.identity(receiver).filter(|&identity| identity == op.cache.shape)?;
        m.put_method(op.dst, inherited(m.vm, &op.cache)?, receiver)
    }
    MethodPolymorphic(m, op: GetMethod) {
        let receiver = m.input(&op.object);
        let entry = among(&op.cache, m.identity(receiver)?, m.vm.epoch())?;
        m.put_method(op.dst, content(receiver, entry, entry.slot), receiver)
    }
    MethodMegamorphic(m, op: GetMethod) {
        let receiver = m.input(&op.object);
        let entry = m.vm.caches.loads.find(m.identity(receiver)?, op.cache.other as u64, m.vm.epoch())?;
        let method = (entry.slot & IS_ACCESSOR == 0).then(|| content(receiver, entry, entry.slot))?;
        m.put_method(op.dst, method, receiver)
    }

    /// Adds a key to a dictionary, which no cache could describe.
    SetProp(m, op: SetProp, guarded) {
        let object = m.input(&op.object).as_object().filter(|object| object.shape().is_dictionary())?;
        let key = Some(m.vm.name(op.key)).filter(|&key| object.shape().find(key).is_none())?;
        m.add_by_name(object, key, op.value, op.store)
    }
    SetOwn(m, op: SetProp) {
        let object = expected(m.input(&op.object), &op.cache)?;
        m.store(field(object, op.cache.slot), object.cell(), m.input(&op.value))
    }
    SetNew(m, op: SetProp) else store_otherwise {
        let object = expected(m.input(&op.object), &op.cache).filter(|_| op.cache.epoch == m.vm.epoch())?;
        m.add_property(object, &op.cache, m.input(&op.value))
    }
    SetArrayLength(m, op: SetProp, guarded) {
        let (array, length) = (super::natives::plain_array(m.vm, m.input(&op.object))?, m.input(&op.value).index_or_huge());
        (length <= array.dense_length()).then(|| array.resize_elements(m.vm, length).ok())??;
        m.next_or_collect()
    }
    SetAccessor(m, op: SetProp) {
        let object = m.input(&op.object).as_object()?;
        op.cache.applies(shape_of(object), m.vm.epoch()).then(|| m.call_setter(object, &op.cache, m.input(&op.value)))?
    }
    SetPolymorphic(m, op: SetProp) else store_otherwise {
        let object = m.input(&op.object).as_object()?;
        m.store_by(object, among(&op.cache, shape_of(object), m.vm.epoch())?, m.input(&op.value))
    }
    SetMegamorphic(m, op: SetProp) else store_otherwise {
        let object = m.input(&op.object).as_object()?;
        let entry = *m.vm.caches.stores.find(shape_of(object), op.cache.other as u64, m.vm.epoch())?;
        m.store_by(object, &entry, m.input(&op.value))
    }

    GetPrivate(m, op: GetPrivate) else get_private_elsewhere {
        let object = expected(m.input(&op.object), &op.cache).filter(|_| op.cache.has_key(m.input(&op.name)))?;
        m.put(op.dst, field(object, op.cache.slot).get())
    }
    SetPrivate(m, op: SetPrivate) {
        let object = expected(m.input(&op.object), &op.cache).filter(|_| op.cache.has_key(m.input(&op.name)))?;
        m.store(field(object, op.cache.slot), object.cell(), m.input(&op.value))
    }
    AddPrivate(m, op: SetPrivate) {
        let object = expected(m.input(&op.object), &op.cache)?;
        // SAFETY: the entry has a shape there.
        let added = unsafe { Shape::from_cell(CellPtr::at(op.cache.other)) }.last_key();
        (added.bits() == m.input(&op.name).bits()).then(|| m.add_property(object, &op.cache, m.input(&op.value)))?
    }

    GetSuperBase(m, op: GetSuperBase) { m.put(op.dst, m.object(op.object).prototype()) }
    PrepareKey(m, op: PrepareKey) {
        let key = m.input(&op.key);
        (m.input(&op.object).is_object() && (key.is_int() || key.is_string())).then(|| m.put(op.dst, key))?
    }
}

fallbacks! {
    get_by_native(m, op: GetProp, guarded) {
        let receiver = m.input(&op.object);
        op.cache.applies(shape_of(receiver.as_object()?), m.vm.epoch()).then_some(())?;
        let (getter, window) = (accessor(receiver, &op.cache)?.getter, m.above());
        let native = getter.as_native()?.native();
        m.fits(window, 2)?;
        // SAFETY: just checked.
        unsafe { window.0.cast::<[Value; 2]>().write([getter, receiver]) };
        m.call_native_at(native, window, 0, op.dst, 0)
    }
    get_polymorphic_by_getter(m, op: GetProp, bulky) else get_polymorphic_otherwise {
        let receiver = m.input(&op.object);
        m.enter_getter(op.dst, among(&op.cache, shape_of(receiver.as_object()?), m.vm.epoch())?, receiver)
    }
    get_polymorphic_otherwise(m, op: GetProp, guarded) {
        let receiver = m.input(&op.object);
        m.load_or_call(op.dst, among(&op.cache, m.identity(receiver)?, m.vm.epoch())?, receiver)
    }
    get_megamorphic_otherwise(m, op: GetProp, guarded) else get_uncached {
        let receiver = m.input(&op.object);
        let entry = *m.vm.caches.loads.find(m.identity(receiver)?, op.cache.other as u64, m.vm.epoch())?;
        m.load_or_call(op.dst, &entry, receiver)
    }
    get_uncached(m, op: GetProp, guarded) {
        let object = m.input(&op.object).as_object().filter(|object| !object.shape().is_worth_caching())?;
        let key = m.vm.name(op.key);
        m.put(op.dst, super::elements::lookup(&m.vm.names, object, key)?.present().unwrap_or_default())
    }
    store_uncached(m, op: SetProp, guarded) {
        let object = m.input(&op.object).as_object().filter(|_| op.opcode.form() == Op::SetMegamorphic)?;
        let key = (!object.shape().is_worth_caching()).then(|| m.vm.name(op.key))?;
        m.store_by_name(object, key, op.value, op.store)
    }
    store_otherwise(m, op: SetProp, guarded) else store_uncached {
        let object = m.input(&op.object).as_object()?;
        let (shape, epoch) = (shape_of(object), m.vm.epoch());
        let entry = match op.opcode.form() {
            Op::SetNew => Some(op.cache).filter(|cache| cache.applies(shape, epoch))?,
            Op::SetPolymorphic => *among(&op.cache, shape, epoch)?,
            _ => *m.vm.caches.stores.find(shape, op.cache.other as u64, epoch)?,
        };
        if entry.slot & IS_ACCESSOR != 0 {
            return m.call_setter(object, &entry, m.input(&op.value));
        }
        object.grow_slots(m.vm);
        m.add_property(object, &entry, m.input(&op.value))
    }
    /// A private field of an object with another shape than the cached one, as a subclass's instance has. It is looked
    /// up, and the cache is left alone.
    get_private_elsewhere(m, op: GetPrivate, guarded) {
        let object = m.input(&op.object).as_object().filter(|_| op.cache.shape != 0)?;
        m.put(op.dst, object.stored_property(m.input(&op.name).as_symbol()?.into())?.value)
    }
}

//! Computed keys: dense elements, typed arrays, characters and names. Also the loops over arrays and keys.

use super::arithmetic::to_int32;
use super::*;
use crate::bytecode::Store;
use crate::heap::{Kind, flag};
use crate::object::{Attributes, Element, Family, Property, TypedArray};
use crate::value::Key;
use crate::vm::code::cache::{IS_ACCESSOR, shape_tells};
use crate::vm::{Inline, Names};

/// A key as an index. Any value but a non-negative int32 gives one so large that the bounds check rejects it.
#[inline(always)]
fn index_of(key: Value) -> usize {
    key.index_or_huge()
}

/// `key` as a property key, if converting it takes no allocation or search.
#[inline(always)]
fn known_key(key: Value) -> Option<Key> {
    match key.as_number() {
        Some(number) => {
            (number >= 0.0 && f64::from(number as i32) == number).then(|| Key::index(number as u32))
        }
        None => Key::known_name(key),
    }
}

/// The key for a number, a symbol or a short string.
#[inline(always)]
fn key_of(vm: &mut Vm, key: Value) -> Option<Key> {
    #[inline(never)]
    fn interned(vm: &mut Vm, key: Value) -> Option<Key> {
        let text = match key.as_number() {
            Some(number) => vm.number_to_string(number),
            None => key.as_raw_string().filter(|text| text.len() <= 1 << 12)?.flatten(vm).ok()?,
        };
        vm.key_from_string(text).ok()
    }
    match known_key(key) {
        None => interned(vm, key),
        known => known,
    }
}

/// The value of an own or inherited data property, or a hole if there is no such property. `None` for anything harder,
/// such as a getter.
#[inline(always)]
pub(super) fn lookup(names: &Names, mut object: Object, key: Key) -> Option<Value> {
    // A longer chain is left to `execute`, which charges fuel for walking it.
    for _ in 0..16 {
        let shape = object.shape();
        let stored = match key.as_index() {
            Some(index) => match object.element(index as usize) {
                Some(value) => return Some(value),
                None => object.has(flag::ODD_ELEMENTS),
            },
            None => true,
        };
        if stored {
            if let Some(Property { value, attributes }) = object.stored_property(key) {
                return attributes.is_plainly_readable().then_some(value);
            } else if shape.family() != Family::Plain && !shape_tells(shape, key, names) {
                return None;
            }
        }
        let Some(prototype) = shape.prototype() else { return Some(Value::HOLE) };
        object = prototype;
    }
    None
}

#[inline(always)]
fn lookup_in_prototypes(names: &Names, object: Object, key: Key) -> Option<Value> {
    match object.prototype() {
        Some(parent) => lookup(names, parent, key),
        None => Some(Value::HOLE),
    }
}

/// A data property that the object's own shape lacks, or `undefined`. The shared table gets an entry for it, unless it is a
/// missing string: a script that uses an object as a set would flood the table with those.
#[inline(never)]
fn get_inherited(vm: &mut Vm, object: Object, key: Key) -> Option<Value> {
    let shape = Some(object.shape()).filter(|&shape| shape_tells(shape, key, &vm.names))?;
    let found = lookup_in_prototypes(&vm.names, object, key)?;
    if (key.is_symbol() || !found.is_hole()) && !shape.is_dictionary() && shape.is_worth_caching() {
        vm.share_load(object, key);
    }
    Some(found.present().unwrap_or_default())
}

/// `key in object`.
#[inline(always)]
pub(super) fn has(vm: &Vm, object: Value, key: Value) -> Option<bool> {
    let object = vm.past_proxy(object.as_object()?, vm.names.has);
    if object.element(index_of(key)).is_some() {
        Some(true)
    } else {
        Some(!lookup(&vm.names, object, known_key(key)?)?.is_hole())
    }
}

/// The address of an element of a typed array of this kind.
#[inline(always)]
fn address<E>(object: Value, key: Value, kind: Kind) -> Option<*mut E> {
    let object = object.as_object().filter(|object| object.kind() == kind)?;
    // SAFETY: just checked.
    let array = unsafe { TypedArray::from_cell(object.cell()) };
    (index_of(key) < array.trusted_length())
        .then(|| (array.data as *mut E).wrapping_add(index_of(key)))
}

#[inline(always)]
fn read<E: Element>(
    m: &mut Machine<'_, op::GetKeyed>,
    op: &op::GetKeyed,
    kind: Kind,
    convert: impl FnOnce(E) -> Value,
) -> Option<Next> {
    // SAFETY: it is below the trusted length.
    m.put(
        op.dst,
        convert(unsafe { E::load(address(m.input(&op.object), m.input(&op.key), kind)?) }),
    )
}

#[inline(always)]
fn write<E: Element>(
    m: &mut Machine<'_, op::SetKeyed>,
    op: &op::SetKeyed,
    kind: Kind,
    element: E,
) -> Option<Next> {
    // SAFETY: as above.
    unsafe { element.store(address(m.input(&op.object), m.input(&op.key), kind)?) };
    m.next()
}

/// An element of a typed array of any kind that has a form, if it is below the trusted length.
#[inline(always)]
fn trusted_element(object: Object, index: usize) -> Option<Value> {
    let array = object.as_typed_array().filter(|array| index < array.trusted_length())?;
    #[inline(always)]
    unsafe fn load<E: Element>(array: TypedArray, index: usize) -> E {
        // SAFETY: the caller has checked the kind and the index.
        unsafe { E::load((array.data as *mut E).add(index)) }
    }
    // SAFETY: it is below the trusted length, and each arm reads the array's own type.
    Some(unsafe {
        match array.kind() {
            Kind::Int8Array => load::<i8>(array, index).into(),
            Kind::Uint8Array | Kind::Uint8ClampedArray => load::<u8>(array, index).into(),
            Kind::Int16Array => load::<i16>(array, index).into(),
            Kind::Uint16Array => load::<u16>(array, index).into(),
            Kind::Int32Array => load::<i32>(array, index).into(),
            Kind::Uint32Array => load::<u32>(array, index).into(),
            Kind::Float32Array => Value::double(load::<f32>(array, index).into()),
            Kind::Float64Array => Value::double(load::<f64>(array, index)),
            _ => return None,
        }
    })
}

/// Whether an object in which `key` has been found to be no dense element has nothing else at that index.
#[inline(always)]
fn is_missing(vm: &Vm, object: Object, key: Value) -> bool {
    key.as_int().is_some_and(|index| index >= 0) && object.has_only_dense_elements(vm)
}

/// The own enumerable keys of an object whose shape has them at hand.
#[inline(always)]
fn known_keys(object: Object) -> Option<Object> {
    object
        .shape()
        .key_cache()
        .filter(|_| object.dense_length() == 0 && !object.has(flag::ODD_ELEMENTS))
}

/// The forms for reading and writing a typed array.
fn forms(kind: Kind) -> Option<(Op, Op)> {
    Some(match kind {
        Kind::Int8Array => (Op::GetInt8, Op::SetInt8),
        Kind::Uint8Array => (Op::GetUint8, Op::SetUint8),
        Kind::Int16Array => (Op::GetInt16, Op::SetInt16),
        Kind::Uint16Array => (Op::GetUint16, Op::SetUint16),
        Kind::Int32Array => (Op::GetInt32, Op::SetInt32),
        Kind::Uint32Array => (Op::GetUint32, Op::SetUint32),
        Kind::Float32Array => (Op::GetFloat32, Op::SetFloat32),
        Kind::Float64Array => (Op::GetFloat64, Op::SetFloat64),
        _ => return None,
    })
}

/// Whether an element can be added by just writing it: nothing forbids it, and no setter or cache could be concerned.
#[inline(always)]
pub(super) fn takes_elements(vm: &Vm, object: Object) -> bool {
    !object.has(flag::ODD_ELEMENTS | flag::NOT_EXTENSIBLE | flag::PROTOTYPE)
        && object.inherits_no_elements(vm)
}

#[inline(never)]
fn get_any(vm: &mut Vm, base: Value, key: Value) -> Option<Value> {
    let Some(object) = base.as_object() else {
        return Some(vm.unit_string(base.as_flat_string()?.unit(index_of(key))?).into());
    };
    let object = vm.past_proxy(object, vm.names.get);
    if let Some(element) = object.element(index_of(key)) {
        return Some(element);
    } else if let Some(element) = trusted_element(object, index_of(key)) {
        return Some(element);
    }
    let key = key_of(vm, key)?;
    match object.as_typed_array() {
        Some(array) => {
            array.renew_trust(vm);
            Some(array.get(vm, key.as_index()? as usize).unwrap_or_default())
        }
        None => Some(lookup(&vm.names, object, key)?.present().unwrap_or_default()),
    }
}

impl<T> Machine<'_, T> {
    /// The array in `register`, if it can be iterated by index. See `Vm::as_iterable_array`.
    #[inline(always)]
    pub(super) fn iterable_array(&self, register: Reg) -> Option<Object> {
        let (array, realm) = (self.get(register).as_object()?, self.code().realm);
        (array.shape() == realm.array_shape && realm.array_iteration_epoch.get() == self.vm.epoch())
            .then_some(array)
    }

    /// Sets or adds a plain property, without a cache.
    #[inline(always)]
    pub(super) fn store_by_name(
        &mut self,
        object: Object,
        key: Key,
        register: Reg,
        store: Store,
    ) -> Option<Next> {
        if let Some((slot, attributes)) = object.shape().find(key) {
            let value = self.get(register);
            let allowed = attributes == Attributes::ALL
                || (attributes.is_plainly_writable() && store != Store::Define);
            // SAFETY: the shape has that slot.
            return allowed.then(|| {
                self.store(unsafe { object.slot_unchecked(slot) }, object.cell(), value)
            })?;
        }
        self.add_by_name(object, key, register, store)
    }

    /// Adds a plain property that the object lacks, unless a prototype has that key.
    #[inline(always)]
    pub(super) fn add_by_name(
        &mut self,
        object: Object,
        key: Key,
        value: Reg,
        store: Store,
    ) -> Option<Next> {
        let (shape, value) = (object.shape().cell().address(), self.get(value));
        let shared = self.vm.caches.stores.find(shape, key.for_store(store), self.vm.epoch());
        match shared.copied().filter(|entry| entry.slot & IS_ACCESSOR == 0) {
            Some(entry) if (entry.slot as usize) < object.slot_capacity() => {
                self.add_property(object, &entry, value)
            }
            _ => {
                add_uncached(self.vm, object, key, value, store)?;
                self.next_or_collect()
            }
        }
    }
}

/// The shared table gets an entry for the new property, if other objects are likely to take the same transition.
#[inline(never)]
fn add_uncached(vm: &mut Vm, object: Object, key: Key, value: Value, store: Store) -> Option<()> {
    let is_open = object.kind() == Kind::Object && object.is_open();
    (is_open && lookup_in_prototypes(&vm.names, object, key)?.is_hole()).then_some(())?;
    object.prepare_for_computed_key(vm, key);
    let before = object.shape();
    let had_room = before.len() < object.slot_capacity();
    vm.add_own(object, key, Property::new(value, Attributes::ALL)).ok()?;
    if had_room
        && !before.is_dictionary()
        && before.cell().is_old()
        && object.shape().cell().is_old()
    {
        vm.share_store(object, before, key, store);
    }
    Some(())
}

handlers! {
    GetKeyed(m, op: GetKeyed) else get_missing { m.put(op.dst, m.input(&op.object).as_object()?.element(index_of(m.input(&op.key)))?) }
    GetIndex(m, op: GetIndex) else get_index_without_calls { m.put(op.dst, m.input(&op.object).as_object()?.element(op.index.into())?) }
    GetInt8(m, op: GetKeyed) else GetKeyed { read::<i8>(m, &op, Kind::Int8Array, Value::from) }
    GetUint8(m, op: GetKeyed) else GetKeyed { read::<u8>(m, &op, Kind::Uint8Array, Value::from) }
    GetInt16(m, op: GetKeyed) else GetKeyed { read::<i16>(m, &op, Kind::Int16Array, Value::from) }
    GetUint16(m, op: GetKeyed) else GetKeyed { read::<u16>(m, &op, Kind::Uint16Array, Value::from) }
    GetInt32(m, op: GetKeyed) else GetKeyed { read::<i32>(m, &op, Kind::Int32Array, Value::from) }
    GetUint32(m, op: GetKeyed) else GetKeyed { read::<u32>(m, &op, Kind::Uint32Array, Value::from) }
    GetFloat32(m, op: GetKeyed) else GetKeyed { read::<f32>(m, &op, Kind::Float32Array, |element| Value::double(element.into())) }
    GetFloat64(m, op: GetKeyed) else GetKeyed { read::<f64>(m, &op, Kind::Float64Array, Value::double) }
    GetByName(m, op: GetKeyed, guarded) else GetKeyed {
        let (object, key) = (m.input(&op.object).as_object()?, Key::known_name(m.input(&op.key))?);
        let own = object.stored_property(key);
        if let Some(own) = own.filter(|own| own.attributes.is_plainly_readable()) {
            return m.put(op.dst, own.value);
        } else if let Some(&entry) = m.vm.caches.loads.find(object.shape().cell().address(), key.bits(), m.vm.epoch()) {
            return m.load_or_call(op.dst, &entry, object.into());
        }
        let value = own.is_none().then(|| get_inherited(m.vm, object, key))??;
        m.put(op.dst, value)
    }
    GetCharacter(m, op: GetKeyed) else GetKeyed {
        let unit = m.input(&op.object).as_flat_string()?.unit(index_of(m.input(&op.key)))?;
        m.put(op.dst, m.vm.strings.known_unit(unit)?)
    }
    GetSuper(m, op: GetSuper, guarded) { m.put(op.dst, lookup(&m.vm.names, m.get(op.base).as_object()?, Key::known_name(m.input(&op.key))?)?.present()?) }

    SetKeyed(m, op: SetKeyed) else set_keyed_otherwise {
        let (object, index) = (m.input(&op.object).as_object()?, index_of(m.input(&op.key)));
        let field = match slots_of(object).get(index) {
            Some(field) if !field.get().is_hole() && !object.has(flag::SEALED) => field,
            _ if !takes_elements(m.vm, object) => return None,
            Some(hole) => hole,
            None if index == object.dense_length() && object.kind() <= Kind::Array => {
                // SAFETY: the elements are not borrowed in this arm.
                unsafe { object.claim_element() }?
            }
            None => return None,
        };
        m.store(field, object.cell(), m.input(&op.value))
    }
    SetByName(m, op: SetKeyed, guarded) else SetKeyed {
        m.store_by_name(m.input(&op.object).as_object()?, Key::known_name(m.input(&op.key))?, op.value, op.store)
    }
    SetInt8(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Int8Array, to_int32(m.input(&op.value))? as i8) }
    SetUint8(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Uint8Array, to_int32(m.input(&op.value))? as u8) }
    SetInt16(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Int16Array, to_int32(m.input(&op.value))? as i16) }
    SetUint16(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Uint16Array, to_int32(m.input(&op.value))? as u16) }
    SetInt32(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Int32Array, to_int32(m.input(&op.value))?) }
    SetUint32(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Uint32Array, to_int32(m.input(&op.value))?) }
    SetFloat32(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Float32Array, m.input(&op.value).as_number()? as f32) }
    SetFloat64(m, op: SetKeyed) else SetKeyed { write(m, &op, Kind::Float64Array, m.input(&op.value).as_number()?) }

    Delete(m, op: Delete, guarded) {
        let object = m.input(&op.object).as_object().filter(|object| object.shape().family() == Family::Plain)?;
        let key = key_of(m.vm, m.input(&op.key))?;
        let (slot, _) = object.shape().find(key).filter(|found| found.1.has(Attributes::CONFIGURABLE))?;
        object.remove_property(m.vm, key, slot);
        m.put_new(op.dst, true)
    }

    GetIterator(m, op: GetIterator) else get_own_iterator {
        let array = m.iterable_array(op.value).filter(|_| !op.exposed)?;
        m.set(op.record, array);
        m.put(op.record.plus(1), 0)
    }
    IteratorNext(m, op: IteratorNext) else super::coroutines::next_otherwise {
        let (array, next) = (m.object(op.record), m.get(op.record.plus(1)));
        if let Some(field) = slots_of(array).get(index_of(next)) {
            let value = field.get().present()?;
            m.set(op.record.plus(1), Value::int(next.bits() as i32 + 1));
            return m.put(op.dst, value);
        }
        (next.is_hole() || (next.is_int() && array.kind() == Kind::Array)).then(|| m.set(op.record.plus(1), Value::HOLE))?;
        m.jump(op.done)
    }
    IteratorClose(m, op: IteratorClose) {
        let next = m.get(op.record.plus(1));
        (next.is_hole() || (next.is_int() && m.code().realm.array_iteration_epoch.get() == m.vm.epoch())).then(|| m.next())?
    }
    ForInStart(m, op: ForInStart, bulky) {
        let object = m.input(&op.object).as_object()?;
        let (keys, mut parent) = (known_keys(object)?, object.prototype());
        // A longer chain is left to `execute`, which charges fuel for walking it.
        for _ in 0..8 {
            let Some(holder) = parent else { break };
            parent = known_keys(holder).filter(|keys| keys.dense_length() == 0).map(|_| holder.prototype())?;
        }
        parent.is_none().then_some(())?;
        m.set(op.state, object);
        m.set(op.state.plus(1), keys);
        m.put(op.state.plus(2), 0)
    }
    ForInNext(m, op: ForInNext) else for_in_next_if_present {
        let (keys, index) = (m.object(op.state.plus(1)), m.get(op.state.plus(2)));
        let Some(&key) = elements_of(keys).get(index_of(index)) else { return m.jump(op.done) };
        // If the object's shape still caches this very list of keys, none of them has been deleted.
        m.object(op.state).shape().key_cache().filter(|&list| list == keys)?;
        m.set(op.state.plus(2), Value::int(index.bits() as i32 + 1));
        m.put(op.dst, key)
    }
}

fallbacks! {
    /// A generator or a built-in iterator, which iterates itself.
    get_own_iterator(m, op: GetIterator, guarded) {
        let iterator = m.input(&op.value).as_object()?;
        super::natives::is_inline(m.vm.get_shared(iterator, m.vm.symbols.iterator)?, Inline::OwnIterator)?;
        let next = m.vm.get_shared(iterator, m.vm.names.next)?.as_object()?;
        m.set(op.record, iterator);
        m.put(op.record.plus(1), next)
    }
    for_in_next_if_present(m, op: ForInNext, guarded) {
        let index = m.get(op.state.plus(2));
        let key = m.object(op.state.plus(1)).element(index_of(index))?;
        let known = Key::known_name(key).or_else(|| key.as_flat_string()?.units().array_index().map(Key::index))?;
        lookup(&m.vm.names, m.object(op.state), known)?.present()?;
        m.set(op.state.plus(2), Value::int(index.bits() as i32 + 1));
        m.put(op.dst, key)
    }
    get_missing(m, op: GetKeyed) else get_keyed_otherwise {
        is_missing(m.vm, m.input(&op.object).as_object()?, m.input(&op.key)).then(|| m.put(op.dst, Value::UNDEFINED))?
    }
    get_index_without_calls(m, op: GetIndex) else get_index_otherwise {
        let (base, index) = (m.input(&op.object), usize::from(op.index));
        let value = match base.as_object() {
            Some(object) if is_missing(m.vm, object, op.index.into()) => Value::UNDEFINED,
            Some(object) => trusted_element(object, index)?,
            None => m.vm.strings.known_unit(base.as_flat_string()?.unit(index)?)?.into(),
        };
        m.put(op.dst, value)
    }
    get_keyed_otherwise(m, op: GetKeyed, guarded) {
        let (base, key) = (m.input(&op.object), m.input(&op.key));
        if let Some((form, _)) = base.as_typed_array().and_then(|array| forms(array.kind())) {
            m.become_form(form);
        } else if base.is_string() {
            m.become_form(Op::GetCharacter);
        } else if !key.is_number() {
            m.become_form(Op::GetByName);
        }
        let value = get_any(m.vm, base, key)?;
        m.put_new(op.dst, value)
    }
    get_index_otherwise(m, op: GetIndex, guarded) {
        let base = m.input(&op.object);
        let value = get_any(m.vm, base, op.index.into())?;
        m.put_new(op.dst, value)
    }
    set_keyed_otherwise(m, op: SetKeyed, guarded) {
        let (object, key, value) = (m.input(&op.object).as_object()?, m.input(&op.key), m.input(&op.value));
        let key = key_of(m.vm, key)?;
        let Some(index) = key.as_index().map(|index| index as usize) else {
            m.become_form(Op::SetByName);
            return m.store_by_name(object, key, op.value, op.store);
        };
        if let Some(array) = object.as_typed_array().filter(|_| op.store != Store::Define) {
            forms(array.kind()).inspect(|forms| m.become_form(forms.1));
            array.renew_trust(m.vm);
            array.set(m.vm, index, array.kind().encode(value)?);
        } else if object.element(index).is_some() && !object.has(flag::SEALED) {
            object.set_element(m.vm, index, value);
        } else if index == object.dense_length() && object.kind() <= Kind::Array && takes_elements(m.vm, object) {
            object.push_element(m.vm, value).ok()?;
        } else {
            let is_plain = object.kind() <= Kind::Array && matches!(object.shape().family(), Family::Plain | Family::Array);
            let is_free = object.shape().find(key).is_none_or(|found| found.1 == Attributes::ALL);
            (is_plain && is_free && object.is_extensible() && object.inherits_no_elements(m.vm)).then_some(())?;
            return m.finish_slowly(|vm| vm.store_own(object, key, Property::new(value, Attributes::ALL)));
        }
        m.next_or_collect()
    }
}

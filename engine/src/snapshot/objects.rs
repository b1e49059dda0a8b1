//! Objects and shapes, in both directions.
//!
//! An object's contents are the fields of its kind, a byte of [`form`] bits, its properties and its elements.

use super::load::Blank;
use super::save::{Contents, Holder};
use super::wire::Tag;
use super::{Fault, Item, Loader, Loading, Saved, Saver};
use crate::heap::{Kind, flag};
use crate::object::*;
use crate::value::{Key, Record, Value};
use crate::vm::{Code, Realm};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Bits that say how an object is stored.
mod form {
    /// Its prototype, family and keys follow, in place of a shape.
    pub const DICTIONARY: u8 = 1;
    /// It is a built-in object, and only the properties that differ from its table follow.
    pub const CHANGES: u8 = 1 << 1;
    pub const ELEMENTS: u8 = 1 << 2;
    pub const ODD_ELEMENTS: u8 = 1 << 3;
    pub const SPARSE: u8 = 1 << 4;
    pub const NOT_EXTENSIBLE: u8 = 1 << 5;
    pub const SEALED: u8 = 1 << 6;
    pub const FROZEN: u8 = 1 << 7;
}

/// A typed array's kind is stored as its position here.
const ELEMENT_KINDS: [Kind; 12] = [
    Kind::Int8Array,
    Kind::Uint8Array,
    Kind::Uint8ClampedArray,
    Kind::Int16Array,
    Kind::Uint16Array,
    Kind::Int32Array,
    Kind::Uint32Array,
    Kind::Float16Array,
    Kind::Float32Array,
    Kind::Float64Array,
    Kind::BigInt64Array,
    Kind::BigUint64Array,
];

/// An array up to this long is made with its elements in its own cell.
const SHORT_ARRAY: usize = 16;

#[derive(Serialize, Deserialize)]
enum BufferHead {
    Detached {
        is_resizable: bool,
    },
    /// Its bytes follow.
    New {
        maximum: Option<u64>,
        is_shared: bool,
    },
    /// It has the memory of the shared buffer at this position among the new ones.
    Sharing(usize),
}

impl Saver<'_> {
    pub(super) fn shape(&mut self, shape: Shape) {
        self.tag(Tag::Shape);
        (shape.prototype(), shape.family()).save(self);
        self.put(&shape.len());
        shape.entries().for_each(|(_, key, attributes)| (key, attributes).save(self));
    }

    #[inline]
    pub(super) fn object_head(&mut self, object: Object) -> Contents {
        let is_plain = object.kind() == Kind::Object
            && !object.shape().is_dictionary()
            && !object.has(flag::NOT_EXTENSIBLE | flag::ODD_ELEMENTS)
            && object.dense_length() == 0;
        if is_plain {
            // A prototype is a dictionary, so the head of the shape ends at it.
            self.tag(Tag::PlainObject);
            self.value(object.shape().internal());
            return Contents::Slots;
        }
        self.other_object_head(object);
        Contents::Other
    }

    #[inline(never)]
    fn other_object_head(&mut self, object: Object) {
        if let Some((realm, name)) = self.realms.name_of(self.vm, self.catalogue, object) {
            self.tag(Tag::Builtin);
            realm.save(self);
            self.name(name);
            // A helper takes the name of the native that has called it, which traces then show.
            object.as_function().and_then(|function| function.code().public.get()).save(self);
        } else if object.is_array() {
            self.tag(Tag::Array);
            self.put(&object.dense_length().min(SHORT_ARRAY + 1));
        } else if let Some(function) = object.as_function() {
            self.tag(Tag::Closure);
            function.code().save(self);
            let queued = self.queue.len();
            function.scope.save(self);
            // A path leads to a scope through its closure, which is the next to be queued.
            let holder = Holder::Queued(self.queue.len() as u32);
            self.queue[queued..].iter_mut().for_each(|scope| scope.2 = holder);
        } else if let Some(native) = object.as_native() {
            self.native(native);
        } else if let Some(buffer) = object.downcast::<Buffer>() {
            self.tag(Tag::Buffer);
            self.buffer(buffer.get(self.vm));
        } else if let Some(array) = object.as_typed_array() {
            self.tag(Tag::TypedArray);
            array.buffer.save(self);
            let kind = ELEMENT_KINDS.iter().position(|&kind| kind == array.kind());
            self.put(&(kind.expect("it is listed"), array.byte_offset, array.declared_length));
        } else if let Some(proxy) = object.as_proxy() {
            self.tag(Tag::Proxy);
            self.put(&(object.is_callable(), proxy.is_constructor));
        } else if object.as_bound().is_some() {
            self.tag(Tag::Bound);
        } else if object.kind() == Kind::Object {
            self.tag(Tag::Object);
        } else if let Some(kind) = self.kind(object.into()) {
            self.tag(Tag::Payload);
            self.name(&*kind.name);
        }
    }

    fn native(&mut self, cell: NativeCell) {
        let Some(name) = self.catalogue.native_name(cell.native()) else {
            return self
                .refuse(format!("the native function '{}'", cell.native().name), cell.into());
        };
        self.tag(Tag::Native);
        self.name(name);
        self.put(&(cell.object().kind() == Kind::Undetectable));
        let known_externals = self.externals.len();
        [cell.realm.get(), cell.data].save(self);
        // Scripts know the body by its function, which is the next to be queued.
        let holder = Holder::Queued(self.queue.len() as u32);
        self.externals[known_externals..].iter_mut().for_each(|external| external.1 = holder);
    }

    fn buffer(&mut self, buffer: &Buffer) {
        let Some(memory) = buffer.memory() else {
            return self.put(&BufferHead::Detached { is_resizable: buffer.is_resizable() });
        };
        if memory.is_shared() {
            let (address, next) = (std::ptr::from_ref(memory).addr(), self.shared_memories.len());
            let position = *self.shared_memories.entry(address).or_insert(next);
            if position < next {
                return self.put(&BufferHead::Sharing(position));
            }
        }
        let maximum = memory.is_resizable().then(|| memory.capacity() as u64);
        self.put(&BufferHead::New { maximum, is_shared: memory.is_shared() });
        buffer.read(0..buffer.len(), |bytes| self.out.bytes(bytes));
    }

    #[inline]
    fn slots(&mut self, object: Object) {
        (0..object.shape().len()).for_each(|slot| self.value(object.slot(slot)));
    }

    #[inline]
    pub(super) fn object_contents(&mut self, object: Object, contents: Contents) {
        if contents == Contents::Slots { self.slots(object) } else { self.other_contents(object) }
    }

    #[inline(never)]
    fn other_contents(&mut self, object: Object) {
        if let Some(proxy) = object.as_proxy() {
            proxy.parts.save(self);
        } else if let Some(bound) = object.as_bound() {
            BoundFields::save(&bound, self);
        } else if object.kind() == Kind::Payload
            && object.downcast::<Buffer>().is_none()
            && !self.realms.is_named(object)
            && let Some(kind) = self.kind(object.into())
        {
            (kind.save)(self, object.into());
        }
        let (shape, changes) = (object.shape(), self.realms.changes(object));
        let bits = [
            (form::DICTIONARY, shape.is_dictionary()),
            (form::CHANGES, changes.is_some()),
            (form::ELEMENTS, object.dense_length() > 0),
            (form::ODD_ELEMENTS, object.has(flag::ODD_ELEMENTS)),
            (form::SPARSE, object.kind() == Kind::SparseArray),
            (form::NOT_EXTENSIBLE, object.has(flag::NOT_EXTENSIBLE)),
            (form::SEALED, object.has(flag::SEALED)),
            (form::FROZEN, object.has(flag::FROZEN)),
        ];
        self.put(&bits.into_iter().filter(|bit| bit.1).fold(0, |form, bit| form | bit.0));
        let property = |saver: &mut Saver<'_>,
                        (slot, key, attributes): (usize, Key, Attributes)| {
            ((key, attributes), object.slot(slot)).save(saver)
        };
        if let Some(changes) = changes {
            object.prototype().save(self);
            self.put(&changes.removed);
            self.list(changes.stored.into_iter(), property);
        } else if shape.is_dictionary() {
            (object.prototype(), shape.family()).save(self);
            self.put(&shape.entries().count());
            shape.entries().for_each(|entry| property(self, entry));
        } else {
            shape.save(self);
            self.slots(object);
        }
        if object.dense_length() > 0 {
            self.items(object.dense(self.vm).iter());
        }
    }
}

impl Loader<'_> {
    pub(super) fn shape(&mut self) -> Loading<Shape> {
        let (prototype, family) = self.load()?;
        let mut shape = Shape::root(self.vm, prototype, family);
        for _ in 0..self.take::<usize>()? {
            let (key, attributes) = self.load()?;
            shape = shape.with_key(self.vm, key, attributes);
        }
        Ok(shape)
    }

    #[inline]
    pub(super) fn object_head(&mut self, tag: Tag) -> Loading<(Value, Blank)> {
        if tag == Tag::PlainObject {
            let shape: Shape = self.load()?;
            let object = Object::new(
                self.vm,
                shape,
                &const { [Value::ZERO; MAX_INLINE_SLOTS] }[..shape.len()],
                0,
            );
            return Ok((object.into(), Blank::PlainObject(object)));
        } else if tag == Tag::Payload {
            let kind = self.kind()?;
            // SAFETY: it is queued to be filled.
            let object = unsafe { (kind.blank)(self.vm, self.bare_shape) };
            return Ok((object, Blank::Fields(object, kind)));
        }
        self.other_object_head(tag).map(|object| (object.into(), Blank::Object(object)))
    }

    fn other_object_head(&mut self, tag: Tag) -> Loading<Object> {
        let bare = self.bare_shape;
        // What a blank has in place of a target: an object that is callable, or one that is not.
        let realm = self.vm.realm();
        let stand_in = |is_callable| {
            let shape = if is_callable { realm.function_shape } else { realm.object_shape };
            shape.prototype().expect("it has one")
        };
        Ok(match tag {
            Tag::Object => Object::new(self.vm, bare, &[], 0),
            Tag::Array => {
                let holes = [Value::HOLE; SHORT_ARRAY];
                let holes = holes.get(..self.take::<usize>()?).unwrap_or_default();
                Object::new_array(self.vm, bare, holes)
            }
            Tag::Builtin => {
                let (realm, Item::Builtin(builtin)) = (self.load()?, self.item()?) else {
                    return Err(Fault::Damaged);
                };
                let object = self.vm.builtin_object(realm, builtin).ok_or(Fault::Damaged)?;
                if let (public @ Some(_), Some(function)) = (self.load()?, object.as_function()) {
                    function.code().public.set(public);
                }
                object
            }
            Tag::Closure => {
                let (code, scope): (Record<Code>, _) = self.load()?;
                // SAFETY: it was saved with this scope.
                unsafe { Function::new(self.vm, bare, code.cell(), scope) }.object()
            }
            Tag::Native => {
                let Item::Native(native) = self.item()? else { return Err(Fault::Damaged) };
                let is_undetectable = self.take()?;
                let (realm, data): (Record<Realm>, _) = self.load()?;
                let cell = self.vm.new_native_in(realm, native, data);
                if is_undetectable {
                    self.vm.make_undetectable(cell);
                }
                cell.object()
            }
            Tag::Buffer => self.buffer()?.object(),
            Tag::TypedArray => {
                let (buffer, (kind, offset, length)) =
                    (self.load()?, self.load::<(usize, _, _)>()?);
                let kind = *ELEMENT_KINDS.get(kind).ok_or(Fault::Damaged)?;
                TypedArray::new(self.vm, None, kind, buffer, offset, length).object()
            }
            Tag::Proxy => {
                let (is_callable, is_constructor) = self.take()?;
                let target = stand_in(is_callable);
                Proxy::new(self.vm, bare, target, target, is_constructor).object()
            }
            Tag::Bound => {
                let (target, this) = (stand_in(true), Value::UNDEFINED);
                let fields = BoundFields { target, this, arguments: None, is_constructor: false };
                Bound::new(self.vm, bare, fields).object()
            }
            _ => return Err(Fault::Damaged),
        })
    }

    fn buffer(&mut self) -> Loading<Instance<Buffer>> {
        let head = self.take()?;
        let (bytes, memory) = match head {
            BufferHead::Detached { is_resizable } => {
                (&[][..], Arc::new(Memory::new(0, is_resizable.then_some(0), false)?))
            }
            BufferHead::Sharing(position) => {
                (&[][..], self.shared_memories.get(position).ok_or(Fault::Damaged)?.clone())
            }
            BufferHead::New { maximum, is_shared } => {
                let bytes: &[u8] = self.take()?;
                self.vm.reserve(bytes.len())?;
                let maximum =
                    maximum.map(isize::try_from).transpose().map_err(|_| Fault::TooLarge)?;
                let maximum = maximum.map(isize::cast_unsigned);
                let memory = Arc::new(Memory::new(bytes.len(), maximum, is_shared)?);
                self.shared_memories.extend(is_shared.then(|| memory.clone()));
                (bytes, memory)
            }
        };
        let buffer = Instance::of_memory(self.vm, self.bare_shape, memory);
        buffer.get_mut(self.vm).write(0..bytes.len(), |place| place.copy_from_slice(bytes));
        if let BufferHead::Detached { .. } = head {
            self.vm.detach(buffer);
        }
        Ok(buffer)
    }

    #[inline]
    pub(super) fn slots(&mut self, object: Object) -> Loading<()> {
        (0..object.shape().len())
            .try_for_each(|slot| self.value().map(|value| object.set_slot(self.vm, slot, value)))
    }

    pub(super) fn object_contents(&mut self, object: Object) -> Loading<()> {
        if let Some(proxy) = object.as_proxy() {
            let parts = self.load()?;
            proxy.parts.set(self.vm, parts);
        } else if let Some(bound) = object.as_bound() {
            let fields = self.load()?;
            // SAFETY: it is blank, so nothing is looking at it.
            unsafe { bound.replace_fields(self.vm, fields) };
        }
        let form: u8 = self.take()?;
        let has = |bit| form & bit != 0;
        if has(form::CHANGES) {
            let (prototype, removed) = (self.load()?, self.take::<Vec<&str>>()?);
            if has(!(form::CHANGES | form::DICTIONARY)) {
                self.vm.materialize(object);
            }
            self.vm.remove_members(object, &removed);
            self.properties(object, prototype)?;
        } else if has(form::DICTIONARY) {
            let (prototype, family) = self.load()?;
            object.become_dictionary(self.vm);
            object.set_family(self.vm, family);
            self.properties(object, prototype)?;
        } else {
            let shape = self.load()?;
            object.take_shape(self.vm, shape);
            self.slots(object)?;
        }
        if has(form::ELEMENTS) {
            let length = self.take()?;
            object.resize_elements(self.vm, length)?;
            for index in 0..length {
                let element = self.value()?;
                object.set_element(self.vm, index, element);
            }
        }
        object.set_odd_elements(has(form::ODD_ELEMENTS));
        self.vm.indexed_prototypes |=
            has(form::ELEMENTS | form::ODD_ELEMENTS) && object.has(flag::PROTOTYPE);
        if has(form::SPARSE) {
            object.set_sparse(true);
        }
        let levels = [
            (form::FROZEN, Integrity::Frozen),
            (form::SEALED, Integrity::Sealed),
            (form::NOT_EXTENSIBLE, Integrity::NotExtensible),
        ];
        if let Some((_, level)) = levels.into_iter().find(|level| has(level.0)) {
            object.restrict(self.vm, level);
        }
        Ok(())
    }

    /// Gives a dictionary its prototype, and adds or replaces its properties.
    fn properties(&mut self, object: Object, prototype: Option<Object>) -> Loading<()> {
        /// A slot, and an entry in the table of keys.
        const PROPERTY_BYTES: usize = 32;
        if object.prototype() != prototype {
            object.replace_prototype(self.vm, prototype);
        }
        let count = self.count(PROPERTY_BYTES)?;
        if count > 0 {
            self.vm.materialize(object);
            object.reserve_properties(self.vm, count);
        }
        for _ in 0..count {
            let ((key, attributes), value) = self.load()?;
            let property = Property::new(value, attributes);
            match object.shape().find(key) {
                Some((slot, _)) => object.replace_property(self.vm, key, slot, property),
                None => object.add_property(self.vm, key, property),
            }
        }
        Ok(())
    }
}

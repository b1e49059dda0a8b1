//! A property's attributes and contents, and the partial descriptors that define one.

use crate::heap::{Header, Heap, Kind, Trace, handle};
use crate::snapshot::Saved;
use crate::value::{Tag, Value};
use std::ops::BitOr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace, Saved)]
#[repr(transparent)]
pub struct Attributes(pub(super) u8);

impl Attributes {
    pub const NONE: Attributes = Attributes(0);
    pub const WRITABLE: Attributes = Attributes(1);
    pub const ENUMERABLE: Attributes = Attributes(1 << 1);
    pub const CONFIGURABLE: Attributes = Attributes(1 << 2);
    /// The slot holds an [`Accessor`].
    pub const ACCESSOR: Attributes = Attributes(1 << 3);
    /// A store has side effects, so none is cached: a function's `prototype`, a sparse array's `length`, a built-in
    /// method that a script has replaced.
    pub const GUARDED: Attributes = Attributes(1 << 4);
    /// The slot holds a placeholder, from which reading makes the value: an error's `stack`, or a module's export.
    pub const DEFERRED: Attributes = Attributes(1 << 5);
    /// A member of a built-in that no script has changed. Any change clears this and starts a new epoch, so an
    /// `Assumption` can rely on it.
    pub const ORIGINAL: Attributes = Attributes(1 << 6);

    /// What assignment creates.
    pub const ALL: Attributes = Attributes(0b111);
    /// Writable and configurable but not enumerable, as built-in methods are.
    pub const HIDDEN: Attributes = Attributes(0b101);

    #[inline(always)]
    pub const fn has(self, any: Attributes) -> bool {
        self.0 & any.0 != 0
    }

    #[inline(always)]
    pub const fn without(self, these: Attributes) -> Attributes {
        Attributes(self.0 & !these.0)
    }

    #[inline(always)]
    pub const fn with(self, these: Attributes, on: bool) -> Attributes {
        if on { Attributes(self.0 | these.0) } else { self.without(these) }
    }

    /// Whether assigning only has to write the slot.
    #[inline(always)]
    pub const fn is_plainly_writable(self) -> bool {
        self.0 & !(Attributes::ENUMERABLE.0 | Attributes::CONFIGURABLE.0) == Attributes::WRITABLE.0
    }

    /// Whether reading only has to load the slot.
    #[inline(always)]
    pub const fn is_plainly_readable(self) -> bool {
        self.0 & (Attributes::ACCESSOR.0 | Attributes::DEFERRED.0) == 0
    }
}

impl BitOr for Attributes {
    type Output = Attributes;

    #[inline(always)]
    fn bitor(self, other: Attributes) -> Attributes {
        Attributes(self.0 | other.0)
    }
}

#[derive(Trace)]
#[repr(C)]
pub struct AccessorLayout {
    header: Header,
    /// A function or `undefined`, as is the setter.
    pub getter: Value,
    pub setter: Value,
}

handle! {
    /// A getter and a setter. It never changes: redefining either makes a new one.
    Accessor => AccessorLayout
}

impl Accessor {
    pub fn new(heap: &mut Heap, getter: Value, setter: Value) -> Accessor {
        let cell = heap.allocate(size_of::<AccessorLayout>(), Kind::Accessor, 0, 0);
        // SAFETY: fills in the new cell.
        unsafe { cell.field::<[Value; 2]>(8).write([getter, setter]) };
        Accessor(cell)
    }

    #[inline(always)]
    pub fn from_slot(value: Value) -> Option<Accessor> {
        value.cell_tagged(Tag::Internal).filter(|cell| cell.kind() == Kind::Accessor).map(Accessor)
    }
}

/// An existing property.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    /// Its value or, for an accessor property, its [`Accessor`] as an internal value, which no script may be given.
    pub value: Value,
    pub attributes: Attributes,
}

impl Property {
    #[inline(always)]
    pub const fn new(value: Value, attributes: Attributes) -> Property {
        Property { value, attributes }
    }

    pub fn with_accessor(
        heap: &mut Heap,
        getter: Value,
        setter: Value,
        attributes: Attributes,
    ) -> Property {
        let value = Value::from_cell(Tag::Internal, Accessor::new(heap, getter, setter).0);
        Property {
            value,
            attributes: attributes.without(Attributes::WRITABLE) | Attributes::ACCESSOR,
        }
    }

    #[inline(always)]
    pub fn accessor(self) -> Option<Accessor> {
        if self.attributes.has(Attributes::ACCESSOR) {
            Accessor::from_slot(self.value)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn is_writable(self) -> bool {
        self.attributes.has(Attributes::WRITABLE)
    }

    #[inline(always)]
    pub fn is_enumerable(self) -> bool {
        self.attributes.has(Attributes::ENUMERABLE)
    }

    #[inline(always)]
    pub fn is_configurable(self) -> bool {
        self.attributes.has(Attributes::CONFIGURABLE)
    }
}

/// <https://tc39.es/ecma262/#sec-property-descriptor-specification-type>
#[derive(Clone, Copy, Debug, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub fn data(value: Value, attributes: Attributes) -> Descriptor {
        Property::new(value, attributes).into()
    }

    pub fn only_value(value: Value) -> Descriptor {
        Descriptor { value: Some(value), ..Descriptor::default() }
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The property that results from applying this descriptor to `current`. It does not check that the change is
    /// allowed.
    pub fn apply(&self, heap: &mut Heap, current: Option<Property>) -> Property {
        let old = current.unwrap_or(Property::new(Value::UNDEFINED, Attributes::NONE));
        let attributes = Attributes::NONE
            .with(Attributes::ENUMERABLE, self.enumerable.unwrap_or(old.is_enumerable()))
            .with(Attributes::CONFIGURABLE, self.configurable.unwrap_or(old.is_configurable()));
        let accessor = old.accessor();
        if self.is_accessor() || (accessor.is_some() && !self.is_data()) {
            let getter = self.get.or(accessor.map(|old| old.getter)).unwrap_or_default();
            let setter = self.set.or(accessor.map(|old| old.setter)).unwrap_or_default();
            return Property::with_accessor(heap, getter, setter, attributes);
        }
        let value = self.value.or(accessor.is_none().then_some(old.value)).unwrap_or_default();
        let attributes = attributes
            .with(Attributes::WRITABLE, self.writable.unwrap_or(old.is_writable()))
            .with(Attributes::GUARDED, old.attributes.has(Attributes::GUARDED));
        Property::new(value, attributes)
    }
}

impl From<Property> for Descriptor {
    fn from(property: Property) -> Descriptor {
        let accessor = property.accessor();
        Descriptor {
            value: accessor.is_none().then_some(property.value),
            get: accessor.map(|accessor| accessor.getter),
            set: accessor.map(|accessor| accessor.setter),
            writable: accessor.is_none().then_some(property.is_writable()),
            enumerable: Some(property.is_enumerable()),
            configurable: Some(property.is_configurable()),
        }
    }
}

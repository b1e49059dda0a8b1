//! `[[DefineOwnProperty]]`, and descriptors as objects.

use super::get::typed_index;
use crate::heap::Stop;
use crate::object::{Attributes, Descriptor, Family, Object, Property, Shape, traits};
use crate::value::{Key, Value};
use crate::vm::Helper;
use crate::vm::{JsResult, Vm};

impl Vm {
    /// IsCompatiblePropertyDescriptor.
    pub fn is_compatible(
        &mut self,
        extensible: bool,
        wanted: &Descriptor,
        current: Option<Property>,
    ) -> JsResult<bool> {
        let Some(current) = current else { return Ok(extensible) };
        if current.is_configurable() {
            return Ok(true);
        } else if wanted.configurable == Some(true)
            || wanted.enumerable == Some(!current.is_enumerable())
        {
            return Ok(false);
        }
        Ok(match (current.accessor(), wanted.value) {
            (Some(accessor), _) => {
                !wanted.is_data()
                    && wanted.get.is_none_or(|get| get == accessor.getter)
                    && wanted.set.is_none_or(|set| set == accessor.setter)
            }
            _ if wanted.is_accessor() => false,
            _ if current.is_writable() => true,
            _ if wanted.writable == Some(true) => false,
            (_, Some(value)) => self.same_value(value, current.value)?,
            (_, None) => true,
        })
    }

    /// `[[DefineOwnProperty]]`.
    pub fn define_own_property(
        &mut self,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> JsResult<bool> {
        if object.is_proxy() {
            let (key, descriptor) = (self.key_to_value(key), self.descriptor_record(descriptor));
            return Ok(self
                .call_hosted(
                    Helper::ProxyDefineOwnProperty,
                    &[object.into(), key, descriptor.into()],
                )?
                .is_truthy());
        }
        let current = self.own_property(object, key)?;
        self.apply_descriptor(object, key, current, descriptor)
    }

    /// The rest of `[[DefineOwnProperty]]`, once the current property is known.
    pub(super) fn apply_descriptor(
        &mut self,
        object: Object,
        key: Key,
        current: Option<Property>,
        descriptor: &Descriptor,
    ) -> JsResult<bool> {
        self.materialize(object);
        let is_plain_data = |of: &Descriptor| {
            !of.is_accessor() && of.enumerable != Some(false) && of.writable != Some(false)
        };
        match object.shape().family() {
            Family::Array if key == self.names.length => {
                return self.define_array_length(object, descriptor);
            }
            Family::Array
                if key.as_index().is_some_and(|index| !self.may_have_index(object, index)) =>
            {
                return Ok(false);
            }
            Family::TypedArray => {
                if let (Some(array), Some(index)) = (object.as_typed_array(), typed_index(key)) {
                    let allowed = current.is_some()
                        && is_plain_data(descriptor)
                        && descriptor.configurable != Some(false);
                    if let Some(value) = descriptor.value.filter(|_| allowed) {
                        self.set_typed_element(array, index, value)?;
                    }
                    return Ok(allowed);
                }
            }
            Family::Namespace if !key.is_symbol() => {
                let Some(current) = current else { return Ok(false) };
                let same =
                    self.same_value(descriptor.value.unwrap_or(current.value), current.value)?;
                return Ok(same
                    && is_plain_data(descriptor)
                    && descriptor.configurable != Some(true));
            }
            _ => {}
        }
        if !self.is_compatible(object.is_extensible(), descriptor, current)? {
            return Ok(false);
        } else if current.is_some_and(|old| !old.is_configurable() && !old.is_writable()) {
            return Ok(true);
        }
        let property = descriptor.apply(self, current);
        if !key
            .as_index()
            .is_some_and(|index| self.redefine_mapped_argument(object, index, property))
        {
            self.store_own(object, key, property)?;
        }
        Ok(true)
    }

    /// Creates or replaces a property in ordinary storage, with no checks.
    pub fn store_own(&mut self, object: Object, key: Key, property: Property) -> JsResult<()> {
        match (object.shape().find(key), key.as_index()) {
            (Some((slot, attributes)), _) => {
                if let Some(function) =
                    object.as_function().filter(|_| attributes.has(Attributes::GUARDED))
                {
                    function.set_instance_shape(self, None);
                }
                // A script may put a built-in method back. No store to it is cached, so that assumptions learn of that.
                let is_assumed = attributes.has(Attributes::ORIGINAL | Attributes::GUARDED)
                    && key.was_inherited()
                    && object.shape().has(traits::WATCHED)
                    && [object.slot(slot), property.value].iter().all(|value| value.is_callable());
                let attributes = if is_assumed {
                    property.attributes | Attributes::GUARDED
                } else {
                    property.attributes
                };
                object.replace_property(self, key, slot, Property { attributes, ..property });
            }
            (None, Some(index)) => self.store_element(object, index, property)?,
            (None, None) => self.add_own(object, key, property)?,
        }
        Ok(())
    }

    #[inline]
    pub(in crate::vm) fn add_own(
        &mut self,
        object: Object,
        key: Key,
        property: Property,
    ) -> JsResult<()> {
        self.materialize(object);
        self.custom_has_instance |= key == self.symbols.has_instance;
        if object.shape().len().is_power_of_two() {
            self.heap.reserve(object.shape().len().saturating_mul(48))?;
        }
        if object.shape().len() > Stop::STRIDE {
            object.grow_dictionary(self)?;
        }
        object.add_property(self, key, property);
        Ok(())
    }

    /// DefinePropertyOrThrow.
    pub fn define(&mut self, object: Object, key: Key, descriptor: &Descriptor) -> JsResult<()> {
        if self.define_own_property(object, key, descriptor)? {
            return Ok(());
        }
        Err(
            if object.is_proxy() || object.is_extensible() || self.find_own(object, key).is_some() {
                self.type_error(format_args!("Cannot redefine property: {key}"))
            } else {
                self.type_error(format_args!(
                    "Cannot define property {key}, object is not extensible"
                ))
            },
        )
    }

    /// CreateDataPropertyOrThrow.
    #[inline]
    pub fn create_data_property(&mut self, object: Object, key: Key, value: Value) -> JsResult<()> {
        if object.is_open() && !key.is_index() && object.shape().find(key).is_none() {
            return self.add_own(object, key, Property::new(value, Attributes::ALL));
        }
        self.define(object, key, &Descriptor::data(value, Attributes::ALL))
    }

    /// <https://tc39.es/ecma262/#sec-topropertydescriptor>
    #[allow(clippy::wrong_self_convention, reason = "it has the specification's name")]
    pub fn to_descriptor(&mut self, value: Value) -> JsResult<Descriptor> {
        let object =
            value.as_object().ok_or_else(|| self.is_not(value, "a property descriptor"))?;
        let field = |vm: &mut Vm, key| {
            if vm.has_property(object, key)? { vm.get(object, key).map(Some) } else { Ok(None) }
        };
        let function = |vm: &mut Vm, key| match field(vm, key)? {
            Some(value) if !value.is_undefined() && !value.is_callable() => {
                Err(vm.is_not(value, "a function"))
            }
            function => Ok(function),
        };
        let descriptor = Descriptor {
            enumerable: field(self, self.names.enumerable)?.map(Value::is_truthy),
            configurable: field(self, self.names.configurable)?.map(Value::is_truthy),
            value: field(self, self.names.value)?,
            writable: field(self, self.names.writable)?.map(Value::is_truthy),
            get: function(self, self.names.get)?,
            set: function(self, self.names.set)?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(self.type_error(
                "A property descriptor cannot have both accessors and a value or writable",
            ));
        }
        Ok(descriptor)
    }

    /// <https://tc39.es/ecma262/#sec-frompropertydescriptor>
    pub fn descriptor_to_object(&mut self, descriptor: &Descriptor) -> Object {
        self.descriptor_from(self.realm().object_shape, descriptor)
    }

    /// Like [`Self::descriptor_to_object`], but the object has no prototype, so self-hosted code cannot read an
    /// inherited field by mistake.
    pub fn descriptor_record(&mut self, descriptor: &Descriptor) -> Object {
        let root = Shape::root(self, None, Family::Plain);
        self.descriptor_from(root, descriptor)
    }

    fn descriptor_from(&mut self, root: Shape, descriptor: &Descriptor) -> Object {
        let (object, names) = (Object::new(self, root, &[], 4), &self.names);
        let fields = [
            (names.value, descriptor.value),
            (names.writable, descriptor.writable.map(Value::from)),
            (names.get, descriptor.get),
            (names.set, descriptor.set),
            (names.enumerable, descriptor.enumerable.map(Value::from)),
            (names.configurable, descriptor.configurable.map(Value::from)),
        ];
        for (key, value) in fields {
            value.inspect(|&value| {
                object.add_property(self, key, Property::new(value, Attributes::ALL))
            });
        }
        object
    }
}

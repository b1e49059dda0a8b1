//! `arguments` objects.
//!
//! In a sloppy function, `arguments[i]` is *mapped*: it is another name for parameter `i`. The value then lives in the
//! function's heap scope, and the object's own element is a hole.

use super::frame::flag::ALIASED_ARGV;
use crate::bytecode::Reg;
use crate::heap::Trace;
use crate::object::{Attributes, Family, Instance, Object, Payload, Property, Scope, Shape};
use crate::snapshot::Saved;
use crate::value::{Record, Value};
use crate::vm::{JsResult, Vm};
use std::cell::Cell;

/// The `[[ParameterMap]]` slot.
#[derive(Trace, Saved)]
#[trace(name = "Arguments")]
pub struct Arguments(Option<Record<ParameterMap>>);

/// The scope slot and the attributes of a mapped argument. `None` once it is no longer mapped.
type Mapping = Option<(u32, Attributes)>;

#[derive(Trace, Saved)]
#[trace(name = "ParameterMap")]
pub struct ParameterMap {
    scope: Scope,
    slots: Box<[Cell<Mapping>]>,
}

impl Payload for Arguments {
    const CLASS: &'static str = "Arguments";
}

impl Vm {
    /// Makes the `arguments` object of the top frame. In a sloppy function it has a `callee`, and its elements are
    /// mapped to the parameters in `scope`.
    pub(super) fn new_arguments(&mut self, sloppy: bool, scope: Option<Scope>) -> JsResult<Object> {
        let (frame, code, library) = (*self.stack.frame(), self.code(), self.library);
        let (start, count) = (frame.window() + 2, frame.argc as usize);
        let parameters = if scope.is_some() { &code.lean_unit().parameter_slots[..] } else { &[] };
        let slots = &parameters[..count.min(parameters.len())];
        let map = scope.filter(|_| !slots.is_empty()).map(|scope| {
            let slots = slots
                .iter()
                .map(|slot| Cell::new(slot.map(|slot| (slot, Attributes::ALL))))
                .collect();
            Record::new(self, ParameterMap { scope, slots })
        });
        let family = if map.is_some() { Family::Indexed } else { Family::Plain };
        let shape = Shape::root(self, code.realm.object_shape.prototype(), family);
        let object = Instance::new(self, shape, Arguments(map)).object();
        object.extend_elements(&mut self.space, &self.stack.values()[start..start + count])?;
        if map.is_some() {
            self.stack.frame_mut().resume.flags |= ALIASED_ARGV;
            object.set_odd_elements(true);
            for index in (0..slots.len()).filter(|&index| slots[index].is_some()) {
                object.set_element(self, index, Value::HOLE);
            }
        }
        let callee = if sloppy {
            Property::new(self.reg(Reg::CALLEE), Attributes::HIDDEN)
        } else {
            let thrower = self.intrinsic(library.throw_type_error).into();
            Property::with_accessor(self, thrower, thrower, Attributes::NONE)
        };
        let cached = &code.realm.arguments_shapes[usize::from(sloppy) + usize::from(map.is_some())];
        let shape = cached.get().unwrap_or_else(|| {
            let shape = [
                (self.names.length, Attributes::HIDDEN),
                (self.names.callee, callee.attributes),
                (self.symbols.iterator, Attributes::HIDDEN),
            ]
            .into_iter()
            .fold(shape, |shape, (key, attributes)| shape.with_key(self, key, attributes));
            cached.set(self, Some(shape));
            shape
        });
        let values = self.intrinsic(library.array_values).into();
        object.fill_properties(self, shape, &[count.into(), callee.value, values], 0);
        Ok(object)
    }

    fn mapping(
        &self,
        object: Object,
        index: u32,
    ) -> Option<(Record<ParameterMap>, u32, Attributes)> {
        let map = object.downcast::<Arguments>()?.get(self).0?;
        let (slot, attributes) = map.slots.get(index as usize)?.get()?;
        Some((map, slot, attributes))
    }

    pub(in crate::vm) fn mapped_argument(&self, object: Object, index: u32) -> Option<Property> {
        self.mapping(object, index)
            .map(|(map, slot, attributes)| Property::new(map.scope.get(slot), attributes))
    }

    pub(in crate::vm) fn unmap_argument(&mut self, object: Object, index: u32) {
        self.mapping(object, index).inspect(|(map, ..)| map.slots[index as usize].set(None));
    }

    /// Applies a new definition to an argument, if it is mapped. Returns true if it is still mapped afterwards;
    /// otherwise the caller stores the property in the ordinary way.
    pub(in crate::vm) fn redefine_mapped_argument(
        &mut self,
        object: Object,
        index: u32,
        property: Property,
    ) -> bool {
        let Some((map, slot, _)) = self.mapping(object, index) else { return false };
        if property.accessor().is_none() {
            map.scope.set(self, slot, property.value);
        }
        map.slots[index as usize]
            .set(property.is_writable().then_some((slot, property.attributes)));
        property.is_writable()
    }
}

//! Prototypes, extensibility and `instanceof`.

use super::Step;
use crate::heap::flag;
use crate::object::{Attributes, Integrity, Object};
use crate::value::Value;
use crate::vm::Helper;
use crate::vm::{JsResult, Vm};

impl Vm {
    /// `[[GetPrototypeOf]]`.
    pub fn get_prototype_of(&mut self, object: Object) -> JsResult<Option<Object>> {
        match object.is_proxy() {
            true => {
                Ok(self.call_hosted(Helper::ProxyGetPrototypeOf, &[object.into()])?.as_object())
            }
            false => Ok(object.prototype()),
        }
    }

    /// `[[SetPrototypeOf]]`.
    pub fn set_prototype_of(
        &mut self,
        object: Object,
        prototype: Option<Object>,
    ) -> JsResult<bool> {
        if object.is_proxy() {
            return Ok(self
                .call_hosted(Helper::ProxySetPrototypeOf, &[object.into(), prototype.into()])?
                .is_truthy());
        } else if object.prototype() == prototype {
            return Ok(true);
        }
        let is_immutable = object.prototype().is_none() && self.realms.is_object_prototype(object);
        // An object that nothing inherits from can form a cycle only by being the new prototype itself.
        let reach = if object.has(flag::PROTOTYPE) { usize::MAX } else { 1 };
        let chain = std::iter::successors(prototype, |parent| parent.prototype()).take(reach);
        let mut links = 0;
        let is_cycle = chain.inspect(|_| links += 1).any(|parent| parent == object);
        self.work(links * 16)?;
        if is_immutable || !object.is_extensible() || is_cycle {
            return Ok(false);
        }
        object.replace_prototype(self, prototype);
        Ok(true)
    }

    /// `[[PreventExtensions]]`.
    pub fn prevent_extensions(&mut self, object: Object) -> JsResult<bool> {
        if object.is_proxy() {
            return Ok(self
                .call_hosted(Helper::ProxyPreventExtensions, &[object.into()])?
                .is_truthy());
        } else if let Some(array) = object.as_typed_array() {
            let buffer = array.buffer.get(self);
            if buffer.is_resizable() && (array.declared_length.is_none() || !buffer.is_shared()) {
                return Ok(false);
            }
        }
        if object.is_extensible() {
            self.materialize(object);
            object.restrict(self, Integrity::NotExtensible);
        }
        Ok(true)
    }

    /// <https://tc39.es/ecma262/#sec-instanceofoperator>
    pub fn instance_of_step(&mut self, value: Value, target: Value) -> JsResult<Step> {
        let Some(object) = target.as_object() else {
            return Err(self.type_error("Right-hand side of 'instanceof' is not an object"));
        };
        if !self.has_ordinary_instances(object) || object.is_proxy() || !object.is_callable() {
            return Ok(self.hosted_step(Helper::InstanceOf, &[value, target]));
        }
        self.has_instance_step(target, value)
    }

    /// True only if neither `target` nor one of its prototypes has a `Symbol.hasInstance` of a script's making.
    #[inline(always)]
    pub(in crate::vm) fn has_ordinary_instances(&self, target: Object) -> bool {
        self.has_only_ordinary_instances() || self.lacks_custom_has_instance(target)
    }

    /// The same for every target that is no Proxy.
    #[inline(always)]
    pub(in crate::vm) fn has_only_ordinary_instances(&self) -> bool {
        // A Proxy in a chain could intercept `Symbol.hasInstance`. Using one as a prototype sets `indexed_prototypes`.
        !(self.custom_has_instance || self.indexed_prototypes)
    }

    #[cold]
    #[inline(never)]
    fn lacks_custom_has_instance(&self, target: Object) -> bool {
        let mut object = target;
        // A longer chain is left to `execute`, which charges fuel for walking it.
        for _ in 0..16 {
            match (object.shape().find(self.symbols.has_instance), object.prototype()) {
                _ if object.is_proxy() => return false,
                (Some((_, attributes)), _) => return attributes.has(Attributes::ORIGINAL),
                (None, Some(parent)) => object = parent,
                (None, None) => return true,
            }
        }
        false
    }

    /// <https://tc39.es/ecma262/#sec-ordinaryhasinstance>
    pub fn has_instance_step(&mut self, target: Value, value: Value) -> JsResult<Step> {
        if let Some(bound) = target.as_bound() {
            return Ok(self.hosted_step(Helper::InstanceOf, &[value, bound.target.into()]));
        }
        let (Some(function), Some(mut object)) =
            (target.as_object().filter(|target| target.is_callable()), value.as_object())
        else {
            return Ok(Step::Done(Value::FALSE));
        };
        if let Some(prototype) =
            self.peek(function, self.names.prototype).and_then(Value::as_object)
        {
            self.note_instance_shape(function, prototype);
            while !object.is_proxy() {
                self.poll()?;
                match object.prototype() {
                    Some(parent) if parent != prototype => object = parent,
                    parent => return Ok(Step::Done(parent.is_some().into())),
                }
            }
        }
        Ok(self.hosted_step(Helper::InheritsFromPrototypeOf, &[value, target]))
    }

    /// Caches in a constructor the shape of its instances, so that `new` and `instanceof` need not look up its
    /// `prototype`. That property cannot be deleted, and a store to it clears the cache.
    pub(in crate::vm) fn note_instance_shape(&mut self, constructor: Object, prototype: Object) {
        if let Some(function) =
            constructor.as_function().filter(|function| function.code().is_constructor)
        {
            let shape =
                crate::object::Shape::root(self, Some(prototype), crate::object::Family::Plain);
            function.set_instance_shape(self, Some(shape));
        }
    }
}

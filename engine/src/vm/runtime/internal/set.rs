//! `[[Set]]` and `[[Delete]]`.

use super::get::{Found, typed_index};
use super::{DirectTrap, OnFailure, Step};
use crate::heap::Kind;
use crate::object::{Attributes, Descriptor, Family, Object, Property, TypedArray};
use crate::value::{Key, Value};
use crate::vm::Helper;
use crate::vm::{JsResult, Vm};

#[derive(Clone, Copy)]
enum Refusal {
    ReadOnly,
    NoSetter,
    Primitive,
    NotExtensible,
    Permanent,
}

impl Vm {
    #[cold]
    fn refuse(
        &mut self,
        refusal: Refusal,
        target: Value,
        key: Key,
        on_failure: OnFailure,
    ) -> JsResult<Step> {
        if on_failure == OnFailure::ReturnFalse {
            return Ok(Step::Done(Value::FALSE));
        }
        let target = self.show(target);
        Err(self.type_error(match refusal {
            Refusal::ReadOnly => {
                format!("Cannot assign to read only property '{key}' of object '{target}'")
            }
            Refusal::NoSetter => {
                format!("Cannot set property {key} of {target} which has only a getter")
            }
            Refusal::Primitive => format!("Cannot create property '{key}' on {target}"),
            Refusal::NotExtensible => {
                format!("Cannot add property {key}, object is not extensible")
            }
            Refusal::Permanent => format!("Cannot delete property '{key}' of {target}"),
        }))
    }

    /// `[[Set]]`.
    pub fn set_step(
        &mut self,
        object: Object,
        key: Key,
        value: Value,
        receiver: Value,
        on_failure: OnFailure,
    ) -> JsResult<Step> {
        let (holder, found) = self.search_past_proxies(object, key, self.names.set);
        if let Some(array) = holder.as_typed_array()
            && let Some(index) = typed_index(key)
        {
            if receiver != holder.into() {
                if let Found::Nothing = found {
                    return Ok(Step::TRUE);
                }
            } else if value.is_object() {
                return Ok(
                    self.hosted_step(Helper::SetTypedElement, &[receiver, key.value(), value])
                );
            } else {
                return self.set_typed_element(array, index, value).map(|()| Step::TRUE);
            }
        } else if holder.shape().family() == Family::Namespace {
            return self.refuse(Refusal::ReadOnly, receiver, key, on_failure);
        }
        let own = match found {
            Found::Proxy(proxy) => {
                let rest = [value, receiver, on_failure.throws()];
                if let Some(step) = self.direct_step(proxy, DirectTrap::Set, key, rest) {
                    return Ok(step);
                }
                let key = self.key_to_value(key);
                return Ok(self.hosted_step(
                    Helper::ProxySet,
                    &[proxy.into(), key, value, receiver, on_failure.throws()],
                ));
            }
            Found::Property(property) => match property.accessor() {
                Some(accessor) if accessor.setter.is_undefined() => {
                    return self.refuse(Refusal::NoSetter, receiver, key, on_failure);
                }
                Some(accessor) => {
                    let mut step = Step::call(accessor.setter, receiver, &[value]);
                    if let Step::Call(pending) = &mut step {
                        pending.is_setter = true;
                    }
                    return Ok(step);
                }
                None if !property.is_writable() => {
                    return self.refuse(Refusal::ReadOnly, receiver, key, on_failure);
                }
                None => Some(property).filter(|_| holder == object),
            },
            Found::Nothing
                if receiver == object.into()
                    && object.kind() == Kind::Object
                    && object.is_open() =>
            {
                return self
                    .store_own(object, key, Property::new(value, Attributes::ALL))
                    .map(|()| Step::TRUE);
            }
            Found::Nothing => None,
        };
        let Some(target) = receiver.as_object() else {
            return self.refuse(Refusal::Primitive, receiver, key, on_failure);
        };
        let Some(target) =
            (if target.is_proxy() { self.defining_target(target) } else { Some(target) })
        else {
            let key = self.key_to_value(key);
            return Ok(self.hosted_step(
                Helper::ProxySetOnReceiver,
                &[receiver, key, value, on_failure.throws()],
            ));
        };
        let own = if target == object { own } else { self.own_property(target, key)? };
        let stored = match own {
            Some(own) if !own.is_writable() => false,
            Some(own)
                if own.attributes.is_plainly_writable()
                    && target.shape().family() == Family::Plain =>
            {
                self.store_own(target, key, Property::new(value, own.attributes))?;
                true
            }
            Some(own) => {
                self.apply_descriptor(target, key, Some(own), &Descriptor::only_value(value))?
            }
            None => {
                self.apply_descriptor(target, key, None, &Descriptor::data(value, Attributes::ALL))?
            }
        };
        match stored {
            true => Ok(Step::TRUE),
            false if own.is_none() && !target.is_extensible() => {
                self.refuse(Refusal::NotExtensible, receiver, key, on_failure)
            }
            false => self.refuse(Refusal::ReadOnly, receiver, key, on_failure),
        }
    }

    /// <https://tc39.es/ecma262/#sec-typedarraysetelement>
    pub fn set_typed_element(
        &mut self,
        array: TypedArray,
        index: usize,
        value: Value,
    ) -> JsResult<()> {
        let kind = array.kind();
        let value = if kind.holds_bigints() {
            self.to_bigint(value)?.into()
        } else {
            self.to_number(value)?.into()
        };
        array.set(self, index, kind.encode(value).expect("it has been converted"));
        Ok(())
    }

    /// `base[key] = value`, for any base.
    pub fn put_value_step(
        &mut self,
        base: Value,
        key: Key,
        value: Value,
        on_failure: OnFailure,
    ) -> JsResult<Step> {
        if base.is_nullish() {
            let base = self.show(base);
            return Err(
                self.type_error(format_args!("Cannot set properties of {base} (setting '{key}')"))
            );
        }
        let object = self.to_object(base)?;
        self.set_step(object, key, value, base, on_failure)
    }

    /// Set, which throws if it is refused.
    pub fn set(&mut self, object: Object, key: Key, value: Value) -> JsResult<()> {
        let step = self.set_step(object, key, value, object.into(), OnFailure::Throw)?;
        self.complete(step).map(drop)
    }

    /// `[[Delete]]`.
    pub fn delete_step(
        &mut self,
        object: Object,
        key: Key,
        on_failure: OnFailure,
    ) -> JsResult<Step> {
        if object.is_proxy() {
            let rest = [on_failure.throws(), Value::UNDEFINED, Value::UNDEFINED];
            if let Some(step) = self.direct_step(object, DirectTrap::Delete, key, rest) {
                return Ok(step);
            }
            let key = self.key_to_value(key);
            return Ok(
                self.hosted_step(Helper::ProxyDelete, &[object.into(), key, on_failure.throws()])
            );
        }
        let Some(property) = self.find_own(object, key) else { return Ok(Step::TRUE) };
        if !property.is_configurable()
            || (object.as_typed_array().is_some() && typed_index(key).is_some())
        {
            return self.refuse(Refusal::Permanent, object.into(), key, on_failure);
        }
        if let Some((slot, _)) = object.shape().find(key) {
            object.remove_property(self, key, slot);
        } else if let Some(index) = key.as_index() {
            self.unmap_argument(object, index);
            self.remove_element(object, index as usize)?;
        }
        Ok(Step::TRUE)
    }
}

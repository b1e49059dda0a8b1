//! `[[GetOwnProperty]]`, `[[Get]]` and `[[HasProperty]]`.

use super::{DirectTrap, Step};
use crate::heap::{Kind, Trace, flag};
use crate::object::{Attributes, Family, Object, Property};
use crate::snapshot::Saved;
use crate::value::{Key, Record, Value};
use crate::vm::Helper;
use crate::vm::{Backtrace, ImportLink, JsResult, Thrown, Vm, Wrapper};

/// Fuel is charged once for each this many prototypes that a search passes.
const LONG_CHAIN: usize = 64;

/// No number is written longer than `-0.0000012345678901234567`.
const MAX_NUMBER_LENGTH: usize = 25;

/// The placeholder in a deferred property's slot: a function, which is called with the object on the first read to make
/// the value.
#[derive(Trace, Saved)]
#[trace(name = "LazyProperty")]
pub struct Lazy(pub Value);

/// Where a search up the prototype chain ended.
pub(super) enum Found {
    Property(Property),
    Proxy(Object),
    Nothing,
}

impl Object {
    /// The attributes that all its dense elements have.
    #[inline]
    pub(super) fn element_attributes(self) -> Attributes {
        Attributes::ENUMERABLE
            .with(Attributes::WRITABLE, !self.has(flag::FROZEN))
            .with(Attributes::CONFIGURABLE, !self.has(flag::SEALED))
    }
}

/// The element that `key` names in a typed array. A key that is numeric but no valid index, such as `"-0"` or `"1.5"`,
/// gives `usize::MAX`, which is always out of bounds. `None` for any other key, which is an ordinary property.
pub fn typed_index(key: Key) -> Option<usize> {
    if let Some(index) = key.as_index() {
        return Some(index as usize);
    }
    let atom = key.as_atom().filter(|atom| atom.len() <= MAX_NUMBER_LENGTH)?;
    let units = atom.units();
    if !matches!(u8::try_from(units.get(0)?), Ok(b'0'..=b'9' | b'-' | b'I' | b'N')) {
        return None;
    }
    let number: f64 = units.to_string().parse().ok()?;
    let canonical = units == *"-0" || units == *ryu_js::Buffer::new().format(number);
    canonical
        .then(|| if number > 0.0 && number.fract() == 0.0 { number as usize } else { usize::MAX })
}

impl Vm {
    /// Makes a lazy object's properties, if `key` could be one of them.
    #[inline]
    pub(in crate::vm) fn materialize_for(&mut self, object: Object, key: Key) {
        let names = &self.names;
        if object.shape().family() != Family::LazyFunction
            || [names.length, names.name, names.prototype].contains(&key)
        {
            self.materialize(object);
        }
    }

    /// An own property of anything but a Proxy. No script runs, so a property with `Attributes::DEFERRED` still holds
    /// its placeholder: [`Self::own_property`] gives the real value.
    #[inline]
    pub fn find_own(&mut self, object: Object, key: Key) -> Option<Property> {
        if let Some(index) = key.as_index() {
            if let Some(value) = object.element(index as usize) {
                return Some(Property::new(value, object.element_attributes()));
            } else if !object.has(flag::ODD_ELEMENTS) {
                return None;
            }
        }
        if object.shape().family() == Family::Plain {
            object.stored_property(key)
        } else {
            self.find_exotic(object, key)
        }
    }

    #[inline(never)]
    fn find_exotic(&mut self, object: Object, key: Key) -> Option<Property> {
        self.materialize_for(object, key);
        if object.kind() == Kind::Array && key == self.names.length {
            let attributes =
                Attributes::GUARDED.with(Attributes::WRITABLE, !object.has(flag::FROZEN));
            return Some(Property::new(object.dense_length().into(), attributes));
        } else if let Some(array) = object.as_typed_array()
            && let Some(index) = typed_index(key)
        {
            return array.get(self, index).map(|value| Property::new(value, Attributes::ALL));
        }
        let computed = key.as_index().and_then(|index| match object.downcast::<Wrapper>() {
            Some(wrapper) => {
                let unit = wrapper.get(self).0.as_flat_string()?.unit(index as usize)?;
                Some(Property::new(self.unit_string(unit).into(), Attributes::ENUMERABLE))
            }
            None => self.mapped_argument(object, index),
        });
        computed.or_else(|| object.stored_property(key))
    }

    /// `[[GetOwnProperty]]` of anything but a Proxy.
    #[inline]
    pub fn own_property(&mut self, object: Object, key: Key) -> JsResult<Option<Property>> {
        match self.find_own(object, key) {
            Some(property) if property.attributes.has(Attributes::DEFERRED) => {
                self.resolve_deferred(object, key, property).map(Some)
            }
            found => Ok(found),
        }
    }

    #[cold]
    fn resolve_deferred(
        &mut self,
        object: Object,
        key: Key,
        property: Property,
    ) -> JsResult<Property> {
        let attributes = property.attributes.without(Attributes::DEFERRED);
        if let Some(link) = Record::<ImportLink>::from_internal(property.value) {
            let value =
                link.scope.get(link.slot).present().ok_or_else(|| self.uninitialized(key))?;
            return Ok(Property::new(value, attributes));
        }
        if let Some(lazy) = Record::<Lazy>::from_internal(property.value) {
            let made = Property::new(self.call(lazy.0, object.into(), &[key.value()])?, attributes);
            if let Some((slot, now)) = object.shape().find(key) {
                let stored = Property::new(made.value, now.without(Attributes::DEFERRED));
                if object.slot(slot) == property.value {
                    object.replace_property(self, key, slot, stored);
                }
            }
            return Ok(made);
        }
        let Some(backtrace) = Record::<Backtrace>::from_internal(property.value) else {
            return Ok(Property::new(property.value, attributes));
        };
        let store = |vm: &mut Vm, value| {
            if let Some((slot, now)) =
                object.shape().find(key).filter(|found| found.1.has(Attributes::DEFERRED))
            {
                object.replace_property(vm, key, slot, Property::new(value, now));
            }
        };
        // A script that reads the stack while it is being made sees `undefined`.
        store(self, Value::UNDEFINED);
        let value = (self.library.format_stack)(self, object, backtrace);
        store(self, value.unwrap_or(property.value));
        Ok(Property::new(value?, attributes))
    }

    pub(in crate::vm) fn uninitialized(&mut self, name: Key) -> Thrown {
        match name.as_atom() {
            Some(atom) if atom.units() == *"this" => self.reference_error(
                "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
            ),
            _ => self.reference_error(format_args!("Cannot access '{name}' before initialization")),
        }
    }

    /// `[[GetOwnProperty]]`.
    pub fn get_own_property(&mut self, object: Object, key: Key) -> JsResult<Option<Property>> {
        if !object.is_proxy() {
            return self.own_property(object, key);
        }
        let key = self.key_to_value(key);
        let Some(result) =
            self.call_hosted(Helper::ProxyGetOwnProperty, &[object.into(), key])?.defined()
        else {
            return Ok(None);
        };
        Ok(Some(self.to_descriptor(result)?.apply(self, None)))
    }

    pub fn has_own_property(&mut self, object: Object, key: Key) -> JsResult<bool> {
        match object.shape().family() {
            Family::Proxy | Family::Namespace => Ok(self.get_own_property(object, key)?.is_some()),
            _ => Ok(self.find_own(object, key).is_some()),
        }
    }

    /// Looks for `key` along the prototype chain, stopping at a Proxy. Also gives the object at which the search ended.
    /// No script runs, as for [`Self::find_own`].
    #[inline]
    pub(super) fn search(&mut self, mut object: Object, key: Key) -> (Object, Found) {
        let mut links = 0;
        loop {
            links += 1;
            if links % LONG_CHAIN == 0 {
                self.note_work(LONG_CHAIN * 16);
            }
            if let Some(property) = self.find_own(object, key) {
                return (object, Found::Property(property));
            }
            match (object.shape().family(), object.prototype()) {
                (Family::Proxy, _) => return (object, Found::Proxy(object)),
                (Family::TypedArray, _) if typed_index(key).is_some() => {
                    return (object, Found::Nothing);
                }
                (_, Some(prototype)) => object = prototype,
                (_, None) => return (object, Found::Nothing),
            }
        }
    }

    /// The value of an own or inherited data property. `None` if there is none, or if reading it could run a script.
    pub fn peek(&mut self, object: Object, key: Key) -> Option<Value> {
        match self.search(object, key).1 {
            Found::Property(property) if property.attributes.is_plainly_readable() => {
                Some(property.value)
            }
            _ => None,
        }
    }

    /// Whether `object` is certain neither to have nor to inherit `key`. No script runs, so a Proxy gives false.
    #[inline]
    pub fn lacks(&mut self, object: Object, key: Key) -> bool {
        matches!(self.search(object, key).1, Found::Nothing)
    }

    /// `[[Get]]`.
    #[inline]
    pub fn get_step(&mut self, object: Object, key: Key, receiver: Value) -> JsResult<Step> {
        Ok(match self.search_past_proxies(object, key, self.names.get) {
            (_, Found::Property(property)) if property.attributes.is_plainly_readable() => {
                Step::Done(property.value)
            }
            (holder, Found::Property(property)) => match property.accessor() {
                Some(accessor) if accessor.getter.is_undefined() => Step::Done(Value::UNDEFINED),
                Some(accessor) => Step::call(accessor.getter, receiver, &[]),
                None => Step::Done(self.resolve_deferred(holder, key, property)?.value),
            },
            (_, Found::Proxy(proxy)) => {
                let rest = [receiver, Value::UNDEFINED, Value::UNDEFINED];
                if let Some(step) = self.direct_step(proxy, DirectTrap::Get, key, rest) {
                    return Ok(step);
                }
                let key = self.key_to_value(key);
                match self.plain_trap(proxy, self.names.get) {
                    Some(([target, handler], trap)) if trap.is_callable() => self.hosted_step(
                        Helper::ProxyGetByTrap,
                        &[trap, handler.into(), target.into(), key, receiver],
                    ),
                    _ => self.hosted_step(Helper::ProxyGet, &[proxy.into(), key, receiver]),
                }
            }
            (_, Found::Nothing) => Step::Done(Value::UNDEFINED),
        })
    }

    /// `base[key]`, for any base.
    pub fn get_value_step(&mut self, base: Value, key: Key) -> JsResult<Step> {
        if let Some(object) = base.as_object() {
            return self.get_step(object, key, base);
        } else if let Some(string) = base.as_raw_string() {
            if key == self.names.length {
                return Ok(Step::Done(string.len().into()));
            } else if let Some(index) = key.as_index()
                && let Some(unit) = string.flatten(self)?.unit(index as usize)
            {
                return Ok(Step::Done(self.unit_string(unit).into()));
            }
        }
        match self.primitive_prototype(base) {
            Some(prototype) => self.get_step(prototype, key, base),
            None => {
                let base = self.show(base);
                Err(self
                    .type_error(format_args!("Cannot read properties of {base} (reading '{key}')")))
            }
        }
    }

    /// Get.
    pub fn get(&mut self, object: Object, key: Key) -> JsResult<Value> {
        let step = self.get_step(object, key, object.into())?;
        self.complete(step)
    }

    /// Get, for a key that is not among the `names`.
    pub fn get_named(&mut self, object: Object, name: &str) -> JsResult<Value> {
        let key = self.key(name);
        self.get(object, key)
    }

    #[inline]
    pub fn get_index(&mut self, object: Object, index: u64) -> JsResult<Value> {
        if let Some(value) = usize::try_from(index).ok().and_then(|index| object.element(index)) {
            return Ok(value);
        }
        let key = self.index_key(index);
        self.get(object, key)
    }

    /// GetV.
    pub fn get_value(&mut self, base: Value, key: Key) -> JsResult<Value> {
        let step = self.get_value_step(base, key)?;
        self.complete(step)
    }

    /// GetMethod.
    pub fn get_method(&mut self, base: Value, key: Key) -> JsResult<Option<Value>> {
        let method = self.get_value(base, key)?;
        if method.is_nullish() {
            Ok(None)
        } else {
            self.require_callable(method).map(|_| Some(method))
        }
    }

    /// `[[HasProperty]]`.
    pub fn has_step(&mut self, object: Object, key: Key) -> Step {
        match self.search_past_proxies(object, key, self.names.has).1 {
            Found::Proxy(proxy) => {
                if let Some(step) =
                    self.direct_step(proxy, DirectTrap::Has, key, [Value::UNDEFINED; 3])
                {
                    return step;
                }
                let key = self.key_to_value(key);
                self.hosted_step(Helper::ProxyHas, &[proxy.into(), key])
            }
            found => Step::Done(matches!(found, Found::Property(_)).into()),
        }
    }

    pub fn has_property(&mut self, object: Object, key: Key) -> JsResult<bool> {
        let step = self.has_step(object, key);
        Ok(self.complete(step)?.is_truthy())
    }
}

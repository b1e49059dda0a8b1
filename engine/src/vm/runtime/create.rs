//! Making strings, keys, objects, arrays and a function's own properties.

use crate::heap::{Stop, Trace};
use crate::object::{Attributes, Family, Instance, Object, Payload, Property, Shape, Space};
use crate::snapshot::Saved;
use crate::value::{Key, RawStr, Record, Str, StringBuilder, StringError, Units, Value};
use crate::vm::{Intrinsic, JsResult, Native, Realm, Role, Step, Vm};

/// A primitive's wrapper object: its `[[BooleanData]]`, `[[NumberData]]` and so on. A string here is flat.
#[derive(Trace, Saved)]
#[trace(name = "PrimitiveWrapper")]
pub struct Wrapper(pub Value);

impl Payload for Wrapper {
    const CLASS: &'static str = "Object";
}

#[derive(Trace)]
pub(in crate::vm) struct StringCache {
    pub empty: Str,
    /// The one-character string for each Latin-1 code unit, once it has been made.
    #[trace(cache)]
    pub units: [Option<Str>; 256],
    /// The text of recently converted integers, indexed by their low byte. Every collection empties it.
    #[trace(cache)]
    pub integers: [Option<(i32, Str)>; 256],
}

impl StringCache {
    pub fn new(space: &mut Space) -> StringCache {
        let empty = space.atoms.intern_units(&mut space.heap, Units::Latin1(&[]));
        StringCache { empty, units: [None; 256], integers: [None; 256] }
    }

    #[inline(always)]
    pub fn known_unit(&self, unit: u16) -> Option<Str> {
        *self.units.get(usize::from(unit))?
    }
}

impl Vm {
    #[inline(always)]
    pub fn empty_string(&self) -> Str {
        self.strings.empty
    }

    #[inline]
    pub fn unit_string(&mut self, unit: u16) -> Str {
        match self.strings.units.get(usize::from(unit)) {
            Some(&Some(atom)) => atom,
            Some(None) => {
                let atom = self.intern(Units::Latin1(&[unit as u8]));
                *self.strings.units[usize::from(unit)].insert(atom)
            }
            None => Str::new(self, Units::Utf16(&[unit])),
        }
    }

    /// A new string, with no check of the limits. Use [`Self::new_string`] if a script chooses the length.
    pub fn string(&mut self, text: &str) -> Str {
        if text.is_ascii() {
            return Str::new(self, Units::Latin1(text.as_bytes()));
        }
        Str::new(self, Units::Utf16(&text.encode_utf16().collect::<Vec<_>>()))
    }

    /// A new string, within the limits on length, memory and time.
    #[inline]
    pub fn new_string(&mut self, units: Units<'_>) -> JsResult<Str> {
        if let (1, Some(unit)) = (units.len(), units.get(0)) {
            return Ok(self.unit_string(unit));
        }
        self.check_text(units.len(), matches!(units, Units::Utf16(_)))?;
        self.work(units.len())?;
        Ok(Str::try_new(self, units)?)
    }

    #[inline]
    pub fn finish_string(&mut self, text: &StringBuilder) -> JsResult<Value> {
        match text.units() {
            Some(units) => self.new_string(units).map(Value::from),
            None => self.join_parts(text).map(Value::from),
        }
    }

    /// A builder's text as one run of units. If the builder holds two parts, they are joined in a new string, which
    /// `joined` holds for the result to borrow.
    #[inline]
    pub fn built_units<'a>(
        &mut self,
        text: &'a StringBuilder,
        joined: &'a mut Option<Str>,
    ) -> JsResult<Units<'a>> {
        match text.units() {
            Some(units) => Ok(units),
            None => Ok(joined.insert(self.join_parts(text)?.flatten(self)?).units()),
        }
    }

    #[cold]
    fn join_parts(&mut self, text: &StringBuilder) -> JsResult<RawStr> {
        let [first, second] = text.parts();
        let (first, second) = (self.new_string(first)?, self.new_string(second)?);
        self.concat(first.raw(), second.raw())
    }

    #[inline]
    pub fn substring(&mut self, text: Str, range: std::ops::Range<usize>) -> Str {
        match (range.len(), text.unit(range.start)) {
            (0, _) => self.empty_string(),
            (1, Some(unit)) => self.unit_string(unit),
            _ => text.slice(self, range),
        }
    }

    #[inline]
    pub fn concat(&mut self, left: RawStr, right: RawStr) -> JsResult<RawStr> {
        left.concat(self, right).map_err(|error| match error {
            StringError::TooLong => self.range_error("Invalid string length"),
            StringError::Refused => crate::heap::Refused.into(),
        })
    }

    #[inline]
    pub fn intern(&mut self, units: Units<'_>) -> Str {
        self.space.atoms.intern_units(&mut self.space.heap, units)
    }

    /// The property key with this text, with no check of the limits. Use [`Self::new_key`] if a script chooses the
    /// length.
    #[inline]
    pub fn key(&mut self, text: &str) -> Key {
        let string = (!text.is_ascii()).then(|| self.string(text));
        let units = string.as_ref().map_or(Units::Latin1(text.as_bytes()), Str::units);
        Key::from_units(&mut self.space.heap, &mut self.space.atoms, units)
    }

    /// The property key with this text, within the limits on length, memory and time.
    #[inline]
    pub fn new_key(&mut self, units: Units<'_>) -> JsResult<Key> {
        if units.len() > Stop::STRIDE {
            return self.new_string(units).and_then(|string| self.key_from_string(string));
        }
        Ok(Key::from_units(&mut self.space.heap, &mut self.space.atoms, units))
    }

    #[inline]
    pub fn key_from_string(&mut self, string: Str) -> JsResult<Key> {
        Ok(Key::from_string(&mut self.space.heap, &mut self.space.atoms, string)?)
    }

    /// The key for any integer up to 2^53.
    #[inline]
    pub fn index_key(&mut self, index: u64) -> Key {
        if index < u32::MAX.into() {
            Key::index(index as u32)
        } else {
            self.key(&index.to_string())
        }
    }

    /// A key as a script sees it: a string or a symbol. An index is spelled out.
    #[inline]
    pub fn key_to_value(&mut self, key: Key) -> Value {
        key.as_index().map_or(key.value(), |index| self.number_to_string(index.into()).into())
    }

    /// `{}`.
    #[inline]
    pub fn new_object(&mut self) -> Object {
        let shape = self.realm().object_shape;
        Object::new(self, shape, &[], 4)
    }

    /// OrdinaryObjectCreate.
    #[inline]
    pub fn new_object_from(&mut self, prototype: Option<Object>) -> Object {
        let shape = Shape::root(self, prototype, Family::Plain);
        Object::new(self, shape, &[], usize::from(shape.expected_slots.get()).min(4))
    }

    /// An ordinary object with these few distinct keys, none of them an index.
    #[inline]
    pub fn new_record<const N: usize>(&mut self, keys: [Key; N], values: [Value; N]) -> Object {
        let root = self.realm().object_shape;
        let shape =
            keys.iter().fold(root, |shape, &key| shape.with_key(self, key, Attributes::ALL));
        Object::new(self, shape, &values, 0)
    }

    /// CreateIteratorResultObject.
    #[inline]
    pub fn iterator_result(&mut self, value: Value, done: bool) -> Value {
        let shape = self.realm().result_shape;
        Object::new(self, shape, &[value, done.into()], 0).into()
    }

    /// CreateArrayFromList.
    #[inline]
    pub fn new_array(&mut self, values: &[Value]) -> Object {
        let shape = self.realm().array_shape;
        Object::new_array(self, shape, values)
    }

    /// An array of a range of the dense elements of `source`. Holes stay holes.
    #[inline]
    pub fn array_from(
        &mut self,
        source: Object,
        range: std::ops::Range<usize>,
    ) -> JsResult<Object> {
        self.reserve(range.len() * size_of::<Value>())?;
        self.work(range.len())?;
        let shape = self.realm().array_shape;
        Ok(Object::new_array_from(self, shape, source, range)?)
    }

    #[inline]
    pub fn copy_of_array(&mut self, source: Object) -> JsResult<Object> {
        self.array_from(source, 0..source.dense_length())
    }

    /// An array of the running native's arguments, after the first `skip`.
    pub fn rest_array(&mut self, call: crate::vm::Call, skip: usize) -> JsResult<Object> {
        let shape = self.realm().array_shape;
        let (heap, values) = self.heap_and_rest(call, skip);
        Ok(Object::new_long_array(heap, shape, values)?)
    }

    /// An object with internal slots.
    #[inline]
    pub fn new_instance<T: Payload>(&mut self, prototype: Object, payload: T) -> Instance<T> {
        let shape = Shape::root(self, Some(prototype), Family::Plain);
        Instance::new(self, shape, payload)
    }

    /// Like [`Self::new_instance`], with the running realm's object for `prototype`.
    #[inline]
    pub fn instantiate<T: Payload>(
        &mut self,
        prototype: &'static Intrinsic,
        payload: T,
    ) -> Instance<T> {
        let prototype = self.intrinsic(prototype);
        self.new_instance(prototype, payload)
    }

    /// GetPrototypeFromConstructor. Without a new target, it gives the running realm's `fallback`.
    pub fn prototype_for(
        &mut self,
        new_target: Option<Object>,
        fallback: &'static Intrinsic,
    ) -> JsResult<Object> {
        let Some(new_target) = new_target else { return Ok(self.intrinsic(fallback)) };
        let prototype = self.get(new_target, self.names.prototype)?;
        self.prototype_or(prototype, new_target, fallback)
    }

    pub fn prototype_or(
        &mut self,
        prototype: Value,
        new_target: Object,
        fallback: &'static Intrinsic,
    ) -> JsResult<Object> {
        match prototype.as_object() {
            Some(prototype) => Ok(prototype),
            None => self.function_realm(new_target).map(|realm| self.intrinsic_in(realm, fallback)),
        }
    }

    /// <https://tc39.es/ecma262/#sec-getfunctionrealm>
    pub fn function_realm(&mut self, mut function: Object) -> JsResult<Record<Realm>> {
        loop {
            self.poll()?;
            function = match (function.as_bound(), function.as_proxy()) {
                (Some(bound), _) => bound.target,
                (_, Some(proxy)) => self.proxy_parts(proxy)?[0],
                _ => return Ok(self.own_realm(function.into()).unwrap_or(self.realm())),
            };
        }
    }

    /// The wrapper of a primitive that is not nullish.
    pub fn new_wrapper(&mut self, prototype: Object, primitive: Value) -> JsResult<Object> {
        let Some(string) = primitive.as_raw_string() else {
            return Ok(self.new_instance(prototype, Wrapper(primitive)).object());
        };
        let (string, key) = (string.flatten(self)?, self.names.length);
        let shape = Shape::root(self, Some(prototype), Family::Indexed);
        let wrapper = Instance::new(self, shape, Wrapper(string.into())).object();
        wrapper.set_odd_elements(true);
        wrapper.add_property(self, key, Property::new(string.len().into(), Attributes::NONE));
        Ok(wrapper)
    }

    /// An object with the `[[IsHTMLDDA]]` slot.
    pub fn new_undetectable(&mut self, native: &'static Native) -> Object {
        let native = self.new_native(native, Value::UNDEFINED);
        self.make_undetectable(native);
        native.object()
    }

    pub fn make_undetectable(&mut self, native: crate::object::NativeCell) {
        native.make_undetectable();
        self.expect_undetectables();
    }

    /// Adds the `length` and `name` of a function that has no properties.
    pub fn name_function(&mut self, function: Object, length: Value, name: Value) {
        let keys = [self.names.length, self.names.name];
        if !function.shape().is_dictionary() && function.is_extensible() {
            let shape = keys.into_iter().fold(function.shape(), |shape, key| {
                shape.with_key(self, key, Attributes::CONFIGURABLE)
            });
            return function.fill_properties(self, shape, &[length, name], 2);
        }
        for (key, value) in keys.into_iter().zip([length, name]) {
            function.add_property(self, key, Property::new(value, Attributes::CONFIGURABLE));
        }
    }

    pub(in crate::vm) fn name_native(&mut self, function: Object, native: &Native) {
        let name = match native.role {
            Role::Getter => self.string(&format!("get {}", native.name)),
            Role::Setter => self.string(&format!("set {}", native.name)),
            _ => self.string(native.name),
        };
        self.name_function(function, native.length.into(), name.into());
    }

    #[cold]
    pub(in crate::vm) fn materialize_function(&mut self, object: Object) {
        object.set_family(self, Family::Plain);
        if let Some(native) = object.as_native() {
            return self.name_native(object, native.native());
        }
        let code = object.as_function().expect("a lazy function has code").code();
        let name = code.name(self);
        self.name_function(object, code.length().into(), name.into());
        let (library, Some(info)) = (self.library, code.info().filter(|_| !code.is_hosted()))
        else {
            return;
        };
        let prototype = if info.is_generator {
            let parent = if info.is_async {
                library.async_generator_prototype
            } else {
                library.generator_prototype
            };
            let parent = self.intrinsic_in(code.realm, parent);
            self.new_object_from(Some(parent))
        } else if code.is_constructor && info.kind == cairn_syntax::FunctionKind::Normal {
            let key = self.names.constructor;
            let shape = code.realm.object_shape.with_key(self, key, Attributes::HIDDEN);
            Object::new(self, shape, &[object.into()], 3)
        } else {
            return;
        };
        let key = self.names.prototype;
        object.add_property(
            self,
            key,
            Property::new(prototype.into(), Attributes::WRITABLE | Attributes::GUARDED),
        );
    }

    /// Finishes a [`Step`] in Rust: if it asks for a call, makes that call by a nested run.
    #[inline]
    pub fn complete(&mut self, step: Step) -> JsResult<Value> {
        match step {
            Step::Done(value) => Ok(value),
            Step::Call(pending) => {
                let result = self.call(pending.callee, pending.this, pending.arguments())?;
                Ok(if pending.is_setter { Value::TRUE } else { result })
            }
        }
    }
}

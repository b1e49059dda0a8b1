//! What an object stands for as plain data. Conversions ask here, so that none reads an object as empty when its
//! contents lie in internal slots.

use super::raw::{self, JsResult, Vm, Wrapper};
use super::{Array, Context, Object, Result, Value};
use crate::builtins::collection::Table;

pub(super) enum Contents {
    /// What `toJSON` gave or a wrapper holds, if that is a primitive.
    Primitive(Value),
    /// An array, a typed array, or a copy of a Set's members.
    Elements(Object),
    /// A copy of a Map: each key, and then its value.
    Entries(Array),
    /// An object that has nothing but its properties.
    Properties(Object),
    /// A function, a promise or any other object whose properties are not its contents.
    Opaque,
}

/// The object behind any number of proxies.
fn innermost(vm: &mut Vm, mut object: raw::Object) -> JsResult<raw::Object> {
    while let Some(proxy) = object.as_proxy() {
        vm.poll()?;
        object = vm.proxy_parts(proxy)?[0];
    }
    Ok(object)
}

impl Context {
    pub(super) fn contents(&mut self, object: &Object) -> Result<Contents> {
        let raw = object.raw(self)?;
        let to_json = self.attempt(|vm| vm.get_named(raw, "toJSON"))?;
        if !to_json.is_callable() {
            return self.own_contents(object.clone());
        }
        let replacement = self.attempt(|vm| {
            let key = vm.empty_string().into();
            vm.call_from_host(to_json, raw.into(), &[key])
        })?;
        let replacement = self.root(replacement);
        match replacement.as_object() {
            Some(object) => self.own_contents(object),
            None => Ok(Contents::Primitive(replacement)),
        }
    }

    fn own_contents(&mut self, object: Object) -> Result<Contents> {
        let raw = object.raw(self)?;
        if let Some(wrapper) = raw.downcast::<Wrapper>() {
            return Ok(Contents::Primitive(self.create(|vm| wrapper.get(vm).0)));
        } else if let Some(members) = self.set_members(&object)? {
            return Ok(Contents::Elements(members.0));
        } else if let Some(map) = raw.downcast::<Table<2>>() {
            let entries = self.allocate(|vm| map.to_array(vm))?;
            return Ok(Contents::Entries(Array(Object(self.root(entries)))));
        }
        let target = self.attempt(|vm| innermost(vm, raw))?;
        let has_slots = target.class_name().is_some_and(|class| class != "Arguments");
        Ok(if target.is_array() || target.as_typed_array().is_some() {
            Contents::Elements(object)
        } else if has_slots || target.is_callable() {
            Contents::Opaque
        } else {
            Contents::Properties(object)
        })
    }

    /// A copy of the members, if `value` is a Set.
    pub(super) fn set_members(&mut self, value: &Value) -> Result<Option<Array>> {
        let Some(set) = self.unroot(value)?.downcast::<Table<1>>() else { return Ok(None) };
        let members = self.allocate(|vm| set.to_array(vm))?;
        Ok(Some(Array(Object(self.root(members)))))
    }
}

/// The keys and values of an object or a Map, read one at a time.
pub(super) struct Pairs {
    /// `None` for a Map.
    object: Option<Object>,
    /// The object's keys, or the Map's keys and values by turns.
    list: Array,
    left: std::ops::Range<usize>,
}

impl Pairs {
    pub fn of_properties(cx: &mut Context, object: Object) -> Result<Pairs> {
        let list = Array(Object(object.key_array(cx)?));
        Ok(Pairs { object: Some(object), left: 0..list.len(cx)?, list })
    }

    pub fn of_entries(cx: &mut Context, list: Array) -> Result<Pairs> {
        Ok(Pairs { object: None, left: 0..list.len(cx)? / 2, list })
    }

    /// At most this many are left.
    pub fn len(&self) -> usize {
        self.left.len()
    }

    pub fn next(&mut self, cx: &mut Context) -> Result<Option<(Value, Value)>> {
        let Some(index) = self.left.next() else { return Ok(None) };
        cx.attempt(Vm::poll)?;
        let Some(object) = &self.object else {
            return Ok(Some((self.list.get(cx, 2 * index)?, self.list.get(cx, 2 * index + 1)?)));
        };
        let key: Value = self.list.get(cx, index)?;
        Ok(Some((key.clone(), object.get(cx, key)?)))
    }

    /// Like [`Self::next`], but it leaves out a property that is `undefined`, as JSON does.
    pub fn next_defined(&mut self, cx: &mut Context) -> Result<Option<(Value, Value)>> {
        loop {
            match self.next(cx)? {
                Some((_, value)) if value.is_undefined() && self.object.is_some() => {}
                pair => return Ok(pair),
            }
        }
    }
}

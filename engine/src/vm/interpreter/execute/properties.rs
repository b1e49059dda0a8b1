//! Loads, stores and deletions of properties, and the filling of their instructions' caches.

use super::*;
use crate::bytecode::{Store, UnaryOp};
use crate::object::Family;
use crate::value::{Symbol, SymbolKind};
use crate::vm::code::cache::{Forms, IS_ACCESSOR, PropertyCache};
use crate::vm::{Call, Inline, Thrown};

pub(super) fn get_keyed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [key, base, receiver] = vm.arguments(call);
    vm.get_keyed(key, base, receiver).and_then(|step| vm.finish_with(call, step))
}

pub(super) fn set_keyed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [key, base, value, receiver, store] = vm.arguments(call);
    let store = [Store::Sloppy, Store::Strict, Store::Define][store.as_int().unwrap_or(0) as usize];
    vm.set_keyed(key, base, value, receiver, store).and_then(|step| vm.finish_with(call, step))
}

pub(super) fn delete_keyed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [key, base, strict] = vm.arguments(call);
    vm.delete_keyed(key, base, strict.is_truthy()).and_then(|step| vm.finish_with(call, step))
}

pub(super) fn has_keyed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [key, base] = vm.arguments(call);
    vm.has_keyed(key, base).and_then(|step| vm.finish_with(call, step))
}

impl Vm {
    /// A call of the helper that converts `key`, an object, to a primitive and then calls the native named `operation`.
    fn with_object_key(&mut self, operation: &str, key: Value, rest: [Value; 4]) -> Step {
        let (helper, operation) = (self.hosted(Helper::WithPrimitiveKey), self.builtin(operation));
        Step::call(helper.into(), operation, &[key, rest[0], rest[1], rest[2], rest[3]])
    }

    /// ToPropertyKey, for a primitive. An object gets here only on the way to an error about the base, so it is
    /// described for the message and not converted, which could run a script.
    fn key_for(&mut self, key: Value) -> JsResult<Key> {
        if !key.is_object() {
            return self.to_property_key(key);
        }
        let shown = self.show(key);
        Ok(self.key(&shown))
    }

    pub(super) fn get_keyed(&mut self, key: Value, base: Value, receiver: Value) -> JsResult<Step> {
        if key.is_object() && !base.is_nullish() {
            return Ok(self.with_object_key(
                "$getKeyed",
                key,
                [base, receiver, Value::UNDEFINED, Value::UNDEFINED],
            ));
        }
        let key = self.key_for(key)?;
        match base.as_object() {
            Some(object) => self.get_step(object, key, receiver),
            None => self.get_value_step(base, key),
        }
    }

    fn set_keyed(
        &mut self,
        key: Value,
        base: Value,
        value: Value,
        receiver: Value,
        store: Store,
    ) -> JsResult<Step> {
        if key.is_object() && !base.is_nullish() {
            return Ok(self.with_object_key(
                "$setKeyed",
                key,
                [base, value, receiver, (store as u8).into()],
            ));
        }
        let key = self.key_for(key)?;
        if let Some(object) = base.as_object().filter(|object| object.shape().find(key).is_none()) {
            object.prepare_for_computed_key(self, key);
        }
        self.store(base, key, value, receiver, store)
    }

    fn store(
        &mut self,
        base: Value,
        key: Key,
        value: Value,
        receiver: Value,
        store: Store,
    ) -> JsResult<Step> {
        let on_failure = OnFailure::throw_if(store == Store::Strict);
        match base.as_object() {
            Some(object) if store == Store::Define => {
                self.create_data_property(object, key, value).map(|()| Step::Done(Value::TRUE))
            }
            Some(object) => self.set_step(object, key, value, receiver, on_failure),
            None => self.put_value_step(base, key, value, on_failure),
        }
    }

    fn delete_keyed(&mut self, key: Value, base: Value, strict: bool) -> JsResult<Step> {
        let object = self.to_object(base)?;
        if key.is_object() {
            return Ok(self.with_object_key(
                "$deleteKeyed",
                key,
                [base, strict.into(), Value::UNDEFINED, Value::UNDEFINED],
            ));
        }
        let key = self.to_property_key(key)?;
        self.delete_step(object, key, OnFailure::throw_if(strict))
    }

    pub(super) fn has_keyed(&mut self, key: Value, base: Value) -> JsResult<Step> {
        let Some(object) = base.as_object() else {
            let (key, base) = (self.key_for(key)?, self.show(base));
            return Err(self.type_error(format_args!(
                "Cannot use 'in' operator to search for '{key}' in {base}"
            )));
        };
        if key.is_object() {
            return Ok(self.with_object_key(
                "$hasKeyed",
                key,
                [base, Value::UNDEFINED, Value::UNDEFINED, Value::UNDEFINED],
            ));
        }
        self.to_property_key(key).map(|key| self.has_step(object, key))
    }

    fn private_name(&self, register: Reg) -> Key {
        self.reg(register).as_symbol().expect("it is a private name").into()
    }

    fn lacks_private(&mut self, action: &str, key: Key, preposition: &str) -> Thrown {
        self.type_error(format_args!("Cannot {action} private member {key} {preposition} an object whose class did not declare it"))
    }
}

instructions! {
    GetProp(vm, op) {
        let (base, key, site) = (vm.reg(op.object), vm.name(op.key), vm.site::<op::GetProp>(Op::GetProp));
        let step = vm.get_value_step(base, key)?;
        match vm.load_entry(base, key) {
            Some(entry) if key == vm.names.length => {
                let is_original = matches!(step, Step::Call(getter)
                    if getter.callee.as_native().is_some_and(|cell| cell.native().inline == Inline::TypedArrayLength));
                if is_original && entry.other != 0 && base.as_typed_array().is_some() {
                    vm.note_site(vm.site::<op::GetProp>(Op::GetArrayLength), op.cache.shape == 0);
                    vm.rewrite(op::GetProp { opcode: Op::GetTypedLength, cache: entry, ..op });
                }
                vm.share(false, key.bits(), entry)
            }
            Some(entry) => {
                let inherited = if entry.other == 0 { Op::GetOwn } else { Op::GetInherited };
                let of_object = if entry.slot & IS_ACCESSOR != 0 { Op::GetAccessor } else { inherited };
                let monomorphic = if base.is_object() { of_object } else { Op::GetOfPrimitive };
                let forms = Forms { monomorphic, polymorphic: Op::GetPolymorphic, megamorphic: Op::GetMegamorphic };
                // SAFETY: the site is this instruction, and the forms are its own.
                unsafe { vm.learn(site, forms, key.bits(), entry) }
            }
            None => {}
        }
        vm.proceed(step, Resume::to(op.dst))?
    }
    GetMethod(vm, op) {
        let (base, key, site) = (vm.reg(op.object), vm.name(op.key), vm.site::<op::GetMethod>(Op::GetMethod));
        let step = vm.get_value_step(base, key)?;
        if let Some(entry) = vm.load_entry(base, key).filter(|entry| entry.slot & IS_ACCESSOR == 0) {
            let of_object = if entry.other == 0 { Op::MethodOwn } else { Op::MethodInherited };
            let of_primitive = if base.is_string() { Op::MethodOfString } else { Op::MethodOfPrimitive };
            let monomorphic = if base.is_object() { of_object } else { of_primitive };
            let forms = Forms { monomorphic, polymorphic: Op::MethodPolymorphic, megamorphic: Op::MethodMegamorphic };
            // SAFETY: the site is this instruction, and the forms are its own.
            unsafe { vm.learn(site, forms, key.bits(), entry) }
        }
        vm.set_reg(op.dst.plus(1), base);
        vm.proceed(step, Resume::to(op.dst))?
    }
    SetProp(vm, op) {
        let (base, key, site) = (vm.reg(op.object), vm.name(op.key), vm.site::<op::SetProp>(Op::SetProp));
        let before = base.as_object().map(|object| (object, object.shape()));
        let length = before.map_or(0, |(_, shape)| shape.len());
        let step = vm.store(base, key, vm.reg(op.value), base, op.store)?;
        let entry = before.and_then(|(object, before)| match step {
            // A site that has added a key to a dictionary is unlikely to store to that key next.
            Step::Done(Value::TRUE) if before.is_dictionary() && before.len() != length => None,
            Step::Done(Value::TRUE) => vm.store_entry(object, before, key, op.store == Store::Define),
            Step::Done(_) => None,
            Step::Call(_) => vm.load_entry(base, key).filter(|entry| entry.slot & IS_ACCESSOR != 0),
        });
        if key == vm.names.length && op.opcode == Op::SetProp && op.store != Store::Define && before.is_some_and(|it| it.0.is_array()) {
            vm.rewrite(op::SetProp { opcode: Op::SetArrayLength, ..op });
        } else if let Some(entry) = entry {
            let of_data = if entry.other == 0 { Op::SetOwn } else { Op::SetNew };
            let monomorphic = if entry.slot & IS_ACCESSOR != 0 { Op::SetAccessor } else { of_data };
            let forms = Forms { monomorphic, polymorphic: Op::SetPolymorphic, megamorphic: Op::SetMegamorphic };
            // SAFETY: the site is this instruction, and the forms are its own.
            unsafe { vm.learn(site, forms, key.for_store(op.store), entry) }
        }
        vm.proceed(step, Resume::DISCARD)?
    }
    GetKeyed(vm, op) {
        let (base, key) = (vm.reg(op.object), vm.reg(op.key));
        let step = vm.get_keyed(key, base, base)?;
        if let (Step::Call(_), Some(object), Some(key)) = (&step, base.as_object(), Key::known_name(key)) {
            vm.share_load(object, key);
        }
        vm.proceed(step, Resume::to(op.dst))?
    }
    GetIndex(vm, op) {
        let step = vm.get_value_step(vm.reg(op.object), Key::index(op.index.into()))?;
        vm.proceed(step, Resume::to(op.dst))?
    }
    SetKeyed(vm, op) {
        let step = vm.set_keyed(vm.reg(op.key), vm.reg(op.object), vm.reg(op.value), vm.reg(op.object), op.store)?;
        vm.proceed(step, Resume::DISCARD)?
    }
    Delete(vm, op) {
        let step = vm.delete_keyed(vm.reg(op.key), vm.reg(op.object), op.strict)?;
        vm.proceed(step, Resume::to(op.dst))?
    }
    PrepareKey(vm, op) {
        let (base, key) = (vm.reg(op.object), vm.reg(op.key));
        if base.is_nullish() {
            vm.get_keyed(key, base, base)?;
        }
        vm.operate_on_one(UnaryOp::ToPropertyKey, key, op.dst)?
    }
    GetSuperBase(vm, op) { vm.set_reg(op.dst, vm.object_in(op.object).prototype()) }
    GetSuper(vm, op) {
        let step = vm.get_keyed(vm.reg(op.key), vm.reg(op.base), vm.reg(op.receiver))?;
        vm.proceed(step, Resume::to(op.dst))?
    }
    SetSuper(vm, op) {
        let store = if op.strict { Store::Strict } else { Store::Sloppy };
        let step = vm.set_keyed(vm.reg(op.key), vm.reg(op.base), vm.reg(op.value), vm.reg(op.receiver), store)?;
        vm.proceed(step, Resume::DISCARD)?
    }
    NewPrivateName(vm, op) {
        let description = vm.name(op.name).as_atom();
        let name = Symbol::unique(vm, description, SymbolKind::Private);
        vm.set_reg(op.dst, name);
    }
    GetPrivate(vm, op) {
        let key = vm.private_name(op.name);
        let found = vm.reg(op.object).as_object().and_then(|object| Some((object, object.shape().find(key)?.0)));
        let (object, slot) = found.ok_or_else(|| vm.lacks_private("read", key, "from"))?;
        if let Some(cache) = vm.private_entry(object.shape(), key, slot) {
            vm.note_site(vm.site::<op::GetPrivate>(Op::GetPrivate), op.cache.shape == 0);
            vm.rewrite(op::GetPrivate { cache, ..op });
        }
        vm.set_reg(op.dst, object.slot(slot));
    }
    SetPrivate(vm, op) {
        let (key, value) = (vm.private_name(op.name), vm.reg(op.value));
        let object = vm.reg(op.object).as_object().ok_or_else(|| vm.lacks_private("write", key, "to"))?;
        let learned = match (object.shape().find(key), op.define) {
            (Some(_), true) => Err(vm.type_error(format_args!("Cannot initialize {key} twice on the same object")))?,
            (None, false) => Err(vm.lacks_private("write", key, "to"))?,
            (Some((slot, _)), false) => {
                object.set_slot(vm, slot, value);
                vm.private_entry(object.shape(), key, slot).map(|cache| (Op::SetPrivate, cache))
            }
            (None, true) => {
                vm.materialize(object);
                let before = object.shape();
                object.add_property(vm, key, Property::new(value, Attributes::WRITABLE));
                let entry = vm.store_entry(object, before, key, false).filter(|entry| entry.other != 0);
                entry.filter(|_| before.family() == Family::Plain).map(|cache: PropertyCache| (Op::AddPrivate, cache))
            }
        };
        if let Some((opcode, cache)) = learned {
            vm.note_site(vm.site::<op::SetPrivate>(Op::SetPrivate), op.cache.shape == 0);
            vm.rewrite(op::SetPrivate { opcode, cache, ..op });
        }
    }
    HasPrivate(vm, op) {
        let (base, key) = (vm.reg(op.object), vm.private_name(op.name));
        match base.as_object() {
            Some(object) => vm.set_reg(op.dst, object.shape().find(key).is_some()),
            None => vm.has_keyed(key.value(), base).map(drop)?,
        }
    }
}

//! The global environment: the realm's lexical bindings, then its global object.

use super::*;
use crate::object::Descriptor;
use crate::vm::Thrown;
use cairn_syntax::FunctionKind;

impl Vm {
    /// Finds a global among the lexical bindings, then the global object's own properties. Gives the object that has
    /// it, with its slot and attributes.
    fn find_global(&mut self, key: Key) -> JsResult<Option<(Object, usize, Attributes)>> {
        let realm = self.realm();
        self.materialize(realm.global);
        let find = |owner: Object| {
            owner.shape().find(key).map(|(slot, attributes)| (owner, slot, attributes))
        };
        match find(realm.lexicals).or_else(|| find(realm.global)) {
            Some((owner, slot, _)) if owner.slot(slot).is_hole() => Err(self.uninitialized(key)),
            found => Ok(found),
        }
    }

    fn is_lexical(&self, key: Key) -> bool {
        self.realm().lexicals.shape().find(key).is_some()
    }

    fn already_declared(&mut self, key: Key) -> Thrown {
        self.syntax_error(format_args!("Identifier '{key}' has already been declared"))
    }

    /// The attributes of a global that the running top-level code declares with `var`. Only eval code's can be deleted.
    fn variable_attributes(&self) -> Attributes {
        Attributes::ALL.with(
            Attributes::CONFIGURABLE,
            self.code().info().is_some_and(|code| code.kind == FunctionKind::Eval),
        )
    }

    /// <https://tc39.es/ecma262/#sec-globaldeclarationinstantiation>, and its like for eval code.
    fn declare_top_level(&mut self, object: Option<Object>) -> JsResult<()> {
        let (realm, script) = (self.realm(), self.code().script().expect("it is linked"));
        let (tables, holder) = (script.tables(), object.unwrap_or(realm.global));
        let top = tables.top_level();
        let functions = || top.functions.iter().map(|&function| tables[function].name);
        for lexical in &top.lexicals {
            let key = script.key(self, lexical.name);
            if self.is_lexical(key)
                || self.find_own(holder, key).is_some_and(|own| !own.is_configurable())
            {
                return Err(self.already_declared(key));
            }
        }
        for name in functions().chain(top.vars.iter().copied()).filter(|_| object.is_none()) {
            let key = script.key(self, name);
            if self.is_lexical(key) {
                return Err(self.already_declared(key));
            }
        }
        for (name, is_function) in
            functions().map(|name| (name, true)).chain(top.vars.iter().map(|&name| (name, false)))
        {
            let key = script.key(self, name);
            let allowed = self.find_own(holder, key).map_or(holder.is_extensible(), |own| {
                !is_function || own.is_configurable() || (own.is_writable() && own.is_enumerable())
            });
            if !allowed {
                return Err(self.type_error(format_args!("Cannot declare the global '{key}'")));
            }
        }
        let variable = Property::new(Value::UNDEFINED, self.variable_attributes());
        for name in
            top.block_functions.iter().copied().chain(functions()).chain(top.vars.iter().copied())
        {
            let key = script.key(self, name);
            if (object.is_some() || !self.is_lexical(key))
                && holder.is_extensible()
                && self.find_own(holder, key).is_none()
            {
                self.store_own(holder, key, variable)?;
            }
        }
        for lexical in &top.lexicals {
            let key = script.key(self, lexical.name);
            if key.was_inherited() {
                self.invalidate();
            }
            let attributes = Attributes::NONE.with(Attributes::WRITABLE, !lexical.constant);
            realm.lexicals.add_property(self, key, Property::new(Value::HOLE, attributes));
        }
        Ok(())
    }
}

instructions! {
    GetGlobal(vm, op) {
        let (key, global) = (vm.name(op.name), vm.realm().global);
        if let Some((owner, slot, _)) = vm.find_global(key)?.filter(|found| found.2.is_plainly_readable()) {
            if let Some(cache) = vm.global_entry(op.cache, owner, key, slot) {
                vm.note_site(vm.site::<op::GetGlobal>(Op::GetGlobal), op.cache.field == 0);
                vm.rewrite(op::GetGlobal { cache, ..op });
            }
            vm.set_reg(op.dst, owner.slot(slot));
        } else if vm.has_property(global, key)? {
            let step = vm.get_step(global, key, global.into())?;
            vm.proceed(step, Resume::to(op.dst))?
        } else if op.or_undefined {
            vm.set_reg(op.dst, Value::UNDEFINED);
        } else {
            Err(vm.not_defined(key))?
        }
    }
    SetGlobal(vm, op) {
        let (key, global, value) = (vm.name(op.name), vm.realm().global, vm.reg(op.value));
        match vm.find_global(key)? {
            Some((owner, slot, attributes)) if attributes.is_plainly_writable() => {
                if let Some(cache) = vm.global_entry(op.cache, owner, key, slot) {
                    vm.note_site(vm.site::<op::SetGlobal>(Op::SetGlobal), op.cache.field == 0);
                    vm.rewrite(op::SetGlobal { cache, ..op });
                }
                owner.set_slot(vm, slot, value);
            }
            Some((owner, ..)) if owner != global => Err(vm.type_error("Assignment to constant variable."))?,
            None if op.strict && !vm.has_property(global, key)? => Err(vm.not_defined(key))?,
            _ => {
                let step = vm.set_step(global, key, value, global.into(), OnFailure::throw_if(op.strict))?;
                vm.proceed(step, Resume::DISCARD)?
            }
        }
    }
    InitGlobal(vm, op) {
        let (key, lexicals, value) = (vm.name(op.name), vm.realm().lexicals, vm.reg(op.value));
        // The binding may be gone: a REPL removes the declarations of an input that it has stopped waiting for.
        if let Some((slot, _)) = lexicals.shape().find(key) {
            lexicals.set_slot(vm, slot, value);
        }
    }
    HasGlobal(vm, op) {
        let key = vm.name(op.name);
        let step = if vm.is_lexical(key) { Step::Done(Value::TRUE) } else { vm.has_step(vm.realm().global, key) };
        vm.proceed(step, Resume::to(op.dst))?
    }
    DeleteGlobal(vm, op) {
        let (key, global) = (vm.name(op.name), vm.realm().global);
        let step = if vm.is_lexical(key) { Step::Done(Value::FALSE) } else { vm.delete_step(global, key, OnFailure::ReturnFalse)? };
        vm.proceed(step, Resume::to(op.dst))?
    }
    DeclareTopLevel(vm, op) { vm.declare_top_level(vm.reg(op.object).as_object())? }
    InitTopLevelFunction(vm, op) {
        let (key, value) = (vm.name(op.name), vm.reg(op.value));
        let holder = vm.reg(op.object).as_object().unwrap_or(vm.realm().global);
        let descriptor = match vm.find_own(holder, key) {
            Some(own) if !own.is_configurable() => Descriptor::only_value(value),
            _ => Descriptor::data(value, vm.variable_attributes()),
        };
        vm.define(holder, key, &descriptor)?
    }
    CopyTopLevelFunction(vm, op) {
        let (key, value, object) = (vm.name(op.name), vm.reg(op.value), vm.reg(op.object).as_object());
        if object.is_some() || !vm.is_lexical(key) {
            let holder = object.unwrap_or(vm.realm().global);
            let step = vm.set_step(holder, key, value, holder.into(), OnFailure::ReturnFalse)?;
            vm.proceed(step, Resume::DISCARD)?
        }
    }
}

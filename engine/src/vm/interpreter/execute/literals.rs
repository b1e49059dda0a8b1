//! Literals, closures and imports.

use super::*;
use crate::object::{Function, Integrity, MAX_INLINE_SLOTS};
use crate::value::Record;
use crate::vm::Script;
use crate::vm::code::cache::{ClosureCache, LiteralCache};

impl Vm {
    fn script(&self) -> Record<Script> {
        self.code().script().expect("it is linked")
    }

    /// The value cached in the running literal instruction. The first time, `make` supplies it and it is stored there.
    fn literal<T: Execute>(
        &mut self,
        cache: LiteralCache,
        with_cache: impl FnOnce(LiteralCache) -> T,
        make: impl FnOnce(&mut Vm) -> JsResult<Value>,
    ) -> JsResult<Value> {
        if let Some(value) = { cache.value }.present() {
            return Ok(value);
        }
        let value = make(self)?;
        self.keep_in_code(value);
        self.rewrite(with_cache(LiteralCache { value }));
        Ok(value)
    }

    /// <https://tc39.es/ecma262/#sec-gettemplateobject>
    fn template_object(&mut self, template: crate::bytecode::TemplateId) -> Value {
        let script = self.script();
        let known = &script.templates[template.index()];
        if let Some(object) = known.get() {
            return object.into();
        }
        let strings = &script.tables()[script.tables()[template].strings];
        let mut text = |name: Option<Name>| {
            name.map_or(Value::UNDEFINED, |name| script.atom(self, name).into())
        };
        let (cooked, raw): (Vec<_>, Vec<_>) =
            strings.iter().map(|string| (text(string.cooked), text(Some(string.raw)))).unzip();
        let (cooked, raw, key) = (self.new_array(&cooked), self.new_array(&raw), self.key("raw"));
        cooked.add_property(self, key, Property::new(raw.into(), Attributes::NONE));
        raw.restrict(self, Integrity::Frozen);
        cooked.restrict(self, Integrity::Frozen);
        known.set(self, Some(cooked));
        cooked.into()
    }
}

instructions! {
    NewObject(vm, op) {
        let code = vm.code();
        let (keys, root) = (&code.lean_unit().key_lists[op.keys as usize], vm.realm().object_shape);
        let inline = keys.len().min(MAX_INLINE_SLOTS);
        let make = |vm: &mut Vm| {
            keys[..inline].iter().fold(root, |shape, &name| {
                let key = vm.name(name);
                shape.with_key(vm, key, Attributes::ALL)
            })
        };
        let shape = match keys.len() + usize::from(op.spare) <= MAX_INLINE_SLOTS {
            true => {
                let shape = vm.literal(op.cache, |cache| op::NewObject { cache, ..op }, |vm| Ok(make(vm).internal()))?;
                // SAFETY: this site caches nothing but a shape.
                unsafe { crate::object::Shape::from_cell(shape.cell_unchecked()) }
            }
            false => make(vm),
        };
        let first = vm.offset_of(op.first);
        let object = Object::new(&mut vm.space, shape, &vm.stack.values()[first..first + inline], literal_spare(inline, op.spare));
        for (index, &name) in (0..).zip(keys).skip(inline) {
            let (key, value) = (vm.name(name), vm.reg(op.first.plus(index)));
            object.add_property(vm, key, Property::new(value, Attributes::ALL));
        }
        vm.set_reg(op.dst, object);
    }
    NewArray(vm, op) {
        let array = vm.array_from_stack(vm.offset_of(op.first), op.count.into())?;
        vm.set_reg(op.dst, array);
    }
    NewConstantArray(vm, op) {
        let model = vm.literal(op.cache, |cache| op::NewConstantArray { cache, ..op }, |vm| {
            let (script, code) = (vm.script(), vm.code());
            let unit = code.lean_unit();
            let values: Vec<_> = unit.constant_lists[op.elements as usize].iter().map(|&it| vm.constant(script, unit, it)).collect();
            Ok(vm.new_array(&values).into())
        })?;
        let array = vm.copy_of_array(model.as_object().expect("it is an array"))?;
        vm.set_reg(op.dst, array);
    }
    Append(vm, op) {
        let value = vm.reg(op.value);
        vm.object_in(op.array).push_element(vm, value)?
    }
    NewRegExp(vm, op) {
        let compiled = vm.literal(op.cache, |cache| op::NewRegExp { cache, ..op }, |vm| {
            let (pattern, flags) = (vm.script().atom(vm, op.pattern), vm.script().atom(vm, op.flags));
            (vm.library.compile_regexp)(vm, pattern, flags)
        })?;
        let regexp = (vm.library.new_regexp)(vm, compiled);
        vm.set_reg(op.dst, regexp);
    }
    GetTemplate(vm, op) {
        let template = vm.literal(op.cache, |cache| op::GetTemplate { cache, ..op }, |vm| Ok(vm.template_object(op.template)))?;
        vm.set_reg(op.dst, template);
    }
    NewClosure(vm, op) {
        let (code, shape) = { op.cache.parts }.unwrap_or_else(|| {
            let code = vm.script().code(vm, op.function);
            let shape = vm.closure_shape(code);
            if shape != code.realm.function_shape {
                vm.keep_in_code(shape.internal());
            }
            vm.rewrite(op::NewClosure { cache: ClosureCache { parts: Some((code.cell(), shape)) }, ..op });
            (code.cell(), shape)
        });
        let scope = vm.scope_in(op.scope);
        // SAFETY: the cache has a record of code, and the compiler has chosen the scope for it.
        let closure = unsafe { Function::new(vm, shape, code, scope) };
        vm.set_reg(op.dst, closure);
    }
    ImportMeta(vm, op) {
        let callee = vm.intrinsic(vm.library.import_meta).into();
        vm.push_call(callee, Value::UNDEFINED, &[vm.script().internal()], Resume::to(op.dst))?
    }
    Import(vm, op) {
        let callee = vm.intrinsic(vm.library.dynamic_import).into();
        let arguments = [vm.reg(op.specifier), vm.reg(op.options), vm.script().internal()];
        vm.push_call(callee, Value::UNDEFINED, &arguments, Resume::to(op.dst))?
    }
}

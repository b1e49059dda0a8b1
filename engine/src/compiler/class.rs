//! Class definitions, fields, private members and `super()`.

use super::assignment::Key;
use super::call::Passed;
use super::*;

impl Compiler<'_> {
    /// An anonymous class under a computed key takes its name from `name_key`.
    pub(super) fn class(&mut self, expr: ExprId, id: ClassId, name_key: Option<Reg>, dst: Reg) {
        let (tree, class) = (self.tree, self.tree[id]);
        let constructor = self.scratch(dst);
        self.scoped(Some(class.scope), |this| {
            for &binding in &tree[tree[class.scope].bindings] {
                if let Binding { kind: BindingKind::PrivateName(_), name, .. } = tree[binding] {
                    this.define(binding, |this, dst| this.emit(NewPrivateName { dst, name }));
                }
            }
            let prototype = this.temporary();
            this.nested(|this| {
                let mut arguments = vec![constructor.into()];
                arguments.extend(
                    class.heritage.into_iter().flat_map(|heritage| this.heritage(heritage)),
                );
                this.at(class.heritage.unwrap_or(expr));
                this.closure(class.constructor, constructor);
                name_key
                    .inspect(|&key| this.set_function_name(constructor, key, FunctionKind::Method));
                this.call_builtin(prototype, "$makeClass", &arguments);
            });
            class.home_object.inspect(|&home| this.write(home, prototype));
            class.static_home_object.inspect(|&home| this.write(home, constructor));
            for &member in &tree[class.members] {
                this.nested(|this| this.class_member(member, constructor, prototype));
            }
            if let Some((function, binding)) = class.instance_initializer {
                this.define(binding, |this, dst| this.closure(function, dst));
            }
            class.binding.inspect(|&binding| this.write(binding, constructor));
            if let Some(function) = class.static_initializer {
                let window = this.temporary();
                this.closure(function, window);
                this.copied(constructor);
                this.emit_at(expr, CallMethod { dst: window, window, argc: 0, tail: false });
            }
        });
        self.copy(dst, constructor);
    }

    /// Gives the parent and its `prototype`, which are both `null` for `extends null`.
    fn heritage(&mut self, heritage: ExprId) -> [call::Argument; 2] {
        let (parent, end) = (self.pushed(heritage), self.label());
        self.at(heritage);
        self.emit_about(
            Some(heritage),
            Require { value: parent, requirement: Requirement::Heritage },
        );
        let prototype = self.loaded(Constant::Null);
        self.jump_if(parent, Test::Nullish, true, end);
        self.emit(GetProp { dst: prototype, object: parent, key: Name::PROTOTYPE });
        self.bind(end);
        [parent.into(), prototype.into()]
    }

    fn class_member(&mut self, member: ClassMember, constructor: Reg, prototype: Reg) {
        match member {
            ClassMember::Method { key, function, is_static } => {
                self.define_method(
                    if is_static { constructor } else { prototype },
                    key,
                    function,
                    false,
                );
            }
            ClassMember::PrivateMethod { function, binding } => {
                self.define(binding, |this, dst| this.closure(function, dst));
            }
            ClassMember::FieldKey { key, binding } => {
                self.define(binding, |this, dst| this.converted_key(key, dst))
            }
        }
    }

    pub(super) fn define_field(&mut self, key: FieldKey, value: Option<ExprId>, offset: u32) {
        let key = match key {
            FieldKey::Named(name) => self.named_key(name),
            FieldKey::Computed(key) => Key::Value(self.name_value(key)),
            FieldKey::Private(name) => {
                let (value, name) = (self.value_or_undefined(value), self.name_value(name));
                self.at_offset(offset);
                return self.emit(SetPrivate { object: Reg::THIS, name, value, define: true });
            }
        };
        let value = match value {
            Some(value) => self.value_named_by(value, key),
            None => self.loaded(Constant::Undefined),
        };
        self.at_offset(offset);
        self.set_property(Reg::THIS, key, value, Store::Define);
    }

    fn private_kind(&self, name: ReferenceId) -> PrivateKind {
        match self.tree[name].binding.map(|binding| self.tree[binding].kind) {
            Some(BindingKind::PrivateName(private)) => self.tree[private].kind,
            _ => PrivateKind::Field,
        }
    }

    /// Throws unless `object` has the private method or accessor. Gives a temporary that is free again.
    fn check_brand(&mut self, object: Reg, name: ReferenceId) -> Reg {
        let dst = self.temporary();
        self.name_into(name, dst, false);
        self.emit(GetPrivate { dst, object, name: dst });
        dst
    }

    pub(super) fn get_private(&mut self, dst: Reg, object: Reg, name: ReferenceId) {
        match self.private_kind(name) {
            PrivateKind::Field => {
                let name = self.name_value(name);
                self.emit(GetPrivate { dst, object, name });
            }
            PrivateKind::Method(method) => {
                self.check_brand(object, name);
                self.read(method, dst);
            }
            PrivateKind::Accessor { getter, .. } => {
                let window = self.check_brand(object, name);
                let Some(getter) = getter else {
                    return self.private_fault(Fault::NoPrivateGetter, name);
                };
                self.read(getter, window);
                self.copied(object);
                self.emit(CallMethod { dst, window, argc: 0, tail: false });
            }
        }
    }

    pub(super) fn set_private(&mut self, object: Reg, name: ReferenceId, value: Reg) {
        match self.private_kind(name) {
            PrivateKind::Field => {
                let name = self.name_value(name);
                self.emit(SetPrivate { object, name, value, define: false });
            }
            PrivateKind::Method(_) => {
                self.check_brand(object, name);
                self.private_fault(Fault::WritePrivateMethod, name);
            }
            PrivateKind::Accessor { setter, .. } => {
                let window = self.check_brand(object, name);
                let Some(setter) = setter else {
                    return self.private_fault(Fault::NoPrivateSetter, name);
                };
                self.read(setter, window);
                self.copied(object);
                self.copied(value);
                self.emit(CallMethod { dst: window, window, argc: 1, tail: false });
            }
        }
    }

    fn private_fault(&mut self, fault: Fault, name: ReferenceId) {
        self.emit(ThrowFault { fault, name: self.tree[name].name });
    }

    pub(super) fn super_call(&mut self, expr: ExprId, call: SuperCall, dst: Reg) {
        let tree = self.tree;
        let window = self.topmost(dst);
        self.nested(|this| {
            this.at(expr);
            this.nested(|this| {
                let object = this.name_value(call.constructor);
                this.emit(GetSuperBase { dst: window, object });
            });
            let second = this.temporary();
            let new_target = this.register_of(call.new_target).unwrap_or_else(|| {
                this.name_into(call.new_target, second, false);
                second
            });
            let passed = match call.arguments {
                Some(arguments) => this.arguments(&tree[arguments]),
                None => {
                    let list = this.temporary();
                    this.rest_arguments(list);
                    Passed::Array
                }
            };
            this.at(expr);
            this.finish_construct(None, (window, new_target), window, passed, window);
        });
        if let Some(binding) = tree[call.this].binding {
            let (old, twice) = (self.temporary(), self.label());
            let old = self.read_place(binding, Name::EMPTY, old);
            self.jump_if_same(old, Constant::Hole, false, twice);
            self.cold(twice, |this| {
                this.emit(ThrowFault { fault: Fault::SuperCalledTwice, name: Name::EMPTY })
            });
            self.write(binding, window);
        }
        self.initialize_instance(call.initializer, window);
        self.copy(dst, window);
    }

    /// Defines the class's fields and private methods on `instance`, if it has any.
    pub(super) fn initialize_instance(&mut self, initializer: Option<ReferenceId>, instance: Reg) {
        let Some(initializer) = initializer else { return };
        self.nested(|this| {
            let window = this.temporary();
            this.name_into(initializer, window, false);
            this.copied(instance);
            this.emit(CallMethod { dst: window, window, argc: 0, tail: false });
        });
    }
}

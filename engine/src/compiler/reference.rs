//! Names: reading, assigning and deleting them, through any `with` objects and eval variables in the way.

use super::scope::Place;
use super::*;

impl Compiler<'_> {
    fn needs_check(&self, reference: Reference) -> bool {
        reference.needs_check && !(self.this_is_bound && reference.binding == self.definition.this)
    }

    /// The register that holds the name's value, if reading it takes no code.
    pub(super) fn register_of(&mut self, id: ReferenceId) -> Option<Reg> {
        let reference = self.tree[id];
        let binding = reference.binding?;
        if reference.through.is_some() || self.needs_check(reference) {
            return None;
        }
        self.unset.read(binding);
        self.home_register(binding)
    }

    /// The variable and its register, if assigning to the name is no more than writing that.
    pub(super) fn assignable_register(&mut self, id: ReferenceId) -> Option<(BindingId, Reg)> {
        let Reference { binding: Some(binding), needs_check: false, through: None, .. } =
            self.tree[id]
        else {
            return None;
        };
        let kind = self.tree[binding].kind;
        let Place::Register(register) = self.place(binding) else { return None };
        (!kind.is_constant() && kind != BindingKind::FunctionName).then_some((binding, register))
    }

    /// The name's value, in its own register or a new temporary.
    pub(super) fn name_value(&mut self, id: ReferenceId) -> Reg {
        self.register_of(id).unwrap_or_else(|| {
            let dst = self.temporary();
            self.name_into(id, dst, false);
            dst
        })
    }

    /// With `or_undefined`, for `typeof`, a missing global is no error.
    pub(super) fn name_into(&mut self, id: ReferenceId, dst: Reg, or_undefined: bool) {
        let mark = self.mark();
        let holder = self.find_holder(id, None);
        self.read_name(id, holder, dst, or_undefined);
        self.release(mark);
    }

    /// Searches the objects before the name's binding, if there are any. Gives a new temporary with the one that has
    /// the name, or `undefined`. A `with` object also goes to `receiver`.
    pub(super) fn find_holder(&mut self, id: ReferenceId, receiver: Option<Reg>) -> Option<Reg> {
        let tree = self.tree;
        tree[id].through?;
        let (holder, found) = (self.temporary(), self.label());
        self.nested(|this| {
            let (name, answer) = (this.loaded(Constant::String(tree[id].name)), this.temporary());
            for binding in tree.objects_before(id) {
                let object = this.read(binding, holder);
                this.copy(holder, object);
                if tree[binding].kind == BindingKind::EvalVars {
                    this.emit(Compare {
                        left: name,
                        right: holder,
                        op: BinaryOp::In,
                        when: true,
                        target: found,
                    });
                    continue;
                }
                let next = this.label();
                this.call_builtin(answer, "withHasBinding", &[holder.into(), name.into()]);
                this.jump_if(answer, Test::Truthy, false, next);
                receiver.inspect(|&receiver| this.copy(receiver, holder));
                this.jump(found);
                this.bind(next);
            }
        });
        self.load(holder, Constant::Undefined);
        self.bind(found);
        Some(holder)
    }

    /// Compiles `on_object` for when `holder` turns out to hold one, and `on_binding` for when it does not.
    fn by_holder(
        &mut self,
        holder: Option<Reg>,
        on_object: impl FnOnce(&mut Self, Reg),
        on_binding: impl FnOnce(&mut Self),
    ) {
        let Some(holder) = holder else { return self.nested(on_binding) };
        let (absent, end) = (self.label(), self.label());
        self.jump_if(holder, Test::Nullish, true, absent);
        self.nested(|this| on_object(this, holder));
        self.jump(end);
        self.bind(absent);
        self.nested(on_binding);
        self.bind(end);
    }

    /// The property may have gone since it was found. Strict code then throws; sloppy code goes on at `missing`.
    fn check_still_held(&mut self, object: Reg, name: Name, missing: impl FnOnce(&mut Self)) {
        let (left, target) = (self.loaded(Constant::String(name)), self.label());
        self.emit(Compare { left, right: object, op: BinaryOp::In, when: true, target });
        if self.is_strict() {
            self.emit(ThrowFault { fault: Fault::NotDefined, name });
        } else {
            missing(self);
        }
        self.bind(target);
    }

    pub(super) fn read_name(
        &mut self,
        id: ReferenceId,
        holder: Option<Reg>,
        dst: Reg,
        or_undefined: bool,
    ) {
        let key = self.tree[id].name;
        let from_object = |this: &mut Self, object| {
            let end = this.label();
            this.check_still_held(object, key, |this| {
                this.load(dst, Constant::Undefined);
                this.jump(end);
            });
            this.emit(GetProp { dst, object, key });
            this.bind(end);
        };
        self.by_holder(holder, from_object, |this| this.read_binding(id, dst, or_undefined));
    }

    fn read_binding(&mut self, id: ReferenceId, dst: Reg, or_undefined: bool) {
        let (tree, reference) = (self.tree, self.tree[id]);
        let name = reference.name;
        let Some(binding) = reference.binding else {
            if self.self_hosted {
                let builtin = self.builtin(&tree[name].to_string());
                return self.load(dst, builtin);
            }
            return self.emit(GetGlobal { dst, or_undefined, name });
        };
        let Binding { kind, scope, .. } = tree[binding];
        if kind == BindingKind::This && tree[scope].kind == ScopeKind::Module {
            self.load(dst, Constant::Undefined);
        } else if kind == BindingKind::Import {
            let link = self.scratch(dst);
            self.read(binding, link);
            self.emit(GetImport { dst, link, name });
        } else {
            let is_checked = self.needs_check(reference);
            let value = if is_checked {
                self.read_place(binding, name, dst)
            } else {
                self.read(binding, dst)
            };
            self.copy(dst, value);
        }
    }

    pub(super) fn assign_name(&mut self, id: ReferenceId, holder: Option<Reg>, value: Reg) {
        let key = self.tree[id].name;
        let to_object = |this: &mut Self, object| {
            this.check_still_held(object, key, |_| {});
            this.emit(SetProp { object, value, store: this.store_mode(), key });
        };
        self.by_holder(holder, to_object, |this| this.assign_binding(id, value));
    }

    fn assign_binding(&mut self, id: ReferenceId, value: Reg) {
        let Reference { name, binding, needs_check, .. } = self.tree[id];
        let strict = self.is_strict();
        let Some(binding) = binding else {
            if self.self_hosted {
                self.pass_limit("Self-hosted code assigns to an undeclared name");
            }
            return self.emit(SetGlobal { value, strict, name });
        };
        let kind = self.tree[binding].kind;
        if needs_check && kind != BindingKind::Import {
            let old = self.temporary();
            self.read_place(binding, name, old);
        }
        if kind.is_constant() || (kind == BindingKind::FunctionName && strict) {
            self.emit(ThrowFault { fault: Fault::AssignToConstant, name });
        } else if kind != BindingKind::FunctionName {
            self.write(binding, value);
        }
    }

    pub(super) fn initialize_name(&mut self, id: ReferenceId, value: Reg) {
        match self.tree[id] {
            Reference { binding: Some(binding), .. } => self.write(binding, value),
            Reference { name, .. } => self.emit(InitGlobal { value, name }),
        }
    }

    pub(super) fn delete_name(&mut self, id: ReferenceId, dst: Reg) {
        let Reference { name, binding, .. } = self.tree[id];
        let holder = self.find_holder(id, None);
        let from_object = |this: &mut Self, object| {
            let key = this.loaded(Constant::String(name));
            this.emit(Delete { dst, object, key, strict: false });
        };
        self.by_holder(holder, from_object, |this| match binding {
            Some(_) => this.load(dst, Constant::Boolean(false)),
            None => this.emit(DeleteGlobal { dst, name }),
        });
    }

    pub(super) fn store_mode(&self) -> Store {
        if self.is_strict() { Store::Strict } else { Store::Sloppy }
    }
}

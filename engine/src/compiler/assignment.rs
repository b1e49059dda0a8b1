//! Targets, which are evaluated first and then read or written, and the operators that assign to them.

use super::*;

/// A property key that has been evaluated.
#[derive(Clone, Copy)]
pub(super) enum Key {
    /// Spells no array index.
    Named(Name),
    Value(Reg),
}

/// The specification's Reference Record.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Name {
        reference: ReferenceId,
        holder: Option<Reg>,
    },
    /// A name that its declaration initialises.
    Declared(ReferenceId),
    Property {
        object: Reg,
        key: Key,
    },
    Private {
        object: Reg,
        name: ReferenceId,
    },
    Super {
        base: Reg,
        key: Reg,
        receiver: Reg,
    },
    /// What sloppy code may write as a target, only to throw.
    Invalid,
}

impl Compiler<'_> {
    /// Evaluates a target, and keeps its parts safe from the code up to `last`.
    pub(super) fn target(&mut self, expr: ExprId, last: ExprId) -> Target {
        let last = last.max(expr);
        match self.tree[expr] {
            Expr::Identifier(reference) => {
                self.at(expr);
                Target::Name { reference, holder: self.find_holder(reference, None) }
            }
            Expr::Member { object, name, .. } => {
                Target::Property { object: self.operand(object, last), key: Key::Named(name) }
            }
            Expr::Index { object, key, .. } => {
                Target::Property { object: self.operand(object, last), key: self.key(key, last) }
            }
            Expr::PrivateMember { object, name, .. } => {
                Target::Private { object: self.operand(object, last), name }
            }
            Expr::SuperMember { this, home, key } => {
                self.at(expr);
                let receiver = self.name_value(this);
                let key = self.operand(key, last);
                let base = self.temporary();
                self.name_into(home, base, false);
                self.emit_at(expr, GetSuperBase { dst: base, object: base });
                Target::Super { base, key, receiver }
            }
            _ => {
                self.effect(expr);
                self.emit(ThrowFault { fault: Fault::AssignToCall, name: Name::EMPTY });
                Target::Invalid
            }
        }
    }

    pub(super) fn key(&mut self, expr: ExprId, last: ExprId) -> Key {
        match self.tree[expr] {
            Expr::String(name) => self.named_key(name),
            _ => Key::Value(self.operand(expr, last)),
        }
    }

    pub(super) fn named_key(&mut self, name: Name) -> Key {
        match constant::array_index(&self.tree[name]) {
            Some(index) => Key::Value(self.loaded(Constant::Number(index.into()))),
            None => Key::Named(name),
        }
    }

    /// Evaluates the key of a literal, class or pattern, as far as ToPropertyKey.
    pub(super) fn property_key(&mut self, key: PropertyKey) -> Key {
        match key {
            PropertyKey::Named(name) => self.named_key(name),
            PropertyKey::Computed(expr) => {
                let dst = self.temporary();
                self.converted_key(expr, dst);
                Key::Value(dst)
            }
        }
    }

    pub(super) fn converted_key(&mut self, expr: ExprId, dst: Reg) {
        match self.tree[expr] {
            Expr::String(_) | Expr::Number(_) => self.evaluate(expr, dst),
            _ => self.unary(UnaryOp::ToPropertyKey, expr, expr, dst),
        }
    }

    pub(super) fn key_register(&mut self, key: Key) -> Reg {
        match key {
            Key::Named(name) => self.loaded(Constant::String(name)),
            Key::Value(register) => register,
        }
    }

    pub(super) fn get_property(&mut self, dst: Reg, object: Reg, key: Key) {
        self.emit(match key {
            Key::Named(key) => GetProp { dst, object, key },
            Key::Value(key) => GetKeyed { dst, object, key },
        });
    }

    pub(super) fn set_property(&mut self, object: Reg, key: Key, value: Reg, store: Store) {
        self.emit(match key {
            Key::Named(key) => SetProp { object, value, store, key },
            Key::Value(key) => SetKeyed { object, key, value, store },
        });
    }

    pub(super) fn read_target(&mut self, target: Target, dst: Reg) {
        match target {
            Target::Name { reference, holder } => self.read_name(reference, holder, dst, false),
            Target::Declared(reference) => self.read_name(reference, None, dst, false),
            Target::Property { object, key } => self.get_property(dst, object, key),
            Target::Private { object, name } => {
                self.nested(|this| this.get_private(dst, object, name))
            }
            Target::Super { base, key, receiver } => {
                self.emit(GetSuper { dst, base, key, receiver })
            }
            Target::Invalid => {}
        }
    }

    pub(super) fn write_target(&mut self, target: Target, value: Reg) {
        match target {
            Target::Name { reference, holder } => self.assign_name(reference, holder, value),
            Target::Declared(reference) => self.initialize_name(reference, value),
            Target::Property { object, key } => {
                self.set_property(object, key, value, self.store_mode())
            }
            Target::Private { object, name } => {
                self.nested(|this| this.set_private(object, name, value))
            }
            Target::Super { base, key, receiver } => {
                self.emit(SetSuper { base, key, value, receiver, strict: self.is_strict() });
            }
            Target::Invalid => {}
        }
    }

    /// Evaluates and reads a target that will be written too, converting its key only once. Gives a new temporary.
    fn read_for_update(&mut self, expr: ExprId, last: ExprId) -> (Target, Reg) {
        let mut target = self.target(expr, last);
        self.at(expr);
        if let Expr::Index { key: source, .. } | Expr::SuperMember { key: source, .. } =
            self.tree[expr]
            && !self.is_primitive(source)
            && let Target::Property { object, key: Key::Value(key) }
            | Target::Super { base: object, key, .. } = &mut target
        {
            let dst = self.scratch(*key);
            self.emit(PrepareKey { dst, object: *object, key: *key });
            *key = dst;
        }
        let old = self.temporary();
        self.read_target(target, old);
        (target, old)
    }

    /// The register of a target that is a plain variable, about to be read and written.
    fn updatable_register(&mut self, target: ExprId) -> Option<Reg> {
        let Expr::Identifier(reference) = self.tree[target] else { return None };
        self.assignable_register(reference).and_then(|_| self.register_of(reference))
    }

    /// `target = value`, at `offset`. Gives the register that holds the value.
    pub(super) fn assign(&mut self, target: PatternId, value: ExprId, offset: u32) -> Reg {
        let target = match self.tree[target] {
            Pattern::Identifier(reference) => return self.assign_to_name(reference, value, offset),
            Pattern::Member(member) | Pattern::Call(member) => self.target(member, value),
            Pattern::Array { .. } | Pattern::Object { .. } => {
                let result = self.pushed(value);
                self.destructure(target, result, Some(value), pattern::Mode::Assign);
                return result;
            }
        };
        let result = self.value(value);
        self.at_offset(offset);
        self.write_target(target, result);
        result
    }

    fn assign_to_name(&mut self, reference: ReferenceId, value: ExprId, offset: u32) -> Reg {
        if let Some((binding, register)) = self.assignable_register(reference) {
            self.evaluate(value, register);
            self.write(binding, register);
            return register;
        }
        let Reference { name, binding, through, .. } = self.tree[reference];
        let holder = self.find_holder(reference, None);
        // A strict assignment to a missing global throws even if evaluating the value creates it.
        let may_appear = self.is_strict()
            && (binding, through) == (None, None)
            && !self.tree.tables().top_level().declares(name)
            && self.constant(value).is_none();
        let existed = may_appear.then(|| self.temporary());
        existed.inspect(|&dst| self.emit(HasGlobal { dst, name }));
        let result = self.value(value);
        self.at_offset(offset);
        if let Some(existed) = existed {
            let missing = self.label();
            self.jump_if(existed, Test::Truthy, false, missing);
            self.cold(missing, |this| this.emit(ThrowFault { fault: Fault::NotDefined, name }));
        }
        self.assign_name(reference, holder, result);
        result
    }

    pub(super) fn compound_assign(
        &mut self,
        expr: ExprId,
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    ) -> Reg {
        if let Some(variable) = self.updatable_register(target) {
            self.nested(|this| {
                let old = this.keep(variable, target, value);
                this.operate(expr, op, old, value, variable);
            });
            return variable;
        }
        let (target, result) = self.read_for_update(target, value);
        self.nested(|this| this.operate(expr, op, result, value, result));
        self.write_target(target, result);
        result
    }

    pub(super) fn logical_assign(
        &mut self,
        expr: ExprId,
        op: LogicalOp,
        target: ExprId,
        value: ExprId,
    ) -> Reg {
        let (target, result) = match self.updatable_register(target) {
            Some(variable) => (None, variable),
            None => {
                let (target, old) = self.read_for_update(target, value);
                (Some(target), old)
            }
        };
        let end = self.label();
        self.short_circuit(op, result, end);
        self.evaluate(value, result);
        self.at(expr);
        target.inspect(|&target| self.write_target(target, result));
        self.bind(end);
        result
    }

    /// `++` or `--`. Gives the register that holds the new value, after putting any old one wanted in the temporary `old`.
    pub(super) fn update(
        &mut self,
        expr: ExprId,
        increment: bool,
        target: ExprId,
        old: Option<Reg>,
    ) -> Reg {
        let (target, value) = match self.updatable_register(target) {
            Some(variable) => (None, variable),
            None => {
                let (target, value) = self.read_for_update(target, target);
                (Some(target), value)
            }
        };
        self.at(expr);
        old.inspect(|&dst| self.emit(Unary { dst, src: value, op: UnaryOp::ToNumeric }));
        let op = if increment { UnaryOp::Increment } else { UnaryOp::Decrement };
        self.emit(Unary { dst: value, src: old.unwrap_or(value), op });
        target.inspect(|&target| self.write_target(target, value));
        value
    }

    pub(super) fn delete(&mut self, expr: ExprId, operand: ExprId, dst: Reg) {
        let (object, key) = match self.tree[operand] {
            Expr::Identifier(reference) => return self.delete_name(reference, dst),
            Expr::OptionalChain(chain) => {
                let delete = |this: &mut Self| this.delete(expr, chain, dst);
                return self.optional_chain(delete, |this| this.load(dst, Constant::Boolean(true)));
            }
            Expr::Member { object, name, optional } => {
                let object = self.value(object);
                self.link(object, optional);
                (object, self.loaded(Constant::String(name)))
            }
            Expr::Index { object, key, optional } => {
                let object = self.operand(object, key);
                self.link(object, optional);
                (object, self.value(key))
            }
            Expr::SuperMember { this, key, .. } => {
                self.name_value(this);
                self.effect(key);
                return self
                    .emit_at(expr, ThrowFault { fault: Fault::DeleteSuper, name: Name::EMPTY });
            }
            _ => {
                self.effect(operand);
                return self.load(dst, Constant::Boolean(true));
            }
        };
        self.emit_at(operand, Delete { dst, object, key, strict: self.is_strict() });
    }
}

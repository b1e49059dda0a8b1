//! Entering scopes, and reading and writing the bindings in them.
//!
//! Each heap scope has a register to itself, so leaving one takes no code.

use super::emit::Extent;
use super::registers::Mark;
use super::*;

#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(Reg),
    Scoped { scope: Reg, slot: u32 },
    Outer { depth: u16, slot: u32 },
}

/// What to restore on leaving a scope.
pub(super) struct Entered {
    scope: ScopeId,
    heap: Reg,
    mark: Mark,
    end: Label,
}

impl Compiler<'_> {
    /// Compiles `body` inside `scope`, if there is one.
    pub(super) fn scoped(&mut self, scope: Option<ScopeId>, body: impl FnOnce(&mut Self)) {
        let Some(scope) = scope else { return body(self) };
        let entered = self.enter_scope(scope);
        self.hoist_functions();
        self.disposing(body);
        self.leave_scope(entered);
    }

    pub(super) fn enter_scope(&mut self, id: ScopeId) -> Entered {
        let (tree, scope) = (self.tree, self.tree[id]);
        let entered =
            Entered { scope: self.scope, heap: self.heap, mark: self.mark(), end: self.label() };
        self.scope = id;
        let is_linked = scope.kind == ScopeKind::Module;
        let register = (scope.slots > 0 && !is_linked).then(|| self.temporary());
        if let Some(dst) = register {
            self.emit(NewScope { dst, parent: self.heap, slots: scope.slots });
            self.heap_scopes.insert(id, dst);
            self.heap = dst;
        }
        let start = self.here();
        self.code.scopes.push(Extent { scope: id, start, end: entered.end, register });
        if !is_linked {
            self.house(&tree[scope.bindings]);
            self.nested(|this| this.start_bindings(&tree[scope.bindings]));
        }
        entered
    }

    pub(super) fn leave_scope(&mut self, entered: Entered) {
        self.bind(entered.end);
        self.release(entered.mark);
        (self.scope, self.heap) = (entered.scope, entered.heap);
    }

    /// Finds a home for each uncaptured binding that has none, and for a copy of each captured constant.
    fn house(&mut self, bindings: &[BindingId]) {
        let mut overflow = None;
        for (slot, &id) in (0..).zip(bindings) {
            let Binding { kind, storage, .. } = self.tree[id];
            if self.homes.contains_key(&id) {
                continue;
            }
            if !self.is_crowded() && (storage == Storage::Local || kind == BindingKind::Const) {
                let register = self.temporary();
                self.settle(id, register);
                // A debugger must not take what was left in the register for the variable's value.
                if self.tree.debuggable && storage == Storage::Local && kind != BindingKind::Var {
                    self.load(register, Constant::Hole);
                }
            } else if storage == Storage::Local {
                // A heap scope that no closure knows of.
                let scope = *overflow.get_or_insert_with(|| {
                    let dst = self.temporary();
                    self.emit(NewScope { dst, parent: self.heap, slots: bindings.len() as u32 });
                    dst
                });
                self.homes.insert(id, Place::Scoped { scope, slot });
            }
        }
    }

    pub(super) fn settle(&mut self, binding: BindingId, register: Reg) {
        *self.owner(register) = Some(binding);
        self.homes.insert(binding, Place::Register(register));
    }

    /// If `pattern` declares a lone name, lets that live in `register`, where its first value arrives. Comes before its
    /// scope is entered.
    pub(super) fn adopt(&mut self, pattern: PatternId, register: Reg) {
        let Pattern::Identifier(reference) = self.tree[pattern] else { return };
        let Some(id) = self.tree[reference].binding else { return };
        let Binding { storage, checked, reassigned, .. } = self.tree[id];
        if if storage == Storage::Local { !checked } else { !reassigned } {
            self.settle(id, register);
        }
    }

    fn start_bindings(&mut self, bindings: &[BindingId]) {
        let mut undefined = None;
        for &id in bindings {
            let Binding { kind, checked, .. } = self.tree[id];
            match (kind, self.place(id)) {
                (BindingKind::Var, Place::Register(register)) => {
                    self.unset.declare(id, self.code.items.len());
                    self.load(register, Constant::Undefined);
                }
                (BindingKind::Var, _) => {
                    let value = *undefined.get_or_insert_with(|| self.loaded(Constant::Undefined));
                    self.write(id, value);
                }
                (BindingKind::EvalVars, _) => {
                    let object = self.temporary();
                    self.call_builtin(object, "$newBareObject", &[]);
                    self.write(id, object);
                }
                (BindingKind::This, _) => {}
                (_, Place::Register(register)) if checked => self.load(register, Constant::Hole),
                _ => {}
            }
        }
    }

    pub(super) fn hoist_functions(&mut self) {
        let tree = self.tree;
        for &HoistedFunction { function, binding } in &tree[tree[self.scope].functions] {
            self.define(binding, |this, dst| this.closure(function, dst));
        }
    }

    pub(super) fn closure(&mut self, function: FunctionId, dst: Reg) {
        self.emit(NewClosure { dst, scope: self.heap, function });
    }

    /// Where the binding itself is, as opposed to a copy.
    pub(super) fn place(&mut self, id: BindingId) -> Place {
        let (tree, binding) = (self.tree, self.tree[id]);
        let Storage::Slot(slot) = binding.storage else { return self.homes[&id] };
        if let Some(&scope) = self.heap_scopes.get(&binding.scope) {
            return Place::Scoped { scope, slot };
        }
        let own = &tree[self.function.scope];
        let is_made_here = own.slots > 0 && own.kind != ScopeKind::Module;
        let depth = own.heap_depth - u32::from(is_made_here) - tree[binding.scope].heap_depth;
        if depth > u16::MAX.into() {
            self.pass_limit("The function is inside too many scopes");
        }
        Place::Outer { depth: depth as u16, slot }
    }

    /// The register that holds the binding or, once it is initialised, a copy of it.
    pub(super) fn home_register(&self, binding: BindingId) -> Option<Reg> {
        match self.homes.get(&binding) {
            Some(&Place::Register(register)) => Some(register),
            _ => None,
        }
    }

    /// Reads a binding that is initialised, or whose hole is wanted, into `dst` unless it has a register.
    pub(super) fn read(&mut self, binding: BindingId, dst: Reg) -> Reg {
        self.unset.read(binding);
        self.home_register(binding).unwrap_or_else(|| self.read_place(binding, Name::EMPTY, dst))
    }

    /// Like [`Self::read`], but never from a copy. Unless `name` is empty, a hole throws.
    pub(super) fn read_place(&mut self, binding: BindingId, name: Name, dst: Reg) -> Reg {
        match self.place(binding) {
            Place::Register(value) => {
                if name != Name::EMPTY {
                    self.emit(CheckInitialized { value, name });
                }
                return value;
            }
            Place::Scoped { scope, slot } => self.emit(GetScoped { dst, scope, slot, name }),
            Place::Outer { depth, slot } => self.emit(GetOuter { dst, depth, slot, name }),
        }
        dst
    }

    /// Stores to a binding and to its copy, without any check.
    pub(super) fn write(&mut self, binding: BindingId, value: Reg) {
        if let Some(register) = self.home_register(binding) {
            self.copy(register, value);
            self.unset.write(binding, self.code.clock);
        }
        match self.place(binding) {
            Place::Register(_) => {}
            Place::Scoped { scope, slot } => self.emit(SetScoped { scope, value, slot }),
            Place::Outer { depth, slot } => self.emit(SetOuter { value, depth, slot }),
        }
    }

    /// Initialises a binding with the value that `make` puts in the register given to it.
    pub(super) fn define(&mut self, binding: BindingId, make: impl FnOnce(&mut Self, Reg)) {
        self.nested(|this| {
            let dst = this.home_register(binding).unwrap_or_else(|| this.temporary());
            // Unless something tests the register for a hole, nothing can see it yet, so it serves as a temporary.
            let Binding { checked, storage, .. } = this.tree[binding];
            let is_tested = (checked || this.tree.debuggable) && storage == Storage::Local;
            let owner = *this.owner(dst);
            *this.owner(dst) = owner.filter(|_| is_tested);
            make(this, dst);
            *this.owner(dst) = owner;
            this.write(binding, dst);
        });
    }
}

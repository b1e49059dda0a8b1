//! Ties references to bindings, decides what is captured and checked, and lays out the heap scopes.

use super::{Access, Declared, Resolver};
use crate::storage::Item;
use crate::workspace::{empty, is_short};
use crate::*;
use std::mem::take;

/// The chain of scopes around the reference being resolved. References come in source order, so each scope is entered
/// about once, and a lookup is one index.
#[derive(Default)]
pub(super) struct Chain {
    /// By depth. Each with the innermost scope, itself included, that has an object.
    scopes: Vec<(ScopeId, Option<ScopeId>)>,
    /// By name.
    visible: Vec<Option<BindingId>>,
    /// By binding: what its name meant outside.
    shadowed: Vec<Option<BindingId>>,
    entering: Vec<ScopeId>,
    /// The scopes on the chain whose objects no inner function has needed yet, outermost first.
    uncaptured: Vec<ScopeId>,
    /// By binding: whether it is an `arguments` object that may change or escape.
    escapes: Vec<bool>,
}

impl Chain {
    fn emptied(mut self) -> Chain {
        empty(&mut self.scopes);
        empty(&mut self.visible);
        empty(&mut self.shadowed);
        empty(&mut self.entering);
        empty(&mut self.uncaptured);
        empty(&mut self.escapes);
        self
    }
}

impl Resolver {
    pub fn finish(&mut self, interrupt: Interrupt<'_>) -> Fallible<()> {
        self.forget_declarations();
        self.settle_top_level();
        self.list_bindings();
        let hoisted = take(&mut self.hoisted);
        self.distribute(hoisted.iter().copied(), |scope| &mut scope.functions);
        drop(hoisted);

        let mut chain = take(&mut self.chain);
        self.resolve_references(&mut chain, interrupt)?;
        let undeclared =
            self.private_uses.iter().find(|(id, _)| self.arenas[*id].binding.is_none());
        if let Some(&(reference, position)) = undeclared {
            let name = self.names.text(self.arenas[reference].name);
            let message = format!("Private field '{name}' must be declared in an enclosing class");
            return Err(Error::syntax(message, position));
        }
        for index in 0..self.arenas.functions.len() {
            self.settle_arguments(FunctionId::from_index(index), &chain.escapes);
        }
        for index in 0..self.arenas.scopes.len() {
            self.lay_out(ScopeId::from_index(index));
        }
        self.chain = chain.emptied();
        empty(&mut self.facts);
        empty(&mut self.initialized);
        empty(&mut self.block_functions);
        empty(&mut self.private_uses);
        self.scope = ScopeId::default();
        Ok(())
    }

    fn forget_declarations(&mut self) {
        if !is_short::<((ScopeId, Name), Declared)>(self.declared.capacity()) {
            self.declared = Default::default();
        }
        self.declared.clear();
        self.nested_vars = Default::default();
        empty(&mut self.open_declarations);
        empty(&mut self.last_use);
    }

    fn list_bindings(&mut self) {
        let bindings = take(&mut self.arenas.bindings);
        let ids = (0..bindings.len()).map(|at| (bindings[at].scope, BindingId::from_index(at)));
        self.distribute(ids, |scope| &mut scope.bindings);
        self.arenas.bindings = bindings;
    }

    /// Gives each scope the list of its own items, in their order.
    fn distribute<T: Item + Copy>(
        &mut self,
        items: impl Iterator<Item = (ScopeId, T)> + Clone,
        list: fn(&mut Scope) -> &mut List<T>,
    ) {
        let Some((_, any)) = items.clone().next() else { return };
        let arenas = &mut self.arenas;
        items.clone().for_each(|(scope, _)| list(&mut arenas[scope]).len += 1);
        let mut start = T::arena(arenas).len() as u32;
        for own in arenas.scopes.iter_mut().map(list).filter(|own| !own.is_empty()) {
            (own.start, start, own.len) = (start, start + own.len, 0);
        }
        T::arena(arenas).resize(start as usize, any);
        for (scope, item) in items {
            let own = list(&mut arenas[scope]);
            let place = (own.start + own.len) as usize;
            own.len += 1;
            T::arena(arenas)[place] = item;
        }
    }

    fn move_chain(&self, chain: &mut Chain, target: ScopeId) {
        let depth = |scope: ScopeId| self.facts[scope.index()].depth as usize;
        let mut outer = Some(target);
        while let Some(scope) = outer
            && chain.scopes.get(depth(scope)).is_none_or(|entered| entered.0 != scope)
        {
            chain.entering.push(scope);
            outer = self.arenas[scope].parent;
        }
        for (scope, _) in chain.scopes.drain(outer.map_or(0, |scope| depth(scope) + 1)..).rev() {
            chain.uncaptured.pop_if(|holder| *holder == scope);
            for &binding in self.arenas[self.arenas[scope].bindings].iter().rev() {
                chain.visible[self.arenas[binding].name.index()] = chain.shadowed[binding.index()];
            }
        }
        while let Some(scope) = chain.entering.pop() {
            for &binding in &self.arenas[self.arenas[scope].bindings] {
                let name = self.arenas[binding].name;
                chain.shadowed[binding.index()] = chain.visible[name.index()].replace(binding);
            }
            chain.uncaptured.extend(self.arenas[scope].object.map(|_| scope));
            let around = chain.scopes.last().and_then(|around| around.1);
            chain.scopes.push((scope, self.arenas[scope].object.map(|_| scope).or(around)));
        }
    }

    fn resolve_references(&mut self, chain: &mut Chain, interrupt: Interrupt<'_>) -> Fallible<()> {
        chain.visible.resize(self.names.texts.len(), None);
        chain.shadowed.resize(self.arenas.bindings.len(), None);
        chain.escapes.resize(self.arenas.bindings.len(), false);
        for index in 0..self.uses.len() {
            let (scope, access) = self.uses[index];
            interrupt.poll_every_so_often(index, 0)?;
            if access == Access::Settled {
                continue;
            }
            if chain.scopes.last().is_none_or(|innermost| innermost.0 != scope) {
                self.move_chain(chain, scope);
            }
            let name = self.arenas.references[index].name;
            let mut binding = chain.visible[name.index()];
            while let Some(private) = binding
                && let Binding { kind: BindingKind::PrivateName(_), scope, .. } =
                    self.arenas[private]
                && (index as u32) < self.facts[scope.index()].body_start
            {
                binding = chain.shadowed[private.index()];
            }
            let through = self.pass_objects(chain, binding, scope);
            let mut needs_check = false;
            if let Some(binding) = binding {
                let crosses = self.reach(binding, scope);
                needs_check = self.may_be_uninitialized(chain, binding, index as u32);
                self.arenas[binding].checked |= needs_check;
                self.arenas[binding].reassigned |= access == Access::Write;
                chain.escapes[binding.index()] |=
                    access != Access::Peek || crosses || through.is_some();
            }
            self.arenas.references[index] = Reference { name, binding, needs_check, through };
        }
        empty(&mut self.uses);
        Ok(())
    }

    /// Reaches each object that a lookup from `scope` searches before `binding`, and gives the first one's scope.
    fn pass_objects(
        &mut self,
        chain: &mut Chain,
        binding: Option<BindingId>,
        scope: ScopeId,
    ) -> Option<ScopeId> {
        let binding = binding.map(|binding| self.arenas[binding]);
        let passed = |holder: &ScopeId| binding.is_none_or(|binding| binding.is_behind(*holder));
        let first = chain.scopes.last()?.1.filter(passed)?;
        let function = self.arenas[scope].function;
        let holders = &mut chain.uncaptured;
        let end = holders.partition_point(|&holder| self.arenas[holder].function != function);
        let start = holders[..end].partition_point(|holder| !passed(holder));
        for holder in holders.drain(start..end) {
            self.capture(self.arenas[holder].object?);
        }
        Some(first)
    }

    fn has_dead_zone(&self, binding: BindingId) -> bool {
        use BindingKind::*;
        let Binding { kind, scope, .. } = self.arenas[binding];
        matches!(kind, Let | Const | Class | Using | Import | ClassName | Catch { simple: false })
            || (kind == Parameter && self.arenas[scope].kind == ScopeKind::Parameters)
    }

    fn may_be_uninitialized(&self, chain: &Chain, binding: BindingId, reference: u32) -> bool {
        let Binding { kind, scope, checked, .. } = self.arenas[binding];
        let Some(owner) = self.arenas[scope].function else { return checked };
        if !self.has_dead_zone(binding) {
            return false;
        }
        let inner = chain.scopes.get(self.facts[scope.index()].depth as usize + 1);
        if let Some(&(inner, _)) = inner {
            // Nothing can get hold of a class's methods before its name is bound.
            let is_member = self.arenas[inner].function.is_some_and(|function| {
                use FunctionKind::*;
                function != owner && !matches!(self.arenas[function].kind, Normal | Arrow)
            });
            if kind == BindingKind::ClassName && is_member {
                return false;
            } else if self.facts[inner.index()].is_hoisted && kind != BindingKind::Parameter {
                return true;
            }
        }
        !self.initialized[binding.index()].contains(&reference)
    }

    fn settle_arguments(&mut self, id: FunctionId, escapes: &[bool]) {
        let FunctionInfo { scope, strict, .. } = self.arenas[id];
        let Definition { arguments, simple_parameters, parameters, .. } =
            self.arenas[id.definition()];
        let Some(Arguments { binding, .. }) = arguments.filter(|_| simple_parameters) else {
            return;
        };
        let mut bound = self.arenas[self.arenas[scope].bindings].to_vec();
        bound.retain(|&binding| self.arenas[binding].kind == BindingKind::Parameter);
        let is_read_only = !escapes[binding.index()]
            && !self.facts[scope.index()].sees_eval
            && bound.len() == parameters.len()
            && !bound.iter().chain([&binding]).any(|&binding| self.arenas[binding].reassigned);
        let kind = match (is_read_only, strict) {
            (true, _) => ArgumentsKind::ReadOnly,
            (false, true) => ArgumentsKind::Unmapped,
            (false, false) => ArgumentsKind::Mapped,
        };
        if kind == ArgumentsKind::Mapped {
            for parameter in bound {
                self.capture(parameter);
                self.arenas[parameter].reassigned = true;
            }
        }
        self.arenas[id.definition()].arguments = Some(Arguments { binding, kind });
    }

    /// Numbers the scope's slots. Its parent has been laid out.
    fn lay_out(&mut self, id: ScopeId) {
        let Scope { kind, parent, function: Some(_), bindings, .. } = self.arenas[id] else {
            return;
        };
        let sees_eval = self.facts[id.index()].sees_eval;
        let mut slots = 0;
        for index in 0..bindings.len() {
            let binding = self.arenas[bindings][index];
            if sees_eval || kind == ScopeKind::Module {
                self.capture(binding);
                self.arenas[binding].checked |= self.has_dead_zone(binding);
            }
            if self.debuggable && !self.arenas[binding].kind.is_local_to_debugger() {
                self.capture(binding);
            }
            let binding = &mut self.arenas[binding];
            // A debugger may assign to it from a closure, which a copy in a register would miss.
            let is_exposed = sees_eval || self.debuggable && binding.storage != Storage::Local;
            binding.reassigned |= is_exposed && binding.kind.is_variable();
            if binding.storage != Storage::Local {
                binding.storage = Storage::Slot(slots);
                slots += 1;
            }
        }
        let outside = parent.map_or(0, |parent| self.arenas[parent].heap_depth);
        let scope = &mut self.arenas[id];
        (scope.slots, scope.heap_depth) = (slots, outside + u32::from(slots > 0));
    }
}

//! The scopes around a direct eval, copied from the program that has the call.

use super::{Receiver, Resolver, Synthetic};
use crate::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

impl Resolver {
    /// Enters a copy of each outer scope, and gives the receiver that they supply. Unless `whole`, a variable is left
    /// out if the source never mentions its name.
    pub fn enter_outer(&mut self, outer: &OuterScopes, whole: bool) -> Option<Receiver> {
        let tables = &*outer.tables;
        let chain: SmallVec<[_; 8]> =
            std::iter::successors(Some(outer.scope), |&id| tables[id].parent).collect();
        let (mut receiver, mut uncaptured) = (None, Vec::new());
        let mut copies = FxHashMap::default();
        for &id in chain.iter().rev() {
            let original = tables[id];
            let scope = self.enter(original.kind, None, original.strict);
            let has_this = self.copy_bindings(outer, id, whole, &mut copies, &mut uncaptured);
            let copy = &mut self.arenas[scope];
            (copy.slots, copy.heap_depth) = (original.slots, original.heap_depth);
            copy.object = original.object.and_then(|object| copies.get(&object).copied());
            if matches!(
                original.kind,
                ScopeKind::Function | ScopeKind::Parameters | ScopeKind::Body
            ) {
                self.top_level.var_object = copy.object;
            }
            if has_this {
                // The scope that stands for a debugger's frame offers `this` and no more.
                let plain = Receiver { scope, kind: FunctionKind::Script, is_static: false };
                receiver = Some(Receiver { scope, ..*tables.receivers.get(&id).unwrap_or(&plain) });
            }
        }
        if let Some(locals) = &outer.locals {
            self.enter_frame(locals.len() as u32, uncaptured, receiver);
        }
        receiver
    }

    /// Enters the scope that stands for a debugger's frame, and moves there each of the `uncaptured` bindings that is
    /// not shadowed. Each comes with its slot.
    fn enter_frame(
        &mut self,
        locals: u32,
        mut uncaptured: Vec<(BindingId, u32)>,
        receiver: Option<Receiver>,
    ) {
        if let Some(Receiver { scope, kind, .. }) = receiver.filter(|it| it.is_function()) {
            if self.find_synthetic(scope, Synthetic::NewTarget).is_none() {
                uncaptured
                    .push((self.synthetic(scope, Synthetic::NewTarget), frame_slot::NEW_TARGET));
            }
            let name = self.names.latin1(b"arguments");
            if kind != FunctionKind::Initializer && self.find(scope, name).is_none() {
                uncaptured
                    .push((self.bind(scope, name, BindingKind::Arguments), frame_slot::ARGUMENTS));
            }
        }
        let (innermost, Scope { strict, heap_depth, .. }) = (self.scope, self.arenas[self.scope]);
        let frame = self.enter(ScopeKind::Block, None, strict);
        let scope = &mut self.arenas[frame];
        (scope.slots, scope.heap_depth) = (frame_slot::FIRST_LOCAL + locals, heap_depth + 1);
        for (id, slot) in uncaptured {
            let mut chain = std::iter::successors(Some(innermost), |&id| self.arenas[id].parent);
            if chain.find_map(|scope| self.find(scope, self.arenas[id].name)) == Some(id) {
                let binding = &mut self.arenas[id];
                (binding.scope, binding.storage, binding.checked) =
                    (frame, Storage::Slot(slot), true);
            }
        }
    }

    /// Copies captured bindings into the current scope, and maps those that are not variables to their copies. For a
    /// debugger it also copies the others, and adds them to `uncaptured`. Tells whether it has copied a `this`.
    fn copy_bindings(
        &mut self,
        OuterScopes { tables, locals, .. }: &OuterScopes,
        scope: ScopeId,
        whole: bool,
        copies: &mut FxHashMap<BindingId, BindingId>,
        uncaptured: &mut Vec<(BindingId, u32)>,
    ) -> bool {
        let mut has_this = false;
        for &id in &tables[tables[scope].bindings] {
            let original = tables[id];
            let is_variable = original.kind.is_variable();
            if (original.storage == Storage::Local && locals.is_none())
                || (is_variable && !whole && self.names.find(&tables[original.name]).is_none())
            {
                continue;
            }
            let name = self.names.copy(&tables[original.name]);
            let copy = self.bind(self.scope, name, original.kind);
            self.arenas[copy] = Binding { name, scope: self.scope, ..original };
            if let Some(locals) = locals.as_ref().filter(|_| original.storage == Storage::Local) {
                let slot = match (locals.iter().position(|&local| local == id), original.kind) {
                    (Some(index), _) => frame_slot::FIRST_LOCAL + index as u32,
                    (None, BindingKind::Arguments) => frame_slot::ARGUMENTS,
                    (None, BindingKind::NewTarget) => frame_slot::NEW_TARGET,
                    (None, _) => frame_slot::ABSENT,
                };
                uncaptured.push((copy, slot));
            }
            if !is_variable {
                copies.insert(id, copy);
                has_this |= original.kind == BindingKind::This;
            }
        }
        for id in &tables[tables[scope].bindings] {
            let BindingKind::PrivateName(private) = tables[*id].kind else { continue };
            let copy_of = |binding: BindingId| copies[&binding];
            let kind = match tables[private].kind {
                PrivateKind::Field => PrivateKind::Field,
                PrivateKind::Method(method) => PrivateKind::Method(copy_of(method)),
                PrivateKind::Accessor { getter, setter } => PrivateKind::Accessor {
                    getter: getter.map(copy_of),
                    setter: setter.map(copy_of),
                },
            };
            let private = self.arenas.add(Private { kind, ..tables[private] });
            self.arenas[copies[id]].kind = BindingKind::PrivateName(private);
        }
        has_this
    }
}

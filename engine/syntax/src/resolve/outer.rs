//! The scopes around a direct eval, copied from the program that has the call.

use super::{Receiver, Resolver};
use crate::*;
use rustc_hash::FxHashMap;

impl Resolver {
    /// Enters a copy of each outer scope, and gives the receiver that they supply. Unless `whole`, a variable is left
    /// out if the source never mentions its name.
    pub fn enter_outer(&mut self, outer: &OuterScopes, whole: bool) -> Option<Receiver> {
        let tables = &*outer.tables;
        let chain: Vec<_> =
            std::iter::successors(Some(outer.scope), |&id| tables[id].parent).collect();
        let mut receiver = None;
        for &id in chain.iter().rev() {
            let original = tables[id];
            let scope = self.enter(original.kind, None, original.strict);
            let copies = self.copy_bindings(tables, id, whole);
            let copy = &mut self.arenas[scope];
            (copy.slots, copy.heap_depth) = (original.slots, original.heap_depth);
            copy.object = original.object.and_then(|object| copies.get(&object).copied());
            if matches!(
                original.kind,
                ScopeKind::Function | ScopeKind::Parameters | ScopeKind::Body
            ) {
                self.top_level.var_object = copy.object;
            }
            if copies.keys().any(|&binding| tables[binding].kind == BindingKind::This) {
                // A debugger's scopes offer `this` and no more.
                let plain = Receiver { scope, kind: FunctionKind::Script, is_static: false };
                receiver = Some(Receiver { scope, ..*tables.receivers.get(&id).unwrap_or(&plain) });
            }
        }
        receiver
    }

    /// Copies captured bindings into the current scope, and maps those that are not variables to their copies.
    fn copy_bindings(
        &mut self,
        tables: &Tables,
        scope: ScopeId,
        whole: bool,
    ) -> FxHashMap<BindingId, BindingId> {
        let mut copies = FxHashMap::default();
        for &id in &tables[tables[scope].bindings] {
            let original = tables[id];
            let is_variable = original.kind.is_variable();
            if original.storage == Storage::Local
                || (is_variable && !whole && self.names.find(&tables[original.name]).is_none())
            {
                continue;
            }
            let name = self.names.intern(tables[original.name].clone());
            let copy = self.bind(self.scope, name, original.kind);
            self.arenas[copy] = Binding { name, scope: self.scope, ..original };
            if !is_variable {
                copies.insert(id, copy);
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
        copies
    }
}

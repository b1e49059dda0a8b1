//! The scopes around a direct eval, copied from the tree that has the call.

use super::{Receiver, Resolver};
use crate::names::Names;
use crate::*;
use rustc_hash::FxHashMap;

impl Resolver {
    /// Enters a copy of each outer scope, and gives the receiver that they supply. Unless `whole`, a variable is left
    /// out if the source never mentions its name.
    pub fn enter_outer(&mut self, outer: &OuterScopes, whole: bool) -> Option<Receiver> {
        let tree = &*outer.tree;
        let chain: Vec<_> =
            std::iter::successors(Some(outer.scope), |&id| tree[id].parent).collect();
        let mut receiver = None;
        for &id in chain.iter().rev() {
            let original = tree[id];
            let scope = self.enter(original.kind, None, original.strict);
            let copies = self.copy_bindings(tree, id, whole);
            let copy = &mut self.arenas[scope];
            (copy.slots, copy.heap_depth) = (original.slots, original.heap_depth);
            copy.object = original.object.and_then(|object| copies.get(&object).copied());
            if matches!(
                original.kind,
                ScopeKind::Function | ScopeKind::Parameters | ScopeKind::Body
            ) {
                self.top_level.var_object = copy.object;
            }
            if copies.keys().any(|&binding| tree[binding].kind == BindingKind::This) {
                // A debugger's scopes offer `this` and no more.
                let plain = Receiver { scope, kind: FunctionKind::Script, is_static: false };
                receiver = Some(Receiver { scope, ..*tree.receivers.get(&id).unwrap_or(&plain) });
            }
        }
        receiver
    }

    /// Copies captured bindings into the current scope, and maps those that are not variables to their copies.
    fn copy_bindings(
        &mut self,
        tree: &Tree,
        scope: ScopeId,
        whole: bool,
    ) -> FxHashMap<BindingId, BindingId> {
        let mut copies = FxHashMap::default();
        for &id in &tree[tree[scope].bindings] {
            let original = tree[id];
            let is_variable = original.kind.is_variable();
            if original.storage == Storage::Local
                || (is_variable && !whole && self.names.find(&tree[original.name]).is_none())
            {
                continue;
            }
            let name = self.names.intern(tree[original.name].clone());
            let copy = self.bind(self.scope, name, original.kind);
            self.arenas[copy] = Binding { name, scope: self.scope, ..original };
            if !is_variable {
                copies.insert(id, copy);
            }
        }
        for id in &tree[tree[scope].bindings] {
            let BindingKind::PrivateName(private) = tree[*id].kind else { continue };
            let copy_of = |binding: BindingId| copies[&binding];
            let kind = match tree[private].kind {
                PrivateKind::Field => PrivateKind::Field,
                PrivateKind::Method(method) => PrivateKind::Method(copy_of(method)),
                PrivateKind::Accessor { getter, setter } => PrivateKind::Accessor {
                    getter: getter.map(copy_of),
                    setter: setter.map(copy_of),
                },
            };
            let private = self.arenas.add(Private { kind, ..tree[private] });
            self.arenas[copies[id]].kind = BindingKind::PrivateName(private);
        }
        copies
    }

    /// The tree, as yet without positions.
    pub fn into_tree(mut self, source: Arc<Source>) -> Tree {
        self.arenas.names = self.names.texts;
        self.arenas.shrink_to_fit();
        Tree {
            source,
            arenas: self.arenas,
            expr_positions: Vec::new(),
            stmt_positions: Vec::new(),
            pattern_positions: Vec::new(),
            top_level: self.top_level,
            module: None,
            receivers: self.receivers,
        }
    }
}

/// See [`OuterScopes::from_names`].
pub(crate) fn scopes_from_names(names: &[Text], parent: Option<&OuterScopes>) -> OuterScopes {
    let mut resolver = Resolver::new(Names::new());
    if let Some(receiver) = parent.and_then(|parent| resolver.enter_outer(parent, true)) {
        resolver.receivers.insert(receiver.scope, receiver);
    }
    let (strict, outside) =
        resolver.arenas.scopes.last().map_or((false, 0), |scope| (scope.strict, scope.heap_depth));
    let scope = resolver.enter(ScopeKind::Block, None, strict);
    resolver.arenas[scope].slots = names.len() as u32;
    resolver.arenas[scope].heap_depth = outside + u32::from(!names.is_empty());
    for (slot, text) in names.iter().enumerate() {
        let kind = if *text == *"this" { BindingKind::This } else { BindingKind::Var };
        let name = resolver.names.intern(text.clone());
        let binding = resolver.bind(scope, name, kind);
        let storage = Storage::Slot(slot as u32);
        resolver.arenas[binding] =
            Binding { name, kind, scope, storage, reassigned: true, checked: true };
    }
    resolver.list_bindings();
    OuterScopes::new(Arc::new(resolver.into_tree(Source::new("", ""))), scope)
}

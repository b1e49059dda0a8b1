//! Scope resolution. The lowering reports scopes, declarations and references in source order; [`Resolver::finish`]
//! then ties each reference to its binding in one pass.

mod declare;
mod finish;
mod outer;

use crate::names::Names;
use crate::storage::Arenas;
use crate::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The nearest function that is no arrow, which supplies `this`, `new.target` and `super`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Receiver {
    /// The function's outermost scope. A method's home object is in the parent.
    pub scope: ScopeId,
    pub kind: FunctionKind,
    pub is_static: bool,
}

impl Receiver {
    pub fn is_function(self) -> bool {
        !matches!(self.kind, FunctionKind::Script | FunctionKind::Module | FunctionKind::Eval)
    }

    pub fn has_home(self) -> bool {
        self.is_function() && self.kind != FunctionKind::Normal
    }
}

/// A binding that no identifier names. It is made when first needed.
#[derive(Clone, Copy)]
pub(crate) enum Synthetic {
    This,
    NewTarget,
    ActiveFunction,
    Home { is_static: bool },
    InstanceInitializer,
    WithObject,
    EvalVars,
}

impl Synthetic {
    fn describe(self) -> (&'static [u8], BindingKind) {
        match self {
            Self::This => (b"this", BindingKind::This),
            Self::NewTarget => (b"new.target", BindingKind::NewTarget),
            Self::ActiveFunction => (b"<function>", BindingKind::ActiveFunction),
            Self::Home { is_static: false } => (b"<home>", BindingKind::HomeObject),
            Self::Home { is_static: true } => (b"<static home>", BindingKind::HomeObject),
            Self::InstanceInitializer => (b"<fields>", BindingKind::InstanceInitializer),
            Self::WithObject => (b"<with>", BindingKind::WithObject),
            Self::EvalVars => (b"<eval>", BindingKind::EvalVars),
        }
    }
}

/// What a reference does with its binding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// A read that lets an `arguments` object neither change nor escape.
    Peek,
    Write,
    /// Made with its binding already known.
    Settled,
}

/// A name's entry in a scope. It has no binding if it is declared outside the tree.
#[derive(Clone, Copy)]
struct Declared {
    kind: BindingKind,
    binding: Option<BindingId>,
    /// A sloppy block may declare a plain function twice.
    repeatable: bool,
}

#[derive(Clone, Copy, Default)]
struct ScopeFacts {
    depth: u32,
    /// The outer scope that takes its variables, unless it does so itself.
    var_scope: Option<ScopeId>,
    /// A direct eval can see its bindings.
    sees_eval: bool,
    /// The outermost scope of a function declaration, which may run before the declarations around it.
    is_hoisted: bool,
    /// Of a class: the first reference after its heritage, which does not see its private names.
    body_start: u32,
    /// Of a `catch`: the scope of its block.
    handler: Option<ScopeId>,
}

/// A sloppy function declaration in a block.
struct BlockFunction {
    binding: BindingId,
    /// Becomes a [`Stmt::CopyBlockFunction`] unless a lexical declaration is in the way.
    statement: StmtId,
}

/// After [`Self::finish`], and once its results have been taken, it is ready for another source.
#[derive(Default)]
pub(crate) struct Resolver {
    pub arenas: Arenas,
    pub names: Names,
    pub scope: ScopeId,
    pub top_level: TopLevel,
    /// See [`Options::debuggable`].
    pub debuggable: bool,
    pub keeps_unused: bool,
    pub receivers: FxHashMap<ScopeId, Receiver>,
    declared: FxHashMap<(ScopeId, Name), Declared>,
    /// The keys of `declared` that may belong to a function that is being lowered, oldest first.
    open_declarations: Vec<(ScopeId, Name)>,
    /// For each variable, the newest inner scope to declare it. An open scope that is no newer lies around that one.
    nested_vars: FxHashMap<(ScopeId, Name), ScopeId>,
    /// By scope.
    facts: Vec<ScopeFacts>,
    /// By reference.
    uses: Vec<(ScopeId, Access)>,
    /// By binding: the references that can only run once it is initialised, hoisted functions apart.
    initialized: Vec<Range<u32>>,
    /// By name: how many references there were after its latest.
    last_use: Vec<u32>,
    hoisted: Vec<(ScopeId, HoistedFunction)>,
    /// Of all the functions being lowered, outermost first.
    block_functions: Vec<BlockFunction>,
    /// With their positions.
    private_uses: Vec<(ReferenceId, u32)>,
    chain: finish::Chain,
}

impl Resolver {
    /// Makes a scope inside the current one, if there is one yet, and makes it current.
    pub fn enter(
        &mut self,
        kind: ScopeKind,
        function: Option<FunctionId>,
        strict: bool,
    ) -> ScopeId {
        let around = self.facts.get(self.scope.index());
        let parent = around.map(|_| self.scope);
        let depth = around.map_or(0, |facts| facts.depth + 1);
        let var_scope = around
            .filter(|_| !kind.takes_vars())
            .map(|facts| facts.var_scope.unwrap_or(self.scope));
        self.facts.push(ScopeFacts { depth, var_scope, ..ScopeFacts::default() });
        self.scope = self.arenas.add(Scope {
            kind,
            parent,
            function,
            strict,
            bindings: List::EMPTY,
            slots: 0,
            heap_depth: 0,
            functions: List::EMPTY,
            object: None,
            disposal: None,
        });
        self.scope
    }

    pub fn leave(&mut self) {
        self.scope = self.parent(self.scope);
    }

    /// The outermost scope is its own parent.
    pub fn parent(&self, scope: ScopeId) -> ScopeId {
        self.arenas[scope].parent.unwrap_or(scope)
    }

    /// Adds a binding that no lookup by name finds yet.
    pub fn add_binding(&mut self, scope: ScopeId, name: Name, kind: BindingKind) -> BindingId {
        let storage = Storage::Local;
        self.initialized.push(u32::MAX..u32::MAX);
        self.arenas.add(Binding { name, kind, scope, storage, reassigned: false, checked: false })
    }

    fn bind(&mut self, scope: ScopeId, name: Name, kind: BindingKind) -> BindingId {
        let binding = self.add_binding(scope, name, kind);
        self.declared
            .insert((scope, name), Declared { kind, binding: Some(binding), repeatable: false });
        self.open_declarations.push((scope, name));
        binding
    }

    pub fn declaration_count(&self) -> usize {
        self.open_declarations.len()
    }

    /// Comes after a function whose outermost scope is `outermost`, and which began when there were `since` declarations.
    /// Nothing looks its names up any more, and without them the tables stay small enough for the processor's cache.
    pub fn close_function(&mut self, outermost: ScopeId, since: usize) {
        for key in self.open_declarations.extract_if(since.., |key| key.0 >= outermost) {
            self.declared.remove(&key);
            if !self.nested_vars.is_empty() {
                self.nested_vars.remove(&key);
            }
        }
    }

    pub fn find(&self, scope: ScopeId, name: Name) -> Option<BindingId> {
        self.declared.get(&(scope, name))?.binding
    }

    #[inline]
    pub fn find_synthetic(&self, scope: ScopeId, which: Synthetic) -> Option<BindingId> {
        self.find(scope, self.names.find_latin1(which.describe().0)?)
    }

    pub fn synthetic(&mut self, scope: ScopeId, which: Synthetic) -> BindingId {
        let (name, kind) = which.describe();
        let name = self.names.latin1(name);
        self.find(scope, name).unwrap_or_else(|| self.bind(scope, name, kind))
    }

    /// The slot is numbered later.
    pub fn capture(&mut self, binding: BindingId) {
        let storage = &mut self.arenas[binding].storage;
        if *storage == Storage::Local {
            *storage = Storage::Slot(0);
        }
    }

    /// Captures `binding` if `scope` is another function's, and tells whether it is.
    fn reach(&mut self, binding: BindingId, scope: ScopeId) -> bool {
        let crosses =
            self.arenas[self.arenas[binding].scope].function != self.arenas[scope].function;
        if crosses {
            self.capture(binding);
        }
        crosses
    }

    pub fn reference_count(&self) -> u32 {
        self.uses.len() as u32
    }

    pub fn reference(&mut self, name: Name, access: Access) -> ReferenceId {
        self.uses.push((self.scope, access));
        if self.last_use.len() <= name.index() {
            self.last_use.resize(self.names.texts.len(), 0);
        }
        self.last_use[name.index()] = self.reference_count();
        self.arenas.add(Reference { name, binding: None, needs_check: false, through: None })
    }

    pub fn private_reference(&mut self, name: Name, position: u32) -> ReferenceId {
        let reference = self.reference(name, Access::Read);
        self.private_uses.push((reference, position));
        reference
    }

    /// A reference to a binding that nothing can shadow.
    pub fn reference_to(&mut self, binding: BindingId) -> ReferenceId {
        self.reach(binding, self.scope);
        self.uses.push((self.scope, Access::Settled));
        let Binding { name, checked: needs_check, .. } = self.arenas[binding];
        self.arenas.add(Reference { name, binding: Some(binding), needs_check, through: None })
    }

    pub fn set_access(&mut self, reference: ReferenceId, access: Access) {
        self.uses[reference.index()].1 = access;
    }

    /// Whether the scope's code, which began at reference number `since`, may mention `name`.
    pub fn may_use(&self, scope: ScopeId, name: Name, since: u32) -> bool {
        self.debuggable
            || self.facts[scope.index()].sees_eval
            || self.last_use.get(name.index()).is_some_and(|&last| last > since)
    }

    /// The bindings that the current scope has gained since there were `since` in all.
    pub fn bindings_since(&self, since: usize) -> Vec<BindingId> {
        let all = (since..self.arenas.bindings.len()).map(BindingId::from_index);
        all.filter(|&binding| self.arenas[binding].scope == self.scope).collect()
    }

    /// From here on in the source, `binding` has its value.
    pub fn mark_initialized(&mut self, binding: BindingId) {
        self.initialized[binding.index()].start = self.reference_count();
    }

    /// What follows can be reached without passing `binding`'s declaration, as the next `case` can.
    pub fn mark_skippable(&mut self, binding: BindingId) {
        self.initialized[binding.index()].end = self.reference_count();
    }

    /// The next scope is that of the current `catch`'s block, which may not redeclare the parameter.
    pub fn expect_handler(&mut self) {
        self.facts[self.scope.index()].handler = Some(ScopeId::from_index(self.facts.len()));
    }

    pub fn mark_class_body(&mut self, class: ScopeId) {
        self.facts[class.index()].body_start = self.reference_count();
    }

    /// Keeps everything that a direct eval here could use. Sloppy eval code declares its variables in `var_scope`.
    pub fn note_eval(&mut self, receiver: Receiver, var_scope: Option<ScopeId>) {
        self.capture_all_from(self.scope);
        if let Some(scope) = var_scope
            && !matches!(self.arenas[scope].kind, ScopeKind::Script | ScopeKind::Eval)
        {
            self.arenas[scope].object = Some(self.synthetic(scope, Synthetic::EvalVars));
        }
        self.keep_receiver(receiver);
        if receiver.is_function() {
            self.synthetic(receiver.scope, Synthetic::NewTarget);
        }
    }

    /// Keeps what a debugger needs in the function whose scope has just been entered.
    pub fn expect_debugger(&mut self, receiver: Receiver) {
        self.keep_receiver(receiver);
        if receiver.scope != self.scope {
            for which in [Synthetic::This, Synthetic::ActiveFunction] {
                self.find_synthetic(receiver.scope, which).inspect(|&it| self.capture(it));
            }
        }
        if let Some(around) = self.arenas[self.scope].parent.filter(|_| self.keeps_unused) {
            self.capture_all_from(around);
        }
    }

    /// Has all the bindings of `scope` and of those around it captured.
    fn capture_all_from(&mut self, mut scope: ScopeId) {
        while !std::mem::replace(&mut self.facts[scope.index()].sees_eval, true) {
            scope = self.parent(scope);
        }
    }

    /// Keeps what `this` and `super` need.
    fn keep_receiver(&mut self, receiver: Receiver) {
        self.receivers.insert(receiver.scope, receiver);
        self.synthetic(receiver.scope, Synthetic::This);
        if receiver.has_home() {
            self.home(receiver);
        }
        if receiver.kind == FunctionKind::DerivedConstructor {
            self.synthetic(receiver.scope, Synthetic::ActiveFunction);
        }
    }

    pub fn home(&mut self, receiver: Receiver) -> BindingId {
        self.synthetic(
            self.parent(receiver.scope),
            Synthetic::Home { is_static: receiver.is_static },
        )
    }
}

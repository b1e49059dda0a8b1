//! Declarations: where each goes, and which of them clash.

use super::{BlockFunction, Declared, Resolver};
use crate::*;

impl ScopeKind {
    pub(super) fn takes_vars(self) -> bool {
        !matches!(self, Self::Block | Self::PerIteration | Self::Switch | Self::Catch | Self::With)
    }
}

impl Resolver {
    #[cold]
    pub fn redeclared(&self, name: Name, position: u32) -> Box<Error> {
        let name = self.names.text(name);
        Error::syntax(format!("Identifier '{name}' has already been declared"), position)
    }

    /// Whether the scope's variables are declared outside the tree.
    fn exports_vars(&self, scope: ScopeId) -> bool {
        let Scope { kind, strict, .. } = self.arenas[scope];
        kind == ScopeKind::Script || (kind == ScopeKind::Eval && !strict)
    }

    fn kind_in(&self, scope: ScopeId, name: Name) -> Option<BindingKind> {
        self.declared.get(&(scope, name)).map(|declared| declared.kind)
    }

    /// Whether a `var` of this name may not be hoisted through or into the scope.
    fn blocks_var(&self, scope: ScopeId, name: Name) -> bool {
        use BindingKind::*;
        let scope_kind = self.arenas[scope].kind;
        match self.kind_in(scope, name) {
            None | Some(Var | FunctionName | Catch { simple: true }) => false,
            Some(Parameter | Arguments) => scope_kind == ScopeKind::Parameters,
            Some(Function) => !scope_kind.takes_vars() || scope_kind == ScopeKind::Module,
            Some(_) => true,
        }
    }

    /// Declares a name in the current scope. A script's top level has no bindings.
    pub fn declare_lexical(
        &mut self,
        name: Name,
        kind: BindingKind,
        position: u32,
    ) -> Fallible<Option<BindingId>> {
        let (scope, parent) = (self.scope, self.parent(self.scope));
        let is_body = self.arenas[scope].kind == ScopeKind::Body
            || self.facts[parent.index()].handler == Some(scope);
        let shadows_parameter = is_body && self.find(parent, name).is_some();
        let var_scope = self.facts[scope.index()].var_scope.unwrap_or(scope);
        let passed_by_var =
            self.nested_vars.get(&(var_scope, name)).is_some_and(|&inner| inner >= scope);
        if shadows_parameter || passed_by_var || self.declared.contains_key(&(scope, name)) {
            return Err(self.redeclared(name, position));
        }
        if self.arenas[scope].kind != ScopeKind::Script {
            return Ok(Some(self.bind(scope, name, kind)));
        }
        self.declared.insert((scope, name), Declared { kind, binding: None, repeatable: false });
        self.top_level.lexicals.push(GlobalLexical { name, constant: kind.is_constant() });
        Ok(None)
    }

    /// Binds `name` in the current scope unless it is taken there, and gives the binding and whether it is new.
    pub fn declare_once(&mut self, name: Name, kind: BindingKind) -> (BindingId, bool) {
        match self.find(self.scope, name) {
            Some(binding) => (binding, false),
            None => (self.bind(self.scope, name, kind), true),
        }
    }

    /// Gives the variable's binding, if the tree has one.
    pub fn declare_var(&mut self, name: Name, position: u32) -> Fallible<Option<BindingId>> {
        let mut scope = self.scope;
        loop {
            if self.blocks_var(scope, name) {
                return Err(self.redeclared(name, position));
            }
            if self.arenas[scope].kind.takes_vars() {
                break;
            }
            scope = self.parent(scope);
        }
        if scope != self.scope {
            let latest = self.nested_vars.entry((scope, name)).or_insert(self.scope);
            *latest = self.scope.max(*latest);
        }
        if let Some(declared) = self.declared.get(&(scope, name)) {
            return Ok(declared.binding);
        }
        if !self.exports_vars(scope) {
            return Ok(Some(self.bind(scope, name, BindingKind::Var)));
        }
        let binding = self.outer_var(scope, name).ok_or_else(|| self.redeclared(name, position))?;
        self.declared
            .insert((scope, name), Declared { kind: BindingKind::Var, binding, repeatable: false });
        if binding.is_none() {
            self.top_level.vars.push(name);
        }
        Ok(binding)
    }

    /// The existing variable, if any, that sloppy eval code's `var name` means. `None` on a clash.
    fn outer_var(&self, root: ScopeId, name: Name) -> Option<Option<BindingId>> {
        let mut outer = self.arenas[root].parent;
        while let Some(scope) = outer {
            if self.blocks_var(scope, name) {
                return None;
            }
            let binding = self.find(scope, name).filter(|&binding| {
                !matches!(
                    self.arenas[binding].kind,
                    BindingKind::FunctionName | BindingKind::Catch { .. }
                )
            });
            let Scope { kind, parent, .. } = self.arenas[scope];
            if binding.is_some() || (kind.takes_vars() && kind != ScopeKind::Eval) {
                return Some(binding);
            }
            outer = parent;
        }
        Some(None)
    }

    /// Declares a function. `is_plain` unless it is async or a generator. `statement` stands in its place.
    pub fn declare_function(
        &mut self,
        name: Name,
        function: FunctionId,
        is_plain: bool,
        statement: StmtId,
        position: u32,
    ) -> Fallible<()> {
        let scope = self.scope;
        let Scope { kind, strict, .. } = self.arenas[scope];
        self.facts[self.arenas[function].scope.index()].is_hoisted = true;
        let binding = if kind.takes_vars() && kind != ScopeKind::Module {
            self.declare_var(name, position)?
        } else if is_plain && !strict {
            let binding = self.declare_repeatable(name, position)?;
            self.block_functions
                .extend(binding.map(|binding| BlockFunction { binding, statement }));
            binding
        } else {
            self.declare_lexical(name, BindingKind::Function, position)?
        };
        let Some(binding) = binding else {
            self.top_level.functions.push(function);
            return Ok(());
        };
        let declared = &mut self.arenas[binding];
        match declared.kind {
            BindingKind::Var if declared.scope == scope => declared.kind = BindingKind::Function,
            BindingKind::Function => {}
            _ => declared.reassigned = true,
        }
        self.hoisted.push((scope, HoistedFunction { function, binding }));
        Ok(())
    }

    fn declare_repeatable(&mut self, name: Name, position: u32) -> Fallible<Option<BindingId>> {
        let key = (self.scope, name);
        if let Some(&Declared { binding, repeatable: true, .. }) = self.declared.get(&key) {
            return Ok(binding);
        }
        let binding = self.declare_lexical(name, BindingKind::Function, position)?;
        self.declared.entry(key).and_modify(|declared| declared.repeatable = true);
        Ok(binding)
    }

    /// Annex B.3.3, at the end of the body that is the current scope: gives each function in a block a variable.
    /// In a function that `has_arguments`, that name counts as a parameter's.
    pub fn hoist_block_functions(&mut self, has_arguments: bool) {
        let body = self.scope;
        while let Some(BlockFunction { binding, statement }) =
            self.block_functions.pop_if(|function| self.arenas[function.binding].scope > body)
        {
            let Binding { name, scope: block, .. } = self.arenas[binding];
            let parameters = self.arenas[body].function.map_or(body, |id| self.arenas[id].scope);
            let mut around = std::iter::successors(Some(block), |&scope| self.arenas[scope].parent)
                .skip(1)
                .take_while(|&scope| scope >= body);
            if around.any(|scope| self.blocks_var(scope, name))
                || self.kind_in(parameters, name) == Some(BindingKind::Parameter)
                || (has_arguments && name == self.names.latin1(b"arguments"))
            {
                continue;
            }
            let var = if self.exports_vars(body) {
                let Some(var) = self.outer_var(body, name) else { continue };
                if var.is_none() && self.kind_in(body, name).is_none() {
                    self.top_level.block_functions.push(name);
                }
                var
            } else {
                Some(self.declare_once(name, BindingKind::Var).0)
            };
            if let Some(var) = var {
                self.arenas[var].reassigned = true;
            }
            self.arenas[statement] = Stmt::CopyBlockFunction { binding, var };
        }
    }

    /// Gives the function whose outermost scope is `scope` an `arguments` object, unless it declares that name.
    pub fn declare_arguments(&mut self, scope: ScopeId) -> Option<BindingId> {
        let name = self.names.latin1(b"arguments");
        let Some(binding) = self.find(scope, name) else {
            return Some(self.bind(scope, name, BindingKind::Arguments));
        };
        let kind = &mut self.arenas[binding].kind;
        (*kind == BindingKind::Var).then(|| {
            *kind = BindingKind::Arguments;
            binding
        })
    }

    /// Leaves each name in the top level's lists only once.
    pub(super) fn settle_top_level(&mut self) {
        let TopLevel { vars, functions, block_functions, lexicals, names: seen, .. } =
            &mut self.top_level;
        functions.reverse();
        functions.retain(|&function| seen.insert(self.arenas[function].name));
        functions.reverse();
        block_functions.reverse();
        vars.retain(|&name| seen.insert(name));
        block_functions.retain(|&name| seen.insert(name));
        seen.extend(lexicals.iter().map(|lexical| lexical.name));
    }
}

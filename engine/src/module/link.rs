//! Binding a graph's imports to the variables that they stand for.

use super::{Export, Module, Origin, Status, slot_of};
use crate::heap::Trace;
use crate::object::Object;
use crate::value::{Key, Record, Value};
use crate::vm::{ImportLink, JsResult, Script, Vm};
use cairn_syntax::{BindingKind, ImportName};
use rustc_hash::FxHashSet;

/// What an exported name leads to.
#[derive(Clone, Copy, PartialEq, Trace)]
pub(super) enum Binding {
    Variable(Record<Module>, u32),
    Namespace(Record<Module>),
}

pub(super) enum Resolution {
    Found(Binding),
    Missing,
    Ambiguous,
}

impl Record<Module> {
    /// Loads and links all that it depends on. On failure nothing is linked, and it can be tried again.
    ///
    /// If the host takes time for some modules, it gives an array of promises. Call it again when they are all fulfilled.
    pub fn link(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        if self.status.get() != Status::Unlinked {
            return Ok(None);
        }
        let (held, waits) = (vm.held.len(), vm.new_array(&[]));
        vm.held.extend([self.internal(), waits.into()]);
        let modules = self.load_graph(vm, waits);
        vm.held.truncate(held);
        let mut modules = modules?;
        if waits.dense_length() > 0 {
            return Ok(Some(waits));
        }
        // A loader that runs scripts may have linked some.
        modules.retain(|module| module.status.get() == Status::Unlinked);
        for &module in &modules {
            module.script.map_or(Ok(()), |script| module.initialize_environment(vm, script))?;
        }
        modules.iter().for_each(|module| module.status.set(Status::Linked));
        Ok(None)
    }

    /// <https://tc39.es/ecma262/#sec-source-text-module-record-initialize-environment>
    fn initialize_environment(self, vm: &mut Vm, script: Record<Script>) -> JsResult<()> {
        let (tables, syntax) = (script.tables(), self.syntax().expect("it has code"));
        for entry in &syntax.indirect_exports {
            self.resolve_import(vm, script, entry.request, entry.import, entry.position)?;
        }
        let Some(scope) = self.scope else { return Ok(()) };
        for entry in &syntax.imports {
            let link = self
                .resolve_import(vm, script, entry.request, entry.import, entry.position)?
                .link(vm)?;
            scope.set(vm, slot_of(script, entry.binding), link.internal());
        }
        let declared = tables[tables[tables.root()].scope];
        for &binding in tables[declared.bindings]
            .iter()
            .filter(|&&binding| tables[binding].kind == BindingKind::Var)
        {
            scope.set(vm, slot_of(script, binding), Value::UNDEFINED);
        }
        for hoisted in &tables[declared.functions] {
            let function = vm.new_closure(script, hoisted.function, Some(scope));
            scope.set(vm, slot_of(script, hoisted.binding), function.into());
        }
        Ok(())
    }

    fn resolve_import(
        self,
        vm: &mut Vm,
        script: Record<Script>,
        request: u32,
        import: ImportName,
        offset: u32,
    ) -> JsResult<Binding> {
        let ImportName::Named(name) = import else {
            return Ok(Binding::Namespace(self.requested(request)));
        };
        let key = script.key(vm, name);
        let fault = match self.requested(request).resolve_export(vm, key)? {
            Resolution::Found(binding) => return Ok(binding),
            Resolution::Missing => "does not provide an export named",
            Resolution::Ambiguous => "contains conflicting star exports for name",
        };
        let (tables, syntax) = (script.tables(), self.syntax().expect("it has code"));
        let specifier = &tables[syntax.requests[request as usize].specifier];
        let origin = Origin { source: tables.source().clone(), offset };
        Err(origin
            .syntax_error(vm, format_args!("The requested module '{specifier}' {fault} '{key}'")))
    }

    /// <https://tc39.es/ecma262/#sec-resolveexport>: the one binding that all paths from here lead to.
    pub(super) fn resolve_export(self, vm: &mut Vm, name: Key) -> JsResult<Resolution> {
        if let Some(&Export::Local(slot)) = self.exports.get(&name) {
            return Ok(Resolution::Found(Binding::Variable(self, slot)));
        }
        let (mut pending, mut seen, mut found) = (vec![(self, name)], FxHashSet::default(), None);
        while let Some((module, name)) = pending.pop() {
            vm.poll()?;
            if !seen.insert((module.internal().bits(), name)) {
                continue;
            }
            let binding = match (module.resolved.borrow().get(&name), module.exports.get(&name)) {
                (Some(&binding), _) => binding,
                (_, Some(&Export::Local(slot))) => Binding::Variable(module, slot),
                (_, Some(&Export::Namespace(request))) => {
                    Binding::Namespace(module.requested(request))
                }
                (_, Some(&Export::Indirect(request, name))) => {
                    pending.push((module.requested(request), name));
                    continue;
                }
                (_, None) if name == vm.key("default") => continue,
                (_, None) => {
                    pending.extend(module.star_exports().map(|module| (module, name)));
                    continue;
                }
            };
            if *found.get_or_insert(binding) != binding {
                return Ok(Resolution::Ambiguous);
            }
        }
        found.inspect(|&binding| self.resolved.insert(vm, name, binding));
        Ok(found.map_or(Resolution::Missing, Resolution::Found))
    }

    pub(super) fn variable_link(self, vm: &mut Vm, slot: u32) -> Record<ImportLink> {
        Record::new(vm, ImportLink { scope: self.scope.expect("it has a variable"), slot })
    }
}

impl Binding {
    fn link(self, vm: &mut Vm) -> JsResult<Record<ImportLink>> {
        match self {
            Binding::Variable(module, slot) => Ok(module.variable_link(vm, slot)),
            Binding::Namespace(module) => module.namespace_link(vm),
        }
    }
}

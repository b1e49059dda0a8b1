//! Modules whose graph the host puts together itself. No realm files them under a name, and no loader is asked.

use super::{Contents, Export, Module};
use crate::object::Object;
use crate::value::{Key, Record, Value};
use crate::vm::Vm;

impl Module {
    pub fn unfiled(vm: &mut Vm, name: &str, contents: Contents, meta: Object) -> Record<Module> {
        let module = Module::new(vm, name, contents);
        module.meta.fill(vm, meta);
        module
    }
}

impl Record<Module> {
    /// Answers the first of its requests that has no module yet.
    pub fn add_dependency(self, vm: &mut Vm, dependency: Record<Module>) {
        self.dependencies.push(vm, dependency);
    }

    /// Returns false if it has no variable of its own that it exports as `name`.
    pub fn set_export(self, vm: &mut Vm, name: Key, value: Value) -> bool {
        let (Some(&Export::Local(slot)), Some(scope)) = (self.exports.get(&name), self.scope)
        else {
            return false;
        };
        scope.set(vm, slot, value);
        true
    }
}

//! Registers and heap scopes.

use super::*;
use crate::object::Scope;
use crate::value::Record;
use crate::vm::ImportLink;

impl Vm {
    /// The scope that a `scope` or `parent` operand names. The callee's register stands for the scope that it closed
    /// over.
    pub(super) fn scope_in(&self, register: Reg) -> Option<Scope> {
        if register == Reg::CALLEE {
            self.function().scope
        } else {
            Scope::from_internal(self.reg(register))
        }
    }

    fn existing_scope(&self, register: Reg, depth: u16) -> Scope {
        std::iter::successors(self.scope_in(register), |scope| scope.parent)
            .nth(depth.into())
            .expect("the scope exists")
    }

    fn initialized(&mut self, value: Value, name: Name) -> JsResult<Value> {
        if !value.is_hole() || name == Name::EMPTY {
            return Ok(value);
        }
        let name = self.name(name);
        Err(self.uninitialized(name))
    }

    fn load_variable(&mut self, dst: Reg, scope: Scope, slot: u32, name: Name) -> JsResult<()> {
        self.initialized(scope.get(slot), name).map(|value| self.set_reg(dst, value))
    }

    fn store_variable(&mut self, scope: Scope, slot: u32, value: Reg) {
        let value = self.reg(value);
        scope.set(self, slot, value);
    }
}

instructions! {
    Move(vm, op) { vm.set_reg(op.dst, vm.reg(op.src)) }
    Load(vm, op) { vm.set_reg(op.dst, op.value) }
    NewScope(vm, op) {
        let parent = vm.scope_in(op.parent);
        let scope = Scope::new(vm, parent, op.slots);
        vm.set_reg(op.dst, scope.internal());
    }
    CopyScope(vm, op) {
        let copy = vm.existing_scope(op.scope, 0).copy(vm);
        vm.set_reg(op.scope, copy.internal());
    }
    GetScoped(vm, op) { vm.load_variable(op.dst, vm.existing_scope(op.scope, 0), op.slot, op.name)? }
    SetScoped(vm, op) { vm.store_variable(vm.existing_scope(op.scope, 0), op.slot, op.value) }
    GetOuter(vm, op) { vm.load_variable(op.dst, vm.existing_scope(Reg::CALLEE, op.depth), op.slot, op.name)? }
    SetOuter(vm, op) { vm.store_variable(vm.existing_scope(Reg::CALLEE, op.depth), op.slot, op.value) }
    CheckInitialized(vm, op) { vm.initialized(vm.reg(op.value), op.name).map(drop)? }
    GetImport(vm, op) {
        let link = Record::<ImportLink>::from_internal(vm.reg(op.link)).expect("the module is linked");
        vm.load_variable(op.dst, link.scope, link.slot, op.name)?
    }
}

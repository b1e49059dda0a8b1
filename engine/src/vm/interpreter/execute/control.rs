//! Jumps, and the instructions that throw.

use super::*;
use crate::bytecode::{Fault, Requirement};
use crate::vm::Thrown;

impl Vm {
    fn fault(&mut self, fault: Fault, name: Key) -> Thrown {
        match fault {
            Fault::AssignToConstant => self.type_error("Assignment to constant variable."),
            Fault::AssignToCall => self.reference_error("Invalid left-hand side in assignment"),
            Fault::DeleteSuper => self.reference_error("Unsupported reference to 'super'"),
            Fault::NotDefined => self.not_defined(name),
            Fault::WritePrivateMethod => {
                self.type_error(format_args!("Private method '{name}' is not writable"))
            }
            Fault::NoPrivateGetter => {
                self.type_error(format_args!("'{name}' was defined without a getter"))
            }
            Fault::NoPrivateSetter => {
                self.type_error(format_args!("'{name}' was defined without a setter"))
            }
            Fault::SuperCalledTwice => {
                self.reference_error("Super constructor may only be called once")
            }
            Fault::NoThrowMethod => {
                self.type_error("The iterator does not provide a 'throw' method")
            }
        }
    }

    pub(super) fn not_defined(&mut self, name: Key) -> Thrown {
        self.reference_error(format_args!("{name} is not defined"))
    }

    fn not_destructurable(&mut self, value: Value) -> Thrown {
        // SAFETY: an instruction follows every `Require`, and its opcode tells its layout.
        let key = unsafe {
            let is_load = self.form_at(self.pc).instruction() == Op::GetProp;
            is_load.then(|| self.pc.read::<op::GetProp>().key)
        };
        let property =
            key.map_or(String::new(), |key| format!("property '{}' of ", self.name(key)));
        let (subject, value) = (self.subject(value), self.show(value));
        self.type_error(format_args!("Cannot destructure {property}'{subject}' as it is {value}."))
    }

    pub(super) fn not_iterator_result(&mut self, value: Value) -> Thrown {
        let value = self.show(value);
        self.type_error(format_args!("Iterator result {value} is not an object"))
    }
}

instructions! {
    Jump(vm, op) { vm.jump(op.target) }
    JumpIf(vm, op) {
        if vm.reg(op.value).passes(op.test) == op.when {
            vm.jump(op.target);
        }
    }
    Switch(vm, op) {
        let index = vm.reg(op.value).as_number().filter(|number| number.fract() == 0.0).map(|number| number - f64::from(op.low));
        match index.filter(|&index| (0.0..f64::from(op.count)).contains(&index)) {
            Some(index) => vm.jump(Displacement(index as i32 * size_of::<op::Jump>() as i32)),
            None => vm.jump(op.default),
        }
    }
    Safepoint(vm, _) { vm.countdown -= 1 }
    Debugger(vm, _) { vm.limits.debugger.map_or(Ok(()), |hooks| (hooks.at_statement)(vm))? }
    Trap(vm, _) {
        vm.pc = vm.pc.before::<op::Trap>();
        (vm.limits.debugger.expect("only a debugger sets traps").at_trap)(vm)?
    }
    SetHandlerDepth(vm, op) { vm.stack.frame_mut().handler_depth = op.depth.into() }
    Throw(vm, op) { Err(vm.throw(vm.reg(op.value)))? }
    ThrowFault(vm, op) {
        let name = vm.name(op.name);
        Err(vm.fault(op.fault, name))?
    }
    Require(vm, op) {
        let value = vm.reg(op.value);
        match op.requirement {
            Requirement::Destructurable if value.is_nullish() => Err(vm.not_destructurable(value))?,
            Requirement::IteratorResult if !value.is_object() => Err(vm.not_iterator_result(value))?,
            Requirement::Heritage if !value.is_null() && !value.is_constructor() => {
                let value = vm.show(value);
                Err(vm.type_error(format_args!("Class extends value {value} is not a constructor or null")))?
            }
            _ => {}
        }
    }
}

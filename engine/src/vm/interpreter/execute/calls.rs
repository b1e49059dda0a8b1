//! Calls, a function's first instructions, and its `arguments`.

use super::*;
use crate::object::Shape;
use crate::vm::{Call, Inline};
use cairn_syntax::{Goal, OuterScopes};

/// `$prototypeOr(prototype, newTarget)`: the end of GetPrototypeFromConstructor, for an ordinary object.
pub(super) fn prototype_or(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [prototype, new_target] = vm.arguments(call);
    let new_target = vm.require_object(new_target)?;
    vm.prototype_or(prototype, new_target, vm.library.object_prototype).map(Value::from)
}

impl Vm {
    /// If `callee` is a native and the call site has not been specialised yet (`is_fresh`), how to specialise it.
    fn call_form(&mut self, callee: Value, is_fresh: bool) -> Option<Inline> {
        let native = callee.as_native()?.native();
        self.caches.slow_native_calls += 1;
        (is_fresh && self.caches.calls).then_some(native.inline)
    }

    fn call_with_list(&mut self, window: Reg, resume: Resume, tail: bool) -> JsResult<()> {
        let (sp, list) = (self.offset_of(window), self.object_in(window.plus(2)));
        // SAFETY: writing a window neither collects nor changes an object.
        let list = unsafe { list.dense_unchecked() };
        self.write_window(sp, self.reg(window), self.reg(window.plus(1)), list)?;
        self.call_window(sp, list.len(), resume, tail)
    }

    /// The `arguments` object in `register`. Many uses need no object, so it is made only now if the register holds a
    /// hole.
    fn arguments_in(&mut self, register: Reg) -> JsResult<Value> {
        if self.reg(register).is_hole() {
            let object = self.new_arguments(!self.code().is_strict(), None)?;
            self.set_reg(register, object);
        }
        Ok(self.reg(register))
    }

    fn create_this(&mut self, new_target: Object) -> JsResult<()> {
        let known = new_target.as_function().and_then(|function| function.instance_shape());
        let shape = match known {
            Some(shape) => shape,
            None => {
                let Some(found) = self.peek(new_target, self.names.prototype) else {
                    return self.push_hosted(
                        Helper::CreateFromConstructor,
                        &[new_target.into()],
                        Resume::to(Reg::THIS),
                    );
                };
                let prototype =
                    self.prototype_or(found, new_target, self.library.object_prototype)?;
                if found.is_object() {
                    self.note_instance_shape(new_target, prototype);
                }
                Shape::root(self, Some(prototype), crate::object::Family::Plain)
            }
        };
        let this = Object::new(self, shape, &[], shape.expected_slots.get().into());
        self.set_reg(Reg::THIS, this);
        Ok(())
    }
}

instructions! {
    Link(vm, _) {
        let (code, frame) = (vm.code(), *vm.stack.frame());
        let is_new = code.linked.get().is_none();
        if is_new {
            vm.link(code)?;
        }
        vm.prepare_registers(code, frame.sp_offset as usize, frame.argc as usize)?;
        vm.pc = if frame.has(flag::CONSTRUCT) { code.construct_entry.get() } else { code.entry.get() };
        if let Some(hooks) = vm.limits.debugger.filter(|_| is_new) {
            (hooks.after_link)(vm, code)?
        }
    }
    Call(vm, op) {
        let callee = vm.reg(op.callee);
        if vm.call_form(callee, op.opcode != Op::CallNative).is_some() {
            vm.rewrite(op::Call { opcode: Op::CallNative, ..op });
        }
        vm.set_reg(op.window, callee);
        vm.set_reg(op.window.plus(1), Value::UNDEFINED);
        vm.call_window(vm.offset_of(op.window), op.argc.into(), Resume::to(op.dst), op.tail)?
    }
    CallMethod(vm, op) {
        if let Some(inline) = vm.call_form(vm.reg(op.window), matches!(op.opcode, Op::CallMethod | Op::TailCallMethod)) {
            let opcode = match (inline, op.argc) {
                (Inline::Call, 1..) => Op::CallCall,
                (Inline::Apply, 2) => Op::CallApply,
                (Inline::GeneratorNext, _) => Op::CallNext,
                (Inline::Floor, 1) => Op::CallFloor,
                (Inline::Abs, 1) => Op::CallAbs,
                (Inline::Sqrt, 1) => Op::CallSqrt,
                (Inline::Min, 2) => Op::CallMin,
                (Inline::Max, 2) => Op::CallMax,
                (Inline::Imul, 2) => Op::CallImul,
                (Inline::CharCodeAt, 1) => Op::CallCharCodeAt,
                (Inline::CharAt, 1) => Op::CallCharAt,
                (Inline::IsArray, 1) => Op::CallIsArray,
                (Inline::Push, 1) => Op::CallPush,
                (Inline::Pop, 0) => Op::CallPop,
                _ => Op::CallNativeMethod,
            };
            vm.rewrite(op::CallMethod { opcode, ..op });
        }
        vm.call_window(vm.offset_of(op.window), op.argc.into(), Resume::to(op.dst), op.tail)?
    }
    CallSpread(vm, op) { vm.call_with_list(op.window, Resume::to(op.dst), op.tail)? }
    Construct(vm, op) {
        let (callee, new_target) = (vm.reg(op.callee), vm.reg(op.new_target));
        vm.set_reg(op.window, callee);
        vm.set_reg(op.window.plus(1), new_target);
        vm.call_window(vm.offset_of(op.window), op.argc.into(), Resume::to(op.dst).with(flag::CONSTRUCT), false)?
    }
    ConstructSpread(vm, op) { vm.call_with_list(op.window, Resume::to(op.dst).with(flag::CONSTRUCT), false)? }
    PrepareEval(vm, op) {
        let source = if op.spread { vm.object_in(op.source).element(0).unwrap_or_default() } else { vm.reg(op.source) };
        if source.is_string() && vm.reg(op.window) == vm.intrinsic(vm.library.eval).into() {
            let (text, tables) = (vm.to_string(source)?, vm.code().script().expect("it is linked").program.tables().clone());
            let goal = Goal::DirectEval(OuterScopes::new(tables, op.syntax));
            let (script, scope) = (vm.eval_script(text.units(), goal)?, vm.scope_in(op.scope));
            let code = vm.new_closure(script, script.tables().root(), scope);
            vm.set_reg(op.window, code);
        }
    }
    Return(vm, op) { vm.leave(vm.reg(op.value))? }
    ReturnConst(vm, op) { vm.leave(op.value)? }

    EnterVariadic(vm, _) {
        let (code, frame) = (vm.code(), *vm.stack.frame());
        let (from, argc) = (frame.sp_offset as usize, frame.argc as usize);
        let (to, passed) = (from + 2 + argc, argc.min(code.parameter_count.get() as usize));
        vm.prepare_registers(code, to, passed)?;
        vm.stack.values_mut().copy_within(from..from + 2 + passed, to);
        let frame = vm.stack.frame_mut();
        (frame.sp_offset, frame.resume) = (to as u32, frame.resume.with(flag::VARIADIC));
    }
    EnterConstructor(vm, op) {
        let code = vm.code();
        if vm.stack.frame().has(flag::CONSTRUCT) {
            let new_target = vm.object_in(Reg::THIS);
            vm.set_reg(op.new_target, new_target);
            if code.is_derived { vm.set_reg(Reg::THIS, Value::HOLE) } else { vm.create_this(new_target)? }
        } else if code.is_class {
            let name = code.name(vm);
            Err(vm.type_error(format_args!("Class constructor {name} cannot be invoked without 'new'")))?
        } else if { op.new_target } != Reg::THIS {
            vm.set_reg(op.new_target, Value::UNDEFINED);
        }
    }
    CoerceThis(vm, _) {
        let this = vm.reg(Reg::THIS);
        let this = if this.is_nullish() { vm.realm().global } else { vm.to_object(this)? };
        vm.set_reg(Reg::THIS, this);
    }
    DerivedResult(vm, op) {
        let (value, this) = (vm.reg(op.value), vm.reg(op.this));
        if value.is_object() || (value.is_undefined() && !this.is_hole()) {
            vm.set_reg(op.dst, value.defined().unwrap_or(this));
        } else {
            // The error belongs to the caller, and to its realm.
            vm.pop_frame();
            let name = vm.key("this");
            Err(match value {
                Value::UNDEFINED => vm.uninitialized(name),
                _ => vm.type_error("Derived constructors may only return object or undefined"),
            })?
        }
    }

    NewRest(vm, op) {
        let frame = vm.stack.frame();
        let skip = frame.argc.min(op.skip.into()) as usize;
        let rest = vm.array_from_stack(frame.window() + 2 + skip, frame.argc as usize - skip)?;
        vm.set_reg(op.dst, rest);
    }
    NewArguments(vm, op) {
        let object = vm.new_arguments(op.mapped, vm.scope_in(op.scope).filter(|_| op.mapped))?;
        vm.set_reg(op.dst, object);
    }
    ArgumentCount(vm, op) {
        let step = match vm.reg(op.object).present() {
            Some(object) => vm.get_value_step(object, vm.names.length)?,
            None => Step::Done(vm.stack.frame().argc.into()),
        };
        vm.proceed(step, Resume::to(op.dst))?
    }
    GetArgument(vm, op) {
        let object = vm.arguments_in(op.object)?;
        let step = vm.get_keyed(vm.reg(op.key), object, object)?;
        vm.proceed(step, Resume::to(op.dst))?
    }
    ApplyArguments(vm, op) {
        let (sp, frame) = (vm.offset_of(op.window), *vm.stack.frame());
        let is_apply = vm.reg(op.window).as_native().is_some_and(|cell| cell.native().inline == Inline::Apply);
        if is_apply && vm.reg(op.object).is_hole() && vm.reg(op.window.plus(1)).is_callable() {
            let (first, argc) = (frame.window() + 2, frame.argc as usize);
            vm.ensure_stack(sp + 2 + argc)?;
            vm.stack.values_mut().copy_within(sp + 1..sp + 3, sp);
            vm.stack.values_mut().copy_within(first..first + argc, sp + 2);
            vm.dispatch_call(sp, argc, Resume::to(op.dst))?
        } else {
            let object = vm.arguments_in(op.object)?;
            vm.set_reg(op.window.plus(3), object);
            vm.call_window(sp, 2, Resume::to(op.dst), false)?
        }
    }
}

//! Linking a compiled unit into a realm, on its function's first call.

use super::dataflow::USAGE;
use super::encoding::{Displacement, Op, Pc, encode, encoded_size};
use crate::bytecode::{BinaryOp, Constant, Instr, Label, Reg, Test, UnaryOp, Unit};
use crate::heap::{ListField, Trace};
use crate::value::{Record, Value};
use crate::vm::{Code, CoroutineKind, JsResult, Script, Vm};
use std::cell::Cell;

/// How many instructions are linked between two checks for a deadline or a cancel.
const LINK_STRIDE: usize = 4096;

/// One function's linked code.
#[derive(Trace)]
#[trace(outside_bytes = Linked::size)]
pub(in crate::vm) struct Linked {
    /// The encoded instructions. They are `Cell`s because opcodes and caches change as the code runs.
    words: Box<[Cell<u16>]>,
    /// Where each instruction starts, in bytes, and where the last ends.
    offsets: Box<[u32]>,
    /// The cells that the instructions embed, listed here to keep them alive. Those in weak caches are not included.
    constants: ListField<Value>,
    /// The size of the unit's *subjects*, the names that error messages give to operands. A long chain of calls can
    /// make it large.
    subject_bytes: usize,
    /// How many times the countdown has run out in this code, and the `Caches::generation` that the count belongs to.
    pub samples: Cell<(u32, u32)>,
    /// What [`Self::opcode_digest`] gave when it had last been fused.
    pub fused_digest: Cell<u32>,
}

impl Linked {
    /// The bytes that it takes, plus an estimate for the portable code that it was linked from.
    fn size(&self) -> usize {
        size_of::<Linked>()
            + 2 * size_of::<Unit>()
            + size_of_val(&*self.words)
            + self.subject_bytes
            + self.offsets.len() * (size_of::<Instr>() + 20)
            + self.constants.outside_bytes()
    }

    pub fn pc(&self, instruction: u32) -> Pc {
        Pc(self.words.as_ptr().cast_mut().cast()).plus(self.offsets[instruction as usize] as isize)
    }

    pub fn len(&self) -> u32 {
        self.offsets.len() as u32 - 1
    }

    /// Where an instruction may jump to.
    ///
    /// # Safety
    /// It has this form.
    pub unsafe fn target_of(&self, instruction: u32, form: Op) -> Option<u32> {
        let end = USAGE[form.index()].jumps.then(|| self.pc(instruction + 1))?;
        // SAFETY: an instruction's label is its last operand.
        let by = unsafe { end.before::<Displacement>().read::<Displacement>() };
        self.instruction_at(end.plus(by.0 as isize))
    }

    /// A hash of the opcodes that its instructions have now.
    pub fn opcode_digest(&self) -> u32 {
        let opcodes = self.offsets.iter().filter_map(|&offset| self.words.get(offset as usize / 2));
        opcodes
            .fold(1, |digest, opcode| digest.wrapping_mul(1025).wrapping_add(opcode.get().into()))
    }

    /// The instruction that starts at `pc`. At the end of the code, it is the number of instructions.
    pub fn instruction_at(&self, pc: Pc) -> Option<u32> {
        let offset =
            u32::try_from((pc.0 as usize).checked_sub(self.words.as_ptr() as usize)?).ok()?;
        Some(self.offsets.binary_search(&offset).ok()? as u32)
    }

    /// The instruction that ends at `pc`.
    pub fn instruction_before(&self, pc: Pc) -> Option<u32> {
        self.instruction_at(pc)?.checked_sub(1)
    }
}

pub struct Linker<'a> {
    vm: &'a mut Vm,
    script: Record<Script>,
    unit: &'a Unit,
    offsets: &'a [u32],
    instruction: usize,
    constants: &'a ListField<Value>,
}

impl Linker<'_> {
    pub fn displacement(&self, label: Label) -> Displacement {
        Displacement(
            self.offsets[label.0 as usize] as i32 - self.offsets[self.instruction + 1] as i32,
        )
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        let value = self.vm.constant(self.script, self.unit, constant);
        if value.is_cell() {
            self.constants.push(self.vm, value);
        }
        value
    }

    /// The form that the instruction starts in, if its operands already decide one.
    fn form(&self, instr: Instr) -> Option<Op> {
        use BinaryOp as B;
        let pick = |when: bool, taken, otherwise| if when { taken } else { otherwise };
        macro_rules! by_operator {
            ($op:ident: $($operator:ident $form:ident)*) => {
                match $op {
                    $(B::$operator => Op::$form,)*
                    _ => return None,
                }
            };
        }
        Some(match instr {
            Instr::Binary { op, .. } => {
                by_operator!(op: Add Add Sub Sub Mul Mul Div Div Rem Rem BitAnd BitAnd
                BitOr BitOr BitXor BitXor Shl Shl Shr Shr UShr UShr StrictEq StrictEq StrictNotEq StrictNotEq Lt Lt
                LtEq LtEq Gt Gt GtEq GtEq In In InstanceOf InstanceOf)
            }
            Instr::BinaryInt { op, .. } => {
                by_operator!(op: Add AddInt Sub SubInt Mul MulInt Div DivInt Rem RemInt
                BitAnd BitAndInt BitOr BitOrInt BitXor BitXorInt Shl ShlInt Shr ShrInt UShr UShrInt)
            }
            Instr::BinaryConst { op: B::Add, right: Constant::String(_), .. } => Op::AddText,
            Instr::BinaryConst { op, .. } => {
                by_operator!(op: Add AddConst Sub SubConst Mul MulConst Div DivConst StrictEq SameConst
                StrictNotEq NotSameConst)
            }
            Instr::Unary { op, .. } => match op {
                UnaryOp::Negate => Op::Negate,
                UnaryOp::BitNot => Op::BitNot,
                UnaryOp::Not => Op::Not,
                UnaryOp::Increment => Op::Increment,
                UnaryOp::Decrement => Op::Decrement,
                UnaryOp::ToNumber | UnaryOp::ToNumeric => Op::ToNumber,
                UnaryOp::ToPropertyKey => Op::ToKey,
                UnaryOp::ToObject => Op::ToObject,
                UnaryOp::TypeOf => Op::TypeOf,
                UnaryOp::ToString => return None,
            },
            Instr::Jump { target } if target.0 as usize <= self.instruction => Op::Loop,
            Instr::JumpIf { test: Test::Truthy, when, .. } => {
                pick(when, Op::JumpIfTruthy, Op::JumpIfFalsy)
            }
            Instr::JumpIf { test: Test::Nullish, when, .. } => {
                pick(when, Op::JumpIfNullish, Op::JumpIfNotNullish)
            }
            Instr::JumpIf { test: Test::LooselyNull, when, .. } => {
                pick(when, Op::JumpIfLooselyNull, Op::JumpIfNotLooselyNull)
            }
            Instr::JumpIf { test: Test::TypeOfString, .. } => Op::JumpByString,
            Instr::JumpIf { test: Test::TypeOfFunction, .. } => Op::JumpByFunction,
            Instr::JumpIf { test: Test::TypeOfObject, .. } => Op::JumpByObject,
            Instr::JumpIf { test: Test::TypeOfNumber, .. } => Op::JumpByNumber,
            Instr::JumpIf { test: Test::TypeOfUndefined, .. } => Op::JumpByUndefined,
            Instr::JumpIf { test: Test::Callable, .. } => Op::JumpByCallable,
            Instr::Compare { op, when, .. } => match op {
                B::Eq => pick(when, Op::IfEq, Op::IfNotEq),
                B::StrictEq => pick(when, Op::IfSame, Op::IfNotSame),
                B::Lt => pick(when, Op::IfLt, Op::IfNotLt),
                B::LtEq => pick(when, Op::IfLtEq, Op::IfNotLtEq),
                B::Gt => pick(when, Op::IfGt, Op::IfNotGt),
                B::GtEq => pick(when, Op::IfGtEq, Op::IfNotGtEq),
                _ => by_operator!(op: In IfIn InstanceOf IfInstanceOf),
            },
            Instr::CompareInt { op, when, .. } => match op {
                B::Eq | B::StrictEq => pick(when, Op::IfEqInt, Op::IfNotEqInt),
                B::Lt => pick(when, Op::IfLtInt, Op::IfNotLtInt),
                B::LtEq => pick(when, Op::IfLtEqInt, Op::IfNotLtEqInt),
                B::Gt => pick(when, Op::IfGtInt, Op::IfNotGtInt),
                B::GtEq => pick(when, Op::IfGtEqInt, Op::IfNotGtEqInt),
                _ => return None,
            },
            Instr::CompareConst {
                op: B::StrictEq | B::Eq,
                right: Constant::String(_),
                when,
                ..
            } => pick(when, Op::IfString, Op::IfNotString),
            Instr::CompareConst {
                right: Constant::Number(_) | Constant::BigInt(_) | Constant::Builtin(_),
                ..
            } => return None,
            Instr::CompareConst { op: B::StrictEq, when, .. } => {
                pick(when, Op::IfIdentical, Op::IfNotIdentical)
            }
            Instr::GetOuter { depth, .. } => {
                *[Op::GetOuter0, Op::GetOuter1, Op::GetOuter2].get(usize::from(depth))?
            }
            Instr::SetOuter { depth, .. } => {
                *[Op::SetOuter0, Op::SetOuter1].get(usize::from(depth))?
            }
            Instr::GetProp { key, .. }
                if crate::value::Units::from(&self.script.tables()[key]) == *"length" =>
            {
                Op::GetArrayLength
            }
            Instr::Call { tail: true, .. } => Op::TailCall,
            Instr::CallMethod { tail: true, .. } => Op::TailCallMethod,
            _ => return None,
        })
    }
}

impl Vm {
    pub(in crate::vm) fn constant(
        &mut self,
        script: Record<Script>,
        unit: &Unit,
        constant: Constant,
    ) -> Value {
        match constant {
            Constant::Undefined => Value::UNDEFINED,
            Constant::Null => Value::NULL,
            Constant::Hole => Value::HOLE,
            Constant::Boolean(boolean) => boolean.into(),
            Constant::Number(number) => number.into(),
            Constant::String(name) => script.atom(self, name).into(),
            Constant::BigInt(name) => {
                let digits = crate::value::Units::from(&script.tables()[name]).to_string();
                let magnitude = num_bigint::BigUint::parse_bytes(digits.as_bytes(), 16);
                crate::value::BigInt::from_biguint(
                    self,
                    false,
                    &magnitude.expect("the parser wrote it"),
                )
                .into()
            }
            Constant::Builtin(index) => self.builtin(&unit.builtins[index as usize]),
        }
    }

    /// Keeps a cell alive for as long as the running code is.
    pub(in crate::vm) fn keep_in_code(&mut self, value: Value) {
        let code = self.code();
        code.linked.get().expect("it is running").constants.push(self, value);
    }

    pub(in crate::vm) fn link(&mut self, code: Record<Code>) -> JsResult<()> {
        let (script, function) = code.origin(self);
        let (instructions, unit) = self.compile(&script, function)?;
        let mut offsets = Vec::with_capacity(instructions.len() + 1);
        let mut bytes = 0;
        self.stop.pace(instructions.len(), |part| {
            for instr in &instructions[part] {
                offsets.push(bytes as u32);
                bytes += encoded_size(instr);
            }
        })?;
        if i32::try_from(bytes).is_err() {
            return Err(self.range_error("The function is too large"));
        }
        offsets.push(bytes as u32);
        let mut words = Vec::with_capacity(bytes / 2);
        self.stop.pace(bytes / 2, |part| words.resize(part.end, Cell::new(0)))?;
        let linked = Box::new(Linked {
            words: words.into(),
            offsets: offsets.into(),
            constants: ListField::default(),
            subject_bytes: unit.subjects.bytes(),
            samples: Cell::default(),
            fused_digest: Cell::default(),
        });
        let mut linker = Linker {
            vm: self,
            script,
            unit,
            offsets: &linked.offsets,
            instruction: 0,
            constants: &linked.constants,
        };
        for (index, &instr) in instructions.iter().enumerate() {
            if index % LINK_STRIDE == LINK_STRIDE - 1 {
                linker.vm.check_stop()?;
            }
            linker.instruction = index;
            // SAFETY: the offsets are those of these instructions.
            unsafe { encode(instr, linker.form(instr), &mut linker, linked.pc(index as u32)) };
        }
        let linked = code.linked.fill(self, linked);
        // This first instruction does nothing in a call without `new`, so such calls can start after it.
        let skips = instructions[0] == Instr::EnterConstructor { new_target: Reg::THIS };
        code.entry.set(linked.pc((skips && !code.is_class).into()));
        code.construct_entry.set(linked.pc(0));
        if skips && !code.is_derived {
            // An object that `new` has made needs no coercing either.
            let coerces = instructions[1] == Instr::CoerceThis {};
            code.entry_with_this.set(linked.pc(1 + u32::from(coerces)));
        }
        code.coroutine.set(unit.coroutine.unwrap_or(Reg::CALLEE));
        let syntax = &script.tables()[function];
        code.coroutine_kind.set(match (syntax.is_generator, syntax.is_async) {
            (true, true) => CoroutineKind::AsyncGenerator,
            (true, false) => CoroutineKind::Generator,
            (false, _) => CoroutineKind::AsyncFunction,
        });
        code.frame_size.set(unit.frame_size.into());
        code.parameter_count.set(unit.parameter_count.into());
        self.note_frame_size(unit.frame_size.into());
        self.heap.charge_to(code.cell(), linked.outside_bytes());
        Ok(())
    }
}

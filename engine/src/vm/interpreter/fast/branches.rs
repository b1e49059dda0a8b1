//! Jumps, and the conditions that they test.

use super::arithmetic::{compare, plain_number, same};
use super::*;
use crate::bytecode::BinaryOp::{self, Gt, GtEq, Lt, LtEq};
use crate::bytecode::{Requirement, Test};
use crate::heap::Kind;
use crate::value::opaque;

/// Longer strings are left to `execute`, which charges fuel for comparing them.
const MAX_COMPARED: usize = 256;

/// A comparison that can run no script. It is not inlined, since its locals would cost a handler its sibling call.
#[inline(never)]
pub(super) fn holds(op: BinaryOp, left: Value, right: Value) -> Option<bool> {
    if let (Some(left), Some(right)) = (left.as_flat_string(), right.as_flat_string()) {
        return match op {
            _ if left.len().min(right.len()) > MAX_COMPARED => None,
            BinaryOp::Eq | BinaryOp::StrictEq => Some(left.equals(right)),
            _ => compare(op, Value::int(left.units().cmp(&right.units()) as i32), Value::ZERO),
        };
    }
    match op {
        _ if let Some((left, right)) = left.as_bigint().zip(right.as_bigint()) => {
            let order = (left.bits() <= MAX_COMPARED as u64).then(|| left.compare(right))?;
            compare(op, Value::int(order as i32), Value::ZERO)
        }
        BinaryOp::StrictEq => same(left, right),
        BinaryOp::Eq => loosely_same(left, right),
        BinaryOp::Lt | BinaryOp::LtEq | BinaryOp::Gt | BinaryOp::GtEq => compare(op, left, right)
            .or_else(|| {
                let (left, right) = (plain_number(left)?, plain_number(right)?);
                Some(compare(op, left.into(), right.into()).unwrap_or(false))
            }),
        _ => None,
    }
}

#[inline(always)]
fn loosely_same(left: Value, right: Value) -> Option<bool> {
    if left.both_ints(right).is_some() || (left.is_object() && right.is_object()) {
        Some(left == right)
    } else if left.is_nullish() || right.is_nullish() {
        Some(left.is_loosely_null() && right.is_loosely_null())
    } else if left.as_boolean().is_some() && right.as_boolean().is_some() {
        Some(left == right)
    } else if left.is_string() && right.is_string() {
        same(left, right)
    } else {
        Some(plain_number(left)? == plain_number(right)?)
    }
}

/// ToBoolean of a constant, an object, an int32 or a string. It takes every object to be truthy: see
/// `Vm::expect_undetectables`.
#[inline(always)]
fn is_truthy(value: Value) -> Option<bool> {
    if value.is_constant() {
        Some(value == Value::TRUE)
    } else if value.is_object() {
        Some(true)
    } else if value.is_int() {
        Some(value != Value::ZERO)
    } else {
        Some(!value.as_raw_string()?.is_empty())
    }
}

/// Whether `value` equals the instruction's constant, which is an atom. `None` if that takes comparing or converting.
#[inline(always)]
fn is_string(value: Value, op: &op::CompareConst) -> Option<bool> {
    if value == { op.right } {
        return Some(true);
    }
    match value.as_raw_string() {
        // SAFETY: the constant is a string.
        Some(string) => (string.is_atom()
            || string.len() != unsafe { op.right.cell_unchecked() }.length() as usize)
            .then_some(false),
        None => (op.op == BinaryOp::StrictEq || value.is_nullish()).then_some(false),
    }
}

#[inline(always)]
fn is_int(value: Value, op: &op::CompareInt) -> Option<bool> {
    if value.is_int() {
        return Some(value == Value::int(op.right));
    }
    std::hint::cold_path();
    match value.as_double() {
        Some(double) => Some(double == f64::from(op.right)),
        None => (op.op == BinaryOp::StrictEq || value.is_nullish()).then_some(false),
    }
}

#[inline(always)]
pub(super) fn instance_of(vm: &Vm, value: Value, target: Value) -> Option<bool> {
    if !vm.has_ordinary_instances(target.as_object()?) {
        return None;
    }
    let prototype = match target.as_function() {
        Some(function) => function.instance_shape()?.prototype(),
        None => {
            let own = target.as_native()?.object().stored_property(vm.names.prototype)?;
            Some(own.value.as_object()?)
        }
    };
    inherits_from(value, prototype)
}

/// The commonest case of [`instance_of`], which calls nothing.
#[inline(always)]
fn instance_of_function(vm: &Vm, value: Value, target: Value) -> Option<bool> {
    let function = target.as_function().filter(|_| vm.has_only_ordinary_instances())?;
    inherits_from(value, function.instance_shape()?.prototype())
}

#[inline(always)]
fn inherits_from(value: Value, prototype: Option<Object>) -> Option<bool> {
    let Some(mut object) = value.as_object() else { return Some(false) };
    // A longer chain is left to `execute`, which charges fuel for walking it.
    let mut links_left = 32;
    while links_left > 0 {
        links_left = opaque(links_left - 1);
        match object.prototype() {
            Some(parent) if Some(parent) != prototype => object = parent,
            Some(_) => return Some(true),
            // The shape of a Proxy names no prototype.
            None => {
                return (!matches!(object.kind(), Kind::Proxy | Kind::CallableProxy))
                    .then_some(false);
            }
        }
    }
    None
}

handlers! {
    Jump(m, op: Jump) {
        // SAFETY: it is a label.
        unsafe { dispatch(m.vm, m.pc.after::<op::Jump>().plus(op.target.0 as isize), m.base) }
    }
    Loop(m, op: Jump) { m.safepoint_at(m.end().plus(op.target.0 as isize), m.base) }
    Safepoint(m, _: Safepoint) { m.safepoint_at(m.end(), m.base) }
    Switch(m, op: Switch) {
        let index = (m.input(&op.value).as_int()? as u32).wrapping_sub(op.low as u32);
        if index >= op.count {
            return m.jump(op.default);
        }
        let offset = (index as usize + 1) * size_of::<op::Jump>();
        // SAFETY: `count` jumps follow, and each ends with its label.
        let by = unsafe { m.end().plus(offset as isize).before::<Displacement>().read::<Displacement>() };
        m.jump(Displacement(by.0 + offset as i32))
    }

    JumpIf(m, op: JumpIf, bulky) { m.jump_if(m.input(&op.value).passes(op.test) == op.when) }
    JumpByString(m, op: JumpIf) { m.jump_if(m.input(&op.value).is_string() == op.when) }
    JumpByFunction(m, op: JumpIf) { m.jump_if(m.input(&op.value).passes(Test::TypeOfFunction) == op.when) }
    JumpByObject(m, op: JumpIf) { m.jump_if(m.input(&op.value).passes(Test::TypeOfObject) == op.when) }
    JumpByNumber(m, op: JumpIf) { m.jump_if(m.input(&op.value).passes(Test::TypeOfNumber) == op.when) }
    JumpByUndefined(m, op: JumpIf) { m.jump_if(m.input(&op.value).passes(Test::TypeOfUndefined) == op.when) }
    JumpByCallable(m, op: JumpIf) { m.jump_if(m.input(&op.value).is_callable() == op.when) }
    JumpIfTruthy(m, op: JumpIf) else jump_by_truth { m.jump_if(is_truthy(m.input(&op.value))?) }
    JumpIfFalsy(m, op: JumpIf) else jump_by_truth { m.jump_if(!is_truthy(m.input(&op.value))?) }
    JumpIfNullish(m, op: JumpIf) { m.jump_if(m.input(&op.value).is_nullish()) }
    JumpIfNotNullish(m, op: JumpIf) { m.jump_if(!m.input(&op.value).is_nullish()) }
    JumpIfLooselyNull(m, op: JumpIf) { m.jump_if(m.input(&op.value).is_nullish()) }
    JumpIfNotLooselyNull(m, op: JumpIf) { m.jump_if(!m.input(&op.value).is_nullish()) }

    Compare(m, op: Compare, guarded) { m.jump_if(holds(op.op, m.input(&op.left), m.input(&op.right))? == op.when) }
    IfEq(m, op: Compare) else Compare { m.jump_if(loosely_same(m.input(&op.left), m.input(&op.right))?) }
    IfNotEq(m, op: Compare) else Compare { m.jump_if(!loosely_same(m.input(&op.left), m.input(&op.right))?) }
    IfSame(m, op: Compare) else Compare { m.jump_if(same(m.input(&op.left), m.input(&op.right))?) }
    IfNotSame(m, op: Compare) else Compare { m.jump_if(!same(m.input(&op.left), m.input(&op.right))?) }
    IfLt(m, op: Compare) else Compare { m.jump_if(compare(Lt, m.input(&op.left), m.input(&op.right))?) }
    IfNotLt(m, op: Compare) else Compare { m.jump_if(!compare(Lt, m.input(&op.left), m.input(&op.right))?) }
    IfLtEq(m, op: Compare) else Compare { m.jump_if(compare(LtEq, m.input(&op.left), m.input(&op.right))?) }
    IfNotLtEq(m, op: Compare) else Compare { m.jump_if(!compare(LtEq, m.input(&op.left), m.input(&op.right))?) }
    IfGt(m, op: Compare) else Compare { m.jump_if(compare(Gt, m.input(&op.left), m.input(&op.right))?) }
    IfNotGt(m, op: Compare) else Compare { m.jump_if(!compare(Gt, m.input(&op.left), m.input(&op.right))?) }
    IfGtEq(m, op: Compare) else Compare { m.jump_if(compare(GtEq, m.input(&op.left), m.input(&op.right))?) }
    IfNotGtEq(m, op: Compare) else Compare { m.jump_if(!compare(GtEq, m.input(&op.left), m.input(&op.right))?) }
    IfIn(m, op: Compare) else if_in_otherwise {
        m.input(&op.right).as_object()?.element(m.input(&op.left).index_or_huge())?;
        m.jump_if(op.when)
    }
    IfInstanceOf(m, op: Compare) else if_instance_of_otherwise {
        m.jump_if(instance_of_function(m.vm, m.input(&op.left), m.input(&op.right))? == op.when)
    }

    CompareInt(m, op: CompareInt, guarded) { m.jump_if(holds(op.op, m.input(&op.left), Value::int(op.right))? == op.when) }
    IfEqInt(m, op: CompareInt) else CompareInt { m.jump_if(is_int(m.input(&op.left), &op)?) }
    IfNotEqInt(m, op: CompareInt) else CompareInt { m.jump_if(!is_int(m.input(&op.left), &op)?) }
    IfLtInt(m, op: CompareInt) else CompareInt { m.jump_if(compare(Lt, m.input(&op.left), Value::int(op.right))?) }
    IfNotLtInt(m, op: CompareInt) else CompareInt { m.jump_if(!compare(Lt, m.input(&op.left), Value::int(op.right))?) }
    IfLtEqInt(m, op: CompareInt) else CompareInt { m.jump_if(compare(LtEq, m.input(&op.left), Value::int(op.right))?) }
    IfNotLtEqInt(m, op: CompareInt) else CompareInt { m.jump_if(!compare(LtEq, m.input(&op.left), Value::int(op.right))?) }
    IfGtInt(m, op: CompareInt) else CompareInt { m.jump_if(compare(Gt, m.input(&op.left), Value::int(op.right))?) }
    IfNotGtInt(m, op: CompareInt) else CompareInt { m.jump_if(!compare(Gt, m.input(&op.left), Value::int(op.right))?) }
    IfGtEqInt(m, op: CompareInt) else CompareInt { m.jump_if(compare(GtEq, m.input(&op.left), Value::int(op.right))?) }
    IfNotGtEqInt(m, op: CompareInt) else CompareInt { m.jump_if(!compare(GtEq, m.input(&op.left), Value::int(op.right))?) }

    CompareConst(m, op: CompareConst, guarded) { m.jump_if(holds(op.op, m.input(&op.left), op.right)? == op.when) }
    IfIdentical(m, op: CompareConst) { m.jump_if(m.input(&op.left) == { op.right }) }
    IfNotIdentical(m, op: CompareConst) { m.jump_if(m.input(&op.left) != { op.right }) }
    IfString(m, op: CompareConst) else CompareConst { m.jump_if(is_string(m.input(&op.left), &op)?) }
    IfNotString(m, op: CompareConst) else CompareConst { m.jump_if(!is_string(m.input(&op.left), &op)?) }

    SetHandlerDepth(m, op: SetHandlerDepth) {
        m.vm.stack.frame_mut().handler_depth = op.depth.into();
        m.next()
    }
    Require(m, op: Require) { (m.input(&op.value).is_object() && op.requirement != Requirement::Heritage).then(|| m.next())? }
}

fallbacks! {
    if_instance_of_otherwise(m, op: Compare, guarded) { m.jump_if(instance_of(m.vm, m.input(&op.left), m.input(&op.right))? == op.when) }
    if_in_otherwise(m, op: Compare, guarded) { m.jump_if(super::elements::has(m.vm, m.input(&op.right), m.input(&op.left))? == op.when) }
    /// Doubles, symbols and BigInts, which are seldom tested.
    jump_by_truth(m, op: JumpIf, guarded) { m.jump_if(m.input(&op.value).is_truthy() == op.when) }
}

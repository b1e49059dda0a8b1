//! Registers, which are taken and given back in stack order.

use super::*;

/// Leaves room above for a run of registers, so that adding to one cannot overflow.
const MAX_REGISTERS: usize = 65_000;
/// Past this, variables go to the heap and lists are built an item at a time, so the rest lasts for any nesting.
const CROWDED: usize = 20_000;
/// The most arguments, elements or properties that are gathered in registers.
const MAX_RUN: usize = 255;
/// How many nodes are searched for an assignment before one is assumed.
const MAX_SEARCH: usize = 256;

/// How many registers were in use.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Compiler<'_> {
    pub(super) fn mark(&self) -> Mark {
        Mark(self.owners.len())
    }

    pub(super) fn release(&mut self, mark: Mark) {
        self.owners.truncate(mark.0);
    }

    pub(super) fn temporary(&mut self) -> Reg {
        if self.owners.len() >= MAX_REGISTERS {
            self.pass_limit("The function needs too many registers");
        }
        let register = Reg(self.owners.len().min(MAX_REGISTERS) as u16);
        self.owners.push(None);
        self.unit.frame_size = self.unit.frame_size.max(register.0 + 1);
        register
    }

    /// The first of `count` new temporaries.
    pub(super) fn temporaries(&mut self, count: usize) -> Reg {
        let first = self.temporary();
        for _ in 1..count {
            self.temporary();
        }
        first
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.owners.len() > CROWDED
    }

    pub(super) fn max_run(&self) -> usize {
        if self.is_crowded() { 2 } else { MAX_RUN }
    }

    pub(super) fn owner(&mut self, register: Reg) -> &mut Option<BindingId> {
        &mut self.owners[usize::from(register.0)]
    }

    pub(super) fn is_temporary(&self, register: Reg) -> bool {
        register >= Reg::FIRST_PARAMETER && self.owners[usize::from(register.0)].is_none()
    }

    /// A register for the steps toward a value that ends up in `dst`: `dst` itself, unless that is a variable.
    pub(super) fn scratch(&mut self, dst: Reg) -> Reg {
        if self.is_temporary(dst) { dst } else { self.temporary() }
    }

    /// Like [`Self::scratch`], but the topmost register, so that a run can start at it.
    pub(super) fn topmost(&mut self, dst: Reg) -> Reg {
        if usize::from(dst.0) + 1 == self.owners.len() {
            self.scratch(dst)
        } else {
            self.temporary()
        }
    }

    /// Keeps `value`, the result of `expr`, safe from the code after it up to and including `last`.
    pub(super) fn keep(&mut self, value: Reg, expr: ExprId, last: ExprId) -> Reg {
        match self.owners[usize::from(value.0)] {
            Some(binding) if self.may_assign(binding, expr, last) => self.copied(value),
            _ => value,
        }
    }

    pub(super) fn copied(&mut self, value: Reg) -> Reg {
        let dst = self.temporary();
        self.copy(dst, value);
        dst
    }

    /// Expressions are numbered in the order in which they end, so the code in between is a range of ids. Only this
    /// function's own code can assign to a register.
    pub(super) fn may_assign(&self, binding: BindingId, after: ExprId, last: ExprId) -> bool {
        let tree = self.tree;
        let names_it = |reference: ReferenceId| tree[reference].binding == Some(binding);
        let assigns = |index| match tree[ExprId::from_index(index)] {
            Expr::Assign { target, .. } => match tree[target] {
                Pattern::Identifier(reference) => names_it(reference),
                Pattern::Member(_) | Pattern::Call(_) => false,
                Pattern::Array { .. } | Pattern::Object { .. } => true,
            },
            Expr::CompoundAssign { target, .. }
            | Expr::LogicalAssign { target, .. }
            | Expr::Update { target, .. } => {
                matches!(tree[target], Expr::Identifier(reference) if names_it(reference))
            }
            _ => false,
        };
        let mut between = after.index() + 1..last.index() + 1;
        tree[binding].reassigned && (between.len() > MAX_SEARCH || between.any(assigns))
    }
}

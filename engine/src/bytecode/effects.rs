//! What an instruction does to registers, and where it goes if it throws.

use super::Instr::NewCoroutine;
use super::role::{Access, Role};
use super::{Handler, Instr, Reg, Unit};
use std::ops::Range;

pub fn roles(instr: Instr) -> Vec<Role> {
    instr.operands().iter().map(|operand| operand.role).collect()
}

pub fn handlers_by_instruction(unit: &Unit) -> Vec<Option<&Handler>> {
    let mut handlers = vec![None; unit.instructions.len()];
    for handler in unit.handlers.iter().rev() {
        handlers[handler.range.start as usize..handler.range.end as usize].fill(Some(handler));
    }
    handlers
}

/// The runs of registers that an instruction touches.
#[derive(Default)]
pub struct Effects {
    pub reads: Vec<Range<usize>>,
    pub writes: Vec<Range<usize>>,
    /// A call leaves every register from its start upward stale.
    pub window: Option<Range<usize>>,
    /// Where it may jump to without writing anything.
    pub exit: Option<usize>,
}

impl Effects {
    /// The instruction's key list, if it has one, exists.
    pub fn of(unit: &Unit, instr: Instr) -> Effects {
        let (mut effects, roles) = (Effects::default(), roles(instr));
        let count = roles.iter().find_map(|role| match *role {
            Role::Count(count) => Some(count.into()),
            Role::KeyList(list) => Some(unit.key_lists[list as usize].len()),
            _ => None,
        });
        for role in roles {
            match role {
                Role::Registers(first, access) => {
                    effects.add(first.0.into(), access, count.unwrap_or(0))
                }
                Role::Label { target, writes: false } => effects.exit = Some(target.0 as usize),
                _ => {}
            }
        }
        if let (NewCoroutine {}, Some(Reg(register))) = (instr, unit.coroutine) {
            effects.writes.push(register.into()..usize::from(register) + 1);
        }
        effects
    }

    fn add(&mut self, first: usize, access: Access, count: usize) {
        match access {
            Access::Read(length) => self.reads.push(first..first + length),
            Access::Write(length) => self.writes.push(first..first + length),
            Access::Update(length) => {
                self.reads.push(first..first + length);
                self.writes.push(first..first + length);
            }
            Access::Run => self.reads.push(first..first + count),
            Access::Window { fills, reads, spare } => {
                let end = first + fills + reads + count;
                self.reads.push(first + fills..end);
                self.window = Some(first..end + spare);
            }
        }
    }
}

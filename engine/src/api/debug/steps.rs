//! Steps.
//!
//! A step is about one frame. Its code gets traps on its statements and on the instructions that leave it, so what it calls
//! runs at full speed, and so does everything else while it awaits. Only a step into calls goes one instruction at a time.

use super::session::{self, Session, is_users, statement_at};
use crate::api::Context;
use crate::api::raw::{Code, Coroutine, Instance, Record, Trace, Vm};
use crate::bytecode::Instr;

/// Where a step ends. A number is a [`Frame::depth`](super::Frame::depth). Each follows its frame across an `await`, and
/// from the end of an async function to the one that awaits it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Step {
    /// At the next statement.
    Into,
    /// At the next statement of that frame, or else of a caller.
    Over(usize),
    /// In the caller, once that frame has ended.
    Out(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
enum Goal {
    /// The next statement of any frame.
    AnyStatement,
    OwnStatement,
    /// The frame's end, after which the goal is `Resumption`.
    End,
    /// Wherever the frame goes on.
    Resumption,
}

#[derive(Clone, Copy, Trace)]
pub(super) struct Stepping {
    goal: Goal,
    frame: Option<Target>,
}

#[derive(Clone, Copy, Trace)]
struct Target {
    code: Record<Code>,
    /// Where it was last seen. A coroutine can be resumed at any depth.
    depth: usize,
    coroutine: Option<Instance<Coroutine>>,
    /// The async function that was last seen to await it.
    awaiter: Option<Instance<Coroutine>>,
    /// It has begun an instruction that pops it.
    is_leaving: bool,
}

const ANYWHERE: Stepping = Stepping { goal: Goal::AnyStatement, frame: None };

impl Target {
    fn at(vm: &Vm, depth: usize) -> Option<Target> {
        let code = vm.code_at(depth).filter(|code| code.is_linked() && !code.is_hosted())?;
        Some(Target {
            code,
            depth,
            coroutine: vm.coroutine_at(depth),
            awaiter: None,
            is_leaving: false,
        })
    }
}

fn leaves_frame(instr: Instr) -> bool {
    use Instr::*;
    matches!(
        instr,
        Return { .. } | ReturnConst { .. } | Finish { .. } | Yield { .. } | Suspend { .. }
    )
}

impl Stepping {
    pub fn list_traps(&self, code: Record<Code>, mut want: impl FnMut(u32)) {
        if self.frame.is_none_or(|frame| frame.code != code) {
            return;
        }
        let instructions = &code.unit().instructions;
        for (index, &instr) in (0..).zip(instructions) {
            let follows_await =
                index > 0 && matches!(instructions[index as usize - 1], Instr::Await { .. });
            let is_end = leaves_frame(instr) || matches!(instr, Instr::Settle { .. });
            let is_stop =
                self.goal != Goal::End && (follows_await || statement_at(code, index).is_some());
            if is_end || is_stop || self.goal == Goal::Resumption {
                want(index);
            }
        }
    }
}

/// Begins a step, in place of any that is under way. [`Debugger::stopped`](super::Debugger::stopped) returns its step
/// instead. Where no script has stopped, [`Step::Into`] stops at the next statement that runs.
pub fn step(cx: &mut Context, step: Option<Step>) {
    match step {
        Some(Step::Into) => interrupt(cx.vm()),
        _ => begin(cx.vm(), step),
    }
}

pub(super) fn interrupt(vm: &mut Vm) {
    set(vm, Some(ANYWHERE));
}

pub(super) fn begin(vm: &mut Vm, step: Option<Step>) {
    let stepping = step.map(|step| {
        let (goal, depth) = match step {
            Step::Into => (Goal::AnyStatement, vm.depth()),
            Step::Over(depth) => (Goal::OwnStatement, depth),
            Step::Out(depth) => (Goal::End, depth),
        };
        // A built-in's step is that of the code which has called it.
        match (1..=depth).rev().find_map(|depth| Target::at(vm, depth)) {
            Some(frame) if goal == Goal::End && frame.depth < depth => {
                Stepping { goal: Goal::Resumption, frame: Some(frame) }
            }
            Some(frame) => Stepping { goal, frame: Some(frame) },
            None => ANYWHERE,
        }
    });
    set(vm, stepping);
}

fn set(vm: &mut Vm, stepping: Option<Stepping>) {
    let stepping = stepping.filter(|_| vm.limits.debugger.is_some());
    let session = vm.state::<Session>();
    let (old, is_held) = (std::mem::replace(&mut session.stepping, stepping), session.is_held);
    for frame in [old, stepping].into_iter().filter_map(|it| it?.frame) {
        session::set_traps(vm, frame.code);
    }
    vm.limits.single_step = stepping.is_some() && !is_held;
}

/// The top frame is about to run `instr`.
pub(super) fn note_leaving(vm: &mut Vm, instr: Instr) {
    let depth = vm.depth();
    let Some(Stepping { goal, frame: Some(mut frame) }) = vm.state::<Session>().stepping else {
        return;
    };
    if frame.depth == depth && frame.coroutine.is_none_or(|own| vm.coroutine_at(depth) == Some(own))
    {
        frame.awaiter = frame.coroutine.and_then(|it| vm.awaiter_of(it)).or(frame.awaiter);
        frame.is_leaving = leaves_frame(instr);
        vm.limits.single_step |= frame.is_leaving;
        vm.state::<Session>().stepping = Some(Stepping { goal, frame: Some(frame) });
    }
}

/// Follows the step's frame, or moves the step on if that has ended. Gives `None` while it awaits.
fn follow(vm: &mut Vm, Stepping { goal, frame }: Stepping) -> Option<Stepping> {
    let Some(frame) = frame else { return Some(ANYWHERE) };
    let depth = match frame.coroutine {
        _ if frame.is_leaving => None,
        Some(own) if own.get(vm).is_awaiting() => return None,
        Some(own) => [frame.depth]
            .into_iter()
            .chain((1..=vm.depth()).rev())
            .find(|&it| vm.coroutine_at(it) == Some(own)),
        None => Some(frame.depth).filter(|&depth| vm.code_at(depth) == Some(frame.code)),
    };
    if let Some(depth) = depth {
        return Some(Stepping { goal, frame: Some(Target { depth, ..frame }) });
    }
    let goal = if goal == Goal::End { Goal::Resumption } else { goal };
    // Once a frame has awaited, a job has called it, and what waits for it is on no stack.
    let awaiter = frame.awaiter.and_then(|it| Some((it, it.get(vm).suspended_code()?)));
    let next = if let Some((coroutine, code)) = awaiter.filter(|it| is_users(vm, it.1)) {
        Some(Target { code, coroutine: Some(coroutine), awaiter: None, is_leaving: false, ..frame })
    } else {
        let mut below = (1..frame.depth.min(vm.depth() + 1)).rev();
        let caller =
            below.find_map(|depth| Target::at(vm, depth).filter(|it| is_users(vm, it.code)));
        // A built-in in between may call back again, and a step over statements stops there.
        caller.filter(|caller| goal == Goal::Resumption || caller.depth == vm.depth())
    };
    let stepping = next.map_or(ANYWHERE, |frame| Stepping { goal, frame: Some(frame) });
    set(vm, Some(stepping));
    follow(vm, stepping)
}

/// Comes before the top frame's `next` instruction. Gives the source offset to stop at, if the step is over.
pub(super) fn advance(vm: &mut Vm, next: Option<(Record<Code>, u32)>) -> Option<u32> {
    let stepping = vm.state::<Session>().stepping?;
    let stepping = follow(vm, stepping);
    vm.limits.single_step = stepping.is_some_and(|stepping| stepping.goal == Goal::AnyStatement);
    let (stepping, session) = (stepping?, vm.state::<Session>());
    session.stepping = Some(stepping);
    let (is_like_browsers, (code, index)) = (session.settings.steps_like_browsers, next?);
    note_leaving(vm, code.unit().instructions[index as usize]);
    let is_own = stepping.frame.is_some_and(|frame| frame.depth == vm.depth());
    let offset = match stepping.goal {
        Goal::AnyStatement => {
            stop_at(code, index, is_like_browsers).or_else(|| empty_loop_at(code, index))
        }
        Goal::OwnStatement if is_own => stop_at(code, index, is_like_browsers),
        Goal::Resumption if is_own && is_like_browsers => {
            stop_at(code, index, true).or_else(|| call_at(code, index))
        }
        Goal::Resumption if is_own => {
            stop_at(code, index, false).or_else(|| offset_of(code, index.checked_sub(1)?))
        }
        _ => None,
    };
    offset.filter(|_| is_users(vm, code))
}

fn offset_of(code: Record<Code>, instruction: u32) -> Option<u32> {
    let positions = &code.unit().positions;
    Some(positions[..positions.partition_point(|it| it.instruction <= instruction)].last()?.offset)
}

/// The offset of a statement, or for browsers also of a closing brace or a return, that starts with this instruction.
fn stop_at(code: Record<Code>, index: u32, is_like_browsers: bool) -> Option<u32> {
    let (function, source) = (code.info()?, code.tables()?.source());
    let is_end = |&offset: &u32| {
        offset + 1 == function.range.end && source.text.get(offset as usize) == Some(b'}'.into())
    };
    // That of a host's wrapper is in no file.
    let statement =
        statement_at(code, index).filter(|&offset| Some(offset) >= source.line_start(1));
    if !is_like_browsers {
        return statement.filter(|offset| !is_end(offset));
    }
    let returns = match code.unit().instructions[index as usize] {
        Instr::Return { .. } | Instr::ReturnConst { .. } => !function.is_async,
        Instr::Finish { .. } | Instr::Settle { reject: false, .. } => true,
        _ => false,
    };
    let is_written =
        |&offset: &u32| offset + 1 < function.range.end && Some(offset) >= source.line_start(1);
    statement.or_else(|| offset_of(code, index).filter(|offset| returns && is_written(offset)))
}

fn call_at(code: Record<Code>, index: u32) -> Option<u32> {
    use Instr::*;
    let instr = code.unit().instructions[index as usize];
    let is_call =
        matches!(instr, Call { .. } | CallMethod { .. } | CallSpread { .. } | Construct { .. });
    offset_of(code, index).filter(|_| is_call)
}

/// The offset of the jump that ends a loop without any statement, which could otherwise never be interrupted.
fn empty_loop_at(code: Record<Code>, index: u32) -> Option<u32> {
    let Instr::Jump { target } = code.unit().instructions[index as usize] else { return None };
    let is_empty =
        target.0 <= index && (target.0..index).all(|it| statement_at(code, it).is_none());
    offset_of(code, index).filter(|_| is_empty)
}

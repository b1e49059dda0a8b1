//! One compiled function, and all that describes its frame.

use super::{Constant, Instr, Label, Name, Reg, ScopeId, Subject, Subjects};
use cairn_syntax::BindingId;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// On entry the registers are the callee, the receiver and `parameter_count` arguments. The rest hold stale values.
///
/// Top-level code runs as a function without parameters. A script gets the global `this` as its receiver, and returns
/// its completion value, as eval code does. A module's own scope is made and entered by the module linker, hoisted
/// functions included, so that its code finds it as the scope that it closed over.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    /// `snapshot/program.rs` stores them.
    #[serde(skip)]
    pub instructions: Vec<Instr>,
    pub frame_size: u16,
    pub parameter_count: u16,
    /// Holds the generator or async state, if the function is one.
    pub coroutine: Option<Reg>,
    /// Of those whose range has the throwing instruction, the first applies.
    pub handlers: Vec<Handler>,
    /// Sorted by instruction. An entry holds until the next.
    pub positions: Vec<Position>,
    /// Where each statement begins, sorted by instruction: the places where a debugger stops.
    pub statements: Vec<Position>,
    /// Every scope that the code enters, outer ones first.
    pub scopes: Vec<ScopeExtent>,
    /// The subjects of `positions`.
    pub subjects: Subjects,
    /// For a mapped `arguments`: each parameter's slot, or `None` where a later parameter has the same name.
    pub parameter_slots: Vec<Option<u32>>,
    pub key_lists: Vec<Box<[Name]>>,
    pub constant_lists: Vec<Box<[Constant]>>,
    pub builtins: Vec<Box<str>>,
    /// Present if the source was parsed for debugging.
    pub debug: Option<Box<DebugInfo>>,
}

impl Unit {
    /// Leaves only what running its linked code and tracing it read. Gives the instructions.
    pub fn make_lean(&mut self) -> Vec<Instr> {
        (self.statements, self.scopes) = Default::default();
        std::mem::take(&mut self.instructions)
    }

    pub fn is_lean(&self) -> bool {
        self.instructions.is_empty()
    }
}

/// What only a debugger needs to know of a function.
#[derive(Debug, Serialize, Deserialize)]
pub struct DebugInfo {
    /// The uncaptured bindings. Each is in the register at the same index of `registers` while its scope is open.
    pub locals: Box<[BindingId]>,
    pub registers: Box<[Reg]>,
    /// The instructions of each `try` block that has a `catch`.
    pub caught: Box<[Range<u32>]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handler {
    pub range: Range<u32>,
    pub target: Label,
    /// Takes the exception. Only the registers below it, and the function's variables, are live at `target`.
    pub exception: Reg,
    /// The frame's `handler_depth` at `target`.
    pub depth: u16,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Position {
    pub instruction: u32,
    /// In the source, as a trace shows it.
    pub offset: u32,
    /// What an error here should name: the callee of a call, or the value being iterated or destructured.
    pub subject: Option<Subject>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScopeExtent {
    pub scope: ScopeId,
    pub range: Range<u32>,
    /// Holds its heap scope, if it has one.
    pub register: Option<Reg>,
}

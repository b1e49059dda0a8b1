//! Sequences, also known as superinstructions: runs of instructions that one handler executes with no dispatch in
//! between.
//!
//! Only the first instruction's opcode is changed. So a jump may still land on the others, and each may still change
//! its form, which the handler checks before it goes on. Instructions find their forms only by running, so a function
//! is searched for sequences once it is hot: when the countdown runs out in it.

use super::arithmetic::*;
use super::branches::*;
use super::calls::*;
use super::elements::*;
use super::frames::*;
use super::natives::*;
use super::properties::*;
use super::variables::*;
use super::*;

pub(super) struct Sequence {
    pub forms: &'static [Op],
    pub handler: Handler,
}

macro_rules! sequences {
    (@then) => { any_instruction };
    (@then $next:ident $($rest:ident)*) => {{
        #[inline(always)]
        unsafe fn step(vm: &mut Vm, pc: Pc, base: Base) {
            // SAFETY: as for a handler.
            unsafe {
                if pc.read::<Op>() == Op::$next {
                    #[cfg(test)]
                    coverage::note_step();
                    $next::run(vm, pc, base, sequences!(@then $($rest)*))
                } else {
                    std::hint::cold_path();
                    any_instruction(vm, pc, base)
                }
            }
        }
        step
    }};
    ($($first:ident $($rest:ident)+,)*) => {&[$(
        Sequence {
            forms: &[Op::$first, $(Op::$rest),+],
            handler: {
                #[inline(never)]
                unsafe fn handler(vm: &mut Vm, pc: Pc, base: Base) {
                    let then: Handler = sequences!(@then $($rest)+);
                    // SAFETY: as for a handler.
                    unsafe { $first::run(vm, pc, base, then) }
                }
                handler
            },
        }
    ),*]};
}

/// The runs that libraries and the built-ins with callbacks execute most, grouped by first form. The first match wins,
/// so of two that start alike the longer comes first.
pub(super) const SEQUENCES: &[Sequence] = sequences! {
    Add Increment IfLt, Add BitOrInt, Add GetUint8, Add Return, Add ShrInt,
    AddInt BitOrInt, AddInt GetKeyed, AddInt IfLt, AddInt ShrInt,
    BitAnd IfEqInt,
    BitOrInt Increment IfLt,
    CallCharCodeAt IfEqInt,
    CoerceThis GetOwn GetOwn, CoerceThis MethodInherited CallMethod, CoerceThis GetOwn,
        CoerceThis GetPolymorphic,
    Decrement IfGtEqInt, Decrement JumpIfTruthy,
    EnterConstructor CoerceThis,
    EnterVariadic EnterConstructor CoerceThis,
    GetArrayLength Add, GetArrayLength IfLt, GetArrayLength SubInt,
    GetGlobal GetOwn GetOwn, GetGlobal MethodOwn Move, GetGlobal Move Call, GetGlobal SubInt Call,
        GetGlobal AddInt, GetGlobal GetGlobal, GetGlobal GetOwn, GetGlobal MethodOwn,
        GetGlobal SubInt,
    GetIndex GetIndex,
    GetInt32 SetInt32,
    GetKeyed Move Move CallMethod, GetKeyed Add, GetKeyed AddDoubles, GetKeyed BitAndInt,
        GetKeyed GetOwn, GetKeyed JumpIfFalsy, GetKeyed Return,
    GetOuter0 GetOwn GetOwn, GetOuter0 MethodInherited Move, GetOuter0 Move Call, GetOuter0 Add,
        GetOuter0 AddInt, GetOuter0 Call, GetOuter0 GetKeyed, GetOuter0 GetOuter0, GetOuter0 GetOwn,
        GetOuter0 IfNotSame, GetOuter0 IfSame, GetOuter0 JumpIfFalsy, GetOuter0 MethodInherited,
        GetOuter0 MethodOwn, GetOuter0 Move, GetOuter0 Return,
    GetOuter1 Move Call,
    GetOwn GetArrayLength IfLt, GetOwn GetOuter0 GetOwn, GetOwn GetOwn GetOwn,
        GetOwn GetOwn IfNotSame, GetOwn GetOwn JumpIfFalsy, GetOwn Increment SetOwn,
        GetOwn MethodInherited CallMethod, GetOwn MethodOfString GetOwn, GetOwn SetOwn GetOwn,
        GetOwn Add, GetOwn AddDoubles, GetOwn Call, GetOwn CallMethod, GetOwn GetArrayLength,
        GetOwn GetKeyed, GetOwn GetOwn, GetOwn GetPolymorphic, GetOwn GetUint8, GetOwn IfIdentical,
        GetOwn IfNotIdentical, GetOwn JumpIfFalsy, GetOwn JumpIfNotLooselyNull, GetOwn JumpIfTruthy,
        GetOwn Load, GetOwn MethodInherited, GetOwn MethodOfString, GetOwn MulDoubles,
        GetOwn Return, GetOwn SubDoubles,
    GetPolymorphic GetPolymorphic, GetPolymorphic JumpIfFalsy, GetPolymorphic Return,
    GetUint8 SetUint8,
    IfEqInt IfEqInt, IfEqInt IfNotEqInt,
    IfIn Move Move GetKeyed Move Move CallMethod, IfIn Move GetKeyed Move Move Call, IfIn GetKeyed,
    IfNotEqInt IfNotEqInt,
    IfNotIdentical Load,
    IfString IfString,
    Increment GetArrayLength IfLt, Increment GetOwn IfLt, Increment GetTypedLength IfLt,
        Increment GetKeyed, Increment GetOwn, Increment IfLt, Increment IfLtEq, Increment IfLtInt,
        Increment SetOwn,
    JumpIfFalsy Move Jump, JumpIfFalsy GetMegamorphic, JumpIfFalsy GetOuter0, JumpIfFalsy GetOwn,
        JumpIfFalsy Load, JumpIfFalsy Return,
    JumpIfTruthy GetOwn, JumpIfTruthy JumpIfFalsy, JumpIfTruthy Load, JumpIfTruthy ReturnConst,
    Load Load Load, Load Load SetOwn, Load Call, Load CallMethod, Load CallNativeMethod,
        Load GetOwn, Load Load, Load SetNew,
    MethodInherited GetOuter0 Move, MethodInherited GetOwn CallMethod,
        MethodInherited Move CallMethod, MethodInherited Move CallNativeMethod,
        MethodInherited Move CallPush, MethodInherited Move Move, MethodInherited CallMethod,
        MethodInherited CallPop, MethodInherited GetOwn, MethodInherited Move,
    MethodOfString Load CallNativeMethod, MethodOfString Move CallCharCodeAt, MethodOfString Load,
    MethodPolymorphic Move CallMethod, MethodPolymorphic CallMethod,
    Move Move GetKeyed Move Move CallMethod, Move Move Call, Move Move CallMethod,
        Move Move CallNativeMethod, Move Move Construct, Move Move Move, Move Call,
        Move CallCharCodeAt, Move CallMethod, Move CallNative, Move CallNativeMethod,
        Move Construct, Move GetKeyed, Move GetOwn, Move GetPolymorphic, Move Jump,
        Move JumpIfFalsy, Move Load, Move Move, Move Return,
    Mul Add, Mul Return,
    MulDoubles AddDoubles, MulDoubles MulDoubles, MulDoubles SubDoubles,
    NewScope SetScoped SetScoped, NewScope Load,
    Not Not,
    SetHandlerDepth Load,
    SetKeyed Increment IfLt, SetKeyed Move,
    SetNew SetNew ReturnConst, SetNew SetNew SetNew, SetNew ReturnConst, SetNew SetNew,
    SetOuter0 GetOuter0,
    SetOwn MethodInherited CallMethod, SetOwn GetOwn, SetOwn Jump, SetOwn Load, SetOwn Return,
        SetOwn ReturnConst,
    SetPolymorphic SetPolymorphic,
    SetScoped GetScoped, SetScoped SetScoped,
    ShlInt Add, ShlInt BitOr,
    ShrInt Add, ShrInt GetInt32, ShrInt GetUint16, ShrInt SetInt16, ShrInt SetInt32,
    Sub Return,
    SubInt Call,
    ToNumber Increment GetKeyed, ToNumber Increment,
};

/// For each form, the range of `SEQUENCES` that start with it.
static STARTING_WITH: [(u16, u16); FORM_COUNT] = {
    let (mut ranges, mut index) = ([(0, 0); FORM_COUNT], 0);
    while index < SEQUENCES.len() {
        let range = &mut ranges[SEQUENCES[index].forms[0].index()];
        if range.1 == 0 {
            *range = (index as u16, index as u16);
        }
        assert!(range.1 == index as u16, "sequences that start alike are listed together");
        index += 1;
        range.1 = index as u16;
    }
    ranges
};

impl Op {
    /// The instruction's own form, whether or not it starts a sequence.
    #[inline(always)]
    pub fn form(self) -> Op {
        SEQUENCES
            .get(self.index().wrapping_sub(FORM_COUNT))
            .map_or(self, |sequence| sequence.forms[0])
    }
}

impl Vm {
    /// Called when the countdown runs out, which shows the running function to be hot. On the 1st, 4th, 16th… time
    /// since the caches were last emptied, searches it for sequences and fuses them.
    pub(in crate::vm) fn note_hot_function(&mut self) {
        let code = self.code();
        let Some(linked) = code.linked.get() else { return };
        let (samples, generation) = linked.samples.get();
        let samples =
            if generation == self.caches.generation { samples.saturating_add(1) } else { 1 };
        linked.samples.set((samples, self.caches.generation));
        if !samples.is_power_of_two() || samples.ilog2() % 2 == 1 {
            return;
        }
        // SAFETY: an instruction starts with its opcode.
        let form_at = |index| unsafe { linked.pc(index).read::<Op>() }.form();
        let (mut index, length) = (0, linked.len());
        while index < length {
            let first = form_at(index);
            let (start, end) = STARTING_WITH[first.index()];
            let found = (usize::from(start)..end.into()).find(|&sequence| {
                (index..)
                    .zip(SEQUENCES[sequence].forms)
                    .skip(1)
                    .all(|(at, &form)| at < length && form_at(at) == form)
            });
            let forms = found.map_or(1, |sequence| SEQUENCES[sequence].forms.len() as u32);
            // SAFETY: each instruction gets its own form, or a sequence that starts with that form.
            unsafe {
                (index + 1..index + forms).for_each(|at| linked.pc(at).write(form_at(at)));
                linked
                    .pc(index)
                    .write(found.map_or(first, |sequence| Op((FORM_COUNT + sequence) as u16)));
            }
            index += forms;
        }
    }

    /// Makes every sequence run only its first instruction. Called when a form's handler is replaced, since the
    /// sequences have the old one inlined.
    pub(super) fn break_up_sequences(&mut self) {
        for (index, sequence) in SEQUENCES.iter().enumerate() {
            self.handlers[FORM_COUNT + index] = self.handlers[sequence.forms[0].index()];
        }
    }
}

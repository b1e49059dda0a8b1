//! Runs of instructions that one handler takes, with no dispatch in between.
//!
//! Only the first opcode changes, so a jump may still land on the others, and each may still take another form: the
//! handler checks before it goes on. Forms settle only as code runs, so a function is searched for sequences when the
//! countdown runs out in it.

use super::arithmetic::*;
use super::branches::*;
use super::calls::*;
use super::elements::*;
use super::frames::*;
use super::literals::*;
use super::natives::*;
use super::properties::*;
use super::variables::*;
use super::*;

pub(super) struct Sequence {
    forms: &'static [Op],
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

/// The commonest, by first form. Of two that start alike, the longer comes first.
pub(super) const SEQUENCES: &[Sequence] = sequences! {
    Add BitOrInt, Add GetUint8, Add ShrInt,
    AddInt BitOrInt, AddInt IfLt,
    BitAnd IfEqInt,
    BitAndInt ShlInt Add,
    CallCharCodeAt IfEqInt,
    CoerceThis GetOwn GetOwn, CoerceThis MethodInherited CallMethod, CoerceThis GetOwn,
        CoerceThis GetPolymorphic,
    Decrement JumpIfTruthy, Decrement IfGtEqInt,
    EnterConstructor CoerceThis,
    EnterVariadic EnterConstructor CoerceThis,
    GetArrayLength IfLt, GetArrayLength Add, GetArrayLength SubInt,
    GetGlobal GetOwn GetOwn, GetGlobal Move Call, GetGlobal MethodOwn, GetGlobal AddInt,
        GetGlobal SubInt, GetGlobal GetOwn, GetGlobal GetGlobal,
    GetInt32 SetInt32,
    GetKeyed JumpIfFalsy, GetKeyed Add, GetKeyed Return, GetKeyed BitAndInt,
    GetOuter0 Move Call, GetOuter0 MethodInherited Move, GetOuter0 GetOwn GetOwn, GetOuter0 GetOwn,
        GetOuter0 Move, GetOuter0 GetOuter0, GetOuter0 JumpIfFalsy, GetOuter0 IfSame,
        GetOuter0 GetKeyed, GetOuter0 MethodOwn, GetOuter0 AddInt, GetOuter0 Return, GetOuter0 Call,
        GetOuter0 IfNotSame, GetOuter0 MethodInherited,
    GetOuter1 Move Call, GetOuter1 IfSame,
    GetOwn GetOwn GetOwn, GetOwn MethodOfString GetOwn, GetOwn Increment SetOwn,
        GetOwn GetOuter0 GetOwn, GetOwn MethodInherited CallMethod, GetOwn GetOwn JumpIfFalsy,
        GetOwn GetOwn IfNotSame, GetOwn GetArrayLength IfLt, GetOwn SetOwn GetOwn, GetOwn GetOwn,
        GetOwn MethodInherited, GetOwn Decrement, GetOwn GetKeyed, GetOwn JumpIfFalsy,
        GetOwn JumpIfTruthy, GetOwn GetUint8, GetOwn MulDoubles, GetOwn GetPolymorphic, GetOwn Call,
        GetOwn GetArrayLength, GetOwn MethodOfString, GetOwn Load, GetOwn Return, GetOwn CallMethod,
    GetPolymorphic GetPolymorphic, GetPolymorphic JumpIfFalsy, GetPolymorphic Return,
    GetUint8 SetUint8,
    IfEqInt IfEqInt, IfEqInt IfNotEqInt,
    IfNotIdentical Load,
    IfString IfString IfString, IfString IfString,
    Increment GetArrayLength IfLt, Increment GetKeyed AddDoubles, Increment GetGlobal DivInt,
        Increment IfLt, Increment GetOuter0, Increment GetOwn, Increment SetOwn, Increment GetKeyed,
        Increment GetGlobal,
    JumpIfFalsy Move Jump, JumpIfFalsy GetOuter0, JumpIfFalsy GetOwn, JumpIfFalsy Load,
        JumpIfFalsy GetMegamorphic, JumpIfFalsy Return,
    JumpIfTruthy IfNotEqInt, JumpIfTruthy GetOwn, JumpIfTruthy Load, JumpIfTruthy JumpIfFalsy,
        JumpIfTruthy ReturnConst,
    Load Load Load, Load Load SetOwn, Load GetOwn, Load Load, Load SetNew, Load CallNativeMethod,
        Load CallMethod, Load Call,
    MethodInherited Move CallMethod, MethodInherited Move CallNativeMethod,
        MethodInherited Move Move, MethodInherited GetOuter0 Move,
        MethodInherited GetOwn CallMethod, MethodInherited Move CallPush,
        MethodInherited CallMethod, MethodInherited Move, MethodInherited GetOwn,
        MethodInherited CallPop,
    MethodOfString Move CallCharCodeAt, MethodOfString Load CallNativeMethod, MethodOfString Load,
    MethodPolymorphic Move CallMethod, MethodPolymorphic CallMethod,
    Move Move Move, Move Move Call, Move Move CallMethod, Move Call, Move CallNativeMethod,
        Move Move, Move CallMethod, Move Load, Move GetKeyed, Move JumpIfFalsy, Move GetOwn,
        Move GetPolymorphic, Move CallCharCodeAt, Move Jump, Move CallNative, Move Construct,
    Mul Add,
    MulDoubles AddDoubles MulDoubles, MulDoubles AddDoubles, MulDoubles SubDoubles,
    NewScope SetScoped SetScoped, NewScope Load,
    Not Not,
    SetHandlerDepth Load,
    SetKeyed Move,
    SetNew SetNew ReturnConst, SetNew ReturnConst, SetNew SetNew,
    SetOuter0 GetOuter0,
    SetOwn MethodInherited CallMethod, SetOwn GetOwn, SetOwn ReturnConst, SetOwn Jump, SetOwn Load,
        SetOwn Return,
    SetScoped SetScoped, SetScoped GetScoped,
    ShlInt BitOr, ShlInt Add,
    ShrInt GetUint16, ShrInt SetInt16, ShrInt Add,
    StrictEq JumpIfTruthy,
    ToNumber Increment GetKeyed, ToNumber Increment,
};

/// By form: which of the sequences start with it.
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
        SEQUENCES.get(self.index().wrapping_sub(FORM_COUNT)).map_or(self, |sequence| sequence.forms[0])
    }
}

impl Vm {
    /// Notes that the running function is hot. It is searched ever more rarely, until the caches are next emptied.
    pub(in crate::vm) fn sample(&mut self) {
        static OFF: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| std::env::var("NOSEQ").is_ok());
        if *OFF { return; }
        let code = self.code();
        let Some(linked) = code.linked.get() else { return };
        let (samples, generation) = linked.samples.get();
        let samples = if generation == self.caches.generation { samples.saturating_add(1) } else { 1 };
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
                (index..).zip(SEQUENCES[sequence].forms).skip(1).all(|(at, &form)| at < length && form_at(at) == form)
            });
            let forms = found.map_or(1, |sequence| SEQUENCES[sequence].forms.len() as u32);
            // SAFETY: each keeps its form.
            unsafe {
                (index + 1..index + forms).for_each(|at| linked.pc(at).write(form_at(at)));
                linked.pc(index).write(found.map_or(first, |sequence| Op((FORM_COUNT + sequence) as u16)));
            }
            index += forms;
        }
    }

    /// For when some form's handler has been replaced: from now on a sequence runs only its first instruction.
    pub(super) fn break_up_sequences(&mut self) {
        for (index, sequence) in SEQUENCES.iter().enumerate() {
            self.handlers[FORM_COUNT + index] = self.handlers[sequence.forms[0].index()];
        }
    }

    pub(in crate::vm) fn temporary_trace(&mut self) -> JsResult<()> {
        static ON: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| std::env::var("OPTRACE").is_ok());
        if !*ON { return Ok(()); }
        let mut line = String::new();
        for _ in 0..150 {
            if self.depth() <= 2 || self.stack.frame().has(crate::vm::frame::flag::NATIVE) || self.stack.frame().resume.mode == crate::vm::frame::Mode::Entry { break; }
            let (pc, code) = (self.pc, self.code());
            let op = unsafe { pc.read::<Op>() }.form();
            line += super::super::encoding::NAMES[op.index()];
            let at = code.linked.get().map(|l| l.pc(l.instruction_before(pc).map_or(1, |i| i + 2)));
            self.run_one_instruction()?;
            line += if at == Some(self.pc) { " " } else { " | " };
        }
        eprintln!("{line}");
        Ok(())
    }
}

//! Frames in snapshots, on the stack or in a coroutine, and the engine's other roots.
//!
//! A register that no later instruction can read is saved as `undefined`. It may hold anything that an earlier call left
//! there, such as a secret or an open file.

use super::coroutine::{Coroutine, Phase};
use super::frame::{Frame, flag};
use crate::bytecode::{Instr, live_registers};
use crate::object::Scope;
use crate::snapshot::{Fault, Loader, Loading, Root, Saved, Saver};
use crate::value::{Record, Value};
use crate::vm::code::encoding::Pc;
use crate::vm::code::saved::Place;
use crate::vm::runtime::promise::Sequel;
use crate::vm::{CallSite, Code, Job, JsResult, Realm, Vm};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// For each pc, which registers are live. Deep recursion has few distinct pcs.
#[derive(Default)]
pub struct LiveRegisters(FxHashMap<usize, Rc<[bool]>>);

impl LiveRegisters {
    /// `None` if the function has not started, and so all are live.
    fn at(&mut self, code: &Code, pc: Pc) -> Option<Rc<[bool]>> {
        let Place::Before(instruction) = code.place(pc) else { return None };
        let has_yet_to_move =
            instruction == 0 && code.unit().instructions[0] == Instr::EnterVariadic {};
        let find = || live_registers(code.unit(), instruction as usize).into();
        (!has_yet_to_move).then(|| self.0.entry(pc.0.addr()).or_insert_with(find).clone())
    }
}

/// Saves the registers of a script function's frame, the callee first, and its pc.
fn save_registers(saver: &mut Saver<'_>, registers: &[Value], pc: Pc) {
    let code = registers[0].as_function().expect("a function is running").code();
    // The name of a self-hosted function would mean a later release's code, in which this pc has no place.
    let has_own_copy = code.hosted_name().is_some() && code.linked.get().is_some();
    saver.put(&has_own_copy);
    saver.value(if has_own_copy { code.internal() } else { registers[0] });
    saver.put(&code.place(pc));
    let live = saver.live_registers.at(&code, pc);
    saver.list(registers.iter().enumerate().skip(1), |saver, (register, &value)| {
        let is_live = live.as_ref().is_none_or(|live| live.get(register) == Some(&true));
        saver.value(if is_live { value } else { Value::UNDEFINED })
    });
}

/// Adds them to `values`, and gives their code and the pc.
fn load_registers(loader: &mut Loader<'_>, values: &mut Vec<Value>) -> Loading<(Record<Code>, Pc)> {
    let function = if loader.take()? {
        let (script, function) = loader.load::<Record<Code>>()?.origin(loader.vm);
        loader.vm.new_closure(script, function, None)
    } else {
        loader.value()?.as_function().ok_or(Fault::Damaged)?
    };
    let pc = function.code().load_pc(loader)?;
    values.push(function.into());
    values.extend(loader.load::<Vec<Value>>()?);
    Ok((function.code(), pc))
}

// SAFETY: it looks only at a function's code.
unsafe impl Saved for Coroutine {
    fn save(&self, saver: &mut Saver<'_>) {
        let Coroutine {
            kind,
            data,
            phase,
            resumption,
            has_awaited,
            registers,
            pc,
            handler_depth,
            flags,
        } = *self;
        (kind, data).save(saver);
        resumption.save(saver);
        saver.put(&(phase, has_awaited, handler_depth, flags, registers.is_some()));
        if let Some(registers) = registers {
            let mut values = Vec::from_iter(registers.slots().iter().map(|slot| slot.get()));
            if phase == Phase::Running {
                values[1..].fill(Value::UNDEFINED);
            }
            save_registers(saver, &values, pc);
        }
    }

    fn load(loader: &mut Loader<'_>) -> Loading<Coroutine> {
        let ((kind, data), resumption) = (loader.load()?, loader.load()?);
        let (phase, has_awaited, handler_depth, flags, has_registers) = loader.take()?;
        let (mut values, mut pc, mut registers) = (Vec::new(), Pc::NONE, None);
        if has_registers {
            pc = load_registers(loader, &mut values)?.1;
            registers = Some(Scope::from_values(loader.vm, &values));
        }
        Ok(Coroutine {
            kind,
            data,
            phase,
            resumption,
            has_awaited,
            registers,
            pc,
            handler_depth,
            flags,
        })
    }
}

// SAFETY: it looks only at a function's code.
unsafe impl Saved for CallSite {
    fn save(&self, saver: &mut Saver<'_>) {
        let CallSite {
            callee,
            this,
            pc,
            is_constructor,
            is_async,
            follows_tail_calls,
            depth,
            method,
            promise_index,
        } = *self;
        ([callee, this], method).save(saver);
        saver.put(&(is_constructor, is_async, follows_tail_calls, depth, promise_index));
        // A trace shows no place in a built-in.
        self.code().inspect(|code| saver.put(&code.place(pc)));
    }

    fn load(loader: &mut Loader<'_>) -> Loading<CallSite> {
        let ([callee, this], method) = loader.load()?;
        let (is_constructor, is_async, follows_tail_calls, depth, promise_index) = loader.take()?;
        let pc = Pc::NONE;
        let site = CallSite {
            callee,
            this,
            pc,
            is_constructor,
            is_async,
            follows_tail_calls,
            depth,
            method,
            promise_index,
        };
        Ok(CallSite { pc: site.code().map_or(Ok(pc), |code| code.load_pc(loader))?, ..site })
    }
}

/// What an engine takes over from a snapshot, once all of that has been restored.
pub struct Roots {
    realm: Record<Realm>,
    stack: RestoredStack,
    jobs: VecDeque<Job>,
    job_sequel: Option<Sequel>,
    kept_objects: Vec<Value>,
    rejections: Vec<Value>,
    custom_has_instance: bool,
}

struct RestoredStack {
    /// Above the host's.
    frames: Vec<Frame>,
    values: Vec<Value>,
    pc: Pc,
    /// The length that the value stack needs for every frame's registers.
    length: usize,
}

impl Vm {
    /// No run is on the native stack.
    pub fn save_roots(&self, saver: &mut Saver<'_>) {
        saver.root(Root::Part("a module or a built-in's state"));
        self.first_realm().save(saver);
        self.save_stack(saver);
        saver.root(Root::Part("a promise job"));
        self.jobs.save(saver);
        self.job_sequel.save(saver);
        saver.root(Root::Part("the target of a WeakRef"));
        self.kept_objects.save(saver);
        saver.root(Root::Part("a rejected promise"));
        self.rejections.save(saver);
        saver.put(&self.custom_has_instance);
    }

    pub fn load_roots(loader: &mut Loader<'_>) -> Loading<Roots> {
        Ok(Roots {
            realm: loader.load()?,
            stack: Vm::load_stack(loader)?,
            jobs: loader.load()?,
            job_sequel: loader.load()?,
            kept_objects: loader.load()?,
            rejections: loader.load()?,
            custom_has_instance: loader.take()?,
        })
    }

    /// Each frame has the values from its window up to the next frame's.
    fn save_stack(&self, saver: &mut Saver<'_>) {
        let (frames, values) = (self.stack.frames(), self.stack.values());
        saver.list(frames.iter().enumerate().skip(1), |saver, (depth, frame)| {
            let (end, pc) = match frames.get(depth + 1) {
                Some(above) => (above.window(), above.caller_pc),
                None => (self.top(), self.pc),
            };
            let Frame { caller_pc: _, sp_offset, argc, resume, handler_depth } = *frame;
            let (arguments, registers) = values[..end].split_at(sp_offset as usize);
            saver.root(Root::Call(registers[0]));
            saver.put(&(argc, resume.only(!flag::CHECKPOINT), handler_depth));
            saver.items(arguments[frame.window()..].iter());
            if frame.has(flag::NATIVE) {
                saver.items(registers.iter())
            } else {
                save_registers(saver, registers, pc)
            }
        });
    }

    fn load_stack(loader: &mut Loader<'_>) -> Loading<RestoredStack> {
        let (mut values, mut pc, mut length) = (vec![Value::UNDEFINED; 2], Pc::NONE, 0);
        let frames = loader.list(|loader| {
            let (argc, resume, handler_depth) = loader.take()?;
            values.extend(loader.load::<Vec<Value>>()?);
            let sp = values.len();
            let frame = Frame { caller_pc: pc, sp_offset: sp as u32, argc, resume, handler_depth };
            if frame.has(flag::NATIVE) {
                values.extend(loader.load::<Vec<Value>>()?);
            } else {
                let code;
                (code, pc) = load_registers(loader, &mut values)?;
                length = length.max(sp + code.frame_size.get() as usize);
            }
            loader.vm.reserve(size_of_val(&*values))?;
            length = length.max(frame.window() + 2 + argc as usize);
            Ok(frame)
        })?;
        Ok(RestoredStack { frames, length: length.max(values.len()), values, pc })
    }

    /// If the stack does not fit, it changes nothing.
    pub fn adopt_roots(&mut self, roots: Roots, realm_count: usize) -> JsResult<()> {
        assert!(self.depth() == 0);
        let RestoredStack { frames, values, pc, length } = roots.stack;
        self.ensure_stack(length + self.stack.largest_frame)?;
        self.stack.values_mut()[..values.len()].copy_from_slice(&values);
        frames.into_iter().for_each(|frame| self.stack.push(frame));
        self.pc = pc;
        self.replace_first_realm(roots.realm, realm_count == 1);
        (self.jobs, self.job_sequel) = (roots.jobs, roots.job_sequel);
        (self.kept_objects, self.rejections) = (roots.kept_objects, roots.rejections);
        self.custom_has_instance |= roots.custom_has_instance;
        Ok(())
    }
}

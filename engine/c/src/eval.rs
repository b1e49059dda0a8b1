//! Compiling and running source text.

use crate::atom::{Atom, key_of};
use crate::context::{Answer, Context};
use crate::error::BARRIER;
use crate::function::Invocation;
use crate::module::Module;
use crate::pointer::{CText, array};
use crate::property::{data_property, flag};
use crate::value::{JSValue, tag};
use cairn::foreign::{Contents, Machine, Outcome, Ref};
use cairn::{CompileOptions, Script, Syntax};
use std::borrow::Cow;
use std::ffi::c_int;

const OPTIONS_VERSION: c_int = 1;
/// The first line's number is made by putting line breaks before it, so it has a bound.
const MAX_FIRST_LINE: c_int = 1 << 24;

/// `JS_EVAL_…`
mod mode {
    use std::ffi::c_int;

    pub const MODULE: c_int = 1;
    pub const STRICT: c_int = 1 << 3;
    pub const COMPILE_ONLY: c_int = 1 << 5;
    pub const BACKTRACE_BARRIER: c_int = 1 << 6;
    pub const ASYNC: c_int = 1 << 7;
}

#[repr(C)]
struct Options<'a> {
    version: c_int,
    flags: c_int,
    file: CText<'a>,
    line: c_int,
}

/// What a value with the tag of bytecode or of a module names.
pub enum Compiled {
    /// If it `is_async`, running it gives a promise of `{ value }`.
    Script {
        script: Script,
        is_async: bool,
    },
    Module(Box<Module>),
}

impl Compiled {
    #[cold]
    pub fn tag_of(object: Ref) -> i64 {
        match object.contents() {
            Some(Compiled::Module(_)) => tag::MODULE,
            _ => tag::FUNCTION_BYTECODE,
        }
    }
}

impl Contents for Compiled {
    fn finalize(&self, _: Ref) {
        if let Compiled::Module(module) = self {
            module.release();
        }
    }

    fn reports(&self) -> bool {
        matches!(self, Compiled::Module(_))
    }

    fn report(&self, _: Ref, held: &mut dyn FnMut(Ref)) {
        if let Compiled::Module(module) = self {
            module.held().into_iter().for_each(held);
        }
    }
}

impl Context {
    pub fn check_eval(&self, machine: &mut Machine) -> Outcome<()> {
        if self.can_eval.get() { Ok(()) } else { Err(machine.type_error("eval is not supported")) }
    }

    /// The object for compiled code. It never collects.
    pub fn adopt(&self, machine: &mut Machine, script: Script, is_async: bool) -> Outcome<Ref> {
        if script.is_module() {
            return self.add_source_module(machine, script);
        }
        Ok(machine.new_instance(Ref::NULL, Compiled::Script { script, is_async }, None))
    }

    fn compile(&self, machine: &mut Machine, source: &[u8], options: &Options<'_>) -> Outcome<Ref> {
        self.check_eval(machine)?;
        if options.version != OPTIONS_VERSION {
            return Err(machine.type_error("The version of the JSEvalOptions is not known"));
        } else if options.line > MAX_FIRST_LINE {
            return Err(machine.range_error(format_args!("line_num is above {MAX_FIRST_LINE}")));
        }
        let has = |bit: c_int| options.flags & bit != 0;
        let form =
            if has(mode::MODULE) { CompileOptions::module() } else { CompileOptions::script() };
        let form = form.strict(has(mode::STRICT)).top_level_await(has(mode::ASYNC));
        let name = options.file.get().map_or("<unnamed>".into(), |name| name.to_string_lossy());
        let source = starting_at(options.line, String::from_utf8_lossy(source));
        let script = machine.retrying(|machine| machine.compile(&name, &source, &form))?;
        self.adopt(machine, script, has(mode::ASYNC))
    }

    /// The caller keeps `code` alive.
    fn run(&self, machine: &mut Machine, code: Ref, this: Ref) -> Outcome<Ref> {
        match code.contents() {
            Some(Compiled::Script { script, is_async: false }) => machine.run_script(script, this),
            Some(Compiled::Script { script, is_async: true }) => {
                self.run_async(machine, script, this)
            }
            Some(Compiled::Module(_)) => self.evaluate_module(machine, code),
            None => Err(machine.type_error("bytecode function expected")),
        }
    }

    fn run_async(&self, machine: &mut Machine, script: &Script, this: Ref) -> Outcome<Ref> {
        match machine.run_script(script, this) {
            Ok(promise) if script.awaits() => {
                let wrap = |_: &Context, machine: &mut Machine, call: Invocation<'_>| {
                    wrapped(machine, call.first::<1>()[0])
                };
                let wrap = self.new_native(machine, ("", 1), wrap, &[])?;
                machine.then(promise, wrap, Ref::UNDEFINED)
            }
            Ok(value) => {
                wrapped(machine, value).and_then(|it| self.settled_promise(machine, false, it))
            }
            Err(thrown) => {
                machine.catch(thrown).and_then(|it| self.settled_promise(machine, true, it))
            }
        }
    }

    fn eval(
        &self,
        machine: &mut Machine,
        this: Ref,
        source: &[u8],
        options: &Options<'_>,
    ) -> Outcome<Ref> {
        let code = self.hold(self.compile(machine, source, options)?);
        let only_compiles = options.flags & mode::COMPILE_ONLY != 0;
        // A loader's module gets its own imports when its turn comes, so a long chain of them takes no native stack.
        if options.flags & mode::MODULE != 0 && !(only_compiles && self.modules.is_loading()) {
            self.load_imports(machine, *code)?;
        }
        if only_compiles {
            Ok(*code)
        } else if options.flags & mode::BACKTRACE_BARRIER != 0 {
            let run = |context: &Context, machine: &mut Machine, call: Invocation<'_>| {
                context.run(machine, call.arguments[0], call.this)
            };
            let barrier = self.new_native(machine, (BARRIER, 1), run, &[])?;
            machine.call(barrier, this, &[*code])
        } else {
            self.run(machine, *code, this)
        }
    }
}

fn starting_at(line: c_int, source: Cow<'_, str>) -> Cow<'_, str> {
    if line <= 1 {
        return source;
    }
    let text = source.strip_prefix('\u{FEFF}').unwrap_or(&source);
    // A hashbang is a comment only at the very start.
    let (comment, rest) = text.strip_prefix("#!").map_or(("", text), |rest| ("//", rest));
    ("\n".repeat(line as usize - 1) + comment + rest).into()
}

/// `{ value }`.
fn wrapped(machine: &mut Machine, value: Ref) -> Outcome<Ref> {
    let (object, key) = (machine.new_object(), key_of(machine, "value")?);
    machine.define(object, key, data_property(value, flag::ALL), true).map(|_| object)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_EvalThis2(
    context: &Context,
    this: JSValue,
    source: *const u8,
    length: usize,
    options: Option<&Options<'_>>,
) -> JSValue {
    let usual = Options { version: OPTIONS_VERSION, flags: 0, file: c"<unnamed>".into(), line: 1 };
    // SAFETY: C's promise.
    let (source, options) = (unsafe { array(source, length) }, options.unwrap_or(&usual));
    context.produce(|machine| context.eval(machine, this.get(), source, options))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_EvalThis(
    context: &Context,
    this: JSValue,
    source: *const u8,
    length: usize,
    file: CText<'_>,
    flags: c_int,
) -> JSValue {
    let options = Options { version: OPTIONS_VERSION, flags, file, line: 1 };
    // SAFETY: C's promise.
    unsafe { JS_EvalThis2(context, this, source, length, Some(&options)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_Eval2(
    context: &Context,
    source: *const u8,
    length: usize,
    options: Option<&Options<'_>>,
) -> JSValue {
    // SAFETY: C's promise.
    unsafe { JS_EvalThis2(context, JSValue::of(context.global), source, length, options) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_Eval(
    context: &Context,
    source: *const u8,
    length: usize,
    file: CText<'_>,
    flags: c_int,
) -> JSValue {
    // SAFETY: C's promise.
    unsafe { JS_EvalThis(context, JSValue::of(context.global), source, length, file, flags) }
}

#[unsafe(no_mangle)]
extern "C" fn JS_EvalFunction(context: &Context, code: JSValue) -> JSValue {
    let _code = context.consume(code);
    context.produce(|machine| {
        let code = context.operand(machine, code)?;
        context.run(machine, code, context.global)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_DetectModule(source: *const u8, length: usize) -> bool {
    // SAFETY: C's promise.
    let source = String::from_utf8_lossy(unsafe { array(source, length) });
    CompileOptions::module().check(&source) == Syntax::Valid
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetScriptOrModuleName(context: &Context, levels: c_int) -> Atom {
    let levels = levels.max(0) as usize;
    context.enter(|machine| {
        let calls = machine.calls(levels + 1);
        let Some(place) = calls.get(levels).and_then(|call| call.location()) else {
            return Ok(Atom::FAILURE);
        };
        Ok(context.runtime.atom(key_of(machine, place.file())?))
    })
}

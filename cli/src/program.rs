//! Compiling a program as what it is, and running it with the event loop.

use crate::options::Options;
use crate::report::Failure;
use crate::stored::Kind;
use crate::{compiled, deadline, event_loop, source};
use cairn::{CompileOptions, Context, Error, Exception, Promise, Result, Script, Value};
use cairn_host::shell::format::{self, Format, first_that_parses};
use cairn_host::shell::{Bytes, Text};
use cairn_host::shell::{Packages, commonjs, name};
use serde::{Deserialize, Serialize};
use std::ops::DerefMut;
use std::path::Path;

/// The reasons of the rejections that nothing has handled, and that have not been reported.
#[derive(Default)]
pub struct Rejections(pub Vec<Exception>);

pub struct Source {
    /// Its name as a script.
    pub name: String,
    /// Its name as a module.
    pub module_name: String,
    pub text: Text,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    Script,
    Module,
    CommonJs,
}

pub struct Program {
    pub script: Script,
    pub goal: Goal,
}

/// What a file has turned out to be.
pub enum Contents {
    Source(Source),
    Compiled(Bytes),
}

impl Source {
    /// One that is in no file.
    pub fn new(name: &str, text: Text) -> Source {
        Source { name: name.into(), module_name: name.into(), text }
    }

    /// `-` is standard input.
    pub fn read(cx: &mut Context, path: &Path) -> Result<Source, Failure> {
        match Contents::read(cx, path)? {
            Contents::Source(source) => Ok(source),
            Contents::Compiled(_) => {
                Err(Failure::unusable("read", path, Error::host("it is compiled already")))
            }
        }
    }

    /// A flag decides what the main program is, or else its name, or else its package. Failing those it is a script,
    /// unless it parses only as a module.
    pub fn compile_main(&self, cx: &mut Context, options: &Options) -> Result<Program> {
        if let Some(is_module) = options.is_module {
            return self.compile_as(
                cx,
                if is_module { Goal::Module } else { Goal::Script },
                options,
            );
        }
        let path = name::path(&self.module_name);
        // A manifest that cannot be read need not concern a program that imports nothing.
        let of_package =
            || path.is_absolute().then(|| Packages::of(cx).ok()?.format_of(&path).ok())?;
        let format = format::of_extension(self.name.as_ref()).or_else(of_package);
        self.compile_by(cx, format, options).map_err(|error| format::explain(&self.name, error))
    }

    /// A file that is included is there to define globals, so its package has no say.
    pub fn compile_included(&self, cx: &mut Context, options: &Options) -> Result<Program> {
        self.compile_by(cx, format::of_extension(self.name.as_ref()), options)
    }

    fn compile_by(
        &self,
        cx: &mut Context,
        format: Option<Format>,
        options: &Options,
    ) -> Result<Program> {
        let to = |goal| move |cx: &mut Context| self.compile_as(cx, goal, options);
        match format {
            Some(Format::Module) => to(Goal::Module)(cx),
            Some(Format::CommonJs) => to(Goal::CommonJs)(cx),
            Some(Format::UsuallyCommonJs) => {
                first_that_parses(cx, to(Goal::CommonJs), to(Goal::Module))
            }
            _ => first_that_parses(cx, to(Goal::Script), to(Goal::Module)),
        }
    }

    fn compile_as(&self, cx: &mut Context, goal: Goal, options: &Options) -> Result<Program> {
        let Source { name, module_name, text } = self;
        crate::profiler::aside(cx, crate::profiler::PARSING, |cx| {
            deadline::apply(cx)?;
            let dialect =
                CompileOptions::script().strict(options.strict).top_level_await(options.prints);
            let script = match goal {
                Goal::Script => cx.compile_with(name, text, &dialect),
                Goal::Module => cx.compile_module(module_name, text),
                Goal::CommonJs => commonjs::compile(cx, module_name, text),
            };
            Ok(Program { script: script?, goal })
        })
    }
}

impl Contents {
    /// `-` is standard input.
    pub fn read(cx: &mut Context, path: &Path) -> Result<Contents, Failure> {
        let is_input = path == "-";
        let name = if is_input { "<stdin>".into() } else { path.to_string_lossy().into_owned() };
        let bytes = if is_input {
            source::read_all(cx, std::io::stdin(), 0)
        } else {
            source::read_bytes(cx, path)
        };
        let bytes = bytes?.map_err(|error| Failure::unreadable(&name, error))?;
        if compiled::is_compiled(&bytes) {
            return Ok(Contents::Compiled(bytes));
        } else if Kind::Checkpoint.is_of(&bytes) {
            return Err(Failure::unusable(
                "run",
                name,
                Error::host("it is a checkpoint, for --resume"),
            ));
        }
        let module_name = if is_input { name.clone() } else { source::module_name(path) };
        Ok(Contents::Source(Source { name, module_name, text: bytes.decode(cx)? }))
    }
}

impl Program {
    /// Whether its value is a promise for the end of its top level.
    pub fn awaits(&self) -> bool {
        self.goal == Goal::Module || self.script.awaits()
    }

    /// Runs it to the end of its top level, and gives its value.
    pub fn run(self, mut cx: &mut Context) -> Result<Value, Failure> {
        deadline::apply(cx)?;
        if self.goal == Goal::CommonJs {
            commonjs::main(cx, &self.script)?.call::<()>(cx, ())?;
            Ok(Value::UNDEFINED)
        } else if self.awaits() {
            let evaluation = cx.run(&self.script)?;
            settle(&mut cx, &evaluation, |cx| turn(cx))
        } else {
            Ok(cx.run(&self.script)?)
        }
    }

    /// Readies a run of it that can pause.
    pub fn start(&self, cx: &mut Context) -> Result<()> {
        deadline::apply(cx)?;
        match self.goal {
            Goal::CommonJs => {
                commonjs::main(cx, &self.script).and_then(|main| cx.start_call(&main, ()))
            }
            _ => cx.start(&self.script),
        }
    }
}

/// Takes turns of the event loop until `promise` has settled.
pub fn settle<E: DerefMut<Target = Context>>(
    engine: &mut E,
    promise: &Promise,
    mut turn: impl FnMut(&mut E) -> Result<bool, Failure>,
) -> Result<Value, Failure> {
    let mut may_go_on = true;
    loop {
        match promise.result(engine) {
            Err(Error::Pending) if may_go_on => may_go_on = turn(engine)?,
            outcome => return Ok(outcome?),
        }
    }
}

/// Runs the event loop until nothing is left to wait for.
pub fn finish(cx: &mut Context) -> Result<(), Failure> {
    while turn(cx)? {}
    check_rejections(cx)
}

fn turn(cx: &mut Context) -> Result<bool, Failure> {
    check_rejections(cx)?;
    Ok(event_loop::turn(cx, false)?)
}

pub fn check_rejections(cx: &mut Context) -> Result<(), Failure> {
    cx.data::<Rejections>()
        .0
        .drain(..)
        .next()
        .map_or(Ok(()), |reason| Err(Failure::UnhandledRejection(reason)))
}

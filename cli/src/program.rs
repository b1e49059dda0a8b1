//! Compiling a program as what it is, and running it with the event loop.

use crate::event_loop;
use crate::modules::{commonjs, first_that_parses};
use crate::options::Options;
use crate::report::Failure;
use crate::shared::Shared;
use cairn::unstable::profile;
use cairn::unstable::shell::{self, Dialect};
use cairn::{Context, Error, Exception, Promise, Result, Script, Value};
use std::{fs, io};

/// The reasons of the rejections that nothing has handled, and that have not been reported.
pub static REJECTIONS: Shared<Vec<Exception>> = Shared::new(Vec::new());

pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Script,
    Module,
    CommonJs,
}

pub struct Program {
    pub script: Script,
    format: Format,
}

/// The name by which the loader knows a file, should something import it.
pub fn module_name(name: &str) -> String {
    fs::canonicalize(name).map_or(name.into(), |path| path.display().to_string())
}

impl Source {
    /// `-` is standard input.
    pub fn read(path: &str) -> Result<Source, Failure> {
        let (name, text) = match path {
            "-" => ("<stdin>", io::read_to_string(io::stdin())),
            _ => (path, fs::read_to_string(path)),
        };
        Ok(Source {
            name: name.into(),
            text: text.map_err(|error| Failure::unreadable(name, error))?,
        })
    }

    /// Without a `format`, its name decides, or else it is a script unless it parses only as a module.
    pub fn compile(
        &self,
        cx: &mut Context,
        format: Option<Format>,
        options: &Options,
    ) -> Result<Program> {
        let Source { name, text } = self;
        let compile = |cx: &mut Context, format| {
            profile::aside(cx, crate::profiler::PARSING, |cx| {
                event_loop::limit_time(cx)?;
                let dialect =
                    Dialect { is_strict: options.strict, may_await: options.print.is_some() };
                let script = match format {
                    Format::Script => shell::compile(cx, name, text, dialect),
                    Format::Module => cx.compile_module(&module_name(name), text),
                    Format::CommonJs => commonjs::compile(cx, &module_name(name), text),
                };
                Ok(Program { script: script?, format })
            })
        };
        match (format, name.rsplit_once('.').map(|parts| parts.1)) {
            (Some(format), _) => compile(cx, format),
            (_, Some("mjs")) => compile(cx, Format::Module),
            (_, Some("cjs")) => compile(cx, Format::CommonJs),
            _ => first_that_parses(
                cx,
                |cx| compile(cx, Format::Script),
                |cx| compile(cx, Format::Module),
            ),
        }
    }
}

impl Program {
    /// Runs it to the end of its top level, and gives its value.
    pub fn run(self, cx: &mut Context) -> Result<Value, Failure> {
        event_loop::limit_time(cx)?;
        if self.format == Format::CommonJs {
            commonjs::run_main(cx, self.script)?;
            Ok(Value::UNDEFINED)
        } else if self.format == Format::Module || shell::awaits(&self.script) {
            let evaluation = cx.run(&self.script)?;
            settle(cx, &evaluation)
        } else {
            Ok(cx.run(&self.script)?)
        }
    }
}

/// Runs the event loop until `promise` has settled.
fn settle(cx: &mut Context, promise: &Promise) -> Result<Value, Failure> {
    let mut may_go_on = true;
    loop {
        match promise.result(cx) {
            Err(Error::Pending) if may_go_on => may_go_on = turn(cx)?,
            outcome => return Ok(outcome?),
        }
    }
}

/// Runs the event loop until nothing is left to wait for.
pub fn finish(cx: &mut Context) -> Result<(), Failure> {
    while turn(cx)? {}
    check_rejections()
}

fn turn(cx: &mut Context) -> Result<bool, Failure> {
    check_rejections()?;
    Ok(event_loop::turn(cx, false)?)
}

fn check_rejections() -> Result<(), Failure> {
    REJECTIONS
        .lock()
        .drain(..)
        .next()
        .map_or(Ok(()), |reason| Err(Failure::UnhandledRejection(reason)))
}

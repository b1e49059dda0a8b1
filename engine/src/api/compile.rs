//! The ways to compile a source, and what a REPL needs around them.

use super::{Context, Error, Object, Result, Script};
use crate::module::Origin;
use cairn_syntax::{Goal, Source};
use std::sync::Arc;

/// What is put after a function's body.
pub(super) const BODY_ENDING: &str = "\n})";

/// What [`Context::compile_with`] takes its source for.
///
/// ```
/// # use cairn::{CompileOptions, Engine, Function};
/// # let mut engine = Engine::new();
/// let options = CompileOptions::function("a, b").strict(true);
/// let script = engine.compile_with("sum.js", "return a + b", &options)?;
/// assert_eq!(engine.run::<Function>(&script)?.call::<i32>(&mut engine, (40, 2))?, 42);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CompileOptions {
    form: Form,
    pub(super) is_strict: bool,
    may_await: bool,
}

#[derive(Clone, Debug)]
enum Form {
    Script,
    Module,
    /// With its parameters.
    FunctionBody(String),
}

/// How a source parses. See [`CompileOptions::check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// It can be compiled.
    Valid,
    /// More lines could make it valid.
    Unfinished,
    /// Nothing that follows could.
    Invalid,
}

impl CompileOptions {
    /// A global script.
    pub fn script() -> CompileOptions {
        CompileOptions { form: Form::Script, is_strict: false, may_await: false }
    }

    /// A module.
    pub fn module() -> CompileOptions {
        CompileOptions { form: Form::Module, ..CompileOptions::script() }
    }

    /// The body of a function with these parameters, such as `"exports, require"`. The script's value is the function,
    /// and places in it are counted from the start of the body.
    pub fn function(parameters: &str) -> CompileOptions {
        CompileOptions { form: Form::FunctionBody(parameters.into()), ..CompileOptions::script() }
    }

    /// Makes it strict without its saying so.
    pub fn strict(self, is_strict: bool) -> CompileOptions {
        CompileOptions { is_strict, ..self }
    }

    /// Lets a global script `await` at its top level, as in a REPL. See [`Script::awaits`].
    pub fn top_level_await(self, may_await: bool) -> CompileOptions {
        CompileOptions { may_await, ..self }
    }

    /// Tells whether a REPL should read another line. It needs no engine, and so is under no limit.
    pub fn check(&self, source: &str) -> Syntax {
        let options = cairn_syntax::Options { strict: self.is_strict, ..self.goal().into() };
        match cairn_syntax::parse(self.source("", source), options) {
            Ok(_) => Syntax::Valid,
            Err(error) if error.incomplete => Syntax::Unfinished,
            Err(_) => Syntax::Invalid,
        }
    }

    pub(super) fn goal(&self) -> Goal {
        match self.form {
            Form::Module => Goal::Module,
            Form::Script if self.may_await => Goal::AsyncScript,
            _ => Goal::Script,
        }
    }

    pub(super) fn source(&self, name: &str, text: &str) -> Arc<Source> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        let Form::FunctionBody(parameters) = &self.form else { return Source::new(name, text) };
        let head = format!("(function ({parameters}) {{");
        // A hashbang is a comment only at the very start.
        let (comment, body) = text.strip_prefix("#!").map_or(("", text), |rest| ("//", rest));
        let text = format!("{head}{comment}{body}{BODY_ENDING}");
        Source::with_preamble(name, &*text, head.encode_utf16().count() as u32)
    }
}

impl Script {
    /// Whether it awaits at its top level. Running such a global script gives a promise of its value.
    pub fn awaits(&self) -> bool {
        let tables = self.0.tables();
        tables.module().map_or(tables[tables.root()].is_async, |module| module.has_top_level_await)
    }
}

impl Context {
    /// Like [`compile`](Self::compile), for any form of source.
    pub fn compile_with(
        &mut self,
        name: &str,
        source: &str,
        options: &CompileOptions,
    ) -> Result<Script> {
        /// The text is copied once to be wrapped, and once as UTF-16.
        const COPIES: usize = 3;
        self.enter(|cx, _| {
            cx.allocate(|vm| Ok(vm.reserve(source.len().saturating_mul(COPIES))?))?;
            let (source, goal) = (options.source(name, source), options.goal());
            let parsed =
                cx.allocate(|vm| vm.try_parse(source.clone(), goal.clone(), options.is_strict))?;
            parsed.map(Script).map_err(|error| {
                let thrown =
                    Origin { source, offset: error.offset }.syntax_error(cx.vm(), error.message);
                cx.failure(thrown)
            })
        })
    }

    /// The namespace of a compiled module. It is loaded and linked if need be, but only [`run`](Self::run) gives its
    /// exports their values.
    pub fn namespace(&mut self, module: &Script) -> Result<Object> {
        if !module.is_module() {
            return Err(Error::type_error(format!("'{}' is not a module", module.name())));
        }
        self.enter(|cx, _| {
            let module = module.module(cx.vm());
            let _alive = cx.root(module.internal());
            if cx.attempt(|vm| module.link(vm))?.is_some() {
                return Err(Error::Pending);
            }
            let namespace = cx.attempt(|vm| module.namespace(vm))?;
            Ok(Object(cx.root(namespace)))
        })
    }

    /// Removes those of a failed script's global `let`, `const` and `class` names that it never initialised. By the
    /// standard they could never be used or declared again, which a REPL cannot have.
    pub fn forget_uninitialized(&mut self, script: &Script) {
        let (vm, tables) = (self.vm(), script.0.tables());
        let lexicals = vm.realm().lexicals;
        for lexical in &tables.top_level().lexicals {
            let key = vm.key(&tables[lexical.name].to_string());
            let slot = lexicals.shape().find(key).map(|found| found.0);
            if let Some(slot) = slot.filter(|&slot| lexicals.slot(slot).is_hole()) {
                lexicals.remove_property(vm, key, slot);
                vm.invalidate();
            }
        }
    }
}

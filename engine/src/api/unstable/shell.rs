//! What a command line needs to run programs and a REPL.

use crate::api::raw::{Attributes, Job, Lazy, Property, Record};
use crate::api::{Context, Function, IntoJs, Object, Result, Script, Value};
use crate::builtins::atomics;
use crate::module::Origin;
use cairn_syntax::{Goal, Source};
use std::sync::Arc;

/// What [`compile`] takes its source for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    /// It is strict without saying so.
    pub is_strict: bool,
    /// It may `await` at its top level. See [`awaits`].
    pub may_await: bool,
}

/// Parses a global script.
pub fn compile(cx: &mut Context, name: &str, text: &str, dialect: Dialect) -> Result<Script> {
    let source = Source::new(name, text.strip_prefix('\u{FEFF}').unwrap_or(text));
    let goal = if dialect.may_await { Goal::AsyncScript } else { Goal::Script };
    parse(cx, source, goal, dialect.is_strict)
}

/// Whether it awaits at its top level. Running it then gives a promise of its value.
pub fn awaits(script: &Script) -> bool {
    script.0.tables()[script.0.tables().root()].is_async
}

/// Parses the body of a function. The script's value is the function, and positions in it are those in `body`.
pub fn compile_function(
    cx: &mut Context,
    name: &str,
    parameters: &str,
    body: &str,
) -> Result<Script> {
    let head = format!("(function ({parameters}) {{");
    let body = body.strip_prefix('\u{FEFF}').unwrap_or(body);
    // A hashbang is a comment only at the very start.
    let (comment, body) = body.strip_prefix("#!").map_or(("", body), |rest| ("//", rest));
    let text = format!("{head}{comment}{body}\n}})");
    parse(cx, Source::with_preamble(name, &*text, head.len() as u32), Goal::Script, false)
}

fn parse(cx: &mut Context, source: Arc<Source>, goal: Goal, strict: bool) -> Result<Script> {
    cx.enter(|cx, _| {
        let parsed = cx.allocate(|vm| vm.try_parse(source.clone(), goal.clone(), strict))?;
        parsed.map(Script).map_err(|error| {
            let thrown =
                Origin { source, offset: error.offset }.syntax_error(cx.vm(), error.message);
            cx.failure(thrown)
        })
    })
}

/// How a REPL's input parses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// It can be run.
    Valid,
    /// More lines could make it valid.
    Unfinished,
    /// Nothing that follows could.
    Invalid,
}

/// Checks `text` as a module, or else as a script that may await.
pub fn check(text: &str, is_module: bool) -> Syntax {
    let goal = if is_module { Goal::Module } else { Goal::AsyncScript };
    match cairn_syntax::parse(Source::new("", text), goal.into()) {
        Ok(_) => Syntax::Valid,
        Err(error) if error.incomplete => Syntax::Unfinished,
        Err(_) => Syntax::Invalid,
    }
}

/// Removes those of a failed script's `let`, `const` and `class` names that it never initialised, so that they can be
/// declared again.
pub fn forget_uninitialized(cx: &mut Context, script: &Script) {
    let (vm, tables) = (cx.vm(), script.0.tables());
    let lexicals = vm.realm().lexicals;
    for lexical in &tables.top_level().lexicals {
        let key = vm.key(&tables[lexical.name].to_string());
        let slot = lexicals.shape().find(key).map(|found| found.0);
        if let Some(slot) = slot.filter(|&slot| lexicals.slots()[slot].get().is_hole()) {
            lexicals.remove_property(vm, key, slot);
            vm.invalidate();
        }
    }
}

/// The namespace of a module that has been run.
pub fn namespace(cx: &mut Context, module: &Script) -> Result<Object> {
    let namespace = cx.attempt(|vm| module.module(vm).namespace(vm))?;
    Ok(Object(cx.root(namespace)))
}

/// Adds a data property that is not enumerable, and whose value is made when something first looks at it. The object
/// is ordinary, and has no such property yet.
pub fn define_lazy<R: IntoJs>(
    cx: &mut Context,
    object: &Object,
    name: &str,
    make: impl Fn(&mut Context) -> Result<R> + Send + 'static,
) -> Result<()> {
    let make = Function::new(cx, "", move |cx, ()| make(cx));
    let (object, make, vm) = (object.raw(cx)?, cx.unroot(&make)?, cx.vm());
    let (key, lazy) = (vm.key(name), Record::new(vm, Lazy(make)).internal());
    let property = Property::new(lazy, Attributes::HIDDEN | Attributes::DEFERRED);
    cx.attempt(|vm| {
        vm.materialize(object);
        vm.store_own(object, key, property)
    })
}

/// Queues a call among the promise jobs. What it throws fails the operation that runs them.
pub fn enqueue(cx: &mut Context, job: &Function) -> Result<()> {
    let callee = cx.unroot(job)?;
    cx.vm().enqueue(Job::Call { callee, argument: Default::default() });
    Ok(())
}

/// Settles each `Atomics.waitAsync` that is over, and runs the jobs. Returns whether others are still under way.
pub fn settle_async_waiters(cx: &mut Context) -> Result<bool> {
    cx.operate::<()>(|cx| cx.attempt(atomics::settle_async_waiters).map(Value::from))?;
    Ok(atomics::has_async_waiters(cx.vm()))
}

/// Takes back a cancel that has found no script to stop.
pub fn withdraw_cancel(cx: &mut Context) {
    cx.vm().stop.cancel.store(false, std::sync::atomic::Ordering::Relaxed);
}

/// ToNumber.
pub fn to_number(cx: &mut Context, value: &Value) -> Result<f64> {
    let value = cx.unroot(value)?;
    cx.enter(|cx, _| cx.attempt(|vm| vm.to_number(value)))
}

/// How many collections there have been.
pub fn collections(cx: &mut Context) -> u64 {
    cx.vm().collections
}

/// Drops the promise jobs that a failed operation has left behind.
pub fn discard_jobs(cx: &mut Context) {
    cx.vm().clear_jobs();
}

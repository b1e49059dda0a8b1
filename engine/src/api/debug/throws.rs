//! Noting where values are thrown, and stopping there.

use super::frame::frames_from;
use super::session::{self, Reason, Session, Settings, is_users};
use crate::api::raw::{self, Fate, Instance, JsResult, Native, State, Trace, Vm};
use crate::api::{Context, Location, Value};

/// A choice among throws, by whether a script is expected to catch them. A call of a promise's `reject` counts as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Throws {
    /// Not one.
    None,
    /// Those that a `catch` or a promise's handler waits for.
    Caught,
    /// The others.
    Uncaught,
    /// Every one.
    All,
}

impl Throws {
    fn include(self, is_caught: bool) -> bool {
        self == Throws::All || self == if is_caught { Throws::Caught } else { Throws::Uncaught }
    }
}

/// What was thrown last, and from where. Without a debugger, only what is no error is noted.
#[derive(Default, Trace)]
#[trace(name = "LastThrow")]
struct LastThrow(Option<(raw::Value, raw::CallSite)>);

impl State for LastThrow {}

/// Gives an [`Exception::location`](crate::Exception::location) also to what is thrown and is no error, such as a string.
/// The last such value is then kept alive.
pub fn track_throws(cx: &mut Context) {
    cx.vm().limits.on_throw.get_or_insert(|vm, value| {
        if value.downcast::<raw::ErrorData>().is_none() {
            note(vm, value);
        }
    });
}

/// What the script is throwing, when it has stopped for a [`Reason::Throw`].
pub fn thrown_value(cx: &mut Context) -> Value {
    let value = cx.vm().state::<LastThrow>().0.map(|throw| throw.0);
    cx.root(value.unwrap_or_default())
}

/// Where `value` was thrown, if it is no error and was the last such value.
pub(in crate::api) fn throw_location(vm: &mut Vm, value: raw::Value) -> Option<Location> {
    vm.limits.on_throw.filter(|_| value.downcast::<raw::ErrorData>().is_none())?;
    let (_, site) = vm.state::<LastThrow>().0.filter(|throw| throw.0 == value)?;
    Some(Location::new(site.code()?.script()?.tables().source().clone(), site.source_offset()?))
}

fn is_throw_statement(site: &raw::CallSite) -> bool {
    let place = site.code().and_then(|code| code.script()).zip(site.source_offset());
    place.is_some_and(|(script, offset)| {
        let unit = |at| script.tables().source().text.get(offset as usize + at);
        (0..).zip(*b"throw").all(|(at, letter)| unit(at) == Some(letter.into()))
    })
}

/// Gives the call that throws, unless it only passes on what was thrown before. `value` is then kept alive.
fn note(vm: &mut Vm, value: raw::Value) -> Option<raw::CallSite> {
    let site = vm.call_sites().find(|site| site.code().is_some())?;
    let last = &mut vm.state::<LastThrow>().0;
    // A `finally` block, a loop over an iterator, an `await` and a built-in throw again what passes through them.
    if last.is_some_and(|throw| throw.0 == value) && !is_throw_statement(&site) {
        return None;
    }
    Some(last.insert((value, site)).1)
}

pub(super) fn at_throw(vm: &mut Vm, value: raw::Value) {
    let session = vm.state::<Session>();
    if session.is_held {
        return;
    }
    let Settings { stopping_throws, reported_throws, .. } = session.settings;
    // The exception may end the step's frame.
    vm.limits.single_step |= session.stepping.is_some();
    if !stopping_throws.include(true) && !reported_throws.include(true) && vm.is_plainly_caught() {
        return;
    }
    if let Some(fate) = note(vm, value).and_then(|site| fate_if_wanted(vm, &site, None)) {
        let outcome = tell(vm, value, fate);
        // A termination stays, and the next check finds it.
        if outcome.is_err_and(|thrown| vm.catch(thrown).is_err()) {
            vm.expire_countdown();
        }
    }
}

pub(super) fn before_rejection(
    vm: &mut Vm,
    promise: Instance<raw::Promise>,
    reason: raw::Value,
) -> JsResult<()> {
    /// The native that rejects holds bare values, which only a call through `Vm::call` keeps alive.
    static TELL: Native = Native::new("$tellDebugger", 2, |vm, call| {
        let catcher = Some(vm.arg(call, 1)).filter(|catcher| !catcher.is_undefined());
        tell(vm, vm.arg(call, 0), Fate { catcher, is_rejection: true })
            .map(|()| raw::Value::UNDEFINED)
    });
    if vm.state::<Session>().is_held {
        return Ok(());
    }
    let Some(fate) = note(vm, reason).and_then(|site| fate_if_wanted(vm, &site, Some(promise)))
    else {
        return Ok(());
    };
    let tell = vm.new_native(&TELL, raw::Value::UNDEFINED);
    vm.call(tell.into(), raw::Value::UNDEFINED, &[reason, fate.catcher.unwrap_or_default()])
        .map(drop)
}

/// `None` if the debugger does not want to know of this throw.
fn fate_if_wanted(
    vm: &mut Vm,
    site: &raw::CallSite,
    promise: Option<Instance<raw::Promise>>,
) -> Option<Fate> {
    let settings = vm.state::<Session>().settings;
    let choices = [settings.stopping_throws, settings.reported_throws];
    let fate = (choices != [Throws::None; 2]).then(|| vm.foretell(promise))?;
    if !choices.iter().any(|choice| choice.include(fate.catcher.is_some())) {
        return None;
    }
    let mut is_skipped =
        |callee: raw::Value| callee.as_function().is_some_and(|it| !is_users(vm, it.code()));
    let is_internal = is_skipped(site.callee) && fate.catcher.is_some_and(is_skipped);
    (!is_internal).then_some(fate)
}

fn tell(vm: &mut Vm, value: raw::Value, Fate { catcher, is_rejection }: Fate) -> JsResult<()> {
    let (settings, is_caught) = (vm.state::<Session>().settings, catcher.is_some());
    if settings.reported_throws.include(is_caught) {
        session::ask(vm, |debugger, cx| {
            debugger.thrown(cx.root(value), frames_from(cx, None));
            Ok(())
        })?;
    }
    if settings.stopping_throws.include(is_caught) {
        session::stop(vm, Reason::Throw { is_caught, is_rejection }, None)?;
    }
    Ok(())
}

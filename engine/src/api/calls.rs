//! The calls of async and suspending host functions that have yet to be settled.
//!
//! Each is a record in the heap, apart from its future. So a snapshot can hold the call, and the host that restores it can
//! settle it or make it again.

use super::raw::{self, Call, Instance, Record, Str, Survivors, Trace};
use super::run::Stage;
use super::{Context, Error, FromJs, Function, IntoJs, Object, Promise, Realm, Resolver};
use super::{Rest, Result, Value, loader};
use crate::module::Format;
use crate::snapshot::Saved;
use futures_util::future::AbortHandle;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Trace, Saved)]
pub enum Request {
    Function {
        callee: raw::Value,
        this: raw::Value,
        arguments: raw::Object,
    },
    /// A module that the loader takes time to get.
    Module(Str, Format),
}

#[derive(Trace, Saved)]
#[trace(name = "HostCall")]
pub struct HostCall {
    id: u64,
    request: Request,
    /// `None` if the frames are waiting.
    promise: Option<Instance<raw::Promise>>,
    /// Where its result is made.
    realm: Record<raw::Realm>,
    /// Stopping this realm drops the call.
    caller: Record<raw::Realm>,
    /// The calls that led to it, for an error that is made when they have returned.
    backtrace: raw::Value,
}

struct Entry {
    /// A `HostCall`.
    call: Value,
    /// A restored call has no future until it is made again.
    future: Option<AbortHandle>,
    is_private: bool,
}

impl Entry {
    fn record(&self) -> Record<HostCall> {
        Record::from_internal(self.call.raw).expect("it is a call")
    }
}

#[derive(Default)]
pub(super) struct Calls {
    pending: FxHashMap<u64, Entry>,
    pub last_id: u64,
    /// That of the host function which is being called.
    current: Option<u64>,
    /// The next call of a host function is this one, made again.
    pub retried: Option<u64>,
}

impl Calls {
    pub fn has(&self, id: u64) -> bool {
        self.pending.contains_key(&id)
    }

    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn forget(&mut self, id: u64) {
        self.pending.remove(&id);
    }

    /// It takes the place of any earlier future.
    pub fn note_future(&mut self, id: u64, future: AbortHandle) {
        match self.pending.get_mut(&id) {
            Some(entry) => entry.future.replace(future).iter().for_each(AbortHandle::abort),
            None => future.abort(),
        }
    }

    pub fn retain(&mut self, survivors: &Survivors) {
        self.pending.retain(|_, entry| survivors.have_realm(entry.record().caller));
    }

    /// The oldest first, without the private ones.
    pub fn records(&self) -> Vec<Record<HostCall>> {
        let public = self.pending.values().filter(|entry| !entry.is_private);
        let mut records = Vec::from_iter(public.map(Entry::record));
        records.sort_unstable_by_key(|call| call.id);
        records
    }
}

fn add(cx: &mut Context, call: Record<HostCall>) {
    let entry = Entry { call: cx.root(call.internal()), future: None, is_private: false };
    cx.host().calls.pending.insert(call.id, entry);
}

/// Gives its identifier.
pub(super) fn begin(
    cx: &mut Context,
    request: Request,
    promise: Option<Instance<raw::Promise>>,
    caller: Record<raw::Realm>,
) -> u64 {
    cx.host().calls.last_id += 1;
    let (id, vm) = (cx.host().calls.last_id, cx.vm());
    let (realm, backtrace) = (vm.realm(), vm.capture_backtrace(None));
    let call = Record::new(vm, HostCall { id, request, promise, realm, caller, backtrace });
    add(cx, call);
    id
}

/// The same, for the running host function.
pub(super) fn begin_for_function(
    cx: &mut Context,
    call: Call,
    promise: Option<Instance<raw::Promise>>,
) -> u64 {
    let vm = cx.vm();
    // Several realms may have been given the same function, so its own realm does not tell whose call this is.
    let caller = vm.call_sites().find_map(|site| site.code()).map_or(vm.realm(), |code| code.realm);
    let (callee, this, shape) = (vm.callee(call).into(), vm.this(call), vm.realm().array_shape);
    let (heap, arguments) = vm.heap_and_rest(call, 0);
    let arguments = raw::Object::new_array(heap, shape, arguments);
    begin(cx, Request::Function { callee, this, arguments }, promise, caller)
}

/// The identifier of the running async function's call, and what it is to return.
pub(super) fn begin_async(cx: &mut Context, call: Call) -> (u64, Value) {
    if let Some(id) = cx.host().calls.retried.take() {
        return (id, Value::UNDEFINED);
    }
    let promise = cx.vm().new_promise();
    (begin_for_function(cx, call, Some(promise)), cx.root(promise))
}

/// Runs the body of a host function, for the call `id`.
pub(super) fn within<T>(cx: &mut Context, id: u64, body: impl FnOnce(&mut Context) -> T) -> T {
    let outer = cx.host().calls.current.replace(id);
    let result = body(cx);
    cx.host().calls.current = outer;
    result
}

/// Gives the script the outcome of `convert`. It does nothing if the call is no longer pending.
pub(super) fn settle(
    cx: &mut Context,
    id: u64,
    convert: impl FnOnce(&mut Context) -> Result<Value>,
) -> Result<()> {
    let Some(entry) = cx.host().calls.pending.remove(&id) else { return Ok(()) };
    entry.future.iter().for_each(AbortHandle::abort);
    let call = entry.record();
    let resolver = call.promise.map(|promise| Resolver(Promise(Object(cx.root(promise)))));
    Realm(cx.root(call.realm.internal())).enter(cx, |cx| {
        match (resolver, convert(cx).and_then(|value| cx.unroot(&value).map(|_| value))) {
            (Some(resolver), Ok(value)) => return resolver.resolve(cx, value),
            (Some(resolver), Err(error)) => {
                let error = error.with_backtrace(cx, call.backtrace);
                return resolver.reject(cx, error);
            }
            (None, Ok(value)) => cx.unblock(Ok(value)),
            (None, Err(error)) => {
                let thrown = error.throw(cx);
                let exception = cx.attempt(|vm| vm.catch(thrown))?;
                let exception = cx.root(exception);
                cx.unblock(Err(exception));
            }
        }
        Ok(())
    })
}

/// Drops the calls that there are, and takes these from a snapshot. The loader is asked again for the modules among them.
pub(super) fn replace(cx: &mut Context, calls: &[Record<HostCall>], last_id: u64) -> Result<()> {
    (cx.host().calls, cx.host().futures) = (Calls { last_id, ..Calls::default() }, None);
    calls.iter().for_each(|&call| add(cx, call));
    let module = |call: &Record<HostCall>| match call.request {
        Request::Module(name, format) => {
            Some((Realm(cx.root(call.realm.internal())), call.id, name.to_string(), format))
        }
        Request::Function { .. } => None,
    };
    for (realm, id, name, format) in Vec::from_iter(calls.iter().filter_map(module)) {
        realm.enter(cx, |cx| {
            loader::load_again(cx, id, &name, format);
            Ok(())
        })?;
    }
    Ok(())
}

impl Error {
    /// Makes the object for an error that has none yet, as though it were thrown where `backtrace` was captured.
    fn with_backtrace(self, cx: &mut Context, backtrace: raw::Value) -> Error {
        let is_new = match &self {
            Error::Exception(exception) => exception.value().is_none(),
            other => matches!(other, Error::Conversion(_)),
        };
        if !is_new {
            return self;
        }
        let thrown = self.throw(cx);
        let vm = cx.vm();
        let thrown = match vm.catch(thrown).map(raw::Value::as_object) {
            Ok(Some(error)) => {
                vm.set_stack(error, backtrace);
                vm.throw(error)
            }
            _ => thrown,
        };
        cx.failure(thrown)
    }
}

/// A call of an [async](Function::new_async) or [suspending](Function::new_suspending) host function that has not been
/// settled. See [`Context::pending_calls`].
///
/// Once the call has been settled or dropped, the methods that would settle it or make it again do nothing.
#[derive(Clone, Debug)]
pub struct PendingCall {
    id: u64,
    name: String,
    callee: Function,
    this: Value,
    arguments: Object,
}

impl PendingCall {
    /// It is unique in its engine, and stays the same in a snapshot. See [`Context::call_id`].
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The name that the function was made with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Converts the array of its arguments, as to a `Vec`.
    pub fn arguments<T: FromJs>(&self, cx: &mut Context) -> Result<T> {
        self.arguments.to(cx)
    }

    /// Gives the script this result. Any future that the call has is dropped.
    pub fn resolve(&self, cx: &mut Context, result: impl IntoJs) -> Result<()> {
        cx.unroot(&self.callee)?;
        cx.enter(|cx, _| settle(cx, self.id, |cx| result.into_js(cx)))
    }

    /// Like [`resolve`](Self::resolve), with an error for the script to catch.
    pub fn reject(&self, cx: &mut Context, error: Error) -> Result<()> {
        cx.unroot(&self.callee)?;
        cx.enter(|cx, _| settle(cx, self.id, |_| Err(error)))
    }

    /// Calls the host function again with the same arguments and identifier. Its new future settles the call.
    pub fn retry(&self, cx: &mut Context) -> Result<()> {
        let arguments = Rest(self.arguments.to::<Vec<Value>>(cx)?);
        if !cx.host().calls.has(self.id) {
            return Ok(());
        }
        cx.host().calls.retried = Some(self.id);
        let outcome = self.callee.call_on(cx, &self.this, arguments);
        cx.host().calls.retried = None;
        match outcome {
            Err(error @ Error::Exception(_)) => self.reject(cx, error),
            outcome => outcome,
        }
    }
}

impl Context {
    /// The calls of async and suspending host functions that scripts are waiting for, the oldest first. Those that have come
    /// from a [snapshot](super::Engine::restore) have no futures, so the host must settle them or make them again.
    pub fn pending_calls(&mut self) -> Vec<PendingCall> {
        let records = self.host().calls.records();
        let describe = |call: Record<HostCall>| {
            let Request::Function { callee, this, arguments } = call.request else { return None };
            let name = super::function::HostFunction::of(callee.as_native()?).name.to_string();
            let [callee, this, arguments] =
                [callee, this, arguments.into()].map(|it| self.root(it));
            let (callee, arguments) = (Function(Object(callee)), Object(arguments));
            Some(PendingCall { id: call.id, name, callee, this, arguments })
        };
        records.into_iter().filter_map(describe).collect()
    }

    /// In the body of an async or suspending host function, the [identifier](PendingCall::id) of its call. It is the same
    /// when the call is [made again](PendingCall::retry), so it can keep outside work from being done twice.
    pub fn call_id(&mut self) -> Option<u64> {
        self.host().calls.current
    }

    /// In the body of an async host function: leaves its call out of [`pending_calls`](Self::pending_calls) and of
    /// snapshots. It is for a call that a library makes for itself, and that its [hooks](super::SnapshotHooks) make anew.
    pub fn keep_call_private(&mut self) {
        let Calls { pending, current, .. } = &mut self.host().calls;
        let entry = current.and_then(|id| pending.get_mut(&id));
        entry.into_iter().for_each(|entry| entry.is_private = entry.record().promise.is_some());
    }

    /// Has the frames that wait in a host function go on.
    fn unblock(&mut self, outcome: Result<Value, Value>) {
        if let Some(run) =
            self.host().run.as_mut().filter(|run| matches!(run.stage, Stage::Blocked))
        {
            run.stage = Stage::Frames(outcome);
        }
    }
}

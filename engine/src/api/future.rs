//! Async host functions, and runs as futures. Nothing here knows an executor: the engine polls the host's futures from
//! its own.

use super::alarm::Alarm;
use super::arguments::Window;
use super::function::HOST_FUNCTION;
use super::raw::{self, Record, Survivors, Trace, Vm};
use super::run::{Ending, Stage};
use super::{
    CompileOptions, Context, Engine, Error, FromArgs, FromJs, Function, IntoArgs, IntoJs, Object,
    Progress, Promise, Realm, Resolver, Result, Script, Value,
};
use crate::module::{Format, Loaded, Module};
use futures_util::stream::{FuturesUnordered, StreamExt};
use std::pin::Pin;
use std::task::{self, Poll};

/// The fuel after which a run lets its executor's other tasks have a turn: about a millisecond's worth.
const TURN: u64 = 50_000;

pub(super) type Futures = FuturesUnordered<PendingCall>;
type Convert = Box<dyn FnOnce(&mut Context) -> Result<Value> + Send>;

/// The future of an async host function, and the realm that is waiting for it.
pub(super) struct PendingCall {
    future: Pin<Box<dyn Future<Output = Settlement> + Send>>,
    caller: Value,
}

impl Future for PendingCall {
    type Output = Settlement;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Settlement> {
        self.future.as_mut().poll(task)
    }
}

/// What a host function's future has given, on its way to the script.
pub(super) struct Settlement {
    convert: Convert,
    realm: Realm,
    /// `None` if the frames are waiting.
    resolver: Option<Resolver>,
    /// The calls that led to the host function, for an error that is made when they have returned.
    backtrace: Value,
    _weight: Value,
}

/// Counts a pending future toward the memory limit.
#[derive(Trace)]
#[trace(name = "FutureWeight", outside_bytes = |it: &Weight| it.0)]
struct Weight(usize);

/// The heap counts the outside bytes only of what it has to drop.
impl Drop for Weight {
    fn drop(&mut self) {}
}

impl Settlement {
    pub fn apply(self, cx: &mut Context) -> Result<()> {
        self.realm.enter(cx, |cx| {
            let outcome = (self.convert)(cx).and_then(|value| cx.unroot(&value).map(|_| value));
            match (self.resolver, outcome) {
                (Some(resolver), Ok(value)) => return resolver.resolve(cx, value),
                (Some(resolver), Err(error)) => {
                    let error = error.with_backtrace(cx, &self.backtrace);
                    return resolver.reject(cx, error);
                }
                (None, Ok(value)) => cx.run_state().stage = Stage::Frames(Ok(value)),
                (None, Err(error)) => {
                    let thrown = error.throw(cx);
                    let exception = cx.attempt(|vm| vm.catch(thrown))?;
                    cx.run_state().stage = Stage::Frames(Err(cx.root(exception)));
                }
            }
            Ok(())
        })
    }
}

impl Error {
    /// Makes the object for an error that has none yet, as though it were thrown where `backtrace` was captured.
    fn with_backtrace(self, cx: &mut Context, backtrace: &Value) -> Error {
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
                vm.set_stack(error, backtrace.raw);
                vm.throw(error)
            }
            _ => thrown,
        };
        cx.failure(thrown)
    }
}

/// Starts the future of the running host function.
fn spawn_call<R: IntoJs + Send + 'static>(
    cx: &mut Context,
    future: impl Future<Output = Result<R>> + Send + 'static,
    resolver: Option<Resolver>,
) {
    // Several realms may have been given the same function, so its own realm does not tell whose call this is.
    let vm = cx.vm();
    let caller = vm.call_sites().find_map(|site| site.code()).map_or(vm.realm(), |code| code.realm);
    spawn(cx, caller, future, resolver, |result, cx| result?.into_js(cx));
}

/// `convert` makes the result from what `future` gives, in the current realm. Stopping `caller` drops them both.
pub(super) fn spawn<T: Send + 'static>(
    cx: &mut Context,
    caller: Record<raw::Realm>,
    future: impl Future<Output = T> + Send + 'static,
    resolver: Option<Resolver>,
    convert: impl FnOnce(T, &mut Context) -> Result<Value> + Send + 'static,
) {
    let (realm, caller) = (Realm::current(cx), cx.root(caller.internal()));
    let weight = Weight(2 * size_of_val(&future) + 4 * size_of::<Settlement>());
    let _weight = cx.create(|vm| Record::new(vm, weight).internal());
    let backtrace = cx.create(|vm| vm.capture_backtrace(None));
    let future = Box::pin(async move {
        let outcome = future.await;
        let convert = Box::new(|cx: &mut Context| convert(outcome, cx));
        Settlement { convert, realm, resolver, backtrace, _weight }
    });
    cx.host().futures.get_or_insert_default().push(PendingCall { future, caller });
}

/// Drops the futures of the realms that have been stopped.
pub(super) fn retain(cx: &mut Context, survivors: &Survivors) {
    let Some(futures) = cx.host().futures.take() else { return };
    let survives = |call: &PendingCall| {
        Record::from_internal(call.caller.raw).is_some_and(|realm| survivors.have_realm(realm))
    };
    cx.host().futures = Some(futures.into_iter().filter(survives).collect());
}

pub(super) fn poll_next(
    cx: &mut Context,
    task: &mut task::Context<'_>,
) -> Poll<Option<Settlement>> {
    cx.host().futures.as_mut().map_or(Poll::Ready(None), |futures| futures.poll_next_unpin(task))
}

pub(super) fn is_any_pending(cx: &mut Context) -> bool {
    cx.host().futures.as_ref().is_some_and(|futures| !futures.is_empty())
}

impl Function {
    /// A function that returns a promise of what the future from `body` gives.
    ///
    /// The engine polls such futures, all together, while a run that can pause has nothing else to do: in
    /// [`Engine::eval_async`] and its like, or in [`Engine::resume`]. Passing a limit drops them.
    ///
    /// ```
    /// # use cairn::{Engine, Function};
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> cairn::Result<()> {
    /// # let mut engine = Engine::new();
    /// let twice = Function::new_async(&mut engine, "twice", |_, n: i32| async move { Ok(n * 2) });
    /// engine.set_global("twice", twice)?;
    /// assert_eq!(engine.eval_async::<i32>("twice(20).then(n => n + 2)").await?, 42);
    /// # Ok(())
    /// # }
    /// ```
    pub fn new_async<A, R, F>(
        cx: &mut Context,
        name: &str,
        body: impl Fn(&mut Context, A) -> F + Send + 'static,
    ) -> Function
    where
        A: FromArgs,
        R: IntoJs + Send + 'static,
        F: Future<Output = Result<R>> + Send + 'static,
    {
        Function::from_body(cx, &HOST_FUNCTION, name, A::COUNT, move |cx, call| {
            let (promise, resolver) = Promise::new(cx);
            match A::read(cx, Window(call), 0).map(|arguments| body(cx, arguments)) {
                Ok(future) => spawn_call(cx, future, Some(resolver)),
                Err(error) => resolver.reject(cx, error)?,
            }
            cx.unroot(&promise)
        })
    }

    /// A function that looks synchronous to a script: its caller's frames wait until the future from `body` is ready,
    /// and no other script or job runs meanwhile. The thread is not blocked.
    ///
    /// Where the run [cannot pause](Engine::resume), as under a plain [`eval`](Context::eval), calling it throws a
    /// `TypeError`.
    ///
    /// ```
    /// # use cairn::{Engine, Function};
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> cairn::Result<()> {
    /// # let mut engine = Engine::new();
    /// let twice = Function::new_suspending(&mut engine, "twice", |_, n: i32| async move { Ok(n * 2) });
    /// engine.set_global("twice", twice)?;
    /// assert_eq!(engine.eval_async::<Vec<i32>>("[1, 2].map(twice)").await?, [2, 4]);
    /// # Ok(())
    /// # }
    /// ```
    pub fn new_suspending<A, R, F>(
        cx: &mut Context,
        name: &str,
        body: impl Fn(&mut Context, A) -> F + Send + 'static,
    ) -> Function
    where
        A: FromArgs,
        R: IntoJs + Send + 'static,
        F: Future<Output = Result<R>> + Send + 'static,
    {
        let label = name.to_owned();
        let body = move |vm: &mut Vm, call| {
            if !vm.can_pause() {
                return Err(vm.type_error(format_args!(
                    "{label} cannot wait here: Rust code that cannot pause has called the script"
                )));
            }
            let future = Context::call_host(vm, |cx| {
                A::read(cx, Window(call), 0).map(|arguments| body(cx, arguments))
            })?;
            let pause = vm.pause();
            if vm.is_pausing() {
                let cx = Context::of(vm);
                spawn_call(cx, future, None);
                cx.run_state().stage = Stage::Blocked;
            }
            Err::<raw::Value, _>(pause)
        };
        Function::from_raw_body(cx, &HOST_FUNCTION, name, A::COUNT, Box::new(body))
    }

    /// Like [`call`](Self::call), in the way of [`Engine::eval_async`].
    pub async fn call_async<T: FromJs>(
        &self,
        engine: &mut Engine,
        arguments: impl IntoArgs,
    ) -> Result<T> {
        engine.start_call(self, arguments)?;
        engine.finish().await
    }
}

impl Promise {
    /// Runs the jobs and the async host functions until it has settled. See [`Engine::finish`].
    pub async fn wait<T: FromJs>(&self, engine: &mut Engine) -> Result<T> {
        engine.unroot(self)?;
        engine.begin(Stage::Jobs, Some(self.clone().into()))?;
        engine.finish().await
    }
}

impl Engine {
    /// Like [`eval`](Context::eval), but async host functions can wait, the source may `await` at its top level, and a
    /// promise that results is awaited. See [`finish`](Self::finish).
    pub async fn eval_async<T: FromJs>(&mut self, source: &str) -> Result<T> {
        let awaiting = CompileOptions::script().top_level_await(true);
        let script = match self.compile_with("<eval>", source, &awaiting) {
            // It may use `await` as a name.
            Err(error @ Error::Exception(_)) => self.compile("<eval>", source).map_err(|_| error),
            compiled => compiled,
        };
        self.run_async(&script?).await
    }

    /// Like [`import`](Context::import), in the way of [`eval_async`](Self::eval_async).
    pub async fn import_async(&mut self, specifier: &str) -> Result<Object> {
        loop {
            let found = self.enter(|cx, _| {
                Ok(match cx.attempt(|vm| Module::find(vm, specifier, "", Format::JavaScript))? {
                    Loaded::Later(promise) => Err(Promise(Object(cx.root(promise)))),
                    Loaded::Now(module) => {
                        let handle = cx.root(module.internal());
                        let call = cx.attempt(|vm| super::script::evaluation(vm, module))?;
                        cx.begin_entry(call)?;
                        Ok(handle)
                    }
                })
            })?;
            match found {
                Err(loading) => loading.wait::<()>(self).await?,
                Ok(module) => {
                    self.finish::<()>().await?;
                    let module = Record::<Module>::from_internal(module.raw).expect("it is one");
                    let namespace = self.attempt(|vm| module.namespace(vm))?;
                    return Ok(Object(self.root(namespace)));
                }
            }
        }
    }

    /// Like [`run`](Context::run), in the way of [`eval_async`](Self::eval_async). It waits for a module to finish.
    pub async fn run_async<T: FromJs>(&mut self, script: &Script) -> Result<T> {
        self.start(script)?;
        self.finish().await
    }

    /// Runs the jobs and the async host functions until none is left.
    pub async fn run_until_idle(&mut self) -> Result<()> {
        self.begin(Stage::Jobs, None)?;
        self.finish().await
    }

    /// Takes the [started](Context::start) run to its end, on any executor. A long computation gives the executor's other
    /// tasks a turn now and then. Dropping the future [abandons](Self::abandon) the run.
    ///
    /// It fails with [`Error::Pending`] if the result is a promise that no job or future is left to settle. Time spent
    /// waiting does not count toward the time limit, but it does toward the [deadline](Context::set_deadline).
    pub async fn finish<T: FromJs>(&mut self) -> Result<T> {
        let (ending, mut alarm) = (Ending(self), None::<Alarm>);
        let poll = |task: &mut task::Context<'_>| {
            ending.0.host().on_cancel.register(task.waker());
            match ending.0.resume_with(TURN, task.waker())? {
                Progress::Done(result) => return Poll::Ready(Ok(result)),
                Progress::Waiting if !is_any_pending(ending.0) => {
                    return Poll::Ready(Err(Error::Pending));
                }
                Progress::Waiting => {
                    let host = ending.0.host();
                    if host.deadline != alarm.as_ref().map(Alarm::time) {
                        let set =
                            host.deadline.map(|time| Alarm::new(time, host.on_cancel.clone()));
                        alarm = set.transpose()?;
                    }
                }
                Progress::Paused => task.waker().wake_by_ref(),
            }
            Poll::Pending
        };
        std::future::poll_fn(poll).await
    }
}

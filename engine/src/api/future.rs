//! Async host functions, and runs as futures. Nothing here knows an executor: the engine polls the host's futures from
//! its own.

use super::alarm::Alarm;
use super::arguments::Window;
use super::calls;
use super::raw::{self, Record, Survivors, Trace, Vm};
use super::run::{Ending, Stage};
use super::{
    CompileOptions, Context, Engine, Error, FromArgs, FromJs, Function, IntoArgs, IntoJs, Object,
    Progress, Promise, Result, Script, Value,
};
use crate::module::{Format, Loaded, Module};
use futures_util::future::{Abortable, Aborted, abortable};
use futures_util::stream::{FuturesUnordered, StreamExt};
use std::pin::Pin;
use std::task::{self, Poll};

/// The fuel after which a run lets its executor's other tasks have a turn: about a millisecond's worth.
const TURN: u64 = 50_000;

pub(super) type Futures = FuturesUnordered<CallFuture>;
type Convert = Box<dyn FnOnce(&mut Context) -> Result<Value> + Send>;

/// The future of one of the [`calls`]. It gives the means to make the call's result.
pub(super) struct CallFuture {
    id: u64,
    future: Abortable<Pin<Box<dyn Future<Output = Convert> + Send>>>,
    _weight: Value,
}

impl Future for CallFuture {
    /// `Err` if the host has settled the call itself.
    type Output = Result<(u64, Convert), Aborted>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        let id = self.id;
        Pin::new(&mut self.future).poll(task).map_ok(|convert| (id, convert))
    }
}

/// Counts a pending future toward the memory limit.
#[derive(Trace)]
#[trace(name = "FutureWeight", outside_bytes = |it: &Weight| it.0)]
struct Weight(usize);

/// The heap counts the outside bytes only of what it has to drop.
impl Drop for Weight {
    fn drop(&mut self) {}
}

/// `convert` makes the result of the call `id` from what `future` gives.
pub(super) fn spawn<T: Send + 'static>(
    cx: &mut Context,
    id: u64,
    future: impl Future<Output = T> + Send + 'static,
    convert: impl FnOnce(T, &mut Context) -> Result<Value> + Send + 'static,
) {
    /// About what the engine allocates to keep a future, outside its heap.
    const OVERHEAD: usize = 384;
    let weight = Weight(2 * size_of_val(&future) + OVERHEAD);
    let _weight = cx.create(|vm| Record::new(vm, weight).internal());
    let (future, abort) = abortable(Box::pin(async move {
        let outcome = future.await;
        Box::new(|cx: &mut Context| convert(outcome, cx)) as Convert
    }) as Pin<Box<dyn Future<Output = _> + Send>>);
    let host = cx.host();
    host.calls.note_future(id, abort);
    host.futures.get_or_insert_default().push(CallFuture { id, future, _weight });
}

/// Drops the calls of the realms that have been stopped, with their futures.
pub(super) fn retain(cx: &mut Context, survivors: &Survivors) {
    let host = cx.host();
    host.calls.retain(survivors);
    let survives = |future: &CallFuture| host.calls.has(future.id);
    host.futures = host.futures.take().map(|all| all.into_iter().filter(survives).collect());
}

/// Settles one call whose future is ready, and returns whether there was one.
pub(super) fn settle_next(cx: &mut Context, task: &mut task::Context<'_>) -> Result<bool> {
    match cx.host().futures.as_mut().map(|futures| futures.poll_next_unpin(task)) {
        Some(Poll::Ready(Some(Ok((id, convert))))) => calls::settle(cx, id, convert).map(|()| true),
        Some(Poll::Ready(Some(Err(Aborted)))) => Ok(true),
        _ => Ok(false),
    }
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
        Function::from_body(cx, name, A::COUNT, move |cx, call| {
            let (id, promise) = calls::begin_async(cx, call);
            match calls::within(cx, id, |cx| A::read(cx, Window(call), 0).map(|it| body(cx, it))) {
                Ok(future) => spawn(cx, id, future, |result, cx| result?.into_js(cx)),
                Err(error) => calls::settle(cx, id, |_| Err(error))?,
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
            let retried = Context::of(vm).host().calls.retried.take();
            if retried.is_none() && !vm.can_pause() {
                return Err(vm.type_error(format_args!(
                    "{label} cannot wait here: Rust code that cannot pause has called the script"
                )));
            }
            let id =
                retried.unwrap_or_else(|| calls::begin_for_function(Context::of(vm), call, None));
            let future = Context::call_host(vm, |cx| {
                calls::within(cx, id, |cx| A::read(cx, Window(call), 0).map(|it| body(cx, it)))
            });
            // The frames of a call that is made again are paused already.
            let outcome = match &future {
                Err(thrown) => Err(*thrown),
                Ok(_) if retried.is_some() => Ok(raw::Value::UNDEFINED),
                Ok(_) => Err(vm.pause()),
            };
            let cx = Context::of(vm);
            match future.ok().filter(|_| retried.is_some() || cx.vm().is_pausing()) {
                Some(future) => {
                    spawn(cx, id, future, |result, cx| result?.into_js(cx));
                    cx.run_state().stage = Stage::Blocked;
                }
                None if retried.is_none() => cx.host().calls.forget(id),
                None => {}
            }
            outcome
        };
        Function::from_raw_body(cx, name, A::COUNT, Box::new(body))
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

//! Async host functions, and runs as futures. Nothing here knows an executor: the engine polls the host's futures from
//! its own.

use super::arguments::Window;
use super::function::HOST_FUNCTION;
use super::raw::{self, Record, Trace, Vm};
use super::run::{Ending, Stage};
use super::{
    Context, Engine, Error, FromArgs, FromJs, Function, IntoArgs, IntoJs, Progress, Promise, Realm,
    Resolver, Result, Script, Value,
};
use futures_util::stream::{FuturesUnordered, StreamExt};
use std::pin::Pin;
use std::task::{self, Poll};

/// The fuel after which a run lets its executor's other tasks have a turn: about a millisecond's worth.
const TURN: u64 = 50_000;

pub(super) type Futures = FuturesUnordered<Pin<Box<dyn Future<Output = Settlement> + Send>>>;
type Convert = Box<dyn FnOnce(&mut Context) -> Result<Value> + Send>;

/// What a host function's future has given, on its way to the script.
pub(super) struct Settlement {
    convert: Convert,
    realm: Realm,
    /// `None` if the frames are waiting.
    resolver: Option<Resolver>,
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
                (Some(resolver), Err(error)) => return resolver.reject(cx, error),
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

fn spawn<R: IntoJs + Send + 'static>(
    cx: &mut Context,
    future: impl Future<Output = Result<R>> + Send + 'static,
    resolver: Option<Resolver>,
) {
    let realm = Realm::current(cx);
    let weight = Weight(2 * size_of_val(&future) + 4 * size_of::<Settlement>());
    let _weight = cx.create(|vm| Record::new(vm, weight).internal());
    cx.host().futures.get_or_insert_default().push(Box::pin(async move {
        let outcome = future.await;
        Settlement { convert: Box::new(|cx| outcome?.into_js(cx)), realm, resolver, _weight }
    }));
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
                Ok(future) => spawn(cx, future, Some(resolver)),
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
                spawn(cx, future, None);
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
    /// Like [`eval`](Context::eval), but async host functions can wait, and a promise that results is awaited. See
    /// [`finish`](Self::finish).
    pub async fn eval_async<T: FromJs>(&mut self, source: &str) -> Result<T> {
        let script = self.compile("<eval>", source)?;
        self.run_async(&script).await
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
    /// waiting does not count toward the time limit.
    pub async fn finish<T: FromJs>(&mut self) -> Result<T> {
        let ending = Ending(self);
        let poll = |task: &mut task::Context<'_>| {
            ending.0.host().on_cancel.register(task.waker());
            match ending.0.resume_with(TURN, task.waker())? {
                Progress::Done(result) => return Poll::Ready(Ok(result)),
                Progress::Waiting if !is_any_pending(ending.0) => {
                    return Poll::Ready(Err(Error::Pending));
                }
                Progress::Waiting => {}
                Progress::Paused => task.waker().wake_by_ref(),
            }
            Poll::Pending
        };
        std::future::poll_fn(poll).await
    }
}

//! Starting a worker, and its life on its own thread.
//!
//! A worker has its parent's parts, files and stack size. Its memory and its fuel are taken from its parent's, so a script
//! gains none by starting workers. It has its parent's time limit, for all that it ever runs.

use super::ports::Port;
use super::{SCHEME, load};
use crate::budget::Text;
use crate::modules::format::{self, Format, first_that_parses};
use crate::modules::resolve::{By, is_path};
use crate::modules::{Packages, commonjs, name, read_text};
use crate::tasks::{self, mailbox::Mailbox};
use crate::{Host, Installed};
use cairn::{
    Class, Context, Engine, Error, Exception, Function, Instance, MemoryCharge, Object, Promise,
    Result, SnapshotError, Value, debug,
};
use std::sync::Arc;
use std::thread;

/// The most that an engine and all its workers may have at once.
const MAX_WORKERS: usize = 256;
/// A worker takes this fraction of the memory and the fuel that its parent has left.
const SHARE: usize = 3;
/// Less would not do for its first messages.
const MIN_MEMORY: usize = 1 << 20;
/// What its thread takes outside its heap.
const THREAD_BYTES: usize = 256 << 10;
/// A worker tells of this many unhandled rejections at a time.
const MAX_REJECTIONS: usize = 100;

/// In a worker, what its parent and theirs are charged for it.
#[derive(Clone, Default)]
pub struct Share(
    #[expect(dead_code, reason = "it is only held")] Option<Arc<(MemoryCharge, Share)>>,
);

#[derive(Default)]
struct Rejections(Vec<Exception>);

/// The name of a worker's own script.
#[derive(Default)]
struct OwnName(String);

type Thread = Instance<Arc<Mailbox>>;

/// What a new worker is to run.
struct Order {
    address: Text,
    /// The script that the address starts from.
    referrer: String,
    /// The source, if it is from a `Blob`.
    text: Option<Text>,
    is_module: bool,
    name: Text,
    /// For messages, and for errors.
    ports: [Port; 2],
}

pub fn add(cx: &mut Context, host: &Object) -> Result<()> {
    // Only one that has ended is ever saved.
    let class = Class::new("Thread").saved_as(|_| Ok(Vec::new()), |_, _| Ok(Mailbox::of_root()));
    super::declare(cx, class)?;
    host.set_function(cx, "startWorker", start)?;
    host.set_function(cx, "stopWorker", |cx, thread: Thread| {
        thread.borrow(cx).map(|it| it.stop())
    })?;
    host.set_function(cx, "failureOf", |cx, thread: Thread| {
        thread.borrow(cx).map(|it| it.failure())
    })?;
    host.set_function(cx, "closeWorker", |cx, ()| {
        tasks::mailbox(cx).close();
        Ok(())
    })?;
    host.set_function(cx, "importScript", |cx, address: Text| {
        let referrer = cx.data::<OwnName>().0.clone();
        let name = resolve(cx, &address, &referrer)?;
        let script = read_text(cx, &name).and_then(|text| cx.compile(&name, &text))?;
        cx.run::<()>(&script)
    })
}

/// A snapshot has one engine alone.
pub fn check_that_none_runs(cx: &mut Context) -> Result<()> {
    let (what, path) = ("a Worker that is running".into(), "the engine's threads".into());
    let is_alone = tasks::mailbox(cx).workers_alive() == 0;
    if is_alone { Ok(()) } else { Err(SnapshotError::Unsaveable { what, path }.into()) }
}

fn start(
    cx: &mut Context,
    (address, text, is_module, name): (Text, Option<Text>, bool, Text),
) -> Result<[Value; 3]> {
    let parent = tasks::mailbox(cx);
    if parent.workers_alive() >= MAX_WORKERS {
        return Err(Error::range_error(format!("There can be no more than {MAX_WORKERS} workers")));
    }
    let frames = debug::frames(cx);
    let mut files = frames.iter().filter_map(|frame| Some(frame.location()?.file()));
    let referrer = files.find(|file| !file.starts_with(SCHEME)).unwrap_or_default().to_owned();
    let ([messages, far_messages], [errors, far_errors]) = (Port::pair(cx)?, Port::pair(cx)?);
    let (messages, errors) = (messages.into_handle(cx)?, errors.into_handle(cx)?);
    let order =
        Order { address, referrer, text, is_module, name, ports: [far_messages, far_errors] };

    let mut engine = new_engine(cx)?;
    let life = Life(parent.add_worker(engine.cancel_handle()));
    let mailbox = life.0.clone();
    tasks::set_mailbox(&mut engine, mailbox.clone());
    thread::Builder::new().name("worker".into()).spawn(move || {
        if let Err(limit) = live(&mut engine, order, &life.0) {
            life.0.set_failure(format!("A worker was stopped: {limit}"));
        }
        // The parent finds the ports closed before it finds the worker at rest.
        drop(engine);
        drop(life);
    })?;
    Ok([messages.into(), errors.into(), Thread::new(cx, mailbox)?.into()])
}

/// Tells the family when a worker has ended, even if its thread could not start or has panicked.
struct Life(Arc<Mailbox>);

impl Drop for Life {
    fn drop(&mut self) {
        self.0.end();
    }
}

fn new_engine(cx: &mut Context) -> Result<Engine> {
    let builder = Engine::builder().stack_size(cx.stack_size());
    let mut builder = builder.on_unhandled_rejection(|cx, reason| {
        let Rejections(reasons) = cx.data();
        reasons.extend((reasons.len() < MAX_REJECTIONS).then_some(reason));
    });
    let mut share = Share::default();
    if let Some(limit) = cx.memory_limit() {
        cx.collect_garbage()?;
        let bytes = MIN_MEMORY.max(limit.saturating_sub(cx.memory_used()) / SHARE);
        let charge = cx.charge_memory(bytes + THREAD_BYTES)?;
        share = Share(Some(Arc::new((charge, cx.data::<Share>().clone()))));
        builder = builder.memory_limit(bytes);
    }
    if let Some(fuel) = cx.fuel() {
        let taken = fuel / SHARE as u64;
        cx.set_fuel(Some(fuel - taken));
        builder = builder.fuel(taken);
    }
    let host = Host::of(cx);
    let mut engine = host.build(host.hooks().worker_builder(builder))?;
    engine.set_time_limit(cx.time_limit());
    *engine.data() = share;
    Ok(engine)
}

fn live(cx: &mut Context, order: Order, mailbox: &Mailbox) -> Result<()> {
    let host = Host::of(cx);
    let Order { address, referrer, text, is_module, name, ports: [messages, errors] } = order;
    let enter: Function = load(cx, "worker")?.get(cx, "enter")?;
    let arguments = (messages.into_handle(cx)?, errors.into_handle(cx)?, name);
    let tell: Function = enter.call(cx, arguments)?;
    host.hooks().prepare_worker(cx)?;

    let mut evaluation = None;
    let mut outcome = tasks::timed(cx, |cx| {
        evaluation = run_main(cx, &address, &referrer, text, is_module)?;
        Ok(true)
    });
    while !matches!(outcome, Err(Error::Cancelled)) {
        let goes_on = match outcome {
            Ok(goes_on) => goes_on,
            Err(Error::Exception(exception)) => {
                outcome = tasks::timed(cx, |cx| report(cx, &tell, &exception)).map(|()| true);
                continue;
            }
            Err(limit) => return Err(limit),
        };
        let settled = evaluation.as_ref().map(|promise| promise.result::<()>(cx));
        let Rejections(reasons) = cx.data();
        outcome = match settled.filter(|settled| !matches!(settled, Err(Error::Pending))) {
            Some(settled) => {
                evaluation = None;
                settled.map(|()| true)
            }
            None if !reasons.is_empty() => Err(reasons.remove(0).into()),
            None if !goes_on || mailbox.is_stopped() => break,
            None => host.hooks().worker_turn(cx),
        };
    }
    Ok(())
}

/// An address without `./` is a relative one too, as on the web.
fn resolve(cx: &mut Context, address: &str, referrer: &str) -> Result<String> {
    let packages = Packages::of(cx)?;
    let is_bare = !is_path(address) && !address.contains(':');
    let beside = is_bare.then(|| packages.resolve(&format!("./{address}"), referrer, By::Import));
    beside.and_then(Result::ok).map_or_else(|| packages.resolve(address, referrer, By::Import), Ok)
}

/// Gives a module's promise. What is not said to be a module is a script, unless its name, package or syntax says otherwise.
fn run_main(
    cx: &mut Context,
    address: &str,
    referrer: &str,
    text: Option<Text>,
    is_module: bool,
) -> Result<Option<Promise>> {
    let (name, text) = match text {
        Some(text) => ("<worker>".into(), text),
        None => resolve(cx, address, referrer)
            .and_then(|name| Ok((name.clone(), read_text(cx, &name)?)))?,
    };
    cx.data::<OwnName>().0.clone_from(&name);
    let path = name::path(&name);
    let packages = cx.data::<Installed>().packages.clone().filter(|_| path.is_absolute());
    let format = packages.map_or(Ok(Format::Open), |packages| packages.format_of(&path))?;
    if format == Format::CommonJs {
        let script = commonjs::compile(cx, &name, &text)?;
        return commonjs::main(cx, &script)?.call(cx, ()).map(|()| None);
    }
    let as_module = |cx: &mut Context| cx.compile_module(&name, &text);
    let script = match is_module || format == Format::Module {
        true => as_module(cx),
        false => first_that_parses(cx, |cx| cx.compile(&name, &text), as_module),
    };
    let script = script.map_err(|error| format::explain(&name, error))?;
    if script.is_module() { cx.run(&script).map(Some) } else { cx.run(&script).map(|()| None) }
}

/// Gives an uncaught error to the worker's own listeners, and then to its parent.
fn report(cx: &mut Context, tell: &Function, exception: &Exception) -> Result<()> {
    let fields = Object::new(cx);
    let place = exception.frames().iter().find_map(|call| call.location()).or(exception.location());
    if let Some(place) = place {
        fields.set(cx, "filename", place.file())?;
        fields.set(cx, "lineno", place.line())?;
        fields.set(cx, "colno", place.column())?;
    }
    let error = match exception.value() {
        Some(value) => value.clone(),
        None => new_error(cx, exception.name(), exception.message())?,
    };
    fields.set(cx, "error", error)?;
    fields.set(cx, "message", exception.message())?;
    // What a listener for errors throws goes straight to the parent.
    let is_first = !std::mem::replace(&mut cx.data::<IsReporting>().0, true);
    let told = tell.call::<()>(cx, (fields, is_first));
    cx.data::<IsReporting>().0 = told.is_err();
    told
}

#[derive(Default)]
struct IsReporting(bool);

fn new_error(cx: &mut Context, name: &str, message: &str) -> Result<Value> {
    cx.global::<Function>(name)?.construct(cx, message)
}

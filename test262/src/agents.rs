//! `$262.agent`: engines on other threads, which share memory with the test's.

use crate::system::Instant;
use cairn::{CancelHandle, Context, Engine, Error, Function, IntoJs, Object, Result, Value};
use cairn::{SharedMemory, unstable};
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The memory, and the number or BigInt that goes with it.
type Broadcast = (SharedMemory, Option<i64>, bool);

struct Agent {
    /// Without a buffer, so that a broadcast waits until it has been received.
    inbox: SyncSender<Broadcast>,
    cancel: CancelHandle,
    thread: JoinHandle<()>,
}

#[derive(Clone, Default)]
struct Shared {
    agents: Arc<Mutex<Vec<Agent>>>,
    reports: Arc<Mutex<VecDeque<String>>>,
}

/// One test's agents. Dropping it stops them.
#[derive(Default)]
pub struct Agents(Shared);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Agents {
    /// The `$262.agent` of the test itself.
    pub fn controller(&self, cx: &mut Context) -> Result<Object> {
        let (object, shared) = (clock(cx)?, self.0.clone());
        object.set_function(cx, "start", move |_, source: String| shared.start(source))?;
        let agents = self.0.agents.clone();
        object.set_function(
            cx,
            "broadcast",
            move |cx, (memory, number): (SharedMemory, Value)| {
                let message = (memory, number.to(cx)?, number.type_of(cx)? == "bigint");
                lock(&agents).iter().for_each(|agent| drop(agent.inbox.send(message.clone())));
                Ok(())
            },
        )?;
        let reports = self.0.reports.clone();
        object.set_function(cx, "getReport", move |_, ()| Ok(lock(&reports).pop_front()))?;
        Ok(object)
    }
}

impl Drop for Agents {
    fn drop(&mut self) {
        for Agent { inbox, cancel, thread } in lock(&self.0.agents).drain(..) {
            drop(inbox);
            cancel.cancel();
            // The panic hook has noted any panic.
            let _ = thread.join();
        }
    }
}

impl Shared {
    fn start(&self, source: String) -> Result<()> {
        let (mut engine, (inbox, broadcasts)) = (Engine::new(), mpsc::sync_channel(0));
        let (cancel, reports) = (engine.cancel_handle(), self.reports.clone());
        self.install(&mut engine, broadcasts)?;
        let thread = thread::spawn(move || {
            let mut outcome = engine.eval(&source).map(|()| true);
            while let Ok(true) = outcome {
                outcome = unstable::wait_for_async_waiter(&mut engine);
            }
            lock(&reports).extend(outcome.err().map(|error| format!("the agent failed: {error}")));
        });
        lock(&self.agents).push(Agent { inbox, cancel, thread });
        Ok(())
    }

    /// Defines an agent's own `$262`.
    fn install(&self, cx: &mut Context, broadcasts: Receiver<Broadcast>) -> Result<()> {
        let (object, reports) = (clock(cx)?, self.reports.clone());
        object.set_function(cx, "receiveBroadcast", move |cx, callback: Function| {
            let (memory, number, is_bigint) = broadcasts.recv().map_err(|_| Error::Cancelled)?;
            let number = if is_bigint {
                cx.global::<Function>("BigInt")?.call(cx, number)?
            } else {
                number.into_js(cx)?
            };
            callback.call::<()>(cx, (memory, number))
        })?;
        object.set_function(cx, "report", move |cx, report: Value| {
            report.to_text(cx).map(|report| lock(&reports).push_back(report))
        })?;
        // An agent's thread ends by itself when it has nothing left to do.
        object.set_function(cx, "leaving", |_, ()| Ok(()))?;
        cx.set_can_block(true);
        crate::host::install(cx, mpsc::channel().0)?.set(cx, "agent", object)
    }
}

/// An object with `sleep` and `monotonicNow`.
fn clock(cx: &mut Context) -> Result<Object> {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    let object = Object::new(cx);
    object.set_function(cx, "sleep", |_, milliseconds: f64| {
        Duration::try_from_secs_f64(milliseconds / 1000.0).map(thread::sleep).map_err(Error::host)
    })?;
    object.set_function(cx, "monotonicNow", |_, ()| Ok(ORIGIN.elapsed().as_secs_f64() * 1000.0))?;
    Ok(object)
}

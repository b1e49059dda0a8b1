//! Runs the tasks on any executor, by having the engine wait for them as for an async host function.
//!
//! While there is something to wait for, exactly one such call is pending. When it ends it queues the next callback as a
//! job, so that the callback can pause and its failure is the operation's, and it starts the next call.

use super::mailbox::Mailbox;
use super::{Outlook, Tasks};
use crate::shared::Shared;
use cairn::{Context, Function, IntoJs, Result, Value};
use futures_timer::Delay;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

#[derive(Default)]
struct Pump {
    plan: Option<Arc<Shared<Plan>>>,
    /// The async function.
    wait: Option<Function>,
}

/// What the engine and its pending call share.
#[derive(Default)]
struct Plan {
    outlook: Outlook,
    is_pending: bool,
    /// The engine has dropped the call, because of a limit or because its run was abandoned.
    was_dropped: bool,
}

/// Whether the timers are to be forgotten, along with the engine's other pending work.
pub fn take_dropped(cx: &mut Context) -> bool {
    cx.data::<Pump>().plan.as_ref().is_some_and(|plan| std::mem::take(&mut plan.lock().was_dropped))
}

/// Makes sure that a call is waiting for whatever there is to wait for.
pub fn follow(cx: &mut Context) -> Result<()> {
    let outlook = super::outlook(cx);
    let shared = cx.data::<Pump>().plan.get_or_insert_default().clone();
    let mut plan = shared.lock();
    plan.outlook = outlook;
    let is_pending = plan.is_pending;
    drop(plan);
    if is_pending {
        super::mailbox(cx).wake();
    } else if !outlook.is_idle() {
        wait_function(cx).call::<()>(cx, ())?;
    }
    Ok(())
}

/// The engine has been restored, and so has dropped the call.
pub fn forget(cx: &mut Context) {
    *cx.data() = Pump::default();
}

fn wait_function(cx: &mut Context) -> Function {
    let wait = cx.data::<Pump>().wait.take().unwrap_or_else(|| {
        Function::new_async(cx, "", |cx, ()| {
            cx.keep_call_private();
            let plan = cx.data::<Pump>().plan.get_or_insert_default().clone();
            plan.lock().is_pending = true;
            Turn { plan, mailbox: super::mailbox(cx), is_taken: false }.wait()
        })
    });
    cx.data::<Pump>().wait.insert(wait).clone()
}

/// The pending call, and then its result. Converting it is how it gets hold of the engine.
struct Turn {
    plan: Arc<Shared<Plan>>,
    mailbox: Arc<Mailbox>,
    is_taken: bool,
}

impl Turn {
    async fn wait(self) -> Result<Turn> {
        let mut alarm: Option<(Instant, Delay)> = None;
        std::future::poll_fn(|task| {
            self.mailbox.wake_with(task.waker());
            let Outlook { due, awaits_callback, awaits_messages } = self.plan.lock().outlook;
            let is_worthwhile = awaits_callback || awaits_messages && self.mailbox.may_get_more();
            if !is_worthwhile || self.mailbox.count() > 0 {
                return Poll::Ready(());
            }
            let Some(due) = due else { return Poll::Pending };
            let Some(left) = due.checked_duration_since(Instant::now()) else {
                return Poll::Ready(());
            };
            alarm.take_if(|alarm| alarm.0 != due);
            Pin::new(&mut alarm.get_or_insert_with(|| (due, Delay::new(left))).1).poll(task)
        })
        .await;
        Ok(self)
    }
}

impl IntoJs for Turn {
    fn into_js(mut self, cx: &mut Context) -> Result<Value> {
        (self.is_taken, self.plan.lock().is_pending) = (true, false);
        if let Some((callback, arguments)) = Tasks::of(cx).take_next() {
            let job = if arguments.is_empty() { callback } else { callback.bind(cx, arguments)? };
            cx.queue_job(&job)?;
        }
        super::note_change(cx).map(|()| Value::UNDEFINED)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if !self.is_taken {
            *self.plan.lock() = Plan { was_dropped: true, ..Plan::default() };
            self.mailbox.stop_workers();
        }
    }
}

//! The queue from the clients' threads to the engine's.

use super::client::Client;
use super::protocol::Request;
use crate::shared::Shared;
use cairn::CancelHandle;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar};
use std::time::Duration;

pub const TERMINATE: &str = "Runtime.terminateExecution";

pub enum Event {
    Connected,
    Request(Request),
    Disconnected,
    /// The request with this id has ended an evaluation, and needs only its reply.
    Terminated(i64),
}

pub struct Inbox {
    queue: Shared<Queue>,
    /// The queue is not empty. A running script looks at this every few microseconds.
    has_events: AtomicBool,
    arrival: Condvar,
    /// Ends the event loop's wait.
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct Queue {
    events: VecDeque<(Arc<Client>, Event)>,
    /// The evaluations that are under way, the innermost last.
    evaluations: Vec<Evaluation>,
    /// What is to be done when the engine is gone.
    endings: Vec<Box<dyn FnOnce() + Send>>,
    is_closed: bool,
}

/// While a client's code runs, the engine takes no events. So one that must end that code does it from its own thread.
struct Evaluation {
    client: Arc<Client>,
    cancel: CancelHandle,
    is_cancelled: bool,
}

impl Evaluation {
    /// Cancels it if `event` calls for that.
    fn consider(&mut self, sender: &Arc<Client>, event: &mut Event) {
        match event {
            Event::Request(request) if request.method == TERMINATE => {
                *event = Event::Terminated(request.id);
            }
            Event::Disconnected if Arc::ptr_eq(sender, &self.client) => {}
            _ => return,
        }
        self.is_cancelled = true;
        self.cancel.cancel();
    }
}

impl Inbox {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Inbox {
        Inbox {
            queue: Shared::default(),
            has_events: AtomicBool::new(false),
            arrival: Condvar::new(),
            wake: Box::new(wake),
        }
    }

    pub fn post(&self, client: &Arc<Client>, mut event: Event) {
        let mut queue = self.queue.lock();
        if queue.is_closed {
            drop(queue);
            return client.close();
        }
        if let Some(evaluation) = queue.evaluations.last_mut() {
            evaluation.consider(client, &mut event);
        }
        queue.events.push_back((client.clone(), event));
        let was_empty = !self.has_events.swap(true, Ordering::Relaxed);
        drop(queue);
        if was_empty {
            self.arrival.notify_all();
            (self.wake)();
        }
    }

    pub fn take(&self) -> Option<(Arc<Client>, Event)> {
        if !self.has_events.load(Ordering::Relaxed) {
            return None;
        }
        let mut queue = self.queue.lock();
        self.has_events.store(queue.events.len() > 1, Ordering::Relaxed);
        queue.events.pop_front()
    }

    /// Returns once there is an event, or after `patience`.
    pub fn wait(&self, patience: Duration) {
        drop(
            self.arrival.wait_timeout_while(self.queue.lock(), patience, |it| it.events.is_empty()),
        );
    }

    /// Runs `work`, which is `client`'s evaluation. It is cancelled if the client leaves, or if any asks for that.
    pub fn evaluate<T>(
        &self,
        client: &Arc<Client>,
        cancel: CancelHandle,
        work: impl FnOnce() -> T,
    ) -> T {
        let mut evaluation = Evaluation { client: client.clone(), cancel, is_cancelled: false };
        let mut queue = self.queue.lock();
        queue.events.iter_mut().for_each(|(sender, event)| evaluation.consider(sender, event));
        queue.evaluations.push(evaluation);
        drop(queue);
        let result = work();
        // The cancel may have come too late for it, and must not end the program instead.
        let evaluation = self.queue.lock().evaluations.pop();
        evaluation.filter(|it| it.is_cancelled).inspect(|it| it.cancel.withdraw());
        result
    }

    pub fn is_closed(&self) -> bool {
        self.queue.lock().is_closed
    }

    pub fn on_close(&self, ending: impl FnOnce() + Send + 'static) {
        let mut queue = self.queue.lock();
        if queue.is_closed {
            drop(queue);
            return ending();
        }
        queue.endings.push(Box::new(ending));
    }

    /// The engine is gone.
    pub fn close(&self) {
        let closed = Queue { is_closed: true, ..Queue::default() };
        let Queue { events, endings, .. } = std::mem::replace(&mut *self.queue.lock(), closed);
        events.iter().for_each(|(client, _)| client.close());
        endings.into_iter().for_each(|ending| ending());
    }
}

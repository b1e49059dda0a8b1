//! An engine's inspector: its clients, and how their requests get their turn.
//!
//! A request may run a script, which may stop, and then further requests are answered inside the first. So no lock is held
//! while a script can run, and a handler that has run one reads the state afresh.

use super::client::Client;
use super::inbox::{Event, Inbox};
use super::pause::{self, Pause, Resumption};
use super::protocol::{self, Call, LATER, Request};
use super::{console, debugger, evaluation, profiler};
use crate::debugging::{Arrival, Debuggee};
use crate::shared::Shared;
use crate::{Host, tasks};
use cairn::debug::{self, Debugger, Frame, Reason, Step, Throws};
use cairn::{Context, Error, Function, Result};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// While it waits for a client, it looks for the host's cancel this often.
const CANCEL_PERIOD: Duration = Duration::from_millis(50);

pub struct Session {
    pub inbox: Arc<Inbox>,
    /// The program's name and URL, for a client's list of targets.
    pub title: String,
    pub url: String,
    pub state: Shared<State>,
}

pub struct State {
    pub clients: Vec<Arc<Client>>,
    pub debuggee: Debuggee,
    /// The latest that the console has shown, for a client that comes late.
    pub messages: VecDeque<Arc<console::Message>>,
    /// Set while the program has stopped.
    pub pause: Option<Arc<Pause>>,
    /// How it is to go on from that stop, or how it has gone on from the last.
    pub resumption: Option<Resumption>,
    pub recording: Option<profiler::Recording>,
    /// The last of the ids that stops and exceptions are given.
    pub last_id: u64,
    /// A client has sent `Runtime.runIfWaitingForDebugger`.
    pub may_run: bool,
    pub has_ended: bool,
}

impl State {
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }
}

/// The session, as the engine holds it.
struct Attached(Arc<Session>);

impl Debugger for Attached {
    fn has_breakpoints(&self) -> bool {
        false
    }

    fn poll(&mut self, cx: &mut Context) -> Result<()> {
        let arrivals = self.0.load_new_scripts(cx);
        arrivals.last().map_or(Ok(()), |last| pause::before_script(cx, &self.0, &last.script))?;
        self.0.answer_all(cx);
        Ok(())
    }

    fn stopped(
        &mut self,
        cx: &mut Context,
        reason: Reason,
        frames: Vec<Frame>,
    ) -> Result<Option<Step>> {
        pause::stopped(cx, &self.0, reason, frames)
    }
}

impl Drop for Attached {
    fn drop(&mut self) {
        self.0.inbox.close();
        let clients = std::mem::take(&mut self.0.state.lock().clients);
        clients.iter().for_each(|client| client.close());
    }
}

/// For the event loop's callback, which has to exist before the session does.
#[derive(Default)]
struct Current(Option<Arc<Session>>);

impl Session {
    pub fn attach(cx: &mut Context) -> Result<Arc<Session>> {
        let listener = Function::new(cx, "", |cx, ()| {
            cx.data::<Current>().0.clone().inspect(|session| session.answer_all(cx));
            Ok(())
        });
        let (id, mailbox) = (tasks::add_listener(cx, listener), tasks::mailbox(cx));
        tasks::set_awaited(cx, id, false)?;
        let host = Host::of(cx);
        let (title, file) = host.hooks().main_names().unwrap_or(("cairn", ""));
        let session = Arc::new(Session {
            inbox: Arc::new(Inbox::new(move || mailbox.post(id))),
            title: title.into(),
            url: crate::modules::name::url(file),
            state: Shared::new(State {
                clients: Vec::new(),
                debuggee: Debuggee::new(cx),
                messages: VecDeque::new(),
                pause: None,
                resumption: None,
                recording: None,
                last_id: 0,
                may_run: false,
                has_ended: false,
            }),
        });
        cx.data::<Current>().0 = Some(session.clone());
        debug::attach(cx, Attached(session.clone()), None);
        debug::configure(cx, |settings| {
            settings.reported_throws = Throws::None;
            settings.steps_like_browsers = true;
            settings.keeps_unused_variables = false;
        });
        console::observe(cx, session.clone());
        Ok(session)
    }

    pub fn clients(&self) -> Vec<Arc<Client>> {
        self.state.lock().clients.clone()
    }

    /// Those that have enabled the domain `Debugger`.
    pub fn debuggers(&self) -> Vec<Arc<Client>> {
        self.clients().into_iter().filter(|client| client.is_debugging()).collect()
    }

    /// Tells the clients of the scripts that are about to run. The program must be kept from stopping meanwhile.
    pub fn load_new_scripts(&self, cx: &mut Context) -> Vec<Arrival> {
        let arrivals = self.state.lock().debuggee.load_new_scripts(cx);
        arrivals.iter().for_each(|arrival| debugger::announce(cx, self, arrival));
        arrivals
    }

    pub fn answer_all(self: &Arc<Self>, cx: &mut Context) {
        while self.answer_next(cx) {}
    }

    /// Answers requests, and waits for more, until `is_over`. It fails by a limit or a cancel.
    pub fn serve_until(
        self: &Arc<Self>,
        cx: &mut Context,
        is_over: impl Fn(&State) -> bool,
    ) -> Result<()> {
        debug::without_sampling(cx, |cx| {
            loop {
                cx.check_limits()?;
                if is_over(&self.state.lock()) || self.inbox.is_closed() {
                    return Ok(());
                } else if !self.answer_next(cx) {
                    Host::of(cx).hooks().flush_output();
                    self.inbox.wait(CANCEL_PERIOD);
                }
            }
        })
    }

    /// Returns false if nothing has come.
    fn answer_next(self: &Arc<Self>, cx: &mut Context) -> bool {
        let Some((client, event)) = self.inbox.take() else { return false };
        match event {
            Event::Connected => self.state.lock().clients.push(client),
            Event::Request(request) => self.answer(cx, &client, &request),
            Event::Terminated(id) => client.reply(Some(id), protocol::done()),
            Event::Disconnected => debug::without_stopping(cx, |cx| {
                self.state.lock().clients.retain(|other| !Arc::ptr_eq(other, &client));
                debugger::forget(cx, self, &client);
                profiler::take_recording(cx, self, &client);
                *client.objects.lock() = Default::default();
            }),
        }
        true
    }

    fn answer(self: &Arc<Self>, cx: &mut Context, client: &Arc<Client>, request: &Request) {
        let reply = protocol::find_handler(&request.method).and_then(|handler| {
            let mut call = Call { cx, session: self, client, request };
            if evaluation::may_stop(&call)? {
                return handler(&mut call);
            }
            debug::without_stopping(cx, |cx| {
                handler(&mut Call { cx, session: self, client, request })
            })
        });
        debug::without_stopping(cx, |cx| self.load_new_scripts(cx));
        if reply.as_ref().map_or(true, |result| *result != LATER) {
            client.reply(Some(request.id), reply);
        }
        // This does nothing inside another operation, which runs the jobs in its own time.
        if let Err(Error::Exception(exception)) = cx.run_jobs() {
            console::add(cx, self, console::Content::Exception(exception));
        }
    }
}

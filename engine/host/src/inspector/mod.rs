//! Debugging from Chrome's DevTools, VS Code, or any other client of the
//! [Chrome DevTools Protocol](https://chromedevtools.github.io/devtools-protocol/v8/).
//!
//! ```no_run
//! use cairn::Engine;
//! use cairn_host::{Host, inspector::Inspector};
//! use std::net::TcpListener;
//!
//! let mut engine = Host::new().timers().build(Engine::builder())?;
//! let inspector = Inspector::attach(&mut engine)?;
//! eprintln!("Debugger listening on {}", inspector.listen(TcpListener::bind("127.0.0.1:9229")?)?);
//! inspector.wait_for_client(&mut engine)?;
//! engine.eval::<()>("debugger")?;
//! # Ok::<(), cairn::Error>(())
//! ```
//!
//! A client can run any code in the engine. Its requests wait in a queue, and are answered on the engine's thread: every few
//! microseconds while a script runs, where timers fire, and in the methods here.

mod client;
mod console;
mod debugger;
mod describe;
mod evaluation;
mod inbox;
mod objects;
mod pause;
mod preview;
mod profiler;
mod properties;
mod protocol;
mod runtime;
mod server;
mod session;
mod stacks;

use cairn::{Context, Exception, Result};
use client::Client;
use inbox::{Event, Inbox};
use session::Session;
use std::net::TcpListener;
use std::sync::Arc;
use std::{fmt, io};

/// The inspector of one engine. It is a handle, which any thread may have. Dropping the engine ends all its connections.
#[derive(Clone)]
pub struct Inspector(Arc<Session>);

impl Inspector {
    /// Makes the scripts that are compiled from now on debuggable, in the place of any other debugger. Nothing can reach them
    /// until [`listen`](Self::listen) or [`connect`](Self::connect) is called.
    pub fn attach(cx: &mut Context) -> Result<Inspector> {
        Session::attach(cx).map(Inspector)
    }

    /// Serves WebSockets and `/json/list` on `listener` as node does, from threads of its own. Gives the `ws://` address.
    ///
    /// Whoever can reach the listener can run code, so bind it to loopback. Web pages are kept out: the address cannot be
    /// guessed, and a request that names another host is refused.
    pub fn listen(&self, listener: TcpListener) -> io::Result<String> {
        server::start(self.clone(), listener)
    }

    /// Adds a client that is reached in the host's own way. Its messages go to [`Connection::receive`].
    pub fn connect(&self, transport: impl Transport) -> Connection {
        let (inbox, client) = (self.0.inbox.clone(), Arc::new(Client::new(transport)));
        inbox.post(&client, Event::Connected);
        Connection { inbox, client }
    }

    /// Answers requests until a client has set its breakpoints, and says that the program may run.
    pub fn wait_for_client(&self, cx: &mut Context) -> Result<()> {
        self.0.state.lock().may_run = false;
        self.0.serve_until(cx, |state| state.may_run)
    }

    /// Has the clients see a stop before the first statement of the next script that is in no package.
    pub fn stop_at_start(&self) {
        self.0.state.lock().debuggee.stop_at_start();
    }

    /// Answers the requests that have come. Call it now and then while the engine has nothing to run.
    pub fn poll(&self, cx: &mut Context) {
        self.0.answer_all(cx);
    }

    /// Shows an uncaught error in the clients' consoles.
    pub fn report(&self, cx: &mut Context, exception: &Exception) {
        console::add(cx, &self.0, console::Content::Exception(exception.clone()));
    }

    /// Whether any client is connected.
    pub fn has_clients(&self) -> bool {
        !self.0.clients().is_empty()
    }

    /// Tells the clients that the program has ended, and answers them until they have all left. They can still look at
    /// values, and fetch a profile.
    pub fn finish(&self, cx: &mut Context) -> Result<()> {
        runtime::announce_end(&self.0);
        self.0.serve_until(cx, |state| state.clients.is_empty())
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Inspector").finish_non_exhaustive()
    }
}

/// The way to a client. A closure that takes a `&str` is one.
pub trait Transport: Send + Sync + 'static {
    /// Sends one message, which is JSON. The engine waits meanwhile.
    fn send(&self, message: &str);

    /// The engine is gone, and nothing more will be sent.
    fn close(&self) {}
}

impl<F: Fn(&str) + Send + Sync + 'static> Transport for F {
    fn send(&self, message: &str) {
        self(message);
    }
}

/// The way from a client. Dropping it removes the client's breakpoints, and lets a program that it has stopped go on.
pub struct Connection {
    inbox: Arc<Inbox>,
    client: Arc<Client>,
}

impl Connection {
    /// Passes on one message from the client, on any thread. One that is malformed, or longer than 16 MB, gets an error.
    pub fn receive(&self, message: &str) {
        match protocol::parse(message) {
            Ok(request) => self.inbox.post(&self.client, Event::Request(request)),
            Err((id, fault)) => self.client.reply(id, Err(fault)),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.inbox.post(&self.client, Event::Disconnected);
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Connection").finish_non_exhaustive()
    }
}

//! `--inspect` and its kin.

use crate::output::Channel;
use crate::report::Failure;
use cairn::{Context, Error, Result};
use cairn_host::inspector::Inspector;
use std::net::TcpListener;
use std::sync::OnceLock;

const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 9229;

/// That of the main thread's engine. A worker has none.
static INSPECTOR: OnceLock<Inspector> = OnceLock::new();

/// What the flags ask for.
#[derive(Default)]
pub struct Inspection {
    host: Option<String>,
    port: Option<u16>,
    waits: bool,
    stops_at_start: bool,
}

impl Inspection {
    /// Takes in one flag, such as `inspect-brk`. `address` is `HOST:PORT`, `HOST` or `PORT`.
    pub fn add_flag(&mut self, name: &str, address: &str) -> Result<(), String> {
        self.stops_at_start |= name == "inspect-brk";
        self.waits |= name != "inspect";
        let (host, port) = match address.rsplit_once(':') {
            _ if address.bytes().all(|byte| byte.is_ascii_digit()) => ("", address),
            Some(parts) if !address.ends_with(']') => parts,
            _ => (address, ""),
        };
        if !host.is_empty() {
            self.host = Some(host.trim_matches(['[', ']']).into());
        }
        if !port.is_empty() {
            let refusal = |_| format!("--{name} needs a port from 0 to 65535, not {port:?}");
            self.port = Some(port.parse().map_err(refusal)?);
        }
        Ok(())
    }
}

pub fn is_on() -> bool {
    INSPECTOR.get().is_some()
}

fn of(cx: &mut Context) -> Option<&'static Inspector> {
    INSPECTOR.get().filter(|_| !cairn_host::shell::tasks::is_worker(cx))
}

#[inline(never)]
pub fn start(cx: &mut Context, inspection: &Inspection) -> Result<(), Failure> {
    let host = inspection.host.as_deref().unwrap_or(DEFAULT_HOST);
    let port = inspection.port.unwrap_or(DEFAULT_PORT);
    let refusal =
        |error| Failure::File { action: "listen on", path: format!("{host}:{port}").into(), error };
    let listener = TcpListener::bind((host, port)).map_err(refusal)?;
    let is_local = listener.local_addr().map_err(refusal)?.ip().is_loopback();
    let inspector = Inspector::attach(cx)?;
    let inspector = INSPECTOR.get_or_init(|| inspector);
    let url = inspector.listen(listener).map_err(refusal)?;
    Channel::Error.write(format!("Debugger listening on {url}\n"));
    if !is_local {
        Channel::Error.write("Warning: whoever can reach that address can run code as you\n");
    }
    if inspection.waits {
        inspector.wait_for_client(cx)?;
    }
    if inspection.stops_at_start {
        inspector.stop_at_start();
    }
    Ok(())
}

/// Shows an uncaught error to the clients too.
pub fn report(cx: &mut Context, failure: &Failure) {
    if let Some((inspector, exception)) = of(cx).zip(failure.exception()) {
        inspector.report(cx, exception);
    }
}

/// The program has ended. As in node, the process stays while any client does.
pub fn finish(cx: &mut Context) {
    let Some(inspector) = of(cx) else { return };
    // The watchdog sees to `--timeout`.
    cx.set_time_limit(None);
    inspector.poll(cx);
    if inspector.has_clients() {
        Channel::Error.write("Waiting for the debugger to disconnect...\n");
        if let Err(Error::Timeout) = inspector.finish(cx) {
            crate::ending::time_out();
        }
    }
}

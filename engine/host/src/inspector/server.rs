//! The usual transport: WebSockets, and the few HTTP pages by which clients find them.
//!
//! A client can run any code, so a web page must not become one. A page can open a WebSocket to any address, but cannot guess
//! the path. It could read the path from `/json/list` only by pointing a name of its own at this machine, and then the request's
//! `Host` gives it away.

use super::protocol::{DOMAINS, Fault, Json, MAX_MESSAGE_BYTES, json};
use super::{Connection, Inspector, Transport};
use crate::shared::Shared;
use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

/// Each has a thread. Further ones are closed at once.
const MAX_CONNECTIONS: usize = 64;
const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
/// How long a client may take to send its request, or go without reading what it is sent.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a client has to read the last that it is sent.
const LINGER: Duration = Duration::from_secs(1);

struct Server {
    inspector: Inspector,
    /// The path of the WebSocket, without its slash.
    id: String,
    address: SocketAddr,
}

/// Gives the address of the WebSocket.
pub fn start(inspector: Inspector, listener: TcpListener) -> io::Result<String> {
    listener.set_nonblocking(false)?;
    let (address, inbox) = (listener.local_addr()?, inspector.0.inbox.clone());
    let server = Arc::new(Server { inspector, id: random_uuid()?, address });
    let url = format!("ws://{address}/{}", server.id);
    thread::Builder::new().name("inspector".into()).spawn(move || server.accept(&listener))?;
    // Only a connection ends the thread's wait for one.
    inbox.on_close(move || drop(TcpStream::connect_timeout(&reachable(address), LINGER)));
    Ok(url)
}

fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}

fn random_uuid() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    // Its version and its variant.
    (bytes[6], bytes[8]) = (bytes[6] & 0x0F | 0x40, bytes[8] & 0x3F | 0x80);
    let digits = format!("{:032x}", u128::from_be_bytes(bytes));
    Ok([0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-"))
}

/// What matters of an HTTP request.
struct Request {
    is_get: bool,
    path: String,
    host: Option<String>,
    websocket_key: Option<String>,
    /// What came after its head.
    rest: Vec<u8>,
}

impl Request {
    /// `None` if it is malformed, too long or too slow.
    fn read(mut stream: &TcpStream) -> Option<Request> {
        let (mut bytes, mut block, start) = (Vec::new(), [0; 4096], Instant::now());
        while bytes.len() < MAX_HEAD_BYTES {
            stream.set_read_timeout(Some(PATIENCE.checked_sub(start.elapsed())?)).ok()?;
            let count = stream.read(&mut block).ok().filter(|&count| count > 0)?;
            bytes.extend_from_slice(&block[..count]);
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut head = httparse::Request::new(&mut headers);
            let httparse::Status::Complete(length) = head.parse(&bytes).ok()? else { continue };
            let header = |name: &str| {
                let mut found = head.headers.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
                let only = found.next().filter(|_| found.next().is_none())?;
                String::from_utf8(only.value.into()).ok()
            };
            return Some(Request {
                is_get: head.method? == "GET",
                path: head.path?.split('?').next()?.trim_matches('/').into(),
                host: header("Host"),
                websocket_key: header("Sec-WebSocket-Key"),
                rest: bytes[length..].into(),
            });
        }
        None
    }
}

impl Server {
    fn accept(self: Arc<Self>, listener: &TcpListener) {
        for stream in listener.incoming() {
            if self.inspector.0.inbox.is_closed() {
                return;
            }
            match stream {
                // Each connection's thread holds one count.
                Ok(_) if Arc::strong_count(&self) > MAX_CONNECTIONS => {}
                Ok(stream) => {
                    let server = self.clone();
                    drop(thread::Builder::new().spawn(move || server.serve(stream)));
                }
                // Such as when the process has no descriptors left, which may pass.
                Err(_) => thread::sleep(LINGER / 10),
            }
        }
    }

    fn serve(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let Some(request) = Request::read(&stream) else {
            return refuse(&stream, "400 Bad Request", "The request is malformed or too long");
        };
        let Some(host) = request.host.filter(|host| self.is_own_host(host)) else {
            let reason = "The Host header must be localhost, or this machine's IP address";
            return refuse(&stream, "400 Bad Request", reason);
        };
        match (request.websocket_key, self.page(&request.path, &host)) {
            _ if !request.is_get => refuse(&stream, "405 Method Not Allowed", "Only GET is served"),
            (Some(key), _) if request.path == self.id => self.converse(stream, &key, request.rest),
            (None, Some(page)) => {
                respond(&stream, "200 OK", "application/json", &format!("{page:#}"))
            }
            _ => refuse(&stream, "404 Not Found", "There is nothing at this path"),
        }
    }

    /// A server that is not on loopback may be reached through any address, but never through a name.
    fn is_own_host(&self, header: &str) -> bool {
        let is_port = |text: &str| text.parse::<u16>().is_ok();
        let name = header.rsplit_once(':').filter(|it| is_port(it.1)).map_or(header, |it| it.0);
        let bracketed = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
        match bracketed.unwrap_or(name).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || !self.address.ip().is_loopback(),
            Err(_) => name.eq_ignore_ascii_case("localhost"),
        }
    }

    fn page(&self, path: &str, host: &str) -> Option<Json> {
        let (session, socket) = (&self.inspector.0, format!("{host}/{}", self.id));
        let named = |name: &str| json!({ "name": name });
        Some(match path {
            "json" | "json/list" => json!([{
                "description": "cairn instance",
                "devtoolsFrontendUrl":
                    format!("devtools://devtools/bundled/js_app.html?experiments=true&v8only=true&ws={socket}"),
                "id": self.id,
                "title": session.title,
                // It is what clients call any engine that is in no browser.
                "type": "node",
                "url": session.url,
                "webSocketDebuggerUrl": format!("ws://{socket}"),
            }]),
            "json/version" => json!({
                "Browser": concat!("cairn/v", env!("CARGO_PKG_VERSION")),
                "Protocol-Version": "1.3",
            }),
            "json/protocol" => json!({
                "version": { "major": "1", "minor": "3" },
                "domains": DOMAINS.map(|domain| json!({
                    "domain": domain.name,
                    "commands": Vec::from_iter(domain.commands.iter().map(|it| named(it.0))),
                    "events": Vec::from_iter(domain.events.iter().copied().map(named)),
                })),
            }),
            _ => return None,
        })
    }

    /// Makes the connection a WebSocket, and passes its messages on until it ends.
    fn converse(&self, mut stream: TcpStream, key: &str, rest: Vec<u8>) -> io::Result<()> {
        let proof = tungstenite::handshake::derive_accept_key(key.as_bytes());
        let head = format!(
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
             Sec-WebSocket-Accept: {proof}\r\n\r\n"
        );
        stream.write_all(head.as_bytes())?;
        stream.set_read_timeout(None)?;
        let socket = Socket(Arc::new((stream, Shared::new(()))));
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let mut reader =
            WebSocket::from_partially_read(socket.clone(), rest, Role::Server, Some(config));
        let writer = WebSocket::from_raw_socket(socket.clone(), Role::Server, None);
        let connection = self.inspector.connect(Writer(Shared::new(writer)));
        let Some(farewell) = relay(&mut reader, &connection) else { return Ok(()) };
        drop(reader.close(Some(farewell)));
        // The connection lasts meanwhile, or the program might end before the client has read why.
        hang_up(socket.stream())
    }
}

/// Gives the reason to close the WebSocket with, if the client has broken its rules.
fn relay(reader: &mut WebSocket<Socket>, connection: &Connection) -> Option<CloseFrame> {
    use tungstenite::Error;
    let (code, fault) = loop {
        match reader.read() {
            Ok(Message::Text(text)) => connection.receive(&text),
            Ok(Message::Binary(bytes)) => connection.receive(&String::from_utf8_lossy(&bytes)),
            Ok(_) => {}
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(Error::Capacity(_)) => break (CloseCode::Size, Fault::too_long()),
            Err(Error::Utf8(_)) => break (CloseCode::Invalid, "The message is not UTF-8".into()),
            Err(Error::Protocol(error)) => {
                break (CloseCode::Protocol, (*error.to_string()).into());
            }
            Err(_) => return None,
        }
    };
    connection.client.reply(None, Err(fault));
    Some(CloseFrame { code, reason: "".into() })
}

fn refuse(stream: &TcpStream, status: &str, reason: &str) -> io::Result<()> {
    respond(stream, status, "text/plain", reason)
}

fn respond(mut stream: &TcpStream, status: &str, kind: &str, body: &str) -> io::Result<()> {
    let length = body.len() + 1;
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=UTF-8\r\nContent-Length: {length}\r\n\
         Cache-Control: no-cache\r\nConnection: close\r\n\r\n{body}\n"
    );
    stream.write_all(response.as_bytes())?;
    hang_up(stream)
}

/// Closing a socket that has unread input resets it, and the client would lose what it was last sent. So that is read first.
fn hang_up(mut stream: &TcpStream) -> io::Result<()> {
    stream.shutdown(Shutdown::Write)?;
    stream.set_read_timeout(Some(LINGER))?;
    let (start, mut block) = (Instant::now(), [0; 16 << 10]);
    while start.elapsed() < PATIENCE && stream.read(&mut block)? > 0 {}
    Ok(())
}

/// One thread reads it, and answers pings. The engine's writes to it. Each write is of whole frames, and has the socket to
/// itself.
#[derive(Clone)]
struct Socket(Arc<(TcpStream, Shared<()>)>);

impl Socket {
    fn stream(&self) -> &TcpStream {
        &self.0.0
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream().read(buffer)
    }
}

impl Write for Socket {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        let _turn = self.0.1.lock();
        self.stream().write_all(frames).map(|()| frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Writer(Shared<WebSocket<Socket>>);

impl Transport for Writer {
    fn send(&self, message: &str) {
        let mut socket = self.0.lock();
        // The reader then finds that the client has gone.
        if socket.send(message.into()).is_err() {
            drop(socket.get_ref().stream().shutdown(Shutdown::Both));
        }
    }

    fn close(&self) {
        let mut socket = self.0.lock();
        drop(socket.close(None));
        drop(socket.get_ref().stream().shutdown(Shutdown::Both));
    }
}

//! The inspector, as an embedder turns it on.

use cairn::{Engine, Error};
use cairn_host::Host;
use cairn_host::inspector::{Connection, Inspector};
use serde_json::{Value, json};
use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

struct Client(Connection, Receiver<Value>);

impl Client {
    fn new(inspector: &Inspector) -> Client {
        let (sender, messages) = mpsc::channel();
        let transport = move |text: &str| drop(sender.send(serde_json::from_str(text).unwrap()));
        Client(inspector.connect(transport), messages)
    }

    fn send(&self, id: u32, method: &str, params: Value) {
        self.0.receive(&json!({ "id": id, "method": method, "params": params }).to_string());
    }

    fn until(&self, key: &str, value: impl Into<Value>) -> Value {
        let (value, next) =
            (value.into(), || self.1.recv_timeout(Duration::from_secs(30)).unwrap());
        std::iter::repeat_with(next).find(|message| message[key] == value).unwrap()
    }
}

#[test]
fn a_bare_engine_is_debugged_over_the_hosts_own_transport() -> cairn::Result<()> {
    let mut engine = Engine::builder().time_limit(Duration::from_secs(30)).build();
    let inspector = Inspector::attach(&mut engine)?;
    let client = Client::new(&inspector);
    let user = thread::spawn(move || {
        client.send(1, "Debugger.enable", json!({}));
        client.send(
            2,
            "Debugger.setBreakpointByUrl",
            json!({ "url": "plugin.js", "lineNumber": 1 }),
        );
        client.send(3, "Runtime.runIfWaitingForDebugger", json!({}));
        let frame =
            &client.until("method", "Debugger.paused")["params"]["callFrames"][0]["callFrameId"];
        client.send(
            4,
            "Debugger.evaluateOnCallFrame",
            json!({ "callFrameId": frame, "expression": "n = 21" }),
        );
        client.until("id", 4);
    });
    inspector.wait_for_client(&mut engine)?;
    let script = engine.compile("plugin.js", "((n) => {\n  return n * 2;\n})(1)")?;
    assert_eq!(engine.run::<i32>(&script)?, 42);
    user.join().unwrap();

    let client = Client::new(&inspector);
    client.send(1, "Runtime.evaluate", json!({ "expression": "6 * 7" }));
    inspector.poll(&mut engine);
    assert_eq!(client.until("id", 1)["result"]["result"]["value"], 42);
    Ok(())
}

#[tokio::test]
async fn requests_are_answered_while_a_timer_is_awaited() -> cairn::Result<()> {
    let mut engine = Host::new().timers().build(Engine::builder())?;
    let client = Client::new(&Inspector::attach(&mut engine)?);
    engine.eval::<()>("var timer = setTimeout(() => {}, 1e6)")?;
    let user = thread::spawn(move || {
        client.send(1, "Runtime.evaluate", json!({ "expression": "clearTimeout(timer)" }));
        client.until("id", 1)
    });
    engine.run_until_idle().await?;
    assert_eq!(user.join().unwrap()["result"]["result"]["type"], "undefined");
    Ok(())
}

#[test]
fn the_host_can_cancel_a_script_that_has_stopped() -> cairn::Result<()> {
    let mut engine = Engine::new();
    let inspector = Inspector::attach(&mut engine)?;
    let (client, cancel) = (Client::new(&inspector), engine.cancel_handle());
    client.send(1, "Debugger.enable", json!({}));
    let user = thread::spawn(move || {
        client.until("method", "Debugger.paused");
        cancel.cancel();
        client.until("method", "Debugger.resumed");
    });
    assert!(matches!(engine.eval::<()>("debugger"), Err(Error::Cancelled)));
    user.join().unwrap();
    Ok(())
}

#[test]
fn dropping_the_engine_ends_its_connections() -> cairn::Result<()> {
    use std::io::Write;
    let mut engine = Engine::new();
    let url = Inspector::attach(&mut engine)?.listen(TcpListener::bind("127.0.0.1:0")?)?;
    let (address, path) = url["ws://".len()..].split_once('/').unwrap();
    let mut stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    write!(stream, "GET /{path} HTTP/1.1\r\nHost: {address}\r\nSec-WebSocket-Key: a2V5\r\n\r\n")?;
    let (mut status, mut rest) = ([0; 12], Vec::new());
    stream.read_exact(&mut status)?;
    assert_eq!(&status, b"HTTP/1.1 101");
    drop(engine);
    stream.read_to_end(&mut rest)?;
    assert!(rest.ends_with(&[0x88, 0]), "it is no closing frame");
    Ok(())
}

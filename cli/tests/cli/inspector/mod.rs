//! `--inspect`, through a real WebSocket.

mod debugger;
mod definitions;
mod runtime;
mod server;

use crate::Folder;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;
use tungstenite::WebSocket;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

struct Program {
    folder: Folder,
    child: Child,
    errors: BufReader<ChildStderr>,
    url: String,
}

impl Program {
    /// `code` is in `a.js`.
    fn start(flag: &str, code: &str) -> Program {
        Program::with_files(flag, &[("a.js", code)])
    }

    /// The first file is the program.
    fn with_files(flag: &str, files: &[(&str, &str)]) -> Program {
        let folder = Folder::with(files);
        let mut command = folder.command(&[&format!("{flag}=127.0.0.1:0"), files[0].0]);
        let command = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut errors, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        errors.read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("Debugger listening on ").expect(&line).into();
        Program { folder, child, errors, url }
    }

    fn address(&self) -> &str {
        self.url.split('/').nth(2).unwrap()
    }

    fn file_url(&self, name: &str) -> String {
        format!("file://{}", self.folder.path().canonicalize().unwrap().join(name).display())
    }

    fn dial(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The whole response.
    fn http(&self, request: &str) -> String {
        let (mut stream, mut response) = (self.dial(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn page(&self, path: &str) -> Value {
        let response =
            self.http(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", self.address()));
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).expect(&response)
    }

    /// A client that has enabled the runtime and the debugger.
    fn connect(&self) -> Client {
        let socket = tungstenite::client(&self.url, self.dial()).unwrap().0;
        let mut client = Client { socket, methods: HashMap::new(), unread: VecDeque::new() };
        client.order("Runtime.enable");
        client.order("Debugger.enable");
        client
    }

    /// Its output, what else it has written to standard error, and its status.
    fn end(mut self) -> (String, String, Option<i32>) {
        let (mut output, mut errors) = (String::new(), String::new());
        self.child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        self.errors.read_to_string(&mut errors).unwrap();
        (output, errors, self.child.wait().unwrap().code())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Client {
    socket: WebSocket<TcpStream>,
    /// That of each request, by its id.
    methods: HashMap<u64, String>,
    unread: VecDeque<Value>,
}

impl Client {
    /// Gives the request's id.
    fn send(&mut self, method: &str, params: Value) -> u64 {
        let id = self.methods.len() as u64 + 1;
        self.methods.insert(id, method.into());
        let request = json!({ "id": id, "method": method, "params": params });
        self.socket.send(request.to_string().into()).unwrap();
        id
    }

    /// The first message that passes a test. The others stay.
    #[track_caller]
    fn take(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_it) {
                return self.unread.remove(index).unwrap();
            }
            let text =
                self.socket.read().unwrap_or_else(|it| panic!("{it}, after {:?}", self.unread));
            let message: Value = serde_json::from_str(text.to_text().unwrap()).unwrap();
            if let Some(event) = message["method"].as_str() {
                definitions::check("events", event, "parameters", &message["params"]).unwrap();
            } else if let Some(result) = message.get("result") {
                let method = &self.methods[&message["id"].as_u64().unwrap()];
                definitions::check("commands", method, "returns", result).unwrap();
            }
            self.unread.push_back(message);
        }
    }

    #[track_caller]
    fn result(&mut self, id: u64) -> Value {
        let mut reply = self.take(|message| message["id"] == id);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    #[track_caller]
    fn call(&mut self, method: &str, params: Value) -> Value {
        definitions::check("commands", method, "parameters", &params).unwrap();
        let id = self.send(method, params);
        self.result(id)
    }

    #[track_caller]
    fn order(&mut self, method: &str) -> Value {
        self.call(method, json!({}))
    }

    /// The error that a request gets.
    #[track_caller]
    fn refusal(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.take(|message| message["id"] == id)["error"].take()
    }

    #[track_caller]
    fn event(&mut self, method: &str) -> Value {
        self.take(|message| message["method"] == method)["params"].take()
    }

    /// Gives the next stop.
    #[track_caller]
    fn run(&mut self) -> Value {
        self.order("Runtime.runIfWaitingForDebugger");
        self.event("Debugger.paused")
    }

    /// Gives the next stop.
    #[track_caller]
    fn step(&mut self, command: &str) -> Value {
        self.order(&format!("Debugger.{command}"));
        self.event("Debugger.resumed");
        self.event("Debugger.paused")
    }

    /// The `RemoteObject` that a global expression gives, with a preview.
    #[track_caller]
    fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "generatePreview": true });
        self.call("Runtime.evaluate", params)["result"].take()
    }

    /// The value of an expression in one of a stop's frames.
    #[track_caller]
    fn evaluate_in(&mut self, stop: &Value, frame: usize, expression: &str) -> Value {
        let id = &stop["callFrames"][frame]["callFrameId"];
        let params = json!({ "callFrameId": id, "expression": expression, "returnByValue": true });
        self.call("Debugger.evaluateOnCallFrame", params)["result"]["value"].take()
    }

    #[track_caller]
    fn properties(&mut self, object: &Value) -> Value {
        let params = json!({ "objectId": object["objectId"], "ownProperties": true, "generatePreview": true });
        self.call("Runtime.getProperties", params)
    }
}

/// Such as `a=1 b=Array(2)`, for a list of properties or of their previews.
fn listing(properties: &Value) -> String {
    let show = |property: &Value| {
        let value = &property["value"];
        let shown =
            [&value["description"], &value["value"], value].into_iter().find(|it| !it.is_null());
        let shown = shown.map_or("-".into(), |it| it.as_str().map_or(it.to_string(), String::from));
        format!("{}={shown}", property["name"].as_str().unwrap())
    };
    Vec::from_iter(properties.as_array().unwrap().iter().map(show)).join(" ")
}

/// Such as `inner:3 :9`, for the calls of a stop or a stack trace. Lines are counted from 1.
fn calls(trace: &Value) -> String {
    let show = |frame: &Value| {
        let line = frame.get("location").unwrap_or(frame)["lineNumber"].as_u64().unwrap() + 1;
        format!("{}:{line}", frame["functionName"].as_str().unwrap())
    };
    Vec::from_iter(trace["callFrames"].as_array().unwrap().iter().map(show)).join(" ")
}

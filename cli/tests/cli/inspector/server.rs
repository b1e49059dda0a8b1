//! Finding the inspector, who is kept out, and clients that misbehave.

use super::{Program, calls};
use crate::run;
use serde_json::{Value, json};
use std::net::TcpListener;

#[test]
fn the_pages_lead_to_the_socket() {
    let program = Program::start("--inspect-wait", "");
    let target = &program.page("/json/list")[0];
    assert_eq!(target["webSocketDebuggerUrl"], program.url);
    assert_eq!(
        (&target["title"], &target["url"]),
        (&json!("a.js"), &json!(program.file_url("a.js")))
    );
    assert_eq!(program.page("/json")[0], *target);
    assert_eq!(program.page("/json/version")["Protocol-Version"], "1.3");
    let other = Program::start("--inspect-wait", "");
    assert_ne!(other.page("/json")[0]["id"], target["id"]);
}

#[test]
fn a_foreign_host_or_a_wrong_path_is_refused() {
    let program = Program::start("--inspect-wait", "");
    let path = program.url.rsplit('/').next().unwrap();
    let upgrade = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: a2V5\r\n";
    let status = |path: &str, headers: &str| {
        let response = program.http(&format!("GET /{path} HTTP/1.1\r\n{headers}\r\n"));
        assert_eq!(response.contains("ws://"), response.contains("200 OK"));
        response[9..12].to_owned()
    };
    for host in ["localhost", "LOCALHOST:1", "127.0.0.1", "[::1]:9229"] {
        assert_eq!(status("json", &format!("Host: {host}\r\n")), "200");
    }
    let twice = "localhost\r\nHost: a.test";
    for host in
        ["a.test", "localhost.a.test", "127.0.0.1.a.test:80", "192.0.2.1", "0.0.0.0", "", twice]
    {
        assert_eq!(status("json", &format!("Host: {host}\r\n")), "400", "{host}");
        assert_eq!(status(path, &format!("Host: {host}\r\n{upgrade}")), "400", "{host}");
    }
    assert_eq!(status("json", ""), "400");
    assert_eq!(
        status("json", &format!("Host: localhost\r\nLong: {}\r\n", "a".repeat(1 << 16))),
        "400"
    );
    for path in ["", &path[1..], "json"] {
        assert_eq!(status(path, &format!("Host: localhost\r\n{upgrade}")), "404");
    }
}

#[test]
fn malformed_messages_get_errors() {
    let program = Program::start("--inspect-wait", "");
    let mut client = program.connect();
    let deep = "[".repeat(100_000);
    for (message, id, code) in [
        ("{", Value::Null, -32700),
        (&deep, Value::Null, -32700),
        ("[1]", Value::Null, -32600),
        (r#"{"id":"a","method":"Runtime.enable"}"#, Value::Null, -32600),
        (r#"{"id":900}"#, json!(900), -32600),
        (r#"{"id":901,"method":"Runtime.enable","params":1}"#, json!(901), -32600),
        (r#"{"id":902,"method":"Page.enable"}"#, json!(902), -32601),
        (r#"{"id":903,"method":"Runtime.evaluate","params":{"expression":1}}"#, json!(903), -32602),
        (r#"{"id":904,"method":"Debugger.resume"}"#, json!(904), -32000),
    ] {
        client.socket.send(message.into()).unwrap();
        let reply = client.take(|reply| reply["error"].is_object());
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)));
    }
    assert_eq!(client.evaluate("1 + 1")["value"], 2);
}

#[test]
fn no_command_is_upset_by_wrong_parameters() {
    let program = Program::start("--inspect-brk", "print('end')");
    let mut client = program.connect();
    client.run();
    let names = "scriptId objectId promiseObjectId errorObjectId callFrameId breakpointId location start \
                 lineNumber url expression functionDeclaration state maxDepth patterns positions interval";
    for domain in program.page("/json/protocol")["domains"].as_array().unwrap() {
        for command in domain["commands"].as_array().unwrap() {
            let name = command["name"].as_str().unwrap();
            if name.starts_with("step")
                || ["resume", "disable", "terminateExecution"].contains(&name)
            {
                continue;
            }
            let far = json!({ "scriptId": "1", "lineNumber": u32::MAX, "columnNumber": u32::MAX });
            for wrong in [Value::Null, json!(-1), json!(u32::MAX), json!("("), json!(["("]), far] {
                let params = Value::from_iter(names.split(' ').map(|name| (name, wrong.clone())));
                client.refusal(&format!("{}.{name}", domain["domain"].as_str().unwrap()), params);
            }
        }
    }
    drop(client);
    assert_eq!(program.end(), ("end\n".into(), String::new(), Some(0)));
}

#[test]
fn a_huge_message_gets_an_error_and_ends_its_connection() {
    let program = Program::start("--inspect-brk", "print('end')");
    let mut client = program.connect();
    client.run();
    client.socket.send(" ".repeat(17 << 20).into()).unwrap();
    let error = client.take(|reply| reply["error"].is_object());
    assert_eq!(error["error"]["message"], "The message is longer than 16 MB");
    assert_eq!(program.end().0, "end\n");
}

#[test]
fn a_client_that_vanishes_lets_the_program_go_on() {
    let code = "debugger;\ntry { null.x } catch {}\nprint('end')";
    for last_request in ["1", "for (;;);"] {
        let program = Program::start("--inspect-brk", code);
        let mut client = program.connect();
        client.call("Debugger.setBreakpointByUrl", json!({ "urlRegex": "a", "lineNumber": 2 }));
        client.call("Debugger.setPauseOnExceptions", json!({ "state": "all" }));
        client.run();
        client.send("Runtime.evaluate", json!({ "expression": last_request }));
        drop(client);
        assert_eq!(program.end(), ("end\n".into(), String::new(), Some(0)));
    }
}

#[test]
fn a_second_client_sees_the_stop_and_keeps_it() {
    let program = Program::start("--inspect-brk", "let a = 1;\nprint(a)");
    let mut first = program.connect();
    first.run();
    let mut second = program.connect();
    assert_eq!(calls(&second.event("Debugger.paused")), ":1");
    drop(first);
    let stop = second.step("stepOver");
    second.evaluate_in(&stop, 0, "a = 5");
    drop(second);
    assert_eq!(program.end().0, "5\n");
}

#[test]
fn without_a_client_the_program_runs_as_usual() {
    let outcome = run(&["--inspect=0", "-e", "debugger; setTimeout(print, 1, 'end')"]);
    assert!(outcome.errors.starts_with("Debugger listening on ws://127.0.0.1:"), "{outcome:?}");
    assert_eq!(
        (&*outcome.output, outcome.errors.lines().count(), outcome.status),
        ("end\n", 1, Some(0))
    );
}

#[test]
fn a_bad_address_is_an_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let flag = format!("--inspect={}", taken.local_addr().unwrap());
    run(&[&flag, "-e", "1"]).fails_with("cannot listen on 127.0.0.1:");
    for flags in
        [&["--inspect=70000"][..], &["--inspect-brk=localhost:x"], &["--inspect", "--debug"]]
    {
        assert_eq!(run(&[flags, &["-e", "1"]].concat()).status, Some(2));
    }
}

#[test]
fn the_timeout_ends_a_wait_for_a_client() {
    run(&["--inspect-wait=0", "--timeout", "0.1", "-e", "1"]).fails_with("time");
}

//! The domain `Debugger`.

use super::{Client, Program, calls, listing};
use serde_json::{Value, json};

const SHOP: &str = "\
const rate = 2;
function total(prices) {
  let sum = 0;
  for (const price of prices) {
    // A line without a statement.
    sum += cost(price);
  }
  return sum;
}
function cost(price) {
  const taxed = price * rate;
  return taxed;
}
print(total([1, 10, 100]));
";

/// `line` is counted from 1.
fn break_at(client: &mut Client, pattern: &str, line: u32, condition: &str) -> Value {
    let params = json!({ "urlRegex": pattern, "lineNumber": line - 1, "condition": condition });
    client.call("Debugger.setBreakpointByUrl", params)
}

/// The calls at each stop.
fn walk(client: &mut Client, steps: &str) -> Vec<String> {
    steps.split(' ').map(|step| calls(&client.step(step))).collect()
}

#[test]
fn it_stops_first_shows_the_source_and_steps() {
    let program = Program::start("--inspect-brk", SHOP);
    let mut client = program.connect();
    assert_eq!(calls(&client.run()), ":1");
    let script = client.event("Debugger.scriptParsed");
    assert_eq!(
        (&script["url"], &script["endLine"]),
        (&json!(program.file_url("a.js")), &json!(14))
    );
    let id = &script["scriptId"];
    assert_eq!(
        client.call("Debugger.getScriptSource", json!({ "scriptId": id }))["scriptSource"],
        SHOP
    );
    let found =
        client.call("Debugger.searchInContent", json!({ "scriptId": id, "query": "PRICE * " }));
    assert_eq!(
        found["result"],
        json!([{ "lineNumber": 10, "lineContent": "  const taxed = price * rate;" }])
    );
    let at = |line| json!({ "scriptId": id, "lineNumber": line });
    let places =
        client.call("Debugger.getPossibleBreakpoints", json!({ "start": at(4), "end": at(6) }));
    assert_eq!(
        places["locations"],
        json!([{ "scriptId": id, "lineNumber": 5, "columnNumber": 4 }])
    );

    assert_eq!(walk(&mut client, "stepOver stepInto"), [":14", "total:3 :14"]);
    client.call("Debugger.continueToLocation", json!({ "location": at(5) }));
    assert_eq!(calls(&client.event("Debugger.paused")), "total:6 :14");
    assert_eq!(walk(&mut client, "stepInto stepOut"), ["cost:11 total:6 :14", "total:4 :14"]);
    client.order("Debugger.resume");
    client.event("Runtime.executionContextDestroyed");
    assert_eq!(client.evaluate("rate")["value"], 2);
    drop(client);
    let farewell = "Waiting for the debugger to disconnect...\n";
    assert_eq!(program.end(), ("222\n".into(), farewell.into(), Some(0)));
}

#[test]
fn breakpoints_wait_for_their_scripts_and_have_conditions() {
    let main = "await 0;\nawait import('./a shop.js');";
    let program = Program::with_files("--inspect-wait", &[("main.mjs", main), ("a shop.js", SHOP)]);
    let mut client = program.connect();
    let params = json!({ "url": program.file_url("a%20shop.js"), "lineNumber": 4, "condition": "price > 1" });
    let set = client.call("Debugger.setBreakpointByUrl", params);
    assert_eq!(set["locations"], json!([]));
    let stop = client.run();
    let resolved = client.event("Debugger.breakpointResolved");
    assert_eq!(
        (&resolved["breakpointId"], &resolved["location"]["lineNumber"]),
        (&set["breakpointId"], &json!(5))
    );
    assert_eq!(stop["hitBreakpoints"], json!([set["breakpointId"]]));
    assert_eq!(client.evaluate_in(&stop, 0, "[price, sum]"), json!([10, 2]));
    client.call("Debugger.removeBreakpoint", json!({ "breakpointId": set["breakpointId"] }));
    let logged = break_at(&mut client, r"shop\.js$", 12, "console.log(taxed)");
    assert_eq!(logged["locations"][0]["lineNumber"], 11);
    break_at(&mut client, "shop", 8, "");
    let stop = client.step("resume");
    assert_eq!(client.evaluate_in(&stop, 0, "sum"), 222);
    let values =
        [(); 2].map(|()| client.event("Runtime.consoleAPICalled")["args"][0]["value"].take());
    assert_eq!(values, [20, 200]);
}

#[test]
fn inactive_breakpoints_stop_nothing_and_spoil_no_step() {
    let code = "function f() {\n  debugger;\n}\nf();\nf();\nf();";
    let program = Program::start("--inspect-brk", code);
    let mut client = program.connect();
    assert_eq!(calls(&client.run()), ":4");
    let function = client.evaluate("f")["objectId"].take();
    let set = client.call("Debugger.setBreakpointOnFunctionCall", json!({ "objectId": function }));
    client.call("Debugger.setBreakpointsActive", json!({ "active": false }));
    assert_eq!(walk(&mut client, "stepOver"), [":5"]);
    client.call("Debugger.setBreakpointsActive", json!({ "active": true }));
    let stop = client.step("resume");
    assert_eq!((calls(&stop), &stop["hitBreakpoints"][0]), ("f:2 :5".into(), &set["breakpointId"]));
    client.call("Debugger.setSkipAllPauses", json!({ "skip": true }));
    client.order("Debugger.resume");
    client.event("Runtime.executionContextDestroyed");
}

#[test]
fn scopes_can_be_read_and_assigned() {
    let code = "let top = 1;
class Box {
  #secret = 7;
  open(key) {
    let kept = 2;
    return [3].map((item) => {
      try { throw 4 } catch (error) {
        debugger;
        return [top, key, kept, item, error, this.#secret];
      }
    })[0];
  }
}
print(new Box().open('k').join());";
    let program = Program::start("--inspect-wait", code);
    let mut client = program.connect();
    let stop = client.run();
    let frame = &stop["callFrames"][0];
    assert_eq!(
        (calls(&stop), &frame["this"]["className"]),
        (":8 open:6 :14".into(), &json!("Box"))
    );
    let chain = frame["scopeChain"].as_array().unwrap();
    let number_of = |kind: &str| chain.iter().position(|scope| scope["type"] == kind).unwrap();
    assert_eq!(["catch", "local", "closure", "global"].map(number_of), [0, 1, 2, chain.len() - 1]);
    for (kind, name, value) in
        [("catch", "error", 40), ("closure", "kept", 20), ("script", "top", 10)]
    {
        let params = json!({
            "callFrameId": frame["callFrameId"], "scopeNumber": number_of(kind),
            "variableName": name, "newValue": { "value": value },
        });
        client.call("Debugger.setVariableValue", params);
    }
    assert_eq!(client.evaluate_in(&stop, 0, "item *= 10, this.#secret++"), 7);
    let shown =
        [0, 1, 2].map(|index| listing(&client.properties(&chain[index]["object"])["result"]));
    assert_eq!(shown, ["error=40", "item=30", "key=k kept=20"]);
    client.order("Debugger.resume");
    client.event("Debugger.resumed");
    assert!(client.refusal("Runtime.getProperties", chain[0]["object"].clone()).is_object());
    drop(client);
    assert_eq!(program.end().0, "10,k,20,30,40,8\n");
}

#[test]
fn a_busy_loop_can_be_paused_and_ended() {
    for code in [
        "for (;;);",
        "function f() {}\nwhile (true) f();",
        "setInterval(() => { globalThis.a }, 1)",
    ] {
        let program = Program::start("--inspect", code);
        let mut client = program.connect();
        assert_eq!(client.evaluate("6 * 7")["value"], 42);
        client.order("Debugger.pause");
        assert_eq!(client.event("Debugger.paused")["reason"], "other");
        client.call("Debugger.resume", json!({ "terminateOnResume": true }));
        drop(client);
        assert_eq!(program.end().2, Some(1));
    }
}

#[test]
fn steps_follow_awaits_and_stacks_show_what_came_before() {
    let code = "async function inner() {
  await new Promise((done) => setTimeout(done, 1));
  debugger;
  await other();
  return 1;
}
async function other() { await 0; }
async function outer() {
  await inner();
  print('done');
}
function begin() { setTimeout(outer); }
Promise.resolve().then(begin);";
    let program = Program::start("--inspect-wait", code);
    let mut client = program.connect();
    client.call("Debugger.setAsyncCallStackDepth", json!({ "maxDepth": 32 }));
    let stop = client.run();
    let parents = std::iter::successors(stop.get("asyncStackTrace"), |trace| trace.get("parent"));
    let parents =
        parents.map(|trace| format!("{} {}", trace["description"].as_str().unwrap(), calls(trace)));
    assert_eq!(
        Vec::from_iter(parents),
        ["await outer:9", "setTimeout begin:12", "Promise.then :13"]
    );
    assert_eq!(walk(&mut client, "stepOver stepOver stepOut"), ["inner:4", "inner:5", "outer:10"]);
}

#[test]
fn a_late_client_still_sees_the_awaiting_callers() {
    let code = "async function inner() { await 0; debugger; }\nasync function outer() { await inner(); }\nouter()";
    let program = Program::start("--inspect-wait", code);
    let mut first = program.connect();
    first.run();
    first.call("Debugger.setAsyncCallStackDepth", json!({ "maxDepth": 32 }));
    assert_eq!(calls(&first.step("stepOver")["asyncStackTrace"]), "outer:2");
}

/// In an optimised build, recording rests during such a loop.
#[test]
fn a_storm_of_promises_loses_no_awaiting_caller_and_no_later_origin() {
    let code = "async function leaf(n) { await 0; if (n == 0) debugger; }
async function storm() { for (let n = 20000; n >= 0; n--) await leaf(n); }
storm().then(() => { leaf(0) });";
    let program = Program::start("--inspect-wait", code);
    let mut client = program.connect();
    client.call("Debugger.setAsyncCallStackDepth", json!({ "maxDepth": 32 }));
    assert!(calls(&client.run()["asyncStackTrace"]).starts_with("storm:2"));
    assert_eq!(calls(&client.step("resume")["asyncStackTrace"]), ":3");
}

#[test]
fn it_stops_at_the_throw() {
    let code = "function fail(n) {
  throw new RangeError('at ' + n);
}
try { fail(1) } catch {}
(async () => { await 0; fail(2) })().catch(() => setTimeout(fail, 0, 3));";
    let all = [("exception", 1), ("promiseRejection", 2), ("exception", 3)];
    for (state, expected) in
        [("all", &all[..]), ("caught", &all[..2]), ("uncaught", &all[2..]), ("none", &[])]
    {
        let program = Program::start("--inspect-wait", code);
        let mut client = program.connect();
        client.call("Debugger.setPauseOnExceptions", json!({ "state": state }));
        client.order("Runtime.runIfWaitingForDebugger");
        for &(reason, n) in expected {
            let stop = client.event("Debugger.paused");
            assert_eq!(
                (&stop["reason"], &stop["data"]["uncaught"]),
                (&json!(reason), &json!(n == 3))
            );
            assert!(
                calls(&stop).starts_with("fail:2") && stop["data"]["className"] == "RangeError"
            );
            assert_eq!(client.evaluate_in(&stop, 0, "n"), n);
            client.order("Debugger.resume");
        }
        let details = client.event("Runtime.exceptionThrown")["exceptionDetails"].take();
        assert!(
            details["exception"]["description"].as_str().unwrap().starts_with("RangeError: at 3")
        );
        assert_eq!(calls(&details["stackTrace"]), "fail:2");
        drop(client);
        assert_eq!(program.end().2, Some(1));
    }
}

#[test]
fn a_throw_in_a_module_that_has_awaited_is_uncaught() {
    let program = Program::with_files("--inspect-wait", &[("a.mjs", "await 0;\nnull.x;")]);
    let mut client = program.connect();
    client.call("Debugger.setPauseOnExceptions", json!({ "state": "uncaught" }));
    assert_eq!(calls(&client.run()), ":2");
}

#[test]
fn a_client_can_read_a_source_map_before_the_script_runs() {
    let files = [
        ("main.mjs", "await import('./built.mjs')"),
        ("built.mjs", "print(1);\nprint(2);\n//# sourceMappingURL=built.mjs.map\n"),
    ];
    let program = Program::with_files("--inspect-wait", &files);
    let mut client = program.connect();
    let params = json!({ "instrumentation": "beforeScriptWithSourceMapExecution" });
    client.call("Debugger.setInstrumentationBreakpoint", params);
    let stop = client.run();
    assert_eq!(
        (&stop["reason"], &stop["data"]["sourceMapURL"]),
        (&json!("instrumentation"), &json!("built.mjs.map"))
    );
    let script =
        client.take(|it| it["params"]["url"] == program.file_url("built.mjs"))["params"].take();
    assert_eq!(
        (&script["sourceMapURL"], &script["isModule"]),
        (&json!("built.mjs.map"), &json!(true))
    );
    let location = json!({ "scriptId": script["scriptId"], "lineNumber": 0 });
    client.call("Debugger.setBreakpoint", json!({ "location": location }));
    assert_eq!(walk(&mut client, "resume stepOver"), [":1", ":2"]);
}

#[test]
fn packages_and_the_hosts_scripts_can_be_passed_over() {
    let files = [
        (
            "main.mjs",
            "import each from 'each';\neach(() => {\n  new URL('a:b');\n  eval('1;');\n});",
        ),
        ("node_modules/each/index.js", "let calls = 0;\nmodule.exports = (f) => { calls++; f() };"),
    ];
    let program = Program::with_files("--inspect-brk", &files);
    let mut client = program.connect();
    client.call("Debugger.setBlackboxPatterns", json!({ "patterns": ["/node_modules/"] }));
    assert_eq!(client.run()["callFrames"][0]["url"], program.file_url("main.mjs"));
    assert_eq!(
        walk(&mut client, "stepInto stepInto"),
        [":3 module.exports:2 :2", ":4 module.exports:2 :2"]
    );
    let id = client.step("stepInto")["callFrames"][0]["location"]["scriptId"].take();
    assert_eq!(
        client.call("Debugger.getScriptSource", json!({ "scriptId": id }))["scriptSource"],
        "1;"
    );
}

#[test]
fn steps_pass_over_the_ranges_that_a_client_lists() {
    let program = Program::start("--inspect-brk", "a = 1;\na = 2;\na = 3;\na = 4;\na = 5;");
    let mut client = program.connect();
    let id = client.run()["callFrames"][0]["location"]["scriptId"].take();
    let at = |line| json!({ "lineNumber": line, "columnNumber": 0 });
    client.call(
        "Debugger.setBlackboxedRanges",
        json!({ "scriptId": id, "positions": [at(3), at(4)] }),
    );
    client.call(
        "Debugger.stepOver",
        json!({ "skipList": [{ "scriptId": id, "start": at(1), "end": at(2) }] }),
    );
    assert_eq!(calls(&client.event("Debugger.paused")), ":3");
    assert_eq!(walk(&mut client, "stepOver"), [":5"]);
}

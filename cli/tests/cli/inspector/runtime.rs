//! The domains `Runtime` and `Profiler`.

use super::{Program, calls, listing};
use serde_json::{Value, json};

/// It waits in the event loop for as long as any test takes.
const IDLE: &str = "setTimeout(() => {}, 1e6)";

#[test]
fn values_of_every_kind_are_described() {
    let program = Program::start("--inspect", IDLE);
    let mut client = program.connect();
    for (code, expected) in [
        ("undefined", json!({ "type": "undefined" })),
        ("null", json!({ "type": "object", "subtype": "null", "value": null })),
        ("'é\"\\n'", json!({ "type": "string", "value": "é\"\n" })),
        ("false", json!({ "type": "boolean", "value": false })),
        ("1.5", json!({ "type": "number", "value": 1.5, "description": "1.5" })),
        ("-0", json!({ "type": "number", "unserializableValue": "-0", "description": "-0" })),
        ("7n", json!({ "type": "bigint", "unserializableValue": "7n", "description": "7n" })),
    ] {
        assert_eq!(client.evaluate(code), expected);
    }
    for (code, subtype, description, preview) in [
        ("[1, , 'a', {}]", "array", "Array(4)", "0=1 2=a 3=Object"),
        ("new (class Bag { #n = 1; get = () => 1 })", "", "Bag", "#n=1 get="),
        (
            "({ get trap() { throw 1 }, get [Symbol.toStringTag]() { throw 1 } })",
            "",
            "Object",
            "trap=- Symbol(Symbol.toStringTag)=-",
        ),
        ("({ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 })", "", "Object", "a=1 b=2 c=3 d=4 e=5"),
        (
            "new Proxy({ a: 1 }, new Proxy({}, { get() { throw 1 } }))",
            "proxy",
            "Proxy(Object)",
            "a=1",
        ),
        ("new Uint8Array(2)", "typedarray", "Uint8Array(2)", "0=0 1=0"),
        (
            "Promise.resolve(1)",
            "promise",
            "Promise",
            "[[PromiseState]]=fulfilled [[PromiseResult]]=1",
        ),
        ("/a/g", "regexp", "/a/g", ""),
        ("new Set([1])", "set", "Set(1)", ""),
        ("(function* () {})()", "generator", "Generator", ""),
        ("Object(1)", "", "Number", "[[PrimitiveValue]]=1"),
    ] {
        let object = client.evaluate(code);
        assert_eq!(object["subtype"].as_str().unwrap_or_default(), subtype, "{code}");
        assert_eq!(
            (&object["description"], &*listing(&object["preview"]["properties"])),
            (&json!(description), preview)
        );
        client.properties(&object);
    }
    let function = client.evaluate("Function.prototype.toString = null; (a) => a + 1");
    assert_eq!(function["description"], "(a) => a + 1");
    assert_eq!(client.evaluate("Symbol('s')")["description"], "Symbol(s)");
    assert_eq!(client.evaluate("Array(101).fill(0)")["preview"]["overflow"], true);
    let global = client.evaluate("globalThis");
    assert!(listing(&client.properties(&global)["result"]).contains(" URL="));
}

#[test]
fn objects_can_be_opened_called_on_and_released() {
    let program = Program::start("--inspect", IDLE);
    let mut client = program.connect();
    let map =
        client.evaluate("new (class Stock extends Map { #sold = 2; name = 'n' })([['k', [1]]])");
    let entry = &map["preview"]["entries"][0];
    assert_eq!([&entry["key"]["description"], &entry["value"]["description"]], ["k", "Array(1)"]);
    let opened = client.properties(&map);
    let lists =
        ["result", "privateProperties", "internalProperties"].map(|key| listing(&opened[key]));
    assert_eq!(lists, ["name=n", "#sold=2", "[[Entries]]=Array(1) [[Prototype]]=Map"]);
    let params = json!({ "objectId": map["objectId"], "accessorPropertiesOnly": true });
    let accessors = client.call("Runtime.getProperties", params)["result"].take();
    assert_eq!(listing(&accessors), "size=- __proto__=-");

    let params = json!({
        "objectId": map["objectId"],
        "functionDeclaration": "function (...all) { return [this.size, ...all.map((it) => it === this || String(it))] }",
        "arguments": [{ "value": null }, {}, { "unserializableValue": "-Infinity" }, { "objectId": map["objectId"] }],
        "returnByValue": true,
    });
    let result = client.call("Runtime.callFunctionOn", params)["result"]["value"].take();
    assert_eq!(result, json!([1, "null", "undefined", "-Infinity", true]));
    let id = json!({ "objectId": map["objectId"] });
    client.call("Runtime.releaseObject", id.clone());
    assert_eq!(
        client.refusal("Runtime.getProperties", id)["message"],
        "Could not find object with given id"
    );
}

#[test]
fn evaluations_await_fail_and_can_be_stopped() {
    let program = Program::start("--inspect", IDLE);
    let mut client = program.connect();
    let mut evaluate = |code: &str, mut options: Value| {
        options["expression"] = code.into();
        let reply = client.call("Runtime.evaluate", options);
        let text = reply["result"]["description"].as_str().unwrap_or_default().lines().next();
        let mark = if reply["exceptionDetails"].is_object() { "throws " } else { "" };
        format!("{mark}{}", text.unwrap_or_default())
    };
    let later = "new Promise((done) => setTimeout(done, 1, 5))";
    assert_eq!(evaluate(later, json!({ "awaitPromise": true })), "5");
    assert_eq!(
        evaluate(&format!("let n = await {later}; n + 1"), json!({ "replMode": true })),
        "6"
    );
    assert_eq!(
        evaluate(&format!("{later}.then((n) => {{ throw n }})"), json!({ "awaitPromise": true })),
        "throws 5"
    );
    assert!(evaluate("1 +", json!({})).starts_with("throws SyntaxError"));
    assert!(evaluate("n++", json!({ "throwOnSideEffect": true })).starts_with("throws EvalError"));
    assert_eq!(evaluate("n * 2", json!({ "throwOnSideEffect": true, "replMode": true })), "10");
    assert_eq!(evaluate("for (;;);", json!({ "timeout": 10 })), "throws Error: Interrupted");
    let endless = client
        .send("Runtime.callFunctionOn", json!({ "functionDeclaration": "() => { for (;;); }" }));
    client.order("Runtime.terminateExecution");
    assert!(client.result(endless)["exceptionDetails"].is_object());
    client.order("Runtime.terminateExecution");
    assert_eq!(client.order("Runtime.globalLexicalScopeNames")["names"], json!(["n"]));

    let params = json!({ "expression": "Promise.resolve(n)", "sourceURL": "snippet", "persistScript": true });
    let compiled = client.call("Runtime.compileScript", params);
    let promise = client.call("Runtime.runScript", compiled)["result"]["objectId"].take();
    assert_eq!(
        client.call("Runtime.awaitPromise", json!({ "promiseObjectId": promise }))["result"]["value"],
        5
    );
    let error = client.evaluate("\nnew Error")["objectId"].take();
    let details = client.call("Runtime.getExceptionDetails", json!({ "errorObjectId": error }));
    assert_eq!(details["exceptionDetails"]["lineNumber"], 1);
    assert!(client.order("Runtime.getHeapUsage")["usedSize"].as_u64() > Some(0));
}

#[test]
fn a_call_from_the_console_stops_at_breakpoints() {
    let program =
        Program::start("--inspect-brk", &format!("function f(n) {{ debugger; return n }}\n{IDLE}"));
    let mut client = program.connect();
    client.run();
    client.order("Debugger.resume");
    // Requests are answered in the middle of the script too, where nothing can stop.
    client.call(
        "Runtime.evaluate",
        json!({ "expression": "await new Promise(setTimeout)", "replMode": true }),
    );
    let id = client.send("Runtime.evaluate", json!({ "expression": "f(1)" }));
    let stop = client.event("Debugger.paused");
    assert_eq!(calls(&stop), "f:1 :1");
    client.evaluate_in(&stop, 0, "n = 2");
    client.order("Debugger.resume");
    assert_eq!(client.result(id)["result"]["value"], 2);
}

#[test]
fn the_console_reaches_the_client_even_from_before_it_came() {
    let code = "function say() { console.warn('a', { b: 1 }) }
say(); console.assert(true); console.assert(false, 'no'); console.count(); print(2);
console.table([{ x: 1 }]); debugger";
    let program = Program::start("--inspect-wait", code);
    let mut early = program.connect();
    early.run();
    for mut client in [program.connect(), early] {
        let [warning, assertion, count, printed, table] =
            [(); 5].map(|()| client.event("Runtime.consoleAPICalled"));
        let kinds = [&warning, &assertion, &count, &printed, &table].map(|it| &it["type"]);
        assert_eq!(kinds, ["warning", "assert", "count", "log", "table"]);
        assert_eq!(calls(&warning["stackTrace"]), "say:1 :2");
        assert_eq!(listing(&client.properties(&warning["args"][1])["result"]), "b=1");
        assert_eq!(
            [&assertion["args"][0]["value"], &count["args"][0]["value"]],
            ["no", "default: 1"]
        );
        assert_eq!(
            listing(&table["args"][0]["preview"]["properties"][0]["valuePreview"]["properties"]),
            "x=1"
        );
    }
    assert!(program.end().0.starts_with("default: 1\n2\n"));
}

#[test]
fn a_profile_names_the_hot_function_and_the_waiting() {
    let code = "function hot() { for (const end = Date.now() + 100; Date.now() < end; ); }\nsetTimeout(hot, 50)";
    let program = Program::start("--inspect-wait", code);
    let mut client = program.connect();
    assert!(client.refusal("Profiler.stop", json!({})).is_object());
    client.order("Profiler.enable");
    client.call("Profiler.setSamplingInterval", json!({ "interval": 200 }));
    client.order("Profiler.start");
    client.order("Runtime.runIfWaitingForDebugger");
    client.event("Runtime.executionContextDestroyed");
    let profile = client.order("Profiler.stop")["profile"].take();
    assert!(profile["startTime"].as_u64() > Some(0));
    let nodes = profile["nodes"].as_array().unwrap();
    let named =
        |name: &str| nodes.iter().find(|it| it["callFrame"]["functionName"] == name).unwrap();
    let (hot, script) = (&named("hot")["callFrame"], client.event("Debugger.scriptParsed"));
    assert_eq!((&hot["url"], &hot["scriptId"]), (&script["url"], &script["scriptId"]));
    assert!(named("(idle)")["hitCount"].as_u64() > Some(0));
    assert_eq!(
        profile["samples"].as_array().unwrap().len(),
        profile["timeDeltas"].as_array().unwrap().len()
    );
}

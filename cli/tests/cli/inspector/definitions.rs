//! Checking messages against the protocol's own definitions. `.ci/protocol` installs those, and names their file in
//! `DEVTOOLS_PROTOCOL`. Every message of every test is then checked.

use super::Program;
use serde_json::{Value, json};
use std::sync::LazyLock;

static DEFINITIONS: LazyLock<Option<Value>> = LazyLock::new(|| {
    let path = std::env::var_os("DEVTOOLS_PROTOCOL")?;
    Some(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
});

/// `list` is `commands` or `events`, and `part` is `parameters` or `returns`.
pub fn check(list: &str, method: &str, part: &str, message: &Value) -> Result<(), String> {
    if DEFINITIONS.is_none() {
        return Ok(());
    }
    let (domain, name) = method.split_once('.').ok_or("no domain")?;
    check_fields(domain, &find(domain, list, name)?[part], message)
        .map_err(|fault| format!("{method}: {fault}, in {message}"))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn find(domain: &str, list: &str, name: &str) -> Result<&'static Value, String> {
    let mut domains =
        items(&DEFINITIONS.as_ref().expect("DEVTOOLS_PROTOCOL is not set")["domains"]);
    let found = domains.find(|it| it["domain"] == domain);
    let found =
        found.and_then(|it| items(&it[list]).find(|it| it["name"] == name || it["id"] == name));
    found.ok_or(format!("{domain}.{name} is not defined"))
}

fn check_fields(domain: &str, fields: &Value, object: &Value) -> Result<(), String> {
    for (name, value) in object.as_object().ok_or("it is no object")? {
        let field = items(fields).find(|field| field["name"] == **name);
        check_type(domain, field.ok_or(format!("{name} is not defined"))?, value)
            .map_err(|fault| format!("{name}: {fault}"))?;
    }
    let is_missing = |field: &&Value| {
        field["optional"] != true && object.get(field["name"].as_str().unwrap()).is_none()
    };
    items(fields)
        .find(is_missing)
        .map_or(Ok(()), |field| Err(format!("{} is missing", field["name"])))
}

fn check_type(domain: &str, kind: &Value, value: &Value) -> Result<(), String> {
    if let Some(name) = kind["$ref"].as_str() {
        let (domain, name) = name.split_once('.').unwrap_or((domain, name));
        return check_type(domain, find(domain, "types", name)?, value);
    }
    let fits = match kind["type"].as_str().unwrap() {
        "object" if kind["properties"].is_array() => {
            return check_fields(domain, &kind["properties"], value);
        }
        "array" if value.is_array() => {
            return items(value).try_for_each(|item| check_type(domain, &kind["items"], item));
        }
        "string" if kind["enum"].is_array() => items(&kind["enum"]).any(|it| it == value),
        "string" => value.is_string(),
        "integer" => value.is_i64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "object" => value.is_object(),
        other => other == "any",
    };
    if fits { Ok(()) } else { Err(format!("{value} does not fit its type")) }
}

#[test]
#[ignore = "it needs the definitions, which .ci/protocol installs"]
fn all_that_is_served_is_defined() {
    let served = Program::start("--inspect-wait", "").page("/json/protocol");
    for domain in items(&served["domains"]) {
        for list in ["commands", "events"] {
            for item in items(&domain[list]) {
                find(domain["domain"].as_str().unwrap(), list, item["name"].as_str().unwrap())
                    .unwrap();
            }
        }
    }
    let reply =
        |result| check("commands", "Runtime.evaluate", "returns", &json!({ "result": result }));
    assert_eq!(reply(json!({ "type": "object", "subtype": "null" })), Ok(()));
    for wrong in [json!({}), json!({ "type": "text" }), json!({ "type": "object", "extra": 1 })] {
        assert!(reply(wrong).is_err());
    }
}

//! The ids by which a client holds on to values.

use super::protocol::{Call, Fault, Json};
use cairn::debug::{self, Frame, Variable};
use cairn::{BigInt, Context, IntoJs, Object, Result, Value};
use serde::{Deserialize, Deserializer};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// The group of what has been logged. A client seldom releases it, so only its latest [`MAX_LOGGED`] objects are kept.
pub const CONSOLE_GROUP: &str = "console";
const MAX_LOGGED: usize = 50_000;

#[derive(Clone)]
pub enum Held {
    Value(Value),
    /// A scope, which a client sees as an object. It is read afresh each time, and so shows what has been assigned.
    Variables(Variables),
}

#[derive(Clone)]
pub enum Variables {
    /// With the index of one of the frame's scopes.
    Of(Box<Frame>, usize),
    /// The global `let`, `const` and `class` variables.
    Global,
}

impl Variables {
    pub fn read(&self, cx: &mut Context) -> Result<Vec<Variable>> {
        let mut variables = match self {
            Variables::Of(frame, index) => frame.scopes(cx)?.swap_remove(*index).variables,
            Variables::Global => debug::global_variables(cx),
        };
        variables.retain(|variable| variable.name() != "this");
        Ok(variables)
    }
}

#[derive(Default)]
pub struct Objects {
    /// Each with the name of its group.
    by_id: HashMap<u64, (Held, Arc<str>)>,
    groups: HashMap<Arc<str>, VecDeque<u64>>,
    last_id: u64,
}

impl Objects {
    /// Gives its id. An empty name stands for no group.
    pub fn add(&mut self, held: Held, group: &str) -> String {
        self.last_id += 1;
        let name = self.groups.get_key_value(group).map_or_else(|| group.into(), |it| it.0.clone());
        if !group.is_empty() {
            let members = self.groups.entry(name.clone()).or_default();
            members.push_back(self.last_id);
            if group == CONSOLE_GROUP && members.len() > MAX_LOGGED {
                members.pop_front().and_then(|oldest| self.by_id.remove(&oldest));
            }
        }
        self.by_id.insert(self.last_id, (held, name));
        self.last_id.to_string()
    }

    /// With the name of its group.
    pub fn get(&self, id: &str) -> Result<(Held, Arc<str>), Fault> {
        let found = id.parse().ok().and_then(|id: u64| self.by_id.get(&id));
        Ok(found.ok_or("Could not find object with given id")?.clone())
    }

    pub fn release(&mut self, id: &str) {
        id.parse().ok().and_then(|id: u64| self.by_id.remove(&id));
    }

    pub fn release_group(&mut self, name: &str) {
        for id in self.groups.remove(name).unwrap_or_default() {
            self.by_id.remove(&id);
        }
    }
}

/// An object without a prototype.
pub fn new_record(cx: &mut Context) -> Result<Object> {
    let record = Object::new(cx);
    record.set_prototype(cx, None).map(|()| record)
}

/// A scope becomes a copy of its variables.
pub fn value_of(call: &mut Call, id: &str) -> Result<Value, Fault> {
    let held = call.client.objects.lock().get(id)?.0;
    match held {
        Held::Value(value) => Ok(value),
        Held::Variables(variables) => {
            let record = new_record(call.cx)?;
            for variable in variables.read(call.cx)? {
                record.set(
                    call.cx,
                    variable.name(),
                    variable.value().cloned().unwrap_or_default(),
                )?;
            }
            Ok(record.into())
        }
    }
}

/// The value whose id is in the parameter `name`.
pub fn parameter(call: &mut Call, name: &str) -> Result<Value, Fault> {
    value_of(call, &call.get::<String>(name)?)
}

/// A `Runtime.CallArgument`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Argument {
    #[serde(default, deserialize_with = "even_if_null")]
    value: Option<Json>,
    unserializable_value: Option<String>,
    object_id: Option<String>,
}

fn even_if_null<'a, D: Deserializer<'a>>(field: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(field).map(Some)
}

impl Argument {
    pub fn value(&self, call: &mut Call) -> Result<Value, Fault> {
        Ok(match (&self.object_id, &self.unserializable_value, &self.value) {
            (Some(id), ..) => value_of(call, id)?,
            (_, Some(text), _) => match text.strip_suffix('n') {
                Some(digits) => BigInt::parse(call.cx, digits)?.into(),
                None => {
                    text.parse::<f64>().or(Err("Invalid unserializableValue"))?.into_js(call.cx)?
                }
            },
            (.., Some(json)) => call.cx.parse_json(&json.to_string())?,
            _ => Value::UNDEFINED,
        })
    }
}

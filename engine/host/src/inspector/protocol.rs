//! The form of the protocol's messages, and the list of its methods.

use super::client::Client;
use super::session::Session;
use super::{debugger, profiler, runtime};
use cairn::Context;
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub use serde_json::{Value as Json, json};

pub const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// The engine is presented as one execution context, which has this id.
pub const CONTEXT_ID: u32 = 1;

// The codes of JSON-RPC.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const SERVER_ERROR: i32 = -32000;

pub struct Domain {
    pub name: &'static str,
    pub commands: &'static [(&'static str, Handler)],
    pub events: &'static [&'static str],
}

pub const DOMAINS: [&Domain; 3] = [&debugger::DOMAIN, &profiler::DOMAIN, &runtime::DOMAIN];

pub type Handler = fn(&mut Call) -> Reply;

/// A command's result, or [`LATER`].
pub type Reply = Result<Json, Fault>;

/// Something else will send the reply.
pub const LATER: Json = Json::Null;

/// The reply of a command that has no result.
pub fn done() -> Reply {
    Ok(json!({}))
}

pub struct Request {
    pub id: i64,
    pub method: String,
    params: Json,
}

/// A request, and all that its handler works on.
pub struct Call<'a> {
    pub cx: &'a mut Context,
    pub session: &'a Arc<Session>,
    pub client: &'a Arc<Client>,
    pub request: &'a Request,
}

impl Call<'_> {
    /// A parameter. One that may be left out is an `Option`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, Fault> {
        let given = &self.request.params[name];
        T::deserialize(given).map_err(|error| {
            let cause = if given.is_null() { "it is missing".into() } else { error.to_string() };
            Fault::new(INVALID_PARAMS, format!("Invalid parameter {name}: {cause}"))
        })
    }

    /// A boolean parameter that is false unless it is given.
    pub fn flag(&self, name: &str) -> Result<bool, Fault> {
        Ok(self.get::<Option<bool>>(name)?.unwrap_or(false))
    }
}

pub struct Fault {
    pub code: i32,
    pub message: String,
}

impl Fault {
    fn new(code: i32, message: impl Into<String>) -> Fault {
        Fault { code, message: message.into() }
    }

    pub fn too_long() -> Fault {
        let megabytes = MAX_MESSAGE_BYTES >> 20;
        Fault::new(INVALID_REQUEST, format!("The message is longer than {megabytes} MB"))
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Fault {
        Fault::new(SERVER_ERROR, message)
    }
}

impl From<cairn::Error> for Fault {
    fn from(error: cairn::Error) -> Fault {
        Fault::new(SERVER_ERROR, error.to_string())
    }
}

/// A fault comes with the request's id, if that could be read.
pub fn parse(message: &str) -> Result<Request, (Option<i64>, Fault)> {
    if message.len() > MAX_MESSAGE_BYTES {
        return Err((None, Fault::too_long()));
    }
    let mut message: Json = serde_json::from_str(message).map_err(|error| {
        (None, Fault::new(PARSE_ERROR, format!("The message is not JSON: {error}")))
    })?;
    let id = message["id"].as_i64();
    let invalid = |text: &str| (id, Fault::new(INVALID_REQUEST, text));
    let id = id.ok_or_else(|| invalid("A message must be an object with an integer id"))?;
    let method =
        message["method"].as_str().ok_or_else(|| invalid("A message must name a method"))?;
    let (method, params) = (method.to_owned(), message["params"].take());
    if !params.is_object() && !params.is_null() {
        return Err(invalid("A message's params must be an object"));
    }
    Ok(Request { id, method, params })
}

pub fn find_handler(method: &str) -> Result<Handler, Fault> {
    let found = method.split_once('.').and_then(|(domain, command)| {
        let domain = DOMAINS.iter().find(|it| it.name == domain)?;
        domain.commands.iter().find(|it| it.0 == command)
    });
    let missing = || Fault::new(METHOD_NOT_FOUND, format!("'{method}' wasn't found"));
    found.map(|it| it.1).ok_or_else(missing)
}

/// The protocol leaves an optional field out, where `json!` makes `None` a null.
pub fn without_nulls(mut object: Json) -> Json {
    if let Json::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

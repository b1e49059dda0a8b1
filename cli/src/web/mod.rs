//! The globals that browsers and servers share. Each script here is the body of a function that takes `host` and
//! `load`, and returns the globals that it defines. It is parsed when one of them is first used.

use crate::shared::Shared;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use cairn::unstable::inspect::{self, Kind};
use cairn::unstable::shell;
use cairn::{Buffer, Context, Error, Function, JsString, Object, Result, Value};
use url::{Url, form_urlencoded, quirks};

/// What the names of these scripts start with in a trace.
pub const SCHEME: &str = "cairn:";

struct Part {
    name: &'static str,
    source: &'static str,
    globals: &'static [&'static str],
    exports: Shared<Option<Object>>,
}

macro_rules! part {
    ($name:literal: $($global:literal),*) => {
        Part {
            name: $name,
            source: include_str!(concat!($name, ".js")),
            globals: &[$($global),*],
            exports: Shared::new(None),
        }
    };
}

static PARTS: [Part; 6] = [
    part!("base64": "atob", "btoa"),
    part!("clone": "structuredClone"),
    part!("crypto": "crypto"),
    part!("encoding": "TextDecoder", "TextEncoder"),
    part!("exception": "DOMException"),
    part!("url": "URL", "URLSearchParams"),
];

pub fn install(cx: &mut Context, global: &Object) -> Result<()> {
    for &name in PARTS.iter().flat_map(|part| part.globals) {
        shell::define_lazy(cx, global, name, move |cx| load(cx, name.into()))?;
    }
    Ok(())
}

/// The original value of one of these globals.
fn load(cx: &mut Context, name: String) -> Result<Value> {
    let part = PARTS.iter().find(|part| part.globals.contains(&&*name));
    let part = part.ok_or_else(|| Error::type_error(format!("{name} is not a web global")))?;
    if part.exports.lock().is_none() {
        let name = format!("{SCHEME}{}", part.name);
        let script = shell::compile_function(cx, &name, "host, load", part.source)?;
        let arguments = (host(cx)?, Function::new(cx, "load", load));
        let exports = cx.run::<Function>(&script)?.call(cx, arguments)?;
        *part.exports.lock() = Some(exports);
    }
    let exports = part.exports.lock().clone();
    exports.map_or(Ok(Value::UNDEFINED), |exports| exports.get(cx, name))
}

fn host(cx: &mut Context) -> Result<Object> {
    let host = Object::new(cx);
    host.set_function(cx, "classOf", class_of)?;
    host.set_function(cx, "decodeBase64", decode_base64)?;
    host.set_function(cx, "encodeBase64", encode_base64)?;
    host.set_function(cx, "decodeUtf8", decode_utf8)?;
    host.set_function(cx, "encodeUtf8", |cx, text: String| Buffer::new(cx, text.into_bytes()))?;
    host.set_function(cx, "fillRandomly", |cx, buffer: Buffer| {
        getrandom::fill(buffer.bytes_mut(cx)?).map_err(|error| Error::host(error.to_string()))
    })?;
    host.set_function(cx, "parseUrl", |_, (text, base): (String, Option<String>)| {
        let url = base.map_or_else(|| Url::parse(&text), |base| Url::parse(&base)?.join(&text));
        Ok(url.ok().as_ref().map(url_parts))
    })?;
    host.set_function(cx, "changeUrl", change_url)?;
    host.set_function(cx, "parseQuery", |_, query: String| {
        let pairs = form_urlencoded::parse(query.as_bytes()).into_owned();
        Ok(pairs.map(<[String; 2]>::from).collect::<Vec<_>>())
    })?;
    host.set_function(cx, "formatQuery", |_, pairs: Vec<[String; 2]>| {
        let pairs = pairs.iter().map(|[name, value]| (name, value));
        Ok(form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish())
    })?;
    Ok(host)
}

/// What an object's internal slots make it, whatever it inherits from.
fn class_of(cx: &mut Context, object: Object) -> Result<&'static str> {
    Ok(match inspect::kind(cx, &object)? {
        Kind::Array(_) => "Array",
        Kind::TypedArray(_) => "TypedArray",
        Kind::Boxed(_) => "Boxed",
        Kind::Map(_) => "Map",
        Kind::Set(_) => "Set",
        Kind::Date(_) => "Date",
        Kind::RegExp(_) => "RegExp",
        Kind::Buffer(_) => "Buffer",
        Kind::Other(class) => class,
        _ => "",
    })
}

/// <https://infra.spec.whatwg.org/#forgiving-base64-decode>
fn decode_base64(cx: &mut Context, mut text: String) -> Result<Option<JsString>> {
    let padding = DecodePaddingMode::Indifferent;
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    let engine =
        GeneralPurpose::new(&base64::alphabet::STANDARD, config.with_decode_padding_mode(padding));
    text.retain(|letter| !letter.is_ascii_whitespace());
    let is_half_padded = text.ends_with('=') && !text.len().is_multiple_of(4);
    let bytes = engine.decode(text).ok().filter(|_| !is_half_padded);
    let units = bytes.map(|bytes| bytes.into_iter().map(u16::from).collect::<Vec<_>>());
    units.map(|units| JsString::from_utf16(cx, &units)).transpose()
}

/// `None` if it is not Latin-1.
fn encode_base64(_: &mut Context, text: String) -> Result<Option<String>> {
    let bytes: Option<Vec<u8>> = text.chars().map(|letter| u8::try_from(letter).ok()).collect();
    Ok(bytes.map(|bytes| base64::engine::general_purpose::STANDARD.encode(bytes)))
}

/// `None` if it is strict and the bytes are not UTF-8.
fn decode_utf8(cx: &mut Context, (buffer, is_strict): (Buffer, bool)) -> Result<Option<String>> {
    let text = String::from_utf8_lossy(buffer.bytes(cx)?);
    let is_mended = matches!(text, std::borrow::Cow::Owned(_));
    Ok((!is_strict || !is_mended).then(|| text.into_owned()))
}

/// In the order that `url.js` lists them.
fn url_parts(url: &Url) -> Vec<String> {
    use quirks::*;
    let parts = [protocol, username, password, host, hostname, port, pathname, search, hash];
    [href(url).into(), origin(url)].into_iter().chain(parts.map(|part| part(url).into())).collect()
}

/// A value that does not fit its part changes nothing.
fn change_url(
    _: &mut Context,
    (href, part, value): (String, String, String),
) -> Result<Vec<String>> {
    let mut url = Url::parse(&href).map_err(Error::host)?;
    match &*part {
        "protocol" => quirks::set_protocol(&mut url, &value).unwrap_or_default(),
        "username" => quirks::set_username(&mut url, &value).unwrap_or_default(),
        "password" => quirks::set_password(&mut url, &value).unwrap_or_default(),
        "host" => quirks::set_host(&mut url, &value).unwrap_or_default(),
        "hostname" => quirks::set_hostname(&mut url, &value).unwrap_or_default(),
        "port" => quirks::set_port(&mut url, &value).unwrap_or_default(),
        "pathname" => quirks::set_pathname(&mut url, &value),
        "search" => quirks::set_search(&mut url, &value),
        _ => quirks::set_hash(&mut url, &value),
    }
    Ok(url_parts(&url))
}

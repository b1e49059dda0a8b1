//! The globals that browsers and servers share. Each script here is the body of a function that takes `host` and
//! `load`, and returns the globals that it defines. It is parsed when one of them is first used.
//!
//! The engine's limits see all that the scripts do. So they hand long text to `host` in parts where they can, and a
//! function of `host` that needs the whole charges for it.

use crate::budget::{Meter, Text};
use base64::Engine;
use base64::engine::GeneralPurpose;
use cairn::{
    Array, Buffer, CompileOptions, Context, Error, Function, JsString, Object, ObjectKind as Kind,
    Result, Value,
};
use url::{Url, form_urlencoded, quirks};

/// What the names of these scripts start with in a trace.
pub const SCHEME: &str = "cairn:";

struct Part {
    name: &'static str,
    source: &'static str,
    globals: &'static [&'static str],
}

macro_rules! part {
    ($name:literal: $($global:literal),*) => {
        Part {
            name: $name,
            source: include_str!(concat!($name, ".js")),
            globals: &[$($global),*],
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

/// What each script that has run has returned, by its name.
#[derive(Default)]
struct Exports(std::collections::BTreeMap<&'static str, Object>);

pub fn install(cx: &mut Context, global: &Object) -> Result<()> {
    let names = Vec::from_iter(PARTS.iter().flat_map(|part| part.globals).copied());
    global.define_lazy_all(cx, &names, load)
}

/// The original value of one of these globals.
fn load(cx: &mut Context, name: &str) -> Result<Value> {
    let part = PARTS.iter().find(|part| part.globals.contains(&name));
    let part = part.ok_or_else(|| Error::type_error(format!("{name} is not a web global")))?;
    if let Some(exports) = cx.data::<Exports>().0.get(part.name).cloned() {
        return exports.get(cx, name);
    }
    let (file, options) =
        (format!("{SCHEME}{}", part.name), CompileOptions::function("host, load"));
    let script = cx.compile_with(&file, part.source, &options)?;
    let arguments = (host(cx)?, Function::new(cx, "load", |cx, name: String| load(cx, &name)));
    let exports: Object = cx.run::<Function>(&script)?.call(cx, arguments)?;
    cx.data::<Exports>().0.insert(part.name, exports.clone());
    exports.get(cx, name)
}

fn host(cx: &mut Context) -> Result<Object> {
    let host = Object::new(cx);
    host.set_function(cx, "classOf", class_of)?;
    host.set_function(cx, "decodeBase64", decode_base64)?;
    host.set_function(cx, "encodeBase64", encode_base64)?;
    host.set_function(cx, "decodeUtf8", decode_utf8)?;
    host.set_function(cx, "encodeUtf8", |cx, text: Text| {
        Buffer::new(cx, text.into_string().into_bytes())
    })?;
    host.set_function(cx, "fillRandomly", |cx, buffer: Buffer| {
        getrandom::fill(buffer.bytes_mut(cx)?).map_err(|error| Error::host(error.to_string()))
    })?;
    host.set_function(cx, "parseUrl", parse_url)?;
    host.set_function(cx, "changeUrl", change_url)?;
    host.set_function(cx, "parseQuery", parse_query)?;
    host.set_function(cx, "encodeQueryPart", |cx, part: Text| {
        let mut text = Text::default();
        form_urlencoded::byte_serialize(part.as_bytes()).try_for_each(|it| text.push(cx, it))?;
        Ok(text)
    })?;
    Ok(host)
}

/// What an object's internal slots make it, whatever it inherits from.
fn class_of(cx: &mut Context, object: Object) -> Result<&'static str> {
    Ok(match object.kind(cx)? {
        Kind::Array(_) => "Array",
        Kind::TypedArray(_) => "TypedArray",
        Kind::Boxed(_) => "Boxed",
        Kind::Map(_) => "Map",
        Kind::Set(_) => "Set",
        Kind::Date { .. } => "Date",
        Kind::RegExp { .. } => "RegExp",
        Kind::Buffer(_) => "Buffer",
        Kind::Other(class) => class,
        _ => "",
    })
}

/// `None` if it is not base64. It has no spaces and no padding.
fn decode_base64(cx: &mut Context, text: String) -> Result<Option<JsString>> {
    let config = base64::engine::general_purpose::NO_PAD.with_decode_allow_trailing_bits(true);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text).ok();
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

/// Makes room for the URL that these texts make, and for the copies that are made of it on the way.
fn room_for_url(cx: &mut Context, texts: &[&str]) -> Result<Meter> {
    const COPIES: usize = 3;
    /// An escape has three letters. In a host's name, one character may turn into eighteen.
    fn weight(byte: u8) -> usize {
        match byte {
            0x80.. => 8,
            _ if byte.is_ascii_alphanumeric() => 1,
            _ => 3,
        }
    }
    Meter::of(cx, COPIES * texts.iter().flat_map(|text| text.bytes()).map(weight).sum::<usize>())
}

fn parse_url(cx: &mut Context, (text, base): (Text, Option<Text>)) -> Result<Option<Array>> {
    let _room = room_for_url(cx, &[&text, base.as_deref().unwrap_or_default()])?;
    let url = base.map_or_else(|| Url::parse(&text), |base| Url::parse(&base)?.join(&text));
    url.ok().map(|url| url_parts(cx, &url)).transpose()
}

/// An array of the names and the values, in turn.
fn parse_query(cx: &mut Context, query: Text) -> Result<Array> {
    /// A part is held with its spaces put back, then without its escapes, and then as UTF-16.
    const COPIES: usize = 4;
    let (parts, _room) = (Array::new(cx), Meter::of(cx, COPIES * query.len())?);
    for pair in form_urlencoded::parse(query.as_bytes()) {
        <[_; 2]>::from(pair).into_iter().try_for_each(|part| parts.push(cx, part))?;
        cx.check_limits()?;
    }
    Ok(parts)
}

/// In the order that `url.js` lists them.
fn url_parts(cx: &mut Context, url: &Url) -> Result<Array> {
    use quirks::*;
    let (array, origin) = (Array::new(cx), origin(url));
    let parts = [protocol, username, password, host, hostname, port, pathname, search, hash];
    for part in [href(url), &origin].into_iter().chain(parts.map(|part| part(url))) {
        array.push(cx, part)?;
    }
    Ok(array)
}

/// A value that does not fit its part changes nothing.
fn change_url(cx: &mut Context, (href, part, value): (Text, String, Text)) -> Result<Array> {
    let _room = room_for_url(cx, &[&href, &value])?;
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
    url_parts(cx, &url)
}

//! What `url.js` needs of the host.

use crate::budget::{Meter, Text};
use cairn::{Array, Context, Error, Object, Result};
use url::{Position, Url, form_urlencoded, quirks};

pub fn add(cx: &mut Context, host: &Object) -> Result<()> {
    host.set_function(cx, "parseUrl", parse_url)?;
    host.set_function(cx, "changeUrl", change_url)?;
    host.set_function(cx, "parseQuery", parse_query)?;
    host.set_function(cx, "encodeQueryPart", |cx, part: Text| {
        let mut text = Text::default();
        form_urlencoded::byte_serialize(part.as_bytes()).try_for_each(|it| text.push(cx, it))?;
        Ok(text)
    })?;
    Ok(())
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

/// Without a host, a path that starts with two slashes is written after `/.`, or it would be read back as a host. The
/// `url` crate does that when it parses, but not when it sets.
fn set_pathname(url: &mut Url, path: &str) -> Result<()> {
    let is_hostless = !url.has_authority() && !url.cannot_be_a_base();
    quirks::set_pathname(url, path);
    if is_hostless {
        let text = format!("{}:/.{}", url.scheme(), &url[Position::BeforePath..]);
        *url = Url::parse(&text).map_err(Error::host)?;
    }
    Ok(())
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
        "pathname" => set_pathname(&mut url, &value)?,
        "search" => quirks::set_search(&mut url, &value),
        _ => quirks::set_hash(&mut url, &value),
    }
    url_parts(cx, &url)
}

//! `std.urlGet`, which QuickJS defines as a run of `curl`.

use super::{Word, children, is_on, streams};
use crate::source;
use crate::sys::Pid;
use cairn::{Buffer, Context, Error, IntoJs, Object, Result, Value};
use cairn_host::shell::Bytes;
use std::process::{Command, Stdio};

pub fn url_get(cx: &mut Context, (Word(url), options): (Word, Option<Object>)) -> Result<Value> {
    let is_binary = is_on(cx, &options, "binary", false)?;
    let is_full = is_on(cx, &options, "full", false)?;
    let output = run_curl(cx, &url)?;
    let body = |cx: &mut Context, bytes: &[u8]| {
        let mut copy = Bytes::default();
        copy.push(cx, bytes)?;
        match is_binary {
            true => Buffer::new(cx, copy.into_vec())?.get(cx, "buffer"),
            false => copy.decode(cx)?.into_js(cx),
        }
    };
    let response = Response::parse(&output);
    if !is_full {
        let response = response.filter(|response| (200..300).contains(&response.status));
        return response.map_or(Ok(Value::NULL), |response| body(cx, response.body));
    }
    let result = Object::new(cx);
    result.set(cx, "response", Value::NULL)?;
    if let Some(response) = response {
        body(cx, response.body).and_then(|body| result.set(cx, "response", body))?;
        result.set(cx, "responseHeaders", String::from_utf8_lossy(response.headers))?;
        result.set(cx, "status", response.status)?;
    }
    Ok(result.into())
}

/// Gives nothing if the transfer has failed, even part of the way through.
fn run_curl(cx: &mut Context, url: &str) -> Result<Bytes> {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--include", "--globoff", "--", url]).stdout(Stdio::piped());
    let mut child = streams::opening(cx, || children::spawn(&mut curl))?
        .map_err(|error| Error::type_error(format!("could not start curl: {error}")))?;
    let output = source::read_all(cx, child.stdout.take().expect("it was asked for"), 0)??;
    let [_, status] = children::wait(child.id() as Pid, 0)?;
    Ok(if status == 0 { output } else { Bytes::default() })
}

struct Response<'a> {
    status: u32,
    /// Each with its line break.
    headers: &'a [u8],
    body: &'a [u8],
}

impl Response<'_> {
    fn parse(output: &[u8]) -> Option<Response<'_>> {
        let end = output.windows(4).position(|bytes| bytes == b"\r\n\r\n")? + 2;
        let start = output.iter().position(|&byte| byte == b'\n')? + 1;
        let status = str::from_utf8(output[..start].split(u8::is_ascii_whitespace).nth(1)?).ok()?;
        Some(Response {
            status: status.parse().ok()?,
            headers: &output[start..end],
            body: &output[end + 2..],
        })
    }
}

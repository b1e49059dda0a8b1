//! The `std` module.

use super::file::{self, File};
use super::{Int, Text, constants, error_number, printf, process};
use crate::output::Channel;
use crate::sys::{self, Stream};
use cairn::unstable::shell::{self, Dialect};
use cairn::{Context, Error, Function, Instance, Object, Rest, Result, Value};
use std::collections::BTreeMap;
use std::{env, fs, io};

pub fn exports(cx: &mut Context) -> Result<Object> {
    let (std, errors) = (Object::new(cx), Object::new(cx));
    constants!(cx, std, SEEK_SET SEEK_CUR SEEK_END);
    constants!(cx, errors, EINVAL EIO EACCES EEXIST ENOSPC ENOSYS EBUSY ENOENT EPERM EPIPE EBADF);
    std.set(cx, "Error", errors)?;
    std.set_function(cx, "strerror", |_, Int(number)| {
        let text = io::Error::from_raw_os_error(number).to_string();
        Ok(text.split(" (os error").next().map(String::from))
    })?;
    std.set_function(cx, "exit", |_, Int(status)| -> Result<()> { crate::exit(status) })?;
    std.set_function(cx, "gc", |cx, ()| cx.collect_garbage())?;
    std.set_function(cx, "evalScript", eval_script)?;
    std.set_function(cx, "loadScript", |cx, Text(path)| {
        let text = fs::read_to_string(&path);
        let text =
            text.map_err(|error| Error::host(format!("could not load '{path}': {error}")))?;
        cx.compile(&path, &text).and_then(|script| cx.run::<Value>(&script))
    })?;
    add_environment(cx, &std)?;
    add_files(cx, &std)?;
    Ok(std)
}

fn eval_script(cx: &mut Context, (Text(text), options): (Text, Option<Object>)) -> Result<Value> {
    let flag = options.map(|options| options.get::<Value>(cx, "async")).transpose()?;
    let may_await = flag.unwrap_or_default().is_truthy(cx)?;
    let script =
        shell::compile(cx, "<evalScript>", &text, Dialect { may_await, is_strict: false })?;
    if !may_await {
        return cx.run(&script);
    }
    let awaits = shell::awaits(&script);
    let run = Function::new(cx, "", move |cx, ()| cx.run::<Value>(&script));
    let wrap: Function =
        cx.eval("async (run, awaits) => ({ value: awaits ? await run() : run() })")?;
    wrap.call(cx, (run, awaits))
}

fn add_environment(cx: &mut Context, std: &Object) -> Result<()> {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    std.set_function(cx, "getenv", move |cx, Text(name)| {
        env::var_os(name)
            .map_or(Ok(Value::UNDEFINED), |value| cairn::IntoJs::into_js(text(value), cx))
    })?;
    std.set_function(cx, "getenviron", move |_, ()| {
        Ok(env::vars_os()
            .map(|(name, value)| (text(name), text(value)))
            .collect::<BTreeMap<_, _>>())
    })?;
    std.set_function(cx, "setenv", |_, (Text(name), Text(value))| {
        sys::set_environment(&name, Some(&value));
        Ok(())
    })?;
    std.set_function(cx, "unsetenv", |_, Text(name)| {
        sys::set_environment(&name, None);
        Ok(())
    })
}

fn add_files(cx: &mut Context, std: &Object) -> Result<()> {
    file::declare(cx)?;
    for (name, file) in [
        ("in", File::input()),
        ("out", File::of(Channel::Output)),
        ("err", File::of(Channel::Error)),
    ] {
        Instance::new(cx, file).and_then(|file| std.set(cx, name, file))?;
    }
    std.set_function(cx, "puts", |cx, Rest(values)| File::of(Channel::Output).puts(cx, &values))?;
    std.set_function(cx, "printf", |cx, Rest(values)| {
        File::of(Channel::Output).printf(cx, &values)
    })?;
    std.set_function(cx, "sprintf", |cx, Rest(values)| printf::format(cx, &values))?;
    std.set_function(cx, "loadFile", |_, Text(path)| {
        let (Ok(mut stream), room) = (Stream::open(&path, "r"), crate::memory_room()) else {
            return Ok(None);
        };
        let bytes = file::read_up_to(&mut stream, room + 1);
        (!stream.has_failed()).then(|| file::decode(bytes)).transpose()
    })?;
    let plain = |stream| File::new(stream, None);
    std.set_function(cx, "open", move |cx, (Text(path), Text(mode), errors)| {
        opened(cx, Stream::open(&path, checked(&mode, "rwa+b")?).map(plain), errors)
    })?;
    std.set_function(cx, "fdopen", move |cx, (Int(descriptor), Text(mode), errors)| {
        opened(cx, Stream::from_descriptor(descriptor, checked(&mode, "rwa+")?).map(plain), errors)
    })?;
    std.set_function(cx, "tmpfile", move |cx, errors| {
        opened(cx, Stream::temporary().map(plain), errors)
    })?;
    std.set_function(cx, "popen", |cx, (Text(command), Text(mode), errors)| {
        opened(cx, process::open_pipe(&command, checked(&mode, "rw")?), errors)
    })
}

fn checked<'a>(mode: &'a str, letters: &str) -> Result<&'a str> {
    let is_valid = mode.chars().all(|letter| letters.contains(letter));
    is_valid.then_some(mode).ok_or_else(|| Error::type_error("invalid file mode"))
}

/// The file or `null`. `errors` gets the error number, or 0.
fn opened(
    cx: &mut Context,
    file: io::Result<File>,
    errors: Option<Object>,
) -> Result<Option<Instance<File>>> {
    if let Some(errors) = errors {
        errors.set(cx, "errno", file.as_ref().map_or_else(error_number, |_| 0))?;
    }
    file.ok().map(|file| Instance::new(cx, file)).transpose()
}

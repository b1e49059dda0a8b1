//! The `std` module.

use super::file::{self, File};
use super::{Int, Word, constants, download, error_number, is_on, printf, process, streams};
use crate::output::{self, Channel};
use crate::sys::{self, Pid, Stream};
use crate::{ending, source};
use cairn::{
    Buffer, CompileOptions, Context, Error, Function, Instance, IntoJs, Object, Rest, Result, Value,
};
use cairn_host::shell::SCHEME;
use cairn_host::shell::Settings;
use cairn_host::shell::{Meter, Text};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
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
    std.set_function(cx, "exit", |cx, Int(status)| -> Result<()> {
        crate::inspector::finish(cx);
        streams::detach_readers();
        ending::exit(status)
    })?;
    std.set_function(cx, "gc", |cx, ()| streams::collect(cx))?;
    std.set_function(cx, "evalScript", eval_script)?;
    std.set_function(cx, "loadScript", load_script)?;
    std.set_function(cx, "parseExtJSON", |cx, text: Value| {
        text.to_js_string(cx).and_then(|text| parse_extended_json(cx, &text))
    })?;
    std.set_function(cx, "__printObject", |cx, value: Value| {
        Settings::new(Channel::Output.palette()).show(cx, &value).map(output::write)
    })?;
    add_environment(cx, &std)?;
    add_files(cx, &std)?;
    Ok(std)
}

pub fn load_script(cx: &mut Context, Word(path): Word) -> Result<Value> {
    let text = source::read(cx, path.as_ref())?;
    let text =
        text.map_err(|error| Error::reference_error(format!("could not load '{path}': {error}")))?;
    let script = cx.compile(&path, &text)?;
    drop(text);
    cx.run(&script)
}

pub fn parse_extended_json(cx: &mut Context, text: &Value) -> Result<Value> {
    let name = format!("{SCHEME}ext_json");
    if cx.get_root::<Value>(&name)?.is_undefined() {
        let options = CompileOptions::function("text");
        let script = cx.compile_with(&name, include_str!("ext_json.js"), &options)?;
        cx.run::<Value>(&script).and_then(|parse| cx.set_root(&name, parse))?;
    }
    cx.get_root::<Function>(&name)?.call(cx, text)
}

fn eval_script(cx: &mut Context, (text, options): (Text, Option<Object>)) -> Result<Value> {
    let may_await = is_on(cx, &options, "async", false)?;
    let options = CompileOptions::script().top_level_await(may_await);
    let script = cx.compile_with("<evalScript>", &text, &options)?;
    drop(text);
    if !may_await {
        return cx.run(&script);
    }
    let awaits = script.awaits();
    let run = Function::new(cx, "", move |cx, ()| cx.run::<Value>(&script));
    let wrap: Function =
        cx.eval("async (run, awaits) => ({ value: awaits ? await run() : run() })")?;
    wrap.call(cx, (run, awaits))
}

fn add_environment(cx: &mut Context, std: &Object) -> Result<()> {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    std.set_function(cx, "getenv", move |cx, Word(name)| {
        env::var_os(name).map_or(Ok(Value::UNDEFINED), |value| text(value).into_js(cx))
    })?;
    std.set_function(cx, "getenviron", move |cx, ()| {
        let variables = env::vars_os().map(|(name, value)| (text(name), text(value)));
        let variables: BTreeMap<_, _> = variables.collect();
        let _copy = Meter::of(cx, variables.iter().map(|it| it.0.len() + it.1.len()).sum())?;
        variables.into_js(cx)
    })?;
    std.set_function(cx, "setenv", set_variable)?;
    std.set_function(cx, "unsetenv", |_, Word(name)| {
        sys::set_environment(&name, None);
        Ok(())
    })
}

/// The C library keeps each different setting for good, so each is charged for good.
fn set_variable(cx: &mut Context, (Word(name), Word(value)): (Word, Word)) -> Result<()> {
    /// The C library's record of a setting, and the one here.
    const RECORD_BYTES: usize = 96;
    #[derive(Default)]
    struct Kept(BTreeSet<u64>, Meter);
    let mut hasher = DefaultHasher::new();
    (&name, &value).hash(&mut hasher);
    if cx.data::<Kept>().0.insert(hasher.finish()) {
        let mut meter = std::mem::take(&mut cx.data::<Kept>().1);
        let charged = meter.add(cx, name.len() + value.len() + RECORD_BYTES);
        cx.data::<Kept>().1 = meter;
        charged?;
    }
    sys::set_environment(&name, Some(&value));
    Ok(())
}

fn add_files(cx: &mut Context, std: &Object) -> Result<()> {
    file::declare(cx)?;
    for (descriptor, name) in (0..).zip(["in", "out", "err"]) {
        let file = File::standard(cx, descriptor)?;
        Instance::new(cx, file).and_then(|file| std.set(cx, name, file))?;
    }
    std.set_function(cx, "puts", |cx, Rest(values)| File::Output.puts(cx, &values))?;
    std.set_function(cx, "printf", |cx, Rest(values)| File::Output.printf(cx, &values))?;
    std.set_function(cx, "sprintf", |cx, Rest(values)| printf::format(cx, &values))?;
    std.set_function(cx, "loadFile", load_file)?;
    std.set_function(cx, "writeFile", write_file)?;
    std.set_function(cx, "urlGet", download::url_get)?;
    let plain = |stream| (stream, None);
    std.set_function(cx, "open", move |cx, (Word(path), Word(mode), errors)| {
        check_mode(&mode, "rwa+bx")?;
        open(cx, errors, || Stream::open(&path, &mode).map(plain))
    })?;
    std.set_function(cx, "fdopen", move |cx, (Int(descriptor), Word(mode), errors)| {
        check_mode(&mode, "rwa+")?;
        open(cx, errors, || Stream::from_descriptor(descriptor, &mode).map(plain))
    })?;
    std.set_function(cx, "tmpfile", move |cx, errors| {
        open(cx, errors, || Stream::temporary().map(plain))
    })?;
    std.set_function(cx, "popen", |cx, (Word(command), Word(mode), errors)| {
        check_mode(&mode, "rw")?;
        open(cx, errors, || process::open_pipe(&command, &mode))
    })
}

fn load_file(cx: &mut Context, (Word(path), options): (Word, Option<Object>)) -> Result<Value> {
    let is_binary = is_on(cx, &options, "binary", false)?;
    match source::read_bytes(cx, path.as_ref())? {
        Ok(bytes) if is_binary => Buffer::new(cx, bytes.into_vec()).map(Value::from),
        Ok(bytes) => bytes.decode(cx)?.into_js(cx),
        Err(_) => Ok(Value::NULL),
    }
}

/// The data is converted first, so that a failure to convert it leaves the file as it was.
fn write_file(cx: &mut Context, (Word(path), data): (Word, Value)) -> Result<()> {
    let buffer = data.to::<Buffer>(cx).ok();
    let text = match &buffer {
        Some(buffer) => buffer.bytes(cx).map(|_| Text::default())?,
        None if data.is_undefined() => Text::default(),
        None => Text::of(cx, &data)?,
    };
    let file = streams::opening(cx, || fs::File::create(&path))?;
    let mut file =
        file.map_err(|error| Error::host(format!("error opening {path} for writing: {error}")))?;
    let bytes = buffer.map_or(Ok(text.as_bytes()), |buffer| buffer.bytes(cx))?;
    file.write_all(bytes).map_err(|error| Error::host(format!("error writing to {path}: {error}")))
}

fn check_mode(mode: &str, letters: &str) -> Result<()> {
    let is_valid = mode.chars().all(|letter| letters.contains(letter));
    is_valid.then_some(()).ok_or_else(|| Error::type_error("invalid file mode"))
}

/// The file or `null`. `errors` gets the error number, or 0.
fn open(
    cx: &mut Context,
    errors: Option<Object>,
    open: impl FnMut() -> io::Result<(Stream, Option<Pid>)>,
) -> Result<Option<Instance<File>>> {
    let opened = streams::opening(cx, open)?;
    let number = opened.as_ref().map_or_else(error_number, |_| 0);
    let id = opened.ok().map(|(stream, child)| streams::add(cx, stream, child)).transpose()?;
    let file = id.map(|id| Instance::new(cx, File::new(id))).transpose()?;
    errors.map_or(Ok(()), |errors| errors.set(cx, "errno", number))?;
    Ok(file)
}

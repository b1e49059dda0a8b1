//! The `os` module.

use super::{
    Int, Long, Span, Word, bigint, constants, error_number, or_negated, process, status, streams,
    with_error,
};
use crate::deadline;
use crate::event_loop;
use crate::sys::{self, terminal};
use cairn::{Array, Buffer, Context, FromArgs, FromJs, IntoJs, Object, Promise, Result, Value};
use cairn_host::shell::tasks::{self, Timer};
use std::fs::{self, DirBuilder, Metadata};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

pub fn exports(cx: &mut Context) -> Result<Object> {
    let os = Object::new(cx);
    os.set(cx, "platform", if cfg!(target_vendor = "apple") { "darwin" } else { env::consts::OS })?;
    os.set_function(cx, "cputime", |_, ()| Ok(sys::user_time().as_micros()))?;
    os.set_function(cx, "exePath", |cx, ()| {
        env::current_exe().map_or(Ok(Value::UNDEFINED), |path| path.to_string_lossy().into_js(cx))
    })?;
    os.define_lazy(cx, "Worker", cairn_host::shell::os_worker)?;
    add_descriptors(cx, &os)?;
    add_paths(cx, &os)?;
    add_events(cx, &os)?;
    process::add(cx, &os)?;
    Ok(os)
}

fn add_descriptors(cx: &mut Context, os: &Object) -> Result<()> {
    constants!(cx, os, O_RDONLY O_WRONLY O_RDWR O_APPEND O_CREAT O_EXCL O_TRUNC);
    os.set_function(cx, "open", |cx, (Word(path), Int(flags), mode): (_, _, Option<Int>)| {
        let mode = mode.map_or(0o666, |mode| mode.0 as u32);
        or_negated(streams::opening(cx, || sys::open(&path, flags, mode))?)
    })?;
    os.set_function(cx, "close", |_, Int(descriptor)| {
        or_negated(streams::close_descriptor(descriptor))
    })?;
    os.set_function(cx, "seek", |cx, (Int(descriptor), offset, Int(whence)): (_, Value, _)| {
        let is_bigint = offset.type_of(cx)? == "bigint";
        streams::flush_everything();
        let position = or_negated(sys::seek(descriptor, Long::from_js(offset, cx)?.0, whence))?;
        if is_bigint { bigint(cx, position) } else { position.into_js(cx) }
    })?;
    os.set_function(
        cx,
        "read",
        |cx, (Int(descriptor), buffer, start, length): (_, Buffer, _, _)| {
            streams::settle(cx)?;
            or_negated(sys::read(descriptor, Span(start, length).of(buffer.bytes_mut(cx)?)?))
        },
    )?;
    os.set_function(
        cx,
        "write",
        |cx, (Int(descriptor), buffer, start, length): (_, Buffer, _, _)| {
            streams::flush_everything();
            or_negated(sys::write(descriptor, Span(start, length).of(buffer.bytes_mut(cx)?)?))
        },
    )?;
    os.set_function(cx, "dup", |cx, Int(descriptor)| {
        or_negated(streams::opening(cx, || sys::dup(descriptor))?)
    })?;
    os.set_function(cx, "dup2", |cx, (Int(from), Int(to))| {
        // A dropped `FILE` on `to` would close it later.
        if streams::is_on(to) {
            cx.collect_garbage()?;
        }
        streams::flush_everything();
        or_negated(sys::dup2(from, to))
    })?;
    os.set_function(cx, "isatty", |_, Int(descriptor)| Ok(terminal::is_terminal(descriptor)))?;
    os.set_function(cx, "ttyGetWinSize", |_, Int(descriptor)| Ok(terminal::size(descriptor)))?;
    os.set_function(cx, "ttySetRaw", |_, Int(descriptor)| {
        terminal::set_raw(descriptor);
        Ok(())
    })
}

fn add_paths(cx: &mut Context, os: &Object) -> Result<()> {
    constants!(cx, os, S_IFMT S_IFIFO S_IFCHR S_IFDIR S_IFBLK S_IFREG S_IFSOCK S_IFLNK S_ISGID S_ISUID);
    set_path_function(cx, os, "remove", |_, Word(path)| {
        let is_folder = fs::symlink_metadata(&path).is_ok_and(|file| file.is_dir());
        status(if is_folder { fs::remove_dir(path) } else { fs::remove_file(path) })
    })?;
    set_path_function(cx, os, "rename", |_, (Word(from), Word(to))| status(fs::rename(from, to)))?;
    set_path_function(cx, os, "symlink", |_, (Word(to), Word(link))| status(symlink(to, link)))?;
    set_path_function(cx, os, "chdir", |_, Word(path)| status(env::set_current_dir(path)))?;
    set_path_function(cx, os, "mkdir", |_, (Word(path), mode): (_, Option<Int>)| {
        status(DirBuilder::new().mode(mode.map_or(0o777, |mode| mode.0 as u32)).create(path))
    })?;
    set_path_function(cx, os, "utimes", |_, (Word(path), Long(accessed), Long(modified))| {
        or_negated(sys::set_times(&path, [accessed, modified]))
    })?;
    set_path_function(cx, os, "getcwd", |cx, ()| found_path(cx, env::current_dir()))?;
    set_path_function(cx, os, "realpath", |cx, Word(path)| found_path(cx, fs::canonicalize(path)))?;
    set_path_function(cx, os, "readlink", |cx, Word(path)| found_path(cx, fs::read_link(path)))?;
    set_path_function(cx, os, "stat", |cx, Word(path)| file_status(cx, fs::metadata(path)))?;
    set_path_function(cx, os, "lstat", |cx, Word(path)| {
        file_status(cx, fs::symlink_metadata(path))
    })?;
    os.set_function(cx, "readdir", read_folder)?;
    os.set_function(cx, "mkdtemp", |cx, pattern| make_temporary(cx, pattern, true))?;
    os.set_function(cx, "mkstemp", |cx, pattern| make_temporary(cx, pattern, false))
}

/// Defines a function that sees files as the script has left them.
fn set_path_function<A: FromArgs + 'static, R: IntoJs + 'static>(
    cx: &mut Context,
    os: &Object,
    name: &str,
    body: fn(&mut Context, A) -> Result<R>,
) -> Result<()> {
    os.set_function(cx, name, move |cx, arguments| {
        streams::settle(cx).and_then(|()| body(cx, arguments))
    })
}

fn read_folder(cx: &mut Context, Word(path): Word) -> Result<[Value; 2]> {
    let names = Array::new(cx);
    let entries = match streams::opening(cx, || fs::read_dir(&path))? {
        Ok(entries) => entries,
        Err(error) => return with_error(cx, Err(error), names),
    };
    [".", ".."].into_iter().try_for_each(|name| names.push(cx, name))?;
    for entry in entries {
        match entry {
            Ok(entry) => names.push(cx, entry.file_name().to_string_lossy())?,
            Err(error) => return with_error(cx, Err(error), names),
        }
        cx.check_limits()?;
    }
    Ok([names.into(), 0.into()])
}

/// The path, and then the file's descriptor, 0 for a folder, or the negated error number.
fn make_temporary(cx: &mut Context, pattern: Option<Word>, is_folder: bool) -> Result<[Value; 2]> {
    const RANDOM_PART: &str = "XXXXXX";
    let pattern = pattern.map_or("tmp".into(), |pattern| pattern.0);
    let pattern = pattern.strip_suffix(RANDOM_PART).unwrap_or(&pattern).to_owned() + RANDOM_PART;
    let (path, number) = match streams::opening(cx, || sys::make_temporary(&pattern, is_folder))? {
        Ok(made) => made,
        Err(error) => (pattern, -error_number(&error)),
    };
    Ok([path.into_js(cx)?, number.into()])
}

fn found_path(cx: &mut Context, path: io::Result<PathBuf>) -> Result<[Value; 2]> {
    with_error(cx, path.map(|path| path.display().to_string()), String::new())
}

fn file_status(cx: &mut Context, file: io::Result<Metadata>) -> Result<[Value; 2]> {
    let fields = Object::new(cx);
    if let Ok(file) = &file {
        let time =
            |seconds: i64, nanoseconds: i64| (seconds * 1000 + nanoseconds / 1_000_000) as f64;
        for (name, value) in [
            ("dev", file.dev() as f64),
            ("ino", file.ino() as f64),
            ("mode", file.mode().into()),
            ("nlink", file.nlink() as f64),
            ("uid", file.uid().into()),
            ("gid", file.gid().into()),
            ("rdev", file.rdev() as f64),
            ("size", file.size() as f64),
            ("blocks", file.blocks() as f64),
            ("atime", time(file.atime(), file.atime_nsec())),
            ("mtime", time(file.mtime(), file.mtime_nsec())),
            ("ctime", time(file.ctime(), file.ctime_nsec())),
        ] {
            fields.set(cx, name, value)?;
        }
    }
    with_error(cx, file.map(|_| Some(fields)), None)
}

fn add_events(cx: &mut Context, os: &Object) -> Result<()> {
    for (name, event) in [("setReadHandler", libc::POLLIN), ("setWriteHandler", libc::POLLOUT)] {
        os.set_function(cx, name, move |cx, (Int(descriptor), handler)| {
            event_loop::watch(cx, descriptor, event, handler)
        })?;
    }
    os.set_function(cx, "now", |cx, ()| Ok(tasks::now(cx)))?;
    for (name, repeats) in [("setTimeout", false), ("setInterval", true)] {
        os.set_function(cx, name, move |cx, (callback, Delay(delay))| {
            tasks::start_timer(cx, Timer { callback, arguments: Vec::new(), delay, repeats })
        })?;
    }
    os.set_function(cx, "clearTimeout", tasks::clear_timer)?;
    os.set_function(cx, "clearInterval", tasks::clear_timer)?;
    os.set_function(cx, "sleep", |cx, Delay(delay)| {
        streams::settle(cx)?;
        let slept = sys::sleep(deadline::time_left()?.map_or(delay, |left| left.min(delay)));
        deadline::time_left().and_then(|_| or_negated(slept))
    })?;
    os.set_function(cx, "sleepAsync", |cx, Delay(delay)| {
        let (promise, resolver) = Promise::new(cx);
        let callback = resolver.into_function(cx)?;
        let timer = Timer { callback, arguments: Vec::new(), delay, repeats: false };
        tasks::start_timer(cx, timer).map(|_| promise)
    })
}

/// A number of milliseconds.
struct Delay(Duration);

impl FromJs for Delay {
    fn from_js(value: Value, cx: &mut Context) -> Result<Delay> {
        value.to_number(cx).map(tasks::delay).map(Delay)
    }
}

//! The `os` module.

use super::{
    Int, Long, Text, bigint, bytes_of, constants, or_negated, process, status, with_error,
};
use crate::event_loop::{self, Timer};
use crate::output;
use crate::sys::{self, terminal};
use cairn::unstable::shell;
use cairn::{Context, FromJs, Function, IntoJs, Object, Promise, Result, Value};
use std::fs::{self, DirBuilder, Metadata};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::PathBuf;
use std::{env, io};

pub fn exports(cx: &mut Context) -> Result<Object> {
    let os = Object::new(cx);
    os.set(cx, "platform", if cfg!(target_vendor = "apple") { "darwin" } else { env::consts::OS })?;
    add_descriptors(cx, &os)?;
    add_paths(cx, &os)?;
    add_events(cx, &os)?;
    process::add(cx, &os)?;
    Ok(os)
}

fn add_descriptors(cx: &mut Context, os: &Object) -> Result<()> {
    constants!(cx, os, O_RDONLY O_WRONLY O_RDWR O_APPEND O_CREAT O_EXCL O_TRUNC);
    os.set_function(cx, "open", |_, (Text(path), Int(flags), mode): (_, _, Option<Int>)| {
        or_negated(sys::open(&path, flags, mode.map_or(0o666, |mode| mode.0 as u32)))
    })?;
    os.set_function(cx, "close", |_, Int(descriptor)| or_negated(sys::close(descriptor)))?;
    os.set_function(cx, "seek", |cx, (Int(descriptor), offset, Int(whence)): (_, Value, _)| {
        let is_bigint = offset.type_of(cx)? == "bigint";
        let position = or_negated(sys::seek(descriptor, Long::from_js(offset, cx)?.0, whence))?;
        if is_bigint { bigint(cx, position) } else { position.into_js(cx) }
    })?;
    os.set_function(cx, "read", |cx, (Int(descriptor), buffer, start, length)| {
        output::flush();
        or_negated(sys::read(descriptor, bytes_of(cx, &(buffer, start, length))?))
    })?;
    os.set_function(cx, "write", |cx, (Int(descriptor), buffer, start, length)| {
        output::flush();
        let written = sys::write(descriptor, bytes_of(cx, &(buffer, start, length))?);
        match written {
            Err(error) if descriptor == 1 && error.kind() == io::ErrorKind::BrokenPipe => {
                crate::exit(0)
            }
            written => or_negated(written),
        }
    })?;
    os.set_function(cx, "dup", |_, Int(descriptor)| or_negated(sys::dup(descriptor)))?;
    os.set_function(cx, "dup2", |_, (Int(from), Int(to))| {
        output::flush();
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
    os.set_function(cx, "remove", |_, Text(path)| {
        let is_folder = fs::symlink_metadata(&path).is_ok_and(|file| file.is_dir());
        status(if is_folder { fs::remove_dir(path) } else { fs::remove_file(path) })
    })?;
    os.set_function(cx, "rename", |_, (Text(from), Text(to))| status(fs::rename(from, to)))?;
    os.set_function(cx, "symlink", |_, (Text(target), Text(link))| status(symlink(target, link)))?;
    os.set_function(cx, "chdir", |_, Text(path)| status(env::set_current_dir(path)))?;
    os.set_function(cx, "mkdir", |_, (Text(path), mode): (_, Option<Int>)| {
        status(DirBuilder::new().mode(mode.map_or(0o777, |mode| mode.0 as u32)).create(path))
    })?;
    os.set_function(cx, "utimes", |_, (Text(path), Long(accessed), Long(modified))| {
        or_negated(sys::set_times(&path, [accessed, modified]))
    })?;
    os.set_function(cx, "getcwd", |cx, ()| found_path(cx, env::current_dir()))?;
    os.set_function(cx, "realpath", |cx, Text(path)| found_path(cx, fs::canonicalize(path)))?;
    os.set_function(cx, "readlink", |cx, Text(path)| found_path(cx, fs::read_link(path)))?;
    os.set_function(cx, "stat", |cx, Text(path)| file_status(cx, fs::metadata(path)))?;
    os.set_function(cx, "lstat", |cx, Text(path)| file_status(cx, fs::symlink_metadata(path)))?;
    os.set_function(cx, "readdir", |cx, Text(path)| {
        let names = fs::read_dir(path).and_then(|entries| {
            let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
            [".", ".."].map(|name| Ok(name.into())).into_iter().chain(names).collect()
        });
        with_error(cx, names, Vec::new())
    })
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
        os.set_function(cx, name, move |_, (Int(descriptor), handler)| {
            event_loop::watch(descriptor, event, handler);
            Ok(())
        })?;
    }
    os.set_function(cx, "now", |_, ()| Ok(event_loop::now()))?;
    os.set_function(cx, "setTimeout", |cx, (callback, delay)| start_timer(cx, callback, &delay))?;
    os.set_function(cx, "clearTimeout", event_loop::clear_timer)?;
    os.set_function(cx, "sleep", |cx, delay| {
        let delay = event_loop::delay(shell::to_number(cx, &delay)?);
        let time_left = event_loop::limit_time(cx)?;
        output::flush();
        sys::poll(&mut [], Some(time_left.map_or(delay, |left| left.min(delay))));
        event_loop::limit_time(cx).map(|_| 0)
    })?;
    os.set_function(cx, "sleepAsync", |cx, delay| {
        let (promise, resolver) = Promise::new(cx);
        let mut resolver = Some(resolver);
        let wake = Function::new_mut(cx, "", move |cx, ()| {
            resolver.take().map_or(Ok(()), |resolver| resolver.resolve(cx, ()))
        });
        start_timer(cx, wake, &delay).map(|_| promise)
    })
}

fn start_timer(cx: &mut Context, callback: Function, delay: &Value) -> Result<u64> {
    let delay = event_loop::delay(shell::to_number(cx, delay)?);
    Ok(event_loop::start_timer(Timer { callback, arguments: Vec::new(), delay, repeats: false }))
}

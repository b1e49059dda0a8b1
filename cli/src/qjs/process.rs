//! Child processes, pipes and signals.

use super::file::File;
use super::{Int, Text, constants, error_number, or_negated};
use crate::sys::signal::{self, Action};
use crate::sys::{self, Stream};
use crate::{event_loop, output};
use cairn::{Context, Error, FromJs, Function, Object, Result, Value};
use std::collections::BTreeMap;
use std::io;
use std::os::fd::{IntoRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};

/// What a shell's status is for a program that cannot be run.
const CANNOT_RUN: i64 = 127;

pub fn add(cx: &mut Context, os: &Object) -> Result<()> {
    constants!(cx, os, WNOHANG SIGINT SIGABRT SIGFPE SIGILL SIGSEGV SIGTERM SIGQUIT SIGPIPE SIGALRM);
    constants!(cx, os, SIGUSR1 SIGUSR2 SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU);
    os.set_function(cx, "exec", exec)?;
    os.set_function(cx, "getpid", |_, ()| Ok(std::process::id()))?;
    os.set_function(cx, "signal", set_signal_handler)?;
    os.set_function(cx, "kill", |_, (Int(process), Int(signal))| {
        output::flush();
        or_negated(sys::kill(process, signal))
    })?;
    os.set_function(cx, "waitpid", |_, (Int(process), Int(options))| {
        output::flush();
        Ok(sys::wait_for(process, options).unwrap_or_else(|error| [-error_number(&error), 0]))
    })?;
    os.set_function(cx, "pipe", |_, ()| {
        Ok(io::pipe().ok().map(|(reader, writer)| [reader.into_raw_fd(), writer.into_raw_fd()]))
    })
}

fn set_signal_handler(cx: &mut Context, (Int(number), handler): (Int, Value)) -> Result<()> {
    if !(0..signal::LIMIT).contains(&number) {
        return Err(Error::range_error("invalid signal number"));
    }
    let function: Option<Function> = handler.to(cx)?;
    let action = match function {
        Some(_) => Action::Note,
        None if handler.is_null() => Action::Default,
        None => Action::Ignore,
    };
    event_loop::handle_signal(number, function);
    Ok(signal::set_action(number, action)?)
}

fn option<T: FromJs>(cx: &mut Context, options: &Option<Object>, name: &str) -> Result<Option<T>> {
    options.as_ref().map_or(Ok(None), |options| options.get(cx, name))
}

fn is_on(cx: &mut Context, options: &Option<Object>, name: &str) -> Result<bool> {
    option::<Value>(cx, options, name)?.map_or(Ok(true), |flag| flag.is_truthy(cx))
}

fn exec(cx: &mut Context, (arguments, options): (Vec<Text>, Option<Object>)) -> Result<i64> {
    let Some((Text(name), arguments)) = arguments.split_first() else {
        return Err(Error::type_error("invalid number of arguments"));
    };
    let file = option::<Text>(cx, &options, "file")?.map_or(name.clone(), |file| file.0);
    let folder = if is_on(cx, &options, "usePath")? { "" } else { "." };
    let mut command = Command::new(find_program(&Path::new(folder).join(file)));
    command.arg0(name).args(arguments.iter().map(|argument| &argument.0));
    if let Some(Text(folder)) = option(cx, &options, "cwd")? {
        command.current_dir(folder);
    }
    if let Some(variables) = option::<BTreeMap<String, Text>>(cx, &options, "env")? {
        command.env_clear().envs(variables.into_iter().map(|(name, value)| (name, value.0)));
    }
    if let Some(Int(user)) = option(cx, &options, "uid")? {
        command.uid(user as u32);
    }
    if let Some(Int(group)) = option(cx, &options, "gid")? {
        command.gid(group as u32);
    }
    let mut descriptors = [0, 1, 2];
    for (descriptor, name) in descriptors.iter_mut().zip(["stdin", "stdout", "stderr"]) {
        *descriptor = option::<Int>(cx, &options, name)?.map_or(*descriptor, |given| given.0);
    }
    if descriptors != [0, 1, 2] {
        sys::redirect(&mut command, descriptors);
    }
    let blocks = is_on(cx, &options, "block")?;
    output::flush();
    Ok(match command.spawn() {
        Ok(mut child) if blocks => {
            let status = child.wait()?;
            status.code().unwrap_or_else(|| -status.signal().unwrap_or(0)).into()
        }
        Ok(child) => child.id().into(),
        Err(_) if blocks => CANNOT_RUN,
        // The caller is owed a process to wait for.
        Err(_) => shell(&format!("exit {CANNOT_RUN}")).spawn()?.id().into(),
    })
}

/// Searches this process's `PATH`. `Command` would search the one that the child is given.
fn find_program(name: &Path) -> std::path::PathBuf {
    let folders = std::env::var_os("PATH").filter(|_| name.parent() == Some(Path::new("")));
    let mut paths = folders.iter().flat_map(std::env::split_paths).map(|folder| folder.join(name));
    paths.find(|path| path.is_file()).unwrap_or_else(|| name.into())
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]);
    command
}

/// `popen`.
pub fn open_pipe(script: &str, mode: &str) -> io::Result<File> {
    output::flush();
    let mut child = match mode {
        "r" => shell(script).stdout(Stdio::piped()).spawn()?,
        "w" => shell(script).stdin(Stdio::piped()).spawn()?,
        _ => return Err(io::ErrorKind::InvalidInput.into()),
    };
    let end = child.stdout.take().map(OwnedFd::from).or(child.stdin.take().map(OwnedFd::from));
    let stream = Stream::from_descriptor(end.map_or(-1, IntoRawFd::into_raw_fd), mode)?;
    Ok(File::new(stream, Some(child)))
}

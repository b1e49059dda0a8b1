//! Child processes, pipes and signals.

use super::{Int, Word, children, constants, error_number, is_on, option, or_negated, streams};
use crate::sys::signal;
use crate::sys::{self, ChildSetup, Pid, Stream};
use crate::{checkpoint, event_loop};
use cairn::{Context, Error, Object, Result, Value};
use cairn_host::shell::Meter;
use std::io;
use std::os::fd::{IntoRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

/// What a shell's status is for a program that cannot be run.
const CANNOT_RUN: i64 = 127;
/// As in QuickJS.
const MAX_ARGUMENTS: i32 = 65_535;

pub fn add(cx: &mut Context, os: &Object) -> Result<()> {
    constants!(cx, os, WNOHANG SIGINT SIGABRT SIGFPE SIGILL SIGSEGV SIGTERM SIGQUIT SIGPIPE SIGALRM);
    constants!(cx, os, SIGUSR1 SIGUSR2 SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU);
    os.set_function(cx, "exec", exec)?;
    os.set_function(cx, "getpid", |_, ()| Ok(std::process::id()))?;
    os.set_function(cx, "signal", set_signal_handler)?;
    os.set_function(cx, "kill", |cx, (Int(process), Int(signal))| {
        checkpoint::look_soon(cx);
        streams::flush_everything();
        or_negated(sys::kill(process, signal))
    })?;
    os.set_function(cx, "waitpid", |cx, (Int(process), Int(options))| {
        if options & libc::WNOHANG == 0 {
            streams::close_dropped_pipes(cx)
        } else {
            streams::settle(cx)
        }?;
        Ok(children::wait(process, options).unwrap_or_else(|error| [-error_number(&error), 0]))
    })?;
    os.set_function(cx, "pipe", |cx, ()| Ok(streams::opening(cx, sys::pipe)?.ok()))
}

fn set_signal_handler(cx: &mut Context, (Int(number), handler): (Int, Value)) -> Result<()> {
    if cairn_host::shell::tasks::is_worker(cx) {
        return Err(Error::type_error("signal handler can only be set in the main thread"));
    } else if !(0..signal::LIMIT).contains(&number) {
        return Err(Error::range_error("invalid signal number"));
    }
    event_loop::handle_signal(cx, number, handler)
}

fn exec(cx: &mut Context, (arguments, options): (Object, Option<Object>)) -> Result<i64> {
    let mut meter = Meter::new();
    let mut command = command(cx, &arguments, &options, &mut meter)?;
    let blocks = is_on(cx, &options, "block", true)?;
    let child = match streams::opening(cx, || children::spawn(&mut command))? {
        Ok(child) => child,
        Err(_) if blocks => return Ok(CANNOT_RUN),
        // The caller is owed a process to wait for.
        Err(_) => children::spawn(&mut shell(&format!("exit {CANNOT_RUN}")))?,
    };
    if !blocks {
        return Ok(child.id().into());
    }
    let [_, status] = children::wait(child.id() as Pid, 0)?;
    let has_exited = libc::WIFEXITED(status);
    Ok(if has_exited { libc::WEXITSTATUS(status) } else { -libc::WTERMSIG(status) }.into())
}

/// `meter` is charged for its arguments and its environment.
fn command(
    cx: &mut Context,
    arguments: &Object,
    options: &Option<Object>,
    meter: &mut Meter,
) -> Result<Command> {
    /// A word is held as it was given, and again as the system wants it.
    const COPIES: usize = 2;
    const WORD_OVERHEAD: usize = 64;
    let mut word = |cx: &mut Context, value: Value| {
        let Word(word) = value.to(cx)?;
        meter.add(cx, COPIES * (word.len() + WORD_OVERHEAD)).map(|()| word)
    };
    let Int(count @ 1..=MAX_ARGUMENTS) = arguments.get(cx, "length")? else {
        return Err(Error::type_error("invalid number of arguments"));
    };
    let name = arguments.get(cx, 0).and_then(|value| word(cx, value))?;
    let file = option::<Word>(cx, options, "file")?.map_or(name.clone(), |file| file.0);
    let folder = if is_on(cx, options, "usePath", true)? { "" } else { "." };
    let mut command = Command::new(find_program(&Path::new(folder).join(file)));
    command.arg0(name);
    for index in 1..count {
        command.arg(arguments.get(cx, index).and_then(|value| word(cx, value))?);
    }
    if let Some(Word(folder)) = option(cx, options, "cwd")? {
        command.current_dir(folder);
    }
    if let Some(variables) = option::<Object>(cx, options, "env")? {
        command.env_clear();
        for key in variables.js_keys(cx)? {
            let name = word(cx, key.clone().into())?;
            command.env(name, variables.get(cx, key).and_then(|value| word(cx, value))?);
        }
    }
    let mut descriptors = [0, 1, 2];
    for (descriptor, name) in descriptors.iter_mut().zip(["stdin", "stdout", "stderr"]) {
        *descriptor = option::<Int>(cx, options, name)?.map_or(*descriptor, |given| given.0);
    }
    let id = |Int(id)| id as u32;
    let setup = ChildSetup {
        descriptors,
        user: option(cx, options, "uid")?.map(id),
        group: option(cx, options, "gid")?.map(id),
        groups: option::<Vec<Int>>(cx, options, "groups")?
            .map(|groups| groups.into_iter().map(id).collect()),
    };
    setup.apply_to(&mut command);
    Ok(command)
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
pub fn open_pipe(script: &str, mode: &str) -> io::Result<(Stream, Option<Pid>)> {
    let mut child = match mode {
        "r" => children::spawn(shell(script).stdout(Stdio::piped()))?,
        "w" => children::spawn(shell(script).stdin(Stdio::piped()))?,
        _ => return Err(io::ErrorKind::InvalidInput.into()),
    };
    let end = child.stdout.take().map(OwnedFd::from).or(child.stdin.take().map(OwnedFd::from));
    let stream = Stream::from_descriptor(end.map_or(-1, IntoRawFd::into_raw_fd), mode)?;
    Ok((stream, Some(child.id() as Pid)))
}

//! The `FILE` class.

use super::{Int, Long, Span, bigint, bytes_of, or_negated, printf};
use crate::output::{self, Channel, OUTPUT};
use crate::sys::Stream;
use cairn::{Class, Context, Error, Rest, Result, Value};
use std::cell::{Cell, RefCell};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

/// Converting an argument may run a script that uses the same file, so no method borrows it as a whole.
pub struct File {
    /// `None` once it is closed, and for standard output, whose stream the console shares.
    stream: RefCell<Option<Stream>>,
    channel: Option<Channel>,
    /// The process at the other end, which closing waits for.
    child: Cell<Option<Child>>,
}

impl File {
    pub fn new(stream: Stream, child: Option<Child>) -> File {
        File { stream: Some(stream).into(), channel: None, child: child.into() }
    }

    pub fn input() -> File {
        File {
            stream: Stream::from_descriptor(0, "r").ok().into(),
            channel: None,
            child: None.into(),
        }
    }

    pub fn of(channel: Channel) -> File {
        let stream =
            matches!(channel, Channel::Error).then(|| Stream::from_descriptor(2, "w").ok());
        File { stream: stream.flatten().into(), channel: Some(channel), child: None.into() }
    }

    fn with_slot<T>(&self, work: impl FnOnce(&mut Option<Stream>) -> Option<T>) -> Result<T> {
        let result = match self.channel {
            Some(Channel::Output) => work(&mut OUTPUT.lock()),
            _ => work(&mut self.stream.borrow_mut()),
        };
        result.ok_or_else(|| Error::type_error("invalid file handle"))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Stream) -> T) -> Result<T> {
        self.with_slot(|slot| slot.as_mut().map(work))
    }

    /// A prompt is shown before its answer is awaited.
    fn reading<T>(&self, work: impl FnOnce(&mut Stream) -> T) -> Result<T> {
        if self.with(|stream| stream.descriptor())? == 0 {
            output::flush();
        }
        self.with(work)
    }

    /// Gives how many bytes it has taken.
    fn write(&self, bytes: &[u8]) -> Result<usize> {
        let Some(channel) = self.channel else { return self.with(|stream| stream.write(bytes)) };
        self.with(|_| ())?;
        match channel {
            Channel::Output => output::write(bytes),
            Channel::Error => channel.write(bytes),
        }
        Ok(bytes.len())
    }

    pub fn puts(&self, cx: &mut Context, values: &[Value]) -> Result<()> {
        values.iter().try_for_each(|value| self.write(value.to_text(cx)?.as_bytes()).map(drop))
    }

    pub fn printf(&self, cx: &mut Context, arguments: &[Value]) -> Result<usize> {
        self.write(printf::format(cx, arguments)?.as_bytes())
    }

    /// For a pipe, it gives the status of the process as `waitpid` has it.
    fn close(&self) -> Result<i64> {
        let closed = self.with_slot(Option::take)?.close();
        or_negated(match self.child.take() {
            Some(mut child) => child.wait().map(ExitStatusExt::into_raw),
            None => closed,
        })
    }
}

/// Lets instances be made.
pub fn declare(cx: &mut Context) -> Result<()> {
    Class::<File>::new("FILE")
        .method("close", |_, file, ()| file.close())
        .method("puts", |cx, file, Rest(values)| file.puts(cx, &values))
        .method("printf", |cx, file, Rest(arguments)| file.printf(cx, &arguments))
        .method("flush", |_, file, ()| file.with(|stream| drop::<io::Result<()>>(stream.flush())))
        .method("tell", |_, file, ()| file.with(|stream| stream.position()))
        .method("tello", |cx, file, ()| bigint(cx, file.with(|stream| stream.position())?))
        .method("seek", |_, file, (Long(offset), Int(whence))| {
            or_negated(file.with(|stream| stream.seek(offset, whence))?)
        })
        .method("eof", |_, file, ()| file.with(|stream| stream.has_ended()))
        .method("fileno", |_, file, ()| file.with(|stream| stream.descriptor()))
        .method("error", |_, file, ()| file.with(|stream| stream.has_failed()))
        .method("clearerr", |_, file, ()| file.with(Stream::clear_failure))
        .method("read", |cx, file, span: Span| {
            bytes_of(cx, &span).and_then(|bytes| file.reading(|stream| stream.read(bytes)))
        })
        .method("write", |cx, file, span: Span| file.write(bytes_of(cx, &span)?))
        .method("getline", |_, file, ()| {
            let room = crate::memory_room();
            let line = file.reading(|stream| read_line(stream, room))?;
            line.map(decode).transpose()
        })
        .method("readAsString", |_, file, limit: Option<Long>| {
            let (limit, room) =
                (limit.map_or(usize::MAX, |it| it.0 as usize), crate::memory_room());
            decode(file.reading(|stream| read_up_to(stream, limit.min(room + 1)))?)
        })
        .method("getByte", |_, file, ()| {
            file.reading(|stream| stream.next_byte().map_or(-1, i32::from))
        })
        .method("putByte", |_, file, Int(byte)| {
            file.write(&[byte as u8]).map(|count| if count == 1 { byte & 0xFF } else { -1 })
        })
        .build(cx)
        .map(drop)
}

/// `None` at the end of the file. It stops one byte past `room`.
fn read_line(stream: &mut Stream, room: usize) -> Option<Vec<u8>> {
    let first = stream.next_byte()?;
    let bytes = std::iter::once(first).chain(std::iter::from_fn(|| stream.next_byte()));
    Some(bytes.take_while(|&byte| byte != b'\n').take(room + 1).collect())
}

pub fn read_up_to(stream: &mut Stream, limit: usize) -> Vec<u8> {
    let (mut bytes, mut block) = (Vec::new(), [0; 1 << 14]);
    loop {
        let wanted = block.len().min(limit - bytes.len());
        let count = stream.read(&mut block[..wanted]);
        bytes.extend_from_slice(&block[..count]);
        if count < block.len() {
            return bytes;
        }
    }
}

pub fn decode(bytes: Vec<u8>) -> Result<String> {
    crate::check_room(bytes.len())?;
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}

//! The `FILE` class.

use super::streams::{self, Id};
use super::{Int, Long, Span, bigint, or_negated, printf};
use crate::output::{self, Channel};
use crate::sys::Stream;
use cairn::{Buffer, Class, Context, Error, Rest, Result, Value};
use cairn_host::shell::{Bytes, Text};
use std::cell::Cell;
use std::io;

/// Text of unknown length is read in blocks of this many bytes, with a look at the limits after each.
const BLOCK: usize = 16 << 10;

pub enum File {
    /// Its stream is the console's too.
    Output,
    /// It writes by way of the console's channel, to stay in order with standard output.
    Error(Id),
    Other {
        id: Id,
        /// The script has closed it, and not just its descriptor.
        is_closed: Cell<bool>,
    },
}

impl Drop for File {
    fn drop(&mut self) {
        if let File::Other { id, .. } = *self {
            streams::abandon(id);
        }
    }
}

fn invalid() -> Error {
    Error::type_error("invalid file handle")
}

impl File {
    pub fn new(id: Id) -> File {
        File::Other { id, is_closed: false.into() }
    }

    /// Standard input, output or error, by its descriptor.
    pub fn standard(cx: &mut Context, descriptor: u8) -> Result<File> {
        let mut add =
            |mode| streams::add(cx, Stream::from_descriptor(descriptor.into(), mode)?, None);
        Ok(match descriptor {
            0 => File::new(add("r")?),
            1 => File::Output,
            _ => File::Error(add("w")?),
        })
    }

    /// The descriptor of a standard file, or nothing for one that is closed.
    fn save(&self) -> Result<Vec<u8>> {
        match self {
            _ if self.with(|_| ()).is_err() => Ok(Vec::new()),
            File::Output => Ok(vec![1]),
            File::Error(id) | File::Other { id, .. } if id.descriptor <= 2 => {
                Ok(vec![id.descriptor as u8])
            }
            _ => Err(Error::host("it is open")),
        }
    }

    fn restore(cx: &mut Context, bytes: &[u8]) -> Result<File> {
        let closed = File::Other { id: Id::CLOSED, is_closed: true.into() };
        bytes.first().map_or(Ok(closed), |&descriptor| File::standard(cx, descriptor))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Stream) -> T) -> Result<T> {
        let result = match *self {
            File::Output => output::with_stream(|stream| stream.as_mut().map(work)),
            File::Error(id) | File::Other { id, .. } => streams::with(id, false, work),
        };
        result.ok_or_else(invalid)
    }

    /// A prompt is shown before its answer is awaited.
    fn reading<T>(&self, work: impl FnOnce(&mut Stream) -> T) -> Result<T> {
        if matches!(self, File::Other { id, .. } if id.descriptor == 0) {
            output::flush();
        }
        self.with(work)
    }

    /// Gives how many bytes it has taken.
    fn write(&self, bytes: &[u8]) -> Result<usize> {
        match *self {
            File::Output => self.with(|_| ()).map(|()| output::write(bytes))?,
            File::Error(_) => self.with(|_| ()).map(|()| Channel::Error.write(bytes))?,
            File::Other { id, .. } => {
                return streams::with(id, true, |stream| stream.write(bytes)).ok_or_else(invalid);
            }
        }
        Ok(bytes.len())
    }

    /// Writes part of a buffer, or of a string's UTF-8.
    fn write_part(&self, cx: &mut Context, data: &Value, span: Span) -> Result<usize> {
        if data.as_string().is_some() {
            let text = Text::of(cx, data)?;
            return self.write(&text.as_bytes()[span.within(text.len())?]);
        }
        self.write(span.of(data.to::<Buffer>(cx)?.bytes_mut(cx)?)?)
    }

    pub fn puts(&self, cx: &mut Context, values: &[Value]) -> Result<()> {
        values.iter().try_for_each(|value| self.write(Text::of(cx, value)?.as_bytes()).map(drop))
    }

    pub fn printf(&self, cx: &mut Context, arguments: &[Value]) -> Result<usize> {
        self.write(printf::format(cx, arguments)?.as_bytes())
    }

    fn flush(&self) -> Result<()> {
        if let File::Output = self {
            output::flush();
        }
        self.with(|stream| drop::<io::Result<()>>(stream.flush()))
    }

    fn close(&self) -> Result<i64> {
        output::flush();
        let closed = match self {
            File::Output => output::with_stream(Option::take).map(Stream::close),
            File::Error(id) => streams::close(*id),
            File::Other { is_closed, .. } if is_closed.replace(true) => None,
            File::Other { id, .. } => {
                streams::close(*id).or(Some(Err(io::Error::from_raw_os_error(libc::EBADF))))
            }
        };
        or_negated(closed.ok_or_else(invalid)?)
    }

    /// `None` at the end of the file.
    fn read_line(&self, cx: &mut Context) -> Result<Option<Text>> {
        streams::close_new_pipe(cx)?;
        let (mut line, mut block) = (Bytes::default(), Vec::new());
        loop {
            block.clear();
            self.reading(|stream| stream.read_line(&mut block, BLOCK))?;
            if block.is_empty() && line.is_empty() {
                return Ok(None);
            }
            let has_ended = block.pop_if(|last| *last == b'\n').is_some() || block.len() < BLOCK;
            line.push(cx, &block)?;
            if has_ended {
                return line.decode(cx).map(Some);
            }
        }
    }

    fn read_up_to(&self, cx: &mut Context, limit: Option<Long>) -> Result<Bytes> {
        streams::close_new_pipe(cx)?;
        let limit = limit.map_or(usize::MAX, |limit| limit.0 as usize);
        let (mut bytes, mut block) = (Bytes::default(), vec![0; BLOCK.min(limit)]);
        loop {
            let wanted = BLOCK.min(limit - bytes.len());
            let count = self.reading(|stream| stream.read(&mut block[..wanted]))?;
            bytes.push(cx, &block[..count])?;
            if count < BLOCK {
                return Ok(bytes);
            }
        }
    }
}

/// Lets instances be made.
pub fn declare(cx: &mut Context) -> Result<()> {
    Class::<File>::new("FILE")
        .method("close", |_, file, ()| file.close())
        .method("puts", |cx, file, Rest(values)| file.puts(cx, &values))
        .method("printf", |cx, file, Rest(arguments)| file.printf(cx, &arguments))
        .method("flush", |_, file, ()| file.flush())
        .method("tell", |_, file, ()| file.with(|stream| stream.position()))
        .method("tello", |cx, file, ()| bigint(cx, file.with(|stream| stream.position())?))
        .method("seek", |_, file, (Long(offset), Int(whence))| {
            or_negated(file.with(|stream| stream.seek(offset, whence))?)
        })
        .method("eof", |_, file, ()| file.with(|stream| stream.has_ended()))
        .method("fileno", |_, file, ()| file.with(|stream| stream.descriptor()))
        .method("error", |_, file, ()| file.with(|stream| stream.has_failed()))
        .method("clearerr", |_, file, ()| file.with(Stream::clear_failure))
        .method("read", |cx, file, (buffer, start, length): (Buffer, _, _)| {
            streams::close_new_pipe(cx)?;
            let bytes = Span(start, length).of(buffer.bytes_mut(cx)?)?;
            file.reading(|stream| stream.read(bytes))
        })
        .method("write", |cx, file, (data, start, length)| {
            file.write_part(cx, &data, Span(start, length))
        })
        .method("getline", |cx, file, ()| file.read_line(cx))
        .method("readAsString", |cx, file, limit| file.read_up_to(cx, limit)?.decode(cx))
        .method("readAsArrayBuffer", |cx, file, limit| {
            let bytes = file.read_up_to(cx, limit)?.into_vec();
            Buffer::new(cx, bytes)?.get::<Value>(cx, "buffer")
        })
        .method("getByte", |cx, file, ()| {
            streams::close_new_pipe(cx)?;
            file.reading(|stream| stream.next_byte().map_or(-1, i32::from))
        })
        .method("putByte", |_, file, Int(byte)| {
            file.write(&[byte as u8]).map(|count| if count == 1 { byte & 0xFF } else { -1 })
        })
        .saved_as(File::save, File::restore)
        .build(cx)
        .map(drop)
}

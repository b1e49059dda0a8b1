//! Standard output and standard error. The first is a stream of the C library, which `std.out` is too.

use crate::ending;
use crate::qjs::streams;
use crate::sys::Stream;
use cairn_host::shell::Palette;
use cairn_host::shell::Shared;
use cairn_host::{Console, Level};
use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::mpsc::Sender;

/// Standard output is flushed before it holds this much, which is before the C library would do that by itself.
const BLOCK: usize = 4096;

static OUTPUT: LazyLock<Shared<Output>> = LazyLock::new(|| {
    Shared::new(Output { stream: Stream::from_descriptor(1, "w").ok(), pending: 0, failure: None })
});

/// While a line is being edited, what is printed goes here, to be shown above it.
static EDITOR: Shared<Option<Sender<String>>> = Shared::new(None);

struct Output {
    /// `None` once it is closed.
    stream: Option<Stream>,
    /// The bytes written since the last flush.
    pending: usize,
    /// What has ended the program.
    failure: Option<io::Error>,
}

#[derive(Clone, Copy)]
pub enum Channel {
    Output,
    Error,
}

impl Channel {
    pub fn palette(self) -> Palette {
        static OUTPUT: LazyLock<Palette> = LazyLock::new(|| palette_of(io::stdout()));
        static ERROR: LazyLock<Palette> = LazyLock::new(|| palette_of(io::stderr()));
        match self {
            Channel::Output => *OUTPUT,
            Channel::Error => *ERROR,
        }
    }

    /// Writes at once, after all that came before on either channel.
    pub fn write(self, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        if let Channel::Output = self {
            write(text);
        }
        flush();
        if matches!(self, Channel::Error) && !is_diverted(text) {
            streams::flush_all();
            // There is nowhere left to report a failure.
            let _ = io::stderr().write_all(text);
        }
    }
}

/// <https://no-color.org>
fn palette_of(stream: impl IsTerminal) -> Palette {
    Palette(
        stream.is_terminal()
            && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb"),
    )
}

impl From<Level> for Channel {
    fn from(level: Level) -> Channel {
        if level >= Level::Warn { Channel::Error } else { Channel::Output }
    }
}

/// Where `console` writes.
pub struct StandardStreams;

impl Console for StandardStreams {
    fn write(&self, level: Level, text: &str) {
        Channel::from(level).write(text);
    }

    fn has_colors(&self, level: Level) -> bool {
        Channel::from(level).palette().0
    }

    fn clear(&self) {
        if io::stdout().is_terminal() {
            Channel::Output.write("\x1b[H\x1b[J");
        }
    }
}

/// Buffered by line on a terminal, and in blocks elsewhere.
pub fn write(text: impl AsRef<[u8]>) {
    let text = text.as_ref();
    if !is_diverted(text) {
        attempt(|output| output.write(text));
    }
}

pub fn flush() {
    attempt(Output::flush);
}

/// The last flush. It also gives an earlier failure.
pub fn finish() -> io::Result<()> {
    let mut output = OUTPUT.lock();
    output.failure.take().map_or_else(|| output.flush(), Err)
}

/// Lends the stream of standard output.
pub fn with_stream<T>(work: impl FnOnce(&mut Option<Stream>) -> T) -> T {
    work(&mut OUTPUT.lock().stream)
}

pub fn divert(editor: Option<Sender<String>>) {
    *EDITOR.lock() = editor;
}

fn is_diverted(text: &[u8]) -> bool {
    EDITOR
        .lock()
        .as_ref()
        .is_some_and(|editor| editor.send(String::from_utf8_lossy(text).into()).is_ok())
}

/// Output that cannot be written ends the program.
fn attempt(action: impl FnOnce(&mut Output) -> io::Result<()>) {
    let mut output = OUTPUT.lock();
    if let Err(error) = action(&mut output) {
        (output.failure, output.pending) = (Some(error), 0);
        drop(output);
        ending::exit(1);
    }
}

impl Output {
    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        self.pending += text.len();
        if self.pending < BLOCK {
            self.stream.as_mut().map_or(Ok(()), |stream| stream.write_all(text))
        } else {
            self.send(text)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.pending == 0 { Ok(()) } else { self.send(&[]) }
    }

    /// Sends what is pending, and then `text`. If the reader has gone away, SIGPIPE ends the process on the spot, so
    /// the script's files are flushed first. The process gets past that only if it was told to ignore the signal.
    fn send(&mut self, text: &[u8]) -> io::Result<()> {
        self.pending = 0;
        streams::flush_all();
        let Some(stream) = &mut self.stream else { return Ok(()) };
        match stream.write_all(text).and_then(|()| stream.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }
}

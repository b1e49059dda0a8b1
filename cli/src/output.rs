//! Standard output and standard error. They are the C library's streams, which `std.out` and `std.err` are too.

use crate::shared::Shared;
use crate::style::Palette;
use crate::sys::Stream;
use std::io::{self, ErrorKind, Write};
use std::sync::LazyLock;
use std::sync::mpsc::Sender;

pub static OUTPUT: LazyLock<Shared<Option<Stream>>> =
    LazyLock::new(|| Shared::new(Stream::from_descriptor(1, "w").ok()));

/// While a line is being edited, what is printed goes here, to be shown above it.
static EDITOR: Shared<Option<Sender<String>>> = Shared::new(None);

#[derive(Clone, Copy)]
pub enum Channel {
    Output,
    Error,
}

impl Channel {
    pub fn palette(self) -> Palette {
        static OUTPUT: LazyLock<Palette> = LazyLock::new(|| Palette::of(io::stdout()));
        static ERROR: LazyLock<Palette> = LazyLock::new(|| Palette::of(io::stderr()));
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
            // There is nowhere left to report a failure.
            let _ = io::stderr().write_all(text);
        }
    }
}

/// Buffered by line on a terminal, and in blocks elsewhere.
pub fn write(text: impl AsRef<[u8]>) {
    let text = text.as_ref();
    if !is_diverted(text) {
        attempt(|output| output.write_all(text));
    }
}

/// Comes before the process waits, starts another or ends.
pub fn flush() {
    attempt(Stream::flush);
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

/// A reader that has gone away ends the program quietly.
fn attempt(action: impl FnOnce(&mut Stream) -> io::Result<()>) {
    let Some(Err(error)) = OUTPUT.lock().as_mut().map(action) else { return };
    if error.kind() != ErrorKind::BrokenPipe {
        let _ = writeln!(io::stderr(), "cairn: cannot write the output: {error}");
    }
    *OUTPUT.lock() = None;
    crate::exit((error.kind() != ErrorKind::BrokenPipe).into());
}

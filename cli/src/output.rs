//! Standard output, buffered by line on a terminal and in blocks elsewhere.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::process;
use std::sync::{LazyLock, Mutex, PoisonError};

static OUTPUT: LazyLock<Mutex<BufWriter<Stdout>>> = LazyLock::new(|| {
    let capacity = if io::stdout().is_terminal() { 0 } else { 1 << 13 };
    Mutex::new(BufWriter::with_capacity(capacity, io::stdout()))
});

pub fn write(text: &str) {
    attempt(|output| output.write_all(text.as_bytes()));
}

/// Comes before the process ends, and before anything goes to standard error.
pub fn flush() {
    attempt(Write::flush);
}

/// A reader that has gone away ends the program quietly.
fn attempt(action: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
    match action(&mut OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => process::exit(0),
        Err(error) => {
            let _ = writeln!(io::stderr(), "cairn: cannot write the output: {error}");
            process::exit(1);
        }
    }
}

pub fn write_error(text: &str) {
    flush();
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

//! The C library's buffered files, which QuickJS's `std` module is defined by.

use super::{Descriptor, c_string, check};
use std::ffi::c_int;
use std::io;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

/// An open `FILE`.
///
/// Every `unsafe` block here relies on the pointer being open, which it is until `close` or `drop` consumes it.
pub struct Stream(NonNull<libc::FILE>);

// SAFETY: a `FILE` belongs to no thread.
unsafe impl Send for Stream {}

impl Stream {
    fn new(file: *mut libc::FILE) -> io::Result<Stream> {
        NonNull::new(file).map(Stream).ok_or_else(io::Error::last_os_error)
    }

    pub fn open(path: &str, mode: &str) -> io::Result<Stream> {
        let (path, mode) = (c_string(path)?, c_string(mode)?);
        // SAFETY: both are C strings.
        Stream::new(unsafe { libc::fopen(path.as_ptr(), mode.as_ptr()) })
    }

    pub fn from_descriptor(descriptor: Descriptor, mode: &str) -> io::Result<Stream> {
        let mode = c_string(mode)?;
        // SAFETY: the mode is a C string.
        Stream::new(unsafe { libc::fdopen(descriptor, mode.as_ptr()) })
    }

    pub fn temporary() -> io::Result<Stream> {
        // SAFETY: it takes nothing.
        Stream::new(unsafe { libc::tmpfile() })
    }

    pub fn close(self) -> io::Result<c_int> {
        // SAFETY: it is open, and is not closed again.
        check(unsafe { libc::fclose(ManuallyDrop::new(self).0.as_ptr()) })
    }

    /// Falls short only at the end or on an error.
    pub fn read(&mut self, bytes: &mut [u8]) -> usize {
        // SAFETY: it is open, and the pointer and the length are a slice's.
        unsafe { libc::fread(bytes.as_mut_ptr().cast(), 1, bytes.len(), self.0.as_ptr()) }
    }

    /// Falls short only on an error.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        // SAFETY: it is open, and the pointer and the length are a slice's.
        unsafe { libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), self.0.as_ptr()) }
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.write(bytes) < bytes.len() { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub fn next_byte(&mut self) -> Option<u8> {
        // SAFETY: it is open.
        u8::try_from(unsafe { libc::fgetc(self.0.as_ptr()) }).ok()
    }

    /// Adds bytes up to and including a line feed, but at most `limit` of them.
    pub fn read_line(&mut self, line: &mut Vec<u8>, limit: usize) {
        for byte in std::iter::from_fn(|| self.next_byte()).take(limit) {
            line.push(byte);
            if byte == b'\n' {
                break;
            }
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        // SAFETY: it is open.
        check(unsafe { libc::fflush(self.0.as_ptr()) }).map(drop)
    }

    pub fn seek(&mut self, offset: i64, whence: c_int) -> io::Result<c_int> {
        // SAFETY: it is open.
        check(unsafe { libc::fseeko(self.0.as_ptr(), offset as _, whence) })
    }

    /// -1 if it has none.
    pub fn position(&self) -> i64 {
        // SAFETY: it is open.
        unsafe { libc::ftello(self.0.as_ptr()) as _ }
    }

    pub fn descriptor(&self) -> Descriptor {
        // SAFETY: it is open.
        unsafe { libc::fileno(self.0.as_ptr()) }
    }

    pub fn has_ended(&self) -> bool {
        // SAFETY: it is open.
        unsafe { libc::feof(self.0.as_ptr()) != 0 }
    }

    pub fn has_failed(&self) -> bool {
        // SAFETY: it is open.
        unsafe { libc::ferror(self.0.as_ptr()) != 0 }
    }

    pub fn clear_failure(&mut self) {
        // SAFETY: it is open.
        unsafe { libc::clearerr(self.0.as_ptr()) }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: it is open.
        unsafe { libc::fclose(self.0.as_ptr()) };
    }
}

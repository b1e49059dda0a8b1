//! The system calls that Rust's library does not offer on plain descriptors. All `unsafe` code is here.
//!
//! Scripts name descriptors by number, as C programs do, so nothing here owns one. A wrong number is an error or
//! the wrong file, and never a fault in memory.
#![allow(unsafe_code)]

mod allocator;
mod child;
mod entry;
pub mod signal;
mod stream;
pub mod terminal;
pub mod trusted;

pub use allocator::keep_small_pages;
pub use child::ChildSetup;
pub use stream::Stream;

use std::ffi::{CStr, CString, c_int};
use std::io;
use std::time::Duration;

pub type Descriptor = c_int;
pub type Pid = libc::pid_t;

/// Tells whether two descriptors lead to the same file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    device: libc::dev_t,
    inode: libc::ino_t,
    /// One of the `S_IF` constants.
    pub kind: libc::mode_t,
}

fn check<T: PartialOrd + Default>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

fn c_string(text: &str) -> io::Result<CString> {
    CString::new(text).map_err(|_| io::Error::from_raw_os_error(libc::EINVAL))
}

pub fn open(path: &str, flags: c_int, mode: u32) -> io::Result<Descriptor> {
    let path = c_string(path)?;
    // SAFETY: the path is a C string.
    check(unsafe { libc::open(path.as_ptr(), flags, mode) })
}

pub fn close(descriptor: Descriptor) -> io::Result<c_int> {
    // SAFETY: it takes no pointer.
    check(unsafe { libc::close(descriptor) })
}

pub fn seek(descriptor: Descriptor, offset: i64, whence: c_int) -> io::Result<i64> {
    // SAFETY: it takes no pointer.
    check(unsafe { libc::lseek(descriptor, offset as _, whence) } as _)
}

pub fn read(descriptor: Descriptor, bytes: &mut [u8]) -> io::Result<isize> {
    // SAFETY: the pointer and the length are a slice's.
    check(unsafe { libc::read(descriptor, bytes.as_mut_ptr().cast(), bytes.len()) })
}

pub fn write(descriptor: Descriptor, bytes: &[u8]) -> io::Result<isize> {
    // SAFETY: the pointer and the length are a slice's.
    check(unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) })
}

pub fn dup(descriptor: Descriptor) -> io::Result<Descriptor> {
    // SAFETY: it takes no pointer.
    check(unsafe { libc::dup(descriptor) })
}

pub fn dup2(from: Descriptor, to: Descriptor) -> io::Result<Descriptor> {
    // SAFETY: it takes no pointer.
    check(unsafe { libc::dup2(from, to) })
}

/// The end to read, and the end to write.
pub fn pipe() -> io::Result<[Descriptor; 2]> {
    let mut ends = [0; 2];
    // SAFETY: it writes two descriptors.
    check(unsafe { libc::pipe(ends.as_mut_ptr()) }).map(|_| ends)
}

/// Whether it is open, and a child process would get it. Those that Rust's library opens are not.
pub fn is_inheritable(descriptor: Descriptor) -> bool {
    // SAFETY: it takes no pointer.
    check(unsafe { libc::fcntl(descriptor, libc::F_GETFD) })
        .is_ok_and(|flags| flags & libc::FD_CLOEXEC == 0)
}

pub fn file_id(descriptor: Descriptor) -> Option<FileId> {
    // SAFETY: the record is plain numbers, and the pointer is a local's.
    unsafe {
        let mut file: libc::stat = std::mem::zeroed();
        (libc::fstat(descriptor, &raw mut file) == 0).then_some(FileId {
            device: file.st_dev,
            inode: file.st_ino,
            kind: file.st_mode & libc::S_IFMT,
        })
    }
}

/// Descriptors are numbered below this.
pub fn descriptor_limit() -> Descriptor {
    // SAFETY: it takes no pointer.
    let limit = unsafe { libc::sysconf(libc::_SC_OPEN_MAX) };
    limit.try_into().ok().filter(|&limit| limit > 0).unwrap_or(Descriptor::MAX)
}

/// `mkdtemp` or `mkstemp`. Gives the path, and the file's descriptor or else 0.
pub fn make_temporary(pattern: &str, is_folder: bool) -> io::Result<(String, Descriptor)> {
    let mut path = c_string(pattern)?.into_bytes_with_nul();
    // SAFETY: each changes the last letters of a C string in place.
    let made = check(unsafe {
        match is_folder {
            true => -c_int::from(libc::mkdtemp(path.as_mut_ptr().cast()).is_null()),
            false => libc::mkstemp(path.as_mut_ptr().cast()),
        }
    })?;
    Ok((String::from_utf8_lossy(&path[..pattern.len()]).into(), made))
}

/// Flushes nothing, and so waits for no lock that another thread may hold.
pub fn exit_at_once(status: c_int) -> ! {
    // SAFETY: it takes no pointer.
    unsafe { libc::_exit(status) }
}

/// A signal cuts it short.
pub fn sleep(time: Duration) -> io::Result<c_int> {
    let time = libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos() as _ };
    // SAFETY: it reads the record, and is given none to write.
    check(unsafe { libc::nanosleep(&raw const time, std::ptr::null_mut()) })
}

pub fn kill(process: c_int, signal: c_int) -> io::Result<c_int> {
    // SAFETY: it takes no pointer.
    check(unsafe { libc::kill(process, signal) })
}

/// The process that has changed, and its status.
pub fn wait_for(process: c_int, options: c_int) -> io::Result<[c_int; 2]> {
    let mut status = 0;
    // SAFETY: the pointer is a local's.
    let process = check(unsafe { libc::waitpid(process, &raw mut status, options) })?;
    Ok([process, status])
}

/// The times are those of access and of modification, in milliseconds.
pub fn set_times(path: &str, times: [i64; 2]) -> io::Result<c_int> {
    let path = c_string(path)?;
    let times = times.map(|time| libc::timeval {
        tv_sec: time.div_euclid(1000) as _,
        tv_usec: (time.rem_euclid(1000) * 1000) as _,
    });
    // SAFETY: it reads a C string and two times.
    check(unsafe { libc::utimes(path.as_ptr(), times.as_ptr()) })
}

/// Sets or removes a variable. A name that the system refuses changes nothing.
pub fn set_environment(name: &str, value: Option<&str>) {
    if name.is_empty() || name.contains(['=', '\0']) || value.is_some_and(|it| it.contains('\0')) {
        return;
    }
    // SAFETY: the other threads read the environment through Rust's library alone, which takes the same lock.
    unsafe {
        match value {
            Some(value) => std::env::set_var(name, value),
            None => std::env::remove_var(name),
        }
    }
}

/// Waits until a descriptor is ready, a signal has come or the time is up.
pub fn poll(watched: &mut [libc::pollfd], timeout: Option<Duration>) {
    let milliseconds = |time: Duration| time.as_micros().div_ceil(1000).min(1 << 30) as c_int;
    let (count, timeout) = (watched.len() as _, timeout.map_or(-1, milliseconds));
    // SAFETY: the pointer and the length are a slice's.
    unsafe { libc::poll(watched.as_mut_ptr(), count, timeout) };
}

fn usage() -> libc::rusage {
    // SAFETY: the record is plain numbers, and the pointer is a local's.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &raw mut usage);
        usage
    }
}

/// The most memory that has been resident, in bytes.
pub fn peak_memory() -> usize {
    if cfg!(target_os = "linux") {
        // There the figure of `getrusage` starts at that of the parent.
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        return line.and_then(|kilobytes| kilobytes.trim().parse().ok()).unwrap_or(0) << 10;
    }
    usage().ru_maxrss as usize * if cfg!(target_vendor = "apple") { 1 } else { 1024 }
}

/// The processor time that has been used outside the kernel.
pub fn user_time() -> Duration {
    let time = usage().ru_utime;
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

/// One conversion of C's `printf`. `options` are its flags, width and precision. `None` if C would refuse it.
pub fn format_number(options: &str, conversion: char, number: Number) -> Option<String> {
    let (conversions, length) = match number {
        Number::Integer(_) => ("diouxX", "ll"),
        Number::Float(_) => ("eEfFgGaA", ""),
    };
    let is_plain =
        options.chars().all(|letter| letter.is_ascii_digit() || "#-+ '.".contains(letter));
    let format = c_string(&format!("%{options}{length}{conversion}")).ok();
    let format = format.filter(|_| is_plain && conversions.contains(conversion))?;
    let print = |bytes: &mut [u8]| {
        let (start, room) = (bytes.as_mut_ptr().cast(), bytes.len());
        // SAFETY: the format has one conversion, which takes this type, and no more than `room` bytes are written.
        usize::try_from(unsafe {
            match number {
                Number::Integer(integer) => libc::snprintf(start, room, format.as_ptr(), integer),
                Number::Float(float) => libc::snprintf(start, room, format.as_ptr(), float),
            }
        })
    };
    let mut bytes = vec![0; print(&mut []).ok()? + 1];
    print(&mut bytes).ok()?;
    Some(CStr::from_bytes_until_nul(&bytes).ok()?.to_string_lossy().into())
}

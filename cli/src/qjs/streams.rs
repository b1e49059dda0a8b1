//! The streams behind the script's `FILE` objects, but for standard output's.
//!
//! QuickJS counts references, so it closes a `FILE` the moment that a script drops it, and scripts rely on that. Here
//! a dropped one stays open until the next collection. So that nobody can tell:
//!
//! - what has been written is flushed before anything else can look at the file;
//! - garbage is collected when descriptors run short;
//! - a stream whose descriptor is closed under it is closed too, since that number may soon be another file's.

use super::children;
use crate::sys::{self, Descriptor, FileId, Pid, Stream};
use crate::{checkpoint, output};
use cairn::{Context, MemoryCharge, Result};
use cairn_host::shell::Shared;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// What the C library allocates for a stream and its buffer.
const STREAM_BYTES: usize = 5 << 10;
/// This many descriptors are kept free of garbage, for code that cannot collect when it is refused one.
const SPARE_DESCRIPTORS: Descriptor = 8;

/// No operation of the engine may run while it is locked: a collection drops `FILE`s, which come back for it.
static TABLE: Shared<Table> =
    Shared::new(Table { entries: BTreeMap::new(), dirty: Vec::new(), opened: 0, lost: None });
/// Whether `Table::dirty` may have any. It can be read while a blocked read holds the lock.
static IS_ANY_DIRTY: AtomicBool = AtomicBool::new(false);
/// A pipe has been written to for the first time, and may have been dropped since.
static HAS_NEW_PIPE: AtomicBool = AtomicBool::new(false);

/// Names a stream for good, which its descriptor alone does not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub descriptor: Descriptor,
    serial: u64,
}

impl Id {
    /// That of no stream.
    pub const CLOSED: Id = Id { descriptor: -1, serial: 0 };
}

struct Table {
    entries: BTreeMap<Id, Entry>,
    /// Those that may hold bytes which are not yet in their files.
    dirty: Vec<Id>,
    opened: u64,
    /// The first failure to write that no script could be told of.
    lost: Option<io::Error>,
}

struct Entry {
    stream: Stream,
    file: Option<FileId>,
    /// The process at the other end, if `popen` made it.
    child: Option<Pid>,
    has_been_written: bool,
    /// A flush that the script did not ask for has failed. Closing reports that.
    failure: Option<io::Error>,
    _charge: MemoryCharge,
}

impl Entry {
    /// Something else waits for its end.
    fn is_pipe(&self) -> bool {
        self.file.is_some_and(|file| matches!(file.kind, libc::S_IFIFO | libc::S_IFSOCK))
    }

    fn close(self) -> io::Result<i32> {
        let closed = self.stream.close();
        self.failure.map_or(closed, Err)
    }
}

impl Table {
    /// Flushes the dirty streams that are `wanted`.
    fn flush(&mut self, wanted: impl Fn(Id, &Entry) -> bool) {
        self.dirty.retain(|&id| {
            let Some(entry) = self.entries.get_mut(&id) else { return false };
            let is_wanted = wanted(id, entry);
            if is_wanted && let Err(error) = entry.stream.flush() {
                entry.failure.get_or_insert(error);
            }
            !is_wanted
        });
        IS_ANY_DIRTY.store(!self.dirty.is_empty(), Ordering::Relaxed);
    }

    /// Closes a stream that the script has not closed.
    fn discard(&mut self, id: Id) {
        let Some(entry) = self.entries.remove(&id) else { return };
        entry.child.inspect(|&child| children::abandon(child));
        let was_written = entry.has_been_written;
        let is_loss = |error: &io::Error| {
            was_written
                && error.kind() != ErrorKind::BrokenPipe
                && error.raw_os_error() != Some(libc::EBADF)
        };
        self.lost = self.lost.take().or(entry.close().err().filter(is_loss));
    }

    /// Call it once the descriptor has been closed, before another is opened.
    fn forget(&mut self, descriptor: Descriptor) {
        while let Some(id) = self.first_on(descriptor) {
            self.discard(id);
        }
    }

    fn first_on(&self, descriptor: Descriptor) -> Option<Id> {
        let (&id, _) = self.entries.range(Id { descriptor, serial: 0 }..).next()?;
        (id.descriptor == descriptor).then_some(id)
    }
}

/// Standard input, output and error are often pointed elsewhere, and their streams go on working.
fn is_standard(descriptor: Descriptor) -> bool {
    descriptor <= 2
}

pub fn add(cx: &mut Context, stream: Stream, child: Option<Pid>) -> Result<Id> {
    static LIMIT: LazyLock<Descriptor> = LazyLock::new(sys::descriptor_limit);
    let descriptor = stream.descriptor();
    // The system gives out the lowest that is free.
    if descriptor >= *LIMIT - SPARE_DESCRIPTORS {
        cx.collect_garbage()?;
    }
    let (_charge, file) = (cx.charge_memory(STREAM_BYTES)?, sys::file_id(descriptor));
    let mut table = TABLE.lock();
    table.opened += 1;
    let id = Id { descriptor, serial: table.opened };
    let entry = Entry { stream, file, child, has_been_written: false, failure: None, _charge };
    table.entries.insert(id, entry);
    Ok(id)
}

/// Lends a stream, once the others on the same file are flushed. `None` if it is closed.
pub fn with<T>(id: Id, writes: bool, work: impl FnOnce(&mut Stream) -> T) -> Option<T> {
    let table = &mut *TABLE.lock();
    let file = table.entries.get(&id)?.file;
    table.flush(|other, entry| other != id && entry.file == file);
    let entry = table.entries.get_mut(&id)?;
    let result = work(&mut entry.stream);
    if writes && !table.dirty.contains(&id) {
        table.dirty.push(id);
        IS_ANY_DIRTY.store(true, Ordering::Relaxed);
        let is_first = !std::mem::replace(&mut entry.has_been_written, true);
        if is_first && entry.is_pipe() {
            HAS_NEW_PIPE.store(true, Ordering::Relaxed);
        } else if is_first && file.is_some_and(|file| file.kind == libc::S_IFREG) {
            // A file that gets one write and is dropped is then safe from a fatal signal too.
            table.flush(|other, _| other == id);
        }
    }
    Some(result)
}

/// For a pipe, it gives the status of the process as `waitpid` has it. `None` if it is closed already.
pub fn close(id: Id) -> Option<io::Result<i32>> {
    let mut table = TABLE.lock();
    let child = table.entries.get(&id)?.child;
    table.flush(|other, _| other.descriptor == id.descriptor || child.is_some());
    let closed = table.entries.remove(&id)?.close();
    if !is_standard(id.descriptor) {
        table.forget(id.descriptor);
    }
    drop(table);
    Some(child.map_or(closed, |child| children::wait(child, 0).map(|[_, status]| status)))
}

/// Its `FILE` has been collected.
pub fn abandon(id: Id) {
    let mut table = TABLE.lock();
    if !is_standard(id.descriptor) && table.entries.contains_key(&id) {
        table.flush(|other, _| other.descriptor == id.descriptor);
        table.forget(id.descriptor);
    }
}

/// Closes a descriptor, with any streams on it.
pub fn close_descriptor(descriptor: Descriptor) -> io::Result<i32> {
    flush_everything();
    let closed = sys::close(descriptor);
    if !is_standard(descriptor) {
        TABLE.lock().forget(descriptor);
    }
    closed
}

/// Whether a stream has this descriptor, and will close it when its `FILE` is collected.
pub fn is_on(descriptor: Descriptor) -> bool {
    !is_standard(descriptor) && TABLE.lock().first_on(descriptor).is_some()
}

pub fn flush_all() {
    if IS_ANY_DIRTY.load(Ordering::Relaxed) {
        TABLE.lock().flush(|_, _| true);
    }
}

/// Comes before the process waits, or uses a descriptor without a stream.
pub fn flush_everything() {
    output::flush();
    flush_all();
}

/// Comes before a path is used or a process is started. All that has been written is then in its file, and so is what
/// the process behind a dropped pipe makes of its input.
pub fn settle(cx: &mut Context) -> Result<()> {
    flush_everything();
    close_new_pipe(cx)
}

/// Comes before a read or a wait, which may depend on the end of a pipe that has been written to and dropped.
pub fn close_new_pipe(cx: &mut Context) -> Result<()> {
    checkpoint::look_soon(cx);
    if HAS_NEW_PIPE.swap(false, Ordering::Relaxed) { collect(cx) } else { Ok(()) }
}

/// Comes before a wait for a child, which may itself wait for the end of any pipe that has been dropped.
pub fn close_dropped_pipes(cx: &mut Context) -> Result<()> {
    checkpoint::look_soon(cx);
    flush_everything();
    let is_awaited = |(id, entry): (&Id, &Entry)| {
        !is_standard(id.descriptor) && entry.is_pipe() && entry.has_been_written
    };
    let has_any = TABLE.lock().entries.iter().any(is_awaited);
    if has_any { collect(cx) } else { Ok(()) }
}

/// Closes what the script has dropped.
pub fn collect(cx: &mut Context) -> Result<()> {
    cx.collect_garbage()?;
    // Only the deadline cuts the wait short.
    children::wait_for_abandoned().map_err(|_| cairn::Error::Timeout)
}

/// Runs `open`, which needs descriptors. If none is left, it collects and tries again.
pub fn opening<T>(
    cx: &mut Context,
    mut open: impl FnMut() -> io::Result<T>,
) -> Result<io::Result<T>> {
    settle(cx)?;
    match open() {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE)) => {
            cx.collect_garbage().map(|()| open())
        }
        outcome => Ok(outcome),
    }
}

/// The process is about to end. Gives the first failure to write that the script has not been told of.
pub fn close_all() -> io::Result<()> {
    let mut table = TABLE.lock();
    table.flush(|_, _| true);
    while let Some(&id) = table.entries.keys().next_back().filter(|id| !is_standard(id.descriptor))
    {
        table.discard(id);
    }
    table.lost.take().map_or(Ok(()), Err)
}

/// Leaves the processes whose output is still being read to run on after this one.
pub fn detach_readers() {
    let mut table = TABLE.lock();
    let readers = table.entries.values_mut().filter(|entry| !entry.has_been_written);
    readers.for_each(|entry| entry.child = None);
}

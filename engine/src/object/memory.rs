//! The bytes behind a buffer.
//!
//! Another thread may write to shared memory at any time, so no `&[u8]` or `&mut [u8]` ever points into it. It is
//! reached only by atomic accesses, which are relaxed unless `Atomics` asks for more.

use crate::heap::{Pages, Refused};
use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering};

/// The alignment of the largest type of element.
const ALIGNMENT: usize = 8;
/// With less room to grow than this, whole pages would waste more than they save.
const MIN_SPARE_FOR_PAGES: usize = 16 << 10;

/// Zeroed bytes that never move: a resizable buffer has all its capacity from the start.
pub struct Memory {
    start: NonNull<u8>,
    capacity: usize,
    length: AtomicUsize,
    source: Source,
    is_resizable: bool,
    is_shared: bool,
}

/// Where the bytes came from.
enum Source {
    Allocator(Layout),
    /// Mapped pages, for a buffer with room to grow. They take no memory until they are written, whereas the allocator
    /// might write zeros to them all.
    System(#[expect(dead_code, reason = "dropping it frees the bytes")] Pages),
    Host(#[expect(dead_code, reason = "dropping it frees the bytes")] Owner),
}

/// A boxed value of the host's that has lent its bytes. It is held by a raw pointer, since moving a `Box` would end the
/// loan, and is not touched again until it is dropped.
struct Owner(*mut dyn Send);

impl Drop for Owner {
    fn drop(&mut self) {
        // SAFETY: it came from `Box::into_raw`, and its bytes are no longer in use.
        let owner = unsafe { Box::from_raw(self.0) };
        // The collector must not be unwound, and the panic hook has reported it.
        drop(catch_unwind(AssertUnwindSafe(|| drop(owner))));
    }
}

// SAFETY: it owns its bytes.
unsafe impl Send for Memory {}
// SAFETY: through a shared reference, the public methods change the bytes only if the memory is shared, and then
// every access is atomic.
unsafe impl Sync for Memory {}

impl Memory {
    /// With a `maximum`, it can be resized.
    pub fn new(length: usize, maximum: Option<usize>, is_shared: bool) -> Result<Memory, Refused> {
        let capacity = maximum.unwrap_or(length);
        assert!(length <= capacity);
        let (start, source) = if cfg!(unix) && capacity - length >= MIN_SPARE_FOR_PAGES {
            let pages = Pages::new(capacity).ok_or(Refused)?;
            (pages.start(), Source::System(pages))
        } else {
            let layout =
                Layout::from_size_align(capacity.max(1), ALIGNMENT).map_err(|_| Refused)?;
            // SAFETY: the layout's size is not zero.
            (
                NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(Refused)?,
                Source::Allocator(layout),
            )
        };
        Ok(Memory {
            start,
            capacity,
            length: length.into(),
            source,
            is_resizable: maximum.is_some(),
            is_shared,
        })
    }

    /// Takes over a vector's allocation. It copies the bytes only if the allocator has not aligned them.
    pub fn from_vec(bytes: Vec<u8>) -> Result<Memory, Refused> {
        let bytes = bytes.into_boxed_slice();
        let length = bytes.len();
        if length == 0 || !bytes.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            let memory = Memory::new(length, None, false)?;
            // SAFETY: both have `length` bytes, and the memory is new.
            unsafe { memory.start().copy_from_nonoverlapping(bytes.as_ptr(), length) };
            return Ok(memory);
        }
        let bytes = Box::leak(bytes);
        Ok(Memory {
            source: Source::Allocator(Layout::for_value(bytes)),
            start: NonNull::from(bytes).cast(),
            capacity: length,
            length: length.into(),
            is_resizable: false,
            is_shared: false,
        })
    }

    /// Uses the bytes that `lend` finds in `owner`, in place. `None` if they are not aligned.
    pub fn from_owner<T: Send + 'static>(
        owner: T,
        lend: impl FnOnce(&mut T) -> &mut [u8],
    ) -> Option<Memory> {
        let pointer = Box::into_raw(Box::new(owner));
        let source = Source::Host(Owner(pointer));
        // SAFETY: the box lives as long as `source`, and nothing else borrows it meanwhile.
        let bytes = lend(unsafe { &mut *pointer });
        let length = bytes.len();
        let start = if length == 0 {
            NonNull::<u64>::dangling().cast()
        } else {
            NonNull::from(bytes).cast()
        };
        start.addr().get().is_multiple_of(ALIGNMENT).then(|| Memory {
            start,
            capacity: length,
            length: length.into(),
            source,
            is_resizable: false,
            is_shared: false,
        })
    }

    /// Uses bytes of the host's in place, and drops `owner` when it has finished with them. They need not be aligned: see
    /// [`Self::is_aligned_to`].
    ///
    /// # Safety
    /// Until then `maximum` bytes at `start` are valid, or without one `length` bytes. Those past `length` are zero.
    pub unsafe fn from_parts(
        start: NonNull<u8>,
        length: usize,
        maximum: Option<usize>,
        is_shared: bool,
        owner: Box<dyn Send>,
    ) -> Memory {
        Memory {
            start,
            capacity: maximum.unwrap_or(length),
            length: length.into(),
            source: Source::Host(Owner(Box::into_raw(owner))),
            is_resizable: maximum.is_some(),
            is_shared,
        }
    }

    /// Whether elements of this size can be stored in it. Only memory from [`Self::from_parts`] can fail that.
    pub fn is_aligned_to(&self, size: usize) -> bool {
        !cfg!(feature = "foreign") || self.start.addr().get().is_multiple_of(size)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.load(Ordering::SeqCst)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub fn is_resizable(&self) -> bool {
        self.is_resizable
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// The memory that it takes once its first `length` bytes have been written.
    pub(super) fn resident_bytes(&self, length: usize) -> usize {
        match self.source {
            Source::Allocator(_) | Source::Host(_) => self.capacity,
            Source::System(_) => Pages::resident_bytes(length),
        }
    }

    /// Returns false if it cannot take that length. Shared memory never shrinks.
    pub(super) fn set_length(&self, length: usize) -> bool {
        let change = |old| (!self.is_shared || old <= length).then_some(length);
        self.is_resizable
            && length <= self.capacity
            && self.length.fetch_update(Ordering::SeqCst, Ordering::SeqCst, change).is_ok()
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: they are initialised, and no buffer or other thread has this memory.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len()) }
    }

    /// The bytes of shared memory.
    pub fn shared_bytes(&self) -> Option<&[AtomicU8]> {
        // SAFETY: they are initialised, and shared memory never shrinks.
        self.is_shared
            .then(|| unsafe { std::slice::from_raw_parts(self.start().cast(), self.len()) })
    }

    /// Atomically updates the integer of `size` bytes at `offset`: `change` is given the old one, and returns the new
    /// one or `None` to leave it. Returns the old integer, or `None` if `offset` is unaligned or out of bounds.
    ///
    /// # Safety
    /// No slice of the bytes is borrowed.
    pub(super) unsafe fn update(
        &self,
        offset: usize,
        size: usize,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Option<u64> {
        if offset.checked_add(size)? > self.len() || !offset.is_multiple_of(size) {
            return None;
        }
        macro_rules! update {
            ($atomic:ty) => {{
                // SAFETY: it is in bounds, and aligned as `start` is.
                let atomic = unsafe { <$atomic>::from_ptr(self.start().add(offset).cast()) };
                let change = |old| change(u64::from(old)).map(|new| new as _);
                let outcome = atomic.fetch_update(Ordering::SeqCst, Ordering::SeqCst, change);
                Some(outcome.unwrap_or_else(|old| old).into())
            }};
        }
        match size {
            1 => update!(AtomicU8),
            2 => update!(AtomicU16),
            4 => update!(AtomicU32),
            8 => update!(AtomicU64),
            _ => None,
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Source::Allocator(layout) = self.source {
            // SAFETY: it was allocated so.
            unsafe { dealloc(self.start(), layout) };
        }
    }
}

/// A type of element. Its loads and stores are relaxed atomic ones, which compile to the same instructions as plain
/// ones do, so that code which reaches one element need not ask whether the memory is shared.
pub trait Element: Copy {
    /// # Safety
    /// `address` is aligned, and within some [`Memory`] of which no slice is mutably borrowed.
    unsafe fn load(address: *mut Self) -> Self;

    /// # Safety
    /// As for `load`, and no slice of the memory is borrowed at all.
    unsafe fn store(self, address: *mut Self);
}

macro_rules! elements {
    ($($atomic:ident as $bits:ident: $($type:ty)*;)*) => {$($(
        impl Element for $type {
            #[inline(always)]
            unsafe fn load(address: *mut $type) -> $type {
                // SAFETY: the caller's promise.
                let bits = unsafe { $atomic::from_ptr(address.cast()) }.load(Ordering::Relaxed);
                <$type>::from_ne_bytes(bits.to_ne_bytes())
            }

            #[inline(always)]
            unsafe fn store(self, address: *mut $type) {
                let bits = $bits::from_ne_bytes(self.to_ne_bytes());
                // SAFETY: the caller's promise.
                unsafe { $atomic::from_ptr(address.cast()) }.store(bits, Ordering::Relaxed);
            }
        }
    )*)*};
}

elements! {
    AtomicU8 as u8: u8 i8;
    AtomicU16 as u16: u16 i16;
    AtomicU32 as u32: u32 i32 f32;
    AtomicU64 as u64: u64 f64;
}

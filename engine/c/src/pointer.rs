//! The pointers that C passes.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// A pointer that only C looks through.
pub type Opaque = *mut c_void;

/// Where C wants a result, unless that is null.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

#[inline(always)]
pub fn store<T>(out: Out<'_, T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// A string that ends in NUL, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CText<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> CText<'a> {
    #[inline]
    pub fn get(self) -> Option<&'a CStr> {
        // SAFETY: it came from C, which promises this, or from a `CStr`.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// Null is the empty string.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.get().unwrap_or_default().to_bytes()
    }

    pub fn lossy(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    pub fn as_ptr(self) -> *const c_char {
        self.0
    }
}

impl<'a> From<&'a CStr> for CText<'a> {
    fn from(text: &'a CStr) -> CText<'a> {
        CText(text.as_ptr(), PhantomData)
    }
}

/// An array of C's. It is empty if `count` is negative.
///
/// # Safety
/// Unless `start` is null, that many items are there.
#[inline(always)]
pub unsafe fn array<'a, T>(start: *const T, count: impl TryInto<usize>) -> &'a [T] {
    let count = count.try_into().unwrap_or(0);
    // SAFETY: the caller's promise.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

/// Room for a list of arguments. A short one stays on the stack.
pub struct List<T> {
    short: [MaybeUninit<T>; 8],
    long: Option<Box<[MaybeUninit<T>]>>,
}

impl<T: Copy> List<T> {
    #[inline(always)]
    pub fn new() -> List<T> {
        List { short: [const { MaybeUninit::uninit() }; _], long: None }
    }

    /// What `convert` makes of each item, followed by `filler` up to a length of `least`.
    #[inline(always)]
    pub fn fill<A: Copy>(
        &mut self,
        items: &[A],
        convert: impl Fn(A) -> T,
        least: usize,
        filler: T,
    ) -> &mut [T] {
        let length = items.len().max(least);
        let list = self.short.get_mut(..length).unwrap_or_else(|| {
            std::hint::cold_path();
            self.long.insert(Box::new_uninit_slice(length))
        });
        for (index, place) in list.iter_mut().enumerate() {
            place.write(items.get(index).map_or(filler, |&item| convert(item)));
        }
        // SAFETY: every place has just been written.
        unsafe { list.assume_init_mut() }
    }
}

//! Memory that no cell owns but that counts toward the limit: what the host reports, and a built-in's temporary lists.

use super::{Heap, MAX_SMALL_CELL, Refused};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Some bytes that count toward one heap's limit until this is dropped, which may happen on any thread.
#[derive(Debug)]
pub struct Charge {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl Charge {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Lowers it to at most `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let freed = self.bytes.saturating_sub(bytes);
        self.bytes -= freed;
        self.total.fetch_sub(freed, Ordering::Relaxed);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

impl Heap {
    /// A charge of no bytes yet.
    pub fn new_charge(&self) -> Charge {
        Charge { total: self.charged.clone(), bytes: 0 }
    }

    pub fn owns_charge(&self, charge: &Charge) -> bool {
        Arc::ptr_eq(&self.charged, &charge.total)
    }

    /// The sum of all charges.
    #[inline]
    pub(super) fn charged_bytes(&self) -> usize {
        self.charged.load(Ordering::Relaxed)
    }

    /// Changes a charge to `bytes`. If that is refused, it stays as it was.
    pub fn resize_charge(&mut self, charge: &mut Charge, bytes: usize) -> Result<(), Refused> {
        self.reserve(bytes.saturating_sub(charge.bytes))?;
        let old = std::mem::replace(&mut charge.bytes, bytes);
        charge.total.fetch_add(bytes.wrapping_sub(old), Ordering::Relaxed);
        // Whatever holds a charge may be garbage, so growing charges bring a collection nearer, as new cells do.
        let growth = self.charged_bytes().saturating_sub(self.charged_at_collection);
        self.wants_collection |= self.young_bytes + growth > self.pace.nursery_budget;
        Ok(())
    }

    /// Adds to a charge the bytes that it has taken over from a cell. This cannot fail, since no more memory is in use.
    pub fn move_to_charge(&mut self, charge: &mut Charge, bytes: usize) {
        charge.bytes += bytes;
        charge.total.fetch_add(bytes, Ordering::Relaxed);
    }

    /// An empty list with room for `capacity` items, which is a number that a script chooses.
    #[inline]
    pub fn working_list<T>(&mut self, capacity: usize) -> Result<WorkingList<T>, Refused> {
        let bytes = capacity.saturating_mul(size_of::<T>());
        let mut charge = None;
        if bytes > MAX_SMALL_CELL {
            self.reserve(bytes)?;
            self.charged.fetch_add(bytes, Ordering::Relaxed);
            charge = Some(Charge { total: self.charged.clone(), bytes });
        }
        Ok(WorkingList { items: Vec::with_capacity(capacity), _charge: charge })
    }
}

/// A vector whose initial capacity counts toward the limit for as long as it, or its iterator, lives.
pub struct WorkingList<T> {
    items: Vec<T>,
    _charge: Option<Charge>,
}

impl<T> Deref for WorkingList<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for WorkingList<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

pub struct Items<T> {
    items: std::vec::IntoIter<T>,
    _charge: Option<Charge>,
}

impl<T> IntoIterator for WorkingList<T> {
    type Item = T;
    type IntoIter = Items<T>;

    fn into_iter(self) -> Items<T> {
        Items { items: self.items.into_iter(), _charge: self._charge }
    }
}

impl<T> Iterator for Items<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.items.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

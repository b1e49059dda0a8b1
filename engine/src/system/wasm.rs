//! WebAssembly with no operating system. Whoever instantiates the module supplies four imports: see `docs/webassembly.md`.

use std::hash::{BuildHasher, DefaultHasher, Hasher};
use std::ops::{Add, AddAssign, Sub};
use std::sync::mpsc::Receiver;
use std::time::{Duration, SystemTime};

// SAFETY: instantiation checks their types, and only the last takes an address.
#[link(wasm_import_module = "cairn")]
unsafe extern "C" {
    safe fn monotonic_milliseconds() -> f64;
    safe fn epoch_milliseconds() -> f64;
    safe fn random_bits() -> u64;
    /// Writes at most `capacity` bytes of UTF-8, and returns how many.
    fn write_time_zone(to: *mut u8, capacity: usize) -> usize;
}

/// A reading of the host's monotonic clock. It takes the place of [`std::time::Instant`], which this target cannot read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    /// Reads the clock.
    pub fn now() -> Instant {
        Instant(Duration::from_nanos((monotonic_milliseconds() * 1e6) as u64))
    }

    /// The time since then.
    pub fn elapsed(&self) -> Duration {
        Instant::now() - *self
    }

    /// `None` if that is too far off to represent.
    pub fn checked_add(&self, time: Duration) -> Option<Instant> {
        self.0.checked_add(time).map(Instant)
    }

    /// Zero if `earlier` is later.
    pub fn saturating_duration_since(&self, earlier: Instant) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<Duration> for Instant {
    type Output = Instant;

    fn add(self, time: Duration) -> Instant {
        Instant(self.0 + time)
    }
}

impl AddAssign<Duration> for Instant {
    fn add_assign(&mut self, time: Duration) {
        self.0 += time;
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Instant) -> Duration {
        self.saturating_duration_since(earlier)
    }
}

/// The standard hasher, with a random word before each input in place of a random key.
#[derive(Clone)]
pub struct RandomState(u64);

impl Default for RandomState {
    fn default() -> RandomState {
        RandomState(random_bits())
    }
}

impl BuildHasher for RandomState {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(self.0);
        hasher
    }
}

pub fn time_of_day() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(epoch_milliseconds() as u64)
}

pub fn zone_name() -> Option<String> {
    let mut name = [0; 64];
    // SAFETY: that is the room it has.
    let length = unsafe { write_time_zone(name.as_mut_ptr(), name.len()) };
    str::from_utf8(name.get(..length)?).ok().map(String::from)
}

/// There is no way to sleep, so it spins. Nor is there another thread that could send a message meanwhile.
pub fn receive_within<T>(messages: &Receiver<T>, time: Duration) -> Option<T> {
    let (message, start) = (messages.try_recv().ok(), Instant::now());
    while message.is_none() && start.elapsed() < time {}
    message
}

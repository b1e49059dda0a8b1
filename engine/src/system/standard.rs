//! An operating system, through the standard library.

pub use std::hash::RandomState;
use std::sync::mpsc::Receiver;
pub use std::time::Instant;
use std::time::{Duration, SystemTime};

pub fn time_of_day() -> SystemTime {
    SystemTime::now()
}

/// Such as `Europe/Oslo`.
pub fn zone_name() -> Option<String> {
    iana_time_zone::get_timezone().ok()
}

/// Blocks until there is a message, or the time is up.
pub fn receive_within<T>(messages: &Receiver<T>, time: Duration) -> Option<T> {
    messages.recv_timeout(time).ok()
}

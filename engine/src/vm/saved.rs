//! What of the interpreter's own a snapshot can hold.
#![forbid(unsafe_code)]

use super::interpreter::{arguments, host};
use super::runtime::promise;
use super::*;
use crate::snapshot::Catalogue;

pub fn list_saved(list: &mut Catalogue) {
    list.payload::<arguments::Arguments>();
    list.payload::<Coroutine>();
    list.payload::<ErrorData>();
    list.payload::<Promise>();
    list.payload::<Wrapper>();
    list.record::<arguments::ParameterMap>();
    list.record::<Backtrace>();
    list.record::<Group>();
    list.record::<ImportLink>();
    list.record::<Lazy>();
    list.record::<Place>();
    list.record::<promise::Link>();
    list.record::<promise::Resolvers>();
    list.native("pause", &host::PAUSE);
    list.native("promise reject", &promise::REJECT);
    list.native("promise resolve", &promise::RESOLVE);
}

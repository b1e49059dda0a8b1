//! The places where a binding to another language decides in the engine's stead. Other engines have none of these,
//! and without the feature `foreign` nothing looks for them.

use crate::object::{Instance, Memory, Object};
use crate::value::Value;
use crate::vm::{CallSite, JsResult, Promise, Vm};

pub struct Overrides {
    /// Makes an error's `stack`, unless a script has set `Error.prepareStackTrace`.
    pub format_stack: fn(&mut Vm, Object, &[CallSite]) -> JsResult<Value>,
    /// Throws unless scripts of the running realm may compile strings.
    pub check_eval: fn(&mut Vm) -> JsResult<()>,
    /// All of `import()`. It takes the specifier, the options and the name of the importing source.
    pub import: fn(&mut Vm, Value, Value, &str) -> JsResult<Value>,
    /// The zeroed memory of a `SharedArrayBuffer`, by its length and its greatest length.
    pub shared_memory: fn(&mut Vm, usize, Option<usize>) -> Option<Memory>,
    /// It may neither run a script nor collect.
    pub note_promise: fn(&mut Vm, PromiseEvent, Instance<Promise>, Value),
}

/// Something that has happened to a promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::heap::Trace)]
pub enum PromiseEvent {
    /// It has been made.
    Created,
    /// It has been fulfilled.
    Fulfilled,
    /// It has been rejected, and has no handler.
    Unhandled,
    /// It has got its first handler since.
    Handled,
}

impl Vm {
    #[inline(always)]
    pub fn overrides(&self) -> Option<&'static Overrides> {
        self.limits.overrides.filter(|_| cfg!(feature = "foreign"))
    }

    /// Reports an event in the life of every promise, if the host has asked for those. `parent` is the promise whose `then`
    /// has made it.
    #[inline(always)]
    pub fn note_promise(&mut self, event: PromiseEvent, promise: Instance<Promise>, parent: Value) {
        if cfg!(feature = "foreign") && self.limits.watches_promises {
            self.report_promise(event, promise, parent);
        }
    }

    /// Returns false if there is no one to tell.
    #[inline]
    pub fn report_promise(
        &mut self,
        event: PromiseEvent,
        promise: Instance<Promise>,
        parent: Value,
    ) -> bool {
        let overrides = self.overrides();
        overrides
            .inspect(|overrides| (overrides.note_promise)(self, event, promise, parent))
            .is_some()
    }
}

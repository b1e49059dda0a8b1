//! The internal methods of objects, ordinary and exotic.
//!
//! A method that may have to call a script, such as a getter, comes in two versions. `get_step` and its like hand the
//! call back as a [`Step`], so that an instruction can push it as a frame. `get` and its like make the call by a nested
//! run, for natives. A Proxy's traps are called by the self-hosted functions named `proxy…`.

mod array;
mod define;
mod get;
mod keys;
mod prototype;
mod proxy;
mod set;

pub use get::Lazy;
pub use proxy::TrustedHandler;

pub(in crate::vm) use get::typed_index;
pub(in crate::vm) use proxy::DirectTrap;

use crate::object::{Object, Proxy};
use crate::value::Value;
use crate::vm::Helper;
use crate::vm::{JsResult, Vm};

/// An internal method's answer: either its result, or a call whose result will be its result.
#[derive(Clone, Copy)]
pub enum Step {
    Done(Value),
    Call(Pending),
}

/// A call that has yet to be made.
#[derive(Clone, Copy)]
pub struct Pending {
    pub callee: Value,
    pub this: Value,
    arguments: [Value; 5],
    count: u8,
    /// The call is a setter's, so the internal method's result is `true` whatever it returns.
    pub is_setter: bool,
}

impl Pending {
    pub fn arguments(&self) -> &[Value] {
        &self.arguments[..self.count.into()]
    }
}

impl Step {
    const TRUE: Step = Step::Done(Value::TRUE);

    #[inline]
    pub fn call(callee: Value, this: Value, given: &[Value]) -> Step {
        let mut arguments = [Value::UNDEFINED; 5];
        arguments[..given.len()].copy_from_slice(given);
        Step::Call(Pending { callee, this, arguments, count: given.len() as u8, is_setter: false })
    }
}

/// What a store or a deletion does when it is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFailure {
    Throw,
    ReturnFalse,
}

impl OnFailure {
    pub fn throw_if(strict: bool) -> OnFailure {
        if strict { OnFailure::Throw } else { OnFailure::ReturnFalse }
    }

    fn throws(self) -> Value {
        (self == OnFailure::Throw).into()
    }
}

impl Vm {
    /// A call of a self-hosted function.
    #[inline]
    pub fn hosted_step(&mut self, helper: Helper, arguments: &[Value]) -> Step {
        Step::call(self.hosted(helper).into(), Value::UNDEFINED, arguments)
    }

    /// Calls a self-hosted function by a nested run.
    pub fn call_hosted(&mut self, helper: Helper, arguments: &[Value]) -> JsResult<Value> {
        let function = self.hosted(helper);
        self.call(function.into(), Value::UNDEFINED, arguments)
    }

    /// A Proxy's target and handler, or a TypeError if it has been revoked.
    pub fn proxy_parts(&mut self, proxy: Proxy) -> JsResult<[Object; 2]> {
        proxy.parts.get().ok_or_else(|| self.type_error("Cannot use a proxy that has been revoked"))
    }
}

//! Stack traces. An error captures its call sites when it is made, and formats them only when `stack` is first read.

use crate::heap::{Kind, Trace};
use crate::object::{Attributes, Family, Object, Property};
use crate::snapshot::Saved;
use crate::value::{Record, Value};
use crate::vm::code::encoding::Pc;
use crate::vm::interpreter::frame::flag;
use crate::vm::{Code, ErrorData, Place, Role, Vm};

/// What `Error.stackTraceLimit` starts as.
pub const DEFAULT_TRACE_LIMIT: usize = 10;

/// One line of a trace.
#[derive(Clone, Copy, Trace)]
pub struct CallSite {
    pub callee: Value,
    /// Under `new` it may be the new target, or `undefined`.
    pub this: Value,
    #[trace(plain)]
    pub(in crate::vm) pc: Pc,
    pub is_constructor: bool,
    /// The call is suspended, and awaits the code that is running.
    pub is_async: bool,
    /// Tail calls have replaced frames between this one and its caller.
    pub follows_tail_calls: bool,
    /// Its index in the frame stack, or 0 if it is not there.
    pub depth: usize,
    /// The name of a built-in that belongs in the trace but has no frame. For a generator's `next`, `throw` and
    /// `return`, `callee` is then the generator function; for a combinator such as `Promise.all`, it is the
    /// constructor.
    pub method: Option<&'static str>,
    /// For a combinator, the index of the promise that the running code will settle.
    pub promise_index: Option<u32>,
}

impl CallSite {
    pub(in crate::vm) fn awaiting(callee: Value, this: Value, pc: Pc) -> CallSite {
        CallSite {
            callee,
            this,
            pc,
            is_constructor: false,
            is_async: true,
            follows_tail_calls: false,
            depth: 0,
            method: None,
            promise_index: None,
        }
    }

    pub(in crate::vm) fn combining(place: &Place) -> CallSite {
        let (method, constructor) = (Some(place.group.method), place.group.constructor);
        CallSite {
            method,
            promise_index: Some(place.index),
            ..CallSite::awaiting(constructor, constructor, Pc::NONE)
        }
    }

    /// `None` for a built-in, native or self-hosted.
    pub fn code(&self) -> Option<Record<Code>> {
        let code = self.callee.as_function()?.code();
        (!code.is_hosted() && self.method.is_none()).then_some(code)
    }

    pub fn source_offset(&self) -> Option<u32> {
        self.code().map(|code| code.source_offset(self.pc))
    }

    /// The name and role of a built-in.
    pub fn builtin(&self) -> Option<(&'static str, Role)> {
        match self.callee.as_native() {
            _ if let Some(name) = self.method => Some((name, Role::Method)),
            Some(cell) => Some((cell.native().name, cell.native().role)),
            None => {
                self.callee.as_function()?.code().public.get().map(|(name, _, role)| (name, role))
            }
        }
    }

    pub(in crate::vm) fn is_visible(&self) -> bool {
        self.code().is_some() || self.builtin().is_some_and(|(name, _)| !name.starts_with('$'))
    }
}

#[derive(Trace, Saved)]
#[trace(name = "Backtrace")]
pub struct Backtrace {
    /// The innermost first.
    pub sites: Vec<CallSite>,
}

impl Vm {
    /// The calls on the stack, the innermost first, without the engine's hidden helpers.
    pub fn call_sites(&self) -> impl Iterator<Item = CallSite> {
        self.call_sites_from(self.depth())
    }

    /// The same without the frames above `depth`.
    #[inline]
    pub fn call_sites_from(&self, depth: usize) -> impl Iterator<Item = CallSite> {
        (1..=depth).rev().map(|depth| self.call_site(depth)).filter(CallSite::is_visible)
    }

    #[inline(always)]
    fn call_site(&self, depth: usize) -> CallSite {
        let (frames, values) = (self.stack().frames(), self.stack().values());
        let frame = &frames[depth];
        let (callee, this) =
            (values[frame.sp_offset as usize], values[frame.sp_offset as usize + 1]);
        // A native constructor may have handed its work to a self-hosted function, which is called without `new`.
        let continues_new = || {
            let public = callee.as_function().and_then(|function| function.code().public.get());
            public.is_some_and(|(_, _, role)| role == Role::Constructor)
                // The receiver is then the new target, or else the new object.
                && this.as_object().is_some_and(|this| this.is_constructor() || this.kind() > Kind::SparseArray)
        };
        CallSite {
            callee,
            this: this.present().unwrap_or_default(),
            pc: frames.get(depth + 1).map_or(self.pc(), |above| above.caller_pc),
            is_constructor: frame.has(flag::CONSTRUCT) || continues_new(),
            is_async: false,
            follows_tail_calls: frame.has(flag::TAIL_CALLED),
            depth,
            method: None,
            promise_index: None,
        }
    }

    /// If `site` is a generator's frame, the call of `next`, `throw` or `return` that resumed it.
    fn resumer_of(&self, site: CallSite) -> Option<CallSite> {
        let generator = self.coroutine_of(&self.stack().frames()[site.depth])?;
        let resumer = generator.get(self).resumer().filter(|_| site.code().is_some())?;
        Some(CallSite { this: generator.into(), method: Some(resumer), ..site })
    }

    /// `None` if `Error.stackTraceLimit` is no number.
    fn trace_limit(&mut self) -> Option<usize> {
        let error = self.intrinsic(self.library.error);
        if error.shape().family() == Family::LazyIntrinsic {
            return Some(DEFAULT_TRACE_LIMIT);
        }
        let key = self.key("stackTraceLimit");
        error.stored_property(key)?.value.as_number().map(|limit| limit as usize)
    }

    /// Whether a trace may grow to `count` sites. A very long one is cut short at the memory limit, a deadline or a
    /// cancel.
    #[inline]
    fn may_capture(&self, count: usize) -> bool {
        !count.is_multiple_of(4096)
            || (self.has_room_for(2 * count * size_of::<CallSite>()) && !self.stop.is_due())
    }

    /// At most `limit` calls, the innermost first, starting below the innermost call of `until` if that is given.
    /// `None` if it is given but not on the stack.
    fn collect_sites(&self, limit: usize, mut until: Option<Value>) -> Option<Vec<CallSite>> {
        let mut sites = Vec::with_capacity(limit.min(DEFAULT_TRACE_LIMIT).min(self.depth()));
        let has_room =
            |sites: &Vec<CallSite>| sites.len() < limit && self.may_capture(sites.len() + 1);
        for depth in (1..=self.depth()).rev() {
            let site = self.call_site(depth);
            if !site.is_visible() {
                continue;
            } else if until.is_some() {
                until.take_if(|until| site.callee == *until);
            } else if has_room(&sites) {
                sites.push(site);
            } else {
                return Some(sites);
            }
            if until.is_none()
                && self.stack().frames()[depth].has(flag::COROUTINE)
                && has_room(&sites)
            {
                sites.extend(self.resumer_of(site));
            }
        }
        let mut awaiting = self.awaiting_sites();
        while has_room(&sites)
            && let Some(site) = awaiting.next()
        {
            sites.push(site);
        }
        until.is_none().then_some(sites)
    }

    /// Gives `object`, which is extensible and no Proxy, a `stack`. With `until`, it leaves out the innermost call of
    /// that function and all above it.
    pub fn capture_stack(&mut self, object: Object, until: Option<Value>) {
        let backtrace = self.capture_backtrace(until);
        self.set_stack(object, backtrace);
    }

    /// A [`Backtrace`] as an internal value, or `undefined` if the script has turned traces off.
    #[inline]
    pub fn capture_backtrace(&mut self, until: Option<Value>) -> Value {
        self.trace_limit().map_or(Value::UNDEFINED, |limit| {
            let sites = self.collect_sites(limit, until);
            self.note_work(sites.as_ref().map_or(self.depth(), Vec::len) * 8);
            Record::new(self, Backtrace { sites: sites.unwrap_or_default() }).internal()
        })
    }

    /// `value` is what [`Self::capture_backtrace`] gave.
    #[inline]
    pub fn set_stack(&mut self, object: Object, value: Value) {
        if let Some(error) = object.downcast::<ErrorData>() {
            error.get_mut(self).backtrace = Record::from_internal(value);
        }
        let (key, property) =
            (self.names.stack, Property::new(value, Attributes::HIDDEN | Attributes::DEFERRED));
        self.materialize(object);
        match object.shape().find(key) {
            Some((slot, _)) => object.replace_property(self, key, slot, property),
            None => object.add_property(self, key, property),
        }
    }
}

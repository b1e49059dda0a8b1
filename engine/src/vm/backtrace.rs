//! Reading the frame stack as a trace. An error captures its call sites; the text is made when it is first read.
#![forbid(unsafe_code)]

use super::encoding::Pc;
use super::frame::flag;
use super::promise::{Reaction, promise_settled_by};
use super::{Code, Coroutine, Derived, ErrorData, Promise, Role, Vm};
use crate::heap::{Kind, trace_fields};
use crate::object::{Attributes, Family, Instance, Object, Property};
use crate::value::{Record, Value};

/// What `Error.stackTraceLimit` starts as.
pub const DEFAULT_TRACE_LIMIT: usize = 10;

#[derive(Clone, Copy)]
pub struct CallSite {
    pub callee: Value,
    /// Under `new` it may be the new target, or `undefined`.
    pub this: Value,
    pc: Pc,
    pub is_constructor: bool,
    /// It is not on the stack, but awaits what is.
    pub is_async: bool,
    /// Tail calls have replaced frames between this one and its caller.
    pub follows_tail_calls: bool,
    /// Its index in the frame stack, or 0 if it is not there.
    pub depth: usize,
    /// It stands for this method of a generator, whose frame the generator's own has replaced. The callee is the
    /// generator function.
    pub resumer: Option<&'static str>,
}

trace_fields!(CallSite: callee, this);

impl CallSite {
    /// `None` for a built-in, native or self-hosted.
    pub fn code(&self) -> Option<Record<Code>> {
        let code = self.callee.as_function()?.code();
        (!code.is_hosted() && self.resumer.is_none()).then_some(code)
    }

    pub fn source_offset(&self) -> Option<u32> {
        self.code().map(|code| code.source_offset(self.pc))
    }

    /// The name and role of a built-in.
    pub fn builtin(&self) -> Option<(&'static str, Role)> {
        match self.callee.as_native() {
            _ if let Some(name) = self.resumer => Some((name, Role::Method)),
            Some(cell) => Some((cell.native().name, cell.native().role)),
            None => {
                self.callee.as_function()?.code().public.get().map(|(name, _, role)| (name, role))
            }
        }
    }

    fn is_visible(&self) -> bool {
        self.code().is_some() || self.builtin().is_some_and(|(name, _)| !name.starts_with('$'))
    }
}

pub struct Backtrace {
    /// The innermost first.
    pub sites: Vec<CallSite>,
}

trace_fields!(Backtrace: sites);

impl Vm {
    /// The frames that a script may know of, the innermost first.
    pub fn call_sites(&self) -> impl Iterator<Item = CallSite> {
        let (frames, values) = (self.stack.frames(), self.stack.values());
        let sites = (1..frames.len()).rev().map(move |depth| {
            let frame = &frames[depth];
            let this = values[frame.sp_offset as usize + 1];
            let callee = values[frame.sp_offset as usize];
            let site = CallSite {
                callee,
                this: this.present().unwrap_or_default(),
                pc: frames.get(depth + 1).map_or(self.pc, |above| above.caller_pc),
                is_constructor: frame.has(flag::CONSTRUCT),
                is_async: false,
                follows_tail_calls: frame.has(flag::TAIL_CALLED),
                depth,
                resumer: None,
            };
            let stands_in_for_new = || {
                site.builtin().is_some_and(|builtin| builtin.1 == Role::Constructor)
                    && this.as_object().is_some_and(|this| {
                        // It is the new target, or else the new object.
                        this.is_constructor() || this.kind() > Kind::SparseArray
                    })
            };
            CallSite {
                is_constructor: site.is_constructor
                    || (!frame.has(flag::NATIVE) && stands_in_for_new()),
                ..site
            }
        });
        sites.filter(CallSite::is_visible)
    }

    /// The call of `next`, or its kin, under a generator's frame.
    fn resumer_of(&self, site: CallSite) -> Option<CallSite> {
        let generator = self.coroutine_of(&self.stack.frames()[site.depth])?;
        let resumer = generator.get(self).resumer().filter(|_| site.code().is_some())?;
        Some(CallSite { this: generator.into(), resumer: Some(resumer), ..site })
    }

    /// The async functions that wait, directly or not, for the one that a job has resumed.
    fn awaiting_sites(&self) -> impl Iterator<Item = CallSite> {
        let resumed = self.stack.frames().get(1).and_then(|frame| self.coroutine_of(frame));
        let resumed = resumed.filter(|coroutine| coroutine.get(self).has_awaited);
        let awaiter = |coroutine: &Instance<Coroutine>| {
            let mut promise = coroutine.get(self).data.downcast::<Promise>()?;
            // A cycle of promises would never end.
            for _ in 0..1000 {
                match promise.get(self).sole_reaction()? {
                    Reaction::Await(awaiter) => return Some(awaiter),
                    // As in `Promise.all`, or a promise that follows this one.
                    Reaction::Then { on_fulfilled, on_rejected, .. }
                        if let Some(next) = [on_rejected, on_fulfilled]
                            .into_iter()
                            .find_map(promise_settled_by) =>
                    {
                        promise = next
                    }
                    Reaction::Then { derived: Derived::Promise(derived), .. } => promise = derived,
                    Reaction::Then { .. } => break,
                }
            }
            None
        };
        let sites =
            std::iter::successors(resumed, awaiter).skip(1).take(1000).filter_map(|coroutine| {
                let (callee, this, pc) = coroutine.get(self).suspension()?;
                Some(CallSite {
                    callee,
                    this,
                    pc,
                    is_constructor: false,
                    is_async: true,
                    follows_tail_calls: false,
                    depth: 0,
                    resumer: None,
                })
            });
        sites.filter(CallSite::is_visible)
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

    /// Gives `object`, which is extensible and no Proxy, a `stack`. With `until`, it leaves out the innermost call of
    /// that function and all above it.
    pub fn capture_stack(&mut self, object: Object, until: Option<Value>) {
        let value = self.trace_limit().map_or(Value::UNDEFINED, |limit| {
            let mut sites = self
                .call_sites()
                .flat_map(|site| std::iter::once(site).chain(self.resumer_of(site)));
            let found = until.is_none_or(|until| sites.any(|site| site.callee == until));
            let sites: Vec<_> =
                sites.chain(self.awaiting_sites()).take(if found { limit } else { 0 }).collect();
            self.note_work(if found { sites.len() } else { self.depth() } * 8);
            Record::new(self, Backtrace { sites }).internal()
        });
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

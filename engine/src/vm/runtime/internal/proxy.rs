//! What can be learned of a Proxy without running a script. Most handlers are plain objects with few traps, and an
//! operation that has none goes straight to the target.

use super::Step;
use super::get::Found;
use crate::heap::Trace;
use crate::object::{Family, Object, Payload};
use crate::value::{Key, Value};
use crate::vm::Vm;

/// A search passes through at most this many proxies, since they can lead to each other without end. After that the
/// self-hosted methods take over, and their recursion ends in a stack overflow.
const MAX_PASSED: usize = 4;

/// The handler of a binding's exotic objects. Loads, stores, `in` and `delete` call its traps directly, and check no
/// invariant. Its other traps may report properties that cannot be configured although the target lacks them.
#[derive(Trace)]
#[trace(name = "TrustedHandler")]
pub struct TrustedHandler {
    /// In the order of [`DirectTrap`]. They are its properties too.
    pub traps: [Value; 4],
}

#[derive(Clone, Copy)]
pub(in crate::vm) enum DirectTrap {
    Get,
    Set,
    Has,
    Delete,
}

impl Payload for TrustedHandler {
    const CLASS: &'static str = "Object";
}

impl Vm {
    /// The trap and the target of a Proxy that has a [`TrustedHandler`].
    #[inline(always)]
    pub(in crate::vm) fn direct_trap(&self, proxy: Object, trap: DirectTrap) -> Option<[Value; 2]> {
        let [target, handler] =
            proxy.as_proxy().filter(|_| cfg!(feature = "foreign"))?.parts.get()?;
        Some([handler.downcast::<TrustedHandler>()?.get(self).traps[trap as usize], target.into()])
    }

    /// A call of that trap with the target, the key and the `rest`.
    #[inline(always)]
    pub(super) fn direct_step(
        &self,
        proxy: Object,
        trap: DirectTrap,
        key: Key,
        rest: [Value; 3],
    ) -> Option<Step> {
        let [trap, target] = self.direct_trap(proxy, trap)?;
        Some(Step::call(trap, Value::UNDEFINED, &[target, key.value(), rest[0], rest[1], rest[2]]))
    }

    /// The target and handler of a Proxy, and its trap of this name or `undefined`. `None` if reading that could run a
    /// script or throw.
    #[inline]
    pub(super) fn plain_trap(&mut self, proxy: Object, name: Key) -> Option<([Object; 2], Value)> {
        let parts @ [_, handler] = Value::from(proxy).as_proxy()?.parts.get()?;
        let trap = self.get_shared(handler, name).or_else(|| self.find_trap(handler, name))?;
        Some((parts, trap))
    }

    fn find_trap(&mut self, handler: Object, name: Key) -> Option<Value> {
        let trap = match self.search(handler, name).1 {
            Found::Nothing => Value::UNDEFINED,
            Found::Property(trap) if trap.attributes.is_plainly_readable() => trap.value,
            _ => return None,
        };
        self.share_load(handler, name);
        Some(trap)
    }

    /// The target of a Proxy whose handler is already known to lack the trap of this `name`. Any other object gives
    /// itself.
    #[inline(always)]
    pub fn past_proxy(&self, object: Object, name: Key) -> Object {
        match object.as_proxy().and_then(|proxy| proxy.parts.get()) {
            Some([target, handler]) if self.get_shared(handler, name) == Some(Value::UNDEFINED) => {
                target
            }
            _ => object,
        }
    }

    fn untrapped_target(&mut self, proxy: Object, name: Key) -> Option<Object> {
        if self.direct_trap(proxy, DirectTrap::Get).is_some() {
            return None;
        }
        self.plain_trap(proxy, name)
            .and_then(|([target, _], trap)| trap.is_nullish().then_some(target))
    }

    /// Like [`Self::search`], but it goes on in the target of a Proxy that lacks the trap of this `name`.
    #[inline]
    pub(super) fn search_past_proxies(
        &mut self,
        mut object: Object,
        key: Key,
        name: Key,
    ) -> (Object, Found) {
        let mut passed = 0;
        loop {
            let found = self.search(object, key);
            match found.1 {
                Found::Proxy(proxy)
                    if passed < MAX_PASSED
                        && let Some(target) = self.untrapped_target(proxy, name) =>
                {
                    (object, passed) = (target, passed + 1)
                }
                _ => return found,
            }
        }
    }

    /// A Proxy's target, if a property can be defined on that directly: the handler has neither a
    /// `getOwnPropertyDescriptor` nor a `defineProperty` trap, and the target is an ordinary object or an array.
    pub(super) fn defining_target(&mut self, proxy: Object) -> Option<Object> {
        self.untrapped_target(proxy, self.names.get_own_property_descriptor)?;
        let target = self.untrapped_target(proxy, self.names.define_property)?;
        matches!(target.shape().family(), Family::Plain | Family::Array).then_some(target)
    }
}

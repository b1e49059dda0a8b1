//! Several sets of globals in one engine.

use super::raw::{self, Record};
use super::{Context, Error, Result, Value};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// A global object with its own built-ins and modules. The realms of an engine share its heap, limits and jobs, and
/// values pass freely between them.
///
/// A realm is freed, with its modules and the host's data in it, once nothing reaches it: no handle, no value of its own in
/// another realm, and no pending job or future. When a limit ends a script, only the realms whose functions were running
/// lose their jobs and futures.
///
/// ```
/// # use cairn::{Engine, Realm};
/// # let mut engine = Engine::new();
/// let plugin = Realm::new(&mut engine);
/// plugin.enter(&mut engine, |cx| cx.eval::<()>("Array.prototype.spoiled = true"))?;
/// assert!(engine.eval::<bool>("[].spoiled === undefined")?);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Realm(pub(super) Value);

impl Realm {
    /// A realm with the standard globals alone.
    pub fn new(cx: &mut Context) -> Realm {
        Realm(cx.create(|vm| vm.new_realm().internal()))
    }

    /// The realm that operations act in: the running host function's, or the one entered, or the engine's first.
    pub fn current(cx: &mut Context) -> Realm {
        Realm(cx.create(|vm| vm.realm().internal()))
    }

    /// Runs `work` with this as the current realm.
    pub fn enter<T>(
        &self,
        cx: &mut Context,
        work: impl FnOnce(&mut Context) -> Result<T>,
    ) -> Result<T> {
        let realm = self.record(cx)?;
        let outcome = cx.attempt(|vm| {
            vm.enter_realm(realm, |vm| catch_unwind(AssertUnwindSafe(|| work(Context::of(vm)))))
        })?;
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Drops its pending jobs and the futures of its async calls, as unloading a plugin should. Their promises stay
    /// pending. A paused run that it is part of ends with [`Error::Cancelled`].
    pub fn discard_work(&self, cx: &mut Context) -> Result<()> {
        let realm = self.record(cx)?;
        cx.forget_work(&[realm], Error::Cancelled);
        Ok(())
    }

    fn record(&self, cx: &mut Context) -> Result<Record<raw::Realm>> {
        Ok(Record::from_internal(cx.unroot(&self.0)?).expect("the handle is a realm's"))
    }
}

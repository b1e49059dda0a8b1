//! How the host's own memory and work come under an engine's limits.

use super::raw::Vm;
use super::{Context, Error, Result};
use crate::heap::Charge;

/// Memory of the host's that counts toward an engine's [limit](super::Builder::memory_limit), until this is dropped.
///
/// Keep it beside the memory that it stands for. In a [`Class`](super::Class)'s struct or a function's closure, it also
/// makes collections come sooner, so that dead objects do not pile up.
///
/// ```
/// # use cairn::{Engine, Error};
/// let mut engine = Engine::builder().memory_limit(8 << 20).build();
/// let mut charge = engine.charge_memory(6 << 20)?;
/// assert!(matches!(engine.eval::<()>("new Uint8Array(4e6)"), Err(Error::MemoryLimit)));
/// charge.resize(&mut engine, 1 << 20)?;
/// engine.eval::<()>("new Uint8Array(4e6)")?;
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the memory counts only until this is dropped"]
pub struct MemoryCharge(Charge);

impl MemoryCharge {
    /// The amount.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Changes the amount. If it fails, the amount stays as it was.
    pub fn resize(&mut self, cx: &mut Context, bytes: usize) -> Result<()> {
        if !cx.vm().owns_charge(&self.0) {
            return Err(Error::WrongEngine);
        }
        cx.allocate(|vm| Ok(vm.resize_charge(&mut self.0, bytes)?))
    }
}

impl Context {
    /// Counts `bytes` that the host is about to allocate toward the memory limit, or gives [`Error::MemoryLimit`].
    pub fn charge_memory(&mut self, bytes: usize) -> Result<MemoryCharge> {
        let mut charge = MemoryCharge(self.vm().new_charge());
        charge.resize(self, bytes).map(|()| charge)
    }

    /// Fails if the time limit has passed or the script has been cancelled. The engine checks that around every call of
    /// a host function, so only one that runs for long needs to.
    pub fn check_limits(&mut self) -> Result<()> {
        self.attempt(Vm::check_stop_roughly)
    }
}

//! `Atomics.waitAsync` in snapshots. A restored wait joins the list again, with the time that it had left.

use super::*;
use crate::snapshot::{Loader, Loading, Saver};

impl Agent {
    pub fn adopt(vm: &mut Vm, mut restored: Agent) {
        for wait in std::mem::take(&mut restored.waits).into_values() {
            let start = wait.buffer.get(vm).memory().and_then(Memory::shared_bytes);
            let start = start.expect("a wait is on shared memory").as_ptr();
            let notices = vm.state::<Agent>().notices.0.clone();
            let ticket = waiter_list().join(start.addr() + wait.offset, notices);
            begin_async(vm, ticket, wait);
        }
    }
}

/// A ticket has an address, so only their order is saved.
pub mod waits {
    use super::*;

    pub(in super::super) fn save(waits: &BTreeMap<Ticket, AsyncWait>, saver: &mut Saver<'_>) {
        saver.items(waits.values());
    }

    pub(in super::super) fn load(loader: &mut Loader<'_>) -> Loading<BTreeMap<Ticket, AsyncWait>> {
        let waits: Vec<AsyncWait> = loader.load()?;
        Ok((0..).map(|position| (0, position)).zip(waits).collect())
    }
}

pub mod deadline {
    use super::*;

    pub fn save(deadline: &Option<Instant>, saver: &mut Saver<'_>) {
        saver.put(&deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())));
    }

    pub fn load(loader: &mut Loader<'_>) -> Loading<Option<Instant>> {
        Ok(loader.take::<Option<Duration>>()?.and_then(|left| Instant::now().checked_add(left)))
    }
}

//! The processes that the script has started, and that nothing has waited for yet.

use crate::sys::{self, Pid};
use cairn_host::shell::Shared;
use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::process::Command;

static RUNNING: Shared<BTreeSet<Pid>> = Shared::new(BTreeSet::new());
/// Those behind pipes that the script has dropped. Their pipes are closed.
static ABANDONED: Shared<Vec<Pid>> = Shared::new(Vec::new());

pub fn spawn(command: &mut Command) -> io::Result<std::process::Child> {
    ABANDONED.lock().retain(|&child| is_running(child));
    command.spawn().inspect(|child| _ = RUNNING.lock().insert(child.id() as Pid))
}

/// `waitpid`: the process that has changed, and its status.
pub fn wait(child: Pid, options: i32) -> io::Result<[i32; 2]> {
    let [changed, status] = sys::wait_for(child, options)?;
    if libc::WIFEXITED(status) || libc::WIFSIGNALED(status) {
        RUNNING.lock().remove(&changed);
    }
    Ok([changed, status])
}

fn is_running(child: Pid) -> bool {
    matches!(wait(child, libc::WNOHANG), Ok([0, _]))
}

/// A collection calls this, so it must not wait.
pub fn abandon(child: Pid) {
    ABANDONED.lock().push(child);
}

/// It fails only if it is interrupted.
pub fn wait_for_abandoned() -> io::Result<()> {
    let children = std::mem::take(&mut *ABANDONED.lock());
    children.into_iter().try_for_each(|child| match wait(child, 0) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        _ => Ok(()),
    })
}

pub fn kill_all() {
    let children = std::mem::take(&mut *RUNNING.lock());
    // The number of a process that is gone may be another's by now.
    for child in children.into_iter().filter(|&child| is_running(child)) {
        drop(sys::kill(child, libc::SIGKILL));
    }
}

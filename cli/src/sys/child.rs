//! What a child process does between the fork and the exec.

use super::{Descriptor, check, descriptor_limit, dup2};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub struct ChildSetup {
    /// Its standard input, output and error. It inherits no other descriptor.
    pub descriptors: [Descriptor; 3],
    pub user: Option<libc::uid_t>,
    pub group: Option<libc::gid_t>,
    pub groups: Option<Vec<libc::gid_t>>,
}

impl ChildSetup {
    pub fn apply_to(self, command: &mut Command) {
        let limit = descriptor_limit();
        // SAFETY: it makes only system calls, and allocates nothing.
        unsafe { command.pre_exec(move || self.run(limit)) };
    }

    fn run(&self, limit: Descriptor) -> io::Result<()> {
        (0..).zip(self.descriptors).try_for_each(|(to, from)| dup2(from, to).map(drop))?;
        close_others_on_exec(limit);
        // SAFETY: the pointer and the length are a slice's, and the other calls take no pointer.
        unsafe {
            // The user comes last, since the right to change the others goes with it.
            match &self.groups {
                Some(groups) => _ = check(libc::setgroups(groups.len() as _, groups.as_ptr()))?,
                // Another user does not get root's groups. For anyone but root this fails, and need not work.
                None if self.user.is_some() => _ = libc::setgroups(0, std::ptr::null()),
                None => {}
            }
            self.group.map_or(Ok(0), |group| check(libc::setgid(group)))?;
            self.user.map_or(Ok(0), |user| check(libc::setuid(user))).map(drop)
        }
    }
}

/// They cannot be closed yet: one of them tells the parent if the exec fails.
fn close_others_on_exec(limit: Descriptor) {
    // SAFETY: neither call takes a pointer.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) == 0 {
            return;
        }
        for descriptor in 3..limit {
            libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
        }
    }
}

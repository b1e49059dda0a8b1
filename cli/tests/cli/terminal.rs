//! A pseudo-terminal with `cairn` at its other end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Terminal {
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    /// What has been shown since the last text that was expected.
    unread: Vec<u8>,
    child: Child,
}

impl Terminal {
    pub fn start(mut command: Command) -> Terminal {
        let (mut ours, mut theirs) = (0, 0);
        let mut size = libc::winsize { ws_row: 40, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are locals', and the descriptors are new.
        let (keyboard, theirs) = unsafe {
            assert_eq!(
                libc::openpty(
                    &raw mut ours,
                    &raw mut theirs,
                    null_mut(),
                    null_mut(),
                    &raw mut size
                ),
                0
            );
            (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
        };
        let copy = || theirs.try_clone().unwrap();
        command.stdin(copy()).stdout(copy()).stderr(copy());
        // SAFETY: these calls may be made between a fork and an exec.
        unsafe {
            command.pre_exec(|| {
                match libc::setsid() >= 0 && libc::ioctl(0, libc::TIOCSCTTY as _, 0) == 0 {
                    true => Ok(()),
                    false => Err(io::Error::last_os_error()),
                }
            });
        }
        let (child, (shown, screen)) = (command.spawn().unwrap(), mpsc::channel());
        let mut reader = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = shown.send(bytes[..count].to_vec());
            }
        });
        Terminal { keyboard, screen, unread: Vec::new(), child }
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for `text`, and gives what came before it. Lines end in `\n`.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        loop {
            self.unread.retain(|&byte| byte != b'\r');
            if let Some(at) =
                self.unread.windows(text.len()).position(|part| part == text.as_bytes())
            {
                let read: Vec<u8> = self.unread.drain(..at + text.len()).collect();
                return String::from_utf8_lossy(&read[..at]).into();
            }
            match self.screen.recv_timeout(PATIENCE) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(_) => panic!("{text:?} is not in {:?}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Terminal {
        self.until(text);
        self
    }

    /// Presses `keys` and Enter at a prompt, and gives what is printed before the next `prompt`.
    #[track_caller]
    pub fn answer(&mut self, keys: &str, prompt: &str) -> String {
        // The editor turns bracketed paste off after each line, and on before the next.
        self.press(keys).press("\r").expect("\x1b[?2004l\n");
        let printed = self.until("\x1b[?2004h");
        self.expect(prompt);
        printed
    }

    pub fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    pub fn echoes(&self) -> bool {
        // SAFETY: the record is plain numbers, and the pointer is a local's.
        unsafe {
            let mut modes: libc::termios = std::mem::zeroed();
            libc::tcgetattr(self.keyboard.as_raw_fd(), &raw mut modes);
            modes.c_lflag & libc::ECHO != 0
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

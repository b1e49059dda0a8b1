//! The terminal's size and modes.

use super::Descriptor;
use cairn_host::shell::Shared;

/// The modes to put back at exit.
static SAVED: Shared<Option<(Descriptor, libc::termios)>> = Shared::new(None);

fn modes(descriptor: Descriptor) -> Option<libc::termios> {
    // SAFETY: the record is plain numbers, and the pointer is a local's.
    unsafe {
        let mut modes = std::mem::zeroed();
        (libc::tcgetattr(descriptor, &raw mut modes) == 0).then_some(modes)
    }
}

fn set_modes(descriptor: Descriptor, modes: &libc::termios) {
    // SAFETY: it only reads the record.
    unsafe { libc::tcsetattr(descriptor, libc::TCSANOW, modes) };
}

pub fn is_terminal(descriptor: Descriptor) -> bool {
    modes(descriptor).is_some()
}

/// Columns and rows.
pub fn size(descriptor: Descriptor) -> Option<[u16; 2]> {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request fills in that record.
    unsafe { libc::ioctl(descriptor, libc::TIOCGWINSZ, &raw mut size) };
    (size.ws_col > 0 && size.ws_row > 0).then_some([size.ws_col, size.ws_row])
}

/// Notes the present modes for [`restore`], unless earlier ones are noted.
pub fn save(descriptor: Descriptor) {
    let mut saved = SAVED.lock();
    *saved = saved.or(modes(descriptor).map(|modes| (descriptor, modes)));
}

pub fn restore() {
    SAVED.lock().inspect(|(descriptor, modes)| set_modes(*descriptor, modes));
}

/// Input comes byte by byte, without echo. Ctrl-C still sends its signal, and a newline still starts a line.
pub fn set_raw(descriptor: Descriptor) {
    save(descriptor);
    let Some(mut modes) = modes(descriptor) else { return };
    // SAFETY: the pointer is a local's.
    unsafe { libc::cfmakeraw(&raw mut modes) };
    modes.c_oflag |= libc::OPOST;
    modes.c_lflag |= libc::ISIG;
    set_modes(descriptor, &modes);
}

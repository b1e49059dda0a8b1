//! Bytecode from files. A user who runs one trusts it as they would an executable, and `--sandbox` takes none.

use cairn::{Engine, Result, Script};

pub fn script(bytes: &[u8]) -> Result<Script> {
    // SAFETY: the user has chosen to run it.
    unsafe { Script::from_bytes(bytes) }
}

pub fn restore(engine: &mut Engine, bytes: &[u8]) -> Result<()> {
    // SAFETY: the user has chosen to resume it.
    unsafe { engine.restore(bytes) }
}

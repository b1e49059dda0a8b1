//! The native end of a snapshot's journey: it restores the one on standard input, runs it for the given fuel, and saves it
//! to standard output. Given scripts, it runs those instead, and the fuel is for the last.

use cairn::{Engine, Result};
use std::io::{self, Read, Write};
use std::{env, fs};

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let fuel = arguments
        .next()
        .and_then(|fuel| fuel.parse().ok())
        .expect("usage: native FUEL [SCRIPT...]");
    let mut engine = Engine::new();
    let compile = |path: String| engine.compile(&path, &fs::read_to_string(&path)?);
    if let [earlier @ .., last] = &arguments.map(compile).collect::<Result<Vec<_>>>()?[..] {
        earlier.iter().try_for_each(|script| engine.run::<()>(script))?;
        engine.start(last)?;
    } else {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        // SAFETY: whoever runs this trusts its input.
        unsafe { engine.restore(&bytes)? };
    }
    let _ = engine.resume::<()>(fuel)?;
    Ok(io::stdout().write_all(&engine.save()?)?)
}

//! Evaluates its first argument, or else `6 * 7`, and prints the result.

use cairn::{Engine, Value};

fn main() -> cairn::Result<()> {
    let mut engine = Engine::new();
    let source = std::env::args().nth(1).unwrap_or("6 * 7".into());
    let result: Value = engine.eval(&source)?;
    println!("{}", result.to_text(&mut engine)?);
    Ok(())
}

//! Looking into a script: at a breakpoint, after a step, while it is paused, and by sampling.

use cairn::debug::{self, Debugger, Frame, Reason, Step};
use cairn::{Context, Engine, Location, Progress};
use std::sync::mpsc;
use std::time::Duration;

const SOURCE: &str = "function total(prices, rate) {
  const taxed = price => {
    const tax = price * rate;
    return price + tax;
  };
  let sum = 0;
  for (const price of prices) sum += taxed(price);
  return sum;
}
total([100], 0.25)";

fn show(cx: &mut Context, frame: &Frame) -> cairn::Result<()> {
    let place = frame.location().map_or("built-in".into(), Location::to_string);
    println!("  {} at {place}, with {:?}", frame.call().function_name(), frame.arguments());
    for variable in frame.variables(cx)? {
        let kind = if variable.is_local() { "local" } else { "captured" };
        let value = variable.value().map_or("not yet set".into(), |value| format!("{value:?}"));
        println!("    {kind} {}: {value}", variable.name());
    }
    Ok(())
}

/// Stops on line 3, takes one step, and changes a variable there.
struct Tamperer;

impl Debugger for Tamperer {
    fn is_breakpoint(&mut self, location: &Location, _depth: usize) -> bool {
        location.line() == 3
    }

    fn stopped(
        &mut self,
        cx: &mut Context,
        reason: Reason,
        frames: Vec<Frame>,
    ) -> cairn::Result<Option<Step>> {
        println!("stopped: {reason:?}");
        show(cx, &frames[0])?;
        if reason == Reason::Breakpoint {
            return Ok(Some(Step::Over(frames[0].depth())));
        }
        frames[0].evaluate(cx, "price = 200")?;
        Ok(None)
    }
}

fn main() -> cairn::Result<()> {
    let mut engine = Engine::new();
    debug::attach(&mut engine, Tamperer, None);
    let script = engine.compile("total.js", SOURCE)?;
    assert_eq!(engine.run::<f64>(&script)?, 225.0);
    debug::detach(&mut engine);

    let (sender, samples) = mpsc::channel();
    debug::start_sampling(&mut engine, Duration::from_micros(20), move |calls| {
        sender.send(calls[0].function_name().to_owned()).unwrap();
    });
    let script = engine.compile("long.js", "total(Array(100000).fill(1), 0)")?;
    engine.start(&script)?;
    assert_eq!(engine.resume::<f64>(50_000)?, Progress::Paused);
    println!("paused:");
    for frame in debug::frames(&mut engine) {
        show(&mut engine, &frame)?;
    }

    let samples: Vec<_> = samples.try_iter().collect();
    let in_taxed = samples.iter().filter(|&name| name == "taxed").count();
    println!("{in_taxed} of {} samples were in taxed", samples.len());
    Ok(())
}

//! Measures what embedding costs, against rquickjs. docs/embedding.md gives the method.

#![forbid(unsafe_code)]

use std::{hint::black_box, time::Instant};

use anyhow::{Context, Result, ensure};

/// Each engine's fastest batch counts. Batches are short, so that some escape a busy machine's interruptions.
const BATCHES: u32 = 300;
const CALLS: u32 = 5_000;
const ENGINES: u32 = 5;

/// As in `Cargo.toml`. The crate has no safe way to ask.
const RQUICKJS_VERSION: &str = "0.15";

const ADD: &str = "(a, b) => a + b";
const LENGTH: &str = "text => text.length";
const TEXT: &str = "a short string";
const ADD_LOOP: &str =
    "(f, calls) => { let sum = 0; for (let n = 0; n < calls; n++) sum = f(sum, 1); return sum; }";
const LENGTH_LOOP: &str = "(f, calls) => {
    let sum = 0;
    for (let n = 0; n < calls; n++) sum += f('a short string');
    return sum;
}";

/// Each is a function of about 500 characters, from an order to a result.
const SHORT_SCRIPTS: [(&str, &str); 3] = [
    ("price", include_str!("../../programs/short/price.js")),
    ("reshape", include_str!("../../programs/short/reshape.js")),
    ("validate", include_str!("../../programs/short/validate.js")),
];
const ORDER: &str = include_str!("../../support/order.json");

/// Prints a row. Each batch does `count` operations, and must give `expected`.
fn compare(
    name: &str,
    (count, expected): (u32, u32),
    mut ours: impl FnMut() -> Result<u32>,
    mut theirs: impl FnMut() -> Result<u32>,
) -> Result<()> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..BATCHES {
        let batches: [&mut dyn FnMut() -> Result<u32>; 2] = [&mut ours, &mut theirs];
        for (best, batch) in best.iter_mut().zip(batches) {
            let start = Instant::now();
            let result = black_box(batch()?);
            *best = best.min(start.elapsed().as_nanos() as f64 / f64::from(count));
            ensure!(result == expected, "{name} gave {result}, not {expected}");
        }
    }
    println!("| {name} | {:.0} ns | {:.0} ns | {:.2} |", best[0], best[1], best[0] / best[1]);
    Ok(())
}

fn calls(ours: &mut cairn::Engine, theirs: rquickjs::Ctx<'_>) -> Result<()> {
    let (ones, lengths) = ((CALLS, CALLS), (CALLS, CALLS * TEXT.len() as u32));
    let both =
        |ours: &mut cairn::Engine, source| -> Result<(cairn::Function, rquickjs::Function)> {
            Ok((ours.eval(source)?, theirs.eval(source)?))
        };

    let add = both(ours, ADD)?;
    compare(
        "Host calls script, two integers",
        ones,
        || Ok((0..CALLS).try_fold(0, |sum, _| add.0.call(ours, (sum, 1)))?),
        || Ok((0..CALLS).try_fold(0, |sum, _| add.1.call((sum, 1)))?),
    )?;

    let length = both(ours, LENGTH)?;
    compare(
        "Host calls script, a string",
        lengths,
        || (0..CALLS).map(|_| Ok(length.0.call::<u32>(ours, TEXT)?)).sum(),
        || (0..CALLS).map(|_| Ok(length.1.call::<_, u32>((TEXT,))?)).sum(),
    )?;

    let repeat = both(ours, ADD_LOOP)?;
    let add = (
        cairn::Function::new(ours, "add", |_, (a, b): (i32, i32)| Ok(a + b)),
        rquickjs::Function::new(theirs.clone(), |a: i32, b: i32| a + b)?,
    );
    compare(
        "Script calls host, two integers",
        ones,
        || Ok(repeat.0.call(ours, (&add.0, CALLS))?),
        || Ok(repeat.1.call((add.1.clone(), CALLS))?),
    )?;

    let repeat = both(ours, LENGTH_LOOP)?;
    let length = (
        cairn::Function::new(ours, "length", |_, text: String| Ok(text.len() as i32)),
        rquickjs::Function::new(theirs.clone(), |text: String| text.len() as i32)?,
    );
    compare(
        "Script calls host, a string",
        lengths,
        || Ok(repeat.0.call(ours, (&length.0, CALLS))?),
        || Ok(repeat.1.call((length.1.clone(), CALLS))?),
    )
}

fn new_context() -> Result<rquickjs::Context> {
    Ok(rquickjs::Context::full(&rquickjs::Runtime::new()?)?)
}

/// What a host does that gives each request an engine of its own.
fn short_script(name: &str, source: &str) -> Result<()> {
    let ours = || -> Result<String> {
        let engine = &mut cairn::Engine::new();
        let script: cairn::Function = engine.eval(source)?;
        let order: cairn::Value = engine.parse_json(ORDER)?;
        let result: cairn::Value = script.call(engine, (order,))?;
        Ok(result.to_json(engine)?)
    };
    let theirs = || -> Result<String> {
        new_context()?.with(|cx| {
            let script: rquickjs::Function = cx.eval(source)?;
            let result: rquickjs::Value = script.call((cx.json_parse(ORDER)?,))?;
            Ok(cx.json_stringify(result)?.context("it gave no JSON")?.to_string()?)
        })
    };
    let expected = theirs()?;
    let count_right = |run: &dyn Fn() -> Result<String>| {
        (0..ENGINES).map(|_| Ok(u32::from(run()? == expected))).sum()
    };
    compare(
        &format!("Make an engine, run `{name}.js` from JSON to JSON, drop it"),
        (ENGINES, ENGINES),
        || count_right(&ours),
        || count_right(&theirs),
    )
}

fn main() -> Result<()> {
    let version = env!("CARGO_PKG_VERSION");
    println!("| Operation | cairn {version} | rquickjs {RQUICKJS_VERSION} | Ratio |");
    println!("| --- | ---: | ---: | ---: |");
    new_context()?.with(|theirs| calls(&mut cairn::Engine::new(), theirs))?;
    for source in ["1 + 1", "Math.max(1, 2)"] {
        compare(
            &format!("Make an engine, evaluate `{source}`, drop it"),
            (ENGINES, 2 * ENGINES),
            || (0..ENGINES).map(|_| Ok(cairn::Engine::new().eval::<u32>(source)?)).sum(),
            || (0..ENGINES).map(|_| Ok(new_context()?.with(|cx| cx.eval::<u32, _>(source))?)).sum(),
        )?;
    }
    SHORT_SCRIPTS.into_iter().try_for_each(|(name, source)| short_script(name, source))
}

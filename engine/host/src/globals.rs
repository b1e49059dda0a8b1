//! The global names of each part. Installing them costs one property each, and nothing is made until it is used.

use crate::tasks::{self, Timer};
use crate::{Host, console, web};
use cairn::{Context, Function, Object, Rest, Result, Value};
use std::time::{Duration, SystemTime};

const TIMERS: &[&str] = &[
    "performance",
    "queueMicrotask",
    "setTimeout",
    "setInterval",
    "setImmediate",
    "clearTimeout",
    "clearInterval",
    "clearImmediate",
];

pub fn install(cx: &mut Context, host: &Host) -> Result<()> {
    let global = cx.globals();
    if host.console.is_some() {
        global.define_lazy(cx, "console", console::new)?;
    }
    if host.has_timers {
        global.define_lazy_all(cx, TIMERS, timer_global)?;
    }
    if host.has_web {
        web::install(cx, &global)?;
    }
    if host.has_workers {
        web::install_workers(cx, &global)?;
    }
    Ok(())
}

fn timer_global(cx: &mut Context, name: &str) -> Result<Value> {
    let repeats = name == "setInterval";
    let function = match name {
        "performance" => return performance(cx).map(Value::from),
        "queueMicrotask" => Function::new(cx, name, |cx, job| {
            cairn::debug::note_callback(cx, "queueMicrotask", &job)?;
            cx.queue_job(&job)
        }),
        "setTimeout" | "setInterval" => {
            Function::new(cx, name, move |cx, (callback, delay, Rest(arguments)): (_, Value, _)| {
                let milliseconds = delay.to_number(cx)?;
                let delay = web_delay(cx, milliseconds);
                tasks::start_timer(cx, Timer { callback, arguments, delay, repeats })
            })
        }
        "setImmediate" => Function::new(cx, name, |cx, (callback, Rest(arguments))| {
            let timer = Timer { callback, arguments, delay: Duration::ZERO, repeats: false };
            tasks::start_immediate(cx, timer)
        }),
        _ => Function::new(cx, name, tasks::clear_timer),
    };
    Ok(function.into())
}

/// The standard makes a delay that is too large for 31 bits none at all. node warns of that, and so does this.
fn web_delay(cx: &mut Context, milliseconds: f64) -> Duration {
    if milliseconds > f64::from(i32::MAX) {
        let warning = "Warning: a timer's delay is over 2147483647 ms, so it does not wait\n";
        console::Level::Warn.write(cx, warning);
        return Duration::ZERO;
    }
    tasks::delay(milliseconds)
}

fn performance(cx: &mut Context) -> Result<Object> {
    let performance = Object::new(cx);
    let today = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let origin = today.as_secs_f64() * 1000.0 - tasks::now(cx);
    performance.set(cx, "timeOrigin", origin)?;
    performance.set_function(cx, "now", |cx, ()| Ok(tasks::now(cx)))?;
    Ok(performance)
}

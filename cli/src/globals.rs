//! What the command line adds to the global object. All but the plainest are made when first used.

use crate::event_loop::{self, Timer};
use crate::options::Options;
use crate::output::Channel;
use crate::{console, qjs, web};
use cairn::{Context, Function, Object, Rest, Result, Value};
use std::time::{Duration, SystemTime};

pub fn install(cx: &mut Context, options: &Options) -> Result<()> {
    let global = cx.globals();
    let arguments: Vec<_> = options.arguments.iter().map(|word| word.to_string_lossy()).collect();
    global.set(cx, "scriptArgs", arguments)?;
    if !options.sandbox {
        global.set_function(cx, "__loadScript", qjs::load_script)?;
    }
    global.define_lazy(cx, "console", console::new)?;
    global.define_lazy(cx, "performance", performance)?;
    global.set_function(cx, "print", console::print)?;
    global.set_function(cx, "queueMicrotask", |cx, job| cx.queue_job(&job))?;
    for (name, repeats) in [("setTimeout", false), ("setInterval", true)] {
        global.set_function(
            cx,
            name,
            move |cx, (callback, delay, Rest(arguments)): (_, Value, _)| {
                let delay = web_delay(delay.to_number(cx)?);
                event_loop::start_timer(cx, Timer { callback, arguments, delay, repeats })
            },
        )?;
    }
    global.set_function(
        cx,
        "setImmediate",
        |cx, (callback, Rest(arguments)): (Function, Rest<Value>)| {
            let timer = Timer { callback, arguments, delay: Duration::ZERO, repeats: false };
            event_loop::start_timer(cx, timer)
        },
    )?;
    for name in ["clearTimeout", "clearInterval", "clearImmediate"] {
        global.set_function(cx, name, event_loop::clear_timer)?;
    }
    web::install(cx, &global)
}

/// The standard makes a delay that is too large for 31 bits none at all. node warns of that, and so does this.
fn web_delay(milliseconds: f64) -> Duration {
    if milliseconds > f64::from(i32::MAX) {
        let warning = "Warning: a timer's delay is over 2147483647 ms, so it does not wait\n";
        Channel::Error.write(warning);
        return Duration::ZERO;
    }
    event_loop::delay(milliseconds)
}

/// `std` and `os`.
pub fn install_std(cx: &mut Context) -> Result<()> {
    let global = cx.globals();
    for name in ["std", "os"] {
        global.define_lazy(cx, name, move |cx| cx.import(name))?;
    }
    Ok(())
}

fn performance(cx: &mut Context) -> Result<Object> {
    let performance = Object::new(cx);
    let today = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    performance.set(cx, "timeOrigin", today.as_secs_f64() * 1000.0 - event_loop::now())?;
    performance.set_function(cx, "now", |_, ()| Ok(event_loop::now()))?;
    Ok(performance)
}

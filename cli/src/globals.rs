//! What the command line adds to the global object.

use crate::output;
use cairn::{Context, Object, Rest, Result, Value};

pub fn install(cx: &mut Context, arguments: &[String]) -> Result<()> {
    cx.set_global("scriptArgs", arguments)?;
    cx.set_function("print", |cx, values| {
        line(cx, values, Value::to_text).map(|line| output::write(&line))
    })?;
    let console = Object::new(cx);
    console.set_function(cx, "log", |cx, values| {
        line(cx, values, show).map(|line| output::write(&line))
    })?;
    console.set_function(cx, "error", |cx, values| {
        line(cx, values, show).map(|line| output::write_error(&line))
    })?;
    cx.globals().define_hidden(cx, "console", console)
}

fn line(
    cx: &mut Context,
    values: Rest<Value>,
    text: fn(&Value, &mut Context) -> Result<String>,
) -> Result<String> {
    let words = values.iter().map(|value| text(value, cx)).collect::<Result<Vec<_>>>()?;
    Ok(words.join(" ") + "\n")
}

/// A value as the console prints it.
fn show(value: &Value, cx: &mut Context) -> Result<String> {
    if value.as_number().is_some_and(|number| number == 0.0 && number.is_sign_negative()) {
        return Ok("-0".into());
    }
    Ok(value.to_text(cx)? + if value.type_of(cx)? == "bigint" { "n" } else { "" })
}

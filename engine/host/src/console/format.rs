//! The console's arguments as one text: <https://console.spec.whatwg.org/#formatter>

use crate::budget::Text;
use crate::inspect::{Settings, quiet};
use crate::style::Palette;
use cairn::{Context, Error, Function, IntoJs, Object, ObjectKind as Kind, Result, Value};

pub fn format(cx: &mut Context, palette: Palette, arguments: &[Value]) -> Result<Text> {
    let (settings, mut text) = (Settings::new(palette), Text::default());
    match arguments {
        [template, values @ ..] if template.as_string().is_some() && !values.is_empty() => {
            for value in fill_in(cx, settings, &mut text, template, values)? {
                text.push(cx, " ")?;
                settings.add_bare(cx, &mut text, value)?;
            }
            Ok(text)
        }
        _ => join(cx, settings, arguments),
    }
}

/// Gives the values that the template has not used.
fn fill_in<'a>(
    cx: &mut Context,
    settings: Settings,
    text: &mut Text,
    template: &Value,
    mut values: &'a [Value],
) -> Result<&'a [Value]> {
    let template = Text::of(cx, template)?;
    let mut rest = &*template;
    while let Some((plain, after)) = rest.split_once('%') {
        text.push(cx, plain)?;
        rest = match (after.chars().next(), values) {
            (Some(specifier), [value, others @ ..]) if "sdifjoOc".contains(specifier) => {
                substitute(cx, settings, text, specifier, value)?;
                values = others;
                &after[1..]
            }
            _ => {
                text.push(cx, "%")?;
                after.strip_prefix('%').unwrap_or(after)
            }
        };
    }
    text.push(cx, rest).map(|()| values)
}

/// The values, with spaces between.
pub fn join(cx: &mut Context, settings: Settings, values: &[Value]) -> Result<Text> {
    let mut text = Text::default();
    for (index, value) in values.iter().enumerate() {
        text.push(cx, if index == 0 { "" } else { " " })?;
        settings.add_bare(cx, &mut text, value)?;
    }
    Ok(text)
}

fn substitute(
    cx: &mut Context,
    settings: Settings,
    text: &mut Text,
    specifier: char,
    value: &Value,
) -> Result<()> {
    let plain = Settings { palette: Palette(false), ..settings };
    let (settings, shown) = match (specifier, value.type_of(cx)?) {
        ('c', _) => return Ok(()),
        ('O', _) | ('d' | 'i', "bigint") => (settings, value.clone()),
        ('o', _) => (settings.with_depth(4), value.clone()),
        ('j', _) => return json(cx, value).and_then(|json| text.push_value(cx, &json)),
        ('s', _) if has_own_conversion(cx, value)? => return text.push_value(cx, value),
        ('s', _) => return plain.with_depth(0).add_bare(cx, text, value),
        (_, "symbol") => (settings, f64::NAN.into()),
        ('d', _) => (settings, value.to_number(cx)?.into()),
        _ => {
            let name = if specifier == 'i' { "parseInt" } else { "parseFloat" };
            (settings, cx.global::<Function>(name)?.call(cx, value)?)
        }
    };
    settings.show(cx, &shown).and_then(|shown| text.push(cx, &shown))
}

/// Whether it is a function, or has a `toString` that a script wrote.
fn has_own_conversion(cx: &mut Context, value: &Value) -> Result<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    if let Kind::Function { .. } = object.kind(cx)? {
        return Ok(true);
    }
    let Some(method) = quiet::peek(cx, &object, "toString")? else { return Ok(false) };
    Ok(!Text::of(cx, &method)?.ends_with("{ [native code] }"))
}

fn json(cx: &mut Context, value: &Value) -> Result<Value> {
    match cx.global::<Object>("JSON")?.call_method::<Value>(cx, "stringify", value) {
        Err(Error::Exception(error)) if error.message().contains("circular") => {
            "[Circular]".into_js(cx)
        }
        text => text,
    }
}

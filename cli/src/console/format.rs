//! The console's arguments as one text: <https://console.spec.whatwg.org/#formatter>

use crate::inspect::Settings;
use crate::style::Palette;
use cairn::unstable::inspect::{self, Kind};
use cairn::unstable::shell;
use cairn::{Context, Error, Function, IntoJs, Object, Result, Value};

pub fn format(cx: &mut Context, palette: Palette, arguments: &[Value]) -> Result<String> {
    let (settings, mut rest) = (Settings::new(palette), arguments.iter());
    let mut head = None;
    if let [first, _, ..] = arguments
        && first.as_string().is_some()
    {
        let template = rest.next().unwrap_or(first).to_text(cx)?;
        let (mut text, mut letters) = (String::new(), template.chars().peekable());
        while let Some(letter) = letters.next() {
            let takes =
                |next: &char| *next == '%' || (rest.len() > 0 && "sdifjoOc".contains(*next));
            match letters.next_if(|next| letter == '%' && takes(next)) {
                None | Some('%') => text.push(letter),
                Some(specifier) => {
                    text += &substitute(cx, settings, specifier, rest.next().unwrap_or(first))?;
                    crate::check_room(text.len())?;
                }
            }
        }
        head = Some(text);
    }
    join(cx, settings, head, rest.as_slice())
}

/// `head` and the values, with spaces between.
pub fn join(
    cx: &mut Context,
    settings: Settings,
    mut head: Option<String>,
    values: &[Value],
) -> Result<String> {
    for value in values {
        let word = settings.show_bare(cx, value)?;
        let text = head.map(|text| text + " " + &word).unwrap_or(word);
        crate::check_room(text.len())?;
        head = Some(text);
    }
    Ok(head.unwrap_or_default())
}

fn substitute(
    cx: &mut Context,
    settings: Settings,
    specifier: char,
    value: &Value,
) -> Result<String> {
    let plain = Settings { palette: Palette(false), ..settings };
    let number = match (specifier, value.type_of(cx)?) {
        ('c', _) => return Ok(String::new()),
        ('O', _) | ('d' | 'i', "bigint") => return settings.show(cx, value),
        ('o', _) => return settings.with_depth(4).show(cx, value),
        ('j', _) => return json(cx, value),
        ('s', _) if has_own_conversion(cx, value)? => return value.to_text(cx),
        ('s', _) => return plain.with_depth(0).show_bare(cx, value),
        (_, "symbol") => f64::NAN,
        ('d', _) => shell::to_number(cx, value)?,
        _ => {
            let name = if specifier == 'i' { "parseInt" } else { "parseFloat" };
            cx.global::<Function>(name)?.call(cx, value)?
        }
    };
    settings.show(cx, &number.into())
}

/// Whether it is a function, or has a `toString` that a script wrote.
fn has_own_conversion(cx: &mut Context, value: &Value) -> Result<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    if let Kind::Function { .. } = inspect::kind(cx, &object)? {
        return Ok(true);
    }
    let key = "toString".into_js(cx)?;
    let Some(method) = inspect::peek(cx, &object, &key)? else { return Ok(false) };
    Ok(!method.to_text(cx)?.ends_with("{ [native code] }"))
}

fn json(cx: &mut Context, value: &Value) -> Result<String> {
    match cx.global::<Object>("JSON")?.call_method::<Value>(cx, "stringify", value) {
        Err(Error::Exception(error)) if error.message().contains("circular") => {
            Ok("[Circular]".into())
        }
        text => text?.to_text(cx),
    }
}

//! Completion of names and properties. No script runs.

use crate::tokens::{self, Kind, Token};
use cairn::unstable::inspect;
use cairn::{Array, Context, IntoJs, Object, Result, Value};

/// Where the word before the cursor starts, and what it could be.
pub fn complete(cx: &mut Context, line: &str) -> Result<(usize, Vec<String>)> {
    let start = line.trim_end_matches(tokens::is_name_part).len();
    let last = tokens::split(line).all().last().map(|token| token.kind);
    let mut names = Vec::new();
    match &tokens::significant(&line[..start])[..] {
        _ if matches!(last, Some(Kind::String | Kind::Comment | Kind::RegExp)) => {}
        [dot] if dot.text == "." => {
            names.extend(super::COMMANDS.iter().map(|it| it.0[1..].to_owned()))
        }
        [.., before, dot] if dot.text == "." && before.text == "." => add_globals(cx, &mut names)?,
        [path @ .., dot] if dot.text == "." => {
            if let Some(holder) = evaluate(cx, path)?.map(|value| holder_of(cx, value)) {
                add_properties(cx, holder?, &mut names)?;
            }
        }
        _ if start < line.len() => add_globals(cx, &mut names)?,
        _ => {}
    }
    names.retain(|name| name.starts_with(&line[start..]) && name.chars().all(tokens::is_name_part));
    names.sort();
    names.dedup();
    Ok((start, names))
}

fn add_globals(cx: &mut Context, names: &mut Vec<String>) -> Result<()> {
    names.extend(tokens::keywords().map(String::from));
    let scopes = [inspect::global_lexicals(cx), cx.globals()];
    scopes.into_iter().try_for_each(|scope| add_properties(cx, Some(scope), names))
}

fn add_properties(
    cx: &mut Context,
    mut holder: Option<Object>,
    names: &mut Vec<String>,
) -> Result<()> {
    while let Some(object) = holder {
        for (key, _) in inspect::named_keys(cx, &object)? {
            names.push(key.to_text(cx)?);
        }
        holder = inspect::prototype(cx, &object)?;
    }
    Ok(())
}

/// The first object in which a value's properties are looked for.
fn holder_of(cx: &mut Context, value: Value) -> Result<Option<Object>> {
    let Some(object) = value.as_object() else { return inspect::primitive_prototype(cx, &value) };
    Ok(match inspect::kind(cx, &object)? {
        inspect::Kind::Proxy(target) => target,
        _ => Some(object),
    })
}

/// The value of the path of data properties that `tokens` end with.
fn evaluate(cx: &mut Context, tokens: &[Token]) -> Result<Option<Value>> {
    let ends_operand = |tokens: &[Token]| {
        tokens.last().is_some_and(|last| last.kind == Kind::Name || matches!(last.text, "]" | ")"))
    };
    let (path, key) = match tokens {
        [path @ .., mark] if mark.text == "?" => return evaluate(cx, path),
        [.., string] if string.kind == Kind::String => return "".into_js(cx).map(Some),
        [path @ .., dot, name]
            if dot.text == "." && path.last().is_some_and(|it| it.text != ".") =>
        {
            (path, name.text)
        }
        [path @ .., open, key, close]
            if open.text == "[" && close.text == "]" && ends_operand(path) =>
        {
            (path, key.text.trim_matches(['"', '\'']))
        }
        [.., close] if close.text == "]" => return Ok(Some(Array::new(cx).into())),
        [.., this] if this.text == "this" => return Ok(Some(cx.globals().into())),
        [.., name] if name.kind == Kind::Name => {
            let (key, lexicals, global) =
                (name.text.into_js(cx)?, inspect::global_lexicals(cx), cx.globals());
            let lexical = inspect::peek(cx, &lexicals, &key)?;
            return if lexical.is_some() { Ok(lexical) } else { inspect::peek(cx, &global, &key) };
        }
        _ => return Ok(None),
    };
    let holder = evaluate(cx, path)?.map(|value| holder_of(cx, value)).transpose()?.flatten();
    let key = key.into_js(cx)?;
    holder.map_or(Ok(None), |holder| inspect::peek(cx, &holder, &key))
}

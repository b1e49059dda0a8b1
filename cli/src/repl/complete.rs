//! Completion of names and properties. No script runs.

use cairn::debug::Variable;
use cairn::{Array, Context, IntoJs, Object, ObjectKind, Result, Value, debug};
use cairn_host::shell::quiet;
use cairn_host::shell::tokens::{self, Kind, Token};

/// Where the word before the cursor starts, and what it could be. `variables` are those in scope besides the global ones.
pub fn complete(
    cx: &mut Context,
    mut variables: Vec<Variable>,
    line: &str,
) -> Result<(usize, Vec<String>)> {
    variables.extend(debug::global_variables(cx));
    let start = line.trim_end_matches(tokens::is_name_part).len();
    let last = tokens::split(line).all().last().map(|token| token.kind);
    let mut names = Vec::new();
    match &tokens::significant(&line[..start])[..] {
        _ if matches!(last, Some(Kind::String | Kind::Comment | Kind::RegExp)) => {}
        [dot] if dot.text == "." => {
            names.extend(super::COMMANDS.iter().map(|it| it.0[1..].to_owned()))
        }
        [.., before, dot] if dot.text == "." && before.text == "." => {
            add_names(cx, &variables, &mut names)?
        }
        [path @ .., dot] if dot.text == "." => {
            if let Some(holder) = evaluate(cx, &variables, path)?.map(|value| holder_of(cx, value))
            {
                add_properties(cx, holder?, &mut names)?;
            }
        }
        _ if start < line.len() => add_names(cx, &variables, &mut names)?,
        _ => {}
    }
    names.retain(|name| name.starts_with(&line[start..]) && name.chars().all(tokens::is_name_part));
    names.sort();
    names.dedup();
    Ok((start, names))
}

fn add_names(cx: &mut Context, variables: &[Variable], names: &mut Vec<String>) -> Result<()> {
    names.extend(tokens::keywords().map(String::from));
    names.extend(variables.iter().map(|variable| variable.name().to_owned()));
    let global = cx.globals();
    add_properties(cx, Some(global), names)
}

fn add_properties(
    cx: &mut Context,
    mut holder: Option<Object>,
    names: &mut Vec<String>,
) -> Result<()> {
    while let Some(object) = holder {
        for key in object.named_keys(cx)? {
            names.push(key.to_text(cx)?);
        }
        holder = quiet::prototype(cx, &object)?;
    }
    Ok(())
}

/// The first object in which a value's properties are looked for.
fn holder_of(cx: &mut Context, value: Value) -> Result<Option<Object>> {
    let Ok(object) = value.to_object(cx) else { return Ok(None) };
    Ok(match object.kind(cx)? {
        ObjectKind::Proxy(target) => target,
        _ => Some(object),
    })
}

/// The value of the path of data properties that `tokens` end with.
fn evaluate(cx: &mut Context, variables: &[Variable], tokens: &[Token]) -> Result<Option<Value>> {
    let ends_operand = |tokens: &[Token]| {
        tokens.last().is_some_and(|last| last.kind == Kind::Name || matches!(last.text, "]" | ")"))
    };
    let (path, key) = match tokens {
        [path @ .., mark] if mark.text == "?" => return evaluate(cx, variables, path),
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
        [.., name] if name.kind == Kind::Name || name.text == "this" => {
            let global = cx.globals();
            return match variables.iter().find(|variable| variable.name() == name.text) {
                Some(variable) => Ok(variable.value().cloned()),
                None if name.text == "this" => Ok(Some(global.into())),
                None => quiet::peek(cx, &global, name.text),
            };
        }
        _ => return Ok(None),
    };
    let holder =
        evaluate(cx, variables, path)?.map(|value| holder_of(cx, value)).transpose()?.flatten();
    holder.map_or(Ok(None), |holder| quiet::peek(cx, &holder, key))
}

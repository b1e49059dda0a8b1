//! The commands `break` and `delete`.

use super::view::short_name;
use crate::source;
use cairn::{CompileOptions, Context, Location, Syntax, debug};
use cairn_host::shell::debugging::{Breakpoint, Debuggee, Target};
use cairn_host::shell::format::first_that_parses;
use cairn_host::shell::{commonjs, name};
use std::path::Path;

/// `request` is `FILE:LINE` or a line of the file `current`, and may go on with `if CONDITION`. Gives what to tell the user.
pub fn add(
    cx: &mut Context,
    debuggee: &mut Debuggee,
    request: &str,
    current: &str,
) -> Result<String, String> {
    let (place, condition) =
        request.split_once(" if ").map_or((request, None), |it| (it.0, Some(it.1)));
    // In a class's method, a condition may use `super` and private names.
    if let Some(condition) = condition.filter(|it| !it.contains('#') && !it.contains("super"))
        && CompileOptions::function("").check(&format!("({condition}\n)")) != Syntax::Valid
    {
        return Err("The condition is not an expression".into());
    }
    let (file, line) = place.trim().rsplit_once(':').unwrap_or((current, place.trim()));
    let line = line.parse().ok().filter(|&line| line > 0).ok_or("Expected FILE:LINE or LINE")?;
    let beside = Path::new(current).with_file_name(file);
    let path = [Path::new(file), &beside].into_iter().find(|path| path.is_file());
    let file = path.map_or_else(|| file.into(), source::module_name);
    let first = debuggee.first_line(&file, line);
    let first = first.or_else(|| path.and_then(|_| first_line_on_disk(cx, &file, line)));
    let note = if first.is_none() { ", should a file of that name be loaded" } else { "" };
    let line =
        first.unwrap_or(Some(line)).ok_or(format!("There is no statement from line {line} on"))?;
    let breakpoint = Breakpoint::new(Target::Line { file, line }, condition.map(String::from));
    let description = describe(&breakpoint);
    Ok(format!("Breakpoint {} at {description}{note}", debuggee.add_breakpoint(cx, breakpoint)))
}

/// Like [`Debuggee::first_line`], for a file that has yet to be loaded. The outer `None` means that it is not JavaScript.
fn first_line_on_disk(cx: &mut Context, path: &str, line: u32) -> Option<Option<u32>> {
    let text = source::read(cx, &name::path(path)).ok()?.ok()?;
    let script = first_that_parses(
        cx,
        |cx| commonjs::compile(cx, path, &text),
        |cx| cx.compile_module(path, &text),
    );
    Some(debug::statements(&script.ok()?).iter().map(Location::line).find(|&found| found >= line))
}

fn describe(breakpoint: &Breakpoint) -> String {
    let Target::Line { file, line } = &breakpoint.target else { return String::new() };
    let condition = breakpoint.condition.as_ref().map(|condition| format!(" if {condition}"));
    format!("{}:{line}{}", short_name(file), condition.unwrap_or_default())
}

pub fn list(debuggee: &Debuggee) -> String {
    let lines =
        debuggee.breakpoints().iter().map(|(number, it)| format!("{number} {}\n", describe(it)));
    let text = String::from_iter(lines);
    if text.is_empty() { "There are no breakpoints\n".into() } else { text }
}

/// Without a number, it removes them all.
pub fn delete(cx: &mut Context, debuggee: &mut Debuggee, number: &str) -> String {
    if number.is_empty() {
        for number in Vec::from_iter(debuggee.breakpoints().keys().copied()) {
            debuggee.remove_breakpoint(cx, number);
        }
    } else if !number.parse().is_ok_and(|number| debuggee.remove_breakpoint(cx, number)) {
        return format!("There is no breakpoint {number}\n");
    }
    String::new()
}

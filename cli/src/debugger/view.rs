//! Frames, source and variables as text.

use crate::output::Channel;
use cairn::debug::{self, Frame, Variable};
use cairn::{CallSite, Context, Error, Result};
use cairn_host::shell::Settings;
use cairn_host::shell::debugging::{Place, SourceMaps};
use cairn_host::shell::quiet::Held;
use cairn_host::shell::tokens::highlight;
use std::env;
use std::path::Path;

/// More of a line than this, as in minified code, is left out.
const MAX_LINE_LENGTH: usize = 160;

/// Relative to the current folder, if it is inside that.
pub fn short_name(file: &str) -> &str {
    let inside =
        env::current_dir().ok().and_then(|folder| Path::new(file).strip_prefix(folder).ok());
    inside.and_then(Path::to_str).unwrap_or(file)
}

/// One line of a backtrace.
pub struct Call {
    site: CallSite,
    /// Where it is, by any source map. `None` for a built-in.
    pub place: Option<Place>,
    /// `None` for a call that is on no stack, but awaits the others.
    pub frame: Option<Frame>,
}

/// The innermost first.
pub fn calls(maps: &mut SourceMaps, frames: Vec<Frame>, awaiting: Vec<CallSite>) -> Vec<Call> {
    let running = frames.into_iter().map(|frame| (frame.call().clone(), Some(frame)));
    let all = running.chain(awaiting.into_iter().map(|site| (site, None)));
    let locate = |(site, frame): (CallSite, Option<Frame>)| {
        let location = frame.as_ref().map_or(site.location(), Frame::location);
        Call { place: location.map(|location| maps.place(location)), site, frame }
    };
    all.map(locate).collect()
}

impl Call {
    fn title(&self) -> String {
        let place = self.place.as_ref().map_or("built-in".into(), |place| {
            format!("{}:{}:{}", short_name(&place.file), place.line, place.column)
        });
        let manner = match self.frame {
            None => "async ",
            Some(_) if self.site.is_constructor() => "new ",
            Some(_) => "",
        };
        match self.site.function_name() {
            "" => format!("{manner}{place}"),
            name => format!("{manner}{name} ({place})"),
        }
    }

    pub fn describe(&self, heading: &str) -> String {
        format!("{heading} {}\n{}", self.title(), self.source(2))
    }

    /// Its line, marked, and `reach` lines on each side.
    pub fn source(&self, reach: u32) -> String {
        let Some(place) = &self.place else { return String::new() };
        let (current, last, mut text) =
            (place.line, place.line.saturating_add(reach), String::new());
        let width = last.to_string().len();
        for number in current.saturating_sub(reach).max(1)..=last {
            let Some(line) = place.text_of_line(number) else { break };
            let column = if number == current { place.column as usize } else { 0 };
            let skipped = if column > MAX_LINE_LENGTH { column - 1 } else { 0 };
            let line: String = line.chars().skip(skipped).take(MAX_LINE_LENGTH).collect();
            let (mark, line) = (
                if number == current { '>' } else { ' ' },
                highlight(&line, Channel::Output.palette()),
            );
            text += format!("{mark} {number:width$} | {line}").trim_end();
            text.push('\n');
        }
        text
    }
}

pub fn backtrace(calls: &[Call], selected: usize) -> String {
    let line = |(index, call): (usize, &Call)| {
        format!("{} #{index} {}\n", if index == selected { '>' } else { ' ' }, call.title())
    };
    let rest = if calls.len() >= debug::MAX_FRAMES { "  ... and perhaps more\n" } else { "" };
    calls.iter().enumerate().map(line).collect::<String>() + rest
}

/// Its own variables, or else those that it can see of the functions and the module around it.
pub fn variables(cx: &mut Context, frame: &Frame, is_local: bool) -> Result<String> {
    let variables =
        frame.variables(cx)?.into_iter().filter(|variable| variable.is_local() == is_local);
    let contents = |it: &Variable| it.value().cloned().map_or(Held::Uninitialized, Held::Value);
    let mut variables: Vec<_> = variables.map(|it| (it.name().to_owned(), contents(&it))).collect();
    for name in frame.declared_globals().into_iter().filter(|_| is_local) {
        let contents = match frame.evaluate(cx, &name) {
            Err(Error::Exception(_)) => Held::Uninitialized,
            value => Held::Value(value?),
        };
        variables.push((name, contents));
    }
    let settings =
        Settings { is_one_line: true, max_items: 10, ..Settings::new(Channel::Output.palette()) };
    let (global, mut text) = (cx.globals(), String::new());
    for (name, contents) in variables {
        // A plain call's receiver tells nothing.
        if let ("this", Held::Value(this)) = (&*name, &contents)
            && (this.is_undefined() || this.is_same(cx, &global)?)
        {
            continue;
        }
        text += &format!("{name} = {}\n", settings.with_depth(1).show_contents(cx, &contents)?);
    }
    Ok(if text.is_empty() { "There are none\n".into() } else { text })
}

//! Values as text, in the form that node's console gives them.
//!
//! Scripts run only for a `Symbol.toStringTag` getter and for an object's own way of showing itself.

mod error;
mod layout;
pub mod names;
mod object;
pub mod quiet;
mod text;

pub use text::{count, quote};

use crate::budget::{HANDLE_BYTES, Meter, Text};
use crate::style::{Palette, Style};
use cairn::{Context, JsString, Object, Result, Value};
use layout::LINE_WIDTH;
use quiet::Held;

/// Indentation makes the text grow as the square of the depth.
const MAX_DEPTH: i32 = 1000;
/// Past this much text no more objects are opened. Shared objects can make it grow exponentially.
const MAX_LENGTH: usize = 1 << 26;
/// The text exists this many times over as it is put together.
const COPIES: usize = 4;
/// What an entry of an object takes besides its text, until the object is laid out.
const ENTRY_BYTES: usize = 64;
const MAX_STRING_LENGTH: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Settings {
    pub palette: Palette,
    /// How many levels below the value itself are opened.
    pub depth: i32,
    /// How many elements of each collection are shown.
    pub max_items: usize,
    pub is_one_line: bool,
}

impl Settings {
    pub fn new(palette: Palette) -> Settings {
        Settings { palette, depth: 2, max_items: 100, is_one_line: false }
    }

    pub fn with_depth(self, depth: i32) -> Settings {
        Settings { depth: depth.min(MAX_DEPTH), ..self }
    }

    pub fn show(self, cx: &mut Context, value: &Value) -> Result<String> {
        self.inspector(cx).value(value)
    }

    /// Adds what [`show`](Self::show) gives, but a string as it is.
    pub fn add_bare(self, cx: &mut Context, text: &mut Text, value: &Value) -> Result<()> {
        if value.as_string().is_some() {
            return text.push_value(cx, value);
        }
        self.show(cx, value).and_then(|shown| text.push(cx, &shown))
    }

    pub fn show_contents(self, cx: &mut Context, contents: &Held) -> Result<String> {
        self.inspector(cx).contents(contents)
    }

    /// An error's class, name and message.
    pub fn show_heading(cx: &mut Context, error: &Object, heading: String) -> Result<String> {
        let names = names::Names::of(cx, error)?;
        error::with_class(cx, error, &names, heading)
    }

    /// What an error has besides its name, message, stack and cause, in braces. It is empty if that is nothing.
    pub fn show_details(self, cx: &mut Context, error: &Object) -> Result<String> {
        self.inspector(cx).details(error)
    }

    fn inspector(self, cx: &mut Context) -> Inspector<'_> {
        Inspector {
            cx,
            settings: self,
            path: Vec::new(),
            cycles: Vec::new(),
            last_depth: 0,
            length: 0,
            meter: Meter::new(),
        }
    }
}

struct Inspector<'a> {
    cx: &'a mut Context,
    settings: Settings,
    /// The objects that are open, the outermost first.
    path: Vec<Object>,
    /// The objects that something inside them refers to, in the order of their numbers.
    cycles: Vec<Object>,
    /// The depth of the object that was opened last.
    last_depth: usize,
    /// How much text there is so far.
    length: usize,
    /// Charged for that text.
    meter: Meter,
}

impl Inspector<'_> {
    fn paint(&self, style: Style, text: impl std::fmt::Display) -> String {
        self.settings.palette.paint(style, text)
    }

    fn indent(&self) -> usize {
        self.path.len() * 2
    }

    fn value(&mut self, value: &Value) -> Result<String> {
        self.cx.check_limits()?;
        let before = self.length;
        let text = if let Some(object) = value.as_object() {
            stacker::maybe_grow(128 << 10, 1 << 20, || self.object(object))?
        } else if let Some(string) = value.as_string() {
            self.string(&string)?
        } else {
            primitive(self.cx, value).map(|(style, text)| self.paint(style, text))?
        };
        self.length = before + text.len();
        self.meter.set(self.cx, self.length * COPIES).map(|()| text)
    }

    /// Counts text that is no value's, such as a key.
    fn count_entry(&mut self, text: &str) -> Result<()> {
        self.length += text.len() + self.indent();
        self.meter.set(self.cx, self.length * COPIES)
    }

    /// Makes room for the keys or the entries of one object.
    fn room_for(&mut self, count: usize) -> Result<Meter> {
        Meter::of(self.cx, count.saturating_mul(2 * HANDLE_BYTES + ENTRY_BYTES))
    }

    fn contents(&mut self, contents: &Held) -> Result<String> {
        let text = match contents {
            Held::Value(value) => return self.value(value),
            Held::Accessor { has_getter: true, has_setter: true } => "[Getter/Setter]",
            Held::Accessor { has_getter: true, .. } => "[Getter]",
            Held::Accessor { has_setter: true, .. } => "[Setter]",
            Held::Accessor { .. } => return self.value(&Value::UNDEFINED),
            Held::Uninitialized => "<uninitialized>",
        };
        Ok(self.paint(Style::Special, text))
    }

    /// A long one is broken after each of its lines.
    fn string(&mut self, string: &JsString) -> Result<String> {
        let units = &*string.slice(self.cx, 0..MAX_STRING_LENGTH)?.to_utf16(self.cx)?;
        let rest = string.len(self.cx)? - units.len();
        let is_long = units.len() > 16 && units.len() + self.indent() + 4 > LINE_WIDTH;
        let quoted = |units| self.paint(Style::String, quote(units));
        let mut text = if is_long && !self.settings.is_one_line {
            let lines: Vec<_> = units.split_inclusive(|&unit| unit == 0x0A).map(quoted).collect();
            lines.join(&format!(" +\n{:1$}", "", self.indent() + 2))
        } else {
            quoted(units)
        };
        if rest > 0 {
            text += &format!("... {}", count(rest, "more character"));
        }
        Ok(text)
    }

    /// Text of several lines that stands where a value does.
    fn indented(&mut self, text: &str) -> Result<String> {
        let added = text.matches('\n').count() * self.indent();
        self.meter.set(self.cx, (self.length + text.len() + added) * COPIES)?;
        Ok(text.replace('\n', &format!("\n{:1$}", "", self.indent())))
    }
}

/// What `String(value)` gives, once it is certain that there is room to work on that.
pub fn copy_text(cx: &mut Context, value: &Value) -> Result<String> {
    let text = Text::of(cx, value)?;
    Meter::of(cx, text.len() * COPIES).map(|_| text.into_string())
}

/// The same for a string that is to be quoted, which may make six letters of one.
fn copy_units(cx: &mut Context, string: &JsString) -> Result<Vec<u16>> {
    let length = string.len(cx)?;
    Meter::of(cx, length * (size_of::<u16>() + 6 * COPIES)).and_then(|_| string.to_utf16(cx))
}

fn primitive(cx: &mut Context, value: &Value) -> Result<(Style, String)> {
    if let Some(string) = value.as_string() {
        return Ok((Style::String, quote(&copy_units(cx, &string)?)));
    }
    let text = copy_text(cx, value)?;
    Ok(match value.type_of(cx)? {
        "number" if text == "0" && value.as_number().is_some_and(f64::is_sign_negative) => {
            (Style::Number, "-0".into())
        }
        "bigint" => (Style::Number, text + "n"),
        "symbol" => (Style::String, text),
        "undefined" => (Style::Faint, text),
        "object" => (Style::Bold, text),
        _ => (Style::Number, text),
    })
}

fn position(cx: &mut Context, list: &[Object], object: &Object) -> Option<usize> {
    list.iter().position(|other| other.is_same(cx, object).unwrap_or(false))
}

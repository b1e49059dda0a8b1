//! JSON text, whatever scripts have done to the global `JSON`.

use super::raw::Native;
use super::{Context, FromJs, Function, Result, Value};
use crate::builtins::json;

pub static PARSE: Native = Native::new("parse", 2, json::parse);

pub static STRINGIFY: Native = Native::new("stringify", 3, json::stringify);

impl Context {
    /// `JSON.parse(text)`. A byte-order mark is ignored.
    ///
    /// ```
    /// # use cairn::{Engine, Value};
    /// # let mut engine = Engine::new();
    /// let list: Value = engine.parse_json("[1, 2.0]")?;
    /// assert_eq!(list.to_json(&mut engine)?, "[1,2]");
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn parse_json<T: FromJs>(&mut self, text: &str) -> Result<T> {
        Function::of_native(self, &PARSE).call(self, text.strip_prefix('\u{FEFF}').unwrap_or(text))
    }
}

impl Value {
    /// `JSON.stringify(value)`. It fails where that gives `undefined`, as for a function.
    pub fn to_json(&self, cx: &mut Context) -> Result<String> {
        self.to_json_indented(cx, 0)
    }

    /// Like [`to_json`](Self::to_json), with each level indented by this many more spaces, up to ten.
    pub fn to_json_indented(&self, cx: &mut Context, spaces: u8) -> Result<String> {
        let text: Option<String> =
            Function::of_native(cx, &STRINGIFY).call(cx, (self, (), spaces))?;
        text.ok_or_else(|| cx.mismatch("a value that JSON can hold", self))
    }
}

//! Errors, which are shown by their stacks.

use super::layout::Block;
use super::names::{Names, text_field};
use super::{Inspector, copy_text, quiet};
use crate::style::Style;
use cairn::{Context, Object, Result, Value};

const FRAME: &str = "\n    at ";

/// Adds the name of a subclass that has not named itself, to a text that starts with the error's name.
pub fn with_class(cx: &mut Context, error: &Object, names: &Names, text: String) -> Result<String> {
    let name = text_field(cx, error, "name")?.unwrap_or_else(|| "Error".into());
    let title = names.title("Error", "");
    let rest = text.strip_prefix(&name).filter(|_| name.ends_with("Error"));
    Ok(match rest.filter(|rest| rest.is_empty() || rest.starts_with([':', '\n'])) {
        Some(rest) if title.contains(&name) => title + rest,
        Some(rest) => format!("{title} [{name}]{rest}"),
        None => text,
    })
}

impl Inspector<'_> {
    /// Also takes from `keys` what the text already tells, and adds what is worth showing though hidden.
    pub(super) fn error_label(
        &mut self,
        error: &Object,
        names: &Names,
        keys: &mut Vec<(Value, bool)>,
    ) -> Result<String> {
        let name = text_field(self.cx, error, "name")?.unwrap_or_else(|| "Error".into());
        let message = text_field(self.cx, error, "message")?.unwrap_or_default();
        let stack = text_field(self.cx, error, "stack")?.filter(|stack| !stack.is_empty());
        let separator = if message.is_empty() { "" } else { ": " };
        let stack = stack.unwrap_or_else(|| format!("{name}{separator}{message}"));
        *keys = self.error_keys(error, |key| match key {
            "name" => stack.contains(&name),
            "message" => stack.contains(&message),
            key => key == "stack",
        })?;

        let stack = with_class(self.cx, error, names, stack)?;
        let text = match stack.split_once(FRAME) {
            Some((head, _)) if self.settings.is_one_line => format!("[{head}]"),
            Some((head, _)) => {
                let frames = stack[head.len() + 1..].lines();
                let frames = frames.map(|line| format!("\n{}", self.paint(Style::Faint, line)));
                frames.fold(head.to_owned(), |text, line| text + &line)
            }
            None => format!("[{stack}]"),
        };
        self.indented(&text)
    }

    pub(super) fn details(&mut self, error: &Object) -> Result<String> {
        let keys =
            self.error_keys(error, |key| matches!(key, "name" | "message" | "stack" | "cause"))?;
        if keys.is_empty() {
            return Ok(String::new());
        }
        self.path.push(error.clone());
        let entries = self.properties(error, &keys)?;
        Ok(Block { open: "{".into(), entries, ..Block::default() }.lay_out(0, true))
    }

    /// The enumerable keys, then those that lead to other errors.
    fn error_keys(
        &mut self,
        error: &Object,
        is_told: impl Fn(&str) -> bool,
    ) -> Result<Vec<(Value, bool)>> {
        let mut keys = Vec::new();
        for (key, is_enumerable) in quiet::named_keys(self.cx, error)? {
            let name = copy_text(self.cx, &key)?;
            let is_link = matches!(&*name, "cause" | "errors" | "error" | "suppressed");
            if (is_enumerable || is_link) && !is_told(&name) {
                keys.push((key, is_enumerable));
            }
        }
        keys.sort_by_key(|key| !key.1);
        Ok(keys)
    }
}

//! `.save`: the entries so far, as one file that `.load` can take.

use crate::output::Channel;
use crate::report::Failure;
use crate::source;
use std::collections::HashSet;
use std::fs;
use std::path::Path;

#[derive(Default)]
pub struct Transcript {
    pub text: String,
    /// The files that can be written without losing anything by surprise: those that this session has loaded or saved, and
    /// those that the user has been warned of.
    replaceable: HashSet<String>,
}

impl Transcript {
    /// Adds an entry, so that it means among the others what it has meant alone.
    pub fn add(&mut self, entry: &str, is_object: bool) {
        let entry = entry.trim_end();
        let entry = match entry.strip_prefix("#!") {
            _ if is_object && entry.ends_with('}') && !entry.contains("//") => {
                &format!("({entry})")
            }
            _ if is_object => &format!("({entry}\n)"),
            Some(rest) => &format!("//{rest}"),
            None => entry,
        };
        let first = cairn_host::shell::tokens::split(entry).all().find(|token| !token.is_blank());
        let could_continue =
            first.is_some_and(|it| it.text.starts_with(['(', '[', '`', '+', '-', '/']));
        let separator = if could_continue && !self.text.is_empty() { ";" } else { "" };
        self.text.extend([separator, entry, "\n"]);
    }

    pub fn note_loaded(&mut self, path: &Path) {
        self.replaceable.insert(source::module_name(path));
    }

    pub fn save(&mut self, path: &Path) -> Result<(), Failure> {
        let name = path.display();
        if source::file_start(path).is_some() && self.replaceable.insert(source::module_name(path))
        {
            Channel::Error.write(format!("{name} exists. To replace it, repeat the command\n"));
            return Ok(());
        }
        let written = fs::write(path, &self.text);
        written.map_err(|error| Failure::File { action: "write", path: path.into(), error })?;
        self.replaceable.insert(source::module_name(path));
        Channel::Output.write(format!("Session saved to: {name}\n"));
        Ok(())
    }
}

//! The `cairn` binary, as its users meet it.

mod debugger;
mod errors;
mod flags;
mod modules;
mod profiler;
mod repl;
mod scripts;
mod terminal;
mod zones;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// A temporary folder to run in.
struct Folder(TempDir);

#[derive(Debug)]
struct Outcome {
    output: String,
    errors: String,
    status: Option<i32>,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cairn"));
        command.args(arguments).current_dir(self.path());
        command.env("HOME", self.path()).env("TZ", "UTC").env("TERM", "xterm");
        command.env_remove("NO_COLOR").env_remove("CAIRN_HISTORY");
        command
    }

    /// In what it prints, the folder's own path is left out.
    fn feed(&self, arguments: &[&str], input: &str) -> Outcome {
        let mut command = self.command(arguments);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let ended = child.wait_with_output().unwrap();
        let prefix = format!("{}/", self.path().canonicalize().unwrap().display());
        let text = |bytes| String::from_utf8(bytes).unwrap().replace(&prefix, "");
        Outcome {
            output: text(ended.stdout),
            errors: text(ended.stderr),
            status: ended.status.code(),
        }
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        self.feed(arguments, "")
    }
}

fn run(arguments: &[&str]) -> Outcome {
    Folder::with(&[]).run(arguments)
}

impl Outcome {
    #[track_caller]
    fn prints(&self, output: &str) {
        assert_eq!((&*self.errors, &*self.output, self.status), ("", output, Some(0)));
    }

    #[track_caller]
    fn fails_with(&self, part: &str) -> &Outcome {
        assert!(
            self.status == Some(1) && self.errors.contains(part),
            "{part:?} is not in {self:#?}"
        );
        self
    }
}

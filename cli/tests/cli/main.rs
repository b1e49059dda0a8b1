//! The `cairn` binary, as its users meet it.

mod checkpoints;
mod compiled;
mod debugger;
mod errors;
mod files;
mod flags;
mod inspector;
mod limits;
mod locale;
mod modules;
mod packages;
mod profiler;
mod repl;
mod scripts;
mod terminal;
mod workers;
mod zones;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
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

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cairn"));
        command.args(arguments).current_dir(self.path());
        command.env("HOME", self.path()).env("TZ", "UTC").env("TERM", "xterm");
        command.env_remove("LC_ALL").env_remove("LC_MESSAGES").env_remove("LANG");
        command.env_remove("NO_COLOR").env_remove("CAIRN_HISTORY");
        command
    }

    fn feed(&self, arguments: &[&str], input: &str) -> Outcome {
        let mut command = self.command(arguments);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(input.as_bytes()));
            self.outcome(child.wait_with_output().unwrap())
        })
    }

    /// Runs it from a shell that has run `setup`.
    fn run_after(&self, setup: &str, arguments: &[&str]) -> Outcome {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup} && exec \"$@\""), "sh", env!("CARGO_BIN_EXE_cairn")]);
        self.outcome(shell.args(arguments).current_dir(self.path()).output().unwrap())
    }

    /// In what it has printed, the folder's own path is left out.
    fn outcome(&self, ended: Output) -> Outcome {
        let prefix = format!("{}/", self.path().canonicalize().unwrap().display());
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).replace(&prefix, "");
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

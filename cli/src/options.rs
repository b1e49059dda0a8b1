//! The flags.

use clap::{ArgGroup, Parser};
use std::time::Duration;

/// Runs JavaScript: a file, standard input, or a REPL.
#[derive(Parser)]
#[command(name = "cairn", version, args_override_self = true)]
#[command(group = ArgGroup::new("program").args(["eval", "print", "arguments"]).multiple(true))]
pub struct Options {
    /// Run CODE instead of a file
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    pub eval: Option<String>,

    /// Run CODE, and print its value
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "eval")]
    pub print: Option<String>,

    /// Start the REPL afterwards, or read piped input as the REPL does
    #[arg(short, long)]
    pub interactive: bool,

    /// Run FILE first
    #[arg(short = 'I', long, value_name = "FILE")]
    pub include: Vec<String>,

    /// Run it as a module. By default it is one if its name ends in .mjs, or if it parses only as one
    #[arg(short, long, overrides_with = "script")]
    pub module: bool,

    /// Run it as a script
    #[arg(long, overrides_with = "module")]
    pub script: bool,

    /// Run scripts in strict mode
    #[arg(long)]
    pub strict: bool,

    /// Make the modules std and os global
    #[arg(long)]
    pub std: bool,

    /// Withhold std and os, and confine imports to the script's folder
    #[arg(long, conflicts_with = "std")]
    pub sandbox: bool,

    /// Do not fail on a promise rejection that nothing handles
    #[arg(long)]
    pub no_unhandled_rejection: bool,

    /// Sample the stack every millisecond, write a .cpuprofile to FILE, and list the hottest functions
    #[arg(long, value_name = "FILE")]
    pub cpu_prof: Option<String>,

    /// Stop before the first statement, and take the debugger's commands
    #[arg(long, conflicts_with_all = ["cpu_prof", "interactive", "timeout"], requires = "program")]
    pub debug: bool,

    /// Print how much memory was used, at the end
    #[arg(short, long)]
    pub dump: bool,

    /// Make an engine and quit
    #[arg(short, long)]
    pub quit: bool,

    /// Print the bytecode instead of running it
    #[arg(long)]
    pub dump_bytecode: bool,

    /// Throw a RangeError when recursion needs more than SIZE, such as 512K [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub stack_size: Option<usize>,

    /// Stop when the program needs more than SIZE, such as 64M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<usize>,

    /// Stop after this much wall time
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,

    /// For measuring what the caches gain.
    #[arg(long, hide = true)]
    pub no_property_caches: bool,

    #[arg(long, hide = true)]
    pub no_call_caches: bool,

    /// The file to run (- for standard input), then what it finds in scriptArgs
    #[arg(value_name = "FILE [ARGS]", trailing_var_arg = true)]
    pub arguments: Vec<String>,
}

impl Options {
    /// The program, if it is on the command line.
    pub fn code(&self) -> Option<&str> {
        self.eval.as_deref().or(self.print.as_deref())
    }

    /// The program's path, if it is in a file.
    pub fn file(&self) -> Option<&str> {
        let first = self.arguments.first().map(String::as_str);
        first.filter(|&path| path != "-" && self.code().is_none())
    }
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = ["", "k", "m", "g"].iter().position(|unit| suffix.eq_ignore_ascii_case(unit));
    match (number.parse::<f64>(), shift) {
        (Ok(number), Some(shift)) if number > 0.0 => {
            Ok((number * f64::from(1 << (10 * shift))) as usize)
        }
        _ => Err("expected a positive number of bytes, with K, M or G after it if you like"),
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a positive number of seconds")
}

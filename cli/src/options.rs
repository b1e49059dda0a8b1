//! The flags.

use crate::inspector::Inspection;
use crate::profiler;
use lexopt::Arg::{Long, Short, Value};
use lexopt::{Error, Parser, ValueExt};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Programs that drive `qjs`, such as yt-dlp, want its help to start with `QuickJS version`.
const HELP: &str = "\
QuickJS version 2025-09-13 is the command line that cairn follows.
It runs JavaScript: a file, standard input, or a REPL.

Usage: cairn [FLAGS] [FILE [ARGS]]

FILE is - for standard input. It and what follows it are in scriptArgs.

  -e, --eval CODE               Run CODE instead of a file
  -p, --print CODE              Run CODE, and print its value
  -i, --interactive             Start the REPL afterwards, or read piped input as the REPL does
  -I, --include FILE            Run FILE first
  -m, --module                  Run it as a module, whatever its name, package and syntax
  -C, --script                  Run it as a script
      --strict                  Run scripts in strict mode
      --std                     Make the modules std, os and bjson global
      --sandbox                 Withhold std and os, and confine imports to the script's folder
      --conditions NAMES        Also match these conditions in packages' exports, as in a,b
      --no-unhandled-rejection  Do not fail on a promise rejection that nothing handles
      --memory-limit SIZE       Stop when the program needs more than SIZE, such as 64M. 0 is no limit
      --stack-size SIZE         Throw a RangeError when recursion needs more than SIZE. 0 is no limit
      --timeout SECONDS         Stop after this much wall time
      --checkpoint STATE        At SIGTERM, Ctrl-C or the timeout, save the program to STATE and exit with 75
      --resume STATE            Go on with a program that was saved
  -c, --compile FILE            Make one executable of FILE and all that it imports
  -o, --out OUT                 Write that to OUT
      --bytecode                Make a file for cairn to run, in place of an executable
      --exe BASE                Build the executable on this copy of cairn, and not on the running one
  -s, --strip-source            Leave the source text out of it
      --cpu-prof [PROFILE]      Sample the stack, write a .cpuprofile, and list the hottest functions
      --debug                   Stop before the first statement, and take the debugger's commands
      --inspect[=HOST:PORT]     Let Chrome's DevTools or VS Code attach, by default at 127.0.0.1:9229
      --inspect-wait[=HOST:PORT]
                                The same, and wait until one has
      --inspect-brk[=HOST:PORT] The same, and then stop before the first statement
  -d, --dump                    Print how much memory was used, at the end
      --dump-bytecode           Print the bytecode instead of running it
  -q, --quit                    Make an engine and quit
  -T, --trace, -D, --dump-flags
                                Accepted for qjs's sake, and ignored
  -h, --help                    Print this
  -v, -V, --version             Print the version
";

/// The size that stands for no limit.
pub const UNLIMITED: usize = isize::MAX as usize;

#[derive(Default)]
pub struct Options {
    /// The program, if it is on the command line.
    pub code: Option<String>,
    pub prints: bool,
    pub interactive: bool,
    pub include: Vec<PathBuf>,
    /// Whether the program is a module, if a flag decides that.
    pub is_module: Option<bool>,
    pub strict: bool,
    pub std: bool,
    pub sandbox: bool,
    pub conditions: Vec<String>,
    pub no_unhandled_rejection: bool,
    pub cpu_prof: Option<PathBuf>,
    pub debug: bool,
    pub inspection: Option<Inspection>,
    pub dump: bool,
    pub quit: bool,
    pub dump_bytecode: bool,
    pub stack_size: Option<usize>,
    pub memory_limit: Option<usize>,
    pub timeout: Option<Duration>,
    /// What follows the flags.
    pub arguments: Vec<OsString>,
    pub checkpoint: Option<PathBuf>,
    pub resume: Option<PathBuf>,
    /// The first of the `arguments` is to be compiled, and written to `out`.
    pub compiles: bool,
    pub out: Option<PathBuf>,
    pub bytecode: bool,
    pub exe: Option<PathBuf>,
    pub strip_source: bool,
    /// The program's path as the user gave it, and its name as a module. This and the next are found out after parsing.
    pub main: Option<(String, String)>,
    pub sandbox_folder: Option<PathBuf>,
}

pub enum Request {
    Run(Box<Options>),
    /// Print this, and run nothing.
    Show(&'static str),
}

/// `words` starts with the command's own name.
pub fn parse(words: Vec<OsString>) -> Result<Request, Error> {
    let (mut parser, mut options) = (Parser::from_iter(words), Options::default());
    while let Some(word) = parser.next()? {
        match word {
            Short('e') | Long("eval") => options.set_code(parser.value()?, false)?,
            Short('p') | Long("print") => options.set_code(parser.value()?, true)?,
            Short('i') | Long("interactive") => options.interactive = true,
            Short('I') | Long("include") => options.include.push(parser.value()?.into()),
            Short('m') | Long("module") => options.is_module = Some(true),
            Short('C') | Long("script") => options.is_module = Some(false),
            Long("strict") => options.strict = true,
            Long("std") => options.std = true,
            Long("sandbox") => options.sandbox = true,
            Long("conditions") => {
                options.conditions.extend(parser.value()?.string()?.split(',').map(String::from));
            }
            Long("no-unhandled-rejection") => options.no_unhandled_rejection = true,
            Long("memory-limit") => {
                let bytes = parser.value()?.parse_with(parse_size)?;
                options.memory_limit = Some(bytes).filter(|&bytes| bytes < UNLIMITED);
            }
            Long("stack-size") => {
                options.stack_size = Some(parser.value()?.parse_with(parse_size)?)
            }
            Long("timeout") => options.timeout = Some(parser.value()?.parse_with(parse_seconds)?),
            Long("checkpoint") => options.checkpoint = Some(parser.value()?.into()),
            Long("resume") => options.resume = Some(parser.value()?.into()),
            Short('c') | Long("compile") => {
                options.compiles = true;
                options.arguments.insert(0, parser.value()?);
            }
            Short('o') | Long("out") => options.out = Some(parser.value()?.into()),
            Long("bytecode") => options.bytecode = true,
            Long("exe") => options.exe = Some(parser.value()?.into()),
            Short('s') | Long("strip-source") => options.strip_source = true,
            Long("cpu-prof") => options.cpu_prof = Some(profile_path(&mut parser)),
            Long("debug") => options.debug = true,
            Long(name @ ("inspect" | "inspect-brk" | "inspect-wait")) => {
                let name = name.to_owned();
                let address = parser.optional_value().unwrap_or_default().string()?;
                options.inspection.get_or_insert_default().add_flag(&name, &address)?;
            }
            Short('d') | Long("dump") => options.dump = true,
            Long("dump-bytecode") => options.dump_bytecode = true,
            Short('q') | Long("quit") => options.quit = true,
            // These work on the inside of QuickJS.
            Short('T') | Long("trace") => {}
            Short('D') | Long("dump-flags") => drop(parser.optional_value()),
            Short('h' | '?') | Long("help") => return Ok(Request::Show(HELP)),
            Short('v' | 'V') | Long("version") => {
                return Ok(Request::Show(concat!("cairn ", env!("CARGO_PKG_VERSION"), "\n")));
            }
            Value(first) => {
                options.arguments.push(first);
                options.arguments.extend(parser.raw_args()?);
            }
            _ => return Err(word.unexpected()),
        }
    }
    options
        .check_compiling()
        .and(options.check_saving())
        .and(options.check())
        .map(|()| Request::Run(options.into()))
}

impl Options {
    /// Whether a checkpoint may be taken, by the flag or by the REPL's command.
    pub fn may_be_saved(&self) -> bool {
        self.interactive || self.checkpoint.is_some()
    }

    /// The program's path, if it is in a file.
    pub fn file(&self) -> Option<&Path> {
        let first = self.arguments.first();
        first.filter(|&path| path != "-" && self.code.is_none()).map(Path::new)
    }

    fn set_code(&mut self, code: OsString, prints: bool) -> Result<(), Error> {
        if self.code.is_some() && self.prints != prints {
            return Err("--eval cannot go with --print".into());
        }
        (self.code, self.prints) = (Some(code.to_string_lossy().into()), prints);
        Ok(())
    }

    fn is_debugged(&self) -> bool {
        self.debug || self.inspection.is_some()
    }

    fn check_compiling(&self) -> Result<(), Error> {
        let has_limits =
            self.memory_limit.is_some() || self.stack_size.is_some() || self.timeout.is_some();
        let is_saved = self.checkpoint.is_some() || self.resume.is_some();
        let runs = self.code.is_some()
            || self.interactive
            || !self.include.is_empty()
            || self.is_debugged();
        if !self.compiles && (self.out.is_some() || self.bytecode || self.exe.is_some()) {
            Err("--out, --bytecode and --exe need --compile".into())
        } else if !self.compiles {
            Ok(())
        } else if self.out.is_none() || self.arguments.len() > 1 {
            Err("--compile takes one file, and needs --out".into())
        } else if has_limits || is_saved || runs || self.sandbox || self.no_unhandled_rejection {
            Err("--compile cannot go with a flag for running a program, which the result would not keep".into())
        } else {
            Ok(())
        }
    }

    fn check_saving(&self) -> Result<(), Error> {
        let has_program =
            self.code.is_some() || !self.arguments.is_empty() || !self.include.is_empty();
        if (self.checkpoint.is_some() || self.resume.is_some()) && self.is_debugged() {
            Err("--checkpoint and --resume cannot go with --debug or --inspect".into())
        } else if self.resume.is_some() && has_program {
            Err("--resume takes no program and no arguments: the checkpoint has them".into())
        } else if self.resume.is_some() && self.sandbox {
            Err("--sandbox refuses bytecode, which a checkpoint is. One that was saved in a sandbox resumes in it".into())
        } else {
            Ok(())
        }
    }

    fn check(&self) -> Result<(), Error> {
        if self.sandbox && self.std {
            Err("--sandbox cannot go with --std".into())
        } else if self.inspection.is_some() && (self.debug || self.cpu_prof.is_some()) {
            Err("--inspect cannot go with --debug or --cpu-prof".into())
        } else if !self.debug {
            Ok(())
        } else if self.cpu_prof.is_some() || self.interactive || self.timeout.is_some() {
            Err("--debug cannot go with --cpu-prof, --interactive or --timeout".into())
        } else if self.code.is_none() && self.arguments.is_empty() {
            Err("--debug needs a program".into())
        } else {
            Ok(())
        }
    }
}

/// node's `--cpu-prof` takes no value, so the word after it may as well be the script.
fn profile_path(parser: &mut Parser) -> PathBuf {
    let given = parser.optional_value().or_else(|| {
        let mut rest = parser.try_raw_args()?;
        let is_last = rest.as_slice().len() == 1;
        rest.next_if(|word| names_a_profile(word, is_last))
    });
    given.map_or_else(profiler::default_path, PathBuf::from)
}

fn names_a_profile(word: &OsStr, is_last: bool) -> bool {
    let extension = Path::new(word).extension().map(OsStr::to_ascii_lowercase);
    let is_source = |it: &OsString| ["js", "mjs", "cjs", "ts"].iter().any(|known| it == known);
    if word.as_encoded_bytes().starts_with(b"-") || extension.as_ref().is_some_and(is_source) {
        return false;
    }
    // Some other file in the place of `PROFILE` in `PROFILE SCRIPT` is refused later, by name.
    profiler::may_replace(word.as_ref()) || (extension.is_some() && !is_last)
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_lowercase();
    let bytes = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bytes| bytes as f64),
        None => {
            let text = text.strip_suffix('b').unwrap_or(&text);
            let mut units = [("k", 1 << 10), ("m", 1 << 20), ("g", 1 << 30), ("", 1)].into_iter();
            units.find_map(|(suffix, unit)| {
                Some(text.strip_suffix(suffix)?.parse::<f64>().ok()? * f64::from(unit))
            })
        }
    };
    match bytes {
        Some(0.0 | -1.0) => Ok(UNLIMITED),
        Some(bytes) if bytes > 0.0 => Ok((bytes as usize).min(UNLIMITED)),
        _ => Err("expected a number of bytes, with K, M or G after it if you like"),
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a positive number of seconds")
}

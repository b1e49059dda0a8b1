//! `--checkpoint` and `--resume`: running a program in slices, so that it can be saved between any two.

mod file;
mod process;

pub use file::{Checkpoint, destination, save};
pub use process::note_start;

use crate::options::Options;
use crate::program::{self, Program, Rejections};
use crate::report::Failure;
use crate::stored::Destination;
use crate::sys::signal::{self, Action};
use crate::{deadline, ending, event_loop};
use cairn::{Context, Engine, Error, Progress, Promise, Rest, SnapshotError, Value};
use cairn_host::shell::tasks;
use serde::{Deserialize, Serialize};
use std::ffi::c_int;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

/// `EX_TEMPFAIL`: the work is unfinished, and can be taken up again.
const SAVED: i32 = 75;
/// The fuel of a slice: about a tenth of a millisecond.
const SLICE: u64 = 10_000;
/// A program that has something open which cannot be saved gets this long to close it.
const PATIENCE: Duration = Duration::from_secs(1);
const RETRY_PERIOD: Duration = Duration::from_millis(5);
/// The root with the promise of a top level that awaits.
const EVALUATION: &str = "cairn:evaluation";
const SIGNALS: [c_int; 2] = [libc::SIGINT, libc::SIGTERM];

static DESTINATION: OnceLock<Destination> = OnceLock::new();
static TIMEOUT: OnceLock<Instant> = OnceLock::new();

/// How far a program has come.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// The engine's run is that of the top level, whose value may be a promise to wait for.
    TopLevel {
        awaits: bool,
    },
    Awaiting,
    /// Only callbacks are left.
    Callbacks,
    Repl,
}

/// Has signals ask for a checkpoint, if there is a flag for that.
#[inline(never)]
pub fn listen(options: &Options) -> Result<(), Failure> {
    let Some(path) = &options.checkpoint else { return Ok(()) };
    let destination = destination(path)?;
    DESTINATION.get_or_init(|| destination);
    SIGNALS
        .into_iter()
        .try_for_each(|it| signal::set_action(it, Action::Checkpoint))
        .map_err(Error::from)?;
    Ok(())
}

/// Whether a script's own handler for this signal is passed over.
pub fn takes(signal: c_int) -> bool {
    DESTINATION.get().is_some() && SIGNALS.contains(&signal)
}

/// For a host function that may take long without using fuel, or send a signal.
pub fn look_soon(cx: &mut Context) {
    if DESTINATION.get().is_some() {
        cx.end_slice();
    }
}

pub fn set_timeout(time: Instant) -> std::io::Result<()> {
    TIMEOUT.get_or_init(|| time);
    ask_at(time)
}

/// This reads the clock too, since on a busy machine the thread of [`ask_at`] may wake long after its time.
pub fn is_asked() -> bool {
    signal::wants_checkpoint() || TIMEOUT.get().is_some_and(|&time| time <= Instant::now())
}

/// Asks for a checkpoint at that time, waking a program that waits.
fn ask_at(time: Instant) -> std::io::Result<()> {
    let ask = move || {
        thread::sleep(time.saturating_duration_since(Instant::now()));
        signal::ask_for_checkpoint();
    };
    thread::Builder::new().stack_size(64 << 10).spawn(ask).map(drop)
}

/// Saves to the flag's file, if there is one.
pub fn save_as_flagged(
    engine: &mut Engine,
    options: &Options,
    stage: Stage,
) -> Result<(), Failure> {
    DESTINATION.get().map_or(Ok(()), |destination| save(engine, options, stage, destination))
}

pub struct Runner<'a> {
    options: &'a Options,
    stage: Stage,
    /// When saving first failed, and when to try again.
    failed: Option<(Instant, Instant)>,
}

impl Runner<'_> {
    pub fn at(stage: Stage, options: &Options) -> Runner<'_> {
        Runner { options, stage, failed: None }
    }

    pub fn start<'a>(
        cx: &mut Context,
        program: &Program,
        options: &'a Options,
    ) -> Result<Runner<'a>, Failure> {
        program.start(cx)?;
        Ok(Runner::at(Stage::TopLevel { awaits: program.awaits() }, options))
    }

    /// Like [`Program::run`]. `None` if the top level was over before the checkpoint.
    pub fn finish_top_level(&mut self, engine: &mut Engine) -> Result<Option<Value>, Failure> {
        if let Stage::TopLevel { awaits } = self.stage {
            let value = self.finish_run(engine)?;
            self.stage = if awaits { Stage::Awaiting } else { Stage::Callbacks };
            if !awaits {
                return Ok(Some(value));
            }
            engine.set_root(EVALUATION, value)?;
        }
        self.finish_run(engine)?;
        if self.stage != Stage::Awaiting {
            return Ok(None);
        }
        let evaluation: Promise = engine.get_root(EVALUATION)?;
        let value = program::settle(engine, &evaluation, |engine| self.turn(engine))?;
        self.stage = Stage::Callbacks;
        engine.set_root(EVALUATION, ())?;
        Ok(Some(value))
    }

    /// Like [`program::finish`].
    pub fn finish(&mut self, engine: &mut Engine) -> Result<(), Failure> {
        while self.turn(engine)? {}
        program::check_rejections(engine)
    }

    fn turn(&mut self, engine: &mut Engine) -> Result<bool, Failure> {
        program::check_rejections(engine)?;
        let start_task = |cx: &mut Context| match tasks::take_next(cx)? {
            Some((callback, arguments)) => cx.start_call(&callback, Rest(arguments)),
            None => Ok(()),
        };
        let goes_on = event_loop::turn_with(engine, false, start_task)?;
        self.finish_run(engine)?;
        if goes_on {
            self.leave_if_asked(engine)?;
        }
        Ok(goes_on)
    }

    /// Each process runs at least one slice, so a program gets on however short its timeout is.
    fn finish_run(&mut self, engine: &mut Engine) -> Result<Value, Failure> {
        while engine.has_run() {
            deadline::apply(engine)?;
            if let Progress::Done(value) = engine.resume_without_awaiting(SLICE)? {
                return Ok(value);
            }
            self.leave_if_asked(engine)?;
        }
        Ok(Value::UNDEFINED)
    }

    /// Saves the program and ends the process, if a signal or the timeout has asked for that.
    pub fn leave_if_asked(&mut self, engine: &mut Engine) -> Result<(), Failure> {
        let is_too_soon = self.failed.is_some_and(|(_, retry)| Instant::now() < retry);
        // A rejection that has yet to be reported is not in the snapshot.
        if !is_asked() || is_too_soon || !engine.data::<Rejections>().0.is_empty() {
            return Ok(());
        }
        let began = Instant::now();
        let failure = match save_as_flagged(engine, self.options, self.stage) {
            Ok(()) => ending::exit(SAVED),
            Err(failure) => failure,
        };
        let first = self.failed.map_or(began, |(first, _)| first);
        let may_pass = matches!(&failure, Failure::Engine(Error::Snapshot(error)) if matches!(**error, SnapshotError::Unsaveable { .. }));
        if !may_pass || began > first + PATIENCE {
            engine.abandon();
            return Err(failure);
        }
        // The program gets at least as much time as the attempts do.
        let retry = Instant::now() + began.elapsed().max(RETRY_PERIOD);
        self.failed = Some((first, retry));
        Ok(ask_at(retry).map_err(Error::from)?)
    }
}

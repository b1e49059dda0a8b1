//! Chooses the interpreter's sequences from profiles of scripts, and writes their two lists.
//!
//! `docs/performance.md` has the command.

#![forbid(unsafe_code)]

use anyhow::Result;
use cairn::unstable::{RunStep, count_runs};
use clap::Parser;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

#[derive(Parser)]
struct Options {
    /// Where to write the lists
    #[arg(long, default_value = "engine/src/vm/interpreter/fast/sequences")]
    folder: PathBuf,
    /// How many sequences the long list has
    #[arg(long, default_value_t = 1400)]
    long: usize,
    /// How many of those the short list has
    #[arg(long, default_value_t = 130)]
    short: usize,
    /// Scripts that need no global but `print` and `console.log`, whose output is dropped
    files: Vec<String>,
}

const MAX_LENGTH: usize = 6;
/// How many sequences are added or dropped between two passes over the profiles.
const BATCH: usize = 20;
/// A run is ignored if it is a smaller share of its script's instructions than this.
const NOISE: f64 = 2e-5;
/// Each script's gain is raised to this power before the gains are added. So a sequence that many scripts use is
/// preferred to one that gains as much in a single script.
const BREADTH: f64 = 0.5;
const SOURCES: [&str; 7] = ["No", "R1", "R2", "R3", "I1", "I2", "I3"];
/// What it gains to do without a dispatch, and to take an input from each of the sources.
const DISPATCH: i32 = 4;
const CARRIED: [i32; 7] = [0, 3, 2, 2, 2, 2, 2];

type Sequence = Vec<RunStep>;
/// The runs that one script executed, and how often for each instruction that it executed.
type Profile = Vec<(Vec<RunStep>, f64)>;

fn profile(file: &str) -> Result<Profile> {
    let (mut engine, source) = (cairn::Engine::new(), std::fs::read_to_string(file)?);
    engine.eval::<()>("function print() {} var console = { log: print };")?;
    let runs = count_runs(&mut engine, &source)?;
    let total: u64 = runs.iter().map(|(run, count)| run.len() as u64 * count).sum();
    let shares = runs.into_iter().map(|(run, count)| (run, count as f64 / total as f64));
    Ok(shares.filter(|(_, share)| *share > NOISE).collect())
}

/// A sequence for these steps, which carries all that it can from as far as `reach` steps back.
fn sequence_for(steps: &[RunStep], reach: usize) -> Sequence {
    let limit = |(index, &step): (usize, &RunStep)| {
        let is_near = |source: u8| usize::from(source + 2) % 3 < index.min(reach);
        let kept = |source| if is_near(source) && !step.stands_apart() { source } else { 0 };
        RunStep { sources: step.sources.map(kept), ..step }
    };
    steps.iter().enumerate().map(limit).collect()
}

fn gain(sequence: &[RunStep]) -> i32 {
    let of_step = |step: &RunStep| match step.stands_apart() {
        true => DISPATCH / 2,
        false => {
            DISPATCH + step.sources.map(|source| CARRIED[usize::from(source)]).iter().sum::<i32>()
        }
    };
    sequence.iter().skip(1).map(of_step).sum()
}

fn starts(sequence: &[RunStep], run: &[RunStep]) -> bool {
    let agree = |(step, ran): (&RunStep, &RunStep)| {
        step.form == ran.form
            && step.sources.iter().zip(ran.sources).all(|(&a, b)| a == 0 || a == b)
    };
    sequence.len() <= run.len() && sequence.iter().zip(run).all(agree)
}

/// Some sequences with their gains, by their first two forms.
struct Index<'a>(HashMap<[u16; 2], Vec<(&'a [RunStep], i32)>>);

/// A piece of a run, and the sequence that runs it. For a lone instruction that is empty.
struct Part<'a> {
    steps: std::ops::Range<usize>,
    sequence: &'a [RunStep],
}

impl<'a> Index<'a> {
    fn new(chosen: &'a BTreeSet<Sequence>) -> Index<'a> {
        let mut index = HashMap::<_, Vec<_>>::new();
        for steps in chosen {
            index
                .entry([steps[0].form, steps[1].form])
                .or_default()
                .push((&steps[..], gain(steps)));
        }
        Index(index)
    }

    /// Cuts a run into the parts that gain the most, as the engine does.
    fn cut(&self, run: &[RunStep], without: &[RunStep]) -> Vec<Part<'a>> {
        let mut plans = vec![(0, &[][..]); run.len() + 1];
        for (start, pair) in run.windows(2).enumerate().rev() {
            plans[start].0 = plans[start + 1].0;
            for &(sequence, own) in self.0.get(&[pair[0].form, pair[1].form]).into_iter().flatten()
            {
                if starts(sequence, &run[start..]) && sequence != without {
                    let total = own + plans[start + sequence.len()].0;
                    if total >= plans[start].0 {
                        plans[start] = (total, sequence);
                    }
                }
            }
        }
        let part = |start: usize| {
            let sequence = plans[start].1;
            (start < run.len())
                .then(|| Part { steps: start..start + sequence.len().max(1), sequence })
        };
        std::iter::successors(part(0), |last| part(last.steps.end)).collect()
    }

    /// The sequences that could take the place of one or two of a run's parts, and what each would gain.
    fn candidates(&self, run: &[RunStep]) -> Vec<(Sequence, i32)> {
        let (parts, mut found) = (self.cut(run, &[]), Vec::new());
        for parts in parts.windows(1).chain(parts.windows(2)) {
            let steps = &run[parts[0].steps.start..parts[parts.len() - 1].steps.end];
            let before: i32 = parts.iter().map(|part| gain(part.sequence)).sum();
            if (2..=MAX_LENGTH).contains(&steps.len()) {
                let variants = BTreeSet::from([0, 1, 3].map(|reach| sequence_for(steps, reach)));
                found.extend(variants.into_iter().map(|new| (gain(&new) - before, new)));
            }
        }
        found.into_iter().filter(|(gain, _)| *gain > 0).map(|(gain, new)| (new, gain)).collect()
    }

    /// The sequences that a run uses, and what it would lose without each.
    fn losses(&self, run: &[RunStep]) -> Vec<(Sequence, i32)> {
        let used = self.cut(run, &[]).into_iter().filter(|part| !part.sequence.is_empty());
        let loss = |Part { steps, sequence }: Part<'_>| {
            let rest: i32 =
                self.cut(&run[steps], sequence).iter().map(|it| gain(it.sequence)).sum();
            (sequence.to_vec(), gain(sequence) - rest)
        };
        used.map(loss).collect()
    }
}

/// Ranks what `find` gives for the runs by its gain for the code that it would take, best first.
fn rank(profiles: &[Profile], find: impl Fn(&[RunStep]) -> Vec<(Sequence, i32)>) -> Vec<Sequence> {
    let mut worth = BTreeMap::<Sequence, f64>::new();
    for profile in profiles {
        let mut gains = HashMap::<Sequence, f64>::new();
        for (run, share) in profile {
            for (sequence, gain) in find(run) {
                *gains.entry(sequence).or_default() += share * f64::from(gain);
            }
        }
        for (sequence, gain) in gains {
            let size = (sequence.len() as f64).sqrt();
            *worth.entry(sequence).or_default() += gain.powf(BREADTH) / size;
        }
    }
    let mut ranked: Vec<_> = worth.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().map(|(sequence, _)| sequence).collect()
}

fn grow(chosen: &mut BTreeSet<Sequence>, profiles: &[Profile], count: usize) {
    for _ in 0..count / BATCH {
        let index = Index::new(chosen);
        let best = rank(profiles, |run| index.candidates(run));
        chosen.extend(best.into_iter().take(BATCH));
    }
}

fn shrink(chosen: &mut BTreeSet<Sequence>, profiles: &[Profile], count: usize) {
    while chosen.len() > count {
        let (index, kept) = (Index::new(chosen), count.max(chosen.len().saturating_sub(BATCH)));
        *chosen = rank(profiles, |run| index.losses(run)).into_iter().take(kept).collect();
    }
}

fn spell(step: &RunStep) -> String {
    let listed = step.sources.iter().rposition(|&source| source != 0).map_or(0, |last| last + 1);
    let sources = step.sources.map(|source| SOURCES[usize::from(source)])[..listed].join(", ");
    if listed == 0 { step.name().into() } else { format!("{}({sources})", step.name()) }
}

fn main() -> Result<()> {
    let (options, mut chosen) = (Options::parse(), BTreeSet::new());
    let profiles = options.files.iter().map(|file| profile(file)).collect::<Result<Vec<_>>>()?;
    grow(&mut chosen, &profiles, options.long * 3 / 2);
    for (name, count) in [("long_list.rs", options.long), ("short_list.rs", options.short)] {
        shrink(&mut chosen, &profiles, count);
        let mut lines: Vec<_> = chosen.iter().collect();
        lines.sort_by_key(|steps| steps.iter().map(|step| step.form).collect::<Vec<_>>());
        let mut text = String::from("// Written by benches/src/bin/sequences.rs.\nsequences! {\n");
        for steps in lines {
            text += &format!("    {},\n", steps.iter().map(spell).collect::<Vec<_>>().join(" "));
        }
        std::fs::write(options.folder.join(name), text + "}\n")?;
        let index = Index::new(&chosen);
        for (file, profile) in options.files.iter().zip(&profiles) {
            let parts = profile.iter().map(|(run, share)| index.cut(run, &[]).len() as f64 * share);
            let steps = profile.iter().map(|(run, share)| run.len() as f64 * share);
            let ratio = parts.sum::<f64>() / steps.sum::<f64>();
            println!("{name}: {ratio:.2} dispatches for each instruction of {file}");
        }
    }
    Ok(())
}

//! The table of results, and how they differ from what is expected.

use crate::case::Outcome;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The paths in a list, each line of which also gives a cause.
pub fn expected_failures(list: Option<&Path>) -> Result<BTreeSet<String>> {
    let list =
        list.unwrap_or(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/expected-failures.txt")));
    let text =
        fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
    let entries =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let path = |line: &str| {
        Ok(line.split_once(": ").with_context(|| format!("no cause is given for {line}"))?.0.into())
    };
    entries.map(path).collect()
}

#[derive(Clone, Copy, Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl Tally {
    fn add(&mut self, outcome: &Outcome) {
        *match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Failed(_) => &mut self.failed,
            Outcome::Skipped(_) => &mut self.skipped,
        } += 1;
    }

    fn print(self, folder: &str) {
        let Tally { passed, failed, skipped } = self;
        let share = (passed * 10_000).checked_div(passed + failed);
        let share =
            share.map_or("-".into(), |share| format!("{}.{:02}%", share / 100, share % 100));
        println!("{folder:<44} {passed:>7} {failed:>7} {skipped:>7} {share:>8}");
    }
}

/// Returns whether everything is as expected.
pub fn print(
    results: &BTreeMap<String, Outcome>,
    expected: &BTreeSet<String>,
    verbose: bool,
) -> bool {
    let (mut folders, mut total, mut surprises) =
        (BTreeMap::<_, Tally>::new(), Tally::default(), 0);
    for (test, outcome) in results {
        let folder = &test[..test.match_indices('/').take(2).last().map_or(0, |slash| slash.0)];
        folders.entry(folder).or_default().add(outcome);
        total.add(outcome);
        let is_listed = expected.contains(test);
        match outcome {
            Outcome::Failed(reason) if verbose => {
                println!("FAIL {test}: {}", reason.replace('\n', " "))
            }
            Outcome::Failed(_) if !is_listed => println!("FAIL {test}"),
            Outcome::Passed | Outcome::Skipped(_) if is_listed => {
                println!("LISTED, BUT DOES NOT FAIL {test}")
            }
            _ => {}
        }
        if is_listed != matches!(outcome, Outcome::Failed(_)) {
            surprises += 1;
        }
    }
    println!("{:<44} {:>7} {:>7} {:>7} {:>8}", "folder", "passed", "failed", "skipped", "passing");
    folders.into_iter().for_each(|(folder, tally)| tally.print(folder));
    total.print("total");
    if surprises > 0 {
        println!(
            "Results that differ from the list of expected failures: {surprises}. --verbose gives the reasons."
        );
    }
    surprises == 0
}

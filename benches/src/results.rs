//! A run's figures, in the form that `--save` writes, and the arithmetic on them.

use std::{collections::BTreeMap, fmt, fs, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::{
    engine::Kind,
    suite::{Measure, Suite},
};

#[derive(Serialize, Deserialize)]
pub struct Run {
    /// The first is the one that the others are compared with.
    pub engines: Vec<Column>,
    /// The rows of a suite lie together.
    pub rows: Vec<Row>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub version: String,
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub suite: Suite,
    pub name: String,
    pub checksum: u32,
    /// By engine.
    pub outcomes: BTreeMap<String, Outcome>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed(Cost),
    Failed(String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    /// User and system CPU time, over all threads, unless the suite measures pauses.
    pub seconds: f64,
    /// Peak resident memory, unless the suite measures shrinking.
    #[serde(rename = "peak_bytes")]
    pub bytes: u64,
}

impl Row {
    pub fn new(suite: Suite, name: &str, checksum: u32) -> Self {
        Self { suite, name: name.into(), checksum, outcomes: BTreeMap::new() }
    }

    pub fn cost(&self, engine: &Column) -> Option<Cost> {
        match self.outcomes.get(&engine.name)? {
            Outcome::Passed(cost) => Some(*cost),
            Outcome::Failed(_) => None,
        }
    }

    /// How many times as fast `engine` is as `other`.
    pub fn speed(&self, engine: &Column, other: &Column) -> Option<f64> {
        Some(self.cost(other)?.seconds / self.cost(engine)?.seconds)
    }
}

impl Run {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
        read().with_context(|| format!("cannot read a saved run from {}", path.display()))
    }

    pub fn suites(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.suite == b.suite)
    }

    /// The suites whose ratios and means tell how fast an engine is.
    pub fn speed_suites(&self) -> impl Iterator<Item = &[Row]> {
        self.suites().filter(|rows| rows[0].suite.measure() == Measure::Speed)
    }

    /// Adds the engines that only `saved` has, on the programs that have not changed since.
    pub fn adopt_peers(&mut self, saved: &Self) {
        let is_new = |peer: &&Column| self.engines.iter().all(|engine| engine.name != peer.name);
        let peers: Vec<_> = saved.engines.iter().filter(is_new).cloned().collect();
        for row in &mut self.rows {
            let is_same = |old: &&Row| {
                (old.suite, &old.name, old.checksum) == (row.suite, &row.name, row.checksum)
            };
            let Some(old) = saved.rows.iter().find(is_same) else {
                eprintln!("the saved run lacks this version of {}/{}", row.suite, row.name);
                continue;
            };
            for Column { name, .. } in &peers {
                row.outcomes.extend(old.outcomes.get(name).map(|old| (name.clone(), old.clone())));
            }
        }
        self.engines.extend(peers);
    }

    /// A run whose two engines are cairn in `after` and cairn in `before`.
    pub fn comparison(before: Self, after: Self) -> Result<Self> {
        let mut run = after.cairn_as("after")?;
        run.adopt_peers(&before.cairn_as("before")?);
        Ok(run)
    }

    fn cairn_as(mut self, label: &str) -> Result<Self> {
        let cairn = Kind::Cairn.name();
        let column = self.engines.into_iter().find(|engine| engine.name == cairn);
        let column = column.with_context(|| format!("the run {label} did not measure cairn"))?;
        for row in &mut self.rows {
            let outcome = row.outcomes.remove(cairn);
            row.outcomes = outcome.map(|outcome| (label.into(), outcome)).into_iter().collect();
        }
        Ok(Self { engines: vec![Column { name: label.into(), ..column }], rows: self.rows })
    }
}

/// The geometric mean of a figure over the rows that have it, and a note if some do not.
pub fn mean(rows: &[Row], figure: impl Fn(&Row) -> Option<f64>) -> Option<(f64, String)> {
    let logs: Vec<f64> = rows.iter().filter_map(figure).map(f64::ln).collect();
    let (count, total) = (logs.len(), rows.len());
    let note = if count < total { format!(" ({count} of {total})") } else { String::new() };
    (count > 0).then(|| ((logs.iter().sum::<f64>() / count as f64).exp(), note))
}

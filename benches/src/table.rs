//! A run as Markdown, padded so that it reads well in a terminal too.

use std::iter::once;

use crate::results::{Column, Outcome, Row, Run, mean};

const MISSING: &str = "-";

pub fn markdown(run: &Run) -> String {
    let Some((subject, peers)) = run.engines.split_first() else { return String::new() };
    let versions: Vec<_> =
        run.engines.iter().map(|engine| format!("{} {}", engine.name, engine.version)).collect();
    let mut text = format!(
        "Engines: {}.\nCPU time, how many times as fast {} is, and peak memory.\n",
        versions.join(", "),
        subject.name
    );
    for rows in run.suites() {
        let labels = rows.iter().map(|row| row.name.clone());
        let labels = once(rows[0].suite.to_string()).chain(labels);
        let mut columns = vec![labels.chain(["geometric mean".into()]).collect()];
        columns.extend(run.engines.iter().map(|engine| time_column(rows, engine)));
        columns.extend(peers.iter().map(|peer| {
            let speed = |row: &Row| row.speed(subject, peer);
            column(format!("vs {}", peer.name), rows, speed, |speed| format!("{speed:.2}x"))
        }));
        columns.extend(run.engines.iter().map(|engine| {
            let megabytes = |row: &Row| Some(row.cost(engine)?.peak_bytes as f64 / 1048576.0);
            column(format!("{} MB", engine.name), rows, megabytes, |size| format!("{size:.1}"))
        }));
        let lines = 1 + rows.len() + usize::from(rows.len() > 1);
        text += &format!("\n{}{}", layout(&columns, lines), failures(rows));
    }
    text
}

pub fn time_cell(outcome: Option<&Outcome>) -> String {
    match outcome {
        Some(Outcome::Passed(cost)) => duration(cost.seconds),
        Some(Outcome::Failed(_)) => "failed".into(),
        None => MISSING.into(),
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 0.1 { format!("{:.2} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

fn time_column(rows: &[Row], engine: &Column) -> Vec<String> {
    let mut cells =
        column(engine.name.clone(), rows, |row| Some(row.cost(engine)?.seconds), duration);
    for (cell, row) in cells[1..].iter_mut().zip(rows) {
        *cell = time_cell(row.outcomes.get(&engine.name));
    }
    cells
}

/// A heading, a cell for each row, and their mean.
fn column(
    heading: String,
    rows: &[Row],
    figure: impl Fn(&Row) -> Option<f64>,
    show: impl Fn(f64) -> String,
) -> Vec<String> {
    let mean = mean(rows, &figure).map(|(mean, note)| show(mean) + &note);
    let cells = rows.iter().map(|row| figure(row).map(&show)).chain([mean]);
    once(heading).chain(cells.map(|cell| cell.unwrap_or(MISSING.into()))).collect()
}

fn layout(columns: &[Vec<String>], lines: usize) -> String {
    let mut text = vec![String::from("|"); lines + 1];
    for (index, cells) in columns.iter().enumerate() {
        let width = cells[..lines].iter().map(String::len).fold(3, usize::max);
        let rule = "-".repeat(width - 1) + if index == 0 { "-" } else { ":" };
        for (line, cell) in text.iter_mut().zip([&cells[0], &rule].into_iter().chain(&cells[1..])) {
            *line += &match index {
                0 => format!(" {cell:width$} |"),
                _ => format!(" {cell:>width$} |"),
            };
        }
    }
    text.join("\n") + "\n"
}

fn failures(rows: &[Row]) -> String {
    let mut text = String::new();
    for row in rows {
        for (engine, outcome) in &row.outcomes {
            if let Outcome::Failed(reason) = outcome {
                text += &format!("\n- {engine} failed {}: {reason}", row.name);
            }
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}

//! A run as Markdown, padded so that it reads well in a terminal too.

use std::{iter::once, slice};

use crate::{
    results::{Column, Outcome, Row, Run, mean},
    suite::Measure,
};

const MISSING: &str = "-";

/// A line of a table: its label, and the programs whose mean it shows. Most have only one.
type Line<'a> = (String, &'a [Row]);

/// A summary if there are several suites to sum up, and then a table for each suite.
pub fn markdown(run: &Run) -> String {
    let mut tables = Vec::new();
    let summary: Vec<Line> =
        run.speed_suites().map(|rows| (format!("`{}`", rows[0].suite), rows)).collect();
    if summary.len() > 1 {
        tables.push(table("Geometric means", Measure::Speed, &summary, &run.engines));
    }
    for rows in run.suites() {
        let suite = rows[0].suite;
        let mut lines: Vec<Line> =
            rows.iter().map(|row| (row.name.clone(), slice::from_ref(row))).collect();
        if rows.len() > 1 && suite.measure() == Measure::Speed {
            lines.push(("geometric mean".into(), rows));
        }
        let table = table(&format!("`{suite}`"), suite.measure(), &lines, &run.engines);
        tables.push(table + &failures(rows));
    }
    tables.join("\n")
}

/// An engine's first column gives its version, so that a table can be quoted alone.
fn table(title: &str, measure: Measure, lines: &[Line], engines: &[Column]) -> String {
    let Some((subject, peers)) = engines.split_first() else { return String::new() };
    let time = |engine: &Column| {
        column(engine.to_string(), lines, engine, |row| Some(row.cost(engine)?.seconds), duration)
    };
    let speed = |peer: &Column| {
        let speed = |row: &Row| row.speed(subject, peer);
        column(format!("vs {peer}"), lines, peer, speed, |speed| format!("{speed:.2}x"))
    };
    let memory = |heading: String, engine: &Column| {
        let megabytes = |row: &Row| Some(row.cost(engine)?.bytes as f64 / 1048576.0);
        column(heading, lines, engine, megabytes, |size| format!("{size:.1}"))
    };
    let peak = |engine: &Column| memory(format!("{} MB", engine.name), engine);

    let labels = lines.iter().map(|(label, _)| label.clone());
    let mut columns = vec![once(title.into()).chain(labels).collect()];
    let caption = match measure {
        Measure::Speed => {
            columns.push(time(subject));
            columns.extend(peers.iter().map(speed).chain(engines.iter().map(peak)));
            format!("CPU time, how many times as fast {} is, and peak memory", subject.name)
        }
        Measure::Pause => {
            columns.extend(engines.iter().map(time).chain(engines.iter().map(peak)));
            "The longest pause, and peak memory".into()
        }
        Measure::Shrinking => {
            columns.extend(engines.iter().map(|engine| memory(engine.to_string(), engine)));
            "Resident memory in MB, a second after the data is dropped".into()
        }
        Measure::Passing => {
            columns.extend(engines.iter().map(time));
            "CPU time of each script that passes".into()
        }
    };
    format!("{caption}:\n\n{}", layout(&columns))
}

pub fn time_cell(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Passed(cost) => duration(cost.seconds),
        Outcome::Failed(_) => "failed".into(),
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 0.1 { format!("{:.2} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

/// A heading, and a cell for each line.
fn column(
    heading: String,
    lines: &[Line],
    engine: &Column,
    figure: impl Fn(&Row) -> Option<f64>,
    show: impl Fn(f64) -> String,
) -> Vec<String> {
    let failed = |row: &Row| matches!(row.outcomes.get(&engine.name), Some(Outcome::Failed(_)));
    let cell = |(_, rows): &Line| match mean(rows, &figure) {
        Some((mean, note)) => show(mean) + &note,
        None if rows.iter().all(failed) => "failed".into(),
        None => MISSING.into(),
    };
    once(heading).chain(lines.iter().map(cell)).collect()
}

fn layout(columns: &[Vec<String>]) -> String {
    let mut text = vec![String::from("|"); columns[0].len() + 1];
    for (index, cells) in columns.iter().enumerate() {
        let width = cells.iter().map(String::len).fold(3, usize::max);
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

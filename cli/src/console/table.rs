//! `console.table`.

use crate::inspect::Settings;
use crate::style::{Palette, width};
use cairn::unstable::inspect::{self, Kind};
use cairn::{Context, Object, Result, Value};

/// Each column has its heading first. A cell past a column's end is empty.
type Column = Vec<String>;

pub fn table(
    cx: &mut Context,
    palette: Palette,
    data: &Object,
    wanted: Option<Vec<String>>,
) -> Result<String> {
    let columns = match inspect::kind(cx, data)? {
        kind @ (Kind::Map(_) | Kind::Set(_) | Kind::Iterator { .. }) => {
            let has_keys = matches!(kind, Kind::Map(_) | Kind::Iterator { has_pairs: true });
            collection_columns(cx, palette, data, has_keys)?
        }
        _ => property_columns(cx, palette, data, wanted)?,
    };
    draw(&columns)
}

fn collection_columns(
    cx: &mut Context,
    palette: Palette,
    data: &Object,
    has_keys: bool,
) -> Result<Vec<Column>> {
    let [mut indices, mut keys, mut values] =
        ["(iteration index)", "Key", "Values"].map(|heading| vec![heading.to_owned()]);
    for (index, [key, value]) in inspect::entries(cx, data, usize::MAX)?.iter().enumerate() {
        indices.push(index.to_string());
        keys.push(cell(cx, palette, key)?);
        values.push(cell(cx, palette, value)?);
    }
    Ok(if has_keys { vec![indices, keys, values] } else { vec![indices, values] })
}

fn property_columns(
    cx: &mut Context,
    palette: Palette,
    data: &Object,
    wanted: Option<Vec<String>>,
) -> Result<Vec<Column>> {
    let (mut indices, mut values) = (vec!["(index)".to_owned()], vec!["Values".to_owned()]);
    let mut columns: Vec<Column> = wanted.iter().flatten().map(|key| vec![key.clone()]).collect();
    for index in data.keys(cx)? {
        let value: Value = data.get(cx, &index)?;
        let put = |column: &mut Column, text| {
            column.resize(indices.len(), String::new());
            column.push(text);
        };
        let Some(row) = value.as_object() else {
            put(&mut values, cell(cx, palette, &value)?);
            indices.push(index);
            continue;
        };
        for key in row.keys(cx)? {
            if wanted.is_none() && columns.iter().all(|column| column[0] != key) {
                columns.push(vec![key.clone()]);
            }
            if let Some(column) = columns.iter_mut().find(|column| column[0] == key) {
                put(column, row.get(cx, &key).and_then(|value| cell(cx, palette, &value))?);
            }
        }
        indices.push(index);
    }
    // As among an object's keys, indices come first.
    columns.sort_by_key(|column| column[0].parse::<u32>().map_or(u64::MAX, u64::from));
    let values = Some(values).filter(|values| values.len() > 1);
    Ok([indices].into_iter().chain(columns).chain(values).collect())
}

fn cell(cx: &mut Context, palette: Palette, value: &Value) -> Result<String> {
    let is_wide = match value.as_object() {
        Some(object) if !matches!(inspect::kind(cx, &object)?, Kind::Array(_)) => {
            object.keys(cx)?.len() > 2
        }
        _ => false,
    };
    let depth = if is_wide { -1 } else { 0 };
    Settings { palette, depth, max_items: 3, is_one_line: true }.show(cx, value)
}

fn draw(columns: &[Column]) -> Result<String> {
    let widest = |column: &Column| column.iter().map(|cell| width(cell)).max().unwrap_or(0);
    let widths: Vec<usize> = columns.iter().map(widest).collect();
    crate::check_room(widths.iter().map(|width| width + 5).sum::<usize>() * columns[0].len() * 2)?;
    let rule = |left, middle, right| {
        let parts: Vec<_> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        format!("{left}{}{right}", parts.join(middle))
    };
    let row = |index: usize| {
        let cells = columns.iter().zip(&widths).map(|(column, room)| {
            let cell = column.get(index).map_or("", String::as_str);
            format!(" {cell}{:1$} │", "", room - width(cell))
        });
        "│".to_owned() + &cells.collect::<String>()
    };
    let mut lines = vec![rule("┌", "┬", "┐"), row(0), rule("├", "┼", "┤")];
    lines.extend((1..columns[0].len()).map(row));
    lines.push(rule("└", "┴", "┘"));
    Ok(lines.join("\n"))
}

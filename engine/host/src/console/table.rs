//! `console.table`.

use crate::budget::{HANDLE_BYTES, Meter, Text};
use crate::inspect::{Settings, copy_text};
use crate::style::{Palette, width};
use cairn::{Array, Context, Object, ObjectKind as Kind, Result, Value};
use std::collections::HashMap;

/// What a cell takes besides its text: its place in a column that may be half empty, and its key or value.
const CELL_BYTES: usize = 2 * size_of::<String>() + 2 * HANDLE_BYTES;

/// Each column has its heading first. A cell past a column's end is empty.
type Column = Vec<String>;

struct Builder<'a> {
    cx: &'a mut Context,
    palette: Palette,
    /// Charged for the cells.
    meter: Meter,
}

pub fn table(
    cx: &mut Context,
    palette: Palette,
    data: &Object,
    wanted: Option<Array>,
) -> Result<Text> {
    let kind = data.kind(cx)?;
    let mut builder = Builder { cx, palette, meter: Meter::new() };
    let columns = match kind {
        Kind::Map(_) | Kind::Set(_) | Kind::CollectionIterator { .. } => {
            let has_keys =
                matches!(kind, Kind::Map(_) | Kind::CollectionIterator { has_pairs: true, .. });
            builder.collection_columns(data, has_keys)?
        }
        _ => builder.property_columns(data, wanted)?,
    };
    draw(builder.cx, &columns)
}

impl Builder<'_> {
    /// `row` is past the column's end.
    fn put(&mut self, column: &mut Column, row: usize, text: String) -> Result<()> {
        self.meter.add(self.cx, (row + 1 - column.len()) * CELL_BYTES + text.len())?;
        column.resize(row, String::new());
        column.push(text);
        Ok(())
    }

    fn put_value(&mut self, column: &mut Column, row: usize, value: &Value) -> Result<()> {
        let is_wide = match value.as_object() {
            Some(object) if !matches!(object.kind(self.cx)?, Kind::Array(_)) => {
                object.js_keys(self.cx)?.len() > 2
            }
            _ => false,
        };
        let depth = if is_wide { -1 } else { 0 };
        let settings = Settings { palette: self.palette, depth, max_items: 3, is_one_line: true };
        settings.show(self.cx, value).and_then(|text| self.put(column, row, text))
    }

    fn collection_columns(&mut self, data: &Object, has_keys: bool) -> Result<Vec<Column>> {
        let [mut indices, mut keys, mut values] =
            ["(iteration index)", "Key", "Values"].map(|heading| vec![heading.to_owned()]);
        for (index, [key, value]) in
            data.collection_entries(self.cx, usize::MAX)?.iter().enumerate()
        {
            self.put(&mut indices, index + 1, index.to_string())?;
            self.put_value(&mut keys, index + 1, key)?;
            self.put_value(&mut values, index + 1, value)?;
        }
        Ok(if has_keys { vec![indices, keys, values] } else { vec![indices, values] })
    }

    fn property_columns(&mut self, data: &Object, wanted: Option<Array>) -> Result<Vec<Column>> {
        let (mut indices, mut values) = (vec!["(index)".to_owned()], vec!["Values".to_owned()]);
        // Each with its place in the order of first mention.
        let mut columns: HashMap<String, (usize, Column)> = HashMap::new();
        let add_column = |this: &mut Self, columns: &mut HashMap<_, _>, key: &str| {
            this.meter.add(this.cx, 2 * (key.len() + CELL_BYTES))?;
            let place = columns.len();
            columns.entry(key.to_owned()).or_insert_with(|| (place, vec![key.to_owned()]));
            Ok::<_, cairn::Error>(())
        };
        if let Some(wanted) = &wanted {
            for index in 0..wanted.len(self.cx)? {
                let key = wanted.get(self.cx, index).and_then(|key| copy_text(self.cx, &key))?;
                add_column(self, &mut columns, &key)?;
            }
        }
        for (row, index) in (1..).zip(data.js_keys(self.cx)?) {
            let value: Value = data.get(self.cx, &index)?;
            copy_text(self.cx, &index).and_then(|index| self.put(&mut indices, row, index))?;
            let Some(fields) = value.as_object() else {
                self.put_value(&mut values, row, &value)?;
                continue;
            };
            for key in fields.js_keys(self.cx)? {
                let key = copy_text(self.cx, &key)?;
                if wanted.is_none() && !columns.contains_key(&key) {
                    add_column(self, &mut columns, &key)?;
                }
                if let Some((_, column)) = columns.get_mut(&key) {
                    fields.get(self.cx, &key).and_then(|it| self.put_value(column, row, &it))?;
                }
            }
        }
        // As among an object's keys, indices come first.
        let mut columns = Vec::from_iter(columns.into_values());
        columns.sort_by_key(|(place, column)| (column[0].parse().unwrap_or(u32::MAX), *place));
        let values = Some(values).filter(|values| values.len() > 1);
        Ok([indices].into_iter().chain(columns.into_iter().map(|it| it.1)).chain(values).collect())
    }
}

fn draw(cx: &mut Context, columns: &[Column]) -> Result<Text> {
    let widest = |column: &Column| column.iter().map(|cell| width(cell)).max().unwrap_or(0);
    let (widths, mut text) = (Vec::from_iter(columns.iter().map(widest)), Text::default());
    let rule = |cx: &mut Context, text: &mut Text, [left, middle, right]: [&str; 3]| {
        for (index, width) in widths.iter().enumerate() {
            text.push(cx, if index == 0 { left } else { middle })?;
            (0..width + 2).try_for_each(|_| text.push(cx, "─"))?;
        }
        text.push(cx, right)
    };
    rule(cx, &mut text, ["┌", "┬", "┐\n"])?;
    for row in 0..columns[0].len() {
        for (column, room) in columns.iter().zip(&widths) {
            let cell = column.get(row).map_or("", String::as_str);
            let padding = " ".repeat(room - width(cell) + 1);
            ["│ ", cell, &padding].into_iter().try_for_each(|part| text.push(cx, part))?;
        }
        text.push(cx, "│\n")?;
        if row == 0 {
            rule(cx, &mut text, ["├", "┼", "┤\n"])?;
        }
    }
    rule(cx, &mut text, ["└", "┴", "┘"]).map(|()| text)
}

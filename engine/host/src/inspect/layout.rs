//! Putting an object's entries on one line, in columns, or each on its own.

use crate::style::{length, width};

pub const LINE_WIDTH: usize = 80;
const MAX_COLUMNS: usize = 12;
/// A comma and a space.
const GAP: usize = 2;

/// An object whose parts have been turned into text.
#[derive(Default)]
pub struct Block {
    /// What stands for the object itself, such as `[Function: f]`. With it, empty brackets are left out.
    pub label: String,
    /// Up to and including the opening bracket.
    pub open: String,
    pub entries: Vec<String>,
    /// Set for an array: whether its entries are all numbers.
    pub is_numeric: Option<bool>,
    /// The last entry tells how many were left out.
    pub is_cut: bool,
}

impl Block {
    pub fn on_one_line(self) -> String {
        match (self.entries.is_empty(), self.label.is_empty()) {
            (true, true) => format!("{}{}", self.open, self.close()),
            (true, false) => self.label,
            (false, _) => format!("{} {} {}", self.head(), self.entries.join(", "), self.close()),
        }
    }

    /// `indent` is that of the line on which it starts.
    pub fn lay_out(self, indent: usize, may_be_one_line: bool) -> String {
        let rows = self.rows(indent);
        if self.entries.is_empty() || (may_be_one_line && rows.is_none() && self.fits(indent)) {
            return self.on_one_line();
        }
        let margin = format!("\n{:indent$}", "");
        let body = rows.as_ref().unwrap_or(&self.entries).join(&format!(",{margin}  "));
        format!("{}{margin}  {body}{margin}{}", self.head(), self.close())
    }

    fn head(&self) -> String {
        format!("{}{}{}", self.label, if self.label.is_empty() { "" } else { " " }, self.open)
    }

    fn close(&self) -> char {
        if self.is_numeric.is_some() { ']' } else { '}' }
    }

    fn fits(&self, indent: usize) -> bool {
        /// Left for a key in front.
        const SLACK: usize = 10;
        let parts = || [&self.label, &self.open].into_iter().chain(&self.entries);
        let total: usize = parts().map(|part| length(part)).sum();
        total + GAP * self.entries.len() + indent + SLACK <= LINE_WIDTH
            && !parts().any(|part| part.contains('\n'))
    }

    /// Many short elements are set in a roughly square grid.
    fn rows(&self, indent: usize) -> Option<Vec<String>> {
        let is_numeric = self.is_numeric.filter(|_| self.entries.len() > 6)?;
        let (cells, rest) = self.entries.split_at(self.entries.len() - usize::from(self.is_cut));
        let widths: Vec<usize> = cells.iter().map(|cell| width(cell)).collect();
        let columns = self.column_count(&widths, indent)?;
        let column_widths: Vec<usize> = (0..columns)
            .map(|column| widths.iter().skip(column).step_by(columns).copied().max().unwrap_or(0))
            .collect();
        let row = |cells: &[String]| {
            let mut line = String::new();
            for (column, cell) in cells.iter().enumerate() {
                let padding = " ".repeat(column_widths[column] - width(cell));
                let (before, after) = if is_numeric { (&*padding, "") } else { ("", &*padding) };
                line.extend([before, cell]);
                if column + 1 < cells.len() {
                    line.extend([", ", after]);
                }
            }
            line
        };
        Some(cells.chunks(columns).map(row).chain(rest.iter().cloned()).collect())
    }

    /// `None` if the elements are too long, or too unlike in length.
    fn column_count(&self, widths: &[usize], indent: usize) -> Option<usize> {
        /// A character is about this much higher than it is wide.
        const ASPECT: f64 = 2.5;
        let widest = widths.iter().max()? + GAP;
        let total = widths.iter().sum::<usize>() + GAP * widths.len();
        if widest * 3 + indent >= LINE_WIDTH || (total <= widest * 5 && widest > 6 + GAP) {
            return None;
        }
        let spread = (widest as f64 - total as f64 / self.entries.len() as f64).sqrt();
        let typical = (widest as f64 - 3.0 - spread).max(1.0);
        let square = ((ASPECT * typical * widths.len() as f64).sqrt() / typical).round() as usize;
        Some(square.min((LINE_WIDTH - indent) / widest).min(MAX_COLUMNS)).filter(|&count| count > 1)
    }
}

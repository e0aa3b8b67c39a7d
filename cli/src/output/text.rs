//! Numbers and tables as text.

use std::fmt;
use std::iter::once;

use eulagrange_language::Quantity;

/// Shows the shortest digits that read back as the same number.
pub struct Exact(pub f64);

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            value if value == 0.0 || (1e-5..1e16).contains(&value.abs()) => write!(f, "{value}"),
            value => write!(f, "{value:e}"),
        }
    }
}

/// `value` to so many significant digits, for reading.
pub fn rounded(value: f64, digits: usize) -> String {
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    Exact(rounded + 0.0).to_string()
}

/// A number, followed by the quantity's unit if it has one.
pub fn with_unit(number: impl fmt::Display, quantity: &Quantity) -> String {
    match quantity.unit.as_deref() {
        None | Some("1") => number.to_string(),
        Some(unit) => format!("{number} {unit}"),
    }
}

/// `1 step`, `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Indented lines whose cells stand in columns, with no line break after the last.
pub fn aligned(rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> String {
    let rows: Vec<Vec<String>> = rows.into_iter().map(Vec::from_iter).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("  {cell}{}", " ".repeat(width - cell.chars().count())));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A matrix with the names of its rows and columns; nothing if it has no columns.
pub fn matrix(row_names: &[String], column_names: &[String], rows: &[Vec<f64>]) -> String {
    if column_names.is_empty() {
        return String::new();
    }
    let header = [&[String::new()], column_names].concat();
    let rows = row_names.iter().zip(rows).map(|(name, row)| {
        once(name.clone()).chain(row.iter().map(|&entry| rounded(entry, 9))).collect()
    });
    aligned(once(header).chain(rows))
}

/// Headings over their bodies, without those that have none.
pub fn sections<'a>(parts: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let filled = parts.into_iter().filter(|(_, body)| !body.is_empty());
    filled.map(|(heading, body)| format!("{heading}\n{body}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_back_exactly() {
        for value in [0.1 + 0.2, -0.0, 1e-5, 9.9e-6, 1e16, f64::MAX, 5e-324, f64::NEG_INFINITY] {
            let text = Exact(value).to_string();
            assert!(text.len() < 26, "{text}");
            assert_eq!(text.parse::<f64>().unwrap().to_bits(), value.to_bits());
        }
    }
}

//! How a named value presents itself: in columns, doc comments and controls.

use serde::{Deserialize, Serialize};

use crate::Shape;

/// The name, shape, unit and description of a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    /// As the user writes it: `theta`, `q[3]`, or `h'` for an input's derivative.
    pub name: String,
    /// The shape of its value.
    pub shape: Shape,
    /// Its unit, such as `m/s^2`.
    pub unit: Option<String>,
    /// The statement's trailing string.
    pub description: Option<String>,
}

impl Quantity {
    /// A scalar with no unit or description.
    pub fn scalar(name: impl Into<String>) -> Self {
        Self { name: name.into(), shape: Shape::Scalar, unit: None, description: None }
    }

    /// One label for each of its numbers, row by row: `m`, `p[1]`, `A[1,2]`, `h[1]'`.
    pub fn labels(&self) -> Vec<String> {
        let (stem, primes) = self.name.split_at(self.name.trim_end_matches('\'').len());
        match self.shape {
            Shape::Scalar => vec![self.name.clone()],
            Shape::Vector(n) => (1..=n).map(|i| format!("{stem}[{i}]{primes}")).collect(),
            Shape::Matrix(rows, columns) => (1..=rows)
                .flat_map(|i| (1..=columns).map(move |j| format!("{stem}[{i},{j}]{primes}")))
                .collect(),
        }
    }

    /// The quantity's time derivative: `theta'` in `rad/s`, `theta''` in `rad/s^2`.
    pub fn rate(&self) -> Self {
        let per_second = |unit: &String| match unit.strip_suffix("/s") {
            Some(above) => format!("{above}/s^2"),
            None => format!("{unit}/s"),
        };
        Self {
            name: format!("{}'", self.name),
            shape: self.shape,
            unit: self.unit.as_ref().map(per_second),
            description: None,
        }
    }
}

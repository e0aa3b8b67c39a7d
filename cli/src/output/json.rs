//! Results as JSON. What is not finite becomes null.

use eulagrange_language::{Quantity, Shape};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Destination;
use crate::outcome::Fault;

/// An object whose keys keep the model's order.
pub struct Named(Vec<(String, Value)>);

impl Named {
    /// Deals `numbers` out to the quantities: vectors become lists, and matrices lists of rows.
    pub fn new(quantities: &[Quantity], mut numbers: &[f64]) -> Self {
        let entry = |quantity: &Quantity| {
            let own = numbers.split_off(..quantity.shape.size()).expect("a number for each label");
            let value = match quantity.shape {
                Shape::Scalar => json!(own[0]),
                Shape::Vector(_) => json!(own),
                Shape::Matrix(_, columns) => json!(rows(own, columns)),
            };
            (quantity.name.clone(), value)
        };
        Self(quantities.iter().map(entry).collect())
    }
}

impl Serialize for Named {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

pub fn rows(matrix: &[f64], columns: usize) -> Vec<Vec<f64>> {
    matrix.chunks(columns.max(1)).map(<[f64]>::to_vec).collect()
}

/// Writes one line to standard output.
pub fn print(value: &impl Serialize) -> Result<(), Fault> {
    let line = serde_json::to_string(value).expect("every key is a string") + "\n";
    Destination::Stdout.write(line)
}

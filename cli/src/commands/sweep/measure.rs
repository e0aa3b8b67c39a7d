//! The argument of `--measure`.

use std::str::FromStr;

use eulagrange_codegen::program::Program;
use eulagrange_language::canonical_name;
use eulagrange_plot::label;
use eulagrange_runtime::Statistic;

use crate::model::{components, state};

/// A statistic of an expression, such as `max(abs(theta))`.
#[derive(Clone)]
pub struct Measure {
    /// As it was typed.
    pub text: String,
    pub statistic: Statistic,
    pub expression: String,
}

impl FromStr for Measure {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "a measure is max, min, mean, final or period of one expression, such as max(abs(theta))";
        let (name, rest) = text.trim().split_once('(').ok_or(FORM)?;
        let expression =
            rest.strip_suffix(')').filter(|inside| is_one_argument(inside)).ok_or(FORM)?;
        let statistic = match name.trim_end() {
            "max" => Statistic::Max,
            "min" => Statistic::Min,
            "mean" => Statistic::Mean,
            "final" => Statistic::Final,
            "period" => Statistic::Period,
            _ => return Err(FORM),
        };
        Ok(Self { text: text.to_owned(), statistic, expression: expression.trim().to_owned() })
    }
}

impl Measure {
    /// For a plot: with a unit if it is a period, or of a value that the model names or its size.
    pub fn label(&self, program: &Program) -> String {
        if self.statistic == Statistic::Period {
            return label(&self.text, Some("s"));
        }
        let size_of = self.expression.strip_prefix("abs(").and_then(|rest| rest.strip_suffix(')'));
        let name = canonical_name(size_of.unwrap_or(&self.expression));
        let known = [state(&program.coordinates), components(&program.outputs)].concat();
        label(&self.text, known.iter().find(|q| q.name == name).and_then(|q| q.unit.as_deref()))
    }
}

/// Not so `x, y` of `max(x, y)`, nor `x) - min(x` of `max(x) - min(x)`.
fn is_one_argument(text: &str) -> bool {
    let depth = text.chars().try_fold(0usize, |depth, character| match character {
        '(' | '[' => Some(depth + 1),
        ')' | ']' => depth.checked_sub(1),
        ',' if depth == 0 => None,
        _ => Some(depth),
    });
    depth.is_some() && !text.trim().is_empty()
}

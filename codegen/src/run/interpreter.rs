//! Runs a tape one operation at a time. This defines what each operation means.

use std::cell::RefCell;

use super::Arguments;
use crate::program::{Comparison, Op, Source, Tape, Value};

thread_local! {
    /// Kept between calls, so that they allocate nothing and instances stay shareable.
    static VALUES: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Runs `tape`. `fixed` holds the parameters for the setup and the constants for a routine; `column`
/// is where the direction is 1.
pub(super) fn run<'a>(
    tape: &Tape,
    fixed: &[f64],
    arguments: &Arguments,
    column: usize,
    out: impl IntoIterator<Item = &'a mut f64>,
) {
    let read = |source, index: usize| match source {
        Source::Parameter | Source::Constant => fixed[index],
        Source::Direction => f64::from(index == column),
        _ => arguments.array(source)[index],
    };
    VALUES.with_borrow_mut(|values| {
        if values.len() < tape.ops.len() {
            values.resize(tape.ops.len(), 0.0);
        }
        let values = &mut values[..tape.ops.len()];
        for (place, op) in tape.ops.iter().enumerate() {
            let at = |value: Value| values[value.0 as usize];
            values[place] = match *op {
                Op::Number(number) => number,
                Op::Read(source, index) => read(source, index as usize),
                Op::Neg(a) => -at(a),
                Op::Add(a, b) => at(a) + at(b),
                Op::Sub(a, b) => at(a) - at(b),
                Op::Mul(a, b) => at(a) * at(b),
                Op::Div(a, b) => at(a) / at(b),
                Op::Pow(a, b) => at(a).powf(at(b)),
                Op::Atan2(y, x) => at(y).atan2(at(x)),
                Op::Call(function, a) => function.at(at(a)),
                Op::Select(comparison, [a, b, then, otherwise]) => {
                    let holds = match comparison {
                        Comparison::Less => at(a) < at(b),
                        Comparison::LessOrEqual => at(a) <= at(b),
                        Comparison::Equal => at(a) == at(b),
                    };
                    at(if holds { then } else { otherwise })
                }
                Op::Fallback(given, default) => {
                    at(if at(given).is_nan() { default } else { given })
                }
            };
        }
        for (out, result) in out.into_iter().zip(&tape.results) {
            *out = values[result.0 as usize];
        }
    });
}

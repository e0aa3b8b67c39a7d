//! Tapes made of other tapes.

use eulagrange_program::{Op, Program, Relation, Source, Tape, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A tape that grows, and has no operation twice.
#[derive(Default)]
pub struct Draft {
    tape: Tape,
    known: FxHashMap<String, Value>,
}

impl Draft {
    pub fn add(&mut self, op: Op) -> Value {
        // As text, NaN equals itself and -0 differs from 0.
        *self.known.entry(format!("{op:?}")).or_insert_with(|| {
            self.tape.ops.push(op);
            Value(self.tape.ops.len() as u32 - 1)
        })
    }

    /// Goes through `tape`, and gives what stands for each of its values. `rewrite` gets each value, and
    /// what stands for the earlier ones.
    pub fn follow(
        &mut self,
        tape: &Tape,
        mut rewrite: impl FnMut(&mut Self, Value, &Copies) -> Value,
    ) -> Copies {
        let mut copies = Copies(Vec::new());
        for value in (0..tape.ops.len() as u32).map(Value) {
            let copy = rewrite(self, value, &copies);
            copies.0.push(copy);
        }
        self.tape.names.extend(tape.names.iter().map(|(it, name)| (copies.of(*it), name.clone())));
        copies
    }

    /// The tape that gives the copies of these results.
    pub fn finish(self, results: &[Value], copies: &Copies) -> Tape {
        Tape { results: results.iter().map(|&it| copies.of(it)).collect(), ..self.tape }.pruned()
    }
}

/// What stands in a draft for each value of a tape.
pub struct Copies(Vec<Value>);

impl Copies {
    pub fn of(&self, value: Value) -> Value {
        self.0[value.0 as usize]
    }

    pub fn op(&self, op: Op) -> Op {
        op.map(|operand| self.of(operand))
    }
}

/// `tape` on the parameters, with those parts of the setups that it needs. A library then differentiates
/// by a parameter without touching the constants of other routines, which may be undefined.
pub fn with_setups(program: &Program, tape: &Tape) -> Tape {
    let (mut draft, mut constants) = (Draft::default(), Vec::new());
    for setup in program.setups().filter_map(|(role, _)| program.tape(role)) {
        let copies = inline(&mut draft, setup, &[]);
        constants.extend(setup.results.iter().map(|&result| copies.of(result)));
    }
    let copies = inline(&mut draft, tape, &constants);
    draft.finish(&tape.results, &copies)
}

fn inline(draft: &mut Draft, tape: &Tape, constants: &[Value]) -> Copies {
    draft.follow(tape, |draft, value, copies| match copies.op(tape.op(value)) {
        Op::Read(Source::Constant, index) => constants[index as usize],
        Op::Fallback(given, default) => unless_nan(draft, given, given, default),
        Op::Select(Relation::Equal, [a, b, then, otherwise]) if a == b => {
            unless_nan(draft, a, then, otherwise)
        }
        op => draft.add(op),
    })
}

/// CasADi takes `value == value` to be true, so this asks whether the value is at least -∞.
fn unless_nan(draft: &mut Draft, value: Value, then: Value, otherwise: Value) -> Value {
    let least = draft.add(Op::Number(f64::NEG_INFINITY));
    draft.add(Op::Select(Relation::LessOrEqual, [least, value, then, otherwise]))
}

/// The pairs that are equal where a solve is singular, which then gives NaN.
pub fn singularities(tape: &Tape) -> FxHashSet<[Value; 2]> {
    let is_nan = |value| matches!(tape.op(value), Op::Number(number) if number.is_nan());
    let pair = |op: &Op| match *op {
        Op::Select(Relation::Equal, [a, b, then, _]) if is_nan(then) => Some([a, b]),
        _ => None,
    };
    tape.ops.iter().filter_map(pair).collect()
}

/// `tape` without its cases for a singular solve, as one would write it on paper.
pub fn regular(tape: &Tape) -> Tape {
    let (mut draft, singular) = (Draft::default(), singularities(tape));
    let copies = draft.follow(tape, |draft, value, copies| match tape.op(value) {
        Op::Select(Relation::Equal, [a, b, _, otherwise]) if singular.contains(&[a, b]) => {
            copies.of(otherwise)
        }
        op => draft.add(copies.op(op)),
    });
    draft.finish(&tape.results, &copies)
}

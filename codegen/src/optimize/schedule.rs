//! From the pool to tapes: dead code goes, constants move to the setup, and sines meet.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pool::Pool;
use crate::program::{Function, Op, Source, Tape, Value};

pub(super) struct Scheduler<'a> {
    pool: &'a Pool,
    names: &'a FxHashMap<Value, String>,
    /// The place of each constant among the setup's results.
    constants: BTreeMap<Value, u32>,
    /// The array in which routines find those.
    array: Source,
}

impl<'a> Scheduler<'a> {
    /// Finds the constants that the routines with these results read.
    pub fn new(
        pool: &'a Pool,
        names: &'a FxHashMap<Value, String>,
        routines: &[&[Value]],
        array: Source,
    ) -> Self {
        // The first routine's constants come first, so that the hot ones share cache lines.
        let mut constants = BTreeMap::new();
        for results in routines {
            for value in pool.reach(results, |value| !pool.is_constant(value)) {
                if pool.is_constant(value) && pool.as_number(value).is_none() {
                    let next = constants.len() as u32;
                    constants.entry(value).or_insert(next);
                }
            }
        }
        Self { pool, names, constants, array }
    }

    /// Gives the constants, and then `more`.
    pub fn setup(&self, more: &[Value]) -> Tape {
        let mut results: Vec<_> = self.constants.keys().copied().collect();
        results.sort_by_key(|value| self.constants[value]);
        results.extend(more);
        self.tape(&results, |_| None)
    }

    pub fn routine(&self, results: &[Value]) -> Tape {
        self.tape(results, |value| self.constants.get(&value).copied())
    }

    fn tape(&self, results: &[Value], constant: impl Fn(Value) -> Option<u32>) -> Tape {
        let (mut tape, mut places) = (Tape::default(), FxHashMap::default());
        for value in self.order(results, |value| constant(value).is_none()) {
            let place = Value(tape.ops.len() as u32);
            tape.ops.push(match constant(value) {
                Some(index) => Op::Read(self.array, index),
                None => self.pool.op(value).map(|operand| places[&operand]),
            });
            tape.names.extend(self.name(value).map(|name| (place, name)));
            places.insert(value, place);
        }
        tape.results = results.iter().map(|value| places[value]).collect();
        tape
    }

    /// The sines and cosines come as early as they can, so that targets can take them together.
    fn order(&self, results: &[Value], is_computed: impl Fn(Value) -> bool) -> Vec<Value> {
        let all = self.pool.reach(results, &is_computed);
        let mut depths: FxHashMap<Value, usize> = FxHashMap::default();
        let mut waves: BTreeMap<usize, BTreeMap<(Value, Function), Value>> = BTreeMap::new();
        for &value in all.iter().filter(|&&value| is_computed(value)) {
            let op = self.pool.op(value);
            let mut depth = op
                .operands()
                .filter_map(|operand| depths.get(&operand).copied())
                .max()
                .unwrap_or(0);
            if let Op::Call(function @ (Function::Sin | Function::Cos), angle) = op {
                depth += 1;
                waves.entry(depth).or_default().insert((angle, function), value);
            }
            depths.insert(value, depth);
        }
        let (mut order, mut placed) = (Vec::new(), FxHashSet::default());
        for wave in waves.into_values() {
            let angles: Vec<_> = wave.keys().map(|&(angle, _)| angle).collect();
            let needed =
                self.pool.reach(&angles, |value| is_computed(value) && !placed.contains(&value));
            order.extend(
                needed.into_iter().chain(wave.into_values()).filter(|&value| placed.insert(value)),
            );
        }
        order.extend(all.into_iter().filter(|value| !placed.contains(value)));
        order
    }

    fn name(&self, value: Value) -> Option<String> {
        match (self.names.get(&value), self.pool.op(value)) {
            (_, Op::Number(_)) => None,
            (Some(name), _) => Some(name.clone()),
            (None, Op::Call(function, a)) => {
                Some(format!("{}({})", function.name(), self.names.get(&a)?))
            }
            _ => None,
        }
    }
}

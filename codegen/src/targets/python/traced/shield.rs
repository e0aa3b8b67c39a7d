//! Keeps a branch that is not taken out of a library's gradients.
//!
//! Reverse-mode differentiation hands such a branch a 0, which an undefined derivative there turns into
//! NaN: `if(x > 0, sqrt(x), 0)` has no gradient at x = -1. The cure is a second selection where a value
//! enters the branch, which drops that NaN. Branches share values, so we work out when the results need
//! each one, and select wherever a value goes to an operation that is needed less often.

use eulagrange_program::{Op, Relation, Tape, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rewrite::{Copies, Draft, singularities};

/// A comparison, and whether it holds.
type Test = (Relation, [Value; 2], bool);

/// When a value is needed, by the places of earlier such conditions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Always,
    Within(usize, Test),
    Either(usize, usize),
}

const ALWAYS: usize = 0;

struct Needs {
    all: Vec<Need>,
    places: FxHashMap<Need, usize>,
    singular: FxHashSet<[Value; 2]>,
}

impl Needs {
    fn place(&mut self, need: Need) -> usize {
        *self.places.entry(need).or_insert_with(|| {
            self.all.push(need);
            self.all.len() - 1
        })
    }

    fn either(&mut self, a: usize, b: usize) -> usize {
        match (self.all[a], self.all[b]) {
            _ if self.implies(a, b) => b,
            _ if self.implies(b, a) => a,
            (Need::Within(outer, (how, pair, holds)), other)
                if other == Need::Within(outer, (how, pair, !holds)) =>
            {
                outer
            }
            _ => self.place(Need::Either(a, b)),
        }
    }

    /// True only if it does, but not whenever it does.
    fn implies(&self, a: usize, b: usize) -> bool {
        a == b
            || b == ALWAYS
            || matches!(self.all[b], Need::Either(one, other) if a == one || a == other)
            || matches!(self.all[a], Need::Within(outer, _) if self.implies(outer, b))
    }

    /// The operands that pass a derivative to `op`, and when they do, if `op` itself is needed so.
    fn operands(&mut self, op: Op, need: usize) -> Vec<(Value, usize)> {
        match op {
            // A singular solve spoils every result anyway.
            Op::Select(Relation::Equal, [a, b, then, otherwise])
                if self.singular.contains(&[a, b]) =>
            {
                vec![(then, need), (otherwise, need)]
            }
            Op::Select(how, [a, b, then, otherwise]) => [(then, true), (otherwise, false)]
                .map(|(value, holds)| (value, self.place(Need::Within(need, (how, [a, b], holds)))))
                .into(),
            _ => op.operands().map(|value| (value, need)).collect(),
        }
    }

    /// When the results need each value of `tape`, unless it only serves comparisons.
    fn of_values(&mut self, tape: &Tape) -> Vec<Option<usize>> {
        // What is read has other uses beyond the tape.
        let read = |op: &Op| matches!(op, Op::Read(..)).then_some(ALWAYS);
        let mut needs = Vec::from_iter(tape.ops.iter().map(read));
        tape.results.iter().for_each(|result| needs[result.0 as usize] = Some(ALWAYS));
        for (place, &op) in tape.ops.iter().enumerate().rev() {
            let Some(need) = needs[place] else { continue };
            for (operand, need) in self.operands(op, need) {
                let known = &mut needs[operand.0 as usize];
                *known = Some(known.map_or(need, |known| self.either(known, need)));
            }
        }
        needs
    }

    /// For each need, a test of the draft's values that tells whether it is met.
    fn tests(&self, draft: &mut Draft, plain: &Copies) -> Vec<Test> {
        let [no, yes] = [0.0, 1.0].map(|number| draft.add(Op::Number(number)));
        let mut tests = Vec::new();
        for &need in &self.all {
            let flag = match need {
                Need::Always => yes,
                Need::Within(outer, (how, pair, holds)) => {
                    let own = (how, pair.map(|value| plain.of(value)), holds);
                    if outer == ALWAYS {
                        tests.push(own);
                        continue;
                    }
                    let inner = select(draft, own, yes, no);
                    select(draft, tests[outer], inner, no)
                }
                Need::Either(one, other) => {
                    let other = select(draft, tests[other], yes, no);
                    select(draft, tests[one], yes, other)
                }
            };
            tests.push((Relation::Less, [no, flag], true));
        }
        tests
    }
}

fn select(draft: &mut Draft, (how, [a, b], holds): Test, met: Value, unmet: Value) -> Value {
    draft.add(Op::Select(how, if holds { [a, b, met, unmet] } else { [a, b, unmet, met] }))
}

/// A tape with the same results as `tape`, which has no fallback.
pub fn shielded(tape: &Tape) -> Tape {
    let mut needs = Needs {
        all: vec![Need::Always],
        places: FxHashMap::default(),
        singular: singularities(tape),
    };
    let of_value = needs.of_values(tape);
    // Comparisons keep their own copy of what they read, as the shields depend on them.
    let mut draft = Draft::default();
    let plain = draft.follow(tape, |draft, value, copies| draft.add(copies.op(tape.op(value))));
    let (tests, harmless) = (needs.tests(&mut draft, &plain), draft.add(Op::Number(1.0)));

    let copies = draft.follow(tape, |draft, value, copies| {
        let (op, Some(need)) = (tape.op(value), of_value[value.0 as usize]) else {
            return plain.of(value);
        };
        let mut passed = FxHashMap::default();
        for (operand, when) in needs.operands(op, need) {
            let enters = need != ALWAYS
                && of_value[operand.0 as usize] != Some(when)
                && !matches!(tape.op(operand), Op::Number(_));
            let copy = copies.of(operand);
            passed.insert(
                operand,
                if enters { select(draft, tests[need], copy, harmless) } else { copy },
            );
        }
        draft.add(match op {
            Op::Select(how, [a, b, then, otherwise]) => {
                Op::Select(how, [plain.of(a), plain.of(b), passed[&then], passed[&otherwise]])
            }
            _ => op.map(|operand| passed[&operand]),
        })
    });
    draft.finish(&tape.results, &copies)
}

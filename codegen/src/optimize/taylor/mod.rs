//! From the right-hand side to the recurrence of its Taylor series, for the runtime's Taylor method.
//!
//! The k-th term of each value is linear in the k-th terms of its operands, but for inner sums, which
//! the runtime takes. So one routine serves every k > 0. To it the values at the start are constants,
//! and the optimizer hoists them as it does parameters: the leading routine is its setup.

mod functions;
mod sentinels;
mod series;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::schedule::Scheduler;
use crate::program::{Layout, Op, Program, Recurrence, Role, Routine, Source, Tape, Value};
use series::{Expansion, Series};

/// Adds [`Role::LeadingTerms`], [`Role::NextTerms`] and their [shape](Program::recurrence).
pub fn add_recurrence(program: &mut Program) {
    let n = program.coordinates.len();
    let (mut expansion, mut names) = (Expansion::new(2 * n), FxHashMap::default());
    let mut run = |role, inputs: &[Series]| {
        let tape = &program.routines[&role].tape;
        let all = expansion.tape(tape, inputs);
        for (value, name) in &tape.names {
            let Series { start, term } = all[value.0 as usize];
            let term = term.filter(|term| !term.negative).map(|term| term.value);
            for value in term.into_iter().chain([start]) {
                names.entry(value).or_insert_with(|| name.clone());
            }
        }
        tape.results.iter().map(|result| all[result.0 as usize]).collect::<Vec<_>>()
    };
    let inputs = run(Role::DefaultInputs, &[]);
    let accelerations = run(Role::Rhs, &inputs).split_off(n);
    let starts: Vec<_> = accelerations.iter().map(|series| series.start).collect();
    let terms: Vec<_> = accelerations.iter().map(|series| expansion.value(series.term)).collect();

    let sentinels = expansion.sentinels();
    let sums = live_sums(&expansion, &[&terms[..], &sentinels].concat());
    let mut series: Vec<_> = (0..2 * n).map(|i| expansion.state(i).value).collect();
    series.extend(&sentinels);
    let mut places: FxHashMap<_, _> = series.iter().copied().zip(0..).collect();
    let mut place = |term| {
        *places.entry(term).or_insert_with(|| {
            series.push(term);
            series.len() - 1
        })
    };
    let products = sums.iter().map(|sum| expansion.sums[sum].map(&mut place)).collect();

    let own = series.len() - 2 * n;
    let results = [&series[2 * n..], &terms].concat();
    let scheduler = Scheduler::new(&expansion.pool, &names, &[&results], Source::Leading);
    let next = close_gaps(scheduler.routine(&results), &sums, Expansion::first_sum(2 * n));
    let leading = scheduler.setup(&starts);
    let (kept, sentinels) = (leading.results.len() - n, sentinels.len());
    program.recurrence = Some(Recurrence { kept, series: own, sentinels, products });
    for (role, tape) in [(Role::LeadingTerms, leading), (Role::NextTerms, next)] {
        program.routines.insert(role, Routine { tape, layout: Layout::List });
    }
}

/// The inner sums that `terms` need, or the factors of those do, by their index among what is known.
fn live_sums(expansion: &Expansion, terms: &[Value]) -> BTreeSet<u32> {
    let (mut live, mut seen, mut work) = (BTreeSet::new(), BTreeSet::new(), terms.to_vec());
    while let Some(value) = work.pop() {
        match expansion.pool.op(value) {
            _ if !seen.insert(value) => {}
            Op::Read(Source::Known, index) if expansion.sums.contains_key(&index) => {
                live.insert(index);
                work.extend(expansion.sums[&index]);
            }
            op => work.extend(op.operands()),
        }
    }
    live
}

/// Numbers the `live` sums from `first` on.
fn close_gaps(mut tape: Tape, live: &BTreeSet<u32>, first: u32) -> Tape {
    let moved: BTreeMap<_, _> = live.iter().zip(first..).collect();
    for op in &mut tape.ops {
        if let Op::Read(Source::Known, index) = op {
            *index = moved.get(index).copied().unwrap_or(*index);
        }
    }
    tape
}

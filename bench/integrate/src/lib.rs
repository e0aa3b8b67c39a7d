//! Our integrators on the checked-in generated code, as functions that the benchmark calls.

use std::hint::black_box;
use std::slice;

use eulagrange_generated::{arc4, groove, wheel};
use eulagrange_runtime::{
    Batched, LANES, Lanes, Method, Recurrence, Report, Rows, Simulation, System,
};

/// The groove without its requirements, which the peers do not check either.
struct Groove(groove::Model);

impl Groove {
    fn new() -> Self {
        Self(groove::Model::new(&black_box(groove::Params::default())))
    }
}

impl System for Groove {
    #[inline]
    fn coordinates(&self) -> usize {
        groove::NQ
    }

    #[inline(always)]
    fn rhs(&self, t: f64, x: &[f64], u: &[f64], rates: &mut [f64]) {
        System::rhs(&self.0, t, x, u, rates);
    }

    #[inline(always)]
    fn recurrence(&self) -> Option<Recurrence<'_>> {
        self.0.recurrence()
    }

    #[inline(always)]
    fn leading_terms(&self, t: f64, x: &[f64], leading: &mut [f64]) {
        self.0.leading_terms(t, x, leading);
    }

    #[inline(always)]
    fn next_terms(&self, leading: &[f64], known: &[f64], next: &mut [f64]) {
        self.0.next_terms(leading, known, next);
    }
}

impl Batched for Groove {
    type Pack = <groove::Model as Batched>::Pack;

    fn pack(systems: [&Self; LANES]) -> Self::Pack {
        groove::Model::pack(systems.map(|system| &system.0))
    }

    #[inline(always)]
    fn lane_rhs(pack: &Self::Pack, t: Lanes, x: &[Lanes], rates: &mut [Lanes]) {
        groove::Model::lane_rhs(pack, t, x, rates);
    }

    #[inline(always)]
    fn lane_leading_terms(pack: &Self::Pack, t: Lanes, x: &[Lanes], leading: &mut [Lanes]) {
        groove::Model::lane_leading_terms(pack, t, x, leading);
    }

    #[inline(always)]
    fn lane_next_terms(pack: &Self::Pack, leading: &[Lanes], known: &[Lanes], next: &mut [Lanes]) {
        groove::Model::lane_next_terms(pack, leading, known, next);
    }
}

fn adaptive(taylor: bool, tolerance: f64, until: f64) -> Simulation {
    let method = if taylor { Method::Taylor { tolerance } } else { Method::Dop853 { tolerance } };
    Simulation::until(until).method(method).rows(Rows::Ends)
}

fn end(report: Report) -> Vec<f64> {
    report.outcome.expect("the run failed");
    report.x
}

/// Replaces each start by its final state, one at a time.
///
/// # Safety
/// `states` must point to `count` states.
#[unsafe(no_mangle)]
unsafe extern "C" fn groove_scalar(
    taylor: bool,
    tolerance: f64,
    until: f64,
    states: *mut [f64; 4],
    count: usize,
) {
    for state in unsafe { slice::from_raw_parts_mut(states, count) } {
        let simulation = adaptive(taylor, tolerance, until).starting_at(0.0, state);
        state.copy_from_slice(&end(simulation.run(&Groove::new(), &mut ())));
    }
}

/// Replaces each start by its final state, on the SIMD lanes of one core.
///
/// # Safety
/// `states` must point to `count` states.
#[unsafe(no_mangle)]
unsafe extern "C" fn groove_batch(
    taylor: bool,
    tolerance: f64,
    until: f64,
    states: *mut [f64; 4],
    count: usize,
) {
    let states = unsafe { slice::from_raw_parts_mut(states, count) };
    let reports =
        adaptive(taylor, tolerance, until).batch(count, 1, |i| (Groove::new(), states[i]));
    for (state, report) in states.iter_mut().zip(reports) {
        state.copy_from_slice(&end(report));
    }
}

/// The run that `eulagrange simulate` makes, by `rk4` with a step or else by default, and its first
/// coordinate at the end.
fn simulate(system: &impl System, step: f64, until: f64) -> f64 {
    let method = if step > 0.0 { Method::Rk4 { step } } else { Method::default() };
    let simulation = Simulation::until(until).method(method).rows(Rows::Every(until));
    end(simulation.audit(true).run(black_box(system), &mut ()))[0]
}

macro_rules! simulations {
    ($($function:ident: $model:ident),*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $function(step: f64, until: f64) -> f64 {
            simulate(&$model::Model::new(&$model::Params::default()), step, until)
        }
    )*};
}
simulations!(simulate_wheel: wheel, simulate_groove: groove, simulate_arc4: arc4);

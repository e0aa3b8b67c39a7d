//! Dormand and Prince's explicit Runge–Kutta method of order 8, with error estimates of orders 5
//! and 3 and dense output of order 7.

mod control;
pub mod stages;
mod table;

use super::{Attempt, Breakdown, Stalls, Step, Stepper, Weights};
use crate::System;
use crate::motion::{Motion, Rates};
pub use control::Control;
use stages::{stage, try_step};
pub use table::END;
use table::{A, DENSE};

pub struct Dop853<'a, S: ?Sized> {
    motion: Motion<'a, S>,
    tolerance: f64,
    control: Control,
    stalls: Stalls,
    /// The coordinate at which the last refused trial met NaN.
    not_finite: Option<usize>,
    /// The rates at all 16 stages.
    k: Vec<f64>,
    /// The terms of dense output for each entry of the state, once they were needed in this step.
    dense: Vec<[f64; 7]>,
    evaluations: u64,
}

impl<'a, S: System + ?Sized> Dop853<'a, S> {
    pub fn new(system: &'a S, tolerance: f64, start: &Step, until: f64) -> Self {
        let n = start.x1.len();
        Self {
            motion: Motion::new(system),
            tolerance,
            control: Control::new(start, until),
            stalls: Stalls::new(until - start.t1),
            not_finite: None,
            k: vec![0.0; 16 * n],
            dense: Vec::with_capacity(n),
            evaluations: 0,
        }
    }

    /// Blames NaN for a step that was not taken, where it is to blame.
    #[cold]
    fn blame(&mut self, step: &Step, error: f64, attempt: Attempt) -> Attempt {
        if error > 1.0 || error.is_nan() {
            let n = step.x0.len();
            let mut stages = self.k[..END * n].chunks(n).chain([&step.rates1[..]]);
            self.not_finite = stages.find_map(super::not_finite);
        }
        match self.not_finite {
            Some(i) if attempt != Attempt::Refused || self.stalls.too_many(step.t1 - step.t0) => {
                Attempt::Failed(Breakdown::NotFinite(i))
            }
            _ => attempt,
        }
    }

    fn prepare_dense_output(&mut self, step: &Step, x: &mut [f64]) {
        let n = 2 * self.motion.system.coordinates();
        let (h, x0, k) = (step.t1 - step.t0, &step.x0[..n], &mut self.k[..16 * n]);
        k[END * n..][..n].copy_from_slice(&step.rates1);
        stage::<13, f64>(&mut self.motion, (step.t0, h), x0, k, x);
        stage::<14, f64>(&mut self.motion, (step.t0, h), x0, k, x);
        stage::<15, f64>(&mut self.motion, (step.t0, h), x0, k, x);
        self.evaluations += 3;
        self.dense.resize(n, [0.0; 7]);
        for i in 0..n / 2 {
            let rows = [
                const { &Weights::new(&DENSE[0], &A) }.difference(h, k, n, i),
                const { &Weights::new(&DENSE[1], &A) }.difference(h, k, n, i),
                const { &Weights::new(&DENSE[2], &A) }.difference(h, k, n, i),
                const { &Weights::new(&DENSE[3], &A) }.difference(h, k, n, i),
            ];
            for (half, i) in [i, n / 2 + i].into_iter().enumerate() {
                let high = rows.map(|row| h * row[half]);
                // These stages may leave the domain of a step that did not; the cubic is left.
                let high = if high[0].is_finite() { high } else { [0.0; 4] };
                self.dense[i] = dense_terms(step.x1[i] - x0[i], h * k[i], h * k[END * n + i], high);
            }
        }
    }
}

/// Tries the step, and returns its squared error. The slices are arguments of a function of their
/// own so that the compiler knows them apart, and keeps the stages in registers.
#[inline(never)]
fn trial<S: System + ?Sized>(
    motion: &mut Motion<S>,
    (t0, t1, tolerance): (f64, f64, f64),
    x0: &[f64],
    rates0: &[f64],
    k: &mut [f64],
    x1: &mut [f64],
    rates1: &mut [f64],
) -> f64 {
    unrolled!(motion.system, |n| {
        k[..n].copy_from_slice(&rates0[..n]);
        let error = try_step(motion, (t0, t1 - t0), tolerance, &x0[..n], k, x1);
        motion.rates(t1, &x1[..n], &mut rates1[..n]);
        if rates1[..n].iter().all(|rate| rate.is_finite()) { error } else { f64::NAN }
    })
}

impl<S: System + ?Sized> Stepper for Dop853<'_, S> {
    fn attempt(&mut self, step: &mut Step, limit: f64) -> Attempt {
        step.t1 = self.control.end(step.t0, limit);
        let Step { t0, t1, x0, rates0, x1, rates1, .. } = step;
        let error = trial(
            &mut self.motion,
            (*t0, *t1, self.tolerance),
            x0,
            rates0,
            &mut self.k,
            x1,
            rates1,
        );
        self.evaluations += END as u64;
        self.dense.clear();
        match self.control.judge(step.t0, step.t1, limit, error) {
            Attempt::Taken => Attempt::Taken,
            attempt => self.blame(step, error, attempt),
        }
    }

    fn interpolate(&mut self, step: &Step, t: f64, x: &mut [f64]) {
        if self.dense.is_empty() {
            self.prepare_dense_output(step, x);
        }
        let s = (t - step.t0) / (step.t1 - step.t0);
        for ((x, x0), terms) in x.iter_mut().zip(&step.x0).zip(&self.dense) {
            *x = x0 + dense_value(terms, s);
        }
    }

    fn evaluations(&self) -> u64 {
        self.evaluations
    }
}

/// The terms of dense output, from the change over the step, the slopes at its ends times its
/// length, and the four highest terms.
#[inline]
fn dense_terms(change: f64, slope0: f64, slope1: f64, [a, b, c, d]: [f64; 4]) -> [f64; 7] {
    [change, slope0 - change, 2.0 * change - slope0 - slope1, a, b, c, d]
}

/// The change up to fraction `s` of the step.
#[inline]
fn dense_value(d: &[f64; 7], s: f64) -> f64 {
    let r = 1.0 - s;
    let both = s * r;
    s * (d[0] + r * d[1] + both * (d[2] + r * d[3] + both * (d[4] + r * d[5] + both * d[6])))
}

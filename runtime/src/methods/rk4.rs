//! The classical Runge–Kutta method.

use super::{Attempt, Breakdown, Step, Stepper, not_finite};
use crate::System;
use crate::grid::Grid;
use crate::motion::{Motion, Rates};

pub struct Rk4<'a, S: ?Sized> {
    motion: Motion<'a, S>,
    grid: Grid,
    /// The weighted sum of the stages so far.
    sum: Vec<f64>,
    evaluations: u64,
}

impl<'a, S: System + ?Sized> Rk4<'a, S> {
    pub fn new(system: &'a S, grid: Grid) -> Self {
        let sum = vec![0.0; 2 * system.coordinates()];
        Self { motion: Motion::new(system), grid, sum, evaluations: 0 }
    }
}

impl<S: System + ?Sized> Stepper for Rk4<'_, S> {
    fn attempt(&mut self, step: &mut Step, limit: f64) -> Attempt {
        step.t1 = self.grid.after(step.t0).min(limit);
        let (n, h) = (2 * self.motion.system.coordinates(), step.t1 - step.t0);
        let (x0, x, k, sum) =
            (&step.x0[..n], &mut step.x1[..n], &mut step.rates1[..n], &mut self.sum[..n]);
        k.copy_from_slice(&step.rates0);
        sum.copy_from_slice(k);
        for (node, weight) in [(0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
            (0..n).for_each(|i| x[i] = x0[i] + node * h * k[i]);
            self.motion.rates(step.t0 + node * h, x, k);
            (0..n).for_each(|i| sum[i] += weight * k[i]);
        }
        (0..n).for_each(|i| x[i] = x0[i] + h / 6.0 * sum[i]);
        self.motion.rates(step.t1, x, k);
        self.evaluations += 4;
        match not_finite(x).or(not_finite(k)) {
            None => Attempt::Taken,
            Some(_) => Attempt::Failed(Breakdown::TooLarge),
        }
    }

    fn evaluations(&self) -> u64 {
        self.evaluations
    }
}

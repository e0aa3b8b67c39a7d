//! The rows of an explicit Runge–Kutta method, in Nyström's form.
//!
//! A stage's velocities are sums of earlier accelerations, so its coordinates are too, and they do not
//! need the newest. The processor can then start on a stage's sines before the last stage is done.

use std::sync::atomic::{Ordering, compiler_fence};

use super::Number;

/// The most stages that a method may have.
const STAGES: usize = 16;

/// A weighted sum of the stages' accelerations, without the terms that vanish.
struct Sum {
    terms: [(usize, f64); STAGES],
    count: usize,
}

impl Sum {
    const fn new(weights: &[f64]) -> Self {
        let (mut sum, mut stage) = (Self { terms: [(0, 0.0); STAGES], count: 0 }, 0);
        while stage < weights.len() {
            // Less than this is what rounding leaves of a zero.
            if weights[stage].abs() > 1e-12 {
                sum.terms[sum.count] = (stage, weights[stage]);
                sum.count += 1;
            }
            stage += 1;
        }
        sum
    }

    /// The sum of the first `count` terms, of which there is at least one.
    #[inline(always)]
    fn first<T: Number>(&self, count: usize, k: &[T], n: usize, i: usize) -> T {
        let mut sum = T::from(self.terms[0].1) * k[self.terms[0].0 * n + i];
        for j in 1..count {
            sum = T::from(self.terms[j].1).times_plus(k[self.terms[j].0 * n + i], sum);
        }
        sum
    }

    /// `start + scale · sum`. The newest term comes last, since all else is ready before it.
    #[inline(always)]
    fn onto<T: Number>(&self, start: T, scale: T, k: &[T], n: usize, i: usize) -> T {
        let known = match self.count {
            0 => return start,
            1 => start,
            count => scale.times_plus(self.first(count - 1, k, n, i), start),
        };
        let (stage, weight) = self.terms[self.count - 1];
        (scale * T::from(weight)).times_plus(k[stage * n + i], known)
    }
}

/// Weights of the stages' rates. Its methods take those as `k`, one whole state's after another, and
/// unroll where the weights are a constant.
pub struct Weights {
    of_coordinates: Sum,
    of_velocities: Sum,
}

impl Weights {
    /// These `weights`, in a method whose stages have the weights `stages`.
    pub const fn new(weights: &[f64], stages: &[&[f64]]) -> Self {
        let (mut twice, mut stage) = ([0.0; STAGES], 0);
        while stage < weights.len() {
            let mut earlier = 0;
            while earlier < stage {
                twice[earlier] += weights[stage] * stages[stage][earlier];
                earlier += 1;
            }
            stage += 1;
        }
        Self { of_coordinates: Sum::new(&twice), of_velocities: Sum::new(weights) }
    }

    /// `x = x0 + h · Σ weight · rates`, for weights whose sum is `node`.
    #[inline(always)]
    pub fn advance<T: Number>(&self, node: f64, h: T, x0: &[T], k: &[T], x: &mut [T]) {
        let (n, half) = (x0.len(), x0.len() / 2);
        for (i, j) in (0..half).zip(half..n) {
            let coasted = (h * T::from(node)).times_plus(x0[j], x0[i]);
            x[i] = self.of_coordinates.onto(coasted, h * h, k, n, j);
        }
        // This emits nothing. It keeps the last coordinate out of a vector with the first velocity,
        // where it would wait for the newest stage after all.
        if half % 2 == 1 {
            compiler_fence(Ordering::SeqCst);
        }
        for j in half..n {
            x[j] = self.of_velocities.onto(x0[j], h, k, n, j);
        }
    }

    /// `Σ weight · rates` for coordinate `i` and its velocity, in a state of `n` numbers, for weights
    /// whose sum is 0.
    #[inline(always)]
    pub fn difference<T: Number>(&self, h: T, k: &[T], n: usize, i: usize) -> [T; 2] {
        let (coordinate, velocity, j) = (&self.of_coordinates, &self.of_velocities, n / 2 + i);
        [h * coordinate.first(coordinate.count, k, n, j), velocity.first(velocity.count, k, n, j)]
    }
}

//! The two ends of a step.

use super::Number;

/// The time, the state and its rates at both ends of a step, in one trajectory or in lanes of them.
#[derive(Clone)]
pub struct Step<T = f64> {
    pub t0: T,
    pub t1: T,
    pub x0: Vec<T>,
    pub x1: Vec<T>,
    pub rates0: Vec<T>,
    pub rates1: Vec<T>,
    /// Into how many pieces to cut it, for a few samples of each to show what happens in it. Its
    /// quintics say nothing unless there is only one.
    pub pieces: u32,
}

impl<T: Number> Step<T> {
    /// A step of no length.
    pub fn at(t: T, x: Vec<T>, rates: Vec<T>) -> Self {
        Self { t0: t, t1: t, x0: x.clone(), x1: x, rates0: rates.clone(), rates1: rates, pieces: 1 }
    }

    /// Makes the end the start of the next step.
    #[inline]
    pub fn turn(&mut self) {
        self.t0 = self.t1;
        std::mem::swap(&mut self.x0, &mut self.x1);
        std::mem::swap(&mut self.rates0, &mut self.rates1);
    }

    /// The start and the end of one of its [pieces](Self::pieces).
    #[inline(always)]
    pub fn piece(&self, piece: u32) -> (T, T) {
        (self.boundary(piece), self.boundary(piece + 1))
    }

    #[inline(always)]
    fn boundary(&self, pieces: u32) -> T {
        match pieces {
            0 => self.t0,
            _ if pieces == self.pieces => self.t1,
            _ => {
                self.t0 + (self.t1 - self.t0) * T::from(f64::from(pieces) / f64::from(self.pieces))
            }
        }
    }

    /// [`hermite`](Step::hermite), of the trajectories that `pick` chooses.
    #[inline(always)]
    pub fn hermite_of<U: Number>(&self, pick: impl Fn(&T) -> U, t: U, x: &mut [U]) {
        let c = U::from;
        let (n, h) = (x.len() / 2, pick(&self.t1) - pick(&self.t0));
        let per_time = c(1.0) / h;
        let s = (t - pick(&self.t0)) * per_time;
        let (r, s2) = (c(1.0) - s, s * s);
        // The weights of the terms in a velocity, and their integrals for a coordinate.
        let shape =
            [s2 * (c(3.0) - c(2.0) * s), s * r * r, s2 * (s - c(1.0)), c(30.0) * s2 * r * r];
        let area = [
            s2 * s * (c(1.0) - c(0.5) * s),
            s2 * (c(0.5) - s * (c(2.0 / 3.0) - c(0.25) * s)),
            s2 * s * (c(0.25) * s - c(1.0 / 3.0)),
            s2 * s * (c(10.0) - s * (c(15.0) - c(6.0) * s)),
        ];
        let (x0, x1) = (&self.x0[..2 * n], &self.x1[..2 * n]);
        let (a0, a1) = (&self.rates0[n..2 * n], &self.rates1[n..2 * n]);
        for i in 0..n {
            let (q0, v0, v1) = (pick(&x0[i]), pick(&x0[n + i]), pick(&x1[n + i]));
            let (gain0, gain1) = (h * pick(&a0[i]), h * pick(&a1[i]));
            let rest =
                pick(&x1[i]) - q0 - h * (c(0.5) * (v0 + v1) + (gain0 - gain1) * c(1.0 / 12.0));
            // Rounding of the coordinates, divided by a short step, would swamp the velocities.
            let unless_noise = |rest: f64, q: f64| {
                if rest.abs() > 2.0 * f64::EPSILON * q.abs() { rest } else { 0.0 }
            };
            let terms = [v1 - v0, gain0, gain1, rest.zip(q0, unless_noise) * per_time];
            x[i] = q0 + h * (s * v0 + weighted(area, terms));
            x[n + i] = v0 + weighted(shape, terms);
        }
    }
}

#[inline(always)]
fn weighted<T: Number>(w: [T; 4], terms: [T; 4]) -> T {
    w[0] * terms[0] + w[1] * terms[1] + (w[2] * terms[2] + w[3] * terms[3])
}

impl Step {
    #[inline]
    fn coordinates(&self) -> usize {
        self.x0.len() / 2
    }

    /// Ends the step at `t`, as if the accelerations stayed what they are at its start.
    pub fn coast(&mut self, t: f64) {
        let (n, h) = (self.coordinates(), t - self.t0);
        (self.t1, self.pieces) = (t, 1);
        for i in 0..n {
            let gain = h * self.rates0[n + i];
            self.x1[i] = self.x0[i] + h * (self.x0[n + i] + 0.5 * gain);
            self.x1[n + i] = self.x0[n + i] + gain;
        }
    }

    /// Whether coordinate `i` certainly does not turn back on its quintic: the Bernstein coefficients
    /// of its velocity all have one sign.
    #[inline(always)]
    pub fn is_monotonic(&self, i: usize) -> bool {
        let (j, h) = (self.coordinates() + i, self.t1 - self.t0);
        let (first, last) = (h * self.x0[j], h * self.x1[j]);
        let (second, fourth) =
            (first + 0.25 * h * h * self.rates0[j], last - 0.25 * h * h * self.rates1[j]);
        let third = 5.0 * (self.x1[i] - self.x0[i]) - (first + second) - (fourth + last);
        let slopes = [first, second, third, fourth, last];
        slopes.iter().all(|&slope| slope >= 0.0) || slopes.iter().all(|&slope| slope <= 0.0)
    }

    /// The integral of coordinate `i` along its quintic.
    #[inline]
    pub fn integral(&self, i: usize) -> f64 {
        let (j, h) = (self.coordinates() + i, self.t1 - self.t0);
        let bend =
            0.1 * (self.x0[j] - self.x1[j]) + h * (1.0 / 120.0) * (self.rates0[j] + self.rates1[j]);
        h * (0.5 * (self.x0[i] + self.x1[i]) + h * bend)
    }

    /// The state at `t` on the quintics that have the coordinates, velocities and accelerations of
    /// both ends.
    #[inline]
    pub fn hermite(&self, t: f64, x: &mut [f64]) {
        unrolled!(self, |n| { self.hermite_of(|&only| only, t, &mut x[..n]) })
    }
}

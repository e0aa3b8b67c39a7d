//! The two ends of a step.

/// The time, the state and its rates at both ends of a step.
#[derive(Clone)]
pub struct Step {
    pub t0: f64,
    pub t1: f64,
    pub x0: Vec<f64>,
    pub x1: Vec<f64>,
    pub rates0: Vec<f64>,
    pub rates1: Vec<f64>,
    /// Into how many pieces to cut it, for a few samples of each to show what happens in it. Its
    /// quintics say nothing unless there is only one.
    pub pieces: u32,
}

impl Step {
    /// A step of no length.
    pub fn at(t: f64, x: Vec<f64>, rates: Vec<f64>) -> Self {
        Self { t0: t, t1: t, x0: x.clone(), x1: x, rates0: rates.clone(), rates1: rates, pieces: 1 }
    }

    /// Makes the end the start of the next step.
    #[inline]
    pub fn turn(&mut self) {
        self.t0 = self.t1;
        std::mem::swap(&mut self.x0, &mut self.x1);
        std::mem::swap(&mut self.rates0, &mut self.rates1);
    }

    /// The length of a [piece](Self::pieces).
    #[inline]
    pub fn piece(&self) -> f64 {
        (self.t1 - self.t0) / f64::from(self.pieces)
    }

    /// Ends the step at `t`, as if the accelerations stayed what they are at its start.
    pub fn coast(&mut self, t: f64) {
        let (n, h) = (self.x0.len() / 2, t - self.t0);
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
        let (j, h) = (self.x0.len() / 2 + i, self.t1 - self.t0);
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
        let (j, h) = (self.x0.len() / 2 + i, self.t1 - self.t0);
        let bend =
            0.1 * (self.x0[j] - self.x1[j]) + h * (1.0 / 120.0) * (self.rates0[j] + self.rates1[j]);
        h * (0.5 * (self.x0[i] + self.x1[i]) + h * bend)
    }

    /// The state at `t` on the quintics that have the coordinates, velocities and accelerations of
    /// both ends.
    #[inline]
    pub fn hermite(&self, t: f64, x: &mut [f64]) {
        let (n, h) = (x.len() / 2, self.t1 - self.t0);
        let per_time = 1.0 / h;
        let s = (t - self.t0) * per_time;
        let (r, s2) = (1.0 - s, s * s);
        // The weights of the terms in a velocity, and their integrals for a coordinate.
        let shape = [s2 * (3.0 - 2.0 * s), s * r * r, -s2 * r, 30.0 * s2 * r * r];
        let area = [
            s2 * s * (1.0 - 0.5 * s),
            s2 * (0.5 - s * (2.0 / 3.0 - 0.25 * s)),
            s2 * s * (0.25 * s - 1.0 / 3.0),
            s2 * s * (10.0 - s * (15.0 - 6.0 * s)),
        ];
        let (x0, x1) = (&self.x0[..2 * n], &self.x1[..2 * n]);
        let (a0, a1) = (&self.rates0[n..2 * n], &self.rates1[n..2 * n]);
        for i in 0..n {
            let (q0, v0, v1) = (x0[i], x0[n + i], x1[n + i]);
            let (gain0, gain1) = (h * a0[i], h * a1[i]);
            let rest = x1[i] - q0 - h * (0.5 * (v0 + v1) + (gain0 - gain1) * (1.0 / 12.0));
            // Rounding of the coordinates, divided by a short step, would swamp the velocities.
            let bulge =
                if rest.abs() > 2.0 * f64::EPSILON * q0.abs() { rest * per_time } else { 0.0 };
            let sum = |w: [f64; 4]| w[0] * (v1 - v0) + w[1] * gain0 + (w[2] * gain1 + w[3] * bulge);
            x[i] = q0 + h * (s * v0 + sum(area));
            x[n + i] = v0 + sum(shape);
        }
    }
}

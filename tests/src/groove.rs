//! "Cylinder rolling in a vertically sprung groove": a review, and the paper that it corrects.
//! A state is `[θ, y, θ', y']`.

/// The groove's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Groove {
    /// Mass of the cylinder.
    pub m: f64,
    /// Mass of the block.
    pub M: f64,
    /// Radius of the groove.
    pub R: f64,
    /// Radius of the cylinder.
    pub r: f64,
    /// Stiffness of the spring.
    pub k: f64,
    /// Gravity.
    pub g: f64,
}

impl Groove {
    /// The paper's model 1.
    pub const MODEL_1: Self = Self { m: 0.5, M: 5.0, R: 0.3, r: 0.03, k: 100.0, g: 9.81 };
    /// The paper's model 2.
    pub const MODEL_2: Self = Self { m: 1.0, R: 3.0, r: 0.5, ..Self::MODEL_1 };
    /// The review's example of parametric resonance.
    pub const PARAMETRIC: Self = Self { R: 0.6, r: 0.1, k: 288.0, ..Self::MODEL_1 };

    /// (1) + (2).
    pub fn energy(&self, &[theta, y, dtheta, dy]: &[f64; 4]) -> f64 {
        let Self { m, M, R, r, k, g } = *self;
        let kinetic = 0.5 * (M + m) * dy * dy
            + 0.75 * m * (R - r).powi(2) * dtheta * dtheta
            + m * (R - r) * dy * dtheta * theta.sin();
        kinetic + 0.5 * k * y * y + m * g * (R - r) * (1.0 - theta.cos())
    }

    /// `[θ'', y'']` by (3) and (4).
    pub fn accelerations(&self, &[theta, y, dtheta, _]: &[f64; 4]) -> [f64; 2] {
        let Self { m, M, R, r, k, g } = *self;
        let (sin, cos) = theta.sin_cos();
        solve(
            [1.5 * (R - r), sin, g * sin],
            [m * (R - r) * sin, M + m, m * (R - r) * dtheta * dtheta * cos + k * y],
        )
    }

    /// `[θ'', y'']` by the linear equations (5).
    pub fn linear_accelerations(&self, &[theta, y, ..]: &[f64; 4]) -> [f64; 2] {
        let Self { m, M, R, r, k, g } = *self;
        solve([1.5 * (R - r), 0.0, g * theta], [0.0, M + m, k * y])
    }

    /// `[θ'', y'']` by the paper's wrong equations.
    pub fn paper_accelerations(&self, &[theta, y, dtheta, dy]: &[f64; 4]) -> [f64; 2] {
        let Self { m, M, R, r, k, g } = *self;
        let (sin, cos) = theta.sin_cos();
        let rest = m * dy * (R - r) * sin - m * dy * (R - r) * dtheta * cos + m * g * (R - r) * sin;
        solve(
            [0.5 * m * R * R + m * (R - r).powi(2), 0.0, rest],
            [m * (R - r) * sin, 2.0 * (0.5 * m + M), 2.0 * k * y],
        )
    }

    /// `[N, F_f]`.
    pub fn contact_forces(&self, x: &[f64; 4]) -> [f64; 2] {
        let Self { m, R, r, g, .. } = *self;
        let ([theta, _, dtheta, _], [ddtheta, ddy]) = (*x, self.accelerations(x));
        [m * ((g + ddy) * theta.cos() + (R - r) * dtheta * dtheta), 0.5 * m * (R - r) * ddtheta]
    }
}

/// Solves two equations `a·θ'' + b·y'' + c = 0`, each given as `[a, b, c]`.
fn solve([a, b, c]: [f64; 3], [d, e, f]: [f64; 3]) -> [f64; 2] {
    let determinant = a * e - b * d;
    [(b * f - c * e) / determinant, (c * d - a * f) / determinant]
}

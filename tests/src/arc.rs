//! "The rocking-arc pendulum, one body at a time": `M q'' + h + ∇V = 0` in four stages, with
//! `q = [θ, β, α]` as far as the stage goes.

use std::f64::consts::PI;

/// The parameters of all four stages.
#[derive(Clone, Copy, Debug)]
pub struct RockingArc {
    /// Mass of the arc.
    pub M: f64,
    /// Its outer radius.
    pub R_o: f64,
    /// Its inner radius.
    pub R_i: f64,
    /// Gravity.
    pub g: f64,
    /// Mass of the disk.
    pub m_r: f64,
    /// Its radius.
    pub r: f64,
    /// Its inertia over `m_r r²`.
    pub kappa: f64,
    /// Each of the pendulum's two masses.
    pub m_p: f64,
    /// The pendulum's length.
    pub l_p: f64,
    /// Its width.
    pub w_p: f64,
    /// Stiffness of each spring.
    pub k: f64,
    /// From the middle to each anchor on the ground.
    pub d_s: f64,
    /// Angle of the outer springs' mounts.
    pub beta_s: f64,
    /// Radius of the inner spring's mount.
    pub R_a: f64,
}

/// The terms of the equations for `N` coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Terms<const N: usize> {
    /// The mass matrix.
    pub M: [[f64; N]; N],
    /// The terms in the velocities.
    pub h: [f64; N],
    /// ∇V.
    pub gradient: [f64; N],
}

impl RockingArc {
    fn d(&self) -> f64 {
        let Self { R_o, R_i, .. } = *self;
        4.0 * (R_o.powi(3) - R_i.powi(3)) / (3.0 * PI * (R_o * R_o - R_i * R_i))
    }

    fn A_0(&self, theta: f64) -> f64 {
        let Self { M, R_o, R_i, .. } = *self;
        let I_O = M / 2.0 * (R_o * R_o + R_i * R_i);
        I_O + M * R_o * R_o - 2.0 * M * R_o * self.d() * theta.cos()
    }

    /// The arc alone.
    pub fn stage_1(&self, &[theta, dtheta]: &[f64; 2]) -> Terms<1> {
        let (Self { M, R_o, g, .. }, d) = (*self, self.d());
        Terms {
            M: [[self.A_0(theta)]],
            h: [M * R_o * d * theta.sin() * dtheta * dtheta],
            gradient: [M * g * d * theta.sin()],
        }
    }

    /// With the rolling disk.
    pub fn stage_2(&self, &[theta, beta, dtheta, dbeta]: &[f64; 4]) -> Terms<2> {
        let Self { M, R_o, R_i, g, m_r, r, kappa, .. } = *self;
        let (d, rho) = (self.d(), R_i - r);
        let A = self.A_0(theta) + m_r * R_o * R_o + kappa * m_r * R_i * R_i;
        let B = -m_r * R_o * rho * beta.cos() - kappa * m_r * R_i * rho;
        let D = (1.0 + kappa) * m_r * rho * rho;
        let h = M * R_o * d * theta.sin() * dtheta * dtheta
            + m_r * R_o * rho * beta.sin() * dbeta * dbeta;
        Terms {
            M: [[A, B], [B, D]],
            h: [h, 0.0],
            gradient: [M * g * d * theta.sin(), m_r * g * rho * beta.sin()],
        }
    }

    /// With the hinged pendulum.
    pub fn stage_3(&self, &[theta, beta, alpha, dtheta, dbeta, dalpha]: &[f64; 6]) -> Terms<3> {
        let Self { M, R_o, R_i, g, m_r, r, kappa, m_p, l_p, w_p, .. } = *self;
        let (d, rho, m) = (self.d(), R_i - r, 2.0 * m_p);
        let (mu, J) = (m_r + m, m * (l_p * l_p + 0.25 * w_p * w_p));
        let A = self.A_0(theta) + mu * R_o * R_o + kappa * m_r * R_i * R_i;
        let B = -mu * R_o * rho * beta.cos() - kappa * m_r * R_i * rho;
        let D = (mu + kappa * m_r) * rho * rho;
        let E = -m * l_p * R_o * alpha.cos();
        let F = m * l_p * rho * (beta - alpha).cos();
        Terms {
            M: [[A, B, E], [B, D, F], [E, F, J]],
            h: [
                M * R_o * d * theta.sin() * dtheta * dtheta
                    + mu * R_o * rho * beta.sin() * dbeta * dbeta
                    + m * l_p * R_o * alpha.sin() * dalpha * dalpha,
                m * l_p * rho * (beta - alpha).sin() * dalpha * dalpha,
                -m * l_p * rho * (beta - alpha).sin() * dbeta * dbeta,
            ],
            gradient: [
                M * g * d * theta.sin(),
                mu * g * rho * beta.sin(),
                m * g * l_p * alpha.sin(),
            ],
        }
    }

    /// With the springs.
    pub fn stage_4(&self, x: &[f64; 6]) -> Terms<3> {
        let Self { R_i, r, k, R_a, .. } = *self;
        let ([theta, beta, ..], rho) = (*x, R_i - r);
        let s = |angle: f64| (R_a * R_a + rho * rho - 2.0 * R_a * rho * angle.cos()).sqrt();
        let f = k * (s(beta - theta) - s(0.0)) * R_a * rho * (beta - theta).sin() / s(beta - theta);
        let (L_0, _) = self.outer_spring(1.0, 0.0);
        let springs = [1.0, -1.0].map(|side| self.outer_spring(side, theta));
        let tau = k * springs.iter().map(|(L, slope)| (L - L_0) * slope).sum::<f64>();
        let mut terms = self.stage_3(x);
        terms.gradient[0] += tau - f;
        terms.gradient[1] += f;
        terms
    }

    /// `L±` and `dL±/dθ`.
    fn outer_spring(&self, side: f64, theta: f64) -> (f64, f64) {
        let Self { R_o, d_s, beta_s, .. } = *self;
        let (along, up) = (side * R_o * beta_s.cos(), -R_o * beta_s.sin());
        let (sin, cos) = theta.sin_cos();
        let arm = [cos * along - sin * up, sin * along + cos * up];
        let spring = [-R_o * theta + arm[0] - side * d_s, R_o + arm[1]];
        let L = spring[0].hypot(spring[1]);
        (L, (spring[0] * (-R_o - arm[1]) + spring[1] * arm[0]) / L)
    }
}

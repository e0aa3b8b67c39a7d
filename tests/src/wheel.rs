//! "Dynamics equations for unbalanced wheel rolling without slipping on flat surface", Answer 1.
//! A state is `[φ, φ']`, and the torque is clockwise.

/// The wheel's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Wheel {
    /// Mass.
    pub m: f64,
    /// Radius.
    pub R: f64,
    /// From the centre to the centre of mass.
    pub c: f64,
    /// Inertia about the centre of mass.
    pub I_C: f64,
    /// Gravity.
    pub g: f64,
}

impl Wheel {
    /// φ'' by (5).
    pub fn acceleration(&self, &[phi, dphi]: &[f64; 2], tau: f64) -> f64 {
        let Self { m, R, c, I_C, g } = *self;
        -(m * c * (g + R * dphi * dphi) * phi.sin() + tau)
            / (I_C + m * (R * R + c * c - 2.0 * R * c * phi.cos()))
    }

    /// `[F, N]` by (3) and (4).
    pub fn contact_forces(&self, x: &[f64; 2], tau: f64) -> [f64; 2] {
        let Self { m, R, c, g, .. } = *self;
        let ([phi, dphi], ddphi) = (*x, self.acceleration(x, tau));
        let ddx = -R * ddphi + c * ddphi * phi.cos() - c * dphi * dphi * phi.sin();
        let ddy = c * ddphi * phi.sin() + c * dphi * dphi * phi.cos();
        [m * ddx, m * g + m * ddy]
    }
}

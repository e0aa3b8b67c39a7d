//! Mechanisms with known motions.

use eulagrange_runtime::ConstraintRow::{Holonomic, Nonholonomic};

use crate::toy::{Toy, function, scalar};

pub const G: f64 = 9.81;

/// q = cos t.
pub fn oscillator() -> Toy {
    Toy::line([1.0, 0.0], |_, q, _| -q)
}

/// Nonlinear and time-dependent, with q = exp(sin t).
pub fn driven() -> Toy {
    Toy::line([1.0, 1.0], |t, q, v| v * v / q - q * t.sin())
}

/// An orbit of period 2π and eccentricity `e` in polar coordinates, from its nearest point.
pub fn kepler(e: f64) -> Toy {
    let pull = |x: &[f64]| x[0] * x[3] * x[3] - 1.0 / (x[0] * x[0]);
    Toy {
        start: vec![1.0 - e, 0.0, 0.0, (1.0 - e * e).sqrt() / (1.0 - e).powi(2)],
        accelerations: function(move |_, x, a| {
            a.copy_from_slice(&[pull(x), -2.0 * x[2] * x[3] / x[0]])
        }),
        mass: function(|_, x, m| m.copy_from_slice(&[1.0, 0.0, 0.0, x[0] * x[0]])),
        momenta: function(|_, x, p| p.copy_from_slice(&[x[2], x[0] * x[0] * x[3]])),
        momentum_rates: function(move |_, x, f| f.copy_from_slice(&[pull(x), 0.0])),
        cyclic: vec![1],
        energy: scalar(|_, x| (x[2].powi(2) + (x[0] * x[3]).powi(2)) / 2.0 - 1.0 / x[0]),
        ..Toy::default()
    }
}

/// A pendulum of unit length in Cartesian coordinates, at rest at this angle from straight down.
pub fn rod(angle: f64) -> Toy {
    Toy {
        start: vec![angle.sin(), -angle.cos(), 0.0, 0.0],
        accelerations: function(|_, x, a| {
            let tension = (x[2] * x[2] + x[3] * x[3] - G * x[1]) / (x[0] * x[0] + x[1] * x[1]);
            a.copy_from_slice(&[-tension * x[0], -tension * x[1] - G]);
        }),
        rows: vec![Holonomic],
        constraints: function(|_, x, c| c[0] = x[0] * x[0] + x[1] * x[1] - 1.0),
        constraint_rates: function(|_, x, c| c[0] = 2.0 * (x[0] * x[2] + x[1] * x[3])),
        project: function(|_, x, onto| {
            let square = x[0] * x[0] + x[1] * x[1];
            let (out, outward) = (0.5 - 0.5 / square, (x[0] * x[2] + x[1] * x[3]) / square);
            for i in 0..2 {
                onto[i] -= out * x[i];
                onto[2 + i] -= outward * x[i];
            }
        }),
        mass: function(|_, _, m| m.copy_from_slice(&[1.0, 0.0, 0.0, 1.0])),
        energy: scalar(|_, x| (x[2] * x[2] + x[3] * x[3]) / 2.0 + G * x[1]),
        ..Toy::default()
    }
}

/// A thin disc with m = r = g = 1 that rolls upright at this speed. Its coordinates are the contact
/// point's x and y, yaw, lean and roll; its equations are Euler's, about the contact point.
pub fn disc(speed: f64) -> Toy {
    let slip = |x: &[f64]| [x[5] - x[9] * x[2].cos(), x[6] - x[9] * x[2].sin()];
    let spin = |x: &[f64]| [x[8], x[9] + x[7] * x[3].sin(), x[7] * x[3].cos()];
    Toy {
        start: vec![0.0, 0.0, 0.0, 0.0, 0.0, speed, 0.0, 0.0, 0.0, speed],
        accelerations: function(move |_, x, a| {
            let ([w1, w2, w3], (sin, cos)) = (spin(x), x[3].sin_cos());
            let frame = x[7] * sin;
            let lean = 0.8 * (sin + 1.5 * w2 * w3 - 0.25 * frame * w3);
            let yaw = 2.0 * w1 * (frame - w2) / cos;
            let roll = -w1 * w3 / 1.5 - yaw * sin - w1 * w3;
            let ((across, along), turning) = (x[2].sin_cos(), x[9] * x[7]);
            a.copy_from_slice(&[
                roll * along - turning * across,
                roll * across + turning * along,
                yaw,
                lean,
                roll,
            ]);
        }),
        rows: vec![Nonholonomic; 2],
        constraint_rates: function(move |_, x, c| c.copy_from_slice(&slip(x))),
        project: function(move |_, x, onto| (0..2).for_each(|i| onto[5 + i] -= slip(x)[i])),
        energy: scalar(move |_, x| {
            let [w1, w2, w3] = spin(x);
            (1.25 * w1 * w1 + 1.5 * w2 * w2 + 0.25 * w3 * w3) / 2.0 + x[3].cos()
        }),
        ..Toy::default()
    }
}

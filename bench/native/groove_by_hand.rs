//! The groove as a careful programmer would write it: constants hoisted, one division, and one
//! inlined sine and cosine.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

pub struct Groove {
    /// 3/2 (R − r).
    rolling: f64,
    /// m (R − r).
    moment: f64,
    total_mass: f64,
    k: f64,
    g: f64,
}

#[unsafe(no_mangle)]
pub extern "C" fn setup(&[m, block, groove, r, k, g]: &[f64; 6]) -> Box<Groove> {
    let arm = groove - r;
    Box::new(Groove { rolling: 1.5 * arm, moment: m * arm, total_mass: m + block, k, g })
}

#[unsafe(no_mangle)]
pub extern "C" fn rhs(p: &Groove, &[theta, y, theta_rate, y_rate]: &[f64; 4], out: &mut [f64; 4]) {
    let (sin, cos) = sin_cos(theta);
    let coupling = p.moment * sin;
    let swing = -p.g * sin;
    let bounce = -(p.moment * theta_rate * theta_rate).mul_add(cos, p.k * y);
    let inverse = 1.0 / coupling.mul_add(-sin, p.rolling * p.total_mass);
    let theta_acceleration = bounce.mul_add(-sin, swing * p.total_mass) * inverse;
    let y_acceleration = bounce.mul_add(p.rolling, -coupling * swing) * inverse;
    *out = [theta_rate, y_rate, theta_acceleration, y_acceleration];
}

/// The coefficients of fdlibm's minimax polynomials on [−π/4, π/4], highest power first.
const SINE: [f64; 6] = [
    1.58969099521155010221e-10,
    -2.50507602534068634195e-08,
    2.75573137070700676789e-06,
    -1.98412698298579493134e-04,
    8.33333333332248946124e-03,
    -1.66666666666666324348e-01,
];
const COSINE: [f64; 6] = [
    -1.13596475577881948265e-11,
    2.08757232129817482790e-09,
    -2.75573143513906633035e-07,
    2.48015872894767294178e-05,
    -1.38888888888741095749e-03,
    4.16666666666666019037e-02,
];

/// In the groove the angle stays within a quarter turn, so the library serves for any beyond.
#[inline(always)]
fn sin_cos(angle: f64) -> (f64, f64) {
    const REST_OF_PI_2: f64 = 6.123233995736766e-17;
    if angle.abs() < FRAC_PI_4 {
        polynomials(angle)
    } else if angle.abs() < 3.0 * FRAC_PI_4 {
        let (cos, sin) = polynomials(FRAC_PI_2 - angle.abs() + REST_OF_PI_2);
        (sin.copysign(angle), cos)
    } else {
        by_library(angle)
    }
}

#[inline(always)]
fn polynomials(x: f64) -> (f64, f64) {
    let z = x * x;
    let w = z * z;
    let estrin = |[a, b, c, d, e, f]: [f64; 6]| {
        a.mul_add(z, b).mul_add(w, c.mul_add(z, d)).mul_add(w, e.mul_add(z, f))
    };
    ((x * z).mul_add(estrin(SINE), x), w.mul_add(estrin(COSINE), z.mul_add(-0.5, 1.0)))
}

#[cold]
#[inline(never)]
fn by_library(angle: f64) -> (f64, f64) {
    angle.sin_cos()
}

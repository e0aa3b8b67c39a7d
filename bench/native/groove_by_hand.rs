//! The groove as a careful programmer would write it: constants hoisted, one division, and one
//! inlined sine and cosine.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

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
    let bounce = -p.k * y - p.moment * theta_rate * theta_rate * cos;
    let inverse = 1.0 / (p.rolling * p.total_mass - coupling * sin);
    let theta_acceleration = (swing * p.total_mass - sin * bounce) * inverse;
    let y_acceleration = (p.rolling * bounce - coupling * swing) * inverse;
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

/// Takes off whole quarter turns, and picks the quadrant without a branch.
#[inline(always)]
fn sin_cos(angle: f64) -> (f64, f64) {
    if !(angle.abs() < 1e5) {
        return angle.sin_cos();
    }
    // Adding 1.5·2⁵² rounds to a whole number, and leaves it in the low bits.
    const SHIFT: f64 = 6755399441055744.0;
    const REST_OF_PI_2: f64 = 6.123233995736766e-17;
    let shifted = angle.mul_add(FRAC_2_PI, SHIFT);
    let (turns, quadrant) = (shifted - SHIFT, shifted.to_bits());
    let x = turns.mul_add(-REST_OF_PI_2, turns.mul_add(-FRAC_PI_2, angle));
    let z = x * x;
    let horner = |c: [f64; 6]| c[1..].iter().fold(c[0], |sum, &next| sum.mul_add(z, next));
    let sin = (x * z).mul_add(horner(SINE), x).to_bits();
    let cos = z.mul_add(z.mul_add(horner(COSINE), -0.5), 1.0).to_bits();
    let swap = (sin ^ cos) & (quadrant & 1).wrapping_neg();
    let signed = |bits: u64, quadrant: u64| f64::from_bits(bits ^ swap ^ ((quadrant & 2) << 62));
    (signed(sin, quadrant), signed(cos, quadrant + 1))
}

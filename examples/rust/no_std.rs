//! The groove as a static library without `std`, on the C library's functions.
//!
//! ```text
//! eulagrange generate models/groove.mech --target rust --out groove.rs
//! rustc --edition 2024 --cfg 'feature="no_std"' --crate-type staticlib -O -Clto -Cpanic=abort no_std.rs
//! ```

#![no_std]

mod groove;
mod rk4;

unsafe extern "C" {
    safe fn sin(x: f64) -> f64;
    safe fn cos(x: f64) -> f64;
    safe fn sqrt(x: f64) -> f64;
    safe fn exp(x: f64) -> f64;
    safe fn log(x: f64) -> f64;
    safe fn sinh(x: f64) -> f64;
    safe fn pow(x: f64, y: f64) -> f64;
    safe fn atan2(y: f64, x: f64) -> f64;
    safe fn abort() -> !;
}

#[rustfmt::skip]
impl groove::Real for f64 {
    fn from_f64(value: f64) -> Self { value }
    fn select_le(a: Self, b: Self, then: Self, otherwise: Self) -> Self { if a <= b { then } else { otherwise } }
    fn sin_cos(self) -> (Self, Self) { (sin(self), cos(self)) }
    fn sqrt(self) -> Self { sqrt(self) }
    fn exp(self) -> Self { exp(self) }
    fn ln(self) -> Self { log(self) }
    fn sinh(self) -> Self { sinh(self) }
    fn powf(self, exponent: Self) -> Self { pow(self, exponent) }
    fn atan2(self, x: Self) -> Self { atan2(self, x) }
}

/// θ at the time `until`.
#[unsafe(no_mangle)]
pub extern "C" fn groove_theta(until: f64) -> f64 {
    rk4::theta(&groove::Params::default(), until, 40_000)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

//! Equations transcribed from the literature into plain Rust, in the sources' own symbols. They
//! share nothing with the model files or the generated code, which the tests compare with them.

#![expect(non_snake_case, reason = "the sources tell M from m")]

pub mod arc;
pub mod groove;
pub mod wheel;

/// The largest difference between two lists, relative to the largest of `expected` where that
/// exceeds 1. Infinite if either holds a NaN.
pub fn deviation(actual: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(actual.len(), expected.len(), "the lists differ in length");
    let scale = expected.iter().fold(1.0, |scale, value| value.abs().max(scale));
    let differences = actual.iter().zip(expected).map(|(a, b)| (a - b).abs() / scale);
    differences.map(|d| if d.is_nan() { f64::INFINITY } else { d }).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::deviation;

    #[test]
    fn deviation_is_relative_above_one_and_never_hides_a_nan() {
        assert_eq!(deviation(&[0.5, 0.0], &[0.25, 0.0]), 0.25);
        assert_eq!(deviation(&[1.0, -8.0], &[3.0, -8.0]), 0.25);
        assert_eq!(deviation(&[f64::NAN, 1.0], &[0.0, 1.0]), f64::INFINITY);
    }
}

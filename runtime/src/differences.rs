//! Jacobians for systems that bring none.

/// Fills `jacobian`, row by row, with central differences of `function` around `at`.
pub(crate) fn differentiate(
    at: &[f64],
    jacobian: &mut [f64],
    mut function: impl FnMut(&[f64], &mut [f64]),
) {
    let Some(rows) = jacobian.len().checked_div(at.len()) else { return };
    let (mut point, mut above, mut below) = (at.to_vec(), vec![0.0; rows], vec![0.0; rows]);
    for (j, &center) in at.iter().enumerate() {
        let step = f64::EPSILON.cbrt() * center.abs().max(1.0);
        let (high, low) = (center + step, center - step);
        point[j] = high;
        function(&point, &mut above);
        point[j] = low;
        function(&point, &mut below);
        point[j] = center;
        for i in 0..rows {
            jacobian[i * at.len() + j] = (above[i] - below[i]) / (high - low);
        }
    }
}

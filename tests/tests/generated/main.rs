//! The generated code, against the literature's equations and figures.

mod arc;
mod conservation;
mod groove;
mod jacobians;
mod periods;
mod random;
mod taylor;
mod wheel;

/// A module's generated model, with the named parameters taken from a transcription's.
macro_rules! model {
    ($module:ident, $source:expr; $($name:ident),*) => {{
        use eulagrange_generated::$module::{Model, Params};
        Model::new(&Params { $($name: $source.$name),* })
    }};
}
use model;

/// One of the groove's three generated models.
macro_rules! groove_model {
    ($module:ident, $groove:expr) => {
        $crate::model!($module, $groove; m, M, R, r, k, g)
    };
}
use groove_model;

/// How far generated code may deviate from a transcription.
const AGREEMENT: f64 = 1e-12;

#[track_caller]
fn assert_agrees(actual: &[f64], expected: &[f64]) {
    let deviation = eulagrange_tests::deviation(actual, expected);
    assert!(deviation <= AGREEMENT, "{actual:?} is {deviation:e} from {expected:?}");
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance:e}");
}

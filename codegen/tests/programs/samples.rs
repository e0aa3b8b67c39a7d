//! Where programs are compared, and how closely.

use eulagrange_codegen::program::{Program, Role};
use eulagrange_codegen::run::{Arguments, Instance, Machine};

use crate::fixtures::size;

/// Arguments and parameters between 0 and 1, which are exact in `f32` too.
pub struct Sample {
    /// Those that follow others are NaN in even samples.
    pub parameters: Vec<f64>,
    pub t: f64,
    pub x: Vec<f64>,
    pub u: Vec<f64>,
    pub acceleration: Vec<f64>,
    pub free: Vec<f64>,
}

impl Sample {
    pub fn new(program: &Program, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut numbers = |count| -> Vec<f64> {
            (0..count).map(|_| f64::from(random.u16(100..1000)) / 1024.0).collect()
        };
        let mut parameters = Vec::new();
        for parameter in &program.parameters {
            let size = parameter.quantity.shape.size();
            let follows = parameter.default == eulagrange_codegen::program::Preset::Follows;
            parameters.extend(if follows && seed.is_multiple_of(2) {
                vec![f64::NAN; size]
            } else {
                numbers(size)
            });
        }
        let coordinates = size(&program.coordinates);
        Self {
            parameters,
            t: numbers(1)[0],
            x: numbers(2 * coordinates),
            u: numbers(size(&program.inputs)),
            acceleration: numbers(coordinates),
            free: program.free.iter().map(|&free| f64::from(free)).collect(),
        }
    }

    pub fn arguments(&self) -> Arguments<'_> {
        let Self { t, x, u, acceleration, free, .. } = self;
        Arguments { t: *t, x, u, acceleration, guess: x, free, ..Arguments::default() }
    }

    /// What the public function in this role must return, by the interpreter.
    pub fn expected(&self, program: &Program, role: Role) -> Vec<f64> {
        let instance: Instance = Machine::new(program).instance(&self.parameters);
        match role {
            Role::InitialState => instance.initial_state().expect("the fixtures can be assembled"),
            Role::Project if program.constraints.is_empty() => self.x.clone(),
            _ => instance.evaluate(role, self.arguments()),
        }
    }
}

/// Relative, but numbers from 1e-6 to 1 are measured against 1, since their sums cancel.
#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let scale = if expected.abs() < 1e-6 { expected.abs() } else { expected.abs().max(1.0) };
        let is_close = expected.is_finite() && (found - expected).abs() <= tolerance * scale;
        let is_same = found == expected || (found.is_nan() && expected.is_nan());
        assert!(is_close || is_same, "{what}[{index}] is {found:e}, not {expected:e}");
    }
}

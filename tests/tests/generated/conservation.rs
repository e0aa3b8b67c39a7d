//! Energy along whole motions.

use eulagrange_generated as generated;
use eulagrange_runtime::{Method, Row, Simulation, System};

use crate::assert_near;

/// A module's model with its default parameters.
macro_rules! standard {
    ($module:ident) => {
        generated::$module::Model::new(&generated::$module::Params::default())
    };
}

/// After each step, the energy's distance from its start, relative to that.
fn energy_errors(system: &impl System, method: Method, until: f64) -> Vec<f64> {
    let mut energies = Vec::new();
    let mut observer = |row: Row| energies.push(system.energy(row.t, row.x, row.u).unwrap());
    assert_eq!(Simulation::until(until).method(method).run(system, &mut observer).outcome, Ok(()));
    assert!(energies.iter().all(|energy| energy.is_finite()));
    energies.iter().map(|energy| (energy / energies[0] - 1.0).abs()).collect()
}

fn largest(errors: &[f64]) -> f64 {
    errors.iter().copied().fold(0.0, f64::max)
}

fn drift(system: &impl System) -> f64 {
    largest(&energy_errors(system, Method::Dop853 { tolerance: 1e-13 }, 20.0))
}

#[test]
fn every_conservative_model_keeps_its_energy() {
    assert_near(drift(&standard!(groove)), 0.0, 1e-10);
    assert_near(drift(&standard!(arc1)), 0.0, 1e-10);
    assert_near(drift(&standard!(arc2)), 0.0, 1e-10);
    assert_near(drift(&standard!(arc3)), 0.0, 1e-10);
    assert_near(drift(&standard!(arc4)), 0.0, 1e-10);
    assert_near(drift(&standard!(wheel)), 0.0, 1e-10);
}

#[test]
fn the_papers_equations_do_not() {
    let drift = drift(&standard!(groove_paper));
    assert!(drift > 1e-2, "the drift is only {drift:e}");
}

#[test]
fn with_gauss_the_arcs_energy_error_stays_bounded_for_a_million_steps() {
    const STEP: f64 = 1.0 / 32.0;
    let errors = energy_errors(&standard!(arc4), Method::Gauss { step: STEP }, 1e6 * STEP);
    assert_eq!(errors.len(), 1_000_001);
    let (early, all) = (largest(&errors[..=10_000]), largest(&errors));
    assert!(early > 1e-11, "at {early:e}, truncation does not outweigh rounding");
    assert!(all <= 2.0 * early, "the error grows from {early:e} to {all:e}");
}

#[test]
fn with_rk4_it_grows() {
    const STEP: f64 = 1.0 / 128.0;
    let errors = energy_errors(&standard!(arc4), Method::Rk4 { step: STEP }, 1e5 * STEP);
    let (early, all) = (largest(&errors[..=10_000]), largest(&errors));
    assert!(all > 2.0 * early, "the error goes only from {early:e} to {all:e}");
}

//! What a run says of itself.

use std::f64::consts::{PI, TAU};

use eulagrange_runtime::{Audit, Method, Simulation};

use crate::systems::{kepler, oscillator};
use crate::toy::{Toy, scalar};
use crate::{close, every_method};

fn audit(simulation: Simulation, system: &Toy) -> Audit {
    simulation.audit(true).run(system, &mut ()).audit.unwrap()
}

#[test]
fn an_orbit_has_its_period_peak_and_invariants() {
    for method in every_method() {
        let audit = audit(Simulation::until(15.0).method(method), &kepler(0.2));
        let (radius, angle) = (audit.coordinates[0], audit.coordinates[1]);
        close(radius.period.unwrap(), TAU, 1e-6);
        close(radius.peak, 1.2, 1e-7);
        close(radius.peak_time % TAU, PI, 1e-4);
        assert_eq!((angle.period, angle.peak_time, audit.constraints), (None, 15.0, None));
        close(audit.energy.unwrap().scale, 0.5, 1e-7);
        close(audit.energy.unwrap().absolute, 0.0, 1e-8);
        close(audit.momenta[0].1.absolute, 0.0, 1e-8);
    }
}

#[test]
fn a_peak_is_found_in_a_step_that_rises_at_both_ends() {
    // q = t³ − 3t − 1 rises to 1 at t = −1, falls to −3 at t = 1 and rises again, all in one exact step.
    let cubic = Toy::line([0.0, 0.0], |t, _, _| 6.0 * t);
    let simulation = Simulation::until(1.9).starting_at(-1.9, &[-2.159, 7.83]);
    let q = audit(simulation.method(Method::Rk4 { step: 3.8 }), &cubic).coordinates[0];
    close(q.peak, -3.0, 1e-12);
    close(q.peak_time, 1.0, 1e-5);
}

#[test]
fn the_power_balance_tells_right_from_wrong() {
    let drift = |claimed: f64| {
        let system = Toy {
            energy: scalar(|_, x| (x[0] * x[0] + x[1] * x[1]) / 2.0),
            power: scalar(move |t, x| x[1] * (t.cos() - claimed * x[1])),
            ..Toy::line([1.0, 0.0], |t, q, v| t.cos() - q - 0.5 * v)
        };
        audit(Simulation::until(20.0), &system).energy.unwrap().absolute
    };
    assert!(drift(0.5) < 1e-8 && drift(0.49) > 0.1);
}

#[test]
fn a_wrong_energy_drifts_and_an_unknown_one_is_absent() {
    let wrong = Toy { energy: scalar(|_, x| x[0]), ..oscillator() };
    close(audit(Simulation::until(PI), &wrong).energy.unwrap().absolute, 2.0, 1e-8);
    assert_eq!(audit(Simulation::until(PI), &oscillator()).energy, None);
}

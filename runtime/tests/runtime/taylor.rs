//! Taylor's method, where its long steps and its blindness could mislead it.

use std::f64::consts::{PI, SQRT_2, TAU};

use eulagrange_runtime::{Failure, Measure, Method, Rows, Simulation, Statistic};

use crate::spring::Spring;
use crate::systems::oscillator;
use crate::{close, record};

fn taylor(tolerance: f64, until: f64) -> Simulation {
    Simulation::until(until).method(Method::Taylor { tolerance })
}

#[test]
fn the_error_follows_the_tolerance_in_about_as_many_steps() {
    let steps = [1e-4, 1e-7, 1e-10, 1e-13, 1e-16].map(|tolerance| {
        let (rows, report) =
            record(taylor(tolerance, 50.0).rows(Rows::Every(0.1)), &Spring::linear(1.0));
        for (&t, x) in rows.times.iter().zip(&rows.states) {
            close(x[0], t.cos(), 20.0 * tolerance + 2e-14);
            close(x[1], -t.sin(), 20.0 * tolerance + 2e-14);
        }
        assert_eq!(report.rejected, 0);
        report.steps
    });
    assert!(steps.iter().all(|steps| (20..60).contains(steps)), "{steps:?}");
}

/// From q = 0, the state of q'' = −q³ has terms only at the orders 4k and 4k + 1.
#[test]
fn terms_that_vanish_do_not_pass_for_convergence() {
    // 4·K(1/√2), with Γ(1/4)²/(4√π) for the elliptic integral.
    let period = 3.625_609_908_221_908f64.powi(2) / PI.sqrt();
    let spring = Spring { hardening: 1.0, ..Spring::linear(0.0) };
    for digits in 6..14 {
        let tolerance = 10f64.powi(-digits);
        let simulation = taylor(tolerance, 300.0 * period).starting_at(0.0, &[0.0, 1.0 / SQRT_2]);
        close(simulation.run(&spring, &mut ()).x[1], 1.0 / SQRT_2, 1e4 * tolerance);
    }
}

#[test]
fn the_unit_of_time_makes_no_term_overflow() {
    for frequency in [1e-30, 1e30] {
        let report = taylor(1e-12, 20.0 / frequency).run(&Spring::linear(frequency), &mut ());
        close(report.x[0], 20f64.cos(), 1e-9);
        assert!(report.steps < 150, "{} steps at {frequency:e}", report.steps);
    }
}

#[test]
fn a_requirement_that_fails_briefly_within_a_step_is_found() {
    for tolerance in [1e-6, 1e-10, 1e-14] {
        let spring = Spring { room: 0.999, ..Spring::linear(1.0) };
        let report = taylor(tolerance, 20.0 * TAU).keep_going(true).run(&spring, &mut ());
        assert_eq!(report.crossings.len(), 40);
        close(report.crossings[0].t, (-0.999f64).acos(), 1e3 * tolerance);
    }
}

#[test]
fn measures_and_the_audit_see_inside_steps() {
    use Statistic::*;
    let measures = [Max, Min, Mean, Period].map(|statistic| Measure { statistic, signal: 0 });
    let simulation = taylor(1e-12, 10.0 * PI);
    let (values, _) = simulation.measure(&Spring::linear(1.0), &measures, 1, |_, x, _, signals| {
        signals[0] = x[0] * x[1] + 0.1;
    });
    for (value, expected) in values.into_iter().zip([0.6, -0.4, 0.1, PI]) {
        close(value, expected, 1e-9);
    }
    let report =
        simulation.starting_at(0.0, &[0.0, 2.0]).audit(true).run(&Spring::linear(1.0), &mut ());
    let oscillation = report.audit.unwrap().coordinates[0];
    close(oscillation.peak.abs(), 2.0, 1e-9);
    close(oscillation.period.unwrap(), TAU, 1e-9);
}

#[test]
fn a_motion_that_blows_up_is_followed_to_its_pole() {
    // q = 1/(1 − t)
    let (spring, start) = (Spring { hardening: -2.0, ..Spring::linear(0.0) }, [1.0, 1.0]);
    close(taylor(1e-13, 0.99).starting_at(0.0, &start).run(&spring, &mut ()).x[0], 100.0, 1e-7);
    let report = taylor(1e-10, 2.0).starting_at(0.0, &start).run(&spring, &mut ());
    assert!(matches!(report.outcome, Err(Failure::StepUnderflow { .. })), "{:?}", report.outcome);
    close(report.t, 1.0, 1e-8);
}

#[test]
fn a_system_without_a_recurrence_is_refused() {
    let outcome = taylor(1e-10, 1.0).run(&oscillator(), &mut ()).outcome;
    assert!(matches!(outcome, Err(Failure::Settings(reason)) if reason.contains("with_taylor")));
}

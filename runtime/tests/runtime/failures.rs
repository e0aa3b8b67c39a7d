//! Runs that cannot start, or cannot go on.

use eulagrange_runtime::{Failure, Method, Observer, Row, Rows, Simulation, Singularity};

use crate::systems::oscillator;
use crate::toy::{Toy, function};
use crate::{close, every_method, record};

#[test]
fn bad_settings_are_named() {
    let run = Simulation::until(1.0);
    for (simulation, words) in [
        (Simulation::until(-1.0), "before the start"),
        (Simulation::until(f64::NAN), "finite"),
        (run.clone().rows(Rows::Every(0.0)), "interval between rows"),
        (run.clone().method(Method::Rk4 { step: -0.1 }), "step must be a positive"),
        (run.clone().method(Method::Gauss { step: 1e-20 }), "rounding"),
        (run.clone().method(Method::Dop853 { tolerance: 0.0 }), "tolerance"),
        (run.clone().starting_at(0.0, &[1.0]), "1 numbers"),
        (run.clone().starting_at(0.0, &[1.0, f64::NAN]), "`q[1]`"),
    ] {
        let (rows, report) = record(simulation.audit(true), &oscillator());
        assert!(rows.times.is_empty() && report.audit.is_none());
        assert!(
            matches!(&report.outcome, Err(Failure::Settings(reason)) if reason.contains(words)),
            "{report:?}"
        );
    }
}

#[test]
fn a_blow_up_ends_with_its_time_and_coordinate() {
    // The second coordinate is 1/(1 − t).
    let accelerations = function(|_, x, a| a.copy_from_slice(&[-x[0], 2.0 * x[1].powi(3)]));
    let system = Toy { start: vec![1.0, 1.0, 0.0, 1.0], accelerations, ..Toy::default() };
    for method in every_method() {
        let (rows, report) =
            record(Simulation::until(2.0).method(method).rows(Rows::Every(0.25)), &system);
        close(report.t, 1.0, 0.05);
        close(rows.states[3][1], 4.0, 1e-5);
        assert!(rows.states.concat().iter().all(|value| value.is_finite()));
        let message = report.outcome.unwrap_err().to_string();
        assert!(message.contains("`q[2]`") && message.contains(&report.t.to_string()), "{message}");
    }
}

#[test]
fn leaving_the_domain_ends_at_its_edge() {
    for (edge, speed) in [(0.0, 1.0), (1.0, 1e-3)] {
        let system = Toy::line([edge - speed, speed], move |_, q, _| 0.0 * (edge - q).sqrt());
        for method in every_method() {
            let (_, report) = record(Simulation::until(2.0).method(method), &system);
            if let Method::Rk4 { step } | Method::Gauss { step } = method {
                close(report.t, 1.0, 1.01 * step);
                assert!(matches!(report.outcome, Err(Failure::StepTooLarge { .. })));
            } else {
                close(report.t, 1.0, 1e-6);
                let cause = Singularity::NotFinite("q[1]".into());
                assert_eq!(report.outcome, Err(Failure::Singular { t: report.t, cause }));
            }
        }
    }
}

#[test]
fn nan_in_a_trial_only_shrinks_the_step() {
    let system = Toy::line([1.0, 0.0], |_, q, v| if q.hypot(v) < 1.0001 { -q } else { f64::NAN });
    let report =
        Simulation::until(10.0).method(Method::Dop853 { tolerance: 1e-6 }).run(&system, &mut ());
    assert!(report.outcome.is_ok() && report.rejected > 0);
    close(report.x[0], 10f64.cos(), 1e-6);
}

#[test]
fn a_vanishing_inertia_is_named() {
    // The second coordinate has inertia (1 − t)² and momentum 1.
    let system = Toy {
        start: vec![0.0, 0.0, 1.0, 1.0],
        accelerations: function(|_, x, a| a.copy_from_slice(&[0.0, 2.0 * x[3] / (1.0 - x[0])])),
        mass: function(|_, x, m| m.copy_from_slice(&[1.0, 0.0, 0.0, (1.0 - x[0]).powi(2)])),
        ..Toy::default()
    };
    let report = Simulation::until(2.0).run(&system, &mut ());
    close(report.t, 1.0, 1e-6);
    assert_eq!(
        report.outcome,
        Err(Failure::Singular { t: report.t, cause: Singularity::NoInertia("q[2]".into()) })
    );
}

#[test]
fn the_observer_can_cancel() {
    struct Impatient(f64);
    impl Observer for Impatient {
        fn row(&mut self, row: Row) {
            self.0 = row.t;
        }
        fn cancels(&mut self, t: f64) -> bool {
            t >= 1.0
        }
    }
    for (rows, latest) in [(Rows::Ends, 2.0), (Rows::Every(1e-3), 1.0)] {
        let mut observer = Impatient(0.0);
        let report = Simulation::until(1e9).rows(rows).run(&oscillator(), &mut observer);
        assert_eq!(report.outcome, Err(Failure::Cancelled { t: observer.0 }));
        assert!((1.0..=latest).contains(&report.t));
        close(report.x[0], report.t.cos(), 1e-8);
    }
}

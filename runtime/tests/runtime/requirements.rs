//! Located `require` events.

use std::f64::consts::PI;

use eulagrange_runtime::{Failure, Rows, Simulation};

use crate::systems::oscillator;
use crate::toy::{Toy, scalar};
use crate::{close, every_method, record};

#[test]
fn a_run_stops_with_a_row_at_the_crossing() {
    let system = Toy { margin: scalar(|_, x| x[0] - 0.5), ..oscillator() };
    for method in every_method() {
        let (rows, report) =
            record(Simulation::until(5.0).method(method).rows(Rows::Every(0.5)), &system);
        assert!(matches!(report.outcome, Err(Failure::Requirement { index: 0, .. })));
        assert_eq!(rows.times.len(), 4);
        close(report.t, PI / 3.0, 1e-8);
        close(rows.states[3][0], 0.5, 1e-14);
    }
}

#[test]
fn keeping_going_reports_every_crossing() {
    let system = Toy { margin: scalar(|_, x| x[0]), ..oscillator() };
    for method in every_method() {
        let (rows, report) = record(
            Simulation::until(10.0).method(method).rows(Rows::Ends).keep_going(true),
            &system,
        );
        assert_eq!((report.outcome, report.crossings.len()), (Ok(()), 3));
        for (i, crossing) in report.crossings.iter().enumerate() {
            close(crossing.t, (i as f64 + 0.5) * PI, 1e-7);
            assert_eq!(crossing.holds, i == 1);
        }
        assert_eq!(rows.times, [0.0, report.crossings[0].t, report.crossings[2].t, 10.0]);
    }
}

#[test]
fn the_start_is_checked_by_strictness() {
    let on_edge = |lenient| Toy { margin: scalar(|_, x| 1.0 - x[0]), lenient, ..oscillator() };
    let (rows, report) = record(Simulation::until(1.0), &on_edge(false));
    assert_eq!((rows.times, report.outcome.is_err()), (vec![0.0], true));
    assert_eq!(Simulation::until(1.0).run(&on_edge(true), &mut ()).outcome, Ok(()));
}

#[test]
fn a_margin_that_is_nan_fails() {
    let system = Toy { margin: scalar(|_, x| 1.0 + x[0].sqrt()), ..oscillator() };
    close(Simulation::until(3.0).run(&system, &mut ()).t, PI / 2.0, 1e-9);
}

#[test]
fn a_dip_inside_one_step_is_found() {
    let grazing = Toy { margin: scalar(|_, x| x[0] + 1.0 - 1e-7), ..oscillator() };
    close(Simulation::until(5.0).run(&grazing, &mut ()).t, PI - 2e-7f64.sqrt(), 1e-6);

    // Free flight is exact in steps of any length.
    for i in 1..100 {
        let wall = f64::from(i);
        let margin = scalar(move |_, x| (x[0] - wall).abs() - 0.01);
        let flight = Toy { margin, ..Toy::line([0.0, 1.0], |_, _, _| 0.0) };
        let report = Simulation::until(100.0).keep_going(true).run(&flight, &mut ());
        assert!(report.steps < 12 && report.crossings.len() == 2, "{report:?}");
        close(report.crossings[0].t, wall - 0.01, 1e-10);
        close(report.crossings[1].t, wall + 0.01, 1e-10);
    }
}

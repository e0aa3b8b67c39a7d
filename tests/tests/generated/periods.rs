//! The periods and the parametric resonance of the groove. The review gives these figures to two or
//! three digits; the further ones come from an independent integration of its printed equations.

use eulagrange_runtime::{Method, Oscillation, Rows, Simulation, System};
use eulagrange_tests::groove::Groove;

use crate::{assert_near, groove_model};

/// How θ and y move after a release from rest.
fn motion(system: &impl System, [theta, y]: [f64; 2], until: f64) -> Vec<Oscillation> {
    let simulation = Simulation::until(until).starting_at(0.0, &[theta, y, 0.0, 0.0]);
    let precise = simulation.method(Method::Dop853 { tolerance: 1e-12 });
    let report = precise.rows(Rows::Ends).audit(true).run(system, &mut ());
    assert_eq!(report.outcome, Ok(()));
    report.audit.unwrap().coordinates
}

#[track_caller]
fn assert_periods(system: &impl System, start: [f64; 2], periods: [f64; 2]) {
    let motion = motion(system, start, 10.0);
    assert_near(motion[0].period.unwrap(), periods[0], 1e-6);
    assert_near(motion[1].period.unwrap(), periods[1], 1e-6);
}

#[test]
fn periods_of_model_1() {
    let (groove, start) = (Groove::MODEL_1, [0.5, 0.1]);
    assert_periods(&groove_model!(groove, groove), start, [1.291123, 1.473902]);
    assert_periods(&groove_model!(groove_paper, groove), start, [1.350674, 1.442231]);
    assert_periods(&groove_model!(groove_linear, groove), start, [1.276653, 1.473538]);
}

#[test]
fn periods_of_model_2() {
    let (groove, start) = (Groove::MODEL_2, [0.1, 0.2]);
    assert_periods(&groove_model!(groove, groove), start, [3.746073, 1.537476]);
    assert_periods(&groove_model!(groove_paper, groove), start, [4.180408, 1.473446]);
    assert_periods(&groove_model!(groove_linear, groove), start, [3.884731, 1.539060]);
}

/// The review's 3.75 s is a single cycle.
#[test]
fn over_a_minute_model_2_swings_more_slowly() {
    let motion = motion(&groove_model!(groove, Groove::MODEL_2), [0.1, 0.2], 60.0);
    assert_near(motion[0].period.unwrap(), 3.844587, 1e-6);
}

#[test]
fn the_papers_small_angle_periods_are_4_and_7_percent_too_long() {
    for (groove, percent) in [(Groove::MODEL_1, 3.83590), (Groove::MODEL_2, 7.08252)] {
        let right = groove_model!(groove, groove).state_jacobian(0.0, &[0.0; 4], &[]);
        let paper = groove_model!(groove_paper, groove).state_jacobian(0.0, &[0.0; 4], &[]);
        assert_near(100.0 * ((right[2][0] / paper[2][0]).sqrt() - 1.0), percent, 1e-5);
    }
}

/// The widest swing in degrees, and its time, from 1° and 5 cm.
fn widest_swing(system: &impl System, until: f64) -> (f64, f64) {
    let swing = motion(system, [1f64.to_radians(), 0.05], until)[0];
    (swing.peak.abs().to_degrees(), swing.peak_time)
}

#[test]
fn in_resonance_the_swing_grows_to_31_degrees() {
    let model = groove_model!(groove, Groove::PARAMETRIC);
    assert_near(widest_swing(&model, 18.0).0, 30.302415, 1e-5);
    let (peak, time) = widest_swing(&model, 20.0);
    assert_near(peak, 31.142273, 1e-5);
    assert_near(time, 18.478067, 1e-5);
}

#[test]
fn detuned_it_stays_below_2_degrees() {
    for (k, peak) in [(200.0, 1.0), (400.0, 1.683743)] {
        let model = groove_model!(groove, Groove { k, ..Groove::PARAMETRIC });
        assert_near(widest_swing(&model, 100.0).0, peak, 1e-5);
    }
}

#[test]
fn the_linear_equations_never_resonate_and_the_papers_only_at_their_own_tuning() {
    let linear = groove_model!(groove_linear, Groove::PARAMETRIC);
    assert_near(widest_swing(&linear, 60.0).0, 1.0, 1e-6);
    let paper = |k| groove_model!(groove_paper, Groove { k, ..Groove::PARAMETRIC });
    assert_near(widest_swing(&paper(288.0), 60.0).0, 1.364, 5e-4);
    assert_near(widest_swing(&paper(239.5465), 60.0).0, 38.4, 5e-2);
}

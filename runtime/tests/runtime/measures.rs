//! Statistics of signals.

use std::f64::consts::{PI, TAU};

use eulagrange_runtime::Statistic::{Final, Max, Mean, Min, Period};
use eulagrange_runtime::{Measure, Simulation};

use crate::systems::oscillator;
use crate::toy::{Toy, scalar};
use crate::{close, every_method};

#[track_caller]
fn check(
    simulation: Simulation,
    system: &Toy,
    signal: fn(&[f64]) -> f64,
    expected: [f64; 5],
    tolerance: f64,
) {
    let measures =
        [Max, Min, Mean, Final, Period].map(|statistic| Measure { statistic, signal: 1 });
    let signals =
        |t, x: &[f64], _: &[f64], values: &mut [f64]| values.copy_from_slice(&[t, signal(x)]);
    let (values, _) = simulation.measure(system, &measures, 2, signals);
    for (&value, expected) in values.iter().zip(expected) {
        assert!(
            (value - expected).abs() <= tolerance || (value.is_nan() && expected.is_nan()),
            "{values:?}: {expected}"
        );
    }
}

#[test]
fn a_smooth_signal() {
    let expected = [1.0, -1.0, (20f64.cos() - 1.0) / 20.0, -20f64.sin(), TAU];
    for method in every_method() {
        check(Simulation::until(20.0).method(method), &oscillator(), |x| x[1], expected, 1e-7);
    }
}

#[test]
fn a_signal_with_kinks_has_the_period_of_its_mean() {
    check(
        Simulation::until(6.0 * PI),
        &oscillator(),
        |x| x[0].abs(),
        [1.0, 0.0, 2.0 / PI, 1.0, PI],
        1e-8,
    );
}

#[test]
fn a_signal_may_be_far_faster_than_the_steps() {
    for speed in (30..70).map(f64::from) {
        let (wheel, angle) = (Toy::line([0.0, speed], |_, _, _| 0.0), 20.0 * speed);
        let expected = [1.0, -1.0, (1.0 - angle.cos()) / angle, angle.sin(), TAU / speed];
        check(Simulation::until(20.0), &wheel, |x| x[0].sin(), expected, 1e-8);
    }
}

#[test]
fn a_single_peak_is_found_wherever_it_falls() {
    for i in 0..200 {
        let phase = 0.01 * f64::from(i) + 1e-4;
        let simulation = Simulation::until(2.5).starting_at(0.0, &[phase.cos(), phase.sin()]);
        let measure = [Measure { statistic: Max, signal: 0 }];
        close(
            simulation.measure(&oscillator(), &measure, 1, |_, x, _, s| s[0] = x[0]).0[0],
            1.0,
            1e-9,
        );
    }
}

#[test]
fn runs_that_are_empty_stopped_or_undefined() {
    let nan = f64::NAN;
    check(Simulation::until(0.0), &oscillator(), |x| x[0], [1.0, 1.0, 1.0, 1.0, nan], 0.0);
    let stopped = Toy { margin: scalar(|_, x| x[0]), ..oscillator() };
    check(Simulation::until(9.0), &stopped, |x| x[0], [1.0, 0.0, 2.0 / PI, 0.0, nan], 1e-9);
    check(Simulation::until(TAU), &oscillator(), |x| x[0].sqrt(), [nan, nan, nan, 1.0, nan], 1e-9);
}

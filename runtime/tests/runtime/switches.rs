//! Equations that change branch.

use std::f64::consts::PI;

use eulagrange_runtime::{Failure, Method, Simulation};

use crate::toy::{Toy, scalar};
use crate::{close, every_method, record};

fn sign(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.signum() }
}

#[test]
fn a_jump_in_force_costs_no_accuracy() {
    // Parabolas: from rest at distance 1/2, the period is 4.
    for center in [0.0, 1000.0] {
        let valley = Toy::line([center + 0.5, 0.0], move |_, q, _| -sign(q - center));
        let system = Toy { switch: scalar(move |_, x| x[0] - center), ..valley };
        for method in every_method() {
            let (_, report) = record(Simulation::until(12.0).method(method), &system);
            assert_eq!((report.outcome, report.switches), (Ok(()), 6), "{method:?}");
            close(report.x[0], center + 0.5, if center == 0.0 { 1e-8 } else { 1e-5 });
        }
    }
}

#[test]
fn a_switch_in_time_may_fall_on_a_step() {
    let push = Toy::line([0.0; 2], |t, _, _| if t < 0.6 { 1.0 } else { 0.0 });
    let system = Toy { switch: scalar(|t, _| t - 0.6), ..push };
    for method in every_method() {
        for until in [0.6, 2.0] {
            let (_, report) = record(Simulation::until(until).method(method), &system);
            assert_eq!(report.outcome, Ok(()), "{method:?}");
            close(report.x[0], 0.18 + 0.6 * (until - 0.6), 1e-9);
        }
    }
}

#[test]
fn a_narrow_obstacle_is_not_stepped_over() {
    let inside = |q: f64| (q - 50.0).powi(2) - 0.01;
    let flight = Toy::line([0.0, 1.0], move |_, q, _| if inside(q) < 0.0 { 7.5 } else { 0.0 });
    let system = Toy { switch: scalar(move |_, x| inside(x[0])), ..flight };
    close(Simulation::until(100.0).run(&system, &mut ()).x[1], 2.0, 1e-9);
}

#[test]
fn a_ball_bounces_on_a_hard_damped_floor() {
    // The contact lasts half a damped period, π/8000, and returns exp(−3π/4) of the speed.
    let ball = Toy::line([1.0, -1.0], |_, q, v| if q < 0.0 { -1e8 * q - 1.2e4 * v } else { 0.0 });
    let system = Toy { switch: scalar(|_, x| x[0]), ..ball };
    let adaptive = |method: &Method| !matches!(method, Method::Rk4 { .. } | Method::Gauss { .. });
    for method in every_method().into_iter().filter(adaptive) {
        let (_, report) = record(Simulation::until(2.0).method(method), &system);
        assert_eq!((report.outcome, report.switches), (Ok(()), 2), "{method:?}");
        close(report.x[0], (-0.75 * PI).exp() * (1.0 - PI / 8000.0), 1e-7);
    }
}

#[test]
fn friction_that_barely_slips_keeps_its_accuracy() {
    // It stops at t = stop, and goes back with a hundredth of the acceleration.
    for i in 1..30 {
        let stop = 0.5 + 0.00137 * f64::from(i);
        let block = Toy::line([0.0, stop], |_, _, v| -0.505 - 0.495 * sign(v));
        let system = Toy { switch: scalar(|_, x| x[1]), ..block };
        for method in every_method() {
            let (_, report) = record(Simulation::until(1.0).method(method), &system);
            assert_eq!(report.outcome, Ok(()), "{method:?}");
            close(report.x[1], -0.01 * (1.0 - stop), 1e-8);
        }
    }
}

#[test]
fn dry_friction_slips_and_then_chatters() {
    // Each half swing loses 0.2 of amplitude: 0.85, 0.65, 0.45, 0.25, and at 0.05 it sticks.
    let block = Toy::line([0.85, 0.0], |_, q, v| -q - 0.1 * sign(v));
    let system = Toy { switch: scalar(|_, x| x[1]), ..block };
    for method in every_method() {
        let (_, report) = record(Simulation::until(30.0).method(method), &system);
        assert!(
            matches!(report.outcome, Err(Failure::Chattering { .. })),
            "{method:?}: {report:?}"
        );
        close(report.t, 4.0 * PI, 1e-6);
        close(report.x[0], 0.05, 1e-7);

        let stuck = Simulation::until(30.0)
            .method(method)
            .starting_at(0.0, &[0.05, 0.0])
            .run(&system, &mut ());
        assert!(
            matches!(stuck.outcome, Err(Failure::Chattering { t, .. }) if t < 1e-3),
            "{method:?}: {stuck:?}"
        );
    }
}

#[test]
fn ever_faster_switching_ends() {
    let system =
        Toy { switch: scalar(|_, x| x[0]), ..Toy::line([1.0, 0.0], |_, q, v| -sign(q) - v) };
    let report = Simulation::until(100.0).run(&system, &mut ());
    assert!(matches!(report.outcome, Err(Failure::Chattering { .. })), "{report:?}");
}

#[test]
fn harmless_switches_never_chatter() {
    let drag =
        Toy { switch: scalar(|_, x| x[1]), ..Toy::line([0.0; 2], |_, _, v| 1.0 - v * v.abs()) };
    let decay = Toy {
        switch: scalar(|_, x| x[1]),
        ..Toy::line([1.0, 0.0], |_, q, v| -q - v - v * v.abs())
    };
    let noise = Toy {
        switch: scalar(|_, x| (x[0] + 0.1) * 3.0 - 0.3 - 3.0 * x[0]),
        ..Toy::line([1.0, 0.0], |_, q, _| -q)
    };
    for method in every_method() {
        let run = |system, until| {
            let report = Simulation::until(until).method(method).run(system, &mut ());
            assert_eq!(report.outcome, Ok(()), "{method:?}");
            report.x
        };
        close(run(&drag, 2.0)[1], 2f64.tanh(), 1e-8);
        close(run(&decay, 80.0)[0], 0.0, 1e-8);
        close(run(&noise, 3.0)[0], 3f64.cos(), 1e-7);
    }
}

#[test]
fn a_switch_takes_few_steps() {
    let system =
        Toy { switch: scalar(|_, x| x[0]), ..Toy::line([1.0, 0.0], |_, q, _| -q - sign(q)) };
    let report =
        Simulation::until(100.0).method(Method::Dop853 { tolerance: 1e-12 }).run(&system, &mut ());
    assert!(report.steps + report.rejected < 40 * report.switches, "{report:?}");
}

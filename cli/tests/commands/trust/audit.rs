use std::f64::consts::TAU;

use super::{ADAPTIVE, last, run};
use crate::harness::assert_close;

#[test]
fn a_step_that_is_too_long_is_a_warning_and_a_status() {
    let model = "coord x = 1e-8; kinetic T = 1e-12*x'^2/2; potential V = x^2/2";
    let options = "--until 6e-4 --method rk4 --step 2e-6";
    run(model, &format!("simulate {options}")).exits(0).says("warning").says("try a shorter step");
    let sweep = run(model, &format!("sweep {options} --vary x=1e-8:1e-8:1 --measure final(x)"));
    assert!(
        sweep.exits(0).says("1 of 1 run may be wrong").csv().cells("status")[0].contains("drifts")
    );
}

#[test]
fn a_fall_through_a_singularity_is_not_silent() {
    let model = "coord x = 1; coord y; kinetic T = (x'^2 + y'^2)/2; potential V = -1/norm([x, y])";
    run(model, "simulate --until 2 --method rk4 --step 0.01").says("warning");
    run(model, "simulate --until 2").exits(1).says("t = 1.1107");
}

#[test]
fn a_corner_in_a_track_is_a_warning() {
    let model = "coord x = -1; let h = max(-x, 0); kinetic T = (x'^2 + h'^2)/2; potential V = h";
    run(model, "simulate --until 5").exits(0).says("the energy jumps");
}

#[test]
fn a_healthy_run_is_silent_whatever_its_energy() {
    let cart = "coord x; coord a = pi/2; let p = [x + sin(a), -cos(a)]; kinetic T = (x'^2 + dot(p', p'))/2";
    let models = [
        format!("{cart}; potential V = p[2]"),
        format!("{cart}; potential V = p[2] + 1e9"),
        format!("{cart}; potential V = p[2]; dissipation D = 3*a'^2; force f along x' = sin(t)"),
        cart.into(),
        "coord a = pi; kinetic T = a'^2/2; potential V = cos(a)".into(),
    ];
    for model in models {
        for method in [&ADAPTIVE[..], &["rk4", "gauss --step 0.1"]].concat() {
            assert_eq!(last(&model, &format!("--until 20 --method {method}"), "t"), 20.0);
        }
    }
}

#[test]
fn gimbal_lock_is_named() {
    let model =
        "coord yaw; coord pitch = pi/2; coord roll; let w = spin(rotz(yaw)*roty(pitch)*rotx(roll))
        kinetic T = dot(w, diag([1, 2, 3])*w)/2";
    run(model, "eval").refuses("gimbal lock");
}

#[test]
fn a_period_is_printed_only_if_it_is_one() {
    let sag =
        "coord x; kinetic T = x'^2/2; potential V = 50*x^2 + 9.81*x; dissipation D = 0.1*x'^2";
    assert_close(
        &[run(sag, "simulate --until 200").number_after("x  period")],
        &[TAU / 99.99f64.sqrt()],
        1e-5,
    );

    // It is 1 - cos(2 t), which touches zero.
    let touching = "coord x; kinetic T = x'^2/2; potential V = 2*(x - 1)^2";
    let period = run(touching, "simulate --until 50").number_after("x  period");
    assert_close(&[period], &[TAU / 2.0], 1e-5);

    let orbit = "coord r = 1 + 1e-12; coord a; start a' = 1; kinetic T = (r'^2 + r^2*a'^2)/2; potential V = -1/r";
    // Its radius swings by less than the tolerance.
    run(orbit, "simulate --until 50").says("r  no period");

    let chirp = "coord x; kinetic T = x'^2/2; constraint drive: x = sin(t^2)";
    run(chirp, "simulate --until 10").says("x  no period");
}

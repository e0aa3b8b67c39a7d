use serde_json::json;

use crate::harness::{Folder, assert_close, numbers};

#[track_caller]
fn assert_acceleration(settings: &str, expected: f64) {
    let json = Folder::new().run(&format!("eval spring.mech --json {settings}")).json();
    assert_close(&numbers(&json["accelerations"]), &[expected], 1e-12);
}

#[test]
fn the_groove_at_a_given_state() {
    let arguments = "eval groove.mech --json --set theta'=1.3 --set y'=-0.4 --set M=2";
    let json = Folder::with("groove.mech").run(arguments).json();
    assert_eq!(json["coordinates"], json!(["theta", "y"]));
    assert_close(
        &numbers(&json["accelerations"]),
        &[-6.997322696768577, -3.8989346436530883],
        1e-9,
    );
    assert_close(&numbers(&json["energy"]), &[0.87466823635047], 1e-9);
    assert_close(&numbers(&json["outputs"]["N"]), &[2.8218739394621757], 1e-9);
    let coupling = 0.5 * 0.27 * 0.5f64.sin();
    assert_close(
        &numbers(&json["mass_matrix"]),
        &[0.75 * 0.27 * 0.27, coupling, coupling, 2.5],
        1e-12,
    );
}

#[test]
fn text_has_names_and_units() {
    let text = Folder::new().run("eval spring.mech").exits(0).stdout;
    assert!(text.contains("x''  = -4 m/s^2"), "{text}");
}

#[test]
fn numbers_are_set_at_run_time() {
    assert_acceleration("--set x=30*deg", -4.0 * 30f64.to_radians());
    assert_acceleration("--set c=3 --set x′=2", -10.0);
    // The stiffness follows the mass until it is set itself.
    assert_acceleration("--set m=2", -4.0);
    assert_acceleration("--set k=4 --set m=2", -2.0);
}

#[test]
fn the_file_yields_to_the_case_and_that_to_the_last_setting() {
    assert_acceleration("--case soft", -1.0);
    assert_acceleration("--case soft --set k=9", -9.0);
    assert_acceleration("--set k=9 --set k=7", -7.0);
}

#[test]
fn consts_inputs_and_expressions_are_derived() {
    assert_acceleration("--set SPRINGS=3", -12.0);
    assert_acceleration("--set F=t --set t=5", 1.0);
    assert_acceleration("--set x=9 --set x=k/2", -8.0);
    assert_acceleration("--set x=k/2 --set x=9", -36.0);
}

#[test]
fn a_parameter_without_a_value_must_be_set() {
    let folder = Folder::new();
    folder.write("open.mech", "param g\ncoord y\nkinetic T = y'^2/2\npotential V = g*y");
    folder.run("eval open.mech").refuses("`g` has no value").says("--set g=");
    folder.run("check open.mech").exits(0).says("`g` has no value");
    let json = folder.run("eval open.mech --json --set g=2").json();
    assert_close(&numbers(&json["accelerations"]), &[-2.0], 1e-12);
}

#[test]
fn a_constrained_state_is_not_adjusted() {
    let folder = Folder::new();
    let json = folder.run("eval rod.mech --json --set x=0 --set y=-1 --set x'=2").json();
    assert_close(&numbers(&json["accelerations"]), &[0.0, 4.0], 1e-12);
    assert_close(&numbers(&json["multipliers"]["rod"]), &[-6.905], 1e-12);
    let json = folder.run("eval rod.mech --json").says("does not meet the constraint `rod`").json();
    assert_eq!(numbers(&json["positions"]), [0.6, -1.0]);
}

#[test]
fn bad_settings_name_the_cause() {
    let folder = Folder::with("groove.mech");
    folder.run("eval groove.mech --set thetta=1").refuses("`theta`");
    folder.run("eval groove.mech --case parametrik").refuses("parametric");
    folder.run("eval absent.mech").refuses("absent.mech");
}

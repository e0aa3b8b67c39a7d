use serde_json::json;

use crate::harness::{Folder, assert_close, numbers};

#[test]
fn a_damped_spring_has_its_textbook_matrices() {
    let json = Folder::new().run("modes spring.mech --json --set m=2 --set k=10 --set c=4").json();
    assert_eq!(
        [&json["states"], &json["inputs"], &json["stability"]],
        [&json!(["x", "x'"]), &json!(["F"]), &json!("stable")]
    );
    let expected: [(_, &[f64]); 7] = [
        ("A", &[0.0, 1.0, -5.0, -2.0]),
        ("B", &[0.0, 0.5]),
        ("M", &[2.0]),
        ("C", &[4.0]),
        ("K", &[10.0]),
        ("eigenvalues", &[-1.0, -2.0, -1.0, 2.0]),
        ("frequencies", &[2.0]),
    ];
    for (name, expected) in expected {
        assert_close(&numbers(&json[name]), expected, 1e-10);
    }
    assert_close(&numbers(&json["equilibrium"]["x"]), &[0.0], 1e-10);
}

#[test]
fn feedback_and_a_steady_force_are_part_of_the_model() {
    let json = Folder::new().run("modes spring.mech --json --set F=18-5*x").json();
    assert_close(
        &[numbers(&json["equilibrium"]["x"]), numbers(&json["frequencies"])].concat(),
        &[2.0, 3.0],
        1e-10,
    );
}

#[test]
fn the_groove_has_the_frequencies_of_its_linear_equations() {
    let folder = Folder::with("groove.mech");
    let squares = [100.0 / 5.5, 2.0 * 9.81 / (3.0 * 0.27)];
    let json = folder.run("modes groove.mech --json").json();
    assert_close(&numbers(&json["frequencies"]), &squares.map(f64::sqrt), 1e-9);
    let text = folder.run("modes groove.mech --plot plane.svg").exits(0).stdout;
    assert!(text.contains("±4.26401433i") && text.contains("neutral"), "{text}");
    assert_eq!(folder.read("plane.svg").matches("<circle").count(), 4);
}

#[test]
fn a_constraint_leaves_the_independent_states() {
    let json = Folder::new().run("modes rod.mech --json").json();
    assert_eq!(json["states"], json!(["x", "x'"]));
    assert_close(&numbers(&json["frequencies"]), &[9.81f64.sqrt()], 1e-9);
}

#[test]
fn here_says_when_the_start_is_no_equilibrium() {
    let json = Folder::new().run("modes spring.mech --here --json").says("no equilibrium").json();
    assert_eq!(json["equilibrium"]["x"], 1.0);
}

#[test]
fn without_an_equilibrium_the_answer_is_no() {
    Folder::new()
        .run("modes spring.mech --set k=0 --set F=1")
        .exits(1)
        .says("no equilibrium")
        .says("--here");
}

#[test]
fn a_rolling_disc_stands_above_its_critical_speed() {
    // That is √(g·r/3) = 0.990 m/s, or 3.30 rad/s.
    let folder = Folder::with("gallery/rolling_disc.mech");
    let arguments = "modes rolling_disc.mech --set lean=0 --here --vary roll'=3:3.6:13";
    let run = folder.run(&format!("{arguments} --plot disc.svg")).exits(0);
    let csv = run.says("unstable  for roll' from 3 to 3.3\n").says("from 3.35 to 3.6").csv();
    assert_eq!(csv.header, ["roll'", "real", "imaginary", "status"]);
    let growth = (0.8f64 * (9.81 / 0.3 - 3.0 * 3.0 * 3.0)).sqrt();
    assert_close(&csv.column("real")[..1], &[-growth], 1e-8);
    assert!(folder.read("disc.svg").contains(">roll' (rad/s)<"));

    let json = folder.run(&format!("{arguments} --json")).json();
    assert_eq!([&json[12]["varied"]["roll'"], &json[12]["M"]], [&json!(3.6), &json!(null)]);
    let wobble = (0.8f64 * (3.0 * 3.6 * 3.6 - 9.81 / 0.3)).sqrt();
    assert_close(&numbers(&json[12]["frequencies"]), &[wobble], 1e-8);
}

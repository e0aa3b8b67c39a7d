use std::f64::consts::PI;

use crate::harness::{Folder, Run, assert_close};

#[test]
fn every_method_follows_the_closed_form() {
    let folder = Folder::new();
    for method in ["dop853", "taylor", "rk4 --step 0.001", "gauss --step 0.05", "stiff --tol 1e-10"]
    {
        let run =
            folder.run(&format!("simulate spring.mech --until 2.2 --every 0.5 --method {method}"));
        let csv = run.exits(0).csv();
        assert_eq!(csv.header, ["t", "x", "x'", "F", "a", "T", "V", "energy"]);
        let times = [0.0, 0.5, 1.0, 1.5, 2.0, 2.2f64];
        assert_eq!(csv.column("t"), times);
        assert_close(&csv.column("x"), &times.map(|t| (2.0 * t).cos()), 1e-6);
        assert_close(&csv.column("a"), &times.map(|t| -4.0 * (2.0 * t).cos()), 1e-5);
        assert_close(&csv.column("energy"), &[2.0; 6], 1e-5);
    }
}

#[test]
fn the_groove_after_ten_seconds_with_its_audit() {
    let run =
        Folder::with("groove.mech").run("simulate groove.mech --until 10 --tol 1e-12").exits(0);
    let csv = run.csv();
    assert_eq!(csv.column("t").len(), 1001);
    assert_close(
        &["t", "theta", "y"].map(|name| csv.last(name)),
        &[10.0, 0.02520943, 0.021659464],
        1e-7,
    );
    assert!(run.number_after("drift of the energy") < 1e-9);
    let periods = ["theta  period", "y      period"].map(|text| run.number_after(text));
    assert_close(&periods, &[1.291123, 1.473902], 2e-6);
}

#[test]
fn the_audit_of_a_damped_run_counts_the_work() {
    let run = Folder::new().run("simulate spring.mech --until 10 --set c=0.5").exits(0);
    assert!(run.csv().last("energy") < 0.1);
    assert!(run.number_after("drift of the energy less the work done") < 1e-6);
}

#[test]
fn a_run_may_start_at_another_time() {
    let folder = Folder::new();
    let csv = folder.run("simulate spring.mech --set t=-1 --until -0.5 --every 1").exits(0).csv();
    assert_eq!(csv.column("t"), [-1.0, -0.5]);
    assert_close(&csv.column("x"), &[1.0, 1f64.cos()], 1e-8);
    folder.run("simulate spring.mech --set t=2 --until 1").refuses("before the start");
}

#[test]
fn a_failed_requirement_ends_the_run_at_the_crossing() {
    let folder = Folder::new();
    let arguments = "simulate spring.mech --until 5 --set x=4";
    let csv = folder.run(arguments).exits(1).says("`clear`").says("the mass hits the wall").csv();
    assert_close(&[csv.last("t"), csv.last("x")], &[PI / 3.0, -2.0], 1e-8);
    let csv = folder.run(&format!("{arguments} --keep-going")).exits(1).says("`clear`").csv();
    assert_eq!(csv.last("t"), 5.0);
    let csv = folder.run("simulate spring.mech --until 5 --set x=-3").exits(1).says("t = 0").csv();
    assert_eq!(csv.column("x"), [-3.0]);
}

#[test]
fn a_singularity_is_named_and_the_rows_are_kept() {
    // x = 1/(1 − t)
    let folder = Folder::new();
    folder.write(
        "blowup.mech",
        "coord x = 1\nstart x' = 1\nkinetic T = x'^2/2\npotential V = -x^4/2",
    );
    let csv = folder.run("simulate blowup.mech --until 2 --every 0.25").exits(1).says("`x`").csv();
    assert_close(&csv.column("x")[..4], &[1.0, 4.0 / 3.0, 2.0, 4.0], 1e-7);
}

#[test]
fn the_start_is_assembled_around_what_is_held() {
    let folder = Folder::new();
    let csv = folder.run("simulate rod.mech --until 0").exits(0).says("from -1  to -0.8").csv();
    assert_close(&[csv.column("x"), csv.column("y")].concat(), &[0.6, -0.8], 1e-12);
    let csv = folder.run("simulate rod.mech --until 0 --set x'=4").exits(0).csv();
    assert_close(&[csv.last("x'"), csv.last("y'")], &[4.0, 3.0], 1e-12);
    folder.run("simulate rod.mech --until 1 --set y=-1").refuses("constraint `rod`");
    folder.run("simulate rod.mech --until 1 --set x=2").refuses("constraint `rod`");
}

#[test]
fn constraints_do_not_drift() {
    let run = Folder::new().run("simulate rod.mech --until 50 --tol 1e-6").exits(0);
    let csv = run.csv();
    assert_close(&[csv.last("x").hypot(csv.last("y"))], &[1.0], 1e-10);
    assert!(run.number_after("drift of the constraints") < 1e-9);
}

#[test]
fn plots_have_labelled_axes() {
    let folder = Folder::new();
    folder.run("simulate spring.mech --until 3 --plot a.svg").exits(0);
    for text in [">Mass on a spring<", ">t (s)<", ">x (m)<", ">a (m/s^2)<", ">energy (J)<"] {
        assert!(folder.read("a.svg").contains(text), "{text}");
    }
    folder.run("simulate spring.mech --until 3 --plot b.svg --show x'").exits(0);
    assert!(
        folder.read("b.svg").contains(">x' (m/s)<") && !folder.read("b.svg").contains(">x (m)<")
    );
    folder.run("simulate spring.mech --until 3 --plot c.PNG").exits(0);
    assert!(std::fs::read(folder.path("c.PNG")).unwrap().starts_with(b"\x89PNG"));
    folder.run("simulate spring.mech --until 3 --plot d.pdf").refuses(".svg or .png");
    folder.run("simulate spring.mech --until 3 --plot e.svg --show energie").refuses("`energy`");
}

#[test]
fn default_rows_that_miss_the_motion_are_flagged() {
    Folder::new().run("simulate spring.mech --until 1000").exits(0).says("try --every");
}

#[test]
fn rows_are_limited() {
    let folder = Folder::new();
    folder.run("simulate spring.mech --until 1e6 --every 1e-9").refuses("EULAGRANGE_MAX_ROWS");
    let mut command = folder.command("simulate spring.mech --until 100 --every step");
    let run = Run::of(command.env("EULAGRANGE_MAX_ROWS", "7")).exits(2).says("EULAGRANGE_MAX_ROWS");
    assert_eq!(run.csv().column("t").len(), 7);
}

//! Runs the examples.

mod rk4;

use std::process::Command;

use eulagrange_generated::groove;

fn lines(example: &str) -> Vec<String> {
    let output = Command::new(example).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

#[test]
fn diffsol_integrates_the_groove() {
    assert_eq!(lines(env!("CARGO_BIN_EXE_with_diffsol")), ["theta(10) = 0.025209430"]);
}

#[test]
fn so_does_each_kind_of_number() {
    let lines = lines(env!("CARGO_BIN_EXE_numbers"));
    let values = [
        "f64: theta(10) = 0.025209430",
        "f32: theta(10) = 0.0252",
        "dual: theta(10) = 0.025209430",
    ];
    assert_eq!(lines[..3], values);

    let theta = |k: f64| rk4::theta(&groove::Params { k, ..Default::default() }, 10.0, 10_000);
    let difference = (theta(100.001) - theta(99.999)) / 0.002;
    let derivative: f64 = lines[3].rsplit(' ').next().unwrap().parse().unwrap();
    assert!((derivative / difference - 1.0).abs() < 1e-5, "{derivative} against {difference}");
}

//! The gallery's models against closed forms and published values.

use std::collections::HashMap;
use std::f64::consts::{PI, SQRT_2};

use serde_json::Value;

use crate::harness::{Csv, Folder, Run, assert_close, numbers};

const GALLERY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/models/gallery");
const G: f64 = 9.81;

/// Runs a command in the gallery. It must succeed.
fn run(arguments: &str) -> Run {
    Run::of(Folder::new().command(arguments).current_dir(GALLERY)).exits(0)
}

fn json(arguments: &str) -> Value {
    run(&format!("{arguments} --json")).json()
}

fn rows(table: &Csv) -> Vec<HashMap<String, f64>> {
    let mut rows = vec![HashMap::new(); table.column("t").len()];
    assert!(rows.len() > 1, "there is no motion");
    for name in &table.header {
        for (row, value) in rows.iter_mut().zip(table.column(name)) {
            row.insert(name.clone(), value);
        }
    }
    rows
}

fn simulate(arguments: &str) -> Vec<HashMap<String, f64>> {
    rows(&run(&format!("simulate {arguments} --tol 1e-12")).csv())
}

#[test]
fn every_model_checks() {
    let files = std::fs::read_dir(GALLERY).unwrap();
    let names: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let report = run(&format!("check {}", names.join(" "))).stdout;
    for name in names {
        assert!(report.contains(&format!("{name}: ok")), "{report}");
    }
}

/// Generated code has no cases, so its tests cannot see these. The figures are theirs.
#[test]
fn the_grooves_cases_are_the_reviews() {
    let widest = |case: &str| {
        let rows = simulate(&format!("../groove.mech --case {case} --until 20 --every 0.002"));
        rows.iter().map(|row| row["theta"].abs().to_degrees()).fold(0.0, f64::max)
    };
    assert_close(
        &["parametric", "detuned_low", "detuned_high"].map(widest),
        &[31.142, 1.0, 1.684],
        1e-3,
    );
    let period = |case: &str| {
        run(&format!("simulate ../groove.mech --case {case} --until 10")).number_after("period ")
    };
    assert_close(&["model1", "model2"].map(period), &[1.291123, 3.746073], 2e-6);
}

/// With equal masses and lengths, ω² = (2 ∓ √2)·g/l.
#[test]
fn double_pendulum_has_its_two_modes() {
    let modes = json("modes double_pendulum.mech --case slow_mode");
    let expected = [2.0 - SQRT_2, 2.0 + SQRT_2].map(|factor| (factor * G).sqrt());
    assert_close(&numbers(&modes["frequencies"]), &expected, 1e-9);
}

/// Newton's law for each mass, with the tensions of the two rods as unknowns.
#[test]
fn double_pendulum_obeys_newton() {
    let ([a, b], [da, db], [m1, m2], [l1, l2]) = ([2.0, -0.7], [1.5, -3.0], [2.0, 0.5], [0.8, 1.3]);
    let state = json(&format!(
        "eval double_pendulum.mech --set theta_1={a} --set theta_2={b} --set theta_1'={da} \
         --set theta_2'={db} --set m_1={m1} --set m_2={m2} --set l_1={l1} --set l_2={l2}"
    ));
    let (sin, cos) = f64::sin_cos(b - a);
    let lower = (l2 * db * db + (l1 * da * da + G * a.cos()) * cos) / (1.0 / m2 + sin * sin / m1);
    let upper = m1 * (l1 * da * da + G * a.cos()) + lower * cos;
    let expected = [(lower * sin / m1 - G * a.sin()) / l1, -upper * sin / (m1 * l2)];
    assert_close(&numbers(&state["accelerations"]), &expected, 1e-12);
}

/// Daniel Bernoulli's result: for N equal links, ω²·l/g are the zeros of the Laguerre polynomial.
#[test]
fn chain_swings_at_the_zeros_of_a_laguerre_polynomial() {
    let frequencies = numbers(&json("modes chain.mech")["frequencies"]);
    assert!(frequencies.len() == 5 && frequencies.is_sorted_by(|a, b| a + 0.1 < *b));
    let coefficients = [-1.0 / 120.0, 5.0 / 24.0, -5.0 / 3.0, 5.0, -5.0, 1.0];
    let laguerre = |x: f64| coefficients.iter().fold(0.0, |sum, c| sum * x + c);
    let values: Vec<_> =
        frequencies.iter().map(|omega| laguerre(omega * omega * 0.2 / G)).collect();
    assert_close(&values, &[0.0; 5], 1e-7);
}

/// The solved equations of the cart-pole problem, as reinforcement-learning environments have them.
#[test]
fn cartpole_follows_the_solved_equations() {
    let (cart, pole, l, push, theta, rate) = (1.0, 0.1, 0.5, 7.0, 0.9, -2.0);
    let state =
        json(&format!("eval cartpole.mech --set F={push} --set theta={theta} --set theta'={rate}"));
    let ((sin, cos), total) = (f64::sin_cos(theta), cart + pole);
    let free = (push + pole * l * rate * rate * sin) / total;
    let angular = (G * sin - cos * free) / (l * (4.0 / 3.0 - pole * cos * cos / total));
    let expected = [free - pole * l * angular * cos / total, angular];
    assert_close(&numbers(&state["accelerations"]), &expected, 1e-12);
}

#[test]
fn cartpole_is_balanced_by_its_feedback() {
    let end = simulate("cartpole.mech --until 15 --every 15").pop().unwrap();
    assert_close(&[end["x"], end["theta"]], &[0.0, 0.0], 1e-6);
}

/// Kapitza's condition, for a small amplitude: a·Ω > √(2·g·l).
#[test]
fn kapitza_pendulum_stands_only_when_shaken_fast_enough() {
    let widest_lean = |factor: f64| {
        let omega = factor * (2.0 * G * 0.2).sqrt() / 0.005;
        let settings = format!("--set a=0.005 --set Omega={omega} --set theta=pi-0.02");
        let rows = simulate(&format!("kapitza.mech --until 2 {settings}"));
        rows.iter().map(|row| (row["theta"] - PI).abs()).fold(0.0, f64::max)
    };
    assert!(widest_lean(1.05) < 0.021);
    assert!(widest_lean(0.95) > 1.0);
}

/// On a cone of half-angle θ, φ'² = g/(l·cos θ) and the tension is m·g/cos θ.
#[test]
fn spherical_pendulum_keeps_to_its_cone() {
    let tension = G / 1f64.cos();
    for row in simulate("spherical_pendulum.mech --case conical --until 5 --every 0.5") {
        let expected = [1.0, tension.sqrt() * row["t"], tension];
        assert_close(&[row["theta"], row["phi"], row["tension"]], &expected, 1e-8);
    }
}

/// Off the cone, the angular momentum about the vertical stays.
#[test]
fn spherical_pendulum_keeps_its_angular_momentum() {
    let momentum = |theta: f64, rate: f64| theta.sin().powi(2) * rate;
    for row in simulate("spherical_pendulum.mech --until 5 --every 0.5") {
        assert_close(&[momentum(row["theta"], row["phi'"])], &[momentum(1.0, 1.5)], 1e-8);
    }
}

/// Two circles meet at the rocker's tip, and the energy then fixes the speed: that is the motion.
#[test]
fn fourbar_follows_its_geometry_and_its_energy() {
    let (a, b, c, d, density) = (0.1, 0.3, 0.2, 0.3, 2.0);
    let angles = |crank: f64| {
        let (x, y) = (d - a * crank.cos(), -a * crank.sin());
        let (s, towards) = (x.hypot(y), y.atan2(x));
        let corner =
            |near: f64, far: f64| ((near * near + s * s - far * far) / (2.0 * near * s)).acos();
        [towards + corner(b, c), towards + PI - corner(c, b)]
    };
    let energy = |crank: f64, rate: f64| {
        let [coupler, rocker] = angles(crank);
        let (tip, sin) = (a * rate, (rocker - coupler).sin());
        let other_tip = tip * (crank - coupler).sin() / sin;
        let both = tip * other_tip * (crank - rocker).cos();
        let kinetic = ((a + b) * tip * tip + (b + c) * other_tip * other_tip + b * both) / 6.0;
        density * (kinetic + G * ((a + b) * a * crank.sin() + (b + c) * c * rocker.sin()) / 2.0)
    };
    let rows = simulate("fourbar.mech --until 2 --every 0.05");
    assert!(rows.last().unwrap()["crank"] > 4.0 * PI, "the crank does not turn");
    for row in rows {
        assert_close(&[row["coupler"], row["rocker"]], &angles(row["crank"]), 1e-10);
        assert_close(&[energy(row["crank"], row["crank'"])], &[energy(PI / 3.0, 10.0)], 1e-9);
    }
}

/// By Pinocchio 4.1's articulated-body algorithm, which `bench/` runs on the same arm.
#[test]
fn arm_falls_as_the_articulated_body_algorithm_says() {
    let expected = [
        0.5331827936895519,
        16.801473170617452,
        -5.509288575448362,
        -20.73950121957658,
        2.864121359480208,
        4.813228695607275,
        2.3241632955837646,
    ];
    assert_close(&numbers(&json("eval arm.mech")["accelerations"]), &expected, 1e-9);
}

/// Stretched out, its inertia about the first joint follows from the parallel-axis theorem.
#[test]
fn arm_has_the_inertia_of_its_bodies() {
    let straight: String = (1..=7).map(|i| format!(" --set q[{i}]=0")).collect();
    let body = |i: i32| {
        let sideways: f64 = (2..=i).map(|joint| 0.02 * f64::from(joint).sin()).sum();
        let i = f64::from(i);
        let (x, y) = (0.1 * (i - 1.0) + 0.05, sideways + 0.03 * i.cos());
        0.02 + (1.0 + i / 10.0) * (x * x + y * y)
    };
    let mass = numbers(&json(&format!("eval arm.mech {straight}"))["mass_matrix"]);
    assert_close(&mass[..1], &[(1..=7).map(body).sum()], 1e-12);
}

/// About upright rolling, λ² = (4·g·r − 12·v²)/(5·r²), which changes sign at v = √(g·r/3).
#[test]
fn rolling_disc_is_stable_above_its_critical_speed() {
    let r = 0.3;
    for factor in [0.5, 0.99, 1.01, 2.0] {
        let v = factor * (G * r / 3.0).sqrt();
        let modes = json(&format!("modes rolling_disc.mech --case upright --here --set v={v}"));
        let eigenvalues: Vec<[f64; 2]> =
            serde_json::from_value(modes["eigenvalues"].clone()).unwrap();
        let largest = |part: usize| eigenvalues.iter().map(|value| value[part]).fold(0.0, f64::max);
        let square = (4.0 * G * r - 12.0 * v * v) / (5.0 * r * r);
        let (part, other) = if factor < 1.0 { (0, 1) } else { (1, 0) };
        assert_close(&[largest(part)], &[square.abs().sqrt()], 1e-8);
        // The other eigenvalues are a multiple zero, which rounding spreads by a root of itself.
        assert_close(&[largest(other)], &[0.0], 1e-3);
    }
}

/// The reference solution of the Test Set for IVP Solvers (University of Bari), problem "andrews".
#[test]
fn andrews_squeezer_reaches_the_published_angles() {
    let published = [
        ("beta", 15.81077119629904),
        ("Theta", -15.75637105984298),
        ("gamma", 0.04082224013073101),
        ("Phi", -0.5347301163226948),
        ("delta", 0.5244099658805304),
        ("Omega", 0.5347301163226948),
        ("epsilon", 1.048080741042263),
    ];
    let end = simulate("andrews.mech --until 0.03 --every 0.03").pop().unwrap();
    assert_close(&published.map(|(name, _)| end[name]), &published.map(|(_, angle)| angle), 1e-7);
}

/// It circles at ω = q·B/m about a centre that drifts at E/B, and coasts along the field.
#[test]
fn charged_particle_follows_a_trochoid() {
    let (omega, drift) = (4.0, 0.25);
    let radius = (1.0 - drift) / omega;
    for row in simulate("charged_particle.mech --until 5 --every 0.25") {
        let (t, (sin, cos)) = (row["t"], f64::sin_cos(omega * row["t"]));
        let expected = [drift * t + radius * sin, radius * (cos - 1.0), 0.1 * t];
        assert_close(&[row["x"], row["y"], row["z"]], &expected, 1e-9);
    }
}

/// L·i' + R·i + K·ω = U and J·ω' + b·ω = K·i − m·g·r make ω a damped oscillation.
#[test]
fn dc_motor_has_its_step_response() {
    let (l, resistance, k, b, voltage) = (0.5, 2.0, 0.5, 0.01, 2.5);
    let (j, load) = (0.02 + 0.05 * 0.05, G * 0.05);
    let stiffness = resistance * b + k * k;
    let steady = (k * voltage - resistance * load) / stiffness;
    let decay = (resistance / l + b / j) / 2.0;
    let frequency = f64::sqrt(stiffness / (l * j) - decay * decay);
    let sine = (-load / j - decay * steady) / frequency;
    let rows = simulate("dc_motor.mech --until 6 --every 0.2");
    for row in &rows {
        let (t, (sin, cos)) = (row["t"], f64::sin_cos(frequency * row["t"]));
        let speed = steady + (-decay * t).exp() * (sine * sin - steady * cos);
        assert_close(&[row["phi'"]], &[speed], 1e-9);
    }
    assert_close(&[rows.last().unwrap()["current"]], &[(load + b * steady) / k], 1e-4);
}

/// After a period of the rigid pendulum, 2π·√(l/g)/AGM(1, cos(θ₀/2)), the bob is back.
#[test]
fn stiff_pendulum_takes_stiff_under_a_hundredth_of_dop853s_steps() {
    let means = (0..6).fold((1.0, 0.5f64.cos()), |(a, b), _| ((a + b) / 2.0, f64::sqrt(a * b)));
    let period = 2.0 * PI / (G.sqrt() * means.0);
    let steps = |method: &str| {
        let options = format!("--until {period} --every 1 --method {method} --tol 1e-8");
        let run = run(&format!("simulate stiff_pendulum.mech {options}"));
        assert_close(&["theta", "theta'"].map(|name| run.csv().last(name)), &[1.0, 0.0], 1e-4);
        run.number_after(" in ")
    };
    let (stiff, explicit) = (steps("stiff"), steps("dop853"));
    assert!(100.0 * stiff < explicit, "stiff takes {stiff} steps, and dop853 {explicit}");
}

//! SciPy and Octave must end a run where its model stops being valid, and nowhere else.

use std::f64::consts::PI;

use crate::harness::{Folder, Run, assert_close};
use crate::hosts::{interpreter, run};

/// A free unit mass with more statements, and how its run from t = 0 to 2 ends.
struct Stop {
    statements: &'static str,
    time: f64,
    /// The requirement that fails, if one does.
    failed: Option<&'static str>,
}

fn stops() -> [Stop; 7] {
    let stop = |statements, time, failed| Stop { statements, time, failed };
    [
        stop("coord x = -1\npotential V = x\nrequire above: x > 0", 0.0, Some("above")),
        stop("coord x = 0\npotential V = x\nrequire above: x > 0", 0.0, Some("above")),
        stop("coord x = 1e-7\nstart x' = -1\nrequire above: x > 0", 1e-7, Some("above")),
        // The margin turns NaN at t = 1.
        stop("coord x = 1\nstart x' = -1\nrequire real: sqrt(x) > 0.1", 0.99, Some("real")),
        // These margins rest at 0.
        stop("coord x\ninput F = max(0, t - 1)\nrequire pushes: F >= 0", 2.0, None),
        stop("coord x\ninput F = min(0, 1 - t)\nrequire pushes: F >= 0", 1.0, Some("pushes")),
        stop("coord x\ninput F = max(0, 1 - t)\nrequire pushes: F > 0", 1.0, Some("pushes")),
    ]
}

/// What a solver's long steps or its absolute tolerance would lose, and `x'` at t = 10 by the impulses
/// or the closed form.
fn subtle() -> [(&'static str, f64); 14] {
    [
        ("coord x\nforce f along x' = if(t > 3 and t < 4, 1, 0)", 1.0),
        ("coord x\nforce f along x' = if(mod(t, 0.7) < 0.001, 1000, 0)", 15.0),
        ("coord x\nforce f along x' = if(cos(2*pi*(t - 0.5)) > cos(pi/10), 10, 0)", 10.0),
        ("coord x\ninput F = exp(-((t - 5.1)/0.002)^2)/0.002\nforce f along x' = F", PI.sqrt()),
        ("coord x = 1e-9\npotential V = 2*x^2", -2e-9 * 20_f64.sin()),
        ("coord x\nforce f along x' = if((t - 5.1)^2 < 1e-12, 5e5, 0)", 1.0),
        // An event sets the time of these.
        (
            "coord x\nstate t0 = 100\nwhen hit: t > 1 then t0 = t\nforce f along x' = if(t > t0 + 1 and t < t0 + 1.001, 1e3, 0)",
            1.0,
        ),
        (
            "coord x\nstate t0 = 100\nwhen hit: t > 1 then t0 = t\nforce f along x' = exp(-((t - t0 - 1)/0.002)^2)/0.002",
            PI.sqrt(),
        ),
        ("coord x\npotential V = 2*x^2 - 1e-12*x", 0.5e-12 * 20_f64.sin()),
        // Its neighbour rests where a spring and the weight cancel but for rounding.
        (
            "coord x\ncoord y\nkinetic U = y'^2/2\ndissipation D = y'^2\nforce g along y' = 9.81 - 70*sin(y + asin(9.81/70))\nforce f along x' = 1e-9*if(t > 9, 1, 0)",
            1e-9,
        ),
        // This motion starts small, and does not stay so.
        (
            "coord x\ncoord y = 1e-12\nkinetic U = y'^2/2\nforce f along y' = 1\nforce g along x' = if(y > 2, 1, 0)",
            8.0,
        ),
        // These margins rest at 0, where the solver's error must not end the run.
        ("coord x\ninput F = if(t < 1, 0, 1)\nforce f along x' = F\nrequire on: x' >= 0", 9.0),
        (
            "coord x\nstart x' = 1\nforce f along x' = -9*x'\nrequire on: x' >= 0\nforce g along x' = 9*max(0, t - 9)",
            1.0 + (-9_f64).exp_m1() / 9.0,
        ),
        // The mass feels the velocity of a coordinate without inertia, which jumps.
        (
            "coord x\ncoord q\ndissipation D = q'^2/2\nforce f along q' = if(t > 1, 1, 0) - q\nforce g along x' = q'",
            -(-9_f64).exp_m1(),
        ),
    ]
}

/// The force is NaN once x is negative. By the energy, x'^2 = 4 - 2 x^1.5 until then.
const UNDEFINED: &str = "coord x = 1\nstart x' = -sqrt(2)\npotential V = x^1.5";

/// When that mass reaches 0: the integral of dx/|x'| by the midpoint rule.
fn time_to_zero() -> f64 {
    let slowness = |i| (4.0 - 2.0 * ((f64::from(i) + 0.5) / 1e4).powf(1.5)).powf(-0.5);
    (0..10_000).map(slowness).sum::<f64>() / 1e4
}

fn generated(statements: &str, target: &str) -> Folder {
    let folder = Folder::holding(&format!("{statements}\nkinetic T = x'^2/2\n"));
    folder.run(&format!("generate m.mech --target {target}")).exits(0);
    folder
}

/// Prints the last time of a run, and then its message.
fn python(statements: &str, call: &str) -> Run {
    let script = format!(
        "import mass\nfrom scipy.integrate import solve_ivp\nmodel = mass.Model()\nrun = {call}
print(run.t[-1], run.message)"
    );
    let folder = generated(statements, "python --out mass.py");
    run(&folder, interpreter(), &["-W", "error", "-c", &script])
}

/// Prints the last time of `solve`, and then any warning.
fn octave(statements: &str) -> Run {
    let script = "model = mass(); t = model.solve([0, 2]); fprintf('%.17g %s', t(end), lastwarn())";
    let folder = generated(statements, "matlab --out mass.m");
    run(&folder, "octave-cli", &["--norc", "--no-history", "--quiet", "--eval", script])
}

fn last_time(run: &Run) -> f64 {
    run.stdout.split(' ').next().unwrap().parse().expect(&run.stdout)
}

fn solve_stops(solve: impl Fn(&str) -> Run) {
    for Stop { statements, time, failed } in stops() {
        let run = solve(statements);
        assert_close(&[last_time(&run)], &[time], 1e-9);
        assert_eq!(run.stdout.split('`').nth(1), failed, "{statements}");
    }
    let run = solve(UNDEFINED);
    assert_close(&[last_time(&run)], &[time_to_zero()], 1e-6);
    assert!(run.stdout.contains("At t = "), "{}", run.stdout);
}

#[test]
#[ignore = "needs SciPy"]
fn pythons_solve_stops() {
    solve_stops(|statements| python(statements, "model.solve((0, 2))"));
}

#[test]
#[ignore = "needs Octave"]
fn octaves_solve_stops() {
    solve_stops(octave);
}

/// `solve` gives the last time and the last `x'` of a run to t = 10.
fn solve_loses_nothing(target: &str, solve: impl Fn(&Folder) -> Run) {
    for (statements, velocity) in subtle() {
        let printed = solve(&generated(statements, target)).stdout;
        let found = printed.split_whitespace().map(|it| it.parse::<f64>().expect(&printed));
        let [t, found] = Vec::from_iter(found)[..] else { panic!("{printed}") };
        assert!(t == 10.0 && (found / velocity - 1.0).abs() < 1e-6, "{statements}: {printed}");
    }
}

#[test]
#[ignore = "needs SciPy"]
fn pythons_solve_loses_nothing() {
    let script =
        "import mass\nrun = mass.Model().solve((0, 10))\nprint(run.t[-1], run.y[mass.NQ, -1])";
    solve_loses_nothing("python --out mass.py", |folder| {
        run(folder, interpreter(), &["-W", "error", "-c", script])
    });
}

#[test]
#[ignore = "needs Octave"]
fn octaves_solve_loses_nothing() {
    let script = "model = mass(); [t, x] = model.solve([0, 10]); \
                  fprintf('%.17g %.17g', t(end), x(end, mass.NQ + 1))";
    solve_loses_nothing("matlab --out mass.m", |folder| {
        run(folder, "octave-cli", &["--norc", "--no-history", "--quiet", "--eval", script])
    });
}

#[test]
#[ignore = "needs SciPy"]
fn pythons_solve_takes_loose_options_and_forgives_no_more() {
    let model = "coord x = 1000\nstart x' = 1\nforce f along x' = if(t > 0.1 and t < 0.101, 0.1, 0)
        require below: x <= 1000.5";
    let run = python(model, "model.solve((0, 2), rtol=1e-3, first_step=0.01)");
    // The push adds 1e-4 to the speed, about t = 0.1005.
    assert_close(&[last_time(&run)], &[(0.5 + 1e-4 * 0.1005) / 1.0001], 1e-6);
}

#[test]
#[ignore = "needs SciPy"]
fn solve_ivp_stops() {
    let call = "solve_ivp(model.rhs, (0, 2), model.initial_state(), events=model.events)";
    for Stop { statements, time, .. } in stops() {
        assert_close(&[last_time(&python(statements, call))], &[time], 1e-9);
    }
}

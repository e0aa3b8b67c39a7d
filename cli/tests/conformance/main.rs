//! The conformance suite: every host must follow every motion, from its assembled start to its end.
//!
//! A host is whatever steps generated code: the runtime, the page, an FMU's importer, or a user's own
//! solver. To add one, give it a function in `hosts.rs` and a line below.

mod examples;
#[expect(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../commands/harness.rs"]
mod harness;
mod hosts;
mod importers;
mod libraries;
mod motions;
mod notebooks;
mod stops;

use harness::Folder;
use motions::{MOTIONS, UNTIL};

/// Relative to entries above 1. Fixed steps of 1 ms are no better across a kink.
const TOLERANCE: f64 = 1e-6;

/// `host` runs `motion.mech` in a folder, and gives the state at t = 0, 1, … `UNTIL`.
fn conforms(host: impl Fn(&Folder) -> Vec<Vec<f64>>) {
    for motion in MOTIONS {
        let folder = Folder::new();
        folder.write("motion.mech", motion.model);
        let rows = host(&folder);
        assert_eq!(rows.len(), UNTIL + 1, "{}", motion.name);
        for (t, found) in rows.iter().enumerate() {
            let exact = (motion.state)(t as f64);
            let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= TOLERANCE * b.abs().max(1.0);
            assert!(
                found.len() >= exact.len() && found.iter().zip(&exact).all(is_close),
                "{} at t = {t}: {found:?} is not {exact:?}",
                motion.name
            );
        }
    }
}

/// With steps so coarse, only projection keeps the bob on its circle.
fn projects(host: impl Fn(&Folder) -> Vec<Vec<f64>>) {
    let folder = Folder::new();
    folder.write("motion.mech", MOTIONS[0].model);
    for row in host(&folder) {
        let (radius, outwards) = (row[0].hypot(row[1]), row[0] * row[2] + row[1] * row[3]);
        assert!((radius - 2.0).abs() < 1e-12 && outwards.abs() < 1e-12, "{row:?}");
    }
}

#[test]
fn the_runtime_projects() {
    projects(|folder| hosts::simulate(folder, "--method rk4 --step 0.5"));
}

#[test]
#[ignore = "needs FMPy"]
fn co_simulation_follows_a_picometre() {
    let folder = Folder::new();
    let model = "param m = 2\ncoord x = 1e-12\nkinetic T = m*x'^2\npotential V = m*(9*x)^2";
    folder.write("motion.mech", model);
    let rows = hosts::fmu(&folder, "", "CoSimulation");
    assert!((1e12 * rows[UNTIL][0] - (9.0 * UNTIL as f64).cos()).abs() < TOLERANCE, "{rows:?}");
}

macro_rules! hosts {
    ($($(#[$attribute:meta])? $test:ident: $host:expr;)*) => {$(
        #[test]
        $(#[$attribute])?
        fn $test() {
            conforms($host);
        }
    )*};
}

hosts! {
    simulate_by_default: |folder| hosts::simulate(folder, "");
    simulate_by_rk4: |folder| hosts::simulate(folder, "--method rk4 --step 0.001");
    simulate_by_gauss: |folder| hosts::simulate(folder, "--method gauss --step 0.001");
    simulate_by_taylor: |folder| hosts::simulate(folder, "--method taylor");
    simulate_by_the_stiff_method: |folder| hosts::simulate(folder, "--method stiff --tol 1e-11");
    sweep: hosts::sweep;
    rust_in_the_runtime: hosts::rust;
    c_with_its_own_steps: |folder| hosts::c(folder, "");
    c_frozen: |folder| hosts::c(folder, "--freeze --only rhs,project");
    #[ignore = "needs SciPy"]
    python_in_solve_ivp: |folder| hosts::python(folder, "--only rhs");
    #[ignore = "needs SciPy"]
    python_frozen: |folder| hosts::python(folder, "--only rhs --freeze");
    #[ignore = "needs SciPy"]
    python_compiled: |folder| hosts::python(folder, "--only solve --compiled");
    #[ignore = "needs CasADi"]
    casadi: |folder| hosts::traced(folder, "casadi");
    #[ignore = "needs JAX"]
    jax: |folder| hosts::traced(folder, "jax");
    #[ignore = "needs SymPy"]
    sympy: |folder| hosts::traced(folder, "sympy");
    #[ignore = "needs Octave"]
    matlab_in_ode45: |folder| hosts::octave(folder, "--only rhs");
    #[ignore = "needs Octave"]
    matlab_frozen: |folder| hosts::octave(folder, "--only rhs --freeze");
    #[ignore = "needs FMPy"]
    fmu_frozen: |folder| hosts::fmu(folder, "--freeze", "CoSimulation");
    #[ignore = "needs FMPy"]
    fmi_2_model_exchange: |folder| hosts::fmu(folder, "--fmi 2", "ModelExchange");
    #[ignore = "needs FMPy"]
    fmi_2_co_simulation: |folder| hosts::fmu(folder, "--fmi 2", "CoSimulation");
    #[ignore = "needs FMPy"]
    fmi_3_model_exchange: |folder| hosts::fmu(folder, "--fmi 3", "ModelExchange");
    #[ignore = "needs FMPy"]
    fmi_3_co_simulation: |folder| hosts::fmu(folder, "--fmi 3", "CoSimulation");
    #[ignore = "needs Chromium and Node.js"]
    the_page: hosts::page;
}

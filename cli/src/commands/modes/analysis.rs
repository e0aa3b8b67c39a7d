//! The linear model at one state, with the model's names.

use eulagrange_codegen::program::Program;
use eulagrange_runtime::{Balance, Linearization, Stability, equilibrium, linearize};
use serde::Serialize;

use crate::model::{Mechanism, components, state};
use crate::output::json::Named;

pub struct Analysis<'a> {
    pub program: &'a Program,
    pub x: Vec<f64>,
    pub linear: Linearization,
}

type Matrix = Vec<Vec<f64>>;

#[derive(Serialize)]
#[expect(non_snake_case, reason = "the matrices have their usual names")]
pub struct Json {
    equilibrium: Named,
    velocities: Named,
    balance: &'static str,
    states: Vec<String>,
    inputs: Vec<String>,
    A: Matrix,
    B: Matrix,
    M: Option<Matrix>,
    C: Option<Matrix>,
    K: Option<Matrix>,
    eigenvalues: Vec<[f64; 2]>,
    frequencies: Vec<f64>,
    stability: &'static str,
    modes: Vec<Mode>,
}

#[derive(Serialize)]
struct Mode {
    eigenvalue: [f64; 2],
    shape: Vec<[f64; 2]>,
}

impl<'a> Analysis<'a> {
    /// Linearizes at the assembled start if `here`; else moves it to the nearest equilibrium first.
    pub fn new(mechanism: &mut Mechanism<'a>, here: bool) -> Result<Self, String> {
        if !here {
            mechanism.x =
                equilibrium(&*mechanism, mechanism.t, &mechanism.x).map_err(|e| e.to_string())?;
        }
        let linear =
            linearize(&*mechanism, mechanism.t, &mechanism.x).map_err(|e| e.to_string())?;
        Ok(Self { program: mechanism.program(), x: mechanism.x.clone(), linear })
    }

    pub fn states(&self) -> Vec<String> {
        let state = state(&self.program.coordinates);
        self.linear.states.iter().map(|&entry| state[entry].name.clone()).collect()
    }

    pub fn inputs(&self) -> Vec<String> {
        components(&self.program.inputs).into_iter().map(|input| input.name).collect()
    }

    pub fn stability(&self) -> &'static str {
        match self.linear.stability {
            Stability::Stable => "stable",
            Stability::Neutral => "neutral",
            Stability::Unstable => "unstable",
        }
    }

    pub fn json(&self) -> Json {
        let (states, inputs, stability) = (self.states(), self.inputs(), self.stability());
        let Linearization { balance, a, b, mck, eigenvalues, frequencies, modes, .. } =
            self.linear.clone();
        let [mass, damping, stiffness] = mck.map(|matrices| matrices.map(Some)).unwrap_or_default();
        let (state, count) = (state(&self.program.coordinates), self.program.coordinates.len());
        Json {
            equilibrium: Named::new(&state[..count], &self.x[..count]),
            velocities: Named::new(&state[count..], &self.x[count..]),
            balance: match balance {
                Balance::Equilibrium => "equilibrium",
                Balance::Steady => "steady",
                Balance::Accelerating => "accelerating",
            },
            states,
            inputs,
            A: a,
            B: b,
            M: mass,
            C: damping,
            K: stiffness,
            eigenvalues,
            frequencies,
            stability,
            modes: modes
                .into_iter()
                .map(|m| Mode { eigenvalue: m.eigenvalue, shape: m.shape })
                .collect(),
        }
    }
}

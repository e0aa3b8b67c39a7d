//! A model with all its values, and what can be wrong with its start.

use eulagrange_codegen::program::{Op, Program, Role, Source};
use eulagrange_codegen::run::{Arguments, Instance};
use eulagrange_language::Diagnostic;
use eulagrange_runtime::{ConstraintRow, Singularity, System, diagnose};

use super::plan::Runnable;
use super::{components, state};
use crate::output::terminal;
use crate::output::text::{aligned, rounded, with_unit};

/// A residual or a move below this, relative to the state, is rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// A model with values for its parameters, and a start.
pub struct Mechanism<'a> {
    pub(super) runnable: &'a Runnable,
    pub instance: Instance,
    pub t: f64,
    pub x: Vec<f64>,
    pub(super) inputs: usize,
    /// Their defaults, if those never change.
    pub(super) steady_inputs: Option<Vec<f64>>,
    /// The start before assembly, and which of its entries may move.
    stated: Vec<f64>,
    free: Vec<bool>,
}

impl<'a> Mechanism<'a> {
    /// Entries of `given` that are NaN start where the model says; the others are held.
    pub(super) fn new(runnable: &'a Runnable, parameters: &[f64], t: f64, given: &[f64]) -> Self {
        let instance = runnable.machine.instance(parameters);
        let x = instance.evaluate(Role::Start, Arguments::new(t, given, &[]));
        let free = runnable.program().free.iter().zip(given);
        let free = free.map(|(&free, given)| free && given.is_nan()).collect();
        let inputs = runnable.machine.size(Role::DefaultInputs);
        let defaults = &runnable.program().routines[&Role::DefaultInputs].tape.ops;
        let varies = |op: &Op| matches!(op, Op::Read(Source::Time | Source::State, _));
        let steady_inputs = (!defaults.iter().any(varies))
            .then(|| instance.evaluate(Role::DefaultInputs, Arguments::default()));
        Self { runnable, instance, t, stated: x.clone(), x, inputs, steady_inputs, free }
    }

    pub fn program(&self) -> &'a Program {
        self.runnable.program()
    }

    /// A routine's results at the start.
    pub fn evaluate(&self, role: Role) -> Vec<f64> {
        let u = self.instance.evaluate(Role::DefaultInputs, Arguments::new(self.t, &self.x, &[]));
        self.instance.evaluate(role, Arguments::new(self.t, &self.x, &u))
    }

    /// Moves the start onto the constraints.
    pub fn assemble(&mut self) -> Result<(), Diagnostic> {
        self.require_finite()?;
        match self.instance.assemble(self.t, &self.stated, &self.free) {
            Ok(x) => {
                self.x = x;
                Ok(())
            }
            Err(ended) => {
                if ended.state.iter().all(|x| x.is_finite()) {
                    self.x = ended.state;
                }
                let unmet = self.unmet_constraints().unwrap_or_else(|| "the constraints".into());
                let help = "values given with `=` or --set are held: change them, or give a guess \
                            with `~`, near enough to where it must be";
                Err(Diagnostic::new(format!("the start cannot be made to meet {unmet}")).help(help))
            }
        }
    }

    /// Assembles the start, reports how it moved, and checks that the model can leave it.
    pub fn start(&mut self) -> Result<(), Diagnostic> {
        self.assemble()?;
        let entries =
            state(&self.program().coordinates).into_iter().zip(self.stated.iter().zip(&self.x));
        let moves: Vec<_> = entries
            .filter(|(_, (from, to))| (*to - *from).abs() > NEGLIGIBLE * from.abs().max(1.0))
            .map(|(entry, (&from, &to))| {
                let to = with_unit(rounded(to, 9), &entry);
                [entry.name, format!("from {}", rounded(from, 9)), format!("to {to}")]
            })
            .collect();
        if !moves.is_empty() {
            terminal::note(format!("the start moves to meet the constraints:\n{}", aligned(moves)));
        }
        self.diagnose()
    }

    /// Checks that the accelerations at the start are determined.
    pub fn diagnose(&self) -> Result<(), Diagnostic> {
        self.require_finite()?;
        diagnose(self, self.t, &self.x).map_err(|cause| {
            let help = match cause {
                Singularity::NoInertia(_) => {
                    "give it kinetic energy, constrain it or remove it; if only this state is \
                     singular, start elsewhere"
                }
                Singularity::RedundantConstraint(_) => {
                    "remove it; if it is redundant only in this state, start elsewhere"
                }
                _ => "look for a division by zero, or a root or logarithm of a negative number",
            };
            Diagnostic::new(format!("at the start, {cause}")).help(help)
        })
    }

    fn require_finite(&self) -> Result<(), Diagnostic> {
        let program = self.program();
        let parameters = self.instance.evaluate(Role::Parameters, Arguments::default());
        let mut values = parameters.iter().chain(&self.x).enumerate();
        let Some((place, value)) = values.find(|(_, value)| !value.is_finite()) else {
            return Ok(());
        };
        let mut names = components(program.parameters.iter().map(|parameter| &parameter.quantity));
        names.extend(state(&program.coordinates));
        Err(Diagnostic::new(format!("`{}` comes out as {value}", names[place].name)))
    }

    /// Names the constraints that the start does not meet, if there are any.
    pub fn unmet_constraints(&self) -> Option<String> {
        let allowed = NEGLIGIBLE * self.x.iter().fold(1.0, |size, x| x.abs().max(size));
        let unmet = |role, what: &str| {
            let rows = self.evaluate(role).into_iter().enumerate().filter(|&(row, residual)| {
                self.constraint_rows()[row] != ConstraintRow::Dropped
                    && (residual.is_nan() || residual.abs() > allowed)
            });
            let named = rows.map(|(row, residual)| {
                format!("`{}` (off by {})", self.constraint_name(row), rounded(residual, 3))
            });
            let named: Vec<_> = named.collect();
            let plural = if named.len() > 1 { "s" } else { "" };
            (!named.is_empty())
                .then(|| format!("the {what}constraint{plural} {}", named.join(", ")))
        };
        unmet(Role::Constraints, "").or_else(|| unmet(Role::ConstraintRates, "rate of the "))
    }

    /// Warns of each requirement that fails at the start.
    pub fn warn_of_requirements(&self) {
        for (index, margin) in self.evaluate(Role::Margins).into_iter().enumerate() {
            if !(margin > 0.0 || margin == 0.0 && !self.is_strict(index)) {
                terminal::warn(self.failed_requirement(index, self.t));
            }
        }
    }

    pub fn depends_on_time(&self) -> bool {
        let routines = [Role::Rhs, Role::DefaultInputs].map(|role| &self.program().routines[&role]);
        routines.iter().any(|routine| routine.tape.ops.contains(&Op::Read(Source::Time, 0)))
    }

    /// Says that a requirement fails at `t`, and what that means.
    pub fn failed_requirement(&self, index: usize, t: f64) -> String {
        let requirement = &self.program().requirements[index];
        let meaning = requirement.description.iter().map(|meaning| format!(": {meaning}"));
        let (name, t) = (&requirement.name, rounded(t, 9));
        format!("the requirement `{name}` fails at t = {t}{}", meaning.collect::<String>())
    }
}

//! The options that `simulate` and `sweep` share.

use eulagrange_engine::text::number;
use eulagrange_runtime::{Method, Simulation, System};

use crate::outcome::Fault;
use crate::output::text::Exact;
use crate::terminal;

/// That of the explicit methods, unless `--tol` is given.
const TOLERANCE: f64 = 1e-10;

#[derive(clap::Args)]
pub struct Integration {
    /// The time at which to end
    #[arg(long, value_name = "T", value_parser = number, allow_negative_numbers = true)]
    pub until: f64,
    /// How to integrate [default: dop853; in a sweep, taylor where that is faster]
    #[arg(long, value_enum)]
    method: Option<Name>,
    /// The step of rk4 and gauss [default: 0.001]
    #[arg(long, value_name = "H", value_parser = positive, allow_negative_numbers = true)]
    step: Option<f64>,
    /// The error that dop853, taylor and stiff allow in a step, relative to the size of the motion [default: 1e-10; 1e-8 for stiff]
    #[arg(long, value_parser = positive, allow_negative_numbers = true)]
    tol: Option<f64>,
    /// The longest step that any method may take [default: no limit]
    #[arg(long, value_name = "H", value_parser = positive, allow_negative_numbers = true)]
    max_step: Option<f64>,
    /// Go on when a requirement fails
    #[arg(long)]
    keep_going: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// Order 8, with adaptive steps
    Dop853,
    /// Taylor series, with adaptive steps: for small, smooth models at tight tolerances
    Taylor,
    /// The classical Runge–Kutta method, with a fixed step
    Rk4,
    /// Symplectic, with a fixed step: the energy does not drift in long runs
    Gauss,
    /// Implicit, with adaptive steps: for stiff springs and dampers
    Stiff,
}

impl Integration {
    pub fn method(&self) -> Method {
        let step = self.step.unwrap_or(1e-3);
        match self.method.unwrap_or(Name::Dop853) {
            Name::Dop853 => Method::Dop853 { tolerance: self.tol.unwrap_or(TOLERANCE) },
            Name::Taylor => Method::Taylor { tolerance: self.tol.unwrap_or(TOLERANCE) },
            Name::Rk4 => Method::Rk4 { step },
            Name::Gauss => Method::Gauss { step },
            Name::Stiff => Method::Stiff { tolerance: self.tol.unwrap_or(1e-8) },
        }
    }

    /// The method whose routines a sweep may need.
    pub fn possible_method(&self) -> Method {
        self.free_tolerance().map_or(self.method(), |tolerance| Method::Taylor { tolerance })
    }

    /// The method for a sweep of so many runs of this system.
    pub fn method_for(&self, system: &impl System, runs: usize) -> Method {
        self.free_tolerance().map_or(self.method(), |it| Method::fastest(system, it, runs))
    }

    /// The tolerance, if the method is left to the model. A longest step calls for an audit.
    fn free_tolerance(&self) -> Option<f64> {
        (self.method.is_none() && self.max_step.is_none()).then(|| self.tol.unwrap_or(TOLERANCE))
    }

    /// How long a run from `start` lasts.
    pub fn duration(&self, start: f64) -> Result<f64, Fault> {
        if self.until < start {
            let (until, start) = (Exact(self.until), Exact(start));
            return Err(Fault::new(format!("--until {until} is before the start, at t = {start}")));
        }
        Ok(self.until - start)
    }

    /// The step, if the method's is fixed.
    pub fn fixed_step(&self) -> Option<f64> {
        match self.method() {
            Method::Rk4 { step } | Method::Gauss { step } => Some(step),
            _ => None,
        }
    }

    /// Warns of an option that the method has no use for.
    pub fn simulation(&self) -> Simulation {
        match (self.fixed_step(), self.step, self.tol) {
            (None, Some(_), _) => {
                terminal::warn("--step is ignored: it is for --method rk4 or gauss")
            }
            (Some(_), _, Some(_)) => {
                terminal::warn("--tol is ignored: it is for --method dop853, taylor or stiff")
            }
            _ => {}
        }
        self.simulation_until(self.until)
    }

    /// The same run with another end, and without the warnings.
    pub fn simulation_until(&self, until: f64) -> Simulation {
        Simulation::until(until)
            .method(self.method())
            .max_step(self.max_step.unwrap_or(f64::INFINITY))
            .keep_going(self.keep_going)
    }
}

pub fn positive(text: &str) -> Result<f64, String> {
    number(text)
        .and_then(|value| if value > 0.0 { Ok(value) } else { Err("it must be above 0".into()) })
}

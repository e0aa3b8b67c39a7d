//! The motion within the latest step.

use crate::methods::{Step, Stepper};
use crate::motion::{Motion, Rates};
use crate::{Row, System};

/// How well a state between the ends of a step is needed.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// Well enough to tell whether a closer look is needed. It costs no evaluation.
    Sketch,
    /// As well as the method can.
    Dense,
    /// That, and on the constraints.
    Projected,
}

/// The latest step, and the means to look into it.
pub struct Path<'a, S: ?Sized> {
    pub motion: Motion<'a, S>,
    pub stepper: &'a mut dyn Stepper,
    pub step: Step,
    /// Whether the step is a short coast across a switch, of which the stepper knows nothing.
    pub coasted: bool,
    /// Evaluations besides the stepper's.
    pub evaluations: u64,
    x: Vec<f64>,
    spare: Vec<f64>,
}

impl<'a, S: System + ?Sized> Path<'a, S> {
    pub fn new(system: &'a S, stepper: &'a mut dyn Stepper, step: Step) -> Self {
        let (x, spare) = (step.x1.clone(), step.x1.clone());
        Self {
            motion: Motion::new(system),
            stepper,
            step,
            coasted: false,
            evaluations: 1,
            x,
            spare,
        }
    }

    /// The motion at the step's end.
    #[inline]
    pub fn end(&mut self) -> Row<'_> {
        self.motion.row(self.step.t1, &self.step.x1)
    }

    /// The motion at a time in the step.
    #[inline]
    pub fn at(&mut self, t: f64, precision: Precision) -> Row<'_> {
        if t == self.step.t1 {
            return self.end();
        }
        match precision {
            _ if self.coasted => self.step.hermite(t, &mut self.x),
            Precision::Sketch => self.stepper.sketch(&self.step, t, &mut self.x),
            _ => self.stepper.interpolate(&self.step, t, &mut self.x),
        }
        if precision == Precision::Projected && !self.motion.system.constraint_rows().is_empty() {
            // Both ends are on the constraints, so at worst the row stays as good as it was.
            self.motion.project(t, &mut self.x, &mut self.spare);
        }
        self.motion.row(t, &self.x)
    }

    /// Computes the rates at the step's end.
    pub fn evaluate_end(&mut self) {
        self.motion.rates(self.step.t1, &self.step.x1, &mut self.step.rates1);
        self.evaluations += 1;
    }

    /// Moves the step's end onto the constraints. Returns whether it got there.
    pub fn project_end(&mut self) -> bool {
        let arrived = self.motion.project(self.step.t1, &mut self.step.x1, &mut self.spare);
        self.evaluate_end();
        arrived
    }
}

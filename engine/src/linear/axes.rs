//! The axes in which a steady spin has a constant linear model.
//!
//! A lopsided body in symmetric surroundings has one in its own axes. A symmetric body in lopsided
//! surroundings, such as a rolling coin, has one in axes that stand still. In the wrong axes the model
//! is periodic, and its eigenvalues at one instant say nothing of its stability.

use eulagrange_runtime::System;
use nalgebra::{DMatrix, Rotation3};

use super::chart::Axes;
use super::smooth::Smooth;
use crate::mechanism::Mechanism;

/// The models are compared after the fastest body has turned so far, which no symmetry does.
const ANGLE: f64 = 0.9;

/// So many rotations choose their axes freely. Further ones go with the last of those.
const MOST_FREE: usize = 6;

impl Mechanism<'_> {
    /// The axes of each rotation, if there are any in which the linear model stays as it is.
    pub(super) fn steady_axes(&mut self) -> Option<Vec<Axes>> {
        let count = self.program().layout.rotations.len();
        let own = vec![Axes::Body; count];
        let charts = Smooth::new(self, &own).charts;
        let fastest = charts.iter().map(|it| it.spin.norm()).fold(0.0, f64::max);
        if fastest == 0.0 {
            return Some(own);
        }
        let (time, layout, mut later) = (ANGLE / fastest, &self.program().layout, self.x.clone());
        for (i, velocity) in self.x[layout.velocity_range()].iter().enumerate() {
            later[layout.position(i)] += time * velocity;
        }
        charts.iter().for_each(|chart| chart.spin_on(time, &mut later));

        let choice = |bits: usize| {
            let is_still = |k: usize| bits >> k.min(MOST_FREE - 1) & 1 == 1;
            Vec::from_iter((0..count).map(|k| if is_still(k) { Axes::Still } else { Axes::Body }))
        };
        // At the start, the inertias are the same in either axes.
        let weights = self.weights(&own, time);
        (0..1 << count.min(MOST_FREE)).map(choice).find(|axes| {
            let now = self.slopes(axes, 0.0);
            std::mem::swap(&mut self.x, &mut later);
            let then = self.slopes(axes, time);
            std::mem::swap(&mut self.x, &mut later);
            are_alike(&now, &then, &weights, time)
        })
    }

    /// The derivatives of the rates by the state, in the axes that the angles had so long ago.
    fn slopes(&self, axes: &[Axes], time: f64) -> DMatrix<f64> {
        let smooth = Smooth::new(self, axes);
        let (x, mut u, n) = (smooth.start(), vec![0.0; self.inputs], smooth.massive.len());
        let (size, mut slopes) = (x.len(), vec![0.0; x.len().pow(2)]);
        smooth.default_inputs(self.t, &x, &mut u);
        smooth.state_jacobian(self.t, &x, &u, &mut slopes);
        let [mut gains, mut feedback] = [(); 2].map(|()| vec![0.0; size * u.len()]);
        smooth.input_jacobian(self.t, &x, &u, &mut gains);
        smooth.feedback(self.t, &x, &mut feedback);
        let closed = DMatrix::from_row_slice(size, size, &slopes)
            + DMatrix::from_row_slice(size, u.len(), &gains)
                * DMatrix::from_row_slice(u.len(), size, &feedback);

        let mut back = DMatrix::<f64>::identity(size, size);
        for chart in smooth.charts.iter().filter(|it| it.axes == Axes::Still) {
            let first = smooth.massive.partition_point(|&it| it < chart.coordinate);
            for at in [first, n + first] {
                back.fixed_view_mut::<3, 3>(at, at)
                    .copy_from(Rotation3::new(chart.spin * time).matrix());
            }
        }
        &back * closed * back.transpose()
    }

    /// What makes the entries of the state comparable, whatever their units.
    fn weights(&self, axes: &[Axes], time: f64) -> Vec<f64> {
        let smooth = Smooth::new(self, axes);
        let (x, mut u, n) = (smooth.start(), vec![0.0; self.inputs], smooth.massive.len());
        let mut mass = vec![0.0; n * n];
        smooth.default_inputs(self.t, &x, &mut u);
        smooth.mass_matrix(self.t, &x, &u, &mut mass);
        let roots = || mass.iter().step_by(n + 1).map(|it| if *it > 0.0 { it.sqrt() } else { 1.0 });
        let all = roots().chain(roots().map(|root| root * time)).chain(std::iter::repeat(1.0));
        all.take(x.len()).collect()
    }
}

/// Whether each entry is the same to six digits, or is rounding beside its row and the turn itself.
fn are_alike(a: &DMatrix<f64>, b: &DMatrix<f64>, weights: &[f64], time: f64) -> bool {
    let [a, b] =
        [a, b].map(|it| it.map_with_location(|i, j, entry| entry * time * weights[i] / weights[j]));
    a.row_iter().zip(b.row_iter()).all(|(a, b)| {
        let rounding = 1e-12 * a.amax().max(1.0);
        a.iter().zip(&b).all(|(a, b)| (a - b).abs() <= 1e-6 * a.abs() + rounding)
    })
}

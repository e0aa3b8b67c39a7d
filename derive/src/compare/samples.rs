//! States of the reference's motion, and what an equation does at them.

use eulagrange_language::Diagnostic;

use super::dense;
use super::reference::Reference;
use crate::graph::{Estimate, Graph, Leaf, Node, Point};
use crate::routines::Manifold;
use crate::solve::Row;

const SAMPLES: usize = 32;
/// Large models get fewer: as many as make up this many evaluations of a node.
const WORK: usize = 400_000;

struct Sample {
    point: Point,
    /// The transposed coefficients of the unknowns.
    transposed: Vec<Vec<f64>>,
    /// The reference's own equations there: zero, but for rounding.
    residuals: Vec<Estimate>,
}

pub(super) struct Samples<'a> {
    reference: &'a Reference,
    samples: Vec<Sample>,
}

pub(super) enum Trial {
    Holds,
    /// A point, and the residual there.
    Fails(Point, f64),
    Undefined,
}

impl<'a> Samples<'a> {
    pub fn new(graph: &mut Graph, reference: &'a Reference) -> Result<Self, Diagnostic> {
        let (count, unknowns) = (reference.equations.len(), reference.unknowns.len());
        if count != unknowns {
            let message = format!("the model has {count} equations for {unknowns} unknowns");
            return Err(Diagnostic::new(message).help("the first model must determine its motion"));
        }
        let coefficients = reference.coefficients(graph, &reference.equations);
        let n = reference.labels.coordinates.len();
        let step = (!reference.rows.is_empty())
            .then(|| Manifold::new(graph, &reference.rows, n).project(graph));
        let size = graph.reach(&entries(&coefficients), |_| true).len() + 1;
        let sample = |i| {
            let mut point = reference.point(i);
            if let Some(step) = &step {
                project(graph, reference, step, &mut point)?;
            }
            reference.unknowns.iter().for_each(|&unknown| point.set(unknown, 0.0));
            let rests: Vec<_> = graph
                .evaluate(&reference.equations, &mut point)
                .iter()
                .map(|rest| -rest.value)
                .collect();
            let matrix = numbers(graph, &coefficients, unknowns, &mut point);
            reference
                .unknowns
                .iter()
                .zip(dense::solve(&matrix, &rests)?)
                .for_each(|(&unknown, value)| point.set(unknown, value));
            let residuals = graph.evaluate(&reference.equations, &mut point);
            // This refuses a model whose equations are not linear in the accelerations, too.
            let solved =
                residuals.iter().all(|residual| residual.value.abs() <= 1e6 * residual.error);
            solved.then(|| Sample { point, transposed: dense::transpose(&matrix), residuals })
        };
        let samples: Vec<_> =
            (0..4 * SAMPLES).filter_map(sample).take((WORK / size).clamp(4, SAMPLES)).collect();
        if samples.is_empty() {
            let message = "the model's accelerations cannot be found at any state that was tried";
            return Err(Diagnostic::new(message).help("`eulagrange check` names the cause"));
        }
        Ok(Self { reference, samples })
    }

    /// An ordinary state of the motion.
    pub fn point(&self) -> Point {
        self.samples[0].point.clone()
    }

    pub fn try_out(&self, graph: &mut Graph, equation: Node) -> Trial {
        let coefficients = self.reference.coefficients(graph, &[equation]);
        let mut trial = Trial::Undefined;
        for sample in &self.samples {
            let mut point = sample.point.clone();
            let stated = graph.evaluate(&[equation], &mut point)[0];
            let Some(weights) = sample.weights(graph, &coefficients, &mut point) else { continue };
            // Taking away its share of the reference's residuals cancels the error of the solve.
            let corrected =
                weights.iter().zip(&sample.residuals).fold(stated, |sum, (weight, own)| Estimate {
                    value: sum.value - weight * own.value,
                    error: sum.error + weight.abs() * own.error,
                });
            if corrected.is_nonzero() {
                return Trial::Fails(point, stated.value);
            } else if corrected.is_zero() {
                trial = Trial::Holds;
            }
        }
        trial
    }

    /// If an equation holds off the motion as well: a point that shows so.
    pub fn identity(&self, graph: &Graph, equation: Node) -> Option<Point> {
        let mut points: Vec<_> = (0..self.samples.len()).map(|i| self.reference.point(i)).collect();
        let holds =
            points.iter_mut().all(|point| !graph.evaluate(&[equation], point)[0].is_nonzero());
        let mut point = points.swap_remove(0);
        graph.evaluate(&self.reference.equations, &mut point);
        holds.then_some(point)
    }

    /// The reference's equations that an equation is a combination of, each with an unknown; the
    /// matrix of those unknowns' coefficients in those equations is regular.
    pub fn basis(&self, graph: &mut Graph, equation: Node) -> Vec<(usize, usize)> {
        let coefficients = self.reference.coefficients(graph, &[equation]);
        let mut involved = vec![false; self.reference.equations.len()];
        for sample in &self.samples {
            let weights =
                sample.weights(graph, &coefficients, &mut sample.point.clone()).unwrap_or_default();
            let size = |i: usize| {
                sample
                    .transposed
                    .iter()
                    .map(|column| (weights[i] * column[i]).abs())
                    .fold(0.0, f64::max)
            };
            let largest = (0..weights.len()).map(size).fold(0.0, f64::max);
            (0..weights.len()).for_each(|i| involved[i] |= size(i) > 1e-8 * largest);
        }
        let matrix = dense::transpose(&self.samples[0].transposed);
        let (rows, matrix): (Vec<_>, Vec<_>) =
            matrix.into_iter().enumerate().filter(|&(i, _)| involved[i]).unzip();
        rows.into_iter()
            .zip(dense::pivots(&matrix))
            .filter_map(|(row, column)| Some((row, column?)))
            .collect()
    }

    /// Whether the equations, with the constraints, fix the accelerations.
    pub fn determine(&self, graph: &mut Graph, equations: &[Node]) -> bool {
        let reference = self.reference;
        let all = [equations, &reference.equations[reference.equation_names.len()..]].concat();
        let (coefficients, n) =
            (reference.coefficients(graph, &all), reference.labels.coordinates.len());
        let determined = |sample: &Sample| {
            let matrix =
                numbers(graph, &coefficients, reference.unknowns.len(), &mut sample.point.clone());
            let multipliers: Vec<_> = matrix.iter().map(|row| row[n..].to_vec()).collect();
            dense::rank(&matrix) == n + dense::rank(&multipliers)
        };
        2 * self.samples.iter().filter(|sample| determined(sample)).count() > self.samples.len()
    }
}

impl Sample {
    /// w such that an equation's coefficients are w times those of the reference's.
    fn weights(&self, graph: &Graph, coefficients: &[Row], point: &mut Point) -> Option<Vec<f64>> {
        dense::solve(
            &self.transposed,
            &numbers(graph, coefficients, self.residuals.len(), point)[0],
        )
    }
}

impl Reference {
    /// The i-th point to try. The parameters stay near their defaults, which a mechanism may need
    /// to hold together, but are never exactly there; later points take any.
    fn point(&self, i: usize) -> Point {
        let mut point = Point::nth(i);
        for (&leaf, default) in
            self.defaults.values.iter().filter(|(_, default)| default.value != 0.0 && i % 8 != 4)
        {
            let value = default.value * (1.0 + (point.get(leaf).value - 1.25) / 8.0);
            point.set(leaf, format!("{value:.3e}").parse().unwrap_or(value));
        }
        point
    }
}

fn entries(rows: &[Row]) -> Vec<Node> {
    rows.iter().flat_map(Row::values).copied().collect()
}

/// The rows at a point, with what is zero but for rounding made zero.
fn numbers(graph: &Graph, rows: &[Row], width: usize, point: &mut Point) -> Vec<Vec<f64>> {
    let mut values = graph.evaluate(&entries(rows), point).into_iter();
    let dense = |row: &Row| {
        let mut dense = vec![0.0; width];
        row.keys()
            .zip(values.by_ref())
            .filter(|(_, value)| !value.is_zero())
            .for_each(|(&j, value)| dense[j] = value.value);
        dense
    };
    rows.iter().map(dense).collect()
}

/// Moves a point from near the start onto the constraints, if Newton's method gets there.
fn project(graph: &Graph, reference: &Reference, step: &[Node], point: &mut Point) -> Option<()> {
    let n = step.len() / 2;
    let state: Vec<_> = (0..n).map(Leaf::Position).chain((0..n).map(Leaf::Velocity)).collect();
    let start = graph.evaluate(&reference.start, point);
    let mut x: Vec<_> = state
        .iter()
        .zip(start)
        .map(|(&leaf, start)| start.value + point.get(leaf).value / 2.0)
        .collect();
    let rows: Vec<_> = reference.rows.iter().flat_map(|row| [row.value, row.rate]).collect();
    for _ in 0..30 {
        state.iter().zip(&x).for_each(|(&leaf, &value)| point.set(leaf, value));
        if graph.evaluate(&rows, point).iter().all(|row| row.value.abs() <= row.error) {
            // The state is on the constraints only as exactly as they can be evaluated.
            let slack = 1e3 * f64::EPSILON * x.iter().fold(0.0, |most: f64, x| most.max(x.abs()));
            point.values.extend(
                state
                    .into_iter()
                    .zip(x)
                    .map(|(leaf, value)| (leaf, Estimate { value, error: slack })),
            );
            return Some(());
        }
        x = graph.evaluate(step, point).iter().map(|next| next.value).collect();
    }
    None
}

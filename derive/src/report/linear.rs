//! Small oscillations, in closed form.

use serde::{Deserialize, Serialize};

use super::Formula;
use super::subject::{Style, Subject, check_size};
use crate::expanded::{Expanded, GaveUp, vanish};
use crate::graph::{Kinds, Leaf, Node};

/// The equations of motion to first order about a point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Linearization {
    /// The point: every coordinate, and whatever else is not zero there.
    pub about: Vec<Formula>,
    /// The equations, in full values, each as the side that equals 0.
    pub equations: Vec<Formula>,
    /// The angular frequency of each coordinate that oscillates by itself.
    pub frequencies: Vec<Formula>,
}

impl Subject {
    /// About the model's `linearized` point, or else about zero if that is an equilibrium.
    pub(super) fn linearization(&mut self) -> Expanded<Linearization> {
        let (graph, coordinates) = (&mut self.graph, self.labels.coordinates.clone());
        let mut point = self.point.clone().unwrap_or_default();
        let motion = self.mechanics.motion(graph);
        let imbalance = point.evaluate(graph, &motion);
        if self.point.is_none() && vanish(graph, &imbalance).contains(&false) {
            return Err(GaveUp);
        }
        check_size(graph, &motion)?;
        let mut defaults = self.parameters.point(graph, 0);
        let linear = point.linearize(graph, &motion, &defaults).ok_or(GaveUp)?;

        let (mut oscillating, mut squares) = (Vec::new(), Vec::new());
        for row in graph.jacobian(&linear, Kinds::STATE | Kinds::ACCELERATION) {
            let slopes: Vec<_> = row.iter().map(|entry| entry.1).collect();
            let row: Vec<_> = row
                .into_iter()
                .zip(vanish(graph, &slopes))
                .filter(|pair| !pair.1)
                .map(|pair| pair.0)
                .collect();
            if let [(Leaf::Position(i), stiffness), (Leaf::Acceleration(j), inertia)] = row[..]
                && i == j
            {
                let square = graph.div(stiffness, inertia);
                if graph.is_constant(square)
                    && graph.evaluate(&[square], &mut defaults)[0].value > 0.0
                {
                    oscillating.push(coordinates[i].clone());
                    squares.push(square);
                }
            }
        }

        for i in 0..coordinates.len() {
            point.0.entry(Leaf::Position(i)).or_insert(Node::ZERO);
        }
        let symbols: Vec<_> = point.0.keys().map(|&leaf| self.labels.of(leaf)).collect();
        let values: Vec<_> = linear
            .iter()
            .chain(point.0.values())
            .chain(&squares)
            .map(|&node| Style::Expanded.value(node))
            .collect();
        let mut texts = self.write(&values)?.1.into_iter();
        Ok(Linearization {
            equations: coordinates.into_iter().zip(texts.by_ref().take(linear.len())).collect(),
            about: symbols.into_iter().zip(texts.by_ref()).collect(),
            frequencies: oscillating
                .into_iter()
                .zip(texts.map(|square| format!("sqrt({square})")))
                .collect(),
        })
    }
}

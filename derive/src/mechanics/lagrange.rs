//! The Euler–Lagrange equations, through the velocities of bodies.
//!
//! Write L = L(w, q, t), where each w is the rate of a position-level value in axes that spin at
//! ω, or is a spin itself, and let P = ∂L/∂w. Most of d/dt ∂L/∂q' then cancels against ∂L/∂q,
//! and what remains is Kirchhoff's form,
//!
//! ```text
//! Σ (P' + ω×P)·∂w/∂q' + Σ (w×P)·∂ω/∂q' − ∂L/∂q at fixed w,
//! ```
//!
//! with the second sum over rates only. One reverse sweep over the velocities evaluates it. For
//! a chain of rigid bodies this is the recursive Newton–Euler algorithm.

use std::collections::BTreeMap;

use super::along_velocities;
use crate::graph::{Graph, Kinds, Leaf, Node, Tangents};
use crate::lower::BodyVelocity;
use crate::solve::Quadratic;

pub(crate) struct Lagrange {
    coordinates: usize,
    /// Each w, with its P.
    momenta: Vec<(Node, Node)>,
    /// Velocities, each with a force along it: every term but those in P'.
    loads: Vec<(Node, Node)>,
    /// ∂²L/∂w∂w, each pair once, and whether that pair is on the diagonal.
    inertias: Vec<([Node; 2], Node, bool)>,
}

impl Lagrange {
    pub fn new(
        graph: &mut Graph,
        lagrangian: Node,
        bodies: &[BodyVelocity],
        applied: &[Node],
    ) -> Self {
        let velocities = Kinds::VELOCITY | Kinds::BODY_VELOCITY;
        let gradient = graph.gradient(&[(lagrangian, Node::ONE)], velocities | Kinds::POSITION);
        let (mut momenta, mut loads) = (BTreeMap::new(), Vec::new());
        for (leaf, slope) in gradient {
            match leaf {
                Leaf::Position(i) => loads.push((graph.leaf(Leaf::Velocity(i)), slope)),
                _ => drop(momenta.insert(leaf, slope)),
            }
        }
        loads.extend(
            applied.iter().enumerate().map(|(i, &force)| (graph.leaf(Leaf::Velocity(i)), force)),
        );

        let values: Vec<_> = momenta.values().copied().collect();
        let mut inertias = BTreeMap::new();
        for (&a, row) in momenta.keys().zip(graph.jacobian(&values, velocities)) {
            inertias.extend(
                row.into_iter().filter(|&(b, _)| a <= b).map(|(b, inertia)| ([a, b], inertia)),
            );
        }

        for body in bodies.iter().filter(|body| body.frame_spin != [Node::ZERO; 3]) {
            let leaves: Vec<_> =
                (0..body.components.len()).map(|i| Leaf::BodyVelocity(body.first + i)).collect();
            let w: Vec<_> = leaves.iter().map(|&leaf| graph.leaf(leaf)).collect();
            let p: Vec<_> = leaves
                .iter()
                .map(|leaf| momenta.get(leaf).copied().unwrap_or(Node::ZERO))
                .collect();
            loads.extend(w.iter().copied().zip(graph.cross(&p, &body.frame_spin)));
            // A mass's momentum lies along its velocity.
            let mass = inertias.get(&[leaves[0]; 2]).copied().unwrap_or(Node::ZERO);
            if !body.is_spin && w.iter().zip(&p).any(|(&w, &p)| graph.mul(mass, w) != p) {
                loads.extend(body.frame_spin.into_iter().zip(graph.cross(&p, &w)));
            }
        }

        let mut this = Self {
            coordinates: applied.len(),
            momenta: momenta
                .into_iter()
                .map(|(leaf, momentum)| (graph.leaf(leaf), momentum))
                .collect(),
            loads,
            inertias: inertias
                .into_iter()
                .map(|([a, b], inertia)| ([a, b].map(|w| graph.leaf(w)), inertia, a == b))
                .collect(),
        };
        this.reveal(graph, bodies);
        this
    }

    /// d/dt ∂L/∂q' − ∂L/∂q − Q.
    pub fn residuals(&self, graph: &mut Graph) -> Vec<Node> {
        let loads =
            self.loads(graph, |graph, momenta| graph.rate(momenta, &mut Tangents::default()));
        along_velocities(graph, &loads, self.coordinates)
            .into_iter()
            .map(|force| graph.neg(force))
            .collect()
    }

    /// The inertias and forces on the bodies, from which the accelerations follow.
    pub fn quadratic(&self, graph: &mut Graph) -> Quadratic {
        let mut quadratic = Quadratic::default();
        for &([a, b], inertia, diagonal) in &self.inertias {
            if graph.holds(a, Kinds::VELOCITY) && graph.holds(b, Kinds::VELOCITY) {
                quadratic.couple(graph, a, b, inertia, diagonal);
            }
        }
        for (velocity, force) in self.loads(graph, Graph::drift) {
            if graph.holds(velocity, Kinds::VELOCITY) {
                quadratic.load(graph, velocity, force);
            }
        }
        quadratic
    }

    fn loads(
        &self,
        graph: &mut Graph,
        rate: impl Fn(&mut Graph, &[Node]) -> Vec<Node>,
    ) -> Vec<(Node, Node)> {
        let (velocities, momenta): (Vec<_>, Vec<_>) = self.momenta.iter().copied().unzip();
        let inertial = rate(graph, &momenta).into_iter().map(|rate| graph.neg(rate));
        velocities.into_iter().zip(inertial).chain(self.loads.iter().copied()).collect()
    }

    /// Puts the bodies' velocities in place of their symbols.
    fn reveal(&mut self, graph: &mut Graph, bodies: &[BodyVelocity]) {
        let components: Vec<_> = bodies.iter().flat_map(|body| &body.components).collect();
        let pairs = self.momenta.iter_mut().chain(&mut self.loads).flat_map(|(a, b)| [a, b]);
        let places = pairs.chain(self.inertias.iter_mut().flat_map(|([a, b], c, _)| [a, b, c]));
        graph.substitute_in(places, Kinds::BODY_VELOCITY, |_, leaf| match leaf {
            Leaf::BodyVelocity(i) => Some(*components[i]),
            _ => None,
        });
    }
}

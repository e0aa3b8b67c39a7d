//! Gauss's principle as a sweep: the accelerations minimize ½·zᵀKz − bᵀz, where z are those of
//! the bodies' velocities.
//!
//! Each velocity is linear in older ones, z = A·y, so K ← AᵀKA and b ← Aᵀb pull the form back,
//! stage by stage, to the mass matrix and the forces. Eliminating each coordinate as soon as no
//! stage needs it keeps K small: for a chain that is the articulated-body algorithm, in O(N).

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Linear, Solution, reciprocal};
use crate::graph::{Graph, Kinds, Leaf, Node, Tangents};

#[derive(Clone, Debug, Default)]
pub(crate) struct Quadratic {
    /// K, with both of its triangles.
    inertias: BTreeMap<Node, BTreeMap<Node, Node>>,
    /// b.
    forces: BTreeMap<Node, Node>,
    eliminated: Vec<Elimination>,
}

/// A coordinate's acceleration: `free + Σ ratio · z` over the velocities that were left.
#[derive(Clone, Debug)]
struct Elimination {
    coordinate: usize,
    pivot: Node,
    free: Node,
    ratios: Vec<(Node, Node)>,
}

impl Quadratic {
    /// Adds an entry of a symmetric matrix whose rows belong to the velocities a and b. One off
    /// that matrix's diagonal counts twice where the two velocities are the same.
    pub fn couple(&mut self, graph: &mut Graph, a: Node, b: Node, inertia: Node, diagonal: bool) {
        let inertia = if a == b && !diagonal { graph.add(inertia, inertia) } else { inertia };
        if inertia != Node::ZERO {
            let entry = self.inertias.entry(a).or_default().entry(b).or_insert(Node::ZERO);
            *entry = graph.add(*entry, inertia);
            let entry = *entry;
            self.inertias.entry(b).or_default().insert(a, entry);
        }
    }

    pub fn load(&mut self, graph: &mut Graph, velocity: Node, force: Node) {
        let sum = self.forces.entry(velocity).or_insert(Node::ZERO);
        *sum = graph.add(*sum, force);
    }

    /// The mass matrix and the forces.
    pub fn pull_back(mut self, graph: &mut Graph, n: usize) -> Linear {
        self.sweep(graph, n, |_, _, _| {});
        let velocities: Vec<_> = (0..n).map(|i| graph.leaf(Leaf::Velocity(i))).collect();
        let column = |velocity: Node| match graph.as_leaf(velocity) {
            Some(Leaf::Velocity(j)) => j,
            _ => unreachable!("only coordinates are left"),
        };
        let row = |velocity| {
            self.inertias
                .get(velocity)
                .into_iter()
                .flatten()
                .map(|(&other, &entry)| (column(other), entry))
                .collect()
        };
        Linear {
            matrix: velocities.iter().map(row).collect(),
            rhs: velocities
                .iter()
                .map(|velocity| self.forces.get(velocity).copied().unwrap_or(Node::ZERO))
                .collect(),
        }
    }

    /// The accelerations, without ever forming the mass matrix.
    pub fn articulate(mut self, graph: &mut Graph, n: usize) -> Solution {
        self.sweep(graph, n, Self::eliminate);
        self.substitute_back(graph)
    }

    pub(super) fn eliminate(&mut self, graph: &mut Graph, coordinate: usize) {
        let (pivot, row, force) = self.remove(graph.leaf(Leaf::Velocity(coordinate)));
        let inverse = reciprocal(graph, pivot);
        let minus_inverse = graph.neg(inverse);
        let ratios: Vec<_> = row
            .iter()
            .map(|&(velocity, inertia)| (velocity, graph.mul(minus_inverse, inertia)))
            .collect();
        for (i, &(a, ratio)) in ratios.iter().enumerate() {
            for &(b, inertia) in &row[i..] {
                let inertia = graph.mul(ratio, inertia);
                self.couple(graph, a, b, inertia, true);
            }
            let force = graph.mul(ratio, force);
            self.load(graph, a, force);
        }
        self.eliminated.push(Elimination {
            coordinate,
            pivot,
            free: graph.mul(inverse, force),
            ratios,
        });
    }

    pub(super) fn substitute_back(self, graph: &mut Graph) -> Solution {
        let zeros = vec![Node::ZERO; self.eliminated.len()];
        let (mut solution, mut known) =
            (Solution { values: zeros.clone(), pivots: zeros }, Tangents::default());
        for step in self.eliminated.into_iter().rev() {
            let (velocities, ratios): (Vec<_>, Vec<_>) = step.ratios.into_iter().unzip();
            let accelerations =
                graph.tangent(&velocities, Kinds::VELOCITY, &mut known, |_, leaf| match leaf {
                    Leaf::Velocity(i) => solution.values[i],
                    _ => unreachable!("only velocities are asked for"),
                });
            let carried = graph.dot(&ratios, &accelerations);
            solution.values[step.coordinate] = graph.add(step.free, carried);
            solution.pivots[step.coordinate] = step.pivot;
        }
        solution
    }

    /// Pulls the form back from the last coordinate to the first, calling `reached` with each
    /// when all that depends on its velocity is gone.
    fn sweep(
        &mut self,
        graph: &mut Graph,
        n: usize,
        reached: impl Fn(&mut Self, &mut Graph, usize),
    ) {
        let mut roots: Vec<_> = (0..n).map(|i| graph.leaf(Leaf::Velocity(i))).collect();
        roots.extend(self.inertias.keys().chain(self.forces.keys()));
        let mut last_coordinate: FxHashMap<Node, usize> = FxHashMap::default();
        let mut stages = graph.holding(&roots, Kinds::VELOCITY);
        for &node in &stages {
            let last = match graph.as_leaf(node) {
                Some(Leaf::Velocity(i)) => i,
                _ => graph
                    .op(node)
                    .operands()
                    .filter_map(|a| last_coordinate.get(&a).copied())
                    .max()
                    .unwrap_or(0),
            };
            last_coordinate.insert(node, last);
        }
        stages.sort_by_key(|node| last_coordinate[node]);
        for node in stages.into_iter().rev() {
            match graph.as_leaf(node) {
                Some(_) => reached(self, graph, last_coordinate[&node]),
                None if self.inertias.contains_key(&node) || self.forces.contains_key(&node) => {
                    let parts = graph.dependencies(node, Kinds::VELOCITY);
                    self.replace(graph, node, &parts);
                }
                None => {}
            }
        }
    }

    /// Replaces a velocity by a combination of older ones.
    fn replace(&mut self, graph: &mut Graph, velocity: Node, parts: &[(Node, Node)]) {
        let (own, row, force) = self.remove(velocity);
        for (i, &(a, weight)) in parts.iter().enumerate() {
            for &(b, inertia) in &row {
                let inertia = graph.mul(weight, inertia);
                self.couple(graph, a, b, inertia, false);
            }
            let weighted = graph.mul(weight, own);
            for (j, &(b, other)) in parts.iter().enumerate().skip(i) {
                let inertia = graph.mul(weighted, other);
                self.couple(graph, a, b, inertia, i == j);
            }
            let force = graph.mul(weight, force);
            self.load(graph, a, force);
        }
    }

    /// Takes out a velocity's own inertia, its couplings and its force.
    fn remove(&mut self, velocity: Node) -> (Node, Vec<(Node, Node)>, Node) {
        let mut row = self.inertias.remove(&velocity).unwrap_or_default();
        let own = row.remove(&velocity).unwrap_or(Node::ZERO);
        for other in row.keys() {
            self.inertias.get_mut(other).map(|theirs| theirs.remove(&velocity));
        }
        (own, row.into_iter().collect(), self.forces.remove(&velocity).unwrap_or(Node::ZERO))
    }
}

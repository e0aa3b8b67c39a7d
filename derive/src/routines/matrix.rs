//! The routines whose results are matrices: exact Jacobians, written out or a column at a time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Lists, Role, index};
use crate::graph::{Graph, Kinds, Leaf, Node, Tangents};
use crate::solve;

/// A Jacobian is written out while its columns times the size of its function stay below this.
const MAX_UNROLLED: usize = 1000;

/// How the results of a routine are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// A list.
    List,
    /// A matrix of so many rows and columns, row by row.
    Matrix(usize, usize),
    /// Such a matrix, too large to unroll: the results are column `j` when the direction is the
    /// `j`-th unit vector.
    Columns(usize, usize),
}

pub(super) fn with_matrices(
    graph: &mut Graph,
    mut lists: Lists,
) -> BTreeMap<Role, (Vec<Node>, Layout)> {
    let n = lists[&Role::Forces].len();
    let mass_matrix = match lists.remove(&Role::MassMatrix) {
        Some(entries) => (entries, Layout::Matrix(n, n)),
        None => jacobian(graph, &lists[&Role::InverseDynamics], Kinds::ACCELERATION, n, index),
    };
    let column = |leaf| match leaf {
        Leaf::Velocity(i) => Some(n + i),
        Leaf::Position(i) | Leaf::Input(i, _) | Leaf::Parameter(i) => Some(i),
        _ => None,
    };
    let jacobians = [
        (Role::StateJacobian, Role::Rhs, Kinds::STATE, 2 * n),
        (Role::InputJacobian, Role::Rhs, Kinds::INPUT, lists[&Role::DefaultInputs].len()),
        (Role::ParameterJacobian, Role::Rhs, Kinds::PARAMETER, lists[&Role::Parameters].len()),
        (Role::Feedback, Role::DefaultInputs, Kinds::STATE, 2 * n),
        (Role::ConstraintJacobian, Role::ConstraintRates, Kinds::STATE, 2 * n),
    ];
    let jacobians = jacobians.map(|(role, of, kinds, columns)| {
        (role, jacobian(graph, &lists[&of], kinds, columns, column))
    });
    let lists = lists.into_iter().map(|(role, nodes)| (role, (nodes, Layout::List)));
    lists.chain(jacobians).chain([(Role::MassMatrix, mass_matrix)]).collect()
}

fn jacobian(
    graph: &mut Graph,
    roots: &[Node],
    kinds: Kinds,
    columns: usize,
    column: impl Fn(Leaf) -> Option<usize>,
) -> (Vec<Node>, Layout) {
    if graph.holding(roots, kinds).len().max(roots.len()) * columns <= MAX_UNROLLED {
        let rows = solve::jacobian(graph, roots, kinds, column);
        let entries = rows
            .iter()
            .flat_map(|row| (0..columns).map(|j| row.get(&j).copied().unwrap_or(Node::ZERO)));
        return (entries.collect(), Layout::Matrix(roots.len(), columns));
    }
    let seed = |graph: &mut Graph, leaf| {
        column(leaf).map_or(Node::ZERO, |j| graph.leaf(Leaf::Direction(j)))
    };
    (
        graph.tangent(roots, kinds, &mut Tangents::default(), seed),
        Layout::Columns(roots.len(), columns),
    )
}

//! The chain rule. Symbolica differentiates each kind of definition once, with its operands as
//! opaque symbols; the sweeps here join those local derivatives.

use std::collections::BTreeMap;
use std::sync::Arc;

use eulagrange_language::Function;
use num_traits::Signed;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Graph, Kinds, Leaf, Node, Op, Relation};
use crate::algebra::{self, Formula};

/// The derivatives of a node that are not plainly zero, each with what it is taken by, in order.
pub(crate) type Sparse<By = Leaf> = SmallVec<[(By, Node); 2]>;

/// The results of a forward sweep so far, which a later one along the same direction reuses.
pub(crate) type Tangents = FxHashMap<Node, Sparse<()>>;

/// The derivatives of each kind of definition by each of its operands.
pub(super) type Rules = FxHashMap<Definition, Arc<[Formula]>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    Sum,
    Product,
    Power,
    FixedPower(Node),
    Call(Function),
}

/// `slope · leaf + offset`, where only the leaf varies.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    pub leaf: Leaf,
    pub slope: Node,
    offset: Node,
}

impl Affine {
    /// The value of the leaf at which it is zero.
    pub fn root(self, graph: &mut Graph) -> Node {
        let ratio = graph.div(self.offset, self.slope);
        graph.neg(ratio)
    }
}

impl Graph {
    /// A node as a constant multiple of its one symbol of those kinds, plus what holds none of them.
    pub(crate) fn as_affine(&mut self, node: Node, kinds: Kinds) -> Option<Affine> {
        let [(leaf, slope)] = self.jacobian(&[node], kinds)[0][..] else { return None };
        let offset = self.without(&[node], kinds)[0];
        (self.is_constant(slope) && !self.holds(slope, kinds) && !self.holds_branch(node))
            .then_some(Affine { leaf, slope, offset })
    }

    /// The derivative of each root along the direction that `seed` gives for symbols of those kinds.
    pub(crate) fn tangent(
        &mut self,
        roots: &[Node],
        kinds: Kinds,
        known: &mut Tangents,
        mut seed: impl FnMut(&mut Self, Leaf) -> Node,
    ) -> Vec<Node> {
        let rows = self.forward(roots, kinds, known, |graph, leaf| ((), seed(graph, leaf)));
        rows.iter().map(|row| row.first().map_or(Node::ZERO, |entry| entry.1)).collect()
    }

    /// The total time derivative of each root, whose symbols must have one: no acceleration does.
    pub(crate) fn rate(&mut self, roots: &[Node], known: &mut Tangents) -> Vec<Node> {
        self.tangent(roots, Kinds::VARYING, known, Self::rate_of_symbol)
    }

    /// The total time derivative at zero accelerations.
    pub(crate) fn drift(&mut self, roots: &[Node]) -> Vec<Node> {
        self.rate_through(roots, Kinds::TIME | Kinds::INPUT | Kinds::POSITION | Kinds::FLOWING)
    }

    /// The part of the total time derivative that comes through symbols of those kinds.
    pub(crate) fn rate_through(&mut self, roots: &[Node], kinds: Kinds) -> Vec<Node> {
        self.tangent(roots, kinds, &mut Tangents::default(), Self::rate_of_symbol)
    }

    /// The derivative of each root by each symbol of those kinds.
    pub(crate) fn jacobian(&mut self, roots: &[Node], kinds: Kinds) -> Vec<Sparse> {
        self.forward(roots, kinds, &mut FxHashMap::default(), |_, leaf| (leaf, Node::ONE))
    }

    /// Σ weight · ∂node/∂symbol over the pairs (node, weight), in one reverse sweep.
    pub(crate) fn gradient(
        &mut self,
        seeds: &[(Node, Node)],
        kinds: Kinds,
    ) -> BTreeMap<Leaf, Node> {
        let mut weights = BTreeMap::new();
        for &(node, weight) in seeds {
            if self.holds(node, kinds) {
                let sum = weights.entry(node).or_insert(Node::ZERO);
                *sum = self.add(*sum, weight);
            }
        }
        let mut gradient = BTreeMap::new();
        while let Some((node, weight)) = weights.pop_last() {
            if let Some(leaf) = self.as_leaf(node) {
                gradient.insert(leaf, weight);
                continue;
            }
            for (operand, partial) in self.dependencies(node, kinds) {
                let sum = weights.entry(operand).or_insert(Node::ZERO);
                *sum = self.add_product(*sum, weight, partial);
            }
        }
        gradient
    }

    /// One step of a reverse sweep: older nodes, and the node's derivative by each. A choice goes
    /// straight to its symbols, as a zero weight would not keep out an untaken branch's NaN.
    pub(crate) fn dependencies(&mut self, node: Node, kinds: Kinds) -> Sparse<Node> {
        if !matches!(self.op(node), Op::Select(..) | Op::Fallback(..)) {
            return self.partials(node, kinds);
        }
        let row = self.jacobian(&[node], kinds).remove(0);
        row.into_iter().map(|(leaf, partial)| (self.leaf(leaf), partial)).collect()
    }

    pub(crate) fn rate_of_symbol(&mut self, leaf: Leaf) -> Node {
        match leaf {
            Leaf::Time => Node::ONE,
            Leaf::Input(i, order) => self.leaf(Leaf::Input(i, order + 1)),
            Leaf::Position(i) => self.leaf(Leaf::Velocity(i)),
            Leaf::Quaternion(first, part) => self.quaternion_rate(first)[part],
            Leaf::Velocity(i) => self.leaf(Leaf::Acceleration(i)),
            Leaf::State(i, order) => self.leaf(Leaf::State(i, order + 1)),
            Leaf::Held(_) => Node::ZERO,
            Leaf::Impulse(i, order) => self.leaf(Leaf::Impulse(i, order + 1)),
            _ => unreachable!("lowering refuses the rate of {leaf:?}"),
        }
    }

    fn forward<By: Ord + Copy>(
        &mut self,
        roots: &[Node],
        kinds: Kinds,
        known: &mut FxHashMap<Node, Sparse<By>>,
        mut seed: impl FnMut(&mut Self, Leaf) -> (By, Node),
    ) -> Vec<Sparse<By>> {
        for node in self.reach(roots, |node| self.holds(node, kinds) && !known.contains_key(&node))
        {
            let of = |a: Node| known.get(&a).into_iter().flatten().copied();
            let mut row: Sparse<By> = Sparse::new();
            match self.op(node) {
                Op::Leaf(leaf) => row.push(seed(self, leaf)),
                Op::Select(test, [a, b, then, otherwise]) => {
                    let mut branches: BTreeMap<By, [Node; 2]> = BTreeMap::new();
                    for (side, branch) in [then, otherwise].into_iter().enumerate() {
                        for (by, slope) in of(branch) {
                            branches.entry(by).or_insert([Node::ZERO; 2])[side] = slope;
                        }
                    }
                    let choose =
                        |(by, [x, y]): (By, [Node; 2])| (by, self.select(test, [a, b, x, y]));
                    row.extend(branches.into_iter().map(choose));
                }
                // As in a choice, a default that is not taken may have no derivative.
                Op::Fallback(given, default) => {
                    let mut slopes = BTreeMap::from_iter(of(given));
                    for (by, slope) in of(default) {
                        let slope = self.select(Relation::Equal, [given, given, Node::ZERO, slope]);
                        let sum = slopes.get(&by).map_or(slope, |&own| self.add(own, slope));
                        slopes.insert(by, sum);
                    }
                    row.extend(slopes);
                }
                _ => {
                    for (operand, partial) in self.partials(node, kinds) {
                        for (by, slope) in of(operand) {
                            match row.binary_search_by_key(&by, |entry| entry.0) {
                                Ok(i) => row[i].1 = self.add_product(row[i].1, partial, slope),
                                Err(i) => row.insert(i, (by, self.mul(partial, slope))),
                            }
                        }
                    }
                }
            }
            row.retain(|entry| entry.1 != Node::ZERO);
            known.insert(node, row);
        }
        roots.iter().map(|root| known.get(root).cloned().unwrap_or_default()).collect()
    }

    /// A node's derivative by each of its operands that holds symbols of those kinds.
    pub(super) fn partials(&mut self, node: Node, kinds: Kinds) -> Sparse<Node> {
        // Far from 0, the chain rule would give a power of sech the slope 0·∞.
        if let Op::Pow(base, exponent) = self.op(node)
            && let Op::Call(Function::Cosh, a) = self.op(base)
            && self.rational(exponent).is_some_and(Signed::is_negative)
        {
            let (tanh, scaled) = (self.call(Function::Tanh, a), self.mul(exponent, node));
            return smallvec![(a, self.mul(scaled, tanh))];
        }
        let mut partials: Sparse<Node> = match self.op(node) {
            Op::Add(a, b) => self.by_rule(Definition::Sum, &[a, b], kinds),
            Op::Scale(a, b) | Op::Mul(a, b) => self.by_rule(Definition::Product, &[a, b], kinds),
            Op::Pow(a, b) if self.rational(b).is_some() => {
                self.by_rule(Definition::FixedPower(b), &[a], kinds)
            }
            Op::Pow(a, b) => {
                let mut partials = self.by_rule(Definition::Power, &[a, b], kinds);
                // 0ⁿ is 0 for any positive parameter n, where the rule gives 0·ln 0.
                let by_parameter = a != b && self.is_constant(b);
                for (_, slope) in partials.iter_mut().filter(|it| by_parameter && it.0 == b) {
                    *slope = self.select(Relation::Equal, [node, Node::ZERO, Node::ZERO, *slope]);
                }
                partials
            }
            // Symbolica has no rule for the rest.
            Op::Call(Function::Abs, a) => smallvec![(a, self.call(Function::Sign, a))],
            Op::Call(Function::Sign | Function::Floor, _) => smallvec![],
            Op::Call(Function::Cbrt, a) => {
                let (third, power) = (self.ratio(1, 3), self.powi(node, -2));
                smallvec![(a, self.mul(third, power))]
            }
            Op::Call(function, a) => self.by_rule(Definition::Call(function), &[a], kinds),
            Op::Apply(function, arguments) => self.opaque_partials(function, arguments),
            Op::Atan2(y, x) => {
                let (square, minus_y) = (self.dot(&[x, y], &[x, y]), self.neg(y));
                smallvec![(y, self.div(x, square)), (x, self.div(minus_y, square))]
            }
            Op::Length(square) => {
                let half = self.ratio(1, 2);
                smallvec![(square, self.div(half, node))]
            }
            Op::Fallback(given, default) => {
                let follows = self.select(Relation::Equal, [given, given, Node::ZERO, Node::ONE]);
                smallvec![(given, Node::ONE), (default, follows)]
            }
            Op::Number(_) | Op::Pi | Op::Nan | Op::Seam | Op::Leaf(_) | Op::Select(..) => {
                unreachable!("the sweeps handle symbols and choices")
            }
        };
        partials.retain(|entry| self.holds(entry.0, kinds));
        partials
    }

    fn by_rule(&mut self, definition: Definition, operands: &[Node], kinds: Kinds) -> Sparse<Node> {
        if !self.rules.contains_key(&definition) {
            let formula = self.formula(definition);
            let slopes = (0..operands.len()).map(|i| algebra::differentiate(&formula, i));
            self.rules.insert(definition, slopes.collect());
        }
        let rule = Arc::clone(&self.rules[&definition]);
        let mut partials = Sparse::new();
        for (&operand, slope) in operands.iter().zip(rule.iter()) {
            if self.holds(operand, kinds) {
                partials.push((operand, self.instantiate(slope, operands)));
            }
        }
        partials
    }

    fn formula(&self, definition: Definition) -> Formula {
        let [a, b] = [0, 1].map(Formula::Operand);
        match definition {
            Definition::Sum => Formula::Sum(vec![a, b]),
            Definition::Product => Formula::Product(vec![a, b]),
            Definition::Power => Formula::Power(Box::new([a, b])),
            Definition::FixedPower(exponent) => {
                let exponent = self.rational(exponent).expect("a fixed power is a number");
                Formula::Power(Box::new([a, Formula::Number(exponent.clone())]))
            }
            Definition::Call(function) => Formula::Call(function, Box::new(a)),
        }
    }

    fn instantiate(&mut self, formula: &Formula, operands: &[Node]) -> Node {
        match formula {
            Formula::Number(value) => self.number(value.clone()),
            Formula::Operand(i) => operands[*i],
            Formula::Sum(terms) => terms.iter().fold(Node::ZERO, |sum, term| {
                let term = self.instantiate(term, operands);
                self.add(sum, term)
            }),
            Formula::Product(factors) => factors.iter().fold(Node::ONE, |product, factor| {
                let factor = self.instantiate(factor, operands);
                self.mul(product, factor)
            }),
            Formula::Power(parts) => {
                let [base, exponent] =
                    parts.each_ref().map(|part| self.instantiate(part, operands));
                self.pow(base, exponent)
            }
            Formula::Call(function, argument) => {
                let argument = self.instantiate(argument, operands);
                self.call(*function, argument)
            }
        }
    }
}

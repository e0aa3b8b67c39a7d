//! The expanded form, for people, proofs and small models.
//!
//! A node becomes a polynomial in its symbols and in *kernels*: sines and cosines of single angles,
//! roots, denominators and other functions. Most kernels obey a relation, such as
//! sin² = 1 − cos² or root² = radicand, by which polynomials are reduced. Zero proves that a node
//! vanishes wherever it is defined; non-zero proves nothing.

mod kernels;
mod regroup;

use eulagrange_language::{Function, Limit};
use num_rational::BigRational;
use rustc_hash::FxHashMap;

pub(crate) use regroup::{Groups, times};

use crate::algebra::{Monomial, Polynomial};
use crate::graph::{Graph, Kinds, Leaf, Node, Op, Point};

/// What an expansion is for, which decides how much it leaves whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Everything is expanded.
    Proof,
    /// Sums of parameters and named constants stay whole.
    Reading,
    /// So do positions that are shifted by constants, as in k·(r − l).
    ReadingShifts,
    /// And every sum that trigonometry cannot shorten, as expanding one only loses digits.
    Code,
}

/// An expansion ran past its budget, or met a division by zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GaveUp;

pub(crate) type Expanded<T = Polynomial> = Result<T, GaveUp>;

#[derive(Clone, Debug)]
struct Variable {
    value: Node,
    /// `(n, p)` when the variable's n-th power is p.
    relation: Option<(i32, Polynomial)>,
}

/// Expands nodes over one list of variables, within a budget.
#[derive(Debug)]
pub(crate) struct Expander {
    purpose: Purpose,
    variables: Vec<Variable>,
    kernels: FxHashMap<kernels::Key, usize>,
    angles: Vec<kernels::Angle>,
    /// Into how many parts a proof splits each angle or exponent, so that halves and wholes meet.
    parts: FxHashMap<Monomial, i32>,
    known: FxHashMap<Node, Polynomial>,
    /// How many more products of two terms it may take.
    budget: usize,
}

impl Expander {
    pub fn new(purpose: Purpose) -> Self {
        let budget = Limit::EXPANSION.get();
        Self {
            purpose,
            variables: Vec::new(),
            kernels: FxHashMap::default(),
            angles: Vec::new(),
            parts: FxHashMap::default(),
            known: FxHashMap::default(),
            // Code gains only from expansions that are small.
            budget: if purpose == Purpose::Code { budget / 4 } else { budget },
        }
    }

    /// Keeps a constant whole, so that it can be shown under its name.
    pub fn keep(&mut self, graph: &mut Graph, node: Node) -> Expanded<()> {
        let (factor, rest) = graph.split(node);
        if graph.op(rest).operands().next().is_some() {
            let definition = self.expand(graph, &[node])?.remove(0);
            let variable = self.define(node, Some((1, definition)));
            let factor = graph.rational(factor).expect("a factor is a number").recip();
            self.known.insert(rest, &Polynomial::power(variable, 1) * &Polynomial::number(&factor));
            self.known.insert(node, Polynomial::power(variable, 1));
        }
        Ok(())
    }

    pub fn expand(&mut self, graph: &mut Graph, roots: &[Node]) -> Expanded<Vec<Polynomial>> {
        let parts = self.parts.clone();
        for node in graph.reach(roots, |node| !self.known.contains_key(&node)) {
            let polynomial = self.expand_one(graph, node)?;
            self.known.insert(node, polynomial);
        }
        if self.parts != parts {
            // An angle turned out to have smaller parts than those in which it was first expanded.
            self.known.clear();
            return self.expand(graph, roots);
        }
        Ok(roots.iter().map(|root| self.known[root].clone()).collect())
    }

    /// The node that a variable stands for.
    pub fn value(&self, variable: usize) -> Node {
        self.variables[variable].value
    }

    /// The product, reduced.
    pub fn mul(&mut self, a: &Polynomial, b: &Polynomial) -> Expanded {
        self.spend(a.len() * b.len())?;
        self.reduce(a * b, |_, degree| degree > 1)
    }

    pub fn pow(&mut self, base: &Polynomial, exponent: u32) -> Expanded {
        (0..exponent).try_fold(Polynomial::one(), |power, _| self.mul(&power, base))
    }

    /// Replaces what was kept whole, except in denominators.
    pub fn unfold(&mut self, polynomial: &Polynomial) -> Expanded {
        self.reduce(polynomial.clone(), |_, _| true)
    }

    /// Like [`Expander::unfold`], but what `is_named` stays whole.
    pub fn unfold_nameless(
        &mut self,
        polynomial: &Polynomial,
        is_named: impl Fn(Node) -> bool,
    ) -> Expanded {
        self.reduce(polynomial.clone(), |value, degree| degree > 1 || !is_named(value))
    }

    /// The polynomial times whatever clears its denominators, with nothing kept whole.
    pub fn numerator(&mut self, polynomial: &Polynomial) -> Expanded {
        let mut polynomial = self.unfold(polynomial)?;
        while let Some(below) = denominator(&polynomial) {
            polynomial = self.unfold(&(&polynomial * &below))?;
        }
        Ok(polynomial)
    }

    /// A numerator and a denominator, with nothing kept whole.
    pub fn fraction(&mut self, polynomial: &Polynomial) -> Expanded<(Polynomial, Polynomial)> {
        let (mut above, mut below) = (self.unfold(polynomial)?, Polynomial::one());
        while let Some(factor) = denominator(&above).or_else(|| denominator(&below)) {
            (above, below) = (self.unfold(&(&above * &factor))?, self.unfold(&(&below * &factor))?);
        }
        Ok((above, below))
    }

    /// What a variable stands for, if it is a sum or a constant that is kept whole.
    pub fn definition(&self, variable: usize) -> Option<Polynomial> {
        let (degree, value) = self.variables[variable].relation.as_ref()?;
        (*degree == 1).then(|| value.clone())
    }

    pub fn is_zero(&mut self, polynomial: &Polynomial) -> Expanded<bool> {
        Ok(polynomial.is_zero() || (polynomial.len() > 1 && self.numerator(polynomial)?.is_zero()))
    }

    /// A node with the polynomial's value.
    pub fn node(&self, graph: &mut Graph, polynomial: &Polynomial) -> Node {
        let terms = polynomial.terms().into_iter();
        terms.fold(Node::ZERO, |sum, (monomial, coefficient)| {
            let term = self.term(graph, &monomial, coefficient);
            graph.add(sum, term)
        })
    }

    pub fn term(&self, graph: &mut Graph, monomial: &Monomial, coefficient: BigRational) -> Node {
        monomial.iter().fold(graph.number(coefficient), |product, (&variable, &power)| {
            let power = graph.powi(self.value(variable), power);
            graph.mul(product, power)
        })
    }

    fn expand_one(&mut self, graph: &mut Graph, node: Node) -> Expanded {
        let operands: Vec<_> = graph.op(node).operands().map(|a| self.known[&a].clone()).collect();
        self.spend(1)?;
        match graph.op(node) {
            Op::Number(_) => Ok(Polynomial::number(graph.rational(node).expect("it is a number"))),
            Op::Scale(..) | Op::Mul(..) => self.mul(&operands[0], &operands[1]),
            Op::Add(..) => {
                let sum = &operands[0] + &operands[1];
                match self.purpose {
                    _ if sum.len() < 2 || !self.stays_whole(graph, node, &sum) => Ok(sum),
                    Purpose::Reading | Purpose::ReadingShifts => self.as_one_term(graph, &sum),
                    _ => Ok(Polynomial::power(self.define(node, Some((1, sum))), 1)),
                }
            }
            Op::Nan => Err(GaveUp),
            _ => self.expand_function(graph, node, &operands),
        }
    }

    fn stays_whole(&self, graph: &Graph, node: Node, sum: &Polynomial) -> bool {
        let is_wave = |&variable: &usize| {
            let value = self.value(variable);
            matches!(graph.op(value), Op::Call(Function::Sin | Function::Cos, _))
                && !graph.is_constant(value)
        };
        match self.purpose {
            Purpose::Proof => false,
            Purpose::Reading => graph.is_constant(node),
            Purpose::ReadingShifts => {
                let is_symbol = |node| {
                    matches!(
                        graph.op(node),
                        Op::Leaf(Leaf::Position(_)) | Op::Scale(..) | Op::Add(..)
                    )
                };
                graph.holding(&[node], Kinds::VARYING).into_iter().all(is_symbol)
            }
            Purpose::Code => {
                !graph.holds(node, Kinds::VELOCITY) && !sum.degrees().keys().any(is_wave)
            }
        }
    }

    fn define(&mut self, value: Node, relation: Option<(i32, Polynomial)>) -> usize {
        self.variables.push(Variable { value, relation });
        self.variables.len() - 1
    }

    /// Applies the relations chosen by value and degree. Each holds only its own variable and earlier ones.
    fn reduce(
        &mut self,
        mut polynomial: Polynomial,
        chosen: impl Fn(Node, i32) -> bool,
    ) -> Expanded {
        loop {
            let reducible = |(variable, (_, high)): (usize, (i32, i32))| {
                let (degree, value) = self.variables[variable].relation.as_ref()?;
                (*degree <= high && chosen(self.value(variable), *degree))
                    .then(|| (variable, *degree, value.clone()))
            };
            let Some((variable, degree, value)) =
                polynomial.degrees().into_iter().rev().find_map(reducible)
            else {
                return Ok(polynomial);
            };
            let mut reduced = Polynomial::zero();
            for (monomial, mut term) in polynomial.collect(|other| other == variable) {
                let mut power = monomial.get(&variable).copied().unwrap_or(0);
                while power >= degree {
                    self.spend(term.len() * value.len())?;
                    (term, power) = (&term * &value, power - degree);
                }
                reduced = &reduced + &(&term * &Polynomial::power(variable, power));
            }
            polynomial = reduced;
        }
    }

    /// More variables make every term longer, so they count too.
    fn spend(&mut self, products: usize) -> Expanded<()> {
        let cost = products * (1 + self.variables.len() / 64);
        self.budget = self.budget.checked_sub(cost).ok_or(GaveUp)?;
        Ok(())
    }
}

/// The product of a polynomial's negative powers, made positive, if it has any.
fn denominator(polynomial: &Polynomial) -> Option<Polynomial> {
    let below = polynomial.degrees().into_iter().filter(|entry| entry.1.0 < 0);
    let below: Monomial = below.map(|(variable, (low, _))| (variable, -low)).collect();
    (!below.is_empty()).then(|| Polynomial::monomial(below))
}

/// For each node, whether it is proved to be zero. Numbers rule most out before any is expanded.
pub(crate) fn vanish(graph: &mut Graph, nodes: &[Node]) -> Vec<bool> {
    let probes = [0, 2].map(|n| graph.evaluate(nodes, &mut Point::nth(n)));
    let mut expander = Expander::new(Purpose::Proof);
    let mut proved = |node: Node| {
        let polynomial = expander.expand(graph, &[node])?.remove(0);
        expander.is_zero(&polynomial)
    };
    let vanishes = |(i, &node): (usize, &Node)| {
        node == Node::ZERO
            || (probes.iter().all(|values| !values[i].is_nonzero())
                && proved(node).unwrap_or(false))
    };
    nodes.iter().enumerate().map(vanishes).collect()
}

//! From a model's terms to the scalar graph: derivatives are taken and vectors taken apart.

mod linear;
mod space;

use std::rc::Rc;

use eulagrange_language::{
    Condition, Diagnostic, Function, Kind, Model, Quantity, Shape, Span, TermId,
};
use rustc_hash::FxHashMap;

use crate::expanded;
use crate::graph::{Graph, Kinds, Leaf, Node, Op, Tangents, Test};
use space::{Frame, Space, Vector};

#[derive(Clone, Debug)]
enum Value {
    Scalar(Node),
    Vector(Vector),
    /// A rotation, in so many dimensions.
    Rotation(Frame, usize),
    /// Entries row by row, and how many make a row.
    Matrix(Rc<[Node]>, usize),
}

/// A velocity that the Lagrangian sees as opaque symbols: the rate of something that depends on
/// position alone, or a frame's spin.
#[derive(Clone, Debug)]
pub(crate) struct BodyVelocity {
    /// The index of the first component's symbol.
    pub first: usize,
    pub components: Vec<Node>,
    /// The spin of the axes that the components refer to.
    pub frame_spin: [Node; 3],
    pub is_spin: bool,
}

/// How a term's velocities are lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Velocities {
    Explicit,
    Opaque,
}

pub(crate) struct Lowering<'a> {
    pub graph: &'a mut Graph,
    pub model: &'a Model,
    /// What `energy` stands for, once it is known.
    pub energy: Node,
    pub body_velocities: Vec<BodyVelocity>,
    pub errors: Vec<Diagnostic>,
    space: Space,
    values: FxHashMap<(TermId, Velocities), Value>,
    denominators: Vec<(Node, Span)>,
    /// The first number of each parameter, input and multiplier.
    offsets: [Vec<usize>; 3],
}

impl<'a> Lowering<'a> {
    pub fn new(graph: &'a mut Graph, model: &'a Model) -> Self {
        let offsets = [
            offsets(model.parameters.iter().map(|parameter| &parameter.quantity)),
            offsets(model.inputs.iter().map(|input| &input.quantity)),
            offsets(model.constraints.iter().map(|constraint| &constraint.quantity)),
        ];
        // Older nodes come first in sums and products, so symbols are made in the model's order.
        let parameters = (0..offsets[0][model.parameters.len()]).map(Leaf::Parameter);
        let n = model.coordinates.len();
        for leaf in parameters.chain((0..n).map(Leaf::Position)).chain((0..n).map(Leaf::Velocity)) {
            graph.leaf(leaf);
        }
        Self {
            graph,
            model,
            energy: Node::ZERO,
            body_velocities: Vec::new(),
            errors: Vec::new(),
            space: Space::default(),
            values: FxHashMap::default(),
            denominators: Vec::new(),
            offsets,
        }
    }

    /// A term's numbers in the world's axes, row by row.
    pub fn numbers(&mut self, term: TermId) -> Vec<Node> {
        let value = self.value(term, Velocities::Explicit);
        self.entries(&value).to_vec()
    }

    pub fn scalar(&mut self, term: TermId) -> Node {
        self.numbers(term)[0]
    }

    /// For each requirement, the side that must be larger less the other.
    pub fn margins(&mut self) -> Vec<Node> {
        let conditions = self.model.requirements.iter().map(|requirement| requirement.condition);
        let margin = |condition: Condition| {
            let (high, low) = (self.scalar(condition.high), self.scalar(condition.low));
            self.graph.sub(high, low)
        };
        conditions.map(margin).collect()
    }

    /// A scalar in terms of [`Lowering::body_velocities`].
    pub fn in_body_velocities(&mut self, term: TermId) -> Node {
        let value = self.value(term, Velocities::Opaque);
        self.entries(&value)[0]
    }

    /// The model's names for the nodes that have been lowered, their rates included.
    pub fn names(&self) -> Vec<(Node, String)> {
        let energies = self.model.energies.iter().map(|(_, named)| named);
        let named: Vec<_> = self.model.lets.iter().chain(energies).collect();
        let quantities: FxHashMap<_, _> =
            named.iter().map(|named| (named.value, &named.quantity)).collect();
        let rates = (0..).zip(&self.model.terms).filter_map(|(id, term)| match term.kind {
            Kind::Rate(of) => Some((TermId(id), quantities.get(&of)?.rate())),
            _ => None,
        });
        let all = named.iter().map(|named| (named.value, named.quantity.clone())).chain(rates);
        all.flat_map(|(term, quantity)| {
            self.at_hand(term).unwrap_or_default().into_iter().zip(quantity.labels())
        })
        .collect()
    }

    /// Those of the names that a person would keep in an equation: the `let`s that are constant,
    /// and those that stand for a root or another function.
    pub fn written_names(&mut self) -> Vec<(Node, String)> {
        let scalars = self.model.lets.iter().filter(|named| named.quantity.shape == Shape::Scalar);
        let named = scalars
            .filter_map(|named| Some((self.at_hand(named.value)?[0], named.quantity.name.clone())));
        let is_kept = |&(node, _): &(Node, String)| {
            self.graph.is_constant(node)
                || matches!(self.graph.op(node), Op::Length(_) | Op::Select(..) | Op::Atan2(..))
        };
        let (nodes, names): (Vec<_>, Vec<_>) = named.filter(is_kept).unzip();
        self.graph.unguarded(&nodes).into_iter().zip(names).collect()
    }

    /// The numbers of a term that is already lowered, if they cost nothing more.
    fn at_hand(&self, term: TermId) -> Option<Vec<Node>> {
        match self.values.get(&(term, Velocities::Explicit))? {
            Value::Scalar(node) => Some(vec![*node]),
            Value::Vector(vector) => Some(self.space.plain(*vector)?.to_vec()),
            Value::Matrix(entries, _) => Some(entries.to_vec()),
            Value::Rotation(..) => None,
        }
    }

    pub fn rate(&mut self, nodes: &[Node]) -> Vec<Node> {
        self.graph.rate(nodes, &mut self.space.scalar_rates)
    }

    /// Every fault met so far.
    pub fn check(&mut self) -> Result<(), Vec<Diagnostic>> {
        let (nodes, spans): (Vec<_>, Vec<_>) = self.denominators.drain(..).unzip();
        for (_, span) in
            expanded::vanish(self.graph, &nodes).into_iter().zip(spans).filter(|pair| pair.0)
        {
            let help = "it cancels to zero for all values: check its signs and names";
            self.errors.push(Diagnostic::at(span, "division by zero").help(help));
        }
        self.errors.dedup();
        if self.errors.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.errors)) }
    }

    fn value(&mut self, term: TermId, velocities: Velocities) -> Value {
        if let Some(value) = self.values.get(&(term, velocities)) {
            return value.clone();
        }
        let value = match (&self.model.term(term).kind, velocities) {
            (&Kind::Rate(of) | &Kind::Spin(of), Velocities::Opaque) => self.opaque(term, of),
            (Kind::Partial(..), Velocities::Opaque) => self.value(term, Velocities::Explicit),
            _ => self.lower(term, velocities),
        };
        self.values.insert((term, velocities), value.clone());
        value
    }

    fn lower(&mut self, id: TermId, velocities: Velocities) -> Value {
        let term = self.model.term(id);
        let of = |this: &mut Self, term: TermId| this.value(term, velocities);
        let numbers = |this: &mut Self, term: TermId| {
            let value = of(this, term);
            this.entries(&value)
        };
        let scalar = |this: &mut Self, term: TermId| numbers(this, term)[0];
        let node = match term.kind {
            Kind::Number(ref value) => self.graph.number(value.clone()),
            Kind::Pi => self.graph.apply(Op::Pi),
            Kind::Time => self.graph.leaf(Leaf::Time),
            Kind::Energy => self.energy,
            Kind::Coordinate(i) => self.graph.leaf(Leaf::Position(i)),
            Kind::Parameter(i) => {
                return self.symbols(term.shape, self.offsets[0][i], Leaf::Parameter);
            }
            Kind::Input(i) => {
                return self.symbols(term.shape, self.offsets[1][i], |j| Leaf::Input(j, 0));
            }
            Kind::Multiplier(i) => {
                return self.symbols(term.shape, self.offsets[2][i], Leaf::Multiplier);
            }
            Kind::Neg(a) => {
                let a = of(self, a);
                return self.negative(&a);
            }
            Kind::Add(a, b) | Kind::Sub(a, b) => {
                let (a, b) = (of(self, a), of(self, b));
                let b = if matches!(term.kind, Kind::Sub(..)) { self.negative(&b) } else { b };
                return self.sum(&a, &b, term.shape);
            }
            Kind::Mul(a, b) => {
                let (a, b) = (of(self, a), of(self, b));
                return self.product(&a, &b);
            }
            Kind::Div(a, b) => {
                let (a, below) = (of(self, a), scalar(self, b));
                self.denominators.push((below, term.span));
                let inverse = Value::Scalar(self.graph.powi(below, -1));
                return self.product(&inverse, &a);
            }
            Kind::Pow(a, b) => {
                let (base, exponent) = (scalar(self, a), scalar(self, b));
                if self.graph.rational(exponent).is_some() && self.graph.is_negative(exponent) {
                    self.denominators.push((base, term.span));
                }
                self.graph.pow(base, exponent)
            }
            Kind::Call(function, a) => {
                let a = scalar(self, a);
                self.graph.call(function, a)
            }
            Kind::Atan2(y, x) => {
                let op = Op::Atan2(scalar(self, y), scalar(self, x));
                self.graph.apply(op)
            }
            Kind::If(Condition { low, high, strict }, then, otherwise) => {
                let test = if strict { Test::Less } else { Test::LessOrEqual };
                let (low, high) = (scalar(self, low), scalar(self, high));
                let (then, otherwise) = (numbers(self, then), numbers(self, otherwise));
                let choose = |(&a, &b)| self.graph.select(test, [low, high, a, b]);
                let entries: Vec<_> = then.iter().zip(otherwise.iter()).map(choose).collect();
                return self.shaped(term.shape, &entries);
            }
            Kind::Rate(a) | Kind::Spin(a) if !self.has_rate(a, term.span) => {
                return self.shaped(term.shape, &vec![Node::ONE; term.shape.size()]);
            }
            Kind::Rate(a) => match of(self, a) {
                Value::Vector(vector) => return Value::Vector(self.space.rate(self.graph, vector)),
                value => {
                    let entries = self.entries(&value);
                    let rates = self.rate(&entries);
                    return self.shaped(term.shape, &rates);
                }
            },
            Kind::Partial(a, by) => {
                let (entries, by) = (numbers(self, a), scalar(self, by));
                let slopes = self.partial(&entries, by);
                return self.shaped(term.shape, &slopes);
            }
            Kind::List(ref items) => {
                let entries: Vec<_> =
                    items.iter().flat_map(|&item| numbers(self, item).to_vec()).collect();
                return self.shaped(term.shape, &entries);
            }
            Kind::Component(a, i) => {
                let (entries, size) = (numbers(self, a), term.shape.size());
                return self.shaped(term.shape, &entries[i * size..][..size]);
            }
            Kind::Diag(ref items) => {
                let mut entries = vec![Node::ZERO; items.len().pow(2)];
                for (i, &item) in items.iter().enumerate() {
                    entries[i * (items.len() + 1)] = scalar(self, item);
                }
                return self.shaped(term.shape, &entries);
            }
            Kind::Dot(a, b) => {
                let (a, b) = (of(self, a), of(self, b));
                self.dot(&a, &b)
            }
            Kind::Norm(a) => {
                let a = of(self, a);
                let square = self.dot(&a, &a);
                if self.graph.is_constant(square) {
                    self.graph.call(Function::Sqrt, square)
                } else {
                    self.graph.apply(Op::Length(square))
                }
            }
            Kind::Cross(a, b) => {
                let (a, b) = (of(self, a), of(self, b));
                return self.cross(&a, &b);
            }
            Kind::Transpose(a) => {
                let a = of(self, a);
                return self.transpose(&a);
            }
            Kind::Rotation(axis, angle) => {
                let angle = scalar(self, angle);
                let frame = self.space.rotation(self.graph, axis, angle);
                return Value::Rotation(frame, term.shape.size().isqrt());
            }
            Kind::Spin(a) => {
                let a = of(self, a);
                return self.spin(&a, term.shape);
            }
        };
        Value::Scalar(node)
    }

    fn symbols(&mut self, shape: Shape, first: usize, leaf: impl Fn(usize) -> Leaf) -> Value {
        let symbols: Vec<_> =
            (first..first + shape.size()).map(|i| self.graph.leaf(leaf(i))).collect();
        self.shaped(shape, &symbols)
    }

    fn holds(&mut self, term: TermId, kinds: Kinds) -> bool {
        let nodes = match self.value(term, Velocities::Explicit) {
            Value::Vector(vector) => return self.space.holds(self.graph, vector, kinds),
            Value::Rotation(frame, _) => return self.space.turns_with(self.graph, frame, kinds),
            value => self.entries(&value),
        };
        nodes.iter().any(|&node| self.graph.holds(node, kinds))
    }

    fn has_rate(&mut self, term: TermId, span: Span) -> bool {
        let refused = self.holds(term, Kinds::UNKNOWN);
        if refused {
            let message = "this differentiates an acceleration or a multiplier";
            self.errors.push(
                Diagnostic::at(span, message)
                    .help("the equations of motion give nothing beyond q''"),
            );
        }
        !refused
    }

    fn partial(&mut self, nodes: &[Node], by: Node) -> Vec<Node> {
        match self.graph.as_leaf(by) {
            // Inputs are functions of time.
            Some(Leaf::Time) => self.graph.rate_through(nodes, Kinds::TIME | Kinds::INPUT),
            by => {
                let seed =
                    |_: &mut Graph, leaf| if Some(leaf) == by { Node::ONE } else { Node::ZERO };
                self.graph.tangent(nodes, Kinds::ALL, &mut Tangents::default(), seed)
            }
        }
    }

    /// The rate or spin of `of`, as new symbols where it is a [`BodyVelocity`].
    fn opaque(&mut self, term: TermId, of: TermId) -> Value {
        let explicit = self.value(term, Velocities::Explicit);
        if self.holds(of, Kinds::VELOCITY | Kinds::UNKNOWN) || !self.holds(term, Kinds::VELOCITY) {
            return explicit;
        }
        let is_spin = matches!(self.model.term(term).kind, Kind::Spin(_));
        let (frame, components) = match (&explicit, self.value(of, Velocities::Explicit)) {
            (_, Value::Matrix(..)) | (Value::Matrix(..), _) => return explicit,
            (&Value::Vector(vector), Value::Vector(_)) => {
                let home = self.space.home(vector);
                (home, self.space.components(self.graph, vector, home))
            }
            (Value::Vector(_), Value::Rotation(frame, _)) => (frame, self.entries(&explicit)),
            _ => (Frame::WORLD, self.entries(&explicit)),
        };
        let first =
            self.body_velocities.last().map_or(0, |last| last.first + last.components.len());
        let frame_spin = self.space.spin(self.graph, frame);
        self.body_velocities.push(BodyVelocity {
            first,
            components: components.to_vec(),
            frame_spin,
            is_spin,
        });
        let symbols: Vec<_> =
            (0..components.len()).map(|i| self.graph.leaf(Leaf::BodyVelocity(first + i))).collect();
        match explicit {
            Value::Vector(_) => Value::Vector(
                self.space.vector(if is_spin { Frame::WORLD } else { frame }, &symbols),
            ),
            _ => Value::Scalar(symbols[0]),
        }
    }
}

/// Where each quantity's numbers begin, and where the last one's end.
fn offsets<'a>(quantities: impl Iterator<Item = &'a Quantity>) -> Vec<usize> {
    let ends = quantities.scan(0, |end, quantity| {
        *end += quantity.shape.size();
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}

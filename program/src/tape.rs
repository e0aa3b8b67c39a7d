//! Straight-line code: each operation reads only earlier ones.

use eulagrange_language::Function;
use serde::{Deserialize, Serialize};

use crate::table::Source;

/// The result of an operation, by its place in the [`Tape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Value(pub u32);

/// How [`Op::Select`] compares. NaN is in no relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Relation {
    /// `<`.
    Less,
    /// `<=`.
    LessOrEqual,
    /// `==`.
    Equal,
}

impl Relation {
    /// Whether `a` is so related to `b`.
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Equal => a == b,
        }
    }
}

/// One IEEE 754 operation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    /// A literal, which may be negative, infinite or NaN.
    Number(f64),
    /// An element of an array.
    Read(Source, u32),
    /// `-a`.
    Neg(Value),
    /// `a + b`.
    Add(Value, Value),
    /// `a - b`.
    Sub(Value, Value),
    /// `a * b`.
    Mul(Value, Value),
    /// `a / b`.
    Div(Value, Value),
    /// C's `pow`. Small whole and half powers are products and roots instead.
    Pow(Value, Value),
    /// `atan2(y, x)`.
    Atan2(Value, Value),
    /// A function of one number, as [`Function::at`] defines it.
    Call(Function, Value),
    /// `[a, b, then, otherwise]`: `then` if `a` and `b` compare so, whatever the other one holds.
    Select(Relation, [Value; 4]),
    /// A given parameter or start, or the second value if it was not given (is NaN).
    Fallback(Value, Value),
}

impl Op {
    /// The values that it reads.
    pub fn operands(self) -> impl Iterator<Item = Value> {
        let unused = Value(0);
        let (values, count) = match self {
            Self::Number(_) | Self::Read(..) => ([unused; 4], 0),
            Self::Neg(a) | Self::Call(_, a) => ([a; 4], 1),
            Self::Add(a, b)
            | Self::Sub(a, b)
            | Self::Mul(a, b)
            | Self::Div(a, b)
            | Self::Pow(a, b)
            | Self::Atan2(a, b)
            | Self::Fallback(a, b) => ([a, b, unused, unused], 2),
            Self::Select(_, values) => (values, 4),
        };
        values.into_iter().take(count)
    }

    /// The same operation on other values.
    pub fn map(self, new: impl Fn(Value) -> Value) -> Self {
        match self {
            Self::Number(_) | Self::Read(..) => self,
            Self::Neg(a) => Self::Neg(new(a)),
            Self::Add(a, b) => Self::Add(new(a), new(b)),
            Self::Sub(a, b) => Self::Sub(new(a), new(b)),
            Self::Mul(a, b) => Self::Mul(new(a), new(b)),
            Self::Div(a, b) => Self::Div(new(a), new(b)),
            Self::Pow(a, b) => Self::Pow(new(a), new(b)),
            Self::Atan2(y, x) => Self::Atan2(new(y), new(x)),
            Self::Call(function, a) => Self::Call(function, new(a)),
            Self::Select(relation, values) => Self::Select(relation, values.map(new)),
            Self::Fallback(given, default) => Self::Fallback(new(given), new(default)),
        }
    }
}

/// Operations in the order in which to run them; none is dead. Sines and cosines that
/// do not depend on each other stand together, an angle's cosine right after its sine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tape {
    /// The operations.
    pub ops: Vec<Op>,
    /// The values that it returns.
    pub results: Vec<Value>,
    /// Names from the model for some values, such as `rho`, `center[1]'` or `sin(theta)`. They are
    /// the user's text: neither identifiers nor unique.
    pub names: Vec<(Value, String)>,
}

impl Tape {
    /// The operation that gives `value`.
    pub fn op(&self, value: Value) -> Op {
        self.ops[value.0 as usize]
    }

    /// Whether `value` is a literal or a read.
    pub fn is_leaf(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Number(_) | Op::Read(..))
    }

    /// Whether it reads any element of `source`.
    pub fn reads(&self, source: Source) -> bool {
        self.ops.iter().any(|op| matches!(op, Op::Read(read, _) if *read == source))
    }

    /// The same without the operations that no result needs.
    #[must_use]
    pub fn pruned(self) -> Self {
        let mut is_needed = vec![false; self.ops.len()];
        self.results.iter().for_each(|result| is_needed[result.0 as usize] = true);
        for (place, op) in self.ops.iter().enumerate().rev() {
            if is_needed[place] {
                op.operands().for_each(|operand| is_needed[operand.0 as usize] = true);
            }
        }
        let (mut ops, mut places) = (Vec::new(), Vec::new());
        for (op, &is_needed) in self.ops.iter().zip(&is_needed) {
            places.push(Value(ops.len() as u32));
            ops.extend(is_needed.then(|| op.map(|operand| places[operand.0 as usize])));
        }
        let new = |value: Value| places[value.0 as usize];
        let names = self.names.into_iter().filter(|(value, _)| is_needed[value.0 as usize]);
        Self {
            ops,
            results: self.results.into_iter().map(new).collect(),
            names: names.map(|(value, name)| (new(value), name)).collect(),
        }
    }

    /// How many operations compute something.
    pub fn operations(&self) -> usize {
        let computes = |op: &&Op| !matches!(op, Op::Number(_) | Op::Read(..));
        self.ops.iter().filter(computes).count()
    }
}

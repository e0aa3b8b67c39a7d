//! Model-language text under construction. It puts in the brackets that are needed, and no others.

use std::ops::Range;

use super::token::cover;
use crate::Span;

/// An expression that has been read.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    /// The LaTeX that each part of the text came from.
    pub origins: Vec<(Range<usize>, Span)>,
    pub span: Span,
    pub rank: Rank,
    pub shape: Shape,
    /// Whether it changes with time.
    pub varies: bool,
    /// Whether it holds a time derivative.
    pub dotted: bool,
    /// How deep its operations nest.
    pub depth: usize,
}

/// How tightly an expression's outermost operation binds.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Rank {
    Sum,
    /// A product that cannot follow a `*`: it starts with a minus, or has a `·` or `×`.
    Term,
    Product,
    Power,
    Atom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector,
    Matrix,
    /// Such as the value of one of the model's functions.
    Unknown,
}

impl Phrase {
    /// A name or a number.
    pub fn atom(text: &str, span: Span) -> Self {
        Self {
            text: text.to_owned(),
            origins: vec![(0..text.len(), span)],
            span,
            rank: Rank::Atom,
            shape: Shape::Scalar,
            varies: false,
            dotted: false,
            depth: 0,
        }
    }

    /// Stands in for what could not be read. It fits anywhere, so that it raises no more errors.
    pub fn invalid(span: Span) -> Self {
        Self { varies: true, ..Self::atom("?", span) }
    }

    pub fn is_invalid(&self) -> bool {
        self.text.starts_with('?')
    }

    /// Whether it takes a script without brackets.
    pub fn is_whole(&self) -> bool {
        self.rank == Rank::Atom
    }

    /// `open`, the `items` with commas between them, and `close`.
    pub fn list(open: &str, items: Vec<Self>, close: &str, shape: Shape, span: Span) -> Self {
        let mut list = Self { origins: Vec::new(), shape, ..Self::atom(open, span) };
        for (at, item) in items.into_iter().enumerate() {
            list.push(if at == 0 { "" } else { ", " }, item);
        }
        list.text += close;
        list.at(span)
    }

    pub fn call(name: &str, arguments: Vec<Self>, shape: Shape, span: Span) -> Self {
        Self::list(&format!("{name}("), arguments, ")", shape, span)
    }

    /// Notes that the whole of it came from `span`.
    pub fn at(mut self, span: Span) -> Self {
        self.span = span;
        self.origins.push((0..self.text.len(), span));
        self
    }

    /// Appends `joint` and `other` as they are.
    pub fn push(&mut self, joint: &str, other: Self) {
        self.text += joint;
        let shift = self.text.len();
        let shifted =
            |(bytes, span): (Range<usize>, Span)| (bytes.start + shift..bytes.end + shift, span);
        self.origins.extend(other.origins.into_iter().map(shifted));
        self.text += &other.text;
        self.span = cover(self.span, other.span);
        self.varies |= other.varies;
        self.dotted |= other.dotted;
        self.depth = self.depth.max(other.depth + 1);
    }

    /// Itself, in brackets if it binds less tightly than `rank`.
    pub fn within(self, rank: Rank) -> Self {
        if self.rank >= rank { self } else { self.bracketed() }
    }

    fn bracketed(self) -> Self {
        let (shape, span) = (self.shape, self.span);
        Self::list("(", vec![self], ")", shape, span)
    }

    /// Itself, fit to follow a sign.
    fn after_sign(self, minus: bool) -> Self {
        let unclear = self.text.starts_with('-') || (minus && self.rank == Rank::Sum);
        if unclear { self.bracketed() } else { self }
    }

    fn infix(mut self, joint: &str, right: Self, rank: Rank, shape: Shape) -> Self {
        self.push(joint, right);
        let span = self.span;
        Self { rank, shape, ..self }.at(span)
    }

    pub fn negated(self, sign: Span) -> Self {
        let shape = self.shape;
        Self::atom("-", sign).infix("", self.after_sign(true), Rank::Term, shape)
    }

    pub fn plus(self, minus: bool, term: Self) -> Self {
        let shape = if self.shape == Shape::Unknown { term.shape } else { self.shape };
        self.infix(if minus { " - " } else { " + " }, term.after_sign(minus), Rank::Sum, shape)
    }

    pub fn times(self, factor: Self) -> Self {
        let shape = match (self.shape, factor.shape) {
            (Shape::Scalar, shape) | (shape, Shape::Scalar) => shape,
            (Shape::Matrix, shape) | (_, shape @ Shape::Vector) => shape,
            (shape @ Shape::Vector, _) => shape,
            _ => Shape::Unknown,
        };
        let left = self.within(Rank::Term);
        let rank = if left.rank == Rank::Term { Rank::Term } else { Rank::Product };
        left.infix("*", factor.within(Rank::Product), rank, shape)
    }

    /// A product whose meaning the model language decides, once it knows the shapes.
    pub fn times_by_shape(self, sign: char, factor: Self) -> Self {
        let right = factor.within(Rank::Power);
        self.within(Rank::Term).infix(&sign.to_string(), right, Rank::Term, Shape::Unknown)
    }

    pub fn over(self, divisor: Self) -> Self {
        let left = self.within(Rank::Term);
        let rank = if left.rank == Rank::Term { Rank::Term } else { Rank::Product };
        let shape = left.shape;
        left.infix("/", divisor.within(Rank::Power), rank, shape)
    }

    pub fn power(self, exponent: Self) -> Self {
        let mut base = self.within(Rank::Atom);
        base.depth += 1;
        let shape = base.shape;
        base.infix("^", exponent.within(Rank::Atom), Rank::Power, shape)
    }

    /// Its time derivative of that order, whose mark is at `span`.
    pub fn rate(self, order: usize, span: Span) -> Self {
        let mut rate = self.suffixed(&"'".repeat(order), span);
        rate.dotted = true;
        rate
    }

    pub fn suffixed(self, suffix: &str, span: Span) -> Self {
        let mut phrase = self.within(Rank::Atom);
        phrase.text += suffix;
        phrase.depth += 1;
        let span = cover(phrase.span, span);
        phrase.at(span)
    }

    /// Whether it is a number as it stands.
    pub fn is_number(&self) -> bool {
        self.rank == Rank::Atom && self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

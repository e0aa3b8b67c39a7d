//! Statements and expressions as they are written.

use std::rc::Rc;

use num_rational::BigRational;

use crate::Span;
use crate::units::Unit;

pub struct Statement {
    pub keyword: Keyword,
    /// For `title`, `extends` and `linearized`, the keyword again.
    pub name: Name,
    pub index: Option<Index>,
    pub unit: Option<Unit>,
    pub body: Body,
    pub description: Option<Rc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    Title,
    Extends,
    Param,
    Const,
    Coord,
    Start,
    Input,
    Let,
    Kinetic,
    Potential,
    Lagrangian,
    Dissipation,
    Force,
    Constraint,
    Output,
    Require,
    Case,
    Equation,
    Linearized,
    Draw,
}

impl Keyword {
    /// Each keyword, in the order of the variants, with an example that starts with its word.
    const ALL: [(Self, &str); 20] = [
        (Self::Title, "title \"Pendulum\""),
        (Self::Extends, "extends \"other.mech\""),
        (Self::Param, "param m: kg = 0.5"),
        (Self::Const, "const N = 5"),
        (Self::Coord, "coord theta: rad = 0.1"),
        (Self::Start, "start theta' = 1"),
        (Self::Input, "input F: N = 0"),
        (Self::Let, "let p = [x, y]"),
        (Self::Kinetic, "kinetic T = m*x'^2/2"),
        (Self::Potential, "potential V = m*g*y"),
        (Self::Lagrangian, "lagrangian L = m*x'^2/2 - m*g*x"),
        (Self::Dissipation, "dissipation D = c*x'^2/2"),
        (Self::Force, "force push along x' = F"),
        (Self::Constraint, "constraint rod: x^2 + y^2 = l^2"),
        (Self::Output, "output N: N = m*(g + y'')"),
        (Self::Require, "require contact: N > 0"),
        (Self::Case, "case heavy: m = 2, theta' = 1"),
        (Self::Equation, "equation swing: l*theta'' + g*sin(theta) = 0"),
        (Self::Linearized, "linearized about theta = 0"),
        (Self::Draw, "draw rod: line([0, 0], p)"),
    ];

    pub fn words() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|(keyword, _)| keyword.word())
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().map(|&(keyword, _)| keyword).find(|keyword| keyword.word() == word)
    }

    pub fn example(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn word(self) -> &'static str {
        self.example().split(' ').next().unwrap_or_default()
    }
}

pub enum Body {
    /// Its error is reported. It still declares its name, so that uses of that raise no more.
    Broken,
    Empty,
    Text(Rc<str>, Span),
    Value(Expr),
    Guess(Expr),
    Function(Vec<Name>, Expr),
    Force {
        along: Expr,
        value: Expr,
    },
    Equality(Expr, Expr),
    Assignments(Vec<Assignment>),
    Figure(Name, Vec<Expr>),
}

#[derive(Clone)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

/// Which members of a family are meant.
pub enum Index {
    One(Expr),
    Each(Range),
}

/// `variable in from..to`.
pub struct Range {
    pub variable: Name,
    pub from: Expr,
    pub to: Expr,
}

/// `q[3]' = value`, in a case, a setting or `linearized`.
pub struct Assignment {
    pub name: Name,
    /// A family's members, then a value's components.
    pub indices: Vec<Index>,
    pub primed: bool,
    /// Whether it has `=` rather than `~`.
    pub held: bool,
    pub value: Expr,
}

pub struct Expr {
    pub node: Node,
    pub span: Span,
}

pub enum Node {
    Number(Rc<BigRational>),
    Name(Rc<str>),
    Neg(Box<Expr>),
    /// Terms or factors, from left to right. It is flat, so that a long sum is not a deep one.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Power(Box<Expr>, Box<Expr>),
    Prime(Box<Expr>),
    Degrees(Box<Expr>),
    List(Vec<Expr>),
    Index(Box<Expr>, Vec<Expr>),
    /// A function, its index if it is one of a family, and its arguments.
    Call(Name, Option<Box<Expr>>, Vec<Expr>),
    Sum(Box<Range>, Box<Expr>),
    Compare(Box<Expr>, Relation, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    /// `·`
    Dot,
    /// `×`
    Cross,
}

impl Operator {
    pub fn is_additive(self) -> bool {
        matches!(self, Self::Plus | Self::Minus)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

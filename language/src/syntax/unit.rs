//! The grammar of units: that of expressions, with only names, `1`, products and powers.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::parser::{Parsed, Parser};
use super::token::Token;
use super::{Expr, Node, Operator};
use crate::Diagnostic;
use crate::units::{self, Dimension, Unit};

impl Parser<'_> {
    pub fn unit(&mut self) -> Parsed<Unit> {
        if *self.peek() == Token::Mark('°') {
            return Err(units::unknown("deg").placed(self.span()));
        }
        if !self.peek().starts_operand() {
            return Err(self.expected("a unit"));
        }
        let first = self.at;
        let dimension = dimension(&self.expression()?)?;
        let spell = |(token, span): &(Token, _)| match token {
            Token::Name(name) => units::plain(name).to_owned(),
            Token::Operator(Operator::Over) => "/".to_owned(),
            Token::Operator(Operator::Minus) => "-".to_owned(),
            Token::Operator(operator) if !operator.is_additive() => "*".to_owned(),
            Token::Superscript(power) => format!("^{power}"),
            Token::Mark(mark) => mark.to_string(),
            _ => self.written(*span).to_owned(),
        };
        Ok(Unit { text: self.tokens[first..self.at].iter().map(spell).collect(), dimension })
    }
}

fn dimension(unit: &Expr) -> Parsed<Dimension> {
    let found = match &unit.node {
        Node::Name(name) => {
            return units::named(name).ok_or_else(|| units::unknown(name).placed(unit.span));
        }
        Node::Number(number) if number.is_one() => Some(Dimension::ONE),
        Node::Power(base, power) => {
            let base = dimension(base)?;
            exponent(power).and_then(|power| base.power(&power))
        }
        Node::Chain(first, rest) if !rest[0].0.is_additive() => {
            let mut product = Some(dimension(first)?);
            for (operator, factor) in rest {
                let factor = dimension(factor)?;
                let join =
                    if *operator == Operator::Over { Dimension::over } else { Dimension::times };
                product = product.and_then(|product| join(product, factor));
            }
            product
        }
        _ => None,
    };
    found.ok_or_else(|| {
        Diagnostic::at(unit.span, "this is no unit")
            .help("join SI units by `*`, `/` and `^`, and put the value after `=`: `param g: m/s^2 = 9.81`")
    })
}

fn exponent(power: &Expr) -> Option<BigRational> {
    match &power.node {
        Node::Number(number) => Some((**number).clone()),
        Node::Neg(operand) => exponent(operand).map(|number| -number),
        Node::Chain(above, rest) => match &rest[..] {
            [(Operator::Over, below)] => {
                Some(exponent(above)? / exponent(below).filter(|n| !n.is_zero())?)
            }
            _ => None,
        },
        _ => None,
    }
}

//! The model language → print. `layout` decides what stands where; `tex` and `mathml` spell that.

mod layout;
mod mathml;
mod product;
mod symbol;
mod tex;

use crate::stack::Stack;
use crate::syntax::{self, Expr, Parser};
use crate::{Diagnostic, Sources};

/// Typesets an expression, an equation or a comparison as LaTeX, without delimiters.
/// It needs `amsmath`, and [`read`](super::read) reads it back.
///
/// # Errors
/// If `text` does not parse. The span counts bytes of `text`.
pub fn write(text: &str) -> Result<String, Diagnostic> {
    typeset(text, tex::spell)
}

/// Typesets the same as [`write()`], as one `<math display="block">` element of MathML Core.
///
/// # Errors
/// If `text` does not parse. The span counts bytes of `text`.
pub fn mathml(text: &str) -> Result<String, Diagnostic> {
    typeset(text, mathml::spell)
}

/// What is on the page.
enum Print {
    Row(Vec<Print>),
    /// A Latin letter, or the name of a Greek one.
    Letter(String),
    /// Upright letters.
    Word(String),
    Function(String),
    Text(&'static str),
    Number(String),
    /// An operator or other sign: its LaTeX, and its character.
    Sign(&'static str, char),
    /// What parts two factors, and whether it shows.
    Times(bool),
    Fraction(Box<Print>, Box<Print>),
    Root(Box<Print>),
    /// A base, its subscript and its superscript.
    Scripts(Box<Print>, Option<Box<Print>>, Option<Box<Print>>),
    /// From one to three dots over a letter.
    Dots(usize, Box<Print>),
    /// In `(`, `|` or `‖`.
    Fence(char, Box<Print>),
    Matrix(Vec<Vec<Print>>),
    Cases(Vec<Vec<Print>>),
}

impl Print {
    /// Whether brackets around it must grow.
    fn is_tall(&self) -> bool {
        match self {
            Self::Row(items) => items.iter().any(Self::is_tall),
            Self::Root(inner) | Self::Scripts(inner, ..) | Self::Fence(_, inner) => inner.is_tall(),
            Self::Fraction(..) | Self::Matrix(_) | Self::Cases(_) | Self::Sign(_, '∑') => true,
            _ => false,
        }
    }
}

fn typeset(text: &str, spell: fn(&Print) -> String) -> Result<String, Diagnostic> {
    Stack::run(|_| {
        let mut sides = sides(text)?.into_iter().map(|side| layout::print(&side));
        let left = sides.next().into_iter();
        let right = sides.flat_map(|side| [Print::Sign("=", '='), side]);
        Ok(spell(&Print::Row(left.chain(right).collect())))
    })?
}

/// The one or two sides of `text`.
pub(super) fn sides(text: &str) -> Result<Vec<Expr>, Diagnostic> {
    let mut sources = Sources::default();
    let all = sources.add("expression", text)?;
    syntax::fragment(&sources, all, |parser: &mut Parser| {
        let mut sides = vec![parser.argument()?];
        if parser.eat('=') {
            sides.push(parser.expression()?);
        }
        Ok(sides)
    })
}

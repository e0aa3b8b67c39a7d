//! An equation as it was read, and the way back to its LaTeX.

use std::ops::Range;

use crate::Span;

/// One equation, in the model language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// From `\tag`, `\label` or a leading `(3)`. No two formulas of a text share one.
    pub name: Option<String>,
    /// `lhs = rhs`, as a person would type it.
    pub text: String,
    /// Where its LaTeX is.
    pub span: Span,
    /// The bytes of `text` that each part of the expression takes, and where that part came from.
    pub(super) origins: Vec<(Range<usize>, Span)>,
}

impl Formula {
    /// The LaTeX that these bytes of [`text`](Self::text) were read from.
    pub fn locate(&self, bytes: Range<usize>) -> Span {
        self.origins
            .iter()
            .filter(|(part, _)| part.start <= bytes.start && bytes.end <= part.end)
            .min_by_key(|(part, _)| part.len())
            .map_or(self.span, |&(_, span)| span)
    }
}

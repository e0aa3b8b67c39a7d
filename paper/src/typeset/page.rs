//! What stands on the page, whichever way it is spelled.

/// What is on the page.
pub enum Print {
    Row(Vec<Print>),
    /// A Latin letter, or the name of a Greek one.
    Letter(String),
    /// Upright letters.
    Word(String),
    /// A letter in bold.
    Bold(Box<Print>),
    /// A capital in script.
    Script(char),
    Function(String),
    Text(&'static str),
    Number(String),
    /// An operator or other sign: its LaTeX, and its character.
    Sign(&'static str, char),
    /// What parts two factors, and whether it shows.
    Times(bool),
    /// The same between what is no product, so that a break there needs no ×.
    Space(bool),
    Fraction(Box<Print>, Box<Print>),
    Root(Box<Print>),
    /// A base, its subscript and its superscript.
    Scripts(Box<Print>, Option<Box<Print>>, Option<Box<Print>>),
    /// From one to three dots over a letter.
    Dots(usize, Box<Print>),
    /// In `(`, `|` or `‖`.
    Fence(char, Box<Print>),
    /// It has the class `slip`.
    Marked(Box<Print>),
    Matrix(Vec<Vec<Print>>),
    Cases(Vec<Vec<Print>>),
}

impl Print {
    /// Whether brackets around it must grow.
    pub fn is_tall(&self) -> bool {
        match self {
            Self::Row(items) => items.iter().any(Self::is_tall),
            Self::Root(inner)
            | Self::Scripts(inner, ..)
            | Self::Fence(_, inner)
            | Self::Marked(inner) => inner.is_tall(),
            Self::Fraction(..) | Self::Matrix(_) | Self::Cases(_) | Self::Sign(_, '∑') => true,
            _ => false,
        }
    }
}

/// An expression in print, with the rank that decides where it needs brackets.
pub struct Ranked {
    pub print: Print,
    pub rank: Rank,
}

/// How well a piece of print holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank {
    Sum,
    /// It starts with a minus.
    Signed,
    /// A product of vectors, or a `\sum` or `d/dt` that would take what follows it.
    Term,
    /// It may stand in a product.
    Factor,
    /// It may take a script.
    Atom,
}

impl Ranked {
    pub fn new(print: Print, rank: Rank) -> Self {
        Self { print, rank }
    }

    pub fn within(self, rank: Rank) -> Print {
        if self.rank >= rank { self.print } else { bracket(self.print) }
    }
}

pub fn bracket(inside: Print) -> Print {
    Print::Fence('(', inside.into())
}

pub fn commas(items: Vec<Print>) -> Print {
    Print::Row(items.into_iter().flat_map(|item| [Print::Sign(",", ','), item]).skip(1).collect())
}

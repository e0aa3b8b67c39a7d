//! Characters as people type and paste them → the plain ones that they stand for.

use unicode_normalization::char::decompose_compatible;

use super::token::Token;
use super::{Operator, Relation};

/// The letters from α to ω; the final sigma has a place of its own.
const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi",
    "chi", "psi", "omega",
];

/// What a character adds to a name.
pub enum Letter {
    Ascii(char),
    /// Its spelling, and the dots over it.
    Plain(String, usize),
    Subscript(char),
    /// Dots over the letter before.
    Dots(usize),
}

pub fn letter(c: char) -> Option<Letter> {
    if c.is_ascii() {
        return (c.is_ascii_alphanumeric() || c == '_').then_some(Letter::Ascii(c));
    }
    if let Some(count) = dots(c) {
        return Some(Letter::Dots(count));
    }
    let parts = decomposed(c);
    let (base, over) = match *parts {
        [base] => (base, 0),
        [base, mark] => (base, dots(mark)?),
        _ => return None,
    };
    let greek = |first: char| GREEK[base as usize - first as usize];
    let spelling = match (c, base) {
        ('₀'..='₉' | 'ₐ'..='ₜ' | 'ᵢ'..='ᵥ' | 'ⱼ', _) if base.is_ascii_alphanumeric() =>
        {
            return Some(Letter::Subscript(base));
        }
        ('ℓ', _) => "ell".to_owned(),
        ('ϖ', _) => "varpi".to_owned(),
        ('∆', _) => "Delta".to_owned(),
        // Raised letters are exponents or ordinals, never part of a name.
        ('ª' | 'º' | 'ʰ'..='˿' | 'ᴬ'..='ᶿ' | '⁰'..='ⁿ', _) => return None,
        (_, 'α'..='ω') => greek('α').to_owned(),
        (_, 'Α'..='Ω') => greek('Α')[..1].to_uppercase() + &greek('Α')[1..],
        _ if base.is_ascii_alphabetic() => base.into(),
        _ => return None,
    };
    Some(Letter::Plain(spelling, over))
}

fn dots(mark: char) -> Option<usize> {
    match mark {
        '\u{307}' | '˙' => Some(1),
        '\u{308}' | '¨' => Some(2),
        _ => None,
    }
}

fn decomposed(c: char) -> Vec<char> {
    let mut parts = Vec::new();
    decompose_compatible(c, |part| parts.push(part));
    parts
}

/// The numerator and denominator of a character such as `½`.
pub fn fraction(c: char) -> Option<(u32, u32)> {
    let text: String = decomposed(c).into_iter().collect();
    let (above, below) = text.split_once('⁄')?;
    Some((above.parse().ok()?, below.parse().ok()?))
}

/// The digit or sign that `c` is a raised form of.
pub fn raised(c: char) -> Option<char> {
    let place = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻".chars().position(|raised| raised == c)?;
    "0123456789+-".chars().nth(place)
}

/// Spaces of every width, and what word processors leave behind unseen.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{2061}' | '\u{feff}' | '\u{ad}')
}

pub fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// The token that a single character is.
pub fn symbol(c: char) -> Option<Token> {
    Some(match c {
        '+' => Token::Operator(Operator::Plus),
        '-' | '−' | '‐' | '‑' | '‒' | '–' | '—' => Token::Operator(Operator::Minus),
        '*' | '∗' | '\u{2062}' => Token::Operator(Operator::Times),
        '/' | '÷' | '∕' | '⁄' => Token::Operator(Operator::Over),
        '·' | '⋅' | '∙' | '•' => Token::Operator(Operator::Dot),
        '×' | '⨯' => Token::Operator(Operator::Cross),
        '<' => Token::Relation(Relation::Less),
        '>' => Token::Relation(Relation::Greater),
        '≤' | '⩽' => Token::Relation(Relation::AtMost),
        '≥' | '⩾' => Token::Relation(Relation::AtLeast),
        '≠' => Token::Relation(Relation::Unequal),
        '’' | '‘' | '′' | '´' | 'ʹ' | 'ʼ' => Token::Mark('\''),
        'º' | '˚' => Token::Mark('°'),
        '≈' | '∼' => Token::Mark('~'),
        '√' => Token::Name("sqrt".into()),
        '^' | '\'' | '°' | '(' | ')' | '[' | ']' | ',' | ':' | '=' | '~' => Token::Mark(c),
        _ => return None,
    })
}

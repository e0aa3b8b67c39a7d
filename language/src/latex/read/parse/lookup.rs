//! Finds the model's name for a symbol: `m_1` may be `m_1`, `m1` or `m[1]`.

use super::Parser;
use crate::Span;
use crate::latex::Value;
use crate::latex::greek;
use crate::latex::read::functions::{self, Callee};
use crate::latex::read::node::{Kind, Node, span_of};
use crate::latex::read::phrase::{Phrase, Shape};

#[derive(Clone)]
pub enum Meaning {
    Value(String, Shape, bool),
    Function(Callee),
}

impl Meaning {
    pub fn text(&self) -> &str {
        match self {
            Self::Value(text, ..) => text,
            Self::Function(callee) => &callee.name,
        }
    }

    fn of(text: String, value: Value) -> Self {
        let shape = match value {
            Value { matrix: true, .. } => Shape::Matrix,
            Value { vector: true, .. } => Shape::Vector,
            _ => Shape::Scalar,
        };
        Self::Value(text, shape, value.varies)
    }
}

/// What stands between the commas of a subscript.
pub struct Part {
    /// As part of a name.
    pub word: Option<String>,
    /// The same, with `phi` for `\varphi`.
    plain: Option<String>,
    /// As an index.
    index: Option<String>,
}

impl Parser<'_> {
    /// What the model calls exactly this.
    pub(super) fn exact(&self, name: &str) -> Option<Meaning> {
        let value = |varies| Some(Meaning::Value(name.to_owned(), Shape::Scalar, varies));
        match (self.names.values.get(name), self.names.functions.get(name)) {
            _ if self.indices.iter().any(|index| index == name) => value(false),
            _ if name == "t" => value(true),
            (Some(&known), _) => Some(Meaning::of(name.to_owned(), known)),
            (_, Some(&arity)) => {
                Some(Meaning::Function(Callee::new(name, Some(arity), Shape::Unknown)))
            }
            _ if matches!(name, "pi" | "deg") => value(false),
            _ => functions::elementary(name).map(Meaning::Function),
        }
    }

    /// Everything that `stem` with these accents and this subscript may mean. A name that is
    /// spelled as the LaTeX is comes before all others.
    pub(super) fn meanings(&self, stem: &str, marks: &str, parts: &[Part]) -> Vec<Meaning> {
        let plain = match stem {
            "calL" => "L",
            _ => greek::plain(stem),
        };
        for (stem, is_plain) in [(stem, false), (stem, true), (plain, false), (plain, true)] {
            let stem = format!("{stem}{marks}");
            let words = parts
                .iter()
                .map_while(|part| if is_plain { &part.plain } else { &part.word }.as_deref());
            let words: Vec<&str> = words.collect();
            let mut found = Vec::new();
            for count in (0..=words.len()).rev() {
                let (subscript, indices) = (words[..count].join("_"), &parts[count..]);
                if count > 0 {
                    found.extend(self.indexed(&format!("{stem}_{subscript}"), indices));
                    if indices.is_empty() && !found.is_empty() {
                        return found;
                    }
                }
                // `p_i` is not π.
                let joined = format!("{stem}{subscript}");
                if count == 0
                    || (greek::character(&joined).is_none()
                        && functions::elementary(&joined).is_none())
                {
                    found.extend(self.indexed(&joined, indices));
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// A name, a family's member, or a component of either.
    fn indexed(&self, name: &str, mut indices: &[Part]) -> Option<Meaning> {
        let prefix = format!("{name}[");
        let mut members = self.names.values.range(prefix.clone()..);
        let member = members.next().filter(|(member, _)| member.starts_with(&prefix));
        let whole = match (member, indices.first()) {
            (Some((_, &any)), Some(part)) => {
                indices = &indices[1..];
                let index = part.index.as_ref()?;
                let member = format!("{prefix}{index}]");
                if index.bytes().all(|byte| byte.is_ascii_digit()) {
                    self.exact(&member)?
                } else {
                    let varies = any.varies || members.take(1).any(|(_, next)| next.varies);
                    Meaning::of(member, Value { varies, ..any })
                }
            }
            (None, Some(Part { index: Some(index), .. })) if self.exact(name).is_none() => {
                indices = &indices[1..];
                self.exact(&format!("{prefix}{index}]"))?
            }
            _ => self.exact(name)?,
        };
        match whole {
            _ if indices.is_empty() => Some(whole),
            Meaning::Value(text, shape, varies) => {
                let (suffix, shape) = components(shape, indices)?;
                Some(Meaning::Value(text + &suffix, shape, varies))
            }
            Meaning::Function(_) => None,
        }
    }

    pub(super) fn parts(&mut self, subscript: &[Node]) -> Vec<Part> {
        let part = |nodes: &[Node]| Part {
            word: word(nodes, |word| word),
            plain: word(nodes, greek::plain),
            index: self
                .quietly(nodes, span_of(nodes, Span::default()))
                .filter(|index| !index.varies && index.shape == Shape::Scalar)
                .map(|index| index.text),
        };
        subscript.splitn(8, |node| node.is(',')).map(part).collect()
    }

    /// An expression, if it has no faults; they are not reported.
    pub(super) fn quietly(&mut self, nodes: &[Node], around: Span) -> Option<Phrase> {
        let (count, quiet) = (self.errors.len(), std::mem::replace(&mut self.quiet, true));
        let phrase = self.expression(nodes, around);
        let faultless = self.errors.len() == count;
        self.errors.truncate(count);
        self.quiet = quiet;
        faultless.then_some(phrase)
    }

    /// The component in `(…)_y`.
    pub(super) fn component(&mut self, whole: Phrase, subscript: &[Node], span: Span) -> Phrase {
        match components(whole.shape, &self.parts(subscript)) {
            Some((suffix, shape)) => Phrase { shape, ..whole.suffixed(&suffix, span) },
            None => self.fail(span, "this is no component", "write `1`, `2`, `3` or `x`, `y`, `z`"),
        }
    }
}

/// The `[2]` or `[1, 2]` that these subscripts pick from a value of that shape, and its shape.
fn components(shape: Shape, parts: &[Part]) -> Option<(String, Shape)> {
    let index = |part: &Part| match part.word.as_deref() {
        Some("x") => Some("1".to_owned()),
        Some("y") => Some("2".to_owned()),
        Some("z") => Some("3".to_owned()),
        _ => part.index.clone(),
    };
    match (shape, parts) {
        (Shape::Vector, [only]) => Some((format!("[{}]", index(only)?), Shape::Scalar)),
        (Shape::Unknown, [only]) => Some((format!("[{}]", index(only)?), Shape::Unknown)),
        (Shape::Matrix, [only]) => {
            match only.word.iter().flat_map(|word| word.chars()).collect::<Vec<_>>()[..] {
                [row, column] if only.index.is_some() => {
                    Some((format!("[{row}, {column}]"), Shape::Scalar))
                }
                _ => Some((format!("[{}]", index(only)?), Shape::Vector)),
            }
        }
        (Shape::Matrix | Shape::Unknown, [row, column]) => {
            Some((format!("[{}, {}]", index(row)?, index(column)?), Shape::Scalar))
        }
        _ => None,
    }
}

/// A subscript as it would stand in a name.
fn word(nodes: &[Node], letter: fn(&str) -> &str) -> Option<String> {
    let spell = |node: &Node| match &node.kind {
        Kind::Sign('+') if nodes.len() == 1 => Some("plus".to_owned()),
        Kind::Sign('-') if nodes.len() == 1 => Some("minus".to_owned()),
        Kind::Sub(inside) => Some(format!("_{}", word(inside, letter)?)),
        Kind::Group(inside) => word(inside, letter),
        Kind::Text(text) => Some(text.trim_end_matches('.').replace([' ', ','], "_")),
        _ => node.spelling().map(|spelling| letter(&spelling).to_owned()),
    };
    nodes.iter().map(spell).collect::<Option<String>>().filter(|word| !word.is_empty())
}

//! Lays an expression out as a physicist would, and so that it reads back as the same.

mod product;

use eulagrange_language::expr::{Expr, Node, Operator, Range, Relation};

use super::page::{Print, Rank, Ranked, bracket, commas};
use super::{printed_name, symbol};

/// What comes next in a product.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Nothing,
    /// A function or a dotted name, which ends an argument that has no brackets.
    Distinct,
    Other,
}

pub fn print(expr: &Expr) -> Print {
    set(expr, Next::Nothing).print
}

pub fn within(expr: &Expr, rank: Rank) -> Print {
    set(expr, if rank == Rank::Atom { Next::Other } else { Next::Nothing }).within(rank)
}

pub fn set(expr: &Expr, next: Next) -> Ranked {
    if let Some(symbol) = symbol(expr) {
        return Ranked::new(symbol, Rank::Atom);
    }
    match &expr.node {
        Node::Number(number) => symbol::number(number),
        Node::Name(name) => Ranked::new(symbol::name(name, 0, Vec::new()), Rank::Atom),
        Node::Neg(operand) => negative(within(operand, Rank::Term)),
        Node::Chain(first, rest) if rest.iter().any(|(operator, _)| operator.is_additive()) => {
            let mut row = vec![print(first)];
            for (operator, term) in rest {
                let sign =
                    if *operator == Operator::Plus { Print::Sign("+", '+') } else { minus() };
                row.extend([sign, within(term, Rank::Term)]);
            }
            Ranked::new(Print::Row(row), Rank::Sum)
        }
        Node::Chain(first, rest) => product::set(first, rest),
        Node::Power(base, exponent) => power(base, exponent, next),
        Node::Degrees(angle) => raised(within(angle, Rank::Atom), Print::Sign(r"\circ", '∘')),
        Node::Prime(_) => rate(expr, next),
        Node::List(items) => Ranked::new(matrix(items), Rank::Atom),
        Node::Index(whole, indices) => {
            let whole = match whole.node {
                Node::List(_) => print(whole),
                _ => bracket(print(whole)),
            };
            let indices = commas(indices.iter().map(print).collect());
            Ranked::new(Print::Scripts(whole.into(), Some(indices.into()), None), Rank::Atom)
        }
        Node::Call(..) if let Some(name) = printed_name(expr) => {
            Ranked::new(symbol::name(&name, 0, Vec::new()), Rank::Atom)
        }
        Node::Call(name, None, arguments) => call(&name.text, arguments, next),
        Node::Call(name, Some(index), arguments) => {
            let stem = name.text.trim_end_matches('\'');
            applied(primed(stem, name.text.len() - stem.len(), vec![print(index)]), arguments)
        }
        Node::Sum(range, term) => sum(range, term, next),
        Node::Compare(left, relation, right) => {
            let sign = match relation {
                Relation::Less => Print::Sign("<", '<'),
                Relation::AtMost => Print::Sign(r"\le", '≤'),
                Relation::Greater => Print::Sign(">", '>'),
                Relation::AtLeast => Print::Sign(r"\ge", '≥'),
                Relation::Equal => Print::Sign("=", '='),
                Relation::Unequal => Print::Sign(r"\ne", '≠'),
            };
            Ranked::new(Print::Row(vec![print(left), sign, print(right)]), Rank::Sum)
        }
        Node::Logic(connective, operands) => {
            let mut row = Vec::new();
            for operand in operands {
                if !row.is_empty() || operands.len() == 1 {
                    let word = Print::Text(connective.word());
                    row.extend([Print::Space(true), word, Print::Space(true)]);
                }
                let is_nested = matches!(operand.node, Node::Logic(..));
                row.push(if is_nested { bracket(print(operand)) } else { print(operand) });
            }
            Ranked::new(Print::Row(row), Rank::Sum)
        }
        Node::Equals(left, right) => Ranked::new(
            Print::Row(vec![print(left), Print::Sign("=", '='), print(right)]),
            Rank::Sum,
        ),
    }
}

/// A name with its indices and up to three dots, if that is all that `expr` is.
pub fn symbol(expr: &Expr) -> Option<Print> {
    let (mut expr, dots) = primes(expr, 4);
    let mut indices = Vec::new();
    while let Node::Index(whole, these) = &expr.node {
        indices.extend(these.iter().rev());
        expr = whole;
    }
    let Node::Name(name) = &expr.node else { return None };
    (dots < 4).then(|| symbol::name(name, dots, indices.into_iter().rev().map(print).collect()))
}

/// Whether `expr` is what [`symbol`] prints, and how many dots it has.
pub fn dots(expr: &Expr) -> Option<usize> {
    let (mut expr, dots) = primes(expr, 4);
    while let Node::Index(whole, _) = &expr.node {
        expr = whole;
    }
    (matches!(expr.node, Node::Name(_)) && dots < 4).then_some(dots)
}

/// What is under up to `most` primes, and how many they are.
fn primes(mut expr: &Expr, most: usize) -> (&Expr, usize) {
    let mut count = 0;
    while let (Node::Prime(operand), true) = (&expr.node, count < most) {
        (expr, count) = (operand, count + 1);
    }
    (expr, count)
}

fn minus() -> Print {
    Print::Sign("-", '−')
}

pub fn negative(term: Print) -> Ranked {
    Ranked::new(Print::Row(vec![minus(), term]), Rank::Signed)
}

pub fn raised(base: Print, power: Print) -> Ranked {
    let (base, below) = match base {
        Print::Scripts(base, below, None) => (base, below),
        base => (base.into(), None),
    };
    Ranked::new(Print::Scripts(base, below, Some(power.into())), Rank::Factor)
}

fn power(base: &Expr, exponent: &Expr, next: Next) -> Ranked {
    let whole = matches!(&exponent.node, Node::Number(number) if number.is_integer());
    match &base.node {
        Node::Call(name, None, arguments)
            if whole && arguments.len() == 1 && is_trigonometric(&name.text) =>
        {
            let function = raised(Print::Function(name.text.to_string()), print(exponent)).print;
            elementary(function, &arguments[0], next)
        }
        // Without brackets it would be Euler's number.
        _ if base.is_named("e") && !whole => raised(bracket(print(base)), print(exponent)),
        _ => raised(within(base, Rank::Atom), print(exponent)),
    }
}

pub fn is_trigonometric(name: &str) -> bool {
    matches!(name, "sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh")
}

/// An operator and its operand, which reach to the end of the product.
fn operated(operator: Print, operand: Print, next: Next) -> Ranked {
    let row = Print::Row(vec![operator, Print::Space(false), operand]);
    if next == Next::Nothing {
        Ranked::new(row, Rank::Factor)
    } else {
        Ranked::new(bracket(row), Rank::Atom)
    }
}

fn rate(expr: &Expr, next: Next) -> Ranked {
    let (operand, order) = primes(expr, 9);
    let power =
        |base| if order == 1 { base } else { raised(base, Print::Number(order.to_string())).print };
    let d = || Print::Word("d".to_owned());
    let below = Print::Row(vec![d(), power(Print::Letter("t".to_owned()))]);
    operated(Print::Fraction(power(d()).into(), below.into()), operand_of_derivative(operand), next)
}

fn operand_of_derivative(operand: &Expr) -> Print {
    match &operand.node {
        Node::Call(name, None, arguments)
            if &*name.text == "partial" && arguments.first().and_then(dots).is_some() =>
        {
            print(operand)
        }
        Node::List(_) => print(operand),
        _ => symbol(operand).unwrap_or_else(|| bracket(print(operand))),
    }
}

fn partial(of: &Expr, by: &Expr, next: Next) -> Ranked {
    let sign = || Print::Sign(r"\partial", '∂');
    let below = Print::Row(vec![sign(), within(by, Rank::Atom)]).into();
    match symbol(of) {
        Some(of) => {
            Ranked::new(Print::Fraction(Print::Row(vec![sign(), of]).into(), below), Rank::Factor)
        }
        None => operated(Print::Fraction(sign().into(), below), operand_of_derivative(of), next),
    }
}

fn sum(range: &Range, term: &Expr, next: Next) -> Ranked {
    let index = symbol::name(&range.variable.text, 0, Vec::new());
    let from = Print::Row(vec![index, Print::Sign("=", '='), print(&range.from)]);
    let sign = Print::Sign(r"\sum", '∑');
    let limits = Print::Scripts(sign.into(), Some(from.into()), Some(print(&range.to).into()));
    operated(limits, within(term, Rank::Factor), next)
}

fn call(name: &str, arguments: &[Expr], next: Next) -> Ranked {
    let function = |name: &str| Print::Function(name.to_owned());
    match (name, arguments) {
        (super::MARKED, [term]) => {
            let Ranked { print, rank } = set(term, next);
            Ranked::new(Print::Marked(print.into()), rank)
        }
        ("at", [value, settings @ ..]) => {
            let setting =
                |[variable, value]: &[Expr; 2]| print(&variable.clone().equals(value.clone()));
            let point = commas(settings.as_chunks().0.iter().map(setting).collect());
            let bar = Print::Scripts(Print::Sign("|", '|').into(), Some(point.into()), None);
            Ranked::new(Print::Row(vec![within(value, Rank::Factor), bar]), Rank::Term)
        }
        ("inv", [matrix]) => {
            raised(within(matrix, Rank::Atom), negative(Print::Number("1".into())).print)
        }
        (_, _) if let Some(stem) = name.strip_suffix('\'').map(|it| it.trim_end_matches('\'')) => {
            applied(primed(stem, name.len() - stem.len(), Vec::new()), arguments)
        }
        ("sqrt", [under]) => Ranked::new(Print::Root(print(under).into()), Rank::Factor),
        ("abs", [inside]) => Ranked::new(Print::Fence('|', print(inside).into()), Rank::Atom),
        ("norm", [inside]) => Ranked::new(Print::Fence('‖', print(inside).into()), Rank::Atom),
        ("exp", [exponent]) => match print(exponent) {
            tall if tall.is_tall() => {
                Ranked::new(Print::Row(vec![function(name), bracket(tall)]), Rank::Atom)
            }
            exponent => raised(Print::Word("e".to_owned()), exponent),
        },
        ("asin" | "acos" | "atan", [x]) => {
            elementary(function(&format!("arc{}", &name[1..])), x, next)
        }
        ("ln" | "log", [x]) => elementary(function("ln"), x, next),
        ("sign", [x]) => elementary(function("sgn"), x, next),
        (_, [x]) if is_trigonometric(name) => elementary(function(name), x, next),
        ("transpose", [matrix]) => raised(within(matrix, Rank::Atom), Print::Sign(r"\top", '⊤')),
        ("dot", [a, b]) => product::of_vectors(set(a, Next::Other), Operator::Dot, b),
        ("cross", [a, b]) => product::of_vectors(set(a, Next::Other), Operator::Cross, b),
        ("partial", [of, by]) => partial(of, by, next),
        ("if", [_, _, _]) => cases(arguments, next),
        (
            "atan2" | "min" | "max" | "mod" | "det" | "diag" | "rot" | "rotx" | "roty" | "rotz"
            | "spin" | "asinh" | "acosh" | "atanh" | "cbrt" | "floor" | "clamp" | "sec" | "csc"
            | "cot" | "sech",
            _,
        ) => applied(function(name), arguments),
        _ => applied(symbol::name(name, 0, Vec::new()), arguments),
    }
}

/// A function's name with the primes of its derivative.
fn primed(name: &str, primes: usize, indices: Vec<Print>) -> Print {
    let name = symbol::name(name, 0, indices);
    let marks = Print::Row((0..primes).map(|_| Print::Sign(r"\prime", '′')).collect());
    if primes == 0 { name } else { raised(name, marks).print }
}

fn applied(function: Print, arguments: &[Expr]) -> Ranked {
    Ranked::new(
        Print::Row(vec![function, bracket(commas(arguments.iter().map(print).collect()))]),
        Rank::Atom,
    )
}

/// `\sin\theta` where nothing after it could be taken for more of the argument; else `\sin(\theta)`.
fn elementary(function: Print, argument: &Expr, next: Next) -> Ranked {
    let is_plain = next != Next::Other && dots(argument).is_some() && !argument.is_named("pi");
    let row = if is_plain {
        vec![function, Print::Space(false), print(argument)]
    } else {
        vec![function, bracket(print(argument))]
    };
    let is_raised = matches!(row[0], Print::Scripts(..));
    Ranked::new(Print::Row(row), if is_plain || is_raised { Rank::Factor } else { Rank::Atom })
}

fn cases(mut arguments: &[Expr], next: Next) -> Ranked {
    let mut rows = Vec::new();
    while let [condition, value, other] = arguments {
        let condition = Print::Row(vec![Print::Text("if"), Print::Space(true), print(condition)]);
        rows.push(vec![print(value), condition]);
        match &other.node {
            Node::Call(name, None, more) if &*name.text == "if" && more.len() == 3 => {
                arguments = more
            }
            _ => {
                rows.push(vec![print(other), Print::Text("otherwise")]);
                break;
            }
        }
    }
    // Nothing closes the brace, so what follows needs a bracket to tell it from the last case.
    Ranked::new(Print::Cases(rows), if next == Next::Nothing { Rank::Factor } else { Rank::Term })
}

/// A vector is a column.
fn matrix(items: &[Expr]) -> Print {
    let width = |item: &Expr| if let Node::List(row) = &item.node { row.len() } else { 0 };
    let is_matrix = items.iter().all(|item| width(item) > 1 && width(item) == width(&items[0]));
    let row = |item: &Expr| match &item.node {
        Node::List(row) if is_matrix => row.iter().map(print).collect(),
        _ => vec![print(item)],
    };
    Print::Matrix(items.iter().map(row).collect())
}

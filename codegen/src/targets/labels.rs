//! What the model calls the numbers that tapes read and return.

use rustc_hash::FxHashMap;

use super::interface::Dimension;
use super::statements::Rank;
use crate::program::{Op, Program, Quantity, Role, Shape, Source, Tape, Value};

/// One scalar for each number of `quantities`, with their units and descriptions.
pub fn scalars<'a>(quantities: impl IntoIterator<Item = &'a Quantity>) -> Vec<Quantity> {
    let split = |quantity: &'a Quantity| {
        let scalar = |name| Quantity { name, shape: Shape::Scalar, ..quantity.clone() };
        quantity.labels().into_iter().map(scalar)
    };
    quantities.into_iter().flat_map(split).collect()
}

/// The model's names, as text, for the elements of arrays.
pub struct Labels {
    reads: FxHashMap<(Source, usize), String>,
    results: FxHashMap<Role, Vec<String>>,
}

impl Labels {
    pub fn new(program: &Program) -> Self {
        let names = |dimension: Dimension| -> Vec<String> {
            dimension.entries(program).into_iter().map(|entry| entry.name).collect()
        };
        let primed = |names: Vec<String>, primes| -> Vec<String> {
            names.into_iter().map(|name| name + primes).collect()
        };
        let mut reads = FxHashMap::default();
        for (source, names) in [
            (Source::Parameter, names(Dimension::Parameters)),
            (Source::State, names(Dimension::State)),
            (Source::Input, names(Dimension::Inputs)),
            (Source::Acceleration, primed(names(Dimension::Coordinates), "''")),
        ] {
            reads
                .extend(names.into_iter().enumerate().map(|(index, name)| ((source, index), name)));
        }

        let setup = &program.setup;
        let named: FxHashMap<Value, &String> =
            setup.names.iter().map(|(v, name)| (*v, name)).collect();
        for (index, result) in setup.results.iter().enumerate() {
            let read = match setup.ops[result.0 as usize] {
                Op::Fallback(given, _) => setup.ops[given.0 as usize],
                op => op,
            };
            let parameter = match read {
                Op::Read(source, index) => reads.get(&(source, index as usize)),
                _ => None,
            };
            if let Some(name) = parameter.or(named.get(result).copied()).cloned() {
                reads.insert((Source::Constant, index), name);
            }
        }

        let results = [
            (Role::Rhs, primed(names(Dimension::State), "'")),
            (Role::DefaultInputs, names(Dimension::Inputs)),
            (Role::Multipliers, names(Dimension::Constraints)),
            (Role::Outputs, names(Dimension::Outputs)),
            (Role::Energies, names(Dimension::Energies)),
        ];
        Self { reads, results: results.into_iter().collect() }
    }

    /// The name of an element of an array, if it has one.
    pub fn read(&self, source: Source, index: usize) -> Option<&str> {
        self.reads.get(&(source, index)).map(String::as_str)
    }

    /// The names of a routine's results, or none.
    pub fn results(&self, role: Role) -> &[String] {
        self.results.get(&role).map_or(&[], Vec::as_slice)
    }
}

/// For each constant that is a short piece of arithmetic on the model's names, that arithmetic. It is
/// for people: products and sums are not bracketed as they are rounded.
pub fn formulas(setup: &Tape, labels: &Labels) -> Vec<Option<String>> {
    const MAX_LENGTH: usize = 70;
    let named: FxHashMap<Value, &String> = setup.names.iter().map(|(v, name)| (*v, name)).collect();
    let mut own: Vec<Option<(String, Rank)>> = Vec::new();
    for op in &setup.ops {
        let operand = |value: Value, at_least| match (named.get(&value), &own[value.0 as usize]) {
            (Some(&name), _) => Some(name.clone()),
            (_, Some((text, rank))) if *rank < at_least => Some(format!("({text})")),
            (_, formula) => formula.clone().map(|(text, _)| text),
        };
        let join = |a, sign, b, [left, right]: [Rank; 2]| {
            Some((format!("{}{sign}{}", operand(a, left)?, operand(b, right)?), left))
        };
        let formula = match *op {
            Op::Number(number) if number >= 0.0 => Some((number.to_string(), Rank::Atom)),
            Op::Number(number) => Some((number.to_string(), Rank::Sum)),
            Op::Read(source, index) => {
                labels.read(source, index as usize).map(|name| (name.into(), Rank::Atom))
            }
            Op::Fallback(given, _) => own[given.0 as usize].clone(),
            Op::Neg(a) => operand(a, Rank::Product).map(|a| (format!("-{a}"), Rank::Sum)),
            Op::Add(a, b) => join(a, " + ", b, [Rank::Sum, Rank::Sum]),
            Op::Sub(a, b) => join(a, " - ", b, [Rank::Sum, Rank::Product]),
            Op::Mul(a, b) => join(a, "*", b, [Rank::Product, Rank::Product]),
            Op::Div(a, b) => join(a, "/", b, [Rank::Product, Rank::Atom]),
            Op::Call(f, a) => {
                operand(a, Rank::Sum).map(|a| (format!("{}({a})", f.name()), Rank::Atom))
            }
            Op::Pow(..) | Op::Atan2(..) | Op::Select(..) => None,
        };
        own.push(formula.filter(|(text, _)| text.len() <= MAX_LENGTH));
    }
    let formula = |result: &Value| match setup.ops[result.0 as usize] {
        Op::Read(..) | Op::Fallback(..) => None,
        _ => own[result.0 as usize].clone().map(|(text, _)| text),
    };
    setup.results.iter().map(formula).collect()
}

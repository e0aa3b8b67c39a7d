//! Tapes as lines of text, for languages that have infix arithmetic and write results to an array.

use std::collections::BTreeSet;

use super::interface::{Dimension, Method, Returns, argument, header, methods, trim};
use super::labels::Labels;
use super::names::Scope;
use super::statements::{Expression, Naming, Operator, Statement};
use super::text::{comment, wrap};
use crate::parts::{Angle, Part, split};
use crate::program::{
    Comparison, Function, Layout, Op, Parameter, Preset, Program, Quantity, Role, Routine, Source,
    Tape, Value,
};

/// How a language spells what is not `+ - * /`.
pub struct Dialect {
    /// Its keywords, and the names that the target's own code uses.
    pub reserved: &'static str,
    pub nan: &'static str,
    pub infinity: &'static str,
    /// An array's element, by an index from 0.
    pub element: fn(&str, usize) -> String,
    pub function: fn(Function) -> &'static str,
    pub pow: &'static str,
    pub atan2: &'static str,
    /// The function that gives its first argument, or the second if the first is NaN.
    pub fallback: &'static str,
    /// The function of a condition and two values that gives one of them.
    pub select: &'static str,
}

impl Dialect {
    /// A literal that reads back exactly.
    pub fn number(&self, number: f64) -> String {
        match number {
            f64::INFINITY => self.infinity.into(),
            f64::NEG_INFINITY => format!("-{}", self.infinity),
            _ if number.is_nan() => self.nan.into(),
            _ => format!("{number:?}"),
        }
    }

    /// Literals with commas between them.
    pub fn numbers(&self, numbers: &[f64]) -> String {
        join(numbers.iter().map(|&number| self.number(number)))
    }
}

/// The code of a tape, or of a part of it.
#[derive(Default)]
pub struct Listing {
    /// Each local and its value.
    pub locals: Vec<(String, String)>,
    /// Values for the scratch array `w`, by slot.
    pub stores: Vec<(usize, String)>,
    /// Results by their place. A matrix leaves its zeros out.
    pub results: Vec<(usize, String)>,
    /// The arrays that it reads.
    pub sources: BTreeSet<Source>,
    pub uses_scratch: bool,
}

/// Lists the tapes of one program.
pub struct Printer {
    /// The program, with only the routines that are printed.
    pub program: Program,
    /// The functions that print as they are.
    pub public: Vec<Method>,
    /// With constraints, the three from which a target makes `initial_state` and `assemble`:
    /// `stated_start`, `assembly_step` and `if_assembled`.
    pub assembly: Vec<Method>,
    /// An identifier for each parameter.
    pub fields: Vec<String>,
    /// The dialect's functions that the listings so far call.
    pub calls: BTreeSet<&'static str>,
    dialect: &'static Dialect,
    scope: Scope,
    labels: Labels,
}

pub const ASSEMBLE_DOC: &str = "The state nearest `guess` that obeys the constraints, moving only \
    the entries that are `free`. NaN if there is none.";

impl Printer {
    /// `taken` holds names that this file alone reserves, and `further` functions of its own.
    pub fn new(
        program: &Program,
        dialect: &'static Dialect,
        taken: &[String],
        further: &[Method],
    ) -> Self {
        let mut program = trim(program, &further.iter().map(|f| f.role).collect::<Vec<_>>());
        let size = program.free.len() as u32;
        program.routines.entry(Role::Project).or_insert_with(|| {
            let ops = (0..size).map(|index| Op::Read(Source::State, index)).collect();
            let tape = Tape { ops, results: (0..size).map(Value).collect(), names: Vec::new() };
            Routine { tape, layout: Layout::List }
        });

        let mut public: Vec<_> = methods(&program).chain(further.iter().copied()).collect();
        let mut assembly = Vec::new();
        if program.routines.contains_key(&Role::Assemble) {
            let start = public.extract_if(.., |method| method.role == Role::InitialState).next();
            let start = start.expect("every program has a start");
            let helpers = [
                (Role::InitialState, "stated_start"),
                (Role::Assemble, "assembly_step"),
                (Role::Assembled, "if_assembled"),
            ];
            assembly.extend(helpers.map(|(role, name)| Method { role, name, ..start }));
        }

        let reserved = dialect.reserved.split_whitespace().chain(taken.iter().map(String::as_str));
        let mut scope = Scope::new(reserved);
        let names: Vec<_> = program.parameters.iter().map(|p| &p.quantity.name).collect();
        let fields = scope.clone().claim_all(&names);
        for name in "p c t x u w out acceleration guess free direction".split(' ') {
            if scope.is_free(name) {
                scope.claim(name);
            }
        }
        let (labels, calls) = (Labels::new(&program), BTreeSet::new());
        Self { program, public, assembly, fields, calls, dialect, scope, labels }
    }

    /// The code of the routine in this role, or of the setup, in one piece.
    pub fn whole(&mut self, role: Option<Role>) -> Listing {
        self.parts(role, usize::MAX).0.remove(0)
    }

    /// The same in parts of at most `limit` steps, and the length of their scratch array.
    pub fn parts(&mut self, role: Option<Role>, limit: usize) -> (Vec<Listing>, usize) {
        let routine = role.map(|role| &self.program.routines[&role]);
        let tape = routine.map_or(&self.program.setup, |routine| &routine.tape);
        let is_sparse = routine.is_some_and(|routine| routine.layout != Layout::List);
        let names = role.map_or(&[][..], |role| self.labels.results(role));
        let unpacked = {
            use Source::*;
            &[Parameter, Constant, State, Input, Acceleration]
        };
        let naming = Naming { scope: &self.scope, labels: &self.labels, unpacked };

        let (parts, scratch) = split(tape, limit);
        let list = |part: &Part| {
            let mut body = naming.body(tape, part, names);
            let is_zero = |e: &Expression| matches!(e, Expression::Number(n) if n.to_bits() == 0);
            body.results.retain(|(_, result)| !(is_sparse && is_zero(result)));
            let uses_scratch = part.loads.len() + part.stores.len() > 0;
            let listing = Listing { uses_scratch, ..Listing::default() };
            let mut writer = Writer { dialect: self.dialect, calls: &mut self.calls, listing };
            body.statements.iter().for_each(|statement| writer.statement(statement));
            let [stores, results] = [body.stores, body.results].map(|values| {
                values.iter().map(|(place, value)| (*place, writer.text(value))).collect()
            });
            Listing { stores, results, ..writer.listing }
        };
        (parts.iter().map(list).collect(), scratch)
    }
}

struct Writer<'a> {
    dialect: &'a Dialect,
    calls: &'a mut BTreeSet<&'static str>,
    listing: Listing,
}

impl Writer<'_> {
    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(name, value) => {
                let value = self.text(value);
                self.listing.locals.push((name.clone(), value));
            }
            Statement::SinCos(angles) => {
                for Angle { angle, sin, cos } in angles {
                    for (function, name) in [(Function::Sin, sin), (Function::Cos, cos)] {
                        let Some(name) = name else { continue };
                        let value = self.call((self.dialect.function)(function), [angle]);
                        self.listing.locals.push((name.clone(), value));
                    }
                }
            }
        }
    }

    fn call<'e>(
        &mut self,
        name: &'static str,
        operands: impl IntoIterator<Item = &'e Expression>,
    ) -> String {
        self.calls.insert(name);
        format!("{name}({})", join(operands.into_iter().map(|operand| self.text(operand))))
    }

    fn text(&mut self, expression: &Expression) -> String {
        let dialect = self.dialect;
        match expression {
            Expression::Number(number) => dialect.number(*number),
            Expression::Local(name) => name.clone(),
            Expression::Read(source, index) => {
                self.listing.sources.insert(*source);
                match source {
                    Source::Time => argument(*source).into(),
                    _ => (dialect.element)(argument(*source), *index),
                }
            }
            Expression::Scratch(slot) => (dialect.element)("w", *slot),
            Expression::Bracket(inner) => format!("({})", self.text(inner)),
            Expression::Neg(operand) => format!("-{}", self.text(operand)),
            Expression::Binary(operator, operands) => {
                let operator = match operator {
                    Operator::Add => '+',
                    Operator::Sub => '-',
                    Operator::Mul => '*',
                    Operator::Div => '/',
                };
                format!("{} {operator} {}", self.text(&operands[0]), self.text(&operands[1]))
            }
            Expression::Pow(operands) => self.call(dialect.pow, &**operands),
            Expression::Atan2(operands) => self.call(dialect.atan2, &**operands),
            Expression::Fallback(operands) => self.call(dialect.fallback, &**operands),
            Expression::Call(function, a) => self.call((dialect.function)(*function), [&**a]),
            Expression::Select(comparison, operands) => {
                let sign = match comparison {
                    Comparison::Less => "<",
                    Comparison::LessOrEqual => "<=",
                    Comparison::Equal => "==",
                };
                self.calls.insert(dialect.select);
                let [a, b, then, otherwise] = operands.each_ref().map(|operand| self.text(operand));
                format!("{}({a} {sign} {b}, {then}, {otherwise})", dialect.select)
            }
        }
    }
}

/// The name of the length of an array among [`Role::arguments`].
pub fn length(source: Source) -> &'static str {
    let dimension = match source {
        Source::Input => Dimension::Inputs,
        Source::Acceleration => Dimension::Coordinates,
        _ => Dimension::State,
    };
    dimension.words().0
}

/// The names of the sizes of a result: none, its length, or its rows and columns.
pub fn sizes(returns: Returns) -> Vec<&'static str> {
    match returns {
        Returns::Scalar => vec![],
        Returns::List(length) => vec![length.words().0],
        Returns::Matrix(rows, columns) => vec![rows.words().0, columns.words().0],
    }
}

/// The text at the top of a file, in lines that are safe for comments.
pub fn header_lines(program: &Program) -> Vec<String> {
    let paragraph = |lines: &Vec<String>| {
        lines.iter().map(|line| wrap(line, 90).join("\n    ")).collect::<Vec<_>>().join("\n")
    };
    let text = header(program).iter().map(paragraph).collect::<Vec<_>>().join("\n\n");
    text.lines().map(String::from).collect()
}

/// One line that is safe in a comment: "m in kg: the mass".
pub fn describe(quantity: &Quantity) -> String {
    let unit = quantity.unit.iter().map(|unit| format!(" in {unit}"));
    let description = quantity.description.iter().map(|description| format!(": {description}"));
    comment(&[quantity.name.clone()].into_iter().chain(unit).chain(description).collect::<String>())
}

/// A parameter's description and its numbers unless it is set. `unset` is how users make it follow.
pub fn preset(parameter: &Parameter, unset: &str) -> (String, Vec<f64>) {
    let (line, size) = (describe(&parameter.quantity), parameter.quantity.shape.size());
    match &parameter.default {
        Preset::Numbers(numbers) => (line, numbers.clone()),
        Preset::Missing => (format!("{line} (no default: set it)"), vec![f64::NAN; size]),
        Preset::Follows => (format!("{line} ({unset} follows the others)"), vec![f64::NAN; size]),
    }
}

/// `items` with commas between them.
pub fn join(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    items.into_iter().map(Into::into).collect::<Vec<_>>().join(", ")
}

/// Each of `items` as a line that begins with `prefix`.
pub fn lines(prefix: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let line = |item: &str| format!("{}\n", format!("{prefix}{item}").trim_end());
    items.into_iter().map(|item| line(item.as_ref())).collect()
}

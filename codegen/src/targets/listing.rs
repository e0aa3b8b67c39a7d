//! Routines as lines of text, for languages that have infix arithmetic and write results to an array.

use std::collections::BTreeSet;

use eulagrange_program::parts::{Angle, Part, split};
use eulagrange_program::{
    Dimension, Extent, Function, Instruction, Operand, Parameter, Preset, Program, Quantity,
    Relation, Role, Routine, Source, Tape, Use,
};

use super::formulas::formulas;
use super::interface::{header, printed, size_name};
use super::labels::Labels;
use super::names::Scope;
use super::statements::{Expression, Naming, Operator, Statement};
use super::text::{comment, wrap};

/// About how many characters the locals on one line may take.
const MAX_WIDTH: usize = 76;

/// Locals and their values.
pub type Bindings = [(String, String)];

/// How a language spells what is not `+ - * /`.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// Its keywords, and the names that the target's own code uses.
    pub reserved: &'static str,
    pub nan: &'static str,
    pub infinity: &'static str,
    /// An array's element, by an index from 0.
    pub element: fn(&str, usize) -> String,
    /// One line that makes some locals.
    pub bind: fn(&Bindings) -> String,
    pub function: fn(Function) -> &'static str,
    pub pow: &'static str,
    pub atan2: &'static str,
    /// The function that gives its first argument, or the second if the first is NaN.
    pub fallback: &'static str,
    /// The function of a condition and two values that gives one of them, unless there is C's `?:`.
    pub select: Option<&'static str>,
    /// The functions that compare, unless operators do.
    pub compare: Option<fn(Relation) -> &'static str>,
    /// The function that takes each finite literal of a tape, if any does.
    pub literal: Option<&'static str>,
    /// A loop of at most so many passes of an indented body, which ends when a local is zero.
    pub repeat: fn(usize, &str, &str) -> String,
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

    /// The lines of a procedure's instructions. `assign` gives those that set a local.
    pub fn instructions(
        &self,
        code: &[Instruction],
        assign: &impl Fn(Source, &Operand) -> String,
    ) -> Vec<String> {
        let text = |instruction: &Instruction| match instruction {
            Instruction::Set(local, operand) => assign(*local, operand),
            Instruction::Repeat { times, body, until_zero } => {
                let body = lines("    ", self.instructions(body, assign));
                (self.repeat)(*times, &body, until_zero.name())
            }
        };
        code.iter().map(text).collect::<Vec<_>>().join("\n").lines().map(String::from).collect()
    }
}

/// The code of a tape, or of a part of it.
#[derive(Default)]
pub struct Listing {
    /// The lines that make its locals.
    pub locals: Vec<String>,
    /// Values for the scratch array `w`, by slot.
    pub stores: Vec<(usize, String)>,
    /// A matrix leaves its zeros out.
    pub results: Vec<Entry>,
    /// The arrays that it reads.
    pub sources: BTreeSet<Source>,
    pub uses_scratch: bool,
}

/// One number of a result.
pub struct Entry {
    pub place: usize,
    pub value: String,
    /// What a constant stands for, safe in a comment.
    formula: Option<String>,
}

impl Entry {
    /// Its formula as a comment between these marks, to end a line with.
    pub fn remark(&self, open: &str, close: &str) -> String {
        self.formula.iter().map(|formula| format!("{open}{formula}{close}")).collect()
    }
}

/// Lists the routines of one program.
pub struct Printer<'a> {
    pub program: &'a Program,
    /// The routines to print, in order.
    pub roles: Vec<Role>,
    /// An identifier for each parameter.
    pub fields: Vec<String>,
    /// The dialect's functions that the listings so far call.
    pub calls: BTreeSet<&'static str>,
    dialect: &'static Dialect,
    scope: Scope,
    labels: Labels,
}

impl<'a> Printer<'a> {
    /// `taken` holds names that this file alone reserves, and `further` routines that are not public.
    pub fn new(
        program: &'a Program,
        dialect: &'static Dialect,
        taken: &[String],
        further: &[Role],
    ) -> Self {
        let reserved = dialect.reserved.split_whitespace().chain(taken.iter().map(String::as_str));
        let names: Vec<_> = program.parameters.iter().map(|p| &p.quantity.name).collect();
        let fields = Scope::new(reserved.clone()).claim_all(&names);
        let arguments = Source::ALL.iter().map(|source| source.name()).chain(["w", "out"]);
        let scope =
            Scope::new(reserved.chain(arguments).chain(Function::ALL.map(dialect.function)));
        let roles = printed(program, further.iter().copied()).into_iter().collect();
        let (labels, calls) = (Labels::new(program), BTreeSet::new());
        Self { program, roles, fields, calls, dialect, scope, labels }
    }

    /// The routines that users call.
    pub fn public(&self) -> impl Iterator<Item = Role> {
        self.roles.iter().copied().filter(|role| role.serves(Use::Public))
    }

    /// A size: its public name, after `owner`, or else its number.
    pub fn size(&self, owner: &str, dimension: Dimension) -> String {
        let name = size_name(self.program, dimension);
        name.map_or_else(
            || self.program.size(dimension).to_string(),
            |name| format!("{owner}{name}"),
        )
    }

    /// The sizes of an array: none, its length, or its rows and columns.
    pub fn sizes(&self, owner: &str, extent: Extent) -> Vec<String> {
        extent.dimensions().into_iter().map(|dimension| self.size(owner, dimension)).collect()
    }

    /// The code of the tape in this role, in one piece.
    pub fn whole(&mut self, role: Role) -> Listing {
        self.parts(role, usize::MAX).0.remove(0)
    }

    /// [`Self::whole`] for any tape that serves this role.
    pub fn of_tape(&mut self, tape: &Tape, role: Role) -> Listing {
        self.list(tape, role, usize::MAX, self.dialect).0.remove(0)
    }

    /// The code of the tape in this role in parts of at most `limit` steps, and the length of their
    /// scratch array.
    pub fn parts(&mut self, role: Role, limit: usize) -> (Vec<Listing>, usize) {
        let tape = self.program.tape(role).expect("a procedure has no listing");
        self.list(tape, role, limit, self.dialect)
    }

    /// [`Self::parts`] for any tape that serves this role.
    pub fn list(
        &mut self,
        tape: &Tape,
        role: Role,
        limit: usize,
        dialect: &Dialect,
    ) -> (Vec<Listing>, usize) {
        let is_sparse = matches!(role.result(), Extent::Matrix(..));
        let formulas = if role.is_setup() { formulas(tape, &self.labels) } else { Vec::new() };
        let naming = Naming { scope: &self.scope, labels: &self.labels, unpacked: Source::ALL };

        let (parts, scratch) = split(tape, limit);
        let list = |part: &Part| {
            let body = naming.body(tape, part, self.labels.results(role));
            let body = if is_sparse { body.without_zeros() } else { body };
            let listing = Listing { uses_scratch: part.uses_scratch(), ..Listing::default() };
            let mut writer = Writer { dialect, calls: &mut self.calls, listing };
            body.statements.iter().for_each(|statement| writer.statement(statement));
            let stores = body.stores.iter().map(|(slot, it)| (*slot, writer.text(it))).collect();
            let entry = |&(place, ref value): &(usize, Expression)| {
                let formula = formulas.get(place).and_then(Option::as_deref).map(comment);
                Entry { place, value: writer.text(value), formula }
            };
            Listing { stores, results: body.results.iter().map(entry).collect(), ..writer.listing }
        };
        (parts.iter().map(list).collect(), scratch)
    }
}

/// The arguments of the function that holds a routine's code, after the constants.
pub fn arguments(program: &Program, role: Role) -> Vec<Source> {
    let by_columns = matches!(program.routines[&role], Routine::Columns(_));
    role.arguments().iter().copied().chain(by_columns.then_some(Source::Direction)).collect()
}

struct Writer<'a> {
    dialect: &'a Dialect,
    calls: &'a mut BTreeSet<&'static str>,
    listing: Listing,
}

impl Writer<'_> {
    fn statement(&mut self, statement: &Statement) {
        let mut bindings = Vec::new();
        match statement {
            Statement::Let(name, value) => bindings.push((name.clone(), self.text(value))),
            Statement::Unpack(source, elements) => {
                for (index, name) in elements {
                    bindings.push((name.clone(), self.text(&Expression::Read(*source, *index))));
                }
            }
            Statement::SinCos(angles) => {
                for Angle { angle, sin, cos } in angles {
                    for (function, name) in [(Function::Sin, sin), (Function::Cos, cos)] {
                        let Some(name) = name else { continue };
                        let value = self.call((self.dialect.function)(function), [angle]);
                        bindings.push((name.clone(), value));
                    }
                }
            }
        }
        let widest = bindings.iter().map(|(name, value)| name.len() + value.len() + 3).max();
        let on_a_line = (MAX_WIDTH / widest.unwrap_or(1)).max(1);
        self.listing.locals.extend(bindings.chunks(on_a_line).map(self.dialect.bind));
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
            Expression::Number(number) => match dialect.literal {
                Some(function) if number.is_finite() => format!("{function}({number:?})"),
                _ => dialect.number(*number),
            },
            Expression::Local(name) => name.clone(),
            Expression::Read(source, index) => {
                self.listing.sources.insert(*source);
                match source.is_scalar() {
                    true => source.name().into(),
                    false => (dialect.element)(source.name(), *index),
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
            Expression::Select(relation, operands) => {
                let sign = match relation {
                    Relation::Less => "<",
                    Relation::LessOrEqual => "<=",
                    Relation::Equal => "==",
                };
                self.calls.extend(dialect.select);
                let [a, b, then, otherwise] = operands.each_ref().map(|operand| self.text(operand));
                let condition = match dialect.compare {
                    Some(function) => format!("{}({a}, {b})", function(*relation)),
                    None => format!("{a} {sign} {b}"),
                };
                match dialect.select {
                    Some(select) => format!("{select}({condition}, {then}, {otherwise})"),
                    None => format!("({condition} ? {then} : {otherwise})"),
                }
            }
        }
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

/// A parameter's description, with what it is unless it is set. `unset` is how users make it follow.
pub fn describe_parameter(parameter: &Parameter, unset: &str) -> String {
    let line = describe(&parameter.quantity);
    match parameter.default {
        Preset::Numbers(_) => line,
        Preset::Missing => format!("{line} (no default: set it)"),
        Preset::Follows => format!("{line} ({unset} follows the others)"),
    }
}

/// `name = value` for each, with this between them.
pub fn equalities(bindings: &Bindings, between: &str) -> String {
    let each: Vec<_> = bindings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    each.join(between)
}

/// The names of `sources`.
pub fn names(sources: &[Source]) -> impl Iterator<Item = &'static str> {
    sources.iter().map(|source| source.name())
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

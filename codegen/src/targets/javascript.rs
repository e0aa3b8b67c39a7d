//! JavaScript, for the page of `eulagrange view`.

use std::collections::BTreeMap;

use super::interface::argument;
use super::interface::trim;
use super::labels::Labels;
use super::names::Scope;
use super::statements::{Body, Expression, Naming, Operator, Statement};
use crate::parts::split;
use crate::program::{Comparison, Function, Program, Role, Source, Tape};

/// Steps in one function. Engines do not optimize very long ones.
const PART: usize = 800;

/// The words that strict code may not bind, and those that ours uses.
const RESERVED: &str = "arguments await break case catch class const continue debugger default \
    delete do else enum eval export extends false finally for function if implements import in \
    instanceof interface let new null package private protected public return static super switch \
    this throw true try typeof undefined var void while with yield Infinity Math NaN Number \
    acceleration c direction free guess out p scratch t u x";

/// A program's functions, each as an expression that stands alone and is safe within `<script>`.
/// They write their results to their last argument, an array.
#[derive(Clone, Debug)]
pub struct Functions {
    /// `(p, out)`: from the parameters to the constants.
    pub setup: String,
    /// `(c, …, out)`: from the constants and the [arguments](Role::arguments) of the role.
    pub routines: BTreeMap<Role, String>,
}

/// Prints those of `roles` that `program` has routines for. None may be a matrix given by columns.
pub fn print(program: &Program, roles: &[Role]) -> Functions {
    let mut program = program.clone();
    program.routines.retain(|role, _| roles.contains(role));
    let program = trim(&program, roles);
    let labels = Labels::new(&program);
    let naming = Naming {
        scope: &Scope::new(RESERVED.split_whitespace()),
        labels: &labels,
        unpacked: &[Source::Parameter, Source::Constant, Source::State, Source::Input],
    };
    let routines = program.routines.iter().map(|(&role, routine)| {
        let sources = [&[Source::Constant], role.arguments()].concat();
        (role, function(&naming, &routine.tape, &sources, labels.results(role)))
    });
    Functions {
        setup: function(&naming, &program.setup, &[Source::Parameter], &[]),
        routines: routines.collect(),
    }
}

fn function(naming: &Naming, tape: &Tape, sources: &[Source], results: &[String]) -> String {
    let arguments: String =
        sources.iter().map(|&source| format!("{}, ", argument(source))).collect();
    let arguments = format!("({arguments}out)");
    let (parts, scratch) = split(tape, PART);
    let print = |part| format!("{arguments} => {{\n{}}}", block(&naming.body(tape, part, results)));
    let parts: Vec<_> = parts.iter().map(print).collect();
    match &parts[..] {
        [whole] => whole.clone(),
        _ => format!(
            "(() => {{\nconst scratch = new Float64Array({scratch});\nconst parts = [{}];\n\
             return {arguments} => {{ for (const part of parts) part{arguments}; }};\n}})()",
            parts.join(", ")
        ),
    }
}

fn block(body: &Body) -> String {
    let mut code = String::new();
    let mut assign = |place: String, value: String| code += &format!("  {place} = {value};\n");
    for statement in &body.statements {
        match statement {
            Statement::Let(name, value) => assign(format!("const {name}"), expression(value)),
            Statement::SinCos(angles) => {
                for angle in angles {
                    for (function, name) in [("sin", &angle.sin), ("cos", &angle.cos)] {
                        let Some(name) = name else { continue };
                        let value = format!("Math.{function}({})", expression(&angle.angle));
                        assign(format!("const {name}"), value);
                    }
                }
            }
        }
    }
    for (array, values) in [("scratch", &body.stores), ("out", &body.results)] {
        for (place, value) in values {
            assign(format!("{array}[{place}]"), expression(value));
        }
    }
    code
}

fn expression(value: &Expression) -> String {
    let both = |pair: &[Expression; 2]| pair.each_ref().map(expression);
    match value {
        Expression::Number(number) => format!("{number:?}").replace("inf", "Infinity"),
        Expression::Local(name) => name.clone(),
        Expression::Read(Source::Time, _) => argument(Source::Time).into(),
        Expression::Read(source, index) => format!("{}[{index}]", argument(*source)),
        Expression::Scratch(slot) => format!("scratch[{slot}]"),
        Expression::Bracket(inner) => format!("({})", expression(inner)),
        Expression::Neg(operand) => format!("-{}", expression(operand)),
        Expression::Binary(operator, pair) => both(pair).join(match operator {
            Operator::Add => " + ",
            Operator::Sub => " - ",
            Operator::Mul => " * ",
            Operator::Div => " / ",
        }),
        // Where the base is 1 or -1 and the exponent is not finite, C gives 1 and JavaScript NaN.
        Expression::Pow(pair) => format!(
            "((a, b) => a === 1 || a === -1 && Math.abs(b) === Infinity ? 1 : a ** b)({})",
            both(pair).join(", ")
        ),
        Expression::Atan2(pair) => format!("Math.atan2({})", both(pair).join(", ")),
        Expression::Call(Function::Ln, operand) => format!("Math.log({})", expression(operand)),
        // Adding 0 turns -0 into 0.
        Expression::Call(Function::Sign, operand) => {
            format!("(Math.sign({}) + 0)", expression(operand))
        }
        Expression::Call(function, operand) => {
            format!("Math.{}({})", function.name(), expression(operand))
        }
        Expression::Select(comparison, values) => {
            let [a, b, then, otherwise] = values.each_ref().map(expression);
            let comparison = match comparison {
                Comparison::Less => "<",
                Comparison::LessOrEqual => "<=",
                Comparison::Equal => "===",
            };
            format!("({a} {comparison} {b} ? {then} : {otherwise})")
        }
        Expression::Fallback(pair) => {
            let [given, default] = both(pair);
            format!("(Number.isNaN({given}) ? {default} : {given})")
        }
    }
}

//! Routines as functions that change no array, and return their result flat.

use std::collections::BTreeSet;

use eulagrange_program::{Instruction, Operand, Program, Role, Routine, Source, Tape};

use crate::targets::listing::{Printer, join, lines, names};
use crate::targets::python::dialect::TRACED;
use crate::targets::python::interface::{passed, sources};

fn function(role: Role, body: &[String]) -> String {
    let declared = join(names(&sources(role)).map(|name| format!("{name}: Any")));
    format!(
        "\n\ndef _{}(xp: Any, p: Any, {declared}) -> Any:\n{}",
        role.name(),
        lines("    ", body)
    )
}

fn indented(body: Vec<String>) -> impl Iterator<Item = String> {
    body.into_iter().map(|line| format!("    {line}"))
}

/// The function of a tape that reads parameters instead of constants.
pub fn of_tape(printer: &mut Printer, role: Role, tape: &Tape) -> String {
    let listing = printer.of_tape(tape, role);
    let mut body = listing.locals;
    body.push(format!("out: Any = [0] * {}", tape.results.len()));
    body.extend(listing.results.iter().map(|it| format!("out[{}] = {}", it.place, it.value)));
    body.push("return _vector(xp, out)".into());
    if let Routine::Columns(_) = printer.program.routines[&role] {
        let columns = printer.program.count(Source::Direction.extent(role));
        let start = "def _column(direction: Any) -> Any:".to_string();
        let end = format!("return _by_columns(_column, {columns})");
        body = [start].into_iter().chain(indented(body)).chain([end]).collect();
    }
    function(role, &body)
}

pub fn of_procedure(program: &Program, role: Role) -> String {
    let Routine::Procedure(procedure) = &program.routines[&role] else {
        unreachable!("a routine without a tape is a procedure")
    };
    let mut body = instructions(program, role, &procedure.instructions, BTreeSet::new());
    let length = Some(program.results(role));
    body.push(format!("return {}", value(&procedure.result, length)));
    function(role, &body)
}

/// A loop's body is a function of the `known` locals that it changes, as JAX needs it.
fn instructions(
    program: &Program,
    role: Role,
    code: &[Instruction],
    mut known: BTreeSet<Source>,
) -> Vec<String> {
    let mut text = Vec::new();
    for (place, instruction) in code.iter().enumerate() {
        match instruction {
            Instruction::Set(local, operand) => {
                let length = (!local.is_scalar()).then(|| program.count(local.extent(role)));
                text.push(format!("{} = {}", local.name(), value(operand, length)));
                known.insert(*local);
            }
            Instruction::Repeat { times, body, until_zero } => {
                let changed = instruction.assignments().into_iter().map(|(local, _)| local);
                let carried = Vec::from_iter(&BTreeSet::from_iter(changed) & &known);
                let declared = join(names(&carried).map(|name| format!("{name}: Any")));
                let carried = join(names(&carried));
                text.push(format!("def _pass_{place}({declared}) -> Any:"));
                text.extend(indented(instructions(program, role, body, known.clone())));
                text.push(format!("    return {}, [{carried}]", until_zero.name()));
                text.push(format!("[{carried}] = _repeat({times}, _pass_{place}, [{carried}])"));
            }
        }
    }
    text
}

/// An array of this length, or else a number.
fn value(operand: &Operand, length: Option<usize>) -> String {
    let whole = match operand {
        Operand::Copy(source) => return source.name().into(),
        Operand::Call(callee, sources) => {
            format!("_{}(xp, p, {})", callee.name(), join(passed(*callee, sources)))
        }
        Operand::Fill(number) => {
            format!("xp.full({}, {})", length.unwrap_or(1), TRACED.number(*number))
        }
    };
    if length.is_some() { whole } else { whole + "[0]" }
}

//! JavaScript, for the page of `eulagrange view`.

use std::collections::BTreeMap;

use eulagrange_program::{Function, Operand, Procedure, Program, Role, Routine, Source};

use super::listing::{Dialect, Listing, Printer, arguments, equalities, join, lines, names};

/// Steps in one function. Engines do not optimize very long ones.
const MAX_OPERATIONS: usize = 800;

static DIALECT: Dialect = Dialect {
    reserved: "arguments await break case catch class const continue debugger default delete do else
        enum eval export extends false finally for function if implements import in instanceof
        interface let new null package private protected public return static super switch this throw
        true try typeof undefined var void while with yield Infinity Math NaN",
    nan: "NaN",
    infinity: "Infinity",
    element: |array, index| format!("{array}[{index}]"),
    bind: |bindings| format!("const {};", equalities(bindings, ", ")),
    function: |function| match function {
        Function::Sin => "Math.sin",
        Function::Cos => "Math.cos",
        Function::Tan => "Math.tan",
        Function::Asin => "Math.asin",
        Function::Acos => "Math.acos",
        Function::Atan => "Math.atan",
        Function::Sinh => "Math.sinh",
        Function::Cosh => "Math.cosh",
        Function::Tanh => "Math.tanh",
        Function::Exp => "Math.exp",
        Function::Ln => "Math.log",
        Function::Sqrt => "Math.sqrt",
        Function::Abs => "Math.abs",
        Function::Asinh => "Math.asinh",
        Function::Acosh => "Math.acosh",
        Function::Atanh => "Math.atanh",
        Function::Cbrt => "Math.cbrt",
        Function::Floor => "Math.floor",
        // Adding 0 turns -0 into 0.
        Function::Sign => "((a) => Math.sign(a) + 0)",
    },
    // Where the base is 1 or -1 and the exponent is not finite, C gives 1 and JavaScript NaN.
    pow: "((a, b) => a === 1 || a === -1 && Math.abs(b) === Infinity ? 1 : a ** b)",
    atan2: "Math.atan2",
    fallback: "((a, b) => a === a ? a : b)",
    select: None,
    compare: None,
    literal: None,
    repeat: |times, body, until| {
        format!(
            "for (let pass = 0; pass < {times}; pass++) {{\n{body}    if ({until}[0] === 0) break;\n}}"
        )
    },
};

/// Each routine of `program` by its name, as an expression that is safe within `<script>`.
///
/// A function takes the constants, unless it is a setup, its arguments, and an array for its
/// results. They call one another as methods, so they belong in one object under those names.
pub fn print(program: &Program) -> BTreeMap<&'static str, String> {
    let mut printer = Printer::new(program, &DIALECT, &[], &[]);
    let function = |(&role, routine): (&Role, &Routine)| {
        let sources = arguments(program, role);
        let constants = (!role.is_setup()).then_some("c");
        let passed = join(constants.into_iter().chain(names(&sources)).chain(["out"]));
        let (shared, body) = match routine {
            Routine::Procedure(code) => procedure(program, role, code),
            _ => tape(printer.parts(role, MAX_OPERATIONS), program.results(role), &passed),
        };
        let code = format!("function ({passed}) {{\n{}}}", lines("    ", body));
        let is_alone = shared.is_empty();
        (
            role.name(),
            if is_alone { code } else { format!("(() => {{\n{shared}return {code};\n}})()") },
        )
    };
    program.routines.iter().map(function).collect()
}

/// What the calls of a function share, and its body.
type Code = (String, Vec<String>);

fn tape((parts, scratch): (Vec<Listing>, usize), results: usize, passed: &str) -> Code {
    let statements = |part: &Listing| {
        let stores = part.stores.iter().map(|(slot, value)| format!("w[{slot}] = {value};"));
        let results = part.results.iter().map(|it| format!("out[{}] = {};", it.place, it.value));
        part.locals.iter().cloned().chain(stores).chain(results).collect::<Vec<_>>()
    };
    let has_zeros = parts.iter().map(|part| part.results.len()).sum::<usize>() < results;
    let mut body = Vec::from_iter(has_zeros.then(|| "out.fill(0);".into()));
    if let [whole] = &parts[..] {
        return (String::new(), [body, statements(whole)].concat());
    }
    let part = |part| format!("({passed}) => {{\n{}}}", lines("    ", statements(part)));
    let parts = join(parts.iter().map(part));
    body.push(format!("for (const part of parts) part({passed});"));
    (format!("const w = new Float64Array({scratch}), parts = [{parts}];\n"), body)
}

/// Every local is an array, so that a call can write to it.
fn procedure(program: &Program, role: Role, procedure: &Procedure) -> Code {
    let locals = procedure.locals();
    let count = |local: Source| program.count(local.extent(role));
    let value = |source: &Source| match source.is_scalar() && locals.contains(source) {
        true => format!("{}[0]", source.name()),
        false => source.name().into(),
    };
    let assign = |to: &str, count: usize, operand: &Operand| {
        let each = match operand {
            Operand::Call(callee, sources) => {
                let passed = ["c".into()].into_iter().chain(sources.iter().map(value));
                return format!("this.{}({}, {to});", callee.name(), join(passed));
            }
            Operand::Copy(source) if source.is_scalar() => value(source),
            Operand::Copy(source) => format!("{}[i]", source.name()),
            Operand::Fill(number) => DIALECT.number(*number),
        };
        format!("for (let i = 0; i < {count}; i++) {to}[i] = {each};")
    };
    let set = |local: Source, operand: &Operand| assign(local.name(), count(local), operand);
    let mut body = DIALECT.instructions(&procedure.instructions, &set);
    body.push(assign("out", program.results(role), &procedure.result));
    let declare =
        |&it: &Source| format!("const {} = new Float64Array({});\n", it.name(), count(it));
    (locals.iter().map(declare).collect(), body)
}

//! Routines as functions on NumPy's arrays. Those of `rhs` run on Python's floats too.

use eulagrange_program::{
    Dimension, Extent, Operand, Procedure, Program, Role, Routine, Source, Use,
};

use super::dialect::NUMPY;
use super::interface::{docstring, passed, sources};
use crate::targets::listing::{Printer, join, lines};
use crate::targets::text::wrap;

/// The routines that `Model.rhs` runs on Python's floats too, with `_FloatMath` as their `np`.
const ON_FLOATS: [Role; 2] = [Role::Rhs, Role::DefaultInputs];

/// How `Model.rhs` begins.
pub fn at_one_point(program: &Program) -> String {
    let (condition, inputs, passed) = match program.size(Dimension::Inputs) {
        0 => (" and (u is None or np.shape(u) == (0,))", "", "point.tolist(), _NO_INPUTS"),
        _ => ("", INPUTS_AS_FLOATS, "state, inputs"),
    };
    format!(
        "        # For one point, Python's floats are several times quicker than arrays.
        try:
            point = _asarray(x, float)
            if isinstance(t, _NUMBERS) and point.shape == _POINT{condition}:
                out = _empty(NX){inputs}
                _rhs(self._c_floats, float(t), {passed}, out, _FloatMath)
                return out
        except (ArithmeticError, ValueError):
            pass  # There are many points, or floats raise an error where arrays give NaN or inf.
"
    )
}

const INPUTS_AS_FLOATS: &str = "
                state = point.tolist()
                inputs: Any = [0.0] * NU if u is None else _floats(u, NU)
                if u is None:
                    _default_inputs(self._c_floats, float(t), state, inputs, _FloatMath)";

const FLOATS: &str = r#"

# To look these up or build them in each call of `rhs` would take a fifth of its time.
_asarray, _empty, _NUMBERS, _POINT, _NO_INPUTS = np.asarray, np.empty, (float, int), (NX,), np.zeros(0)


def _floats(value: ArrayLike, length: int) -> Any:
    array = _asarray(value, float)
    if array.shape != (length,):
        raise ValueError("not one point")
    return array.tolist()


class _FloatMath:
    """Stands in for NumPy where all numbers are floats."""

    nan, inf = math.nan, math.inf
"#;

const HELPERS: [(&str, &str); 2] = [
    (
        "_if_nan",
        "(a: Any, b: Any) -> Any:
    if type(a) is float:
        return a if a == a else b
    return np.where(np.isnan(a), b, a)",
    ),
    (
        "_directions",
        r#"(out: Array) -> Array:
    """The unit vectors of all columns of `out` at once."""
    columns = out.shape[1]
    return np.eye(columns).reshape((columns, columns) + (1,) * (out.ndim - 2))"#,
    ),
];

/// The functions that those so far call.
pub fn helpers(printer: &Printer) -> String {
    let used = HELPERS.iter().filter(|(name, _)| printer.calls.contains(name));
    let mut source: String = used.map(|(name, code)| format!("\n\ndef {name}{code}\n")).collect();
    source.extend(printer.roles.contains(&Role::Rhs).then(|| float_math(printer)));
    source
}

/// NumPy's functions that the module calls, for floats. Each gives what NumPy does, or raises an error.
fn float_math(printer: &Printer) -> String {
    let member = |name: &str| {
        let value = match name {
            "abs" => "math.fabs".into(),
            "power" => "math.pow".into(),
            "where" => "lambda condition, a, b: a if condition else b".into(),
            "sign" => "lambda a: 1.0 if a > 0 else -1.0 if a < 0 else abs(a)".into(),
            "floor" => "lambda a: math.copysign(math.floor(a), a)".into(),
            // `math.cbrt` needs Python 3.11.
            "cbrt" => "lambda a: float(np.cbrt(a))".into(),
            _ => format!("math.{}", name.replace("arc", "a")),
        };
        format!("{name}: Any = {value}")
    };
    let called = printer.calls.iter().filter_map(|name| name.strip_prefix("np."));
    format!("{FLOATS}{}", lines("    ", called.map(member)))
}

/// The function that writes a routine's results into an array of zeros.
pub fn function(printer: &mut Printer, role: Role) -> String {
    let sources = sources(role);
    let constants = (!role.is_setup()).then_some(&Source::Constant);
    let declare = |source: &Source| {
        format!("{}: {}, ", source.name(), if source.is_scalar() { "Any" } else { "Array" })
    };
    let declared: String = constants.into_iter().chain(&sources).map(declare).collect();
    let is_documented = role == Role::Rhs || !role.serves(Use::Public);
    let doc = if is_documented { docstring("    ", &wrap(role.doc(), 90)) } else { String::new() };
    let mut body = match &printer.program.routines[&role] {
        Routine::Procedure(code) => procedure(printer, role, code),
        _ => tape(printer, role),
    };
    body.extend((body.is_empty() && !is_documented).then(|| "pass".into()));
    let math = if ON_FLOATS.contains(&role) { ", np: Any = np" } else { "" };
    let (name, body) = (role.name(), lines("    ", body));
    format!("\n\ndef _{name}({declared}out: Array{math}) -> None:\n{doc}{body}")
}

fn tape(printer: &mut Printer, role: Role) -> Vec<String> {
    let (program, listing, mut body) = (printer.program, printer.whole(role), Vec::new());
    if listing.sources.contains(&Source::Direction) {
        printer.calls.insert("_directions");
        body.push("direction = _directions(out)".into());
    }
    body.extend(listing.locals);
    body.extend(listing.results.iter().map(|entry| {
        let index = match (role.result(), &program.routines[&role]) {
            (Extent::Scalar, _) => "...".into(),
            (Extent::Matrix(_, columns), Routine::Whole(_)) => {
                let columns = program.size(columns);
                format!("{}, {}", entry.place / columns, entry.place % columns)
            }
            _ => entry.place.to_string(),
        };
        // After its `=`, no tool takes a formula for an order.
        format!("out[{index}] = {}{}", entry.value, entry.remark("  # = ", ""))
    }));
    body
}

/// Every local has the further axes of the result.
fn procedure(printer: &Printer, role: Role, procedure: &Procedure) -> Vec<String> {
    let call = |callee: &Role, sources: &[Source], to: &'static str| {
        let passed = ["c"].into_iter().chain(passed(*callee, sources)).chain([to]);
        format!("_{}({})", callee.name(), join(passed))
    };
    let mut body = NUMPY.instructions(&procedure.instructions, &|local, operand| {
        let shape = match printer.sizes("", local.extent(role)).pop() {
            Some(length) => format!("({length}, *out.shape[1:])"),
            None => "out.shape[1:]".into(),
        };
        let name = local.name();
        match operand {
            Operand::Call(callee, sources) => {
                format!("{name} = np.zeros({shape})\n{}", call(callee, sources, name))
            }
            Operand::Copy(source) => format!("{name} = {}", source.name()),
            Operand::Fill(number) => {
                format!("{name} = np.full({shape}, {})", NUMPY.number(*number))
            }
        }
    });
    body.extend(match &procedure.result {
        Operand::Call(callee, sources) => vec![call(callee, sources, "out")],
        Operand::Copy(source) => {
            vec![
                format!("for i, entry in enumerate({}):", source.name()),
                "    out[i] = entry".into(),
            ]
        }
        Operand::Fill(number) => vec![format!("out[...] = {}", NUMPY.number(*number))],
    });
    body
}

//! The Python target: one typed NumPy module, which fits `scipy.integrate.solve_ivp`.

use super::interface::{Dimension, Method, Returns, argument};
use super::listing::{
    ASSEMBLE_DOC, Dialect, Printer, describe, header_lines, join, length, lines, preset, sizes,
};
use super::text::{comment, wrap};
use crate::program::{ASSEMBLY_STEPS, Function, Layout, Preset, Program, Role, Shape, Source};

static DIALECT: Dialect = Dialect {
    reserved:
        "False None True and as assert async await break class continue def del elif else except
        finally for from global if import in is lambda nonlocal not or pass raise return try while
        with yield np self float Array ArrayLike as_array",
    nan: "np.nan",
    infinity: "np.inf",
    element: |array, index| format!("{array}[{index}]"),
    function: |function| match function {
        Function::Sin => "np.sin",
        Function::Cos => "np.cos",
        Function::Tan => "np.tan",
        Function::Asin => "np.arcsin",
        Function::Acos => "np.arccos",
        Function::Atan => "np.arctan",
        Function::Sinh => "np.sinh",
        Function::Cosh => "np.cosh",
        Function::Tanh => "np.tanh",
        Function::Exp => "np.exp",
        Function::Ln => "np.log",
        Function::Sqrt => "np.sqrt",
        Function::Abs => "np.abs",
        Function::Sign => "np.sign",
    },
    pow: "np.power",
    atan2: "np.arctan2",
    fallback: "_if_nan",
    select: "np.where",
};

/// Locals keep the model's names (E741), `x == x` finds NaN (PLR0124), and neither need occur (RUF100).
const IMPORTS: &str = r#"
# ruff: noqa: E741, PLR0124, RUF100

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
"#;

const MODEL: &str = r#"

@dataclass
class Event:
    """A requirement as an event for `solve_ivp`: it ends a run when its margin falls to 0."""

    name: str
    model: Model
    index: int
    terminal: bool = True
    direction: float = -1.0

    def __call__(self, t: float, x: ArrayLike, u: ArrayLike | None = None) -> float:
        return float(self.model.margins(t, x, u)[self.index])


class Model:
    """The model with one set of parameters.

    Its state `x` is all coordinates, then all velocities. Its inputs `u` are `default_inputs`
    unless they are given. Arrays may have further axes after the first, for many points at once;
    results then have those axes last.
    """
"#;

const METHODS: &str = r#"
    def jacobian(self, t: ArrayLike, x: ArrayLike, u: ArrayLike | None = None) -> Array:
        """The exact derivatives of `rhs(t, x, u)` by `x`, with feedback where `u` is not given."""
        out = self.state_jacobian(t, x, u)
        if u is None and NU > 0:
            out += np.einsum("ij...,jk...->ik...", self.input_jacobian(t, x), self.feedback(t, x))
        return out

    def _inputs(self, t: ArrayLike, x: ArrayLike, u: ArrayLike | None) -> Array:
        if u is not None:
            return _array("u", u, NU)
        return self.default_inputs(t, x) if NU > 0 else np.zeros(0)

    def _run(
        self, code: Callable[..., None], shape: tuple[int, ...], t: ArrayLike, *arrays: Array
    ) -> Array:
        time = np.asarray(t, dtype=np.float64)
        axes = [array.shape[1:] for array in arrays if array.ndim > 1]
        out = np.zeros(shape + (np.broadcast_shapes(time.shape, *axes) if axes else time.shape))
        # A branch that is not taken may be NaN.
        with np.errstate(all="ignore"):
            code(self._c, time[()], *arrays, out)
        return out


def _array(name: str, value: ArrayLike, length: int) -> Array:
    array = np.asarray(value, dtype=np.float64)
    if array.shape[:1] != (length,):
        raise ValueError(f"{name} must have length {length}, but has shape {array.shape}")
    return array
"#;

const HELPERS: [(&str, &str); 3] = [
    (
        "_numbers",
        r#"(name: str, value: ArrayLike | None, *shape: int) -> Array:
    array = np.full(shape, np.nan) if value is None else np.asarray(value, dtype=np.float64)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, but has shape {array.shape}")
    return array.ravel()"#,
    ),
    ("_if_nan", "(a: Any, b: Any) -> Any:\n    return np.where(np.isnan(a), b, a)"),
    (
        "_directions",
        r#"(out: Array) -> Array:
    """The unit vectors of all columns of `out` at once."""
    columns = out.shape[1]
    return np.eye(columns).reshape((columns, columns) + (1,) * (out.ndim - 2))"#,
    ),
];

/// The source of a module for `program`. It needs Python 3.10 and NumPy.
pub fn print(program: &Program) -> String {
    let mut printer = Printer::new(program, &DIALECT, &[], &[]);
    let mut source = docstring("", &header_lines(program)) + IMPORTS;
    source += &tables(program);
    source += &parameters(&mut printer);
    source += MODEL;
    source += &constructor(&printer.program);
    if let Some(start) = printer.assembly.first() {
        source += &assembly(program, start.doc);
    }
    source.extend(printer.public.iter().map(method));
    source += METHODS;

    source += &function(&mut printer, None);
    for method in [printer.assembly.clone(), printer.public.clone()].concat() {
        source += &function(&mut printer, Some(method));
    }
    let used = HELPERS.iter().filter(|(name, _)| printer.calls.contains(name));
    source.extend(used.map(|(name, code)| format!("\n\ndef {name}{code}\n")));
    source
}

fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', r#"\""#)
}

/// The model's text goes into docstrings alone, since tools take orders from comments.
fn docstring(indent: &str, text: &[String]) -> String {
    match &text.iter().map(|line| escape(line)).collect::<Vec<_>>()[..] {
        [line] => format!("{indent}\"\"\"{line}\"\"\"\n"),
        all => format!("{indent}\"\"\"{}{indent}\"\"\"\n", lines(indent, all).trim_start()),
    }
}

fn tuple(items: &[impl AsRef<str>]) -> String {
    format!(
        "({}{})",
        join(items.iter().map(AsRef::as_ref)),
        if items.len() == 1 { "," } else { "" }
    )
}

fn tables(program: &Program) -> String {
    let mut source = String::new();
    for dimension in Dimension::ALL {
        let ((size, table, counted), entries) = (dimension.words(), dimension.entries(program));
        let names: Vec<_> =
            entries.iter().map(|entry| format!("\"{}\"", escape(&comment(&entry.name)))).collect();
        let names = match tuple(&names) {
            short if short.len() < 60 => short,
            _ => format!("(\n{})", lines("    ", names.iter().map(|name| format!("{name},")))),
        };
        let mut text = vec![format!("The names of the {counted}.")];
        if dimension.is_described() {
            text.extend(entries.iter().map(|entry| format!("- {}", describe(entry))));
        }
        source += &format!("\n{size} = {}\n{table}: tuple[str, ...] = {names}\n", entries.len());
        source += &docstring("", &text);
    }
    format!("{source}\nSTART_TIME = {}\n", DIALECT.number(program.start_time))
}

fn parameters(printer: &mut Printer) -> String {
    let (mut fields, mut arrays) = (String::new(), Vec::new());
    for (parameter, name) in printer.program.parameters.iter().zip(&printer.fields) {
        let (description, numbers) = preset(parameter, "None");
        let row = |row: &[f64]| tuple(&row.iter().map(|&n| DIALECT.number(n)).collect::<Vec<_>>());
        let (kind, shape, value) = match parameter.quantity.shape {
            Shape::Scalar => ("float", String::new(), DIALECT.numbers(&numbers)),
            Shape::Vector(n) => ("ArrayLike", format!(", {n}"), row(&numbers)),
            Shape::Matrix(m, n) => {
                let rows: Vec<_> = numbers.chunks(n).map(row).collect();
                ("ArrayLike", format!(", {m}, {n}"), tuple(&rows))
            }
        };
        let default = match parameter.default {
            Preset::Numbers(_) => format!(" = {value}"),
            Preset::Follows => " | None = None".into(),
            Preset::Missing => String::new(),
        };
        fields += &format!("    {name}: {kind}{default}\n{}", docstring("    ", &[description]));
        arrays.push(format!("_numbers(\"{name}\", self.{name}{shape}),"));
        printer.calls.insert("_numbers");
    }
    let array = match arrays.is_empty() {
        true => "np.zeros(0)".into(),
        false => format!("np.concatenate([\n{}        ])", lines("            ", arrays)),
    };
    format!(
        r#"

@dataclass(frozen=True, kw_only=True)
class Params:
    """The model's parameters, in SI units."""

{fields}
    def as_array(self) -> Array:
        """The numbers in the order of `PARAMETER_NAMES`, with NaN for `None`."""
        return {array}
"#
    )
}

fn constructor(program: &Program) -> String {
    let (default, value) = match program.parameters.iter().any(|p| p.default == Preset::Missing) {
        true => ("", "params"),
        false => (" | None = None", "(params or Params())"),
    };
    format!(
        r#"
    def __init__(self, params: Params{default}) -> None:
        self._c = np.zeros({})
        with np.errstate(all="ignore"):
            _setup({value}.as_array(), self._c)
        self.events = [Event(name, self, index) for index, name in enumerate(REQUIREMENT_NAMES)]
        """The requirements, for `solve_ivp`."""
"#,
        program.setup.results.len()
    )
}

fn method_doc(text: &str) -> String {
    docstring("        ", &wrap(text, 86))
}

fn assembly(program: &Program, start_doc: &str) -> String {
    let free = join(program.free.iter().map(|&free| if free { "True" } else { "False" }));
    format!(
        r#"
    def initial_state(self) -> Array:
{}        free = [{free}]
        return self.assemble(START_TIME, self._run(_stated_start, (NX,), START_TIME), free)

    def assemble(self, t: ArrayLike, guess: ArrayLike, free: ArrayLike) -> Array:
{}        x = origin = _array("guess", guess, NX)
        movable = _array("free", np.asarray(free, dtype=bool), NX)
        for _ in range({ASSEMBLY_STEPS}):
            old, x = x, self._run(_assembly_step, (NX,), t, x, origin, movable)
            if np.array_equal(old, x):
                break
        return self._run(_if_assembled, (NX,), t, x)
"#,
        method_doc(start_doc),
        method_doc(ASSEMBLE_DOC)
    )
}

/// A method of `Model`, which checks its arguments and runs the function of its name.
fn method(&Method { role, name, returns, doc }: &Method) -> String {
    let (mut declared, mut passed) = (vec!["self".to_string()], vec![]);
    let sources = role.arguments();
    for &source in sources {
        let name = argument(source);
        let is_last = sources.last() == Some(&source);
        declared.push(match source {
            Source::Input if is_last => "u: ArrayLike | None = None".into(),
            Source::Input => "u: ArrayLike | None".into(),
            _ => format!("{name}: ArrayLike"),
        });
        passed.push(match source {
            Source::Time => "t".into(),
            Source::Input => "self._inputs(t, x, u)".into(),
            _ => format!("_array(\"{name}\", {name}, {})", length(source)),
        });
    }
    passed.extend(sources.is_empty().then(|| "START_TIME".into()));
    let (kind, unwrap) = if returns == Returns::Scalar { ("Any", "[()]") } else { ("Array", "") };
    format!(
        "\n    def {name}({}) -> {kind}:\n{}        return self._run(_{name}, {}, {}){unwrap}\n",
        join(declared),
        method_doc(doc),
        tuple(&sizes(returns)),
        join(passed)
    )
}

/// The function that writes a routine's results, or the setup's, into an array of zeros.
fn function(printer: &mut Printer, method: Option<Method>) -> String {
    let listing = printer.whole(method.map(|method| method.role));
    let arrays = method.map_or(&[][..], |method| Role::arguments(method.role));
    let arrays = arrays.iter().filter(|&&source| source != Source::Time);
    let declared: String = arrays.map(|&source| format!("{}: Array, ", argument(source))).collect();
    let head = match method {
        Some(Method { name, .. }) => format!("_{name}(c: Array, t: Any, {declared}"),
        None => "_setup(p: Array, ".into(),
    };

    let mut body = Vec::new();
    if listing.sources.contains(&Source::Direction) {
        printer.calls.insert("_directions");
        body.push("direction = _directions(out)".into());
    }
    body.extend(listing.locals.iter().map(|(name, value)| format!("{name} = {value}")));
    let layout =
        method.map(|method| (method.returns, printer.program.routines[&method.role].layout));
    body.extend(listing.results.iter().map(|(place, value)| match layout {
        Some((Returns::Scalar, _)) => format!("out[...] = {value}"),
        Some((_, Layout::Matrix(_, n))) => format!("out[{}, {}] = {value}", place / n, place % n),
        _ => format!("out[{place}] = {value}"),
    }));
    body.extend(body.is_empty().then(|| "pass".into()));
    format!("\n\ndef {head}out: Array) -> None:\n{}", lines("    ", body))
}

//! The module on NumPy's arrays, which fits `scipy.integrate.solve_ivp`.

use eulagrange_program::{Program, Role};

use super::dialect::NUMPY;
use super::interface::{self, OF_NUMPY, docstring};
use super::{routines, scipy};
use crate::targets::interface::{further_state, has_all, has_solve};
use crate::targets::listing::{Printer, header_lines, lines};
use crate::targets::solvers;

/// Locals keep the model's names (E741), `x == x` finds NaN (PLR0124), and neither need occur (RUF100).
const IMPORTS: &str = r#"
# ruff: noqa: E741, PLR0124, RUF100

from __future__ import annotations

{standard}from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
"#;

const MODEL: &str = r#"

class Model:
    """The model with one set of parameters.

    Its state `x` is all coordinates, then all velocities{further}. Its inputs `u` are `default_inputs`
    unless they are given. Arrays may have further axes after the first, for many points at once;
    results then have those axes last.
    """
"#;

const RUN: &str = r#"
    def _run(
        self, code: Callable[..., None], shape: tuple[int, ...], t: ArrayLike, *arrays: Array
    ) -> Array:
        time = np.asarray(t, dtype=np.float64)
        further = [array.shape[1:] for array in arrays if array.ndim > 1]
        axes = np.broadcast_shapes(time.shape, *further) if further else time.shape
{call}        return out if shape else out[()]
"#;

const CALL: &str = r#"        out = np.zeros(shape + axes)
        # A branch that is not taken may be NaN.
        with np.errstate(all="ignore"):
            code(self._c, time[()], *arrays, out)
"#;

const CHECKS: &str = r#"
    def _inputs(self, t: ArrayLike, x: ArrayLike, u: ArrayLike | None) -> Array:
        if u is not None:
            return _array("u", u, NU)
        return self.default_inputs(t, x) if NU > 0 else np.zeros(0)


def _array(name: str, value: ArrayLike, length: int) -> Array:
    array = np.asarray(value, dtype=np.float64)
    if array.shape[:1] != (length,):
        raise ValueError(f"{name} must have length {length}, but has shape {array.shape}")
    return array


def _numbers(name: str, value: ArrayLike | None, *shape: int) -> Array:
    array = np.full(shape, np.nan) if value is None else np.asarray(value, dtype=np.float64)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, but has shape {array.shape}")
    return array.ravel()
"#;

/// What depends on where a module's routines are.
pub struct Backend<'a> {
    /// What it imports of the standard library, besides what every module does.
    pub imports: &'a [&'static str],
    /// What comes before the tables, and after `Model`.
    pub first: String,
    pub last: String,
    /// The lines of `Model.__init__` that work out the constants from `p`.
    pub setup: String,
    /// How `Model.rhs` begins.
    pub shortcut: &'a str,
    /// The lines of `Model._run` that make `out`, with the further `axes`.
    pub call: &'a str,
}

/// The source of a module for `program`. It needs Python 3.10 and NumPy.
pub fn print(program: &Program) -> String {
    let mut printer = Printer::new(program, &NUMPY, &[], &solvers::roles(program));
    // The right-hand side and its constants come first.
    let (first, rest): (Vec<_>, _) = printer.roles.iter().partition(|&&role| role <= Role::Setup);
    let [first, rest] = [first, rest].map(|roles| -> String {
        roles.into_iter().map(|role| routines::function(&mut printer, role)).collect()
    });
    let call = |(role, first): (Role, usize)| match first {
        0 => format!("    _{}(p, self._c)", role.name()),
        _ => format!("    _{}(p, self._c[{first}:])", role.name()),
    };
    let has_rhs = has_all(program, &[Role::Rhs]);
    let mut setup = vec![r#"with np.errstate(all="ignore"):"#.to_string()];
    setup.extend(program.setups().map(call));
    setup.extend(has_rhs.then(|| "self._c_floats: Any = self._c.tolist()".into()));
    let backend = Backend {
        imports: if has_rhs { &["import math"] } else { &[] },
        first,
        last: rest + routines::helpers(&printer).as_str(),
        setup: lines("        ", setup),
        shortcut: &routines::at_one_point(program),
        call: CALL,
    };
    module(&printer, &backend)
}

pub fn module(printer: &Printer, backend: &Backend) -> String {
    let program = printer.program;
    let mut imports =
        vec!["from collections.abc import Callable", "from dataclasses import dataclass"];
    imports.extend(["import importlib", "import itertools"].iter().filter(|_| has_solve(program)));
    imports.extend(backend.imports);
    imports.sort_by_key(|line| (line.starts_with("from"), *line));
    let (signature, params) = interface::constructor(program);
    let constants = program.constants().max(1);
    [
        &docstring("", &header_lines(program)),
        &IMPORTS.replace("{standard}", &lines("", imports)),
        &backend.first,
        "\n",
        &interface::tables(program),
        &interface::parameters(printer, &OF_NUMPY),
        &scipy::types(program),
        &MODEL.replace("{further}", further_state(program)),
        &signature,
        &format!("        p, self._c = {params}.as_array(), np.zeros({constants})\n"),
        &backend.setup,
        scipy::attributes(program),
        &interface::methods(printer, &OF_NUMPY, backend.shortcut),
        &scipy::methods(program),
        &RUN.replace("{call}", backend.call),
        CHECKS,
        &backend.last,
    ]
    .concat()
}

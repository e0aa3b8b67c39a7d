"""SymPy's `lambdify` with common subexpressions, as a right-hand side for `solve_ivp`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import sympy

from ..workloads import Symbols, Vector, Workload, add, arm_bodies, cross, into_body
from . import symbolic

Rhs = Callable[[float, Any], Any]


def functions(workload: Workload) -> Iterator[Rhs]:
    """On NumPy's functions and on those of `math`, with the parameters as numbers."""
    s = replace(symbolic.symbols(sympy, workload), p=workload.parameters)
    mass, forces = arm_equations(s) if workload.model == "arm" else equations(s, workload)
    arguments = [sympy.Symbol("t"), [*s.q, *s.v]]
    for module in ["numpy", "math"]:
        options = {"modules": module, "cse": True, "use_imps": False, "docstring_limit": 0}
        if workload.size == 2:
            solved = sympy.simplify(sympy.Matrix(mass)).LUsolve(
                sympy.simplify(sympy.Matrix(forces))
            )
            yield sympy.lambdify(arguments, [*s.v, *solved], **options)
        else:
            flat = [entry for row in mass for entry in row] + forces
            yield with_solve(sympy.lambdify(arguments, flat, **options), workload.size)


def with_solve(function: Rhs, n: int) -> Rhs:
    def rhs(t: float, x: Any) -> Any:
        numbers = np.array(function(t, x))
        return np.concatenate([x[n:], np.linalg.solve(numbers[:-n].reshape(n, n), numbers[-n:])])

    return rhs


def equations(s: Symbols, workload: Workload) -> tuple[list[list[Any]], list[Any]]:
    lower, forces = symbolic.equations(s, workload)
    entries = iter(lower)
    return symmetric([[next(entries) for _ in range(i + 1)] for i in range(workload.size)]), forces


def symmetric(rows: list[list[Any]]) -> list[list[Any]]:
    """The matrix with the lower triangle of `rows`."""
    return [[rows[max(i, j)][min(i, j)] for j in range(len(rows))] for i in range(len(rows))]


def arm_equations(s: Symbols) -> tuple[list[list[Any]], list[Any]]:
    """By Newton and Euler's recursion, which is far shorter than the Lagrangian's derivatives."""
    rest, weightless = [0] * len(s.q), [0, *s.p[1:]]
    units = np.eye(len(s.q), dtype=int).tolist()
    mass = [torques(replace(s, v=rest, p=weightless), unit) for unit in units]
    return symmetric(mass), [-torque for torque in torques(s, rest)]


def torques(s: Symbols, accelerations: Vector) -> list[Any]:
    spin: Vector = [0, 0, 0]
    spin_rate: Vector = [0, 0, 0]
    origin: Vector = [0, 0, s.p[0]]
    loads = []

    def acceleration_at(arm: Vector) -> Vector:
        return add(origin, add(cross(spin_rate, arm), cross(spin, cross(spin, arm))))

    for i, (m, offset, com, inertias) in enumerate(arm_bodies(s.p)):
        axis = [0, i % 2, 1 - i % 2]
        origin, turn = into_body(s, i, acceleration_at(offset)), [a * s.v[i] for a in axis]
        spin = add(into_body(s, i, spin), turn)
        own = add([a * accelerations[i] for a in axis], cross(spin, turn))
        spin_rate = add(into_body(s, i, spin_rate), own)
        force = [m * entry for entry in acceleration_at(com)]
        momentum, change = (
            [j * w for j, w in zip(inertias, it, strict=True)] for it in (spin, spin_rate)
        )
        loads.append((force, add(add(change, cross(spin, momentum)), cross(com, force)), offset))

    backwards = replace(s, q=[-q for q in s.q])
    passed_force: Vector = [0, 0, 0]
    passed_moment: Vector = [0, 0, 0]
    found = []
    for i, (own_force, own_moment, offset) in reversed(list(enumerate(loads))):
        moment = add(own_moment, passed_moment)
        found.append(moment[2 - i % 2])
        passed_force = into_body(backwards, i, add(own_force, passed_force))
        passed_moment = add(into_body(backwards, i, moment), cross(offset, passed_force))
    return found[::-1]

"""The mass matrix and the forces, by any algebra with SymPy's interface."""

from typing import Any

from ..workloads import Symbols, Vector, Workload, dot


def symbols(algebra: Any, workload: Workload) -> Symbols:
    n = workload.size
    x = [algebra.Symbol(f"x{i}") for i in range(2 * n)]
    p = [algebra.Symbol(f"p{i}") for i in range(len(workload.parameters))]

    def rate(values: Vector) -> Vector:
        return [dot([value.diff(q) for q in x[:n]], x[n:]) for value in values]

    return Symbols(x[:n], x[n:], p, algebra.sin, algebra.cos, rate)


def equations(s: Symbols, workload: Workload) -> tuple[list[Any], list[Any]]:
    """The lower triangle of the mass matrix, row by row, and the forces."""
    L = workload.lagrangian(s)
    momenta = [L.diff(v) for v in s.v]
    mass = [momentum.diff(v) for i, momentum in enumerate(momenta) for v in s.v[: i + 1]]
    return mass, [L.diff(q) - rate for q, rate in zip(s.q, s.rate(momenta), strict=True)]

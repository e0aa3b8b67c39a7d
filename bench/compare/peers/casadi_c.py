"""CasADi: automatic differentiation, then generated C."""

from pathlib import Path

import casadi

from ..build import NATIVE, cached, compile_c
from ..workloads import Lagrangian, Symbols, Vector, Workload


def library(workload: Workload, lagrangian: Lagrangian) -> Path:
    def make(folder: Path) -> None:
        generator = casadi.CodeGenerator("equations.c")
        generator.add(function(workload, lagrangian))
        generator.generate(f"{folder}/")
        compile_c(NATIVE / "casadi.c", folder)

    name = f"casadi {workload.name} {lagrangian.__name__}"
    return cached(name, [Path(__file__), NATIVE / "casadi.c"], make)


def function(workload: Workload, lagrangian: Lagrangian) -> casadi.Function:
    """Of several ways to the accelerations, the one with the fewest operations."""
    q, v = casadi.SX.sym("q", workload.size), casadi.SX.sym("v", workload.size)
    p = casadi.SX.sym("p", len(workload.parameters))

    def rate(values: Vector) -> Vector:
        return list(casadi.vertsplit(casadi.jtimes(casadi.vertcat(*values), q, v)))

    split = casadi.vertsplit
    L = casadi.cse(lagrangian(Symbols(split(q), split(v), split(p), casadi.sin, casadi.cos, rate)))
    mass, momenta = casadi.hessian(L, v)
    forces = casadi.gradient(L, q) - casadi.jtimes(momenta, q, v)
    solutions = [casadi.ldl_solve(forces, *casadi.ldl(mass, reorder)) for reorder in (False, True)]
    if workload.size == 2:
        solutions.append(casadi.solve(mass, forces))
    x = casadi.vertcat(q, v)
    rates = [casadi.cse(casadi.densify(casadi.vertcat(v, a))) for a in solutions]
    functions = [casadi.Function("equations", [x, p], [each]) for each in rates]
    return min(functions, key=lambda each: each.n_instructions())

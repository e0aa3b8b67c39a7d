"""SymPy: common subexpressions, then C."""

from pathlib import Path
from typing import Any

import sympy
from sympy.codegen.rewriting import create_expand_pow_optimization

from ..build import NATIVE, cached, compile_c
from ..workloads import Symbols, Workload
from . import symbolic


def libraries(workload: Workload) -> list[Path]:
    """The equations as derived and, where that takes no more than seconds, simplified."""
    return [library(workload, simplify) for simplify in {False, workload.size == 2}]


def library(workload: Workload, simplify: bool) -> Path:
    def make(folder: Path) -> None:
        s = symbolic.symbols(sympy, workload)
        mass, forces = simplified(s, workload) if simplify else symbolic.equations(s, workload)
        (folder / "equations.h").write_text(source(s, mass, forces))
        compile_c(NATIVE / "solve.cpp", folder, f"-DNQ={workload.size}")

    sources = [Path(__file__), Path(symbolic.__file__), NATIVE / "solve.cpp"]
    return cached(f"sympy {workload.name}{' simplified' * simplify}", sources, make)


def simplified(s: Symbols, workload: Workload) -> tuple[list[Any], list[Any]]:
    mass, forces = symbolic.equations(s, workload)
    return [sympy.simplify(entry) for entry in mass], [sympy.simplify(entry) for entry in forces]


def source(s: Symbols, mass: list[Any], forces: list[Any]) -> str:
    shared, values = sympy.cse(mass + forces, symbols=sympy.numbered_symbols("c"))
    products = create_expand_pow_optimization(4)
    lines = [f"const double {name} = x[{i}];" for i, name in enumerate([*s.q, *s.v])]
    lines += [f"const double {name} = p[{i}];" for i, name in enumerate(s.p)]
    targets = [f"const double {name}" for name, _ in shared]
    targets += [f"mass[{i}]" for i in range(len(mass))]
    targets += [f"forces[{i}]" for i in range(len(forces))]
    for target, value in zip(targets, [value for _, value in shared] + values, strict=True):
        lines.append(f"{target} = {sympy.ccode(products(value))};")
    head = "static void equations(const double *x, const double *p, double *mass, double *forces) {"
    return "\n".join(["#include <math.h>", head, *lines, "}"])

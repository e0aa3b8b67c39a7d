"""One call of `rhs` from Python, as `solve_ivp` makes it."""

import importlib.util
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .. import ours
from ..peers import sympy_python
from ..peers.sympy_python import Rhs
from ..process import run
from ..report import at_least, figure, table
from ..timing import best_of
from ..workloads import Workload, arm, cartpole, chain, groove

WORKLOADS = [cartpole(), groove(), chain(10), arm(7)]
STATES, ROUNDS = 200, 40
AGREEMENT = 1e-9
COMPILED_TARGETS = {"arm 7": 10}


def generated(binary: Path, workload: Workload, *options: str) -> Rhs:
    path = ours.folder_for(workload) / f"module{len(options)}.py"
    target = ["--target", "python", *options, "--out", str(path)]
    run([binary, "generate", ours.model_file(workload), *workload.settings, *target])
    spec = importlib.util.spec_from_file_location(str(path), path)
    assert spec and spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    rhs: Rhs = module.Model().rhs
    return rhs


def microseconds(rhs: Rhs, states: list[Any]) -> float:
    start = time.perf_counter()
    for x in states:
        rhs(0.0, x)
    return (time.perf_counter() - start) / len(states) * 1e6


def row(binary: Path, workload: Workload) -> Iterator[str]:
    states = list(np.random.default_rng(1).uniform(-1.5, 1.5, (STATES, 2 * workload.size)))
    contenders = [generated(binary, workload), generated(binary, workload, "--compiled")]
    contenders += sympy_python.functions(workload)
    reference, *others = (np.array([rhs(0.0, x) for x in states]) for rhs in contenders)
    for results in others:
        if not np.abs(results - reference).max() <= AGREEMENT * np.abs(reference).max():
            raise SystemExit(f"the right-hand sides of {workload.name} differ")
    plain, compiled, *peers = best_of(
        ROUNDS, [partial(microseconds, f, states) for f in contenders]
    )
    yield from [workload.name, *map(figure, peers)]
    for own, target in [(plain, 1), (compiled, COMPILED_TARGETS.get(workload.name))]:
        ratio = min(peers) / own
        yield from [figure(own), f"{ratio:.2f}×", at_least(ratio, target)]


def report(binary: Path) -> None:
    table(
        "One right-hand side from Python",
        f"Microseconds, the best of {ROUNDS} interleaved rounds over {STATES} random states."
        " Ratios are to the faster `lambdify`.",
        ["Workload", "`lambdify`, NumPy", "`lambdify`, `math`"]
        + [title for name in ["Plain", "Compiled"] for title in [name, "Ratio", "Target"]],
        [list(row(binary, workload)) for workload in WORKLOADS],
    )

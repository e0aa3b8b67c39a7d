"""The command line, which compiles a model in memory, against generated Rust."""

from functools import partial
from pathlib import Path

from .. import runtime
from ..build import BENCH
from ..process import Cost, run
from ..report import at_most, figure, table
from ..timing import best_of

MODELS = ["groove", "arc4"]
STEP, STEPS, ROUNDS = 1e-6, 2_000_000, 5
TARGET, AGREEMENT = 1.5, 1e-9


def simulate(binary: Path, model: str, steps: int) -> Cost:
    options = f"--method rk4 --step {STEP} --until {steps * STEP} --every 1000"
    return run([binary, "simulate", BENCH.parent / "models" / f"{model}.mech", *options.split()])


def step_row(binary: Path, model: str) -> list[str]:
    generated = partial(runtime.simulate, model, STEP, STEPS * STEP)
    _, expected = generated()
    actual = float(simulate(binary, model, STEPS).output.splitlines()[-1].split(",")[1])
    if not abs(actual - expected) <= AGREEMENT:
        raise SystemExit(f"{model} ends at {actual} by the command line and {expected} in Rust")
    rust, whole, start_up = best_of(
        ROUNDS,
        [
            lambda: generated()[0],
            lambda: simulate(binary, model, STEPS).seconds,
            lambda: simulate(binary, model, 1).seconds,
        ],
    )
    jit = whole - start_up
    times = [figure(1e9 * seconds / STEPS) for seconds in (rust, jit)]
    return [
        model,
        *times,
        f"{jit / rust:.2f}×",
        at_most(jit / rust, TARGET, "×"),
        figure(1e3 * start_up),
    ]


def report(binary: Path) -> None:
    table(
        "Whole steps of the command line against generated Rust",
        f"{STEPS:,} steps of `rk4` on the bundled models, with requirements and the audit on both"
        f" sides. Best of {ROUNDS} interleaved rounds; a run of one step gives the start-up, which"
        " is taken off.",
        ["Model", "Rust, ns a step", "`simulate`, ns a step", "Ratio", "Target", "Start-up, ms"],
        [step_row(binary, model) for model in MODELS],
    )

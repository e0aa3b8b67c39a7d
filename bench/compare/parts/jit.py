"""The command line, which compiles a model in memory, against generated Rust."""

from functools import partial
from pathlib import Path

from .. import runtime
from ..build import BENCH
from ..process import Cost, run
from ..report import at_most, figure, table
from ..timing import best_of

MODELS = ["wheel", "groove", "arc4"]
# Each method with its step, if that is fixed, and an end time.
METHODS = [("dop853", 0.0, 10_000.0), ("rk4", 1e-6, 0.5)]
ROUNDS, TARGET, AGREEMENT = 21, 1.5, 1e-9


def simulate(binary: Path, model: str, method: str, step: float, until: float) -> Cost:
    options = f"--method {method} --until {until} --every {until}" + f" --step {step}" * (step > 0)
    return run([binary, "simulate", BENCH.parent / "models" / f"{model}.mech", *options.split()])


def row(binary: Path, model: str, method: str, step: float, until: float) -> list[str]:
    generated = partial(runtime.simulate, model, step)
    command = partial(simulate, binary, model, method, step)
    # Over a short time, since rounding grows without bound in a chaotic motion.
    _, expected = generated(2.0)
    actual = float(command(2.0).output.splitlines()[-1].split(",")[1])
    if not abs(actual - expected) <= AGREEMENT:
        raise SystemExit(f"{model} ends at {actual} by the command line and {expected} in Rust")
    rust, whole, start_up = best_of(
        ROUNDS,
        [
            lambda: generated(until)[0],
            lambda: command(until).seconds,
            lambda: command(1e-6).seconds,
        ],
    )
    jit = whole - start_up
    return [
        model,
        method,
        *(figure(1e3 * seconds) for seconds in (rust, jit)),
        f"{jit / rust:.2f}×",
        at_most(jit / rust, TARGET, "×"),
        figure(1e3 * start_up),
    ]


def report(binary: Path) -> None:
    table(
        "The command line against generated Rust",
        "10,000 s by the default method, and 500,000 steps of `rk4`, with requirements and the"
        f" audit on both sides. Best of {ROUNDS} interleaved rounds; a run of a microsecond gives"
        " the start-up, which is taken off.",
        ["Model", "Method", "Rust, ms", "`simulate`, ms", "Ratio", "Target", "Start-up, ms"],
        [row(binary, model, *method) for method in METHODS for model in MODELS],
    )

"""The groove's tongue of parametric resonance."""

import csv
import math
import os
from pathlib import Path

from .. import ours
from ..process import run
from ..report import at_most, figure, table
from ..workloads import groove

SIDE, SECONDS = 200, 10
METHODS, TOLERANCES = ["dop853", "taylor"], ["1e-10", "1e-13"]
MEASURE = "max(abs(theta))"
OPTIONS = f"--case parametric --until 20 --vary k=200:400:{SIDE} --vary y=0.001:0.1:{SIDE}"


def row(binary: Path, method: str, tolerance: str) -> list[str]:
    options = [*OPTIONS.split(), "--measure", MEASURE, "--method", method, "--tol", tolerance]
    cost = run([binary, "sweep", ours.model_file(groove()), *options])
    rows = list(csv.DictReader(cost.output.splitlines()))
    if len(rows) != SIDE**2:
        raise SystemExit(f"the sweep gave {len(rows)} rows, not {SIDE**2}")
    widest = math.degrees(max(float(row[MEASURE]) for row in rows if row[MEASURE]))
    time = [figure(cost.seconds), at_most(cost.seconds, SECONDS, " s")]
    return [method, tolerance, *time, figure(cost.megabytes), f"{widest:.1f}°"]


def report(binary: Path) -> None:
    table(
        "A sweep",
        f"One run each of `sweep groove.mech {OPTIONS} --measure '{MEASURE}'`, on"
        f" {len(os.sched_getaffinity(0))} cores. The first row has the defaults.",
        ["Method", "Tolerance", "s", "Target", "Peak MB", "Widest swing"],
        [row(binary, method, tolerance) for tolerance in TOLERANCES for method in METHODS],
    )

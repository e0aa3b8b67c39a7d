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
MEASURE = "max(abs(theta))"
OPTIONS = f"--case parametric --until 20 --vary k=200:400:{SIDE} --vary y=0.001:0.1:{SIDE}"


def report(binary: Path) -> None:
    cost = run([binary, "sweep", ours.model_file(groove()), *OPTIONS.split(), "--measure", MEASURE])
    rows = list(csv.DictReader(cost.output.splitlines()))
    if len(rows) != SIDE**2:
        raise SystemExit(f"the sweep gave {len(rows)} rows, not {SIDE**2}")
    widest = math.degrees(max(float(row[MEASURE]) for row in rows if row[MEASURE]))
    time = [figure(cost.seconds), at_most(cost.seconds, SECONDS, " s")]
    table(
        "A sweep",
        f"One run of `sweep groove.mech {OPTIONS} --measure '{MEASURE}'`.",
        ["Runs", "Cores", "s", "Target", "Peak MB", "Widest swing"],
        [
            [
                f"{len(rows):,}",
                f"{len(os.sched_getaffinity(0))}",
                *time,
                figure(cost.megabytes),
                f"{widest:.1f}°",
            ]
        ],
    )

"""From a model file to compiled code, as the model grows."""

import tempfile
from pathlib import Path

from .. import ours
from ..process import run
from ..report import at_most, figure, table
from ..workloads import Workload, arm, chain

# Each with the seconds that its derivation may take, where we have set a limit.
WORKLOADS = [
    (arm(7), 1),
    (arm(30), 5),
    (chain(10), None),
    (chain(20), None),
    (chain(50), 5),
    (chain(100), None),
]
MEGABYTES, RUSTC_SECONDS = 500, 30


def row(binary: Path, workload: Workload, seconds: float | None) -> list[str]:
    with tempfile.TemporaryDirectory() as empty:
        derivation = run(ours.generate_command(binary, workload), EULAGRANGE_CACHE=empty)
    rustc = ours.compile_generated(workload)
    return [
        workload.name,
        figure(derivation.seconds),
        at_most(derivation.seconds, seconds, " s"),
        figure(derivation.megabytes),
        at_most(derivation.megabytes, seconds and MEGABYTES, " MB"),
        figure(ours.source_file(workload).stat().st_size / 1e3),
        figure(rustc.seconds),
        at_most(rustc.seconds, seconds and RUSTC_SECONDS, " s"),
    ]


def report(binary: Path) -> None:
    table(
        "From the model to compiled code",
        "One run each of `generate --target rust` with an empty cache, and of `rustc -O` on a"
        " library that calls `rhs`.",
        [
            "Workload",
            "Generate, s",
            "Target",
            "Peak MB",
            "Target",
            "Source kB",
            "rustc, s",
            "Target",
        ],
        [row(binary, workload, seconds) for workload, seconds in WORKLOADS],
    )

"""Our side, through the command line as a user has it."""

from pathlib import Path

from .build import BENCH, LIBRARY, NATIVE, WORK, compile_rust
from .process import Command, Cost, run
from .workloads import Workload


def folder_for(workload: Workload) -> Path:
    folder = WORK / "ours" / workload.name.replace(" ", "-")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def model_file(workload: Workload) -> Path:
    return BENCH / "models" / f"{workload.model}.mech"


def source_file(workload: Workload) -> Path:
    return folder_for(workload) / "equations.rs"


def generate_command(binary: Path, workload: Workload) -> Command:
    target: Command = ["--target", "rust", "--out", source_file(workload)]
    return [binary, "generate", model_file(workload), *workload.settings, *target]


def compile_generated(workload: Workload) -> Cost:
    return compile_rust(NATIVE / "generated.rs", folder_for(workload))


def library(binary: Path, workload: Workload) -> Path:
    run(generate_command(binary, workload))
    compile_generated(workload)
    return folder_for(workload) / LIBRARY

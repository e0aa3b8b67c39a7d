"""Prints Markdown tables of Eulagrange's speed beside its peers' and its targets."""

import argparse
import os
import shutil
from importlib.metadata import version
from pathlib import Path

from .build import processor
from .parts import events, jit, papers, python, rhs, robots, scaling, sweep, trajectories
from .process import run

PARTS = ["rhs", "robots", "python", "trajectories", "jit", "scaling", "sweep", "events", "papers"]
PEERS = ["casadi", "sympy", "symforce", "pin", "mujoco", "heyoka", "scipy"]


def program(name: str) -> Path:
    if path := shutil.which(name):
        return Path(path).resolve()
    raise argparse.ArgumentTypeError(f"there is no program {name}")


def setting() -> str:
    compilers = [run([name, "--version"]).output.splitlines()[0] for name in ("rustc", "gcc")]
    tools = ", ".join(compilers + [f"{peer} {version(peer)}" for peer in PEERS])
    return f"{processor()}, {len(os.sched_getaffinity(0))} cores; {tools}."


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    side = parser.add_mutually_exclusive_group(required=True)
    side.add_argument("binary", nargs="?", type=program, help="eulagrange, built for release")
    side.add_argument("--peers-only", action="store_true", help="build and time the peers alone")
    parser.add_argument("--part", action="append", choices=PARTS, help="run only these; repeatable")
    rows = parser.add_argument_group("fewer rows of the part `robots`")
    rows.add_argument("--robot", action="append", choices=robots.NAMES, help="repeatable")
    rows.add_argument("--function", choices=robots.FUNCTIONS)
    rows.add_argument("--no-c", action="store_true", help="leave out our generated C")
    arguments = parser.parse_args()
    binary, parts = arguments.binary, arguments.part or PARTS

    print(setting())
    if "rhs" in parts:
        rhs.report(binary)
    if "robots" in parts:
        works = robots.select(arguments.robot, arguments.function)
        robots.report(binary, works, with_c=not arguments.no_c)
    if "trajectories" in parts:
        trajectories.report(with_ours=binary is not None)
    ours = {
        "python": python,
        "jit": jit,
        "scaling": scaling,
        "sweep": sweep,
        "events": events,
        "papers": papers,
    }
    for name, part in ours.items():
        if binary and name in parts:
            part.report(binary)


if __name__ == "__main__":
    main()

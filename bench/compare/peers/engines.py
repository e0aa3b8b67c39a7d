"""Pinocchio and MuJoCo: rigid-body algorithms, which take the arm as a tree of bodies."""

import json
from pathlib import Path

from ..build import EIGEN, NATIVE, PACKAGES, cached, compile_c
from ..workloads import Vector, Workload, arm_bodies

BOOST_LIMITS = [
    "-DBOOST_MPL_LIMIT_LIST_SIZE=30",
    "-DBOOST_MPL_LIMIT_VECTOR_SIZE=30",
    "-DBOOST_MPL_CFG_NO_PREPROCESSED_HEADERS",
    "-DBOOST_FUSION_INVOKE_MAX_ARITY=12",
]


def pinocchio(arm: Workload) -> Path:
    source = NATIVE / "pinocchio.cpp"
    flags = [f"-DJOINTS={arm.size}", f"-I{EIGEN}", f"-I{EIGEN.parent}", *BOOST_LIMITS]
    return cached(f"pinocchio {arm.name}", [source], lambda out: compile_c(source, out, *flags))


def mujoco(arm: Workload) -> Path:
    source, package = NATIVE / "mujoco.c", PACKAGES / "mujoco"

    def make(folder: Path) -> None:
        (folder / "arm.h").write_text(f"#define XML {json.dumps(mjcf(arm))}\n")
        (engine,) = package.glob("libmujoco.so.*")
        paths = [f"-I{package / 'include'}", f"-Wl,-rpath,{package}"]
        compile_c(source, folder, f"-DJOINTS={arm.size}", *paths, engine)

    return cached(f"mujoco {arm.name}", [Path(__file__), source], make)


def mjcf(arm: Workload) -> str:
    def spaced(vector: Vector) -> str:
        return " ".join(map(repr, vector))

    bodies = "".join(
        f"<body pos='{spaced(offset)}'><joint axis='{'0 1 0' if i % 2 else '0 0 1'}'/>"
        f"<inertial mass='{m}' pos='{spaced(com)}' diaginertia='{spaced(inertias)}'/>"
        for i, (m, offset, com, inertias) in enumerate(arm_bodies(arm.parameters))
    )
    option = f"<option gravity='0 0 {-arm.parameters[0]}'/>"
    return f"<mujoco>{option}<worldbody>{bodies}{'</body>' * arm.size}</worldbody></mujoco>"

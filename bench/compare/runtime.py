"""Our integrators on the checked-in generated code, through the crate in bench/integrate."""

import ctypes
import time
from functools import cache, partial

from .build import build_crate
from .integrators import DURATION, Integrator, States


@cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL(str(build_crate("integrate", "-Ctarget-cpu=native")))


def trajectories(
    function: str, taylor: bool, tolerance: float, starts: States
) -> tuple[float, States]:
    integrate, states = library()[function], starts.copy()
    settings = ctypes.c_bool(taylor), ctypes.c_double(tolerance), ctypes.c_double(DURATION)
    begin = time.perf_counter()
    integrate(*settings, states.ctypes, ctypes.c_size_t(len(states)))
    return time.perf_counter() - begin, states


def scalar(taylor: bool) -> Integrator:
    return lambda tolerance: partial(trajectories, "groove_scalar", taylor, tolerance)


def batch(taylor: bool) -> Integrator:
    return lambda tolerance: partial(trajectories, "groove_batch", taylor, tolerance)


def simulate(model: str, step: float, until: float) -> tuple[float, float]:
    """The seconds that an audited run takes, and its first coordinate at the end.

    A step of 0 stands for the default method.
    """
    function = library()[f"simulate_{model}"]
    function.restype = ctypes.c_double
    begin = time.perf_counter()
    end = function(ctypes.c_double(step), ctypes.c_double(until))
    return time.perf_counter() - begin, end

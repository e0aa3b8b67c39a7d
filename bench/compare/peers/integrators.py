"""The groove's trajectories by heyoka and by SciPy."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import heyoka
import numpy as np
import sympy
from scipy.integrate import ode, solve_ivp

from ..integrators import DURATION, Integrator, Run, States
from ..workloads import groove

PARAMETERS = list(groove().parameters)


def rates(x: list[Any], p: list[Any], algebra: Any) -> list[Any]:
    """The groove's equations solved by hand, which is shorter than what either peer derives."""
    (theta, y, theta_rate, y_rate), (m, M, R, r, k, g) = x, p
    sin, cos = algebra.sin(theta), algebra.cos(theta)
    rolling, moment = 1.5 * (R - r), m * (R - r)
    sinking = moment / rolling * sin**2
    y_acceleration = (g * sinking - k * y - moment * (theta_rate**2 * cos)) / (M + m - sinking)
    return [theta_rate, y_rate, -1 / rolling * (sin * (g + y_acceleration)), y_acceleration]


@cache
def taylor_system() -> list[Any]:
    x = list(heyoka.make_vars("theta", "y", "theta_rate", "y_rate"))
    p = [heyoka.par[i] for i in range(len(PARAMETERS))]
    return list(zip(x, rates(x, p, heyoka), strict=True))


def reference(starts: States) -> States:
    """The final states, by heyoka in extended precision."""
    wide = np.longdouble
    taylor = heyoka.taylor_adaptive(
        taylor_system(), np.zeros(4, wide), pars=np.array(PARAMETERS, wide), fp_type=wide
    )
    finals = np.empty_like(starts)
    for start, final in zip(starts, finals, strict=True):
        taylor.time, taylor.state[:] = wide(0), start
        taylor.propagate_until(wide(DURATION))
        final[:] = taylor.state
    return finals


def heyoka_scalar(tolerance: float) -> Run:
    taylor = heyoka.taylor_adaptive(
        taylor_system(), [0.0] * 4, pars=PARAMETERS, tol=tolerance, fast_math=True
    )

    def integrate(starts: States, until: float) -> tuple[float, States]:
        finals, state, begin = np.empty_like(starts), taylor.state, time.perf_counter()
        for i, start in enumerate(starts):
            taylor.time, state[:] = 0.0, start
            taylor.propagate_until(until)
            finals[i] = state
        return time.perf_counter() - begin, finals

    return less_python(integrate)


def heyoka_batch(vectors: int) -> Integrator:
    """With so many SIMD vectors of trajectories at once."""
    lanes = vectors * heyoka.recommended_simd_size()

    def prepare(tolerance: float) -> Run:
        parameters = np.tile(np.array(PARAMETERS, np.float64)[:, None], lanes)
        taylor = heyoka.taylor_adaptive_batch(
            taylor_system(), np.zeros((4, lanes)), pars=parameters, tol=tolerance, fast_math=True
        )

        def integrate(starts: States, until: float) -> tuple[float, States]:
            finals, state, begin = np.empty_like(starts), taylor.state, time.perf_counter()
            for i in range(0, len(starts), lanes):
                taylor.set_time(0.0)
                state[:] = starts[i : i + lanes].T
                taylor.propagate_until(until)
                finals[i : i + lanes] = state.T
            return time.perf_counter() - begin, finals

        return less_python(integrate)

    return prepare


def less_python(integrate: Callable[[States, float], tuple[float, States]]) -> Run:
    """Takes off the time of the same calls with nothing to integrate."""

    def run(starts: States) -> tuple[float, States]:
        overhead = min(integrate(starts, 0.0)[0] for _ in range(3))
        seconds, finals = integrate(starts, DURATION)
        return seconds - overhead, finals

    return run


@cache
def lambdified() -> Callable[[float, States], list[float]]:
    x, p = list(sympy.symbols("x:4")), list(sympy.symbols(f"p:{len(PARAMETERS)}"))
    function = sympy.lambdify([x, p], rates(x, p, sympy), "math", cse=True)
    return lambda _, state: function(state.tolist(), PARAMETERS)


def scipy_solve_ivp(tolerance: float) -> Run:
    options = {"method": "DOP853", "rtol": tolerance, "atol": tolerance}
    return one_by_one(
        lambda start: solve_ivp(lambdified(), (0, DURATION), start, **options).y[:, -1]
    )


def scipy_ode(tolerance: float) -> Run:
    """The older interface, whose steps are compiled code."""
    solver = ode(lambdified()).set_integrator(
        "dop853", rtol=tolerance, atol=tolerance, nsteps=10**6
    )
    return one_by_one(lambda start: solver.set_initial_value(start).integrate(DURATION).copy())


def one_by_one(final: Callable[[States], States]) -> Run:
    def run(starts: States) -> tuple[float, States]:
        begin = time.perf_counter()
        finals = [final(start) for start in starts]
        return time.perf_counter() - begin, np.array(finals)

    return run

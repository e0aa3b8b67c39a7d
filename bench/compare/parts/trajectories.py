"""Whole trajectories of the groove, at equal final error."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from .. import runtime
from ..integrators import DURATION, Integrator, Run, States
from ..peers import integrators as peers
from ..report import at_least, figure, table
from ..timing import best_of

ROUNDS = 25
# Five to a decade, from 1e-7 to below the last digit.
TOLERANCES = [10 ** (-i / 5) for i in range(35, 81)]


@dataclass(frozen=True)
class Entry:
    """A contender, in one or more formulations, and how many times as fast we mean to be."""

    name: str
    formulations: list[Integrator]
    target: float | None = None


@dataclass(frozen=True)
class Race:
    """Our integrator and its peers, over so many starts."""

    name: str
    error: float
    starts: int
    # By Taylor's method, or else by DOP853.
    ours: Callable[[bool], Integrator]
    peers: list[Entry]


def races() -> list[Race]:
    scalar = Entry("heyoka", [peers.heyoka_scalar], 1.2)
    batch = Entry("heyoka", [peers.heyoka_batch(1), peers.heyoka_batch(2)], 1.2)
    scipy = Entry("SciPy `solve_ivp`, lambdify", [peers.scipy_solve_ivp], 100)
    compiled_steps = Entry("SciPy `ode`, lambdify", [peers.scipy_ode])
    return [
        Race("one at a time", 3e-12, 64, runtime.scalar, [scalar]),
        Race("batch, one core", 3e-12, 256, runtime.batch, [batch]),
        Race("one at a time", 1e-9, 8, runtime.scalar, [scipy, compiled_steps]),
    ]


@dataclass(frozen=True)
class Tuned:
    run: Run
    tolerance: float
    error: float


def tune(integrator: Integrator, starts: States, exact: States, goal: float) -> Tuned:
    """At the loosest tolerance that reaches the goal, found by bisection."""

    def at(tolerance: float) -> Tuned:
        run = integrator(tolerance)
        return Tuned(run, tolerance, float(np.median(np.abs(run(starts)[1] - exact).max(axis=1))))

    reached, low, high = None, 0, len(TOLERANCES)
    while low < high:
        middle = (low + high) // 2
        if (trial := at(TOLERANCES[middle])).error <= goal:
            reached, high = trial, middle
        else:
            low = middle + 1
    if reached is None:
        raise SystemExit(f"{integrator} does not come within {goal:g} of the reference")
    return reached


def microseconds(run: Run, starts: States) -> float:
    return 1e6 * run(starts)[0] / len(starts)


def rows(race: Race, with_ours: bool) -> Iterator[list[str]]:
    spread = np.random.default_rng(1).uniform(0.9, 1.1, (race.starts, 4))
    starts = spread * [0.5, 0.1, 0, 0]
    exact = peers.reference(starts)
    ours = [
        Entry("Eulagrange, Taylor", [race.ours(True)]),
        Entry("Eulagrange, DOP853", [race.ours(False)]),
    ]
    entries = ours * with_ours + race.peers
    tuned = [(e, tune(each, starts, exact, race.error)) for e in entries for each in e.formulations]
    times = best_of(ROUNDS, [partial(microseconds, each.run, starts) for _, each in tuned])
    for entry in entries:
        time, index = min((time, i) for i, time in enumerate(times) if tuned[i][0] is entry)
        ratio, best = time / times[0], tuned[index][1]
        target = at_least(ratio, entry.target) if with_ours else ""
        accuracy = [f"{best.tolerance:.1e}", f"{best.error:.1e}"]
        yield [
            f"{race.name}, {race.error:g}",
            entry.name,
            figure(time),
            f"{ratio:.2f}×",
            target,
            *accuracy,
        ]


def report(with_ours: bool) -> None:
    table(
        f"The groove for {DURATION:g} s",
        "Each contender runs at its loosest tolerance whose final error, the median over starts"
        " within 10 % of model 1's, meets the goal. The reference is heyoka in extended precision."
        f" Best of {ROUNDS} interleaved rounds. We integrate the derived equations, and heyoka"
        " equations solved by hand. Both are built for this processor, and give"
        " final states only: nobody checks the requirement or takes an audit.",
        ["Race, goal", "Contender", "µs a trajectory", "Ratio", "Target", "Tolerance", "Error"],
        [row for race in races() for row in rows(race, with_ours)],
    )

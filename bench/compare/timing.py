"""Interleaved rounds, so that a slow spell of the machine hits every contender alike."""

from collections.abc import Callable, Sequence


def best_of(rounds: int, timers: Sequence[Callable[[], float]]) -> list[float]:
    """The least that each timer reports."""
    results = [[timer() for timer in timers] for _ in range(rounds)]
    return [min(column) for column in zip(*results, strict=True)]

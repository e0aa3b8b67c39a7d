"""Markdown tables of figures beside their targets."""

from collections.abc import Sequence


def table(title: str, method: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n## {title}\n\n{method}\n")
    for row in [head, ["---"] * len(head), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def figure(value: float) -> str:
    """Three significant digits, and no exponent."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def at_least(ratio: float, target: float | None) -> str:
    return "" if target is None else f"≥ {target:.3g}×: {verdict(ratio >= target)}"


def at_most(value: float, target: float | None, unit: str) -> str:
    return "" if target is None else f"≤ {target:g}{unit}: {verdict(value <= target)}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"

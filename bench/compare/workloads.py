"""The Lagrangians of bench/models, written once for every peer's algebra."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Vector = Sequence[Any]


@dataclass(frozen=True)
class Symbols:
    """A peer's coordinates, velocities and parameters, and its operations on them."""

    q: Vector
    v: Vector
    p: Vector
    sin: Callable[[Any], Any]
    cos: Callable[[Any], Any]
    rate: Callable[[Vector], Vector]
    """The time derivatives of functions of the coordinates."""


Lagrangian = Callable[[Symbols], Any]

FIXED = {"cartpole", "groove"}
"""The models that have one size."""


@dataclass(frozen=True)
class Workload:
    """A model file at one size, and the same model for the peers."""

    model: str
    size: int
    parameters: tuple[float, ...]
    lagrangian: Lagrangian

    @property
    def name(self) -> str:
        return self.model if self.model in FIXED else f"{self.model} {self.size}"

    @property
    def settings(self) -> list[str]:
        """The arguments that give the model file this size."""
        return [] if self.model in FIXED else ["--set", f"N={self.size}"]


def cartpole() -> Workload:
    return Workload("cartpole", 2, (1, 0.1, 0.5, 9.81), cartpole_lagrangian)


def groove() -> Workload:
    return Workload("groove", 2, (0.5, 5, 0.3, 0.03, 100, 9.81), groove_lagrangian)


def chain(n: int) -> Workload:
    links = [x for i in range(1, n + 1) for x in (1 + i / 10, 1 - i / (4 * n))]
    return Workload("chain", n, (9.81, *links), chain_lagrangian)


def arm(n: int) -> Workload:
    parameters = [9.81]
    for i in range(1, n + 1):
        offset, com = [0.1, 0.02 * math.sin(i), 0.3], [0.05, 0.03 * math.cos(i), 0.15]
        parameters += [1 + i / 10, *offset, *com, 0.03, 0.04, 0.02]
    return Workload("arm", n, tuple(parameters), arm_lagrangian)


def cartpole_lagrangian(s: Symbols) -> Any:
    (x, theta), (M, m, l, g) = s.q, s.p
    velocity = s.rate([x + l * s.sin(theta), l * s.cos(theta)])
    kinetic = M * s.v[0] ** 2 + m * dot(velocity, velocity) + m * l**2 / 3 * s.v[1] ** 2
    return kinetic / 2 - m * g * l * s.cos(theta)


def groove_lagrangian(s: Symbols) -> Any:
    (theta, y), (m, M, R, r, k, g) = s.q, s.p
    velocity = s.rate([(R - r) * s.sin(theta), y - (R - r) * s.cos(theta)])
    omega = (R - r) / r * s.v[0]
    kinetic = M * s.v[1] ** 2 + m * dot(velocity, velocity) + m * r**2 / 2 * omega**2
    return kinetic / 2 - k * y**2 / 2 - m * g * (R - r) * (1 - s.cos(theta))


def chain_lagrangian(s: Symbols) -> Any:
    g, masses, lengths = s.p[0], s.p[1::2], s.p[2::2]
    points: list[Vector] = [[0, 0]]
    for q, l in zip(s.q, lengths, strict=True):
        points.append(add(points[-1], [l * s.sin(q), -l * s.cos(q)]))
    velocities = rates(s, points[1:])
    kinetic = dot(masses, [dot(v, v) for v in velocities]) / 2
    return kinetic - g * dot(masses, [point[1] for point in points[1:]])


def arm_bodies(p: Vector) -> list[tuple[Any, Vector, Vector, Vector]]:
    """The mass, offset, centre of mass and principal inertias of each body."""
    return [
        (p[i], p[i + 1 : i + 4], p[i + 4 : i + 7], p[i + 7 : i + 10]) for i in range(1, len(p), 10)
    ]


def arm_lagrangian(s: Symbols) -> Any:
    """From world positions, as in the model file. The spins are by recursion, which costs less."""
    rows: list[Vector] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    origin: Vector = [0, 0, 0]
    spin: Vector = [0, 0, 0]
    masses, centres, spinning = [], [], 0
    for i, (m, offset, com, inertias) in enumerate(arm_bodies(s.p)):
        origin = add(origin, [dot(row, offset) for row in rows])
        rows = [into_body(s, i, row) for row in rows]
        spin = next_spin(s, i, spin)
        masses.append(m)
        centres.append(add(origin, [dot(row, com) for row in rows]))
        spinning += dot(inertias, [w * w for w in spin])
    moving = dot(masses, [dot(v, v) for v in rates(s, centres)])
    return (moving + spinning) / 2 - s.p[0] * dot(masses, [centre[2] for centre in centres])


def arm_lagrangian_in_body_frames(s: Symbols) -> Any:
    """The same, as a roboticist would rewrite it: each body's velocity in its own axes."""
    velocity: Vector = [0, 0, 0]
    spin: Vector = [0, 0, 0]
    up: Vector = [0, 0, 1]
    height = total = 0
    for i, (m, offset, com, inertias) in enumerate(arm_bodies(s.p)):
        height += dot(up, offset)
        velocity = into_body(s, i, add(velocity, cross(spin, offset)))
        spin, up = next_spin(s, i, spin), into_body(s, i, up)
        centre = add(velocity, cross(spin, com))
        total += (m * dot(centre, centre) + dot(inertias, [w * w for w in spin])) / 2
        total -= m * s.p[0] * (height + dot(up, com))
    return total


def into_body(s: Symbols, joint: int, vector: Vector) -> Vector:
    """A vector in the axes of the body after this joint, from those of the body before."""
    (x, y, z), sin, cos = vector, s.sin(s.q[joint]), s.cos(s.q[joint])
    if joint % 2 == 0:
        return [cos * x + sin * y, cos * y - sin * x, z]
    return [cos * x - sin * z, y, cos * z + sin * x]


def next_spin(s: Symbols, joint: int, spin: Vector) -> Vector:
    turn = [0, 0, s.v[joint]] if joint % 2 == 0 else [0, s.v[joint], 0]
    return add(into_body(s, joint, spin), turn)


def rates(s: Symbols, points: Sequence[Vector]) -> list[Vector]:
    flat, size = s.rate([x for point in points for x in point]), len(points[0])
    return [flat[i : i + size] for i in range(0, len(flat), size)]


def add(a: Vector, b: Vector) -> Vector:
    return [x + y for x, y in zip(a, b, strict=True)]


def dot(a: Vector, b: Vector) -> Any:
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]

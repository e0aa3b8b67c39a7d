"""Uses generated modules as SymPy's users do."""

import ball
import branches
import cartpole
import numpy as np
import sympy as sp
from numpy.testing import assert_allclose, assert_raises_regex
from points import MODEL, POINTS

# A uniform rod of length 2 l on a cart, with exact fractions.
t, x, u, p = cartpole.symbols()
model, (_, theta, _, rate) = cartpole.Model(p), x
coupling = p.m * p.l * sp.cos(theta)
mass = sp.Matrix([[p.M + p.m, coupling], [coupling, 4 * p.m * p.l**2 / 3]])
forces = sp.Matrix([u[0], 0]) + p.m * p.l * sp.sin(theta) * sp.Matrix([rate**2, p.g])
assert model.mass_matrix(t, x) == mass
assert sp.simplify(mass * model.rhs(t, x, u)[2:, 0] - forces).is_zero_matrix
assert not model.rhs(t, x, u).has(sp.Piecewise, sp.Float)
assert [symbol.name for symbol in x] == ["x", "theta", "x'", "theta'"]

t, x, u, p = branches.symbols()
assert p.J[0][1].name == "J[1,2]" and branches.Model(p).parameters()[2] ** 2 == p.k / p.m
assert branches.Model(p).outputs(t, x)[-1] == sp.pi * p.m / 3
model = branches.Model(branches.Params(w=2))
for point in POINTS:
    substituted = model.rhs(t, x).subs(dict(zip(x, point, strict=True)), simultaneous=True)
    for found in [model.rhs(0, point), substituted]:
        assert_allclose(np.array(found, float).ravel(), MODEL.rhs(0, point), rtol=1e-14)
    found = np.array(model.outputs(0, point)[1:], float)
    assert_allclose(found, MODEL.outputs(0, point)[1:], rtol=1e-14)

with assert_raises_regex(ValueError, r"x must have shape \(4,\)"):
    model.rhs(0, [1, 2])
with assert_raises_regex(NotImplementedError, "`transition` repeats"):
    ball.Model().transition(*ball.symbols()[:2])

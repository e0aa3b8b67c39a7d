"""Uses generated modules as JAX's users do."""

import ball
import branches
import cartpole
import jax
import numpy as np
from numpy.testing import assert_allclose, assert_raises_regex
from points import POINTS, expected


def rates(v):
    return branches.Model(branches.Params(k=v[4], m=v[5], w=2)).rhs(0, v[:4])


points = np.array([[*x, 0, 2] for x in POINTS])
for mode in [jax.jacfwd, jax.jacrev]:
    found = jax.jit(jax.vmap(mode(rates)))(points)
    assert_allclose(found, [expected(x) for x in POINTS], rtol=1e-14)
    assert np.isfinite(jax.jit(jax.vmap(mode(jax.grad(lambda v: rates(v).sum()))))(points)).all()
assert_allclose(jax.grad(lambda v: rates(v)[3])(points[0]), expected(POINTS[0])[3], rtol=1e-14)


# The pole's potential energy is m g l cos(theta), and both classes are pytrees.
@jax.jit
def energy(model):
    return model.energy(0, [0, 0.3, 0, 0])


slopes = jax.grad(lambda params: energy(cartpole.Model(params)))(cartpole.Params())
assert_allclose([slopes.M, slopes.l], [0, 0.1 * 9.81 * np.cos(0.3)], rtol=1e-14)

with assert_raises_regex(NotImplementedError, "`transition` repeats"):
    jax.jacfwd(lambda x: ball.Model().transition(0, x))(np.ones(ball.NX))
with assert_raises_regex(ValueError, r"x must have shape \(4,\), but has shape \(3,\)"):
    cartpole.Model().rhs(0, np.zeros(3))

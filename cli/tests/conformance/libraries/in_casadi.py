"""Uses generated modules as CasADi's users do."""

import ball
import branches
import cartpole
import casadi as ca
import numpy as np
from numpy.testing import assert_allclose, assert_raises_regex
from points import POINTS, expected

for kind in [ca.SX, ca.MX]:
    v = kind.sym("v", 6)
    rates = branches.Model(branches.Params(k=v[4], m=v[5], w=2)).rhs(0, v[:4])
    forward, reverse = ca.jtimes(rates, v, kind.eye(6)), ca.jtimes(rates, v, kind.eye(4), True).T
    slopes = ca.Function("f", [v], [forward, reverse, ca.hessian(ca.sum1(rates), v)[0]])
    for x in POINTS:
        *jacobians, hessian = (it.full() for it in slopes([*x, 0, 2]))
        assert_allclose(jacobians, [expected(x)] * 2, rtol=1e-14)
        assert np.isfinite(hessian).all()

    # A default follows a parameter that is a symbol.
    follower = branches.Model(branches.Params(k=v[0])).parameters()[2]
    assert float(ca.Function("f", [v], [follower])(18)) == 3

    model, x, u = cartpole.Model(), kind.sym("x", 4), kind.sym("u")
    theirs = ca.jacobian(model.rhs(0, x, u), ca.vertcat(x, u))
    ours = ca.horzcat(model.state_jacobian(0, x, u), model.input_jacobian(0, x, u))
    assert_allclose(*ca.Function("f", [x, u], [theirs, ours])([1, 2, 3, 4], 5), rtol=1e-13)

with assert_raises_regex(ValueError, r"x must have shape \(4,\), but has shape \(1,\)"):
    cartpole.Model().rhs(0, 1)
with assert_raises_regex(ValueError, r"J must have shape \(2, 3\)"):
    branches.Model(branches.Params(J=np.ones((3, 2))))
with assert_raises_regex(NotImplementedError, "`transition` repeats"):
    ball.Model().transition(0, ca.SX.sym("x", ball.NX))

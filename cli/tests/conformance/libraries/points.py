"""Where the libraries differentiate `branches.mech`, and the derivatives that it was given."""

import numpy as np
import plain

POINTS = np.array(
    [[-1, 0, 0, 0], [0, -1, 0, 0], [0.5, 1, 1, 1], [2, 1, 0, 0], [800, 1, 1, 0], [-2, 0, 1e-4, 0]]
)
MODEL = plain.Model(plain.Params(w=2))


def expected(x):
    """The derivatives of `rhs` by the state, and then by `k` and `m`."""
    out = np.c_[MODEL.jacobian(0, x), MODEL.parameter_jacobian(0, x)[:, :2]]
    assert np.isfinite(out).all(), x
    return out

"""Steps the functions of `library.py`, as that library compiles them, by the loop of `motion.py`."""

import importlib
import sys

import library
import motion
import numpy as np

package, own = importlib.import_module(sys.argv[1]), library.Model()


def compiled(method):
    match sys.argv[1]:
        case "casadi":
            t, x = package.SX.sym("t"), package.SX.sym("x", library.NX)
            return package.Function("f", [t, x], [method(t, x)])
        case "jax":
            return package.jit(method)
        case "sympy":
            t, x, _, _ = library.symbols()
            return package.lambdify([t, list(x)], method(t, x), cse=True)


def flat(value):
    return np.array(value, dtype=float).ravel()


def on_any_points(function):
    def call(t, x, u=None):
        if np.ndim(t) == 0:
            return flat(function(float(t), x))
        return np.transpose([call(*point) for point in zip(t, x.T, strict=True)])

    return call


model = motion.Model()
model.rhs = on_any_points(compiled(own.rhs))
if hasattr(own, "guards"):
    model.guards = on_any_points(compiled(own.guards))
    model.outcome = on_any_points(own.outcome)
if hasattr(own, "next_tick"):
    model.next_tick = lambda x: float(own.next_tick(x))
# Only a transition tells the modes, and a second program with one takes JAX long to compile.
start = None if hasattr(own, "guards") else flat(own.initial_state())
for state in model.solve((0, 3), start, t_eval=range(4), rtol=1e-9, atol=1e-9).y.T:
    print(*state)

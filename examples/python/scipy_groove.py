"""eulagrange generate models/groove.mech --target python --out groove.py"""

from scipy.integrate import solve_ivp

# isort: split
import groove

model = groove.Model(groove.Params(k=100))
run = solve_ivp(
    model.rhs,
    (0, 10),
    model.initial_state(),
    method="Radau",
    jac=model.jacobian,
    events=model.events,
    vectorized=True,
    rtol=1e-10,
    atol=1e-12,
)
print(f"theta({run.t[-1]:g}) = {run.y[0, -1]:.9f}")

# One call for the whole trajectory.
normal_force = model.outputs(run.t, run.y)[groove.OUTPUT_NAMES.index("N")]
print(f"least normal force = {normal_force.min():.3f}")

"""eulagrange generate models/groove.mech --target fmu --out groove.fmu"""

from fmpy import simulate_fmu

for mode in ["ModelExchange", "CoSimulation"]:
    run = simulate_fmu(
        "groove.fmu",
        fmi_type=mode,
        start_values={"k": 100, "theta": 0.5},
        stop_time=10,
        relative_tolerance=1e-13,
    )
    print(f"{mode}: theta({run['time'][-1]:g}) = {run['theta'][-1]:.9f}")

"""Runs the FMUs of the current folder in PyFMI, which shares no code with FMPy."""

import math

from numpy.testing import assert_allclose, assert_raises
from pyfmi import load_fmu

IS_OLD = load_fmu("fall.fmu").get_version() == "2.0"
# PyFMI has no co-simulation for FMI 3.
KINDS = ["ME", "CS"] if IS_OLD else ["ME"]


def load(name, kind, values=None):
    fmu = load_fmu(f"{name}.fmu", kind=kind, log_level=0)
    for variable, value in (values or {}).items():
        fmu.set(variable, value)
    return fmu


def begin(fmu):
    if IS_OLD:
        fmu.setup_experiment()
    fmu.initialize()
    return fmu


def simulate(name, kind, until, values=None):
    """The FMU at the end of a run. The absolute tolerances follow from its nominals."""
    fmu = load(name, kind, values)
    options = fmu.simulate_options()
    options.update(ncp=10, result_handling=None)
    if kind == "ME":
        options["CVode_options"].update(rtol=1e-10, verbosity=50)
    fmu.simulate(final_time=until, options=options)
    return fmu


def final(fmu, *names):
    return [fmu.get(name).item() for name in names]


def starts_from_what_is_set():
    for kind in KINDS:
        described = load("start", kind)
        names = ["m", "k", "g", "d", "x", "x'"]
        starts = {name: described.get_variable_start(name) for name in names}
        assert all(map(math.isfinite, starts.values())), starts
        found = final(simulate("start", kind, 1, {**starts, "k": 400}), "x", "d")
        assert_allclose(found, [-9.81 / 400, 2 * 9.81 / 400], err_msg=kind)
        found = final(begin(load("pivot", kind, {"h": 0.3})), "x", "y")
        assert_allclose(found, [0.6, -math.sqrt(0.91)], err_msg=kind)
        found = final(simulate("spinner", kind, 1, {"h": 0.3}), "x", "y", "R.z")
        assert_allclose(found, [0.6, -math.sqrt(0.91), math.sin(1)], rtol=1e-6, err_msg=kind)


def follows_a_tuned_constraint():
    for kind in KINDS:
        rod = begin(load("tuned_rod", kind))
        rod.set("l", 2)
        if kind == "CS":
            assert rod.do_step(0, 1e-9) == 0
        else:
            rod.event_update()
        assert_allclose(final(rod, "x", "y", "len"), [1.2, -1.6, 2], err_msg=kind)


def differentiates_at_any_scale():
    for kind in KINDS:
        fmu = begin(load("small_derivative", kind))
        known, unknown = ([fmu.get_variable_valueref(name)] for name in ["x", "C"])
        found = fmu.get_directional_derivative(known, unknown, [1.0])
        assert_allclose(found, 1e-19 / 1.9e-6**2, rtol=1e-6, err_msg=kind)


def follows_a_small_motion_beside_a_large_one():
    for kind in KINDS:
        found = final(simulate("nanometres", kind, 2), "x")
        assert_allclose(found, 1e-9 * math.cos(20), rtol=1e-6, err_msg=kind)


def ends_where_a_requirement_fails():
    for kind in KINDS:
        found = final(simulate("fall", kind, 1), "time")
        assert_allclose(found, math.sqrt(2 / 9.81), rtol=1e-6, err_msg=kind)
        assert final(simulate("zero_indicator", kind, 1), "time")[0] < 1e-9, kind


def logs_a_message_as_it_is_written():
    fmu = load_fmu("fall.fmu", kind="ME", log_level=4)
    fmu.set("x", -1)
    begin(fmu).event_update()
    assert any("hits floor #1# (see #2)" in line for line in fmu.get_log()), fmu.get_log()


def refuses_a_force_that_is_nan():
    for kind in KINDS:
        assert_raises(Exception, simulate, "nan_force", kind, 1)


def feels_every_pulse():
    for kind in KINDS:
        assert_allclose(final(simulate("pwm", kind, 10), "x'"), 10, rtol=1e-6, err_msg=kind)
        found = final(simulate("swell", kind, 10), "x'")
        assert_allclose(found, math.sqrt(math.pi), rtol=1e-6, err_msg=kind)


starts_from_what_is_set()
follows_a_tuned_constraint()
differentiates_at_any_scale()
follows_a_small_motion_beside_a_large_one()
ends_where_a_requirement_fails()
logs_a_message_as_it_is_written()
refuses_a_force_that_is_nan()
feels_every_pulse()

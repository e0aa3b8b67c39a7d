"""Holds the FMUs of the current folder to the standard, and to results worked out by hand."""

import ctypes
import itertools
import math
import subprocess
import tempfile
from pathlib import Path

import fmpy
from fmpy.fmi1 import FMICallException
from fmpy.fmi2 import FMU2Slave, fmi2CallbackFunctions, fmi2Discard, fmi2OK, fmi2StepFinishedTYPE
from fmpy.validation import validate_fmu
from numpy.testing import assert_allclose, assert_raises

MODES = ["ModelExchange", "CoSimulation"]
IS_OLD = fmpy.read_model_description("fall.fmu").fmiVersion == "2.0"


class Unit:
    """An instance of either version, whose variables go by name."""

    def __init__(self, name, mode="CoSimulation", **options):
        assert validate_fmu(f"{name}.fmu") == []
        self.folder = fmpy.extract(f"{name}.fmu", tempfile.mkdtemp(dir=Path.cwd()))
        description = fmpy.read_model_description(self.folder)
        self.log = []
        self.fmu = fmpy.instantiate_fmu(
            self.folder, description, mode, logger=lambda *it: self.log.append(it[-3:]), **options
        )
        self.variables = {v.name: v for v in description.modelVariables}

    def references(self, names):
        return [self.variables[name].valueReference for name in names]

    def get(self, *names):
        return (self.fmu.getReal if IS_OLD else self.fmu.getFloat64)(self.references(names))

    def set(self, values):
        write = self.fmu.setReal if IS_OLD else self.fmu.setFloat64
        write(self.references(values), list(values.values()))
        return self

    def write_starts_back(self):
        reals = [v for v in self.variables.values() if v.start and v.type != "Boolean"]
        starts = {v.name: float(f"{float(v.start):.15g}") for v in reals}
        assert all(map(math.isfinite, starts.values())), starts
        return self.set(starts)

    def begin(self, **experiment):
        if IS_OLD:
            self.fmu.setupExperiment(**experiment)
        self.fmu.enterInitializationMode(**({} if IS_OLD else experiment))
        self.fmu.exitInitializationMode()
        return self


def simulate(name, mode, **options):
    return fmpy.simulate_fmu(f"{name}.fmu", fmi_type=mode, **options)


def assembles_for_the_inputs_that_are_set():
    pivot = Unit("pivot").set({"h": 0.3, "h'": 1, "x'": 0}).begin()
    y = -math.sqrt(1 - 0.3**2)
    assert_allclose(pivot.get("x", "y", "x'", "y'"), [0.6, y, 0, 0.3 / y], atol=1e-12)
    assert_raises(FMICallException, Unit("pivot").set({"h": 2}).begin)

    crank = Unit("crank").set({"h": -0.5, "h'": 0}).begin()
    b = math.asin((-0.5 - math.sin(1)) / 2)
    exact = [1, b, math.cos(1) + 2 * math.cos(b), 2, -math.cos(1) / math.cos(b)]
    assert_allclose(crank.get("a", "b", "x", "a'", "b'"), exact, rtol=1e-11)

    # Without inertia, the force decides the velocity.
    assert_allclose(Unit("creep").set({"F": 3, "q'": 7}).begin().get("q'"), (3 - 1) / 2)

    spinner = Unit("spinner").write_starts_back().set({"h": 0.3}).begin()
    spinner.fmu.doStep(0, 1)
    assert_allclose(spinner.get("x", "y", "R.w", "R.z"), [0.6, y, math.cos(1), math.sin(1)])


def takes_its_starts_back():
    start = Unit("start").write_starts_back().set({"k": 400}).begin()
    assert_allclose(start.get("x", "d"), [-9.81 / 400, 2 * 9.81 / 400])
    start = Unit("start").set({"k": 400, "x": -9.81 / 100, "d": 2 * 9.81 / 100}).begin()
    assert_allclose(start.get("x", "d"), [-9.81 / 100, 2 * 9.81 / 100])
    rod = Unit("tuned_rod").write_starts_back().set({"l": 2}).begin()
    assert_allclose(rod.get("x", "y"), [0.6, -math.sqrt(4 - 0.36)])
    crank = Unit("crank").write_starts_back().begin()
    crank.fmu.doStep(0, 1)
    assert_allclose(crank.get("h"), math.sin(1) / 4)


def follows_a_tuned_constraint():
    for mode, size in itertools.product(MODES, [1, 1e-9]):
        values = {"l": size, "x": 0.6 * size, "g": 9.81 * size}
        rod = Unit("tuned_rod", mode).set(values).begin().set({"l": 2 * size})
        if mode == "CoSimulation":
            rod.fmu.doStep(0, 1e-9)
        else:
            (rod.fmu.newDiscreteStates if IS_OLD else rod.fmu.updateDiscreteStates)()
        assert_allclose(rod.get("x", "y", "len"), [1.2 * size, -1.6 * size, 2 * size], err_msg=mode)


def sees_a_margin_leave_zero():
    run = simulate("zero_indicator", "ModelExchange", stop_time=1, output_interval=0.1)
    assert run["time"][-1] < 1e-9, run


def differentiates_at_any_scale():
    unit = Unit("small_derivative").begin()
    found = unit.fmu.getDirectionalDerivative(unit.references(["C"]), unit.references(["x"]), [1])
    assert_allclose(found, 1e-19 / 1.9e-6**2, rtol=1e-6)


def refuses_a_force_that_is_nan():
    assert_raises(FMICallException, simulate, "nan_force", "CoSimulation", stop_time=1)
    assert_raises(FMICallException, simulate, "nan_force", MODES[0], stop_time=1, solver="Euler")


def feels_every_pulse():
    ten = {"stop_time": 10, "output_interval": 10, "relative_tolerance": 1e-9}
    for mode in MODES:
        for duty in [0.1, 0.001]:
            run = simulate("pwm", mode, start_values={"duty": duty}, **ten)
            assert_allclose(run["x'"][-1], 10, rtol=1e-6, err_msg=mode)
        for name, impulse in [("swell", math.sqrt(math.pi)), ("blip", math.sqrt(math.pi) + 2)]:
            found = simulate(name, mode, **ten)["x'"][-1]
            assert_allclose(found, impulse, rtol=1e-6, err_msg=mode)


def steps_into_every_window():
    # The work of the two forces raises the square of the speed from 1 to 4, and then to 9.
    unit = Unit("windows").begin()
    unit.fmu.doStep(0, 5)
    assert_allclose(unit.get("x'"), 3, rtol=1e-6)
    # y = t - t^2/2 is above the ceiling for 0.002 s.
    values = {"ceiling": 0.5 - 0.001**2 / 2, "x": 4}
    run = simulate(
        "windows",
        "CoSimulation",
        stop_time=5,
        output_interval=5,
        start_values=values,
        output=["y'"],
    )
    assert_allclose(run["y'"][-1], 0.001, rtol=1e-6)


def follows_a_small_motion_beside_a_large_one():
    for mode in MODES:
        run = simulate("nanometres", mode, stop_time=2, output_interval=1, relative_tolerance=1e-7)
        assert_allclose(run["x"][-1], 1e-9 * math.cos(20), rtol=1e-4, err_msg=mode)
    nominals = (ctypes.c_double * 6)()
    Unit("nanometres", "ModelExchange").begin().fmu.getNominalsOfContinuousStates(nominals, 6)
    assert_allclose(nominals, [1, 1e-9, 1, 1, 1e-8, 1], rtol=0.1)


def says_whether_an_event_moved_a_state():
    fmu = Unit("kick", "ModelExchange").begin().fmu
    update = fmu.newDiscreteStates if IS_OLD else fmu.updateDiscreteStates
    moves = [update()[3]]
    fmu.enterContinuousTimeMode()
    fmu.setTime(1.001)
    fmu.enterEventMode()
    assert [*moves, update()[3], update()[3]] == [False, True, False]


def deserializes_into_a_new_state():
    unit = Unit("start").begin()
    fmu, word = unit.fmu, "FMUstate" if IS_OLD else "FMUState"
    restore = fmu.deSerializeFMUstate if IS_OLD else fmu.deserializeFMUState
    first = getattr(fmu, f"get{word}")()
    fmu.doStep(0, 1)
    saved = getattr(fmu, f"serialize{word}")(getattr(fmu, f"get{word}")())
    for garbage in [8, first.value]:
        getattr(fmu, f"set{word}")(restore(saved, ctypes.c_void_p(garbage)))
        assert unit.get("time") == [1]
    getattr(fmu, f"set{word}")(first)
    assert unit.get("time") == [0]
    assert_raises(FMICallException, restore, bytes(len(saved)))


def ends_early_and_logs_if_asked():
    for is_logging in [False, True]:
        fall = Unit("fall", debug_logging=is_logging, early_return_allowed=True).begin()
        if IS_OLD:
            assert_raises(FMICallException, fall.fmu.doStep, 0, 1)
        else:
            assert fall.fmu.doStep(0, 1)[1:3] == (True, True)
        assert_allclose(fall.get("time"), math.sqrt(2 / 9.81))
        assert len(fall.log) == is_logging
        for status, category, message in fall.log:
            assert (status, category) == (0, b"logEvents")
            assert b"hits floor ##1## (see ##2)" in message


def reports_each_finished_step():
    description, statuses = fmpy.read_model_description("fall.fmu"), []
    callbacks = fmi2CallbackFunctions(
        stepFinished=fmi2StepFinishedTYPE(lambda _, status: statuses.append(status))
    )
    fmu = FMU2Slave(
        guid=description.guid, modelIdentifier="fall", unzipDirectory=Unit("fall").folder
    )
    fmu.instantiate(callbacks=callbacks)
    fmu.setupExperiment()
    fmu.enterInitializationMode()
    fmu.exitInitializationMode()
    fmu.doStep(0, 0.25)
    assert_raises(FMICallException, fmu.doStep, 0.25, 0.25)
    assert statuses == [fmi2OK, fmi2Discard]


def refuses_calls_out_of_order():
    assert_raises(FMICallException, Unit("start").fmu.doStep, 0, 1)
    assert_raises(FMICallException, Unit("start").fmu.exitInitializationMode)
    assert_raises(FMICallException, Unit("start").begin().begin)
    assert_raises(FMICallException, Unit("start").begin().fmu.doStep, 1, 1)
    fmu = Unit("start").begin(stopTime=0.3).fmu
    fmu.doStep(0, 3 * 0.1)
    assert_raises(FMICallException, fmu.doStep, 0.3, 0.1)
    fmu = Unit("start").begin(startTime=1e4).fmu
    fmu.doStep(1e4, 1e-3)
    assert_raises(FMICallException, fmu.doStep, 1e4, 1e-3)
    fmu = Unit("start").begin().fmu
    fmu.terminate()
    assert_raises(FMICallException, fmu.doStep, 0, 1)
    if not IS_OLD:
        assert_raises(Exception, Unit, "start", event_mode_used=True)


def prefixes_the_functions_of_its_sources():
    sources = f"{Unit('fall').folder}/sources"
    subprocess.run(["cc", "-c", "fmi.c"], cwd=sources, check=True)
    symbols = subprocess.check_output(["nm", "fmi.o"], cwd=sources, text=True)
    assert f"fall_fmi{2 if IS_OLD else 3}DoStep" in symbols


assembles_for_the_inputs_that_are_set()
takes_its_starts_back()
follows_a_tuned_constraint()
sees_a_margin_leave_zero()
differentiates_at_any_scale()
refuses_a_force_that_is_nan()
feels_every_pulse()
steps_into_every_window()
follows_a_small_motion_beside_a_large_one()
says_whether_an_event_moved_a_state()
deserializes_into_a_new_state()
ends_early_and_logs_if_asked()
if IS_OLD:
    reports_each_finished_step()
refuses_calls_out_of_order()
prefixes_the_functions_of_its_sources()

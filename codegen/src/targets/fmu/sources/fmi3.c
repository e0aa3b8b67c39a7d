/* The functions of FMI 3.0. For a shared library, whose functions have no prefix, define
 * FMI3_OVERRIDE_FUNCTION_PREFIX. */

typedef _Bool Boolean;
typedef void (*Logger)(void *environment, int status, const char *category, const char *message);
/* One that is never called. */
typedef void (*Callback)(void);

#include "instance.h"

#if defined FMI3_OVERRIDE_FUNCTION_PREFIX && defined FMI3_ACTUAL_FUNCTION_PREFIX
#define PREFIX FMI3_ACTUAL_FUNCTION_PREFIX
#elif defined FMI3_OVERRIDE_FUNCTION_PREFIX
#define PREFIX
#elif defined FMI3_FUNCTION_PREFIX
#define PREFIX FMI3_FUNCTION_PREFIX
#else
#define PREFIX DEFAULT_PREFIX
#endif
#define FMI(name) JOIN(PREFIX, fmi3##name)

static void say(const Instance *m, Status status, const char *category, const char *message)
{
    m->logger(m->environment, status, category, message);
}

EXPORT const char *FMI(GetVersion)(void) { return "3.0"; }

#define IDENTITY const char *name, const char *token, const char *resources, Boolean visible, Boolean logging

EXPORT void *FMI(InstantiateModelExchange)(IDENTITY, void *environment, Logger logger)
{
    return instantiate(MODEL_EXCHANGE, name, token, NULL, logging, logger, environment);
}

EXPORT void *FMI(InstantiateCoSimulation)(IDENTITY, Boolean uses_events, Boolean may_return_early,
                                          const Reference *intermediates, size_t n, void *environment,
                                          Logger logger, Callback update)
{
    const char *objection = uses_events ? "this FMU has no event mode in co-simulation" : NULL;
    Instance *m = instantiate(CO_SIMULATION, name, token, objection, logging, logger, environment);
    if (m) m->may_return_early = may_return_early;
    return m;
}

EXPORT void *FMI(InstantiateScheduledExecution)(IDENTITY, void *environment, Logger logger,
                                                Callback update, Callback lock, Callback unlock)
{
    if (logger) logger(environment, FMI_ERROR, "logStatusError", "this FMU has no scheduled execution");
    return NULL;
}

EXPORT void FMI(FreeInstance)(void *m) { free(m); }
EXPORT Status FMI(SetDebugLogging)(void *m, Boolean on, size_t n, const char *const *kinds) { return set_logging(m, on, n, kinds); }

EXPORT Status FMI(EnterInitializationMode)(void *m, Boolean has_tolerance, double tolerance, double start,
                                           Boolean has_stop, double stop)
{
    const Status status = set_experiment(m, has_tolerance, tolerance, start, has_stop, stop);
    return status == FMI_OK ? change_mode(m, INSTANTIATED, INITIALIZING) : status;
}

EXPORT Status FMI(ExitInitializationMode)(void *m) { return begin(m); }
EXPORT Status FMI(Terminate)(void *m) { return change_mode(m, RUNNING, TERMINATED); }
EXPORT Status FMI(Reset)(Instance *m) { reset(&m->state); return FMI_OK; }

/* Variables, all of which are scalars */

#define VARIABLES void *m, const Reference *references, size_t n

static Status mismatch(void *m) { return refuse(m, "each variable has one value"); }

#define ACCESS(name, type, function) \
    EXPORT Status FMI(name)(VARIABLES, type *values, size_t count) \
    { \
        return count == n ? function(m, references, n, values) : mismatch(m); \
    }
ACCESS(GetFloat64, double, get_reals)
ACCESS(SetFloat64, const double, set_reals)
ACCESS(GetBoolean, Boolean, get_booleans)
ACCESS(SetBoolean, const Boolean, set_booleans)

#define NO_VARIABLES(name, type) \
    EXPORT Status FMI(Get##name)(VARIABLES, type *out, size_t count) { return none(m, n); } \
    EXPORT Status FMI(Set##name)(VARIABLES, type const *in, size_t count) { return none(m, n); }
NO_VARIABLES(Float32, float)
NO_VARIABLES(Int8, int8_t)
NO_VARIABLES(UInt8, uint8_t)
NO_VARIABLES(Int16, int16_t)
NO_VARIABLES(UInt16, uint16_t)
NO_VARIABLES(Int32, int32_t)
NO_VARIABLES(UInt32, uint32_t)
NO_VARIABLES(Int64, int64_t)
NO_VARIABLES(UInt64, uint64_t)
NO_VARIABLES(String, const char *)
EXPORT Status FMI(GetBinary)(VARIABLES, size_t *sizes, const uint8_t **out, size_t count) { return none(m, n); }
EXPORT Status FMI(SetBinary)(VARIABLES, const size_t *sizes, const uint8_t *const *in, size_t count) { return none(m, n); }
EXPORT Status FMI(GetClock)(VARIABLES, Boolean *out) { return none(m, n); }
EXPORT Status FMI(SetClock)(VARIABLES, const Boolean *in) { return none(m, n); }

#define DERIVATIVE \
    VARIABLES, const Reference *knowns, size_t known_count, const double *seed, size_t seed_count, \
    double *out, size_t count

EXPORT Status FMI(GetDirectionalDerivative)(DERIVATIVE)
{
    if (count != n || seed_count != known_count) return mismatch(m);
    return differentiate(m, references, n, knowns, known_count, seed, out);
}

/* Snapshots */

EXPORT Status FMI(GetFMUState)(Instance *m, void **to) { return take_snapshot(m, &m->state, to); }
EXPORT Status FMI(SetFMUState)(Instance *m, void *from) { return copy_snapshot(m, from, &m->state, sizeof(State)); }
EXPORT Status FMI(FreeFMUState)(void *m, void **snapshot) { return free_snapshot(snapshot); }
EXPORT Status FMI(SerializedFMUStateSize)(void *m, void *of, size_t *n) { *n = sizeof(State); return FMI_OK; }
EXPORT Status FMI(SerializeFMUState)(void *m, void *from, uint8_t *to, size_t n) { return copy_snapshot(m, from, to, n); }
EXPORT Status FMI(DeserializeFMUState)(void *m, const uint8_t *from, size_t n, void **to) { return deserialize(m, from, n, to); }

/* Model exchange */

EXPORT Status FMI(EnterEventMode)(void *m) { return allow(m, MODEL_EXCHANGE, RUNNING); }
EXPORT Status FMI(EnterContinuousTimeMode)(void *m) { return allow(m, MODEL_EXCHANGE, RUNNING); }

EXPORT Status FMI(UpdateDiscreteStates)(void *m, Boolean *iterate, Boolean *terminate,
                                        Boolean *nominals_changed, Boolean *states_changed,
                                        Boolean *has_next_event, double *next_event)
{
    *iterate = *nominals_changed = 0;
    return handle_event(m, states_changed, terminate, has_next_event, next_event);
}

EXPORT Status FMI(CompletedIntegratorStep)(void *m, Boolean is_final, Boolean *event, Boolean *terminate)
{
    return complete_step(m, event, terminate);
}

EXPORT Status FMI(SetTime)(void *m, double t) { return set_time(m, t); }
EXPORT Status FMI(SetContinuousStates)(void *m, const double *x, size_t n) { return set_states(m, x, n); }
EXPORT Status FMI(GetContinuousStates)(void *m, double *out, size_t n) { return get_group(m, STATES, NS, out, n); }
EXPORT Status FMI(GetContinuousStateDerivatives)(void *m, double *out, size_t n) { return get_rates(m, out, n); }
EXPORT Status FMI(GetEventIndicators)(void *m, double *out, size_t n) { return get_indicators(m, out, n); }
EXPORT Status FMI(GetNominalsOfContinuousStates)(void *m, double *out, size_t n) { return get_nominals(m, out, n); }
EXPORT Status FMI(GetNumberOfEventIndicators)(void *m, size_t *n) { *n = NR + NI; return FMI_OK; }
EXPORT Status FMI(GetNumberOfContinuousStates)(void *m, size_t *n) { *n = NS; return FMI_OK; }

/* Co-simulation */

EXPORT Status FMI(DoStep)(Instance *m, double from, double length, Boolean is_final, Boolean *event,
                          Boolean *terminate, Boolean *is_early, double *reached)
{
    const Status status = do_step(m, from, length);
    *event = 0;
    *is_early = m->may_return_early && m->state.has_ended && m->state.t < from + length;
    *terminate = m->state.has_ended;
    *reached = m->state.t;
    return status;
}

#define UNSUPPORTED(name, ...) EXPORT Status FMI(name)(__VA_ARGS__) { return unsupported(m, "fmi3" #name); }
UNSUPPORTED(GetNumberOfVariableDependencies, void *m, Reference of, size_t *n)
UNSUPPORTED(GetVariableDependencies, void *m, Reference of, size_t *elements, Reference *knowns,
            size_t *known_elements, int *kinds, size_t n)
UNSUPPORTED(GetAdjointDerivative, DERIVATIVE)
UNSUPPORTED(EnterStepMode, void *m)
UNSUPPORTED(EnterConfigurationMode, void *m)
UNSUPPORTED(ExitConfigurationMode, void *m)
UNSUPPORTED(GetIntervalDecimal, VARIABLES, double *intervals, int *qualifiers)
UNSUPPORTED(GetIntervalFraction, VARIABLES, uint64_t *counters, uint64_t *resolutions, int *qualifiers)
UNSUPPORTED(GetShiftDecimal, VARIABLES, double *shifts)
UNSUPPORTED(GetShiftFraction, VARIABLES, uint64_t *counters, uint64_t *resolutions)
UNSUPPORTED(SetIntervalDecimal, VARIABLES, const double *intervals)
UNSUPPORTED(SetIntervalFraction, VARIABLES, const uint64_t *counters, const uint64_t *resolutions)
UNSUPPORTED(SetShiftDecimal, VARIABLES, const double *shifts)
UNSUPPORTED(SetShiftFraction, VARIABLES, const uint64_t *counters, const uint64_t *resolutions)
UNSUPPORTED(EvaluateDiscreteStates, void *m)
UNSUPPORTED(GetOutputDerivatives, VARIABLES, const int32_t *orders, double *out, size_t count)
UNSUPPORTED(ActivateModelPartition, void *m, Reference clock, double t)

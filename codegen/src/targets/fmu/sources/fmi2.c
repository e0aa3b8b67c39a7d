/* The functions of FMI 2.0. For a shared library, whose functions have no prefix, define
 * FMI2_OVERRIDE_FUNCTION_PREFIX. */

#include <stddef.h>

typedef int Boolean;
typedef void (*Logger)(void *environment, const char *instance, int status, const char *category,
                       const char *format, ...);

typedef struct {
    Logger logger;
    void *(*allocate)(size_t count, size_t size);
    void (*release)(void *memory);
    void (*step_finished)(void *environment, int status);
    void *environment;
} Callbacks;

typedef struct {
    Boolean iterate, terminate, nominals_changed, states_changed, has_next_event;
    double next_event;
} EventInfo;

enum { LAST_SUCCESSFUL_TIME = 2, HAS_TERMINATED = 3 };

#include "instance.h"

#if defined FMI2_OVERRIDE_FUNCTION_PREFIX && defined FMI2_ACTUAL_FUNCTION_PREFIX
#define PREFIX FMI2_ACTUAL_FUNCTION_PREFIX
#elif defined FMI2_OVERRIDE_FUNCTION_PREFIX
#define PREFIX
#elif defined FMI2_FUNCTION_PREFIX
#define PREFIX FMI2_FUNCTION_PREFIX
#else
#define PREFIX DEFAULT_PREFIX
#endif
#define FMI(name) JOIN(PREFIX, fmi2##name)

static void say(const Instance *m, Status status, const char *category, const char *message)
{
    m->logger(m->environment, m->name, status, category, "%s", message);
}

EXPORT const char *FMI(GetTypesPlatform)(void) { return "default"; }
EXPORT const char *FMI(GetVersion)(void) { return "2.0"; }

EXPORT void *FMI(Instantiate)(const char *name, int kind, const char *token, const char *resources,
                              const Callbacks *callbacks, Boolean visible, Boolean logging)
{
    if (!callbacks) return NULL;
    Instance *m = instantiate(kind == 0 ? MODEL_EXCHANGE : CO_SIMULATION, name, token, NULL, logging,
                              callbacks->logger, callbacks->environment);
    if (m) m->step_finished = callbacks->step_finished;
    return m;
}

EXPORT void FMI(FreeInstance)(void *m) { free(m); }
EXPORT Status FMI(SetDebugLogging)(void *m, Boolean on, size_t n, const char *const *kinds) { return set_logging(m, on, n, kinds); }

EXPORT Status FMI(SetupExperiment)(void *m, Boolean has_tolerance, double tolerance, double start,
                                   Boolean has_stop, double stop)
{
    return set_experiment(m, has_tolerance, tolerance, start, has_stop, stop);
}

EXPORT Status FMI(EnterInitializationMode)(void *m) { return change_mode(m, INSTANTIATED, INITIALIZING); }
EXPORT Status FMI(ExitInitializationMode)(void *m) { return begin(m); }
EXPORT Status FMI(Terminate)(void *m) { return change_mode(m, RUNNING, TERMINATED); }
EXPORT Status FMI(Reset)(Instance *m) { reset(&m->state); return FMI_OK; }

/* Variables */

#define VARIABLES void *m, const Reference *references, size_t n
EXPORT Status FMI(GetReal)(VARIABLES, double *out) { return get_reals(m, references, n, out); }
EXPORT Status FMI(SetReal)(VARIABLES, const double *in) { return set_reals(m, references, n, in); }
EXPORT Status FMI(GetBoolean)(VARIABLES, Boolean *out) { return get_booleans(m, references, n, out); }
EXPORT Status FMI(SetBoolean)(VARIABLES, const Boolean *in) { return set_booleans(m, references, n, in); }
EXPORT Status FMI(GetInteger)(VARIABLES, int *out) { return none(m, n); }
EXPORT Status FMI(SetInteger)(VARIABLES, const int *in) { return none(m, n); }
EXPORT Status FMI(GetString)(VARIABLES, const char **out) { return none(m, n); }
EXPORT Status FMI(SetString)(VARIABLES, const char *const *in) { return none(m, n); }

EXPORT Status FMI(GetDirectionalDerivative)(VARIABLES, const Reference *knowns, size_t known_count,
                                            const double *seed, double *out)
{
    return differentiate(m, references, n, knowns, known_count, seed, out);
}

/* Snapshots */

EXPORT Status FMI(GetFMUstate)(Instance *m, void **to) { return take_snapshot(m, &m->state, to); }
EXPORT Status FMI(SetFMUstate)(Instance *m, void *from) { return copy_snapshot(m, from, &m->state, sizeof(State)); }
EXPORT Status FMI(FreeFMUstate)(void *m, void **snapshot) { return free_snapshot(snapshot); }
EXPORT Status FMI(SerializedFMUstateSize)(void *m, void *of, size_t *n) { *n = sizeof(State); return FMI_OK; }
EXPORT Status FMI(SerializeFMUstate)(void *m, void *from, char *to, size_t n) { return copy_snapshot(m, from, to, n); }
EXPORT Status FMI(DeSerializeFMUstate)(void *m, const char *from, size_t n, void **to) { return deserialize(m, from, n, to); }

/* Model exchange */

EXPORT Status FMI(EnterEventMode)(void *m) { return allow(m, MODEL_EXCHANGE, RUNNING); }
EXPORT Status FMI(EnterContinuousTimeMode)(void *m) { return allow(m, MODEL_EXCHANGE, RUNNING); }

EXPORT Status FMI(NewDiscreteStates)(void *m, EventInfo *info)
{
    memset(info, 0, sizeof *info);
    return handle_event(m, &info->states_changed, &info->terminate, &info->has_next_event, &info->next_event);
}

EXPORT Status FMI(CompletedIntegratorStep)(void *m, Boolean is_final, Boolean *event, Boolean *terminate)
{
    return complete_step(m, event, terminate);
}

EXPORT Status FMI(SetTime)(void *m, double t) { return set_time(m, t); }
EXPORT Status FMI(SetContinuousStates)(void *m, const double *x, size_t n) { return set_states(m, x, n); }
EXPORT Status FMI(GetContinuousStates)(void *m, double *out, size_t n) { return get_group(m, STATES, NS, out, n); }
EXPORT Status FMI(GetDerivatives)(void *m, double *out, size_t n) { return get_rates(m, out, n); }
EXPORT Status FMI(GetEventIndicators)(void *m, double *out, size_t n) { return get_indicators(m, out, n); }
EXPORT Status FMI(GetNominalsOfContinuousStates)(void *m, double *out, size_t n) { return get_nominals(m, out, n); }

/* Co-simulation */

EXPORT Status FMI(DoStep)(Instance *m, double from, double length, Boolean is_final)
{
    Status status = do_step(m, from, length);
    if (status == FMI_OK && m->state.has_ended) status = FMI_DISCARD;
    if (m->step_finished) m->step_finished(m->environment, status);
    return status;
}

EXPORT Status FMI(GetRealStatus)(Instance *m, int kind, double *out)
{
    *out = m->state.t;
    return kind == LAST_SUCCESSFUL_TIME ? FMI_OK : FMI_DISCARD;
}

EXPORT Status FMI(GetBooleanStatus)(Instance *m, int kind, Boolean *out)
{
    *out = m->state.has_ended;
    return kind == HAS_TERMINATED ? FMI_OK : FMI_DISCARD;
}

EXPORT Status FMI(GetStatus)(void *m, int kind, Status *out) { return FMI_DISCARD; }
EXPORT Status FMI(GetIntegerStatus)(void *m, int kind, int *out) { return FMI_DISCARD; }
EXPORT Status FMI(GetStringStatus)(void *m, int kind, const char **out) { return FMI_DISCARD; }

#define UNSUPPORTED(name, ...) EXPORT Status FMI(name)(__VA_ARGS__) { return unsupported(m, "fmi2" #name); }
UNSUPPORTED(SetRealInputDerivatives, VARIABLES, const int *orders, const double *in)
UNSUPPORTED(GetRealOutputDerivatives, VARIABLES, const int *orders, double *out)
UNSUPPORTED(CancelStep, void *m)

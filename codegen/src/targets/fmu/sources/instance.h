/* What FMI 2 and FMI 3 have in common. Each of them defines Logger and say. */

#include "state.h"
#include "pulses.h"
#include "windows.h"
#include "stepper.h"
#include "nominals.h"

typedef enum { MODEL_EXCHANGE = 1, CO_SIMULATION = 2, EITHER = 3 } Interface;

/* A message's status decides its category. */
enum { CATEGORIES = FMI_ERROR + 1 };
static const char *const CATEGORY_NAMES[CATEGORIES] = {
    "logEvents", "logStatusWarning", "logStatusDiscard", "logStatusError",
};

typedef struct {
    State state;
    /* The Jacobians of rhs by x and by u, that of the inputs by x, and the state that they are for. */
    double by_state[NX * NX], by_inputs[NX * NU + 1], feedback[NU * NX + 1];
    State linearized;
    double by_parameters[NX * NP + 1];
    Interface kind;
    int may_return_early, logs[CATEGORIES];
    Logger logger;
    /* Only FMI 2 has this callback. */
    void (*step_finished)(void *environment, int status);
    void *environment;
    char name[];
} Instance;

static const char NO_RATES[] = "the derivatives are not finite: the system is singular here, or a value is NaN";

static void say(const Instance *m, Status status, const char *category, const char *message);

static Status report(const Instance *m, Status status, const char *what, const char *detail)
{
    char text[1024], escaped[2 * sizeof text], *to = escaped;
    if (!m->logger || !m->logs[status]) return status;
    snprintf(text, sizeof text, "At t = %.9g: %s%s", m->state.t, what, detail);
    /* A single # would begin a reference to a variable. */
    for (const char *from = text; *from; from++) {
        if (*from == '#') *to++ = '#';
        *to++ = *from;
    }
    *to = 0;
    say(m, status, CATEGORY_NAMES[status], escaped);
    return status;
}

static Status refuse(const Instance *m, const char *why)
{
    return report(m, FMI_ERROR, why, "");
}

static Status unsupported(const Instance *m, const char *function)
{
    return report(m, FMI_ERROR, "this FMU does not support ", function);
}

/* For the types of which the FMU has no variables. */
static Status none(const Instance *m, size_t count)
{
    return count == 0 ? FMI_OK : refuse(m, "there is no variable of that type");
}

/* Whether a function that is for these interfaces and modes must be refused, which is then logged. */
static int is_barred(const Instance *m, Interface kinds, int modes)
{
    const char *why = NULL;
    if (!(m->kind & kinds)) {
        why = kinds == CO_SIMULATION ? "that call is for co-simulation" : "that call is for model exchange";
    } else if (!(m->state.mode & modes)) {
        why = m->state.mode == TERMINATED ? "the FMU is terminated"
              : (int)m->state.mode > modes ? "it is too late for that call: reset the FMU first"
                                           : "the FMU is not initialized";
    }
    if (why) refuse(m, why);
    return why != NULL;
}

/* For a call that has nothing to do but to be allowed. */
static Status allow(const Instance *m, Interface kinds, int modes)
{
    return is_barred(m, kinds, modes) ? FMI_ERROR : FMI_OK;
}

static Status change_mode(Instance *m, Mode from, Mode to)
{
    if (is_barred(m, EITHER, from)) return FMI_ERROR;
    m->state.mode = to;
    return FMI_OK;
}

/* No names mean all categories. */
static Status set_logging(Instance *m, int is_on, size_t count, const char *const *names)
{
    for (int category = 0; category < CATEGORIES && count == 0; category++) m->logs[category] = is_on;
    for (size_t i = 0; i < count; i++) {
        int category = 0;
        while (category < CATEGORIES && strcmp(names[i], CATEGORY_NAMES[category]) != 0) category++;
        if (category == CATEGORIES) return report(m, FMI_ERROR, "there is no log category ", names[i]);
        m->logs[category] = is_on;
    }
    return FMI_OK;
}

/* `objection` is why the importer cannot have what it asks for, or NULL. That is logged in any case. */
static Instance *instantiate(Interface kind, const char *name, const char *token, const char *objection,
                             int is_logging, Logger logger, void *environment)
{
    if (!name) name = "";
    Instance *m = calloc(1, sizeof *m + strlen(name) + 1);
    if (!m) return NULL;
    reset(&m->state);
    m->kind = kind;
    m->logger = logger;
    m->environment = environment;
    strcpy(m->name, name);
    if (!token || strcmp(token, TOKEN) != 0) objection = "the model description belongs to another FMU";
    set_logging(m, is_logging || objection, 0, NULL);
    if (!objection) return m;
    refuse(m, objection);
    free(m);
    return NULL;
}

static Status set_experiment(Instance *m, int has_tolerance, double tolerance, double start,
                             int has_stop, double stop)
{
    if (is_barred(m, EITHER, INSTANTIATED)) return FMI_ERROR;
    if (has_tolerance && !(tolerance > 0)) return refuse(m, "the tolerance must be positive");
    if (has_tolerance) m->state.tolerance = fmax(tolerance, 1e-14);
    m->state.stop = has_stop ? stop : INFINITY;
    assign(&m->state, TIME, start);
    return FMI_OK;
}

static Status begin(Instance *m)
{
    State *s = &m->state;
    double parameters[NP + 1] = {0};
    if (is_barred(m, EITHER, INITIALIZING)) return FMI_ERROR;
    refresh(s);
    MODEL(parameters)(&s->model, parameters);
    for (int i = 0; i < NP; i++) {
        if (isnan(parameters[i])) {
            return report(m, FMI_ERROR, "this parameter has no value: ", MODEL(parameter_names)[i]);
        }
    }
    for (int i = 0; i < NX; i++) {
        if (isnan(s->x[i])) {
            return refuse(m, CONSTRAINED ? "no start with the given values obeys the constraints"
                                         : "the start is NaN");
        }
    }
    if (s->start_fault >= 0) return refuse(m, fault_text(s->start_fault));
    s->mode = RUNNING;
    if (m->kind == MODEL_EXCHANGE) measure_nominals(s);
    return FMI_OK;
}

static Status get_reals(Instance *m, const Reference *references, size_t count, double *out)
{
    double values[REALS];
    evaluate(&m->state, references, count, values);
    for (size_t i = 0; i < count; i++) {
        if (references[i] >= REALS) return refuse(m, "there is no such real variable");
        out[i] = values[references[i]];
    }
    return FMI_OK;
}

/* Whether it is, to 15 digits, the declared start of a value that the model works out. */
static int is_stand_in(const State *s, Reference reference, double value)
{
    return fabs(value / STAND_INS[reference] - 1) < 1e-14 && !(reference >= STATES && has_begun(s));
}

static Status set_reals(Instance *m, const Reference *references, size_t count, const double *values)
{
    if (is_barred(m, EITHER, INSTANTIATED | INITIALIZING | RUNNING)) return FMI_ERROR;
    for (size_t i = 0; i < count; i++) {
        if (!is_within(references[i], PARAMETERS, RATES)) {
            return refuse(m, "only parameters, inputs and states can be set");
        }
    }
    for (size_t i = 0; i < count; i++) {
        assign(&m->state, references[i], is_stand_in(&m->state, references[i], values[i]) ? NAN : values[i]);
    }
    return FMI_OK;
}

static Status get_booleans(Instance *m, const Reference *references, size_t count, Boolean *out)
{
    for (size_t i = 0; i < count; i++) {
        if (references[i] != KEEP_GOING) return refuse(m, "there is no such Boolean variable");
        out[i] = m->state.keep_going;
    }
    return FMI_OK;
}

static Status set_booleans(Instance *m, const Reference *references, size_t count, const Boolean *values)
{
    if (is_barred(m, EITHER, INSTANTIATED | INITIALIZING | RUNNING)) return FMI_ERROR;
    for (size_t i = 0; i < count; i++) {
        if (references[i] != KEEP_GOING) return refuse(m, "there is no such Boolean variable");
        m->state.keep_going = values[i] != 0;
    }
    return FMI_OK;
}

/* Gets the `length` variables from `first` on, for which the importer has `count` places. */
static Status get_group(Instance *m, Reference first, size_t length, double *out, size_t count)
{
    double values[REALS];
    if (count != length) return refuse(m, "the array has the wrong length");
    evaluate(&m->state, &first, length > 0, values);
    for (size_t i = 0; i < length; i++) out[i] = values[first + i];
    return FMI_OK;
}

/* After a discard, the importer's solver may try a shorter step. */
static Status get_rates(Instance *m, double *out, size_t count)
{
    const Status status = get_group(m, RATES, NS, out, count);
    if (status != FMI_OK || is_finite(out, count)) return status;
    return report(m, FMI_DISCARD, NO_RATES, "");
}

/* Solvers look for a change of sign, so 0 and NaN are put on the side to which they belong. */
static Status get_indicators(Instance *m, double *out, size_t count)
{
    const Status status = get_group(m, MARGINS, NR + NI, out, count);
    for (int i = 0; i < NR + NI && status == FMI_OK; i++) {
        if (out[i] == 0) out[i] = i < NR && !IS_STRICT[i] ? 1e-100 : -1e-100;
        if (isnan(out[i])) out[i] = -1;
    }
    return status;
}

static Status set_time(Instance *m, double t)
{
    if (is_barred(m, MODEL_EXCHANGE, INSTANTIATED | INITIALIZING | RUNNING)) return FMI_ERROR;
    assign(&m->state, TIME, t);
    return FMI_OK;
}

static Status set_states(Instance *m, const double *x, size_t count)
{
    if (is_barred(m, MODEL_EXCHANGE, INSTANTIATED | INITIALIZING | RUNNING)) return FMI_ERROR;
    if (count != NS) return refuse(m, "the array has the wrong length");
    /* A solver's rounding must not move what only events set. */
    for (int i = 0; i < NS; i++) {
        if (!(IS_HELD[i] && has_begun(&m->state))) assign(&m->state, STATES + i, x[i]);
    }
    return FMI_OK;
}

static Status get_nominals(Instance *m, double *out, size_t count)
{
    State *s = &m->state;
    if (count != NS) return refuse(m, "the array has the wrong length");
    if (s->mode == INITIALIZING) {
        refresh(s);
        measure_nominals(s);
    }
    memcpy(out, s->nominals, NS * sizeof *out);
    return FMI_OK;
}

/* Ends the run if a requirement fails, and says so. A message may be no graver than the call's status. */
static int ends(Instance *m)
{
    const int failed = failure(&m->state, m->state.t, m->state.x);
    if (failed >= 0) report(m, FMI_OK, "the run ends, as this requirement fails: ", FAILURES[failed]);
    return m->state.has_ended = failed >= 0;
}

static Status move_to(Instance *m, const double *projected)
{
    if (isnan(projected[0])) return refuse(m, "the state cannot be brought back onto the constraints");
    memcpy(m->state.x, projected, sizeof m->state.x);
    return FMI_OK;
}

static Status complete_step(Instance *m, Boolean *needs_event, Boolean *terminate)
{
    State *s = &m->state;
    double projected[NX], rates[NX];
    if (is_barred(m, MODEL_EXCHANGE, RUNNING)) return FMI_ERROR;
    refresh(s);
    *terminate = 0;
    if (!is_finite(s->x, NX)) return refuse(m, "the state is not finite");
    /* A requirement that has just failed is left to its indicator: PyFMI cannot end at a step event. */
    const int fails = failure(s, s->t, s->x) >= 0;
    *needs_event = fails ? s->has_failed : (CONSTRAINED && has_drifted(s, projected)) || halts(s, s->t, s->x);
    s->has_failed = fails;
    if (fails || *needs_event) return FMI_OK;
    call(s, s->t, s->x, rates, MODEL(rhs));
    return is_finite(rates, NX) ? FMI_OK : refuse(m, NO_RATES);
}

static Status handle_event(Instance *m, Boolean *has_moved, Boolean *terminate, Boolean *has_next, double *next)
{
    State *s = &m->state;
    double before[NX], projected[NX];
    if (is_barred(m, MODEL_EXCHANGE, RUNNING)) return FMI_ERROR;
    refresh(s);
    memcpy(before, s->x, sizeof before);
    const int fault = transition(s);
    if (fault >= 0) return refuse(m, fault_text(fault));
    *next = fmin(next_tick(s), next_stop(s));
    *has_next = isfinite(*next) != 0;
    if (!*has_next) *next = 0;
    if (CONSTRAINED && has_drifted(s, projected) && move_to(m, projected) != FMI_OK) return FMI_ERROR;
    /* An importer may repeat the event for as long as it is told that a state has moved. */
    *has_moved = 0;
    for (int i = 0; i < NS; i++) *has_moved |= s->x[i] != before[i];
    *terminate = ends(m);
    return FMI_OK;
}

static Status do_step(Instance *m, double from, double length)
{
    State *s = &m->state;
    double projected[NX];
    /* Importers add up their times in many ways, but a step that is repeated or left out must show. */
    const double slack = 1e-9 * fabs(from) + fmin(1e-6 * (fabs(from) + length), length / 2);
    if (is_barred(m, CO_SIMULATION, RUNNING)) return FMI_ERROR;
    if (!(length >= 0 && isfinite(from + length))) return refuse(m, "a step must go forwards, and end");
    if (fabs(from - s->t) > slack) return refuse(m, "a step must begin where the last one ended");
    if (from + length > s->stop + slack) return refuse(m, "the step goes past the stop time");
    refresh(s);
    s->t = from;
    /* A parameter or an input that was set may have moved the constraints. */
    if (CONSTRAINED) {
        call(s, s->t, s->x, projected, MODEL(projection));
        if (move_to(m, projected) != FMI_OK) return FMI_ERROR;
    }
    const char *fault = advance(s, from + length, MAX_STEPS);
    if (fault) return report(m, FMI_ERROR, "the integration broke down; ", fault);
    ends(m);
    return FMI_OK;
}

#include "derivatives.h"

/* Copies a State to `*snapshot`, which is allocated if it is NULL. */
static Status take_snapshot(const Instance *m, const void *state, void **snapshot)
{
    if (!*snapshot) *snapshot = malloc(sizeof(State));
    if (!*snapshot) return refuse(m, "there is not enough memory");
    memcpy(*snapshot, state, sizeof(State));
    return FMI_OK;
}

/* `*snapshot` is only written: it may hold anything. */
static Status deserialize(const Instance *m, const void *bytes, size_t size, void **snapshot)
{
    *snapshot = NULL;
    if (size != sizeof(State) || memcmp(bytes, TOKEN, sizeof TOKEN) != 0) {
        return refuse(m, "that is no state of this FMU");
    }
    return take_snapshot(m, bytes, snapshot);
}

static Status copy_snapshot(const Instance *m, const void *snapshot, void *to, size_t size)
{
    if (!snapshot || size < sizeof(State)) return refuse(m, "the state is missing, or does not fit");
    memcpy(to, snapshot, sizeof(State));
    return FMI_OK;
}

static Status free_snapshot(void **snapshot)
{
    if (snapshot) {
        free(*snapshot);
        *snapshot = NULL;
    }
    return FMI_OK;
}

/* The standard fixes the arguments of the functions that follow, used or not. */
#if defined __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

/* An instance's values, and the variables through which an importer sees them. */

#include "config.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined _WIN32 || defined __CYGWIN__
#define EXPORT __declspec(dllexport)
#elif defined __GNUC__
#define EXPORT __attribute__((visibility("default")))
#else
#define EXPORT
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

typedef enum { FMI_OK, FMI_WARNING, FMI_DISCARD, FMI_ERROR } Status;
typedef uint32_t Reference;

/* The first value reference of each group of variables, in the order of the model description. */
enum {
    TIME,
    PARAMETERS,
    INPUTS = PARAMETERS + NP,
    STATES = INPUTS + NU,
    RATES = STATES + NS,
    OUTPUTS = RATES + NS,
    MULTIPLIERS = OUTPUTS + NY,
    ENERGIES = MULTIPLIERS + NC,
    ENERGY = ENERGIES + NE,
    MARGINS,
    GUARDS = MARGINS + NR,
    REALS = GUARDS + NI,
    KEEP_GOING = REALS
};

/* The states of the standard's state machine, as bits. RUNNING is its step, event and continuous-time modes. */
typedef enum { INSTANTIATED = 1, INITIALIZING = 2, RUNNING = 4, TERMINATED = 8 } Mode;

/* It holds no pointer, so a copy is a snapshot. Arrays have a spare entry, since none may be empty. */
typedef struct {
    char token[sizeof TOKEN];
    Mode mode;
    double t, x[NX];
    double p[NP + 1], u[NU + 1];
    /* The starts that were set, and NaN for the others. */
    double given[NX];
    double nominals[NX];
    double tolerance, step, stop;
    MODEL(model) model;
    /* For each input, whether it is still what the model states. */
    int follows[NU + 1];
    /* What keeps a run from starting, or -1. */
    int start_fault;
    /* Whether a requirement failed at the end of the importer's last step. */
    int has_failed;
    int keep_going, has_ended, needs_setup, needs_start;
} State;

static void reset(State *s)
{
    memset(s, 0, sizeof *s);
    strcpy(s->token, TOKEN);
    s->mode = INSTANTIATED;
    s->t = START_TIME;
    s->stop = INFINITY;
    s->tolerance = TOLERANCE;
    s->needs_setup = s->needs_start = 1;
    memcpy(s->p, DEFAULT_PARAMETERS, sizeof s->p);
    memcpy(s->u, DEFAULT_INPUTS, sizeof s->u);
    for (int i = 0; i < NU; i++) s->follows[i] = isnan(s->u[i]);
    for (int i = 0; i < NX; i++) {
        s->given[i] = NAN;
        s->nominals[i] = 1;
    }
}

static int has_begun(const State *s)
{
    return s->mode >= RUNNING;
}

static int any_input_follows(const State *s)
{
    for (int i = 0; i < NU; i++) {
        if (s->follows[i]) return 1;
    }
    return 0;
}

static void inputs(const State *s, double t, const double *x, double *u)
{
    if (any_input_follows(s)) MODEL(default_inputs)(&s->model, t, x, u);
    for (int i = 0; i < NU; i++) {
        if (!s->follows[i]) u[i] = s->u[i];
    }
}

/* Runs one of the model's functions of (t, x, u). */
static void call(const State *s, double t, const double *x, double *out,
                 void function(const MODEL(model) *, double, const double *, const double *, double *))
{
    double u[NU + 1] = {0};
    inputs(s, t, x, u);
    function(&s->model, t, x, u, out);
}

#include "assembly.h"
#include "events.h"

/* Catches up with what was set. Until the run begins, the state is the assembled start, after the
 * events that are due there. */
static void refresh(State *s)
{
    if (s->needs_setup) MODEL(init_from_array)(&s->model, s->p);
    if (s->needs_start && !has_begun(s)) {
        assemble(s);
        s->start_fault = transition(s);
    }
    s->needs_setup = s->needs_start = 0;
}

static int is_within(Reference reference, Reference first, Reference end)
{
    return first <= reference && reference < end;
}

static int any_within(const Reference *references, size_t count, Reference first, Reference end)
{
    for (size_t i = 0; i < count; i++) {
        if (is_within(references[i], first, end)) return 1;
    }
    return 0;
}

/* Computes the wanted entries of `values`, which has one for each real variable. */
static void evaluate(State *s, const Reference *wanted, size_t count, double *values)
{
    const MODEL(model) *model = &s->model;
    double u[NU + 1] = {0}, rates[NX], guards[NG + 1];
    refresh(s);
    inputs(s, s->t, s->x, u);
    values[TIME] = s->t;
    memcpy(values + INPUTS, u, NU * sizeof *u);
    memcpy(values + STATES, s->x, NS * sizeof *s->x);
#define WANTS(first, end) any_within(wanted, count, first, end)
    if (WANTS(PARAMETERS, INPUTS)) MODEL(parameters)(model, values + PARAMETERS);
    if (WANTS(RATES, OUTPUTS)) {
        MODEL(rhs)(model, s->t, s->x, u, rates);
        memcpy(values + RATES, rates, NS * sizeof *rates);
    }
    if (WANTS(OUTPUTS, MULTIPLIERS)) MODEL(outputs)(model, s->t, s->x, u, values + OUTPUTS);
    if (WANTS(MULTIPLIERS, ENERGIES)) MODEL(multipliers)(model, s->t, s->x, u, values + MULTIPLIERS);
    if (WANTS(ENERGIES, ENERGY)) MODEL(energies)(model, s->t, s->x, u, values + ENERGIES);
    if (WANTS(ENERGY, MARGINS)) values[ENERGY] = MODEL(energy)(model, s->t, s->x, u);
    if (WANTS(MARGINS, REALS)) {
        MODEL(margins)(model, s->t, s->x, u, values + MARGINS);
        is_due(s, s->t, s->x, guards);
        for (int i = 0; i < NI; i++) values[GUARDS + i] = guards[i];
    }
#undef WANTS
}

/* Sets the time, a parameter, an input or a state. */
static void assign(State *s, Reference reference, double value)
{
    s->needs_start = !has_begun(s);
    if (reference == TIME) {
        s->t = value;
    } else if (is_within(reference, PARAMETERS, INPUTS)) {
        s->p[reference - PARAMETERS] = value;
        s->needs_setup = 1;
    } else if (is_within(reference, INPUTS, STATES)) {
        s->u[reference - INPUTS] = value;
        if (!isnan(value)) s->follows[reference - INPUTS] = 0;
    } else {
        (has_begun(s) ? s->x : s->given)[reference - STATES] = value;
    }
}

static int is_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) return 0;
    }
    return 1;
}

/* The first requirement that fails at (t, x) and so ends the run, or -1. */
static int failure(const State *s, double t, const double *x)
{
    double margins[NR + 1] = {0};
    if (NR == 0 || s->keep_going) return -1;
    call(s, t, x, margins, MODEL(margins));
    for (int i = 0; i < NR; i++) {
        if (!(IS_STRICT[i] ? margins[i] > 0 : margins[i] >= 0)) return i;
    }
    return -1;
}

/* How large a change of the state is, where 1 is what the tolerance allows. NaN stays NaN. */
static double size_of_change(const State *s, const double *change)
{
    double largest = 0;
    for (int i = 0; i < NX; i++) {
        const double size = fabs(change[i]) / (s->tolerance * (s->nominals[i] + fabs(s->x[i])));
        if (size > largest || isnan(size)) largest = size;
    }
    return largest;
}

/* Writes the state, projected onto the constraints, and tells whether it has drifted far from them.
 * A state that cannot be projected has, and gives NaN. */
static int has_drifted(const State *s, double *projected)
{
    double change[NX];
    call(s, s->t, s->x, projected, MODEL(projection));
    for (int i = 0; i < NX; i++) change[i] = projected[i] - s->x[i];
    return !(size_of_change(s, change) <= 10);
}

/*
 * The nominal values of the states. An importer's solver takes its absolute tolerance from them, and
 * with nominals of 1 it would see nothing of a motion of nanometres. A model does not state its scale,
 * so a short trial run measures it.
 */

enum { TRIAL_STEPS = 200 };

/* A state that gets as large as this has the nominal 1. */
static const double ORDINARY_SIZE = 0.01;

/* One that stays below this is taken to be at rest. */
static const double NEGLIGIBLE_SIZE = 1e-30;

/* A nominal is at least this many times the state's rounding, lest a solver try to follow that. */
static const double ABOVE_ROUNDING = 1e12;

static void measure_nominals(State *s)
{
    State trial = *s;
    /* The largest sizes in the first half of the trial and in all of it, and the rounding that adds up. */
    double early[NX] = {0}, peaks[NX] = {0}, rounding[NX] = {0}, noise[NX];
    const char *fault = TOO_MANY_STEPS;
    trial.tolerance = 1e-6;
    for (int i = 0; i < NX; i++) peaks[i] = fabs(s->x[i]);
    for (int step = 0; step < TRIAL_STEPS && fault == TOO_MANY_STEPS; step++) {
        const double before = trial.t;
        fault = advance(&trial, fmin(s->stop, s->t + 1e9), 1);
        MODEL(rounding)(&s->model, trial.t, trial.x, noise);
        for (int i = 0; i < NX; i++) {
            rounding[i] += (trial.t - before) * (fabs(noise[i]) + (i < PAIRS ? rounding[PAIRS + i] : 0));
            peaks[i] = fmax(peaks[i], fabs(trial.x[i]));
            if (2 * step < TRIAL_STEPS) early[i] = peaks[i];
        }
    }
    for (int i = 0; i < NX; i++) {
        const double size = peaks[i] + ABOVE_ROUNDING * rounding[i];
        const int still_grows = fault == TOO_MANY_STEPS && peaks[i] > 3 * early[i];
        s->nominals[i] = size < ORDINARY_SIZE && peaks[i] > NEGLIGIBLE_SIZE && !still_grows ? size : 1;
    }
}

/*
 * The integrator for co-simulation: the embedded Runge-Kutta pair of orders 5 and 4 by Dormand and
 * Prince (1980), with a projection onto the constraints after each step.
 */

enum { STAGES = 7, MAX_STEPS = 10000000 };

static const char TOO_MANY_STEPS[] = "it takes too many steps: the model is stiff, or it chatters";

/* An error that counts in no unit. The tail of a pulse passes through numbers that have too few digits
 * for any relative tolerance. */
static const double NEGLIGIBLE_ERROR = 1e-60;

static const double NODES[STAGES] = {0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1};

/* The last stage is taken at the new state. */
static const double WEIGHTS[STAGES][STAGES] = {
    {0},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {44.0 / 45, -56.0 / 15, 32.0 / 9},
    {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
    {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
    {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
};

static const double ERROR_WEIGHTS[STAGES] = {
    71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40,
};

/* How large the error of a step of h is, where 1 is what the tolerance allows. NaN stays NaN. Each entry
 * counts against its own size, so that no unit is too small, and is allowed what rounding does anyway. */
static double size_of_error(const State *s, double h, const double *next, const double *error)
{
    double noise[NX], largest = size_of_change(s, error);
    MODEL(rounding)(&s->model, s->t, s->x, noise);
    for (int i = 0; i < NX; i++) {
        const double rounding = fabs(noise[i]) + (i < PAIRS ? h * fabs(noise[PAIRS + i]) : 0);
        const double allowed =
            s->tolerance * (fabs(s->x[i]) + fabs(next[i])) + 256 * h * rounding + NEGLIGIBLE_ERROR;
        /* A motion that begins from 0 may have the same relative error however short the step. */
        const int begins = s->x[i] == 0 && h < 1e-12 * (1 + fabs(s->t));
        if (!begins && fabs(error[i]) > largest * allowed) largest = fabs(error[i]) / allowed;
    }
    return largest;
}

/* Writes the state after a step of h, and gives the size of its error. */
static double attempt(const State *s, double h, double *next)
{
    double rates[STAGES][NX], error[NX] = {0};
    for (int stage = 0; stage < STAGES; stage++) {
        for (int i = 0; i < NX; i++) {
            double rate = 0;
            for (int j = 0; j < stage; j++) rate += WEIGHTS[stage][j] * rates[j][i];
            next[i] = s->x[i] + h * rate;
        }
        call(s, s->t + NODES[stage] * h, next, rates[stage], MODEL(rhs));
        for (int i = 0; i < NX; i++) error[i] += h * ERROR_WEIGHTS[stage] * rates[stage][i];
    }
    const double size = size_of_error(s, h, next, error);
    if (CONSTRAINED && size <= 1) {
        double drifted[NX];
        memcpy(drifted, next, sizeof drifted);
        call(s, s->t + h, drifted, next, MODEL(projection));
    }
    return isnan(next[0]) ? NAN : size;
}

/* Whether a requirement fails, or a guard is passed. Steps end at periodic events anyway. */
static int halts(const State *s, double t, const double *x)
{
    double guards[NG + 1];
    is_due(s, t, x, guards);
    for (int i = 0; i < NI; i++) {
        if (!(guards[i] > 0)) return 1;
    }
    return failure(s, t, x) >= 0;
}

/* Shortens a step at whose end the run must halt, until it only just must. */
static double locate(const State *s, double h, double *next)
{
    double holds = 0;
    for (int halving = 0; halving < 55; halving++) {
        const double middle = (holds + h) / 2;
        attempt(s, middle, next);
        *(halts(s, s->t + middle, next) ? &h : &holds) = middle;
    }
    attempt(s, h, next);
    return h;
}

/* Whether a guard may have been passed within a step of h, and not at its end. */
static int may_hide_event(const State *s, double h, const double *next)
{
    double left[NG + 1], middle[NG + 1], right[NG + 1], halfway[NX];
    attempt(s, h / 2, halfway);
    is_due(s, s->t, s->x, left);
    is_due(s, s->t + h / 2, halfway, middle);
    is_due(s, s->t + h, next, right);
    for (int i = 0; i < NG; i++) {
        if (right[i] > 0 && may_dip(left[i], middle[i], right[i])) return 1;
    }
    return 0;
}

/* Moves on to `end`, or to where a requirement fails. Gives why it could not, or NULL. */
static const char *advance(State *s, double end, int max_steps)
{
    /* A time inside a window, at which the next step must end. */
    double cut = INFINITY;
    /* A long first step could miss a periodic force altogether. */
    if (s->step == 0) s->step = 1e-6;
    for (int steps = 0, halvings = 0;;) {
        double next[NX], guards[NG + 1];
        const int fault = is_due(s, s->t, s->x, guards) ? transition(s) : -1;
        if (fault >= 0) return fault_text(fault);
        if (s->t >= end || failure(s, s->t, s->x) >= 0) return NULL;
        if (steps == max_steps) return TOO_MANY_STEPS;

        /* A step ends just short of a switch in time, and the sliver across it is left out. */
        double limit = fmin(fmin(end, cut), next_tick(s));
        const double reach = fmin(limit, s->t + s->step), sliver = 1e-15 * (fabs(s->t) + fabs(reach));
        const double beyond = next_switch(s, s->t, reach, sliver);
        if (beyond - s->t <= 4 * sliver) {
            s->t = beyond;
            cut = INFINITY;
            continue;
        }
        limit = fmin(limit, beyond - 2 * sliver);
        const int is_last = s->step >= limit - s->t;
        const double h = is_last ? limit - s->t : s->step;
        if (s->t + h == s->t || s->step < 1e-30) {
            return "the step size vanished: the system is singular here, or a value is NaN";
        }

        const double error = attempt(s, h, next);
        const double factor = isnan(error) ? 0.2 : fmin(5, fmax(0.2, 0.9 * pow(error, -0.2)));
        if (!is_last || factor < 1) s->step = h * factor;
        if (!(error <= 1)) continue;

        /* A step that is short enough passes anyway, since a phase may jump or have a pole. */
        const double change = phase_change(s, s->t, h, next), shortest = 1e-13 * (fabs(s->t) + fabs(end));
        if (change > 0) s->step = fmin(s->step, fmax(shortest, h * fmax(0.01, PHASE_AIM / change)));
        if (change > 1 && h > 1.5 * shortest) continue;
        if (HYBRID && halvings < 20 && h > 1e-12 * fabs(s->t) && may_hide_event(s, h, next)) {
            s->step = h / 2;
            halvings++;
            continue;
        }

        double t = is_last ? limit : s->t + h;
        /* A step that was cut is not cut again, since a value that rests at 0 has a sign by chance. */
        cut = t == cut ? INFINITY : time_in_window(s, h, next);
        if (cut < t) continue;
        cut = INFINITY;
        if (halts(s, t, next)) t = fmin(t, s->t + locate(s, h, next));
        s->t = t;
        steps++;
        halvings = 0;
        memcpy(s->x, next, sizeof next);
    }
}

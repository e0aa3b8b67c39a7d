/*
 * What keeps a step from passing over a pulse. A phase is a value that a step may change by 1 at most. A
 * switch is a value at whose change of sign the equations take another branch.
 */

/* The change of a phase that steps aim at. */
static const double PHASE_AIM = 0.6;

/* The change of a phase after which an importer's solver is stopped. FMPy steps past a stop and then
 * interpolates, so it loses the part of a pulse that lies before the first stop inside the pulse. */
static const double PHASE_BETWEEN_STOPS = 0.3;

/* The most that a phase changes on the straight way from (t, x) to (t + h, next). */
static double phase_change(const State *s, double t, double h, const double *next)
{
    double phases[3][PHASES + 1], halfway[NX], largest = 0;
    if (PHASES == 0) return 0;
    for (int i = 0; i < NX; i++) halfway[i] = (s->x[i] + next[i]) / 2;
    call(s, t, s->x, phases[0], MODEL(phase_values));
    call(s, t + h / 2, halfway, phases[1], MODEL(phase_values));
    call(s, t + h, next, phases[2], MODEL(phase_values));
    /* NaN belongs to a branch that is not taken, and fmax passes over it. */
    for (int i = 0; i < PHASES; i++) {
        for (int k = 0; k < 3; k++) largest = fmax(largest, fabs(phases[k][i] - phases[(k + 1) % 3][i]));
    }
    return largest;
}

/* Whether a value that is positive at the ends and the middle of a step may be negative in between. */
static int may_dip(double left, double middle, double right)
{
    return fmin(middle, fmin(left, right)) < fmax(0, 2 * (left + right - 2 * middle));
}

static int side_of(double value)
{
    return (value > 0) - (value < 0);
}

/* A time at most `sliver` past the first change of a switch that depends on time alone, or infinity if
 * there is none from `from` to `to`. No phase may change by much more than 1 between those. */
static double next_switch(const State *s, double from, double to, double sliver)
{
    double left[SWITCHES + 1], middle[SWITCHES + 1], right[SWITCHES + 1];
    const double halfway = (from + to) / 2;
    int changes = 0, dips = 0;
    if (TIMED_SWITCHES == 0) return INFINITY;
    call(s, from, s->x, left, MODEL(switch_values));
    call(s, halfway, s->x, middle, MODEL(switch_values));
    call(s, to, s->x, right, MODEL(switch_values));
    for (int i = 0; i < TIMED_SWITCHES; i++) {
        const int side = side_of(left[i]);
        if (isnan(left[i]) || isnan(right[i])) continue;
        changes |= side_of(right[i]) != side;
        dips |= may_dip(side * left[i], side * middle[i], side * right[i]);
    }
    if (to - from <= sliver || !(changes || dips)) return changes ? to : INFINITY;
    const double first = next_switch(s, from, halfway, sliver);
    return isfinite(first) ? first : next_switch(s, halfway, to, sliver);
}

/* When an importer's solver should stop next so as to miss no pulse: at the next switch in time, on
 * the way into a smooth pulse, or where the search for those ends. */
static double next_stop(const State *s)
{
    /* Importers take times so close for the same. */
    double t = s->t + 1e-8 * fabs(s->t) + 1e-30, h = 1e-6, passed = 0;
    const double end = fmin(s->stop, 1e30);
    if (TIMED_SWITCHES == 0 && PHASES == 0) return INFINITY;
    for (int tries = 0; tries < 1000 && t < end && passed < PHASE_BETWEEN_STOPS; tries++) {
        const double sliver = 1e-14 * (fabs(t) + h), change = phase_change(s, t, h, s->x);
        if (change <= 1 || h <= 100 * sliver) {
            const double found = next_switch(s, t, t + h, sliver);
            if (isfinite(found)) return found;
            /* A phase that grows steadily is a wave's, whose switches are stops enough. */
            const int is_steady = fabs(2 * phase_change(s, t, h / 2, s->x) - change) < 1e-3 * change;
            if (TIMED_SWITCHES == 0 || !is_steady) passed += change;
            t += h;
        }
        h = fmax(50 * sliver, h * fmin(5, fmax(0.01, PHASE_AIM / change)));
    }
    return t < end ? t : INFINITY;
}

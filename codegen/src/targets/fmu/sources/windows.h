/*
 * What keeps a step from passing over a window in the state: a stretch in which a requirement fails, or
 * the equations take another branch, and which is over by the step's end.
 */

enum { WATCHED = NR + SWITCHES - TIMED_SWITCHES, SAMPLES_PER_STEP = 100 };

/* The margins, and then the switches that depend on the state, at a fraction of the step. */
typedef struct {
    double fraction, values[WATCHED + 1];
} Sample;

/* A step of h from `from` to `next`, with the rates and the samples at its two ends. */
typedef struct {
    const State *from;
    const double *next;
    double h, rates[2][NX];
    Sample ends[2];
    int samples_left;
} Search;

/* The state inside the step comes from Hermite's cubic. */
static Sample sample(const Search *search, double fraction)
{
    const State *s = search->from;
    const double a = 1 - fraction, b = fraction, t = s->t + b * search->h;
    double x[NX], switches[SWITCHES + 1];
    Sample found = {fraction, {0}};
    for (int i = 0; i < NX; i++) {
        const double change = search->next[i] - s->x[i];
        const double bend = a * (search->h * search->rates[0][i] - change)
                            - b * (search->h * search->rates[1][i] - change);
        x[i] = s->x[i] + b * (change + a * bend);
    }
    if (!s->keep_going) call(s, t, x, found.values, MODEL(margins));
    call(s, t, x, switches, MODEL(switch_values));
    for (int i = NR; i < WATCHED; i++) found.values[i] = switches[i - NR + TIMED_SWITCHES];
    return found;
}

static int sign_changes(const Sample *a, const Sample *b)
{
    int count = 0;
    for (int i = 0; i < WATCHED; i++) count += side_of(a->values[i]) != side_of(b->values[i]);
    return count;
}

/* A fraction between two samples at which the signs are those of neither end of the step, or infinity. */
static double find_window(Search *search, const Sample *left, const Sample *right)
{
    if (search->samples_left-- <= 0) return INFINITY;
    const Sample middle = sample(search, (left->fraction + right->fraction) / 2);
    if (sign_changes(&search->ends[0], &middle) && sign_changes(&middle, &search->ends[1])) {
        return middle.fraction;
    }
    /* One switch may open a window, and another close it. */
    int may_hide = sign_changes(left, right) > 1;
    for (int i = 0; i < WATCHED; i++) {
        const int side = side_of(left->values[i]);
        may_hide |= side == side_of(right->values[i])
                    && may_dip(side * left->values[i], side * middle.values[i], side * right->values[i]);
    }
    if (!may_hide) return INFINITY;
    const double first = find_window(search, left, &middle);
    return isfinite(first) ? first : find_window(search, &middle, right);
}

/* A time inside a window that a step of h to `next` would pass over, or infinity. */
static double time_in_window(const State *s, double h, const double *next)
{
    Search search = {.from = s, .next = next, .h = h, .samples_left = SAMPLES_PER_STEP};
    if (WATCHED == 0) return INFINITY;
    call(s, s->t, s->x, search.rates[0], MODEL(rhs));
    call(s, s->t + h, next, search.rates[1], MODEL(rhs));
    for (int end = 0; end < 2; end++) search.ends[end] = sample(&search, end);
    const double t = s->t + h * find_window(&search, &search.ends[0], &search.ends[1]);
    return t > s->t ? t : INFINITY;
}

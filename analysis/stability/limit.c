/* The search for the largest stable step. It scans upward in small ratios, because a method can be stable again beyond
 * a gap, and the first interval is the one that counts. */
#include "analysis/internal/stability.h"

#include <float.h>
#include <math.h>

#include <gsl/gsl_poly.h>

static const double SCAN_RATIO = 1.01;

/* A change per step that stands well clear of round-off. */
static const double CLEARLY = 1e-9;

/* Past a decay this large, bisection finds the limit more closely than extrapolation does. */
static const double MEASURABLY = 5e-11;

typedef struct search {
    stability_probe *probe;
    double rate; /* the spring's fastest, per time unit */
    double c;
    bool remembers, is_free;
} search;

static double growth_at(const search *s, double h)
{
    return sb_spectrum_at(s->probe, h).radius - 1;
}

static double noise_at(const search *s, double h)
{
    const double reach = 1 + h * s->rate;
    /* With a previous position in the state, the two eigenvectors are as close as the step is short, and round-off
     * moves the eigenvalues that much further. With no force they coincide. */
    const double closeness = !s->remembers ? 0 : s->is_free ? HUGE_VAL : 1 / (h * s->rate);
    return fmin(1e-6, 32 * DBL_EPSILON * (reach * reach + closeness));
}

static double bisect(const search *s, double stable, double unstable, double threshold)
{
    while (unstable - stable > 4 * DBL_EPSILON * unstable) {
        const double middle = (stable + unstable) / 2;
        *(growth_at(s, middle) > threshold ? &unstable : &stable) = middle;
    }
    /* Round-off print_errors the last digits; without them, a limit of 2 reads as 2. */
    const double unit = pow(10, 10 - floor(log10(stable)));
    return unit >= 1 ? round(stable * unit) / unit : stable;
}

/* The squared radius less 1, with the true damping taken out. */
static double own_growth(const search *s, double h)
{
    const double growth = growth_at(s, h);
    return growth * (2 + growth) - expm1(-s->c * h);
}

/* Growth that rises smoothly out of round-off was there at every smaller step too, as h^p (A + B h^2 + ...). Only the
 * true damping, c h a step, can outweigh it, below the step at which the two are equal. */
static double extrapolate(const search *s, double h)
{
    enum { NODES = 5 };
    if (!(s->c > 0))
        return 0;
    while (own_growth(s, h) < CLEARLY / 10 && h * s->rate < 1)
        h *= SCAN_RATIO;
    const double power = round(log(own_growth(s, 1.1 * h) / own_growth(s, h)) / log(1.1));
    if (!(power > 1))
        return 0;
    while (own_growth(s, h) < 20 * CLEARLY && h * s->rate < 0.75)
        h *= SCAN_RATIO;

    double squares[NODES];
    double factors[NODES];
    double differences[NODES];
    for (int i = 0; i < NODES; i++) {
        const double multiple = 1 + i / 3.0;
        squares[i] = multiple * multiple;
        factors[i] = own_growth(s, multiple * h) / pow(multiple, power);
    }
    gsl_poly_dd_init(differences, squares, factors, NODES);
    double share = 0;
    for (int i = 0; i < 30; i++)
        share = pow(s->c * h / gsl_poly_dd_eval(differences, squares, NODES, share * share), 1 / (power - 1));
    return share > 0 ? share * h : 0;
}

/* Where the two eigenvalues come closest they may meet, and part along the real axis, in a gap that is narrower than
 * the scan. Returns a step inside it, or 0. */
static double find_gap(const search *s, double low, double high)
{
    while (high - low > 1e-12 * high) {
        const double thirds[] = {(2 * low + high) / 3, (low + 2 * high) / 3};
        spectrum at[2];
        for (int i = 0; i < 2; i++) {
            at[i] = sb_spectrum_at(s->probe, thirds[i]);
            if (at[i].radius - 1 > 1e-7) /* eigenvalues that coincide carry the square root of round-off */
                return thirds[i];
        }
        if (at[0].turning < at[1].turning)
            high = thirds[1];
        else
            low = thirds[0];
    }
    return 0;
}

static double fastest_rate(double k, double c)
{
    return k != 0 || c != 0 ? fmax(sqrt(k), c) : 1;
}

double sb_max_stable_dt(stability_probe *probe, double k, double c)
{
    /* The true motion grows, and so does any method's at small steps, even where that is too slow to measure. */
    if (k < 0 || c < 0)
        return 0;
    const search s = {probe, fastest_rate(k, c), c, sb_probe_remembers(probe), k == 0 && c == 0};
    const double slowest_time = fmax(1 / s.rate, k > 0 ? c / k : 0);
    const double last = 1e4 * slowest_time;
    double turning[2] = {0, 0}; /* at the last two steps, the latest first */
    bool has_decayed = false;

    double h = (s.remembers ? 1e-4 : 1e-9) / s.rate;
    if (growth_at(&s, h) > noise_at(&s, h))
        return 0;
    while (h < last) {
        const double stable = h;
        h *= SCAN_RATIO;
        const spectrum now = sb_spectrum_at(probe, h);
        const double growth = now.radius - 1;
        if (growth > noise_at(&s, h)) {
            if (growth < CLEARLY && !has_decayed && c < s.rate)
                return extrapolate(&s, h);
            const double before = stable / SCAN_RATIO;
            return bisect(&s, before, h, growth_at(&s, before) < -noise_at(&s, h) ? 0 : noise_at(&s, h));
        }
        if (turning[0] < turning[1] && turning[0] <= now.turning) {
            const double before = stable / SCAN_RATIO;
            const double inside = find_gap(&s, before, h);
            if (inside > 0)
                return bisect(&s, before, inside, noise_at(&s, h));
        }
        has_decayed = has_decayed || growth < (c > 0 ? -MEASURABLY : -4 * noise_at(&s, h));
        turning[1] = turning[0];
        turning[0] = now.turning;
    }
    return HUGE_VAL;
}

/* On the limit, an eigenvalue lies on the unit circle. If it is a double one, as for leapfrog, the motion can grow in
 * proportion to the number of steps. The limit has 11 digits, so a dt this close to it is tried directly. */
bool sb_is_stable(stability_probe *probe, double k, double c, double limit, double dt)
{
    if (!(fabs(dt / limit - 1) <= 1e-10))
        return dt < limit;
    return sb_spectrum_at(probe, dt).radius <= 1 + 1e-12 && !sb_powers_grow(probe, dt, fastest_rate(k, c));
}

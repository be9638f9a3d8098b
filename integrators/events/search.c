/* Finds where in a step a condition turns true, by taking the step again with other lengths. */
#include "integrators/internal/condition.h"

/* The gap after a step of length s. */
typedef struct trial {
    double s, gap;
} trial;

static trial try_length(const event_search *step, double s)
{
    return (trial){s, step->gap_after(step->self, s)};
}

static bool is_true(const event_search *step, double gap)
{
    return gap < 0 || (gap == 0 && step->when->inclusive);
}

/* A gap that differs from 0 only as the state's rounding does: half the digits of what it changes by in the step. */
static bool is_negligible(const event_search *step, double gap)
{
    return gap <= sqrt(step->resolution * step->h) * fabs(step->from.rate);
}

/* Narrows a bracket, false at `low` and true at `high`, by the Illinois form of regula falsi. Bisection takes over
 * where that cannot work: at a jump, such as a velocity's at a wall, and where the gap stays at 0. */
static double find_root(const event_search *step, trial low, trial high)
{
    enum { SECANT_TRIALS = 10 };
    const double close_enough = (low.gap - high.gap) * step->resolution / step->h / 4;
    int last_moved = 0;
    for (int count = 0; high.s - low.s > step->resolution; count++) {
        const bool has_slope = low.gap > 0 && high.gap < 0 && isfinite(close_enough);
        double s = low.s + (high.s - low.s) * (low.gap / (low.gap - high.gap));
        if (!has_slope || !(s > low.s && s < high.s) || (count >= SECANT_TRIALS && count % 2 == 0))
            s = (low.s + high.s) / 2;
        const trial now = try_length(step, s);
        if (has_slope && fabs(now.gap) <= close_enough)
            return s;
        const int moved = is_true(step, now.gap) ? 1 : -1;
        if (has_slope && moved == last_moved)
            (moved > 0 ? &low : &high)->gap /= 2;
        *(moved > 0 ? &high : &low) = now;
        last_moved = moved;
    }
    /* A ball that comes to a floor at y <= 0 has its event as it arrives, before the floor turns its velocity. */
    const bool arrives = high.gap == 0 && is_negligible(step, low.gap);
    return arrives || (low.s == 0 && low.gap == 0) ? low.s : high.s;
}

/* Whether the gap has left the side of 0 that the step starts on, which is +1 or -1. */
static bool has_crossed(const event_search *step, double side, double gap)
{
    return side > 0 ? is_true(step, gap) : gap > 0;
}

/* Both ends are on one side. Returns the trial that comes nearest to the other, or the first that reaches it: by an
 * even scan, and then a step to either side of the best point, each time half as far. */
static trial find_turn(const event_search *step, double side)
{
    enum { SCAN = 8 };
    trial best =
        side * step->to.gap < side * step->from.gap ? (trial){step->h, step->to.gap} : (trial){0, step->from.gap};
    for (int i = 1; i < SCAN; i++) {
        const trial now = try_length(step, step->h * i / SCAN);
        if (has_crossed(step, side, now.gap))
            return now;
        best = side * now.gap < side * best.gap ? now : best;
    }
    if ((best.s == 0 && side * step->from.rate >= 0) || (best.s == step->h && side * step->to.rate <= 0))
        return best;
    for (int halvings = 1; ldexp(step->h / SCAN, -halvings) > step->resolution / 2; halvings++) {
        const double centre = best.s;
        for (int direction = -1; direction <= 1; direction += 2) {
            const double s = centre + direction * ldexp(step->h / SCAN, -halvings);
            const trial now = s > 0 && s < step->h ? try_length(step, s) : best;
            if (now.s != best.s && has_crossed(step, side, now.gap))
                return now;
            best = side * now.gap < side * best.gap ? now : best;
        }
    }
    return best;
}

/* A ball on its way into a floor and out again is at y <= 0 for one instant, which no trial need hit. Returns a length
 * just short of that, so that the velocity is that of arrival, or NaN if the nearest trial is no touch. */
static double find_touch(const event_search *step, trial nearest)
{
    if (!(step->when->inclusive && step->from.rate < 0 && nearest.s > 0 && is_negligible(step, nearest.gap)))
        return (double)NAN;
    /* The trial may lie on the way out, which is slower. This allows for a restitution down to 1/64. */
    return fmax(0, nearest.s - 8 * step->resolution + 64 * nearest.gap / step->from.rate);
}

double sb_locate_event(const event_search *step)
{
    const trial start = {0, step->from.gap};
    const trial end = {step->h, step->to.gap};
    if (step->from.holds) {
        const trial turn = step->to.holds ? find_turn(step, -1) : start;
        return turn.gap > 0 ? find_root(step, turn, end) : (double)NAN;
    }
    if (start.gap == 0 && step->from.rate < 0)
        return 0;
    if (end.gap == 0 && step->to.rate < 0)
        return end.s;
    if (is_true(step, end.gap))
        return find_root(step, start, end);
    const trial turn = find_turn(step, 1);
    if (turn.s > 0 && is_true(step, turn.gap))
        return find_root(step, start, turn);
    return find_touch(step, turn);
}

#include "integrators/walls/events.h"

#include <math.h>

enum { MAX_TRIALS = 200 };

/* One coordinate and one wall. The gap between them is positive inside. */
typedef struct approach {
    contact *group;
    size_t coordinate;
    double wall;
    double inward; /* +1 or -1 */
} approach;

/* The gap, and its rate of change, after a step of length s. */
typedef struct sample {
    double s, gap, rate;
} sample;

static sample look(const approach *to, const double *state, double s)
{
    return (sample){s, to->inward * (state[to->coordinate] - to->wall),
                    to->inward * state[to->group->coordinates + to->coordinate]};
}

static sample try_length(const approach *to, double s)
{
    sb_contact_try(to->group, s, to->group->trial);
    return look(to, to->group->trial, s);
}

static void accept_trial(contact *group)
{
    double *const old = group->to;
    group->to = group->trial;
    group->trial = old;
}

static double epsilon(const contact *group)
{
    return real_epsilon(group->precision);
}

/* Where the cubic through two samples meets the wall: for RK4, good to nine digits at a game's tick. */
static double cubic_root(sample inside, sample beyond)
{
    const double h = beyond.s - inside.s;
    const double c1 = h * inside.rate;
    const double c2 = 3 * (beyond.gap - inside.gap) - 2 * c1 - h * beyond.rate;
    const double c3 = beyond.gap - inside.gap - c1 - c2;
    const double secant = inside.gap / (inside.gap - beyond.gap);
    double u = secant;
    for (int i = 0; i < 2; i++)
        u -= (inside.gap + u * (c1 + u * (c2 + u * c3))) / (c1 + u * (2 * c2 + 3 * u * c3));
    return inside.s + h * (u > 0 && u < 1 ? u : secant);
}

/* Narrows a bracket onto the wall, leaves the state there in `to`, and returns the step's length. The velocity is only
 * roughly the slope of a low-order method's step, so it gives the first correction and secants give the rest. */
static double meet_wall(const approach *to, sample inside, sample beyond, double guess)
{
    contact *group = to->group;
    const double start_gap = look(to, group->from, 0).gap;
    sample last = beyond;
    double s = guess;
    for (int trial = 0; beyond.gap < 0 && trial < MAX_TRIALS && group->status == SB_OK; trial++) {
        if (!(s > inside.s && s < beyond.s) || (trial > 8 && trial % 2 == 0))
            s = (inside.s + beyond.s) / 2;
        const sample now = try_length(to, s);
        const bool on_wall = fabs(now.gap) <= epsilon(group) * (fabs(to->wall) + start_gap + fabs(s * now.rate));
        if (on_wall || !(now.gap > 0)) {
            beyond = now;
            accept_trial(group);
        } else {
            inside = now;
        }
        if (on_wall || beyond.s - inside.s <= epsilon(group) * beyond.s)
            break;
        s -= now.gap / (trial == 0 ? now.rate : (now.gap - last.gap) / (now.s - last.s));
        last = now;
    }
    group->to[to->coordinate] = to->wall;
    return beyond.s;
}

/* The coordinate starts on the wall and ends on or beyond it. Finds its return, or returns 0 if it never got off. */
static double hop(const approach *to, sample start, sample beyond)
{
    contact *group = to->group;
    const double resolution = epsilon(group) * fabs(to->wall);
    /* A hop must be high enough to move the position, and long enough to move the clock. */
    const double shortest =
        start.rate > 0 ? fmax(resolution / start.rate, DBL_EPSILON * beyond.s) : beyond.s * sqrt(epsilon(group));
    for (int trial = 0; trial < MAX_TRIALS && group->status == SB_OK; trial++) {
        /* The parabola that leaves at the start's rate and passes through `beyond` is highest halfway back. */
        const double back = start.rate > 0 ? beyond.s * (start.rate / (start.rate - beyond.gap / beyond.s)) : beyond.s;
        if (!(back / 2 > shortest))
            break;
        const sample top = try_length(to, back / 2);
        if (top.gap > 0) {
            const double s = meet_wall(to, top, beyond, back);
            /* A hop a few ulp high has an uncertain end. Rounding must not feed it, or it would never die out. */
            double *v = &group->to[group->coordinates + to->coordinate];
            if (fabs(*v) > start.rate && fabs(*v) <= start.rate * (1 + 2 * resolution / top.gap))
                *v = -to->inward * start.rate;
            return s;
        }
        beyond = top;
        accept_trial(group);
    }
    group->from[group->coordinates + to->coordinate] = 0;
    group->holds[to->coordinate] = start.rate > 0 ? HOLD_WHILE_PRESSED : HOLD_STUCK;
    return 0;
}

/* Both ends are inside. Searches for the smallest gap between them, and stops at a sample beyond the wall, which it
 * leaves in `to`. */
static bool dips_beyond(const approach *to, double length, sample *beyond)
{
    enum { COARSE = 8 };
    double best_s = 0;
    double best_gap = HUGE_VAL;
    double reach = length / COARSE;
    const double fine = length * sqrt(epsilon(to->group)); /* a minimum is flat: closer would change no gap */
    for (int trial = 1; reach > fine && to->group->status == SB_OK; trial++) {
        /* An even scan first; then a step to either side of the best point, each time half as far. */
        const bool scanning = trial < COARSE;
        const double s = scanning ? trial * reach : best_s + (trial % 2 ? -reach : reach);
        if (!scanning && trial % 2)
            reach /= 2;
        if (!(s > 0 && s < length))
            continue;
        *beyond = try_length(to, s);
        if (beyond->gap < 0) {
            accept_trial(to->group);
            return true;
        }
        if (beyond->gap < best_gap) {
            best_gap = beyond->gap;
            best_s = s;
        }
    }
    return false;
}

/* Whether the Bezier points of the parabola and the cubic that fit the path are all inside (see runtime/screen.h). */
static inline bool stays_clear(sample start, sample end)
{
    return start.gap != 0 && end.gap > 0 && !(start.gap + end.s * start.rate / 2 <= 0) &&
           !(2.5 * end.gap - end.s * end.rate <= 0);
}

static __attribute__((noinline)) bool search_for_impact(const approach *to, double *length)
{
    const sample start = look(to, to->group->from, 0);
    sample end = look(to, to->group->to, *length);
    if (!isfinite(end.gap))
        return false; /* the method has blown up */

    if (start.gap == 0) {
        if (end.gap > 0)
            return false;
        /* Ending on the wall and not moving out is no return: so ends Euler's first step from rest. A method that
         * drifts both ways may even round to just beyond it. */
        if (end.rate >= 0 && -end.gap <= 4 * epsilon(to->group) * fabs(to->wall)) {
            to->group->to[to->coordinate] = to->wall;
            return false;
        }
        *length = hop(to, start, end);
        return true;
    }
    if (end.gap > 0 && !dips_beyond(to, *length, &end))
        return false;
    *length = meet_wall(to, start, end, cubic_root(start, end));
    return true;
}

/* Most walls are far away, or absent. */
static inline bool find_impact(contact *group, size_t coordinate, double wall, double inward, double *length)
{
    const approach to = {group, coordinate, wall, inward};
    return !stays_clear(look(&to, group->from, 0), look(&to, group->to, *length)) &&
           search_for_impact(&(approach){group, coordinate, wall, inward}, length);
}

static double pressure_at(contact *group, const double *state, double s, size_t coordinate)
{
    sb_contact_feel(group, state, group->t + s);
    return sb_contact_pressure(group, state, coordinate);
}

/* By bisection, which a force that jumps cannot mislead. This happens once for each departure, so it may be slow. */
static bool find_release(contact *group, size_t coordinate, double *length)
{
    if (!(pressure_at(group, group->to, *length, coordinate) < 0))
        return false;
    const double fine = *length * epsilon(group);
    for (double pressed = 0; *length - pressed > 2 * fine && group->status == SB_OK;) {
        const double s = (pressed + *length) / 2;
        sb_contact_try(group, s, group->trial);
        if (pressure_at(group, group->trial, s, coordinate) < 0) {
            *length = s;
            accept_trial(group);
        } else {
            pressed = s;
        }
    }
    return true;
}

bool sb_find_event(contact *group, double *length)
{
    bool found = false;
    size_t released = SIZE_MAX;
    for (size_t i = 0; *length > 0 && i < group->coordinates; i++) {
        if (!group->pinned[i]) {
            const bool low = find_impact(group, i, group->bounds[i].min, 1, length);
            const bool high = *length > 0 && find_impact(group, i, group->bounds[i].max, -1, length);
            if (low || high) {
                found = true;
                released = SIZE_MAX;
            }
        } else if (group->holds[i] == HOLD_WHILE_PRESSED && find_release(group, i, length)) {
            found = true;
            released = i;
        }
    }
    if (released != SIZE_MAX)
        group->holds[released] = HOLD_RELEASED;
    return found;
}

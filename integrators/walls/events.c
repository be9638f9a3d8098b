/* Each search here is a loop of trial steps. The lanes go round it together, and each leaves when it has its answer.
 * What a lane tries depends on that lane alone. */
#include "integrators/walls/events.h"

#include <math.h>

enum { MAX_TRIALS = 200 };

/* The gap to a wall, which is positive inside, and its rate of change, after a step of length s. */
typedef struct sample {
    double s, gap, rate;
} sample;

/* One coordinate and one wall, and each lane's search for where they meet. */
typedef struct approach {
    contact *all;
    size_t coordinate;
    double wall;
    double inward; /* +1 or -1 */
    double epsilon;
    sample start[MOST_LANES];
    sample inside[MOST_LANES], beyond[MOST_LANES]; /* the bracket; `to` is the state at `beyond` */
    double guess[MOST_LANES];                      /* within it */
} approach;

/* The coordinate in one state. */
typedef struct view {
    const double *x, *v;
    double wall, inward;
} view;

static inline view view_of(const approach *to, double *state)
{
    return (view){positions_in(to->all, state, to->coordinate), velocities_in(to->all, state, to->coordinate), to->wall,
                  to->inward};
}

static inline sample look(view at, size_t lane, double s)
{
    return (sample){s, at.inward * (at.x[lane] - at.wall), at.inward * at.v[lane]};
}

/* Takes the steps whose lengths are in `trial_length`. */
static view try_lengths(const approach *to, lane_set lanes)
{
    sb_contact_try(to->all, lanes, to->all->trial_length);
    return view_of(to, to->all->trial);
}

static void accept_trials(contact *all, lane_set lanes)
{
    if (lanes)
        sb_contact_move(all, lanes, &all->trial, &all->to);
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

/* Narrows each bracket onto the wall, and leaves the state there in `to` and its step in `length`. The velocity is only
 * roughly the slope of a low-order method's step, so it gives the first correction and secants give the rest. */
static void meet_wall(approach *to, lane_set lanes)
{
    contact *all = to->all;
    double *const s = all->trial_length;
    sample last[MOST_LANES];
    lane_set open = 0;
    FOR_EACH_BIT (lane, lanes)
        open |= to->beyond[lane].gap < 0 ? only(lane) : 0;

    for (int trial = 0; open && trial < MAX_TRIALS && all->status == SB_OK; trial++) {
        const bool bisects = trial > 8 && trial % 2 == 0;
        FOR_EACH_BIT (lane, open) {
            const double low = to->inside[lane].s, high = to->beyond[lane].s, guess = to->guess[lane];
            s[lane] = guess > low && guess < high && !bisects ? guess : (low + high) / 2;
        }
        const view tried = try_lengths(to, open);
        lane_set accepted = 0;
        FOR_EACH_BIT (lane, open) {
            const sample now = look(tried, lane, s[lane]);
            if (fabs(now.gap) <= to->epsilon * (fabs(to->wall) + to->start[lane].gap + fabs(now.s * now.rate))) {
                to->beyond[lane] = now;
                accepted |= only(lane);
                open &= ~only(lane);
                continue;
            }
            *(now.gap > 0 ? &to->inside[lane] : &to->beyond[lane]) = now;
            accepted |= now.gap > 0 ? 0 : only(lane);
            const sample *beyond = &to->beyond[lane];
            if (!(beyond->gap < 0) || beyond->s - to->inside[lane].s <= to->epsilon * beyond->s)
                open &= ~only(lane);
            const double slope = trial == 0 ? now.rate : (now.gap - last[lane].gap) / (now.s - last[lane].s);
            to->guess[lane] = now.s - now.gap / slope;
            last[lane] = now;
        }
        accept_trials(all, accepted);
    }

    double *const x = positions_in(all, all->to, to->coordinate);
    FOR_EACH_BIT (lane, lanes) {
        x[lane] = to->wall;
        all->length[lane] = to->beyond[lane].s;
    }
}

/* A hop must be high enough to move the position, and long enough to move the clock. */
static double shortest_hop(const approach *to, size_t lane)
{
    const double rate = to->start[lane].rate;
    const double length = to->all->length[lane];
    if (!(rate > 0))
        return length * sqrt(to->epsilon);
    const double to_rise = to->epsilon * fabs(to->wall) / rate;
    return to_rise > DBL_EPSILON * length ? to_rise : DBL_EPSILON * length;
}

/* The coordinate starts on the wall and ends on or beyond it. Brackets its return from the top of its hop, and returns
 * the lanes in which it got off the wall at all. */
static lane_set find_tops(approach *to, lane_set lanes, double *height)
{
    contact *all = to->all;
    double *const s = all->trial_length;
    lane_set risen = 0;
    for (int trial = 0; lanes && trial < MAX_TRIALS && all->status == SB_OK; trial++) {
        FOR_EACH_BIT (lane, lanes) {
            /* The parabola that leaves at the start's rate and passes through `beyond` is highest halfway back. */
            const double rate = to->start[lane].rate;
            const sample beyond = to->beyond[lane];
            to->guess[lane] = rate > 0 ? beyond.s * (rate / (rate - beyond.gap / beyond.s)) : beyond.s;
            s[lane] = to->guess[lane] / 2;
            if (!(s[lane] > shortest_hop(to, lane)))
                lanes &= ~only(lane);
        }
        const view tried = try_lengths(to, lanes);
        FOR_EACH_BIT (lane, lanes) {
            const sample top = look(tried, lane, s[lane]);
            if (top.gap > 0) {
                to->inside[lane] = top;
                height[lane] = top.gap;
                risen |= only(lane);
            } else {
                to->beyond[lane] = top;
            }
        }
        lanes &= ~risen;
        accept_trials(all, lanes);
    }
    return risen;
}

/* A hop a few ulp high has an uncertain end. Rounding must not feed it, or it would never die out. */
static void limit_return_speeds(const approach *to, lane_set lanes, const double *height)
{
    const double resolution = to->epsilon * fabs(to->wall);
    double *const v = velocities_in(to->all, to->all->to, to->coordinate);
    FOR_EACH_BIT (lane, resolution > 0 ? lanes : 0) {
        const double rate = to->start[lane].rate;
        if (fabs(v[lane]) > rate && fabs(v[lane]) <= rate * (1 + 2 * resolution / height[lane]))
            v[lane] = -to->inward * rate;
    }
}

static void bring_to_rest(const approach *to, lane_set lanes)
{
    contact *all = to->all;
    FOR_EACH_BIT (lane, lanes) {
        velocities_in(all, all->from, to->coordinate)[lane] = 0;
        all->holds[to->coordinate * all->width + lane] = to->start[lane].rate > 0 ? HOLD_WHILE_PRESSED : HOLD_STUCK;
        all->length[lane] = 0;
    }
}

/* Both ends are inside. Searches for the smallest gap between them, and stops at a sample beyond the wall. Returns the
 * lanes that have one. */
static lane_set find_dips(approach *to, lane_set lanes)
{
    enum { COARSE = 8 };
    contact *all = to->all;
    double *const s = all->trial_length;
    sample best[MOST_LANES];
    FOR_EACH_BIT (lane, lanes)
        best[lane] = (sample){.gap = HUGE_VAL};
    lane_set dipped = 0;
    double share = 1.0 / COARSE;
    const double fine = sqrt(to->epsilon); /* a minimum is flat: closer would change no gap */
    for (int trial = 1; lanes && share > fine && all->status == SB_OK; trial++) {
        /* An even scan first; then a step to either side of the best point, each time half as far. */
        const bool scanning = trial < COARSE;
        lane_set within = 0;
        FOR_EACH_BIT (lane, lanes) {
            const double reach = share * all->length[lane];
            s[lane] = scanning ? trial * reach : best[lane].s + (trial % 2 ? -reach : reach);
            within |= s[lane] > 0 && s[lane] < all->length[lane] ? only(lane) : 0;
        }
        if (!scanning && trial % 2)
            share /= 2;
        const view tried = try_lengths(to, within);
        FOR_EACH_BIT (lane, within) {
            const sample now = look(tried, lane, s[lane]);
            if (now.gap < 0) {
                to->beyond[lane] = now;
                dipped |= only(lane);
            } else if (now.gap < best[lane].gap) {
                best[lane] = now;
            }
        }
        accept_trials(all, lanes & dipped);
        lanes &= ~dipped;
    }
    return dipped;
}

/* Whether the Bezier points of the parabola and the cubic that fit the path are all inside (see runtime/screen.h). */
static inline bool stays_clear(sample start, sample end)
{
    return end.gap > 0 && !(start.gap + end.s * start.rate / 2 <= 0) && !(2.5 * end.gap - end.s * end.rate <= 0);
}

/* What the two ends of a step say of the lanes that may have met the wall. */
typedef struct suspects {
    lane_set hopping; /* from the wall back to it */
    lane_set crossing, grazing;
} suspects;

static suspects find_suspects(approach *to, lane_set lanes)
{
    contact *all = to->all;
    const view before = view_of(to, all->from);
    const view after = view_of(to, all->to);
    suspects found = {0};
    FOR_EACH_BIT (lane, lanes) {
        const sample start = look(before, lane, 0);
        const sample end = look(after, lane, all->length[lane]);
        /* Without a finite end, the method has blown up. */
        if ((start.gap == 0 ? end.gap > 0 : stays_clear(start, end)) || !isfinite(end.gap))
            continue;
        to->start[lane] = start;
        to->beyond[lane] = end;
        if (start.gap != 0) {
            *(end.gap > 0 ? &found.grazing : &found.crossing) |= only(lane);
        } else if (end.rate >= 0 && -end.gap <= 4 * to->epsilon * fabs(to->wall)) {
            /* Ending on the wall and not moving out is no return: so ends Euler's first step from rest. A method that
             * drifts both ways may even round to just beyond it. */
            positions_in(all, all->to, to->coordinate)[lane] = to->wall;
        } else {
            found.hopping |= only(lane);
        }
    }
    return found;
}

/* Returns the lanes that meet the wall. `stopped` gains those of them whose length becomes 0. */
static lane_set find_impacts(approach *to, lane_set lanes, lane_set *stopped)
{
    const suspects near = find_suspects(to, lanes);
    if (!(near.hopping | near.crossing | near.grazing))
        return 0;
    const lane_set crossing = near.crossing | (near.grazing ? find_dips(to, near.grazing) : 0);
    FOR_EACH_BIT (lane, crossing) {
        to->inside[lane] = to->start[lane];
        to->guess[lane] = cubic_root(to->start[lane], to->beyond[lane]);
    }
    double height[MOST_LANES];
    const lane_set returning = find_tops(to, near.hopping, height);
    meet_wall(to, crossing | returning);
    limit_return_speeds(to, returning, height);
    bring_to_rest(to, near.hopping & ~returning);
    FOR_EACH_BIT (lane, crossing)
        *stopped |= to->all->length[lane] > 0 ? 0 : only(lane);
    *stopped |= near.hopping & ~returning;
    return crossing | near.hopping;
}

static lane_set find_impacts_on(contact *all, size_t coordinate, lane_set lanes, lane_set *stopped)
{
    approach to; /* large, and so left unset */
    to.all = all;
    to.coordinate = coordinate;
    to.epsilon = real_epsilon(all->precision);
    lane_set found = 0;
    for (int side = 0; side < 2; side++) {
        to.wall = side == 0 ? all->bounds[coordinate].min : all->bounds[coordinate].max;
        to.inward = side == 0 ? 1 : -1;
        if (isfinite(to.wall))
            found |= find_impacts(&to, lanes & ~*stopped, stopped);
    }
    return found;
}

/* The force pulls the coordinate off its wall at `to`. This finds when it began to, by bisection, which a force that
 * jumps cannot mislead. It happens once for each departure, so it may be slow. */
static void find_releases(contact *all, size_t coordinate, lane_set lanes)
{
    const double *pressure = all->pressure + coordinate * all->width;
    double *const s = all->trial_length;
    double pressed[MOST_LANES];
    double fine[MOST_LANES];
    FOR_EACH_BIT (lane, lanes) {
        pressed[lane] = 0;
        fine[lane] = all->length[lane] * real_epsilon(all->precision);
    }
    while (lanes && all->status == SB_OK) {
        FOR_EACH_BIT (lane, lanes) {
            s[lane] = (pressed[lane] + all->length[lane]) / 2;
            if (!(all->length[lane] - pressed[lane] > 2 * fine[lane]))
                lanes &= ~only(lane);
        }
        sb_contact_try(all, lanes, s);
        sb_contact_feel(all, lanes, all->trial, s);
        lane_set pulled = 0;
        FOR_EACH_BIT (lane, lanes) {
            pulled |= pressure[lane] < 0 ? only(lane) : 0;
            *(pressure[lane] < 0 ? &all->length[lane] : &pressed[lane]) = s[lane];
        }
        accept_trials(all, pulled);
    }
}

/* `felt` has the lanes whose `pressure` is that at `to`. */
static lane_set find_pulled(contact *all, size_t coordinate, lane_set pinned, lane_set *felt)
{
    const size_t row = coordinate * all->width;
    FOR_EACH_BIT (lane, pinned)
        pinned &= all->holds[row + lane] == HOLD_WHILE_PRESSED ? UINT64_MAX : ~only(lane);
    if (pinned & ~*felt)
        sb_contact_feel(all, pinned & ~*felt, all->to, all->length);
    *felt |= pinned;
    lane_set pulled = 0;
    FOR_EACH_BIT (lane, pinned)
        pulled |= all->pressure[row + lane] < 0 ? only(lane) : 0;
    return pulled;
}

lane_set sb_find_events(contact *all)
{
    lane_set found = 0;
    lane_set stopped = 0;
    lane_set felt = 0;
    lane_set releasing = 0; /* their first event so far is a release */
    size_t released[MOST_LANES];
    for (size_t i = 0; i < all->walled; i++) {
        if (!has_wall(all->bounds[i]))
            continue;
        const lane_set hit = find_impacts_on(all, i, lanes_in_use(all) & ~all->pinned[i], &stopped);
        const lane_set pulled = find_pulled(all, i, all->pinned[i] & ~stopped, &felt);
        if (pulled)
            find_releases(all, i, pulled);
        FOR_EACH_BIT (lane, pulled)
            released[lane] = i;
        releasing = (releasing & ~hit) | pulled;
        found |= hit | pulled;
        felt &= ~(hit | pulled);
    }
    FOR_EACH_BIT (lane, releasing)
        all->holds[released[lane] * all->width + lane] = HOLD_RELEASED;
    return found;
}

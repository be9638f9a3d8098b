#include "analysis/diagnosis/follow.h"

#include "analysis/vectors.h"
#include "integrators/arrays.h"

enum {
    STEP_ROUNDINGS = 6, /* epsilons of the state's size, that one step of many stages may be off by */
    ZOOM = 8,           /* a fit of dt starts anew when its range has narrowed this much */
    MOST_ZOOMS = 24
};

/* Of the effect of another dt, the share that may not be linear. */
static const double CURVATURE = 0.04;

/* Beyond this in f32, or its like in f64, a product of two numbers overflows, sooner or later by their order. */
static const double BRINK[] = {[SB_F64] = 1e100, [SB_F32] = 1e12};

typedef struct interval {
    double low, high;
} interval;

typedef struct follower {
    const evidence *seen;
    replay run;
    replay longer; /* with the longest dt, where dt is fitted */
    leeway room;
    shared_leeway *shared;
    const double *allowed; /* from either, and good up to `allowed_row` */
    size_t allowed_row;
    sb_state before;
    double size[2];         /* the largest position and velocity so far */
    double acceleration[3]; /* over the step before */
    double time_drift;
    interval stretch; /* the dt that is still possible, where -1 is the shortest and 1 the longest */
} follower;

/* How a row would change with one unknown that all its components share: its time, or dt. */
typedef struct slant {
    interval range;
    double rate[COMPONENTS];
    double doubt[COMPONENTS]; /* what the rates may be off by, over the whole range */
} slant;

static slant slant_of_dt(const follower *f)
{
    slant by = {.range = f->stretch};
    for (int k = 0; k < COMPONENTS; k++)
        by.rate[k] = value_of(&f->longer.state, k) - value_of(&f->run.state, k);
    const double lengths[] = {length_of(by.rate), length_of(by.rate + 3)};
    for (int k = 0; k < COMPONENTS; k++)
        by.doubt[k] = CURVATURE * lengths[k / 3];
    for (int axis = 0; axis < 3 && f->seen->walled; axis++) {
        const double way = length_of(f->before.v) * (f->longer.t - f->run.t);
        if (gap_to_wall(f->seen, axis, f->run.state.x[axis]) <= 2 * way)
            by.doubt[axis] += 2 * way;
    }
    return by;
}

static slant slant_of_time(follower *f)
{
    const timeline *times = &f->run.tried.times;
    const double slack = sb_time_slack(times, f->run.row, &f->time_drift);
    const double h = step_to_row(times, f->run.row);
    slant by = {.range = {-slack, slack}};
    double change[3];
    for (int axis = 0; axis < 3; axis++) {
        by.rate[axis] = f->run.state.v[axis];
        by.rate[3 + axis] = (f->run.state.v[axis] - f->before.v[axis]) / h;
        change[axis] = by.rate[3 + axis] - f->acceleration[axis];
        f->acceleration[axis] = by.rate[3 + axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        const bool near_wall = gap_to_wall(f->seen, axis, f->run.state.x[axis]) <= 2 * slack * fabs(by.rate[axis]);
        by.doubt[axis] = slack * (2 * h * length_of(by.rate + 3) + (near_wall ? 2 * fabs(by.rate[axis]) : 0));
        by.doubt[3 + axis] = slack * 2 * length_of(change);
    }
    return by;
}

/* Narrows `range` to the values of the unknown that put the run on the row, and returns whether any are left. */
static bool meets_row(const follower *f, const slant *by, interval *range)
{
    const evidence *seen = f->seen;
    const double step_error = STEP_ROUNDINGS * real_epsilon(f->run.tried.how.precision);
    const double reach = fmax(fabs(by->range.low), fabs(by->range.high));
    double position_tolerance[3];
    *range = by->range;
    for (int k = 0; k < COMPONENTS; k++) {
        double tolerance = f->allowed[k] + step_error * f->size[k / 3] + by->doubt[k];
        if (k < 3)
            position_tolerance[k] = tolerance + reach * fabs(by->rate[k]);
        if (!logged(seen, k))
            continue;
        const double miss = logged(seen, k)[f->run.row] - value_of(&f->run.state, k);
        if (reach == 0 && fabs(miss) <= tolerance)
            continue;
        tolerance += sb_evidence_rounding(seen, k, f->run.row);
        /* So close to a wall, the program may have turned where we have not. */
        if (k >= 3 && seen->walled &&
            gap_to_wall(seen, k - 3, f->run.state.x[k - 3]) <= 2 * position_tolerance[k - 3] &&
            (fabs(miss) > tolerance || reach > 0) && isfinite(miss))
            continue;
        if (!isfinite(miss) || (by->rate[k] == 0 && fabs(miss) > tolerance))
            return false;
        if (by->rate[k] != 0) {
            const double half = tolerance / fabs(by->rate[k]);
            *range =
                (interval){fmax(range->low, miss / by->rate[k] - half), fmin(range->high, miss / by->rate[k] + half)};
        }
    }
    return range->low <= range->high;
}

static void note_size(follower *f)
{
    for (int k = 0; k < COMPONENTS; k++)
        if (fabs(value_of(&f->run.state, k)) > f->size[k / 3])
            f->size[k / 3] = fabs(value_of(&f->run.state, k));
}

static void widen_leeway(follower *f)
{
    f->allowed_row = smaller(f->run.row, 2 * f->allowed_row + 1);
    if (f->run.row <= LONG_LOG) {
        sb_leeway_reach(&f->room, f->allowed_row);
        return;
    }
    if (!f->shared->room.seen) {
        f->shared->room = f->room;
        f->room = (leeway){0};
    }
    f->allowed = sb_shared_leeway_at(f->shared, &f->allowed_row);
}

static bool follow_row(follower *f)
{
    const timeline *times = &f->run.tried.times;
    const bool fits_dt = times->kind == TIMING_FITTED;
    f->before = f->run.state;
    sb_replay_step(&f->run, 0);
    if (fits_dt)
        sb_replay_step(&f->longer, 0);
    note_size(f);
    const slant by = !is_on_grid(times, f->run.row) ? slant_of_time(f) : fits_dt ? slant_of_dt(f) : (slant){0};

    /* The leeway takes a dozen runs, so it is brought up to date only when the old one will not do. */
    interval range;
    const bool needs_latest = fits_dt && f->allowed_row < f->run.row;
    bool meets = !needs_latest && meets_row(f, &by, &range);
    while (!meets && f->allowed_row < f->run.row) {
        widen_leeway(f);
        meets = meets_row(f, &by, &range);
    }
    if (fits_dt && meets)
        f->stretch = range;
    return meets;
}

static void add_bookmark(pursuit *result, size_t row, sb_state state)
{
    if (result->bookmark_count < MOST_BOOKMARKS)
        result->bookmarks[result->bookmark_count++] = (bookmark){row, state};
}

static bool passed_event(const follower *f, size_t bookmarks)
{
    const double t_open = f->seen->posed->particles->value[SLOT_T_OPEN];
    if (f->seen->posed->problem->opens && f->run.t >= t_open &&
        time_of_row(&f->run.tried.times, f->run.row - 1) < t_open)
        return true;
    for (int axis = 0; axis < 3 && f->seen->walled && bookmarks < SPREAD_BOOKMARKS - 4; axis++)
        if (f->before.v[axis] * f->run.state.v[axis] < 0)
            return true;
    return false;
}

/* Stops at a departure, at the end, or where a fit of dt should start anew; returns whether it was the last. */
static bool follow_rows(follower *f, pursuit *result)
{
    const evidence *seen = f->seen;
    const size_t spacing = seen->log->rows / SPREAD_BOOKMARKS + 1;
    size_t events = 0;
    note_size(f);
    for (result->rows = 1; result->rows < seen->log->rows; result->rows++) {
        const size_t row = result->rows;
        const bool meets = row < seen->finite_rows && follow_row(f);
        const bool is_event = meets && passed_event(f, events);
        events += is_event;
        if (!meets || is_event || (row - 1) % spacing == 0)
            add_bookmark(result, row - 1, f->before);
        if (!meets) {
            const bool both_overflow = seen->finite_rows < seen->log->rows && row + 2 >= seen->finite_rows &&
                                       fmax(f->size[0], f->size[1]) > BRINK[f->run.tried.how.precision];
            result->rows = both_overflow ? seen->log->rows : row;
            return false;
        }
        if (f->stretch.high - f->stretch.low < 2.0 / ZOOM)
            return true;
    }
    return false;
}

static sb_status follow_once(const evidence *seen, bool drifts, shared_leeway *shared, pursuit *result, bool *zooms)
{
    timeline *times = &result->tried.times;
    const bool fits_dt = times->kind == TIMING_FITTED;
    const double half_range = (times->dt_high - times->dt_low) / 2;
    times->dt = fits_dt ? times->dt_low + half_range : times->dt;
    theory longest = result->tried;
    longest.times.dt = times->dt_high;

    follower f = {.seen = seen, .shared = shared, .stretch = {-1, 1}};
    f.allowed = f.room.allowed;
    result->bookmark_count = 0;
    sb_status status = sb_replay_create(seen, &result->tried, &f.run);
    if (status == SB_OK && fits_dt)
        status = sb_replay_create(seen, &longest, &f.longer);
    if (status == SB_OK && (status = sb_leeway_create(seen, &result->tried, drifts, &f.room)) == SB_OK) {
        *zooms = follow_rows(&f, result);
        sb_leeway_destroy(&f.room);
    }
    sb_replay_destroy(&f.run);
    sb_replay_destroy(&f.longer);
    if (fits_dt) {
        times->dt_low = times->dt + f.stretch.low * half_range;
        times->dt_high = times->dt + f.stretch.high * half_range;
        times->dt = times->dt_low / 2 + times->dt_high / 2;
    }
    return status;
}

sb_status sb_follow(const evidence *seen, const theory *tried, bool drifts, shared_leeway *shared, pursuit *result)
{
    result->tried = *tried;
    if (tried->times.kind == TIMING_FITTED) {
        /* The start stays where it is while dt changes. */
        result->tried.times.origin = time_of_row(&tried->times, 0);
        result->tried.times.first_step = 0;
    }
    sb_status status = SB_OK;
    bool zooms = true;
    for (int pass = 0; pass < MOST_ZOOMS && zooms && status == SB_OK; pass++)
        status = follow_once(seen, drifts, shared, result, &zooms);
    return status;
}

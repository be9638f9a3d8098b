/* Runs a hypothesis beside a log, and tests each row.
 *
 * A component matches if it is within the sum of its printed rounding, one step's round-off, and the allowance from
 * sensitivity.h. Where dt or the row's time is not known exactly, one value of that unknown must also suit all the
 * row's components at once. */
#include "analysis/diagnosis/comparison.h"

#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"

enum {
    STEP_ROUNDINGS = 6, /* one step of many stages may be off by this many epsilons of the state's size */
    REFIT_FACTOR = 8, /* a fit of dt starts again, with a better linear model, once its range has narrowed this much */
    MOST_REFITS = 24,
    SUDDEN_FACTOR = 100 /* after the early rows, an allowance seldom grows this much in one step */
};

/* The effect of a change of dt is taken to be linear to within this share. */
static const double CURVATURE = 0.04;

/* Past this size a run is about to overflow, and the exact row at which it does depends on the order of operations. */
static const double NEAR_OVERFLOW[] = {[SB_F64] = 1e100, [SB_F32] = 1e12};

/* How a row depends on an unknown u, which is its time or dt: component k moves by rate[k]*u, give or take error[k]. */
typedef struct linear_model {
    interval range; /* of u */
    double *rate, *error;
} linear_model;

typedef struct comparer {
    const observations *data;
    replay run;
    linear_model model; /* of the present row; all zero while dt and the time are certain */
    replay longer;      /* a second run with the longest dt, where dt is fitted */
    sensitivity spread; /* made when it is first needed */
    bool drifts;
    sb_status status; /* of making it */
    shared_sensitivity *shared;
    const double *allowed; /* the allowance from one of those two, computed up to `allowed_row` */
    size_t allowed_row;
    double *before;    /* the run's state at the row before */
    double size[2];    /* the largest position and velocity so far */
    double *rates;     /* of change, over the step before */
    double time_drift; /* for sb_time_uncertainty */
    interval dt_range; /* the steps that are still possible, where -1 is the shortest and 1 the longest */
} comparer;

/* The rates are the differences between the two runs. Near a wall the motion may turn, so the error is larger. */
static void model_dt(const comparer *c, linear_model *model)
{
    const observations *data = c->data;
    model->range = c->dt_range;
    for (int k = 0; k < components(data); k++)
        model->rate[k] = c->longer.state[k] - c->run.state[k];
    const double lengths[] = {length_in(data, model->rate, false), length_in(data, model->rate, true)};
    for (int k = 0; k < components(data); k++)
        model->error[k] = CURVATURE * lengths[is_rate(data, k)];
    for (int axis = 0; axis < walled(data); axis++) {
        const double travel = length_in(data, c->before, true) * (c->longer.t - c->run.t);
        if (gap_to_wall(c->data, axis, c->run.state[axis]) <= 2 * travel)
            model->error[axis] += 2 * travel;
    }
}

/* The rates are the velocity and the acceleration, and the errors are how much those change in a step. */
static void model_time(comparer *c, linear_model *model)
{
    const timeline *times = &c->run.tried.times;
    const double uncertainty = sb_time_uncertainty(times, c->run.row, &c->time_drift);
    const double h = step_to_row(times, c->run.row);
    model->range = (interval){-uncertainty, uncertainty};
    const observations *data = c->data;
    double change[MOST_COMPONENTS];
    for (int axis = 0; axis < axes(data); axis++)
        change[axis] = 0;
    for (int k = axes(data); k < components(data); k++) {
        model->rate[k] = (c->run.state[k] - c->before[k]) / h;
        change[k] = model->rate[k] - c->rates[k];
        c->rates[k] = model->rate[k];
    }
    const double acceleration = length_in(data, model->rate, true);
    const double changes[] = {length_in(data, change, false), length_in(data, change, true)};
    for (int k = axes(data); k < components(data); k++)
        model->error[k] = uncertainty * 2 * changes[is_rate(data, k)];
    for (int axis = 0; axis < axes(data); axis++) {
        model->rate[axis] = c->run.state[axes(data) + axis];
        const bool near_wall = axis < walled(data) &&
                               gap_to_wall(data, axis, c->run.state[axis]) <= 2 * uncertainty * fabs(model->rate[axis]);
        model->error[axis] = uncertainty * (2 * h * acceleration + (near_wall ? 2 * fabs(model->rate[axis]) : 0));
    }
}

/* Narrows `range` to the values of the unknown that put the run on the row, and returns whether any are left. */
static bool meets_row(const comparer *c, double leniency, interval *range)
{
    const linear_model *model = &c->model;
    const observations *data = c->data;
    const double step_error = STEP_ROUNDINGS * real_epsilon(c->run.tried.how.precision);
    const double largest_shift = fmax(fabs(model->range.low), fabs(model->range.high));
    double position_tolerance[3] = {0};
    *range = model->range;
    for (int k = 0; k < components(data); k++) {
        double tolerance = c->allowed[k] + step_error * c->size[is_rate(data, k)] + model->error[k];
        if (k < walled(data))
            position_tolerance[k] = tolerance + largest_shift * fabs(model->rate[k]);
        if (!logged(data, k))
            continue;
        const double miss = logged(data, k)[c->run.row] - c->run.state[k];
        if (largest_shift == 0 && fabs(miss) <= tolerance)
            continue;
        tolerance = leniency * (tolerance + sb_observed_rounding(data, k, c->run.row));
        /* This close to a wall, the program may have bounced where our run has not, so the velocity is not compared. */
        if (is_rate(data, k) && k - axes(data) < walled(data) &&
            gap_to_wall(data, k - axes(data), c->run.state[k - axes(data)]) <= 2 * position_tolerance[k - axes(data)] &&
            (fabs(miss) > tolerance || largest_shift > 0) && isfinite(miss))
            continue;
        if (!isfinite(miss) || (model->rate[k] == 0 && fabs(miss) > tolerance))
            return false;
        if (model->rate[k] != 0) {
            const double half = tolerance / fabs(model->rate[k]);
            *range = (interval){fmax(range->low, miss / model->rate[k] - half),
                                fmin(range->high, miss / model->rate[k] + half)};
        }
    }
    return range->low <= range->high;
}

static void note_size(comparer *c)
{
    const observations *data = c->data;
    for (int k = 0; k < components(data); k++)
        if (fabs(c->run.state[k]) > c->size[is_rate(data, k)])
            c->size[is_rate(data, k)] = fabs(c->run.state[k]);
}

/* The perturbed runs go only twice as far each time, because a small part of the allowance is often enough. */
static void update_allowance(comparer *c)
{
    const bool is_shared = c->run.row > LONG_LOG && c->shared->spread.data;
    if (c->allowed_row == 0 && !is_shared)
        c->status = sb_sensitivity_create(c->data, &c->run.tried, c->drifts, &c->spread);
    c->allowed_row = c->status == SB_OK ? smaller(c->run.row, 2 * c->allowed_row + 1) : c->run.row;
    if (c->status != SB_OK)
        return;
    if (c->run.row <= LONG_LOG) {
        sb_sensitivity_advance(&c->spread, c->allowed_row);
        c->allowed = c->spread.allowed;
        return;
    }
    if (!c->shared->spread.data) {
        c->shared->spread = c->spread;
        c->spread = (sensitivity){0};
    }
    c->allowed = sb_shared_allowance(c->shared, &c->allowed_row);
}

static bool compare_row(comparer *c)
{
    const timeline *times = &c->run.tried.times;
    const bool fits_dt = times->kind == TIMING_FITTED;
    copy_components(c->data, c->before, c->run.state);
    sb_replay_step(&c->run, 0);
    if (fits_dt)
        sb_replay_step(&c->longer, 0);
    note_size(c);
    if (!is_on_grid(times, c->run.row))
        model_time(c, &c->model);
    else if (fits_dt)
        model_dt(c, &c->model);

    /* The allowance costs a dozen runs and never shrinks, so it is updated only when a row fails with the old one. A
     * fit of dt always needs the latest, or it would narrow its range too far. */
    interval range;
    const bool needs_latest = fits_dt && c->allowed_row < c->run.row;
    bool meets = !needs_latest && meets_row(c, 1, &range);
    if (!meets && c->run.tried.is_guess && c->run.row > EARLY_ROWS && !meets_row(c, SUDDEN_FACTOR, &range))
        return false;
    while (!meets && c->allowed_row < c->run.row) {
        update_allowance(c);
        meets = meets_row(c, 1, &range);
    }
    if (fits_dt && meets)
        c->dt_range = range;
    return meets && c->status == SB_OK;
}

static void add_checkpoint(const comparer *c, comparison *result, size_t row)
{
    if (!result->checkpoints || result->checkpoint_count == MOST_CHECKPOINTS)
        return;
    copy_components(c->data, state_in(c->data->world, result->checkpoints, result->checkpoint_count), c->before);
    result->checkpoint_rows[result->checkpoint_count++] = row;
}

/* Whether the last step had a jump in the force or an impact. Only the first impacts count, to leave checkpoints free.
 */
static bool passed_event(const comparer *c, size_t events)
{
    const observations *data = c->data;
    const double t_open = c->data->world->particles->value[SLOT_T_OPEN];
    if (c->data->world->problem->opens && c->run.t >= t_open &&
        time_of_row(&c->run.tried.times, c->run.row - 1) < t_open)
        return true;
    for (int axis = 0; axis < walled(data) && events < EVEN_CHECKPOINTS - 4; axis++)
        if (c->before[axes(data) + axis] * c->run.state[axes(data) + axis] < 0)
            return true;
    return false;
}

/* Returns true if it stopped because the fit of dt should start again, and false at a departure or at the end. */
static bool compare_rows(comparer *c, comparison *result)
{
    const observations *data = c->data;
    const size_t spacing = data->log->rows / EVEN_CHECKPOINTS + 1;
    size_t events = 0;
    note_size(c);
    for (result->rows = 1; result->rows < data->log->rows; result->rows++) {
        const size_t row = result->rows;
        const bool meets = row < data->finite_rows && compare_row(c);
        const bool is_event = meets && passed_event(c, events);
        events += is_event;
        if (!meets || is_event || (row - 1) % spacing == 0)
            add_checkpoint(c, result, row - 1);
        if (!meets) {
            const bool both_overflow = data->finite_rows < data->log->rows && row + 2 >= data->finite_rows &&
                                       fmax(c->size[0], c->size[1]) > NEAR_OVERFLOW[c->run.tried.how.precision];
            result->rows = both_overflow ? data->log->rows : row;
            return false;
        }
        if (c->dt_range.high - c->dt_range.low < 2.0 / REFIT_FACTOR)
            return true;
    }
    return false;
}

static sb_status compare_once(const observations *data, bool drifts, shared_sensitivity *shared, comparison *result,
                              bool *refit)
{
    timeline *times = &result->tried.times;
    const bool fits_dt = times->kind == TIMING_FITTED;
    const double half_range = (times->dt_high - times->dt_low) / 2;
    times->dt = fits_dt ? times->dt_low + half_range : times->dt;
    hypothesis longest = result->tried;
    longest.times.dt = times->dt_high;

    comparer c = {.data = data, .drifts = drifts, .shared = shared, .dt_range = {-1, 1}};
    if (!(c.before = alloc_components(data, 5)))
        return SB_NO_MEMORY;
    c.rates = state_in(data->world, c.before, 1);
    c.model = (linear_model){.rate = state_in(data->world, c.before, 2), .error = state_in(data->world, c.before, 3)};
    c.allowed = state_in(data->world, c.before, 4);
    result->checkpoint_count = 0;
    sb_status status = sb_replay_create(data, &result->tried, &c.run);
    if (status == SB_OK && fits_dt)
        status = sb_replay_create(data, &longest, &c.longer);
    if (status == SB_OK) {
        *refit = compare_rows(&c, result);
        status = c.status;
    }
    sb_sensitivity_destroy(&c.spread);
    sb_replay_destroy(&c.run);
    sb_replay_destroy(&c.longer);
    free(c.before);
    if (fits_dt) {
        times->dt_low = times->dt + c.dt_range.low * half_range;
        times->dt_high = times->dt + c.dt_range.high * half_range;
        times->dt = times->dt_low / 2 + times->dt_high / 2;
    }
    return status;
}

sb_status sb_compare_with_log(const observations *data, const hypothesis *tried, bool drifts,
                              shared_sensitivity *shared, comparison *result)
{
    result->tried = *tried;
    if (tried->times.kind == TIMING_FITTED) {
        /* The start stays where it is while dt changes. */
        result->tried.times.origin = time_of_row(&tried->times, 0);
        result->tried.times.first_step = 0;
    }
    sb_status status = SB_OK;
    bool refit = true;
    for (int pass = 0; pass < MOST_REFITS && refit && status == SB_OK; pass++)
        status = compare_once(data, drifts, shared, result, &refit);
    return status;
}

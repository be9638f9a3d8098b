/* Measures a log against the true motion, and looks for a method that would do better. */
#include <stdlib.h>

#include "analysis/diagnosis/observations.h"
#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"

enum {
    MOST_PATH_VALUES = 1000000,
    LEAST_GAIN = 2,       /* a method is advised only if it is this many times closer */
    WORTHWHILE_GAIN = 10, /* with this gain, no costlier method is tried */
    BLOW_UP_FACTOR = 100  /* a log has blown up if its error is this many times the size of the motion */
};

typedef struct assessment {
    const observations *data;
    size_t rows;      /* the rows over which methods are compared */
    double *path;     /* what a run is compared with at each of those rows; at first, the true motion */
    double log_error; /* over those rows */
    double size;      /* of the positions on `path` */
} assessment;

static double *on_path(const assessment *a, size_t row)
{
    return state_in(a->data->world, a->path, row);
}

/* Each step may lose an epsilon of the position, and the reference a few more. */
static double round_off(const assessment *a, size_t rows)
{
    return (16 + (double)rows) * DBL_EPSILON * a->size;
}

static double rounding_of_row(const observations *data, size_t row)
{
    double rounding[MOST_COMPONENTS];
    for (int k = 0; k < components(data); k++)
        rounding[k] = logged(data, k) && !is_rate(data, k) ? sb_observed_rounding(data, k, row) : 0;
    return length_in(data, rounding, false);
}

static sb_status measure_log(assessment *a, const timeline *times, reference *truth, log_accuracy *result)
{
    const observations *data = a->data;
    const double *start = start_state(data->world, 0);
    double extent = 0;
    double beyond_digits = 0;
    for (size_t row = 0; row < data->finite_rows; row++) {
        const sb_status status = sb_reference_seek(truth, elapsed_at_row(times, row));
        if (status != SB_OK)
            return status;
        const double error = sb_distance_to_row(data, truth->states, row);
        result->error = fmax(result->error, error);
        extent = fmax(extent, state_distance(data->world->shape, truth->states, start));
        if (error > beyond_digits)
            beyond_digits = fmax(beyond_digits, error - rounding_of_row(data, row) - rounding_of_row(data, 0));
        if (row < a->rows) {
            copy_components(data, on_path(a, row), truth->states);
            a->log_error = result->error;
        }
    }
    a->size = extent + length_in(data, start, false);
    if (data->finite_rows < data->log->rows)
        result->error = HUGE_VAL;
    result->blows_up = result->error > BLOW_UP_FACTOR * a->size && a->size > 0;
    result->equals_truth = !result->blows_up && beyond_digits <= round_off(a, data->log->rows) + truth->uncertainty;
    return SB_OK;
}

/* Gives a run's largest distance from `path`. If `records` is set, the run then becomes the path. */
static sb_status compare_run(assessment *a, const hypothesis *tried, bool records, double *largest)
{
    replay run;
    const sb_status status = sb_replay_create(a->data, tried, &run);
    for (*largest = 0; status == SB_OK && run.row + 1 < a->rows;) {
        sb_replay_step(&run, 0);
        *largest = fmax(*largest, sb_logged_distance(a->data, run.state, on_path(a, run.row)));
        if (records)
            copy_components(a->data, on_path(a, run.row), run.state);
    }
    sb_replay_destroy(&run);
    return status;
}

/* Tries methods from the cheapest up, until one is worth the change. If none is, the best is kept. */
static sb_status find_better(assessment *a, hypothesis tried, double error, double uncertainty, log_accuracy *result)
{
    const bool by_velocity = sb_scene_depends_on_velocity(a->data->world);
    const char *const names[] = {"trapezoid", by_velocity ? "euler-richardson" : "velocity-verlet", "rk4", "dopri5"};
    const double exact = round_off(a, a->rows) + uncertainty;
    tried.how = (sb_stepping){0};
    for (size_t i = 0; i < COUNT_OF(names) && result->gain < WORTHWHILE_GAIN && error > LEAST_GAIN * exact; i++) {
        tried.how.method = sb_method_find(names[i]);
        double own = HUGE_VAL;
        method_fit fit;
        sb_status status = sb_method_fit(tried.how.method, a->data->world->shape, &fit);
        if (status == SB_OK && fit == METHOD_FITS)
            status = compare_run(a, &tried, false, &own);
        if (status != SB_OK)
            return status;
        const double gain = own <= exact ? HUGE_VAL : error / own;
        if (own < a->size && gain >= LEAST_GAIN * fmax(1, result->gain)) {
            result->better = tried.how.method;
            result->gain = gain;
        }
    }
    return SB_OK;
}

/* Finds out whether the matching methods differ by more than round-off, so that more digits would tell them apart. */
static sb_status compare_matches(assessment *a, const search_space *space, const identification *found,
                                 log_accuracy *result)
{
    hypothesis tried = found->best;
    if (has_precision(tried.how.method->precisions, SB_F64))
        tried.how.precision = SB_F64;
    double apart;
    sb_status status = compare_run(a, &tried, true, &apart);
    for (size_t row = 0; row < a->rows; row++)
        a->size = fmax(a->size, length_in(a->data, on_path(a, row), false));
    for (size_t i = 0; i < space->count && status == SB_OK && !result->matches_differ; i++) {
        tried.how.method = space->methods[i];
        if (!is_match(a->data, found, i) || !has_precision(tried.how.method->precisions, tried.how.precision))
            continue;
        status = compare_run(a, &tried, false, &apart);
        result->matches_differ = apart > 8 * round_off(a, a->rows);
    }
    return status;
}

sb_status sb_assess_accuracy(const observations *data, const search_space *space, const identification *found,
                             reference *truth, log_accuracy *result)
{
    const size_t most_rows = smaller(LONG_LOG, MOST_PATH_VALUES / (size_t)components(data));
    assessment a = {.data = data, .rows = smaller(data->finite_rows, most_rows)};
    *result = (log_accuracy){.rows_compared = a.rows};
    a.path = alloc_components(data, a.rows);
    sb_status status = a.path ? measure_log(&a, &found->best.times, truth, result) : SB_NO_MEMORY;

    /* Round-off that the program may not have must not count as a gain for another method. */
    hypothesis matched = found->best;
    if (precision_is_unknown(found) && has_precision(matched.how.method->precisions, SB_F64))
        matched.how.precision = SB_F64;
    double error = a.log_error;
    if (status == SB_OK && found->match_count > 0)
        status = compare_run(&a, &matched, false, &error);
    result->digits_dominate = error < a.log_error / 2 && a.rows == data->log->rows;
    if (status == SB_OK && found->match_count > 0 && !result->equals_truth && !result->digits_dominate)
        status = find_better(&a, matched, error, truth->uncertainty, result);
    if (status == SB_OK && found->match_count > 1)
        status = compare_matches(&a, space, found, result);
    free(a.path);
    return status;
}

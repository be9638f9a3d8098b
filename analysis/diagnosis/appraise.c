#include "analysis/diagnosis/appraise.h"

#include <stdlib.h>

#include "analysis/diagnosis/follow.h"
#include "analysis/vectors.h"
#include "integrators/arrays.h"

enum { WORTHWHILE_GAIN = 10, LEAST_GAIN = 2, RUNAWAY_FACTOR = 100 };

typedef struct appraiser {
    const evidence *seen;
    size_t rows;
    sb_state *path;   /* to compare runs with, for each of those rows */
    double log_error; /* over those rows */
    double size;      /* of the positions on `path` */
} appraiser;

static double round_off(const appraiser *a, size_t rows)
{
    return (16 + (double)rows) * DBL_EPSILON * a->size;
}

static double blur_of_row(const evidence *seen, size_t row)
{
    double rounding[3];
    for (int axis = 0; axis < 3; axis++)
        rounding[axis] = logged(seen, axis) ? sb_evidence_rounding(seen, axis, row) : 0;
    return length_of(rounding);
}

static sb_status measure_log(appraiser *a, const timeline *times, reference *truth, appraisal *result)
{
    const evidence *seen = a->seen;
    const sb_state start = start_of(seen->posed->particles);
    double extent = 0;
    double beyond_digits = 0;
    for (size_t row = 0; row < seen->finite_rows; row++) {
        const sb_status status = sb_reference_seek(truth, elapsed_at_row(times, row));
        if (status != SB_OK)
            return status;
        const double error = sb_distance_to_row(seen, truth->states, row);
        result->error = fmax(result->error, error);
        extent = fmax(extent, distance(truth->states->x, start.x));
        if (error > beyond_digits)
            beyond_digits = fmax(beyond_digits, error - blur_of_row(seen, row) - blur_of_row(seen, 0));
        if (row < a->rows) {
            a->path[row] = *truth->states;
            a->log_error = result->error;
        }
    }
    a->size = extent + length_of(start.x);
    if (seen->finite_rows < seen->log->rows)
        result->error = HUGE_VAL;
    result->blows_up = result->error > RUNAWAY_FACTOR * a->size && a->size > 0;
    result->is_true = !result->blows_up && beyond_digits <= round_off(a, seen->log->rows) + truth->uncertainty;
    return SB_OK;
}

/* The largest distance from `path`, which the run then replaces if `records`. */
static sb_status compare_run(appraiser *a, const theory *tried, bool records, double *largest)
{
    replay run;
    const sb_status status = sb_replay_create(a->seen, tried, &run);
    for (*largest = 0; status == SB_OK && run.row + 1 < a->rows;) {
        sb_replay_step(&run, 0);
        *largest = fmax(*largest, sb_logged_distance(a->seen, &run.state, &a->path[run.row]));
        if (records)
            a->path[run.row] = run.state;
    }
    sb_replay_destroy(&run);
    return status;
}

/* The cheapest that is worth the change, or else the best. */
static sb_status find_better(appraiser *a, theory tried, double error, double uncertainty, appraisal *result)
{
    const bool by_velocity = sb_scene_depends_on_velocity(a->seen->posed);
    const char *const names[] = {"trapezoid", by_velocity ? "euler-richardson" : "velocity-verlet", "rk4", "dopri5"};
    const double exact = round_off(a, a->rows) + uncertainty;
    tried.how = (stepping){0};
    for (size_t i = 0; i < COUNT_OF(names) && result->gain < WORTHWHILE_GAIN && error > LEAST_GAIN * exact; i++) {
        tried.how.method = sb_method_find(names[i]);
        double own;
        const sb_status status = compare_run(a, &tried, false, &own);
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

static sb_status compare_matches(appraiser *a, const lineup *suspects, const identity *found, appraisal *result)
{
    theory tried = found->best;
    if (has_precision(tried.how.method->precisions, SB_F64))
        tried.how.precision = SB_F64;
    double apart;
    sb_status status = compare_run(a, &tried, true, &apart);
    for (size_t row = 0; row < a->rows; row++)
        a->size = fmax(a->size, length_of(a->path[row].x));
    for (size_t i = 0; i < suspects->count && status == SB_OK && !result->matches_differ; i++) {
        tried.how.method = suspects->methods[i];
        if (!found->matches[i] || !has_precision(tried.how.method->precisions, tried.how.precision))
            continue;
        status = compare_run(a, &tried, false, &apart);
        result->matches_differ = apart > 8 * round_off(a, a->rows);
    }
    return status;
}

sb_status sb_appraise(const evidence *seen, const lineup *suspects, const identity *found, reference *truth,
                      appraisal *result)
{
    appraiser a = {.seen = seen, .rows = smaller(seen->finite_rows, LONG_LOG)};
    *result = (appraisal){.rows_compared = a.rows};
    a.path = calloc(a.rows, sizeof *a.path);
    sb_status status = a.path ? measure_log(&a, &found->best.times, truth, result) : SB_NO_MEMORY;

    /* Round-off that the program may not have must not count as a gain for another method. */
    theory matched = found->best;
    if (precision_is_unknown(found) && has_precision(matched.how.method->precisions, SB_F64))
        matched.how.precision = SB_F64;
    double error = a.log_error;
    if (status == SB_OK && found->match_count > 0)
        status = compare_run(&a, &matched, false, &error);
    result->digits_dominate = error < a.log_error / 2 && a.rows == seen->log->rows;
    if (status == SB_OK && found->match_count > 0 && !result->is_true && !result->digits_dominate)
        status = find_better(&a, matched, error, truth->uncertainty, result);
    if (status == SB_OK && found->match_count > 1)
        status = compare_matches(&a, suspects, found, result);
    free(a.path);
    return status;
}

sb_status sb_miss_at_row(const evidence *seen, const theory *tried, size_t row, sb_state *miss)
{
    replay run;
    const sb_status status = sb_replay_create(seen, tried, &run);
    while (status == SB_OK && run.row < row)
        sb_replay_step(&run, 0);
    for (int k = 0; k < COMPONENTS; k++)
        *component_of(miss, k) = logged(seen, k) ? logged(seen, k)[row] - value_of(&run.state, k) : 0;
    sb_replay_destroy(&run);
    return status;
}

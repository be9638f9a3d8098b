/* Searches the methods, precisions and readings of the times for those that reproduce a log. */
#include <stdlib.h>

#include "analysis/diagnosis/comparison.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/evaluator.h"

enum {
    MOST_LONG_RUNS = 16,
    CLEAR_FACTOR = 30 /* an effect this many times the rounding cannot be missed */
};

typedef struct search {
    const observations *data;
    const search_space *space;
    identification *found;
    /* The comparisons that passed LONG_LOG rows under the present timing and precision, and then the latest one. */
    comparison long_runs[MOST_LONG_RUNS + 1];
    size_t long_run_count;
    shared_sensitivity shared;
} search;

static void forget_comparisons(search *s)
{
    s->long_run_count = 0;
    sb_sensitivity_destroy(&s->shared.spread);
    s->shared.segments = 0;
}

/* A method that is equivalent to one that has already made a long run shares its result. */
static sb_status compare_method(search *s, const hypothesis *tried, bool drifts, const comparison **result)
{
    for (*result = s->long_runs; *result < s->long_runs + s->long_run_count; ++*result) {
        bool is_equivalent;
        const sb_status status = sb_is_equivalent(s->data, *result, tried->how.method, &is_equivalent);
        if (status != SB_OK || is_equivalent)
            return status;
    }
    const sb_status status = sb_compare_with_log(s->data, tried, drifts, &s->shared, &s->long_runs[s->long_run_count]);
    s->long_run_count += status == SB_OK && (*result)->rows > LONG_LOG && s->long_run_count < MOST_LONG_RUNS;
    return status;
}

static bool can_run(const search *s, const sb_method *method, sb_precision precision)
{
    const sb_force *force = &s->data->world->problem->force;
    return has_precision(s->space->precisions, precision) && has_precision(method->precisions, precision) &&
           sb_force_has_precision(force, precision);
}

/* The readings that follow the even grid differ from it only at a jump in the force, or after round-off has built up.
 * They cannot save a guess that has failed before either. */
static bool has_failed_too_early(const search *s, const hypothesis *tried, size_t followed)
{
    const timeline *times = &tried->times;
    const scene *world = s->data->world;
    if (!tried->is_guess || times->kind == TIMING_GRID || times->kind > TIMING_SUMMED_F32)
        return false;
    const double departure = time_of_row(times, smaller(followed + 1, s->data->log->rows - 1));
    return world->problem->opens ? departure < world->particles->value[SLOT_T_OPEN] : followed <= EARLY_ROWS;
}

static sb_status try_methods(search *s, hypothesis tried)
{
    identification *found = s->found;
    /* If a run in f64 matches, the log shows no build-up of round-off, so the runs in f32 are not allowed any. */
    const bool drifts = tried.how.precision == SB_F64 || !found->match_count || found->best.how.precision == SB_F32;
    forget_comparisons(s);
    for (size_t i = 0; i < s->space->count; i++) {
        tried.how.method = s->space->methods[i];
        const bool has_matched = is_match(s->data, found, i);
        /* Times in f32 round differently, so a run in f32 may have matched only because its jump came at the right
         * step. A run in f64 that does the same is the better explanation. */
        const bool may_replace_f32 = has_matched && found->best.how.precision == SB_F32 &&
                                     tried.how.precision == SB_F64 && tried.times.kind <= TIMING_SUMMED_F32;
        if ((has_matched && !may_replace_f32) || !can_run(s, tried.how.method, tried.how.precision))
            continue;
        if (!has_matched && has_failed_too_early(s, &tried, found->followed[i]))
            continue;
        const comparison *result;
        const sb_status status = compare_method(s, &tried, drifts, &result);
        if (status != SB_OK) {
            found->best = tried;
            return status;
        }
        const bool matches = result->rows == s->data->log->rows;
        if (result->rows > found->rows || (matches && may_replace_f32)) {
            found->best = result->tried;
            found->rows = result->rows;
        }
        found->match_count += matches && !has_matched;
        found->followed[i] = result->rows > found->followed[i] ? result->rows : found->followed[i];
    }
    return SB_OK;
}

static bool is_worth_trying(const search *s, const timeline *times, timing kind)
{
    const bool even = times->even_rows > 0;
    if (kind == TIMING_GRID_EDGES)
        return even && sb_force_jumps_in_time(s->data->world);
    if (kind == TIMING_SUMMED_F64 || kind == TIMING_SUMMED_F32)
        return even && sb_force_reads_clock(s->data->world) && (kind == TIMING_SUMMED_F64 || times->may_be_f32);
    if (kind > TIMING_SUMMED_F32 && s->space->trusts_round_dt && times->is_round && !times->drifts)
        return false;
    /* If a method has followed the log this far on an even grid, the times are not why it departs. */
    if (s->found->rows > LONG_LOG && even && !times->drifts)
        return false;
    if (kind == TIMING_PRINTED)
        return !times->log->repeat_line;
    if (kind == TIMING_ROUNDED)
        return !times->log->repeat_line && (!even || times->drifts);
    return even;
}

/* Whether the times' rounding would show plainly in the positions, if the printed times were not the true ones. */
static bool time_rounding_shows(const observations *data, const hypothesis *matched)
{
    const size_t row = data->finite_rows / 2;
    const double share_of_step = sb_log_rounding(data->log, LOG_T, row) / step_to_row(&matched->times, row);
    for (int k = 0; k < components(data); k++) {
        const double *x = is_rate(data, k) ? NULL : logged(data, k);
        if (x && share_of_step * fabs(x[row] - x[row - 1]) >
                     CLEAR_FACTOR *
                         (sb_observed_rounding(data, k, row) + real_epsilon(matched->how.precision) * fabs(x[row])))
            return true;
    }
    return false;
}

/* Whether the search can stop before the next reading of the times. A match alone is not enough: under times that are
 * slightly off, a wrong method may match by chance where the right one does not. */
static bool is_settled(const search *s, timing next)
{
    const identification *found = s->found;
    if (found->match_count == 0)
        return false;
    if (found->rows > LONG_LOG)
        return true;
    const timeline *times = &found->best.times;
    if (times->kind == TIMING_PRINTED)
        return time_rounding_shows(s->data, &found->best);
    return times->is_round && next > TIMING_SUMMED_F32;
}

/* Runs in f32 and f64 soon drift apart, so a long log that already has a match needs no run in f32. */
static bool may_be_f32(const search *s)
{
    if (s->found->match_count > 0 && s->found->rows > LONG_LOG)
        return false;
    return s->data->may_be_f32 || s->space->precisions == SB_HAS_F32;
}

/* The strictest reading of the times comes first, because a looser one lets more methods match. */
static sb_status try_timings(search *s, hypothesis tried)
{
    const timeline times = tried.times;
    sb_status status = SB_OK;
    for (timing kind = TIMING_GRID; kind <= TIMING_ROUNDED && !is_settled(s, kind) && status == SB_OK; kind++) {
        if (!is_worth_trying(s, &times, kind))
            continue;
        tried.times.kind = kind;
        tried.how.precision = SB_F64;
        status = try_methods(s, tried);
        tried.how.precision = SB_F32;
        if (status == SB_OK && may_be_f32(s))
            status = try_methods(s, tried);
    }
    return status;
}

/* Whether a run gives every printed digit, with no allowance for round-off. */
static sb_status reproduces_digits(const observations *data, const hypothesis *tried, bool *exact)
{
    replay run;
    const sb_status status = sb_replay_create(data, tried, &run);
    for (*exact = status == SB_OK; *exact && run.row + 1 < data->finite_rows;) {
        sb_replay_step(&run, 0);
        for (int k = 0; k < components(data); k++)
            *exact &= !logged(data, k) ||
                      fabs(logged(data, k)[run.row] - run.state[k]) <= 1.001 * sb_observed_rounding(data, k, run.row);
    }
    sb_replay_destroy(&run);
    return status;
}

static sb_status prove_f32(const search *s, const timeline *times)
{
    identification *found = s->found;
    found->f32_is_proven =
        s->space->precisions == SB_HAS_F32 || sb_digits_show_f32(s->data) || (times->drifts && s->data->may_be_f32);
    return precision_is_unknown(found) ? reproduces_digits(s->data, &found->best, &found->f32_is_proven) : SB_OK;
}

/* Only a long log needs checkpoints, and an allowance that its methods share. Returns the block to free, or NULL. */
static double *make_room_for_long_runs(search *s)
{
    const size_t checkpoints = COUNT_OF(s->long_runs) * MOST_CHECKPOINTS;
    double *block = alloc_components(s->data, checkpoints + LOG_SEGMENTS);
    for (size_t i = 0; block && i < COUNT_OF(s->long_runs); i++)
        s->long_runs[i].checkpoints = state_in(s->data->world, block, i * MOST_CHECKPOINTS);
    s->shared.allowed = block ? state_in(s->data->world, block, checkpoints) : NULL;
    return block;
}

sb_status sb_identify(const observations *data, const hypothesis *asked, const search_space *space,
                      identification *found)
{
    *found = (identification){.followed = found->followed};
    memset(found->followed, 0, space->count * sizeof *found->followed);
    search s = {.data = data, .space = space, .found = found};
    double *block = NULL;
    if (data->log->rows > LONG_LOG && !(block = make_room_for_long_runs(&s)))
        return SB_NO_MEMORY;
    sb_status status = try_timings(&s, *asked);
    if (status == SB_OK && !found->best.how.method)
        status = SB_UNSUPPORTED;
    if (status == SB_OK)
        status = prove_f32(&s, &asked->times);
    forget_comparisons(&s);
    free(block);
    return status;
}

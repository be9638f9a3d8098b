#include "analysis/diagnosis/identify.h"

#include <stdlib.h>

#include "analysis/diagnosis/follow.h"
#include "analysis/diagnosis/late_scene.h"
#include "integrators/arrays.h"

enum {
    MOST_LEADERS = 16,
    PLAIN_FACTOR = 30,
    TELLING_ROWS = 8,    /* fewer may be reproduced by chance */
    NEARNESS_ROWS = 2000 /* over which methods that do not match are ranked */
};

typedef struct search {
    const evidence *seen;
    const lineup *suspects;
    identity *found;
    pursuit leaders[MOST_LEADERS + 1]; /* that went far under the present timing and precision, and the latest */
    size_t leader_count;
    shared_leeway shared;
} search;

static void forget_pursuits(search *s)
{
    s->leader_count = 0;
    sb_leeway_destroy(&s->shared.room);
    s->shared.stages = 0;
}

static sb_status pursue(search *s, const theory *tried, bool drifts, const pursuit **result)
{
    for (*result = s->leaders; *result < s->leaders + s->leader_count; ++*result) {
        bool is_twin;
        const sb_status status = sb_is_twin(s->seen, *result, tried->how.method, &is_twin);
        if (status != SB_OK || is_twin)
            return status;
    }
    const sb_status status = sb_follow(s->seen, tried, drifts, &s->shared, &s->leaders[s->leader_count]);
    s->leader_count += status == SB_OK && (*result)->rows > LONG_LOG && s->leader_count < MOST_LEADERS;
    return status;
}

static bool can_run(const search *s, const sb_method *method, sb_precision precision)
{
    const sb_force *force = &s->seen->posed->problem->force;
    return has_precision(s->suspects->precisions, precision) && has_precision(method->precisions, precision) &&
           (force->kind != SB_FORCE_CALLBACK || has_precision(force->precisions, precision));
}

static sb_status try_methods(search *s, theory tried)
{
    identity *found = s->found;
    /* If a run in f64 matches, no round-off has built up that the digits would show. */
    const bool drifts = tried.how.precision == SB_F64 || !found->match_count || found->best.how.precision == SB_F32;
    forget_pursuits(s);
    for (size_t i = 0; i < s->suspects->count; i++) {
        tried.how.method = s->suspects->methods[i];
        if (found->matches[i] || !can_run(s, tried.how.method, tried.how.precision))
            continue;
        const pursuit *result;
        const sb_status status = pursue(s, &tried, drifts, &result);
        if (status != SB_OK) {
            found->best = tried;
            return status;
        }
        if (result->rows > found->rows) {
            found->best = result->tried;
            found->rows = result->rows;
        }
        found->matches[i] = result->rows == s->seen->log->rows;
        found->match_count += found->matches[i];
    }
    return SB_OK;
}

static bool is_worth_trying(const search *s, const timeline *times, timing kind)
{
    const bool even = times->even_rows > 0;
    if (kind == TIMING_SUMMED_F64 || kind == TIMING_SUMMED_F32)
        return even && sb_force_reads_clock(s->seen->posed) && (kind == TIMING_SUMMED_F64 || times->may_be_f32);
    /* After so many rows, the timing is not what is wrong. */
    if (s->found->rows > LONG_LOG && even && !times->drifts)
        return false;
    if (kind == TIMING_PRINTED)
        return !times->log->repeat_line;
    if (kind == TIMING_ROUNDED)
        return !times->log->repeat_line && (!even || times->drifts);
    return even;
}

/* Whether the times' rounding would show plainly in the positions, if the printed times were not the true ones. */
static bool time_rounding_shows(const evidence *seen, const theory *matched)
{
    const size_t row = seen->finite_rows / 2;
    const double share_of_step = sb_log_rounding(seen->log, LOG_T, row) / step_to_row(&matched->times, row);
    for (int axis = 0; axis < 3; axis++) {
        const double *x = logged(seen, axis);
        if (x && share_of_step * fabs(x[row] - x[row - 1]) >
                     PLAIN_FACTOR *
                         (sb_evidence_rounding(seen, axis, row) + real_epsilon(matched->how.precision) * fabs(x[row])))
            return true;
    }
    return false;
}

/* Under times that are slightly off, a wrong method may match by chance where the right one does not. */
static bool is_settled(const search *s, timing next)
{
    const identity *found = s->found;
    if (found->match_count == 0)
        return false;
    if (found->rows > LONG_LOG)
        return true;
    const timeline *times = &found->best.times;
    if (times->kind == TIMING_PRINTED)
        return time_rounding_shows(s->seen, &found->best);
    return times->is_round && next > TIMING_SUMMED_F32;
}

/* A run in f32 does not keep to one in f64 for long. */
static bool may_be_f32(const search *s)
{
    if (s->found->match_count > 0 && s->found->rows > LONG_LOG)
        return false;
    return s->seen->may_be_f32 || s->suspects->precisions == SB_HAS_F32;
}

/* From the strictest reading of the times to the loosest, so that a loose one never blurs what a strict one shows. */
static sb_status try_timings(search *s, theory tried)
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

static sb_status summed_distance(const evidence *seen, const theory *tried, double *sum)
{
    replay run;
    const sb_status status = sb_replay_create(seen, tried, &run);
    for (*sum = 0; status == SB_OK && run.row + 1 < smaller(seen->finite_rows, NEARNESS_ROWS);) {
        sb_replay_step(&run, 0);
        *sum += sb_distance_to_row(seen, &run.state, run.row);
    }
    sb_replay_destroy(&run);
    return status;
}

/* For a log that every method leaves at once. */
static sb_status find_nearest(search *s, theory tried)
{
    double least = HUGE_VAL;
    theory nearest = s->found->best;
    for (size_t i = 0; i < s->suspects->count; i++) {
        tried.how.method = s->suspects->methods[i];
        tried.how.precision = can_run(s, tried.how.method, SB_F64) ? SB_F64 : SB_F32;
        double sum = HUGE_VAL;
        const sb_status status =
            can_run(s, tried.how.method, tried.how.precision) ? summed_distance(s->seen, &tried, &sum) : SB_OK;
        if (status != SB_OK)
            return status;
        /* Of methods that are about as near, the first is the simplest. */
        if (sum < 0.99 * least) {
            least = sum;
            nearest = tried;
        }
    }
    forget_pursuits(s);
    const sb_status status = sb_follow(s->seen, &nearest, true, &s->shared, s->leaders);
    s->found->best = nearest;
    s->found->rows = s->leaders->rows;
    return status;
}

/* Leaves what has been found as it is, but for `otherwise`. */
static sb_status try_otherwise(search *s, theory tried)
{
    identity *found = s->found;
    if (found->otherwise.how.method)
        return SB_OK;
    identity other = {.matches = found->matches};
    s->found = &other;
    const sb_status status = try_timings(s, tried);
    s->found = found;
    memset(found->matches, 0, s->suspects->count * sizeof *found->matches);
    if (other.match_count > 0)
        found->otherwise = other.best;
    return status;
}

static sb_status explain_failure(search *s, const theory *asked)
{
    static const int usual_substeps[] = {2, 3, 4, 5, 6, 8, 10};
    const bool at_once = s->found->rows < TELLING_ROWS;
    sb_status status = at_once ? find_nearest(s, *asked) : SB_OK;
    theory tried = *asked;
    for (tried.how.impact = SB_IMPACT_LOCATE; tried.how.impact <= SB_IMPACT_REFLECT; tried.how.impact++)
        if (status == SB_OK && s->seen->walled && tried.how.impact != asked->how.impact)
            status = try_otherwise(s, tried);
    tried = *asked;
    for (size_t i = 0; i < COUNT_OF(usual_substeps) && s->found->rows < NEARNESS_ROWS && status == SB_OK; i++) {
        tried.substeps = usual_substeps[i];
        status = try_otherwise(s, tried);
    }
    return status;
}

/* Whether a run gives every printed digit, with no allowance for round-off. */
static sb_status reproduces_digits(const evidence *seen, const theory *tried, bool *exact)
{
    replay run;
    const sb_status status = sb_replay_create(seen, tried, &run);
    for (*exact = status == SB_OK; *exact && run.row + 1 < seen->finite_rows;) {
        sb_replay_step(&run, 0);
        for (int k = 0; k < COMPONENTS; k++)
            *exact &= !logged(seen, k) || fabs(logged(seen, k)[run.row] - value_of(&run.state, k)) <=
                                              1.001 * sb_evidence_rounding(seen, k, run.row);
    }
    sb_replay_destroy(&run);
    return status;
}

static sb_status prove_f32(const search *s, const timeline *times)
{
    identity *found = s->found;
    found->f32_is_proven =
        s->suspects->precisions == SB_HAS_F32 || sb_digits_show_f32(s->seen) || (times->drifts && s->seen->may_be_f32);
    return precision_is_unknown(found) ? reproduces_digits(s->seen, &found->best, &found->f32_is_proven) : SB_OK;
}

sb_status sb_identify(const evidence *seen, const timeline *times, const lineup *suspects, identity *found)
{
    *found = (identity){.matches = found->matches};
    memset(found->matches, 0, suspects->count * sizeof *found->matches);
    search *s = calloc(1, sizeof *s);
    if (!s)
        return SB_NO_MEMORY;
    s->seen = seen;
    s->suspects = suspects;
    s->found = found;
    const theory asked = {.how = suspects->how, .times = *times};
    sb_status status = try_timings(s, asked);
    if (status == SB_OK && !found->best.how.method)
        status = SB_UNSUPPORTED;
    if (status == SB_OK && found->match_count == 0)
        status = explain_failure(s, &asked);
    if (status == SB_OK)
        status = prove_f32(s, times);
    forget_pursuits(s);
    free(s);
    return status;
}

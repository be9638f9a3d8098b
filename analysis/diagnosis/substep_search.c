/* Looks for a number of steps from each row to the next under which a method matches. */
#include <limits.h>

#include "analysis/diagnosis/attempts.h"
#include "analysis/diagnosis/least_squares.h"
#include "integrators/internal/arrays.h"

static const int USUAL[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,   10,  12,  15,  16,  20,  24,
                            25, 30, 32, 40, 50, 60, 64, 80, 100, 120, 128, 200, 250, 500, 1000};

enum { COUNTS = COUNT_OF(USUAL), FIRST_ROWS = 6, NEIGHBOURS = 3, MOST_FIRST_STEPS = 100000, MOST_STEPS = 20000000 };

/* Places in USUAL. */
typedef struct span_of_counts {
    size_t first, last;
} span_of_counts;

/* What is known of one method. */
typedef struct candidate {
    size_t closest; /* a place in USUAL */
    double misfit;  /* there */
    span_of_counts counts;
} candidate;

/* Finds the count that comes closest over the first rows. As the count n grows, a run of order 1 moves toward the true
 * motion as 1/n, and one of a higher order faster. So the gain from one count to the next bounds all that is left to
 * gain, and the search stops when that cannot remove the misfit. */
static sb_status find_closest(fit_task *task, candidate *own)
{
    /* Long steps may be unstable, and an impact or a jump comes now early and now late in its step. */
    const observations *data = &task->on->data;
    const int always_tried = data->walled || sb_force_jumps_in_time(data->world) ? 10 : 4;
    double before = HUGE_VAL;
    own->misfit = HUGE_VAL;
    for (size_t i = 0; i < COUNTS && (size_t)USUAL[i] * task->rows <= MOST_FIRST_STEPS && *task->budget > 0; i++) {
        double misfit;
        task->tried.substeps = USUAL[i];
        const sb_status status = sb_misfit(task, &(parameter_values){0}, &misfit, NULL);
        if (status != SB_OK)
            return status;
        if (misfit < own->misfit) {
            own->misfit = misfit;
            own->closest = i;
        }
        const double left = i == 0 ? HUGE_VAL : (before - misfit) * USUAL[i - 1] / (USUAL[i] - USUAL[i - 1]);
        if (isfinite(misfit) ? USUAL[i] >= always_tried && 3 * left < misfit : USUAL[i] >= 20)
            break;
        before = misfit;
    }
    return SB_OK;
}

static sb_status matches_with(investigation *in, variant *on, size_t method, size_t rows, size_t count, bool *matches)
{
    size_t followed = 0;
    on->asked.substeps = USUAL[count];
    const sb_status status = sb_follow(in, on, method, rows, &followed);
    *matches = followed == rows;
    return status;
}

/* Gives the counts under which the method matches, as far as `rows` show, or {0, 0}. The last is COUNTS if more steps
 * change nothing. */
static sb_status find_counts(investigation *in, variant *on, size_t method, size_t followed, candidate *all)
{
    double scale[MOST_COMPONENTS];
    const size_t first_rows = smaller(on->data.finite_rows, FIRST_ROWS + 2 * followed);
    fit_task task = {on, sb_run_of(on, method), first_rows, scale, .budget = &in->budget};
    sb_scale_by_rounding(on, first_rows, scale);
    sb_status status = find_closest(&task, &all[method]);
    const size_t closest = all[method].closest;
    span_of_counts *counts = &all[method].counts;
    /* Many methods are one on a simple problem. */
    for (const candidate *earlier = all; earlier < all + method; earlier++) {
        if (earlier->closest == closest && fabs(earlier->misfit - all[method].misfit) < 1e-4 * earlier->misfit) {
            *counts = earlier->counts;
            return status;
        }
    }
    bool matches = false;
    if (status == SB_OK && closest > 0)
        status = matches_with(in, on, method, first_rows, closest, &matches);
    if (!matches)
        return status;

    /* The first rows may allow several counts, of which more rows allow fewer. */
    const size_t rows = smaller(on->log.rows, first_rows + MOST_FIRST_STEPS / 10 / (size_t)USUAL[closest]);
    for (size_t i = closest > NEIGHBOURS ? closest - NEIGHBOURS : 1; i < COUNTS && status == SB_OK; i++) {
        status = matches_with(in, on, method, rows, i, &matches);
        if (matches)
            *counts = (span_of_counts){counts->first ? counts->first : i, i};
        if (in->budget < 0 || (!matches && (counts->first || i >= closest + NEIGHBOURS)))
            break;
        /* At four times the least count, a run has lost most of its error. If it still matches, so does the truth. */
        if (matches && i == counts->first + 1) {
            size_t far = i;
            while (far + 1 < COUNTS && USUAL[far] < 4 * USUAL[counts->first])
                far++;
            status = status == SB_OK ? matches_with(in, on, method, rows, far, &matches) : status;
            counts->last = matches ? COUNTS : i;
            i = counts->last;
        }
    }
    return status;
}

static sb_status try_count(investigation *in, const candidate *all, size_t count, bool *only)
{
    explanation proposed = {CAUSE_SUBSTEPS, {.substeps = USUAL[count]}, .complexity = 1};
    for (size_t method = in->given->space.count; method-- > 0;) {
        /* If a longer log rules out a method's least count, the next one is tried. */
        only[method] =
            all[method].counts.first > 0 && all[method].counts.first <= count && count <= all[method].counts.last;
        if (only[method])
            proposed.most_substeps = all[method].counts.last == COUNTS ? INT_MAX : USUAL[all[method].counts.last];
    }
    /* An exact count says more than one that is merely large enough. */
    proposed.complexity += proposed.most_substeps > USUAL[count];
    const bool is_affordable = in->budget > 0 && (size_t)USUAL[count] * in->given->log->rows <= MOST_STEPS;
    return proposed.most_substeps > 0 && is_affordable ? sb_try_change(in, proposed, only, &(bool){0}) : SB_OK;
}

sb_status sb_search_substeps(investigation *in, const size_t *followed)
{
    const size_t methods = in->given->space.count;
    candidate *all = calloc(methods, sizeof *all);
    bool *only = calloc(methods, sizeof *only);
    variant on;
    sb_status status = sb_variant_create(in->given, &(change){0}, &on);
    status = all && only ? status : SB_NO_MEMORY;
    const double reserve = in->budget / 2; /* for the tests on the whole log */
    in->budget -= reserve;
    for (size_t method = 0; method < methods && status == SB_OK && in->budget > 0; method++)
        status = find_counts(in, &on, method, followed[method], all);
    in->budget = fmax(in->budget, 0) + reserve;
    for (size_t count = 1; count < COUNTS && status == SB_OK; count++) {
        memset(in->followed, 0, methods * sizeof *in->followed);
        status = try_count(in, all, count, only);
        for (size_t method = 0; method < methods; method++)
            if (in->followed[method] == on.log.rows)
                all[method].counts.first = 0;
    }
    sb_variant_destroy(&on);
    free(all);
    free(only);
    return status;
}

#include "analysis/diagnosis/attempts.h"

#include "analysis/diagnosis/least_squares.h"
#include "integrators/internal/arrays.h"

/* The searches may take this many steps, which is a second or two, and this many more for each row of the log. A search
 * that runs out finds nothing more, and so can miss a cause but cannot state a wrong one. */
static const double BUDGET = 1e7, BUDGET_PER_ROW = 30;

/* A run is far off if it misses this many rows by this many times their rounding. */
enum { SCREENED_ROWS = 4, FAR_OFF = 100 };

bool sb_open_investigation(const inquiry *given, explanations *found, investigation *opened)
{
    *found = (explanations){.methods = found->methods};
    memset(found->methods, 0, given->space.count * sizeof *found->methods);
    *opened = (investigation){given, found, calloc(given->space.count, sizeof(size_t)),
                              .budget = BUDGET + BUDGET_PER_ROW * (double)given->log->rows};
    return opened->followed != NULL;
}

/* A change under which a run cannot be made is only one that does not match. */
static sb_status only_memory_fails(sb_status status)
{
    return status == SB_NO_MEMORY ? status : SB_OK;
}

static sb_status identify_guess(const observations *data, hypothesis asked, search_space space, identification *found)
{
    asked.is_guess = true;
    space.trusts_round_dt = true;
    return sb_identify(data, &asked, &space, found);
}

sb_status sb_follow(investigation *in, const variant *on, size_t method, size_t rows, size_t *followed)
{
    search_space one = in->given->space;
    one.methods += method;
    one.count = 1;
    one.precisions = in->needs_f64 ? SB_HAS_F64 : one.precisions;
    observations data = on->data;
    sb_log head;
    if (rows < on->log.rows) {
        head = on->log;
        head.rows = rows;
        data.log = &head;
        data.finite_rows = smaller(data.finite_rows, rows);
    }
    identification found = {.followed = followed};
    const sb_status status = identify_guess(&data, on->asked, one, &found);
    in->followed_in_f64 = found.best.how.precision == SB_F64;
    const hypothesis tried = sb_run_of(on, method);
    /* The comparison makes a perturbed run for each component, and a few more. */
    in->budget -= (double)(4 + smaller((size_t)components(&data), 32)) * sb_cost_of_rows(&data, &tried, *followed);
    return only_memory_fails(status);
}

static void record(explanations *found, const explanation *made)
{
    found->has_cause[made->kind] = true;
    size_t place = found->count;
    for (; place > 0 && found->of[place - 1].complexity > made->complexity; place--)
        if (place < MOST_EXPLANATIONS)
            found->of[place] = found->of[place - 1];
    if (place < MOST_EXPLANATIONS)
        found->of[place] = *made;
    found->count = smaller(found->count + 1, MOST_EXPLANATIONS);
}

/* A comparison sets up dozens of runs, so a single one first rules out a method that is far off from the start. */
static sb_status starts_near(investigation *in, variant *on, size_t method, double *scale, bool *is_near)
{
    const fit_task task = {.on = on,
                           .tried = sb_run_of(on, method),
                           .rows = smaller(on->data.finite_rows, SCREENED_ROWS),
                           .scale = scale,
                           .budget = &in->budget};
    double misfit;
    const sb_status status = sb_misfit(&task, &(parameter_values){0}, &misfit, NULL);
    *is_near = misfit < FAR_OFF;
    return status;
}

sb_status sb_identify_among(investigation *in, variant *on, const bool *only, identification *found)
{
    const search_space *all = &in->given->space;
    const sb_method **chosen = calloc(all->count, sizeof *chosen);
    sb_status status = chosen ? SB_OK : SB_NO_MEMORY;
    double scale[MOST_COMPONENTS];
    sb_scale_by_rounding(on, smaller(on->data.finite_rows, SCREENED_ROWS), scale);
    search_space space = {chosen, 0, all->precisions, .how = all->how};
    for (size_t i = 0; i < all->count && status == SB_OK; i++) {
        bool is_near = false;
        if (!only || only[i])
            status = starts_near(in, on, i, scale, &is_near);
        if (is_near)
            chosen[space.count++] = all->methods[i];
    }
    *found = (identification){.followed = in->followed};
    if (status == SB_OK && space.count > 0)
        status = identify_guess(&on->data, on->asked, space, found);
    if (status == SB_OK && space.count > 0)
        in->budget -= 10 * sb_cost_of_rows(&on->data, &found->best, found->rows);
    found->match_count = status == SB_OK ? found->match_count : 0;
    /* The results move back to their methods' places, the last one first. */
    for (size_t i = all->count; i-- > 0;) {
        const bool was_tried = status == SB_OK && space.count > 0 && chosen[space.count - 1] == all->methods[i];
        in->followed[i] = was_tried ? in->followed[--space.count] : 0;
    }
    free(chosen);
    return only_memory_fails(status);
}

sb_status sb_try_change(investigation *in, explanation proposed, const bool *only, bool *matches)
{
    const search_space *space = &in->given->space;
    identification found = {.followed = in->followed};
    memset(in->followed, 0, space->count * sizeof *in->followed);
    variant on;
    sb_status status = sb_variant_create(in->given, &proposed.made, &on);
    if (status == SB_OK)
        status = sb_identify_among(in, &on, only, &found);
    *matches = status == SB_OK && found.match_count > 0;
    for (size_t i = 0; i < space->count && *matches; i++) {
        in->found->methods[i] |= is_match(&on.data, &found, i);
        proposed.method = space->methods[i] == found.best.how.method ? i : proposed.method;
    }
    proposed.best = found.best;
    proposed.match_count = found.match_count;
    if (*matches)
        record(in->found, &proposed);
    sb_variant_destroy(&on);
    return only_memory_fails(status);
}

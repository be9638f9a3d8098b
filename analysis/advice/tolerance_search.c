/* The error of an adaptive run does not fall smoothly with its tolerance: a step more or less moves all the others. */
#include "analysis/internal/order.h"
#include "analysis/internal/step_search.h"

/* Tolerances are numbered, with this many to a power of ten. The loosest is 0.01. */
enum { DECADE = 17, LOOSEST = 2 * DECADE };

typedef struct search {
    reference *truth;
    sb_stepping how;
    const search_def *def;
    sb_status status;
} search;

/* It has two digits, so that it can be typed. Powers of ten up to 10^22 are exact, and so the quotient is the number
 * that is read from those digits. */
static double rtol_at(int place)
{
    const int power = (place + DECADE - 1) / DECADE;
    return round(10 * pow(10, power - (double)place / DECADE)) / pow(10, power + 1);
}

static bool is_allowed(const search *s, int place)
{
    return s->status == SB_OK && rtol_at(place) >= sb_least_rtol(s->how.precision);
}

static measurement run_at(search *s, int place)
{
    s->how.rtol = rtol_at(place);
    s->how.atol = isnan(s->def->atol) ? s->how.rtol : s->def->atol;
    measurement run = {.error = NAN};
    s->status = sb_measure_adaptive(s->truth, &s->how, HUGE_VAL, &run);
    return run;
}

static bool passes(const search *s, const measurement *run)
{
    return run->error <= s->def->tolerance;
}

/* Why no tolerance that is tighter than this failing run's need be tried, or SEARCH_MET to go on. A step that has
 * vanished may have been led astray by the loose one. */
static search_outcome reason_to_stop(const search *s, const measurement *run)
{
    if (run->status != SB_OK)
        return run->status == SB_STEP_VANISHED ? SEARCH_MET : SEARCH_TOO_MANY_STEPS;
    return is_worth_going_on(s->def, run, mean_steps(run)) ? SEARCH_MET : SEARCH_OUTCLASSED;
}

/* From a place that passes: loosens the tolerance while that passes too, and then tightens it until a whole power of
 * ten has passed, or all that the precision allows. */
static void find_streak(search *s, int start, search_result *result)
{
    int first = start;
    for (; first > LOOSEST && s->status == SB_OK; first--) {
        const measurement run = run_at(s, first - 1);
        if (!passes(s, &run))
            break;
        result->run = run;
    }
    for (int place = start + 1; place <= first + DECADE && is_allowed(s, place); place++) {
        const measurement run = run_at(s, place);
        if (!passes(s, &run) || place == first)
            result->run = run;
        if (passes(s, &run))
            continue;
        first = place + 1;
        if ((result->outcome = reason_to_stop(s, &run)) != SEARCH_MET)
            return;
    }
    /* Just above the least tolerance, a few passes in a row can still be luck. */
    result->outcome = passes(s, &result->run) && is_allowed(s, first + DECADE / 2) ? SEARCH_MET : SEARCH_ROUND_OFF;
}

sb_status sb_find_tolerance(reference *truth, const sb_stepping *how, const search_def *def, search_result *result)
{
    search s = {truth, *how, def, SB_OK};
    s.how.max_steps = def->max_steps;
    *result = (search_result){.outcome = SEARCH_BELOW_REFERENCE, .run = {.error = NAN}, .estimated_steps = NAN};
    if (def->tolerance < truth->uncertainty)
        return SB_OK;
    for (int place = LOOSEST; is_allowed(&s, place); place += DECADE) {
        result->run = run_at(&s, place);
        if (passes(&s, &result->run)) {
            find_streak(&s, place, result);
            return s.status;
        }
        if ((result->outcome = reason_to_stop(&s, &result->run)) != SEARCH_MET)
            return s.status;
    }
    result->outcome = SEARCH_ROUND_OFF;
    return s.status;
}

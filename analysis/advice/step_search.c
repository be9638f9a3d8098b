#include "analysis/internal/step_search.h"

#include "analysis/internal/order.h"

/* The bracket is narrowed until its ends are this close. */
static const double CLOSE = 1.05;

/* A run longer than this is made only to see whether it passes, and stops at the first step that does not. */
enum { SURVEY_STEPS = 1 << 16 };

/* Beside a rival, a method that still fails with this many steps is screened before it gets longer runs in full. */
enum { SCREENED_STEPS = 1 << 12 };

/* A step is advised only if this many in a row pass: itself, 16 shorter ones, and its half. */
enum { STREAK = 18 };

/* Once a step has passed, what is left to do is worth about this many of its runs. */
enum { LATER_RUNS = 32 };

/* The shorter ones are only looked at in this many of their steps, once they follow the motion. */
enum { SAMPLES = 1 << 13 };

typedef struct search {
    reference *truth;
    const sb_stepping *how;
    const search_def *def;
    double unit; /* dt is this over a number n */
    sb_status status;
    bool is_called_off;
} search;

static measurement run_at(search *s, double n, double runs)
{
    const double dt = s->unit / n;
    const double give_up_at = s->truth->duration / dt > SURVEY_STEPS + 1 ? s->def->tolerance : HUGE_VAL;
    measurement run = {.dt = dt, .error = NAN};
    if (s->status == SB_OK)
        s->status = sb_measure_sampled(s->truth, s->how, dt, give_up_at, UINT64_MAX, runs, &run);
    return run;
}

static bool passes(const search *s, const measurement *run)
{
    return run->error <= s->def->tolerance;
}

/* Asks whether to go on, now that at least this n is known to be needed. */
static bool calls_off(search *s, const measurement *run, double n)
{
    s->is_called_off = s->is_called_off || !is_worth_going_on(s->def, run, n * s->truth->duration / s->unit);
    return s->is_called_off;
}

/* Prefers an n that leaves no shortened last step. */
static double allowed(const search *s, double n)
{
    return s->def->tick > 0 || n > 50 ? ceil(n) : n;
}

/* Narrows the bracket from a failing n to a passing one, starting at a guess. */
static measurement narrow(search *s, double failing, double passing, measurement best, double guess)
{
    for (int i = 0; s->status == SB_OK; i++) {
        const bool whole = s->def->tick > 0;
        if (passing <= failing * (whole && passing < 100 ? 1 : CLOSE) || (whole && passing - failing <= 1))
            break;
        double n = allowed(s, i == 0 ? guess * 1.015 : i == 1 ? guess / 1.025 : sqrt(failing * passing));
        if (!(n > failing && n < passing))
            n = whole ? floor((failing + passing) / 2) : sqrt(failing * passing);
        const measurement run = run_at(s, n, LATER_RUNS);
        *(passes(s, &run) ? &passing : &failing) = n;
        if (passes(s, &run))
            best = run;
        if (calls_off(s, &best, failing))
            break;
    }
    return best;
}

static bool is_round_off(const search *s, const measurement *run)
{
    return sb_could_be_round_off(run, s->how->precision);
}

/* Tries ever shorter steps from one that passes, until a streak of them does. Returns the streak's first, or else a run
 * that fails. Apart from a tick's sub-steps, they do not divide the run evenly: that can put a jump in the force at the
 * same lucky place in every one. */
static measurement find_streak(search *s, measurement first, double most)
{
    enum { CHEAP_STEPS = 1024 };
    const double ratio = exp2(1.0 / (STREAK - 1));
    const double start = s->unit / first.dt;
    measurement run = first;
    for (double n = start; s->status == SB_OK;) {
        const bool leaps = !resolves_motion(&run) && run.steps < CHEAP_STEPS && !is_round_off(s, &run);
        if (passes(s, &first) && run.dt <= first.dt / 1.99 && !leaps)
            break;
        n = s->def->tick > 0 ? fmax(round(n) + 1, floor(n * ratio)) : n * ratio;
        const uint64_t samples = passes(s, &first) && resolves_motion(&first) ? SAMPLES : UINT64_MAX;
        s->status = sb_measure_sampled(s->truth, s->how, s->unit / n, HUGE_VAL, samples, LATER_RUNS, &run);
        if (!passes(s, &first) || !passes(s, &run))
            first = run;
        if (!passes(s, &run) && (n * ratio > most || (n > 2 * start && is_round_off(s, &run))))
            break;
    }
    return first;
}

/* The n at which the line through two runs meets the tolerance. */
static double predict(const search *s, const measurement *coarse, const measurement *fine)
{
    return s->unit / fine->dt * pow(fine->error / s->def->tolerance, 1 / sb_slope_between(coarse, fine));
}

/* Whether a run that passes, with the two before it, shows that shorter steps will pass too. */
static bool is_safely_passed(const search *s, const measurement *rungs, size_t count, double most)
{
    const measurement *run = &rungs[count - 1];
    if (count < 3)
        return false;
    if (is_round_off(s, run))
        return run->steps >= 64;
    if (resolves_motion(run - 1) && run->error < run[-1].error && run[-1].error < run[-2].error)
        return true;
    /* Steps that leap over a quick change see an error there that grows as 1/dt. */
    return run->steps >= 4096 && run->error * most * run->dt / s->unit <= s->def->tolerance;
}

/* Goes on doubling a failing n, with runs that stop at their first miss, which a hopeless method makes at once. They
 * give no slope, so this only finds out whether the search is called off before a run passes. */
static bool is_screened_out(search *s, double n, double most)
{
    const double usual_share = 0.1; /* of its steps that such a run takes, so that it seldom pays to compile */
    measurement run;
    do {
        n = fmin(2 * n, most);
        s->status = sb_measure_sampled(s->truth, s->how, s->unit / n, s->def->tolerance, UINT64_MAX, usual_share, &run);
        if (s->status != SB_OK || passes(s, &run) || is_round_off(s, &run))
            return false;
    } while (!calls_off(s, &run, n < most ? n : HUGE_VAL) && n < most);
    return s->is_called_off;
}

/* Doubles n until the runs pass for good, round-off takes over, or they grow long. */
static size_t survey(search *s, double most, measurement *rungs, order_fit *fit)
{
    size_t count = 0;
    bool has_passed = false;
    bool may_screen = s->def->has_rival;
    for (double n = 1; count < MAX_RUNGS && s->status == SB_OK; n = fmin(2 * n, most)) {
        const measurement *run = &rungs[count];
        rungs[count++] = run_at(s, n, 1);
        *fit = sb_fit_order(rungs, count, s->how->precision);
        const bool long_enough = run->steps > SURVEY_STEPS / 2 || (fit->settled && run->steps >= 4096);
        if (n >= most || (fit->at_floor && run->steps >= 64) ||
            (passes(s, run) ? is_safely_passed(s, rungs, count, most) : long_enough))
            break;
        has_passed |= passes(s, run);
        if (!has_passed && calls_off(s, run, n))
            break;
        if (!has_passed && may_screen && run->steps >= SCREENED_STEPS) {
            may_screen = false;
            if (is_screened_out(s, n, most))
                break;
        }
    }
    return count;
}

/* The number of rungs up to the first of those that pass from there on, unless by round-off. All, if there is none. */
static size_t count_to_first_pass(const search *s, const measurement *rungs, size_t count)
{
    size_t end = count;
    while (end > 0 && !passes(s, &rungs[end - 1]) && is_round_off(s, &rungs[end - 1]))
        end--;
    if (end == 0 || !passes(s, &rungs[end - 1]))
        return count;
    while (end > 1 && passes(s, &rungs[end - 2]))
        end--;
    return end;
}

static void explain_failure(const search *s, const measurement *rungs, size_t count, bool at_floor, double needed,
                            search_result *result)
{
    result->run = rungs[0];
    for (size_t i = 1; i < count; i++)
        if (!(result->run.error <= rungs[i].error) && rungs[i].steps <= SURVEY_STEPS + 1)
            result->run = rungs[i];
    measurement longest = rungs[count - 1];
    longest.steps = (uint64_t)fmin(isfinite(needed) ? needed * s->truth->duration / s->unit : 0, 1e18);
    const bool drowned =
        isfinite(needed) &&
        (longest.steps <= s->def->max_steps ? sb_noise_ceiling(&longest, s->how->precision)
                                            : sb_noise_floor(&longest, s->how->precision) / 10) > s->def->tolerance;
    result->outcome = at_floor || drowned ? SEARCH_ROUND_OFF : SEARCH_TOO_MANY_STEPS;
    if (result->outcome == SEARCH_TOO_MANY_STEPS && longest.steps > s->def->max_steps)
        result->estimated_steps = needed * s->truth->duration / s->unit;
}

sb_status sb_find_step(reference *truth, const sb_stepping *how, const search_def *def, search_result *result)
{
    search s = {truth, how, def, def->tick > 0 ? def->tick : truth->duration, SB_OK, false};
    const double most = floor((double)def->max_steps * (s.unit / truth->duration) * (1 + 1e-9));
    *result = (search_result){.outcome = SEARCH_TOO_MANY_STEPS, .run = {.error = NAN}, .estimated_steps = NAN};
    if (def->tolerance < truth->uncertainty)
        result->outcome = SEARCH_BELOW_REFERENCE;
    if (most < 1 || def->tolerance < truth->uncertainty)
        return SB_OK;

    measurement rungs[MAX_RUNGS];
    order_fit fit = {0};
    const size_t count = count_to_first_pass(&s, rungs, survey(&s, most, rungs, &fit));
    measurement last = rungs[count - 1];
    double n = round(s.unit / last.dt);
    double failing = count > 1 ? round(s.unit / rungs[count - 2].dt) : n;
    const bool has_slope = count > 1 && (passes(&s, &last) || fit.verdict == SB_CONVERGES);
    const double guess = has_slope ? predict(&s, &rungs[count - 2], &last) : (double)NAN;

    /* A slope is trusted to a factor of two. */
    const double least = passes(&s, &last) ? failing : fit.settled && guess > 2 * n ? guess / 2 : n;
    const bool is_hopeless = !passes(&s, &last) && (fit.at_floor || guess > 1.5 * most || n >= most);
    if (s.status == SB_OK && !s.is_called_off && !is_hopeless)
        calls_off(&s, &last, least);

    /* On a clean slope, go straight to where it points; without one, see whether the most steps allowed would do. */
    for (int attempt = 0; attempt < 3 && !is_hopeless && !s.is_called_off && !passes(&s, &last) && n < most;
         attempt++) {
        failing = n;
        n = attempt < 2 && guess > n ? fmin(most, ceil(guess * (attempt == 0 ? 1.015 : 1.5))) : most;
        last = run_at(&s, n, 1);
        if (s.status == SB_OK && !passes(&s, &last) && n < most)
            calls_off(&s, &last, n);
    }
    if (!s.is_called_off && !passes(&s, &last)) {
        explain_failure(&s, rungs, count, fit.at_floor, guess, result);
        return s.status;
    }
    if (!s.is_called_off)
        last = narrow(&s, failing, n, last, guess);
    if (s.is_called_off) {
        const double steps = passes(&s, &last) ? (double)last.steps : guess * truth->duration / s.unit;
        *result = (search_result){.outcome = SEARCH_OUTCLASSED, .run = last, .estimated_steps = steps};
        return s.status;
    }
    result->run = find_streak(&s, last, most);
    result->outcome = passes(&s, &result->run)         ? SEARCH_MET
                      : is_round_off(&s, &result->run) ? SEARCH_ROUND_OFF
                                                       : SEARCH_TOO_MANY_STEPS;
    result->is_exact = fit.verdict == SB_EXACT && result->run.dt == s.unit && most * s.truth->duration / s.unit >= 64;
    return s.status;
}

sb_status sb_find_least_error(reference *truth, const sb_stepping *how, double tick, double substeps, measurement *best)
{
    sb_status status = SB_OK;
    *best = (measurement){.error = NAN};
    for (double n = 1; status == SB_OK; n = fmin(2 * n, substeps)) {
        measurement run;
        status = sb_measure(truth, how, tick / n, HUGE_VAL, &run);
        /* A longer step whose error is less than a shorter one's is only lucky, unless round-off is the reason. */
        if (status == SB_OK && !(best->error <= run.error && sb_could_be_round_off(&run, how->precision)))
            *best = run;
        if (n >= substeps || (status == SB_OK && run.error <= sb_noise_floor(&run, how->precision)))
            break;
    }
    return status;
}

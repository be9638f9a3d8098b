/* Tries the changes that commonly lie between a program and what its author says of it. */
#include "analysis/diagnosis/attempts.h"
#include "analysis/diagnosis/least_squares.h"
#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"

/* A log misses only slightly if it would match with this many times its rounding. A value of many digits can be
 * tuned to cancel a larger mistake than a simple change can, and so needs a larger miss to be believed. */
static const double SLIGHT_MISS = 2.5, SLIGHT_MISS_IF_TUNED = 10;

typedef struct cause_search {
    investigation in;
    const variant *plain;
    const identification *found;
    parameter_values velocities; /* the start velocities that the log lacks, of the positions that it has */
    bool velocity_is_far_off;    /* other ones make a match, and not merely by making up for an odd first step */
} cause_search;

static sb_status try_offsets(cause_search *s, cause kind, row_offsets offsets, bool *matches)
{
    return sb_try_change(&s->in, (explanation){.kind = kind, .made.offsets = offsets, .complexity = 1}, NULL, matches);
}

static sb_status try_impacts(cause_search *s)
{
    sb_status status = SB_OK;
    explanation proposed = {.kind = CAUSE_IMPACT, .made.has_impact = true};
    for (sb_impact *each = &proposed.made.impact; *each <= SB_IMPACT_REFLECT && status == SB_OK; ++*each)
        if (s->plain->data.walled && *each != s->plain->asked.how.impact)
            status = sb_try_change(&s->in, proposed, NULL, &(bool){0});
    return status;
}

static bool logs_a_velocity(const observations *data)
{
    for (int axis = 0; axis < axes(data); axis++)
        if (logged(data, axes(data) + axis))
            return true;
    return false;
}

static bool first_step_stands_still(const observations *data)
{
    for (int k = 0; k < components(data); k++)
        if (logged(data, k) && logged(data, k)[1] != logged(data, k)[0])
            return false;
    return true;
}

static sb_status try_time_shifts(cause_search *s)
{
    const observations *data = &s->plain->data;
    const timeline *times = &s->plain->asked.times;
    const bool is_even = times->even_rows > 0;
    const bool times_matter = !is_even || sb_force_reads_clock(data->world);
    const bool has_velocity = logs_a_velocity(data);
    const struct {
        row_offsets offsets;
        bool applies;
    } shifts[] = {
        {{.time = 1}, times_matter},
        {{.time = -1}, times_matter && (is_even || time_of_row(times, 0) > 0)},
        /* The first row is a step after the start, but has the time of the start. */
        {{.position = -1, .velocity = -1}, time_of_row(times, 0) == 0},
        {{.position = 1}, axes(data) > 0 && (has_velocity || first_step_stands_still(data))},
        {{.time = 1, .velocity = 1}, has_velocity},
        {{.velocity = 1}, has_velocity && times_matter},
        {{.time = 1, .position = 1}, has_velocity && times_matter},
    };
    /* Most shifts leave out a part of the last row, so they would match if only that row were wrong. */
    sb_status status = SB_OK;
    bool matches = false;
    for (size_t i = 0; i < COUNT_OF(shifts) && status == SB_OK && s->found->rows + 1 < data->log->rows; i++)
        if (shifts[i].applies && !(matches && shifts[i].offsets.position < 0))
            status = try_offsets(s, CAUSE_TIME_SHIFT, shifts[i].offsets, &matches);
    return status;
}

static sb_status try_late_starts(cause_search *s)
{
    const timeline *times = &s->plain->asked.times;
    const double start = time_of_row(times, 0);
    bool matches = false;
    sb_status status = SB_OK;
    if (start > 0 && start < (times->even_rows > 0 ? 1.5 : 3) * times->dt)
        status = try_offsets(s, CAUSE_LATE_START, (row_offsets){-1, -1, -1}, &matches);
    const bool start_is_known = matches || s->in.found->has_cause[CAUSE_TIME_SHIFT];
    for (int rows = 1; rows <= 2 && status == SB_OK && !matches; rows++) {
        const explanation proposed = {.kind = CAUSE_LATE_START, .made.offsets = {rows, rows, rows}, .complexity = rows};
        if (s->plain->data.finite_rows >= FEWEST_ROWS + (size_t)rows)
            status = sb_try_change(&s->in, proposed, NULL, &matches);
    }
    /* Without the first rows, a velocity that the log lacks is unknown. */
    matches = false;
    const bool fits_velocity = s->velocities.count > 0 && !s->velocity_is_far_off && !start_is_known;
    for (int rows = 1; rows <= 2 && fits_velocity && !matches; rows++) {
        const explanation proposed = {.kind = CAUSE_LATE_START, .made.offsets = {rows, rows, rows}, .complexity = rows};
        if (status == SB_OK && s->plain->data.finite_rows > FEWEST_ROWS + (size_t)rows)
            status = sb_search_parameters(&s->in, proposed, &s->velocities, NULL, &matches);
    }
    return status;
}

static void include(parameter_values *set, const parameter *one)
{
    if (set->count == MOST_FITTED)
        return;
    set->of[set->count] = one;
    set->value[set->count++] = one->value;
}

/* Whether a parameter is one that a program would have, and that the first row does not settle. */
static bool is_suspect(const variant *plain, const parameter *one)
{
    const setup *particle = &plain->particle;
    if (one->is_fixed || !isfinite(one->value) || (one->place >= 0 && logged(&plain->data, one->place)))
        return false;
    if (one->slots & SLOT_RANGE(SLOT_RESTITUTION, SLOT_REST_SPEED))
        return plain->data.walled;
    /* Of two names for one thing, the one that the problem or the user chose is tried. */
    if (one->slots & SLOT_RANGE(SLOT_FRICTION, SLOT_ECC))
        return particle->given & one->slots || particle->value[__builtin_ctzll(one->slots)] != 0;
    return !(one->slots & SLOT_BIT(SB_C) && is_given(particle, SLOT_FRICTION));
}

/* Whether a parameter changes the run of the method that goes furthest, by the time that it has left the log. */
static sb_status has_effect(cause_search *s, variant *scratch, const parameter *one, bool *changes)
{
    size_t method = 0;
    while (s->in.given->space.methods[method] != s->found->best.how.method)
        method++;
    double scale[MOST_COMPONENTS];
    const size_t rows = smaller(scratch->data.finite_rows, 2 * s->found->rows + 8);
    const fit_task task = {scratch, sb_run_of(scratch, method), rows, scale, .budget = &s->in.budget};
    sb_scale_by_rounding(scratch, rows, scale);
    const double values[] = {one->value, one->value == 0 ? 1 : one->value / 2, one->value == 0 ? -1 : one->value * 2};
    double misfits[COUNT_OF(values)];
    sb_status status = SB_OK;
    *changes = false;
    for (size_t i = 0; i < COUNT_OF(values) && status == SB_OK && !*changes; i++) {
        status = sb_misfit(&task, &(parameter_values){1, {one}, {values[i]}}, &misfits[i], NULL);
        *changes = misfits[i] != misfits[0] && (isfinite(misfits[i]) || i + 1 == COUNT_OF(values));
    }
    return status;
}

static sb_status try_each_parameter(cause_search *s)
{
    const inquiry *given = s->in.given;
    variant scratch;
    sb_status status = sb_variant_create(given, &(change){0}, &scratch);
    for (const parameter *one = given->parameters; one < given->parameters + given->parameter_count; one++) {
        bool changes = false;
        /* Start velocities are tried together. */
        const bool is_velocity = one->place >= 0 && is_rate(&s->plain->data, one->place);
        if (status == SB_OK && s->in.budget > 0 && is_suspect(s->plain, one) && !is_velocity)
            status = has_effect(s, &scratch, one, &changes);
        if (status == SB_OK && changes)
            status = sb_search_parameters(&s->in, (explanation){.kind = CAUSE_PARAMETER},
                                          &(parameter_values){1, {one}, {one->value}}, s->found->followed, &changes);
    }
    sb_variant_destroy(&scratch);
    return status;
}

/* A first step by another rule acts like a start velocity that is off by about what a step adds to it. */
static sb_status judge_velocities(cause_search *s)
{
    const explanation *fitted = s->in.found->of;
    while (fitted < s->in.found->of + s->in.found->count - 1 && fitted->made.set.of[0] != s->velocities.of[0])
        fitted++;
    const observations *data = &s->plain->data;
    const double *start = start_state(data->world, 0);
    const hypothesis tried = sb_run_of(s->plain, fitted->method);
    replay run;
    const sb_status status = sb_replay_create(data, &tried, &run);
    if (status != SB_OK)
        return status;
    sb_replay_step(&run, 0);
    s->velocity_is_far_off = distance_over(s->velocities.count, fitted->made.set.value, s->velocities.value) >
                             1.5 * velocity_distance(data->world->shape, run.state, start);
    sb_replay_destroy(&run);
    return SB_OK;
}

static sb_status try_start_velocities(cause_search *s)
{
    const inquiry *given = s->in.given;
    const observations *data = &s->plain->data;
    for (const parameter *one = given->parameters; one < given->parameters + given->parameter_count; one++) {
        if (one->place >= 0 && is_rate(data, one->place) && is_suspect(s->plain, one) &&
            logged(data, one->place - axes(data))) {
            include(&s->velocities, one);
            s->velocities.value[s->velocities.count - 1] = start_state(data->world, 0)[one->place];
        }
    }
    bool matches = false;
    const sb_status status = s->velocities.count == 0
                                 ? SB_OK
                                 : sb_search_parameters(&s->in, (explanation){.kind = CAUSE_PARAMETER}, &s->velocities,
                                                        s->found->followed, &matches);
    return status == SB_OK && matches ? judge_velocities(s) : status;
}

/* A built-in force has parameters that are seldom used, such as the wind, and that others could stand in for. */
static bool is_in_use(const variant *plain, const parameter *one)
{
    const problem *kind = plain->world.problem;
    if (one->place >= 0 || one->slots & SLOT_RANGE(SLOT_SPEED, SLOT_ECC) || one->formula)
        return false;
    if (one->slots & (SLOT_RANGE(SLOT_XMIN, SLOT_ZMAX) | SLOT_BIT(SLOT_REST_SPEED)))
        return false;
    if (plain->world.formula || kind->own_names)
        return true;
    if (one->slots & SLOT_BIT(SB_OMEGA))
        return plain->particle.value[SB_F] != 0;
    return one->value != 0 || one->slots & SLOT_BIT(SB_C);
}

/* Several changes at once can imitate many a mistake, so a match is only a hint, and no cause. */
static sb_status try_all_parameters(cause_search *s, mismatch *result)
{
    const inquiry *given = s->in.given;
    parameter_values all = s->velocities;
    for (const parameter *one = given->parameters; one < given->parameters + given->parameter_count; one++)
        if (is_suspect(s->plain, one) && is_in_use(s->plain, one))
            include(&all, one);
    if (all.count == 0 || all.count == MOST_FITTED || s->plain->data.finite_rows < FEWEST_ROWS + 2 * all.count)
        return SB_OK;
    bool matches = false;
    sb_status status = sb_search_parameters(&s->in, (explanation){0}, &all, s->found->followed, &matches);
    explanation proposed = {.kind = CAUSE_NONE, .made.has_impact = true};
    for (sb_impact *each = &proposed.made.impact; *each <= SB_IMPACT_REFLECT && !matches; ++*each)
        if (status == SB_OK && s->plain->data.walled && *each != s->plain->asked.how.impact)
            status = sb_search_parameters(&s->in, proposed, &all, s->found->followed, &matches);
    if (!matches && s->in.budget > 0)
        result->fitted_in_vain = all;
    return status;
}

static sb_status try_changes(cause_search *s, mismatch *result)
{
    sb_status status = try_start_velocities(s);
    if (status == SB_OK)
        status = try_impacts(s);
    if (status == SB_OK)
        status = try_time_shifts(s);
    if (status == SB_OK)
        status = try_late_starts(s);
    /* Each of the longer searches gets a share of the budget, so that none can starve another. */
    const double share = s->in.budget / 2;
    s->in.budget -= share;
    if (status == SB_OK)
        status = sb_search_substeps(&s->in, s->found->followed);
    s->in.budget = fmax(s->in.budget, 0) + share;
    if (status == SB_OK)
        status = try_each_parameter(s);
    return status == SB_OK && result->found.count == 0 ? try_all_parameters(s, result) : status;
}

static sb_status judge_miss(cause_search *s, mismatch *result)
{
    variant coarse;
    identification found = {0};
    sb_status status = sb_variant_create(s->in.given, &(change){0}, &coarse);
    const bool is_tuned = result->found.has_cause[CAUSE_PARAMETER] && !is_simple(result->found.of);
    coarse.data.coarseness = is_tuned ? SLIGHT_MISS_IF_TUNED : SLIGHT_MISS;
    if (status == SB_OK)
        status = sb_identify_among(&s->in, &coarse, NULL, &found);
    result->is_slight = found.match_count > 0;
    sb_variant_destroy(&coarse);
    return status;
}

sb_status sb_explain(const variant *plain, const identification *found, mismatch *result)
{
    *result = (mismatch){.found.methods = result->found.methods, .nearest = result->nearest};
    const size_t methods = plain->given->space.count;
    cause_search s = {.plain = plain, .found = found};
    sb_status status = sb_open_investigation(plain->given, &result->found, &s.in) ? SB_OK : SB_NO_MEMORY;
    if (status == SB_OK && plain->data.finite_rows >= FEWEST_ROWS)
        status = try_changes(&s, result);
    if (status == SB_OK)
        status = judge_miss(&s, result);
    free(s.in.followed);
    result->velocity_is_far_off = s.velocity_is_far_off;
    if (result->is_slight)
        memset(result->found.has_cause, 0, sizeof result->found.has_cause);
    if (status == SB_OK && result->found.count > 0 && !result->is_slight) {
        memcpy(result->nearest, result->found.methods, methods * sizeof *result->nearest);
        result->leader = result->found.of->method;
    } else if (status == SB_OK) {
        status = sb_find_nearest(plain, found->followed, result);
    }
    result->departs = found->followed[result->leader];
    return status;
}

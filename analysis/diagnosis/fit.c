/* Fits the parameters that the user names, and says how well the log determines them. */
#include "analysis/diagnosis/attempts.h"
#include "analysis/diagnosis/least_squares.h"
#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"

enum { FIRST_ROWS = 8 };

/* The standard deviation of a rounding error, in units of its largest size: 1/sqrt(3). */
static const double ROUNDING_DEVIATION = 0.577;

/* Methods fit equally well if their sums of squares are within this many variances, which is three standard errors. */
static const double CHANCE_SQUARES = 9;

/* Past this many steps, no further method is fitted to measured data. */
static const double MEASURED_BUDGET = 2e7;

static bool is_in_first_row(const inquiry *given, const parameter *one)
{
    return one->place >= 0 && given->log->value[LOG_X + one->place];
}

/* A match starts from the first row, so what that row gives is not fitted. */
static parameter_values without_first_row(const inquiry *given, const parameter_values *all)
{
    parameter_values rest = {0};
    for (size_t i = 0; i < all->count; i++) {
        rest.of[rest.count] = all->of[i];
        rest.value[rest.count] = all->value[i];
        rest.count += !is_in_first_row(given, all->of[i]);
    }
    return rest;
}

sb_status sb_fit_for_match(const inquiry *given, const parameter_values *wanted, explanations *found)
{
    investigation in;
    const parameter_values unknown = without_first_row(given, wanted);
    const sb_status status = sb_open_investigation(given, found, &in)
                                 ? sb_search_parameters(&in, (explanation){0}, &unknown, NULL, &(bool){0})
                                 : SB_NO_MEMORY;
    free(in.followed);
    return status;
}

static size_t place_among(const parameter_values *values, const parameter *one)
{
    size_t i = 0;
    while (i < values->count && values->of[i] != one)
        i++;
    return i;
}

/* The first row is as noisy, or as rounded, as any other. So the start is fitted too, if it is small enough. */
static parameter_values with_start(const variant *on, const parameter_values *wanted)
{
    const inquiry *given = on->given;
    parameter_values all = *wanted;
    const bool has_room = wanted->count + (size_t)components(&on->data) <= MOST_FITTED;
    for (const parameter *one = given->parameters; one < given->parameters + given->parameter_count; one++) {
        const size_t i = place_among(&all, one);
        if (!is_in_first_row(given, one) || (i == all.count && !has_room))
            continue;
        all.count += i == all.count;
        all.of[i] = one;
        all.value[i] = logged(&on->data, one->place)[0];
    }
    return all;
}

/* `wanted` come first in `all`. */
static sb_status describe(const fit_task *task, size_t wanted, const parameter_values *all, estimate *result)
{
    double by_component[MOST_COMPONENTS];
    sb_status status = sb_misfit(task, all, &(double){0}, by_component);
    if (status == SB_OK)
        status = sb_standard_errors(task, all, ROUNDING_DEVIATION, result->error);
    if (status != SB_OK)
        return status;
    result->residual = length_in(&task->on->data, by_component, false);
    result->best = result->with_start = *all;
    result->best.count = wanted;
    for (size_t i = 0; i < wanted; i++)
        result->is_determined[i] = !isinf(result->error[i]);
    return SB_OK;
}

sb_status sb_refine_fit(const inquiry *given, const change *made, size_t method, const parameter_values *wanted,
                        estimate *result)
{
    *result = (estimate){.method = method};
    variant on;
    sb_status status = sb_variant_create(given, made, &on);
    if (status != SB_OK) {
        sb_variant_destroy(&on);
        return status;
    }
    investigation in = {.given = given};
    double scale[MOST_COMPONENTS];
    const fit_task task = {&on, sb_run_of(&on, method), on.data.finite_rows, scale, .budget = &in.budget};
    sb_scale_by_rounding(&on, task.rows, scale);
    parameter_values values = *wanted;
    for (size_t i = 0; i < values.count; i++)
        if (place_among(&made->set, values.of[i]) < made->set.count)
            values.value[i] = made->set.value[place_among(&made->set, values.of[i])];

    /* The least squares are the better estimate, but are given only if they match too. */
    parameter_values refined = without_first_row(given, &values);
    size_t followed = 0;
    status = sb_minimise_misfit(&task, &refined, &(double){0});
    if (status == SB_OK && sb_variant_set(&on, &refined) == SB_OK)
        status = sb_follow(&in, &on, method, on.log.rows, &followed);
    for (size_t i = 0; i < refined.count && followed == on.log.rows; i++)
        values.value[place_among(&values, refined.of[i])] = refined.value[i];
    values = with_start(&on, &values);
    if (status == SB_OK)
        status = describe(&task, wanted->count, &values, result);
    sb_variant_destroy(&on);
    return status;
}

/* Fits more and more rows, as parameter_search.c does. A few noisy rows may lead the values astray, so each round also
 * starts afresh, and keeps the better result. */
static sb_status fit_growing(fit_task *task, parameter_values *values, double *misfit)
{
    const parameter_values fresh = *values;
    const size_t rows = task->on->data.finite_rows;
    sb_status status = SB_OK;
    for (task->rows = 0; task->rows < rows && status == SB_OK;) {
        task->rows = smaller(rows, task->rows == 0 ? FIRST_ROWS : task->rows * (task->rows < 1000 ? 2 : 8));
        parameter_values other = fresh;
        double other_misfit = HUGE_VAL;
        status = sb_minimise_misfit(task, values, misfit);
        if (status == SB_OK && task->rows > FIRST_ROWS && task->rows < 2000)
            status = sb_minimise_misfit(task, &other, &other_misfit);
        *values = other_misfit < *misfit ? other : *values;
        *misfit = fmin(*misfit, other_misfit);
    }
    return status;
}

/* The noise of each column is not known at first, so a miss in velocity counts as the way that it makes in a step.
 * After that fit, the positions are scaled by their own misses, and so are the velocities. */
static sb_status fit_first_method(fit_task *task, double *scale, parameter_values *values, double *misfit)
{
    const observations *data = &task->on->data;
    double rounding[MOST_COMPONENTS], misses[MOST_COMPONENTS];
    sb_scale_by_rounding(task->on, data->finite_rows, rounding);
    double finest = HUGE_VAL;
    for (int k = 0; k < components(data); k++)
        finest = logged(data, k) && !is_rate(data, k) ? fmin(finest, rounding[k]) : finest;
    for (int k = 0; k < components(data); k++)
        scale[k] = is_rate(data, k) ? finest / task->tried.times.dt : finest;
    sb_status status = fit_growing(task, values, misfit);
    if (status == SB_OK)
        status = sb_misfit(task, values, misfit, misses);
    if (status != SB_OK || !isfinite(*misfit))
        return status == SB_OK ? SB_FAILED : status;
    double counts[2] = {0};
    for (int k = 0; k < components(data); k++)
        counts[is_rate(data, k)] += logged(data, k) != NULL;
    const double lengths[] = {length_in(data, misses, false), length_in(data, misses, true)};
    for (int k = 0; k < components(data); k++)
        if (logged(data, k))
            scale[k] = fmax(rounding[k], lengths[is_rate(data, k)] / sqrt(counts[is_rate(data, k)]));
    return sb_minimise_misfit(task, values, misfit);
}

static int order_on(const inquiry *given, size_t method)
{
    const sb_method *of = given->space.methods[method];
    return of->order_with_velocity && sb_scene_depends_on_velocity(given->world) ? of->order_with_velocity : of->order;
}

/* The first method of order 4 or more, or else one of the highest order, is close to any motion at little cost. */
static size_t accurate_method(const inquiry *given, const bool *among)
{
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < given->space.count; i++)
        if ((!among || among[i]) &&
            (best == SIZE_MAX || (order_on(given, best) < 4 && order_on(given, i) > order_on(given, best))))
            best = i;
    return best;
}

static sb_status fit_every_method(fit_task *task, double *scale, parameter_values *values, double *misfits)
{
    const inquiry *given = task->on->given;
    const size_t first = accurate_method(given, NULL);
    task->tried = sb_run_of(task->on, first);
    sb_status status = fit_first_method(task, scale, &values[first], &misfits[first]);
    *task->budget = MEASURED_BUDGET;
    for (size_t i = 0; i < given->space.count && status == SB_OK; i++) {
        if (i == first)
            continue;
        values[i] = values[first];
        misfits[i] = HUGE_VAL;
        task->tried = sb_run_of(task->on, i);
        if (*task->budget > 0)
            status = sb_minimise_misfit(task, &values[i], &misfits[i]);
    }
    return status;
}

sb_status sb_fit_measured(const inquiry *given, const parameter_values *wanted, bool *nearest, estimate *result)
{
    const size_t methods = given->space.count;
    parameter_values *values = calloc(methods, sizeof *values);
    double *misfits = calloc(methods, sizeof *misfits);
    double scale[MOST_COMPONENTS];
    variant on;
    fit_task task = {&on, .scale = scale, .budget = &(double){0}};
    sb_status status = sb_variant_create(given, &(change){0}, &on);
    status = values && misfits ? status : SB_NO_MEMORY;
    if (status == SB_OK) {
        values[accurate_method(given, NULL)] = with_start(&on, wanted);
        status = fit_every_method(&task, scale, values, misfits);
    }
    if (status == SB_OK) {
        double least = HUGE_VAL;
        for (size_t i = 0; i < methods; i++)
            least = fmin(least, misfits[i]);
        for (size_t i = 0; i < methods; i++)
            nearest[i] = misfits[i] <= least * sqrt(1 + CHANCE_SQUARES / (double)sb_numbers_compared(&task));
        *result = (estimate){.method = accurate_method(given, nearest)};
        task.tried = sb_run_of(&on, result->method);
        status = describe(&task, wanted->count, &values[result->method], result);
    }
    sb_variant_destroy(&on);
    free(values);
    free(misfits);
    return status;
}

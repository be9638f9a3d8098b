/* Looks for values of some parameters under which a method matches.
 *
 * A fit to a whole log from far-off values tends to end in a false minimum, such as a swing too few. So it starts with
 * the first rows, and takes in more for as long as the method reproduces those that it was fitted to. */
#include "analysis/diagnosis/attempts.h"
#include "analysis/diagnosis/least_squares.h"
#include "integrators/internal/arrays.h"

enum { FIRST_ROWS = 8, GROWTH = 4, LONG_FIT = 2000, MOST_FAILURES = 16 };

/* Misfits are in units of the rounding. The right method has less than 1, unless the motion amplifies the rounding of
 * the first row. So one that is larger by up to the number of rows is tested too, if the fit has removed most of what
 * there was. */
static const double GOOD_MISFIT = 2, FAIR_MISFIT = 10, GREAT_GAIN = 10;

typedef struct fitting {
    investigation *in;
    fit_task task;
    size_t method;
    parameter_values values;
    size_t first_rows;
    double first_misfit; /* over those rows, before the fit */
    double misfit;
    bool is_near; /* the values match, or almost */
    int digits;   /* of the values together, once they match */
} fitting;

static sb_status follow_with(fitting *f, const parameter_values *values, size_t *followed)
{
    *followed = 0;
    const sb_status status = sb_variant_set(f->task.on, values);
    if (status != SB_OK)
        return status == SB_INVALID ? SB_OK : status;
    return sb_follow(f->in, f->task.on, f->method, f->task.on->log.rows, followed);
}

/* Rounds to a decimal place that leaves `digits` of the larger of the value and the given one. The given value is the
 * simplest of all, and has no digits. */
static double rounded(double value, double given, int digits, int *digits_used)
{
    const double size = fmax(fabs(value), given == 0 ? 1 : fabs(given));
    const double decimals = digits - 1 - floor(log10(size));
    const double power = pow(10, fabs(decimals));
    double units = round(decimals >= 0 ? value * power : value / power);
    if (fabs(value - given) < (decimals >= 0 ? 1 / power : power) / 2)
        return given;
    const double result = (decimals >= 0 ? units / power : units * power) + 0.0;
    while (units != 0 && fmod(units, 10) == 0)
        units /= 10;
    *digits_used += (units == 0 ? 1 : 1 + (int)log10(fabs(units))) + (given == 0);
    return result;
}

/* Takes the values if they match. `misfit` is theirs. */
static sb_status try_values(fitting *f, const parameter_values *values, double *misfit, bool *matches)
{
    size_t followed = 0;
    sb_status status = sb_misfit(&f->task, values, misfit, NULL);
    const double bound = f->is_near ? FAIR_MISFIT * (f->misfit + 1) : f->misfit / GREAT_GAIN;
    if (status == SB_OK && *misfit <= bound)
        status = follow_with(f, values, &followed);
    *matches = followed == f->task.on->log.rows;
    if (*matches) {
        f->values = *values;
        f->is_near = true;
    }
    return status;
}

/* People choose values such as 0.51, so the fewest digits that still match are the likeliest. This rounds the values
 * from `first` up to `end`, and adds up their digits. */
static sb_status round_values(fitting *f, size_t first, size_t end, bool *matches)
{
    parameter_values simple = f->values;
    sb_status status = SB_OK;
    for (int digits = 0; digits <= DBL_DIG && status == SB_OK; digits++) {
        int used = 0;
        bool is_new = digits == 0;
        bool is_rounded = false;
        for (size_t i = first; i < end; i++) {
            const double value = rounded(f->values.value[i], simple.of[i]->value, digits, &used);
            is_new |= value != simple.value[i];
            is_rounded |= value != f->values.value[i];
            simple.value[i] = value;
        }
        double misfit = HUGE_VAL;
        bool is_taken = *matches && !is_rounded;
        if (is_new && !is_taken)
            status = try_values(f, &simple, &misfit, &is_taken);
        if (is_taken) {
            f->digits += used;
            *matches = true;
            return status;
        }
        /* Once the rounding costs almost nothing, further digits cannot bring a match. */
        if (!*matches && misfit <= 1.001 * f->misfit)
            break;
    }
    f->digits += DBL_DECIMAL_DIG;
    return status;
}

/* One value may need more digits than the others, so each is then rounded by itself. */
static sb_status simplify(fitting *f, bool *matches)
{
    f->in->needs_f64 = *matches && f->in->followed_in_f64;
    sb_status status = round_values(f, 0, f->values.count, matches);
    for (size_t i = 0; i < f->values.count && f->values.count > 1 && *matches && status == SB_OK; i++) {
        f->digits = i == 0 ? 0 : f->digits;
        status = round_values(f, i, i + 1, matches);
    }
    f->in->needs_f64 = false;
    return status;
}

static sb_status measure(fitting *f, size_t rows, const parameter_values *values, double *misfit)
{
    f->task.rows = rows;
    sb_scale_by_rounding(f->task.on, rows, f->task.scale);
    return sb_misfit(&f->task, values, misfit, NULL);
}

static sb_status fit_method(fitting *f, bool *matches)
{
    const variant *on = f->task.on;
    sb_status status = SB_OK;
    bool is_plausible = false;
    for (size_t rows = f->first_rows; status == SB_OK;) {
        f->task.rows = rows;
        sb_scale_by_rounding(on, rows, f->task.scale);
        size_t followed = 0;
        status = sb_minimise_misfit(&f->task, &f->values, &f->misfit);
        const bool has_gained = rows > f->first_rows || f->misfit < f->first_misfit / GREAT_GAIN;
        is_plausible = f->misfit < FAIR_MISFIT * (has_gained ? (double)rows : 1);
        if (status == SB_OK && is_plausible)
            status = follow_with(f, &f->values, &followed);
        *matches = followed == on->log.rows;
        const bool goes_on = followed >= rows || f->misfit < GOOD_MISFIT;
        /* The least squares may miss one row where the true values miss none, or be a step off at a jump. */
        f->is_near = goes_on || *matches || f->misfit < FAIR_MISFIT;
        is_plausible = (is_plausible && f->is_near) || (has_gained && sb_force_jumps_in_time(&on->world));
        if (*matches || !goes_on || rows == on->data.finite_rows || f->in->budget < 0)
            break;
        rows = smaller(on->data.finite_rows, GROWTH * rows > 2 * followed ? GROWTH * rows : 2 * followed);
    }
    return status == SB_OK && is_plausible ? simplify(f, matches) : status;
}

static bool is_about(double misfit, double other)
{
    return fabs(misfit - other) < 1e-3 * other;
}

/* A method that misses by as much as one that has failed, both before and after that one's fit, would fail too. */
static sb_status shares_failure(fitting *f, const fitting *failed, bool *shares)
{
    double misfit = HUGE_VAL;
    const bool may_share = failed->first_rows == f->first_rows && is_about(f->first_misfit, failed->first_misfit);
    const sb_status status = may_share ? measure(f, failed->task.rows, &failed->values, &misfit) : SB_OK;
    *shares = is_about(misfit, failed->misfit);
    return status;
}

/* The fits that have ended far from the log. */
typedef struct failures {
    fitting of[MOST_FAILURES];
    size_t count;
} failures;

static sb_status fit_unless_hopeless(fitting *f, failures *known, bool *matches)
{
    bool shares = false;
    sb_status status = measure(f, f->first_rows, &f->values, &f->first_misfit);
    for (size_t i = 0; i < known->count && status == SB_OK && !shares; i++)
        status = shares_failure(f, &known->of[i], &shares);
    if (status != SB_OK || shares)
        return status;
    status = fit_method(f, matches);
    if (!*matches && f->misfit > FAIR_MISFIT && known->count < MOST_FAILURES)
        known->of[known->count++] = *f;
    return status;
}

/* Methods that part from a long log at the same row are alike on it, so one fit does for them all. */
static bool repeats_long_fit(const size_t *followed, size_t method)
{
    for (size_t i = 0; followed && i < method && followed[method] > LONG_FIT; i++)
        if (followed[i] == followed[method])
            return true;
    return false;
}

sb_status sb_search_parameters(investigation *in, explanation proposed, const parameter_values *unknown,
                               const size_t *followed, bool *matches)
{
    const size_t methods = in->given->space.count;
    bool *is_left = malloc(methods * sizeof *is_left);
    if (!is_left)
        return SB_NO_MEMORY;
    memset(is_left, true, methods * sizeof *is_left);
    double scale[MOST_COMPONENTS];
    failures known = {0};
    variant on;
    sb_status status = sb_variant_create(in->given, &proposed.made, &on);
    *matches = false;
    for (size_t method = 0; method < methods && status == SB_OK && in->budget > 0; method++) {
        if (!is_left[method] || repeats_long_fit(followed, method))
            continue;
        fitting f = {.in = in,
                     .task = {&on, sb_run_of(&on, method), .scale = scale, .budget = &in->budget, .seeks_match = true},
                     .method = method,
                     .values = *unknown,
                     .first_rows = smaller(on.data.finite_rows, FIRST_ROWS + (followed ? followed[method] : 0))};
        bool fits = false;
        status = fit_unless_hopeless(&f, &known, &fits);
        explanation fitted = proposed;
        fitted.made.set = f.values;
        fitted.complexity += f.digits;
        if (status == SB_OK && fits)
            status = sb_try_change(in, fitted, NULL, &fits);
        for (size_t i = 0; i < methods && fits; i++)
            is_left[i] &= in->followed[i] < on.log.rows;
        *matches |= fits;
    }
    sb_variant_destroy(&on);
    free(is_left);
    return status == SB_INVALID ? SB_OK : status;
}

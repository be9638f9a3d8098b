/* Finds the step size behind a column of rounded times. */
#include <float.h>

#include "analysis/diagnosis/observations.h"

/* Each t += dt may be off by half an ulp of t and half an ulp of dt, and `drift` adds those up. */
static double uncertainty_of(const sb_log *log, size_t row, double rounding, double epsilon, double *drift)
{
    const double *t = log->value[LOG_T];
    *drift += epsilon / 2 * (fabs(t[row]) + t[row] - t[row - 1]);
    return rounding + *drift + epsilon * (fabs(t[0]) + fabs(t[row]));
}

/* A first time of 0 is taken as exact. */
static double rounding_since_start(const sb_log *log, size_t row)
{
    return sb_log_rounding(log, LOG_T, row) + (log->value[LOG_T][0] == 0 ? 0 : sb_log_rounding(log, LOG_T, 0));
}

double sb_time_uncertainty(const timeline *times, size_t row, double *drift)
{
    const bool exact = times->kind == TIMING_PRINTED;
    const double epsilon = times->may_be_f32 && !exact ? (double)FLT_EPSILON : DBL_EPSILON;
    return uncertainty_of(times->log, row, exact ? 0 : rounding_since_start(times->log, row), epsilon, drift);
}

/* Row i, at a time t since the start, allows any dt within (t - uncertainty)/i to (t + uncertainty)/i. This intersects
 * those intervals, and returns the number of rows before the intersection becomes empty. */
static size_t fit_grid(const sb_log *log, bool rounded, double epsilon, interval *steps)
{
    const double *t = log->value[LOG_T];
    *steps = (interval){0, HUGE_VAL};
    double drift = 0;
    for (size_t row = 1; row < log->rows; row++) {
        const double uncertainty =
            uncertainty_of(log, row, rounded ? rounding_since_start(log, row) : 0, epsilon, &drift);
        const interval narrowed = {fmax(steps->low, (t[row] - t[0] - uncertainty) / (double)row),
                                   fmin(steps->high, (t[row] - t[0] + uncertainty) / (double)row)};
        if (!(narrowed.low <= narrowed.high))
            return row;
        *steps = narrowed;
    }
    return log->rows;
}

static double to_digits(double value, int digits)
{
    const double decimals = digits - 1 - floor(log10(value));
    return decimals >= 0 ? round(value * pow(10, decimals)) / pow(10, decimals)
                         : round(value / pow(10, -decimals)) * pow(10, -decimals);
}

/* People choose a step such as 0.02, or a rate such as 60, so the one with the fewest digits is the likeliest. */
static double simplest_within(interval steps)
{
    const double middle = steps.low / 2 + steps.high / 2;
    for (int digits = 1; digits < DBL_DIG; digits++) {
        const double as_step = to_digits(middle, digits);
        const double as_rate = 1 / to_digits(1 / middle, digits);
        const double nearer = fabs(as_step - middle) <= fabs(as_rate - middle) * (1 + 1e-9) ? as_step : as_rate;
        if (nearer >= steps.low && nearer <= steps.high)
            return nearer;
    }
    return middle;
}

/* Any two rows are on a grid, so it takes a few more to tell a shortened last step from uneven times. */
static bool ends_with_short_step(const sb_log *log, size_t even_rows, interval steps)
{
    const double *t = log->value[LOG_T];
    return even_rows == log->rows - 1 && even_rows >= 4 && t[even_rows] - t[even_rows - 1] < steps.high;
}

static void set_grid(timeline *times, interval steps, size_t even_rows)
{
    const double start = times->log->value[LOG_T][0];
    times->kind = TIMING_GRID;
    times->dt = simplest_within(steps);
    times->even_rows = even_rows;
    const double rate = round(1 / times->dt);
    times->is_round = times->dt == to_digits(times->dt, 2) || (rate < 1000 && times->dt == 1 / rate);
    const double first_step = round(start / times->dt);
    const bool from_zero = fabs(first_step * times->dt - start) <= sb_log_rounding(times->log, LOG_T, 0);
    times->first_step = from_zero ? first_step : 0;
    times->origin = from_zero ? 0 : start;
}

timeline sb_read_timeline(const sb_log *log)
{
    const double *t = log->value[LOG_T];
    timeline times = {.log = log,
                      .kind = TIMING_PRINTED,
                      .dt = (t[log->rows - 1] - t[0]) / (double)(log->rows - 1),
                      .may_be_f32 = sb_column_may_be_f32(log, LOG_T, log->rows)};
    interval steps;
    interval exact;
    const size_t even_rows = fit_grid(log, true, times.may_be_f32 ? (double)FLT_EPSILON : DBL_EPSILON, &steps);
    if (!(times.dt > 0) || (even_rows < log->rows && !ends_with_short_step(log, even_rows, steps)))
        return times;

    /* Times that rise by exactly 0.03 mean 0.03, though 1/30 might round to them for a few rows. */
    const bool is_exact = log->rows > 2 && fit_grid(log, false, DBL_EPSILON, &exact) == log->rows;
    set_grid(&times, is_exact ? exact : steps, even_rows);
    times.dt_low = steps.low;
    times.dt_high = steps.high;
    times.drifts = !is_exact && times.may_be_f32 && fit_grid(log, true, DBL_EPSILON, &exact) < even_rows;
    return times;
}

bool sb_timeline_explains_repeats(const timeline *times)
{
    const double *t = times->log->value[LOG_T];
    for (size_t row = 1; row < times->log->rows; row++)
        if (t[row] == t[row - 1] &&
            !(is_on_grid(times, row) && times->dt < 2 * sb_log_rounding(times->log, LOG_T, row)))
            return false;
    return true;
}

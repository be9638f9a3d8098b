#include "analysis/diagnosis/observations.h"

#include <float.h>

#include "analysis/internal/vectors.h"

int sb_start_at_first_row(const sb_log *log, scene *world)
{
    const double *p = world->particles->value;
    double *start = start_state(world, 0);
    for (size_t k = 0; k < state_size(world->shape); k++)
        if (log->value[LOG_X + k])
            start[k] = log->value[LOG_X + k][0];
    for (int axis = 0; axis < (int)walled_axes(world); axis++) {
        const double x = start[axis];
        const double inside = fmin(fmax(x, p[SLOT_XMIN + axis]), p[SLOT_XMAX + axis]);
        if (inside != x && fabs(inside - x) > sb_log_rounding(log, (LOG_X + axis), 0) + (double)FLT_EPSILON * fabs(x))
            return (x < inside ? SLOT_XMIN : SLOT_XMAX) + axis;
        start[axis] = inside;
    }
    return -1;
}

static bool is_multiple(double value, double unit, double tolerance)
{
    return fabs(value - round(value / unit) * unit) <= tolerance * fabs(value);
}

/* Some languages print a float with the fewest digits that identify it: 0.1 for 0.100000001. So a number with up to
 * three digits fewer than its column is held only to the digits that it has. */
static bool may_be_printed_float(double value, double rounding)
{
    const double miss = fabs((double)(float)value - value) - 2 * DBL_EPSILON * fabs(value);
    for (int dropped = 0; miss > rounding; dropped++, rounding *= 10)
        if (dropped == 3 || !is_multiple(value, 20 * rounding, 8 * DBL_EPSILON))
            return false;
    return true;
}

/* The first row is skipped, since it may be printed from the constants that the floats were made from. After a change
 * of unit, only the number of digits can be checked. */
bool sb_column_may_be_f32(const sb_log *log, log_column column, size_t rows)
{
    if (log->format[column].unit != 1)
        return log->format[column].digits <= FLT_DECIMAL_DIG;
    for (size_t row = 1; row < rows; row++)
        if (!may_be_printed_float(log->value[column][row], sb_log_rounding(log, column, row)))
            return false;
    return true;
}

/* A printed double looks like a float by chance, with a probability of its last digit's size over the spacing of
 * floats. The product over all numbers must be negligible. Short numbers such as 0.5, and repeated ones, do not count.
 */
bool sb_digits_show_f32(const observations *data)
{
    const double negligible = 1e-4;
    double chance = 1;
    for (int k = 0; k < components(data) && data->may_be_f32; k++) {
        const double *value = data->log->format[LOG_X + k].unit == 1 ? logged(data, k) : NULL;
        for (size_t row = 1; value && row < data->finite_rows && chance > negligible; row++) {
            const double digit = 2 * sb_log_rounding(data->log, (LOG_X + k), row);
            const double spacing = ldexp((double)FLT_EPSILON, ilogb(fmax(fabs(value[row]), (double)FLT_MIN)));
            const bool is_short =
                digit > 100 * DBL_EPSILON * fabs(value[row]) && is_multiple(value[row], 10 * digit, 8 * DBL_EPSILON);
            if (value[row] != value[row - 1] && !is_short)
                chance *= fmin(1, digit / spacing);
        }
    }
    return chance <= negligible;
}

observations sb_observe(const sb_log *log, const scene *world, double snap)
{
    observations data = {log, world, snap, 1, log->rows, true, .walled = has_walls(world->particles)};
    for (int k = 0; k < components(&data); k++)
        for (size_t row = 0; logged(&data, k) && row < data.finite_rows; row++)
            if (!isfinite(logged(&data, k)[row]))
                data.finite_rows = row;
    for (int k = 0; k < components(&data) && data.may_be_f32; k++)
        data.may_be_f32 = !logged(&data, k) || sb_column_may_be_f32(log, (LOG_X + k), data.finite_rows);
    return data;
}

double sb_observed_rounding(const observations *data, int k, size_t row)
{
    const double rounding = sb_log_rounding(data->log, (LOG_X + k), row);
    /* A position that the program snaps to whole pixels loses nothing by being printed without decimals. */
    const bool on_pixel =
        k < axes(data) && data->snap >= 2 * rounding && is_multiple(logged(data, k)[row], data->snap, 1e-15);
    return on_pixel ? 0 : data->coarseness * rounding;
}

double sb_logged_distance(const observations *data, const double *one, const double *other)
{
    double apart[MOST_COMPONENTS];
    for (int k = 0; k < components(data); k++)
        apart[k] = logged(data, k) ? one[k] - other[k] : 0;
    return length_in(data, apart, false);
}

double sb_distance_to_row(const observations *data, const double *state, size_t row)
{
    double apart[MOST_COMPONENTS];
    copy_components(data, apart, state);
    for (int k = 0; k < components(data); k++)
        apart[k] = logged(data, k) ? apart[k] - logged(data, k)[row] : 0;
    return length_in(data, apart, false);
}

double sb_cell_uncertainty(const observations *data, const timeline *times, int k, size_t row)
{
    const double *value = logged(data, k);
    const double epsilon = data->may_be_f32 ? (double)FLT_EPSILON : DBL_EPSILON;
    const double round_off = 4 * epsilon * fmax(fabs(value[row]), fabs(value[row - 1]));
    double in_time = times->is_round ? 0 : (times->dt_high - times->dt_low) * (double)row;
    if (!is_on_grid(times, row))
        in_time = sb_log_rounding(data->log, LOG_T, row) + sb_log_rounding(data->log, LOG_T, row - 1);
    const double h = step_to_row(times, row);
    return sb_observed_rounding(data, k, row) + round_off +
           (h > 0 ? in_time * fabs(value[row] - value[row - 1]) / h : 0);
}

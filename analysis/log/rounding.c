/* How much a column's printing has rounded away.
 *
 * A format keeps either a number of decimals (%.3f) or a number of significant digits (%.6g), and may drop trailing
 * zeros. So there are two guesses at a cell's last digit: the finest decimal place in its column, and the place that
 * the cell would reach with as many digits as the column's longest. The guess that suits the format is always the
 * coarser one, so taking the coarser is right for both. In a column of 0.125 and 31.25, the last digit of 31.25 is
 * taken as 0.01 (four digits), and that of 0.125 as 0.001 (three decimals). */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/log/log_table.h"

/* `power_of_ten` runs from 10^-MAX_POWER, which is 0, to 10^MAX_POWER, which is infinite. */
enum { MAX_POWER = 400, MOST_DIGITS = 40 };

void sb_log_note_style(print_style *style, const number *n)
{
    if (style->count++ == 0) {
        style->place = n->place;
        style->decimals = n->decimals;
    }
    style->digits = n->digits > style->digits ? n->digits : style->digits;
    style->place = n->place < style->place ? n->place : style->place;
    style->decimals_vary |= n->decimals != style->decimals;
    style->padded |= n->ends_in_zero && n->decimals > 1;
    style->point_zero |= n->ends_in_zero;
    style->plain_number |= !n->has_exponent;
}

bool sb_log_looks_cut_off(const print_style *style, const number *n)
{
    const bool fixed = style->count >= 2 && style->padded && !style->decimals_vary;
    return fixed && (n->decimals < style->decimals || (!style->plain_number && !n->has_exponent));
}

/* Rounding would make equal steps uneven. So a column such as 0, 0.25, 0.5 has few digits because its numbers need no
 * more, and says little about its format. */
static bool rises_evenly(const double *value, size_t rows, double last_digit)
{
    if (rows == 2)
        return value[0] == value[1];
    for (size_t i = 2; i < rows; i++)
        if (!(fabs((value[i] - value[i - 1]) - (value[1] - value[0])) < last_digit / 2))
            return false;
    return true;
}

/* Whether a column only jumps between constant values, as the velocity of a body that stops dead does. A rounded
 * number that changes slowly is constant for a while too, but it then moves by one last digit. */
static bool only_jumps(const double *value, size_t rows, double last_digit)
{
    for (size_t i = 2; i < rows; i++)
        if (value[i] != value[i - 1] &&
            (value[i - 1] != value[i - 2] || fabs(value[i] - value[i - 1]) < 1.5 * last_digit))
            return false;
    return rows > 2;
}

/* Times such as 0.316051, 0.336051 rise evenly even though they are rounded, because all are rounded alike. */
static bool starts_at_odd_time(const double *t, size_t rows, const print_style *style)
{
    return rows > 1 && style->digits >= 4 && fabs(remainder(t[0], t[1] - t[0])) > pow(10, style->place) / 2;
}

static int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

bool sb_log_infer_formats(sb_log *log, const print_style *style)
{
    log->power_of_ten = malloc((2 * MAX_POWER + 1) * sizeof *log->power_of_ten);
    if (!log->power_of_ten)
        return false;
    for (int i = -MAX_POWER; i <= MAX_POWER; i++)
        log->power_of_ten[MAX_POWER + i] = pow(10, i);

    /* A column that shows too little of its format takes `pooled`, the finest among the positions and velocities. The
     * time often has a format of its own, so it joins the pool only if no other column shows one. */
    bool jumps[LOG_MAX_CELLS] = {false};
    bool time_counts = style[LOG_T].decimals_vary && !style[LOG_T].padded;
    for (int c = LOG_X; c < log->columns; c++) {
        jumps[c] = log->value[c] && !style[c].padded && only_jumps(log->value[c], log->rows, pow(10, style[c].place));
        time_counts &= jumps[c] || !log->value[c];
    }
    print_style pooled = {.place = MAX_POWER};
    for (int c = time_counts ? LOG_T : LOG_X; c < log->columns; c++) {
        if (!log->value[c])
            continue;
        pooled.decimals_vary |= style[c].decimals_vary;
        pooled.digits = style[c].digits > pooled.digits ? style[c].digits : pooled.digits;
        pooled.place = style[c].place < pooled.place ? style[c].place : pooled.place;
        pooled.padded |= style[c].padded;
    }
    for (int c = 0; c < log->columns; c++) {
        print_style own = style[c];
        const bool shows_format = own.padded || (own.point_zero && pooled.padded) ||
                                  (c == LOG_T && starts_at_odd_time(log->value[c], log->rows, &own));
        if (log->value[c] && !shows_format &&
            ((jumps[c] && pooled.decimals_vary && !pooled.padded) ||
             rises_evenly(log->value[c], log->rows, pow(10, own.place)))) {
            own.digits = pooled.digits > own.digits ? pooled.digits : own.digits;
            own.place = pooled.place < own.place ? pooled.place : own.place;
        }
        log->format[c].digits = clamp(own.digits, 1, MOST_DIGITS);
        log->format[c].place = clamp(own.place, -MAX_POWER, DBL_MAX_10_EXP);
    }
    return true;
}

double sb_log_rounding(const sb_log *log, log_column column, size_t row)
{
    const log_format *format = &log->format[column];
    const double *power = log->power_of_ten + MAX_POWER;
    const double size = fabs(log->value[column][row]);
    if (!isfinite(size))
        return 0;
    /* The small increase keeps the round-off of a change of unit from turning 100 into 99.99..., a decade lower. */
    const double printed = size / format->unit * (1 + 4 * DBL_EPSILON);
    /* This is floor(log10(printed)), estimated from the binary exponent because log10 is slow. */
    const double log10_of_2 = 0.30102999566398120;
    uint64_t bits;
    memcpy(&bits, &printed, sizeof bits);
    int decade = (int)(((int)(bits >> 52) - 1023) * log10_of_2 + MAX_POWER) - MAX_POWER;
    decade += printed >= power[decade + 1];
    const int by_digits = decade + 1 - format->digits;
    const double rounding = power[by_digits > format->place ? by_digits : format->place] / 2 * format->unit;
    const double conversion = size * (format->unit == 1 ? DBL_EPSILON / 2 : 2 * DBL_EPSILON);
    return rounding > conversion ? rounding : conversion;
}

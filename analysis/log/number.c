/* Reads a number with either decimal mark, and notes how it was printed. */
#include <math.h>
#include <stdlib.h>

#include "analysis/log/log_text.h"

/* Far beyond any double, and small enough to add to in an int. */
enum { LARGEST_EXPONENT = 1000000 };

static const char *past_digits(const char *at, const char *end)
{
    while (at < end && is_digit(*at))
        at++;
    return at;
}

/* Reads a cell that has no digits: a missing value, or a word for infinity or NaN. `magnitude` lacks the sign. */
static number read_word(span cell, span magnitude, double sign)
{
    number n = {.kind = NUMBER_NONE, .value = (double)NAN, .rest = {cell.end, cell.end}};
    if (span_is_empty(cell) || sb_log_is_among(cell, "na n/a #n/a #nv <na> null none nil missing - -- — "))
        n.kind = NUMBER_ABSENT;
    while (span_length(magnitude) > 3 && magnitude.end[-1] == '0') /* Microsoft's 1.#INF00 */
        magnitude.end--;
    if (sb_log_is_among(magnitude, "nan nan(ind) nan(snan) 1.#ind 1.#qnan 1.#snan "))
        n.kind = NUMBER_NAN;
    if (sb_log_is_among(magnitude, "inf infinity 1.#inf ∞ ")) {
        n.kind = NUMBER_INFINITE;
        n.value = sign * HUGE_VAL;
    }
    return n;
}

/* Returns `at` if no exponent starts there. Fortran writes it with a D. */
static const char *past_exponent(const char *at, const char *end)
{
    if (end - at < 2 || !is_one_of(*at, "eEdD"))
        return at;
    const char *digits = at + 1 + is_one_of(at[1], "+-");
    return digits < end && is_digit(*digits) ? past_digits(digits, end) : at;
}

number sb_log_number(span cell)
{
    const double sign = !span_is_empty(cell) && *cell.begin == '-' ? -1 : 1;
    const char *begin = cell.begin + (!span_is_empty(cell) && is_one_of(*cell.begin, "+-"));
    const char *mark = past_digits(begin, cell.end);
    const bool has_mark =
        mark < cell.end && (*mark == '.' || (*mark == ',' && mark + 1 < cell.end && is_digit(mark[1])));
    const char *exponent = has_mark ? past_digits(mark + 1, cell.end) : mark;
    if (exponent - begin == has_mark || (exponent < cell.end && *exponent == '#'))
        return read_word(cell, (span){begin, cell.end}, sign);
    const char *end = past_exponent(exponent, cell.end);

    const char *significant = begin;
    while (significant < exponent && (*significant == '0' || significant == mark))
        significant++;
    number n = {.digits = (int)(exponent - significant) - (has_mark && significant < mark),
                .decimals = (int)(exponent - mark) - has_mark,
                .mark = has_mark ? *mark : '\0',
                .has_exponent = end > exponent,
                .ends_in_zero = has_mark && exponent[-1] == '0',
                .rest = {end, cell.end}};

    /* strtod needs a point, an e, and a null character at the end. */
    char text[LOG_MAX_LINE_BYTES + 1];
    memcpy(text, begin, (size_t)(end - begin));
    text[end - begin] = '\0';
    if (has_mark)
        text[mark - begin] = '.';
    n.place = -n.decimals;
    if (n.has_exponent) {
        text[exponent - begin] = 'e';
        const long power = strtol(text + (exponent - begin) + 1, NULL, 10);
        n.place += power > LARGEST_EXPONENT    ? LARGEST_EXPONENT
                   : power < -LARGEST_EXPONENT ? -LARGEST_EXPONENT
                                               : (int)power;
    }
    n.value = sign * strtod(text, NULL);
    n.kind = isfinite(n.value) ? NUMBER_FINITE : NUMBER_INFINITE;
    return n;
}

/* Reads a number with either decimal mark, to the nearest double, and notes how it was printed. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/log/text.h"

enum { DIGITS_IN_64_BITS = 19, DIGITS_KEPT = 780, LARGEST_EXPONENT = 1000000 };

/* With no decimal mark in its text, strtod does not depend on the locale. */
static double convert_slowly(span digits, int place)
{
    char text[DIGITS_KEPT + 16] = "0";
    int length = 1;
    for (const char *at = digits.begin; at < digits.end; at++) {
        if (!is_digit(*at) || (length == 1 && *at == '0'))
            continue;
        if (length < DIGITS_KEPT)
            text[length++] = *at;
        else
            place++;
    }
    snprintf(text + length, 16, "e%d", place);
    return strtod(text, NULL);
}

/* Both operands are exact in a long double, so the result is rounded once. Rounding it again to a double can go wrong
 * only if it lies exactly half way between two. */
static bool convert_quickly(uint64_t mantissa, int place, double *value)
{
    static const long double power[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
                                        1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
                                        1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    if (LDBL_MANT_DIG < 64 || abs(place) >= (int)(sizeof power / sizeof *power))
        return false;
    const long double wide = place < 0 ? (long double)mantissa / power[-place] : (long double)mantissa * power[place];
    *value = (double)wide;
    const long double mirrored = wide + (wide - (long double)*value);
    return mirrored == wide || (long double)(double)mirrored != mirrored;
}

static number read_word(span cell, span magnitude, double sign)
{
    number n = {.kind = NUMBER_NONE, .value = (double)NAN, .rest = {cell.end, cell.end}};
    if (span_is_empty(cell) || sb_log_is_among(cell, "na n/a #n/a #nv <na> null none nil missing - -- \xe2\x80\x94 "))
        n.kind = NUMBER_ABSENT;
    while (span_length(magnitude) > 3 && magnitude.end[-1] == '0') /* Microsoft's 1.#INF00 */
        magnitude.end--;
    if (sb_log_is_among(magnitude, "nan nan(ind) nan(snan) 1.#ind 1.#qnan 1.#snan "))
        n.kind = NUMBER_NAN;
    if (sb_log_is_among(magnitude, "inf infinity 1.#inf \xe2\x88\x9e ")) {
        n.kind = NUMBER_INFINITE;
        n.value = sign * HUGE_VAL;
    }
    return n;
}

/* `at` is on the letter, which is a D in Fortran. */
static const char *read_exponent(const char *at, const char *end, number *n)
{
    if (end - at < 2 || !is_one_of(*at, "eEdD"))
        return at;
    const char *digit = at + 1 + is_one_of(at[1], "+-");
    int exponent = 0;
    for (; digit < end && is_digit(*digit); digit++) {
        n->has_exponent = true;
        if (exponent < LARGEST_EXPONENT)
            exponent = 10 * exponent + (*digit - '0');
    }
    n->place += at[1] == '-' ? -exponent : exponent;
    return n->has_exponent ? digit : at;
}

number sb_log_number(span cell)
{
    const char *at = cell.begin;
    const double sign = at < cell.end && *at == '-' ? -1 : 1;
    at += at < cell.end && (*at == '-' || *at == '+');

    const char *begin = at, *mark = NULL;
    uint64_t mantissa = 0;
    while (at < cell.end && *at == '0')
        at++;
    const char *first = at;
    for (; at < cell.end && is_digit(*at); at++)
        mantissa = 10 * mantissa + (uint64_t)(*at - '0');
    if (at < cell.end && (*at == '.' || (*at == ',' && at + 1 < cell.end && is_digit(at[1])))) {
        mark = at++;
        while (first == mark && at < cell.end && *at == '0')
            at++;
        first = first == mark ? at : first + 1; /* so that `at - first` counts no mark */
        for (; at < cell.end && is_digit(*at); at++)
            mantissa = 10 * mantissa + (uint64_t)(*at - '0');
    }
    if (at - begin == (mark != NULL) || (at < cell.end && *at == '#'))
        return read_word(cell, (span){begin, cell.end}, sign);

    number n = {.digits = (int)(at - first), .mark = mark ? *mark : '\0', .decimals = mark ? (int)(at - mark - 1) : 0};
    n.place = -n.decimals;
    n.ends_in_zero = mark && at[-1] == '0';
    n.rest = (span){read_exponent(at, cell.end, &n), cell.end};
    if (n.digits > DIGITS_IN_64_BITS || !convert_quickly(mantissa, n.place, &n.value))
        n.value = convert_slowly((span){begin, at}, n.place);
    n.value *= sign;
    n.kind = isfinite(n.value) ? NUMBER_FINITE : NUMBER_INFINITE;
    return n;
}

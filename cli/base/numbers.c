#include "cli/base/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The program never calls setlocale, so strtod and printf always use a point. */
static const char *read_decimal(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    const size_t length = (size_t)(end - text);
    return length > 0 && strspn(text, "0123456789+-.eE") >= length && isfinite(*value) ? end : NULL;
}

/* Returns the rest of the text, or NULL. */
static const char *read_fraction(const char *text, double *value)
{
    const char *rest = read_decimal(text + strspn(text, " "), value);
    if (rest && rest[strspn(rest, " ")] == '/') {
        double divisor;
        rest += strspn(rest, " ") + 1;
        rest = read_decimal(rest + strspn(rest, " "), &divisor);
        *value /= divisor;
    }
    return rest && isfinite(*value) ? rest + strspn(rest, " ") : NULL;
}

bool read_number(const char *text, double *value)
{
    const char *rest = read_fraction(text, value);
    return rest && !*rest;
}

bool read_duration(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"\xc2\xb5s", 1e6}, {"ns", 1e9}};
    const char *unit = read_fraction(text, seconds);
    if (unit && (strcasecmp(unit, "hz") == 0 || strcasecmp(unit, "khz") == 0)) {
        *seconds = 1 / (*seconds * (strlen(unit) == 3 ? 1000 : 1));
        return isfinite(*seconds);
    }
    for (size_t i = 0; unit && i < sizeof units / sizeof *units; i++) {
        if (strcasecmp(unit, units[i].name) == 0) {
            *seconds /= units[i].per_second;
            return true;
        }
    }
    return false;
}

bool read_count(const char *text, double *count)
{
    const char *unit = read_decimal(text, count);
    if (!unit || (*unit && (!strchr("kKmM", *unit) || unit[1])))
        return false;
    const double scaled = *count * (!*unit ? 1 : tolower(*unit) == 'k' ? 1e3 : 1e6);
    *count = round(scaled);
    return isfinite(scaled) && scaled >= 0 && fabs(scaled - *count) <= 1e-15 * scaled;
}

bool read_range(const char *text, even_range *range)
{
    const char *rest = read_fraction(text, &range->first);
    rest = rest && *rest == ':' ? read_fraction(rest + 1, &range->last) : NULL;
    return rest && *rest == ':' && read_count(rest + 1 + strspn(rest + 1, " "), &range->count) && range->count >= 1 &&
           isfinite((range->last - range->first) * range->count);
}

double range_value(even_range range, size_t index)
{
    if (index == 0 || (double)index + 1 == range.count)
        return index == 0 ? range.first : range.last;
    return range.first + (range.last - range.first) * (double)index / (range.count - 1);
}

const char *exact_text(double value, char text[NUMBER_SIZE])
{
    if (value == 0 || isnan(value))
        return memcpy(text, isnan(value) ? "nan" : signbit(value) ? "-0\0" : "0\0\0", 4);
    snprintf(text, NUMBER_SIZE, "%.17g", value);

    /* Trying 15 digits costs as much again, and can succeed only if the last two of 17 are near a multiple of 100. */
    int digits = 0;
    int last_two = 0;
    for (const char *c = text; *c && *c != 'e'; c++)
        if (isdigit((unsigned char)*c) && (digits > 0 || *c != '0') && ++digits > 15)
            last_two += (*c - '0') * (digits == 16 ? 10 : 1);
    if (digits > 15 && (last_two <= 12 || last_two >= 88)) {
        char brief[NUMBER_SIZE];
        snprintf(brief, sizeof brief, "%.15g", value);
        if (strtod(brief, NULL) == value)
            memcpy(text, brief, sizeof brief);
    }
    return text;
}

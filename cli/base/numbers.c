#include "cli/base/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/base/memory.h"
#include "cli/base/text.h"
#include "integrators/internal/constants.h"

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

bool read_plain_number(const char *text, double *value)
{
    const char *rest = read_fraction(text, value);
    return rest && !*rest;
}

static bool compute(const char *text, double *value, sb_formula_error *error)
{
    const sb_status status = sb_compute_constants(lowered(text), NULL, 0, value, 1, error);
    if (status != SB_INVALID)
        require(status);
    return status == SB_OK;
}

/* A list may hold 100,000 plain numbers, so they go round the parser. */
bool read_number(const char *text, double *value)
{
    return read_plain_number(text, value) || (compute(text, value, &(sb_formula_error){0}) && isfinite(*value));
}

const char *formula_hint(const char *text)
{
    sb_formula_error error;
    if (!strpbrk(text, "*^(") || compute(text, &(double){0}, &error))
        return "";
    const char *word = shortened(copy_text(text + error.offset, error.length), 60);
    return text_of(": %s%s", error.message, *word ? text_of(" at '%s'", word) : "");
}

/* A unit applies to the whole number. 1+500ms could be read in two ways, so a sum needs brackets. */
static bool read_with_unit(const char *text, const char *unit, double *value)
{
    size_t length = strlen(text);
    if (length <= strlen(unit) || strcasecmp(text + length - strlen(unit), unit) != 0)
        return false;
    for (length -= strlen(unit); length > 1 && text[length - 1] == ' ';)
        length--;
    const char *number = copy_text(text, length);
    const bool may_be_sum = strpbrk(number, "+-") && !(number[0] == '(' && number[length - 1] == ')');
    return may_be_sum ? read_plain_number(number, value) : read_number(number, value);
}

bool read_duration(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"\xc2\xb5s", 1e6}, {"ns", 1e9}};
    const bool kilohertz = read_with_unit(text, "khz", seconds);
    if (kilohertz || read_with_unit(text, "hz", seconds)) {
        *seconds = 1 / (*seconds * (kilohertz ? 1000 : 1));
        return isfinite(*seconds);
    }
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (read_with_unit(text, units[i].name, seconds)) {
            *seconds /= units[i].per_second;
            return true;
        }
    }
    return read_number(text, seconds);
}

bool read_count(const char *text, double *count)
{
    const double scale = read_with_unit(text, "k", count) ? 1e3 : read_with_unit(text, "m", count) ? 1e6 : 1;
    if (scale == 1 && !read_number(text, count))
        return false;
    const double scaled = *count * scale;
    *count = round(scaled);
    return isfinite(scaled) && scaled >= 0 && fabs(scaled - *count) <= 1e-15 * scaled;
}

bool read_range(const char *text, even_range *range)
{
    const words parts = split(text, ':');
    return parts.count == 3 && read_number(parts.items[0], &range->first) &&
           read_number(parts.items[1], &range->last) && read_count(parts.items[2], &range->count) &&
           range->count >= 1 && isfinite((range->last - range->first) * range->count);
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

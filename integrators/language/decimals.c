#include "integrators/language/decimals.h"

#include <math.h>
#include <stdlib.h>

#include "integrators/language/ini.h"

/* A decimal with more significant digits than this is as exact as a double can be. */
enum { LEAST_DIGITS = 6, MOST_DIGITS = 17 };

/* No more text than this is read again, so that a huge file stays quick. Its later decimals count as exact. */
enum { MOST_BYTES = 8000000 };

/* Zeros before the point are not counted. A whole number is exact, even with ".0" after it. */
static bool is_rounded(span word)
{
    const char *point = memchr(word.start, '.', word.length);
    if (!point || end_of(word) == point + 1 || (end_of(word) == point + 2 && point[1] == '0'))
        return false;
    int significant = 0;
    for (const char *c = word.start; c < end_of(word); c++)
        significant += is_digit(*c) && (significant > 0 || *c != '0');
    return significant <= MOST_DIGITS && (significant >= LEAST_DIGITS || end_of(word) - point > LEAST_DIGITS);
}

const char *sb_next_rounded_decimal(span *rest)
{
    const char *const end = end_of(*rest);
    for (const char *at = rest->start; at < end;) {
        const char *const start = at++;
        const bool is_number = is_digit(*start) || *start == '.';
        while (at < end && (is_number ? is_digit(*at) || *at == '.' : is_letter(*start) && is_digit(*at)))
            at++;
        if (is_number && is_rounded(span_between(start, at))) {
            *rest = span_between(at, end);
            return at;
        }
    }
    return NULL;
}

void sb_write_nudged(span whole, const char *place, growing_text *copy)
{
    copy->length = 0;
    sb_append(copy, "%.*s5%.*s", (int)(place - whole.start), whole.start, (int)(end_of(whole) - place), place);
}

sb_status sb_add_uncertainty(const char *text, number_reader *read, const double *numbers, size_t count,
                             double *uncertainty)
{
    const span whole = span_of(text);
    double *moved = malloc(count * sizeof *moved);
    growing_text copy = {0};
    sb_status status = moved ? SB_OK : SB_NO_MEMORY;
    size_t bytes = 0;
    mistake none = {0};
    for (ini_reader file = {.rest = whole}; sb_next_line(&file, &none);) {
        if (spells_key(file.line.section, "method") || spells_key(file.line.section, "tableau"))
            continue;
        span rest = file.line.value;
        const char *place;
        while (status != SB_NO_MEMORY && bytes < MOST_BYTES && (place = sb_next_rounded_decimal(&rest))) {
            bytes += whole.length + count;
            sb_write_nudged(whole, place, &copy);
            status = copy.out_of_memory ? SB_NO_MEMORY : read(copy.data, moved, count);
            for (size_t i = 0; status == SB_OK && i < count; i++)
                uncertainty[i] += fabs(moved[i] - numbers[i]);
        }
    }
    free(copy.data);
    free(moved);
    return status == SB_NO_MEMORY ? status : SB_OK;
}

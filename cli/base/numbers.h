/* Numbers as users type them. Each reader returns false unless the whole text is one finite value. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* 0.01, -2e3 or 1/60. */
bool read_plain_number(const char *text, double *value);

/* That, or a formula of constants in either letter case, such as 2*pi. */
bool read_number(const char *text, double *value);

/* For a text that was refused, something like ": unknown name 'tau'"; or "" if it looks like no formula. */
const char *formula_hint(const char *text);

/* In seconds: a number, alone or with ns, us, ms or s; or a rate, such as 60hz, which stands for its period. */
bool read_duration(const char *text, double *seconds);

/* A whole number that is not negative: 4000, 1e6, 64k, 1.5M or 2^10. */
bool read_count(const char *text, double *count);

/* A:B:N */
typedef struct even_range {
    double first, last, count;
} even_range;

bool read_range(const char *text, even_range *range);
double range_value(even_range range, size_t index);

enum { NUMBER_SIZE = 32 };

/* Digits that read back to the same bits, and few of them where 15 will do. Returns `text`. */
const char *exact_text(double value, char text[NUMBER_SIZE]);

/* A text that grows as it is written. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Start from zero, and free `data` at the end. */
typedef struct growing_text {
    char *data;
    size_t length, capacity;
    bool out_of_memory;
} growing_text;

__attribute__((format(printf, 2, 3))) void sb_append(growing_text *text, const char *format, ...);

/* The fewest digits that read back to the same finite number, with a decimal point whatever the locale. */
void sb_append_number(growing_text *text, double value);

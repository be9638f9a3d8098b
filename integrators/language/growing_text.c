#include "integrators/language/growing_text.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(growing_text *text, size_t more)
{
    if (text->length + more >= text->capacity && !text->out_of_memory) {
        const size_t capacity = 2 * (text->length + more) + 256;
        char *data = realloc(text->data, capacity);
        text->out_of_memory = !data;
        if (data)
            *text = (growing_text){data, text->length, capacity, false};
    }
    return !text->out_of_memory;
}

void sb_append(growing_text *text, const char *format, ...)
{
    for (size_t needed = 0; make_room(text, needed);) {
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(text->data + text->length, text->capacity - text->length, format, arguments);
        va_end(arguments);
        if (text->length + needed < text->capacity) {
            text->length += needed;
            return;
        }
    }
}

void sb_append_number(growing_text *text, double value)
{
    char digits[48];
    int count = DBL_DIG;
    do
        (void)snprintf(digits, sizeof digits, "%.*g", count, value);
    while (strtod(digits, NULL) != value && count++ < DBL_DECIMAL_DIG);

    const size_t whole = strspn(digits, "-+e0123456789");
    const char *fraction = digits + whole + strcspn(digits + whole, "0123456789");
    sb_append(text, "%.*s%s%s", (int)whole, digits, *fraction ? "." : "", fraction);
}

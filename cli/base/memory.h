/* Memory that lasts until the program ends. A command is short, so it frees none of this, and running out fails. */
#pragma once

#include <stdio.h>

#include "cli/base/fail.h"

/* Zeroed. */
void *keep(size_t count, size_t size);

/* Frees it all, for a fuzzer that calls a parser millions of times. */
void forget_kept(void);

/* Returns `items`, which holds `count`, or a copy of it, with room for one more. Start from NULL and 0. */
void *make_room(void *items, size_t count, size_t size);

#define APPEND(items, count, item) \
    ((items) = make_room(items, count, sizeof *(items)), (items)[count] = (item), (count)++)

PRINTF_LIKE(1) char *text_of(const char *format, ...);
char *copy_text(const char *text, size_t length);

/* What has been printed to a stream. */
typedef struct buffer {
    char *data; /* ends with a NUL that `size` does not count */
    size_t size;
} buffer;

/* `result` must stay where it is until `close_buffer`. */
FILE *open_buffer(buffer *result);
void close_buffer(FILE *stream);

#include "cli/base/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* The blocks stay linked, so that a leak checker still reports the real leaks of the libraries. */
typedef struct block {
    struct block *next;
    max_align_t data[];
} block;

static block *kept;

void *keep(size_t count, size_t size)
{
    block *fresh = size && count > SIZE_MAX / 2 / size ? NULL : calloc(1, sizeof(block) + count * size);
    if (!fresh)
        fail(EXIT_CANNOT_RUN, "out of memory");
    fresh->next = kept;
    kept = fresh;
    return fresh->data;
}

void forget_kept(void)
{
    while (kept) {
        block *next = kept->next;
        free(kept);
        kept = next;
    }
}

/* The capacity is the count, rounded up to a power of two. */
void *make_room(void *items, size_t count, size_t size)
{
    if (count == 0)
        return keep(1, size);
    return count & (count - 1) ? items : memcpy(keep(2 * count, size), items, count * size);
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        fail(EXIT_CANNOT_RUN, "out of memory");
    char *text = keep((size_t)length + 1, 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

char *copy_text(const char *text, size_t length)
{
    return memcpy(keep(length + 1, 1), text, length);
}

static size_t capacity_for(size_t size)
{
    size_t capacity = 256;
    while (capacity <= size)
        capacity *= 2;
    return capacity;
}

/* Not open_memstream, which drops what it has no memory for and tells nobody. */
static ssize_t append(void *cookie, const char *data, size_t size)
{
    buffer *result = cookie;
    if (capacity_for(result->size + size) > capacity_for(result->size))
        result->data = memcpy(keep(capacity_for(result->size + size), 1), result->data, result->size);
    memcpy(result->data + result->size, data, size);
    result->size += size;
    return (ssize_t)size;
}

FILE *open_buffer(buffer *result)
{
    *result = (buffer){keep(capacity_for(0), 1), 0};
    FILE *stream = fopencookie(result, "w", (cookie_io_functions_t){.write = append});
    if (!stream)
        fail(EXIT_CANNOT_RUN, "out of memory");
    return stream;
}

void close_buffer(FILE *stream)
{
    require(fclose(stream) == 0 ? SB_OK : SB_NO_MEMORY);
}

/* Reads logs from memory. */
#pragma once

#include <string.h>

#include <criterion/criterion.h>

#include "analysis/internal/log.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline sb_status read_bytes(const char *bytes, size_t size, sb_log_options options, sb_log *log,
                                   sb_log_error *error)
{
    FILE *stream = size ? fmemopen((void *)bytes, size, "r") : tmpfile();
    cr_assert_not_null(stream);
    const sb_status status = sb_log_read(stream, &options, log, error);
    fclose(stream);
    return status;
}

static inline sb_log read_good(const char *text, sb_log_options options)
{
    sb_log log;
    sb_log_error error;
    const sb_status status = read_bytes(text, strlen(text), options, &log, &error);
    cr_assert_eq(status, SB_OK, "line %zu: %s, in:\n%.500s", error.line, error.message, text);
    return log;
}

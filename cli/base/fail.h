/* Messages on standard error, and the ways out of the program. */
#pragma once

#include <stdio.h>

#include <stepbench/base.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

typedef enum exit_status { EXIT_DONE, EXIT_CHECK_FAILED, EXIT_BAD_INPUT, EXIT_CANNOT_RUN } exit_status;

/* Standard output. Write to this, never to `stdout`, which is left to plug-ins and leads to standard error. */
extern FILE *results;

PRINTF_LIKE(1) void note(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void fail(exit_status status, const char *format, ...);

/* For a step that can fail only for want of memory, or through a fault of ours. */
void require(sb_status status);

/* Flushes standard output, and fails if it could not be written. */
_Noreturn void finish(exit_status status);

/* One thing to undo if the program fails or is interrupted before `end_guard`. Guards nest. While one is up, a signal
 * to stop only takes effect in `stop_if_interrupted` or `end_guard`, so that `undo` may call anything. */
typedef struct guard {
    void (*undo)(void *subject);
    void *subject;
    struct guard *outer;
} guard;

void begin_guard(guard *own, void (*undo)(void *subject), void *subject);
void end_guard(guard *own);
void stop_if_interrupted(void);

/* Call once, first of all. */
void catch_signals(void);

/* Called just before the program leaves on its own terms. */
extern void (*before_leaving)(void);

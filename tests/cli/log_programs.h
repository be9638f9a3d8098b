/* Logs for `diagnose`, from little awk programs that share no code with ours. */
#pragma once

#include <stdbool.h>

#include "tests/cli/shell.h"

#define DIAGNOSE(options) SUCCEED("stepbench diagnose log.csv --format csv " options)

/* Without linear damping, Chipmunk's rule is Euler's. */
#define UNDAMPED_EULER "euler|chipmunk"

#define EULER "ax = AX; ay = AY; x += h*vx; y += h*vy; vx += h*ax; vy += h*ay"
#define SEMI_IMPLICIT "ax = AX; ay = AY; vx += h*ax; vy += h*ay; x += h*vx; y += h*vy"
#define TRAPEZOID "ax = AX; ay = AY; x += h*vx + h*h*ax/2; y += h*vy + h*h*ay/2; vx += h*ax; vy += h*ay"
#define MIDPOINT                                                                                      \
    "x0 = x; y0 = y; u0 = vx; w0 = vy; " EULER "; x = (x + x0)/2; y = (y + y0)/2; vx = (vx + u0)/2; " \
    "vy = (vy + w0)/2; ax = AX; ay = AY; x = x0 + h*vx; y = y0 + h*vy; vx = u0 + h*ax; vy = w0 + h*ay"

typedef struct program {
    const char *step;
    const char *ax, *ay; /* default: drag */
    const char *start;   /* assignments, over drag's start at t = 0 with h = 1/60 and n = 60 */
    const char *format, *time_format;
    const char *before_step;
    bool positions_only;
} program;

/* Writes log.csv. */
void write_log(program p);

/* Whether a cell of the first row has the word, among those that it joins with |. */
bool lists(outcome run, const char *column, const char *word);

static inline bool matches(outcome run, const char *method)
{
    return lists(run, "match", method);
}

#define EXPECT_MATCH(run, method, neighbour) \
    cr_expect(matches(run, method) && !matches(run, neighbour), "%s, and not %s, in:\n%s", method, neighbour, (run).out)
#define EXPECT_FINDING(run, part) EXPECT_HAS(cell(run, "first", "finding"), part)

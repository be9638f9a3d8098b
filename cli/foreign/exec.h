/* The user's program, in any language, as an integrator to measure. */
#pragma once

#include "analysis/internal/log.h"
#include "analysis/internal/order.h"
#include "cli/input/request.h"

/* Fails with status 2 unless --exec can work on this request, whose reference must be open. A run that crashes, hangs
 * or gives no whole trajectory fails with status 3. */
tested_integrator exec_integrator(request *asked);

/* --name, or "exec"; NULL without --exec. Fails with status 2 for a name that cannot serve. */
const char *exec_name(const request *asked);

typedef struct exec_row {
    uint64_t step;
    double t;
    const double *state;
} exec_row;

typedef struct exec_path {
    exec_row *rows;
    size_t count;
    bool *unknown; /* for each place in a state: it is NaN, since it may move and was not printed */
} exec_path;

/* The rows of one run, at that tolerance if it is not 0. The program runs only once for each, however often this is
 * asked. Fails as exec_integrator does. */
exec_path exec_path_at(request *asked, double dt, double rtol);

/* Whether the command has {rtol}. The program then chooses its own steps, and has no runs at a dt. */
bool exec_adapts(const request *asked);

/* One run of such a program. Its rows count as its steps. Fails as exec_integrator does. */
measurement measure_adaptive_program(request *asked, double rtol, double atol);

/* Whether the command has {frames}, and so can take uneven steps. */
bool exec_takes_frames(const request *asked);

/* What the program prints in one run, up to t_end, with the schedule's exact times. Free it with sb_log_free. */
void exec_table(const request *asked, const schedule *plan, sb_log *log);

/* The user's program, in any language, as an integrator to measure. */
#pragma once

#include "analysis/internal/log.h"
#include "analysis/internal/order.h"
#include "cli/input/request.h"

/* Fails with status 2 unless --exec can work on this request, whose reference must be open. A run that crashes, hangs
 * or gives no whole trajectory fails with status 3. */
tested_integrator exec_integrator(request *asked);

/* Whether the command has {frames}, and so can take uneven steps. */
bool exec_takes_frames(const request *asked);

/* What the program prints in one run, up to t_end, with the schedule's exact times. Free it with sb_log_free. */
void exec_table(const request *asked, const schedule *plan, sb_log *log);

/* What --rtol asks for: adaptive steps, alone or beside fixed ones. */
#pragma once

#include "cli/input/request.h"

/* Fills in `rtols` and `has_fixed_steps`. Fails with status 2 for options that do not go with adaptive steps. */
void read_tolerances(request *asked);

/* The option that rules adaptive steps out, or NULL. */
const given *adaptive_conflict(const request *asked);

/* For --adaptive: fails with status 2 if there is such an option, or if none of the methods adapts. */
void require_adaptive_steps(const request *asked, const given *wanted_by);

/* What --method means when it is not given. */
methods default_adaptive_methods(const request_def *def);

/* Whether a method has any rows under this request. Fails with status 2 if it has none and the command line names it.
 */
bool keeps_method(const request *asked, const sb_method *method, const given *named_by);

/* Once the methods are chosen: fails with status 2 if --rtol applies to none of them. */
void require_adaptive_method(request *asked);

static inline bool tolerances_are_auto(const request *asked)
{
    return asked->rtols.count > 0 && asked->options.rtol.values.count == 0;
}

/* The request's, or none if the method cannot adapt. */
numbers tolerances_of(const request *asked, const sb_method *method);

static inline double atol_for(const request *asked, double rtol)
{
    return asked->options.atol.use ? asked->options.atol.value : rtol;
}

/* With --atol and --max-steps. An rtol of 0 gives fixed steps. */
sb_stepping stepping_within(const request *asked, const sb_method *method, double rtol);

/* "dt = 0.1" or "rtol = 1e-06" */
const char *pace_text(double dt, double rtol);

/* How far an adaptive run got, why it could not go on, and what to try. */
const char *adaptive_failure_text(const adaptive_outcome *outcome);

/* What a command is asked about: one problem, set up from the command line and perhaps a scenario file. */
#pragma once

#include "analysis/internal/trial.h"
#include "cli/input/catalogue.h"
#include "cli/output/table.h"

typedef enum method_set { METHODS_CORE, METHODS_RK4, METHODS_ALL } method_set;

/* Where a command departs from the usual reading of its options. */
typedef struct request_def {
    const char *default_problem; /* "drag" if NULL */
    method_set default_methods;
    bool keeps_default_methods; /* though there are plug-ins, whose methods otherwise take their place */
    bool takes_reference;       /* as one of --method */
    bool runs_without_reference;
    bool mixes_precisions;  /* so that no one precision describes its rows */
    bool ignores_t_end;     /* so that no dt is too short */
    bool as_first_released; /* so that "all" leaves out the methods that came later */
} request_def;

typedef struct request {
    request_def def;
    options options;   /* with the scenario file's laid under the command line's */
    const char *word;  /* that named the problem or the file */
    const char *label; /* the problem's name, or the file's without its folder and ending */
    sb_trial trial;    /* its `truth` is there only after open_reference */
    assignment_list settings;
    numbers dts;
    bool has_own_dts;     /* from --dt, or from frames with a unit; otherwise there is just 1/60 */
    bool has_fixed_steps; /* false if only adaptive ones are asked for */
    numbers rtols;        /* empty unless adaptive steps are asked for; for auto, all that the precision allows */
    methods methods;
    sb_stepping how; /* with no method; of an option that is a list, the first value */
    table_format format;
} request;

/* Fails with status 2 for anything that does not make sense. */
request *open_request(const options *command_line, const char *word, request_def def);

/* For a command that takes at most one PROBLEM. */
request *open_sole_request(const options *command_line, request_def def);

void close_request(request *asked);

/* Fills in `truth`, up to t_end, or fails. Says so if GSL has to take over. */
void open_reference(request *asked);

static inline sb_stepping stepping_with(const request *asked, const sb_method *method)
{
    sb_stepping how = asked->how;
    how.method = method;
    return how;
}

/* Fails with status 2 past the limit on steps. */
schedule schedule_on(const request *asked, const sb_frames *frames, double dt);

static inline schedule schedule_for(const request *asked, double dt)
{
    return schedule_on(asked, asked->how.frames, dt);
}

/* Fails unless the status is SB_OK, with what it means for this method. `method` may be NULL. */
void require_run(const request *asked, const sb_method *method, sb_status status);

/* One run. If the method cannot finish, the result says so; any other failure ends the program. */
measurement measure_error(request *asked, const sb_stepping *how, double dt);

/* Warns that some particles do not stop, unless there are none. `whose` is a method, or the true motion. */
void warn_unstopped(const request *asked, const char *whose, const double *stop_times);

/* Says why a run has no result, if that is so, and returns whether it has one. An adaptive run always has: its error
 * is infinite. */
bool report_unfinished(const char *method_name, const measurement *run);

/* "drag to t = 4 in f64, against its closed form" */
const char *describe_request(const request *asked);

/* "analytic", "gsl" or "none" */
const char *reference_name(const request *asked);

/* The problem and its reference, above a table. */
void put_request(table *rows, const request *asked);

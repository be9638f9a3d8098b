/* A run, step by step, beside the reference. */
#pragma once

#include "cli/input/request.h"
#include "cli/output/figure.h"

typedef struct moment {
    const sb_method *method;
    double dt, rtol; /* one is NaN */
    uint64_t step, rejected;
    double t;
    const double *states, *truth; /* of every particle; without a reference, `truth` is NaN */
    size_t first, count;          /* the particles that this is about; only their group's states are valid */
    bool outlasts_truth;          /* the true motion has stopped, and these go on */
    const bool *unknown;          /* NULL, or for each place in a state whether the --exec program left it out */
} moment;

/* NaN without a reference. At a stop, it is the distance from the true one. */
static inline double error_at(const request *asked, const moment *now, size_t particle)
{
    const scene *world = &asked->trial.world;
    return asked->trial.truth.kind == REFERENCE_NONE || now->outlasts_truth
               ? (double)NAN
               : state_distance(world->shape, state_in(world, now->states, particle),
                                state_in(world, now->truth, particle));
}

typedef struct observer {
    void (*see)(void *self, const moment *now);
    void *self;
    uint64_t every; /* step 0 and the last are always seen */
    bool last_only; /* sees only each particle's last moment */
    bool warns;     /* of particles that never stop */
    /* For adaptive steps. */
    double sample; /* if not 0, it sees the multiples of this time instead of the steps */
    bool smooth;   /* it also sees enough moments within each step to draw a curve */
} observer;

/* Shows the observer the steps and the stops, or under --at only its events. Returns the method's failure, if it has
 * one. The request's reference must be open. */
sb_status trace(request *asked, const sb_method *method, double dt, observer watcher);

/* Likewise with adaptive steps, and so for one group of particles after another. */
adaptive_outcome trace_adaptive(request *asked, const sb_method *method, double rtol, observer watcher);

/* A method, and how its steps are chosen. */
typedef struct planned_run {
    const sb_method *method;
    double dt, rtol; /* rtol is 0 for fixed steps */
    size_t place;    /* among the method's runs */
    bool is_program; /* that of --exec, and then `method` has only a name */
} planned_run;

/* Like trace, with the rows that the --exec program prints. */
void trace_program(request *asked, const planned_run *run, observer watcher);

typedef struct planned_runs {
    planned_run *items;
    size_t count;
    size_t most; /* of one method */
} planned_runs;

/* The --exec program and each method at each dt, unless only adaptive steps are asked for, and at each tolerance. */
planned_runs plan_runs(const request *asked, numbers dts);

/* A row for each method, dt or tolerance, step and particle. Returns false, after saying why, if a method could not
 * finish. */
bool write_motion(FILE *out, table_format format, request *asked, numbers dts, uint64_t every);

/* Fails with status 2 if the view, or --axes, asks for something that the run will not have. */
void check_motion_figure(const request *asked, motion_view view);

figure motion_figure(request *asked, numbers dts, motion_view view);

/* The length of each adaptive step against time, with the attempts that were rejected. */
figure step_figure(request *asked);

/* As CSV, for a problem that has invariants. */
void write_energies(FILE *out, request *asked, double dt, uint64_t every);

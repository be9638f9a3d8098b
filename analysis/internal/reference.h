/* A scene's true motion: from its closed form where there is one, and otherwise from GSL. */
#pragma once

#include "analysis/internal/scene.h"
#include "integrators/internal/event_watch.h"

/* With REFERENCE_NONE nothing is computed, and the states are NaN. */
typedef enum reference_kind { REFERENCE_AUTO, REFERENCE_ANALYTIC, REFERENCE_GSL, REFERENCE_NONE } reference_kind;

/* Among more bodies, the allowance of steps would be spent before the first close encounter. */
enum { MAX_REFERENCE_BODIES = 1000 };

/* The numbers in a group's state for which the stiff solver, with its dense matrices, is still of use. */
enum { MAX_STIFF_STATE = 200 };

typedef enum no_reference_cause {
    SINGULAR,       /* the steps shrink to nothing */
    NOT_FINITE,     /* the motion overflows, or is not a number */
    TOO_MANY_STEPS, /* it is stiff, or the run is very long */
    CHAOTIC,        /* runs at different tolerances part */
    STIFF           /* another solver should take over; it is never the cause in the end */
} no_reference_cause;

typedef struct reference_failure {
    no_reference_cause cause;
    double t; /* about how far all went well */
} reference_failure;

/* Is told now and then what share of some long work is done. */
typedef struct progress_listener {
    void (*tell)(void *self, double done); /* may be NULL */
    void *self;
} progress_listener;

typedef struct reference {
    const scene *world;
    reference_kind kind; /* never REFERENCE_AUTO */
    bool is_stiff;       /* GSL's bsimp gives it, and not rk8pd */
    double t_end;
    double uncertainty;        /* of a position, beyond round-off */
    double *states;            /* of every particle, at the time last asked */
    reference_failure failure; /* after SB_NO_REFERENCE; it outlasts the rest */

    /* For each particle, when it stops: infinite if that is not by t_end. From then on its state stays as it is. */
    double *stop_times;
    /* Until the last particle stops. It is at least t_end/1024, since a method that misses its stop runs to t_end. */
    double duration;

    progress_listener progress;
    double *stop_states;
    double *reached; /* for each group, the time of its path or solver; infinite if that must start again */
    double t;
    struct exact_path *paths;
    double *exact_results; /* for a model with [exact] */
    struct numerical *solver;
} reference;

/* Good from 0 to t_end. Returns SB_UNSUPPORTED if there is no closed form to ask for; SB_NO_REFERENCE if the motion
 * overflows, or GSL's runs disagree or have no end in sight; SB_ENDLESS_IMPACTS; or SB_NO_MEMORY. It then holds
 * nothing. */
sb_status sb_reference_create(const scene *world, reference_kind kind, double t_end, reference *made);

sb_status sb_reference_create_with(const scene *world, reference_kind kind, double t_end, progress_listener progress,
                                   reference *made);

void sb_reference_destroy(reference *truth);

/* Fills in `states`. Times in order are cheap; going back starts again from 0. */
sb_status sb_reference_seek(reference *truth, double t);

/* Likewise, for only the group that starts at particle `first`. */
sb_status sb_reference_seek_group(reference *truth, size_t first, double t);

/* Tells the listener of each event of the scene's EVENT_AT on the true motion, one group after another. Fails as
 * sb_reference_seek does. */
sb_status sb_reference_events(reference *truth, event_listener listener);

/* t_end, halved as often as it still covers the true motion. A ladder divides this into steps. */
static inline double ladder_span(const reference *truth)
{
    return ldexp(truth->t_end, -ilogb(truth->t_end / truth->duration));
}

/* How far the true motion moves when its start is changed by a relative `nudge`: infinite if the changed motion has no
 * reference. Returns SB_NO_MEMORY. */
sb_status sb_reference_sensitivity(reference *truth, double nudge, double *moved);

/* A round time, before the failure's, up to which a reference has been made and trusted; 0 if none was found. */
double sb_reference_horizon(const scene *world, reference_kind kind, reference_failure failure);

/* Where a model's [exact] fails to solve it. */
typedef struct exact_fault {
    size_t particle;
    size_t place; /* in the state */
    double t;     /* at 0 the values differ, and later their rates of change */
    double exact, wanted;
} exact_fault;

/* Returns SB_INVALID, with `fault` filled in, or SB_NO_MEMORY. A scene without [exact] passes. */
sb_status sb_check_exact(const scene *world, double t_end, exact_fault *fault);

/* Whether the scene has a closed form at all, though its settings may lie outside that. */
static inline bool has_closed_form(const scene *world)
{
    return world->model ? world->model->exact.result_count > 0 : world->problem->closed_form != NULL;
}

/* Times methods on arrays of particles. */
#pragma once

#include <math.h>

#include <stepbench/timing.h>

#include "analysis/internal/adaptive_run.h"
#include "bench/internal/sampler.h"
#include "integrators/internal/arrays.h"

#define MAX_TIMED_PARTICLES 1e10

typedef enum layout { LAYOUT_SOA, LAYOUT_AOS } layout;

/* What every candidate steps. Timed particles cycle through the starts, with a seeded spread about each. */
typedef struct workload {
    sb_force force;
    sb_walls walls;
    const void *starts; /* states of the force's shape, such as sb_state */
    size_t start_count;
    /* Where not NULL, a parameter's value for each start, `varied_stride` doubles apart. */
    const double *varied[SB_MAX_PARAMETERS];
    size_t varied_stride;
    double duration; /* of a run with adaptive steps */
} workload;

/* For particle `index` of the pattern. */
static inline double varied_value(const workload *load, size_t slot, size_t index)
{
    return load->varied[slot][index % load->start_count * load->varied_stride];
}

/* In a step, to size a burst by. A method that declares none is taken to solve an equation. */
static inline double evaluations_expected(const sb_method *method)
{
    return method->evaluations > 0 ? method->evaluations : 50;
}

typedef enum limit { LIMIT_ARITHMETIC, LIMIT_DIVIDER, LIMIT_MEMORY, LIMITS } limit;

typedef struct roofline {
    double ns[LIMITS]; /* per particle-step, if that limit were the only one */
    limit binding;
    double share_pct; /* of the binding limit's speed that the candidate reaches */
    bool partial;     /* only a part of its arithmetic could be counted, so the share is a lower bound */
} roofline;

/* One entry of a benchmark: first what to time, and then what was found. */
typedef struct candidate {
    sb_stepping how;
    size_t particles;
    layout layout;
    double dt;                     /* NaN for adaptive steps */
    uint64_t steps;                /* of the problem's run, at least 1; only states that this run meets are timed */
    const struct candidate *rival; /* the entry that its ratio is against; or NULL */

    sb_status status;
    timing timing;
    sb_isa isa_used;
    bool fused;                   /* the force was compiled into the method */
    int threads_used;             /* the fewest that any sample ran on */
    double evaluations, contacts; /* per particle-step */
    double careful_share;         /* of those, the ones that an implicit method could not take across lanes */
    bool saw_subnormal, saw_non_finite;
    bool is_cut_short; /* only the steps before a failed solve were timed */
    size_t arrays;     /* that a step of a model streams, for the roofline; 0 for a particle */
    roofline roof;
    adaptive_outcome adaptive; /* of the timed particles; a particle-step is then an accepted one */
    size_t fewer_particles;    /* 0, or how many were timed in the place of `particles` */
} candidate;

static inline size_t particles_timed(const candidate *entry)
{
    return entry->fewer_particles ? entry->fewer_particles : entry->particles;
}

static inline double steps_per_run(const candidate *entry)
{
    return is_adaptive(&entry->how) ? entry->adaptive.steps : (double)entry->steps;
}

/* What one particle's whole run costs, in ns. */
static inline double run_ns(const candidate *entry)
{
    return entry->timing.ns * steps_per_run(entry);
}

/* Of their steps; or, where either has adaptive ones, of their whole runs. */
static inline time_ratio sb_ratio_of_runs(const candidate *a, const candidate *b)
{
    const time_ratio ratio = sb_ratio_of(&a->timing, &b->timing);
    const double factor = is_adaptive(&a->how) || is_adaptive(&b->how) ? steps_per_run(a) / steps_per_run(b) : 1;
    return (time_ratio){factor * ratio.value, factor * ratio.low, factor * ratio.high};
}

/* The two hooks lead to code that only the program links, because it needs more of integrators/ than is exported. */
typedef struct bench_def {
    sampler_def sampler;
    bool may_time_fewer; /* particles than a candidate with adaptive steps asks for, where their runs are long */
    /* Makes a candidate's job step an array of structs. Only LAYOUT_AOS needs it. */
    void (*use_aos)(timed_job *job);
    /* If not NULL, samples the candidates' jobs in the place of sb_sample_jobs. They all work in `block`. */
    sb_status (*sample)(const workload *load, candidate *entries, timed_job *jobs, size_t count, void *block,
                        const sampler_def *sampler);
} bench_def;

/* The program reads the candidates here, for what sb_timing leaves out. */
struct sb_benchmark {
    workload load;
    const sb_trial *trial;
    bench_def def;
    candidate *items;
    size_t count;
    size_t timed;    /* how many of the items the last run included */
    double starts[]; /* of the workload */
};

/* SB_OK, or what sb_stepper_create would say. `report` gets what such a stepper would run. */
sb_status sb_check_candidate(const workload *load, const candidate *entry, sb_stepper_report *report);

/* The most that a run holds at once, apart from a few megabytes. */
double sb_benchmark_bytes(const sb_benchmark *benchmark);

/* Fills in the second half of each candidate. They share one block of memory, so none is luckier with its pages. */
sb_status sb_time_candidates(const workload *load, candidate *entries, size_t count, const bench_def *def);

/* Whether there is an AoS kernel: for an explicit method under a force with a graph, with shared parameters and no
 * walls.
 */
bool has_aos_kernel(const workload *load, const candidate *entry);

/* For the hooks. The second samples the machine's limits too, and fills in each candidate's `roof`. */
void use_aos_layout(timed_job *job);
sb_status sample_with_roofline(const workload *load, candidate *entries, timed_job *jobs, size_t count, void *block,
                               const sampler_def *sampler);

const char *limit_name(limit which);

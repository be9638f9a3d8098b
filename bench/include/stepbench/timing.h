/* Measures what a step costs: what `stepbench bench` prints, for a program of your own. It is part of the analysis
 * library.
 *
 * The timed particles are copies of the problem's start, each moved by up to 2%. A time stands for the problem's whole
 * run, with its impacts. It belongs to this machine, and only times from one benchmark are fit to be compared. */
#ifndef STEPBENCH_TIMING_H
#define STEPBENCH_TIMING_H

#include <stepbench/analysis.h>

typedef struct sb_timing {
    double ns_per_particle_step; /* the median of the samples; NaN if the method failed */
    double spread_pct;           /* their interquartile range over the median; above 20 suggests a busy machine */
    sb_isa isa;                  /* that ran, as in sb_stepper_report */
    int threads;                 /* the fewest that any sample ran on */
    bool fused;          /* the force was compiled into the method; otherwise an explicit method was interpreted */
    bool saw_subnormal;  /* in the state; many CPUs are far slower with such numbers */
    bool saw_non_finite; /* in the state, so the time is not that of a real run */
    double ns_per_run;   /* of one particle, to t_end; adaptive steps are timed on the starts as they are */

    double reserved[7];
} sb_timing;

/* Times steps of dt over `particles` particles, for about a quarter of a second. Fails as the calls below do. */
SB_API sb_status sb_measure_time(const sb_trial_def *def, double dt, size_t particles, sb_timing *result);

/* Several ways of stepping one problem. They are timed in turns, so that a drift in the machine's speed slows all of
 * them alike. */
typedef struct sb_benchmark sb_benchmark;

/* The trial must outlive the benchmark. Returns SB_INVALID or SB_NO_MEMORY, and then sets `benchmark` to NULL. */
SB_API sb_status sb_benchmark_create(const sb_trial *trial, sb_benchmark **benchmark);

/* Accepts NULL. */
SB_API void sb_benchmark_destroy(sb_benchmark *benchmark);

/* Adds an entry; the first has index 0. `particles` is from 1 to 10^10, but bodies that act on each other are timed in
 * their own number. The method must outlive the benchmark. Fails as sb_stepper_create does, and then adds nothing. */
SB_API sb_status sb_benchmark_add(sb_benchmark *benchmark, const sb_stepping *stepping, double dt, size_t particles);

/* Times all the entries, in about `seconds` together, or longer if seven samples of each take longer. Returns
 * SB_INVALID or SB_NO_MEMORY. An entry that fails drops out, and the others go on. */
SB_API sb_status sb_benchmark_run(sb_benchmark *benchmark, double seconds);

/* Returns the failure of the entry's stepper, or SB_INVALID if no entry with this index has been run. */
SB_API sb_status sb_benchmark_get_timing(const sb_benchmark *benchmark, size_t index, sb_timing *result);

#endif

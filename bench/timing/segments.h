/* Chooses the parts of a run to time, when its steps differ in cost and the whole would take too long.
 *
 * An untimed pilot run takes a few particles from start to end, in segments of equal length, and counts the work in
 * each. Segments from the same quarter of the run, whose work is within about 20%, form a stratum. One segment is
 * drawn from each stratum, with a chance in proportion to its work, and its time is scaled up to the stratum's work.
 *
 * For example, a ball flies for 100 steps, lands within 4, and slides for 900. The landing is timed however brief it
 * is, and the sliding counts nine times as much as the flight, whatever the method, dt and number of particles. */
#pragma once

#include "bench/internal/workload.h"

enum {
    MAX_SEGMENTS = 12,
    MAX_PILOT_STEPS = 1 << 20 /* a run of more steps is piloted, and timed, with a longer dt */
};

typedef struct segment {
    uint64_t first_step, steps;
    double weight; /* its time, times this and summed over the segments, is the time of `length` average steps */
    void *state;   /* the pilot's arrays at `first_step`: position, velocity and carried values, one after another */
} segment;

typedef struct run_sample {
    segment segments[MAX_SEGMENTS];
    size_t count;
    uint64_t length;    /* in steps, of every segment but the run's last */
    size_t particles;   /* of the pilot */
    size_t drawn_from;  /* the pilot's particles are spread evenly over this many of the pattern */
    double dt;          /* of the pilot */
    double contacts;    /* per particle-step, over the whole run */
    state_arrays pilot; /* at the end of the run */
    bool is_cut_short;  /* an implicit solve failed, so the segments stand for the steps before that */
} run_sample;

/* `def` steps the workload as the candidate does. Fails as the pilot's stepper does. Call sb_free_run_sample either
 * way. */
sb_status sb_sample_run(const workload *load, const candidate *entry, sb_stepper_def def, const state_arrays *pattern,
                        run_sample *made);

void sb_free_run_sample(run_sample *sample);

/* Which particle of the pattern timed particle `index` repeats. */
size_t sb_pilot_source(const run_sample *sample, size_t index);

/* Fills the particles with repeats of the pilot's. The stepper must have taken a step since it was last restarted, or
 * it would compute the carried values anew. */
void sb_load_segment(const run_sample *sample, const segment *part, const state_arrays *particles, sb_stepper *stepper);

/* Like sb_stepper_create, with compiled kernels. If `compiler` is NULL or fails, the stepper's report is not `fused`.
 */
static inline sb_status sb_create_for_timing(const sb_stepper_def *def, const state_arrays *particles,
                                             const sb_compiler *compiler, sb_stepper **stepper)
{
    const sb_status status = create_stepper(def, particles, stepper);
    if (status == SB_OK && compiler)
        (void)sb_stepper_compile(*stepper, compiler);
    return status;
}

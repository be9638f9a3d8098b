/* What a stepper decides once (the plan), and what each of its threads works with (an engine). */
#pragma once

#include "integrators/arrays.h"
#include "integrators/kernels/kernels.h"

typedef struct sb_plan {
    const sb_method *method;
    sb_force force;
    sb_walls walls; /* rounded inward to the precision */
    bool has_walls;
    double snap;
    sb_precision precision;
    size_t group; /* particles that must be stepped together: all under a coupled force, and otherwise 1 */

    bool is_explicit;
    size_t explicit_index;
    int explicit_evaluations;
    size_t staged_tile;

    const sb_kernel_set *kernels; /* NULL unless the force is built in */
    const sb_kernel_set *scalar_kernels;
    const sb_array_code *arrays;
    const sb_array_code *scalar_arrays;
} sb_plan;

typedef struct sb_engine {
    _Alignas(CACHE_LINE) const sb_plan *plan; /* threads write to their own engines, so each gets its own lines */
    uint64_t evaluations;
    uint64_t contacts;
    sb_status status;

    /* Set by the walls, around a call of the method. */
    void *save_to;      /* for sb_kernel_job.saved */
    const bool *pinned; /* [axis * group + particle]: coordinates that a wall holds still */
    bool one_group;     /* the call has one group, for which SIMD gains nothing */

    void *workspace; /* the method's */
    void *scratch[SB_MAX_SCRATCH];
    void *arena;         /* the staged engine's temporaries */
    void *formula_slots; /* a formula's intermediate values */
    void *padding;       /* a block of each kernel array and parameter, for tails */
    void *saved;         /* a tile's state before its step */
    void *contact;       /* the walls' work on one group */
} sb_engine;

/* The stepper's force, as sb_step.accelerate describes. Counts the evaluations, and honours `pinned`. */
void sb_accelerate(const sb_step *step, double t, size_t offset, const sb_particles *at, void *const a[3]);

/* Likewise, without the term -c v. */
void sb_accelerate_undamped(const sb_step *step, double t, size_t offset, const sb_particles *at, void *const a[3]);

/* That term's c, for the step's particle `offset`. */
double sb_linear_damping(const sb_step *step, double t, size_t offset);

/* Array `index` of a step: the position, the velocity, then the carried values. */
static inline void *step_array(const sb_step *step, size_t index)
{
    if (index < STATE_ARRAYS)
        return index < 3 ? step->particles.x[index] : step->particles.v[index - 3];
    return step->carried[index - STATE_ARRAYS];
}

static inline size_t step_array_count(const sb_method *method)
{
    return STATE_ARRAYS + (size_t)method->carried;
}

/* The code that is compiled once for each ISA and precision, as the rest of the library sees it. */
#pragma once

#include <stepbench/stepper.h>

enum {
    KERNEL_ARRAYS = 9, /* x, v and a carried acceleration */
    BUILT_IN_PARAMETERS = SB_MU + 1,
    LARGEST_BLOCK = 64, /* particles: a multiple of every register and of a cache line */
    STAGED_TILE = 64,   /* particles: a method's temporaries then stay in L1 */
    WALL_TILE = 256,    /* particles: the states before and after a step then stay in L1 */
    SAVED_STRIDE = WALL_TILE + 16
};

/* What a tile's arrays may take in batch mode: with room to spare in a 32 KiB L1 cache. */
enum { BATCH_BYTES = 24 * 1024 };

/* With AVX-512, fast math can take a root on the multipliers, from an estimate, and leave the divider to others. This
 * is the split that keeps both busy: the central force would need a division too, so all of its roots go that way. */
static inline __attribute__((always_inline)) bool root_is_estimated(sb_force_kind force, int evaluation)
{
    return force == SB_FORCE_CENTRAL || evaluation % 4 == 0;
}

/* A step this cheap waits for its stores even in L1, so batch mode takes two for each load and store. */
static inline __attribute__((always_inline)) bool steps_in_pairs(sb_force_kind force, int evaluations)
{
    return evaluations == 1 && (force == SB_FORCE_GRAVITY || force == SB_FORCE_LINEAR_DRAG || force == SB_FORCE_SPRING);
}

typedef struct sb_kernel_job {
    void *array[KERNEL_ARRAYS];
    size_t count; /* a multiple of the set's block */
    size_t first; /* element 0's index in force->each */
    const sb_force *force;
    double t, h;
    double second_t; /* when the second step of a pair starts */
    /* If not NULL, receives the arrays as they were, SAVED_STRIDE apart. Walls need them, and storing what the kernel
     * has loaded anyway costs a third as much as a pass that copies. */
    void *saved;
} sb_kernel_job;

typedef void sb_kernel(const sb_kernel_job *job);

/* Every explicit method, fused with one built-in force. */
typedef struct sb_kernel_set {
    sb_isa isa;
    sb_precision precision;
    sb_math math;
    sb_force_kind force;
    bool varying;                /* reads force->each */
    size_t block;                /* particles per turn of the loop */
    sb_kernel *const *step;      /* in the registry's order */
    sb_kernel *const *step_pair; /* likewise, where steps_in_pairs */
    sb_kernel *accelerate;       /* the force alone, into the last three arrays */
    sb_kernel *accelerate_undamped;
} sb_kernel_set;

/* What works on whole arrays, for any force. */
typedef struct sb_array_code {
    sb_isa isa;
    sb_precision precision;
    void (*staged_step)(const sb_step *step);
    void (*evaluate_formula)(const sb_force_batch *batch, void *slots);
    /* Lists the particles that may have touched a wall on their way from `saved` to `after`; returns how many. */
    size_t (*screen)(const sb_walls *walls, const void *saved, const sb_particles *after, double h, uint16_t *suspects);
} sb_array_code;

sb_isa sb_best_isa(void);

/* NULL if the build has none. Where there is no faster way, SB_MATH_FAST gets the strict kernels. */
const sb_kernel_set *sb_find_kernels(sb_isa isa, sb_precision precision, sb_math math, sb_force_kind force,
                                     bool varying);
const sb_array_code *sb_find_array_code(sb_isa isa, sb_precision precision);

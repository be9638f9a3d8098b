/* The fused kernels: load a register of particles, take a step with the force inlined, and store it. Compiled once for
 * each ISA, precision, math and force; the build names the force's file and the SYMBOL to define. */
#include "integrators/kernels/force.h"
#include "integrators/kernels/job_arrays.h"

_Static_assert((int)LANES <= (int)LARGEST_BLOCK, "the padding for a tail must hold a block");

/* The job and the parameters are copied, so that the compiler knows that the stores leave them alone. */
#define KERNEL(name, body)                                      \
    static void name(const sb_kernel_job *shared)               \
    {                                                           \
        const sb_kernel_job job = *shared;                      \
        const real t = (real)job.t;                             \
        parameters p = load_parameters(job.force, job.first);   \
        for (size_t at = 0; at < job.count; at += LANES) {      \
            if (VARYING)                                        \
                p = load_parameters(job.force, job.first + at); \
            body;                                               \
        }                                                       \
    }

/* The pipeline needs an optimiser, and is not worth its time to compile for kernels that are seldom timed. */
#if defined(ROOT_OF) && (defined(ISA_avx2) || defined(ISA_avx512)) && !VARYING && !SANITIZED && defined(__OPTIMIZE__)
#include "integrators/kernels/pipeline.h"
#else
#include "integrators/kernels/registers.h"

INLINE void store_phase(const sb_kernel_job *job, size_t at, bool carries, phase s)
{
    store_state(job, at, carries, s.x.value, s.v.value, s.a.value);
}

#define STEP_KERNEL(name)                                                                                   \
    KERNEL(name##_kernel, {                                                                                 \
        const bool carries = name##_method.carried > 0;                                                     \
        if (job.saved)                                                                                      \
            save(&job, at, carries);                                                                        \
        prefetch(&job, at);                                                                                 \
        store_phase(&job, at, carries, name##_step(load_phase(&job, at, carries, &p), t, (real)job.h, &p)); \
    })

/* As if it had been stored and loaded again. */
INLINE phase afresh(field f, phase s)
{
    return (phase){.x = vec_of(f, s.x.value), .v = vec_of(f, s.v.value), .a = vec_of(f, s.a.value)};
}

#define PAIR_KERNEL(name)                                                                                     \
    KERNEL(name##_pair, {                                                                                     \
        if (!steps_in_pairs(FORCE_KIND, name##_method.evaluations))                                           \
            return;                                                                                           \
        const bool carries = name##_method.carried > 0;                                                       \
        const phase between = afresh(&p, name##_step(load_phase(&job, at, carries, &p), t, (real)job.h, &p)); \
        store_phase(&job, at, carries, name##_step(between, (real)job.second_t, (real)job.h, &p));            \
    })
#endif

/* A method that carries no acceleration never reads `a`. */
INLINE phase load_phase(const sb_kernel_job *job, size_t at, bool carries, field f)
{
    return (phase){.x = vec_of(f, load(job, POSITION, at)),
                   .v = vec_of(f, load(job, VELOCITY, at)),
                   .a = vec_of(f, load(job, carries ? ACCELERATION : VELOCITY, at))};
}

#include "explicit_methods.h"

#define KERNEL_NAME(name) name##_kernel,
#define FORCE_KERNEL(name, force) \
    KERNEL(name, store(&job, ACCELERATION, at, force(&p, t, load(&job, POSITION, at), load(&job, VELOCITY, at))))

EXPLICIT_METHODS(STEP_KERNEL)
FORCE_KERNEL(accelerate, force_at)
FORCE_KERNEL(accelerate_undamped, undamped_force_at)

static sb_kernel *const step_kernels[] = {EXPLICIT_METHODS(KERNEL_NAME)};

#ifndef ROOT_OF
#define PAIR_NAME(name) name##_pair,
EXPLICIT_METHODS(PAIR_KERNEL)
static sb_kernel *const pair_kernels[] = {EXPLICIT_METHODS(PAIR_NAME)};
#endif

const sb_kernel_set SYMBOL = {
    .isa = ISA,
    .precision = PRECISION,
    .math = FAST_MATH ? SB_MATH_FAST : SB_MATH_STRICT,
    .force = FORCE_KIND,
    .varying = VARYING,
    .block = LANES,
    .step = step_kernels,
#ifndef ROOT_OF
    .step_pair = pair_kernels,
#endif
    .accelerate = accelerate,
    .accelerate_undamped = accelerate_undamped,
};

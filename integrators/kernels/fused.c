/* The fused kernels: load a block of particles, take a whole step in registers, and store it. Compiled once for each
 * ISA, precision, math and force; the build names the force's file and the SYMBOL to define. */
#include FORCE_FILE

/* Narrow registers give the CPU enough independent work as it is, and varying or sanitized kernels are not worth the
 * time that interleaving takes to compile. */
enum { INTERLEAVE = VARYING || SANITIZED || LANES * sizeof(real) < 32 ? 1 : CHAINS, BLOCK = INTERLEAVE * LANES };
_Static_assert((int)BLOCK <= (int)LARGEST_BLOCK, "the padding for a tail must hold a block");

#include "integrators/kernels/registers.h"

#include "explicit_methods.h"

INLINE vec load(void *const array[3], size_t at)
{
    vec a;
    UNROLLED
    for (size_t i = 0; i < INTERLEAVE; i++)
        a.part[i] = (triple){simd_load((real *)array[0] + at + i * LANES), simd_load((real *)array[1] + at + i * LANES),
                             simd_load((real *)array[2] + at + i * LANES)};
    return a;
}

INLINE void store(void *const array[3], size_t at, vec a)
{
    UNROLLED
    for (size_t i = 0; i < INTERLEAVE; i++) {
        simd_store((real *)array[0] + at + i * LANES, a.part[i].x);
        simd_store((real *)array[1] + at + i * LANES, a.part[i].y);
        simd_store((real *)array[2] + at + i * LANES, a.part[i].z);
    }
}

INLINE void save(const sb_kernel_job *job, size_t first_array, size_t at)
{
    real *const x = (real *)job->saved + first_array * SAVED_STRIDE;
    store((void *[]){x, x + SAVED_STRIDE, x + SAVED_STRIDE + SAVED_STRIDE}, at, load(job->array + first_array, at));
}

/* An interleaved block is too long for the CPU to look ahead to the next one's loads. That only matters past the
 * caches. */
INLINE void prefetch(const sb_kernel_job *job, size_t at)
{
    enum { MANY = 1 << 16, AHEAD = 512 / sizeof(real), PER_LINE = 64 / sizeof(real) };
    if (INTERLEAVE == 1 || job->count < MANY || at + AHEAD >= job->count)
        return;
    UNROLLED
    for (int k = 0; k < 6; k++) {
        UNROLLED
        for (size_t i = 0; i < BLOCK; i += PER_LINE)
            __builtin_prefetch((real *)job->array[k] + at + AHEAD + i, 1);
    }
}

INLINE phase load_phase(const sb_kernel_job *job, size_t at, bool carries)
{
    prefetch(job, at);
    if (job->saved) {
        save(job, 0, at);
        save(job, 3, at);
        if (carries)
            save(job, 6, at);
    }
    /* Loading anew, after this barrier, lets the compiler put off each load until its value is needed. */
    __asm__ volatile("" ::: "memory");
    phase s = {.x = load(job->array, at), .v = load(job->array + 3, at)};
    if (carries)
        s.a = load(job->array + 6, at);
    return s;
}

INLINE void store_phase(const sb_kernel_job *job, size_t at, bool carries, phase s)
{
    store(job->array, at, s.x);
    store(job->array + 3, at, s.v);
    if (carries)
        store(job->array + 6, at, s.a);
}

/* The job and the parameters are copied, so that the compiler knows that the stores leave them alone. */
#define KERNEL(name, body)                                     \
    static void name(const sb_kernel_job *shared)              \
    {                                                          \
        const sb_kernel_job job = *shared;                     \
        const real t = (real)job.t;                            \
        parameters p = load_parameters(job.force, job.first);  \
        for (size_t i = 0; i < job.count; i += BLOCK) {        \
            if (VARYING)                                       \
                p = load_parameters(job.force, job.first + i); \
            body;                                              \
        }                                                      \
    }

#define STEP_KERNEL(name)                                  \
    KERNEL(name##_kernel,                                  \
           store_phase(&job, i, name##_method.carried > 0, \
                       name##_step(load_phase(&job, i, name##_method.carried > 0), t, (real)job.h, &p)))
#define KERNEL_NAME(name) name##_kernel,

EXPLICIT_METHODS(STEP_KERNEL)
KERNEL(accelerate, store(job.array + 6, i, accel(&p, t, load(job.array, i), load(job.array + 3, i))))
KERNEL(accelerate_undamped, store(job.array + 6, i, undamped_accel(&p, t, load(job.array, i), load(job.array + 3, i))))

static sb_kernel *const step_kernels[] = {EXPLICIT_METHODS(KERNEL_NAME)};

const sb_kernel_set SYMBOL = {
    .isa = ISA,
    .precision = PRECISION,
    .math = FAST_MATH ? SB_MATH_FAST : SB_MATH_STRICT,
    .force = FORCE_KIND,
    .varying = VARYING,
    .block = BLOCK,
    .step = step_kernels,
    .accelerate = accelerate,
    .accelerate_undamped = accelerate_undamped,
};

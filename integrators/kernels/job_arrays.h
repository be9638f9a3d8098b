/* Moves one register of particles between a job's arrays and a kernel. */
#pragma once

#include "integrators/kernels/lanes.h"

/* Where each quantity's three arrays start among the job's. */
typedef enum quantity { POSITION = 0, VELOCITY = 3, ACCELERATION = 6 } quantity;

INLINE triple load(const sb_kernel_job *job, quantity which, size_t at)
{
    void *const *array = job->array + which;
    return (triple){simd_load((real *)array[0] + at), simd_load((real *)array[1] + at),
                    simd_load((real *)array[2] + at)};
}

INLINE void store(const sb_kernel_job *job, quantity which, size_t at, triple a)
{
    void *const *array = job->array + which;
    simd_store((real *)array[0] + at, a.x);
    simd_store((real *)array[1] + at, a.y);
    simd_store((real *)array[2] + at, a.z);
}

INLINE void store_state(const sb_kernel_job *job, size_t at, bool carries, triple x, triple v, triple a)
{
    store(job, POSITION, at, x);
    store(job, VELOCITY, at, v);
    if (carries)
        store(job, ACCELERATION, at, a);
}

INLINE void save_quantity(const sb_kernel_job *job, quantity which, size_t at)
{
    real *const to = (real *)job->saved + (size_t)which * SAVED_STRIDE + at;
    const triple old = load(job, which, at);
    simd_store(to, old.x);
    simd_store(to + SAVED_STRIDE, old.y);
    simd_store(to + SAVED_STRIDE + SAVED_STRIDE, old.z);
}

INLINE void save(const sb_kernel_job *job, size_t at, bool carries)
{
    save_quantity(job, POSITION, at);
    save_quantity(job, VELOCITY, at);
    if (carries)
        save_quantity(job, ACCELERATION, at);
}

INLINE void prefetch(const sb_kernel_job *job, size_t at)
{
    if (worth_prefetching(at, job->count)) {
        UNROLLED
        for (int k = 0; k < 6; k++)
            prefetch_after((real *)job->array[k] + at);
    }
}

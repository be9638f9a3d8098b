/* One SIMD register of reals, with the compiler's vector operators for arithmetic.
 * The build sets ISA_<name> and FAST_MATH. */
#pragma once

#include <stepbench/stepper.h>

#include "integrators/kernels/real.h"

#if defined(ISA_avx512)
#define ISA SB_ISA_AVX512
#define SIMD_BYTES 64
#elif defined(ISA_avx2)
#define ISA SB_ISA_AVX2
#define SIMD_BYTES 32
#elif defined(ISA_sse2)
#define ISA SB_ISA_SSE2
#define SIMD_BYTES 16
#elif defined(ISA_neon)
#define ISA SB_ISA_NEON
#define SIMD_BYTES 16
#else
#define ISA SB_ISA_SCALAR
#endif

#ifdef SIMD_BYTES
typedef real simd __attribute__((vector_size(SIMD_BYTES)));
enum { LANES = SIMD_BYTES / sizeof(real) };
#else
typedef real simd;
enum { LANES = 1 };
#endif

/* Subtracting zero changes no value, not even -0, so this compiles to a bare broadcast. */
INLINE simd simd_splat(real value)
{
    return value - (simd){0};
}

INLINE simd simd_load(const real *from)
{
#ifdef SIMD_BYTES
    typedef simd unaligned __attribute__((aligned(sizeof(real))));
    return *(const unaligned *)from;
#else
    return *from;
#endif
}

INLINE void simd_store(real *to, simd value)
{
#ifdef SIMD_BYTES
    typedef simd unaligned __attribute__((aligned(sizeof(real))));
    *(unaligned *)to = value;
#else
    *to = value;
#endif
}

/* For arrays too short to repay a call to memcpy. They are the same, or do not overlap. */
INLINE void copy_array(real *to, const real *from, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        simd_store(to + i, simd_load(from + i));
    for (; i < count; i++)
        to[i] = from[i];
}

/* Past the caches, the hardware's prefetcher falls behind on six streams. Narrow registers would ask for each line
 * many times over. */
enum { PREFETCH_DISTANCE = 512 / sizeof(real) };

INLINE bool worth_prefetching(size_t at, size_t count)
{
    return sizeof(simd) >= 32 && count >= 1 << 16 && at + PREFETCH_DISTANCE < count;
}

INLINE void prefetch_after(const real *element)
{
    __builtin_prefetch(element + PREFETCH_DISTANCE, 1);
}

/* Compiled once for each ISA, precision and math; the build names the SYMBOL to define. */
#include "bench/roofline/probes.h"

#include "integrators/internal/intrinsics.h"

/* Makes the compiler hold a value in a register, and forget what it knows about it. */
#if defined(__x86_64__)
#define OPAQUE(value) __asm__ volatile("" : "+x"(value))
#elif defined(__aarch64__)
#define OPAQUE(value) __asm__ volatile("" : "+w"(value))
#else
#define OPAQUE(value) __asm__ volatile("" : "+g"(value))
#endif

/* No operation waits for another, except that a fused one accumulates, as its instruction does. */
INLINE void compute_kind(probe_kind kind, uint64_t turns)
{
    simd a = simd_splat((real)1.2345678912345);
    simd b = simd_splat((real)0.7654321987654);
    simd sums[PROBE_WIDTH] = {0};
    for (uint64_t turn = 0; turn < turns; turn++) {
        UNROLLED
        for (int i = 0; i < PROBE_WIDTH; i++) {
            OPAQUE(a);
            OPAQUE(b);
            if (FAST_MATH && (kind == PROBE_MULTIPLY || kind == PROBE_MIXED)) {
                sums[i] += a * b;
                OPAQUE(sums[i]);
            } else if (kind != PROBE_ADD) {
                simd result = kind == PROBE_ROOT ? op_sqrt(a) : kind == PROBE_DIVIDE ? a / b : a * b;
                OPAQUE(result);
            }
            if (kind == PROBE_ADD || kind == PROBE_MIXED) {
                simd sum = a + b;
                OPAQUE(sum);
            }
        }
    }
}

static void compute(probe_kind kind, uint64_t turns)
{
    UNROLLED
    for (probe_kind constant = PROBE_ADD; constant < PROBE_STREAM; constant++)
        if (kind == constant)
            compute_kind(constant, turns);
}

INLINE void stream_arrays(real *block, size_t stride, size_t arrays, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i += LANES) {
        simd values[9];
        UNROLLED
        for (size_t k = 0; k < arrays; k++)
            values[k] = simd_load(block + k * stride + i);
        if (worth_prefetching(i - begin, end - begin)) {
            UNROLLED
            for (size_t k = 0; k < 6; k++)
                prefetch_after(block + k * stride + i);
        }
        UNROLLED
        for (size_t k = 0; k < arrays; k++) {
            OPAQUE(values[k]);
            simd_store(block + k * stride + i, values[k]);
        }
    }
}

static void stream(void *block, size_t stride, size_t arrays, size_t begin, size_t end)
{
    if (arrays == 9)
        stream_arrays(block, stride, 9, begin, end);
    else
        stream_arrays(block, stride, 6, begin, end);
}

const probe_code SYMBOL = {ISA, PRECISION, FAST_MATH ? SB_MATH_FAST : SB_MATH_STRICT, LANES, compute, stream};

/* What the compiler's vector operators lack. This is the only file that names instructions. It stands apart from
 * simd.h because <immintrin.h> takes longer to compile than twenty kernels. */
#pragma once

#include "integrators/internal/simd.h"

#if REAL_BITS == 32
#define TYPED(x86) x86##_ps
#define NEON(name) name##_f32
#else
#define TYPED(x86) x86##_pd
#define NEON(name) name##_f64
#endif

#if defined(ISA_avx512)
#include <immintrin.h>
#define X86(name) TYPED(_mm512_##name)
#elif defined(ISA_avx2)
#include <immintrin.h>
#define X86(name) TYPED(_mm256_##name)
#elif defined(ISA_sse2)
#include <emmintrin.h>
#define X86(name) TYPED(_mm_##name)
#elif defined(ISA_neon)
#include <arm_neon.h>
#endif

/* With a NaN, the ISAs' minimum and maximum give different answers: use them only where that cannot matter. */
INLINE simd simd_min(simd a, simd b)
{
#if defined(X86)
    return X86(min)(a, b);
#elif defined(ISA_neon)
    return NEON(vminq)(a, b);
#else
    return a < b ? a : b;
#endif
}

INLINE simd simd_max(simd a, simd b)
{
#if defined(X86)
    return X86(max)(a, b);
#elif defined(ISA_neon)
    return NEON(vmaxq)(a, b);
#else
    return a > b ? a : b;
#endif
}

/* max(|a|, size), or up to a millionth more, for a size that is not negative. A NaN is either passed over or kept for
 * good. */
INLINE simd simd_bound_abs(simd a, simd size)
{
#if defined(ISA_avx512) && defined(__OPTIMIZE__) /* GCC's unoptimised form of this trips -Wconversion */
    enum { LARGER_MAGNITUDE = 3, CLEAR_SIGN = 8 };
    return X86(range)(a, size, LARGER_MAGNITUDE | CLEAR_SIGN);
#elif defined(ISA_avx2)
    /* Sizes are ordered as their bits are, and more units take integers. An f64 gets the larger of each half. */
    return (simd)_mm256_max_epi32((__m256i)op_abs(a), (__m256i)size);
#else
    return simd_max(op_abs(a), size);
#endif
}

/* a - b, as a - 1 b. On AMD's CPUs the adders also take every minimum and maximum, while the multipliers are idle. */
INLINE simd simd_subtract_on_multipliers(simd a, simd b)
{
#if defined(ISA_avx512) || defined(ISA_avx2)
    simd one = simd_splat(1);
    __asm__("" : "+v"(one)); /* or the compiler would take the 1 out again */
    return X86(fnmadd)(one, b, a);
#else
    return a - b;
#endif
}

/* The order of the additions depends on the ISA. */
INLINE real simd_sum(simd a)
{
#ifdef ISA_avx512
    return X86(reduce_add)(a);
#else
    real lanes[LANES];
    simd_store(lanes, a);
    UNROLLED
    for (int lane = 1; lane < LANES; lane++)
        lanes[0] += lanes[lane];
    return lanes[0];
#endif
}

/* Bit i is set where a <= b in lane i. */
INLINE unsigned simd_at_most(simd a, simd b)
{
#if defined(ISA_avx512) && REAL_BITS == 32
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#elif defined(ISA_avx512)
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
#elif defined(X86)
    return (unsigned)X86(movemask)((simd)(a <= b));
#elif defined(ISA_neon)
    unsigned bits = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        bits |= (unsigned)(a[lane] <= b[lane]) << lane;
    return bits;
#else
    return a <= b;
#endif
}

/* The lanes whose flag is false. */
INLINE simd_mask simd_is_unset(const bool *flags)
{
#if defined(ISA_avx512) && REAL_BITS == 32
    return (simd_mask)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)flags)) == 0;
#elif defined(ISA_avx512)
    return (simd_mask)_mm512_cvtepu8_epi64(_mm_loadu_si64(flags)) == 0;
#elif defined(ISA_avx2) && REAL_BITS == 32
    return (simd_mask)_mm256_cvtepu8_epi32(_mm_loadu_si64(flags)) == 0;
#elif defined(ISA_avx2)
    return (simd_mask)_mm256_cvtepu8_epi64(_mm_loadu_si32(flags)) == 0;
#else
    real lanes[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = flags[lane];
    return simd_load(lanes) == 0;
#endif
}

#if defined(ISA_avx512) || defined(ISA_avx2)

/* GCC takes twice as many instructions for simd.h's forms of these. The bits are the same: where its operands are not
 * ordered, x86's minimum or maximum is the second. */
#if defined(ISA_avx512) && REAL_BITS == 32
#define CHOOSE_BY(a, relation, b, yes, no) _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, relation), no, yes)
#elif defined(ISA_avx512)
#define CHOOSE_BY(a, relation, b, yes, no) _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, relation), no, yes)
#else
#define CHOOSE_BY(a, relation, b, yes, no) X86(blendv)(no, yes, X86(cmp)(a, b, relation))
#endif

INLINE simd x86_if(simd condition, simd yes, simd no)
{
    return CHOOSE_BY(condition, _CMP_NEQ_UQ, simd_splat(0), yes, no);
}

INLINE simd x86_min(simd a, simd b)
{
    return CHOOSE_BY(a, _CMP_UNORD_Q, a, a, simd_min(a, b));
}

INLINE simd x86_max(simd a, simd b)
{
    return CHOOSE_BY(a, _CMP_UNORD_Q, a, a, simd_max(a, b));
}

#define op_if x86_if
#define op_min x86_min
#define op_max x86_max

#endif

/* Correctly rounded, on the divider. */
INLINE simd op_sqrt(simd a)
{
#if defined(X86)
    return X86(sqrt)(a);
#elif defined(ISA_neon)
    return NEON(vsqrtq)(a);
#else
    return LIBM(__builtin_sqrt)(a);
#endif
}

#ifdef ISA_avx512

/* The multipliers can take a root too, by refining the hardware's estimate y of 1/sqrt(s). With e = 1 - s y^2,
 *
 *     1/sqrt(s) = y (1 - e)^(-1/2) = y (1 + e/2 + 3 e^2/8 + 5 e^3/16 + ...).
 *
 * y has 14 good bits, so |e| <= 2^-13: the first term left out is below half an ulp after e/2 in f32, and after e^3
 * in f64. This returns value (1 - e)^(-1/2). */
INLINE simd refined(simd value, simd e)
{
#if REAL_BITS == 32
    return value + value * e * (real)0.5;
#else
    return value + value * e * (0.5 + e * (0.375 + e * 0.3125));
#endif
}

INLINE simd op_estimated_sqrt(simd s)
{
    const simd y = X86(rsqrt14)(simd_max(s, simd_splat(REAL_TRUE_MIN))); /* s = 0 must not give 0 * inf */
    const simd estimate = s * y;
    return refined(estimate, 1 - estimate * y);
}

/* Likewise a y^3 (1 - e)^(-3/2), since cubing a refined y would treble its rounding. The series is
 * 1 + 3 e/2 + 15 e^2/8 + 35 e^3/16 + 315 e^4/128. For |e| <= E, e^4 is within E^4/5 of 0.83 E^2 e^2, so the last term
 * moves into the third at a cost of under one ulp. */
INLINE simd op_over_root_cubed(simd a, simd s)
{
    s = simd_min(simd_splat(REAL_MAX), s); /* s = inf must not give inf * 0 */
    const simd y = X86(rsqrt14)(s);
    const simd e = 1 - s * (y * y);
#if REAL_BITS == 32
    const simd series = a + e * (a * (real)1.5);
#else
    const double third = 1.875 + 2.4609375 * 0.83 * 0x1p-26;
    const simd series = a + e * (a * 1.5 + e * (a * third + e * (a * 2.1875)));
#endif
    return series * y * (y * y);
}

#endif

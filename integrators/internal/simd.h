/* One SIMD register of reals, with the compiler's vector operators for arithmetic.
 * The build sets ISA_<name>. Where it does not, a register is one number. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "integrators/internal/real.h"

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

INLINE real simd_first(simd a)
{
#ifdef SIMD_BYTES
    return a[0];
#else
    return a;
#endif
}

/* What comparing two registers gives. */
typedef __typeof__((simd){0} < 0) simd_mask;

INLINE simd simd_choose(simd_mask condition, simd yes, simd no)
{
#ifdef SIMD_BYTES
    return (simd)((condition & (simd_mask)yes) | (~condition & (simd_mask)no));
#else
    return condition ? yes : no;
#endif
}

/* Unlike ==, this tells 0 from -0. */
INLINE bool is_identical(real a, real b)
{
    return __builtin_memcmp(&a, &b, sizeof a) == 0; /* NOLINT(bugprone-suspicious-memory-comparison) */
}

/* Applies a function of libm to each lane. Often they all have one argument, as in cos(omega*t). */
static __attribute__((noinline, unused)) simd simd_map(real (*function)(real), simd a)
{
    real lane[LANES];
    simd_store(lane, a);
    real argument = lane[0];
    real result = function(argument);
    for (int i = 0; i < LANES; i++) {
        if (__builtin_expect(!is_identical(lane[i], argument), false))
            result = function(argument = lane[i]);
        lane[i] = result;
    }
    return simd_load(lane);
}

static __attribute__((noinline, unused)) simd simd_map2(real (*function)(real, real), simd a, simd b)
{
    real lane[2][LANES];
    simd_store(lane[0], a);
    simd_store(lane[1], b);
    for (int i = 0; i < LANES; i++)
        lane[0][i] = function(lane[0][i], lane[1][i]);
    return simd_load(lane[0]);
}

/* The operations of formulas. The interpreter and the generated kernels both call these, and so give the same bits. */

INLINE simd op_abs(simd a)
{
#ifdef SIMD_BYTES
    return (simd)((simd_mask)a & ~(simd_mask)simd_splat(-(real)0));
#else
    return LIBM(__builtin_fabs)(a);
#endif
}

INLINE simd op_sign(simd a)
{
    return simd_choose(a > 0, simd_splat(1), simd_choose(a < 0, simd_splat(-1), a));
}

/* These two pass a NaN on, so that a formula cannot hide a blow-up. */
INLINE simd op_min(simd a, simd b)
{
    return simd_choose((a < b) | (a != a), a, b); /* NOLINT(misc-redundant-expression) */
}

INLINE simd op_max(simd a, simd b)
{
    return simd_choose((a > b) | (a != a), a, b); /* NOLINT(misc-redundant-expression) */
}

INLINE simd op_less(simd a, simd b)
{
    return simd_choose(a < b, simd_splat(1), simd_splat(0));
}

INLINE simd op_at_most(simd a, simd b)
{
    return simd_choose(a <= b, simd_splat(1), simd_splat(0));
}

INLINE simd op_if(simd condition, simd yes, simd no)
{
    return simd_choose(condition != 0, yes, no);
}

INLINE simd op_time_gap(simd a, simd b)
{
    return simd_choose(op_abs(a - b) < (real)(SAME_TIME_EPSILONS * REAL_EPSILON) * op_abs(a), simd_splat(0), a - b);
}

/* A step's length needs a power of its error, but only to 1%, and libm's pow would cost more than the step's
 * arithmetic. These two work on the bits of the number, and so round alike everywhere. */
#if defined(REAL_BITS) && REAL_BITS == 32
typedef unsigned real_bits;
enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127 };
#else
typedef unsigned long long real_bits;
enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };
#endif

typedef union simd_bits {
    simd number;
#ifdef SIMD_BYTES
    real_bits bits __attribute__((vector_size(SIMD_BYTES)));
#else
    real_bits bits;
#endif
} simd_bits;

/* Of |a|. It is finite for 0, and as large for a NaN as for infinity. Between 1 and 2 it is a parabola. A whole number
 * that is put into the mantissa of 2^MANTISSA_BITS is added to it. */
INLINE simd op_rough_log2(simd a)
{
    const real whole = (real)((real_bits)1 << MANTISSA_BITS);
    const simd_bits given = {op_abs(a)};
    const simd_bits exponent = {.bits = given.bits >> MANTISSA_BITS | (simd_bits){simd_splat(whole)}.bits};
    const simd_bits mantissa = {.bits = (given.bits & (((real_bits)1 << MANTISSA_BITS) - 1)) |
                                        (simd_bits){simd_splat(1)}.bits};
    const simd u = mantissa.number - 1;
    return (exponent.number - (whole + EXPONENT_BIAS)) + u * ((real)1.3466 - (real)0.3466 * u);
}

/* For |a| below EXPONENT_BIAS. Adding 1.5 * 2^MANTISSA_BITS rounds to a whole number, and leaves that in the low bits.
 */
INLINE simd op_rough_exp2(simd a)
{
    const real rounder = (real)((real_bits)3 << (MANTISSA_BITS - 1));
    const simd_bits rounded = {a + rounder};
    const simd u = a - (rounded.number - rounder);
    const simd_bits power = {.bits = (rounded.bits + EXPONENT_BIAS) << MANTISSA_BITS};
    return power.number * (1 + u * ((real)0.7071 + (real)0.2426 * u));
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

/* libm's functions on a whole register, for fast math. glibc has them for x86-64, good to 4 ulp, and -lm finds them.
 * With another C library each lane calls libm, as in strict math. Their names follow the x86-64 vector function ABI:
 * _ZGVeN8v_sin is sin for AVX-512 (e), without a mask (N), on 8 lanes, of one vector (v). */
#pragma once

#include "integrators/internal/simd.h"

#if defined(ISA_avx512) && REAL_BITS == 64
#define VECTOR_SYMBOL(arguments, name) "_ZGVeN8" arguments "_" #name
#elif defined(ISA_avx512)
#define VECTOR_SYMBOL(arguments, name) "_ZGVeN16" arguments "_" #name "f"
#elif defined(ISA_avx2) && REAL_BITS == 64
#define VECTOR_SYMBOL(arguments, name) "_ZGVdN4" arguments "_" #name
#elif defined(ISA_avx2)
#define VECTOR_SYMBOL(arguments, name) "_ZGVdN8" arguments "_" #name "f"
#endif

#define UNARY_IN_GLIBC(name) __attribute__((const)) simd vector_##name(simd) __asm__(VECTOR_SYMBOL("v", name));
#define BINARY_IN_GLIBC(name) __attribute__((const)) simd vector_##name(simd, simd) __asm__(VECTOR_SYMBOL("vv", name));
#define UNARY_BY_LANES(name)            \
    INLINE simd vector_##name(simd a)   \
    {                                   \
        return simd_map(LIBM(name), a); \
    }
#define BINARY_BY_LANES(name)                 \
    INLINE simd vector_##name(simd a, simd b) \
    {                                         \
        return simd_map2(LIBM(name), a, b);   \
    }

/* clang-format off */
#define SINCE_GLIBC_2_22(one, two) one(sin) one(cos) one(exp) one(log) two(pow)
#define SINCE_GLIBC_2_35(one, two) one(tan) one(asin) one(acos) one(atan) one(sinh) one(cosh) one(tanh) two(atan2) two(hypot)

#if defined(VECTOR_SYMBOL) && defined(__GLIBC__) && __GLIBC_MINOR__ >= 22
SINCE_GLIBC_2_22(UNARY_IN_GLIBC, BINARY_IN_GLIBC)
#else
SINCE_GLIBC_2_22(UNARY_BY_LANES, BINARY_BY_LANES)
#endif
#if defined(VECTOR_SYMBOL) && defined(__GLIBC__) && __GLIBC_MINOR__ >= 35
SINCE_GLIBC_2_35(UNARY_IN_GLIBC, BINARY_IN_GLIBC)
#else
SINCE_GLIBC_2_35(UNARY_BY_LANES, BINARY_BY_LANES)
#endif
/* clang-format on */

/* Adding 2^MANTISSA_BITS rounds a smaller size to a whole number, and a larger one is whole already. */
INLINE simd vector_floor(simd a)
{
    const simd whole = simd_splat((real)((real_bits)1 << MANTISSA_BITS));
    const simd shift = simd_choose(a < 0, -whole, whole);
    const simd rounded = (a + shift) - shift;
    return simd_choose(op_abs(a) < whole, rounded - op_less(a, rounded), a);
}

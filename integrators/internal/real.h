/* The working precision of a source that is compiled once for each: the build sets REAL_BITS to 64 or 32.
 * Where it does not, this is f64. */
#pragma once

#include <float.h>
#include <math.h>

#define INLINE static inline __attribute__((always_inline, unused))
#ifdef __clang__ /* which, given a count, unrolls a loop by it before it knows the loop's length */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif

/* Two times count as the same if they differ by less than this many epsilons of their size. At 60 Hz, step 222 starts
 * at 3.7, yet 222*(1/60) rounds to less than 3.7 does. dt, the product and the 3.7 each bring half an epsilon, and a
 * stage's t + h one more. */
enum { SAME_TIME_EPSILONS = 3 };

#if defined(REAL_BITS) && REAL_BITS == 32
typedef float real;
#define PRECISION SB_F32
#define REAL_EPSILON FLT_EPSILON
#define REAL_MAX FLT_MAX
#define REAL_TRUE_MIN FLT_TRUE_MIN
#define LIBM(name) name##f
#else
typedef double real;
#define PRECISION SB_F64
#define REAL_EPSILON DBL_EPSILON
#define REAL_MAX DBL_MAX
#define REAL_TRUE_MIN DBL_TRUE_MIN
#define LIBM(name) name
#endif

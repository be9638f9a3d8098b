/* The working precision of a source that is compiled once for each: the build sets REAL_BITS to 64 or 32. */
#pragma once

#include <float.h>
#include <math.h>

#include <stepbench/base.h>

#define INLINE static inline __attribute__((always_inline, unused))
#ifdef __clang__ /* which, given a count, unrolls a loop by it before it knows the loop's length */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif

#if REAL_BITS == 32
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

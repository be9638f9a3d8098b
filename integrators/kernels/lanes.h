/* The language that built-in forces are written in: one register of particles at a time.
 *
 * A force's file defines:
 *
 *   FORCE_KIND          its sb_force_kind
 *   LINEARLY_DAMPED     whether it has a term -c v
 *   undamped_force_at   the rest of it
 *
 * A force that takes a square root defines ROOT_OF too, and comes in three parts, so that a kernel can turn to other
 * particles while the slow one is under way (pieces.h):
 *
 *   ROOT_OF             x or v: which of the two it reads
 *   force_arm           the vector whose length it needs: ROOT_OF, less a constant if ARM_IS_OFFSET
 *   force_strength      the slow function of that length
 *   force_along         the acceleration, from those two
 *
 * The build sets VARYING where parameters may differ from particle to particle. */
#pragma once

#include "integrators/kernels/kernels.h"
#include "integrators/kernels/simd.h"

typedef struct triple {
    simd x, y, z;
} triple;

/* A parameter. A shared one stays scalar, so that the compiler moves all arithmetic on it out of the loop. */
#if VARYING
typedef simd coef;
#else
typedef real coef;
#endif

typedef struct parameters {
    coef gx, gy, gz, wx, wy, wz, c, k, f, omega, mu;
} parameters;

INLINE triple plus(triple a, triple b)
{
    return (triple){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE triple times(coef s, triple a)
{
    return (triple){s * a.x, s * a.y, s * a.z};
}

INLINE simd length_squared(triple a)
{
    return a.x * a.x + a.y * a.y + a.z * a.z;
}

#if VARYING

INLINE coef load_parameter(const sb_force *force, int index, size_t particle)
{
    const real *each = force->each[index];
    return each ? simd_load(each + particle) : simd_splat((real)force->value[index]);
}

/* Out of line, and reusing a result while the argument repeats: `function` may be a call into libm. */
static __attribute__((noinline, unused)) coef coef_map(real (*function)(real), coef argument)
{
    real lane[LANES];
    simd_store(lane, argument);
    real previous = lane[0];
    real result = function(previous);
    for (int i = 0; i < LANES; i++) {
        if (lane[i] != previous) {
            previous = lane[i];
            result = function(previous);
        }
        lane[i] = result;
    }
    return simd_load(lane);
}

#else

INLINE coef load_parameter(const sb_force *force, int index, size_t particle)
{
    (void)particle;
    return (real)force->value[index];
}

INLINE coef coef_map(real (*function)(real), coef argument)
{
    return function(argument);
}

#endif

/* The compiler drops the ones that the force does not read. */
INLINE parameters load_parameters(const sb_force *force, size_t particle)
{
    const bool driven = force->each[SB_F] || force->value[SB_F] != 0;
    return (parameters){
        .gx = load_parameter(force, SB_GX, particle),
        .gy = load_parameter(force, SB_GY, particle),
        .gz = load_parameter(force, SB_GZ, particle),
        .wx = load_parameter(force, SB_WX, particle),
        .wy = load_parameter(force, SB_WY, particle),
        .wz = load_parameter(force, SB_WZ, particle),
        .c = load_parameter(force, SB_C, particle),
        .k = load_parameter(force, SB_K, particle),
        .f = load_parameter(force, SB_F, particle),
        .omega = load_parameter(force, SB_OMEGA, particle) * (real)driven, /* cos 0 is the quickest cosine */
        .mu = load_parameter(force, SB_MU, particle),
    };
}

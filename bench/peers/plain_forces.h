/* The three forces as a C programmer writes them, for the peers in C. */
#pragma once

#include <math.h>

#include "bench/peers/peer.h"

#define INLINE static inline __attribute__((always_inline))

typedef struct vec3 {
    double x, y, z;
} vec3;

/* `kind` is a constant wherever this is inlined, so only one force is compiled into each loop. */
typedef struct plain_force {
    sb_force_kind kind;
    vec3 g, wind;
    double c, mu;
} plain_force;

INLINE plain_force plain_force_of(const sb_force *force, sb_force_kind kind)
{
    const double *p = force->value;
    return (plain_force){kind, {p[SB_GX], p[SB_GY], p[SB_GZ]}, {p[SB_WX], p[SB_WY], p[SB_WZ]}, p[SB_C], p[SB_MU]};
}

INLINE vec3 plus_scaled(vec3 a, double s, vec3 b)
{
    return (vec3){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}

INLINE double squared(vec3 a)
{
    return a.x * a.x + a.y * a.y + a.z * a.z;
}

INLINE vec3 plain_acceleration(const plain_force *force, vec3 x, vec3 v)
{
    if (force->kind == SB_FORCE_CENTRAL) {
        const double pull = -force->mu / (squared(x) * sqrt(squared(x)));
        return (vec3){pull * x.x, pull * x.y, pull * x.z};
    }
    const vec3 air = plus_scaled(v, -1, force->wind);
    return plus_scaled(force->g, force->kind == SB_FORCE_LINEAR_DRAG ? -force->c : -force->c * sqrt(squared(air)), air);
}

/* The language that explicit methods are written in.
 *
 * Each engine gives the words its own meaning, and then includes the methods. In a fused kernel a `vec` is a few SIMD
 * registers; in the staged engine it is three scratch arrays. An engine defines, before it includes this file:
 *
 *   real    a number in the working precision
 *   vec     a 3-vector for each particle
 *   field   the force */
#pragma once

#include "integrators/explicit.h"
#include "integrators/kernels/real.h"

/* `a` is the acceleration that a method with CARRIES_ACCELERATION hands to its next step. */
typedef struct phase {
    vec x, v, a;
} phase;

/* The share of its velocity that a particle keeps over a step h under linear damping c, as a function of h c. */
typedef real damping_rule(real hc);

INLINE vec add(vec a, vec b);
INLINE vec scaled(real s, vec a);
INLINE vec add_scaled(vec a, real s, vec b); /* a + s b */
INLINE vec accel(field f, real t, vec x, vec v);

/* For the game engines' rules, which split the force as b - c v. */
INLINE vec undamped_accel(field f, real t, vec x, vec v);              /* b */
INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v); /* rule(h c) v */

#define EXPLICIT_METHOD .step = sb_explicit_step, .precisions = SB_HAS_F64 | SB_HAS_F32
#define CARRIES_ACCELERATION .carried = 3, .start = sb_carry_acceleration

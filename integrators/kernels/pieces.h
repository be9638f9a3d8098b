/* The methods' language where a step is cut into pieces, at the force's square roots.
 *
 * A value belongs to piece k if k roots come before it, each waiting for the last. A survey runs the formula once, to
 * learn which values cross from one piece to a later one. To run a piece, a kernel runs the whole formula again:
 * crossing values of that piece are kept, and those of earlier pieces are fetched. All of this bookkeeping is
 * constant, so the compiler drops it, with every operation whose result goes unused. The piece's own arithmetic
 * remains. */
#pragma once

#include "integrators/kernels/force.h"

enum { MAX_VALUES = 64, SURVEY = -1 };

/* Has a bit for each value, in the order that the formula makes them. */
typedef uint64_t value_set;

/* One run of a formula. */
typedef struct pass {
    const parameters *p;
    int piece;
    bool cuts;                /* or else all is in piece 0 */
    value_set crossing;       /* from the survey */
    const triple *fetch_from; /* the crossing values, in order */
    triple *keep_in;
    bool moves_on;     /* what is fetched is kept again */
    int values, roots; /* met so far */
} pass;

typedef struct origin {
    int piece;
    value_set self;     /* empty for an input, which each piece loads anew */
    value_set crossing; /* among all that it is made from */
} origin;

typedef pass *field;

typedef struct vec {
    field in;
    triple value, arm; /* the second is force_arm of the first */
    origin from, arm_from;
} vec;

#include "integrators/methods/language.h"

INLINE origin used_in(int piece, origin a)
{
    return (origin){piece, 0, a.crossing | (a.piece < piece ? a.self : 0)};
}

INLINE origin joined(origin a, origin b)
{
    const int piece = a.piece > b.piece ? a.piece : b.piece;
    return (origin){piece, 0, used_in(piece, a).crossing | used_in(piece, b).crossing};
}

/* Numbers a new value, and keeps or fetches it if it crosses. A lone register is the x of a triple. */
INLINE origin hand_over(field in, origin made, triple *value, bool lone)
{
    made.self = (value_set)1 << in->values++ % MAX_VALUES;
    if (!(made.self & in->crossing) || made.piece > in->piece)
        return made;
    const int i = __builtin_popcountll(in->crossing & (made.self - 1));
    if (made.piece < in->piece)
        *value = (triple){in->fetch_from[i].x, in->fetch_from[i].y, in->fetch_from[i].z};
    if (made.piece == in->piece || in->moves_on) {
        in->keep_in[i].x = value->x;
        if (!lone) {
            in->keep_in[i].y = value->y;
            in->keep_in[i].z = value->z;
        }
    }
    return made;
}

INLINE vec traced(field in, triple value, origin from)
{
    return (vec){in, value, force_arm(in->p, value), from, from};
}

INLINE vec new_value(field in, triple value, origin made)
{
    made = hand_over(in, made, &value, false);
    return traced(in, value, made);
}

INLINE vec vec_of(field in, triple input)
{
    return traced(in, input, (origin){0});
}

INLINE vec add(vec a, vec b)
{
    return new_value(a.in, plus(a.value, b.value), joined(a.from, b.from));
}

/* Not a value of its own, so that it can fuse with the addition that follows. */
INLINE vec scaled(real s, vec a)
{
    return traced(a.in, times(s, a.value), a.from);
}

INLINE vec add_scaled(vec a, real s, vec b)
{
    vec sum = add(a, scaled(s, b));
    /* (v - w) + s b for (v + s b) - w: a stage's velocity is then often not needed at all. */
    if (FAST_MATH && ARM_IS_OFFSET && !a.from.self) {
        sum.arm = plus(a.arm, times(s, b.value));
        sum.arm_from = b.from;
    }
    return sum;
}

INLINE vec accel(field f, real t, vec x, vec v)
{
    (void)t, (void)x, (void)v;
    triple arm = ROOT_OF.arm;
    origin arm_from = ROOT_OF.arm_from;
    if (ARM_IS_OFFSET && arm_from.self)
        arm_from = hand_over(f, used_in(arm_from.piece, arm_from), &arm, false);

    triple strength = {.x = force_strength(f->p, arm, root_is_estimated(FORCE_KIND, f->roots++))};
    const origin strength_from = hand_over(f, used_in(arm_from.piece, arm_from), &strength, true);

    const int next = arm_from.piece + f->cuts;
    return new_value(f, force_along(f->p, arm, strength.x),
                     joined(used_in(next, arm_from), used_in(next, strength_from)));
}

_Static_assert(!LINEARLY_DAMPED, "the two words below have no term -c v to split off");

INLINE vec undamped_accel(field f, real t, vec x, vec v)
{
    return accel(f, t, x, v);
}

INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v)
{
    (void)f, (void)t, (void)h, (void)rule;
    return v;
}

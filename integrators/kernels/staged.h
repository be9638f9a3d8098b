/* The staged engine: the methods' language where a vec is three arrays, each operation is a loop that fills new ones
 * from an arena, and the force is evaluated over arrays. It rounds exactly as the strict fused kernels do. */
#pragma once

#include "integrators/engine.h"
#include "integrators/kernels/simd.h"

typedef struct staged_tile {
    const sb_step *step;
    size_t offset; /* of this tile within the step */
    size_t count;
    size_t stride;
    real *next; /* the arena's first free array */
} staged_tile;

typedef struct vec {
    real *axis[3];
    staged_tile *tile;
} vec;

typedef staged_tile *field;

#include "integrators/methods/language.h"

INLINE vec new_vec(staged_tile *on)
{
    real *const x = on->next;
    on->next += 3 * on->stride;
    return (vec){{x, x + on->stride, x + 2 * on->stride}, on};
}

/* The loops take bare arrays. A vec that goes through memory is read back wider than it was written, which makes the
 * CPU wait for every store before it. */
static __attribute__((noinline)) void add_scaled_array(real *restrict sum, const real *a, real s, const real *b,
                                                       size_t count)
{
    if (count == STAGED_TILE) { /* a length that the compiler knows needs no loop */
        for (size_t i = 0; i < STAGED_TILE; i++)
            sum[i] = a[i] + s * b[i];
        return;
    }
    for (size_t i = 0; i < count; i++)
        sum[i] = a[i] + s * b[i];
}

static __attribute__((noinline)) void scale_array(real *restrict product, real s, const real *a, size_t count)
{
    for (size_t i = 0; i < count; i++)
        product[i] = s * a[i];
}

INLINE vec force_arrays(field f, real t, vec x, vec v, bool undamped)
{
    const vec a = new_vec(f);
    const sb_particles at = {f->count, PRECISION, {x.axis[0], x.axis[1], x.axis[2]}, {v.axis[0], v.axis[1], v.axis[2]}};
    (undamped ? sb_accelerate_undamped : sb_accelerate)(f->step, (double)t, f->offset, &at,
                                                        (void *[]){a.axis[0], a.axis[1], a.axis[2]});
    return a;
}

static __attribute__((noinline)) vec damped_arrays(field f, real t, real h, damping_rule *rule, const vec *v)
{
    const vec kept = new_vec(f);
    real c = 0;
    real share = 1;
    for (size_t i = 0; i < f->count; i++) {
        const real own_c = (real)sb_linear_damping(f->step, (double)t, f->offset + i);
        if (own_c != c) {
            c = own_c;
            share = rule(h * c);
        }
        for (int axis = 0; axis < 3; axis++)
            kept.axis[axis][i] = share * v->axis[axis][i];
    }
    return kept;
}

INLINE vec add(vec a, vec b)
{
    return add_scaled(a, 1, b);
}

INLINE vec scaled(real s, vec a)
{
    const vec product = new_vec(a.tile);
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        scale_array(product.axis[axis], s, a.axis[axis], a.tile->count);
    return product;
}

INLINE vec add_scaled(vec a, real s, vec b)
{
    const vec sum = new_vec(a.tile);
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        add_scaled_array(sum.axis[axis], a.axis[axis], s, b.axis[axis], a.tile->count);
    return sum;
}

INLINE vec accel(field f, real t, vec x, vec v)
{
    return force_arrays(f, t, x, v, false);
}

INLINE vec undamped_accel(field f, real t, vec x, vec v)
{
    return force_arrays(f, t, x, v, true);
}

INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v)
{
    return damped_arrays(f, t, h, rule, &v);
}

#include "explicit_methods.h"

#define STAGED_METHOD(name)                                      \
    static phase name##_staged(phase s, real t, real h, field f) \
    {                                                            \
        return name##_step(s, t, h, f);                          \
    }
#define STAGED_NAME(name) name##_staged,

EXPLICIT_METHODS(STAGED_METHOD)

static vec view(void *const array[3], staged_tile *on)
{
    return (vec){{(real *)array[0] + on->offset, (real *)array[1] + on->offset, (real *)array[2] + on->offset}, on};
}

static void copy_vec(vec to, vec from)
{
    for (int axis = 0; axis < 3; axis++)
        copy_array(to.axis[axis], from.axis[axis], to.tile->count);
}

static void staged_step(const sb_step *step)
{
    static phase (*const methods[])(phase, real, real, field) = {EXPLICIT_METHODS(STAGED_NAME)};
    const sb_plan *plan = step->engine->plan;
    const bool carries = step->method->carried > 0;

    for (size_t offset = 0; offset < step->particles.count; offset += plan->staged_tile) {
        const size_t count = smaller(plan->staged_tile, step->particles.count - offset);
        staged_tile tile = {step, offset, count, array_stride(count, PRECISION), step->engine->arena};
        phase before = {.x = view(step->particles.x, &tile), .v = view(step->particles.v, &tile)};
        if (carries)
            before.a = view(step->carried, &tile);
        const phase after = methods[plan->explicit_index](before, (real)step->t, (real)step->h, &tile);
        copy_vec(before.x, after.x);
        copy_vec(before.v, after.v);
        if (carries)
            copy_vec(before.a, after.a);
    }
}

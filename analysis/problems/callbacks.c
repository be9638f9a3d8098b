/* The build names the precision, and the SYMBOL to define. */
#include "analysis/problems/callbacks.h"

#include "analysis/internal/setup.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/real.h"

#define X(axis) ((const real *)batch->at.x[axis])
#define V(axis) ((const real *)batch->at.v[axis])
#define A(axis) ((real *)batch->a[axis])

/* A parameter as the particles of a batch see it. */
typedef struct parameter {
    const real *each;
    real shared;
} parameter;

INLINE parameter parameter_of(const sb_force_batch *batch, int slot)
{
    const real *each = batch->force->each[slot];
    return (parameter){each ? each + batch->first : NULL, (real)batch->force->value[slot]};
}

INLINE real value_at(parameter p, size_t i)
{
    return p.each ? p.each[i] : p.shared;
}

static void skydiver(const sb_force_batch *batch)
{
    const parameter closed = parameter_of(batch, SB_C);
    const parameter open = parameter_of(batch, SLOT_C_OPEN);
    const parameter t_open = parameter_of(batch, SLOT_T_OPEN);
    const real t = (real)batch->t * (1 + SAME_TIME_EPSILONS * REAL_EPSILON);
    for (int axis = 0; axis < 3; axis++) {
        const parameter g = parameter_of(batch, SB_GX + axis);
        const parameter wind = parameter_of(batch, SB_WX + axis);
        for (size_t i = 0; i < batch->at.count; i++) {
            const real c = t >= value_at(t_open, i) ? value_at(open, i) : value_at(closed, i);
            A(axis)[i] = value_at(g, i) - c * (V(axis)[i] - value_at(wind, i));
        }
    }
}

static void pendulum(const sb_force_batch *batch)
{
    const parameter k = parameter_of(batch, SB_K);
    for (size_t i = 0; i < batch->at.count; i++) {
        A(0)[i] = -value_at(k, i) * LIBM(sin)(X(0)[i]);
        A(1)[i] = A(2)[i] = 0;
    }
}

static void cyclotron(const sb_force_batch *batch)
{
    const parameter bz = parameter_of(batch, SLOT_BZ);
    for (size_t i = 0; i < batch->at.count; i++) {
        A(0)[i] = value_at(bz, i) * V(1)[i];
        A(1)[i] = -value_at(bz, i) * V(0)[i];
        A(2)[i] = 0;
    }
}

INLINE real over_cube(real mass, real squared_distance)
{
    return mass / (squared_distance * LIBM(sqrt)(squared_distance));
}

/* In the frame that turns with them, the earth (mass 1 - mu) rests at x = -mu, and the moon (mass mu) at 1 - mu. */
static void arenstorf(const sb_force_batch *batch)
{
    const parameter moon_mass = parameter_of(batch, SB_MU);
    for (size_t i = 0; i < batch->at.count; i++) {
        const real mu = value_at(moon_mass, i);
        const real x = X(0)[i];
        const real y = X(1)[i];
        const real z = X(2)[i];
        const real from_earth = x + mu;
        const real from_moon = x - (1 - mu);
        const real earth = over_cube(1 - mu, from_earth * from_earth + y * y + z * z);
        const real moon = over_cube(mu, from_moon * from_moon + y * y + z * z);
        A(0)[i] = x + 2 * V(1)[i] - earth * from_earth - moon * from_moon;
        A(1)[i] = y - 2 * V(0)[i] - (earth + moon) * y;
        A(2)[i] = -(earth + moon) * z;
    }
}

/* Unit masses, and G = 1. */
static void n_body(const sb_force_batch *batch)
{
    for (size_t i = 0; i < batch->at.count; i++) {
        A(0)[i] = A(1)[i] = A(2)[i] = 0;
        for (size_t j = 0; j < i; j++) {
            const real apart[3] = {X(0)[j] - X(0)[i], X(1)[j] - X(1)[i], X(2)[j] - X(2)[i]};
            const real pull = over_cube(1, apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]);
            for (int axis = 0; axis < 3; axis++) {
                A(axis)[i] += pull * apart[axis];
                A(axis)[j] -= pull * apart[axis];
            }
        }
    }
}

const force_callbacks SYMBOL = {skydiver, pendulum, cyclotron, arenstorf, n_body};

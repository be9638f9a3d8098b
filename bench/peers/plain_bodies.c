#include "bench/peers/plain_bodies.h"

#include <math.h>
#include <string.h>

static void sum_over_pulling(plain_bodies *all)
{
    const int count = all->count;
    const double softening_squared = all->softening * all->softening;
    for (int i = 0; i < count; i++) {
        double ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int j = 0; j < count; j++) {
            const double dx = all->x[0][j] - all->x[0][i];
            const double dy = all->x[1][j] - all->x[1][i];
            const double dz = all->x[2][j] - all->x[2][i];
            const double squared = dx * dx + dy * dy + dz * dz + softening_squared;
            const double factor = all->mass[j] / (squared * sqrt(squared));
            ax += factor * dx;
            ay += factor * dy;
            az += factor * dz;
        }
        all->a[0][i] = ax;
        all->a[1][i] = ay;
        all->a[2][i] = az;
    }
}

static void sum_over_pulled(plain_bodies *all)
{
    const int count = all->count;
    const double softening_squared = all->softening * all->softening;
    memset(all->a, 0, sizeof all->a);
    for (int j = 0; j < count; j++) {
        const double x = all->x[0][j], y = all->x[1][j], z = all->x[2][j], mass = all->mass[j];
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const double dx = x - all->x[0][i];
            const double dy = y - all->x[1][i];
            const double dz = z - all->x[2][i];
            const double squared = dx * dx + dy * dy + dz * dz + softening_squared;
            const double factor = mass / (squared * sqrt(squared));
            all->a[0][i] += factor * dx;
            all->a[1][i] += factor * dy;
            all->a[2][i] += factor * dz;
        }
    }
}

static void add_scaled(double (*restrict to)[RACE_BODIES], double scale, double (*restrict from)[RACE_BODIES],
                       int count)
{
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < count; i++)
            to[axis][i] += scale * from[axis][i];
}

static void leapfrog(plain_bodies *all, void (*sum_pulls)(plain_bodies *), double dt, uint64_t steps)
{
    for (uint64_t step = 0; step < steps; step++) {
        add_scaled(all->x, dt / 2, all->v, all->count);
        sum_pulls(all);
        add_scaled(all->v, dt * all->gravitational_constant, all->a, all->count);
        add_scaled(all->x, dt / 2, all->v, all->count);
    }
}

void leapfrog_over_pulling(plain_bodies *all, double dt, uint64_t steps)
{
    leapfrog(all, sum_over_pulling, dt, steps);
}

void leapfrog_over_pulled(plain_bodies *all, double dt, uint64_t steps)
{
    leapfrog(all, sum_over_pulled, dt, steps);
}

/* The loop that a game programmer would write: textbook RK4 over an array of structs. */
#include <stdlib.h>

#include "bench/peers/plain_forces.h"

typedef struct body {
    vec3 x, v;
} body;

typedef struct world {
    sb_force force;
    size_t count;
    body bodies[];
} world;

INLINE vec3 weighted(vec3 k1, vec3 k2, vec3 k3, vec3 k4)
{
    return plus_scaled(plus_scaled(k1, 1, k4), 2, plus_scaled(k2, 1, k3));
}

INLINE void step_all(world *all, sb_force_kind kind, double h)
{
    const plain_force force = plain_force_of(&all->force, kind);
    for (size_t i = 0; i < all->count; i++) {
        const vec3 x = all->bodies[i].x;
        const vec3 v1 = all->bodies[i].v;
        const vec3 a1 = plain_acceleration(&force, x, v1);
        const vec3 v2 = plus_scaled(v1, h / 2, a1);
        const vec3 a2 = plain_acceleration(&force, plus_scaled(x, h / 2, v1), v2);
        const vec3 v3 = plus_scaled(v1, h / 2, a2);
        const vec3 a3 = plain_acceleration(&force, plus_scaled(x, h / 2, v2), v3);
        const vec3 v4 = plus_scaled(v1, h, a3);
        const vec3 a4 = plain_acceleration(&force, plus_scaled(x, h, v3), v4);
        all->bodies[i].x = plus_scaled(x, h / 6, weighted(v1, v2, v3, v4));
        all->bodies[i].v = plus_scaled(v1, h / 6, weighted(a1, a2, a3, a4));
    }
}

static void *create(const sb_force *force, size_t count)
{
    world *all = malloc(sizeof *all + count * sizeof(body));
    if (all) {
        all->force = *force;
        all->count = count;
    }
    return all;
}

static void load(void *self, const sb_particles *from)
{
    world *all = self;
    for (size_t i = 0; i < from->count; i++)
        all->bodies[i] = (body){{peer_array(from, 0)[i], peer_array(from, 1)[i], peer_array(from, 2)[i]},
                                {peer_array(from, 3)[i], peer_array(from, 4)[i], peer_array(from, 5)[i]}};
}

static void advance(void *self, double dt, uint64_t steps)
{
    world *all = self;
    for (uint64_t i = 0; i < steps; i++) {
        if (all->force.kind == SB_FORCE_LINEAR_DRAG)
            step_all(all, SB_FORCE_LINEAR_DRAG, dt);
        else if (all->force.kind == SB_FORCE_QUADRATIC_DRAG)
            step_all(all, SB_FORCE_QUADRATIC_DRAG, dt);
        else
            step_all(all, SB_FORCE_CENTRAL, dt);
    }
}

static void store(const void *self, const sb_particles *to)
{
    const world *all = self;
    for (size_t i = 0; i < to->count; i++) {
        const body *b = &all->bodies[i];
        const double values[] = {b->x.x, b->x.y, b->x.z, b->v.x, b->v.y, b->v.z};
        for (size_t k = 0; k < 6; k++)
            peer_array(to, k)[i] = values[k];
    }
}

const peer PEER(plain_loop) = {"plain AoS loop", PEER_PLAIN, create, load, advance, store, free};

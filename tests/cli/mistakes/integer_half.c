/* Velocity Verlet whose 1 / 2 is a division of integers, and so 0. */
#include <stepbench/plugin.h>

static void update(sb_body *body, sb_real t, sb_real dt)
{
    const int half = 1 / 2;
    const sb_vec3 a = sb_acceleration(body, t, body->x, body->v);
    body->x = sb_add_scaled(sb_add_scaled(body->x, dt, body->v), half * dt * dt, a);
    const sb_vec3 next = sb_acceleration(body, t + dt, body->x, sb_add_scaled(body->v, dt, a));
    body->v = sb_add_scaled(sb_add_scaled(body->v, dt / 2, a), dt / 2, next);
}

#define ORDER 2
#include "plugin_of.h"

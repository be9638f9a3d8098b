/* Velocity Verlet that keeps the last acceleration in one static variable, for all bodies and all runs. */
#include <stepbench/plugin.h>

static void update(sb_body *body, sb_real t, sb_real dt)
{
    static sb_vec3 a;
    const sb_vec3 middle = sb_add_scaled(body->v, dt / 2, a);
    body->x = sb_add_scaled(body->x, dt, middle);
    a = sb_acceleration(body, t + dt, body->x, sb_add_scaled(body->v, dt, a));
    body->v = sb_add_scaled(middle, dt / 2, a);
}

#define ORDER 2
#include "plugin_of.h"

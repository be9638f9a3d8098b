/* RK4 that gives all four stages the time at which the step starts. */
#include <stepbench/plugin.h>

static void update(sb_body *body, sb_real t, sb_real dt)
{
    const sb_real ahead[] = {0.5, 0.5, 1, 0}, weight[] = {1, 2, 2, 1};
    const sb_vec3 x0 = body->x, v0 = body->v;
    sb_vec3 x = x0, v = v0;
    for (int i = 0; i < 4; i++) {
        const sb_vec3 a = sb_acceleration(body, t, x, v);
        body->x = sb_add_scaled(body->x, weight[i] * dt / 6, v);
        body->v = sb_add_scaled(body->v, weight[i] * dt / 6, a);
        x = sb_add_scaled(x0, ahead[i] * dt, v);
        v = sb_add_scaled(v0, ahead[i] * dt, a);
    }
}

#define ORDER 4
#include "plugin_of.h"

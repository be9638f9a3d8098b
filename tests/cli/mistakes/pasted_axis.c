/* Semi-implicit Euler, with the line for z pasted from the line for y. */
#include <stepbench/plugin.h>

static void update(sb_body *body, sb_real t, sb_real dt)
{
    body->v = sb_add_scaled(body->v, dt, sb_acceleration(body, t, body->x, body->v));
    body->x.x += body->v.x * dt;
    body->x.y += body->v.y * dt;
    body->x.z += body->v.y * dt;
}

#define ORDER 1
#include "plugin_of.h"

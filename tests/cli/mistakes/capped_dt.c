/* Semi-implicit Euler that guards against a long frame by dropping the rest of it. */
#include <stepbench/plugin.h>

static void update(sb_body *body, sb_real t, sb_real dt)
{
    if (dt > 1.0 / 30)
        dt = 1.0 / 30;
    body->v = sb_add_scaled(body->v, dt, sb_acceleration(body, t, body->x, body->v));
    body->x = sb_add_scaled(body->x, dt, body->v);
}

#define ORDER 1
#include "plugin_of.h"

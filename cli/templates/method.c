/* A method of your own. Try it with:
 *
 *     stepbench check --thorough --plugin mine.c
 *     stepbench compare orbit --plugin mine.c --method my-method,rk4
 *
 * To step whole arrays, or to carry values from step to step, see the examples in examples/plugins. */
#include <stepbench/plugin.h>

/* Takes one particle from time t to t + dt. Paste your update here; this one is semi-implicit Euler. */
static void update(sb_body *body, sb_real t, sb_real dt)
{
    const sb_vec3 a = sb_acceleration(body, t, body->x, body->v);
    body->v = sb_add_scaled(body->v, dt, a);
    body->x = sb_add_scaled(body->x, dt, body->v);
}

static sb_status step(const sb_step *particles)
{
    return sb_each_body(particles, update);
}

static const sb_method method = {
    .name = "my-method",
    .summary = "my game's update",
    .order = 1, /* what `check` holds it to */
    .precisions = SB_HAS_REAL,
    .step = step,
};

const sb_plugin stepbench_plugin = {.abi = SB_PLUGIN_ABI, .methods = {&method}};

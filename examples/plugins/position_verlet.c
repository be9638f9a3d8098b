/* Position Verlet: a method that carries a value, the previous position, from step to step.
 *
 *     stepbench check --plugin examples/plugins/position_verlet.c
 */
#include <stepbench/plugin.h>

enum { PREVIOUS };

/* Runs before the first step, after an impact, and before a step that is cut short. It does not run merely because
 * frames are uneven, so this method fails `check --thorough`, as it would in a game with a variable step. */
static void look_back(sb_body *body, sb_real t, sb_real h)
{
    const sb_vec3 a = sb_acceleration(body, t, body->x, body->v);
    body->carried[PREVIOUS] = sb_add_scaled(sb_add_scaled(body->x, -h, body->v), h * h / 2, a);
}

/* x' = 2 x - previous + h^2 a. The method has no velocity of its own, but walls and drag need one. */
static void update(sb_body *body, sb_real t, sb_real h)
{
    const sb_vec3 a = sb_acceleration(body, t, body->x, body->v);
    const sb_vec3 moved = sb_add_scaled(sb_add_scaled(body->x, -1, body->carried[PREVIOUS]), h * h, a);
    const sb_vec3 none = {0, 0, 0};
    body->carried[PREVIOUS] = body->x;
    body->x = sb_add_scaled(body->x, 1, moved);
    body->v = sb_add_scaled(sb_add_scaled(none, 1 / h, moved), h / 2, a);
}

static sb_status start(const sb_step *particles)
{
    return sb_each_body(particles, look_back);
}

static sb_status step(const sb_step *particles)
{
    return sb_each_body(particles, update);
}

static const sb_method method = {
    .name = "position-verlet",
    .summary = "extrapolate from the last two positions",
    .order = 2,
    .precisions = SB_HAS_REAL,
    .carried = 3,
    .start = start,
    .step = step,
};

const sb_plugin stepbench_plugin = {.abi = SB_PLUGIN_ABI, .methods = {&method}};

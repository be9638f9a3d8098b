/* A force of your own, which becomes a problem of the same name. Try it with:
 *
 *     stepbench check --plugin mine.c
 *     stepbench converge my-force --plugin mine.c --set hardening=2 */
#include <stepbench/plugin.h>

enum { STIFFNESS, HARDENING };

/* Fills in the acceleration of each particle at time batch->t. This one is a spring that stiffens as it stretches. */
static void accelerate(const sb_force_batch *batch)
{
    const sb_vec3 none = {0, 0, 0};
    for (size_t i = 0; i < batch->at.count; i++) {
        const sb_real k = (sb_real)sb_force_parameter(batch->force, batch->at.precision, batch->first + i, STIFFNESS);
        const sb_real b = (sb_real)sb_force_parameter(batch->force, batch->at.precision, batch->first + i, HARDENING);
        const sb_vec3 x = sb_load(batch->at.x, i); /* the velocity is in batch->at.v */
        sb_store(batch->a, i, sb_add_scaled(none, -k - b * (x.x * x.x + x.y * x.y + x.z * x.z), x));
    }
}

/* Optional: with it, stepbench measures the error in energy too. */
static double potential(const double *parameters, const sb_state *state)
{
    const double stretch = state->x[0] * state->x[0] + state->x[1] * state->x[1] + state->x[2] * state->x[2];
    return parameters[STIFFNESS] * stretch / 2 + parameters[HARDENING] * stretch * stretch / 4;
}

static const sb_plugin_force force = {
    .name = "my-force",
    .summary = "a spring that stiffens",
    .parameters = {"stiffness", "hardening"},
    .force = {.value = {1, 0.5}, .accelerate = accelerate, .precisions = SB_HAS_REAL, .ignores_velocity = true},
    .start = {.x = {1, 0, 0}, .v = {0, 0.5, 0}},
    .t_end = 10,
    .potential = potential,
};

const sb_plugin stepbench_plugin = {.abi = SB_PLUGIN_ABI, .forces = {&force}};

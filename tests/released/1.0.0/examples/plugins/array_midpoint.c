/* The midpoint rule over whole arrays. It asks for the force once per array, so it is quick, and it works under a
 * coupled force too.
 *
 *     stepbench check drag figure-eight --plugin examples/plugins/array_midpoint.c
 */
#include <stepbench/plugin.h>

static void add_scaled(void *const sum[3], void *const a[3], sb_real s, void *const b[3], size_t count)
{
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < count; i++)
            ((sb_real *)sum[axis])[i] = ((sb_real *)a[axis])[i] + s * ((sb_real *)b[axis])[i];
}

static sb_status step(const sb_step *work)
{
    const sb_particles *now = &work->particles;
    const sb_real h = (sb_real)work->h;
    void *const *s = work->scratch;
    const sb_particles middle = {now->count, now->precision, {s[0], s[1], s[2]}, {s[3], s[4], s[5]}};
    void *const *a = s + 6;

    work->accelerate(work, work->t, 0, now, a);
    add_scaled(middle.x, now->x, h / 2, now->v, now->count);
    add_scaled(middle.v, now->v, h / 2, a, now->count);
    work->accelerate(work, work->t + work->h / 2, 0, &middle, a);
    add_scaled(now->x, now->x, h, middle.v, now->count);
    add_scaled(now->v, now->v, h, a, now->count);
    return SB_OK;
}

static const sb_method method = {
    .name = "array-midpoint",
    .summary = "the midpoint rule, over arrays",
    .order = 2,
    .evaluations = 2,
    .precisions = SB_HAS_REAL,
    .scratch = 9,
    .step = step,
};

const sb_plugin stepbench_plugin = {.abi = SB_PLUGIN_ABI, .methods = {&method}};

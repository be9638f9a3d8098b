/* The plug-in that scripts/gate-trial times against itself: semi-implicit Euler, a particle at a time.
 *
 * With -DSLOWER=1 it also steps copies of a tenth of its particles, with the same instructions, and throws them away.
 * That is 10% more work on any CPU. With -DSHIFT=N, N bytes of unrelated code come first, as after a change elsewhere
 * in the file. */
#include <string.h>

#include <stepbench/plugin.h>

#ifndef SLOWER
#define SLOWER 0
#endif

#ifdef SHIFT
#define TEXT_OF(number) #number
#define SKIP(bytes) ".text\n.skip " TEXT_OF(bytes) "\n"
__asm__(SKIP(SHIFT));
#endif

/* The compiler cannot see its value, so both builds get the same code. */
static const volatile size_t slower = SLOWER;

static void update(sb_body *body, sb_real t, sb_real dt)
{
    body->v = sb_add_scaled(body->v, dt, sb_acceleration(body, t, body->x, body->v));
    body->x = sb_add_scaled(body->x, dt, body->v);
}

__attribute__((noinline)) static sb_status step_all(const sb_step *particles)
{
    return sb_each_body(particles, update);
}

static sb_status step(const sb_step *particles)
{
    sb_step copies = *particles;
    copies.particles.count = slower * (particles->particles.count + 5) / 10;
    for (int axis = 0; axis < 3; axis++) {
        const size_t bytes = copies.particles.count * sizeof(sb_real);
        copies.particles.x[axis] = memcpy(particles->scratch[axis], particles->particles.x[axis], bytes);
        copies.particles.v[axis] = memcpy(particles->scratch[3 + axis], particles->particles.v[axis], bytes);
    }
    const sb_status status = step_all(&copies);
    return status == SB_OK ? step_all(particles) : status;
}

static const sb_method method = {.name = "trial", .order = 1, .scratch = 6, .step = step};

const sb_plugin stepbench_plugin = {.abi = SB_PLUGIN_ABI, .methods = {&method}};

/* Your own methods and forces, for `stepbench --plugin`. Start from `stepbench new method` or `stepbench new force`.
 *
 * A plug-in links nothing: all that it needs is inline, or comes through its arguments. What it describes must last as
 * long as the program. */
#ifndef STEPBENCH_PLUGIN_H
#define STEPBENCH_PLUGIN_H

#include "force.h"
#include "method.h"

#define SB_PLUGIN_ABI 1

/* stepbench compiles a source file twice, the second time with SB_PLUGIN_F32, so code in sb_real serves both
 * precisions. */
#ifdef SB_PLUGIN_F32
typedef float sb_real;
#define SB_HAS_REAL SB_HAS_F32
#else
typedef double sb_real;
#define SB_HAS_REAL SB_HAS_F64
#endif

typedef struct sb_vec3 {
    sb_real x, y, z;
} sb_vec3;

/* a + s b */
static inline sb_vec3 sb_add_scaled(sb_vec3 a, sb_real s, sb_vec3 b)
{
    const sb_vec3 sum = {a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
    return sum;
}

/* Element i of three arrays of sb_real, such as a step's `particles.x` or `carried`. */
static inline sb_vec3 sb_load(void *const array[3], size_t i)
{
    const sb_vec3 value = {((sb_real *)array[0])[i], ((sb_real *)array[1])[i], ((sb_real *)array[2])[i]};
    return value;
}

static inline void sb_store(void *const array[3], size_t i, sb_vec3 value)
{
    ((sb_real *)array[0])[i] = value.x;
    ((sb_real *)array[1])[i] = value.y;
    ((sb_real *)array[2])[i] = value.z;
}

/* The force that a step is taken under, for a kernel that computes it in place of calling `accelerate`. Its `kind` says
 * which force it is, and sb_force_parameter gives a parameter, for which element i is particle `step->first + i`.
 * Release 1.0.0 cannot run a plug-in that calls this. */
static inline const sb_force *sb_step_force(const sb_step *step)
{
    return *(const sb_force *const *)(const void *)step->engine;
}

/* One particle, for a method that is written one particle at a time. */
typedef struct sb_body {
    sb_vec3 x, v;
    sb_vec3 carried[SB_MAX_CARRIED / 3]; /* kept between steps: set the method's `carried` to 3 for each one used */
    const sb_step *step;
    size_t index; /* within the step */
} sb_body;

/* The acceleration that the body would have at time t, position x and velocity v. */
static inline sb_vec3 sb_acceleration(const sb_body *body, sb_real t, sb_vec3 x, sb_vec3 v)
{
    sb_vec3 a = {0, 0, 0};
    const sb_particles at = {1, body->step->particles.precision, {&x.x, &x.y, &x.z}, {&v.x, &v.y, &v.z}};
    void *const result[3] = {&a.x, &a.y, &a.z};
    body->step->accelerate(body->step, (double)t, body->index, &at, result);
    return a;
}

/* Calls `update` on each particle of a step. Returns SB_UNSUPPORTED under a coupled force, whose particles cannot be
 * stepped one at a time. */
static inline sb_status sb_each_body(const sb_step *step, void (*update)(sb_body *body, sb_real t, sb_real h))
{
    const size_t vectors = (size_t)step->method->carried / 3;
    if (step->coupled)
        return SB_UNSUPPORTED;
    for (size_t i = 0; i < step->particles.count; i++) {
        sb_body body;
        body.x = sb_load(step->particles.x, i);
        body.v = sb_load(step->particles.v, i);
        body.step = step;
        body.index = i;
        for (size_t k = 0; k < vectors; k++)
            body.carried[k] = sb_load(step->carried + 3 * k, i);
        update(&body, (sb_real)step->t, (sb_real)step->h);
        sb_store(step->particles.x, i, body.x);
        sb_store(step->particles.v, i, body.v);
        for (size_t k = 0; k < vectors; k++)
            sb_store(step->carried + 3 * k, i, body.carried[k]);
    }
    return SB_OK;
}

/* A force, and with it a problem of the same name. Its reference comes from GSL, so it must offer SB_HAS_F64. */
typedef struct sb_plugin_force {
    const char *name;
    const char *summary;                       /* one line; may be NULL */
    const char *parameters[SB_MAX_PARAMETERS]; /* the names, for --set, of force.value[0], [1], ... */
    sb_force force;                            /* with the parameters' defaults; `kind` is ignored */
    sb_state start;
    double t_end; /* 0 for 10 */
    /* Optional: one particle's potential energy per unit mass. Not used under a coupled force. */
    double (*potential)(const double *parameters, const sb_state *state);

    void *reserved[4]; /* anything but zero is refused */
} sb_plugin_force;

enum { SB_MAX_PLUGIN_ENTRIES = 32 };

/* The lists end at the first NULL. */
typedef struct sb_plugin {
    int abi; /* SB_PLUGIN_ABI */
    const sb_method *methods[SB_MAX_PLUGIN_ENTRIES];
    const sb_plugin_force *forces[SB_MAX_PLUGIN_ENTRIES];
} sb_plugin;

/* The one symbol that a plug-in defines. */
SB_API const sb_plugin stepbench_plugin;

#endif

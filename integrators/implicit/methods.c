#include <stdlib.h>

#include "integrators/implicit/implicit.h"

/* The Jacobian is dense: beyond this, its memory and its factoring are out of reach. */
enum { MAX_COUPLED = 2000 };

static void *create(const sb_method *method, size_t coupled_count)
{
    (void)method;
    const size_t size = 3 * coupled_count;
    return coupled_count > MAX_COUPLED ? NULL : calloc(size * (NEWTON_VECTORS + size + 1), sizeof(double));
}

static sb_status step(const sb_step *step)
{
    const implicit_rule rule = *(const implicit_rule *)step->method->user;
    return step->particles.precision == SB_F64 ? sb_implicit_step_f64(step, rule) : sb_implicit_step_f32(step, rule);
}

#define IMPLICIT_METHOD(rule)                                                               \
    .step = step, .create = create, .destroy = free, .precisions = SB_HAS_F64 | SB_HAS_F32, \
    .user = &(const implicit_rule){rule}, .source = "Hairer and Wanner, Solving Ordinary Differential Equations II"

const sb_method sb_backward_euler_method = {
    IMPLICIT_METHOD(BACKWARD_EULER),
    .name = "backward-euler",
    .summary = "follow the slopes at the end of the step",
    .update = "x' = x + h*v'\n"
              "v' = v + h*f(t + h, x', v'), solved by Newton's method",
    .advice = "For stiff springs and cloth, where calm matters more than accuracy: it never blows up, and it drains "
              "energy from everything.",
    .order = 1,
    .flags = SB_METHOD_IMPLICIT,
};

const sb_method sb_implicit_trapezoid_method = {
    IMPLICIT_METHOD(IMPLICIT_TRAPEZOID),
    .name = "implicit-trapezoid",
    .summary = "the mean of the slopes at both ends, solved for",
    .update = "x' = x + h*(v + v')/2\n"
              "v' = v + h*(f(t, x, v) + f(t + h, x', v'))/2, solved by Newton's method",
    .advice = "For stiff forces that should keep their energy; what it cannot resolve rings on undamped. It is not "
              "trapezoid, which averages only the velocity, nor heun, which guesses the end by an Euler step.",
    .order = 2,
    .flags = SB_METHOD_IMPLICIT | SB_METHOD_REVERSIBLE,
};

const sb_method sb_implicit_midpoint_method = {
    IMPLICIT_METHOD(IMPLICIT_MIDPOINT),
    .name = "implicit-midpoint",
    .summary = "the slopes at the middle of the step, solved for",
    .update = "x' = x + h*(v + v')/2\n"
              "v' = v + h*f(t + h/2, (x + x')/2, (v + v')/2), solved by Newton's method",
    .advice = "For stiff or magnetic forces over long runs: stable at any step, symplectic, and second order whatever "
              "the force depends on.",
    .order = 2,
    .flags = SB_METHOD_IMPLICIT | SB_METHOD_SYMPLECTIC | SB_METHOD_REVERSIBLE,
};

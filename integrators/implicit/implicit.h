/* The implicit methods. Each solves u = b + alpha f(tau, p + alpha u, u) for a velocity u. */
#pragma once

#include <stepbench/method.h>

extern const sb_method sb_backward_euler_method;
extern const sb_method sb_implicit_trapezoid_method;
extern const sb_method sb_implicit_midpoint_method;

typedef enum implicit_rule { BACKWARD_EULER, IMPLICIT_TRAPEZOID, IMPLICIT_MIDPOINT } implicit_rule;

/* A workspace holds this many vectors of 3 n reals for a group of n, then a square matrix, then its pivots. */
enum { NEWTON_VECTORS = 11 };

sb_status sb_implicit_step_f64(const sb_step *step, implicit_rule rule);
sb_status sb_implicit_step_f32(const sb_step *step, implicit_rule rule);

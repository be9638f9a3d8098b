/* The pendulum x'' = -k sin x, in Jacobi's elliptic functions of u = u0 + sqrt(k) t and the parameter m:
 *
 *     sin(x/2) = sqrt(m) sn u,     cos(x/2) = dn u,     x' = 2 sqrt(k m) cn u.
 *
 * Near the top the period hangs on 1 - m, which a rounded m has lost. GSL's sn, cn and dn take only m, and its F loses
 * half the digits near a turning point, so these come from the arithmetic-geometric mean and from Carlson's R_F. */
#include <float.h>

#include <gsl/gsl_sf_ellint.h>

#include "analysis/internal/closed_form.h"

typedef struct elliptic {
    double sn, cn;
} elliptic;

/* By Landen's descending transformation. */
static elliptic jacobi(double u, double modulus, double complement)
{
    enum { MAX_LEVELS = 16 };
    if (complement == 0)
        return (elliptic){tanh(u), 1 / cosh(u)};
    double a[MAX_LEVELS] = {1};
    double b[MAX_LEVELS] = {complement};
    double c[MAX_LEVELS] = {modulus};
    int n = 0;
    for (; n + 1 < MAX_LEVELS && c[n] > DBL_EPSILON * a[n]; n++) {
        a[n + 1] = (a[n] + b[n]) / 2;
        b[n + 1] = sqrt(a[n] * b[n]);
        c[n + 1] = c[n] * c[n] / (4 * a[n + 1]);
    }
    double angle = ldexp(a[n] * u, n);
    for (; n > 0; n--)
        angle = (angle + atan2(c[n] * sin(angle), hypot(a[n] * cos(angle), b[n] * sin(angle)))) / 2;
    return (elliptic){sin(angle), cos(angle)};
}

static bool begin(exact_path *path)
{
    const double *p = path->particle->value;
    if (!(p[SB_K] > 0) || has_walls(path->particle))
        return false;
    const double signed_depth = cos(p[SLOT_X] / 2);
    const double depth = fabs(signed_depth);
    const double height = copysign(1, signed_depth) * sin(p[SLOT_X] / 2);
    const double speed = fabs(p[SLOT_VX]) / (2 * sqrt(p[SB_K]));
    if (!(speed <= depth))
        return false;
    const double modulus = hypot(height, speed);
    path->swing.modulus = modulus;
    path->swing.complement = sqrt((depth - speed) * (depth + speed));
    path->swing.centre = 2 * PI * round((p[SLOT_X] - 2 * atan2(height, depth)) / (2 * PI));
    path->swing.phase = 0;
    if (modulus > 0)
        path->swing.phase =
            height / modulus * gsl_sf_ellint_RF(pow(speed / modulus, 2), depth * depth, 1, GSL_PREC_DOUBLE);
    return true;
}

static sb_status at(exact_path *path, double t, sb_state *state)
{
    *state = start_of(path->particle);
    if (t == 0)
        return SB_OK;
    /* A swing that starts backward is a forward one in reversed time. */
    const double rate = copysign(sqrt(path->particle->value[SB_K]), state->v[0]);
    const double modulus = path->swing.modulus;
    const elliptic f = jacobi(path->swing.phase + rate * t, modulus, path->swing.complement);
    state->x[0] = path->swing.centre + 2 * atan2(modulus * f.sn, hypot(f.cn, path->swing.complement * f.sn));
    state->v[0] = 2 * rate * modulus * f.cn + 0.0;
    state->x[1] += t * state->v[1];
    state->x[2] += t * state->v[2];
    return SB_OK;
}

const closed_form sb_pendulum_form = {begin, at};

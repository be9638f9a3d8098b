/* The pendulum x'' = -k sin x, in Jacobi's elliptic functions of u = u0 + sqrt(k) t and the parameter m:
 *
 *     sin(x/2) = sqrt(m) sn u,     cos(x/2) = dn u,     x' = 2 sqrt(k m) cn u. */
#include <gsl/gsl_sf_ellint.h>
#include <gsl/gsl_sf_elljac.h>

#include "analysis/exact/path.h"

/* Nearer the top than this, rounding m would change the period by more than the round-off of a run. */
static const double LARGEST_PARAMETER = 0.999;

static bool begin(exact_path *path)
{
    const double *p = path->particle->value;
    if (!(p[SB_K] > 0) || has_walls(path->particle))
        return false;
    const double angle = remainder(p[SLOT_X], 2 * PI);
    const double height = sin(angle / 2);
    const double pace = p[SLOT_VX] / (2 * sqrt(p[SB_K]));
    const double m = height * height + pace * pace;
    if (!(m <= LARGEST_PARAMETER))
        return false;
    path->swing.parameter = m;
    path->swing.phase = gsl_sf_ellint_F(atan2(height, pace), sqrt(m), GSL_PREC_DOUBLE);
    path->swing.centre = p[SLOT_X] - angle;
    return true;
}

static sb_status at(exact_path *path, double t, sb_state *state)
{
    const double rate = sqrt(path->particle->value[SB_K]);
    const double modulus = sqrt(path->swing.parameter);
    *state = start_of(path->particle);
    if (t == 0)
        return SB_OK;
    double sn;
    double cn;
    double dn;
    gsl_sf_elljac_e(path->swing.phase + rate * t, path->swing.parameter, &sn, &cn, &dn);
    state->x[0] = path->swing.centre + 2 * atan2(modulus * sn, dn);
    state->v[0] = 2 * rate * modulus * cn;
    state->x[1] += t * state->v[1];
    state->x[2] += t * state->v[2];
    return SB_OK;
}

const closed_form sb_pendulum_form = {begin, at};

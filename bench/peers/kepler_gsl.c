/* Kepler orbits under GSL's rk8pd. One driver serves them all. */
#include <math.h>

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include "bench/peers/kepler.h"

static int slopes(double t, const double y[], double slope[], void *unused)
{
    (void)t, (void)unused;
    const double squared = y[0] * y[0] + y[1] * y[1];
    const double pull = -1 / (squared * sqrt(squared));
    slope[0] = y[2];
    slope[1] = y[3];
    slope[2] = pull * y[0];
    slope[3] = pull * y[1];
    return GSL_SUCCESS;
}

static void solve(plane_state *states, size_t count, double t_end, double tolerance)
{
    const gsl_odeiv2_system system = {slopes, NULL, 4, NULL};
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, KEPLER_FIRST_STEP, tolerance, tolerance);
    for (size_t i = 0; i < count; i++) {
        double t = 0;
        gsl_odeiv2_driver_reset_hstart(driver, KEPLER_FIRST_STEP);
        gsl_odeiv2_driver_apply(driver, &t, t_end, states[i].value);
    }
    gsl_odeiv2_driver_free(driver);
}

const kepler_peer PEER(kepler_rk8pd) = {"GSL rk8pd", PEER_GSL, solve};

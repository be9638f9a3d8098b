/* Where a method is stable, in the plane of z = h lambda. */
#include "analysis/internal/stability_function.h"
#include "analysis/internal/step_matrix.h"
#include "integrators/internal/kernels.h"
#include "playground/engine/export.h"

bool EXPORT(method_is_runge_kutta)(const sb_method *method)
{
    return tableau_of(sb_rule_of(method)) != NULL;
}

static bool growth_is_bounded(const tableau *butcher, double complex z)
{
    stability_function *r;
    const bool bounded = sb_stability_function_create(butcher, &r) == SB_OK && sb_growth_at(r, z) <= 1 + 1e-12;
    free(r);
    return bounded;
}

/* Any other method has no R(z), and is run on the spring whose eigenvalues are lambda and its conjugate. On the real
 * axis it is run on drag alone. For a Runge-Kutta method that would give the same region. */
bool EXPORT(method_is_stable)(const sb_method *method, double h, double real, double imaginary)
{
    const tableau *butcher = tableau_of(sb_rule_of(method));
    if (butcher)
        return growth_is_bounded(butcher, real + imaginary * (double complex)I);
    const double rate = hypot(real, imaginary) / h;
    const double k = imaginary == 0 ? 0 : rate * rate, c = (imaginary == 0 ? -1 : -2) * real / h;
    stability_probe probe;
    const bool bounded = sb_begin_probe(method, k, c, c, &probe) == SB_OK && !sb_powers_grow(&probe, h, rate);
    sb_end_probe(&probe);
    return bounded;
}

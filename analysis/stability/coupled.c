/* Where the equations do not separate, as with a damper on one mass of two, a method that treats x and v differently
 * mixes the modes. So its step's matrix is taken on the whole linear system. The true motion decays, which makes the
 * limit a plain crossing of the radius through 1. */
#include <complex.h>

#include <gsl/gsl_eigen.h>

#include "analysis/internal/stability.h"

struct coupled_probe {
    sb_formula *force;
    sb_stepper *stepper;
    size_t own, size; /* the state's numbers, and those with the carried ones */
    double state[MAX_UNSEPARATED];
    gsl_eigen_nonsymm_workspace *eigen;
    double *matrix;
    double complex *values;
};

sb_status sb_coupled_probe_create(const sb_method *method, const linear_modes *modes, coupled_probe **probe)
{
    const state_shape shape = {(int)modes->coupled_positions, (int)modes->coupled_positions};
    coupled_probe *made = *probe = calloc(1, sizeof *made);
    if (!made)
        return SB_NO_MEMORY;
    made->own = state_size(shape);
    made->size = arrays_stepped(method, shape);
    made->eigen = gsl_eigen_nonsymm_alloc(made->size);
    made->matrix = calloc(made->size * made->size + 1, sizeof *made->matrix);
    made->values = calloc(made->size + 1, sizeof *made->values);
    sb_status status = made->eigen && made->matrix && made->values
                           ? sb_linear_force(shape, modes->jacobian, &made->force)
                           : SB_NO_MEMORY;
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.force = (sb_force){.kind = SB_FORCE_FORMULA, .formula = made->force};
    if (status == SB_OK) {
        gsl_eigen_nonsymm_params(0, 1, made->eigen); /* balance: x and v have different units */
        status = create_stepper(&def, &(state_arrays){shape, 1, SB_F64, made->state, 1}, &made->stepper);
    }
    if (status != SB_OK) {
        sb_coupled_probe_destroy(made);
        *probe = NULL;
    }
    return status;
}

void sb_coupled_probe_destroy(coupled_probe *probe)
{
    if (!probe)
        return;
    if (probe->eigen)
        gsl_eigen_nonsymm_free(probe->eigen);
    sb_stepper_destroy(probe->stepper);
    sb_formula_destroy(probe->force);
    free(probe->matrix);
    free(probe->values);
    free(probe);
}

static double *entry(coupled_probe *probe, size_t i)
{
    return i < probe->own ? &probe->state[i] : sb_stepper_carried(probe->stepper, (int)(i - probe->own));
}

/* One step from rest, with entry `nudged` raised by 1 unless it is past the end. A step at rest comes first, so that
 * the method has made its carried values. */
static bool step_from(coupled_probe *probe, double h, size_t nudged)
{
    memset(probe->state, 0, sizeof probe->state);
    sb_stepper_restart(probe->stepper);
    const bool started = sb_stepper_step(probe->stepper, 0, h) == SB_OK;
    if (nudged < probe->size)
        *entry(probe, nudged) += 1;
    return started && sb_stepper_step(probe->stepper, 0, h) == SB_OK;
}

static bool fill_matrix(coupled_probe *probe, double h)
{
    const size_t n = probe->size;
    bool filled = true;
    for (size_t column = 0; column < n && filled; column++) {
        filled = step_from(probe, h, column);
        for (size_t row = 0; row < n; row++)
            probe->matrix[row * n + column] = *entry(probe, row);
    }
    filled = filled && step_from(probe, h, n);
    for (size_t i = 0; i < n * n && filled; i++) {
        probe->matrix[i] -= *entry(probe, i / n);
        filled = fabs(probe->matrix[i]) < 1e100;
    }
    return filled;
}

spectrum sb_coupled_spectrum_at(coupled_probe *probe, spring_mode mode, double h)
{
    spectrum result = {.radius = HUGE_VAL, .amplitude_error = NAN, .phase_error = NAN};
    gsl_matrix_view matrix = gsl_matrix_view_array(probe->matrix, probe->size, probe->size);
    gsl_vector_complex_view values = gsl_vector_complex_view_array((double *)probe->values, probe->size);
    if (!fill_matrix(probe, h) || gsl_eigen_nonsymm(&matrix.matrix, &values.vector, probe->eigen) != 0)
        return result;
    const double frequency = sqrt(mode.k - mode.c * mode.c / 4); /* NaN if over-damped */
    const double complex truth = cexp(h * (-mode.c / 2 + frequency * (double complex)I));
    double complex nearest = probe->values[0];
    result.radius = 0;
    for (const double complex *value = probe->values; value < probe->values + probe->size; value++) {
        result.radius = fmax(result.radius, cabs(*value));
        nearest = cabs(*value - truth) < cabs(nearest - truth) ? *value : nearest;
    }
    if (frequency > 0 && cimag(nearest) > 0) {
        const double period = 2 * PI / frequency;
        result.amplitude_error = expm1(period * (log(cabs(nearest)) / h + mode.c / 2));
        result.phase_error = carg(nearest) * period / h - 2 * PI;
    }
    return result;
}

/* The margin is above round-off, and lets a carried value pass that stays as it is. */
static bool grows(coupled_probe *probe, double h)
{
    return sb_coupled_spectrum_at(probe, (spring_mode){0}, h).radius > 1 + 1e-11;
}

double sb_coupled_max_stable_dt(coupled_probe *probe, const linear_modes *modes)
{
    static const double SCAN_RATIO = 1.01;
    double fastest = 0, slowest = HUGE_VAL;
    for (const spring_mode *mode = modes->items; mode < modes->items + modes->count; mode++) {
        fastest = fmax(fastest, fmax(sqrt(mode->k), mode->c));
        slowest = fmin(slowest, fmax(sqrt(mode->k), mode->c));
    }
    double stable = 0, unstable = 1e-3 / fastest;
    while (!grows(probe, unstable)) {
        if (unstable > 1e4 / slowest)
            return HUGE_VAL;
        stable = unstable;
        unstable *= SCAN_RATIO;
    }
    for (int halvings = 0; halvings < 40; halvings++) {
        const double middle = (stable + unstable) / 2;
        *(grows(probe, middle) ? &unstable : &stable) = middle;
    }
    return stable;
}

#include <math.h>

#include <gsl/gsl_eigen.h>

#include "analysis/internal/step_matrix.h"

sb_status sb_probe_create(const sb_method *method, double k, double c, stability_probe **probe)
{
    return sb_probe_create_stating(method, k, c, c, probe);
}

sb_status sb_probe_create_stating(const sb_method *method, double k, double c, double stated_c, stability_probe **probe)
{
    stability_probe *made = calloc(1, sizeof *made);
    *probe = NULL;
    if (!made)
        return SB_NO_MEMORY;
    sb_status status = sb_begin_probe(method, k, c, stated_c, made);
    if (status == SB_OK && !(made->eigen = gsl_eigen_nonsymm_alloc(made->size)))
        status = SB_NO_MEMORY;
    if (status != SB_OK) {
        sb_probe_destroy(made);
        return status;
    }
    gsl_eigen_nonsymm_params(0, 1, made->eigen); /* balance: x and v have different units */
    *probe = made;
    return SB_OK;
}

void sb_probe_destroy(stability_probe *probe)
{
    if (!probe)
        return;
    if (probe->eigen)
        gsl_eigen_nonsymm_free(probe->eigen);
    sb_end_probe(probe);
    free(probe);
}

bool sb_probe_remembers(const stability_probe *probe)
{
    return probe->remembers;
}

spectrum sb_spectrum_at(stability_probe *probe, double h)
{
    spectrum result = {.radius = HUGE_VAL, .amplitude_error = NAN, .phase_error = NAN};
    double matrix[MAX_PROBED * MAX_PROBED] = {0};
    double values[MAX_PROBED][2];
    gsl_matrix_view matrix_view = gsl_matrix_view_array(matrix, probe->size, probe->size);
    gsl_vector_complex_view values_view = gsl_vector_complex_view_array(values[0], probe->size);
    if (!sb_step_matrix(probe, h, matrix) ||
        gsl_eigen_nonsymm(&matrix_view.matrix, &values_view.vector, probe->eigen) != 0)
        return result;

    const double frequency = sqrt(probe->k - probe->c * probe->c / 4); /* NaN if over-damped */
    double swinging_size = 0;
    result.radius = 0;
    for (size_t i = 0; i < probe->size; i++) {
        const double size = hypot(values[i][0], values[i][1]);
        result.radius = fmax(result.radius, size);
        if (values[i][1] <= 0 || size <= swinging_size)
            continue;
        swinging_size = size;
        result.turning = values[i][1];
        if (frequency > 0) {
            const double period = 2 * PI / frequency;
            result.amplitude_error = expm1(period * (log(size) / h + probe->c / 2));
            result.phase_error = atan2(values[i][1], values[i][0]) * period / h - 2 * PI;
        }
    }
    return result;
}

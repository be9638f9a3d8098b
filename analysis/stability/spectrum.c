#include <math.h>

#include <gsl/gsl_eigen.h>

#include "analysis/internal/simulation.h"
#include "analysis/internal/stability.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/rules.h"

/* A state has x, v, and the method's carried values. */
enum { MAX_SIZE = 2 + 3 * MAX_CARRIED_NAMES };

struct stability_probe {
    double k, c, stated_c;
    size_t size;
    bool remembers;
    sb_particles particle;
    sb_stepper *stepper;
    gsl_eigen_nonsymm_workspace *eigen;
};

static void spring_force(const sb_force_batch *batch)
{
    const stability_probe *probe = batch->force->user;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < batch->at.count; i++)
            ((double *)batch->a[axis])[i] =
                -probe->k * ((double *)batch->at.x[axis])[i] - probe->c * ((double *)batch->at.v[axis])[i];
}

static double stated_damping(const sb_force *force, sb_precision precision, size_t particle, double t)
{
    (void)precision, (void)particle, (void)t;
    return ((const stability_probe *)force->user)->stated_c;
}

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
    *made = (stability_probe){.k = k, .c = c, .stated_c = stated_c, .size = 2 + (size_t)method->carried};
    made->remembers = method_remembers(method);
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.force = (sb_force){.kind = SB_FORCE_SPRING, .value = {[SB_K] = k, [SB_C] = c}};
    if (stated_c != c)
        def.force =
            (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = spring_force, .damping = stated_damping, .user = made};
    sb_status status = sb_particles_alloc(&made->particle, 1, SB_F64);
    if (status == SB_OK)
        status = sb_stepper_create(&def, &made->particle, &made->stepper);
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
    sb_stepper_destroy(probe->stepper);
    sb_particles_free(&probe->particle);
    free(probe);
}

bool sb_probe_remembers(const stability_probe *probe)
{
    return probe->remembers;
}

static double *entry(stability_probe *probe, size_t i)
{
    return i < 2 ? (i == 0 ? probe->particle.x[0] : probe->particle.v[0])
                 : sb_stepper_carried(probe->stepper, (int)i - 2);
}

/* One step from rest, with entry `nudged` raised by 1 unless it is past the end. */
static bool step_from(stability_probe *probe, double h, size_t nudged, double *after)
{
    /* A step at rest first, so that the method has made its carried values, and will not overwrite ours. */
    sb_particles_set(&probe->particle, 0, (sb_state){0});
    sb_stepper_restart(probe->stepper);
    bool stepped = sb_stepper_step(probe->stepper, 0, h) == SB_OK;
    if (nudged < probe->size)
        *entry(probe, nudged) += 1;
    stepped = stepped && sb_stepper_step(probe->stepper, 0, h) == SB_OK;
    for (size_t i = 0; i < probe->size; i++) {
        after[i] = *entry(probe, i);
        stepped = stepped && fabs(after[i]) < 1e100;
    }
    return stepped;
}

/* Carried values that the motion along x never reaches, such as those of y and z, get columns of zeros. */
static bool fill_matrix(stability_probe *probe, double h, double *matrix)
{
    const size_t n = probe->size;
    double rest[MAX_SIZE];
    size_t reached[MAX_SIZE] = {0, 1};
    bool is_reached[MAX_SIZE] = {true, true};
    size_t reached_count = 2;
    if (!step_from(probe, h, n, rest))
        return false;
    for (size_t done = 0; done < reached_count; done++) {
        double after[MAX_SIZE];
        if (!step_from(probe, h, reached[done], after))
            return false;
        for (size_t row = 0; row < n; row++) {
            matrix[row * n + reached[done]] = after[row] - rest[row];
            if (after[row] != rest[row] && !is_reached[row]) {
                is_reached[row] = true;
                reached[reached_count++] = row;
            }
        }
    }
    return true;
}

spectrum sb_spectrum_at(stability_probe *probe, double h)
{
    spectrum result = {.radius = HUGE_VAL, .amplitude_error = NAN, .phase_error = NAN};
    double matrix[MAX_SIZE * MAX_SIZE] = {0};
    double values[MAX_SIZE][2];
    gsl_matrix_view matrix_view = gsl_matrix_view_array(matrix, probe->size, probe->size);
    gsl_vector_complex_view values_view = gsl_vector_complex_view_array(values[0], probe->size);
    if (!fill_matrix(probe, h, matrix) ||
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

static void square(double *matrix, size_t n)
{
    double product[MAX_SIZE * MAX_SIZE] = {0};
    for (size_t row = 0; row < n; row++)
        for (size_t column = 0; column < n; column++)
            for (size_t k = 0; k < n; k++)
                product[row * n + column] += matrix[row * n + k] * matrix[k * n + column];
    memcpy(matrix, product, sizeof product);
}

bool sb_powers_grow(stability_probe *probe, double h, double rate)
{
    enum { FEW_SQUARINGS = 10, MANY_SQUARINGS = 20 };
    const size_t n = probe->size;
    double matrix[MAX_SIZE * MAX_SIZE] = {0};
    if (!fill_matrix(probe, h, matrix))
        return true;
    double early = 1;
    for (int squarings = 1; squarings <= MANY_SQUARINGS; squarings++) {
        square(matrix, n);
        const double norm = fabs(matrix[0]) + fabs(matrix[1]) * rate + fabs(matrix[n]) / rate + fabs(matrix[n + 1]);
        if (squarings <= FEW_SQUARINGS)
            early = fmax(early, norm);
        if (!(norm < 30 * early)) /* growth in proportion to the steps would reach 1024 */
            return true;
    }
    return false;
}

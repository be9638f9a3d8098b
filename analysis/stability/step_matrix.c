#include "analysis/internal/step_matrix.h"

#include <math.h>

#include "analysis/internal/simulation.h"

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

sb_status sb_begin_probe(const sb_method *method, double k, double c, double stated_c, stability_probe *made)
{
    *made = (stability_probe){.k = k, .c = c, .stated_c = stated_c, .size = 2 + (size_t)method->carried};
    made->remembers = method_remembers(method);
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.force = (sb_force){.kind = SB_FORCE_SPRING, .value = {[SB_K] = k, [SB_C] = c}};
    if (stated_c != c)
        def.force =
            (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = spring_force, .damping = stated_damping, .user = made};
    const sb_status status = sb_particles_alloc(&made->particle, 1, SB_F64);
    return status == SB_OK ? sb_stepper_create(&def, &made->particle, &made->stepper) : status;
}

void sb_end_probe(stability_probe *probe)
{
    sb_stepper_destroy(probe->stepper);
    sb_particles_free(&probe->particle);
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

bool sb_step_matrix(stability_probe *probe, double h, double *matrix)
{
    const size_t n = probe->size;
    double rest[MAX_PROBED];
    size_t reached[MAX_PROBED] = {0, 1};
    bool is_reached[MAX_PROBED] = {true, true};
    size_t reached_count = 2;
    if (!step_from(probe, h, n, rest))
        return false;
    for (size_t done = 0; done < reached_count; done++) {
        double after[MAX_PROBED];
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

static void square(double *matrix, size_t n)
{
    double product[MAX_PROBED * MAX_PROBED];
    memset(product, 0, n * n * sizeof *product);
    for (size_t row = 0; row < n; row++)
        for (size_t column = 0; column < n; column++)
            for (size_t k = 0; k < n; k++)
                product[row * n + column] += matrix[row * n + k] * matrix[k * n + column];
    memcpy(matrix, product, n * n * sizeof *product);
}

bool sb_powers_grow(stability_probe *probe, double h, double rate)
{
    enum { FEW_SQUARINGS = 10, MANY_SQUARINGS = 20 };
    const size_t n = probe->size;
    double matrix[MAX_PROBED * MAX_PROBED] = {0};
    if (!sb_step_matrix(probe, h, matrix))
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

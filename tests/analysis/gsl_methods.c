/* GSL's steppers as methods, against GSL called directly. */
#include <gsl/gsl_odeiv2.h>

#include "analysis/internal/simulation.h"
#include "motion_support.h"

static int driven_spring(double t, const double y[], double slope[], void *k)
{
    slope[0] = y[1];
    slope[1] = -*(double *)k * y[0] - 0.25 * y[1] + cos(t);
    return 0;
}

static const gsl_odeiv2_step_type *type_called(const char *name)
{
    const gsl_odeiv2_step_type *types[] = {gsl_odeiv2_step_rk2, gsl_odeiv2_step_rk4, gsl_odeiv2_step_rkf45,
                                           gsl_odeiv2_step_rkck, gsl_odeiv2_step_rk8pd};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strncmp(name, "gsl-", 4) == 0 && strcmp(name + 4, types[i]->name) == 0)
            return types[i];
    return NULL;
}

Test(gsl_methods, a_step_is_one_step_apply_in_batches_and_in_the_rest, .timeout = 120)
{
    enum { PARTICLES = 37 };
    double k[PARTICLES];
    for (int i = 0; i < PARTICLES; i++)
        k[i] = 1 + i / 8.0;
    const assignment settings[] = {{.name = "k", .values = k, .count = PARTICLES, .varies = true},
                                   {.name = "c", .values = &(double){0.25}, .count = 1},
                                   {.name = "f", .values = &(double){1}, .count = 1}};
    const scene_def def = {.problem = &sb_spring_problem, .assignments = settings, .assignment_count = 3};
    scene world;
    scene_error refusal;
    cr_assert_eq(sb_scene_create(&def, &world, &refusal), SB_OK);

    int tested = 0;
    const sb_method *method;
    for (size_t index = 0; (method = sb_catalogue_method_at(index)); index++) {
        if (!type_called(method->name))
            continue;
        simulation running;
        cr_assert_eq(sb_simulation_create(&world, &(sb_stepping){.method = method}, &running), SB_OK);
        cr_assert_eq(sb_simulation_step(&running, 2, 0.5), SB_OK);
        cr_expect_eq(sb_simulation_evaluations(&running), method->evaluations, "%s", method->name);
        gsl_odeiv2_step *direct = gsl_odeiv2_step_alloc(type_called(method->name), 2);
        for (size_t i = 0; i < PARTICLES; i++) {
            double y[2] = {1, 0};
            double error[2];
            gsl_odeiv2_step_apply(direct, 2, 0.5, y, error, NULL, NULL,
                                  &(gsl_odeiv2_system){driven_spring, NULL, 2, &k[i]});
            double state[STATE_ARRAYS] = {0};
            get_state(&running.particles, i, state);
            expect_near(state[0], y[0], 4e-15, method->name);
            expect_near(state[3], y[1], 4e-15, method->name);
        }
        gsl_odeiv2_step_free(direct);
        sb_simulation_destroy(&running);
        tested++;
    }
    cr_expect_eq(tested, 5);
    sb_scene_destroy(&world);
}

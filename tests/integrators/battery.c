/* Holds every registered method to what it declares about itself. */
#include <stdio.h>

#include "support.h"

SUITE(battery);

static sb_force driven_spring(double c)
{
    return (sb_force){.kind = SB_FORCE_SPRING, .value = {[SB_K] = 3, [SB_C] = c, [SB_F] = 2, [SB_OMEGA] = 1.1}};
}

/* The steady response to the drive along x, and free oscillations along y and z. */
static sb_state driven_spring_motion(double c, double t)
{
    const double detuning = 3 - 1.1 * 1.1;
    const double amplitude = 2 / hypot(detuning, c * 1.1);
    const double angle = 1.1 * t - atan2(c * 1.1, detuning);
    const double frequency = sqrt(3 - c * c / 4);
    const double y = exp(-c * t / 2) * cos(frequency * t);
    const double z = exp(-c * t / 2) * sin(frequency * t);
    return (sb_state){{amplitude * cos(angle), y, z},
                      {-amplitude * 1.1 * sin(angle), -c / 2 * y - frequency * z, -c / 2 * z + frequency * y}};
}

static sb_state undamped_motion(double t)
{
    return driven_spring_motion(0, t);
}

static sb_state damped_motion(double t)
{
    return driven_spring_motion(0.6, t);
}

static sb_state circular_orbit(double t)
{
    return (sb_state){{cos(t), 0.6 * sin(t), 0.8 * sin(t)}, {-sin(t), 0.6 * cos(t), 0.8 * cos(t)}};
}

Test(battery, order_under_a_force_of_time_and_position)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, driven_spring(0));
        EXPECT_NEAR(measured_order(&def, undamped_motion, 4), method->order, 0.15, method->name);
    }
}

Test(battery, order_under_a_force_of_velocity_too)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, driven_spring(0.6));
        const int declared = method->order_with_velocity ? method->order_with_velocity : method->order;
        EXPECT_NEAR(measured_order(&def, damped_motion, 4), declared, 0.15, method->name);
    }
}

/* Some order conditions vanish on a linear force. */
Test(battery, order_under_a_nonlinear_force)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, (sb_force){.kind = SB_FORCE_CENTRAL, .value[SB_MU] = 1});
        const double order = measured_order(&def, circular_orbit, 3);
        cr_expect_geq(order, method->order - 0.3, "%s has order %g", method->name, order);
    }
}

static void counted_spring(const sb_force_batch *batch)
{
    *(uint64_t *)batch->force->user += batch->at.count;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < batch->at.count; i++)
            ((double *)batch->a[axis])[i] = -((const double *)batch->at.x[axis])[i];
}

Test(battery, evaluations_are_as_declared_and_as_reported)
{
    enum { PARTICLES = 70, STEPS = 5 };
    FOR_EACH_METHOD (method) {
        uint64_t calls = 0;
        const sb_stepper_def interpreted =
            def_of(method, (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = counted_spring, .user = &calls});
        const sb_stepper_def fused = def_of(method, driven_spring(0));
        sb_particles particles = random_particles(PARTICLES, SB_F64, 1);
        const uint64_t reported = advance(&interpreted, &particles, 0.1, STEPS).evaluations;
        cr_expect_eq(reported, calls, "%s", method->name);
        if (method->evaluations > 0) {
            const int to_start = method->start != NULL;
            cr_expect_eq(calls, (uint64_t)PARTICLES * (STEPS * method->evaluations + to_start), "%s", method->name);
            cr_expect_eq(advance(&fused, &particles, 0.1, STEPS).evaluations, calls, "%s", method->name);
        }
        sb_particles_free(&particles);
    }
}

static sb_state turned_around(sb_state state)
{
    for (int axis = 0; axis < 3; axis++)
        state.v[axis] = -state.v[axis];
    return state;
}

Test(battery, the_reversible_methods_and_no_others_retrace_their_path)
{
    const sb_force force = formula_force("-x^3 - y", "-sin(y) - x", "-z*r");
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, force);
        uint64_t seed = 2;
        double miss = 0;
        for (int trial = 0; trial < 10; trial++) {
            const sb_state start = random_state(&seed);
            const sb_state back = fly(&def, turned_around(fly(&def, start, 0.1, 20)), 0.1, 20);
            miss = fmax(miss, state_distance(turned_around(back), start));
        }
        cr_expect_eq(miss < 1e-12, (method->flags & SB_METHOD_REVERSIBLE) != 0, "%s misses by %g", method->name, miss);
    }
    free_formula_force(force);
}

/* The determinant of one step's Jacobian in the (x, vx) plane, by central differences. */
static double area_ratio(const sb_stepper_def *def, double x, double v)
{
    const double d = 1e-5;
    const double h = 0.4;
    const sb_state right = fly(def, (sb_state){{x + d}, {v}}, h, 1);
    const sb_state left = fly(def, (sb_state){{x - d}, {v}}, h, 1);
    const sb_state up = fly(def, (sb_state){{x}, {v + d}}, h, 1);
    const sb_state down = fly(def, (sb_state){{x}, {v - d}}, h, 1);
    return ((right.x[0] - left.x[0]) * (up.v[0] - down.v[0]) - (right.v[0] - left.v[0]) * (up.x[0] - down.x[0])) /
           (4 * d * d);
}

Test(battery, the_symplectic_methods_and_no_others_keep_phase_space_area)
{
    const sb_force force = formula_force("-x - x^3", NULL, NULL);
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, force);
        const double change = fabs(area_ratio(&def, 0.9, 0.7) - 1) + fabs(area_ratio(&def, -0.4, 1.3) - 1);
        cr_expect_eq(change < 1e-8, (method->flags & SB_METHOD_SYMPLECTIC) != 0, "%s changes area by %g", method->name,
                     change);
    }
    free_formula_force(force);
}

Test(battery, descriptions_are_filled_in)
{
    FOR_EACH_METHOD (method) {
        const char *const texts[] = {method->name, method->summary, method->update, method->source, method->advice};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            cr_assert(texts[i] && *texts[i], "%s lacks text %zu", method->name, i);
        cr_expect_null(strchr(method->summary, '\n'), "%s", method->name);
        cr_expect_gt(method->order, 0, "%s", method->name);
        cr_expect_eq(method->evaluations == 0, (method->flags & SB_METHOD_IMPLICIT) != 0, "%s", method->name);
        cr_expect_eq(method->precisions, SB_HAS_F64 | SB_HAS_F32, "%s", method->name);
    }
}

/* A search gives the first match, so of two methods that shared a word the later would not be found. */
Test(battery, names_and_aliases_are_unique)
{
    FOR_EACH_METHOD (method) {
        char words[200];
        (void)snprintf(words, sizeof words, "%s %s", method->name, method->aliases ? method->aliases : "");
        for (const char *word = strtok(words, " "); word; word = strtok(NULL, " "))
            cr_expect_eq(sb_method_find(word), method, "%s", word);
    }
}

Test(battery, only_whole_names_are_found)
{
    const char *const strangers[] = {NULL, "", " ", "rk", "RK4", "cromer", "euler-cromer symplectic-euler"};
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        cr_expect_null(sb_method_find(strangers[i]), "case %zu", i);
    cr_expect_null(sb_method_at(SIZE_MAX));
}

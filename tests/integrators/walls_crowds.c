/* Crowds in which some fly, some bounce and some rest. Walls work on many of them at once, and that must not show. */
#include "support.h"

SUITE(walls_crowds);

enum { COUNT = 256 + 77, STEPS = 6 };
static const double dt = 0.11;

/* In a unit box. A quarter slide on the floor, a quarter are about to bounce many times, and the rest fly. The first
 * hundred leave the floor alone, so that some words of a tile have no resting particle. */
static sb_particles crowd(sb_precision precision)
{
    sb_state states[COUNT];
    uint64_t seed = 11;
    for (size_t i = 0; i < COUNT; i++) {
        states[i] = random_state(&seed);
        const double kind = i < 100 ? 3 : random_between(&seed, 0, 4);
        if (kind < 2) {
            states[i].x[1] = kind < 1 ? 0.5 : 0.5 + random_between(&seed, 0, 0.01);
            states[i].v[1] = 0;
        }
    }
    return particles_from(states, COUNT, precision);
}

static sb_stepper_def in_a_box(const sb_method *method, sb_force force, sb_impact impact)
{
    sb_stepper_def def = def_of(method, force);
    def.walls = (sb_walls){{0.5, 0.5, 0.5}, {1.5, 1.5, HUGE_VAL}, 0.6, 1e-3, impact};
    return def;
}

/* Each particle against a stepper of its own, with its own gravity or whatever else the second parameter is. */
static void expect_each_as_if_alone(sb_stepper_def def, sb_precision precision)
{
    sb_particles together = crowd(precision);
    sb_particles alone = crowd(precision);
    sb_particles own = random_particles(COUNT, precision, 5);
    sb_stepper_report sum = {0};
    for (size_t i = 0; i < COUNT; i++) {
        sb_state values = sb_particles_get(&own, i);
        values.x[0] = i % 7 == 0 ? values.v[0] : -9 * values.x[0]; /* some are pulled off the floor */
        sb_particles_set(&own, i, values);
        sb_stepper_def single = def;
        single.force.each[SB_GY] = (char *)own.x[0] + i * (precision == SB_F64 ? sizeof(double) : sizeof(float));
        const flight result = try_to_fly(&single, precision, sb_particles_get(&alone, i), dt, STEPS);
        sb_particles_set(&alone, i, result.end);
        sum.evaluations += result.report.evaluations;
        sum.contacts += result.report.contacts;
    }
    def.force.each[SB_GY] = own.x[0];
    const sb_stepper_report report = advance(&def, &together, dt, STEPS);
    cr_expect(same_bits(&together, &alone) && report.contacts == sum.contacts && report.evaluations == sum.evaluations,
              "%s, force kind %d, %s, %s, policy %d: %d contacts and not %d, %d evaluations and not %d",
              def.method->name, def.force.kind, precision_name(precision), sb_isa_name(def.isa), def.walls.impact,
              (int)report.contacts, (int)sum.contacts, (int)report.evaluations, (int)sum.evaluations);
    cr_expect_gt(sum.contacts, COUNT / 2);
    sb_particles_free(&together);
    sb_particles_free(&alone);
    sb_particles_free(&own);
}

static const char *const kinds_of_method[] = {"euler", "rk4", "verlet", "stormer", "ab2", "box2d", "implicit-midpoint"};

Test(walls_crowds, each_moves_as_if_alone)
{
    for (size_t i = 0; i < COUNT_OF(kinds_of_method); i++) {
        FOR_EACH_IMPACT (impact) {
            sb_stepper_def def =
                in_a_box(sb_method_find(kinds_of_method[i]), busy_force(SB_FORCE_QUADRATIC_DRAG), impact);
            FOR_EACH_ISA (isa) {
                def.isa = isa;
                def.mode = isa % 2 ? SB_MODE_FRAME : SB_MODE_BATCH;
                FOR_EACH_PRECISION (precision)
                    expect_each_as_if_alone(def, precision);
            }
        }
    }
}

/* The force lets go of each particle at another time, so the lanes search for releases together too. */
Test(walls_crowds, each_leaves_the_floor_at_its_own_time)
{
    sb_formula *formula;
    cr_assert_eq(sb_formula_create((const char *[]){"-k*vx", "g + 30*t*x", "1 - z"}, (const char *[]){"k", "g"}, 2,
                                   &formula, NULL),
                 SB_OK);
    const sb_force force = {.kind = SB_FORCE_FORMULA, .formula = formula, .value = {0.3}};
    FOR_EACH_PRECISION (precision) {
        expect_each_as_if_alone(in_a_box(sb_method_find("rk4"), force, SB_IMPACT_LOCATE), precision);
        expect_each_as_if_alone(in_a_box(sb_method_find("verlet"), force, SB_IMPACT_LOCATE), precision);
    }
    sb_formula_destroy(formula);
}

/* Fast math rounds a free step otherwise than a held one. Every other particle stays, and the rest change. */
Test(walls_crowds, neighbours_change_no_bit_in_fast_math)
{
    for (size_t m = 0; m < COUNT_OF(kinds_of_method); m++) {
        sb_stepper_def def =
            in_a_box(sb_method_find(kinds_of_method[m]), busy_force(SB_FORCE_LINEAR_DRAG), SB_IMPACT_LOCATE);
        def.math = SB_MATH_FAST;
        sb_particles first = crowd(SB_F64);
        sb_particles second = crowd(SB_F64);
        for (size_t i = 1; i < COUNT; i += 2)
            sb_particles_set(&second, i, (sb_state){.x = {1, 0.5, 1}});
        advance(&def, &first, dt, STEPS);
        advance(&def, &second, dt, STEPS);
        for (size_t i = 0; i < COUNT; i += 2)
            EXPECT_NEAR(state_distance(sb_particles_get(&first, i), sb_particles_get(&second, i)), 0, 0,
                        def.method->name);
        sb_particles_free(&first);
        sb_particles_free(&second);
    }
}

/* Only its own speed shows that the quick one nears the floor. It falls 100 to it, and rises 28 again. */
Test(walls_crowds, a_lost_particle_hides_no_other_ones_impact)
{
    enum { CROWD = 64, QUICK = 32 };
    sb_stepper_def def = def_of(sb_method_find("euler"), gravity(0));
    def.walls.min[1] = 0;
    def.walls.restitution = 1;
    FOR_EACH_ISA (isa) {
        def.isa = isa;
        for (size_t lost = 0; lost < CROWD; lost++) {
            sb_state states[CROWD];
            for (size_t i = 0; i < CROWD; i++)
                states[i] = (sb_state){.x = {0, 100}, .v = {0, i == QUICK ? -128 : i == lost ? (double)NAN : 0}};
            sb_particles crowd = particles_from(states, CROWD, SB_F64);
            advance(&def, &crowd, 1, 1);
            EXPECT_NEAR(sb_particles_get(&crowd, QUICK).x[1], 28, 1e-10, sb_isa_name(isa));
            sb_particles_free(&crowd);
        }
    }
}

/* Below the floor this force is a NaN, but a particle that slides never goes there. */
Test(walls_crowds, a_slide_needs_no_force_beyond_the_wall)
{
    const sb_force force = formula_force(NULL, "sqrt(y) - 8", NULL);
    FOR_EACH_IMPACT (impact) {
        sb_stepper_def def = def_of(sb_method_find("rk4"), force);
        def.walls.min[1] = 0;
        def.walls.impact = impact;
        EXPECT_NEAR(state_distance(fly(&def, (sb_state){.v = {1}}, 0.25, 8), (sb_state){{2}, {1}}), 0, 0, "rk4");
    }
    free_formula_force(force);
}

Test(walls_crowds, snapping_rounds_halves_away_from_zero_in_every_lane)
{
    const double given[] = {0.125, -0.125, 0.375, -0.625, 0.124, -0.01, 0x1p60, 7.9, -3.3};
    const double snapped[] = {0.25, -0.25, 0.5, -0.75, 0, 0, 0x1p60, 8, -3.25};
    sb_stepper_def def = def_of(sb_method_find("euler"), gravity(0));
    def.snap = 0.25;
    FOR_EACH_ISA (isa) {
        FOR_EACH_PRECISION (precision) {
            def.isa = isa;
            sb_state states[COUNT] = {0};
            for (size_t i = 0; i < COUNT; i++)
                states[i].x[0] = given[i % COUNT_OF(given)];
            sb_particles actual = particles_from(states, COUNT, precision);
            for (size_t i = 0; i < COUNT; i++)
                states[i].x[0] = snapped[i % COUNT_OF(given)];
            sb_particles expected = particles_from(states, COUNT, precision);
            advance(&def, &actual, dt, 1);
            cr_expect(same_bits(&actual, &expected), "%s, %s", sb_isa_name(isa), precision_name(precision));
            sb_particles_free(&actual);
            sb_particles_free(&expected);
        }
    }
}

/* The all-pairs force: held to Newton's law first, and then its variants to each other. */
#include "support.h"

SUITE(n_body);

static sb_stepper_def gravitation(const char *method, double g, double softening, const void *masses)
{
    return def_of(sb_method_find(method),
                  (sb_force){.kind = SB_FORCE_N_BODY,
                             .value = {[SB_BODY_MASS] = 1, [SB_BODY_G] = g, [SB_BODY_SOFTENING] = softening},
                             .each = {[SB_BODY_MASS] = masses}});
}

/* Equal masses at the corners of a regular n-gon of radius 1 are pulled inward by G/4 times the sum of 1/sin(pi k/n).
 */
static void expect_ring(sb_stepper_def def, sb_precision precision, size_t count)
{
    sb_state starts[40] = {0};
    double pull = 0;
    for (size_t k = 0; k < count; k++) {
        const double angle = 2 * M_PI * k / count;
        starts[k] = (sb_state){{0.6 * cos(angle), sin(angle), 0.8 * cos(angle)}};
        pull += k > 0 ? def.force.value[SB_BODY_G] / 4 / sin(angle / 2) : 0;
    }
    sb_particles ring = particles_from(starts, count, precision);
    advance(&def, &ring, 1, 1);
    for (size_t k = 0; k < count; k++)
        for (int axis = 0; axis < 3; axis++) /* the rounding of a position is set against a gap of 6/n, thrice */
            EXPECT_NEAR(sb_particles_get(&ring, k).v[axis], -pull * starts[k].x[axis],
                        (double)(8 + count * count) * epsilon_of(precision) * pull, sb_isa_name(def.isa));
    sb_particles_free(&ring);
}

Test(n_body, a_ring_is_pulled_inward_as_the_closed_form_says)
{
    sb_stepper_def def = gravitation("euler", 3, 0, NULL);
    FOR_EACH_ISA (isa)
        FOR_EACH_PRECISION (precision)
            for (size_t count = 1; count < 40; count++)
                for (def.isa = isa, def.math = SB_MATH_STRICT; def.math <= SB_MATH_FAST; def.math++)
                    expect_ring(def, precision, count);
}

Test(n_body, each_body_pulls_with_its_own_mass_through_the_softening)
{
    sb_particles pair = particles_from((sb_state[]){{{0, 0, 0}}, {{0, 3, 0}}}, 2, SB_F64);
    const sb_stepper_def def = gravitation("euler", 2, 4, (const double[]){250, 125});
    advance(&def, &pair, 1, 1);
    cr_expect_eq(sb_particles_get(&pair, 0).v[1], 6); /* 2 * 125 * 3 / 5^3 */
    cr_expect_eq(sb_particles_get(&pair, 1).v[1], -12);
    sb_particles_free(&pair);
}

Test(n_body, strict_math_has_the_same_bits_on_every_isa_and_number_of_threads)
{
    enum { COUNT = 171 };
    FOR_EACH_PRECISION (precision) {
        sb_particles masses = random_particles(COUNT, precision, 1);
        sb_particles expected = random_particles(COUNT, precision, 2);
        sb_stepper_def def = gravitation("rk4", 0.01, 0.05, masses.x[0]);
        def.isa = SB_ISA_SCALAR;
        advance(&def, &expected, 0.01, 1);
        FOR_EACH_ISA (isa) {
            for (def.isa = isa, def.threads = 1; def.threads <= 3; def.threads++) {
                sb_particles bodies = random_particles(COUNT, precision, 2);
                sb_stepper *stepper;
                const sb_status status = sb_stepper_create(&def, &bodies, &stepper);
                if (status != SB_UNSUPPORTED || def.threads == 1) { /* a build may lack OpenMP */
                    cr_assert_eq(sb_stepper_step(stepper, 0, 0.01), SB_OK);
                    cr_expect(same_bits(&bodies, &expected), "%s, %d threads", sb_isa_name(isa), def.threads);
                    cr_expect_eq(sb_stepper_get_report(stepper).threads, def.threads);
                }
                sb_stepper_destroy(stepper);
                sb_particles_free(&bodies);
            }
        }
        sb_particles_free(&masses);
        sb_particles_free(&expected);
    }
}

/* A step of 1 from rest leaves the acceleration in the velocity. Each term and each addition may round. */
static void expect_newtons_sums(sb_stepper_def def, sb_precision precision, size_t count)
{
    sb_particles masses = random_particles(count, precision, 1), starts = random_particles(count, precision, 2);
    sb_particles bodies = random_particles(count, precision, 2);
    for (size_t i = 0; i < count; i++) {
        const sb_state start = sb_particles_get(&starts, i);
        sb_particles_set(&bodies, i, (sb_state){{start.x[0], start.x[1], start.x[2]}});
    }
    def.force.each[SB_BODY_MASS] = masses.x[0];
    sb_stepper *stepper;
    const sb_status status = sb_stepper_create(&def, &bodies, &stepper);
    if (status != SB_UNSUPPORTED || def.threads == 1) { /* a build may lack OpenMP */
        cr_assert_eq(sb_stepper_step(stepper, 0, 1), SB_OK);
        for (size_t i = 0; i < count; i++) {
            const sb_state pulled = sb_particles_get(&starts, i);
            long double sum[3] = {0}, size = 0;
            for (size_t k = 0; k < count; k++) {
                const sb_state pulling = sb_particles_get(&starts, k);
                long double offset[3], squared = powl(def.force.value[SB_BODY_SOFTENING], 2);
                for (int axis = 0; axis < 3; axis++) {
                    offset[axis] = (long double)pulling.x[axis] - pulled.x[axis];
                    squared += offset[axis] * offset[axis];
                }
                const long double strength = def.force.value[SB_BODY_G] * sb_particles_get(&masses, k).x[0] / squared;
                for (int axis = 0; axis < 3; axis++)
                    sum[axis] += strength * offset[axis] / sqrtl(squared);
                size += k == i ? 0 : fabsl(strength);
            }
            for (int axis = 0; axis < 3; axis++)
                EXPECT_NEAR(sb_particles_get(&bodies, i).v[axis], (double)sum[axis],
                            16 * epsilon_of(precision) * (double)size, sb_isa_name(def.isa));
        }
    }
    sb_stepper_destroy(stepper);
    sb_particles_free(&bodies);
    sb_particles_free(&starts);
    sb_particles_free(&masses);
}

Test(n_body, fast_math_counts_each_pair_once_within_and_between_threads)
{
    sb_stepper_def def = gravitation("euler", 2, 0.25, NULL);
    def.math = SB_MATH_FAST;
    FOR_EACH_ISA (isa)
        FOR_EACH_PRECISION (precision)
            for (def.isa = isa, def.threads = 1; def.threads <= 3; def.threads++)
                expect_newtons_sums(def, precision, 171);
}

Test(n_body, only_the_mass_may_differ_among_the_bodies)
{
    sb_particles bodies = random_particles(2, SB_F64, 1);
    sb_stepper *stepper;
    sb_stepper_def def = gravitation("euler", NAN, 0, NULL);
    cr_expect_eq(sb_stepper_create(&def, &bodies, &stepper), SB_INVALID);
    def = gravitation("euler", 1, 0, NULL);
    def.force.each[SB_BODY_G] = (const double[]){1, 2};
    cr_expect_eq(sb_stepper_create(&def, &bodies, &stepper), SB_INVALID);
    sb_particles_free(&bodies);
}

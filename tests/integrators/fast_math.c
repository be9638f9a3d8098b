/* Fast math stays within a few ulp of a step's largest term of strict math. */
#include "support.h"

SUITE(fast_math);

enum { COUNT = 64 + 11, ULPS = 8 };
static const double dt = 0.02;

static double largest_component(const double vector[3])
{
    return fmax(fabs(vector[0]), fmax(fabs(vector[1]), fabs(vector[2])));
}

/* A composition that steps backwards has a sub-step longer than the step itself. */
static double longest_sub_step(const sb_method *method)
{
    if (method == sb_method_find("forest-ruth"))
        return 1.702;
    /* These add up slopes with large weights of both signs. The numbers are the sums of |b|. */
    if (method == sb_method_find("tsit5"))
        return 7.58;
    if (method == sb_method_find("dop853"))
        return 12.91;
    return method == sb_method_find("yoshida6") ? 1.315 : 1;
}

/* No case here has forces that cancel, so the largest term is the state before, or after, or the longest sub-step's
 * `share` of the change. */
static double ulps_apart(double share, const double before[3], const double strict[3], const double fast[3],
                         sb_precision precision)
{
    const double change[3] = {strict[0] - before[0], strict[1] - before[1], strict[2] - before[2]};
    const double ulp = epsilon_of(precision) * fmax(share * largest_component(change),
                                                    fmax(largest_component(before), largest_component(strict)));
    double worst = 0;
    for (int axis = 0; axis < 3; axis++)
        if (fast[axis] != strict[axis])
            worst = isfinite(fast[axis] - strict[axis]) ? fmax(worst, fabs(fast[axis] - strict[axis]) / ulp) : HUGE_VAL;
    return worst;
}

static void expect_fast_near_strict(sb_force force, sb_precision precision, double length, double speed)
{
    sb_state starts[COUNT];
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT; i++) {
        starts[i] = random_state(&seed);
        for (int axis = 0; axis < 3; axis++) {
            starts[i].x[axis] *= length;
            starts[i].v[axis] *= speed;
        }
    }
    FOR_EACH_METHOD (method) {
        const double share = longest_sub_step(method);
        sb_stepper_def def = def_of(method, force);
        sb_particles strict = particles_from(starts, COUNT, precision);
        advance(&def, &strict, dt, 1);
        def.math = SB_MATH_FAST;
        FOR_EACH_ISA (isa) {
            def.isa = isa;
            sb_particles fast = particles_from(starts, COUNT, precision);
            advance(&def, &fast, dt, 1);
            double worst = 0;
            for (size_t i = 0; i < COUNT; i++) {
                const sb_state a = sb_particles_get(&strict, i);
                const sb_state b = sb_particles_get(&fast, i);
                worst = fmax(worst, ulps_apart(share, starts[i].x, a.x, b.x, precision));
                worst = fmax(worst, ulps_apart(share, starts[i].v, a.v, b.v, precision));
            }
            cr_expect_leq(worst, ULPS, "%s, force %d, %s, %s, length %g, speed %g: %g ulp", method->name, force.kind,
                          precision_name(precision), sb_isa_name(isa), length, speed, worst);
            sb_particles_free(&fast);
        }
        sb_particles_free(&strict);
    }
}

/* The same motion, in a unit of length `scale` times smaller. */
static sb_force rescaled(sb_force force, double scale)
{
    for (int i = SB_GX; i <= SB_WZ; i++)
        force.value[i] *= scale;
    force.value[SB_F] *= scale;
    force.value[SB_MU] *= scale * scale * scale;
    if (force.kind == SB_FORCE_QUADRATIC_DRAG)
        force.value[SB_C] /= scale;
    return force;
}

Test(fast_math, ordinary_huge_and_tiny_units)
{
    const double scales[][3] = {[SB_F64] = {1, 1e100, 1e-100}, [SB_F32] = {1, 1e12, 1e-12}};
    FOR_EACH_BUILT_IN_FORCE (kind) {
        FOR_EACH_PRECISION (precision) {
            for (int i = 0; i < 3; i++) {
                const double scale = scales[precision][i];
                expect_fast_near_strict(rescaled(busy_force(kind), scale), precision, scale, scale);
            }
        }
    }
}

/* From rest the new velocity is all force, so an inexact root has nothing to hide behind. */
Test(fast_math, from_rest)
{
    FOR_EACH_PRECISION (precision) {
        expect_fast_near_strict(busy_force(SB_FORCE_CENTRAL), precision, 1, 0);
        expect_fast_near_strict((sb_force){SB_FORCE_QUADRATIC_DRAG, .value = {[SB_WX] = 3.3, [SB_C] = 0.4}}, precision,
                                1, 0);
    }
}

Test(fast_math, speeds_whose_square_is_zero_or_subnormal)
{
    const double speeds[][3] = {[SB_F64] = {0, 1e-158, 1e-200}, [SB_F32] = {0, 1e-21, 1e-30}};
    FOR_EACH_PRECISION (precision)
        for (int i = 0; i < 3; i++)
            expect_fast_near_strict((sb_force){SB_FORCE_QUADRATIC_DRAG, .value[SB_C] = 0.4}, precision, 1,
                                    speeds[precision][i]);
}

Test(fast_math, distances_whose_square_overflows)
{
    expect_fast_near_strict(busy_force(SB_FORCE_CENTRAL), SB_F64, 1e200, 1);
    expect_fast_near_strict(busy_force(SB_FORCE_CENTRAL), SB_F32, 1e25, 1);
}

/* An estimated root is at its worst at scattered points, so this takes many. From rest and with h = 1, Euler's new
 * velocity is the force itself. */
Test(fast_math, the_inverse_square_law_at_many_distances)
{
    enum { MANY = 200000 };
    sb_stepper_def def = def_of(sb_method_find("euler"), (sb_force){SB_FORCE_CENTRAL, .value[SB_MU] = 1.75});
    def.math = SB_MATH_FAST;
    FOR_EACH_PRECISION (precision) {
        FOR_EACH_ISA (isa) {
            def.isa = isa;
            sb_particles particles = random_particles(MANY, precision, 1);
            for (size_t i = 0; i < MANY; i++)
                sb_particles_set(&particles, i, (sb_state){.x = {1 + (double)i / MANY}});
            advance(&def, &particles, 1, 1);
            long double worst = 0;
            for (size_t i = 0; i < MANY; i++) {
                const sb_state end = sb_particles_get(&particles, i);
                const long double miss = fabsl((long double)end.v[0] * end.x[0] * end.x[0] / -1.75L - 1);
                worst = isnan(miss) ? HUGE_VALL : fmaxl(worst, miss); /* fmaxl would drop a NaN */
            }
            const double ulps = (double)worst / epsilon_of(precision);
            cr_expect_leq(ulps, 4, "%s, %s: %g ulp", precision_name(precision), sb_isa_name(isa), ulps);
            sb_particles_free(&particles);
        }
    }
}

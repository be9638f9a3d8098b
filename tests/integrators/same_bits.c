/* With strict math, no choice of ISA, threads, mode, engine or memory layout changes a bit. */
#include <stdlib.h>

#include "support.h"

SUITE(same_bits);

enum { STEPS = 3, SEED = 3 };
static const double dt = 0.05;

static sb_stepper_def between_walls(sb_stepper_def def, sb_impact impact)
{
    def.walls = (sb_walls){{0.5, 0.5, -HUGE_VAL}, {1.5, HUGE_VAL, 1.5}, 0.7, 0.9, impact};
    return def;
}

static sb_particles stepped(const sb_stepper_def *def, size_t count, sb_precision precision)
{
    sb_particles particles = random_particles(count, precision, SEED);
    advance(def, &particles, dt, STEPS);
    return particles;
}

static void expect_bits(const sb_stepper_def *def, const sb_particles *expected)
{
    sb_particles actual = stepped(def, expected->count, expected->precision);
    cr_expect(same_bits(&actual, expected), "%s, force kind %d, %zu particles, %s, %s, mode %d, %d threads",
              def->method->name, def->force.kind, actual.count, precision_name(actual.precision), sb_isa_name(def->isa),
              def->mode, def->threads);
    sb_particles_free(&actual);
}

static sb_particles stepped_plainly(sb_stepper_def def, size_t count, sb_precision precision)
{
    def.isa = SB_ISA_SCALAR;
    def.mode = SB_MODE_FRAME;
    def.threads = 1;
    return stepped(&def, count, precision);
}

static void expect_plain_bits(sb_stepper_def def, size_t count)
{
    FOR_EACH_PRECISION (precision) {
        sb_particles expected = stepped_plainly(def, count, precision);
        expect_bits(&def, &expected);
        sb_particles_free(&expected);
    }
}

static void expect_bits_on_every_isa(sb_stepper_def def, const sb_particles *expected)
{
    FOR_EACH_ISA (isa) {
        def.isa = isa;
        expect_bits(&def, expected);
    }
}

static void expect_isas_agree(sb_stepper_def def, size_t count)
{
    FOR_EACH_PRECISION (precision) {
        sb_particles expected = stepped_plainly(def, count, precision);
        expect_bits_on_every_isa(def, &expected);
        sb_particles_free(&expected);
    }
}

Test(same_bits, every_isa_method_and_force)
{
    FOR_EACH_METHOD (method)
        FOR_EACH_BUILT_IN_FORCE (kind)
            expect_isas_agree(def_of(method, busy_force(kind)), 64 + 37);
}

Test(same_bits, lengths_around_every_register_block_and_tile)
{
    const sb_force formula = formula_force("-x*speed", "t - y/r", "-vz");
    for (size_t size = 1; size <= 512; size *= 2) {
        for (size_t count = size - 1; count <= size + 1; count++) {
            const sb_stepper_def carrying = def_of(sb_method_find("verlet"), busy_force(SB_FORCE_QUADRATIC_DRAG));
            expect_isas_agree(carrying, count);
            expect_isas_agree(between_walls(carrying, SB_IMPACT_LOCATE), count);
            expect_isas_agree(def_of(sb_method_find("rk4"), busy_force(SB_FORCE_LINEAR_DRAG)), count);
            expect_isas_agree(def_of(sb_method_find("heun"), formula), count);
        }
    }
    free_formula_force(formula);
}

Test(same_bits, every_isa_between_walls)
{
    FOR_EACH_METHOD (method)
        FOR_EACH_IMPACT (impact)
            expect_isas_agree(between_walls(def_of(method, busy_force(SB_FORCE_QUADRATIC_DRAG)), impact), 75);
}

Test(same_bits, batch_mode)
{
    FOR_EACH_METHOD (method) {
        sb_stepper_def def = def_of(method, busy_force(SB_FORCE_SPRING));
        def.mode = SB_MODE_BATCH;
        expect_plain_bits(def, 1100);
        expect_plain_bits(between_walls(def, SB_IMPACT_LOCATE), 300);
        def.snap = 0.01;
        expect_plain_bits(def, 1100);
    }
}

static void expect_batch_equals_frames(sb_stepper_def def, size_t count, uint64_t steps)
{
    sb_particles frames = random_particles(count, SB_F64, SEED);
    sb_particles batch = random_particles(count, SB_F64, SEED);
    const uint64_t evaluations = advance(&def, &frames, dt, steps).evaluations;
    def.mode = SB_MODE_BATCH;
    cr_expect(advance(&def, &batch, dt, steps).evaluations == evaluations && same_bits(&batch, &frames),
              "%s, force kind %d, %zu particles, %s", def.method->name, def.force.kind, count, sb_isa_name(def.isa));
    sb_particles_free(&frames);
    sb_particles_free(&batch);
}

/* Cheap steps go in pairs after the first. One case has a step left over, and they differ in how the tail is stepped.
 */
Test(same_bits, batch_mode_in_pairs_of_steps)
{
    sb_particles varied = random_particles(21, SB_F64, 4);
    FOR_EACH_METHOD (method) {
        FOR_EACH_BUILT_IN_FORCE (kind) {
            FOR_EACH_ISA (isa) {
                sb_stepper_def def = def_of(method, busy_force(kind));
                def.isa = isa;
                expect_batch_equals_frames(def, 17, 6);
                def.force.each[SB_C] = varied.x[0];
                expect_batch_equals_frames(def, 21, 5);
            }
        }
    }
    sb_particles_free(&varied);
}

static void expect_the_counts_of_one_thread(sb_stepper_def def)
{
    sb_stepper_report reports[2];
    for (int i = 0; i < 2; i++) {
        sb_particles particles = random_particles(700, SB_F64, SEED);
        reports[i] = advance(&def, &particles, dt, STEPS);
        sb_particles_free(&particles);
        def.threads = 1;
    }
    cr_expect_gt(reports[1].contacts, 0);
    cr_expect_eq(reports[0].contacts, reports[1].contacts, "%s", def.method->name);
    cr_expect_eq(reports[0].evaluations, reports[1].evaluations, "%s", def.method->name);
}

Test(same_bits, threads)
{
    const char *const names[] = {"rk4", "verlet", "implicit-midpoint"};
    sb_stepper_def def = sb_default_stepper_def();
    def.threads = 2;
    sb_stepper *probe = NULL;
    if (sb_stepper_create(&def, &(sb_particles){0}, &probe) == SB_UNSUPPORTED)
        cr_skip_test("this build has no OpenMP");
    sb_stepper_destroy(probe);

    const sb_force formula = formula_force("-x*speed", "t - y/r", "-vz");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (int threads = 2; threads <= 3; threads++) {
            def = def_of(sb_method_find(names[i]), busy_force(SB_FORCE_SPRING));
            def.threads = threads;
            def.mode = threads == 2 ? SB_MODE_FRAME : SB_MODE_BATCH;
            expect_plain_bits(def, 129); /* the last thread gets one particle */
            def.force = formula;
            expect_plain_bits(between_walls(def, SB_IMPACT_LOCATE), 700);
            expect_the_counts_of_one_thread(between_walls(def, SB_IMPACT_LOCATE));
        }
    }
    free_formula_force(formula);
}

/* The built-in forces, operation for operation. */
#define SPELL_FORCES(name, real, sqrt, cos)                                                          \
    static void name(const sb_force_batch *batch)                                                    \
    {                                                                                                \
        real p[SB_MU + 1];                                                                           \
        for (int k = 0; k <= SB_MU; k++)                                                             \
            p[k] = (real)batch->force->value[k];                                                     \
        for (size_t i = 0; i < batch->at.count; i++) {                                               \
            real x[3], v[3], air[3];                                                                 \
            for (int k = 0; k < 3; k++) {                                                            \
                x[k] = ((const real *)batch->at.x[k])[i];                                            \
                v[k] = ((const real *)batch->at.v[k])[i];                                            \
                air[k] = v[k] - p[SB_WX + k];                                                        \
            }                                                                                        \
            const real rate = p[SB_C] * sqrt(air[0] * air[0] + air[1] * air[1] + air[2] * air[2]);   \
            const real r2 = x[0] * x[0] + x[1] * x[1] + x[2] * x[2];                                 \
            const real drive[3] = {p[SB_F] * cos(p[SB_OMEGA] * (real)batch->t)};                     \
            for (int k = 0; k < 3; k++) {                                                            \
                const real by_kind[] = {                                                             \
                    [SB_FORCE_GRAVITY] = p[SB_GX + k],                                               \
                    [SB_FORCE_LINEAR_DRAG] = p[SB_GX + k] + p[SB_C] * p[SB_WX + k] - p[SB_C] * v[k], \
                    [SB_FORCE_QUADRATIC_DRAG] = p[SB_GX + k] - rate * air[k],                        \
                    [SB_FORCE_SPRING] = drive[k] - p[SB_K] * x[k] - p[SB_C] * v[k],                  \
                    [SB_FORCE_CENTRAL] = -p[SB_MU] * (1 / r2) * sqrt(1 / r2) * x[k],                 \
                };                                                                                   \
                ((real *)batch->a[k])[i] = by_kind[*(const sb_force_kind *)batch->force->user];      \
            }                                                                                        \
        }                                                                                            \
    }

SPELL_FORCES(spelled_in_f64, double, sqrt, cos)
SPELL_FORCES(spelled_in_f32, float, sqrtf, cosf)

static void expect_engines_agree(sb_stepper_def def, sb_precision precision)
{
    sb_force_kind kind = def.force.kind;
    sb_particles expected = stepped(&def, 67, precision);
    def.force.kind = SB_FORCE_CALLBACK;
    def.force.accelerate = precision == SB_F64 ? spelled_in_f64 : spelled_in_f32;
    def.force.precisions = 1U << precision;
    def.force.user = &kind;
    /* A callback has no graph, so Newton's method takes differences for its derivatives, and rounds otherwise. */
    if (def.method->flags & SB_METHOD_IMPLICIT) {
        sb_particles by_graph = expected;
        expected = stepped(&def, 67, precision);
        for (size_t i = 0; i < expected.count; i++)
            EXPECT_NEAR(state_distance(sb_particles_get(&by_graph, i), sb_particles_get(&expected, i)), 0,
                        64 * epsilon_of(precision), def.method->name);
        sb_particles_free(&by_graph);
    }
    expect_bits_on_every_isa(def, &expected);
    sb_particles_free(&expected);
}

Test(same_bits, kernels_and_the_interpreter)
{
    FOR_EACH_METHOD (method) {
        FOR_EACH_BUILT_IN_FORCE (kind) {
            sb_stepper_def def = def_of(method, busy_force(kind));
            /* A game engine's rule gets a callback's b as a + c v, which rounds twice more than a kernel's. */
            if (strstr(method->update, "b(t") && (kind == SB_FORCE_LINEAR_DRAG || kind == SB_FORCE_SPRING))
                def.force.value[SB_C] = 0;
            FOR_EACH_PRECISION (precision) {
                expect_engines_agree(def, precision);
                if (kind == SB_FORCE_QUADRATIC_DRAG)
                    expect_engines_agree(between_walls(def, SB_IMPACT_LOCATE), precision);
            }
        }
    }
}

/* Each particle against a stepper of its own, in which its parameters are shared ones. */
static void expect_own_parameters_apply(sb_stepper_def def, size_t count, sb_precision precision)
{
    const sb_stepper_def shared = def;
    const int varied[] = {SB_GY, SB_WX, SB_C, SB_K, SB_OMEGA, SB_MU};
    sb_particles values = random_particles(count, precision, 4);
    for (int k = 0; k < 6; k++)
        def.force.each[varied[k]] = k < 3 ? values.v[k] : values.x[k - 3];
    def.force.each[SB_C] = values.x[0]; /* positive */

    sb_particles expected = random_particles(count, precision, SEED);
    for (size_t i = 0; i < count; i++) {
        sb_stepper_def own = shared;
        for (int k = 0; k < 6; k++)
            own.force.value[varied[k]] = sb_force_parameter(&def.force, precision, i, varied[k]);
        sb_particles_set(&expected, i, try_to_fly(&own, precision, sb_particles_get(&expected, i), dt, STEPS).end);
    }
    expect_bits_on_every_isa(def, &expected);
    sb_particles_free(&expected);
    sb_particles_free(&values);
}

Test(same_bits, parameters_for_each_particle)
{
    FOR_EACH_METHOD (method) {
        FOR_EACH_PRECISION (precision) {
            FOR_EACH_BUILT_IN_FORCE (kind)
                expect_own_parameters_apply(def_of(method, busy_force(kind)), 23, precision);
            const sb_stepper_def def = def_of(method, busy_force(SB_FORCE_LINEAR_DRAG));
            expect_own_parameters_apply(between_walls(def, SB_IMPACT_LOCATE), 256 + 7, precision);
        }
    }
}

/* The arrays lie one element apart, off every register's alignment, with a sentinel in each gap. */
static void expect_own_arrays_work(const sb_stepper_def *def, size_t count, sb_precision precision)
{
    enum { SENTINEL = 0x5A };
    const size_t size = precision == SB_F64 ? sizeof(double) : sizeof(float);
    const size_t stride = (count + 1) * size;
    unsigned char *block = malloc(6 * stride + size);
    cr_assert_not_null(block);
    memset(block, SENTINEL, 6 * stride + size);
    sb_particles own = {.count = count, .precision = precision};
    for (int axis = 0; axis < 3; axis++) {
        own.x[axis] = block + size + axis * stride;
        own.v[axis] = block + size + (3 + axis) * stride;
    }
    uint64_t seed = SEED;
    for (size_t i = 0; i < count; i++)
        sb_particles_set(&own, i, random_state(&seed));

    advance(def, &own, dt, STEPS);
    sb_particles expected = stepped_plainly(*def, count, precision);
    cr_expect(same_bits(&own, &expected), "%zu particles on %s", count, sb_isa_name(def->isa));
    for (size_t byte = 0; byte < 7 * size; byte++)
        cr_expect_eq(block[byte / size * stride + byte % size], SENTINEL);
    sb_particles_free(&expected);
    free(block);
}

Test(same_bits, unaligned_arrays_of_the_callers)
{
    const size_t counts[] = {1, 7, 64, 70, 259};
    FOR_EACH_ISA (isa) {
        FOR_EACH_PRECISION (precision) {
            for (size_t i = 0; i < COUNT_OF(counts); i++) {
                sb_stepper_def def = def_of(sb_method_find("verlet"), busy_force(SB_FORCE_CENTRAL));
                def.isa = isa;
                expect_own_arrays_work(&def, counts[i], precision);
                def = between_walls(def, SB_IMPACT_REFLECT);
                expect_own_arrays_work(&def, counts[i], precision);
            }
        }
    }
}

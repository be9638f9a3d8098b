/* What sb_stepper_create and sb_stepper_set_parameter refuse, and what they must go on accepting. */
#include "support.h"

SUITE(refusals);

static sb_status try_to_create(const sb_stepper_def *def, const sb_particles *particles)
{
    sb_stepper *stepper = NULL;
    const sb_status status = sb_stepper_create(def, particles, &stepper);
    cr_expect_eq(stepper != NULL, status == SB_OK);
    sb_stepper_destroy(stepper);
    return status;
}

#define EXPECT_STATUS(change, status)                                    \
    do {                                                                 \
        sb_stepper_def def = sb_default_stepper_def();                   \
        sb_particles view = particles;                                   \
        change;                                                          \
        cr_expect_eq(try_to_create(&def, &view), status, "%s", #change); \
    } while (0)

static void do_nothing(const sb_force_batch *batch)
{
    (void)batch;
}

static sb_status stand_still(const sb_step *step)
{
    (void)step;
    return SB_OK;
}

Test(refusals, invalid_definitions_are_refused)
{
    sb_particles particles = random_particles(3, SB_F32, 1);
    const sb_method stepless = {.name = "stepless"};
    sb_method overloaded = *sb_method_find("backward-euler");
    overloaded.step = stand_still;
    overloaded.carried = SB_MAX_CARRIED + 1;

    EXPECT_STATUS((void)0, SB_OK);
    EXPECT_STATUS(def.method = NULL, SB_INVALID);
    EXPECT_STATUS(def.method = &stepless, SB_INVALID);
    EXPECT_STATUS(def.method = &overloaded, SB_INVALID);
    EXPECT_STATUS(def.force.kind = SB_FORCE_FORMULA, SB_INVALID);
    EXPECT_STATUS(def.force.kind = SB_FORCE_CALLBACK, SB_INVALID);
    EXPECT_STATUS(def.force.kind = 99, SB_INVALID);
    EXPECT_STATUS(def.isa = 99, SB_INVALID);
    EXPECT_STATUS(def.math = 99, SB_INVALID);
    EXPECT_STATUS(def.mode = 99, SB_INVALID);
    EXPECT_STATUS(def.threads = 0, SB_INVALID);
    EXPECT_STATUS(def.threads = SB_MAX_THREADS + 1, SB_INVALID);
    EXPECT_STATUS(def.snap = -1, SB_INVALID);
    EXPECT_STATUS(def.snap = NAN, SB_INVALID);
    EXPECT_STATUS(def.walls.min[2] = def.walls.max[2] = 1, SB_INVALID);
    EXPECT_STATUS(def.walls.max[0] = NAN, SB_INVALID);
    EXPECT_STATUS(def.walls.restitution = -0.1, SB_INVALID);
    EXPECT_STATUS(def.walls.restitution = HUGE_VAL, SB_INVALID);
    EXPECT_STATUS(def.walls.rest_speed = NAN, SB_INVALID);
    EXPECT_STATUS(def.walls.impact = 99, SB_INVALID);
    EXPECT_STATUS(view.v[1] = NULL, SB_INVALID);
    EXPECT_STATUS(view.precision = 99, SB_INVALID);
    EXPECT_STATUS(def.force = ((sb_force){SB_FORCE_CALLBACK, .accelerate = do_nothing}), SB_UNSUPPORTED);
    EXPECT_STATUS(def.isa = sb_isa_available(SB_ISA_NEON) ? SB_ISA_SSE2 : SB_ISA_NEON, SB_UNSUPPORTED);

    const sb_stepper_def valid = sb_default_stepper_def();
    cr_expect_eq(try_to_create(NULL, &particles), SB_INVALID);
    cr_expect_eq(try_to_create(&valid, NULL), SB_INVALID);
    sb_particles_free(&particles);
}

Test(refusals, reserved_fields_must_be_zero)
{
    sb_particles particles = random_particles(3, SB_F64, 1);
    for (int i = 0; i < 4; i++) {
        sb_method method = {.name = "still", .step = stand_still};
        EXPECT_STATUS(def.method = &method, SB_OK);
        method.reserved[i] = &method;
        EXPECT_STATUS(def.method = &method, SB_INVALID);
        EXPECT_STATUS(def.reserved[i] = &method, SB_INVALID);
        EXPECT_STATUS(def.force.reserved[i] = &method, SB_INVALID);
    }
    sb_particles_free(&particles);
}

enum { LENGTH = 5 };

/* Six arrays that touch, with room for a seventh before them and another after. */
static sb_particles packed_in(double block[8 * LENGTH], sb_precision precision, size_t size)
{
    sb_particles particles = {.count = LENGTH, .precision = precision};
    for (size_t axis = 0; axis < 3; axis++) {
        particles.x[axis] = (char *)block + (1 + axis) * LENGTH * size;
        particles.v[axis] = (char *)block + (4 + axis) * LENGTH * size;
    }
    return particles;
}

static void **array_in(sb_particles *particles, int index)
{
    return index < 3 ? &particles->x[index] : &particles->v[index - 3];
}

Test(refusals, arrays_may_touch_but_not_overlap)
{
    double block[8 * LENGTH] = {0};
    FOR_EACH_PRECISION (precision) {
        const size_t size = precision == SB_F64 ? sizeof(double) : sizeof(float);
        sb_particles particles = packed_in(block, precision, size);
        EXPECT_STATUS((void)0, SB_OK);
        for (int i = 0; i < 6; i++) {
            for (int k = 0; k < 6; k++)
                EXPECT_STATUS(*array_in(&view, i) = *array_in(&view, k), i == k ? SB_OK : SB_INVALID);
            EXPECT_STATUS(*array_in(&view, i) = (char *)*array_in(&view, i) + size, i == 5 ? SB_OK : SB_INVALID);
            EXPECT_STATUS(*array_in(&view, i) = (char *)*array_in(&view, i) - size, i == 0 ? SB_OK : SB_INVALID);
            EXPECT_STATUS(def.force.each[SB_GY] = *array_in(&view, i), SB_INVALID);
            EXPECT_STATUS(def.force.each[SB_MU] = *array_in(&view, i), SB_OK); /* gravity does not read it */
        }
        EXPECT_STATUS(def.force.each[SB_GX] = def.force.each[SB_GY] = block, SB_OK);
        EXPECT_STATUS(def.force.each[SB_GX] = (char *)block + size, SB_INVALID);
        EXPECT_STATUS((view.count = 0, view.x[0] = view.x[1]), SB_OK);
    }
}

/* A force reads a parameter if another value of it gives another motion. */
static bool changes_the_motion(sb_stepper_def def, int index, sb_state start)
{
    const sb_state before = fly(&def, start, 0.1, 2);
    def.force.value[index] += 1;
    return state_distance(fly(&def, start, 0.1, 2), before) > 0;
}

static void expect_nan_refused_where_read(sb_force force)
{
    const sb_state start = {{1, 2, 3}, {-1, 0.5, 2}};
    const sb_stepper_def sound = def_of(sb_method_find("rk4"), force);
    for (int index = 0; index < SB_MAX_PARAMETERS; index++) {
        const sb_status expected = changes_the_motion(sound, index, start) ? SB_INVALID : SB_OK;
        sb_particles particle = particles_from(&start, 1, SB_F64);
        sb_stepper_def def = sound;
        def.force.value[index] = NAN;
        cr_expect_eq(try_to_create(&def, &particle), expected, "force %d, parameter %d", force.kind, index);
        def.force.each[index] = &force.value[index];
        cr_expect_eq(state_distance(fly(&def, start, 0.1, 2), fly(&sound, start, 0.1, 2)), 0);

        /* Refused or unread, the NaN leaves the motion as it was. */
        sb_stepper *stepper = make_stepper(&sound, &particle);
        cr_expect_eq(sb_stepper_set_parameter(stepper, index, NAN), expected, "force %d, parameter %d", force.kind,
                     index);
        cr_expect_eq(sb_stepper_advance(stepper, 0.1, 0, 2), SB_OK);
        cr_expect_eq(state_distance(sb_particles_get(&particle, 0), fly(&sound, start, 0.1, 2)), 0);
        sb_stepper_destroy(stepper);
        sb_particles_free(&particle);
    }
}

Test(refusals, a_nan_is_refused_in_just_those_parameters_that_the_force_reads)
{
    FOR_EACH_BUILT_IN_FORCE (kind)
        expect_nan_refused_where_read(busy_force(kind));

    const char *const names[SB_MAX_PARAMETERS] = {"unused", "k", [SB_MAX_PARAMETERS - 1] = "last"};
    sb_formula *formula = NULL;
    cr_assert_eq(sb_formula_create((const char *[]){"-k*x", NULL, "last"}, names, SB_MAX_PARAMETERS, &formula, NULL),
                 SB_OK);
    expect_nan_refused_where_read((sb_force){SB_FORCE_FORMULA, .formula = formula});
    sb_formula_destroy(formula);
}

Test(refusals, a_callback_may_give_nan_a_meaning_and_any_parameter_may_be_infinite)
{
    sb_particles particles = random_particles(3, SB_F64, 1);
    EXPECT_STATUS(def.force = ((sb_force){SB_FORCE_CALLBACK, .value = {NAN}, .accelerate = do_nothing}), SB_OK);
    EXPECT_STATUS(def.force.value[SB_GY] = HUGE_VAL, SB_OK);
    sb_particles_free(&particles);
}

/* The kernels of the forces with a root work on several registers of particles at once. Filling and draining that
 * pipeline must leave no trace. */
#include <fenv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support.h"

SUITE(pipeline);

enum { SEED = 11, ARRAYS = 6 };
static const double dt = 0.05;
static const sb_force_kind with_a_root[] = {SB_FORCE_QUADRATIC_DRAG, SB_FORCE_CENTRAL};

/* From less than one register to more than the longest pipeline and the largest ring hold. */
static const size_t counts[] = {3, 4, 8, 16, 24, 35, 48, 64, 80, 131, 144, 272};

static void for_each_kernel(sb_math math, void (*check)(const sb_stepper_def *, sb_precision))
{
    FOR_EACH_METHOD (method) {
        for (size_t i = 0; i < COUNT_OF(with_a_root); i++) {
            FOR_EACH_ISA (isa) {
                sb_stepper_def def = def_of(method, busy_force(with_a_root[i]));
                def.isa = isa;
                def.math = math;
                FOR_EACH_PRECISION (precision)
                    check(&def, precision);
            }
        }
    }
}

/* Each array has a page to itself, between two that may not be touched. */
static void expect_scalar_bits_between_guards(const sb_stepper_def *def, sb_precision precision)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t size = precision == SB_F64 ? sizeof(double) : sizeof(float);
    char *block = mmap(NULL, (2 * ARRAYS + 1) * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(block != MAP_FAILED);
    for (size_t k = 0; k < ARRAYS; k++)
        cr_assert(mprotect(block + (2 * k + 1) * page, page, PROT_READ | PROT_WRITE) == 0);

    sb_stepper_def scalar = *def;
    scalar.isa = SB_ISA_SCALAR;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        sb_particles expected = random_particles(counts[i], precision, SEED);
        sb_particles guarded = {.count = counts[i], .precision = precision};
        for (size_t axis = 0; axis < 3; axis++) { /* one axis starts at a guard, and two end at one */
            const size_t offset = axis == 0 ? 0 : page - counts[i] * size;
            guarded.x[axis] = memcpy(block + (2 * axis + 1) * page + offset, expected.x[axis], counts[i] * size);
            guarded.v[axis] = memcpy(block + (2 * axis + 7) * page + offset, expected.v[axis], counts[i] * size);
        }
        advance(&scalar, &expected, dt, 2);
        advance(def, &guarded, dt, 2);
        cr_expect(same_bits(&guarded, &expected), "%s, force %d, %zu particles, %s, %s", def->method->name,
                  def->force.kind, counts[i], precision_name(precision), sb_isa_name(def->isa));
        sb_particles_free(&expected);
    }
    munmap(block, (2 * ARRAYS + 1) * page);
}

Test(pipeline, any_length_stays_within_its_arrays_and_gives_the_scalar_bits)
{
    for_each_kernel(SB_MATH_STRICT, expect_scalar_bits_between_guards);
}

static void expect_equal_particles_stay_equal(const sb_stepper_def *def, sb_precision precision)
{
    enum { COUNT = 272 };
    uint64_t seed = SEED;
    const sb_state start = random_state(&seed);
    sb_particles particles = random_particles(COUNT, precision, SEED);
    for (size_t i = 0; i < COUNT; i++)
        sb_particles_set(&particles, i, start);
    advance(def, &particles, dt, 3);
    double worst = 0;
    for (size_t i = 1; i < COUNT; i++)
        worst = fmax(worst, state_distance(sb_particles_get(&particles, i), sb_particles_get(&particles, 0)));
    cr_expect(worst == 0, "%s, force %d, %s", def->method->name, def->force.kind, sb_isa_name(def->isa));
    sb_particles_free(&particles);
}

Test(pipeline, fast_math_rounds_alike_wherever_a_particle_stands)
{
    for_each_kernel(SB_MATH_FAST, expect_equal_particles_stay_equal);
}

static void expect_no_exception(const sb_stepper_def *def, sb_precision precision)
{
    sb_particles particles = random_particles(32, precision, SEED);
    sb_stepper *stepper = make_stepper(def, &particles);
    feclearexcept(FE_ALL_EXCEPT);
    const sb_status status = sb_stepper_step(stepper, 0, dt);
    const int raised = fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
    cr_expect(status == SB_OK && !raised, "%s, force %d, %s", def->method->name, def->force.kind,
              sb_isa_name(def->isa));
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);
}

/* A game may run with these trapped. */
Test(pipeline, idle_stages_raise_no_floating_point_exception)
{
    for_each_kernel(SB_MATH_STRICT, expect_no_exception);
    for_each_kernel(SB_MATH_FAST, expect_no_exception);
}

/* Strict math gives the same bits on every machine. The first hash was taken from a build of release 1.0.0.
 *
 * The runs use only arithmetic that IEEE 754 fixes: the spring has no drive, the formula calls nothing in libm but
 * sqrt, and `bullet` and `frame-friction`, which call exp, are left out. The inputs are made here and not in support.c,
 * since they must stay as they are. */
#include <inttypes.h>
#include <stdio.h>

#include "support.h"

SUITE(pinned_bits);

/* Users replay games and store baselines on the strength of this one. Never change it. */
static const uint64_t free_flight_hash = 0x3102DBE1960A7728;

/* A change to Newton's method or to the search for an impact may move this one. Show that the results moved by
 * round-off only, and then pin the value that the failure prints. */
static const uint64_t solved_hash = 0x097B547E041DDFC4;

/* The explicit methods of 1.0.0. A later method does not join this list. */
static const char *const explicit_methods[] = {"euler",
                                               "semi-implicit-euler",
                                               "trapezoid",
                                               "euler-richardson",
                                               "rk4",
                                               "heun",
                                               "rk3",
                                               "dopri5",
                                               "velocity-verlet",
                                               "leapfrog",
                                               "forest-ruth",
                                               "pefrl",
                                               "yoshida6",
                                               "blanes-moan",
                                               "box2d",
                                               "box2d-v2",
                                               "godot",
                                               "jolt"};
static const char *const implicit_methods[] = {"backward-euler", "implicit-trapezoid", "implicit-midpoint"};

enum { COUNT = 77, STEPS = 12 }; /* 77 particles leave a tail on every ISA */
static const uint64_t fnv_basis = 0xCBF29CE484222325U;

/* FNV-1a, whatever the machine's byte order. */
static uint64_t with_word(uint64_t hash, uint64_t word)
{
    for (int byte = 0; byte < 8; byte++)
        hash = (hash ^ (word >> 8 * byte & 0xFFU)) * 0x100000001B3U;
    return hash;
}

/* Coordinates in [1, 2), and velocity components in [-2, 2). */
static sb_particles scattered(sb_precision precision, uint32_t seed)
{
    sb_state states[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        for (int k = 0; k < 6; k++) {
            seed = seed * 1664525U + 1013904223U;
            const double fraction = (seed >> 12) / 0x1p20;
            if (k < 3)
                states[i].x[k] = 1 + fraction;
            else
                states[i].v[k - 3] = 4 * fraction - 2;
        }
    }
    return particles_from(states, COUNT, precision);
}

static double damping(const sb_force *force, sb_precision precision, size_t particle, double t)
{
    (void)t;
    return sb_force_parameter(force, precision, particle, SB_C);
}

/* A damped spring that twists, and reads the clock. */
static void twist(const sb_force_batch *batch)
{
    const sb_precision precision = batch->at.precision;
    for (size_t i = 0; i < batch->at.count; i++) {
        const sb_state s = sb_particles_get(&batch->at, i);
        const double k = sb_force_parameter(batch->force, precision, batch->first + i, SB_K);
        const double c = damping(batch->force, precision, batch->first + i, batch->t);
        for (int axis = 0; axis < 3; axis++) {
            const double a = batch->t * s.x[(axis + 1) % 3] - k * s.x[axis] - c * s.v[axis];
            if (precision == SB_F64)
                ((double *)batch->a[axis])[i] = a;
            else
                ((float *)batch->a[axis])[i] = (float)a;
        }
    }
}

static uint64_t with_run(uint64_t hash, const sb_stepper_def *def, sb_precision precision)
{
    sb_particles particles = scattered(precision, 1);
    advance(def, &particles, 0.03, STEPS);
    bool finite = true; /* machines differ in the bits of a NaN, and it would hide the arithmetic before it */
    for (size_t i = 0; i < COUNT; i++) {
        const sb_state state = sb_particles_get(&particles, i);
        finite = finite && state_distance(state, state) == 0;
        uint64_t words[6];
        memcpy(words, &state, sizeof words);
        for (int k = 0; k < 6; k++)
            hash = with_word(hash, words[k]);
    }
    cr_expect(finite, "%s, force %d", def->method->name, def->force.kind);
    sb_particles_free(&particles);
    return hash;
}

/* One method under each kind of force, in both precisions, with shared parameters and then with each particle's own. */
static uint64_t hash_of_method(sb_stepper_def def, const char *name)
{
    const char *const names[] = {[SB_GY] = "gy", [SB_C] = "c", [SB_K] = "k", [SB_MU] = "mu"};
    const char *const texts[] = {"-mu*x/r^3", "gy + t - c*speed*vy", "-k*z + sqrt(abs(x*y))/3 - 0.1*vx^2"};
    sb_formula *formula = NULL;
    cr_assert_eq(sb_formula_create(texts, names, COUNT_OF(names), &formula, NULL), SB_OK);
    def.method = sb_method_find(name);
    cr_assert_not_null(def.method, "%s", name);

    uint64_t hash = fnv_basis;
    for (sb_force_kind kind = SB_FORCE_GRAVITY; kind <= SB_FORCE_CALLBACK; kind++) {
        FOR_EACH_PRECISION (precision) {
            def.force = (sb_force){
                .kind = kind,
                .value = {0.3, -7.7, 1.1, -0.6, 0.2, 1.4, [SB_C] = 0.45, [SB_K] = 3.1, [SB_MU] = 1.3},
                .formula = formula,
                .accelerate = twist,
                .damping = damping,
                .precisions = SB_HAS_F64 | SB_HAS_F32,
            };
            hash = with_run(hash, &def, precision);

            sb_particles own = scattered(precision, 2);
            def.force.each[SB_GY] = own.v[0];
            def.force.each[SB_WX] = own.v[1];
            def.force.each[SB_C] = own.x[0];
            def.force.each[SB_K] = own.x[1];
            def.force.each[SB_MU] = own.x[2];
            hash = with_run(hash, &def, precision);
            sb_particles_free(&own);
        }
    }
    sb_formula_destroy(formula);
    return hash;
}

static uint64_t with_methods(uint64_t hash, sb_stepper_def def, const char *const names[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = with_word(hash, hash_of_method(def, names[i]));
    return hash;
}

/* This prints for itself, because the stand-in for Criterion on other machines drops messages. */
static void expect_hash(uint64_t hash, uint64_t pinned, sb_isa isa)
{
    if (hash != pinned)
        printf("%s: the hash is 0x%016" PRIX64 ", not 0x%016" PRIX64 "\n", sb_isa_name(isa), hash, pinned);
    cr_expect_eq(hash, pinned);
}

Test(pinned_bits, explicit_methods_in_free_flight)
{
    sb_stepper_def def = sb_default_stepper_def();
    FOR_EACH_ISA (isa) {
        def.isa = isa;
        expect_hash(with_methods(fnv_basis, def, explicit_methods, COUNT_OF(explicit_methods)), free_flight_hash, isa);
    }
}

Test(pinned_bits, implicit_methods_and_impacts)
{
    const char *const between_walls[] = {"euler", "rk4", "dopri5", "verlet", "pefrl", "box2d", "implicit-midpoint"};
    FOR_EACH_ISA (isa) {
        sb_stepper_def def = sb_default_stepper_def();
        def.isa = isa;
        uint64_t hash = with_methods(fnv_basis, def, implicit_methods, COUNT_OF(implicit_methods));
        FOR_EACH_IMPACT (impact) {
            def.walls = (sb_walls){{1, 1, 1}, {2, 2, 2}, .restitution = 0.6, .rest_speed = 0.5, .impact = impact};
            hash = with_methods(hash, def, between_walls, COUNT_OF(between_walls));
        }
        expect_hash(hash, solved_hash, isa);
    }
}

/* Checks, with nothing but the public headers, that every ISA of this machine agrees with the scalar code. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stepbench/stepper.h>

/* Lengths that leave no tail, a tail for the scalar kernel, and a padded one. */
static const size_t counts[] = {1, 64, 66, 77};
enum { FAST_ULPS = 8, HASHED_COUNT = 77 };

static void require(sb_status status)
{
    if (status != SB_OK) {
        printf("FAIL: %s\n", sb_status_text(status));
        exit(EXIT_FAILURE);
    }
}

/* In [0, 1), and with so few bits that no compiler's choice of arithmetic rounds it. */
static double next_fraction(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (double)(*seed >> 12) / 0x1p20;
}

static sb_particles stepped(const sb_stepper_def *def, size_t count, sb_precision precision, uint64_t steps)
{
    sb_particles particles;
    require(sb_particles_alloc(&particles, count, precision));
    uint32_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        sb_state state;
        for (int axis = 0; axis < 3; axis++) {
            state.x[axis] = 1 + next_fraction(&seed);
            state.v[axis] = 4 * next_fraction(&seed) - 2;
        }
        sb_particles_set(&particles, i, state);
    }
    sb_stepper *stepper = NULL;
    require(sb_stepper_create(def, &particles, &stepper));
    require(sb_stepper_advance(stepper, 0.03, 0, steps));
    sb_stepper_destroy(stepper);
    return particles;
}

static sb_stepper_def define(const sb_method *method, sb_force_kind kind, sb_isa isa)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.isa = isa;
    def.force = (sb_force){
        .kind = kind,
        .value = {0.3, -7.7, 1.1, -0.6, 0.2,
                  1.4, [SB_C] = 0.45, [SB_K] = 3.1, [SB_F] = 0.8, [SB_OMEGA] = 1.9, [SB_MU] = 1.3},
    };
    return def;
}

static sb_stepper_def boxed(sb_stepper_def def)
{
    def.walls = (sb_walls){{1, 1, 1}, {2, 2, 2}, .restitution = 0.6, .rest_speed = 0.5};
    return def;
}

/* FNV-1a over the values' bits, whatever the machine's byte order. */
static uint64_t hash_of_run(uint64_t hash, const sb_stepper_def *def, size_t count, sb_precision precision,
                            uint64_t steps)
{
    sb_particles particles = stepped(def, count, precision, steps);
    for (size_t i = 0; i < count; i++) {
        const sb_state state = sb_particles_get(&particles, i);
        uint64_t words[6];
        memcpy(words, &state, sizeof words);
        for (int byte = 0; byte < 48; byte++)
            hash = (hash ^ (words[byte / 8] >> byte % 8 * 8 & 0xFFU)) * 0x100000001B3U;
    }
    sb_particles_free(&particles);
    return hash;
}

static bool strict_matches_scalar(sb_stepper_def def, size_t count, sb_precision precision)
{
    const uint64_t hash = hash_of_run(0, &def, count, precision, 3);
    def.isa = SB_ISA_SCALAR;
    return hash == hash_of_run(0, &def, count, precision, 3);
}

/* No position or velocity, nor so any term of a step, is much above 2. */
static bool fast_is_near_strict(sb_stepper_def def, size_t count, sb_precision precision)
{
    const double tolerance = FAST_ULPS * (precision == SB_F64 ? DBL_EPSILON : (double)FLT_EPSILON);
    sb_particles strict = stepped(&def, count, precision, 1);
    def.math = SB_MATH_FAST;
    sb_particles fast = stepped(&def, count, precision, 1);
    bool near = true;
    for (size_t i = 0; i < count; i++) {
        const sb_state a = sb_particles_get(&strict, i);
        const sb_state b = sb_particles_get(&fast, i);
        for (int axis = 0; axis < 3; axis++)
            near = near && fabs(a.x[axis] - b.x[axis]) <= tolerance && fabs(a.v[axis] - b.v[axis]) <= tolerance;
    }
    sb_particles_free(&strict);
    sb_particles_free(&fast);
    return near;
}

static const char *find_fault(sb_stepper_def def, sb_precision precision)
{
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        if (!strict_matches_scalar(def, counts[i], precision))
            return "strict differs from scalar";
        if (!fast_is_near_strict(def, counts[i], precision))
            return "fast is far from strict";
    }
    if (!strict_matches_scalar(boxed(def), HASHED_COUNT, precision))
        return "strict differs from scalar between walls";

    sb_particles values = stepped(&def, HASHED_COUNT, precision, 0);
    def.force.each[SB_GY] = def.force.each[SB_C] = def.force.each[SB_MU] = values.x[0];
    const bool matches = strict_matches_scalar(def, HASHED_COUNT, precision);
    sb_particles_free(&values);
    return matches ? NULL : "strict differs from scalar with parameters for each particle";
}

static int count_faults(sb_isa isa)
{
    int faults = 0;
    for (size_t i = 0; sb_method_at(i); i++) {
        for (sb_force_kind kind = SB_FORCE_GRAVITY; kind < SB_FORCE_FORMULA; kind++) {
            for (sb_precision precision = SB_F64; precision <= SB_F32; precision++) {
                const char *fault = find_fault(define(sb_method_at(i), kind, isa), precision);
                if (fault)
                    printf("FAIL: %s, %s, force %d, %s: %s\n", sb_isa_name(isa), sb_method_at(i)->name, (int)kind,
                           precision == SB_F64 ? "f64" : "f32", fault);
                faults += fault != NULL;
            }
        }
    }
    return faults;
}

int main(void)
{
    bool passed = true;
    for (sb_isa isa = SB_ISA_SCALAR; sb_isa_name(isa); isa++) {
        if (!sb_isa_available(isa))
            continue;
        const bool sound = count_faults(isa) == 0;
        printf("%s: %s\n", sb_isa_name(isa), sound ? "ok" : "failed");
        passed = passed && sound;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

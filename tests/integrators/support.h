/* What the library's tests share: loops over the variants, seeded inputs, and short ways to run a stepper. */
#pragma once

#include <float.h>
#include <math.h>
#include <string.h>

#include <criterion/criterion.h>
#include <stepbench/formula.h>
#include <stepbench/stepper.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SUITE(name) TestSuite(name, .timeout = 120)

#define FOR_EACH_METHOD(method) for (const sb_method *method = sb_method_at(0); method; method = method_after(method))
#define FOR_EACH_ISA(isa) for (sb_isa isa = SB_ISA_SCALAR; sb_isa_name(isa); isa = available_isa_after(isa))
#define FOR_EACH_PRECISION(precision) for (sb_precision precision = SB_F64; precision <= SB_F32; precision++)
#define FOR_EACH_BUILT_IN_FORCE(kind) for (sb_force_kind kind = SB_FORCE_GRAVITY; kind < SB_FORCE_FORMULA; kind++)
#define FOR_EACH_IMPACT(impact) for (sb_impact impact = SB_IMPACT_LOCATE; impact <= SB_IMPACT_REFLECT; impact++)

/* `label` says which case of a loop failed. A NaN is near nothing. */
#define EXPECT_NEAR(actual, expected, tolerance, label) \
    expect_near(actual, expected, tolerance, label, #actual, __FILE__, __LINE__)

void expect_near(double actual, double expected, double tolerance, const char *label, const char *expression,
                 const char *file, int line);

const sb_method *method_after(const sb_method *method);
sb_isa available_isa_after(sb_isa isa);
bool exact_under_constant_force(const sb_method *method);

/* Whether its first step moves with the old velocity. */
bool starts_as_euler(const sb_method *method);

double epsilon_of(sb_precision precision);
const char *precision_name(sb_precision precision);

/* Uniform in [low, high). */
double random_between(uint64_t *seed, double low, double high);

/* Coordinates between 0.5 and 1.5, clear of the central force's pole, and velocity components within 2 of zero. */
sb_state random_state(uint64_t *seed);

/* The largest difference in any component; infinite if one is NaN. */
double state_distance(sb_state a, sb_state b);

sb_force gravity(double gy);

/* A built-in force with every parameter in play. */
sb_force busy_force(sb_force_kind kind);

/* Release it with free_formula_force. */
sb_force formula_force(const char *ax, const char *ay, const char *az);
void free_formula_force(sb_force force);

sb_stepper_def def_of(const sb_method *method, sb_force force);
sb_stepper *make_stepper(const sb_stepper_def *def, const sb_particles *particles);

/* Release these with sb_particles_free. */
sb_particles particles_from(const sb_state states[], size_t count, sb_precision precision);
sb_particles random_particles(size_t count, sb_precision precision, uint64_t seed);

bool same_bits(const sb_particles *a, const sb_particles *b);

/* Steps the particles from time 0, which must succeed. */
sb_stepper_report advance(const sb_stepper_def *def, const sb_particles *particles, double dt, uint64_t steps);

typedef struct flight {
    sb_status status;
    sb_state end;
    sb_stepper_report report;
} flight;

/* Steps one particle from time 0. */
flight try_to_fly(const sb_stepper_def *def, sb_precision precision, sb_state start, double dt, uint64_t steps);

/* Likewise, in f64, and it must succeed. */
sb_state fly(const sb_stepper_def *def, sb_state start, double dt, uint64_t steps);

typedef sb_state exact_motion(double t);

/* The slope of the largest position error against dt, between the two finest step lengths that clear round-off. */
double measured_order(const sb_stepper_def *def, exact_motion *exact, double t_end);

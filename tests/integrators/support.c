#include "support.h"

void expect_near(double actual, double expected, double tolerance, const char *label, const char *expression,
                 const char *file, int line)
{
    cr_expect(fabs(actual - expected) <= tolerance, "%s:%d: %s: %s is %.17g, not %.17g within %.3g", file, line, label,
              expression, actual, expected, tolerance);
}

const sb_method *method_after(const sb_method *method)
{
    size_t index = 0;
    while (sb_method_at(index) != method)
        index++;
    return sb_method_at(index + 1);
}

sb_isa available_isa_after(sb_isa isa)
{
    do
        isa++;
    while (sb_isa_name(isa) && !sb_isa_available(isa));
    return isa;
}

bool exact_under_constant_force(const sb_method *method)
{
    return (method->order >= 2 && method != sb_method_find("ab2")) || method == sb_method_find("trapezoid");
}

bool starts_as_euler(const sb_method *method)
{
    return method == sb_method_find("euler") || method == sb_method_find("chipmunk") || method == sb_method_find("ab2");
}

double epsilon_of(sb_precision precision)
{
    return precision == SB_F64 ? DBL_EPSILON : FLT_EPSILON;
}

const char *precision_name(sb_precision precision)
{
    return precision == SB_F64 ? "f64" : "f32";
}

double random_between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
    return low + (high - low) * ldexp((double)(*seed >> 11), -53);
}

sb_state random_state(uint64_t *seed)
{
    sb_state state;
    for (int axis = 0; axis < 3; axis++) {
        state.x[axis] = random_between(seed, 0.5, 1.5);
        state.v[axis] = random_between(seed, -2, 2);
    }
    return state;
}

double state_distance(sb_state a, sb_state b)
{
    double largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double dx = fabs(a.x[axis] - b.x[axis]);
        const double dv = fabs(a.v[axis] - b.v[axis]);
        largest = isnan(dx + dv) ? HUGE_VAL : fmax(largest, fmax(dx, dv));
    }
    return largest;
}

sb_force gravity(double gy)
{
    return (sb_force){.kind = SB_FORCE_GRAVITY, .value[SB_GY] = gy};
}

sb_force busy_force(sb_force_kind kind)
{
    sb_force force = {.kind = kind};
    const double values[] = {
        [SB_GX] = 0.7, [SB_GY] = -6.1, [SB_GZ] = 1.3, [SB_WX] = -1.1,   [SB_WY] = 0.4, [SB_WZ] = 0.9,
        [SB_C] = 0.35, [SB_K] = 2.6,   [SB_F] = 1.9,  [SB_OMEGA] = 2.3, [SB_MU] = 1.7};
    memcpy(force.value, values, sizeof values);
    return force;
}

sb_force formula_force(const char *ax, const char *ay, const char *az)
{
    sb_formula *formula = NULL;
    sb_formula_error error = {.message = ""};
    const sb_status status = sb_formula_create((const char *[]){ax, ay, az}, NULL, 0, &formula, &error);
    cr_assert_eq(status, SB_OK, "%s: %s", ax ? ax : "0", error.message);
    return (sb_force){.kind = SB_FORCE_FORMULA, .formula = formula};
}

void free_formula_force(sb_force force)
{
    sb_formula_destroy((sb_formula *)force.formula);
}

sb_stepper_def def_of(const sb_method *method, sb_force force)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.force = force;
    return def;
}

sb_stepper *make_stepper(const sb_stepper_def *def, const sb_particles *particles)
{
    sb_stepper *stepper = NULL;
    const sb_status status = sb_stepper_create(def, particles, &stepper);
    cr_assert_eq(status, SB_OK, "%s", sb_status_text(status));
    return stepper;
}

sb_particles particles_from(const sb_state states[], size_t count, sb_precision precision)
{
    sb_particles particles;
    cr_assert_eq(sb_particles_alloc(&particles, count, precision), SB_OK);
    for (size_t i = 0; i < count; i++)
        sb_particles_set(&particles, i, states[i]);
    return particles;
}

sb_particles random_particles(size_t count, sb_precision precision, uint64_t seed)
{
    sb_particles particles;
    cr_assert_eq(sb_particles_alloc(&particles, count, precision), SB_OK);
    for (size_t i = 0; i < count; i++)
        sb_particles_set(&particles, i, random_state(&seed));
    return particles;
}

bool same_bits(const sb_particles *a, const sb_particles *b)
{
    const size_t bytes = a->count * (a->precision == SB_F64 ? sizeof(double) : sizeof(float));
    bool same = a->count == b->count && a->precision == b->precision;
    for (int axis = 0; axis < 3; axis++)
        same = same && memcmp(a->x[axis], b->x[axis], bytes) == 0 && memcmp(a->v[axis], b->v[axis], bytes) == 0;
    return same;
}

sb_stepper_report advance(const sb_stepper_def *def, const sb_particles *particles, double dt, uint64_t steps)
{
    sb_stepper *stepper = make_stepper(def, particles);
    const sb_status status = sb_stepper_advance(stepper, dt, 0, steps);
    const sb_stepper_report report = sb_stepper_get_report(stepper);
    sb_stepper_destroy(stepper);
    cr_expect_eq(status, SB_OK, "%s: %s", def->method->name, sb_status_text(status));
    return report;
}

flight try_to_fly(const sb_stepper_def *def, sb_precision precision, sb_state start, double dt, uint64_t steps)
{
    sb_particles particle = particles_from(&start, 1, precision);
    sb_stepper *stepper = make_stepper(def, &particle);
    flight result = {.status = sb_stepper_advance(stepper, dt, 0, steps)};
    result.end = sb_particles_get(&particle, 0);
    result.report = sb_stepper_get_report(stepper);
    sb_stepper_destroy(stepper);
    sb_particles_free(&particle);
    return result;
}

sb_state fly(const sb_stepper_def *def, sb_state start, double dt, uint64_t steps)
{
    const flight result = try_to_fly(def, SB_F64, start, dt, steps);
    cr_expect_eq(result.status, SB_OK, "%s: %s", def->method->name, sb_status_text(result.status));
    return result.end;
}

static double largest_position_error(const sb_stepper_def *def, exact_motion *exact, double t_end, uint64_t steps)
{
    const sb_state start = exact(0);
    const double dt = t_end / steps;
    sb_particles particle = particles_from(&start, 1, SB_F64);
    sb_stepper *stepper = make_stepper(def, &particle);
    double largest = 0;
    for (uint64_t i = 0; i < steps; i++) {
        const sb_status status =
            sb_stepper_advance(stepper, dt, i, 1); /* a coarse implicit step may have no solution */
        const sb_state now = sb_particles_get(&particle, 0);
        const sb_state truth = exact((i + 1) * dt);
        const double error = hypot(now.x[0] - truth.x[0], hypot(now.x[1] - truth.x[1], now.x[2] - truth.x[2]));
        largest = status != SB_OK || isnan(error) ? HUGE_VAL : fmax(largest, error);
    }
    sb_stepper_destroy(stepper);
    sb_particles_free(&particle);
    return largest;
}

double measured_order(const sb_stepper_def *def, exact_motion *exact, double t_end)
{
    double order = NAN;
    double coarse = largest_position_error(def, exact, t_end, 4);
    for (uint64_t steps = 8; steps <= 2048; steps *= 2) {
        const double fine = largest_position_error(def, exact, t_end, steps);
        if (fine < 1e-12)
            break;
        order = isfinite(coarse) ? log2(coarse / fine) : NAN;
        coarse = fine;
    }
    return order;
}

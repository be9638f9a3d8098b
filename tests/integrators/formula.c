/* The formula language: what it computes, and what it refuses. */
#include <locale.h>
#include <stdio.h>

#include "integrators/internal/rules.h"
#include "support.h"

SUITE(formula);

/* At t = 0.5, x = (2, -3, 6) and v = (0, 3, -4): one Euler step of length 1 leaves the formula's value in vx. */
static double value_of(const char *text, sb_precision precision)
{
    const sb_stepper_def def = def_of(sb_method_find("euler"), formula_force(text, NULL, NULL));
    sb_particles particle = particles_from(&(sb_state){{2, -3, 6}, {0, 3, -4}}, 1, precision);
    sb_stepper *stepper = make_stepper(&def, &particle);
    cr_assert_eq(sb_stepper_step(stepper, 0.5, 1), SB_OK);
    const double value = sb_particles_get(&particle, 0).v[0];
    sb_stepper_destroy(stepper);
    sb_particles_free(&particle);
    free_formula_force(def.force);
    return value;
}

static void expect_value(const char *text, double value)
{
    FOR_EACH_PRECISION (precision)
        EXPECT_NEAR(value_of(text, precision), value, 2 * epsilon_of(precision) * fabs(value), text);
}

Test(formula, precedence)
{
    expect_value("1 + 2*3", 7);
    expect_value("(1 + 2)*3", 9);
    expect_value("10 - 4 - 3", 3);
    expect_value("36/6/3*5", 10);
    expect_value("-y^2", -9);
    expect_value("(-y)^3", 27);
    expect_value("x^x^3", 256);
    expect_value("4^-x*3", 0.1875);
    expect_value("y^4", 81);
    expect_value("5 - -+-x", 3);
    expect_value(" \t2 *\r\n-z ", -12);
}

Test(formula, names)
{
    expect_value("t + 10*x + 100*y + 1000*z", 5720.5);
    expect_value("vx + 10*vy + 100*vz", -370);
    expect_value("r", 7);
    expect_value("speed", 5);
    expect_value("pi", M_PI);
}

Test(formula, functions)
{
    expect_value("sin(x)", sin(2));
    expect_value("cos(x)", cos(2));
    expect_value("tan(t)", tan(0.5));
    expect_value("atan2(y, x)", atan2(-3, 2));
    expect_value("exp(y)", exp(-3));
    expect_value("log(z)", log(6));
    expect_value("sqrt (z)", sqrt(6));
    expect_value("tanh(t)", tanh(0.5));
    expect_value("abs(y) + abs(x)", 5);
    expect_value("sign(y) + 10*sign(vx) + 100*sign(z)", 99);
    expect_value("min(x, y) + 10*min(x, z)", 17);
    expect_value("max(x, y) + 10*max(x, z)", 62);
}

Test(formula, inverse_and_hyperbolic_functions)
{
    expect_value("asin(t)", M_PI / 6);
    expect_value("acos(t)", M_PI / 3);
    expect_value("atan(x*t)", M_PI / 4);
    expect_value("sinh(x)", (exp(2) - exp(-2)) / 2);
    expect_value("cosh(x)", (exp(2) + exp(-2)) / 2);
    expect_value("hypot(vy, vz)", 5);
    expect_value("floor(t) + 10*floor(-t) + 100*floor(z)", 590);
}

Test(formula, three_ways_to_write_a_power)
{
    expect_value("x**x**3", 256);
    expect_value("-y**2*x", -18);
    expect_value("pow(y, 3) + pow(4, t) + pow(x, -1)", -24.5);
}

Test(formula, comparisons_give_one_or_zero_and_bind_loosest)
{
    expect_value("(x < 2) + 2*(x <= 2) + 4*(x > 2) + 8*(x >= 2)", 10);
    expect_value("(y < x) + 2*(y <= x) + 4*(y > x) + 8*(y >= x)", 3);
    expect_value("(t < 0.5) + 2*(t <= 0.5) + 4*(0.5 < t) + 8*(t > 0.25)", 10);
    expect_value("x + 5 > 3*x", 1);
    expect_value("if(y < 0, z, x) + 10*if(vx, z, x) + 100*if(y, z, x)", 626);
    expect_value("if(y > 0, log(y), 7)", 7);
}

Test(formula, a_name_is_a_function_only_before_a_bracket)
{
    sb_formula *formula = NULL;
    const char *const text[3] = {"floor*floor(floor + 0.5) + max(max, 1)"};
    cr_assert_eq(sb_formula_create(text, (const char *[]){"floor", "max"}, 2, &formula, NULL), SB_OK);
    const sb_force force = {.kind = SB_FORCE_FORMULA, .value = {2.75, 10}, .formula = formula};
    const sb_stepper_def def = def_of(sb_method_find("euler"), force);
    sb_particles particle = particles_from(&(sb_state){0}, 1, SB_F64);
    advance(&def, &particle, 1, 1);
    cr_expect_eq(sb_particles_get(&particle, 0).v[0], 18.25);
    sb_particles_free(&particle);
    sb_formula_destroy(formula);
}

static bool jumps(const char *text)
{
    sb_formula *formula = NULL;
    cr_assert_eq(sb_formula_create((const char *[3]){text}, (const char *[]){"k"}, 1, &formula, NULL), SB_OK);
    const bool found = formula->jumps;
    sb_formula_destroy(formula);
    return found;
}

Test(formula, a_force_jumps_only_where_the_motion_decides)
{
    const char *const jumping[] = {"sign(vx)", "x < k", "k <= sin(t)", "floor(r)", "if(max(x, 0), 1, 2)"};
    const char *const continuous[] = {"abs(x)", "max(x, k)", "floor(k)*x", "if(k < 1, x, vx)", "if(k, t, x)"};
    for (size_t i = 0; i < COUNT_OF(jumping); i++) {
        cr_expect(jumps(jumping[i]), "%s", jumping[i]);
        cr_expect(!jumps(continuous[i]), "%s", continuous[i]);
    }
}

Test(formula, no_function_hides_a_nan)
{
    const char *const texts[] = {"min(log(y), 1)", "min(1, log(y))", "max(log(y), 1)", "max(1, log(y))",
                                 "sign(log(y))"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect(isnan(value_of(texts[i], SB_F64)), "%s", texts[i]);
}

static void expect_numbers_read_exactly(void)
{
    cr_expect_eq(value_of("0.1", SB_F64), 0.1);
    cr_expect_eq(value_of(".5", SB_F64), 0.5);
    cr_expect_eq(value_of("007.", SB_F64), 7);
    cr_expect_eq(value_of("6.674e-11", SB_F64), 6.674e-11);
    cr_expect_eq(value_of("1.25E+3", SB_F64), 1250);
    cr_expect_eq(value_of("1.7976931348623157e308", SB_F64), DBL_MAX);
    cr_expect_eq(value_of("1.5e-99999999999999999999", SB_F64), 0);
    cr_expect_eq(value_of("max(1,5)", SB_F64), 5);
}

Test(formula, numbers)
{
    expect_numbers_read_exactly();
}

Test(formula, numbers_under_a_locale_with_decimal_commas)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "fr_FR.UTF-8"))
        cr_skip_test("no such locale is installed");
    expect_numbers_read_exactly();
}

static sb_status compile(const char *ay, sb_formula_error *error)
{
    sb_formula *formula = NULL;
    const sb_status status =
        sb_formula_create((const char *[]){"1", ay, NULL}, (const char *[]){NULL, "k"}, 2, &formula, error);
    cr_expect_eq(formula != NULL, status == SB_OK);
    sb_formula_destroy(formula);
    return status;
}

Test(formula, an_error_points_at_its_word)
{
    const struct {
        const char *text;
        size_t offset, length;
        const char *says;
    } cases[] = {
        {"", 0, 0, "expected a number"},
        {"k * ", 4, 0, "expected a number"},
        {"2 * * x", 4, 1, "expected a number"},
        {"-kk*x", 1, 2, "unknown name"},
        {"1+sech(x)", 2, 4, "unknown function"},
        {"2x", 1, 1, "operator"},
        {"x 1.5", 2, 3, "operator"},
        {"(x + 1", 6, 0, "')'"},
        {"x + 1)", 5, 1, "closes nothing"},
        {"sin x", 4, 1, "brackets"},
        {"min(x)", 5, 1, "two arguments"},
        {"abs(x, y)", 5, 1, "no more"},
        {"0 < x < 1", 6, 1, "chain"},
        {"if(x, 1)", 7, 1, "three arguments"},
        {"1.2.3", 0, 5, "number"},
        {"x+.", 2, 1, "number"},
        {"1e999", 0, 5, "finite"},
        {"2*\xCF\x80", 2, 2, "expected a"},
        {"0x10", 1, 3, "operator"},
        {"1e99999999999999999999", 0, 22, "finite"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sb_formula_error error = {0};
        cr_assert_eq(compile(cases[i].text, &error), SB_INVALID, "%s", cases[i].text);
        cr_expect(error.axis == 1 && error.offset == cases[i].offset && error.length == cases[i].length &&
                      strstr(error.message, cases[i].says),
                  "%s: %s, at %zu for %zu", cases[i].text, error.message, error.offset, error.length);
        cr_expect_eq(compile(cases[i].text, NULL), SB_INVALID);
    }
}

static const char *nested(char *text, size_t depth)
{
    memset(text, '(', depth);
    text[depth] = 'x';
    memset(text + depth + 1, ')', depth);
    text[2 * depth + 1] = '\0';
    return text;
}

Test(formula, limits)
{
    static char text[SB_MAX_FORMULA_LENGTH + 2];
    sb_formula_error error;
    cr_expect_eq(value_of(nested(text, SB_MAX_FORMULA_DEPTH), SB_F64), 2);
    cr_assert_eq(compile(nested(text, SB_MAX_FORMULA_DEPTH + 1), &error), SB_INVALID);
    cr_expect_not_null(strstr(error.message, "200 levels"));

    for (size_t i = 0; i < SB_MAX_FORMULA_LENGTH; i += 2)
        memcpy(text + i, (const char[]){'+', 'x'}, 2);
    cr_expect_eq(value_of(text, SB_F64), SB_MAX_FORMULA_LENGTH);
    text[SB_MAX_FORMULA_LENGTH] = ' ';
    cr_assert_eq(compile(text, &error), SB_INVALID);
    cr_expect_not_null(strstr(error.message, "10000 characters"));

    sb_formula *formula = NULL;
    const char *const names[SB_MAX_PARAMETERS + 1] = {0};
    cr_expect_eq(sb_formula_create((const char *[3]){"1"}, names, SB_MAX_PARAMETERS + 1, &formula, NULL), SB_INVALID);
}

Test(formula, it_agrees_with_the_built_in_force_that_it_spells)
{
    enum { COUNT = 150 };
    const char *const names[] = {"gx", "gy", "gz", "wx", "wy", "wz", "c", "k", "f", "omega", "mu"};
#define AIR_SPEED "sqrt((vx - wx)^2 + (vy - wy)^2 + (vz - wz)^2)"
    const char *const texts[][3] = {
        [SB_FORCE_GRAVITY] = {"gx", "gy", "gz"},
        [SB_FORCE_LINEAR_DRAG] = {"gx - c*(vx - wx)", "gy - c*(vy - wy)", "gz - c*(vz - wz)"},
        [SB_FORCE_QUADRATIC_DRAG] = {"gx - c*" AIR_SPEED "*(vx - wx)", "gy - c*" AIR_SPEED "*(vy - wy)",
                                     "gz - c*" AIR_SPEED "*(vz - wz)"},
        [SB_FORCE_SPRING] = {"-k*x - c*vx + f*cos(omega*t)", "-k*y - c*vy", "-k*z - c*vz"},
        [SB_FORCE_CENTRAL] = {"-mu*x/r^3", "-mu*y/r^3", "-mu*z/r^3"},
    };
    FOR_EACH_BUILT_IN_FORCE (kind) {
        sb_formula *formula = NULL;
        cr_assert_eq(sb_formula_create(texts[kind], names, COUNT_OF(names), &formula, NULL), SB_OK);
        FOR_EACH_PRECISION (precision) {
            sb_particles values = random_particles(COUNT, precision, 9);
            sb_particles built_in = random_particles(COUNT, precision, 10);
            sb_particles spelled = random_particles(COUNT, precision, 10);
            sb_stepper_def def = def_of(sb_method_find("rk4"), busy_force(kind));
            def.force.each[SB_C] = def.force.each[SB_MU] = values.x[0];
            advance(&def, &built_in, 0.02, 5);
            def.force.kind = SB_FORCE_FORMULA;
            def.force.formula = formula;
            advance(&def, &spelled, 0.02, 5);
            for (size_t i = 0; i < COUNT; i++)
                EXPECT_NEAR(state_distance(sb_particles_get(&spelled, i), sb_particles_get(&built_in, i)), 0,
                            8 * epsilon_of(precision), texts[kind][0]);
            sb_particles_free(&values);
            sb_particles_free(&built_in);
            sb_particles_free(&spelled);
        }
        sb_formula_destroy(formula);
    }
}

Test(formula, random_text_runs_or_is_refused_at_a_place_within_it)
{
    const char *const words[] = {"x", "vy", "r", "speed", "t", "2",    "3",    ".5",       "1e",  "e",
                                 "+", "-",  "-", "*",     "/", "^",    "(",    ")",        ")",   ",",
                                 " ", ".",  "_", "$",     "+", "sin(", "min(", "\xE2\x88", "\x80"};
    uint64_t seed = 11;
    int accepted = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[80] = "";
        for (int count = random_between(&seed, 1, 10); count > 0; count--)
            strcat(text, words[(size_t)random_between(&seed, 0, (double)(size_t)COUNT_OF(words))]);
        sb_formula_error error = {0};
        if (compile(text, &error) == SB_OK) {
            char bracketed[sizeof text + 2];
            (void)snprintf(bracketed, sizeof bracketed, "(%s)", text);
            const double plain = value_of(text, SB_F64);
            cr_assert(plain == value_of(bracketed, SB_F64) || isnan(plain), "%s", text);
            accepted++;
        } else {
            cr_assert(error.message && error.offset + error.length <= strlen(text), "%s", text);
        }
    }
    cr_expect_gt(accepted, 500);
}

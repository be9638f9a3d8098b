/* Methods that are read from text, and interpreted. */
#include <stdio.h>

#include "support.h"

SUITE(method_text);

static sb_method *method_from(const char *text)
{
    sb_method *method = NULL;
    sb_text_error error = {0};
    cr_assert_eq(sb_method_create(text, "mine", &method, &error), SB_OK, "line %zu: %s", error.line, error.message);
    return method;
}

static sb_state fly_text(const char *text, sb_force force, sb_state start, double dt, uint64_t steps)
{
    sb_method *method = method_from(text);
    const sb_stepper_def def = def_of(method, force);
    const sb_state end = fly(&def, start, dt, steps);
    sb_method_destroy(method);
    return end;
}

static bool moves_alike(const sb_method *one, const sb_method *other, sb_force force, sb_precision precision)
{
    sb_particles a = random_particles(150, precision, 3);
    sb_particles b = random_particles(150, precision, 3);
    sb_stepper_def def = def_of(one, force);
    advance(&def, &a, 0.02, 5);
    def.method = other;
    advance(&def, &b, 0.02, 5);
    const bool same = same_bits(&a, &b);
    sb_particles_free(&a);
    sb_particles_free(&b);
    return same;
}

Test(method_text, the_equations_that_a_method_shows_are_the_ones_that_it_runs)
{
    FOR_EACH_METHOD (method) {
        char text[20000];
        snprintf(text, sizeof text, "%s%s", *method->update == '[' ? "" : "[step]\n", method->update);
        sb_method *again = method_from(text);
        cr_expect(again->evaluations == method->evaluations && again->carried == method->carried, "%s", method->name);
        FOR_EACH_PRECISION (precision)
            cr_expect(moves_alike(method, again, busy_force(SB_FORCE_SPRING), precision), "%s", method->name);
        sb_method_destroy(again);
    }
}

Test(method_text, a_copy_of_a_description_works_and_gets_the_kernels)
{
    const sb_method copy = *sb_method_find("velocity-verlet");
    cr_expect(moves_alike(sb_method_find("velocity-verlet"), &copy, busy_force(SB_FORCE_CENTRAL), SB_F64));
    const sb_stepper_def def = def_of(&copy, gravity(-1));
    cr_expect(try_to_fly(&def, SB_F64, (sb_state){0}, 0.1, 1).report.fused);
}

static sb_status go_nowhere(const sb_step *step)
{
    (void)step;
    return SB_OK;
}

Test(method_text, a_copy_with_a_step_of_its_own_runs_that_step)
{
    sb_method copy = *sb_method_find("rk4");
    copy.step = go_nowhere;
    const sb_stepper_def def = def_of(&copy, gravity(-1));
    cr_expect_eq(fly(&def, (sb_state){0}, 0.1, 3).v[1], 0);
}

/* Under gravity g alone, v' = 0.9 (v + h g) is a geometric series. */
Test(method_text, lines_run_in_order_however_they_are_typed)
{
    const char *const texts[] = {
        "[step]\nv = (v + h*f(t, x, v))*0.9\nx = x + h*v\n",
        "; a game\r\n[ Method ]\r\nNAME = \"g\"\r\n\r\n[STEP]\r\n  v += h*f(t,x,v);  # kick\r\nv *= keep\r\nx += "
        "h*v;\r\n[set]\r\nkeep = 1 - 1/10",
        "[step]\rv = 0.9*(v + h*f(t,\r x, v))\rx = x + v*h",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        EXPECT_NEAR(fly_text(texts[i], gravity(-10), (sb_state){0}, 0.1, 7).v[1], -9 * (1 - pow(0.9, 7)), 1e-14,
                    texts[i]);
}

/* A speed limit of 5 turns (6, 8, 0) into (3, 4, 0). The scalar `n` counts the steps. */
Test(method_text, scalars_may_differ_among_particles_and_be_carried)
{
    sb_method *method =
        method_from("[start]\nn = 0\n[step]\nn = n + 1\nv = v*min(1, 5/sqrt(dot(v, v)))\nx = x + n*v\n");
    cr_expect_eq(method->carried, 1);
    sb_state states[70];
    for (size_t i = 0; i < COUNT_OF(states); i++)
        states[i] = (sb_state){.v = {i % 2 ? 6 : 0.3, i % 2 ? 8 : 0.4}};
    sb_particles particles = particles_from(states, COUNT_OF(states), SB_F64);
    const sb_stepper_def def = def_of(method, gravity(0));
    advance(&def, &particles, 1, 3);
    for (size_t i = 0; i < COUNT_OF(states); i++)
        EXPECT_NEAR(sb_particles_get(&particles, i).x[1], (1 + 2 + 3) * (i % 2 ? 4 : 0.4), 1e-14, "y");
    sb_particles_free(&particles);
    sb_method_destroy(method);
}

Test(method_text, each_particle_may_evaluate_the_force_at_a_time_of_its_own)
{
    sb_method *method = method_from("[step]\nv = f(t + dot(x, x), x, v)\n");
    sb_particles particles = particles_from((sb_state[]){{.x = {1}}, {.x = {0, 2}}, {.x = {0, 0, 3}}}, 3, SB_F64);
    const sb_stepper_def def = def_of(method, formula_force("t", NULL, NULL));
    advance(&def, &particles, 1, 1);
    for (size_t i = 0; i < 3; i++)
        cr_expect_eq(sb_particles_get(&particles, i).v[0], (double)((i + 1) * (i + 1)));
    free_formula_force(def.force);
    sb_particles_free(&particles);
    sb_method_destroy(method);
}

/* In f32, 2^24 + 1 is 2^24, so the difference would be 0. */
Test(method_text, constants_are_computed_in_f64_and_rounded_once)
{
    sb_method *method = method_from("[step]\nx = x + (2^24 + 1 - 2^24)*v\n");
    const sb_stepper_def def = def_of(method, gravity(0));
    cr_expect_eq(try_to_fly(&def, SB_F32, (sb_state){.v = {3}}, 1, 1).end.x[0], 3);
    sb_method_destroy(method);
}

/* On v' = -c v a Runge-Kutta step multiplies v by R(z), with z = -h c (Hairer and Wanner, section IV.3). */
Test(method_text, tableaux_have_their_stability_functions)
{
    const double z = -0.7;
    const double g = 1 - sqrt(0.5);
    const struct {
        const char *text;
        double factor;
    } cases[] = {
        {"[tableau]\na2 = 1/3\na3 = -1/3, 1\na4 = 1, -1,\n  1\nb = 1/8, 3/8, 3/8, 1/8",
         1 + z + z * z / 2 + z * z * z / 6 + z * z * z * z / 24},
        {"[set]\nr = sqrt(3)/6\n[tableau]\na1 = 1/4, 1/4 - r\na2 = 1/4 + r, 1/4\nb = 1/2, 1/2",
         (1 + z / 2 + z * z / 12) / (1 - z / 2 + z * z / 12)},
        {"[set]\ng = 1 - sqrt(1/2)\n[tableau]\na1 = g\na2 = 1 - g, g\nb = 1 - g, g",
         (1 + (1 - 2 * g) * z) / ((1 - g * z) * (1 - g * z))},
        /* Lobatto IIIB, whose last stage is explicit, and a block whose matrix has no inverse. */
        {"[tableau]\na1 = 1/6, -1/6\na2 = 1/6, 1/3\na3 = 1/6, 5/6\nb = 1/6, 2/3, 1/6",
         (1 + z / 2 + z * z / 12) / (1 - z / 2 + z * z / 12)},
        {"[tableau]\na1 = 1/4, 1/4\na2 = 1/4, 1/4\nb = 1/2, 1/2", (1 + z / 2) / (1 - z / 2)},
    };
    const sb_force drag = {.kind = SB_FORCE_LINEAR_DRAG, .value[SB_C] = 1};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sb_state end = fly_text(cases[i].text, drag, (sb_state){.v = {0, 0, 2}}, 0.7, 1);
        EXPECT_NEAR(end.v[2], 2 * cases[i].factor, 1e-14, cases[i].text);
        EXPECT_NEAR(end.x[2], 2 - end.v[2], 1e-14, "x + v/c is linear, and so is kept");
    }
}

Test(method_text, a_mistake_has_a_line_a_word_and_a_cause)
{
    const struct {
        const char *text;
        size_t line;
        const char *word, *cause;
    } cases[] = {
        {"[step]\nx = x + h*u\nu = v", 2, "u", "no value yet"},
        {"[step]\r\n\r\nv = v*x", 3, "*", "dot(a, b)"},
        {"[step]\nx = x + h", 2, "+", "do not add"},
        {"[step]\nx = h/v", 2, "/", "divided by a vector"},
        {"[step]\nx = x*sin(v)", 2, "sin", "takes scalars"},
        {"[step]\nv = f(x, v, t)", 2, "f", "in that order"},
        {"[step]\nv = f(t, x)", 2, ")", "three arguments"},
        {"[step]\nx' = x + h*v", 2, "x'", "prime"},
        {"[step]\nx = h", 2, "x", "is a vector"},
        {"[step]\ny = x + h*v", 1, "step", "neither x nor v"},
        {"[start]\nlost = 0\n[step]\nlost = v\nx = x", 4, "lost", "0*x"},
        {"[start]\nv = v/2\n[step]\nx = x", 2, "v", "cannot change"},
        {"[set]\nk = 1/0\n[step]\nx = x", 2, "1/0", "finite"},
        {"[set]\nh = 1\n[step]\nx = x", 2, "h", "meaning"},
        {"x = x + h*v", 1, "x", "before any section"},
        {"[steps]\nx = x", 1, "steps", "unknown section"},
        {"[step\nx = x", 1, "[step", "closing ]"},
        {"[step]\nx + h*v", 2, "x + h*v", "NAME = VALUE"},
        {"[method]\norder = 2.5\n[step]\nx = x", 2, "2.5", "whole number"},
        {"[method]\nname = a", 1, "", "needs a [step]"},
        {"[step]\nx = x\n[tableau]\nb = 1", 3, "tableau", "or else"},
        {"[tableau]\na2 = 1", 1, "tableau", "weights"},
        {"[tableau]\na2 = 1\nA2 = 1\nb = 0, 1", 3, "A2", "twice"},
        {"[tableau]\na129 = 1\nb = 1", 2, "a129", "a128"},
        {"[tableau]\na2 = 1/2\nc = 0, 0.6\nb = 0, 1", 3, "0.6", "sum of its row"},
        {"[tableau]\nb = 1/2 1/2", 2, "1/2 1/2", "need commas"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sb_method *method = NULL;
        sb_text_error error = {0};
        cr_assert_eq(sb_method_create(cases[i].text, "m", &method, &error), SB_INVALID, "%s", cases[i].text);
        cr_expect(!method && error.line == cases[i].line && error.length == strlen(cases[i].word) &&
                      strncmp(cases[i].text + error.offset, cases[i].word, error.length) == 0 &&
                      strstr(error.message, cases[i].cause),
                  "%s\ngave line %zu, '%.*s': %s", cases[i].text, error.line, (int)error.length,
                  cases[i].text + error.offset, error.message);
    }
}

Test(method_text, a_built_in_force_is_found_by_its_name)
{
    sb_force force;
    cr_assert_eq(sb_force_find("gravity", &force), SB_OK);
    force.value[SB_GZ] = 4;
    const sb_stepper_def def = def_of(sb_method_find("rk4"), force);
    const flight run = try_to_fly(&def, SB_F64, (sb_state){0}, 1, 1);
    cr_expect(run.end.x[2] == 2 && run.report.fused);
    cr_expect_eq(sb_force_find("levity", &force), SB_INVALID);
}

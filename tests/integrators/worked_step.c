/* The numbers of each line of a method, in one step. */
#include <stdio.h>

#include "integrators/internal/evaluator.h"
#include "integrators/internal/kernels.h"
#include "integrators/internal/worked_step.h"
#include "support.h"

SUITE(worked_step);

static void evaluate(void *force, force_term term, double t, sb_state at, double *result)
{
    evaluate_at(force, term, t, at, result);
}

static worked_step work(const sb_method *method, sb_force force, step_inputs inputs)
{
    inputs.evaluate = evaluate;
    inputs.force = sb_evaluator_create(&force, SB_F64, 1);
    worked_step worked;
    cr_assert_eq(sb_work_step(method, sb_rule_of(method), &inputs, &worked), SB_OK, "%s", method->name);
    sb_evaluator_destroy(inputs.force);
    return worked;
}

static int needed_force_calls(const worked_step *worked)
{
    int calls = 0;
    for (size_t i = 0; i < worked->count; i++)
        calls += worked->parts[i].role == PART_FORCE && worked->parts[i].is_needed;
    return calls;
}

Test(worked_step, ends_on_the_bits_of_the_stepper)
{
    FOR_EACH_METHOD (method) {
        if (method->flags & SB_METHOD_IMPLICIT)
            continue;
        const sb_stepper_def def = def_of(method, busy_force(SB_FORCE_SPRING));
        sb_particles particles = random_particles(1, SB_F64, 5);
        sb_stepper *stepper = make_stepper(&def, &particles);
        for (int step = 0; step < 3; step++) {
            double carried[3 * MAX_CARRIED_NAMES];
            for (int i = 0; i < method->carried; i++)
                carried[i] = *(double *)sb_stepper_carried(stepper, i);
            const step_inputs inputs = {
                .t = step * 0.1, .h = 0.1, .state = sb_particles_get(&particles, 0), .carried = step ? carried : NULL};
            worked_step worked = work(method, def.force, inputs);
            cr_assert_eq(sb_stepper_step(stepper, inputs.t, inputs.h), SB_OK);
            cr_expect_eq(state_distance(worked.after, sb_particles_get(&particles, 0)), 0, "%s", method->name);
            cr_expect(step == 0 || needed_force_calls(&worked) == method->evaluations, "%s", method->name);
            sb_worked_step_free(&worked);
        }
        sb_stepper_destroy(stepper);
        sb_particles_free(&particles);
    }
}

/* Each line on a line, with its operands after it. The values are those along y, and ? marks what is not needed. */
static void expect_working(const sb_method *method, const double *carried, const char *expected)
{
    const sb_force force = {.kind = SB_FORCE_LINEAR_DRAG, .value = {[SB_GY] = -10, [SB_C] = 2}};
    const sb_state state = {{0, 1}, {4, 3}};
    worked_step worked = work(method, force, (step_inputs){.t = 7, .h = 0.5, .state = state, .carried = carried});
    char text[1000] = "";
    for (const worked_part *part = worked.parts; part < worked.parts + worked.count; part++) {
        const bool is_operand = part->role == PART_OPERAND;
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%.*s: %g%s", is_operand ? " | " : "\n",
                 part->length, worked.text + part->offset, part->value[1], is_operand || part->is_needed ? "" : "?");
    }
    cr_expect(strcmp(text, expected) == 0, "%s", text);
    sb_worked_step_free(&worked);
}

Test(worked_step, gives_the_numbers_of_a_method_that_a_user_typed)
{
    sb_method *method = NULL;
    cr_assert_eq(
        sb_method_create("[step]\nv += h*b (t + h, x, v*n) ; kick\nspare = dot(v, v)*1e-2\nx = x + max(c, f)*old;\n"
                         "[start]\nn = 1\nold = f(t, x, v)\n[set]\nhalf = 1/2\nf = 8*half\n",
                         "mine", &method, NULL),
        SB_OK);
    expect_working(method, NULL,
                   "\nhalf = 1/2: 0.5"
                   "\nf = 8*half: 4 | half: 0.5"
                   "\nn = 1: 1"
                   "\nf(t, x, v): -16 | t: 7 | x: 1 | v: 3"
                   "\nold = f(t, x, v): -16 | f(t, x, v): -16"
                   "\nb (t + h, x, v*n): -10 | t + h: 7.5 | x: 1 | v*n: 3"
                   "\nv += h*b (t + h, x, v*n): -2 | v: 3 | h: 0.5 | b (t + h, x, v*n): -10"
                   "\nspare = dot(v, v)*1e-2: 0.2? | dot(v, v): 20"
                   "\nx = x + max(c, f)*old: -63 | x: 1 | c: 2 | f: 4 | old: -16"
                   "\nc: 2");
    expect_working(method, (const double[]){2, 5, 6, 7},
                   "\nhalf = 1/2: 0.5"
                   "\nf = 8*half: 4 | half: 0.5"
                   "\nn: 2"
                   "\nold: 6"
                   "\nb (t + h, x, v*n): -10 | t + h: 7.5 | x: 1 | v*n: 6"
                   "\nv += h*b (t + h, x, v*n): -2 | v: 3 | h: 0.5 | b (t + h, x, v*n): -10"
                   "\nspare = dot(v, v)*1e-2: 0.2? | dot(v, v): 20"
                   "\nx = x + max(c, f)*old: 25 | x: 1 | c: 2 | f: 4 | old: 6"
                   "\nc: 2");
    sb_method_destroy(method);
}

Test(worked_step, an_implicit_method_has_no_lines)
{
    const sb_method *method = sb_method_find("backward-euler");
    worked_step worked;
    cr_expect_eq(sb_work_step(method, sb_rule_of(method), &(step_inputs){.h = 1}, &worked), SB_UNSUPPORTED);
    sb_worked_step_free(&worked);
}

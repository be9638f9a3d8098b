/* A method's file is refused at a place within it. Or it steps, with the same bits with and without SIMD, and if it is
 * explicit it can be exported. */
#include <math.h>

#include "integrators/internal/kernels.h"
#include "integrators/internal/plain_c.h"
#include "tests/fuzz/refusals.h"

/* An implicit step takes the cube of its stages. */
enum { PARTICLES = 9, MOST_IMPLICIT_STAGES = 8 };

static const sb_force spring = {.kind = SB_FORCE_SPRING, .value = {[SB_K] = 2, [SB_C] = 0.5}};

/* The second step is shorter, so a [start] that uses h runs again. An implicit method may fail. */
static sb_state step_with(const sb_method *method, sb_isa isa)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.force = spring;
    def.isa = isa;
    sb_particles particles;
    sb_stepper *stepper;
    HOLDS(sb_particles_alloc(&particles, PARTICLES, SB_F64) == SB_OK);
    sb_particles_set(&particles, 1, (sb_state){{1, -2, 0}, {0.5, 0, 3}});
    HOLDS(sb_stepper_create(&def, &particles, &stepper) == SB_OK);
    const bool stepped = sb_stepper_step(stepper, 0.25, 0.1) == SB_OK && sb_stepper_step(stepper, 0.35, 0.05) == SB_OK;
    HOLDS(stepped || method->flags & SB_METHOD_IMPLICIT);
    const sb_state state = sb_particles_get(&particles, 1);
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);
    return state;
}

static void export_method(const method_rule *rule)
{
    const char *names[3 * METHOD_VARIABLES];
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        names[i] = "name";
    char *text;
    const export_def def = {rule, sb_formula_of(&spring), SB_F32, "fuzz", names, names, names};
    HOLDS(sb_export_functions(&def, &text) == SB_OK && strstr(text, "fuzz_step"));
    free(text);
}

static void parse(buffer text)
{
    sb_method *method;
    sb_text_error error;
    if (sb_method_create(text.data, "fuzz", &method, &error) != SB_OK) {
        HOLDS(error.message && error.line >= 1 && error.offset + error.length <= strlen(text.data));
        return;
    }
    const method_rule *rule = sb_rule_of(method);
    if (is_explicit(rule) || rule->butcher.stages <= MOST_IMPLICIT_STAGES) {
        const double plain = step_with(method, SB_ISA_SCALAR).v[0];
        const double wide = step_with(method, SB_ISA_AUTO).v[0];
        HOLDS(plain == wide || (isnan(plain) && isnan(wide)));
    }
    if (is_explicit(rule))
        export_method(rule);
    sb_method_destroy(method);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}

/* A formula is refused at a place within it, or gives the same bits with and without SIMD. */
#include <math.h>

#include <stepbench/formula.h>
#include <stepbench/stepper.h>

#include "tests/fuzz/refusals.h"

enum { PARTICLES = 5 };

static sb_state step_with(const sb_formula *formula, sb_isa isa)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.force = (sb_force){.kind = SB_FORCE_FORMULA, .formula = formula, .value = {2, -0.5}};
    def.isa = isa;
    sb_particles particles;
    sb_stepper *stepper;
    HOLDS(sb_particles_alloc(&particles, PARTICLES, SB_F64) == SB_OK);
    sb_particles_set(&particles, 1, (sb_state){{1, -2, 0}, {0.5, 0, 3}});
    HOLDS(sb_stepper_create(&def, &particles, &stepper) == SB_OK && sb_stepper_step(stepper, 0.25, 0.1) == SB_OK);
    const sb_state state = sb_particles_get(&particles, 1);
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);
    return state;
}

static void parse(buffer text)
{
    sb_formula *formula = NULL;
    sb_formula_error error;
    if (sb_formula_create((const char *[]){text.data, NULL, "-z"}, (const char *[]){"k", "drag"}, 2, &formula,
                          &error) != SB_OK) {
        HOLDS(error.message && error.axis == 0 && error.offset + error.length <= strlen(text.data));
        return;
    }
    const double plain = step_with(formula, SB_ISA_SCALAR).v[0];
    const double wide = step_with(formula, SB_ISA_AUTO).v[0];
    HOLDS(plain == wide || (isnan(plain) && isnan(wide)));
    sb_formula_destroy(formula);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}

/* A model is refused at a place within it. Or its force, run node by node, is what the interpreter computes. */
#include "integrators/internal/model.h"

#include "analysis/internal/state.h"
#include "tests/fuzz/refusals.h"

static void compare_back_ends(const sb_model *system)
{
    const state_shape shape = system->force->shape;
    const size_t width = state_size(shape), rates = variable_count(shape);
    const sb_force force = {.kind = SB_FORCE_FORMULA, .formula = system->force, .value = {2, -0.5}};
    double *values = keep(width + rates, sizeof *values);
    double *plain = keep(2 * width + MAX_INVARIANTS, sizeof *plain);
    void **arrays = keep(width + rates, sizeof *arrays);
    for (size_t k = 0; k < width + rates; k++) {
        values[k] = sin((double)k + 1);
        arrays[k] = &values[k];
    }
    evaluator *interpreted = sb_evaluator_create(&force, SB_F64, 1);
    HOLDS(interpreted);
    const sb_job job = force_job(interpreted, arrays, 0, 1, 0.25);
    sb_evaluate(interpreted, TERM_ACCELERATION, &job);
    sb_evaluator_destroy(interpreted);
    sb_model_evaluate(system, &system->invariants, 0.25, values, force.value, plain);
    sb_model_evaluate(system, &system->exact, 0.25, NULL, force.value, plain);
    sb_model_evaluate(system, system->force->terms, 0.25, values, force.value, plain);
    for (size_t i = 0; i < rates; i++)
        HOLDS(plain[i] == values[width + i] || (isnan(plain[i]) && isnan(values[width + i])));
}

static void parse(buffer text)
{
    static const model_setting settings[] = {{"k", 2, true}, {"c", -0.5}, {"x", 1}, {"xmin", 0}, {"x", 2}};
    sb_model *system;
    model_error error;
    if (sb_model_create(text.data, settings, COUNT_OF(settings), &system, &error) != SB_OK) {
        HOLDS(error.message && error.line >= 1 && error.offset + error.length <= strlen(text.data));
        return;
    }
    compare_back_ends(system);
    sb_model_destroy(system);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}

/* Applies a change to a log and its scene. */
#include "analysis/diagnosis/observations.h"
#include "analysis/internal/explanation.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/constants.h"
#include "integrators/internal/evaluator.h"
#include "integrators/internal/rules.h"

static int offset_of(const sb_log *log, row_offsets offsets, log_column column)
{
    return column == LOG_T ? offsets.time : is_velocity_column(log, column) ? offsets.velocity : offsets.position;
}

/* Uneven times say nothing of the step before them, but a run usually starts at 0. */
static double before_first_row(const inquiry *given, log_column column)
{
    if (column != LOG_T)
        return start_state(given->world, 0)[column - LOG_X];
    const timeline times = sb_read_timeline(given->log);
    return times.even_rows > 0 ? time_of_row(&times, 0) - times.dt : 0;
}

static sb_status shift_rows(variant *changed)
{
    const row_offsets offsets = changed->made.offsets;
    sb_log *log = &changed->log;
    int latest = -1;
    size_t copies = 0;
    for (log_column column = 0; column < log->columns; column++) {
        const int offset = log->value[column] ? offset_of(log, offsets, column) : latest;
        latest = offset > latest ? offset : latest;
        copies += log->value[column] && offset < 0;
    }
    if ((long)log->rows - latest < 2)
        return SB_INVALID;
    log->rows = (size_t)((long)log->rows - latest);
    if (copies > 0 && !(changed->columns = calloc(copies * log->rows, sizeof(double))))
        return SB_NO_MEMORY;
    for (log_column column = 0; column < log->columns; column++) {
        const int offset = offset_of(log, offsets, column);
        if (log->value[column] && offset < 0) {
            double *copy = changed->columns + --copies * log->rows;
            copy[0] = before_first_row(changed->given, column);
            memcpy(copy + 1, log->value[column], (log->rows - 1) * sizeof *copy);
            log->value[column] = copy;
        } else if (log->value[column]) {
            log->value[column] += offset;
        }
    }
    return SB_OK;
}

static bool is_among(const parameter_values *set, const parameter *one)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->of[i] == one)
            return true;
    return false;
}

static bool is_set(const variant *changed, const parameter_values *set, const parameter *one)
{
    return is_among(set, one) || is_among(&changed->made.set, one);
}

static sb_status compute_values(variant *changed, const parameter_values *set)
{
    const inquiry *given = changed->given;
    bool formulas_change = false;
    for (size_t i = 0; i < given->parameter_count; i++)
        changed->values[i] = given->parameters[i].value;
    const parameter_values *const lists[] = {&changed->made.set, set};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            changed->values[lists[list]->of[i] - given->parameters] = lists[list]->value[i];
            formulas_change |= lists[list]->of[i]->read_as != NULL;
        }
    }
    sb_status status = SB_OK;
    for (size_t i = 0; i < given->parameter_count && formulas_change && status == SB_OK; i++) {
        const parameter *each = &given->parameters[i];
        if (each->formula && !is_set(changed, set, each))
            status = sb_compute_constants(each->formula, changed->names, changed->name_count, &changed->values[i], 1,
                                          &(sb_formula_error){0});
    }
    return status;
}

/* Returns whether the value is one that the scene could have been made with. */
static bool put_value(variant *changed, const parameter *one, double value)
{
    setup *particle = &changed->particle;
    for (int slot = 0; slot < SLOTS; slot++)
        if (one->slots & SLOT_BIT(slot))
            particle->value[slot] = value;
    particle->given |= one->slots;
    if (one->place >= 0)
        start_state(&changed->world, 0)[one->place] = value;
    if (one->slots & SLOT_BIT(SLOT_FRICTION))
        particle->value[SB_C] = -log(value);
    if (one->slots & SLOT_BIT(SLOT_ANGLE))
        particle->given &= ~SLOT_RANGE(SLOT_AIM_X, SLOT_AIM_Y);
    return isfinite(value) && !(value < 0 && one->slots & SLOT_RANGE(SLOT_RESTITUTION, SLOT_FRICTION));
}

sb_status sb_variant_set(variant *changed, const parameter_values *set)
{
    const inquiry *given = changed->given;
    scene *world = &changed->world;
    changed->particle = *given->world->particles;
    memcpy(start_state(world, 0), start_state(given->world, 0), state_size(world->shape) * sizeof(double));
    const sb_status status = compute_values(changed, set);
    bool is_valid = true;
    for (size_t i = 0; i < given->parameter_count; i++)
        if (is_set(changed, set, &given->parameters[i]) ||
            (given->parameters[i].formula && changed->values[i] != given->parameters[i].value))
            is_valid &= put_value(changed, &given->parameters[i], changed->values[i]);
    if (set->count + changed->made.set.count > 0 && world->problem->complete)
        is_valid &= !world->problem->complete(&changed->particle, 0);
    changed->wall = sb_start_at_first_row(&changed->log, world);
    /* A start that is being fitted overrides even the first row. */
    for (size_t i = 0; i < set->count; i++)
        if (set->of[i]->place >= 0)
            start_state(world, 0)[set->of[i]->place] = set->value[i];
    return status == SB_OK && (!is_valid || changed->wall >= 0) ? SB_INVALID : status;
}

static bool make_room(variant *changed)
{
    const inquiry *given = changed->given;
    changed->values = calloc(given->parameter_count + state_size(given->world->shape), sizeof(double));
    changed->names = calloc(given->parameter_count + 1, sizeof(named_constant));
    if (!changed->values || !changed->names)
        return false;
    changed->world.particles = &changed->particle;
    changed->world.starts = given->world->starts ? changed->values + given->parameter_count : NULL;
    for (size_t i = 0; i < given->parameter_count; i++)
        if (given->parameters[i].read_as)
            changed->names[changed->name_count++] =
                (named_constant){given->parameters[i].read_as, &changed->values[i], false};
    return true;
}

sb_status sb_variant_create(const inquiry *given, const change *made, variant *result)
{
    *result = (variant){.wall = -1, .given = given, .made = *made, .log = *given->log, .world = *given->world};
    sb_status status = make_room(result) ? shift_rows(result) : SB_NO_MEMORY;
    if (status == SB_OK)
        status = sb_variant_set(result, &(parameter_values){0});
    if (status != SB_OK)
        return status;
    result->data = sb_observe(&result->log, &result->world, given->space.how.snap);
    const sb_formula *formula = sb_scene_force(&result->world, 0).formula;
    if (formula && sb_force_jumps_in_time(&result->world) &&
        sb_copy_with_literal_times(formula, &result->data.literal) != SB_OK)
        return SB_NO_MEMORY;
    result->asked = (hypothesis){given->space.how, sb_read_timeline(&result->log), .substeps = made->substeps};
    if (made->has_impact)
        result->asked.how.impact = made->impact;
    return result->data.finite_rows < 2 ? SB_INVALID : SB_OK;
}

void sb_variant_destroy(variant *changed)
{
    sb_formula_destroy(changed->data.literal);
    changed->data.literal = NULL;
    free(changed->columns);
    free(changed->values);
    free(changed->names);
    changed->columns = changed->values = NULL;
    changed->names = NULL;
}

hypothesis sb_run_of(const variant *on, size_t method)
{
    hypothesis tried = on->asked;
    tried.how.method = on->given->space.methods[method];
    const sb_force *force = &on->world.problem->force;
    const bool has_f64 = has_precision(tried.how.method->precisions, SB_F64) && sb_force_has_precision(force, SB_F64);
    tried.how.precision = has_f64 ? SB_F64 : SB_F32;
    return tried;
}

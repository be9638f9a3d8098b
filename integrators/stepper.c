/* Making, inspecting and destroying steppers. advance.c runs them. */
#include <math.h>

#include "integrators/explicit.h"
#include "integrators/formula/program.h"
#include "integrators/stepper_state.h"
#include "integrators/walls/walls.h"

sb_stepper_def sb_default_stepper_def(void)
{
    return (sb_stepper_def){
        .method = sb_method_find("rk4"),
        .walls = {.min = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                  .max = {HUGE_VAL, HUGE_VAL, HUGE_VAL},
                  .restitution = 1,
                  .rest_speed = 1e-6},
        .threads = 1,
    };
}

/* A later release can give a reserved field a meaning only if no working program has left junk in it. */
static bool is_unused(void *const reserved[4])
{
    return !reserved[0] && !reserved[1] && !reserved[2] && !reserved[3];
}

static bool method_is_valid(const sb_method *method)
{
    return method && method->step && method->carried >= 0 && method->carried <= SB_MAX_CARRIED &&
           method->scratch >= 0 && method->scratch <= SB_MAX_SCRATCH && is_unused(method->reserved);
}

static bool force_is_valid(const sb_force *force)
{
    if (!is_unused(force->reserved))
        return false;
    if (force->kind == SB_FORCE_FORMULA)
        return force->formula != NULL;
    if (force->kind == SB_FORCE_CALLBACK)
        return force->accelerate != NULL;
    return (unsigned)force->kind < SB_FORCE_FORMULA;
}

/* How many of the particles' six arrays share a byte with `array`, which is as long as they are. */
static int count_overlaps(const sb_particles *particles, const void *array)
{
    const size_t bytes = particles->count * real_size(particles->precision);
    const uintptr_t start = (uintptr_t)array;
    int overlaps = 0;
    for (int i = 0; i < STATE_ARRAYS; i++) {
        const uintptr_t other = (uintptr_t)(i < 3 ? particles->x[i] : particles->v[i - 3]);
        overlaps += (start < other ? other - start : start - other) < bytes;
    }
    return overlaps;
}

static bool particles_are_valid(const sb_particles *particles)
{
    if ((unsigned)particles->precision > SB_F32 || particles->count > SIZE_MAX / 4096)
        return false;
    for (int i = 0; i < STATE_ARRAYS && particles->count > 0; i++) {
        const void *array = i < 3 ? particles->x[i] : particles->v[i - 3];
        if (!array || count_overlaps(particles, array) > 1) /* each overlaps itself */
            return false;
    }
    return true;
}

/* Whether the force is known to read a parameter. Only a callback's author knows which it reads, and what for. */
static bool reads_parameter(const sb_force *force, int index)
{
    enum { GRAVITY = 1 << SB_GX | 1 << SB_GY | 1 << SB_GZ, DRAG = 1 << SB_WX | 1 << SB_WY | 1 << SB_WZ | 1 << SB_C };
    static const uint32_t read_by[] = {
        [SB_FORCE_GRAVITY] = GRAVITY,
        [SB_FORCE_LINEAR_DRAG] = GRAVITY | DRAG,
        [SB_FORCE_QUADRATIC_DRAG] = GRAVITY | DRAG,
        [SB_FORCE_SPRING] = 1 << SB_C | 1 << SB_K | 1 << SB_F | 1 << SB_OMEGA,
        [SB_FORCE_CENTRAL] = 1 << SB_MU,
        [SB_FORCE_CALLBACK] = 0,
    };
    const uint32_t read = force->kind == SB_FORCE_FORMULA ? force->formula->parameters_used : read_by[force->kind];
    return (read >> index & 1U) != 0;
}

/* An array in `each` takes the place of the shared value, which is then never read. */
static bool value_is_valid(const sb_force *force, int index, double value)
{
    return !isnan(value) || force->each[index] || !reads_parameter(force, index);
}

/* The contents of an array in `each` are not checked, because the caller may fill it later, or only in part. */
static bool parameters_are_valid(const sb_force *force, const sb_particles *particles)
{
    for (int i = 0; i < SB_MAX_PARAMETERS; i++) {
        if (!value_is_valid(force, i, force->value[i]))
            return false;
        if (force->each[i] && reads_parameter(force, i) && count_overlaps(particles, force->each[i]) > 0)
            return false;
    }
    return true;
}

static sb_status check(const sb_stepper_def *def, const sb_particles *particles)
{
    if (!def || !particles || !method_is_valid(def->method) || !force_is_valid(&def->force) ||
        !particles_are_valid(particles) || !parameters_are_valid(&def->force, particles) || !is_unused(def->reserved) ||
        !sb_isa_name(def->isa) || (unsigned)def->math > SB_MATH_FAST || (unsigned)def->mode > SB_MODE_BATCH ||
        def->threads < 1 || def->threads > SB_MAX_THREADS || !(def->snap >= 0 && isfinite(def->snap)))
        return SB_INVALID;
    if (!sb_isa_available(def->isa) || !has_precision(def->method->precisions, particles->precision))
        return SB_UNSUPPORTED;
    if (def->force.kind == SB_FORCE_CALLBACK && !has_precision(def->force.precisions, particles->precision))
        return SB_UNSUPPORTED;
#ifndef _OPENMP
    if (def->threads > 1)
        return SB_UNSUPPORTED;
#endif
    return SB_OK;
}

static void choose_code(sb_plan *plan, const sb_stepper_def *def)
{
    const sb_isa isa = def->isa == SB_ISA_AUTO ? sb_best_isa() : def->isa;
    bool varying = false;
    for (int i = 0; i < BUILT_IN_PARAMETERS; i++)
        varying |= def->force.each[i] != NULL;
    plan->kernels = sb_find_kernels(isa, plan->precision, def->math, def->force.kind, varying);
    plan->scalar_kernels = sb_find_kernels(SB_ISA_SCALAR, plan->precision, SB_MATH_STRICT, def->force.kind, varying);
    plan->arrays = sb_find_array_code(isa, plan->precision);
    plan->scalar_arrays = sb_find_array_code(SB_ISA_SCALAR, plan->precision);
}

static sb_status make_plan(sb_plan *plan, const sb_stepper_def *def, const sb_particles *particles,
                           sb_explicit_tally *tally)
{
    *plan = (sb_plan){.method = def->method, .force = def->force, .snap = def->snap, .precision = particles->precision};
    sb_force *force = &plan->force;
    if (force->kind != SB_FORCE_CALLBACK) {
        force->coupled = false;
        force->ignores_velocity = force->kind == SB_FORCE_GRAVITY || force->kind == SB_FORCE_CENTRAL ||
                                  (force->kind == SB_FORCE_FORMULA && !force->formula->uses_velocity);
    }
    plan->group = force->coupled && particles->count > 0 ? particles->count : 1;
    plan->staged_tile = force->coupled ? plan->group : STAGED_TILE;

    plan->is_explicit = sb_tally_explicit(def->method, tally);
    if (!plan->is_explicit && def->method->step == sb_explicit_step)
        return SB_INVALID; /* a copy of a built-in method's description, which no kernel belongs to */
    plan->explicit_index = tally->index;
    plan->explicit_evaluations = tally->evaluations;
    choose_code(plan, def);
    return sb_plan_walls(plan, &def->walls);
}

static void *alloc_arrays(size_t arrays, size_t count, sb_precision precision)
{
    return alloc_lines(arrays * array_stride(count, precision) * real_size(precision));
}

/* Only what the plan needs, and no larger than the particles need: a program may have a stepper for each particle. */
static bool equip_engine(sb_engine *engine, const sb_plan *plan, size_t count, const sb_explicit_tally *tally)
{
    const sb_method *method = plan->method;
    const sb_precision precision = plan->precision;
    bool equipped = true;
    engine->plan = plan;

    if (plan->is_explicit) {
        engine->arena = alloc_arrays(3 * tally->temporaries, smaller(plan->staged_tile, count), precision);
        engine->padding = alloc_arrays(KERNEL_ARRAYS + BUILT_IN_PARAMETERS, LARGEST_BLOCK, precision);
        equipped = engine->arena && engine->padding;
    }
    if (plan->force.kind == SB_FORCE_FORMULA) {
        engine->formula_slots = alloc_lines(formula_slots_size(plan->force.formula, count, precision));
        equipped = equipped && engine->formula_slots;
    }
    if (method->scratch > 0) {
        const size_t tile = plan->force.coupled ? count : smaller(METHOD_TILE, count);
        void *block = alloc_arrays((size_t)method->scratch, tile, precision);
        for (size_t i = 0; block && i < (size_t)method->scratch; i++)
            engine->scratch[i] = real_at(block, precision, i * array_stride(tile, precision));
        equipped = equipped && block;
    }
    if (method->create) {
        engine->workspace = method->create(method, plan->group);
        equipped = equipped && engine->workspace;
    }
    return equipped && (!plan->has_walls || sb_equip_for_walls(engine));
}

static void strip_engine(sb_engine *engine)
{
    if (engine->workspace && engine->plan->method->destroy)
        engine->plan->method->destroy(engine->workspace);
    free(engine->scratch[0]);
    free(engine->arena);
    free(engine->formula_slots);
    free(engine->padding);
    free(engine->saved);
    free(engine->contact);
}

static sb_status equip(sb_stepper *stepper, const sb_stepper_def *def, const sb_explicit_tally *tally)
{
    const size_t count = stepper->capacity;
    const sb_precision precision = stepper->plan.precision;
    if (def->method->carried > 0) {
        stepper->carried_stride = array_stride(count, precision);
        stepper->carried = alloc_arrays((size_t)def->method->carried, count, precision);
        if (!stepper->carried)
            return SB_NO_MEMORY;
    }

    /* Threads share the particles out in whole blocks. */
    const size_t blocks = stepper->plan.force.coupled || count == 0 ? 1 : (count - 1) / LARGEST_BLOCK + 1;
    const size_t threads = smaller((size_t)def->threads, blocks);
    stepper->engines = alloc_lines(threads * sizeof(sb_engine));
    if (!stepper->engines)
        return SB_NO_MEMORY;
    stepper->threads = (int)threads;
    for (size_t i = 0; i < threads; i++)
        if (!equip_engine(&stepper->engines[i], &stepper->plan, count, tally))
            return SB_NO_MEMORY;
    return SB_OK;
}

sb_status sb_stepper_create(const sb_stepper_def *def, const sb_particles *particles, sb_stepper **stepper)
{
    *stepper = NULL;
    sb_status status = check(def, particles);
    if (status != SB_OK)
        return status;
    sb_stepper *made = calloc(1, sizeof *made);
    if (!made)
        return SB_NO_MEMORY;

    made->particles = *particles;
    made->capacity = particles->count;
    made->mode = def->mode;
    sb_explicit_tally tally;
    status = make_plan(&made->plan, def, particles, &tally);
    if (status == SB_OK)
        status = equip(made, def, &tally);
    if (status == SB_OK)
        *stepper = made;
    else
        sb_stepper_destroy(made);
    return status;
}

void sb_stepper_destroy(sb_stepper *stepper)
{
    if (!stepper)
        return;
    for (int i = 0; i < stepper->threads; i++)
        strip_engine(&stepper->engines[i]);
    free(stepper->engines);
    free(stepper->carried);
    free(stepper);
}

void sb_stepper_restart(sb_stepper *stepper)
{
    stepper->carried_for_h = 0;
}

sb_status sb_stepper_set_parameter(sb_stepper *stepper, int index, double value)
{
    if (index < 0 || index >= SB_MAX_PARAMETERS || !value_is_valid(&stepper->plan.force, index, value))
        return SB_INVALID;
    stepper->plan.force.value[index] = value;
    sb_stepper_restart(stepper);
    return SB_OK;
}

sb_status sb_stepper_set_count(sb_stepper *stepper, size_t count)
{
    if (count > stepper->capacity)
        return SB_INVALID;
    if (stepper->plan.force.coupled && count != stepper->capacity)
        return SB_UNSUPPORTED;
    stepper->particles.count = count;
    sb_stepper_restart(stepper);
    return SB_OK;
}

void *sb_stepper_carried(sb_stepper *stepper, int index)
{
    if (index < 0 || index >= stepper->plan.method->carried)
        return NULL;
    return real_at(stepper->carried, stepper->plan.precision, (size_t)index * stepper->carried_stride);
}

sb_stepper_report sb_stepper_get_report(const sb_stepper *stepper)
{
    const sb_plan *plan = &stepper->plan;
    sb_stepper_report report = {
        .isa = plan->is_explicit ? plan->arrays->isa : SB_ISA_SCALAR,
        .fused = plan->is_explicit && plan->kernels,
        .threads = stepper->team ? stepper->team : stepper->threads,
    };
    for (int i = 0; i < stepper->threads; i++) {
        report.evaluations += stepper->engines[i].evaluations;
        report.contacts += stepper->engines[i].contacts;
    }
    return report;
}

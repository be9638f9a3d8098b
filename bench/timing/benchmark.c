/* The public calls that measure time. */
#include <stdlib.h>

#include "analysis/internal/trial.h"
#include "bench/internal/workload.h"

sb_status sb_benchmark_create(const sb_trial *trial, sb_benchmark **benchmark)
{
    *benchmark = NULL;
    if (!trial)
        return SB_INVALID;
    const scene *world = &trial->world;
    /* One stepper has one set of walls, so where they vary, all timed particles are like the first. */
    const size_t start_count = walls_vary(world) ? 1 : world->count;
    sb_benchmark *made = calloc(1, sizeof *made + start_count * state_size(world->shape) * sizeof(double));
    if (!made)
        return SB_NO_MEMORY;
    made->trial = trial;
    made->load = (workload){.force = sb_scene_force(world, 0),
                            .walls = walls_of(world->particles, SB_IMPACT_LOCATE),
                            .starts = made->starts,
                            .start_count = start_count,
                            .varied_stride = sizeof(setup) / sizeof(double)};
    for (size_t i = 0; i < start_count; i++)
        memcpy(state_in(world, made->starts, i), start_state(world, i), state_size(world->shape) * sizeof(double));
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        made->load.varied[slot] = world->varied & SLOT_BIT(slot) ? &world->particles->value[slot] : NULL;
    *benchmark = made;
    return SB_OK;
}

void sb_benchmark_destroy(sb_benchmark *benchmark)
{
    if (benchmark)
        free(benchmark->items);
    free(benchmark);
}

sb_status sb_benchmark_add(sb_benchmark *benchmark, const sb_stepping *stepping, double dt, size_t particles)
{
    if (!benchmark || !sb_stepping_is_valid(stepping) || !(is_adaptive(stepping) || (dt > 0 && isfinite(dt))) ||
        particles == 0 || (double)particles > MAX_TIMED_PARTICLES)
        return SB_INVALID;
    dt = is_adaptive(stepping) ? (double)NAN : dt;
    const candidate entry = {.how = *stepping,
                             .particles = benchmark->load.force.coupled ? benchmark->load.start_count : particles,
                             .dt = dt,
                             .steps = (uint64_t)fmin(MAX_STEPS, fmax(1, round(benchmark->trial->t_end / dt)))};
    const sb_status status = sb_check_candidate(&benchmark->load, &entry, &(sb_stepper_report){0});
    if (status != SB_OK)
        return status;
    candidate *items = realloc(benchmark->items, (benchmark->count + 1) * sizeof *items);
    if (!items)
        return SB_NO_MEMORY;
    items[benchmark->count++] = entry;
    benchmark->items = items;
    return SB_OK;
}

sb_status sb_benchmark_run(sb_benchmark *benchmark, double seconds)
{
    if (!benchmark || !(seconds >= 0 && isfinite(seconds)))
        return SB_INVALID;
    benchmark->def.sampler.seconds = seconds;
    const sb_trial *trial = benchmark->trial;
    benchmark->load.duration = trial->truth.states ? trial->truth.duration : trial->t_end;
    const sb_status status = sb_time_candidates(&benchmark->load, benchmark->items, benchmark->count, &benchmark->def);
    benchmark->timed = status == SB_OK ? benchmark->count : 0;
    return status;
}

static const sb_timing NO_TIMING = {.ns_per_particle_step = NAN, .spread_pct = NAN, .ns_per_run = NAN};

sb_status sb_benchmark_get_timing(const sb_benchmark *benchmark, size_t index, sb_timing *result)
{
    *result = NO_TIMING;
    if (!benchmark || index >= benchmark->timed)
        return SB_INVALID;
    const candidate *entry = &benchmark->items[index];
    *result = (sb_timing){.ns_per_particle_step = entry->timing.ns,
                          .spread_pct = entry->timing.spread_pct,
                          .isa = entry->isa_used,
                          .threads = entry->threads_used,
                          .fused = entry->fused,
                          .saw_subnormal = entry->saw_subnormal,
                          .saw_non_finite = entry->saw_non_finite,
                          .ns_per_run = run_ns(entry)};
    return entry->status;
}

sb_status sb_measure_time(const sb_trial_def *def, double dt, size_t particles, sb_timing *result)
{
    sb_stepping how = sb_stepping_of(def);
    sb_compiler *compiler = NULL;
    sb_trial *trial;
    sb_benchmark *benchmark = NULL;
    *result = NO_TIMING;
    sb_status status = sb_trial_create(def, &trial);
    if (status == SB_OK)
        status = sb_compiler_create(&compiler);
    how.compiler = compiler;
    if (status == SB_OK)
        status = sb_benchmark_create(trial, &benchmark);
    if (status == SB_OK)
        status = sb_benchmark_add(benchmark, &how, dt, particles);
    if (status == SB_OK)
        status = sb_benchmark_run(benchmark, 0.25);
    if (status == SB_OK)
        status = sb_benchmark_get_timing(benchmark, 0, result);
    sb_benchmark_destroy(benchmark);
    sb_compiler_destroy(compiler);
    sb_trial_destroy(trial);
    return status;
}

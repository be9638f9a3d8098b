#include "bench/layouts/aos.h"

#include "integrators/internal/arrays.h"

sb_status aos_create(const sb_stepper_def *def, sb_precision precision, const sb_compiler *compiler, void *bodies,
                     size_t count, aos_stepper *made)
{
    kernel_recipe recipe = sb_recipe_for(def, precision);
    recipe.in_structs = true;
    if (def->snap > 0 || any_wall(&def->walls))
        return SB_UNSUPPORTED;
    sb_kernel *kernels[KERNEL_TASKS];
    sb_find_kernels(aos_kernels, &recipe, kernels);
    if (compiler)
        (void)sb_compile_kernels(compiler, &recipe, kernels);
    if (!kernels[TASK_STEP] || (def->method->carried > 0 && !kernels[TASK_START]))
        return SB_UNSUPPORTED;
    *made = (aos_stepper){
        .force = def->force,
        .precision = precision,
        .isa = recipe.isa,
        .mode = def->mode,
        .threads = def->threads,
        .step = kernels[TASK_STEP],
        .start = kernels[TASK_START],
        .bodies = bodies,
        .count = count,
        .width = arrays_stepped(def->method, shape_of_force(&def->force)),
    };
    return SB_OK;
}

static void *body_at(const aos_stepper *stepper, size_t index)
{
    return real_at(stepper->bodies, stepper->precision, index * stepper->width);
}

static sb_job job_for(const aos_stepper *stepper, size_t first, size_t count, double dt)
{
    return (sb_job){
        .arrays = &stepper->bodies, .offset = first, .count = count, .value = stepper->force.value, .h = dt};
}

void aos_load(const aos_stepper *stepper, const state_arrays *pattern, double dt)
{
    const size_t once = smaller(pattern->count, stepper->count);
    for (size_t i = 0; i < once; i++)
        for (size_t k = 0; k < state_size(pattern->shape); k++)
            real_set(body_at(stepper, i), stepper->precision, k,
                     real_get(state_array(pattern, k), pattern->precision, i));
    const sb_job job = job_for(stepper, 0, once, dt);
    if (stepper->start)
        stepper->start(&job);
    for (size_t first = once; first < stepper->count; first += once)
        memcpy(body_at(stepper, first), stepper->bodies,
               smaller(once, stepper->count - first) * stepper->width * real_size(stepper->precision));
}

static void advance_share(const aos_stepper *stepper, int thread, double dt, uint64_t from, uint64_t to)
{
    const size_t share = round_up(stepper->count, (size_t)stepper->threads) / (size_t)stepper->threads;
    const size_t end = smaller(stepper->count, share * (size_t)(thread + 1));
    const size_t tile =
        to - from > 1 ? (size_t)fmax(1, (double)BATCH_BYTES / (double)(stepper->width * real_size(stepper->precision)))
                      : share;
    for (size_t first = share * (size_t)thread; first < end; first += tile) {
        sb_job job = job_for(stepper, first, smaller(tile, end - first), dt);
        for (uint64_t i = from; i < to; i++) {
            job.t = (double)i * dt;
            stepper->step(&job);
        }
    }
}

typedef struct shared_run {
    const aos_stepper *stepper;
    double dt;
    uint64_t steps_per_pass;
} shared_run;

static void run_share(void *context, int share, uint64_t pass)
{
    const shared_run *run = context;
    advance_share(run->stepper, share, run->dt, pass * run->steps_per_pass, (pass + 1) * run->steps_per_pass);
}

void aos_advance(const aos_stepper *stepper, team *threads, double dt, uint64_t steps)
{
    const uint64_t steps_per_pass = stepper->mode == SB_MODE_BATCH && steps > 0 ? steps : 1;
    const team_work work = {.run = run_share,
                            .context = &(shared_run){stepper, dt, steps_per_pass},
                            .shares = stepper->threads,
                            .passes = steps / steps_per_pass,
                            .size = (double)stepper->count * (double)steps_per_pass};
    sb_team_run(threads, &work);
}

#include "bench/aos.h"

#include "bench/internal/workload.h"
#include "integrators/arrays.h"
#include "integrators/explicit.h"
#include "integrators/kernels/kernels.h"
#include "integrators/team.h"

#include "bench_variants.h"

#define DECLARE(symbol) extern const aos_kernel_set symbol;
#define ADDRESS(symbol) &(symbol),

AOS_SETS(DECLARE)

static const aos_kernel_set *find_set(sb_isa isa, sb_precision precision, sb_math math, sb_force_kind force)
{
    static const aos_kernel_set *const sets[] = {AOS_SETS(ADDRESS)};
    const aos_kernel_set *found = NULL;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (sets[i]->isa == isa && sets[i]->precision == precision && sets[i]->force == force &&
            (sets[i]->math == math || (!found && sets[i]->math == SB_MATH_STRICT)))
            found = sets[i];
    return found;
}

sb_status aos_create(const sb_stepper_def *def, sb_precision precision, void *bodies, size_t count, aos_stepper *made)
{
    const sb_isa isa = def->isa == SB_ISA_AUTO ? sb_best_isa() : def->isa;
    const aos_kernel_set *set = find_set(isa, precision, def->math, def->force.kind);
    sb_explicit_tally tally;
    if (!set || !sb_tally_explicit(def->method, &tally) || def->snap > 0 || any_wall(&def->walls))
        return SB_UNSUPPORTED;
    *made = (aos_stepper){
        .force = def->force,
        .precision = precision,
        .isa = isa,
        .mode = def->mode,
        .threads = def->threads,
        .step = set->step[tally.index],
        .start = def->method->carried ? set->start : NULL,
        .bodies = bodies,
        .count = count,
        .width = STATE_ARRAYS + (size_t)def->method->carried,
    };
    return SB_OK;
}

static void *body_at(const aos_stepper *stepper, size_t index)
{
    return real_at(stepper->bodies, stepper->precision, index * stepper->width);
}

void aos_load(const aos_stepper *stepper, const sb_particles *pattern)
{
    const size_t once = smaller(pattern->count, stepper->count);
    for (size_t i = 0; i < once; i++) {
        const sb_state state = sb_particles_get(pattern, i);
        for (size_t axis = 0; axis < 3; axis++) {
            real_set(body_at(stepper, i), stepper->precision, axis, state.x[axis]);
            real_set(body_at(stepper, i), stepper->precision, 3 + axis, state.v[axis]);
        }
    }
    if (stepper->start)
        stepper->start(&stepper->force, stepper->bodies, once, 0, 0);
    for (size_t first = once; first < stepper->count; first += once)
        memcpy(body_at(stepper, first), stepper->bodies,
               smaller(once, stepper->count - first) * stepper->width * real_size(stepper->precision));
}

static void advance_share(const aos_stepper *stepper, int thread, double dt, uint64_t from, uint64_t to)
{
    const size_t share = round_up(stepper->count, (size_t)stepper->threads) / (size_t)stepper->threads;
    const size_t end = smaller(stepper->count, share * (size_t)(thread + 1));
    const size_t tile = to - from > 1 ? BATCH_BYTES / (stepper->width * real_size(stepper->precision)) : share;
    for (size_t first = share * (size_t)thread; first < end; first += tile)
        for (uint64_t i = from; i < to; i++)
            stepper->step(&stepper->force, body_at(stepper, first), smaller(tile, end - first), (double)i * dt, dt);
}

int aos_advance(const aos_stepper *stepper, double dt, uint64_t steps)
{
    const uint64_t steps_per_pass = stepper->mode == SB_MODE_BATCH ? steps : 1;
    if (stepper->threads == 1) {
        for (uint64_t from = 0; from < steps; from += steps_per_pass)
            advance_share(stepper, 0, dt, from, from + steps_per_pass);
        return 1;
    }
    int team = 1;
#ifdef _OPENMP
#pragma omp parallel num_threads(stepper->threads)
    for (uint64_t from = 0; from < steps; from += steps_per_pass) {
#pragma omp for schedule(static)
        for (int thread = 0; thread < stepper->threads; thread++) {
            if (thread == 0 && from == 0)
                team = team_size();
            advance_share(stepper, thread, dt, from, from + steps_per_pass);
        }
    }
#endif
    return team;
}

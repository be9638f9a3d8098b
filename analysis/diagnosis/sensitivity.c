#include "analysis/diagnosis/sensitivity.h"

#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"

/* Each measured effect is multiplied by a margin. The effects of the start and the clock are upper bounds if the motion
 * is linear, so they need little. Round-off is tried in one direction only, and the jitter is one random sample of
 * many, so their effects are estimates and need more. */
static const double MARGIN[] = {
    [PERTURB_START] = 1.1, [PERTURB_CLOCK] = 1.1, [PERTURB_ROUND_OFF] = 1.5, [PERTURB_JITTER] = 6};

/* A method with more stages rounds the state more often. In f64 the figure can be generous, because methods differ by
 * far more than that. */
double sb_drift_per_step(const sb_stepping *how)
{
    const int epsilons = how->precision == SB_F64 ? 4 : how->method->evaluations > 2 ? 2 : 1;
    return epsilons * real_epsilon(how->precision);
}

/* The first time is known only as printed, and each later one has round-off. The round-off is left out for a parachute:
 * it could move the opening by a whole step, and the allowance would then let wrong methods match. */
static double clock_uncertainty(const observations *data, const hypothesis *tried)
{
    const timeline *times = &tried->times;
    const double start = times->origin != 0 ? sb_log_rounding(data->log, LOG_T, 0) : 0;
    if (data->world->problem->opens)
        return start;
    const double latest = fmax(fabs(time_of_row(times, 0)), fabs(time_of_row(times, data->log->rows - 1)));
    const double sums = times->drifts && times->kind == TIMING_FITTED ? (double)data->log->rows / 2 : 0;
    return start + latest * (real_epsilon(tried->how.precision) + sums * (double)FLT_EPSILON);
}

static double kept_inside(const observations *data, int k, double value)
{
    const double *p = data->world->particles->value;
    return k < walled(data) ? fmin(fmax(value, p[SLOT_XMIN + k]), p[SLOT_XMAX + k]) : value;
}

/* This is Knuth's linear congruential generator, so that a diagnosis is repeatable. */
static double random_sign(sensitivity *spread)
{
    spread->random = spread->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return spread->random >> 63 ? 1 : -1;
}

static bool group_is_logged(const observations *data, int first)
{
    for (int k = first; k < components(data); k += START_GROUPS)
        if (logged(data, k))
            return true;
    return false;
}

/* Moves each logged component of a group by `push` times its rounding. */
static void move_start(sensitivity *spread, int first, double push, replay *run)
{
    const observations *data = spread->data;
    const double epsilon = real_epsilon(run->tried.how.precision);
    for (int k = first; k < components(data); k += START_GROUPS) {
        const double rounding =
            logged(data, k) ? sb_observed_rounding(data, k, 0) + epsilon * fabs(logged(data, k)[0]) : 0;
        const double sign = k == first ? 1 : random_sign(spread);
        run->state[k] = kept_inside(data, k, run->state[k] + sign * push * rounding);
    }
    sb_replay_place(run, 0, run->state);
}

static sb_status add_perturbation(sensitivity *spread, perturbation_kind kind, int component, double size)
{
    const observations *data = spread->data;
    const bool branches = data->walled || data->snap > 0 || data->world->problem->opens;
    perturbation *source = &spread->perturbations[spread->count++];
    *source = (perturbation){.kind = kind, .component = component, .size = size, .run_count = branches ? 2 : 1};
    source->largest = state_in(data->world, spread->allowed, (size_t)spread->count);
    for (int side = 0; side < source->run_count; side++) {
        /* Two errors together may cause an impact that neither causes alone, so with walls each is doubled. */
        const double push = (side ? -size : size) * (data->walled ? 2 : 1);
        hypothesis perturbed = spread->unperturbed.tried;
        perturbed.times.origin += kind == PERTURB_CLOCK ? push : 0;
        const sb_status status = sb_replay_create(data, &perturbed, &source->runs[side]);
        if (status != SB_OK)
            return status;
        if (kind == PERTURB_START)
            move_start(spread, component, push, &source->runs[side]);
    }
    return SB_OK;
}

sb_status sb_sensitivity_create(const observations *data, const hypothesis *tried, bool drifts, sensitivity *made)
{
    *made = (sensitivity){.data = data, .allowed = alloc_components(data, 1 + MOST_PERTURBATIONS)};
    sb_status status = made->allowed ? sb_replay_create(data, tried, &made->unperturbed) : SB_NO_MEMORY;
    for (int first = 0; first < START_GROUPS && status == SB_OK; first++)
        if (group_is_logged(data, first))
            status = add_perturbation(made, PERTURB_START, first, 1);
    for (int velocities = 0; velocities <= (axes(data) > 0) && drifts && status == SB_OK; velocities++)
        status = add_perturbation(made, PERTURB_ROUND_OFF, velocities, sb_drift_per_step(&tried->how));
    if (status == SB_OK && sb_force_reads_clock(data->world))
        status = add_perturbation(made, PERTURB_CLOCK, 0, clock_uncertainty(data, tried));
    if (status == SB_OK && tried->times.kind == TIMING_ROUNDED)
        status = add_perturbation(made, PERTURB_JITTER, 0, 0);
    if (status != SB_OK)
        sb_sensitivity_destroy(made);
    return status;
}

void sb_sensitivity_destroy(sensitivity *spread)
{
    sb_replay_destroy(&spread->unperturbed);
    for (int i = 0; i < spread->count; i++)
        for (int side = 0; side < spread->perturbations[i].run_count; side++)
            sb_replay_destroy(&spread->perturbations[i].runs[side]);
    free(spread->allowed);
    *spread = (sensitivity){0};
}

/* Scales the variables, or the velocities. The method is not restarted, because that would change the
 * values that it carries between steps by far more than round-off. */
static void scale_vector(const observations *data, replay *run, bool velocities, double factor)
{
    double state[MOST_COMPONENTS];
    copy_components(data, state, run->state);
    for (int k = 0; k < components(data); k++)
        if (is_rate(data, k) == velocities && (k >= walled(data) || gap_to_wall(data, k, state[k]) > 0))
            state[k] = kept_inside(data, k, state[k] * factor);
    set_state(&run->running.particles, 0, state);
}

/* At an impact, one run may have bounced and the other not yet. Their velocities then differ greatly for a moment,
 * which must not become the allowance for the rest of the log. */
static bool may_be_turning(const observations *data, int axis, double x, double other_x)
{
    return data->walled && fmin(gap_to_wall(data, axis, x), gap_to_wall(data, axis, other_x)) <= 2 * fabs(x - other_x);
}

static void note_effect(const sensitivity *spread, perturbation *source, const double *before, const double *perturbed,
                        double time_shift)
{
    const observations *data = spread->data;
    const double *unperturbed = spread->unperturbed.state;
    const double h = step_to_row(&spread->unperturbed.tried.times, spread->unperturbed.row);
    double effect[MOST_COMPONENTS];
    for (int k = 0; k < components(data); k++) {
        /* A row with a later time is further along its path. comparison.c allows for that, so it is taken out here. */
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `before` has every component */
        const double along = time_shift == 0 ? 0 : time_shift * (unperturbed[k] - before[k]) / h;
        effect[k] = fabs(perturbed[k] - unperturbed[k] - along);
    }
    for (int axis = 0; axis < walled(data); axis++) {
        const bool turned = time_shift != 0 && unperturbed[axes(data) + axis] * before[axes(data) + axis] <= 0;
        if (turned || may_be_turning(spread->data, axis, unperturbed[axis], perturbed[axis]))
            effect[axes(data) + axis] = 0;
        if (turned)
            effect[axis] = 0;
    }
    /* Round-off and jitter could point any way, so each component is allowed the length of the whole effect. */
    const bool has_direction = source->kind == PERTURB_START || source->kind == PERTURB_CLOCK;
    const double lengths[] = {length_in(data, effect, false), length_in(data, effect, true)};
    for (int k = 0; k < components(data); k++) {
        const double size = has_direction ? effect[k] : lengths[is_rate(data, k)];
        if (size > source->largest[k])
            source->largest[k] = size;
    }
}

static void step_perturbation(sensitivity *spread, perturbation *source, const double *before)
{
    const double time_shift =
        source->kind == PERTURB_JITTER
            ? random_sign(spread) * sb_log_rounding(spread->data->log, LOG_T, spread->unperturbed.row)
            : 0;
    for (int side = 0; side < source->run_count; side++) {
        replay *run = &source->runs[side];
        const double sign = side ? -1 : 1;
        if (source->kind == PERTURB_ROUND_OFF)
            scale_vector(spread->data, run, source->component, 1 + sign * source->size);
        sb_replay_step(run, sign * (time_shift - source->time_shift));
        if (!run->stopped)
            note_effect(spread, source, before, run->state, sign * time_shift);
    }
    source->time_shift = time_shift;
}

void sb_sensitivity_advance(sensitivity *spread, size_t row)
{
    const observations *data = spread->data;
    while (spread->unperturbed.row < row) {
        double before[MOST_COMPONENTS];
        copy_components(data, before, spread->unperturbed.state);
        sb_replay_step(&spread->unperturbed, 0);
        for (int i = 0; i < spread->count; i++)
            step_perturbation(spread, &spread->perturbations[i], before);
    }
    for (int k = 0; k < components(data); k++) {
        spread->allowed[k] = 0;
        for (const perturbation *source = spread->perturbations; source < spread->perturbations + spread->count;
             source++)
            spread->allowed[k] += MARGIN[source->kind] * source->largest[k];
    }
}

const double *sb_shared_allowance(shared_sensitivity *shared, size_t *row)
{
    const observations *data = shared->spread.data;
    const size_t rows = data->finite_rows;
    const size_t length = rows / LOG_SEGMENTS + 1;
    const size_t segment = *row / length;
    for (; shared->segments <= segment; shared->segments++) {
        sb_sensitivity_advance(&shared->spread, smaller((shared->segments + 1) * length, rows) - 1);
        copy_components(data, state_in(data->world, shared->allowed, shared->segments), shared->spread.allowed);
    }
    *row = (segment + 1) * length - 1;
    return state_in(data->world, shared->allowed, segment);
}

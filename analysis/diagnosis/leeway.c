#include "analysis/diagnosis/leeway.h"

#include "analysis/diagnosis/late_scene.h"
#include "analysis/vectors.h"
#include "integrators/arrays.h"

/* The start's effects add up to a bound, but for the motion's curvature. Round-off is pushed along the state only, and
 * jitter is one sample of many, so theirs are estimates. */
static const double MARGIN[] = {[DOUBT_START] = 1.1, [DOUBT_CLOCK] = 1.1, [DOUBT_ROUND_OFF] = 1.5, [DOUBT_JITTER] = 6};

/* Each stage may round the state once. In f64 there is room to be generous: no two methods are so close. */
double sb_drift_per_step(const stepping *how)
{
    const int epsilons = how->precision == SB_F64 ? 4 : how->method->evaluations > 2 ? 2 : 1;
    return epsilons * real_epsilon(how->precision);
}

/* The first time is rounded, and so is each that a smooth force is given. A jump would make too much of the latter. */
static double clock_doubt(const evidence *seen, const theory *tried)
{
    const timeline *times = &tried->times;
    const double start = times->origin != 0 ? sb_log_rounding(seen->log, LOG_T, 0) : 0;
    if (seen->posed->problem->opens)
        return start;
    const double latest = fmax(fabs(time_of_row(times, 0)), fabs(time_of_row(times, seen->log->rows - 1)));
    const double sums = times->drifts && times->kind == TIMING_FITTED ? (double)seen->log->rows / 2 : 0;
    return start + latest * (real_epsilon(tried->how.precision) + sums * (double)FLT_EPSILON);
}

static double kept_inside(const evidence *seen, int k, double value)
{
    const double *p = seen->posed->particles->value;
    return k < 3 ? fmin(fmax(value, p[SLOT_XMIN + k]), p[SLOT_XMAX + k]) : value;
}

static sb_status add_doubt(leeway *room, doubt_kind kind, int component, double size)
{
    const evidence *seen = room->seen;
    const bool branches = seen->walled || seen->snap > 0 || seen->posed->problem->opens;
    doubt *own = &room->doubts[room->doubt_count++];
    *own = (doubt){.kind = kind, .component = component, .size = size, .run_count = branches ? 2 : 1};
    for (int side = 0; side < own->run_count; side++) {
        /* Two doubts together may take a branch that neither takes alone. */
        const double push = (side ? -size : size) * (seen->walled ? 2 : 1);
        theory disturbed = room->plain.tried;
        disturbed.times.origin += kind == DOUBT_CLOCK ? push : 0;
        const sb_status status = sb_replay_create(seen, &disturbed, &own->runs[side]);
        if (status != SB_OK)
            return status;
        if (kind == DOUBT_START) {
            sb_state start = room->plain.state;
            *component_of(&start, component) = kept_inside(seen, component, value_of(&start, component) + push);
            sb_replay_place(&own->runs[side], 0, start);
        }
    }
    return SB_OK;
}

sb_status sb_leeway_create(const evidence *seen, const theory *tried, bool drifts, leeway *made)
{
    *made = (leeway){.seen = seen};
    const double epsilon = real_epsilon(tried->how.precision);
    sb_status status = sb_replay_create(seen, tried, &made->plain);
    for (int k = 0; k < COMPONENTS && status == SB_OK; k++)
        if (logged(seen, k))
            status =
                add_doubt(made, DOUBT_START, k, sb_evidence_rounding(seen, k, 0) + epsilon * fabs(logged(seen, k)[0]));
    for (int k = 0; k < COMPONENTS && drifts && status == SB_OK; k += 3)
        status = add_doubt(made, DOUBT_ROUND_OFF, k, sb_drift_per_step(&tried->how));
    if (status == SB_OK && sb_force_reads_clock(seen->posed))
        status = add_doubt(made, DOUBT_CLOCK, 0, clock_doubt(seen, tried));
    if (status == SB_OK && tried->times.kind == TIMING_ROUNDED)
        status = add_doubt(made, DOUBT_JITTER, 0, 0);
    if (status != SB_OK)
        sb_leeway_destroy(made);
    return status;
}

void sb_leeway_destroy(leeway *room)
{
    sb_replay_destroy(&room->plain);
    for (int i = 0; i < room->doubt_count; i++)
        for (int side = 0; side < room->doubts[i].run_count; side++)
            sb_replay_destroy(&room->doubts[i].runs[side]);
    *room = (leeway){0};
}

/* No restart follows, since that would change what a method carries by far more. */
static void scale_vector(const evidence *seen, replay *run, int first, double factor)
{
    sb_state state = run->state;
    for (int k = first; k < first + 3; k++)
        if (k >= 3 || gap_to_wall(seen, k, state.x[k]) > 0)
            *component_of(&state, k) = kept_inside(seen, k, value_of(&state, k) * factor);
    sb_particles_set(&run->running.particles, 0, state);
}

static double random_sign(leeway *room)
{
    room->random = room->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return room->random >> 63 ? 1 : -1;
}

/* At an impact, one run may have turned and the other not yet: that says nothing of later velocities. */
static bool may_be_turning(const evidence *seen, int axis, double x, double other_x)
{
    return seen->walled && fmin(gap_to_wall(seen, axis, x), gap_to_wall(seen, axis, other_x)) <= 2 * fabs(x - other_x);
}

static void note_effect(const leeway *room, doubt *own, const sb_state *before, const sb_state *disturbed, double lead)
{
    const sb_state *plain = &room->plain.state;
    const double h = step_to_row(&room->plain.tried.times, room->plain.row);
    double effect[COMPONENTS];
    for (int k = 0; k < COMPONENTS; k++) {
        /* That a late row is further along is allowed for row by row; this is what remains. */
        const double along = lead == 0 ? 0 : lead * (value_of(plain, k) - value_of(before, k)) / h;
        effect[k] = fabs(value_of(disturbed, k) - value_of(plain, k) - along);
    }
    for (int axis = 0; axis < 3; axis++) {
        const bool turned = room->seen->walled && lead != 0 && plain->v[axis] * before->v[axis] <= 0;
        if (turned || may_be_turning(room->seen, axis, plain->x[axis], disturbed->x[axis]))
            effect[3 + axis] = 0;
        if (turned)
            effect[axis] = 0;
    }
    const bool has_direction = own->kind == DOUBT_START || own->kind == DOUBT_CLOCK;
    const double lengths[] = {length_of(effect), length_of(effect + 3)};
    for (int k = 0; k < COMPONENTS; k++) {
        const double size = has_direction ? effect[k] : lengths[k / 3];
        if (size > own->largest[k])
            own->largest[k] = size;
    }
}

static void step_doubt(leeway *room, doubt *own, const sb_state *before)
{
    const double lead =
        own->kind == DOUBT_JITTER ? random_sign(room) * sb_log_rounding(room->seen->log, LOG_T, room->plain.row) : 0;
    for (int side = 0; side < own->run_count; side++) {
        replay *run = &own->runs[side];
        const double sign = side ? -1 : 1;
        if (own->kind == DOUBT_ROUND_OFF)
            scale_vector(room->seen, run, own->component, 1 + sign * own->size);
        sb_replay_step(run, sign * (lead - own->lead));
        if (!run->stopped)
            note_effect(room, own, before, &run->state, sign * lead);
    }
    own->lead = lead;
}

void sb_leeway_reach(leeway *room, size_t row)
{
    while (room->plain.row < row) {
        const sb_state before = room->plain.state;
        sb_replay_step(&room->plain, 0);
        for (int i = 0; i < room->doubt_count; i++)
            step_doubt(room, &room->doubts[i], &before);
    }
    for (int k = 0; k < COMPONENTS; k++) {
        room->allowed[k] = 0;
        for (const doubt *own = room->doubts; own < room->doubts + room->doubt_count; own++)
            room->allowed[k] += MARGIN[own->kind] * own->largest[k];
    }
}

const double *sb_shared_leeway_at(shared_leeway *shared, size_t *row)
{
    const size_t rows = shared->room.seen->finite_rows;
    const size_t length = rows / LEEWAY_STAGES + 1;
    const size_t stage = *row / length;
    for (; shared->stages <= stage; shared->stages++) {
        sb_leeway_reach(&shared->room, smaller((shared->stages + 1) * length, rows) - 1);
        memcpy(shared->allowed[shared->stages], shared->room.allowed, sizeof shared->room.allowed);
    }
    *row = (stage + 1) * length - 1;
    return shared->allowed[stage];
}

/* A condition's gap and its rate, for a tile of particles at a time. */
#include "integrators/internal/arrays.h"
#include "integrators/internal/condition.h"
#include "integrators/internal/evaluator.h"
#include "integrators/runtime/interpreter.h"
#include "integrators/stepping/force_object.h"

enum { METER_TILE = 128 };

/* The rate is a difference over this share of a step. It only tells where to search, so two digits are plenty, and
 * round-off in the gap is magnified no more than this. */
static const double PROBE_SHARE = 1.0 / 256;

struct gap_meter {
    const condition *when;
    const sb_force *force;
    bool has_walls;
    size_t group, tile;
    interpreter code;
    evaluator *acceleration; /* NULL unless the condition reads a velocity */

    bool *is_read;       /* for each array of the state: the condition reads it */
    bool *is_needed;     /* likewise: the gap or its rate does */
    double *block;       /* a tile of the state, of its gaps, and of the force */
    void **gap_arrays;   /* the state, and then the gap */
    void **force_arrays; /* the state, and then the force */
};

static double *row_of(const gap_meter *meter, size_t row)
{
    return meter->block + row * meter->tile;
}

/* Returns whether the condition reads a velocity, whose rate takes the force and so the whole state. */
static bool mark_inputs(gap_meter *meter)
{
    const program *gap = &meter->when->gap;
    const size_t positions = (size_t)meter->when->shape.positions;
    bool reads_velocity = false;
    for (const node *n = gap->nodes; n < gap->nodes + gap->count; n++) {
        if (n->op == OP_INPUT) {
            meter->is_read[n->index] = true;
            reads_velocity |= (size_t)n->index >= positions;
        }
    }
    for (size_t k = 0; k < state_size(meter->when->shape); k++)
        meter->is_needed[k] = reads_velocity || (k < 2 * positions && meter->is_read[k % positions]);
    return reads_velocity;
}

static bool equip(gap_meter *meter)
{
    const state_shape shape = meter->when->shape;
    const size_t size = state_size(shape);
    const size_t velocities = (size_t)shape.velocities;
    meter->is_read = calloc(2 * size, sizeof(bool));
    meter->block = alloc_lines((size + 1 + velocities) * meter->tile * sizeof(double));
    meter->gap_arrays = calloc(2 * size + 1 + velocities, sizeof(void *));
    if (!meter->is_read || !meter->block || !meter->gap_arrays)
        return false;
    meter->is_needed = meter->is_read + size;
    meter->force_arrays = meter->gap_arrays + size + 1;
    for (size_t k = 0; k <= size; k++)
        meter->gap_arrays[k] = row_of(meter, k);
    for (size_t k = 0; k < size + velocities; k++)
        meter->force_arrays[k] = row_of(meter, k < size ? k : k + 1);

    if (mark_inputs(meter)) {
        meter->acceleration = sb_evaluator_create(meter->force, SB_F64, meter->tile);
        if (!meter->acceleration)
            return false;
    }
    meter->code = (interpreter){.code = &meter->when->gap,
                                .wide = sb_find_isa_code(sb_best_isa(), SB_F64),
                                .scalar = sb_find_isa_code(SB_ISA_SCALAR, SB_F64),
                                .shape = shape,
                                .tile = meter->tile};
    return sb_equip_interpreter(&meter->code, SB_F64, false);
}

gap_meter *sb_gap_meter_create(const condition *when, const sb_force *force, size_t count, bool has_walls)
{
    gap_meter *meter = calloc(1, sizeof *meter);
    if (!meter)
        return NULL;
    const bool coupled = sb_describe_force(force, SB_F64).coupled;
    *meter = (gap_meter){.when = when,
                         .force = force,
                         .has_walls = has_walls,
                         .group = coupled ? count : 1,
                         .tile = coupled ? count : smaller(count, METER_TILE)};
    if (equip(meter))
        return meter;
    sb_gap_meter_destroy(meter);
    return NULL;
}

void sb_gap_meter_destroy(gap_meter *meter)
{
    if (!meter)
        return;
    sb_evaluator_destroy(meter->acceleration);
    free(meter->code.memory);
    free(meter->is_read);
    free(meter->block);
    free(meter->gap_arrays);
    free(meter);
}

static const double *compute_gaps(const gap_meter *meter, size_t first, size_t count, double t)
{
    const sb_job job = {.arrays = meter->gap_arrays,
                        .count = count,
                        .value = meter->force->value,
                        .each = meter->force->each,
                        .first = first,
                        .t = t};
    interpret(&meter->code, &job);
    return row_of(meter, state_size(meter->when->shape));
}

/* Moves what the condition reads along its tangent, for a time s. The positions go first, as they read velocities. */
static void drift(const gap_meter *meter, size_t count, double s)
{
    const size_t positions = (size_t)meter->when->shape.positions;
    const size_t size = state_size(meter->when->shape);
    for (size_t k = 0; k < size; k++) {
        if (!meter->is_read[k])
            continue;
        double *value = row_of(meter, k);
        const double *slope = k < positions ? row_of(meter, positions + k) : meter->force_arrays[size + k - positions];
        /* A wall may be holding a coordinate at rest, against the force. */
        const bool may_rest = meter->has_walls && k >= positions && k < 2 * positions;
        for (size_t i = 0; i < count; i++)
            value[i] += may_rest && value[i] == 0 ? 0 : s * slope[i];
    }
}

/* Samples the states in the tile, and spoils them. */
static void sample_tile(const gap_meter *meter, size_t first, size_t count, double t, double h, gap_sample *samples)
{
    const double *gaps = compute_gaps(meter, first, count, t);
    for (size_t i = 0; i < count; i++)
        samples[i].gap = gaps[i];
    if (meter->acceleration) {
        const sb_job job = force_job(meter->acceleration, meter->force_arrays, first, count, t);
        sb_evaluate(meter->acceleration, TERM_ACCELERATION, &job);
    }
    const double probe = PROBE_SHARE * h;
    const double per_time = 1 / probe;
    drift(meter, count, probe);
    gaps = compute_gaps(meter, first, count, t + probe);
    for (size_t i = 0; i < count; i++) {
        gap_sample *sample = &samples[i];
        sample->rate = (gaps[i] - sample->gap) * per_time;
        sample->holds =
            sample->gap != 0 ? sample->gap < 0 : sample->rate < 0 || (sample->rate == 0 && meter->when->inclusive);
    }
}

void sb_sample_gaps(gap_meter *meter, const sb_job *job, sb_precision precision, gap_sample *samples)
{
    for (size_t done = 0; done < job->count; done += meter->tile) {
        const size_t count = smaller(meter->tile, job->count - done);
        for (size_t k = 0; k < state_size(meter->when->shape); k++) {
            double *row = row_of(meter, k);
            for (size_t i = 0; meter->is_needed[k] && i < count; i++)
                row[i] = real_get(job->arrays[k], precision, job->offset + done + i);
        }
        sample_tile(meter, job->first + done, count, job->t, job->h, samples + done);
    }
}

static void load_states(const gap_meter *meter, const double *states, size_t count)
{
    const size_t size = state_size(meter->when->shape);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < size; k++)
            row_of(meter, k)[i] = states[i * size + k];
}

void sb_sample_group(gap_meter *meter, const double *states, size_t first, double t, double h, gap_sample *samples)
{
    load_states(meter, states, meter->group);
    sample_tile(meter, first, meter->group, t, h, samples);
}

double sb_gap_of(gap_meter *meter, const double *state, size_t particle, double t)
{
    load_states(meter, state, 1);
    return *compute_gaps(meter, particle, 1, t);
}

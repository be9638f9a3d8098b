/* The interpreter's loop. Part of isa_code.c.
 *
 * A vector's slot holds its components one after another, with no gaps, so most operations on it are one flat loop. */
#pragma once

#include "integrators/internal/arrays.h"
#include "integrators/internal/intrinsics.h"
#include "integrators/runtime/interpreter.h"

typedef struct tile {
    const interpreter *self;
    const sb_job *job;
    size_t done, count; /* of the job's elements */
} tile;

#define WHOLE(from) simd_load((const real *)(from).at + (i & (from).mask))
#define SINGLE(from) simd_splat(((const real *)(from).at)[i & (from).mask])
#define FOR_EACH(formula)                     \
    for (; i + LANES <= length; i += LANES)   \
        simd_store(out + i, formula(WHOLE));  \
    for (; LANES > 1 && i < length; i++)      \
        out[i] = simd_first(formula(SINGLE)); \
    return

#define F_COPY(get) get(a)
#define F_NEGATE(get) (-get(a))
#define F_ADD(get) (get(a) + get(b))
#define F_SUBTRACT(get) (get(a) - get(b))
#define F_MULTIPLY(get) (get(a) * get(b))
#define F_DIVIDE(get) (get(a) / get(b))
#define F_ADD_PRODUCT(get) (get(a) + get(b) * get(c))
#define F_SUBTRACT_PRODUCT(get) (get(a) - get(b) * get(c))
#define F_SUBTRACT_FROM_PRODUCT(get) (get(b) * get(c) - get(a))
#define F_SQRT(get) op_sqrt(get(a))
#define F_ROUGH_LOG2(get) op_rough_log2(get(a))
#define F_ROUGH_EXP2(get) op_rough_exp2(get(a))
#define F_ABS(get) op_abs(get(a))
#define F_SIGN(get) op_sign(get(a))
#define F_MIN(get) op_min(get(a), get(b))
#define F_MAX(get) op_max(get(a), get(b))
#define F_LESS(get) op_less(get(a), get(b))
#define F_AT_MOST(get) op_at_most(get(a), get(b))
#define F_TIME_GAP(get) op_time_gap(get(a), get(b))
#define F_IF(get) op_if(get(a), get(b), get(c))

static __attribute__((noinline)) void apply_libm(int op, real *out, operand a, operand b, size_t length)
{
    static real (*const unaries[OPCODES])(real) = {LIBM_UNARY(LIBM_ENTRY)};
    static real (*const binaries[OPCODES])(real, real) = {LIBM_BINARY(LIBM_ENTRY)};
    real (*const unary)(real) = unaries[op];
    real (*const binary)(real, real) = binaries[op];
    /* Often every particle has the same argument, as in exp(-h*c). */
    for (size_t i = 0; i < length; i++) {
        const real *first = (const real *)a.at + (i & a.mask);
        const bool repeats = i > 0 && (!(a.mask | b.mask) || (unary && is_identical(*first, first[-1])));
        out[i] = repeats ? out[i - 1] : unary ? unary(*first) : binary(*first, ((const real *)b.at)[i & b.mask]);
    }
}

INLINE void apply(int op, real *out, operand a, operand b, operand c, size_t length)
{
    size_t i = 0;
    switch (op) {
    case OP_INPUT: FOR_EACH(F_COPY);
    case OP_NEGATE: FOR_EACH(F_NEGATE);
    case OP_ADD: FOR_EACH(F_ADD);
    case OP_SUBTRACT: FOR_EACH(F_SUBTRACT);
    case OP_MULTIPLY: FOR_EACH(F_MULTIPLY);
    case OP_DIVIDE: FOR_EACH(F_DIVIDE);
    case ADD_PRODUCT: FOR_EACH(F_ADD_PRODUCT);
    case SUBTRACT_PRODUCT: FOR_EACH(F_SUBTRACT_PRODUCT);
    case SUBTRACT_FROM_PRODUCT: FOR_EACH(F_SUBTRACT_FROM_PRODUCT);
    case OP_SQRT: FOR_EACH(F_SQRT);
    case OP_ROUGH_LOG2: FOR_EACH(F_ROUGH_LOG2);
    case OP_ROUGH_EXP2: FOR_EACH(F_ROUGH_EXP2);
    case OP_ABS: FOR_EACH(F_ABS);
    case OP_SIGN: FOR_EACH(F_SIGN);
    case OP_MIN: FOR_EACH(F_MIN);
    case OP_MAX: FOR_EACH(F_MAX);
    case OP_LESS: FOR_EACH(F_LESS);
    case OP_AT_MOST: FOR_EACH(F_AT_MOST);
    case OP_TIME_GAP: FOR_EACH(F_TIME_GAP);
    case OP_IF: FOR_EACH(F_IF);
    default: apply_libm(op, out, a, b, length);
    }
}

INLINE operand array_at(const void *at)
{
    return (operand){at, SIZE_MAX};
}

INLINE void copy(real *to, operand from, size_t length)
{
    apply(OP_INPUT, to, from, from, from, length);
}

INLINE real *job_array(const tile *on, int index)
{
    return (real *)on->job->arrays[index] + on->job->offset + on->done;
}

INLINE operand shared(real *slot, double value)
{
    simd_store(slot, simd_splat((real)value));
    return (operand){slot, 0};
}

/* A method's variables are copied, since its results will replace them. Where a velocity has no position, x is 0. */
INLINE operand read_input(const tile *on, const node *n, real *slot)
{
    const interpreter *self = on->self;
    if (!self->evaluate)
        return array_at(job_array(on, n->index));
    const int first = self->first_array[n->index];
    const int rows = self->first_array[n->index + 1] - first;
    for (int row = 0; row < rows; row++)
        copy(slot + (size_t)row * on->count, array_at(job_array(on, first + row)), on->count);
    if (n->is_vector && rows < self->shape.velocities)
        memset(slot + (size_t)rows * on->count, 0, (size_t)(self->shape.velocities - rows) * on->count * sizeof(real));
    return array_at(slot);
}

INLINE operand read_leaf(const tile *on, const node *n, real *slot)
{
    const sb_job *job = on->job;
    switch (n->op) {
    case OP_INPUT: return read_input(on, n, slot);
    case OP_PARAMETER:
        return job->each[n->index] ? array_at((const real *)job->each[n->index] + job->first + on->done)
                                   : shared(slot, job->value[n->index]);
    case OP_POSITIONED:
        for (size_t i = 0; i < (size_t)on->self->shape.velocities * on->count; i++)
            slot[i] = i < (size_t)on->self->shape.positions * on->count ? 1 : 0;
        return array_at(slot);
    case OP_SETTING: return shared(slot, job->settings[n->index]);
    case OP_TIME: return job->t_each ? array_at((const real *)job->t_each + on->done) : shared(slot, job->t);
    case OP_STEP: return job->h_each ? array_at((const real *)job->h_each + on->done) : shared(slot, job->h);
    default: return shared(slot, n->value);
    }
}

static void copy_where(void *to, const void *from, const bool *flags, size_t count)
{
    static const real zeros[LANES];
    const operand source = from ? array_at(from) : (operand){zeros, 0};
    real *const out = to;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        simd_store(out + i, simd_choose(simd_is_unset(flags + i), simd_load(out + i), WHOLE(source)));
    for (; LANES > 1 && i < count; i++)
        out[i] = flags[i] ? simd_first(SINGLE(source)) : out[i];
}

static void call_force(const tile *on, const instruction *now)
{
    const interpreter *self = on->self;
    const bool has_state = now->op != OP_DAMPING;
    const real *const blocks[] = {now->in[1]->at, now->in[2]->at, now->slot};
    const size_t stride = has_state ? on->count : 0;
    void **argument = self->arguments;
    UNROLLED
    for (int k = 0; k < 3; k++)
        for (size_t row = 0; row < (size_t)(k == 0 ? self->shape.positions : self->shape.velocities); row++)
            *argument++ = (real *)blocks[k] + row * stride;

    const operand t = *now->in[0];
    const sb_job *whole = on->job;
    const sb_job job = {.arrays = self->arguments,
                        .count = on->count,
                        .value = whole->value,
                        .each = whole->each,
                        .first = whole->first + on->done,
                        .t = (double)*(const real *)t.at,
                        .t_each = t.mask && on->count > 1 ? t.at : NULL,
                        .held = whole->held ? whole->held + on->done : NULL,
                        .held_stride = whole->held_stride,
                        .tail_may_differ = true};
    self->evaluate(self->force,
                   !has_state               ? TERM_DAMPING
                   : now->op == OP_UNDAMPED ? TERM_UNDAMPED
                                            : TERM_ACCELERATION,
                   &job);
}

static void take_dot(const tile *on, const instruction *now)
{
    const real *a = now->in[0]->at;
    const real *b = now->in[1]->at;
    apply(OP_MULTIPLY, now->slot, array_at(a), array_at(b), array_at(b), on->count);
    for (size_t at = on->count; at < (size_t)on->self->shape.velocities * on->count; at += on->count)
        apply(ADD_PRODUCT, now->slot, array_at(now->slot), array_at(a + at), array_at(b + at), on->count);
}

static operand take_mean(const tile *on, const instruction *now)
{
    real sum = 0;
    for (size_t i = 0; i < on->count; i++)
        sum += ((const real *)now->in[0]->at)[i & now->in[0]->mask];
    return shared(now->slot, (double)(sum / (real)on->count));
}

/* A scalar that varies is spread over each component of a vector in turn. */
static __attribute__((noinline)) void compute_by_rows(const tile *on, const instruction *now)
{
    for (size_t at = 0; at < (size_t)on->self->shape.velocities * on->count; at += on->count) {
        operand in[3];
        for (int k = 0; k < 3; k++)
            in[k] = now->vectors >> k & 1U ? array_at((const real *)now->in[k]->at + at) : *now->in[k];
        apply(now->op, (real *)now->slot + at, in[0], in[1], in[2], on->count);
    }
}

/* Returns the result's mask. */
INLINE size_t compute(const tile *on, const instruction *now, size_t vector_length)
{
    const operand a = *now->in[0];
    const operand b = *now->in[1];
    const operand c = *now->in[2];
    const size_t mask = a.mask | b.mask | c.mask;
    if (now->vectors &&
        ((now->vectors & 1U ? 0 : a.mask) | (now->vectors & 2U ? 0 : b.mask) | (now->vectors & 4U ? 0 : c.mask)))
        compute_by_rows(on, now);
    else
        apply(now->op, now->slot, a, b, c, now->vectors ? vector_length : mask ? on->count : LANES);
    return mask;
}

static void store_results(const tile *on)
{
    const interpreter *self = on->self;
    for (int k = 0; k < self->code->result_count; k++) {
        const operand value = *value_of(self, &self->code->nodes[self->code->results[k]]);
        const int first = self->evaluate ? self->first_array[k] : (int)state_size(self->shape) + k;
        const int rows = self->evaluate ? self->first_array[k + 1] - first : 1;
        for (int row = 0; row < rows; row++)
            copy(job_array(on, first + row), (operand){(const real *)value.at + (size_t)row * on->count, value.mask},
                 on->count);
    }
}

static void interpret_job(const interpreter *self, const sb_job *job)
{
    for (size_t done = 0; done < job->count; done += self->tile) {
        const tile on = {self, job, done, smaller(self->tile, job->count - done)};
        const size_t vector_length = (size_t)self->shape.velocities * on.count;
        for (const instruction *now = self->instructions, *end = self->end; now < end; now++) {
            operand value = array_at(now->slot);
            if (now->op < OP_NEGATE)
                value = read_leaf(&on, now->source, now->slot);
            else if (now->op < OP_DOT || now->op >= ADD_PRODUCT)
                value.mask = compute(&on, now, vector_length);
            else if (now->op == OP_DOT)
                take_dot(&on, now);
            else if (now->op == OP_MEAN)
                value = take_mean(&on, now);
            else
                call_force(&on, now);
            *now->result = value;
        }
        store_results(&on);
    }
}

/* Runs a compiled formula, one operation at a time over a tile of particles. Part of array_code.c. */
#pragma once

#include "integrators/formula/program.h"
#include "integrators/kernels/simd.h"

#define FOR_EACH(expression)           \
    for (size_t i = 0; i < count; i++) \
        out[i] = (expression);         \
    break

/* The four commonest operations read a shared operand as it is: its step is 0. */
INLINE void arithmetic(opcode code, real *restrict out, const real *a, size_t a_step, const real *b, size_t b_step,
                       size_t count)
{
    switch (code) {
    case OP_ADD: FOR_EACH(a[i * a_step] + b[i * b_step]);
    case OP_SUBTRACT: FOR_EACH(a[i * a_step] - b[i * b_step]);
    case OP_MULTIPLY: FOR_EACH(a[i * a_step] * b[i * b_step]);
    default: FOR_EACH(a[i * a_step] / b[i * b_step]);
    }
}

/* min and max pass a NaN on, so that a formula cannot hide a blow-up. */
static void apply(opcode code, real *restrict out, const real *a, const real *b, size_t count)
{
    switch (code) {
    case OP_NEGATE: FOR_EACH(-a[i]);
    case OP_SIN: FOR_EACH(LIBM(sin)(a[i]));
    case OP_COS: FOR_EACH(LIBM(cos)(a[i]));
    case OP_TAN: FOR_EACH(LIBM(tan)(a[i]));
    case OP_EXP: FOR_EACH(LIBM(exp)(a[i]));
    case OP_LOG: FOR_EACH(LIBM(log)(a[i]));
    case OP_SQRT: FOR_EACH(LIBM(sqrt)(a[i]));
    case OP_ABS: FOR_EACH(LIBM(fabs)(a[i]));
    case OP_SIGN: FOR_EACH(a[i] > 0 ? 1 : (a[i] < 0 ? -1 : a[i]));
    case OP_TANH: FOR_EACH(LIBM(tanh)(a[i]));
    case OP_TIME_GAP:
        FOR_EACH(LIBM(fabs)(a[i] - b[i]) < SAME_TIME_EPSILONS * REAL_EPSILON * LIBM(fabs)(a[i]) ? 0 : a[i] - b[i]);
    case OP_POWER: FOR_EACH(LIBM(pow)(a[i], b[i]));
    case OP_ATAN2: FOR_EACH(LIBM(atan2)(a[i], b[i]));
    case OP_MIN: FOR_EACH(a[i] < b[i] || isnan(a[i]) ? a[i] : b[i]);
    case OP_MAX: FOR_EACH(a[i] > b[i] || isnan(a[i]) ? a[i] : b[i]);
    default: break;
    }
}

/* Spreads a shared value over its array, for an operation that also reads values of each particle. */
static const real *spread(const formula_slot *operand, size_t count)
{
    if (operand->shared) {
        real *values = (real *)operand->values;
        const real value = values[0];
        for (size_t i = 0; i < count; i++)
            values[i] = value;
    }
    return operand->values;
}

INLINE const real *state_array(const sb_force_batch *batch, int array, size_t offset)
{
    return (const real *)(array < 3 ? batch->at.x[array] : batch->at.v[array - 3]) + offset;
}

INLINE void magnitude(real *restrict out, const real *x, const real *y, const real *z, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = LIBM(sqrt)(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
}

INLINE formula_slot read_input(const operation *op, const sb_force_batch *batch, size_t offset, size_t count, real *own)
{
    if (op->code == OP_STATE)
        return (formula_slot){state_array(batch, op->a, offset), false};
    if (op->code == OP_PARAMETER && batch->force->each[op->a])
        return (formula_slot){(const real *)batch->force->each[op->a] + batch->first + offset, false};
    if (op->code == OP_MAGNITUDE)
        magnitude(own, state_array(batch, op->a, offset), state_array(batch, op->a + 1, offset),
                  state_array(batch, op->a + 2, offset), count);
    else if (op->code == OP_PARAMETER)
        *own = (real)batch->force->value[op->a];
    else
        *own = (real)(op->code == OP_TIME ? batch->t : op->constant);
    return (formula_slot){own, op->code != OP_MAGNITUDE};
}

INLINE formula_slot compute(const operation *op, const formula_slot *slots, size_t count, real *own)
{
    const formula_slot *a = &slots[op->a];
    const formula_slot *b = op->code >= OP_ADD ? &slots[op->b] : a;
    const bool shared = a->shared && b->shared;
    if (op->code < OP_ADD || op->code > OP_DIVIDE) {
        const size_t length = shared ? 1 : count;
        apply(op->code, own, spread(a, length), spread(b, length), length);
    } else if (shared) {
        arithmetic(op->code, own, a->values, 0, b->values, 0, 1);
    } else if (a->shared) {
        arithmetic(op->code, own, a->values, 0, b->values, 1, count);
    } else if (b->shared) {
        arithmetic(op->code, own, a->values, 1, b->values, 0, count);
    } else {
        arithmetic(op->code, own, a->values, 1, b->values, 1, count);
    }
    return (formula_slot){own, shared};
}

INLINE void evaluate_tile(const sb_force_batch *batch, void *memory, size_t offset, size_t count)
{
    const sb_formula *formula = batch->force->formula;
    formula_slot *slots = memory;
    real *arrays = (real *)((char *)memory + formula_arrays_offset(formula));
    const size_t stride = array_stride(count, PRECISION);
    for (int k = 0; k < formula->count; k++) {
        const operation *op = &formula->operations[k];
        real *own = arrays + (size_t)k * stride;
        slots[k] = op->code < OP_NEGATE ? read_input(op, batch, offset, count, own) : compute(op, slots, count, own);
    }
    for (int axis = 0; axis < 3; axis++)
        copy_array((real *)batch->a[axis] + offset, spread(&slots[formula->result[axis]], count), count);
}

/* Full tiles get loops of a known length: they are so short that setting one up is much of its cost. */
static void evaluate_formula(const sb_force_batch *batch, void *memory)
{
    size_t offset = 0;
    for (; offset + FORMULA_TILE <= batch->at.count; offset += FORMULA_TILE)
        evaluate_tile(batch, memory, offset, FORMULA_TILE);
    if (offset < batch->at.count)
        evaluate_tile(batch, memory, offset, batch->at.count - offset);
}

/* A compiled formula: a list of operations, each of which reads earlier ones. */
#pragma once

#include <stepbench/formula.h>

#include "integrators/arrays.h"

/* Particles per pass over the list: enough to pay for interpreting it, and few enough to stay in L1. */
enum { FORMULA_TILE = 64 };

typedef enum opcode {
    OP_CONSTANT,
    OP_TIME,
    OP_PARAMETER, /* number `a` */
    OP_STATE,     /* array `a` of x, y, z, vx, vy, vz */
    OP_MAGNITUDE, /* of the vector in arrays `a` to `a + 2` */
    OP_NEGATE,    /* from here on, `a` is an operation */
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_EXP,
    OP_LOG,
    OP_SQRT,
    OP_ABS,
    OP_SIGN,
    OP_TANH,
    OP_ADD, /* from here on, so is `b` */
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_TIME_GAP, /* a - b, or 0 where they are the same time but for rounding */
    OP_POWER,
    OP_ATAN2,
    OP_MIN,
    OP_MAX
} opcode;

typedef struct operation {
    opcode code;
    int a, b;
    double constant;
} operation;

struct sb_formula {
    operation *operations;
    int count;
    int result[3];
    bool uses_velocity;
    bool jumps;               /* has a sign */
    uint32_t parameters_used; /* a bit for each */
};

/* An operation's value during evaluation. */
typedef struct formula_slot {
    const void *values;
    bool shared; /* the same for every particle, and so computed once */
} formula_slot;

/* The evaluator's memory holds the slots, and then an array for each. */
static inline size_t formula_arrays_offset(const sb_formula *formula)
{
    return round_up((size_t)formula->count * sizeof(formula_slot), CACHE_LINE);
}

static inline size_t formula_slots_size(const sb_formula *formula, size_t particles, sb_precision precision)
{
    const size_t stride = array_stride(smaller(particles, FORMULA_TILE), precision);
    return formula_arrays_offset(formula) + (size_t)formula->count * stride * real_size(precision);
}

/* A program is a list of operations, each of which reads earlier ones. Methods, forces and kernels all take this form.
 */
#pragma once

#include <stepbench/base.h>

/* Exported for the analysis library of the same release, and for no one else. */
#define SB_INTERNAL __attribute__((visibility("default")))

/* The functions of the C library, with one argument and with two. */
/* clang-format off */
#define LIBM_UNARY(X)                                                                               \
    X(OP_SIN, sin) X(OP_COS, cos) X(OP_TAN, tan) X(OP_ASIN, asin) X(OP_ACOS, acos) X(OP_ATAN, atan) \
    X(OP_SINH, sinh) X(OP_COSH, cosh) X(OP_TANH, tanh) X(OP_EXP, exp) X(OP_LOG, log) X(OP_FLOOR, floor)
/* clang-format on */
#define LIBM_BINARY(X) X(OP_POW, pow) X(OP_ATAN2, atan2) X(OP_HYPOT, hypot)
#define LIBM_OPCODE(opcode, name) opcode,
#define LIBM_ENTRY(opcode, name) [opcode] = LIBM(name), /* for a table of them, after real.h */

typedef enum opcode {
    OP_CONSTANT,
    OP_INPUT,      /* variable number `index` */
    OP_PARAMETER,  /* the force's parameter number `index` */
    OP_TIME,       /* when the step starts; with `index` 1, when the second step of a pair does */
    OP_STEP,       /* h */
    OP_SETTING,    /* the job's setting number `index` */
    OP_POSITIONED, /* a vector: 1 for each velocity that has a position, and 0 for the rest */
    OP_FREE,       /* only in a kernel: whether no wall holds position number `index` still; only OP_IF reads it */

    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_SQRT,
    OP_ABS,
    OP_SIGN,
    OP_MIN,
    OP_MAX,
    OP_LESS, /* 1 or 0 */
    OP_AT_MOST,
    OP_IF,
    OP_ROUGH_LOG2, /* these two are only for the control of adaptive steps */
    OP_ROUGH_EXP2,
    OP_TIME_GAP, /* a - b, or 0 where they are the same time but for rounding */
    LIBM_UNARY(LIBM_OPCODE) LIBM_BINARY(LIBM_OPCODE)

    /* Only in a method. */
    OP_DOT,
    OP_MEAN,         /* over all the particles, which are coupled */
    OP_ACCELERATION, /* f(t, x, v) */
    OP_UNDAMPED,     /* b(t, x, v) */
    OP_DAMPING,      /* c at time t */

    /* Only in a kernel for fast math. */
    OP_ESTIMATED_SQRT,
    OP_OVER_ROOT_CUBED, /* a / b^(3/2) */
    OPCODES
} opcode;

typedef struct node {
    opcode op;
    int in[3]; /* the operands, as places in the list; 0 past the last */
    int index;
    int slot;       /* where the interpreter keeps the value; vectors and scalars are numbered apart */
    double value;   /* of a constant; for a leaf of an interleaved kernel, which register it belongs to */
    bool is_vector; /* has a component for each velocity; only a method's nodes do */
    bool varies;    /* from particle to particle; a value that does not is called shared */
    bool is_fused;  /* a product that only sums read, and that is computed as a part of each */
} node;

typedef struct program {
    const node *nodes;
    const int *results;
    int count, result_count;
    int scalar_slots, vector_slots;
    uint64_t hash; /* equal programs have equal hashes */
} program;

static inline int count_nodes(const program *code, opcode op)
{
    int count = 0;
    for (int i = 0; i < code->count; i++)
        count += code->nodes[i].op == op;
    return count;
}

static inline int count_evaluations(const program *code)
{
    return count_nodes(code, OP_ACCELERATION) + count_nodes(code, OP_UNDAMPED);
}

/* A state is n velocities, of which the first p have positions. A particle is 3 and 3. A first-order variable is a
 * velocity without a position. Its arrays are in this order: the positions, the velocities, and what a method carries.
 */
typedef struct state_shape {
    int positions, velocities;
} state_shape;

static inline size_t state_size(state_shape shape)
{
    return (size_t)shape.positions + (size_t)shape.velocities;
}

/* What each operation is called, and what it computes. */
#pragma once

#include "integrators/internal/program.h"

typedef enum spelling {
    SPELT_SPECIALLY,
    SPELT_AS_OPERATOR, /* the same in a formula and in C */
    SPELT_IN_LIBM,
    SPELT_IN_SIMD_H /* as op_NAME */
} spelling;

typedef struct operation_info {
    const char *name;
    int arity;
    spelling in_c;
    bool is_function; /* a formula can call it by its name */
} operation_info;

extern const operation_info sb_operations[OPCODES];

static inline int arity_of(opcode op)
{
    return sb_operations[op].arity;
}

static inline bool is_sum(opcode op)
{
    return op == OP_ADD || op == OP_SUBTRACT;
}

static inline bool evaluates_force(opcode op)
{
    return op == OP_ACCELERATION || op == OP_UNDAMPED;
}

/* In f64. NaN for an operation that is not arithmetic on scalars. */
double sb_compute(opcode op, double a, double b, double c);

/* Lists the nodes whose values a node reads, looking through a fused product. Returns how many. */
static inline int values_read(const node *nodes, const node *reader, int read[3])
{
    int count = 0;
    for (int k = 0; !reader->is_fused && k < arity_of(reader->op); k++) {
        const node *input = &nodes[reader->in[k]];
        read[count++] = input->is_fused ? input->in[0] : reader->in[k];
        if (input->is_fused)
            read[count++] = input->in[1];
    }
    return count;
}

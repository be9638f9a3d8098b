#include "integrators/graph/operations.h"

#include "integrators/internal/simd.h"

#define UNARY_INFO(opcode, name) [opcode] = {#name, 1, SPELT_IN_LIBM, true},
#define BINARY_INFO(opcode, name) [opcode] = {#name, 2, SPELT_IN_LIBM, true},

const operation_info sb_operations[OPCODES] = {
    LIBM_UNARY(UNARY_INFO) LIBM_BINARY(BINARY_INFO) /* each with its comma */
        [OP_NEGATE] = {"-", 1, SPELT_AS_OPERATOR, false},
    [OP_ADD] = {"+", 2, SPELT_AS_OPERATOR, false},
    [OP_SUBTRACT] = {"-", 2, SPELT_AS_OPERATOR, false},
    [OP_MULTIPLY] = {"*", 2, SPELT_AS_OPERATOR, false},
    [OP_DIVIDE] = {"/", 2, SPELT_AS_OPERATOR, false},
    [OP_SQRT] = {"sqrt", 1, SPELT_IN_SIMD_H, true},
    [OP_ABS] = {"abs", 1, SPELT_IN_SIMD_H, true},
    [OP_SIGN] = {"sign", 1, SPELT_IN_SIMD_H, true},
    [OP_MIN] = {"min", 2, SPELT_IN_SIMD_H, true},
    [OP_MAX] = {"max", 2, SPELT_IN_SIMD_H, true},
    [OP_LESS] = {"less", 2, SPELT_IN_SIMD_H, false},
    [OP_AT_MOST] = {"at_most", 2, SPELT_IN_SIMD_H, false},
    [OP_IF] = {"if", 3, SPELT_IN_SIMD_H, true},
    [OP_TIME_GAP] = {"time_gap", 2, SPELT_IN_SIMD_H, false},
    [OP_ROUGH_LOG2] = {"rough_log2", 1, SPELT_IN_SIMD_H, false},
    [OP_ROUGH_EXP2] = {"rough_exp2", 1, SPELT_IN_SIMD_H, false},
    [OP_MEAN] = {"mean", 1, SPELT_SPECIALLY, false},
    [OP_DOT] = {"dot", 2, SPELT_SPECIALLY, true},
    [OP_ACCELERATION] = {"f", 3, SPELT_SPECIALLY, true},
    [OP_UNDAMPED] = {"b", 3, SPELT_SPECIALLY, true},
    [OP_DAMPING] = {"c", 1, SPELT_SPECIALLY, false},
    [OP_ESTIMATED_SQRT] = {"estimated_sqrt", 1, SPELT_IN_SIMD_H, false},
    [OP_OVER_ROOT_CUBED] = {"over_root_cubed", 2, SPELT_IN_SIMD_H, false},
};

double sb_compute(opcode op, double a, double b, double c)
{
    static double (*const unary[OPCODES])(double) = {LIBM_UNARY(LIBM_ENTRY)};
    static double (*const binary[OPCODES])(double, double) = {LIBM_BINARY(LIBM_ENTRY)};
    switch (op) {
    case OP_NEGATE: return -a;
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_SQRT: return sqrt(a);
    case OP_ABS: return op_abs(a);
    case OP_SIGN: return op_sign(a);
    case OP_MIN: return op_min(a, b);
    case OP_MAX: return op_max(a, b);
    case OP_LESS: return op_less(a, b);
    case OP_AT_MOST: return op_at_most(a, b);
    case OP_IF: return op_if(a, b, c);
    case OP_TIME_GAP: return op_time_gap(a, b);
    default: return unary[op] ? unary[op](a) : binary[op] ? binary[op](a, b) : (double)NAN;
    }
}

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/passes.h"

/* The estimate takes one operation, its residual two, and the series one for each term (see intrinsics.h). */
static double cost_of_estimate(sb_precision precision)
{
    return 3 + (precision == SB_F64 ? 3 : 1);
}

operation_counts sb_count_program(const program *code, const kernel_recipe *recipe)
{
    const bool has_fma = fuses(recipe->isa, recipe->math);
    operation_counts total = {0};
    for (int i = 0; i < code->count; i++) {
        const node *n = &code->nodes[i];
        if (!n->varies || arity_of(n->op) == 0 || (has_fma && n->is_fused))
            continue;
        const bool takes_product = code->nodes[n->in[0]].is_fused || code->nodes[n->in[1]].is_fused;
        switch (n->op) {
        case OP_ADD:
        case OP_SUBTRACT: *(has_fma && takes_product ? &total.multiplies : &total.adds) += 1; break;
        case OP_MULTIPLY: total.multiplies++; break;
        case OP_DIVIDE: total.divisions++; break;
        case OP_SQRT: total.roots++; break;
        case OP_ESTIMATED_SQRT: total.multiplies += cost_of_estimate(recipe->precision) + 1; break;
        case OP_OVER_ROOT_CUBED: total.multiplies += cost_of_estimate(recipe->precision) + 2; break;
        case OP_NEGATE: /* These two only touch the sign bit, and often merge with a neighbour. */
        case OP_ABS: break;
        default: *(sb_operations[n->op].in_c == SPELT_IN_LIBM ? &total.calls : &total.adds) += 1;
        }
    }
    return total;
}

sb_status sb_count_operations(const kernel_recipe *recipe, kernel_task task, operation_counts *counts)
{
    program code;
    const sb_status status = sb_kernel_program(recipe, task, &code);
    *counts = sb_count_program(&code, recipe);
    sb_program_free(&code);
    return status;
}

/* As in n_body/all_pairs.c: three differences, the squared distance, the factor, and three terms of the sums. */
operation_counts sb_count_pair_operations(const kernel_recipe *recipe)
{
    if (!fuses(recipe->isa, recipe->math))
        return (operation_counts){.adds = 9, .multiplies = 7, .roots = 1, .divisions = 1};
    /* One offset and one factor serve two pulls, each of which takes a mass and three terms. */
    if (recipe->isa == SB_ISA_AVX512)
        return (operation_counts){.adds = 1.5, .multiplies = (5 + cost_of_estimate(recipe->precision)) / 2 + 4};
    return (operation_counts){.adds = 1.5, .multiplies = 2 + 4, .roots = 0.5, .divisions = 0.5};
}

/* Fast math's rewrites. Each is true of real numbers, and rounds differently. In the comments, u, k and s are shared
 * values, whose arithmetic costs nothing, because it is done once for all the particles. */
#include <math.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/passes.h"

/* The value `base + factor*term`, or the like with a minus. */
typedef struct scaled_sum {
    opcode op;
    int base, factor, term;
} scaled_sum;

/* Whether the place holds a shared factor times a value that varies. */
static bool is_scaled(const graph *g, int place, int *factor, int *term)
{
    const node n = node_at(g, place);
    const bool first_varies = node_at(g, n.in[0]).varies;
    *factor = n.in[first_varies];
    *term = n.in[!first_varies];
    return n.op == OP_MULTIPLY && n.varies && !node_at(g, *factor).varies;
}

static bool is_scaled_sum(const graph *g, node n, scaled_sum *sum)
{
    *sum = (scaled_sum){.op = n.op, .base = n.in[0]};
    return is_sum(n.op) && is_scaled(g, n.in[1], &sum->factor, &sum->term);
}

static int add_scaled_sum(graph *g, scaled_sum sum)
{
    return sb_binary(g, sum.op, sum.base, sb_binary(g, OP_MULTIPLY, sum.factor, sum.term));
}

/* a/s becomes (1/s)*a. */
static int multiply_by_reciprocal(graph *g, node n, void *unused)
{
    (void)unused;
    if (n.op != OP_DIVIDE || !n.varies || node_at(g, n.in[1]).varies)
        return -1;
    return sb_binary(g, OP_MULTIPLY, sb_binary(g, OP_DIVIDE, sb_constant(g, 1), n.in[1]), n.in[0]);
}

/* s*(k*a) becomes (s*k)*a. Two parameters stay apart: in f32 their product may overflow where the result does not. */
static int merge_factors(graph *g, node n, void *unused)
{
    (void)unused;
    int outer[2];
    int inner[2];
    if (n.op != OP_MULTIPLY || !is_scaled(g, sb_graph_add(g, n), &outer[0], &outer[1]) ||
        !is_scaled(g, outer[1], &inner[0], &inner[1]) ||
        (node_at(g, outer[0]).op == OP_PARAMETER && node_at(g, inner[0]).op == OP_PARAMETER))
        return -1;
    return sb_binary(g, OP_MULTIPLY, sb_binary(g, OP_MULTIPLY, outer[0], inner[0]), inner[1]);
}

/* k*a + k*b becomes k*(a + b), so that a factor that every stage's slope has is applied once. */
static int factor_out(graph *g, node n, void *unused)
{
    int first[2];
    int second[2];
    if (!is_sum(n.op) || !is_scaled(g, n.in[0], &first[0], &first[1]) ||
        !is_scaled(g, n.in[1], &second[0], &second[1]) || first[0] != second[0])
        return merge_factors(g, n, unused);
    return sb_binary(g, OP_MULTIPLY, first[0], sb_binary(g, n.op, first[1], second[1]));
}

/* a + b + b becomes a + 2*b, which is one fused operation. */
static int double_repeated_term(graph *g, node n, void *unused)
{
    (void)unused;
    const node first = node_at(g, n.in[0]);
    if (n.op != OP_ADD || first.op != OP_ADD || first.in[1] != n.in[1] || !node_at(g, n.in[1]).varies)
        return -1;
    return add_scaled_sum(g, (scaled_sum){OP_ADD, first.in[0], sb_constant(g, 2), n.in[1]});
}

/* u - k*(v + s*a) becomes (u - k*v) - (k*s)*a. So linear drag at a stage is one fused operation on the drag at the
 * start, where forming the stage's velocity and then the force is two. */
static int distribute_linear_force(graph *g, node n, void *unused)
{
    (void)unused;
    enum { MOST_TERMS = 16 };
    scaled_sum force;
    scaled_sum terms[MOST_TERMS];
    if (!is_scaled_sum(g, n, &force) || node_at(g, force.base).varies)
        return -1;
    int count = 0;
    while (count < MOST_TERMS && is_scaled_sum(g, node_at(g, force.term), &terms[count]))
        force.term = terms[count++].base;
    int result = add_scaled_sum(g, force);
    while (count-- > 0)
        result = add_scaled_sum(g, (scaled_sum){terms[count].op == force.op ? OP_ADD : OP_SUBTRACT, result,
                                                sb_binary(g, OP_MULTIPLY, force.factor, terms[count].factor),
                                                terms[count].term});
    return result;
}

/* (v + s*a) - u becomes (v - u) + s*a, for an input v. The stages then share the velocity through the air, and often do
 * not need their own velocity at all. */
static int subtract_offset_first(graph *g, node n, void *unused)
{
    (void)unused;
    scaled_sum sum;
    if (n.op != OP_SUBTRACT || node_at(g, n.in[1]).varies || !is_scaled_sum(g, node_at(g, n.in[0]), &sum) ||
        node_at(g, sum.base).op != OP_INPUT)
        return -1;
    sum.base = sb_binary(g, OP_SUBTRACT, sum.base, n.in[1]);
    return add_scaled_sum(g, sum);
}

/* The value of arithmetic on constants, such as -3/2; otherwise NaN. */
static double constant_at(const graph *g, int place, int depth)
{
    const node n = node_at(g, place);
    if (n.op == OP_CONSTANT)
        return n.value;
    if (depth == 0 || n.op < OP_NEGATE || n.op > OP_DIVIDE)
        return (double)NAN;
    return sb_compute(n.op, constant_at(g, n.in[0], depth - 1), constant_at(g, n.in[1], depth - 1), 0);
}

/* A small whole power becomes products, and a further half a root: a^2.5 is a*a*sqrt(a). */
static int expand_power(graph *g, node n, void *unused)
{
    (void)unused;
    enum { LARGEST_POWER = 16 };
    const double exponent = n.op == OP_POW && n.varies ? constant_at(g, n.in[1], 3) : (double)NAN;
    if (!(fabs(exponent) <= LARGEST_POWER) || 2 * exponent != floor(2 * exponent))
        return -1;
    int power = sb_constant(g, 1);
    for (int left = (int)fabs(exponent), square = n.in[0]; left > 0; left /= 2) {
        power = left % 2 ? sb_binary(g, OP_MULTIPLY, power, square) : power;
        square = sb_binary(g, OP_MULTIPLY, square, square);
    }
    if (exponent != floor(exponent))
        power = sb_binary(g, OP_MULTIPLY, power, sb_unary(g, OP_SQRT, n.in[0]));
    return exponent < 0 ? sb_binary(g, OP_DIVIDE, sb_constant(g, 1), power) : power;
}

/* Only for f64, whose squares do not overflow for any length that a simulation meets. */
static int expand_hypot(graph *g, node n, void *unused)
{
    (void)unused;
    if (n.op != OP_HYPOT || !n.varies)
        return -1;
    const int first = sb_binary(g, OP_MULTIPLY, n.in[0], n.in[0]);
    return sb_unary(g, OP_SQRT, sb_binary(g, OP_ADD, first, sb_binary(g, OP_MULTIPLY, n.in[1], n.in[1])));
}

/* sqrt(s)*sqrt(s) becomes s. */
static int drop_squared_root(graph *g, node n, void *unused)
{
    (void)unused;
    const node root = node_at(g, n.in[0]);
    return n.op == OP_MULTIPLY && n.in[0] == n.in[1] && root.op == OP_SQRT && root.varies ? root.in[0] : -1;
}

/* a/d becomes a*(1/d), so that the components of a vector share one division. */
static int share_division(graph *g, node n, void *unused)
{
    (void)unused;
    if (n.op != OP_DIVIDE || !node_at(g, n.in[0]).varies || !node_at(g, n.in[1]).varies)
        return -1;
    return sb_binary(g, OP_MULTIPLY, n.in[0], sb_binary(g, OP_DIVIDE, sb_constant(g, 1), n.in[1]));
}

/* AVX-512 estimates a/(s*sqrt(s)), which is how most people write an inverse-square law. */
static int estimate_inverse_cube(graph *g, node n, void *unused)
{
    (void)unused;
    const node cube = node_at(g, n.in[1]);
    for (int k = 0; n.op == OP_DIVIDE && cube.op == OP_MULTIPLY && cube.varies && k < 2; k++) {
        const node root = node_at(g, cube.in[k]);
        if (root.op == OP_SQRT && root.in[0] == cube.in[1 - k])
            return sb_binary(g, OP_OVER_ROOT_CUBED, n.in[0], root.in[0]);
    }
    return -1;
}

static bool is_sum_of_squares(const graph *g, int place)
{
    node n = node_at(g, place);
    for (; n.op == OP_ADD; n = node_at(g, n.in[0])) {
        const node term = node_at(g, n.in[1]);
        if (term.op != OP_MULTIPLY || term.in[0] != term.in[1])
            return false;
    }
    return n.op == OP_MULTIPLY && n.in[0] == n.in[1];
}

/* AVX-512 can take a root on the multipliers, from an estimate, and leave the divider to others. An inverse-square law,
 * written a*(1/s)*sqrt(1/s), needs a division too, so it always goes that way. Of the lengths of vectors, one in four
 * does, which keeps both units busy. */
static int estimate_roots(graph *g, node n, void *roots_so_far)
{
    if (n.op == OP_SQRT && n.varies && is_sum_of_squares(g, n.in[0]))
        return (*(int *)roots_so_far)++ % 4 == 0 ? sb_unary(g, OP_ESTIMATED_SQRT, n.in[0]) : -1;
    const node product = node_at(g, n.in[0]);
    const node root = node_at(g, n.in[1]);
    const node inverse = node_at(g, root.in[0]);
    if (n.op == OP_MULTIPLY && root.op == OP_SQRT && root.varies && product.op == OP_MULTIPLY &&
        product.in[1] == root.in[0] && inverse.op == OP_DIVIDE && is_constant(node_at(g, inverse.in[0]), 1))
        return sb_binary(g, OP_OVER_ROOT_CUBED, product.in[0], inverse.in[1]);
    return -1;
}

double sb_cost_of(const program *code, const kernel_recipe *recipe)
{
    const operation_counts work = sb_count_program(code, recipe);
    return work.adds + work.multiplies + 16 * (work.roots + work.divisions) + 64 * work.calls;
}

/* A rewrite can break up a term that others share, so it is dropped if the whole kernel then costs more. At equal
 * cost it is kept if it shortens the chain of operations that wait for each other. */
sb_status sb_apply_fast_math(const kernel_recipe *recipe, program *code)
{
    const bool estimates = recipe->isa == SB_ISA_AVX512 && !recipe->in_structs;
    rewrite_rule *const rules[] = {expand_power,
                                   recipe->precision == SB_F64 ? expand_hypot : NULL,
                                   drop_squared_root,
                                   share_division,
                                   multiply_by_reciprocal,
                                   merge_factors,
                                   distribute_linear_force,
                                   subtract_offset_first,
                                   factor_out,
                                   double_repeated_term,
                                   estimates ? estimate_inverse_cube : NULL,
                                   estimates ? estimate_roots : NULL};
    for (rewrite_rule *const *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++) {
        if (!*rule)
            continue;
        program other;
        const graph empty = {.folds = FOLD_EXACTLY, .varying_parameters = recipe->varying};
        const sb_status status = sb_rewrite(code, empty, *rule, &(int){0}, &other);
        if (status != SB_OK)
            return status;
        const bool shortens = *rule != factor_out && *rule != double_repeated_term;
        const double saving = sb_cost_of(code, recipe) - sb_cost_of(&other, recipe);
        const bool gains = saving > 0 || (saving == 0 && shortens);
        sb_program_free(gains ? code : &other);
        if (gains)
            *code = other;
    }
    return SB_OK;
}

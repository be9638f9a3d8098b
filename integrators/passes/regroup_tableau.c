/* An explicit tableau's step with its sums regrouped, as a person would write it for speed. It rounds differently from
 * the tableau as it is written, so only fast math uses it.
 *
 * - h*(w1*a1 + w2*a2) becomes (h*w1)*(a1 + (w2/w1)*a2), which is one fused operation for each weight.
 * - Each stage's velocity is v + h*sum(A[i][j]*a_j), so the new position is x + h*(sum(b)*v + h*sum((b A)[j]*a_j)).
 * This is Nystrom's form. It needs no velocity of a stage, and for RK4 it has only one weight. */
#include <math.h>

#include "integrators/graph/graph.h"
#include "integrators/passes/passes.h"

/* The sum of the slopes that have this weight. It starts from the last, so that in RK4 both sums share a3 + a2. */
static int add_equals(graph *g, const double *weights, const int *slopes, int count, double weight)
{
    int sum = -1;
    for (int j = count; j-- > 0;)
        if (weights[j] == weight)
            sum = sum < 0 ? slopes[j] : sb_binary(g, OP_ADD, sum, slopes[j]);
    return sum;
}

static int add_scaled(graph *g, int base, int factor, int term)
{
    return sb_binary(g, OP_ADD, base, sb_binary(g, OP_MULTIPLY, factor, term));
}

static int share_of_step(graph *g, double share)
{
    return sb_binary(g, OP_MULTIPLY, sb_leaf(g, OP_STEP, 0), sb_constant(g, share));
}

/* base + h*sum(weights[j]*slopes[j]). The largest weight is taken out, so that no ratio can overflow. */
static int advance(graph *g, int base, const double *weights, const int *slopes, int count)
{
    double largest = 0;
    for (int j = 0; j < count; j++)
        largest = fabs(weights[j]) > fabs(largest) ? weights[j] : largest;
    if (largest == 0)
        return base;
    int sum = add_equals(g, weights, slopes, count, largest);
    for (int j = 0; j < count; j++) {
        int first = 0;
        while (weights[first] != weights[j])
            first++;
        if (first == j && weights[j] != 0 && weights[j] != largest)
            sum = add_scaled(g, sum, sb_constant(g, weights[j] / largest),
                             add_equals(g, weights, slopes, count, weights[j]));
    }
    return add_scaled(g, base, share_of_step(g, largest), sum);
}

/* Fills in (b A)/sum(b), and returns sum(b). Returns 0 where the weights are too odd for this form. */
static double find_position_weights(const tableau *butcher, double *weights)
{
    double total = 0;
    for (int i = 0; i < butcher->stages; i++)
        total += butcher->b[i];
    for (int j = 0; j < butcher->stages && fabs(total - 1) < 0.5; j++) {
        for (int i = 0; i < butcher->stages; i++)
            weights[j] += butcher->b[i] * butcher->a[i * butcher->stages + j] / total;
        total = isfinite(weights[j]) ? total : 0;
    }
    return fabs(total - 1) < 0.5 ? total : 0;
}

sb_status sb_regroup_tableau(const tableau *butcher, program *step)
{
    double position_weights[SB_MAX_STAGES] = {0};
    const double total = find_position_weights(butcher, position_weights);
    *step = (program){0};
    if (total == 0)
        return SB_UNSUPPORTED;

    graph g = {.folds = FOLD_IN_F64};
    const int t = sb_leaf(&g, OP_TIME, 0);
    const int x = sb_graph_add(&g, (node){.op = OP_INPUT, .index = 0, .is_vector = true});
    const int v = sb_graph_add(&g, (node){.op = OP_INPUT, .index = 1, .is_vector = true});
    int velocities[SB_MAX_STAGES] = {0};
    int accelerations[SB_MAX_STAGES] = {0};
    for (int i = 0; i < butcher->stages; i++) {
        const double *row = &butcher->a[(size_t)i * (size_t)butcher->stages];
        const int time = butcher->c[i] == 0 ? t : sb_binary(&g, OP_ADD, t, share_of_step(&g, butcher->c[i]));
        velocities[i] = advance(&g, v, row, accelerations, i);
        const int position = advance(&g, x, row, velocities, i);
        accelerations[i] = sb_graph_add(&g, (node){.op = OP_ACCELERATION, .in = {time, position, velocities[i]}});
    }
    const int mean_velocity = advance(&g, v, position_weights, accelerations, butcher->stages);
    const int new_x = add_scaled(&g, x, share_of_step(&g, total), mean_velocity);
    const int new_v = advance(&g, v, butcher->b, accelerations, butcher->stages);
    const sb_status status = sb_graph_finish(&g, (int[]){new_x, new_v}, 2, step);
    sb_graph_free(&g);
    return status;
}

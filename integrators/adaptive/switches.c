/* Interval arithmetic bounds each node over a span of time. So a pulse is found however short it is, which no sampling
 * could promise. */
#include "integrators/internal/switches.h"

#include "integrators/graph/operations.h"
#include "integrators/internal/arrays.h"

/* A flip takes about a hundred spans to find. Bounds that never close, as of sin(t) - sin(t), take any number. */
enum { MOST_SPANS = 4096 };

static const double PI = 3.14159265358979323846;

static bool holds_zero(interval x)
{
    return x.low <= 0 && x.high >= 0;
}

/* Whether x holds phase + k period, for some whole k. */
static bool holds_phase(interval x, double phase, double period)
{
    return ceil((x.low - phase) / period) <= floor((x.high - phase) / period);
}

/* Between its turning points and poles, an operation is monotonic in each operand. Most turn at 0, if at all. */
static interval bound_at_corners(opcode op, const interval in[3])
{
    double tried[3][3];
    int counts[3];
    for (int k = 0; k < 3; k++) {
        tried[k][0] = in[k].low;
        tried[k][1] = in[k].high;
        tried[k][2] = 0;
        counts[k] = !(in[k].low < in[k].high) ? 1 : holds_zero(in[k]) ? 3 : 2;
    }
    interval out = {(double)NAN, (double)NAN};
    for (int a = 0; a < counts[0]; a++) {
        for (int b = 0; b < counts[1]; b++) {
            for (int c = 0; c < counts[2]; c++) {
                const double value = sb_compute(op, tried[0][a], tried[1][b], tried[2][c]);
                out = (interval){fmin(out.low, value), fmax(out.high, value)};
            }
        }
    }
    return out;
}

static interval bound_operation(opcode op, const interval in[3])
{
    const interval out = bound_at_corners(op, in);
    if (!(in[0].low < in[0].high) && !(in[1].low < in[1].high))
        return out;
    if (op == OP_SIN || op == OP_COS) {
        const double crest = op == OP_SIN ? PI / 2 : 0;
        return (interval){holds_phase(in[0], crest + PI, 2 * PI) ? -1 : out.low,
                          holds_phase(in[0], crest, 2 * PI) ? 1 : out.high};
    }
    const bool breaks = (op == OP_DIVIDE && holds_zero(in[1])) || (op == OP_TAN && holds_phase(in[0], PI / 2, PI)) ||
                        (op == OP_POW && holds_zero(in[0]) && in[1].low < 0) ||
                        (op == OP_ATAN2 && holds_zero(in[0]) && in[1].low <= 0);
    return breaks ? (interval){-HUGE_VAL, HUGE_VAL} : out;
}

static double leaf_value(const switch_search *search, const node *leaf)
{
    if (leaf->op != OP_PARAMETER)
        return leaf->value;
    const void *each = search->force->each[leaf->index];
    return each ? real_get(each, search->precision, search->particle) : search->force->value[leaf->index];
}

/* Each bound is rounded as the force's own value is, so that both flip at the same time. */
static void bound_nodes(const switch_search *search, interval time)
{
    for (int i = 0; i < search->switches->count; i++) {
        const node *n = &search->switches->nodes[i];
        interval in[3] = {{0}};
        for (int k = 0; k < arity_of(n->op); k++)
            in[k] = search->bounds[n->in[k]];
        const interval out = arity_of(n->op) > 0 ? bound_operation(n->op, in)
                             : n->op == OP_TIME  ? time
                                                 : (interval){leaf_value(search, n), leaf_value(search, n)};
        search->bounds[i] = (interval){real_round(search->precision, out.low), real_round(search->precision, out.high)};
    }
}

static bool may_have_flipped(const switch_search *search, const interval *at_start, interval time)
{
    bound_nodes(search, time);
    for (int i = 0; i < search->switches->result_count; i++) {
        const interval now = search->bounds[search->switches->results[i]];
        if (now.low < at_start[i].low || now.high > at_start[i].high)
            return true;
    }
    return false;
}

double sb_next_flip(const switch_search *search, double from, double to, double least_gap)
{
    const program *switches = search->switches;
    interval *const at_start = search->bounds + switches->count;
    bound_nodes(search, (interval){from, from});
    for (int i = 0; i < switches->result_count; i++)
        at_start[i] = search->bounds[switches->results[i]];

    double length = to - from;
    for (int spans = 0; spans < MOST_SPANS && from < to; spans++) {
        const double end = fmin(to, from + length);
        if (may_have_flipped(search, at_start, (interval){from, end})) {
            if (length > real_epsilon(search->precision) * fabs(from) + least_gap) {
                length /= 2;
                continue;
            }
            if (may_have_flipped(search, at_start, (interval){end, end}))
                return end;
        }
        from = end;
        length *= 2;
    }
    return from < to ? (double)NAN : HUGE_VAL;
}

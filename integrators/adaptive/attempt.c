#include "integrators/adaptive/attempt.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "integrators/language/expression.h"
#include "integrators/language/ini.h"
#include "integrators/language/tableau.h"

/* The texts below are in the step language. In them a function of vectors works on each component, and `positioned` is
 * 1 for each velocity that has a position. `error` is a mean square throughout. The constants are from Hairer, Norsett
 * and Wanner, Solving Ordinary Differential Equations I, section II.4, and SciPy uses them too. */

/* A probe along the slope moves the state by 1%, and shows how fast the slope turns. The first step is the one whose
 * error would be 1% of the tolerance if every higher derivative were that large. It is at most 100 probes long. */
static const char first_step[] = "a = f(t, x, v)\n"
                                 "wx = positioned/(atol + rtol*abs(x))\n"
                                 "wv = 1/(atol + rtol*abs(v))\n"
                                 "size = mean(share*(dot(wx*x, wx*x) + dot(wv*v, wv*v)))\n"
                                 "slope = mean(share*(dot(wx*v, wx*v) + dot(wv*a, wv*a)))\n"
                                 "probe = 0.01*sqrt(size/slope)\n"
                                 "probe = min(if((min(size, slope) >= 1e-10)*(probe > 0), probe, 1e-6), stop - t)\n"
                                 "turn = wv*(f(t + probe, x + probe*v, v + probe*a) - a)/probe\n"
                                 "steepest = max(slope, mean(share*(dot(wx*a, wx*a) + dot(turn, turn))))\n"
                                 "guess = rough_exp2((log(0.01)/log(2) - rough_log2(steepest)/2)/order)\n"
                                 "guess = if(steepest > 1e-30, min(guess, 100*probe), max(1e-6, probe/1000))\n"
                                 "wish = if(wish > 0, wish, max(guess, 10*least_h*abs(t)))\n"
                                 "trend = 100\n"
                                 "ceiling = log(10)/log(2)\n";

static const char weights_of_errors[] = "wx = positioned/(atol + rtol*max(abs(x), abs(new_x)))\n"
                                        "wv = 1/(atol + rtol*max(abs(v), abs(new_v)))\n";

/* The controller works in log2. The step that would just meet the tolerance is h*error^(-1/(2*order)), and it takes 0.9
 * of that, but at least a fifth of h, and at most ten times h, or h itself after a rejection.
 *
 * On the way into a near pass the error grows from step to step, and that rule alone would fail every other one. So it
 * also extrapolates from the last two accepted steps, and takes the shorter answer (Gustafsson; Hairer and Wanner II,
 * section IV.8). An error below 1% says too little of the trend, and counts as 1%. */
static const char control[] = "accepted = error <= 1\n"
                              "level = rough_log2(error)/(2*order)\n"
                              "change = log(0.9)/log(2) - level\n"
                              "change = if(accepted, min(change, change + trend - level), change)\n"
                              "change = max(min(change, ceiling), log(0.2)/log(2))\n"
                              "trend = if(accepted, max(level, log(0.01)/log(2)/order), trend) + change\n"
                              "ceiling = if(accepted, log(10)/log(2), 0)\n"
                              "rejected = rejected + 1 - accepted\n"
                              "allowed = if(given_h > 0, given_h, h*rough_exp2(change))\n"
                              "x = if(accepted, new_x, x)\n"
                              "v = if(accepted, new_v, v)\n"
                              "a = if(accepted, new_a, a)\n"
                              "t = if(accepted, next_t, t)\n"
                              "wish = if(t < stop, allowed, max(allowed, wish))\n";

/* A step is stretched by 1% rather than leave a sliver. Its length is next_t - t, so that rounding the clock loses no
 * time. */
static const char next_attempt[] = "next_t = if(1.01*wish < stop - t, t + wish, stop)\n"
                                   "attention = 1 - (t < stop)*(wish > least_h*abs(t) + smallest)\n";

/* 0 for a sum whose terms, of this total size, cancel but for their rounding. */
static double without_rounding(double sum, double terms)
{
    return fabs(sum) <= 8 * DBL_EPSILON * terms ? 0 : sum;
}

/* Writes what the position gains from the stages' velocities with these weights, in Nystrom's form. Each of those is v
 * plus a sum of accelerations, so the gain is h^2 sum((w A)[j] a_j) + h sum(w) v. Under a force that ignores velocities
 * they are then never computed, which saves a quarter of the work and half of the registers. */
static void write_displacement(growing_text *text, const tableau *butcher, const double *weights)
{
    double of_v = 0;
    double size = 0;
    double of_a[SB_MAX_STAGES] = {0};
    bool has_accelerations = false;
    for (int j = 0; j < butcher->stages; j++) {
        of_v += weights[j];
        size += fabs(weights[j]);
        double terms = 0;
        for (int i = 0; i < butcher->stages; i++) {
            of_a[j] += weights[i] * butcher->a[i * butcher->stages + j];
            terms += fabs(weights[i] * butcher->a[i * butcher->stages + j]);
        }
        of_a[j] = without_rounding(of_a[j], terms);
        has_accelerations |= of_a[j] != 0;
    }
    of_v = without_rounding(of_v, size);
    sb_write_increment(text, "(h*h)", of_a, butcher->stages, 'a');
    if (of_v != 0 || !has_accelerations) {
        sb_append(text, " + ");
        sb_append_number(text, without_rounding(of_v - 1, size) == 0 ? 1 : of_v);
        sb_append(text, "*(h*v)");
    }
}

static void write_stages(growing_text *text, const tableau *butcher)
{
    sb_append(text, "a1 = a\n");
    for (int i = 1; i < butcher->stages; i++) {
        const double *row = &butcher->a[i * butcher->stages];
        sb_append(text, "a%d = f(t + h*", i + 1);
        sb_append_number(text, butcher->c[i]);
        sb_append(text, ", x");
        write_displacement(text, butcher, row);
        sb_append(text, ", v");
        sb_write_increment(text, "h", row, i, 'a');
        sb_append(text, ")\n");
    }
}

static void write_mean_square(growing_text *text, const char *name, const tableau *butcher,
                              const double *second_weights)
{
    double difference[SB_MAX_STAGES];
    for (int j = 0; j < butcher->stages; j++)
        difference[j] = butcher->b[j] - second_weights[j];
    sb_append(text, "ex = wx*(");
    write_displacement(text, butcher, difference);
    sb_append(text, ")\nev = wv*(");
    sb_write_increment(text, "h", difference, butcher->stages, 'a');
    sb_append(text, ")\n%s = mean(share*(dot(ex, ex) + dot(ev, ev)))\n", name);
}

/* DOP853 has estimates of orders 5 and 3. Their blend falls as h^8, and does not trust the first where it is small by
 * chance (Hairer, Norsett and Wanner, section II.10). */
static void write_explicit_attempt(growing_text *text, const tableau *butcher)
{
    write_stages(text, butcher);
    sb_append(text, "new_x = x + (");
    write_displacement(text, butcher, butcher->b);
    sb_append(text, ")\nnew_v = v");
    sb_write_increment(text, "h", butcher->b, butcher->stages, 'a');
    if (last_stage_is_the_end(butcher))
        sb_append(text, "\nnew_a = a%d\n", butcher->stages);
    else
        sb_append(text, "\nnew_a = f(next_t, new_x, new_v)\n");
    sb_append(text, "%s", weights_of_errors);
    write_mean_square(text, "error", butcher, butcher->embedded);
    if (butcher->embedded_low) {
        write_mean_square(text, "low", butcher, butcher->embedded_low);
        sb_append(text, "error = error*(error/(error + 0.01*low + smallest))\n");
    }
    sb_append(text, "given_h = 0\n");
}

/* Over independent particles, `mean` is each one's own value. */
static int drop_mean(graph *g, node n, void *unused)
{
    (void)g, (void)unused;
    return n.op == OP_MEAN ? n.in[0] : -1;
}

static sb_status read_program(const growing_text *text, int variables, int order, bool coupled, program *made)
{
    static const char *const names[LANE_VARIABLES] = {"x",         "v",     "a",     "t",       "next_t",
                                                      "stop",      "wish",  "trend", "ceiling", "rejected",
                                                      "attention", "new_x", "new_v", "error",   "given_h"};
    static const char *const settings[LANE_SETTINGS] = {"rtol", "atol", "share", "least_h", "smallest"};
    graph g = {.folds = FOLD_IN_F64, .out_of_memory = text->out_of_memory};
    scope known = {.nodes = &g, .has_vectors = true, .is_ours = true};
    for (int i = 0; i < variables; i++) {
        const bool is_vector = i <= LANE_A || i == LANE_NEW_X || i == LANE_NEW_V;
        sb_bind(&known, span_of(names[i]),
                sb_graph_add(&g, (node){.op = OP_INPUT, .index = i, .is_vector = is_vector}));
    }
    for (int i = 0; i < LANE_SETTINGS; i++)
        sb_bind(&known, span_of(settings[i]), sb_leaf(&g, OP_SETTING, i));
    sb_bind(&known, span_of("order"), sb_constant(&g, order));
    sb_bind(&known, span_of("positioned"), sb_graph_add(&g, (node){.op = OP_POSITIONED, .is_vector = true}));

    mistake found = {0};
    for (ini_reader lines = {.rest = {text->data, text->length}}; !g.out_of_memory && sb_next_line(&lines, &found);)
        sb_assign(&known, lines.line.key, lines.line.value, &found);
    int results[LANE_VARIABLES];
    for (int i = 0; i < variables; i++)
        results[i] = sb_look_up(&known, span_of(names[i]));

    program whole = {0};
    sb_status status = found.message && !g.out_of_memory
                           ? SB_UNSUPPORTED
                           : sb_graph_finish(&g, results, variables, coupled ? made : &whole);
    if (status == SB_OK && !coupled)
        status = sb_rewrite(&whole, (graph){0}, drop_mean, NULL, made);
    sb_program_free(&whole);
    sb_graph_free(&g);
    sb_scope_free(&known);
    return status;
}

sb_status sb_make_attempt_rule(const tableau *butcher, int order, bool coupled, method_rule *made)
{
    const int variables = butcher ? LANE_NEW_X : LANE_VARIABLES;
    *made = (method_rule){.carried = variables - 2};
    growing_text start = {0};
    growing_text step = {0};
    sb_append(&start, "%s%s", first_step, next_attempt);
    sb_append(&step, "h = next_t - t\n");
    if (butcher)
        write_explicit_attempt(&step, butcher);
    else
        sb_append(&step, "new_a = f(next_t, new_x, new_v)\n");
    sb_append(&step, "%s%s", control, next_attempt);

    sb_status status = read_program(&start, variables, order, coupled, &made->start);
    if (status == SB_OK)
        status = read_program(&step, variables, order, coupled, &made->step);
    free(start.data);
    free(step.data);
    return status;
}

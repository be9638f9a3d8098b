/* The step is run on symbols, with h = 1. Each vector becomes a sum of x, v and the accelerations k_j. The step is a
 * Runge-Kutta method if stage i is at the time t + sum(a_ij), the velocity v + sum(a_ij k_j), and the position
 * x + sum(a_ij v_j), where v_j is stage j's velocity, and if the result is such a stage with b as its row. */
#include "integrators/language/tableau_of_steps.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "integrators/graph/graph.h"
#include "integrators/language/decimals.h"
#include "integrators/language/steps.h"

/* In a scalar, the first term is t and the second a number. */
enum { TERM_X, TERM_V, TERM_K, TERM_T = TERM_X, TERM_NUMBER = TERM_V };

typedef struct symbols {
    int stages, width;
    double *terms; /* `width` for each node */
    int *degrees;  /* the power of time in each node's unit, which shows where an h is missing */
    /* For each stage, and then for the result: its row, and what must be 0, which is `width` + 3 numbers. */
    double *rows, *defects;
    int filled; /* rows */
} symbols;

/* A carried acceleration is the first stage of the next step. */
static int count_stages(const method_rule *rule)
{
    return count_nodes(&rule->step, OP_ACCELERATION) + rule->carried;
}

static size_t count_numbers(int stages)
{
    return (size_t)(stages + 1) * (size_t)(2 * stages + TERM_K + 3);
}

static double *terms_of(const symbols *run, int place)
{
    return run->terms + (size_t)place * (size_t)run->width;
}

/* `time` is NULL for the result. */
static void add_row(symbols *run, const double *time, const double *x, const double *v)
{
    double *row = run->rows + (size_t)run->filled * (size_t)run->stages;
    double *defect = run->defects + (size_t)run->filled++ * (size_t)(run->width + 3);
    double sum = 0;
    memcpy(row, v + TERM_K, (size_t)run->stages * sizeof *row);
    memcpy(defect, x, (size_t)run->width * sizeof *defect);
    for (int j = 0; j < run->stages; j++) {
        sum += row[j];
        for (int k = 0; k < run->stages; k++)
            defect[TERM_K + k] -= row[j] * run->rows[j * run->stages + k];
    }
    defect[TERM_X] -= 1;
    defect[TERM_V] -= sum;
    defect[run->width] = v[TERM_X];
    defect[run->width + 1] = v[TERM_V] - 1;
    defect[run->width + 2] = time ? fabs(time[TERM_T] - 1) + fabs(time[TERM_NUMBER] - sum) : 0;
}

static bool is_zero(const symbols *run, int place)
{
    for (int i = 0; i < run->width; i++)
        if (terms_of(run, place)[i] != 0)
            return false;
    return true;
}

/* Whether it is a number times a power of h. */
static bool is_factor(const symbols *run, const node *nodes, int place)
{
    return !nodes[place].is_vector && terms_of(run, place)[TERM_T] == 0;
}

static bool run_product(symbols *run, const node *nodes, int place)
{
    const node *n = &nodes[place];
    const int side = n->op == OP_DIVIDE || is_factor(run, nodes, n->in[1]);
    const double factor = terms_of(run, n->in[side])[TERM_NUMBER];
    for (int i = 0; i < run->width; i++)
        terms_of(run, place)[i] = terms_of(run, n->in[!side])[i] * (n->op == OP_DIVIDE ? 1 / factor : factor);
    run->degrees[place] = run->degrees[n->in[0]] + (n->op == OP_DIVIDE ? -1 : 1) * run->degrees[n->in[1]];
    return is_factor(run, nodes, n->in[side]) && abs(run->degrees[place]) < SB_MAX_STAGES;
}

static bool run_sum(symbols *run, const node *n, int place)
{
    for (int i = 0; i < run->width; i++)
        terms_of(run, place)[i] = terms_of(run, n->in[0])[i] + (n->op == OP_ADD ? 1 : -1) * terms_of(run, n->in[1])[i];
    run->degrees[place] = run->degrees[n->in[is_zero(run, n->in[0])]];
    return run->degrees[place] == run->degrees[n->in[1]] || is_zero(run, n->in[1]);
}

static bool set_term(symbols *run, int place, int term, double value, int degree)
{
    terms_of(run, place)[term] = value;
    run->degrees[place] = degree;
    return true;
}

/* Returns false for what no Runge-Kutta method does. */
static bool run_node(symbols *run, const node *nodes, int place)
{
    const node *n = &nodes[place];
    switch (n->op) {
    case OP_CONSTANT: return set_term(run, place, TERM_NUMBER, n->value, 0);
    case OP_TIME: return set_term(run, place, TERM_T, 1, 1);
    case OP_STEP: return set_term(run, place, TERM_NUMBER, 1, 1);
    case OP_INPUT: return set_term(run, place, n->index, 1, -n->index);
    case OP_ADD:
    case OP_SUBTRACT: return run_sum(run, n, place);
    case OP_MULTIPLY:
    case OP_DIVIDE: return run_product(run, nodes, place);
    case OP_NEGATE:
        for (int i = 0; i < run->width; i++)
            set_term(run, place, i, -terms_of(run, n->in[0])[i], run->degrees[n->in[0]]);
        return true;
    case OP_ACCELERATION:
        set_term(run, place, TERM_K + run->filled, 1, -2);
        add_row(run, terms_of(run, n->in[0]), terms_of(run, n->in[1]), terms_of(run, n->in[2]));
        return run->degrees[n->in[0]] == 1 && run->degrees[n->in[1]] == 0 && run->degrees[n->in[2]] == -1;
    default: return false;
    }
}

/* Whether a program's one carried value is the acceleration in the state that it leaves. */
static bool carries_acceleration(const program *code)
{
    const node *a = &code->nodes[code->results[2]];
    return a->op == OP_ACCELERATION && a->in[1] == code->results[0] && a->in[2] == code->results[1];
}

static bool may_have_tableau(const method_rule *rule)
{
    enum { MOST_NODES = 100000 }; /* a full tableau of 128 stages has a third as many */
    const program *start = &rule->start;
    if (count_stages(rule) == 0 || count_stages(rule) > SB_MAX_STAGES || rule->step.count > MOST_NODES)
        return false;
    return rule->carried == 0 ||
           (rule->carried == 1 && carries_acceleration(&rule->step) && carries_acceleration(start) &&
            start->nodes[start->nodes[start->results[2]].in[0]].op == OP_TIME);
}

/* Fills `numbers` with the rows and then the defects. Returns SB_UNSUPPORTED or SB_NO_MEMORY. */
static sb_status run_on_symbols(const method_rule *rule, double *numbers)
{
    const program *code = &rule->step;
    const int stages = count_stages(rule);
    double *terms = calloc((size_t)code->count * (size_t)(TERM_K + stages), sizeof *terms);
    int *degrees = calloc((size_t)code->count, sizeof *degrees);
    symbols run = {.stages = stages,
                   .width = TERM_K + stages,
                   .terms = terms,
                   .degrees = degrees,
                   .rows = memset(numbers, 0, count_numbers(stages) * sizeof *numbers),
                   .defects = numbers + (size_t)(stages + 1) * (size_t)stages,
                   .filled = rule->carried};
    sb_status status = terms && degrees ? SB_OK : SB_NO_MEMORY;
    for (int i = 0; status == SB_OK && i < code->count; i++)
        status = run_node(&run, code->nodes, i) ? SB_OK : SB_UNSUPPORTED;
    if (status == SB_OK && (run.degrees[code->results[0]] != 0 || run.degrees[code->results[1]] != -1))
        status = SB_UNSUPPORTED;
    if (status == SB_OK)
        add_row(&run, NULL, terms_of(&run, code->results[0]), terms_of(&run, code->results[1]));
    free(terms);
    free(degrees);
    return status;
}

static sb_status read_numbers(const char *text, double *numbers, size_t count)
{
    method_rule rule = {0};
    sb_status status = sb_read_steps(text, &rule, &(mistake){0});
    if (status == SB_OK)
        status = may_have_tableau(&rule) && count_numbers(count_stages(&rule)) == count ? run_on_symbols(&rule, numbers)
                                                                                        : SB_UNSUPPORTED;
    sb_program_free(&rule.start);
    sb_program_free(&rule.step);
    return status;
}

/* A defect is a sum of products of two entries, and has the rounding of one. */
static bool has_defects(int stages, const double *numbers, const double *uncertainty)
{
    const size_t entries = (size_t)(stages + 1) * (size_t)stages;
    double largest = 1;
    for (size_t i = 0; i < entries; i++)
        largest = fmax(largest, fabs(numbers[i]));
    const double rounding = 16 * DBL_EPSILON * stages * largest * largest;
    for (size_t i = entries; i < count_numbers(stages); i++)
        if (!(fabs(numbers[i]) <= uncertainty[i] + rounding && isfinite(rounding)))
            return true;
    return false;
}

static sb_status keep_tableau(int stages, const double *numbers, const double *uncertainty, tableau *made)
{
    const size_t count = (size_t)count_entries(stages);
    const size_t size = (size_t)stages;
    double *a = calloc(2 * count, sizeof *a);
    if (!a)
        return SB_NO_MEMORY;
    memcpy(a, numbers, (size + 1) * size * sizeof *a);
    memcpy(a + count, uncertainty, (size + 1) * size * sizeof *a);
    double *const c = a + (size + ROW_C) * size;
    for (size_t i = 0; i < size * size; i++)
        c[i / size] += a[i];
    *made = (tableau){.stages = stages, .a = a, .b = a + size * size, .c = c, .uncertainty = a + count};
    return SB_OK;
}

sb_status sb_find_tableau(const char *text, method_rule *rule)
{
    if (!may_have_tableau(rule))
        return SB_OK;
    const int stages = count_stages(rule);
    const size_t count = count_numbers(stages);
    double *numbers = calloc(2 * count, sizeof *numbers);
    sb_status status = numbers ? run_on_symbols(rule, numbers) : SB_NO_MEMORY;
    if (status == SB_OK)
        status = sb_add_uncertainty(text, read_numbers, numbers, count, numbers + count);
    if (status == SB_OK && !has_defects(stages, numbers, numbers + count))
        status = keep_tableau(stages, numbers, numbers + count, &rule->implied);
    free(numbers);
    return status == SB_NO_MEMORY ? status : SB_OK;
}

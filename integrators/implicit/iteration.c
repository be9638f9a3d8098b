/* The equations are those of newton.h, for all the stages at once. The derivatives come from the force's graph, and the
 * elimination is written out as nodes. So an entry that is always zero costs nothing, and a matrix that all the
 * particles share, as under a spring, is factored once. Lanes cannot swap rows, so nothing is pivoted: a particle for
 * which that fails does not converge, and is left to the careful solver. */
#include "integrators/implicit/iteration.h"

#include "integrators/graph/graph.h"
#include "integrators/implicit/lu.h"
#include "integrators/internal/arrays.h"
#include "integrators/passes/jacobian.h"

/* Place 0 of a graph is the constant 0. Here it stands for a value that needs no arithmetic. */
enum { ZERO = 0, NOISE_ULPS = 64, MOST_UNKNOWNS = 3072, MOST_IMPLICIT_STAGES = 16 };

typedef struct writer {
    graph g;
    const tableau *butcher;
    const sb_formula *force;
    jacobian slopes;
    bool has_walls;
    int most_nodes;
    int positions, velocities, stages, size;
    int implicit[MOST_IMPLICIT_STAGES]; /* the stages whose rows are not all zero */

    /* Places in the graph. */
    int *state, *held;
    int *u, *f;    /* as [stage * velocities + k], for every stage */
    int *matrix;   /* size by size */
    int *change;   /* the residual, and then the correction; one for each unknown */
    int *residual; /* for each velocity: the sum of its residuals' sizes */
    int *noise;    /* for each velocity: the sum of the sizes of the terms in its force */
    int *arguments, *entries, *copies, *results;
} writer;

static int times(writer *w, int a, int b)
{
    return a == ZERO || b == ZERO ? ZERO : sb_binary(&w->g, OP_MULTIPLY, a, b);
}

static int plus(writer *w, int a, int b)
{
    return a == ZERO ? b : b == ZERO ? a : sb_binary(&w->g, OP_ADD, a, b);
}

static int minus(writer *w, int a, int b)
{
    return b == ZERO ? a : sb_binary(&w->g, OP_SUBTRACT, a, b);
}

static int size_of(writer *w, int a)
{
    return a == ZERO ? ZERO : sb_unary(&w->g, OP_ABS, a);
}

static int choose(writer *w, int condition, int yes, int no)
{
    return yes == no ? yes : sb_graph_add(&w->g, (node){.op = OP_IF, .in = {condition, yes, no}});
}

static int h_times(writer *w, double factor)
{
    return times(w, sb_leaf(&w->g, OP_STEP, 0), sb_constant(&w->g, factor));
}

static double entry(const writer *w, int row, int column)
{
    return w->butcher->a[row * w->butcher->stages + column];
}

static int *at_stage(const writer *w, int *values, int stage)
{
    return values + (size_t)stage * (size_t)w->velocities;
}

static int *matrix_row(const writer *w, int row)
{
    return w->matrix + (size_t)row * (size_t)w->size;
}

/* base + h * the sum over the stages of weight * value k. */
static int add_weighted(writer *w, int base, const double *weights, int *values, int k)
{
    int sum = ZERO;
    for (int j = 0; j < w->butcher->stages; j++)
        sum = plus(w, sum, times(w, h_times(w, weights[j]), at_stage(w, values, j)[k]));
    return plus(w, base, sum);
}

static int unless_held(writer *w, int k, int value)
{
    return w->has_walls && k < w->positions ? choose(w, w->held[k], ZERO, value) : value;
}

/* The length of a vector has no derivative at zero, where drag is flat. */
static int finite_or_zero(writer *w, int value)
{
    const int is_finite = sb_binary(&w->g, OP_LESS, size_of(w, value), sb_constant(&w->g, (double)FLT_MAX));
    return choose(w, is_finite, value, ZERO);
}

/* Subtracts what the derivatives at stage m add to the matrix. */
static void enter_derivatives(writer *w, int m)
{
    const program *code = &w->force->terms[TERM_ACCELERATION];
    const bool has_kinks = count_nodes(code, OP_SQRT) + count_nodes(code, OP_HYPOT) + count_nodes(code, OP_POW) > 0;
    memset(w->noise, 0, (size_t)w->velocities * sizeof(int));
    for (int e = 0; e < w->slopes.code.result_count; e++) {
        const int k = w->slopes.rows[e];
        const int by = w->slopes.columns[e];
        const bool by_position = by < w->positions;
        const int slope = unless_held(w, k, has_kinks ? finite_or_zero(w, w->entries[e]) : w->entries[e]);
        const int argument = plus(w, size_of(w, w->arguments[by]), by_position ? size_of(w, w->state[by]) : ZERO);
        w->noise[k] = plus(w, w->noise[k], times(w, size_of(w, slope), argument));
        for (int i = 0; i < w->stages; i++) {
            int *cells =
                matrix_row(w, k * w->stages + i) + (size_t)((by_position ? by : by - w->positions) * w->stages);
            const int alpha = h_times(w, entry(w, w->implicit[i], m));
            for (int j = 0; j < w->stages; j++) {
                const int weight = by_position           ? times(w, alpha, h_times(w, entry(w, m, w->implicit[j])))
                                   : w->implicit[j] == m ? alpha
                                                         : ZERO;
                cells[j] = minus(w, cells[j], times(w, weight, slope));
            }
        }
    }
}

static void evaluate_stage(writer *w, int stage, bool is_implicit)
{
    const double *row = &w->butcher->a[stage * w->butcher->stages];
    for (int k = 0; k < w->positions; k++)
        w->arguments[k] = add_weighted(w, w->state[k], row, w->u, k);
    memcpy(w->arguments + w->positions, at_stage(w, w->u, stage), (size_t)w->velocities * sizeof(int));
    const int t = plus(w, sb_leaf(&w->g, OP_TIME, 0), h_times(w, w->butcher->c[stage]));
    int *f = at_stage(w, w->f, stage);
    sb_graph_insert(&w->g, &w->force->terms[TERM_ACCELERATION], w->arguments, t, w->copies, f);
    for (int k = 0; k < w->velocities; k++)
        f[k] = unless_held(w, k, f[k]);
    if (is_implicit) {
        sb_graph_insert(&w->g, &w->slopes.code, w->arguments, t, w->copies, w->entries);
        enter_derivatives(w, stage);
    }
}

static void pose_equations(writer *w)
{
    for (int stage = 0; stage < w->butcher->stages; stage++)
        memcpy(at_stage(w, w->u, stage), w->state + w->positions, (size_t)w->velocities * sizeof(int));
    for (int q = 0; q < w->size; q++) {
        at_stage(w, w->u, w->implicit[q % w->stages])[q / w->stages] = w->state[w->positions + w->velocities + q];
        matrix_row(w, q)[q] = sb_constant(&w->g, 1);
    }
    for (int stage = 0, next = 0; stage < w->butcher->stages && w->g.count <= w->most_nodes; stage++) {
        const bool is_implicit = next < w->stages && w->implicit[next] == stage;
        evaluate_stage(w, stage, is_implicit);
        next += is_implicit;
    }
    for (int q = 0; q < w->size; q++) {
        const int k = q / w->stages;
        const int stage = w->implicit[q % w->stages];
        const int lag = minus(w, w->state[w->positions + k], at_stage(w, w->u, stage)[k]);
        w->change[q] = add_weighted(w, lag, &w->butcher->a[stage * w->butcher->stages], w->f, k);
        w->residual[k] = plus(w, w->residual[k], size_of(w, w->change[q]));
    }
}

/* Gaussian elimination. The diagonal is replaced by its reciprocals. */
static void solve_equations(writer *w)
{
    for (int k = 0; k < w->size && w->g.count <= w->most_nodes; k++) {
        int *pivot_row = matrix_row(w, k);
        pivot_row[k] = sb_binary(&w->g, OP_DIVIDE, sb_constant(&w->g, 1), pivot_row[k]);
        for (int below = k + 1; below < w->size && w->g.count <= w->most_nodes; below++) {
            int *row = matrix_row(w, below);
            const int factor = times(w, row[k], pivot_row[k]);
            for (int column = k + 1; factor != ZERO && column < w->size; column++)
                row[column] = minus(w, row[column], times(w, factor, pivot_row[column]));
            w->change[below] = minus(w, w->change[below], times(w, factor, w->change[k]));
        }
    }
    for (int k = w->size; k-- > 0 && w->g.count <= w->most_nodes;) {
        for (int column = k + 1; column < w->size; column++)
            w->change[k] = minus(w, w->change[k], times(w, matrix_row(w, k)[column], w->change[column]));
        w->change[k] = times(w, w->change[k], matrix_row(w, k)[k]);
    }
}

/* 1 if each residual is no more than rounding its terms would leave, and the correction is small enough for its square
 * to vanish. Otherwise 0, as for a NaN. A small correction alone proves nothing where a derivative is huge. */
static int has_converged(writer *w, sb_precision precision, int *whole_change)
{
    const double epsilon = real_epsilon(precision);
    double reach = 0;
    for (int i = 0; i < w->butcher->stages * w->butcher->stages; i++)
        reach += fabs(w->butcher->a[i]);
    int speed = sb_constant(&w->g, (precision == SB_F64 ? DBL_MIN : (double)FLT_MIN) / epsilon);
    for (int i = w->positions; i < w->positions + w->velocities + w->size; i++)
        speed = plus(w, speed, size_of(w, w->state[i]));

    int converged = sb_constant(&w->g, 1);
    const int *last_f = at_stage(w, w->f, w->implicit[w->stages - 1]);
    for (int k = 0; k < w->velocities; k++) {
        int change = ZERO;
        for (int i = 0; i < w->stages; i++)
            change = plus(w, change, size_of(w, w->change[k * w->stages + i]));
        *whole_change = plus(w, *whole_change, change);
        const int terms = plus(w, speed, times(w, h_times(w, reach), plus(w, w->noise[k], size_of(w, last_f[k]))));
        const int error = plus(w, w->residual[k], times(w, sb_constant(&w->g, NOISE_ULPS * sqrt(epsilon)), change));
        const int allowed = times(w, sb_constant(&w->g, NOISE_ULPS * epsilon), terms);
        converged = choose(w, sb_binary(&w->g, OP_LESS, error, allowed), converged, ZERO);
    }
    return converged;
}

/* The step adds h sum b_j f_j to the velocity. A stiff force magnifies what is left of the error in u, so where the
 * equations can be solved for the implicit stages' h f, this is written as sum d_i (u_i - v) + h sum e_j f_j. */
static void find_end_weights(const writer *w, double *d, double *e)
{
    double transposed[MOST_IMPLICIT_STAGES * MOST_IMPLICIT_STAGES] = {0};
    uint32_t pivots[MOST_IMPLICIT_STAGES];
    for (int i = 0; i < w->stages * w->stages; i++)
        transposed[i] = entry(w, w->implicit[i % w->stages], w->implicit[i / w->stages]);
    memcpy(e, w->butcher->b, (size_t)w->butcher->stages * sizeof *e);
    if (!lu_factor(transposed, pivots, (size_t)w->stages))
        return;
    for (int i = 0; i < w->stages; i++)
        d[i] = e[w->implicit[i]];
    lu_solve(transposed, pivots, (size_t)w->stages, d);
    for (int i = 0; i < w->stages; i++)
        for (int j = 0; j < w->butcher->stages; j++)
            e[j] -= d[i] * entry(w, w->implicit[i], j);
    for (int i = 0; i < w->stages; i++)
        e[w->implicit[i]] = 0;
}

static void write_new_state(writer *w, int is_due)
{
    double d[MOST_IMPLICIT_STAGES] = {0};
    double e[SB_MAX_STAGES];
    find_end_weights(w, d, e);
    for (int k = 0; k < w->positions; k++)
        w->results[k] = choose(w, is_due, add_weighted(w, w->state[k], w->butcher->b, w->u, k), w->state[k]);
    for (int k = 0; k < w->velocities; k++) {
        const int v = w->state[w->positions + k];
        int kick = add_weighted(w, ZERO, e, w->f, k);
        for (int i = 0; i < w->stages; i++)
            kick = plus(w, kick, times(w, sb_constant(&w->g, d[i]), minus(w, at_stage(w, w->u, w->implicit[i])[k], v)));
        /* The last stage itself keeps a velocity that has decayed far below the start's. */
        const int end =
            last_stage_is_the_end(w->butcher) ? at_stage(w, w->u, w->butcher->stages - 1)[k] : plus(w, v, kick);
        w->results[w->positions + k] = choose(w, is_due, end, v);
    }
}

static sb_status write_program(writer *w, sb_precision precision, program *made)
{
    const int first_unknown = w->positions + w->velocities;
    const int last = first_unknown + w->size;
    w->held = w->state + last + 1;
    for (int i = 0; i <= last + w->positions; i++)
        w->state[i] = sb_leaf(&w->g, OP_INPUT, i);
    pose_equations(w);
    solve_equations(w);
    if (w->g.count > w->most_nodes)
        return SB_UNSUPPORTED;

    int size = ZERO;
    const int converged = has_converged(w, precision, &size);
    const int progress = w->state[last];
    const int is_open = sb_binary(&w->g, OP_LESS, ZERO, progress);
    const int is_due = choose(w, is_open, converged, ZERO);
    const int if_shrinking = choose(w, sb_binary(&w->g, OP_LESS, size, progress), size, ZERO);
    w->results[last] = choose(w, is_open, choose(w, converged, sb_constant(&w->g, SOLVED), if_shrinking), progress);
    for (int q = 0; q < w->size; q++) {
        int *u = &at_stage(w, w->u, w->implicit[q % w->stages])[q / w->stages];
        w->results[first_unknown + q] = *u = plus(w, *u, w->change[q]);
    }
    write_new_state(w, is_due);
    return sb_graph_finish(&w->g, w->results, last + 1, made);
}

/* Returns the block that holds them. */
static int *allocate_places(writer *w)
{
    const size_t width = (size_t)w->velocities;
    const size_t size = (size_t)w->size;
    const size_t inputs = 3 * width + size + 1;
    const struct {
        int **places;
        size_t count;
    } parts[] = {{&w->state, inputs},
                 {&w->results, inputs},
                 {&w->u, width * (size_t)w->butcher->stages},
                 {&w->f, width * (size_t)w->butcher->stages},
                 {&w->matrix, size * size},
                 {&w->change, size},
                 {&w->residual, width},
                 {&w->noise, width},
                 {&w->arguments, 2 * width},
                 {&w->entries, (size_t)w->slopes.code.result_count},
                 {&w->copies, (size_t)w->slopes.code.count + (size_t)w->force->terms[TERM_ACCELERATION].count}};
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        total += parts[i].count;
    int *const block = calloc(total, sizeof *block);
    for (size_t i = 0, used = 0; block && i < COUNT_OF(parts); used += parts[i++].count)
        *parts[i].places = block + used;
    return block;
}

sb_status sb_write_newton_iteration(const tableau *butcher, const sb_formula *force, sb_precision precision,
                                    bool has_walls, newton_iteration *made)
{
    writer w = {.g = {.folds = FOLD_EXACTLY},
                .butcher = butcher,
                .force = force,
                .has_walls = has_walls,
                .positions = force->shape.positions,
                .velocities = force->shape.velocities};
    for (int i = 0; i < butcher->stages; i++) {
        bool is_implicit = false;
        for (int j = 0; j < butcher->stages; j++)
            is_implicit |= entry(&w, i, j) != 0;
        if (is_implicit && w.stages == MOST_IMPLICIT_STAGES)
            return SB_UNSUPPORTED;
        if (is_implicit)
            w.implicit[w.stages++] = i;
    }
    w.size = w.stages * w.velocities;
    if (w.size == 0 || w.size > MOST_UNKNOWNS)
        return SB_UNSUPPORTED;
    /* A short program can be compiled. A long one is interpreted, at some 30 times a matrix's cost for each operation.
     */
    w.most_nodes = (int)fmin(fmax(5000, pow(w.size, 3) / 100), 1 << 21);

    *made = (newton_iteration){.stages = w.stages};
    sb_status status = sb_differentiate(force, &w.slopes);
    int *const places = status == SB_OK ? allocate_places(&w) : NULL;
    if (status == SB_OK)
        status = places ? write_program(&w, precision, &made->code) : SB_NO_MEMORY;
    free(places);
    sb_jacobian_free(&w.slopes);
    sb_graph_free(&w.g);
    return status;
}

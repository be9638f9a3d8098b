#include "analysis/diagnosis/least_squares.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>

#include "analysis/diagnosis/observations.h"
#include "integrators/internal/arrays.h"

enum { MOST_COMPARED = 40000, FEWEST_ROWS_COMPARED = 16, MOST_ITERATIONS = 80 };

/* Stands for a miss that is not finite. Its square must not overflow. */
static const double FAR = 1e100;

/* Derivatives are differences over this share of a parameter. The second is for one that acts only from step to step,
 * such as the time at which a parachute opens. */
static const double SMALL_STEP[] = {[SB_F64] = 1e-6, [SB_F32] = 1e-3}, LARGE_STEP = 0.02;

static size_t logged_count(const observations *data)
{
    size_t count = 0;
    for (int k = 0; k < components(data); k++)
        count += logged(data, k) != NULL;
    return count;
}

/* Every this many rows are compared, counting back from the last. */
static size_t row_spacing(const fit_task *task)
{
    return (task->rows - 1) / (FEWEST_ROWS_COMPARED + MOST_COMPARED / (1 + logged_count(&task->on->data))) + 1;
}

size_t sb_numbers_compared(const fit_task *task)
{
    return ((task->rows - 1) / row_spacing(task) + 1) * logged_count(&task->on->data);
}

void sb_scale_by_rounding(const variant *on, size_t rows, double *scale)
{
    const observations *data = &on->data;
    double coarsest = 0;
    for (int k = 0; k < components(data); k++) {
        scale[k] = 0;
        for (size_t row = 1; logged(data, k) && row < rows; row += 1 + rows / 1000)
            scale[k] = fmax(scale[k], sb_cell_uncertainty(data, &on->asked.times, k, row));
        coarsest = fmax(coarsest, scale[k]);
    }
    /* A column of zeros must not outweigh the others. */
    for (int k = 0; k < components(data); k++)
        scale[k] = coarsest > 0 ? fmax(scale[k], 1e-4 * coarsest) : 1;
}

/* `misses` may have more room than there are numbers, and the rest are 0. */
static sb_status compute_misses(const fit_task *task, const parameter_values *at, gsl_vector *misses)
{
    const observations *data = &task->on->data;
    replay run = {0};
    sb_status status = sb_variant_set(task->on, at);
    if (status == SB_OK)
        status = sb_replay_create(data, &task->tried, &run);
    gsl_vector_set_all(misses, status == SB_OK ? 0 : FAR);
    const size_t spacing = row_spacing(task);
    size_t count = 0;
    for (size_t row = (task->rows - 1) % spacing; row < task->rows && status == SB_OK; row += spacing) {
        while (run.row < row)
            sb_replay_step(&run, 0);
        for (int k = 0; k < components(data); k++) {
            const double miss = logged(data, k) ? (run.state[k] - logged(data, k)[row]) / task->scale[k] : 0;
            if (logged(data, k))
                gsl_vector_set(misses, count++, fabs(miss) < FAR ? miss : FAR);
        }
    }
    *task->budget -= sb_cost_of_rows(data, &task->tried, task->rows);
    sb_replay_destroy(&run);
    return status == SB_NO_MEMORY ? status : SB_OK;
}

static double misfit_of(const fit_task *task, const gsl_vector *misses)
{
    const double length = gsl_blas_dnrm2(misses);
    return length < FAR / 2 ? length / sqrt((double)sb_numbers_compared(task)) : HUGE_VAL;
}

sb_status sb_misfit(const fit_task *task, const parameter_values *at, double *misfit, double *by_component)
{
    const observations *data = &task->on->data;
    gsl_vector *misses = gsl_vector_alloc(sb_numbers_compared(task));
    const sb_status status = misses ? compute_misses(task, at, misses) : SB_NO_MEMORY;
    *misfit = status == SB_OK ? misfit_of(task, misses) : HUGE_VAL;
    const size_t columns = logged_count(data);
    size_t column = 0;
    for (int k = 0; k < components(data) && by_component && status == SB_OK; k++) {
        by_component[k] = 0;
        if (!logged(data, k))
            continue;
        const size_t rows = misses->size / columns;
        const gsl_vector_view own = gsl_vector_subvector_with_stride(misses, column++, columns, rows);
        by_component[k] = task->scale[k] * gsl_blas_dnrm2(&own.vector) / sqrt((double)rows);
    }
    gsl_vector_free(misses);
    return status;
}

/* What GSL's callbacks need. */
typedef struct objective {
    const fit_task *task;
    parameter_values at;
    gsl_vector *misses; /* at `at`, once `is_known` */
    bool is_known;
    gsl_vector *scratch, *wide_slope;
    sb_status status;
} objective;

static void run_at(objective *o, const parameter_values *at, gsl_vector *misses)
{
    if (o->status == SB_OK)
        o->status = compute_misses(o->task, at, misses);
}

static void move_to(objective *o, const gsl_vector *x)
{
    for (size_t i = 0; i < o->at.count; i++) {
        o->is_known &= o->at.value[i] == gsl_vector_get(x, i);
        o->at.value[i] = gsl_vector_get(x, i);
    }
    if (!o->is_known)
        run_at(o, &o->at, o->misses);
    o->is_known = true;
}

/* The difference is from the present values to a step beyond them, or from a step before them if `is_central`. Returns
 * whether it is finite and not 0. */
static bool differentiate(objective *o, size_t i, double share, bool is_central, gsl_vector *slope)
{
    const double size = fmax(fabs(o->at.value[i]), fabs(o->at.of[i]->value));
    const double step = share * (o->at.of[i]->value == 0 ? fmax(size, 1) : size);
    parameter_values moved = o->at;
    moved.value[i] += step;
    run_at(o, &moved, slope);
    moved.value[i] = o->at.value[i] - step;
    if (is_central)
        run_at(o, &moved, o->scratch);
    gsl_vector_sub(slope, is_central ? o->scratch : o->misses);
    const double length = gsl_blas_dnrm2(slope);
    const bool is_usable = length > 0 && length < FAR / 2;
    gsl_vector_scale(slope, is_usable ? 1 / (is_central ? 2 * step : step) : 0);
    return is_usable;
}

/* A small step either misses a jump or takes it for a steep slope, so there the large step is the one to trust. */
static void compute_jacobian(objective *o, bool is_central, gsl_matrix *jacobian)
{
    const observations *data = &o->task->on->data;
    const double small = SMALL_STEP[o->task->tried.how.precision];
    for (size_t i = 0; i < o->at.count; i++) {
        gsl_vector_view slope = gsl_matrix_column(jacobian, i);
        const bool has_slope = data->snap == 0 && differentiate(o, i, small, is_central, &slope.vector);
        if (has_slope && !data->literal)
            continue;
        const bool has_wide_slope = differentiate(o, i, LARGE_STEP, is_central, o->wide_slope);
        if (!has_slope || (has_wide_slope && gsl_blas_dnrm2(&slope.vector) > 10 * gsl_blas_dnrm2(o->wide_slope)))
            gsl_vector_memcpy(&slope.vector, o->wide_slope);
    }
}

static int give_misses(const gsl_vector *x, void *user, gsl_vector *misses)
{
    objective *o = user;
    move_to(o, x);
    return o->status == SB_OK ? gsl_vector_memcpy(misses, o->misses) : GSL_ENOMEM;
}

static int give_jacobian(const gsl_vector *x, void *user, gsl_matrix *jacobian)
{
    objective *o = user;
    move_to(o, x);
    compute_jacobian(o, false, jacobian);
    return o->status == SB_OK ? GSL_SUCCESS : GSL_ENOMEM;
}

/* GSL needs at least as many misses as parameters. */
static objective open_objective(const fit_task *task, const parameter_values *at)
{
    const size_t size = sb_numbers_compared(task) > at->count ? sb_numbers_compared(task) : at->count;
    objective o = {task, *at, .misses = gsl_vector_calloc(size), .scratch = gsl_vector_calloc(size),
                   .wide_slope = gsl_vector_calloc(size)};
    o.status = o.misses && o.scratch && o.wide_slope ? SB_OK : SB_NO_MEMORY;
    return o;
}

static sb_status close_objective(objective *o)
{
    gsl_vector_free(o->misses);
    gsl_vector_free(o->scratch);
    gsl_vector_free(o->wide_slope);
    return o->status;
}

/* Whether a further step could gain much, to judge by the cosine between the misses and each parameter's effect. With
 * several parameters that act alike, a small cosine may still hide a large gain. */
static bool can_improve(const gsl_multifit_nlinear_workspace *solver)
{
    const double least_cosine = solver->x->size == 1 ? 0.01 : 1e-5;
    const double length = gsl_blas_dnrm2(solver->f);
    for (size_t i = 0; i < solver->x->size && length < FAR / 2; i++) {
        const gsl_vector_const_view slope = gsl_matrix_const_column(solver->J, i);
        if (fabs(gsl_vector_get(solver->g, i)) > least_cosine * length * gsl_blas_dnrm2(&slope.vector))
            return true;
    }
    return false;
}

/* A misfit of a hundredth of the rounding is as good as none. */
static void iterate(const fit_task *task, gsl_multifit_nlinear_workspace *solver)
{
    double misfit = misfit_of(task, solver->f);
    for (int i = 0; i < MOST_ITERATIONS && misfit > 0.01 && can_improve(solver); i++) {
        const double before = misfit;
        if (gsl_multifit_nlinear_iterate(solver) != GSL_SUCCESS)
            return;
        misfit = misfit_of(task, solver->f);
        if (misfit > (task->seeks_match ? 0.99 : 1 - 1e-7) * before && (i > 2 || solver->x->size == 1))
            return;
    }
}

sb_status sb_minimise_misfit(const fit_task *task, parameter_values *values, double *misfit)
{
    if (values->count == 0)
        return sb_misfit(task, values, misfit, NULL);
    objective o = open_objective(task, values);
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    gsl_multifit_nlinear_workspace *solver =
        o.status == SB_OK
            ? gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, o.misses->size, values->count)
            : NULL;
    *misfit = HUGE_VAL;
    if (!solver) {
        close_objective(&o);
        return SB_NO_MEMORY;
    }
    gsl_multifit_nlinear_fdf functions = {
        .f = give_misses, .df = give_jacobian, .n = o.misses->size, .p = values->count, .params = &o};
    gsl_vector_view x = gsl_vector_view_array(values->value, values->count);
    if (gsl_multifit_nlinear_init(&x.vector, &functions, solver) == GSL_SUCCESS) {
        iterate(task, solver);
        gsl_vector_memcpy(&x.vector, solver->x);
        *misfit = misfit_of(task, solver->f);
    }
    gsl_multifit_nlinear_free(solver);
    return close_objective(&o);
}

/* With the Jacobian's columns scaled to length 1 and J = U S V', the variance of parameter i is the sum over j of
 * (V_ij/S_j)^2. A singular value within the error of the differences means that a change along its vector has no
 * effect, so no parameter with a part in that vector is determined. */
static void errors_from(gsl_matrix *jacobian, double deviation, double share, double *errors)
{
    const size_t count = jacobian->size2;
    double lengths[MOST_FITTED], singular[MOST_FITTED], work[MOST_FITTED], vectors[MOST_FITTED * MOST_FITTED];
    for (size_t i = 0; i < count; i++) {
        gsl_vector_view slope = gsl_matrix_column(jacobian, i);
        lengths[i] = gsl_blas_dnrm2(&slope.vector);
        gsl_vector_scale(&slope.vector, lengths[i] > 0 ? 1 / lengths[i] : 0);
    }
    gsl_matrix_view v = gsl_matrix_view_array(vectors, count, count);
    gsl_vector_view s = gsl_vector_view_array(singular, count);
    gsl_vector_view w = gsl_vector_view_array(work, count);
    const bool is_solved = gsl_linalg_SV_decomp(jacobian, &v.matrix, &s.vector, &w.vector) == GSL_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        double variance = 0;
        bool is_determined = is_solved && lengths[i] > 0;
        for (size_t j = 0; j < count && is_determined; j++) {
            const double part = vectors[i * count + j];
            if (singular[j] > share)
                variance += part * part / (singular[j] * singular[j]);
            else
                is_determined = fabs(part) < 0.01;
        }
        errors[i] = is_determined ? deviation * sqrt(variance) / lengths[i] : HUGE_VAL;
    }
}

sb_status sb_standard_errors(const fit_task *task, const parameter_values *at, double least_misfit, double *errors)
{
    objective o = open_objective(task, at);
    gsl_matrix *jacobian = o.status == SB_OK ? gsl_matrix_calloc(o.misses->size, at->count) : NULL;
    o.status = jacobian ? SB_OK : SB_NO_MEMORY;
    run_at(&o, at, o.misses);
    if (o.status == SB_OK)
        compute_jacobian(&o, true, jacobian);
    if (o.status == SB_OK) {
        const double numbers = (double)sb_numbers_compared(task);
        const double spare = numbers - (double)at->count;
        const double deviation = fmax(misfit_of(task, o.misses) * sqrt(numbers / spare), least_misfit);
        errors_from(jacobian, spare > 0 ? deviation : (double)NAN, SMALL_STEP[task->tried.how.precision], errors);
    }
    gsl_matrix_free(jacobian);
    return close_objective(&o);
}

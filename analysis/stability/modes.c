/* Splits a linearised system into springs. */
#include <complex.h>

#include <gsl/gsl_eigen.h>

#include "analysis/internal/stability.h"
#include "analysis/stability/linearise.h"

/* Relative to the fastest rate, or its square. The differences are good to about 1e-11. */
static const double NOISE = 1e-9;

/* Eigenvalues that coincide carry the square root of the noise, and so do their vectors. */
static const double ROUGHLY = 1e-5;

static double snapped(double value, double noise)
{
    return fabs(value) <= noise ? 0 : value;
}

static void add_mode(linear_modes *found, spring_mode mode)
{
    for (const spring_mode *each = found->items; each < found->items + found->count; each++)
        if (fabs(each->k - mode.k) <= NOISE * mode.k && fabs(each->c - mode.c) <= NOISE * mode.c &&
            each->is_half == mode.is_half)
            return;
    found->items[found->count++] = mode;
}

static void add_spring(linear_modes *found, double k, double c)
{
    const bool grows = k < 0 || c < 0 || (k == 0 && c == 0);
    found->growing += grows;
    if (!grows)
        add_mode(found, (spring_mode){k, c, false});
    if (k < 0)
        add_mode(found, (spring_mode){0, c / 2 + sqrt(c * c / 4 - k), true});
}

static double largest_in(const gsl_matrix *jacobian, size_t first_column, size_t columns)
{
    double largest = 0;
    for (size_t row = 0; row < jacobian->size1; row++)
        for (size_t column = first_column; column < first_column + columns; column++)
            largest = fmax(largest, fabs(gsl_matrix_get(jacobian, row, column)));
    return largest;
}

/* The eigenvalue of minus a square block of the Jacobian, for a unit vector. NaN if it is no eigenvector, or the value
 * is not real. */
static double real_eigenvalue(const gsl_matrix *jacobian, size_t first_column, const double complex *vector,
                              double scale)
{
    const size_t n = jacobian->size1;
    double complex image[MAX_LINEARISED] = {0};
    double complex value = 0;
    for (size_t row = 0; row < n; row++) {
        for (size_t i = 0; i < n; i++)
            image[row] -= gsl_matrix_get(jacobian, row, first_column + i) * vector[i * n];
        value += conj(vector[row * n]) * image[row];
    }
    for (size_t row = 0; row < n; row++)
        if (!(cabs(image[row] - creal(value) * vector[row * n]) <= 100 * NOISE * scale))
            return (double)NAN;
    return snapped(creal(value), NOISE * scale);
}

typedef struct eigen_problem {
    double *matrix;
    double complex *values, *vectors; /* a vector is a column */
} eigen_problem;

static sb_status solve(const eigen_problem *e, size_t n)
{
    gsl_eigen_nonsymmv_workspace *work = gsl_eigen_nonsymmv_alloc(n);
    if (!work)
        return SB_NO_MEMORY;
    gsl_matrix_view matrix = gsl_matrix_view_array(e->matrix, n, n);
    gsl_vector_complex_view values = gsl_vector_complex_view_array((double *)e->values, n);
    gsl_matrix_complex_view vectors = gsl_matrix_complex_view_array((double *)e->vectors, n, n);
    gsl_eigen_nonsymmv_params(1, work); /* balance: the variables have different units */
    const int failure = gsl_eigen_nonsymmv(&matrix.matrix, &values.vector, &vectors.matrix, work);
    gsl_eigen_nonsymmv_free(work);
    return failure ? SB_FAILED : SB_OK;
}

/* If K and C share their eigenvectors, then those are the eigenvectors of almost any blend of the two. */
static sb_status try_to_separate(const gsl_matrix *jacobian, const eigen_problem *e, linear_modes *found)
{
    const size_t n = jacobian->size1;
    const double stiffness = largest_in(jacobian, 0, n), damping = largest_in(jacobian, n, n);
    for (size_t row = 0; row < n; row++)
        for (size_t i = 0; i < n; i++)
            e->matrix[row * n + i] = (stiffness > 0 ? gsl_matrix_get(jacobian, row, i) / stiffness : 0) +
                                     (damping > 0 ? gsl_matrix_get(jacobian, row, n + i) / damping / sqrt(PI) : 0);
    const sb_status status = solve(e, n);
    found->separate = status == SB_OK;
    for (size_t i = 0; i < n && found->separate; i++) {
        const double k = real_eigenvalue(jacobian, 0, e->vectors + i, stiffness);
        const double c = real_eigenvalue(jacobian, n, e->vectors + i, damping);
        found->separate = !isnan(k + c);
        add_spring(found, k, c);
    }
    return status;
}

static sb_status use_eigenvalues(const gsl_matrix *jacobian, const eigen_problem *e, linear_modes *found)
{
    const size_t n = jacobian->size2, positions = n - jacobian->size1;
    found->count = found->growing = 0;
    for (size_t row = 0; row < n; row++)
        for (size_t i = 0; i < n; i++)
            e->matrix[row * n + i] =
                row < positions ? i == positions + row : gsl_matrix_get(jacobian, row - positions, i);
    const sb_status status = solve(e, n);
    double fastest = 0;
    bool all_decay = true;
    for (size_t i = 0; i < n; i++)
        fastest = fmax(fastest, cabs(e->values[i]));
    for (size_t i = 0; i < n && status == SB_OK; i++) {
        const double real = snapped(creal(e->values[i]), NOISE * fastest);
        const double imaginary = snapped(cimag(e->values[i]), ROUGHLY * fabs(real) + NOISE * fastest);
        /* A mode that stays as it is sets no limit, and a pair counts once. */
        all_decay &= real < 0;
        if (imaginary < 0 || (cabs(e->values[i]) <= ROUGHLY * fastest && real == 0))
            continue;
        found->growing += real > 0;
        if (real <= 0)
            add_mode(found, imaginary > 0 ? (spring_mode){real * real + imaginary * imaginary, 0 - 2 * real, false}
                                          : (spring_mode){0, -real, false});
    }
    if (all_decay && n == 2 * positions && n <= MAX_UNSEPARATED && found->stated_c == 0) {
        found->coupled_positions = positions;
        memcpy(found->jacobian, jacobian->data, positions * n * sizeof(double));
    }
    return status;
}

sb_status sb_find_modes(const scene *world, linear_modes *found)
{
    const size_t rows = variable_count(world->shape) * group_size(world);
    const size_t n = state_size(world->shape) * group_size(world);
    *found = (linear_modes){0};
    double *memory = calloc((rows + n) * n, sizeof(double));
    double complex *results = calloc((n + 1) * n, sizeof *results);
    sb_status status = memory && results ? SB_OK : SB_NO_MEMORY;
    if (status == SB_OK) {
        gsl_matrix_view jacobian = gsl_matrix_view_array(memory, rows, n);
        const eigen_problem e = {memory + rows * n, results, results + n};
        status = sb_linearise(world, &jacobian.matrix, &found->stated_c);
        if (status == SB_OK && n == 2 * rows)
            status = try_to_separate(&jacobian.matrix, &e, found);
        if (status == SB_OK && !found->separate)
            status = use_eigenvalues(&jacobian.matrix, &e, found);
    }
    free(memory);
    free(results);
    return status;
}

/* Holds a model's [exact] to its start and to its equations. */
#include "analysis/internal/reference.h"

enum { SAMPLES = 64, FEWEST_SAMPLES = 8, SAMPLES_IN_ALL = 1 << 16 };

/* Relative to the largest value that a quantity takes. It leaves room for round-off in a long formula, and none for a
 * constant that is cut short, which would pass for a method's error. */
static const double TOLERANCE = 1e-11;

typedef struct checker {
    const scene *world;
    const double *parameters;
    double *exact;  /* a state, and then the rates that the force should give */
    double *wanted; /* what the force gives */
    double *nudged; /* and what it gives a little to one side */
    double *sizes;  /* of each number of `exact`, over the run */
} checker;

/* Uneven, so that they cannot all fall on a period. */
static double sample_time(double t_end, int sample, int samples)
{
    return t_end * pow((sample + 0.37) / samples, 1.7);
}

static void evaluate(const checker *c, double t)
{
    const sb_model *system = c->world->model;
    sb_model_evaluate(system, &system->exact, t, NULL, c->parameters, c->exact);
}

static bool starts_right(const checker *c, exact_fault *fault)
{
    const double *start = start_state(c->world, fault->particle);
    evaluate(c, 0);
    const double size = distance_over(state_size(c->world->shape), start, NULL);
    for (size_t k = 0; k < state_size(c->world->shape); k++) {
        *fault = (exact_fault){fault->particle, k, 0, c->exact[k], start[k]};
        /* A solution that grows must not excuse a wrong start by its later size. */
        if (!(fabs(c->exact[k] - start[k]) <= TOLERANCE * (fabs(start[k]) + 1e-3 * size + fmin(c->sizes[k], 1))))
            return false;
    }
    return true;
}

/* A stiff force magnifies the state's round-off, so the effect of a small change in the state is allowed too. */
static bool solves_at(const checker *c, double t, double t_end, exact_fault *fault)
{
    const sb_model *system = c->world->model;
    const size_t width = state_size(c->world->shape), positions = position_count(c->world->shape);
    evaluate(c, t);
    sb_model_evaluate(system, system->force->terms, t, c->exact, c->parameters, c->wanted);
    for (size_t k = 0; k < width; k++)
        c->exact[k] += 64 * DBL_EPSILON * c->sizes[k] * (1 + (double)(k * 3 % 7));
    sb_model_evaluate(system, system->force->terms, t, c->exact, c->parameters, c->nudged);
    for (size_t i = 0; i < variable_count(c->world->shape); i++) {
        const double allowed =
            TOLERANCE * (c->sizes[width + i] + c->sizes[positions + i] / t_end) + fabs(c->nudged[i] - c->wanted[i]);
        *fault = (exact_fault){fault->particle, positions + i, t, c->exact[width + i], c->wanted[i]};
        if (!(fabs(fault->exact - fault->wanted) <= allowed))
            return false;
    }
    return true;
}

static bool solves_model(const checker *c, double t_end, exact_fault *fault)
{
    const int samples = (int)fmin(SAMPLES, fmax(FEWEST_SAMPLES, SAMPLES_IN_ALL / (double)c->world->count));
    const size_t results = (size_t)c->world->model->exact.result_count;
    memset(c->sizes, 0, results * sizeof(double));
    for (int sample = 0; sample < samples; sample++) {
        evaluate(c, sample_time(t_end, sample, samples));
        for (size_t k = 0; k < results; k++)
            c->sizes[k] = fmax(c->sizes[k], isfinite(c->exact[k]) ? fabs(c->exact[k]) : 0);
    }
    bool solves = starts_right(c, fault);
    for (int sample = 0; sample < samples && solves && t_end > 0; sample++)
        solves = solves_at(c, sample_time(t_end, sample, samples), t_end, fault);
    return solves;
}

sb_status sb_check_exact(const scene *world, double t_end, exact_fault *fault)
{
    if (!world->model || !has_closed_form(world))
        return SB_OK;
    const size_t results = (size_t)world->model->exact.result_count;
    double *memory = calloc(4 * results, sizeof(double));
    if (!memory)
        return SB_NO_MEMORY;
    checker c = {world, NULL, memory, memory + results, memory + 2 * results, memory + 3 * results};
    bool solves = true;
    for (size_t i = 0; i < world->count && solves; i++) {
        c.parameters = world->particles[i].value;
        fault->particle = i;
        solves = solves_model(&c, t_end, fault);
    }
    free(memory);
    return solves ? SB_OK : SB_INVALID;
}

#include "integrators/stepping/force_object.h"

#include "integrators/internal/arrays.h"
#include "integrators/n_body/n_body.h"
#include "integrators/runtime/built_in.h"
#include "integrators/runtime/interpreter.h"

typedef struct force_object {
    evaluator facts;
    void (*evaluate)(struct force_object *self, force_term term, const sb_job *job);
    const isa_code *code;

    /* For a force with a graph. */
    const sb_formula *formula;
    const kernel_table *kernels; /* may be NULL */
    void *padding;
    interpreter terms[FORCE_TERMS];

    const all_pairs_code *all_pairs; /* for SB_FORCE_N_BODY */
} force_object;

static const sb_formula *built_in_named(const char *name)
{
    const sb_formula *const *formula = sb_built_in_forces;
    while (*formula && strcmp((*formula)->name, name) != 0)
        formula++;
    return *formula;
}

sb_status sb_force_find(const char *name, sb_force *force)
{
    *force = (sb_force){.kind = SB_FORCE_FORMULA, .formula = name ? built_in_named(name) : NULL};
    return force->formula ? SB_OK : SB_INVALID;
}

const sb_formula *sb_formula_of(const sb_force *force)
{
    static const char *const names[] = {[SB_FORCE_GRAVITY] = "gravity",
                                        [SB_FORCE_LINEAR_DRAG] = "linear-drag",
                                        [SB_FORCE_QUADRATIC_DRAG] = "quadratic-drag",
                                        [SB_FORCE_SPRING] = "spring",
                                        [SB_FORCE_CENTRAL] = "central"};
    if ((size_t)force->kind < COUNT_OF(names))
        return built_in_named(names[force->kind]);
    return force->kind == SB_FORCE_FORMULA ? force->formula : NULL;
}

bool sb_force_is_valid(const sb_force *force)
{
    if (force->kind == SB_FORCE_N_BODY)
        return !force->each[SB_BODY_G] && !force->each[SB_BODY_SOFTENING];
    return force->kind == SB_FORCE_CALLBACK ? force->accelerate != NULL : sb_formula_of(force) != NULL;
}

bool sb_force_has_precision(const sb_force *force, sb_precision precision)
{
    return force->kind != SB_FORCE_CALLBACK || has_precision(force->precisions, precision);
}

uint32_t sb_parameters_read(const sb_force *force)
{
    if (force->kind == SB_FORCE_N_BODY)
        return 1U << SB_BODY_MASS | 1U << SB_BODY_G | 1U << SB_BODY_SOFTENING;
    const sb_formula *formula = sb_formula_of(force);
    return formula ? formula->parameters_used : 0;
}

evaluator sb_describe_force(const sb_force *force, sb_precision precision)
{
    const sb_formula *formula = sb_formula_of(force);
    evaluator facts = {.force = force, .shape = formula ? formula->shape : (state_shape){3, 3}, .precision = precision};
    if (formula) {
        facts.ignores_velocity = !formula->uses_velocity;
    } else if (force->kind == SB_FORCE_N_BODY) {
        facts.coupled = facts.ignores_velocity = facts.uses_simd = true;
    } else {
        facts.coupled = force->coupled;
        facts.ignores_velocity = force->ignores_velocity;
    }
    return facts;
}

/* A kernel takes one time. In fast math it also rounds otherwise than the scalar one does, which must not show in
 * particles that walls or a solver have put side by side. */
static bool suits_kernel(const force_object *self, const sb_job *job)
{
    const kernel_recipe *recipe = &self->kernels->recipe;
    if (job->t_each && self->formula->uses_time)
        return false;
    return job->count == 1 || !(job->t_each || job->held) || !fuses(recipe->isa, recipe->math);
}

static void evaluate_graph(force_object *self, force_term term, const sb_job *job)
{
    if (term == TERM_UNDAMPED && !is_damped(self->formula))
        term = TERM_ACCELERATION;
    if (self->kernels && has_kernel(self->kernels, (kernel_task)term) && suits_kernel(self, job))
        run_kernel(self->kernels, (kernel_task)term, job, self->padding);
    else
        interpret(&self->terms[term], job);
}

/* Elements `from` to `from + count - 1` of the job, which all have the time t. */
static void call_back(const evaluator *self, force_term term, const sb_job *job, size_t from, size_t count, double t)
{
    const sb_force *force = self->force;
    const sb_precision precision = self->precision;
    sb_force_batch batch = {force, t, job->first + from, {.count = count, .precision = precision}, {NULL}};
    for (int axis = 0; axis < 3; axis++) {
        batch.at.x[axis] = real_at(job->arrays[axis], precision, job->offset + from);
        batch.at.v[axis] = real_at(job->arrays[3 + axis], precision, job->offset + from);
        batch.a[axis] = real_at(job->arrays[6 + axis], precision, job->offset + from);
    }
    if (term != TERM_DAMPING)
        force->accelerate(&batch);
    for (size_t i = 0; i < count && (term == TERM_DAMPING || (term == TERM_UNDAMPED && force->damping)); i++) {
        const double c =
            force->damping ? real_round(precision, force->damping(force, precision, batch.first + i, t)) : 0;
        if (term == TERM_DAMPING)
            real_set(batch.a[0], precision, i, c);
        for (int axis = 0; axis < 3 && term == TERM_UNDAMPED; axis++) {
            const double drag = real_round(precision, c * real_get(batch.at.v[axis], precision, i));
            real_set(batch.a[axis], precision, i, real_get(batch.a[axis], precision, i) + drag);
        }
    }
}

/* A callback takes one time. Coupled particles all get the first one's. */
static void evaluate_callback(force_object *self, force_term term, const sb_job *job)
{
    if (!job->t_each || self->facts.coupled)
        call_back(&self->facts, term, job, 0, job->count, job->t);
    for (size_t i = 0; job->t_each && !self->facts.coupled && i < job->count; i++)
        call_back(&self->facts, term, job, i, 1, real_get(job->t_each, self->facts.precision, i));
}

static void evaluate_n_body(force_object *self, force_term term, const sb_job *job)
{
    sb_evaluate_n_body(&self->facts, self->all_pairs, term, job);
}

void sb_evaluate(evaluator *self, force_term term, const sb_job *job)
{
    force_object *object = (force_object *)self;
    object->evaluate(object, term, job);
    if (term == TERM_DAMPING)
        return;
    self->evaluations += job->count;
    void *const *results = job->arrays + state_size(self->shape);
    for (size_t k = 0; job->held && k < (size_t)self->shape.positions; k++)
        object->code->copy_where(real_at(results[k], self->precision, job->offset), NULL,
                                 job->held + k * job->held_stride, job->count);
}

static evaluator *create(const sb_force *force, sb_precision precision, sb_isa isa, const kernel_table *kernels,
                         size_t capacity)
{
    const sb_formula *formula = sb_formula_of(force);
    force_object *made = alloc_lines(sizeof *made + (kernels ? CACHE_LINE + sb_padding_size(kernels) : 0));
    if (!made)
        return NULL;
    made->facts = sb_describe_force(force, precision);
    made->evaluate = formula ? evaluate_graph : evaluate_callback;
    if (force->kind == SB_FORCE_N_BODY) {
        made->evaluate = evaluate_n_body;
        made->all_pairs = sb_find_all_pairs(isa, precision, kernels ? kernels->recipe.math : SB_MATH_STRICT);
    }
    made->code = sb_find_isa_code(isa, precision);
    made->formula = formula;
    made->kernels = kernels;
    made->padding = kernels ? (char *)made + round_up(sizeof *made, CACHE_LINE) : NULL;
    for (int term = 0; formula && term < FORCE_TERMS; term++) {
        made->terms[term] = (interpreter){.code = &formula->terms[term],
                                          .wide = made->code,
                                          .scalar = sb_find_isa_code(SB_ISA_SCALAR, precision),
                                          .shape = formula->shape,
                                          .tile = capacity};
        if (!sb_equip_interpreter(&made->terms[term], precision, false)) {
            sb_evaluator_destroy(&made->facts);
            return NULL;
        }
    }
    return &made->facts;
}

evaluator *sb_evaluator_create(const sb_force *force, sb_precision precision, size_t capacity)
{
    return create(force, precision, sb_best_isa(), NULL, capacity);
}

evaluator *sb_evaluator_with_kernels(const sb_force *force, const kernel_table *kernels, size_t capacity)
{
    return create(force, kernels->recipe.precision, kernels->recipe.isa, kernels, capacity);
}

void sb_evaluator_destroy(evaluator *self)
{
    for (int term = 0; self && term < FORCE_TERMS; term++)
        free(((force_object *)self)->terms[term].memory);
    free(self);
}

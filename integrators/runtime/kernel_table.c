#include "integrators/runtime/kernel_table.h"

#include "integrators/internal/arrays.h"
#include "integrators/runtime/built_in.h"

/* For this many particles the scalar kernel is quicker than padding, and in strict math it gives the same bits. */
enum { FEW = 2 };

void sb_find_kernels(const kernel_set *const *sets, const kernel_recipe *recipe, sb_kernel *found[KERNEL_TASKS])
{
    const kernel_set *best = NULL;
    for (; recipe->force && *sets; sets++) {
        const kernel_set *set = *sets;
        if (set->force_hash == recipe->force->hash && set->isa == (int)recipe->isa &&
            set->precision == (int)recipe->precision && set->varying == (recipe->varying != 0) &&
            (set->math == (int)recipe->math || (!best && set->math == SB_MATH_STRICT)))
            best = set;
    }
    for (int task = 0; task < KERNEL_TASKS; task++)
        found[task] = NULL;
    for (size_t i = 0; best && i < best->count; i++) {
        const kernel_entry *entry = &best->entries[i];
        if (entry->method_hash == 0 ||
            (is_explicit(recipe->method) &&
             entry->method_hash == method_hash_for(recipe->method, (kernel_task)entry->task)))
            found[entry->task] = entry->run;
    }
}

static kernel_recipe for_scalar(kernel_recipe recipe)
{
    recipe.isa = SB_ISA_SCALAR;
    recipe.math = SB_MATH_STRICT;
    recipe.interleave = recipe.interleave > 0 ? 1 : 0; /* only a kernel that is not interleaved saves the arrays */
    return recipe;
}

static sb_kernel *built_in_held_step(kernel_recipe recipe)
{
    sb_kernel *found[KERNEL_TASKS];
    recipe.math = SB_MATH_STRICT;
    recipe.varying = recipe.isa == SB_ISA_SCALAR ? 0 : UINT32_MAX; /* where the generator puts it */
    sb_find_kernels(sb_built_in_kernels, &recipe, found);
    return found[TASK_HELD_STEP];
}

kernel_table sb_make_kernel_table(const kernel_recipe *recipe, size_t lanes)
{
    kernel_table table = {.recipe = *recipe, .lanes = lanes};
    const kernel_recipe scalar = for_scalar(*recipe);
    if (recipe->force && is_explicit(recipe->method))
        table.arrays = (size_t)first_array_of(recipe->method, recipe->force->shape, 2 + recipe->method->carried);
    sb_find_kernels(sb_built_in_kernels, recipe, table.wide);
    sb_find_kernels(sb_built_in_kernels, &scalar, table.scalar);
    table.wide[TASK_HELD_STEP] = built_in_held_step(*recipe);
    table.scalar[TASK_HELD_STEP] = built_in_held_step(scalar);
    return table;
}

static double calls_of_libm(kernel_recipe recipe, uint32_t varying)
{
    operation_counts counts;
    recipe.varying = varying;
    return sb_count_operations(&recipe, TASK_STEP, &counts) == SB_OK ? counts.calls : 0;
}

/* The kernels that are built in for varying parameters are strict, and let every parameter vary. So they take a
 * spring's cos(omega*t) for each particle, though only k may differ. */
static bool built_in_is_slower(const kernel_table *table, const kernel_recipe *recipe)
{
    return recipe->varying && table->wide[TASK_STEP] &&
           calls_of_libm(*recipe, UINT32_MAX) > calls_of_libm(*recipe, recipe->varying);
}

/* Where built-in kernels are not the best, they serve until these are compiled. */
static sb_status compile_wide(kernel_table *table, const kernel_recipe *recipe, const sb_compiler *compiler)
{
    if (!(recipe->varying && fuses(recipe->isa, recipe->math)) && !built_in_is_slower(table, recipe))
        return sb_compile_kernels(compiler, recipe, table->wide);
    sb_kernel *better[KERNEL_TASKS] = {0};
    const sb_status status = sb_compile_kernels(compiler, recipe, better);
    for (int task = 0; task < KERNEL_TASKS; task++)
        table->wide[task] = better[task] ? better[task] : table->wide[task];
    return status;
}

sb_status sb_fill_kernel_table(kernel_table *table, const sb_compiler *compiler, size_t count,
                               bool takes_single_particles)
{
    kernel_recipe recipe = table->recipe;
    recipe.has_walls = takes_single_particles;
    const kernel_recipe scalar = for_scalar(recipe);
    const bool is_fast = fuses(recipe.isa, recipe.math);
    const bool all_scalar = table->lanes == 1 || (count <= FEW && !is_fast);
    /* The scalar kernels come first, since a wide step between walls leaves its tail to them. */
    sb_status status =
        all_scalar || takes_single_particles ? sb_compile_kernels(compiler, &scalar, table->scalar) : SB_OK;
    if (status == SB_OK && !all_scalar)
        status = compile_wide(table, &recipe, compiler);
    recipe.math = SB_MATH_STRICT; /* for the step between walls, which is all that is still lacking */
    return status == SB_OK && is_fast && recipe.has_walls && count > FEW
               ? sb_compile_kernels(compiler, &recipe, table->wide)
               : status;
}

static size_t arrays_of(const kernel_table *table, kernel_task task)
{
    const state_shape shape = table->recipe.force->shape;
    return task < TASK_START ? state_size(shape) + (size_t)shape.velocities : table->arrays;
}

size_t sb_padding_size(const kernel_table *table)
{
    if (!table->recipe.force)
        return 0;
    const size_t arrays = arrays_of(table, TASK_ACCELERATION) + table->arrays;
    return (arrays + (size_t)__builtin_popcount(table->recipe.varying)) * CACHE_LINE + arrays * sizeof(void *);
}

/* Fills a register with the tail's elements and then copies of the last, so that the spare lanes hold ordinary numbers.
 */
static void *pad(const kernel_table *table, char **next, const void *array, size_t first, size_t count)
{
    const sb_precision precision = table->recipe.precision;
    void *block = memcpy(*next, real_at(array, precision, first), count * real_size(precision));
    const double last = real_get(block, precision, count - 1);
    for (size_t i = count; i < table->lanes; i++)
        real_set(block, precision, i, last);
    *next += CACHE_LINE;
    return block;
}

/* Runs the wide kernel on a padded copy of the tail, which then rounds as the other particles do. */
static void run_padded(const kernel_table *table, kernel_task task, const sb_job *tail, char *padding)
{
    const size_t arrays = arrays_of(table, task);
    const size_t first_result = task < TASK_START ? state_size(table->recipe.force->shape) : 0;
    const void *each[SB_MAX_PARAMETERS];
    for (uint32_t left = table->recipe.varying; left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        each[i] = pad(table, &padding, tail->each[i], tail->first, tail->count);
    }
    for (int i = 0; table->recipe.varying && i < SB_MAX_PARAMETERS; i++)
        each[i] = table->recipe.varying >> i & 1U ? each[i] : NULL;
    void **copies = (void **)(void *)(padding + arrays * CACHE_LINE);
    for (size_t i = 0; i < arrays; i++)
        copies[i] = first_result > 0 && i >= first_result
                        ? (padding += CACHE_LINE) - CACHE_LINE
                        : pad(table, &padding, tail->arrays[i], tail->offset, tail->count);

    sb_job job = *tail;
    job.arrays = copies;
    job.each = each;
    job.offset = job.first = 0;
    job.count = table->lanes;
    table->wide[task](&job);
    for (size_t i = first_result; i < arrays; i++)
        memcpy(real_at(tail->arrays[i], table->recipe.precision, tail->offset), copies[i],
               tail->count * real_size(table->recipe.precision));
}

static void *past(const kernel_table *table, const void *array_or_null, size_t elements)
{
    return array_or_null ? real_at(array_or_null, table->recipe.precision, elements) : NULL;
}

void sb_run_kernel_with_tail(const kernel_table *table, kernel_task task, const sb_job *job, void *padding)
{
    const size_t left = table->wide[task] ? job->count & (table->lanes - 1) : job->count;
    sb_job tail;
    if (left < job->count) {
        tail = *job;
        tail.count -= left;
        table->wide[task](&tail);
        tail.offset += tail.count;
        tail.first += tail.count;
        tail.saved = past(table, job->saved, tail.count);
        tail.t_each = past(table, job->t_each, tail.count);
        tail.h_each = past(table, job->h_each, tail.count);
        tail.held = job->held ? job->held + tail.count : NULL;
        tail.count = left;
        job = &tail;
    }
    const bool rounds_alike = !fuses(table->recipe.isa, table->recipe.math);
    if (!table->wide[task] || task == TASK_HELD_STEP ||
        (table->scalar[task] && (job->tail_may_differ || (left <= FEW && rounds_alike))))
        table->scalar[task](job);
    else
        run_padded(table, task, job, padding);
}

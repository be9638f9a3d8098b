#include "cli/studies/slow_paths.h"

#include "analysis/internal/simulation.h"
#include "cli/base/memory.h"
#include "cli/base/text.h"
#include "cli/foreign/plugins.h"
#include "cli/studies/cost.h"
#include "integrators/internal/kernels.h"

/* A particle-step that leaves its lane costs tens of those that stay, so this share of them shows in the time. */
static const double NOTICEABLE = 0.01;

typedef struct timed_row {
    const workload *load;
    const candidate *entry;
    kernel_recipe recipe;
} timed_row;

static bool is_gsl(const timed_row *row)
{
    return !row->recipe.method && !plugin_of_method(row->entry->how.method);
}

static bool is_solved_carefully(const timed_row *row)
{
    return row->entry->careful_share > NOTICEABLE;
}

static bool is_interpreted(const timed_row *row)
{
    return row->recipe.force && was_interpreted(row->entry);
}

static bool calls_back(const timed_row *row)
{
    return row->load->force.kind == SB_FORCE_CALLBACK && row->recipe.method;
}

static bool calls_libm_by_lanes(const timed_row *row)
{
    operation_counts work;
    if (sb_count_operations(&row->recipe, TASK_STEP, &work) != SB_OK)
        (void)sb_count_operations(&row->recipe, TASK_ACCELERATION, &work);
    return work.calls > 0 && row->recipe.isa != SB_ISA_SCALAR && !has_vector_libm(&row->recipe);
}

static bool has_impacts(const timed_row *row)
{
    return row->entry->contacts > NOTICEABLE;
}

static bool has_few_particles(const timed_row *row)
{
    return row->recipe.method && row->entry->particles < sb_lanes_of(&row->recipe);
}

static const struct cause {
    const char *word;
    bool (*applies)(const timed_row *row);
    const char *explanation; /* NULL if every timing warns of it */
} causes[] = {
    {"gsl", is_gsl, "GSL's steppers are scalar code, and call the force through a pointer"},
    {"careful-solver", is_solved_carefully,
     "steps are solved without SIMD, which takes 20 times as long or more. That happens where Newton's method needs "
     "help, as with too long a dt, and under a force that is coupled, written in C, or has a large, full Jacobian"},
    {"interpreted", is_interpreted, NULL},
    {"callback", calls_back, "a force written in C cannot be fused into the method; as a formula it could be"},
    {"libm", calls_libm_by_lanes,
     "functions such as sin, exp and ^ take one particle at a time; with --math fast and AVX2 or AVX-512 they take a "
     "whole register"},
    {"impacts", has_impacts, "over 1% of the steps hit a wall, and each of those is repeated to find the impact"},
    {"few-particles", has_few_particles, "there are too few particles to fill a SIMD register"},
};

static const struct cause *cause_of(const workload *load, const candidate *entry)
{
    const sb_stepper_def def = sb_stepper_def_of(&entry->how, &load->force, load->walls);
    timed_row row = {load, entry, sb_recipe_for(&def, entry->how.precision)};
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        row.recipe.varying |= load->varied[i] ? 1U << i : 0;
    row.recipe.in_structs = entry->layout == LAYOUT_AOS;
    for (const struct cause *cause = causes; entry->status == SB_OK && cause < causes + COUNT_OF(causes); cause++)
        if (cause->applies(&row))
            return cause;
    return NULL;
}

const char *slow_path_of(const workload *load, const candidate *entry)
{
    const struct cause *cause = cause_of(load, entry);
    return cause ? cause->word : NULL;
}

void note_slow_paths(const sb_benchmark *all)
{
    words names[COUNT_OF(causes)] = {0};
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++) {
        const struct cause *cause = cause_of(&all->load, entry);
        words *slowed = cause ? &names[cause - causes] : NULL;
        if (slowed && (slowed->count == 0 || slowed->items[slowed->count - 1] != entry->how.method->name))
            APPEND(slowed->items, slowed->count, entry->how.method->name);
    }
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (names[i].count > 0 && causes[i].explanation)
            note("not on the fast path (%s): %s", shortened(join(names[i], ", "), 200), causes[i].explanation);
}

#include "analysis/internal/problem.h"
#include "integrators/internal/arrays.h"

const problem sb_custom_problem = {
    .name = "custom",
    .summary = "your own force, as formulas",
    .acceleration = "a formula for each axis",
    .reference = "GSL",
    .t_end = 10,
    .takes_formulas = true,
    .force = {.kind = SB_FORCE_FORMULA},
};

static const problem *const problems[] = {
    &sb_drop_problem,      &sb_cannon_problem,    &sb_drag_problem,         &sb_golf_problem,      &sb_spring_problem,
    &sb_orbit_problem,     &sb_skydiver_problem,  &sb_bounce_problem,       &sb_billiards_problem, &sb_pendulum_problem,
    &sb_cyclotron_problem, &sb_arenstorf_problem, &sb_figure_eight_problem, &sb_custom_problem,    &sb_n_body_problem,
};

const problem *sb_problem_at(size_t index)
{
    return index < COUNT_OF(problems) ? problems[index] : NULL;
}

const problem *sb_problem_find(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(problems); i++)
        if (strcmp(problems[i]->name, name) == 0)
            return problems[i];
    return NULL;
}

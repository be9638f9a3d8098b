/* What the program says of a model that it cannot use as it is. `file` is the scenario's own options. */
#pragma once

#include "cli/input/catalogue.h"

#define FUNCTION_NAMES \
    "sin cos tan atan2 exp log sqrt abs sign min max tanh asin acos atan sinh cosh pow hypot floor if"

/* Fails with status 2, for SCENE_BAD_MODEL. */
_Noreturn void refuse_model(const options *file, const scene_error *error, const assignment_list *settings);

/* Fails if a name would repeat a column, or if the command line sets one that the model lacks. Warns of a setting in
 * the file that nothing uses. `used` are the names that formulas in [set] use. */
void check_model_names(const scene *world, const options *file, const assignment_list *settings, words used);

/* Fails with status 2 if the model has an [exact] that does not solve it. */
void check_exact(const scene *world, const options *file, double t_end);

/* Why a method cannot step the scene, and one that can, to follow the method's name; NULL if it can. */
const char *misfit_text(const scene *world, const sb_method *method);

/* The model's lines, without comments, in the file's order and with their sections' headings. */
words model_lines(const scene *world);

/* Of the variables, velocities and helpers, for suggestions. */
void add_defined_names(const char *text, words *names);

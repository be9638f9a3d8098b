#include "cli/input/model_input.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/internal/reference.h"
#include "analysis/internal/simulation.h"
#include "cli/base/memory.h"
#include "integrators/internal/names.h"

void add_defined_names(const char *text, words *names)
{
    const words lines = split(text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!strchr(line, '='))
            continue;
        const char *name = copy_text(line, strcspn(line, "'= \t"));
        APPEND(names->items, names->count, name);
        if (strncmp(line + strlen(name), "''", 2) == 0)
            APPEND(names->items, names->count, text_of("v%s", name));
    }
}

static const char *hint_for(const char *word, const options *file, const model_error *error,
                            const assignment_list *settings)
{
    if (strcmp(error->message, "unknown function") == 0)
        return strcmp(word, "ln") == 0 ? "; the natural logarithm is log"
                                       : suggestion(word, split(FUNCTION_NAMES, ' '));
    if (!error->is_unknown_name)
        return "";
    if (strcmp(word, "e") == 0)
        return "; write e^x as exp(x), or give e a value under [set]";
    words names = {0};
    for (size_t i = 0; i < settings->count; i++)
        APPEND(names.items, names.count, settings->items[i].name);
    add_defined_names(file->model_text, &names);
    const char *near = suggestion(word, names);
    return text_of("%s%s give it a value under [set]", near, *near ? " If not," : ";");
}

void refuse_model(const options *file, const scene_error *error, const assignment_list *settings)
{
    enum { CONTEXT = 45 };
    const model_error *fault = &error->in_model;
    if (error->culprit)
        refuse_option(settings->sources[error->culprit - settings->items], "'%s': %s",
                      shortened(error->culprit->name, 60), fault->message);
    const char *at = file->model_text + fault->offset;
    const char *start = at;
    while (start > file->model_text && start[-1] != '\n' && at - start < CONTEXT)
        start--;
    const char *before = printable(copy_text(start, (size_t)(at - start)));
    const char *word = shortened(copy_text(at, fault->length), 60);
    fail(EXIT_BAD_INPUT, "%s:%zu: %s%s%s\n    %s%s\n    %*s", file->path, fault->line, fault->message,
         *word ? text_of(": '%s'", word) : "", hint_for(word, file, fault, settings), before,
         shortened(copy_text(at, strcspn(at, "\n")), CONTEXT), (int)width_of(before) + 1, "^");
}

static void refuse_if_column(const options *file, const char *name, size_t line, const char *columns)
{
    if (list_has_word(columns, name))
        fail(EXIT_BAD_INPUT, "%s:%zu: '%s' would repeat a column of the results; choose another name", file->path, line,
             name);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static words settable_names(const scene *world)
{
    const sb_model *system = world->model;
    words names = {0};
    for (size_t i = 0; i < system->setting_count; i++)
        if (system->settings[i].role == ROLE_PARAMETER && system->settings[i].is_read)
            APPEND(names.items, names.count, system->settings[i].name);
    for (size_t k = 0; k < state_size(world->shape); k++)
        APPEND(names.items, names.count, world->state_names[k]);
    for (int wall = 0; wall < WALL_SETTINGS; wall++)
        if (system->wall_names[wall])
            APPEND(names.items, names.count, system->wall_names[wall]);
    return names;
}

void check_model_names(const scene *world, const options *file, const assignment_list *settings, words used)
{
    enum { MOST_WARNINGS = 10 };
    const sb_model *system = world->model;
    for (size_t k = 0; k < state_size(world->shape); k++)
        refuse_if_column(file, world->state_names[k], system->state_lines[k], "method dt particle step error");
    for (size_t i = 0; i < invariant_count(world); i++) /* converge has final_error and velocity_error */
        refuse_if_column(file, invariant_name(world, i), system->invariant_lines[i],
                         "method dt particle step error final velocity");

    APPEND(used.items, used.count, ""); /* so that there is an array to search */
    qsort(used.items, used.count, sizeof *used.items, compare_words);
    for (size_t i = 0, warnings = 0; i < system->setting_count && warnings < MOST_WARNINGS; i++) {
        const model_setting *each = &system->settings[i];
        if (each->role != ROLE_PARAMETER || each->is_read ||
            bsearch(&each->name, used.items, used.count, sizeof *used.items, compare_words))
            continue;
        const given *use = settings->sources[i];
        const char *hint = list_has_word("xmin xmax ymin ymax zmin zmax restitution rest_speed", each->name)
                               ? "; walls bound second-order variables named x, y or z"
                               : suggestion(each->name, settable_names(world));
        if (!use->file)
            refuse_option(use, "the model does not use '%s'%s", shortened(each->name, 60), hint);
        note("%s:%zu: warning: no formula uses '%s'%s", use->file, use->line, shortened(each->name, 60), hint);
        warnings++;
    }
}

void check_exact(const scene *world, const options *file, double t_end)
{
    exact_fault fault;
    const sb_status status = sb_check_exact(world, t_end, &fault);
    if (status != SB_INVALID) {
        require(status);
        return;
    }
    const char *name = world->state_names[fault.place];
    const char *whose = world->count > 1 ? text_of(" for particle %zu", fault.particle) : "";
    if (fault.t == 0)
        fail(EXIT_BAD_INPUT,
             "%s:%zu: [exact] starts at %s = %.15g, but the model starts at %.15g%s. Write both with one parameter, or "
             "use --reference gsl.",
             file->path, world->model->exact_line, name, fault.exact, fault.wanted, whose);
    fail(EXIT_BAD_INPUT,
         "%s:%zu: [exact] does not solve the model%s: at t = %.6g it changes %s at the rate %.15g, where the model "
         "gives %.15g",
         file->path, world->model->exact_line, whose, fault.t, name, fault.exact, fault.wanted);
}

const char *misfit_text(const scene *world, const sb_method *method)
{
    method_fit fit = METHOD_FITS;
    if (method != &reference_method)
        require(sb_method_fit(method, world->shape, &fit));
    if (fit == METHOD_NEEDS_THREE_AXES)
        return text_of("is a plug-in, which steps at most three variables, and the model has %zu; write it as a method "
                       "file, or use rk4",
                       variable_count(world->shape));
    if (fit == METHOD_NEEDS_VELOCITIES)
        return text_of("needs a velocity for each variable, but %s is of first order; use a Runge-Kutta method, such "
                       "as rk4",
                       world->state_names[2 * position_count(world->shape)]);
    return NULL;
}

words model_lines(const scene *world)
{
    const words all = split(world->model->text, '\n');
    words lines = {0};
    for (size_t i = 0; i < all.count; i++)
        if (*all.items[i] && !list_has_word("[scenario] [set] [vary]", all.items[i]))
            APPEND(lines.items, lines.count, all.items[i]);
    return lines;
}

#include "cli/input/catalogue.h"

#include <strings.h>
#include <unistd.h>

#include "analysis/internal/simulation.h"
#include "cli/base/files.h"
#include "cli/input/method_file.h"
#include "integrators/internal/names.h"

const sb_method reference_method = {.name = "reference", .precisions = SB_HAS_F64 | SB_HAS_F32};

/* The methods, aliases and problems of release 1.0.0. Nothing is ever added here. */
static const char FIRST_RELEASE_NAMES[] =
    "euler semi-implicit-euler euler-cromer symplectic-euler trapezoid average-velocity euler-richardson midpoint rk4 "
    "heun explicit-trapezoid rk3 dopri5 velocity-verlet verlet leapfrog forest-ruth yoshida4 pefrl yoshida6 "
    "blanes-moan box2d box2d-v2 bullet godot jolt physx frame-friction backward-euler implicit-trapezoid "
    "implicit-midpoint gsl-rk2 gsl-rk4 gsl-rkf45 gsl-rkck gsl-rk8pd drop cannon drag golf spring orbit skydiver bounce "
    "billiards pendulum cyclotron arenstorf figure-eight custom";

static methods all_methods;
static problems all_problems;
static size_t built_in_methods, built_in_problems;

methods known_methods(void)
{
    for (; sb_catalogue_method_at(built_in_methods); built_in_methods++)
        APPEND(all_methods.items, all_methods.count, sb_catalogue_method_at(built_in_methods));
    return all_methods;
}

problems known_problems(void)
{
    for (; sb_problem_at(built_in_problems); built_in_problems++)
        APPEND(all_problems.items, all_problems.count, sb_problem_at(built_in_problems));
    return all_problems;
}

methods plugin_methods(void)
{
    const methods all = known_methods();
    return (methods){all.items + built_in_methods, all.count - built_in_methods};
}

problems plugin_problems(void)
{
    const problems all = known_problems();
    return (problems){all.items + built_in_problems, all.count - built_in_problems};
}

void add_method(const sb_method *method)
{
    known_methods();
    APPEND(all_methods.items, all_methods.count, method);
}

void add_problem(const problem *kind)
{
    known_problems();
    APPEND(all_problems.items, all_problems.count, kind);
}

static words names_of(const sb_method *method)
{
    words names = method->aliases && *method->aliases ? split(method->aliases, ' ') : (words){0};
    APPEND(names.items, names.count, method->name);
    return names;
}

static bool is_first_release_name(const char *name)
{
    const words names = split(FIRST_RELEASE_NAMES, ' ');
    for (size_t i = 0; i < names.count; i++)
        if (strcasecmp(names.items[i], name) == 0)
            return true;
    return false;
}

static const sb_method *method_among(methods list, const char *name)
{
    const sb_method *alike = NULL;
    for (size_t i = 0; i < list.count; i++) {
        if (method_answers_to(list.items[i], name))
            return list.items[i];
        const words names = names_of(list.items[i]);
        for (size_t k = 0; k < names.count; k++)
            if (strcasecmp(names.items[k], name) == 0)
                alike = list.items[i];
    }
    return alike;
}

static const problem *problem_among(problems list, const char *name)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcasecmp(list.items[i]->name, name) == 0)
            return list.items[i];
    return NULL;
}

bool is_name_taken(const char *name)
{
    return is_first_release_name(name) || method_among(plugin_methods(), name) ||
           problem_among(plugin_problems(), name);
}

const sb_method *find_method(const char *name)
{
    const sb_method *own = method_among(plugin_methods(), name);
    return own && !is_first_release_name(name) ? own : method_among(known_methods(), name);
}

const problem *find_problem(const char *name)
{
    const problem *own = problem_among(plugin_problems(), name);
    return own ? own : problem_among(known_problems(), name);
}

methods offered_methods(bool as_first_released)
{
    const methods known = known_methods();
    methods offered = {0};
    for (size_t i = 0; i < known.count; i++) {
        const char *name = known.items[i]->name;
        if (i >= built_in_methods || is_first_release_name(name) ||
            !(as_first_released || method_among(plugin_methods(), name)))
            APPEND(offered.items, offered.count, known.items[i]);
    }
    return offered;
}

problems offered_problems(void)
{
    const problems known = known_problems();
    problems offered = {0};
    for (size_t i = 0; i < known.count; i++)
        if (find_problem(known.items[i]->name) == known.items[i])
            APPEND(offered.items, offered.count, known.items[i]);
    return offered;
}

words method_names(void)
{
    const methods all = known_methods();
    words names = {0};
    for (size_t i = 0; i < all.count; i++) {
        const words own = names_of(all.items[i]);
        for (size_t k = own.count; k-- > 0;)
            APPEND(names.items, names.count, own.items[k]);
    }
    return names;
}

words problem_names(void)
{
    const problems all = known_problems();
    words names = {0};
    for (size_t i = 0; i < all.count; i++)
        APPEND(names.items, names.count, all.items[i]->name);
    return names;
}

const sb_method *named_method(const given *use, const char *name)
{
    const sb_method *method = find_method(name);
    if (method)
        return method;
    if (is_method_path(name))
        return load_method_file(use, name);
    const char *file = text_of("%s.ini", name);
    const char *hint = access(use->file ? path_beside(use->file, file) : file, F_OK) == 0
                           ? text_of("; did you mean the file '%s'?", shortened(file, 60))
                           : suggestion(name, method_names());
    refuse_option(use, "unknown method '%s'%s", shortened(name, 60), *hint ? hint : "; see 'stepbench list methods'");
}

size_t method_index(const sb_method *method)
{
    const methods all = known_methods();
    size_t index = 0;
    while (index < all.count && all.items[index] != method)
        index++;
    const methods files = file_methods();
    while (index >= all.count && index < all.count + files.count && files.items[index - all.count] != method)
        index++;
    return index;
}

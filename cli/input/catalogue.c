#include "cli/input/catalogue.h"

#include <strings.h>
#include <unistd.h>

#include "analysis/internal/simulation.h"
#include "cli/base/files.h"
#include "cli/input/method_file.h"
#include "integrators/internal/names.h"

const sb_method reference_method = {.name = "reference", .precisions = SB_HAS_F64 | SB_HAS_F32};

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

const sb_method *find_method(const char *name)
{
    const methods all = known_methods();
    const sb_method *alike = NULL;
    for (size_t i = 0; i < all.count; i++) {
        if (method_answers_to(all.items[i], name))
            return all.items[i];
        const words names = names_of(all.items[i]);
        for (size_t k = 0; k < names.count; k++)
            if (strcasecmp(names.items[k], name) == 0)
                alike = all.items[i];
    }
    return alike;
}

const problem *find_problem(const char *name)
{
    const problems all = known_problems();
    for (size_t i = 0; i < all.count; i++)
        if (strcasecmp(all.items[i]->name, name) == 0)
            return all.items[i];
    return NULL;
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

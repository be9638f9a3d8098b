#include "cli/input/method_list.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/base/files.h"
#include "cli/input/method_file.h"

words method_words(const given *use)
{
    const char *path = use->file ? path_beside(use->file, use->text) : use->text;
    if (!find_method(use->text) && !(is_method_path(use->text) && access(path, F_OK) == 0))
        return split(use->text, ',');
    words whole = {0};
    APPEND(whole.items, whole.count, use->text);
    return whole;
}

static const sb_method *namesake_in(methods list, const sb_method *method)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(printable(list.items[i]->name), printable(method->name)) == 0)
            return list.items[i];
    return NULL;
}

methods all_methods_beside(const given *first, bool as_first_released)
{
    methods files = {0};
    for (const given *use = first; use; use = use->next) {
        const words names = method_words(use);
        for (size_t i = 0; i < names.count; i++)
            if (is_method_path(names.items[i]))
                APPEND(files.items, files.count, named_method(use, names.items[i]));
    }
    const methods known = offered_methods(as_first_released);
    methods all = {0};
    for (size_t i = 0; i < known.count; i++) {
        const sb_method *file = namesake_in(files, known.items[i]);
        APPEND(all.items, all.count, file ? file : known.items[i]);
    }
    return all;
}

static const char *origin_text(const sb_method *method)
{
    if (path_of_method(method))
        return path_of_method(method);
    return method_index(method) < known_methods().count - plugin_methods().count ? "a built-in method"
                                                                                 : "a plug-in's method";
}

void include_method(methods *list, const sb_method *method, const given *named_by)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == method)
            return;
    const sb_method *namesake = namesake_in(*list, method);
    if (namesake && (path_of_method(namesake) || path_of_method(method))) {
        const char *message =
            text_of("%s and %s are both called '%s'; give the file another, as 'name = mine' under [method]",
                    origin_text(namesake), origin_text(method), shortened(method->name, 60));
        if (named_by)
            refuse_option(named_by, "%s", message);
        fail(EXIT_BAD_INPUT, "%s", message);
    }
    APPEND(list->items, list->count, method);
}

methods listed_methods(const given *first)
{
    methods list = {0};
    for (const given *use = first; use; use = use->next) {
        const words names = method_words(use);
        for (size_t i = 0; i < names.count; i++) {
            const bool is_all = strcasecmp(names.items[i], "all") == 0;
            const sb_method *one = is_all ? NULL : named_method(use, names.items[i]);
            const methods meant = is_all ? all_methods_beside(first, false) : (methods){&one, 1};
            for (size_t k = 0; k < meant.count; k++)
                include_method(&list, meant.items[k], use);
        }
    }
    return list;
}

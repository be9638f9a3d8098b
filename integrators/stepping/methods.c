/* The built-in methods, and those that are read at run time. */
#include <stdlib.h>

#include "integrators/internal/names.h"
#include "integrators/language/method_text.h"
#include "integrators/runtime/built_in.h"
#include "integrators/stepping/schemes.h"

typedef struct read_method {
    method_file file; /* starts with the description */
    sb_scheme scheme;
} read_method;

sb_status sb_has_scheme(const sb_step *step)
{
    (void)step;
    return SB_UNSUPPORTED;
}

const sb_scheme *sb_scheme_of(const sb_method *method)
{
    static const sb_scheme foreign = {.create = sb_create_foreign};
    return method->step == sb_has_scheme && method->user ? method->user : &foreign;
}

const method_rule *sb_rule_of(const sb_method *method)
{
    return sb_scheme_of(method)->rule;
}

const sb_method *sb_method_at(size_t index)
{
    const sb_method *const *method = sb_built_in_methods;
    for (; *method && index > 0; index--)
        method++;
    return *method;
}

const sb_method *sb_method_find(const char *name)
{
    const sb_method *const *method = sb_built_in_methods;
    while (*method && !(name && method_answers_to(*method, name)))
        method++;
    return *method;
}

sb_status sb_method_create(const char *text, const char *name, sb_method **method, sb_text_error *error)
{
    *method = NULL;
    mistake found = {0};
    if (!text || !name || strlen(text) > SB_MAX_METHOD_BYTES) {
        if (error)
            *error = (sb_text_error){
                text && name ? "the file is past the limit of 1 MB" : "there is no text, or no name", 1, 0, 0};
        return SB_INVALID;
    }
    read_method *made = malloc(sizeof *made);
    const sb_status status = made ? sb_read_method(text, name, &made->file, &found) : SB_NO_MEMORY;
    if (status == SB_INVALID && error)
        *error = (sb_text_error){found.message, line_of(text, found.word), (size_t)(found.word.start - text),
                                 found.word.length};
    if (status != SB_OK) {
        sb_method_destroy((sb_method *)made);
        return status;
    }

    const method_rule *rule = &made->file.rule;
    made->scheme = (sb_scheme){.create = is_explicit(rule) ? sb_create_explicit : sb_create_implicit, .rule = rule};
    *method = &made->file.description;
    (*method)->step = sb_has_scheme;
    (*method)->start = rule->carried > 0 ? sb_has_scheme : NULL;
    (*method)->user = &made->scheme;
    return SB_OK;
}

void sb_method_destroy(sb_method *method)
{
    if (method)
        sb_method_file_free(&((read_method *)method)->file);
    free(method);
}

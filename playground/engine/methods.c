/* The built-in methods, and those that a student types. */
#include <stepbench/method.h>

#include "playground/engine/export.h"
#include "playground/engine/mistake.h"

/* NULL past the last one. */
const sb_method *EXPORT(method_at)(size_t index)
{
    return sb_method_at(index);
}

/* By name or alias; NULL if there is none. */
const sb_method *EXPORT(method_find)(const char *name)
{
    return sb_method_find(name);
}

/* Returns NULL for success, and otherwise the mistake. */
const char *EXPORT(method_read)(const char *text, const char *name, sb_method **made)
{
    sb_text_error error = {0};
    const sb_status status = sb_method_create(text, name, made, &error);
    *last_mistake() = (mistake_place){error.line, error.offset, error.length, 0};
    return status == SB_OK ? NULL : status == SB_INVALID ? error.message : sb_status_text(status);
}

void EXPORT(method_destroy)(sb_method *method)
{
    sb_method_destroy(method);
}

const char *EXPORT(method_name)(const sb_method *method)
{
    return method->name;
}

const char *EXPORT(method_summary)(const sb_method *method)
{
    return method->summary ? method->summary : "";
}

const char *EXPORT(method_equations)(const sb_method *method)
{
    return method->update;
}

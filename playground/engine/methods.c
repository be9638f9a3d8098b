/* The registry of methods, for the page. */
#include <stepbench/method.h>

#include "playground/engine/export.h"

/* NULL past the last one. */
const char *EXPORT(method_name)(size_t index)
{
    return sb_method_at(index) ? sb_method_at(index)->name : NULL;
}

const char *EXPORT(method_summary)(size_t index)
{
    return sb_method_at(index)->summary;
}

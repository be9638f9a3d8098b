#include "cli/input/log_errors.h"

#include "cli/base/memory.h"
#include "cli/base/text.h"

const char *log_error_text(const sb_log_error *error)
{
    const char *message = error->message;
    switch (error->cause) {
    case LOG_BAD_TABLE: break;
    case LOG_NO_HEADER: return text_of("%s: name the columns, as in --columns t,x,y", message);
    case LOG_NO_TIME_OR_POSITION: return text_of("%s: name them with --columns", message);
    case LOG_AMBIGUOUS_NAMES: return text_of("%s: choose with --columns", message);
    case LOG_UNKNOWN_UNIT: return text_of("%s: name it with --columns", message);
    case LOG_COLUMNS_UNUSABLE: return text_of("--columns %s", message);
    case LOG_COLUMNS_UNKNOWN_NAME: return text_of("--columns: %s", message);
    case LOG_COLUMNS_DO_NOT_FIT: return text_of("%s that --columns names%s", message, error->detail);
    }
    return message;
}

void use_scene_names(const scene *world, sb_log_options *reading)
{
    if (state_size(world->shape) >= LOG_MAX_CELLS)
        fail(EXIT_BAD_INPUT, "the model has %zu variables and velocities, past the limit of %d for a table",
             state_size(world->shape), LOG_MAX_CELLS - 1);
    reading->state_names = world->model ? world->state_names : NULL;
    reading->shape = world->shape;
}

const char *own_names_hint(const scene *world, const sb_log_error *error)
{
    if (!world->model || error->cause != LOG_NO_HEADER)
        return "";
    const words names = {(const char **)world->state_names, state_size(world->shape)};
    return text_of(", but with the model's own names: %s", shortened(join(names, ", "), 200));
}

#include "cli/input/log_errors.h"

#include "cli/base/memory.h"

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

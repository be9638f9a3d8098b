/* Words the log reader's refusals in the command line's terms. */
#pragma once

#include "analysis/internal/log.h"

/* The message, without the line's number. */
const char *log_error_text(const sb_log_error *error);

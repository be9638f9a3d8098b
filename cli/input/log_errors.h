/* Words the log reader's refusals in the command line's terms. */
#pragma once

#include "analysis/internal/log.h"
#include "analysis/internal/scene.h"

/* The message, without the line's number. */
const char *log_error_text(const sb_log_error *error);

/* Makes the reader look for a model's own names, if the scene is one. Fails past the limit on columns. */
void use_scene_names(const scene *world, sb_log_options *reading);

/* For a table in which no header was found: the names that a model's needs. Otherwise "". */
const char *own_names_hint(const scene *world, const sb_log_error *error);

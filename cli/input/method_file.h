/* Methods that the user gives as the path of a file. */
#pragma once

#include "cli/input/catalogue.h"

/* Whether the word ends in .ini, or has a folder in it. */
bool is_method_path(const char *word);

/* Reads each file once, or fails with status 2. If `use` is in a scenario, the path starts from that file's folder.
 * `use` may be NULL. */
const sb_method *load_method_file(const given *use, const char *word);

/* Those that were read so far. */
methods file_methods(void);

/* As seen from the working folder. NULL if the method has no file. */
const char *path_of_method(const sb_method *method);

/* What to write after --method to get this method. */
const char *method_word(const sb_method *method);

/* The list of methods that --method gives: names, files, and the word "all". */
#pragma once

#include "cli/input/catalogue.h"

/* The words of one use. Commas separate them, unless the whole is a method's name or a file's. */
words method_words(const given *use);

/* What "all" stands for in the list that starts at `first`. A file in that list takes the place of its namesake. */
methods all_methods_beside(const given *first, bool as_first_released);

/* Adds a method unless it is there. Rows are told apart by name, so this fails with status 2 if another has its name.
 * `named_by` may be NULL. */
void include_method(methods *list, const sb_method *method, const given *named_by);

/* The whole list, for a command that runs nothing and so asks nothing of its methods. */
methods listed_methods(const given *first);

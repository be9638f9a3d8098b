/* Fills in the options from what the user typed. Anything that does not make sense fails with status 2. */
#pragma once

#include "cli/input/options.h"

/* Reads what follows the command's name. Long names must be spelt out, so that a later option breaks no script. */
void read_arguments(options *all, int count, char **arguments);

/* Records a use, without reading it: a later one may still replace it. */
void add_given(options *all, const option *row, given use);

/* Reads the option's recorded uses, or else its default, into its field. */
void read_option(options *all, const option *row);

/* Fails if `count`, the length of the list that `use` gave, is more than one. */
void refuse_list(const options *all, const given *use, size_t count);

/* The uses on the command line, quoted for a shell, each after a space. `use` may be NULL. */
const char *retyped(const given *use);

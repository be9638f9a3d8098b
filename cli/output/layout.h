/* Fits a text table to the page. */
#pragma once

#include "cli/output/table.h"

/* Prints the cells that were held back. A table that is still too wide goes on in a second panel. */
void print_laid_out(const table *rows);

/* For streamed text: the group's name, and the columns' headings under it. */
void print_group_heading(const table *rows, const char *name);

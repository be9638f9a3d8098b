/* Help and the manual page, both from the tables of commands and options. */
#pragma once

#include "cli/commands/commands.h"

void print_overview(FILE *out);
void print_command_help(const command *about);
void print_version(void);

/* As roff. */
void print_manual(void);

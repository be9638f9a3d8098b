/* One file for each command. A command is options in, one study, and rows out. */
#pragma once

#include "cli/input/request.h"

typedef struct command {
    const char *name;
    unsigned bit;
    const char *arguments;
    const char *question;
    const char *details;
    const char *examples; /* one to a line, without the program's name */
    exit_status (*run)(const options *command_line);
} command;

extern const command list_command, show_command, run_command, converge_command, bench_command, compare_command,
    stability_command, inspect_command, advise_command, check_command, diagnose_command, report_command, export_command,
    new_command;

/* Ends with NULL. */
extern const command *const commands[];

/* The one word that the command takes, which must be among `choices` unless that is empty. */
const char *sole_argument(const options *command_line, const char *expected, words choices);

/* Whether --plot was given. If so, fails now for a file that could not be drawn or written later. */
bool wants_plot(const options *all);

/* Draws to where --plot says. */
void save_plot(const options *all, figure *plot);

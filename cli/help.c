#include "cli/help.h"

#include <gsl/gsl_version.h>

#include "bench/internal/machine.h"
#include "cli/base/memory.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/kernels.h"

static const char PURPOSE[] = "compare the error and the cost of ways to step Newton's laws through time";
static const char PROBLEMS[] = "PROBLEM is a name from 'stepbench list problems' (default drag), or a scenario file.";
static const char STATUSES[] =
    "0 done; 1 a check failed, or no method meets the tolerance; 2 bad usage or input; 3 could not run.";

enum { HELP_COLUMN = 26 };

static const char *usage_of(const option *described)
{
    const char *value = value_usage(described);
    return text_of("--%s%s%s", described->name, value ? " " : "", value ? value : "");
}

void print_overview(FILE *out)
{
    fprintf(out, "stepbench: %s\n\nUsage: stepbench COMMAND [PROBLEM] [options]\n\n", PURPOSE);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-11s%s\n", (*each)->name, (*each)->question);
    fprintf(out, "\n%s\n'stepbench COMMAND --help' gives the options.\n\nExample:\n  stepbench compare orbit\n\n",
            PROBLEMS);
    print_wrapped(out, 0, text_of("Exit status: %s", STATUSES));
}

void print_command_help(const command *about)
{
    fprintf(results, "Usage: stepbench %s %s [options]\n\n", about->name, about->arguments);
    print_wrapped(results, 0, text_of("%s %s", about->question, about->details));
    if (strstr(about->arguments, "[PROBLEM]"))
        fprintf(results, "%s\n", PROBLEMS);
    const char *heading = "\nOptions:\n";
    for (const option *described = option_table; described->name; described++) {
        if (!(described->commands & about->bit))
            continue;
        const char *usage = usage_of(described);
        fprintf(results, "%s  %-*s", heading, HELP_COLUMN - 2, usage);
        if (strlen(usage) > HELP_COLUMN - 4)
            fprintf(results, "\n%*s", HELP_COLUMN, "");
        print_wrapped(results, HELP_COLUMN, described->help);
        heading = "";
    }
    fprintf(results, "\nExamples:\n  stepbench %s\n", join(split(about->examples, '\n'), "\n  stepbench "));
}

void print_version(void)
{
    words built = {0};
    for (sb_isa isa = SB_ISA_SCALAR; sb_isa_name(isa); isa++)
        if (sb_isa_is_built(isa))
            APPEND(built.items, built.count, sb_isa_name(isa));
    const machine here = describe_machine();
    fprintf(results, "stepbench %s\nGSL %s\nISAs built in: %s; auto is %s on this CPU\n%s, %s OpenMP\n", sb_version(),
            gsl_version, join(built, " "), sb_isa_name(sb_best_isa()), here.compiler,
            here.has_threads ? "with" : "without");
}

static void print_roff(const char *macro, const char *text)
{
    fprintf(results, "%s\\&", macro);
    for (const char *c = text; *c; c++)
        fputs(*c == '-' ? "\\-" : *c == '\'' ? "\\(aq" : (const char[]){*c, '\0'}, results);
    fputc('\n', results);
}

void print_manual(void)
{
    fprintf(results, ".TH STEPBENCH 1 \"\" \"stepbench %s\"\n.SH NAME\nstepbench \\- %s\n", sb_version(), PURPOSE);
    print_roff(".SH SYNOPSIS\n", "stepbench COMMAND [PROBLEM] [options]");
    print_roff(".SH DESCRIPTION\n", PROBLEMS);
    print_roff("", "Data goes to standard output, and progress, warnings and errors to standard error.");
    fputs(".SH COMMANDS\n", results);
    for (const command *const *each = commands; *each; each++) {
        print_roff(".TP\n.B ", text_of("%s %s", (*each)->name, (*each)->arguments));
        print_roff("", text_of("%s %s", (*each)->question, (*each)->details));
        const words examples = split((*each)->examples, '\n');
        for (size_t i = 0; i < examples.count; i++)
            print_roff(i ? ".br\n" : ".IP\n", text_of("stepbench %s", examples.items[i]));
    }
    fputs(".SH OPTIONS\n", results);
    for (const option *described = option_table; described->name; described++) {
        words users = {0};
        for (const command *const *each = commands; *each; each++)
            if (described->commands & (*each)->bit)
                APPEND(users.items, users.count, (*each)->name);
        print_roff(".TP\n.B ", usage_of(described));
        print_roff("", text_of("%s. For %s.", described->help, join(users, ", ")));
    }
    print_roff(".SH ENVIRONMENT\n", "CC is the compiler for a plug-in's source, and TMPDIR is where it works.");
    print_roff(".SH EXIT STATUS\n", STATUSES);
}

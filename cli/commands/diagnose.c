#include <string.h>

#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/commands/commands.h"
#include "cli/input/parameters.h"
#include "cli/studies/diagnosis_report.h"
#include "integrators/internal/arrays.h"

/* `file` comes after the released columns, since scripts may take those by their place. People see it first. */
static const column usual_columns[] = {
    {"file", TEXT, COLUMN_PEOPLE_ONLY},
    {"match", TEXT},
    {"dt", 6},
    {"rows", WHOLE},
    {"error", 3},
    {"finding", TEXT, COLUMN_WRAPS},
    {"nearest", TEXT},
    {"departs", WHOLE},
    {"cause", TEXT},
    {"file", TEXT, COLUMN_DATA_ONLY},
};

static const char *const CAUSE_NAMES[CAUSES] = {[CAUSE_PARAMETER] = "parameter",
                                                [CAUSE_TIME_SHIFT] = "time-shift",
                                                [CAUSE_LATE_START] = "late-start",
                                                [CAUSE_SUBSTEPS] = "substeps",
                                                [CAUSE_IMPACT] = "impact"};

static const char *causes_text(const diagnosis *known, const char *separator)
{
    words names = {0};
    for (cause kind = CAUSE_PARAMETER; kind < CAUSES; kind++)
        if (known->why.found.has_cause[kind])
            APPEND(names.items, names.count, CAUSE_NAMES[kind]);
    return names.count ? join(names, separator) : NULL;
}

static const char *matches_text(const diagnosis *known, const char *separator)
{
    const words names = marked_names(known, known->matches);
    return names.count ? join(names, separator) : "none";
}

static const char *step_text(const timeline *times)
{
    const double rate = 1 / times->dt;
    const bool whole_rate =
        rate > 1.5 && fmod(1e6, round(rate)) != 0 && rate < 1e6 && fabs(rate - round(rate)) < 1e-9 * rate;
    if (times->even_rows == 0)
        return text_of("%.6g on average; the steps are uneven", times->dt);
    return text_of("%.6g%s", times->dt, whole_rate ? text_of(" (1/%.0f)", rate) : "");
}

static void print_line(const char *label, const char *text)
{
    enum { LABEL_WIDTH = 9 };
    fprintf(results, "%-*s", LABEL_WIDTH, label);
    print_wrapped(results, LABEL_WIDTH, printable(text));
}

/* One row with two long cells reads better down the page than across it. */
static void print_for_people(const diagnosis *known)
{
    const char *against = known->asked->trial.truth.kind == REFERENCE_GSL ? "GSL" : "the closed form";
    print_line("match", matches_text(known, " | "));
    const words nearest = marked_names(known, known->why.nearest);
    const bool is_all = nearest.count > 1 && nearest.count == known->given.space.count;
    if (known->found.match_count == 0)
        print_line("nearest", is_all ? "every method" : join(nearest, " | "));
    if (causes_text(known, " | "))
        print_line("cause", causes_text(known, " | "));
    print_line("dt", step_text(&known->found.best.times));
    print_line("rows", text_of("%zu", known->log.rows));
    print_line("error", isnan(known->accuracy.error)
                            ? "unknown"
                            : text_of("%.3g, against %s for %s", known->accuracy.error, against, known->asked->label));
    print_line("finding", finding_text(known));
}

/* On a terminal the finding stands for the columns that it puts into words. */
static bool is_told_by_finding(const char *name)
{
    return strcmp(name, "file") != 0 && strcmp(name, "dt") != 0 && strcmp(name, "error") != 0 &&
           strcmp(name, "finding") != 0;
}

static table open_rows(const request *asked, const parameter_values *wanted, size_t files)
{
    column *columns = NULL;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(usual_columns); i++)
        APPEND(columns, count, usual_columns[i]);
    for (size_t i = 0; i < wanted->count; i++)
        APPEND(columns, count, ((column){wanted->of[i]->name, 6}));
    if (wanted->count > 0)
        APPEND(columns, count, ((column){"residual", 3}));
    for (size_t i = 0; i < count && asked->format == FORMAT_TEXT; i++)
        columns[i].flags |= is_told_by_finding(columns[i].name) ? COLUMN_DATA_ONLY : 0;
    columns->flags |= files == 1 ? COLUMN_OFF : 0;
    return open_table(results, asked->format, columns, count);
}

static void put_row(table *rows, const diagnosis *known, const parameter_values *wanted)
{
    const bool is_used = !known->refusal;
    const bool misses = is_used && known->found.match_count == 0;
    const bool is_fitted = is_used && known->fitted.best.count > 0;
    const double none = (double)NAN;
    put_text(rows, known->file);
    put_text(rows, is_used ? matches_text(known, "|") : NULL);
    put_number(rows, is_used ? known->found.best.times.dt : none);
    put_number(rows, is_used ? (double)known->log.rows : none);
    put_number(rows, is_used ? known->accuracy.error : none);
    put_text(rows, finding_text(known));
    put_text(rows, misses ? join(marked_names(known, known->why.nearest), "|") : NULL);
    put_number(rows, misses ? (double)known->why.departs + 1 : none);
    put_text(rows, misses ? causes_text(known, "|") : NULL);
    put_text(rows, known->file);
    for (size_t i = 0; i < wanted->count; i++)
        put_number(rows, is_fitted && known->fitted.is_determined[i] ? known->fitted.best.value[i] : none);
    if (wanted->count > 0)
        put_number(rows, is_fitted ? known->fitted.residual : none);
}

static exit_status status_of(const diagnosis *known)
{
    return known->refusal ? EXIT_BAD_INPUT : isnan(known->accuracy.error) ? EXIT_CANNOT_RUN : EXIT_DONE;
}

static exit_status diagnose_one(request *asked, const inquiry *stated, const parameter_values *wanted, const char *path)
{
    const bool plots = wants_plot(&asked->options);
    diagnosis *known = keep(1, sizeof *known);
    open_diagnosis(asked, stated, wanted, path, known);
    if (known->refusal)
        fail(EXIT_BAD_INPUT, "%s", known->refusal);
    if (asked->format == FORMAT_TEXT) {
        print_for_people(known);
    } else {
        table rows = open_rows(asked, wanted, 1);
        put_fact(&rows, "file", known->file);
        put_fact(&rows, "problem", asked->label);
        put_fact(&rows, "reference", isnan(known->accuracy.error) ? "none" : reference_name(asked));
        put_row(&rows, known, wanted);
        close_table(&rows);
    }
    if (plots) {
        figure plot = diagnosis_figure(known);
        save_plot(&asked->options, &plot);
    }
    close_diagnosis(known);
    return status_of(known);
}

static exit_status diagnose_many(request *asked, const inquiry *stated, const parameter_values *wanted, words paths)
{
    if (asked->options.plot.use)
        refuse_option(asked->options.plot.use, "it draws one file, and there are %zu", paths.count);
    diagnosis *known = keep(1, sizeof *known);
    table rows = open_rows(asked, wanted, paths.count);
    put_fact(&rows, "problem", asked->label);
    exit_status status = EXIT_DONE;
    for (size_t i = 0; i < paths.count; i++) {
        show_progress("files", (double)i / (double)paths.count);
        open_diagnosis(asked, stated, wanted, paths.items[i], known);
        clear_progress();
        if (known->refusal)
            note("%s", known->refusal);
        put_row(&rows, known, wanted);
        if (status != EXIT_BAD_INPUT && status_of(known) != EXIT_DONE)
            status = status_of(known);
        close_diagnosis(known);
    }
    close_table(&rows);
    return status;
}

static void require_free_columns(const request *asked, const parameter_values *wanted)
{
    for (size_t i = 0; i < wanted->count; i++) {
        bool is_taken = strcmp(wanted->of[i]->name, "residual") == 0;
        for (size_t k = 0; k < COUNT_OF(usual_columns); k++)
            is_taken |= strcmp(wanted->of[i]->name, usual_columns[k].name) == 0;
        if (is_taken)
            refuse_option(asked->options.fit.use, "the result already has a column '%s'; rename the parameter",
                          wanted->of[i]->name);
    }
}

/* An implicit method solves with a dense matrix, in each of the dozens of runs that a comparison takes. */
static void leave_out_slow_methods(request *asked)
{
    enum { MOST_VARIABLES = 100 };
    if (asked->options.method.use || variable_count(asked->trial.world.shape) <= MOST_VARIABLES)
        return;
    methods kept = {0};
    words names = {0};
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        if (method->flags & SB_METHOD_IMPLICIT)
            APPEND(names.items, names.count, method->name);
        else
            APPEND(kept.items, kept.count, method);
    }
    asked->methods = kept;
    note("left out unless --method names them, since they are slow on more than %d variables: %s", MOST_VARIABLES,
         join(names, ", "));
}

static exit_status diagnose(const options *command_line)
{
    const words paths = command_line->arguments;
    if (paths.count == 0)
        fail(EXIT_BAD_INPUT, "diagnose needs a FILE (- is standard input)");
    if (!command_line->problem.use)
        fail(EXIT_BAD_INPUT, "diagnose needs --problem, to say which forces act, as in '--problem drag --set c=0.5'; "
                             "see 'stepbench list problems'");
    request *asked = open_request(command_line, command_line->problem.text,
                                  (request_def){.default_methods = METHODS_ALL, .keeps_default_methods = true});
    if (asked->trial.world.count > 1)
        fail(EXIT_BAD_INPUT, "a log holds one particle's trajectory, but %s has %zu particles", asked->label,
             asked->trial.world.count);
    leave_out_slow_methods(asked);
    const inquiry stated = inquiry_of(asked);
    const parameter_values wanted = parameters_to_fit(asked, &stated);
    require_free_columns(asked, &wanted);
    const exit_status status = paths.count == 1 ? diagnose_one(asked, &stated, &wanted, paths.items[0])
                                                : diagnose_many(asked, &stated, &wanted, paths);
    close_request(asked);
    return status;
}

const command diagnose_command = {
    "diagnose",
    IN_DIAGNOSE,
    "FILE... --problem PROBLEM",
    "Which integrator wrote this, and how wrong is it?",
    "Reads a trajectory with one row per step from FILE, or from standard input for -. Runs every method from its "
    "first row, in f64 and f32, and names those that reproduce it to its printed digits. The error is against the true "
    "motion. Where none does, it looks for the cause, such as another value of a parameter. Several files give a row "
    "each.",
    "diagnose examples/logs/throw.csv --problem drag --set c=0.3\n"
    "diagnose examples/logs/throw.csv --problem drag --fit c\n"
    "diagnose examples/logs/throw.csv --problem drag --set c=0.3 --plot throw.png",
    diagnose,
};

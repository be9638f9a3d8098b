#include <errno.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/input/log_errors.h"
#include "cli/studies/diagnosis_report.h"
#include "integrators/internal/arrays.h"

static const column columns[] = {{"match", TEXT}, {"dt", 6}, {"rows", WHOLE}, {"error", 3}, {"finding", TEXT}};

static _Noreturn void refuse_log(const char *file, size_t line, const char *cause)
{
    fail(EXIT_BAD_INPUT, "%s%s: %s", file, line ? text_of(":%zu", line) : "", cause);
}

static sb_log *read_log(const char *path, const char *file, const request *asked)
{
    const options *all = &asked->options;
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream)
        fail(errno == ENOMEM ? EXIT_CANNOT_RUN : EXIT_BAD_INPUT, "cannot read '%s': %s", file, strerror(errno));
    sb_log_options reading = {.columns = all->columns.text, .allow_overflow = true, .allow_repeated_times = true};
    use_scene_names(&asked->trial.world, &reading);
    sb_log *log = keep(1, sizeof *log);
    sb_log_error error;
    const sb_status status = sb_log_read(stream, &reading, log, &error);
    if (stream != stdin)
        fclose(stream);
    if (status == SB_NO_MEMORY)
        require(status);
    if (status == SB_UNSUPPORTED)
        fail(EXIT_CANNOT_RUN, "%s: %s", file, error.message);
    if (status != SB_OK)
        refuse_log(file, error.line,
                   text_of("%s%s", log_error_text(&error), own_names_hint(&asked->trial.world, &error)));
    if (log->rows < 2)
        refuse_log(file, log->first_line, "this is the only row of data, and a step takes at least two rows");
    return log;
}

static timeline read_times(const sb_log *log, const char *file)
{
    const timeline times = sb_read_timeline(log);
    if (log->repeat_line && !sb_timeline_explains_repeats(&times))
        refuse_log(file, log->repeat_line, "the time does not increase from the row before");
    if (!(times.dt >= 1e-100 && times.dt <= 1e100))
        refuse_log(file, 0, "the mean step is past the limits of 1e-100 and 1e100");
    return times;
}

static void start_at_first_row(request *asked, const sb_log *log, const char *file)
{
    scene *world = &asked->trial.world;
    const int wall = sb_start_at_first_row(log, world);
    if (wall >= 0)
        refuse_log(file, log->first_line,
                   text_of("the first row is beyond the wall %s=%g; give the walls with --set", world->names.of[wall],
                           world->particles->value[wall]));
    for (size_t k = 0; k < state_size(world->shape); k++)
        if (log->left_out[LOG_X + k])
            note("%s: %s is blank in the first or last rows, so it is not compared, and starts at %g", file,
                 world->state_names[k], start_state(world, 0)[k]);
}

static search_space search_space_of(const request *asked)
{
    search_space space = {asked->methods.items, asked->methods.count, SB_HAS_F64 | SB_HAS_F32, asked->how};
    if (asked->options.precision.use)
        space.precisions = 1u << asked->how.precision;
    return space;
}

/* The match is worth having even where the true motion cannot be computed. */
static void assess(diagnosis *known, const search_space *space, shifted_scene *shifted)
{
    request *asked = known->asked;
    const timeline *times = &known->found.best.times;
    /* A model's [exact] holds for the file's start, and a log may have another. */
    const reference_kind kind = asked->trial.world.model ? REFERENCE_GSL : asked->trial.wanted_reference;
    asked->trial.t_end = elapsed_at_row(times, known->data.finite_rows - 1);
    require(sb_shifted_scene_create(&asked->trial.world, time_of_row(times, 0), shifted));
    sb_status status = sb_reference_create(&shifted->world, kind, asked->trial.t_end, &asked->trial.truth);
    if (status == SB_UNSUPPORTED && kind == REFERENCE_ANALYTIC)
        refuse_option(asked->options.reference.use, "%s has no closed form from this start; use gsl", asked->label);
    if (status == SB_OK)
        status = sb_assess_accuracy(&known->data, space, &known->found, &asked->trial.truth, &known->accuracy);
    if (status == SB_NO_REFERENCE || status == SB_ENDLESS_IMPACTS) {
        known->accuracy = (log_accuracy){.error = (double)NAN};
        note("no trustworthy reference, so the error is unknown: from the first row of %s, the true motion of %s %s. "
             "Try fewer rows.",
             known->file, asked->label,
             status == SB_ENDLESS_IMPACTS ? "has impacts without end"
                                          : "meets a singularity, or is too chaotic or stiff to follow");
        return;
    }
    require_run(asked, NULL, status);
    if (kind == REFERENCE_AUTO && asked->trial.world.problem->closed_form && asked->trial.truth.kind == REFERENCE_GSL)
        note("this start takes %s outside its closed form, so GSL gives the reference", asked->label);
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
    const words names = matching_names(known);
    const char *against = known->asked->trial.truth.kind == REFERENCE_GSL ? "GSL" : "the closed form";
    print_line("match", names.count ? join(names, " | ") : "none");
    print_line("dt", step_text(&known->found.best.times));
    print_line("rows", text_of("%zu", known->data.log->rows));
    print_line("error", isnan(known->accuracy.error)
                            ? "unknown"
                            : text_of("%.3g, against %s for %s", known->accuracy.error, against, known->asked->label));
    print_line("finding", finding_text(known));
}

static void print_row(const diagnosis *known)
{
    const words names = matching_names(known);
    const char *finding = finding_text(known);
    table rows = open_table(results, known->asked->format, columns, COUNT_OF(columns));
    put_fact(&rows, "file", known->file);
    put_fact(&rows, "problem", known->asked->label);
    put_fact(&rows, "reference", isnan(known->accuracy.error) ? "none" : reference_name(known->asked));
    put_text(&rows, names.count ? join(names, "|") : "none");
    put_number(&rows, known->found.best.times.dt);
    put_number(&rows, (double)known->data.log->rows);
    put_number(&rows, known->accuracy.error);
    put_text(&rows, finding);
    close_table(&rows);
}

static exit_status diagnose(const options *command_line)
{
    const char *path = sole_argument(command_line, "one FILE (- is standard input)", (words){0});
    if (!command_line->problem.use)
        fail(EXIT_BAD_INPUT, "diagnose needs --problem, to say which forces act, as in '--problem drag --set c=0.5'; "
                             "see 'stepbench list problems'");
    request *asked = open_request(command_line, command_line->problem.text,
                                  (request_def){.default_methods = METHODS_ALL, .keeps_default_methods = true});
    if (asked->trial.world.count > 1)
        fail(EXIT_BAD_INPUT, "a log holds one particle's trajectory, but %s has %zu particles", asked->label,
             asked->trial.world.count);
    if (state_size(asked->trial.world.shape) > MOST_COMPONENTS)
        fail(EXIT_BAD_INPUT, "%s has %zu variables and velocities, past the limit of %d for diagnose", asked->label,
             state_size(asked->trial.world.shape), MOST_COMPONENTS);
    const bool plots = wants_plot(&asked->options);

    diagnosis known = {asked, strcmp(path, "-") == 0 ? "standard input" : path};
    sb_log *log = read_log(path, known.file, asked);
    const timeline times = read_times(log, known.file);
    start_at_first_row(asked, log, known.file);
    known.data = sb_observe(log, &asked->trial.world, asked->how.snap);
    if (known.data.finite_rows < 2)
        refuse_log(known.file, log->first_line, "the numbers overflow before one step is whole");

    const search_space space = search_space_of(asked);
    known.found.matches = keep(space.count, sizeof(bool));
    const sb_status status = sb_identify(&known.data, &times, &space, &known.found);
    require_run(asked, known.found.best.how.method, status);
    shifted_scene shifted;
    assess(&known, &space, &shifted);

    asked->format == FORMAT_TEXT ? print_for_people(&known) : print_row(&known);
    if (plots) {
        figure plot = diagnosis_figure(&known);
        save_plot(&asked->options, &plot);
    }
    close_request(asked);
    sb_shifted_scene_destroy(&shifted);
    sb_log_free(log);
    return isnan(known.accuracy.error) ? EXIT_CANNOT_RUN : EXIT_DONE;
}

const command diagnose_command = {
    "diagnose",
    IN_DIAGNOSE,
    "FILE --problem PROBLEM",
    "Which integrator wrote this, and how wrong is it?",
    "Reads a trajectory with one row per step from FILE, or from standard input for -. Runs every method from its "
    "first row, in f64 and f32, and names those that reproduce it to its printed digits. The error is against the true "
    "motion.",
    "diagnose examples/logs/throw.csv --problem drag --set c=0.3\n"
    "diagnose examples/logs/throw.csv --problem drag --set c=0.3 --plot throw.png",
    diagnose,
};

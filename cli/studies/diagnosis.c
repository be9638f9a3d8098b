/* Takes one file from its text to all that can be said of it. */
#include <errno.h>
#include <string.h>

#include "cli/base/memory.h"
#include "cli/input/log_errors.h"
#include "cli/studies/diagnosis_report.h"

/* Returns false, for the caller to pass on. */
static bool refuse_log(diagnosis *known, size_t line, const char *reason)
{
    known->refusal = text_of("%s%s: %s", known->file, line ? text_of(":%zu", line) : "", reason);
    return false;
}

static bool read_log(diagnosis *known, const char *path)
{
    const scene *world = known->given.world;
    sb_log_options reading = {
        .columns = known->asked->options.columns.text, .allow_overflow = true, .allow_repeated_times = true};
    use_scene_names(world, &reading);
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream && errno == ENOMEM)
        require(SB_NO_MEMORY);
    if (!stream) {
        known->refusal = text_of("cannot read '%s': %s", known->file, strerror(errno));
        return false;
    }
    sb_log_error error;
    const sb_status status = sb_log_read(stream, &reading, &known->log, &error);
    if (stream != stdin)
        fclose(stream);
    if (status == SB_NO_MEMORY)
        require(status);
    if (status == SB_UNSUPPORTED)
        fail(EXIT_CANNOT_RUN, "%s: %s", known->file, error.message);
    if (status != SB_OK)
        return refuse_log(known, error.line, text_of("%s%s", log_error_text(&error), own_names_hint(world, &error)));
    return known->log.rows >= 2 ||
           refuse_log(known, known->log.first_line, "this is the only row of data, and a step takes at least two rows");
}

static bool start_at_first_row(diagnosis *known)
{
    const sb_log *log = &known->log;
    const timeline times = sb_read_timeline(log);
    if (log->repeat_line && !sb_timeline_explains_repeats(&times))
        return refuse_log(known, log->repeat_line, "the time does not increase from the row before");
    if (!(times.dt >= 1e-100 && times.dt <= 1e100))
        return refuse_log(known, 0, "the mean step is past the limits of 1e-100 and 1e100");
    const sb_status status = sb_variant_create(&known->given, &(change){0}, &known->plain);
    const scene *world = &known->plain.world;
    const int wall = known->plain.wall;
    if (wall >= 0)
        return refuse_log(known, log->first_line,
                          text_of("the first row is beyond the wall %s=%g; give the walls with --set",
                                  world->names.of[wall], world->particles->value[wall]));
    if (status == SB_INVALID)
        return refuse_log(known, log->first_line, "the numbers overflow before one step is whole");
    require(status);
    return true;
}

static void identify(diagnosis *known)
{
    const variant *plain = &known->plain;
    const sb_status status = sb_identify(&plain->data, &plain->asked, &known->given.space, &known->found);
    require_run(known->asked, known->found.best.how.method, status);
    for (size_t i = 0; i < known->given.space.count; i++)
        known->matches[i] = is_match(&plain->data, &known->found, i) || known->fits.methods[i];
}

static void identify_with_fitted_values(diagnosis *known)
{
    sb_variant_destroy(&known->plain);
    require(sb_variant_create(&known->given, &(change){.set = known->fitted.best}, &known->plain));
    identify(known);
}

static void fit_measured(diagnosis *known, const parameter_values *wanted)
{
    bool *nearest = keep(known->given.space.count, sizeof *nearest);
    const sb_status status = sb_fit_measured(&known->given, wanted, nearest, &known->fitted);
    if (status == SB_FAILED)
        return;
    require(status);
    identify_with_fitted_values(known);
    known->is_measured = known->found.match_count == 0;
    if (!known->is_measured)
        return;
    known->why = (mismatch){.nearest = nearest, .leader = known->fitted.method};
    known->why.departs = known->found.followed[known->fitted.method];
    require(sb_variant_set(&known->plain, &known->fitted.with_start));
}

static size_t first_match(const diagnosis *known)
{
    size_t method = 0;
    while (!known->matches[method])
        method++;
    return method;
}

/* Times that round from 1/60 also allow a dt of 0.0166612, under which a wrong method may match by chance. Few programs
 * have such a dt, so a simple cause under the round one is the better explanation. */
static void prefer_round_dt(diagnosis *known)
{
    known->given.space.trusts_round_dt = true;
    identify(known);
    if (known->found.match_count == 0)
        require(sb_explain(&known->plain, &known->found, &known->why));
    known->given.space.trusts_round_dt = false;
    if (is_explained(known) && is_simple(known->why.found.of))
        return;
    known->why = (mismatch){.nearest = known->why.nearest};
    identify(known);
}

static void search(diagnosis *known, const parameter_values *wanted)
{
    const inquiry *stated = &known->given;
    if (wanted->count > 0)
        require(sb_fit_for_match(stated, wanted, &known->fits));
    if (known->fits.count > 0) {
        require(sb_refine_fit(stated, &known->fits.of->made, known->fits.of->method, wanted, &known->fitted));
        identify_with_fitted_values(known);
        return;
    }
    identify(known);
    if (known->found.match_count == 0)
        require(sb_explain(&known->plain, &known->found, &known->why));
    else if (needs_odd_dt(known))
        prefer_round_dt(known);
    const explanation *simplest = known->why.found.of;
    if (wanted->count == 0)
        return;
    if (known->found.match_count > 0)
        require(sb_refine_fit(stated, &(change){0}, first_match(known), wanted, &known->fitted));
    else if (is_explained(known))
        require(sb_refine_fit(stated, &simplest->made, simplest->method, wanted, &known->fitted));
    else
        fit_measured(known, wanted);
}

/* The match is worth having even where the true motion cannot be computed. */
static void assess(diagnosis *known)
{
    request *asked = known->asked;
    const scene *world = &known->plain.world;
    reference *truth = &asked->trial.truth;
    const timeline *times = &known->found.best.times;
    /* A model's [exact] holds for the file's start, and a log may have another. */
    const reference_kind kind = world->model ? REFERENCE_GSL : asked->trial.wanted_reference;
    asked->trial.t_end = elapsed_at_row(times, known->plain.data.finite_rows - 1);
    require(sb_shifted_scene_create(world, time_of_row(times, 0), &known->shifted));
    sb_status status = sb_reference_create(&known->shifted.world, kind, asked->trial.t_end, truth);
    if (status == SB_UNSUPPORTED && kind == REFERENCE_ANALYTIC) {
        refuse_log(known, 0, text_of("%s has no closed form from this start; use --reference gsl", asked->label));
        return;
    }
    if (status == SB_OK)
        status = sb_assess_accuracy(&known->plain.data, &known->given.space, &known->found, truth, &known->accuracy);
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
    if (kind == REFERENCE_AUTO && world->problem->closed_form && truth->kind == REFERENCE_GSL)
        note("%s: this start takes %s outside its closed form, so GSL gives the reference", known->file, asked->label);
}

void open_diagnosis(request *asked, const inquiry *stated, const parameter_values *wanted, const char *path,
                    diagnosis *known)
{
    const size_t count = stated->space.count;
    *known = (diagnosis){asked, strcmp(path, "-") == 0 ? "standard input" : path, .given = *stated};
    known->given.log = &known->log;
    if (!read_log(known, path) || !start_at_first_row(known))
        return;
    known->found.followed = keep(count, sizeof(size_t));
    known->matches = keep(count, sizeof(bool));
    known->fits.methods = keep(count, sizeof(bool));
    known->why.found.methods = keep(count, sizeof(bool));
    known->why.nearest = keep(count, sizeof(bool));
    search(known, wanted);
    const scene *world = &known->plain.world;
    for (size_t k = 0; k < state_size(world->shape); k++)
        if (known->log.left_out[LOG_X + k])
            note("%s: %s is blank in the first or last rows, so it is not compared, and starts at %g", known->file,
                 world->state_names[k], start_state(world, 0)[k]);
    assess(known);
}

void close_diagnosis(diagnosis *known)
{
    sb_reference_destroy(&known->asked->trial.truth);
    sb_shifted_scene_destroy(&known->shifted);
    sb_variant_destroy(&known->plain);
    sb_log_free(&known->log);
}

words marked_names(const diagnosis *known, const bool *marked)
{
    words names = {0};
    for (size_t i = 0; i < known->given.space.count; i++)
        if (marked[i])
            APPEND(names.items, names.count, known->given.space.methods[i]->name);
    return names;
}

#include "cli/input/request.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "analysis/internal/simulation.h"
#include "cli/base/files.h"
#include "cli/input/scenario.h"
#include "cli/input/scene_input.h"
#include "integrators/arrays.h"

static const problem *open_scenario(request *asked, const options *command_line)
{
    const char *path = asked->word;
    buffer content;
    const int error = read_file(path, MAX_SCENARIO_BYTES, &content);
    if (error == ENOENT && !strpbrk(path, "./")) {
        const char *hint = suggestion(path, problem_names());
        fail(EXIT_BAD_INPUT, "unknown problem '%s'%s", shortened(path, 60),
             *hint ? hint : "; see 'stepbench list problems'");
    }
    if (error == EFBIG)
        fail(EXIT_BAD_INPUT, "%s: it is past the limit of %d bytes for a scenario", path, MAX_SCENARIO_BYTES);
    if (error)
        fail(EXIT_BAD_INPUT, "cannot read the scenario '%s': %s", path, strerror(error));

    asked->options = read_scenario(path, content, command_line);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *ending = strrchr(name, '.');
    asked->label = ending && ending > name ? copy_text(name, (size_t)(ending - name)) : name;
    const given *use = asked->options.of[OPT_PROBLEM];
    const problem *kind = find_problem(use->text);
    if (!kind)
        refuse_option(use, "unknown problem '%s'%s", shortened(use->text, 60), suggestion(use->text, problem_names()));
    return kind;
}

static void read_times(request *asked)
{
    options *all = &asked->options;
    while (all->of[OPT_DT] && strcasecmp(all->of[OPT_DT]->text, "auto") == 0) /* sets aside a scenario's */
        all->of[OPT_DT] = all->of[OPT_DT]->next;
    asked->dts = list_option(all, OPT_DT, 1.0 / 60);
    asked->trial.t_end = one_option(all, OPT_T_END, asked->trial.world.problem->t_end);
    if (all->of[OPT_STEPS]) {
        if (all->of[OPT_T_END])
            refuse_option(all->of[OPT_STEPS], "give either --steps or --t-end, not both");
        if (asked->dts.count > 1)
            refuse_option(all->of[OPT_STEPS], "each dt of a list would end at another time; give --t-end instead");
        asked->trial.t_end = one_option(all, OPT_STEPS, 1) * asked->dts.items[0];
    }
    for (size_t i = 0; all->of[OPT_DT] && all->command_bit != IN_STABILITY && i < asked->dts.count; i++)
        schedule_for(asked, asked->dts.items[i]);
}

static double first_option(const options *all, option_id id, double fallback)
{
    const bool sweeps = all->command_bit == IN_BENCH || (all->command_bit == IN_ADVISE && id == OPT_PRECISION);
    return sweeps ? list_option(all, id, fallback).items[0] : one_option(all, id, fallback);
}

static sb_stepping read_stepping(const options *all)
{
    return (sb_stepping){
        .precision = (sb_precision)first_option(all, OPT_PRECISION, SB_F64),
        .isa = (sb_isa)first_option(all, OPT_ISA, SB_ISA_AUTO),
        .math = (sb_math)first_option(all, OPT_MATH, SB_MATH_STRICT),
        .mode = (sb_mode)first_option(all, OPT_MODE, SB_MODE_FRAME),
        .threads = (int)first_option(all, OPT_THREADS, 1),
        .impact = (sb_impact)one_option(all, OPT_IMPACT, SB_IMPACT_LOCATE),
        .snap = one_option(all, OPT_SNAP, 0),
    };
}

static bool has_any(unsigned precisions, numbers wanted)
{
    for (size_t i = 0; i < wanted.count; i++)
        if (has_precision(precisions, (sb_precision)wanted.items[i]))
            return true;
    return false;
}

/* A method that the user did not name is passed over if it lacks the precision. */
static void choose(request *asked, methods offered, const given *named_by)
{
    const numbers precisions = list_option(&asked->options, OPT_PRECISION, SB_F64);
    const char *precision = choice_name(OPT_PRECISION, (int)precisions.items[0]);
    words lacking = {0};
    for (size_t i = 0; i < offered.count; i++) {
        const sb_method *method = offered.items[i];
        size_t earlier = 0;
        while (earlier < asked->methods.count && asked->methods.items[earlier] != method)
            earlier++;
        if (!has_any(method->precisions, precisions))
            APPEND(lacking.items, lacking.count, method->name);
        else if (earlier == asked->methods.count)
            APPEND(asked->methods.items, asked->methods.count, method);
    }
    if (lacking.count > 0 && named_by)
        refuse_option(named_by, "%s cannot run in the precision %s", lacking.items[0], precision);
    if (lacking.count > 0 && asked->methods.count == 0)
        fail(EXIT_BAD_INPUT, "%s cannot run in the precision %s", join(lacking, ", "), precision);
    if (lacking.count > 0)
        note("left out for want of %s: %s", precision, join(lacking, ", "));
}

static methods default_methods(unsigned command)
{
    methods all = known_methods();
    if (plugin_methods().count > 0 && command != IN_DIAGNOSE)
        return plugin_methods();
    if (command == IN_RUN)
        return (methods){all.items + method_index(find_method("rk4")), 1};
    return command == IN_ADVISE || command == IN_DIAGNOSE ? all : (methods){all.items, CORE_METHODS};
}

static void read_methods(request *asked)
{
    const options *all = &asked->options;
    if (!all->of[OPT_METHOD] && !all->of[OPT_EXEC])
        choose(asked, default_methods(all->command_bit), NULL);
    for (const given *use = all->of[OPT_METHOD]; use; use = use->next) {
        if (use->file && all->of[OPT_EXEC])
            continue;
        /* A plug-in's name may itself hold a comma. */
        const words names = find_method(use->text) ? (words){(const char *[]){use->text}, 1} : split(use->text, ',');
        for (size_t i = 0; i < names.count; i++) {
            const bool is_reference = strcasecmp(names.items[i], reference_method.name) == 0;
            if (is_reference && all->command_bit != IN_RUN && !use->file)
                refuse_option(use, "'reference' is no method to measure; only run prints it");
            if (strcasecmp(names.items[i], "all") == 0) {
                choose(asked, known_methods(), NULL);
            } else if (!is_reference || all->command_bit == IN_RUN) {
                const sb_method *method = is_reference ? &reference_method : named_method(use, names.items[i]);
                choose(asked, (methods){&method, 1}, use);
            }
        }
        if (asked->methods.count == 0)
            refuse_option(use, "it names no method to measure");
    }
}

request *open_request(const options *command_line, const char *word)
{
    request *asked = keep(1, sizeof *asked);
    const problem *kind = find_problem(word);
    *asked = (request){.options = *command_line, .word = word, .label = kind ? kind->name : word};
    if (!kind)
        kind = open_scenario(asked, command_line);
    const options *all = &asked->options;
    read_scene(kind, all, &asked->trial.world);
    if (kind->force.coupled && walls_vary(&asked->trial.world))
        fail(EXIT_BAD_INPUT,
             "the bodies of %s act on each other, so they share their walls; give the walls with --set, not --vary",
             kind->name);
    asked->how = read_stepping(all);
    asked->format = (table_format)one_option(all, OPT_FORMAT, FORMAT_TEXT);
    read_times(asked);
    read_methods(asked);
    if (kind->force.kind == SB_FORCE_CALLBACK &&
        !has_any(kind->force.precisions, list_option(all, OPT_PRECISION, SB_F64)))
        fail(EXIT_BAD_INPUT, "the force %s cannot run in the precision f32", kind->name);
    return asked;
}

request *open_sole_request(const options *command_line, const char *fallback)
{
    const words named = command_line->arguments;
    if (named.count > 1)
        fail(EXIT_BAD_INPUT, "%s takes one problem, so '%s' is one word too many", command_line->command,
             shortened(named.items[1], 60));
    return open_request(command_line, named.count ? named.items[0] : fallback);
}

void close_request(request *asked)
{
    sb_trial_close(&asked->trial);
}

void open_reference(request *asked)
{
    sb_trial *trial = &asked->trial;
    const problem *kind = trial->world.problem;
    trial->wanted_reference = (reference_kind)(one_option(&asked->options, OPT_REFERENCE, -1) + 1);
    const sb_status status = sb_trial_open_reference(trial);
    if (status == SB_UNSUPPORTED && trial->wanted_reference == REFERENCE_ANALYTIC)
        refuse_option(asked->options.of[OPT_REFERENCE], "%s has no closed form%s; use gsl", kind->name,
                      kind->closed_form ? " with these settings" : "");
    if (status == SB_ENDLESS_IMPACTS)
        fail(EXIT_CANNOT_RUN, "no reference for %s: its true motion has impacts without end before t = %g",
             asked->label, trial->t_end);
    require_run(asked, NULL, status);
    if (trial->wanted_reference == REFERENCE_AUTO && kind->closed_form && trial->truth.kind == REFERENCE_GSL)
        note("these settings take %s outside its closed form, so GSL gives the reference", kind->name);
}

schedule schedule_for(const request *asked, double dt)
{
    schedule plan;
    if (!make_schedule(dt, asked->trial.t_end, &plan))
        fail(EXIT_BAD_INPUT, "a dt of %g up to t = %g is past the limit of %.0f steps", dt, asked->trial.t_end,
             MAX_STEPS);
    return plan;
}

void require_run(const request *asked, const sb_method *method, sb_status status)
{
    const char *name = method ? method->name : asked->label;
    if (status == SB_NO_REFERENCE)
        fail(EXIT_CANNOT_RUN,
             "no trustworthy reference for %s up to t = %g: the true motion blows up, is not a number, meets a "
             "singularity, or is too "
             "chaotic or stiff to follow. Try a shorter --t-end.",
             asked->label, asked->trial.t_end);
    if (status == SB_UNSUPPORTED && asked->trial.world.problem->force.coupled)
        fail(EXIT_BAD_INPUT, "%s steps one particle at a time, but those of %s act on each other; write it for arrays",
             name, asked->label);
    if (status == SB_INVALID || status == SB_UNSUPPORTED)
        fail(EXIT_BAD_INPUT, "%s cannot run with these settings: %s", name, sb_status_text(status));
    if (status != SB_OK)
        fail(EXIT_CANNOT_RUN, "%s: %s", name, sb_status_text(status));
}

measurement measure_error(request *asked, const sb_stepping *how, double dt)
{
    const sb_status status = sb_trial_measure_error(&asked->trial, how, dt, &(sb_errors){0});
    if (status != asked->trial.last_run.status)
        require_run(asked, how->method, status);
    return asked->trial.last_run;
}

bool report_unfinished(const char *method_name, const measurement *run)
{
    if (run->status != SB_OK)
        note("%s has no result at dt = %g: %s", method_name, run->dt, sb_status_text(run->status));
    return run->status == SB_OK;
}

const char *reference_name(const request *asked)
{
    return asked->trial.truth.kind == REFERENCE_GSL ? "gsl" : "analytic";
}

const char *describe_request(const request *asked)
{
    const reference *truth = &asked->trial.truth;
    const char *against = truth->kind == REFERENCE_GSL
                              ? text_of("GSL (good to about %.0e)", fmax(truth->uncertainty, 1e-16))
                              : "its closed form";
    const char *precision = asked->how.precision == SB_F32 && asked->options.command_bit != IN_ADVISE ? " in f32" : "";
    return text_of("%s to t = %g%s, against %s", asked->label, asked->trial.t_end, precision, against);
}

void put_request(table *rows, const request *asked)
{
    put_fact(rows, "problem", asked->label);
    put_number_fact(rows, "t_end", asked->trial.t_end);
    put_fact(rows, "reference", reference_name(asked));
    put_number_fact(rows, "reference_uncertainty", asked->trial.truth.uncertainty);
    put_paragraph(rows, "%s", describe_request(asked));
}

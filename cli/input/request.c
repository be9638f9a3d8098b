#include "cli/input/request.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "analysis/internal/simulation.h"
#include "cli/base/files.h"
#include "cli/base/progress.h"
#include "cli/input/frames_input.h"
#include "cli/input/method_list.h"
#include "cli/input/model_input.h"
#include "cli/input/scenario.h"
#include "cli/input/scene_input.h"
#include "cli/input/tolerance_input.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/evaluator.h"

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
    asked->label = stem_of(path);
    if (asked->options.scenario->model_text)
        return &sb_model_problem;
    const given *use = asked->options.scenario->problem.use;
    const problem *kind = find_problem(use->text);
    if (!kind)
        refuse_option(use, "unknown problem '%s'%s", shortened(use->text, 60), suggestion(use->text, problem_names()));
    return kind;
}

static void read_times(request *asked)
{
    static double usual_dt = 1.0 / 60;
    const options *all = &asked->options;
    const given_frames frames = read_frames(all);
    asked->how.frames = frames.pattern;
    asked->has_own_dts = all->dt.values.count > 0 || frames.in_seconds;
    asked->dts = all->dt.values.count > 0
                     ? all->dt.values
                     : (numbers){frames.in_seconds ? (double *)&frames.pattern->mean : &usual_dt, 1};
    if (frames.is_from_file && !asked->has_own_dts && all->command_bit & (IN_RUN | IN_COMPARE))
        note("the frame times state no unit, so they are scaled to a mean of 1/60. To keep their lengths, give "
             "--dt their own mean, %.6g, with its unit.",
             frames.pattern->mean);
    asked->trial.t_end = all->t_end.use ? all->t_end.value : asked->trial.world.problem->t_end;
    if (all->steps.use) {
        if (all->t_end.use)
            refuse_option(all->steps.use, "give either --steps or --t-end, not both");
        if (asked->dts.count > 1)
            refuse_option(all->steps.use, "each dt of a list would end at another time; give --t-end instead");
        asked->trial.t_end = frame_start(frames.pattern, (uint64_t)all->steps.value) * asked->dts.items[0];
    }
    for (size_t i = 0; !asked->def.ignores_t_end && i < all->dt.values.count; i++)
        schedule_for(asked, all->dt.values.items[i]);
}

static void require_isas(const choice_list *isas)
{
    words offered = {0};
    for (sb_isa each = SB_ISA_SCALAR; sb_isa_name(each); each++)
        if (sb_isa_available(each))
            APPEND(offered.items, offered.count, sb_isa_name(each));
    for (size_t i = 0; i < isas->count; i++)
        if (!sb_isa_available((sb_isa)isas->items[i]))
            refuse_option(isas->use, "this CPU or this build lacks '%s'; it has %s",
                          sb_isa_name((sb_isa)isas->items[i]), join(offered, ", "));
}

static sb_stepping read_stepping(const options *all)
{
    static sb_compiler *compiler; /* lasts as long as the program */
    require_isas(&all->isa);
    if (!compiler)
        require(sb_compiler_create(&compiler));
    return (sb_stepping){
        .precision = (sb_precision)all->precision.items[0],
        .isa = (sb_isa)all->isa.items[0],
        .math = (sb_math)all->math.items[0],
        .mode = (sb_mode)all->mode.items[0],
        .threads = (int)all->threads.values.items[0],
        .impact = (sb_impact)all->impact.value,
        .snap = all->snap.value,
        .compiler = compiler,
    };
}

static bool has_any(unsigned precisions, choice_list wanted)
{
    for (size_t i = 0; i < wanted.count; i++)
        if (has_precision(precisions, (sb_precision)wanted.items[i]))
            return true;
    return false;
}

/* A method that the user did not name is passed over if it lacks the precision, or cannot step the model. */
static void choose(request *asked, methods offered, const given *named_by)
{
    const choice_list precisions = asked->options.precision;
    const char *precision = choice_name(PRECISIONS, precisions.items[0]);
    words lacking = {0};
    words unfit = {0};
    const char *reason = NULL;
    for (size_t i = 0; i < offered.count; i++) {
        const sb_method *method = offered.items[i];
        if (!keeps_method(asked, method, named_by))
            continue;
        const char *misfit = misfit_text(&asked->trial.world, method);
        if (misfit && named_by)
            refuse_option(named_by, "%s %s", method->name, misfit);
        reason = reason ? reason : misfit;
        if (misfit)
            APPEND(unfit.items, unfit.count, method->name);
        else if (!has_any(method->precisions, precisions))
            APPEND(lacking.items, lacking.count, method->name);
        else
            include_method(&asked->methods, method, named_by);
    }
    if (unfit.count > 0 && unfit.count == offered.count)
        fail(EXIT_BAD_INPUT, "%s %s", unfit.items[0], reason);
    if (unfit.count > 0)
        note("left out, since they %s: %s",
             asked->trial.world.shape.positions < asked->trial.world.shape.velocities
                 ? "need a velocity for each variable"
                 : "step at most three variables",
             join(unfit, ", "));
    if (lacking.count > 0 && named_by)
        refuse_option(named_by, "%s cannot run in the precision %s", lacking.items[0], precision);
    if (lacking.count > 0 && asked->methods.count == 0)
        fail(EXIT_BAD_INPUT, "%s cannot run in the precision %s", join(lacking, ", "), precision);
    if (lacking.count > 0)
        note("left out for want of %s: %s", precision, join(lacking, ", "));
}

static methods default_methods(const request_def *def)
{
    const methods all = known_methods();
    if (plugin_methods().count > 0 && !def->keeps_default_methods)
        return plugin_methods();
    if (def->default_methods == METHODS_RK4)
        return (methods){all.items + method_index(find_method("rk4")), 1};
    return def->default_methods == METHODS_ALL ? offered_methods(false) : (methods){all.items, CORE_METHODS};
}

static void read_methods(request *asked)
{
    const options *all = &asked->options;
    if (!all->method.use && !all->exec.use)
        choose(asked, asked->rtols.count > 0 ? default_adaptive_methods(&asked->def) : default_methods(&asked->def),
               NULL);
    for (const given *use = all->method.use; use; use = use->next) {
        if (use->file && all->exec.use)
            continue;
        const words names = method_words(use);
        for (size_t i = 0; i < names.count; i++) {
            const bool is_reference = strcasecmp(names.items[i], reference_method.name) == 0;
            if (is_reference && !asked->def.takes_reference && !use->file)
                refuse_option(use, "'reference' is no method to measure; only run prints it");
            if (is_reference && asked->def.takes_reference && asked->trial.wanted_reference == REFERENCE_NONE)
                refuse_option(use, "there is no reference to print under --reference none");
            if (strcasecmp(names.items[i], "all") == 0) {
                choose(asked, all_methods_beside(all->method.use, asked->def.as_first_released), NULL);
            } else if (!is_reference || asked->def.takes_reference) {
                const sb_method *method = is_reference ? &reference_method : named_method(use, names.items[i]);
                choose(asked, (methods){&method, 1}, use);
            }
        }
        if (asked->methods.count == 0 && use->file && !asked->has_fixed_steps) /* they cannot take --rtol */
            choose(asked, default_adaptive_methods(&asked->def), NULL);
        if (asked->methods.count == 0)
            refuse_option(use, "it names no method to measure");
    }
}

/* One file serves every command, so its `reference = none` is passed over by those that need one. */
static reference_kind wanted_reference(const request *asked)
{
    const choice_option *chosen = &asked->options.reference;
    if (!chosen->use || chosen->value != REFERENCE_NONE || asked->def.runs_without_reference)
        return chosen->use ? (reference_kind)chosen->value : REFERENCE_AUTO;
    if (!chosen->use->file)
        refuse_option(chosen->use, "none is for run and converge only");
    return REFERENCE_AUTO;
}

request *open_request(const options *command_line, const char *word, request_def def)
{
    request *asked = keep(1, sizeof *asked);
    const problem *kind = find_problem(word);
    *asked = (request){.def = def, .options = *command_line, .word = word, .label = kind ? kind->name : word};
    if (!kind)
        kind = open_scenario(asked, command_line);
    const options *all = &asked->options;
    if (all->exec.use && all->conditions[EVENT_STOP].use)
        refuse_option(all->conditions[EVENT_STOP].use,
                      "finding a stop repeats a step with other lengths, which a program under --exec cannot do; end "
                      "the run with --t-end, or load the method with --plugin");
    asked->settings = read_scene(kind, all, &asked->trial.world);
    if (kind->force.coupled && walls_vary(&asked->trial.world))
        fail(EXIT_BAD_INPUT,
             "the bodies of %s act on each other, so they share their walls; give the walls with --set, not --vary",
             kind->name);
    asked->how = read_stepping(all);
    asked->trial.wanted_reference = wanted_reference(asked);
    asked->format = (table_format)all->format.value;
    read_times(asked);
    read_tolerances(asked);
    read_methods(asked);
    require_adaptive_method(asked);
    const sb_force force = sb_scene_force(&asked->trial.world, 0);
    if (!sb_force_has_precision(&force, SB_F32) && !has_any(SB_HAS_F64, all->precision))
        fail(EXIT_BAD_INPUT, "the force %s cannot run in the precision f32", kind->name);
    return asked;
}

request *open_sole_request(const options *command_line, request_def def)
{
    const words named = command_line->arguments;
    if (named.count > 1)
        fail(EXIT_BAD_INPUT, "%s takes one problem, so '%s' is one word too many", command_line->command,
             shortened(named.items[1], 60));
    const char *fallback = def.default_problem ? def.default_problem : "drag";
    return open_request(command_line, named.count ? named.items[0] : fallback, def);
}

void close_request(request *asked)
{
    sb_trial_close(&asked->trial);
}

static void show_reference_progress(void *unused, double done)
{
    (void)unused;
    show_progress("reference", done);
}

void warn_unstopped(const request *asked, const char *whose, const double *stop_times)
{
    const scene *world = &asked->trial.world;
    size_t count = 0;
    for (size_t i = 0; world->conditions[EVENT_STOP] && i < world->count; i++)
        count += isinf(stop_times[i]) != 0;
    if (count > 0)
        note("warning: with %s, '%s' never turns from false to true%s, so the run ends at t_end = %g", whose,
             shortened(asked->options.conditions[EVENT_STOP].text, 60),
             count < world->count ? text_of(" for %zu of the %zu particles", count, world->count) : "",
             asked->trial.t_end);
}

void open_reference(request *asked)
{
    sb_trial *trial = &asked->trial;
    const problem *kind = trial->world.problem;
    if (trial->wanted_reference == REFERENCE_AUTO || trial->wanted_reference == REFERENCE_ANALYTIC)
        check_exact(&trial->world, asked->options.scenario, trial->t_end);
    trial->progress = (progress_listener){show_reference_progress, NULL};
    if (kind->cluster_size && trial->world.count > MAX_REFERENCE_BODIES && trial->wanted_reference != REFERENCE_NONE)
        fail(EXIT_BAD_INPUT,
             "%zu bodies are past the limit of %d for a reference; run and converge can do without one, with "
             "--reference none",
             trial->world.count, MAX_REFERENCE_BODIES);
    const sb_status status = sb_trial_open_reference(trial);
    if (status == SB_UNSUPPORTED && trial->wanted_reference == REFERENCE_ANALYTIC)
        refuse_option(asked->options.reference.use, "%s has no closed form%s; use gsl", kind->name,
                      has_closed_form(&trial->world) ? " with these settings" : "");
    if (status == SB_ENDLESS_IMPACTS)
        fail(EXIT_CANNOT_RUN, "no reference for %s: its true motion has impacts without end before t = %g",
             asked->label, trial->t_end);
    require_run(asked, NULL, status);
    if (trial->wanted_reference == REFERENCE_AUTO && has_closed_form(&trial->world) &&
        trial->truth.kind == REFERENCE_GSL)
        note("these settings take %s outside its closed form, so GSL gives the reference", kind->name);
    if (!asked->def.takes_reference &&
        trial->truth.kind != REFERENCE_NONE) /* run warns of each method that it prints */
        warn_unstopped(asked, "the true motion", trial->truth.stop_times);
}

schedule schedule_on(const request *asked, const sb_frames *frames, double dt)
{
    schedule plan;
    if (!make_schedule(dt, frames, asked->trial.t_end, &plan))
        fail(EXIT_BAD_INPUT, "a dt of %g up to t = %g is past the limit of %.0f steps", dt, asked->trial.t_end,
             MAX_STEPS);
    return plan;
}

static _Noreturn void refuse_reference(const request *asked)
{
    static const char *const causes[] = {
        [SINGULAR] = "the true motion blows up, or meets a singularity",
        [NOT_FINITE] = "the true motion overflows, or is not a number",
        [TOO_MANY_STEPS] = ("the true motion takes too many steps to follow, so it is very long, oscillates very fast, "
                            "or is stiff and large"),
        [CHAOTIC] = "runs that differ only by tiny errors part ways, so the motion is chaotic, or very sensitive"};
    const sb_trial *trial = &asked->trial;
    const reference_failure failure = trial->truth.failure;
    const double horizon = sb_reference_horizon(&trial->world, trial->wanted_reference, failure);
    fail(EXIT_CANNOT_RUN, "no trustworthy reference for %s up to t = %g: %s%s. %s %s", asked->label, trial->t_end,
         failure.cause == TOO_MANY_STEPS && trial->world.problem->cluster_size
             ? "close encounters, or so long a run, take more steps than are allowed for this many bodies"
             : causes[failure.cause],
         failure.cause == SINGULAR || (failure.cause == NOT_FINITE && !has_closed_form(&trial->world))
             ? text_of(", near t = %.4g", failure.t)
             : "",
         horizon > 0 ? text_of("There is one up to t = %g: use --t-end %g.", horizon, horizon)
                     : "Try a shorter --t-end.",
         asked->def.runs_without_reference ? "Or go on without one, with --reference none."
                                           : "run and converge can do without one, with --reference none.");
}

/* The built-in implicit methods refuse a matrix for 667 bodies at the fewest. With fewer, memory has really run out. */
enum { MANY_BODIES = 666 };

void require_run(const request *asked, const sb_method *method, sb_status status)
{
    const char *name = method ? method->name : asked->label;
    if (status == SB_NO_REFERENCE)
        refuse_reference(asked);
    if (status == SB_NO_MEMORY && method && method->flags & SB_METHOD_IMPLICIT &&
        group_size(&asked->trial.world) > MANY_BODIES)
        fail(EXIT_BAD_INPUT,
             "%s solves for all the bodies with one dense matrix, and %zu are past the limit of that; use an explicit "
             "method, such as leapfrog",
             name, asked->trial.world.count);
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
    if (run->adaptive.failures > 0)
        note("%s at rtol = %g %s", method_name, run->rtol, adaptive_failure_text(&run->adaptive));
    else if (run->status != SB_OK)
        note("%s has no result at dt = %g: %s", method_name, run->dt, sb_status_text(run->status));
    else if (run->missed_stops > 0)
        note("warning: %s at %s misses the stop of %zu particle%s, and runs on to t_end", method_name,
             pace_text(run->dt, run->rtol), run->missed_stops, run->missed_stops == 1 ? "" : "s");
    return run->status == SB_OK || run->rtol > 0;
}

const char *reference_name(const request *asked)
{
    const reference_kind kind = asked->trial.truth.kind;
    return kind == REFERENCE_GSL ? "gsl" : kind == REFERENCE_NONE ? "none" : "analytic";
}

const char *describe_request(const request *asked)
{
    const reference *truth = &asked->trial.truth;
    const char *against = truth->kind == REFERENCE_GSL
                              ? text_of("GSL%s (good to about %.0e)", truth->is_stiff ? "'s stiff solver" : "",
                                        fmax(truth->uncertainty, 1e-16))
                          : truth->kind == REFERENCE_NONE ? "no reference"
                                                          : "its closed form";
    const char *precision = asked->how.precision == SB_F32 && !asked->def.mixes_precisions ? " in f32" : "";
    const char *stop = asked->options.conditions[EVENT_STOP].text;
    const char *until = stop ? text_of("until %s, or ", shortened(stop, 60)) : "";
    const char *frames =
        asked->how.frames ? text_of(" on the frames %s", shortened(asked->options.frames.text, 40)) : "";
    return text_of("%s %sto t = %g%s%s, against %s", asked->label, until, asked->trial.t_end, precision, frames,
                   against);
}

void put_request(table *rows, const request *asked)
{
    put_fact(rows, "problem", asked->label);
    put_number_fact(rows, "t_end", asked->trial.t_end);
    for (int i = 0; i < EVENT_ACTIONS; i++)
        if (asked->options.conditions[i].use)
            put_fact(rows, asked->options.conditions[i].use->name, asked->options.conditions[i].text);
    if (asked->how.frames)
        put_fact(rows, "frames", asked->options.frames.text);
    put_fact(rows, "reference", reference_name(asked));
    put_number_fact(rows, "reference_uncertainty", asked->trial.truth.uncertainty);
    put_paragraph(rows, "%s", describe_request(asked));
}

#include <errno.h>
#include <sys/stat.h>

#include "cli/base/files.h"
#include "cli/check/causes.h"
#include "cli/check/survey.h"
#include "cli/check/thorough.h"
#include "cli/commands/commands.h"
#include "cli/output/junit.h"
#include "integrators/internal/arrays.h"

typedef struct inspection {
    const char *path; /* of the baseline, or NULL */
    bool updates;
    baseline before, now;
    findings found;
} inspection;

static baseline load_baseline(const char *path, bool updates)
{
    buffer content;
    const int error = read_file(path, MAX_BASELINE_BYTES, &content);
    if (updates)
        check_writable(path);
    /* A script's mktemp leaves an empty file, in which there is nothing to lose. */
    if (updates && (error == ENOENT || (!error && content.size == 0)))
        return empty_baseline();
    if (error == EFBIG)
        fail(EXIT_BAD_INPUT, "the baseline %s is past the limit of %d bytes", path, MAX_BASELINE_BYTES);
    if (error)
        fail(EXIT_CANNOT_RUN, "cannot read the baseline %s: %s%s", path, strerror(error),
             error == ENOENT ? ". Make it with --update." : "");
    return parse_baseline(path, content);
}

static double expected_order(const inspection *job, const request *asked, const order_study *each)
{
    if (asked->options.expect_order.use || (job->path && !(job->updates && asked->options.thorough.use)))
        return asked->options.expect_order.value;
    const sb_stepping how = stepping_with(asked, each->method);
    const int declared = each->method ? sb_declared_order(&asked->trial.world, &how, asked->trial.t_end) : 0;
    if (declared <= 0 && !job->path)
        fail(EXIT_BAD_INPUT, "%s declares no order, so give --expect-order or --baseline", each->name);
    return declared;
}

/* Any method gets a body at rest right. */
static void require_motion(const request *asked, const measurement *finest)
{
    const double rounding = 4 * DBL_EPSILON * finest->size;
    if (finest->extent <= rounding && finest->error <= rounding + finest->uncertainty)
        fail(
            EXIT_BAD_INPUT,
            "nothing moves in %s, so there is nothing to check. Give it a start that moves, as with --set x=1 or vx=1.",
            asked->label);
}

static record inspect_order(inspection *job, subject tested, order_study *each)
{
    request *asked = tested.asked;
    const double expected = expected_order(job, asked, each);
    measure_orders(asked, (order_studies){each, 1}, (numbers){0});
    require_motion(asked, &each->steps.rungs[each->steps.count - 1]);
    const record now = record_order(asked, each);
    if (expected > 0)
        judge_order(&job->found, &now, expected, asked->options.expect_order.use ? "expected" : "declared", tested);
    judge_velocities(&job->found, &now, expected, tested);
    return now;
}

/* A check repeats the kinds of run that its baseline has, whichever the options ask for. */
static void inspect(inspection *job, request *asked, order_study *each)
{
    const options *all = &asked->options;
    const subject tested = {asked, each, asked->how.frames};
    record now = {.problem = printable(asked->label), .method = printable(each->name), .order = NAN};
    const record *before = job->updates ? NULL : find_record(&job->before, now.problem, now.method);
    const bool can_fix_steps = each->method || !each->takes_tolerances;
    if (before &&
        ((before->run_count > 0 && !can_fix_steps) || (before->adaptive_count > 0 && !each->takes_tolerances)))
        fail(EXIT_BAD_INPUT, "the baseline %s has %s steps of %s, which it cannot take now", job->path,
             each->takes_tolerances ? "fixed" : "adaptive", each->name);
    if (before && before->run_count == 0 && all->dt.use && !all->dt.use->file && can_fix_steps)
        refuse_option(all->dt.use, "the baseline has no fixed steps of %s. Leave --dt out, or --update it.",
                      each->name);
    if (all->expect_order.use && !all->expect_order.use->file && !can_fix_steps)
        refuse_option(all->expect_order.use, "a program that chooses its own steps has no order to measure");

    const bool has_fixed_runs = before ? before->run_count > 0 : each->takes_fixed_steps;
    each->takes_fixed_steps = has_fixed_runs || (can_fix_steps && (all->expect_order.use || all->thorough.use));
    if (each->takes_fixed_steps)
        now = inspect_order(job, tested, each);
    if (has_fixed_runs && job->updates) {
        record_new_runs(asked, each, &now);
        judge_update(&job->found, &now, tested);
    } else if (has_fixed_runs && before) {
        record_runs_like(asked, each, before, &now);
        judge_against(&job->found, &now, before, all->slack.value, tested);
    }
    if (job->updates || before) {
        record_tolerances(asked, each, before, &now);
        if (each->adaptive_count > 0)
            require_motion(asked, each->adaptive);
        judge_tolerances(&job->found, &now, before, all->slack.value, tested);
    } else if (job->path) {
        judge_missing(&job->found, &now, text_of("has no entry in %s; --update records it", job->path));
    }
    APPEND(job->now.records, job->now.count, now);
}

static void note_settings(inspection *job, const request *asked)
{
    const char *name = printable(asked->label);
    if (json_object_get(job->now.settings, name))
        fail(EXIT_BAD_INPUT, "'%s' is there twice; each problem or scenario file needs a name of its own", name);
    json_object_set_new(job->now.settings, name, settings_of(asked));
    json_t *before = json_object_get(job->before.settings, name);
    const char *difference =
        before && !job->updates ? settings_difference(before, json_object_get(job->now.settings, name)) : NULL;
    if (difference)
        fail(EXIT_BAD_INPUT, "the baseline %s was made with other settings for %s: %s", job->path, name, difference);
}

static void find_entries_not_run(inspection *job)
{
    for (size_t i = 0; i < job->before.count; i++) {
        const record *entry = &job->before.records[i];
        if (find_record(&job->now, entry->problem, entry->method))
            continue;
        if (job->updates)
            note("%s on %s was not run, so it leaves the baseline", entry->method, entry->problem);
        else
            judge_missing(&job->found, &(record){entry->problem, entry->method, .order = NAN},
                          text_of("is in %s, but was not run", job->path));
    }
}

static void clear_junit(const given *use, const char *baseline_path)
{
    struct stat files[2];
    const bool exists = stat(use->text, &files[0]) == 0;
    if (baseline_path && (strcmp(use->text, baseline_path) == 0 ||
                          (exists && stat(baseline_path, &files[1]) == 0 && files[0].st_dev == files[1].st_dev &&
                           files[0].st_ino == files[1].st_ino)))
        refuse_option(use, "'%s' is the baseline", use->text);
    prepare_junit("check", use->text);
}

static words problems_to_check(const options *command_line)
{
    if (command_line->arguments.count > 0)
        return command_line->arguments;
    words names = split("drop drag golf spring orbit", ' ');
    for (size_t i = 0; i < plugin_problems().count; i++)
        APPEND(names.items, names.count, plugin_problems().items[i]->name);
    return names;
}

static exit_status check(const options *command_line)
{
    inspection job = {command_line->baseline.text, command_line->update.use, empty_baseline(), empty_baseline(), {0}};
    const char *junit = command_line->junit.text;
    if (job.updates && !job.path)
        refuse_option(command_line->update.use, "it needs --baseline FILE");
    if (command_line->dt.use && !job.path)
        refuse_option(command_line->dt.use,
                      "it sets the steps that a baseline records; an order is checked at steps of its own");
    if (job.path)
        job.before = load_baseline(job.path, job.updates);
    const request_def reading = {.as_first_released = job.before.is_from_first_release && !job.updates};
    const words names = problems_to_check(command_line);
    requests opened = {0};
    bool is_thorough = false;
    table_format format = FORMAT_TEXT;
    for (size_t i = 0; i < names.count; i++) {
        APPEND(opened.items, opened.count, open_request(command_line, names.items[i], reading));
        is_thorough |= opened.items[i]->options.thorough.use != NULL;
        format = opened.items[0]->format;
    }
    if (junit)
        clear_junit(command_line->junit.use, job.path);
    for (size_t i = 0; i < names.count; i++)
        note_settings(&job, opened.items[i]);

    for (size_t i = 0; i < names.count; i++) {
        open_reference(opened.items[i]);
        const order_studies all = begin_order_studies(opened.items[i]);
        for (size_t k = 0; k < all.count; k++)
            inspect(&job, opened.items[i], &all.items[k]);
    }
    if (is_thorough)
        check_thoroughly(&job.found, &opened);
    excuse_round_off(&job.found);
    find_causes_apart(&job.found);
    const bool failed = count_failures(job.found) > 0;
    if (!job.updates || !failed)
        find_entries_not_run(&job);
    for (finding *found = job.found.items; failed && found < job.found.items + job.found.count; found++)
        found->status = found->status == STATUS_UPDATED ? STATUS_PASS : found->status;

    if (job.updates && !failed)
        write_file(job.path, print_baseline(&job.now));
    if (junit)
        write_file(junit, findings_as_junit(job.found));
    write_findings(format, job.found);
    if (job.updates && failed)
        note("%s is not written, because a check failed", job.path);
    if (!is_thorough)
        warn_of_thorough(&job.found);
    for (size_t i = 0; i < opened.count; i++)
        close_request(opened.items[i]);
    return count_failures(job.found) > 0 ? EXIT_CHECK_FAILED : EXIT_DONE;
}

const command check_command = {
    "check",
    IN_CHECK,
    "[PROBLEM...]",
    "Did the error get worse?",
    "Holds each method to the order that it declares, to --expect-order, or to the errors in a --baseline, and exits "
    "with "
    "1 if one fails. The default problems are drop, drag, golf, spring and orbit. For your own code, add --thorough.",
    "check --method velocity-verlet --thorough\n"
    "check orbit --method leapfrog --expect-order 2\n"
    "check --baseline errors.json --update\n"
    "check --baseline errors.json --junit results.xml",
    check,
};

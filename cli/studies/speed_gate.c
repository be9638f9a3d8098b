#include "cli/studies/speed_gate.h"

#include "bench/internal/end_states.h"
#include "cli/base/files.h"
#include "cli/base/progress.h"
#include "cli/foreign/plugins.h"
#include "cli/input/method_file.h"
#include "cli/output/junit.h"

void check_ratio_options(const options *all)
{
    if (all->against.use && all->against_plugin.use)
        refuse_option(all->against_plugin.use, "give either --against-plugin or --against, not both");
    if (all->max_ratio.use && !all->against.use && !all->against_plugin.use)
        refuse_option(all->max_ratio.use, "it needs a ratio: give --against-plugin FILE, or --against METHOD");
    if (all->junit.use && !all->max_ratio.use)
        refuse_option(all->junit.use, "there is nothing to pass or fail without --max-ratio");
    if (all->junit.use)
        prepare_junit(all->command, all->junit.text);
}

bool differ_only_in_method(const candidate *a, const candidate *b, bool or_particles)
{
    return (or_particles || a->particles == b->particles) && a->how.precision == b->how.precision &&
           (a->how.isa == b->how.isa || !has_isa_variants(b->how.method)) && a->how.math == b->how.math &&
           a->how.mode == b->how.mode && (a->how.rtol == b->how.rtol || !sb_method_adapts(b->how.method)) &&
           a->how.threads == b->how.threads && a->layout == b->layout;
}

static void add_namesakes(const request *asked, sb_benchmark *all)
{
    const given *file = asked->options.against_plugin.use;
    const size_t rows = all->count;
    size_t *places = keep(rows, sizeof *places);
    for (size_t i = 0; i < rows; i++) {
        const candidate row = all->items[i];
        sb_stepping how = row.how;
        how.method = rival_named(row.how.method->name);
        if (how.method && !is_adaptive(&how) && row.layout == LAYOUT_SOA &&
            has_precision(how.method->precisions, how.precision)) {
            places[i] = all->count;
            add_candidate(asked, all, how, row.dt, row.particles);
        } else {
            note("%s has no ratio, since %s has no such method", candidate_label(all, &row, true), file->text);
        }
    }
    if (all->count == rows)
        refuse_option(file, "'%s' has none of the methods that are timed, and they are matched by name", file->text);
    /* Only now do the entries stay where they are. */
    for (size_t i = 0; i < rows; i++)
        all->items[i].rival = places[i] ? &all->items[places[i]] : NULL;
}

void find_rivals(const request *asked, sb_benchmark *all, const sb_method *against)
{
    if (asked->options.against_plugin.use)
        add_namesakes(asked, all);
    bool any = false;
    for (candidate *entry = all->items; entry < all->items + all->count; entry++) {
        for (const candidate *other = all->items; other < all->items + all->count; other++)
            if (other->how.method == against && differ_only_in_method(entry, other, false))
                entry->rival = other;
        any |= entry->rival && entry->rival != entry;
    }
    if (asked->options.max_ratio.use && !any)
        refuse_option(asked->options.max_ratio.use, "no row has another to be compared with");
}

static const char *wrong_ends_text(const end_check *found, const candidate *entry, int order)
{
    const char *place = text_of("at t = %.3g, with dt = %.3g", found->t, found->dt);
    if (isinf(found->share))
        return text_of("particle %zu is not finite %s", found->worst, place);
    if (found->unmoved > 0)
        return text_of("%zu of the %zu have not moved by t = %.3g; the first is particle %zu", found->unmoved,
                       entry->particles, found->t, found->first_unmoved);
    return text_of("%s, particle %zu is off by %.3g%% of its way, and %s", place, found->worst, 100 * found->share,
                   found->slope < 0.3 ? "a shorter step does not help"
                                      : text_of("the error has order %.1f, not %d", found->slope, order));
}

/* Warns, unless the row fails, and then the reason is given with the other failures. An old build has no row. */
static void judge_ends(const request *asked, const sb_benchmark *all, const candidate *entry, judged_row *row)
{
    const sb_method *method = entry->how.method;
    const bool is_held = row && asked->options.max_ratio.use;
    if (entry->status != SB_OK || is_adaptive(&entry->how) ||
        !(plugin_of_method(method) || (is_held && path_of_method(method))))
        return;
    sb_stepping without_walls = entry->how;
    without_walls.impact = SB_IMPACT_LOCATE;
    const int declared = sb_declared_order(&asked->trial.world, &without_walls, asked->trial.t_end);
    end_check found;
    const sb_status status = check_end_states(&all->load, entry, declared > 0 ? declared : 1, &found);
    if (status != SB_SOLVE_FAILED)
        require_run(asked, method, status);
    const char *name =
        text_of("%s%s", candidate_label(all, entry, true), row ? "" : text_of(" in %s", plugin_of_method(method)));
    if (status != SB_OK || found.verdict == ENDS_UNKNOWN) {
        note("%s: cannot tell whether the timed particles end where they should", name);
    } else if (found.verdict == ENDS_WRONG) {
        const char *fault = text_of("the timed particles do not end where they should: %s",
                                    wrong_ends_text(&found, entry, declared > 0 ? declared : 1));
        if (is_held && declared > 0)
            *row = (judged_row){row->ratio, GATE_FAIL,
                                row->result == GATE_FAIL ? text_of("%s; and %s", row->reason, fault) : fault};
        else
            note("warning: %s: %s%s", name, fault, is_held ? ". It declares no order, so this does not fail it." : "");
    }
}

static judged_row judge_time(const options *all, const candidate *entry)
{
    judged_row row = {{NAN, NAN, NAN}, GATE_NOT_HELD, NULL};
    if (!entry->rival)
        return row;
    row.ratio = sb_ratio_of_runs(entry, entry->rival);
    if (!all->max_ratio.use || isnan(row.ratio.value) || entry->rival == entry)
        return row;
    const double most = all->max_ratio.value;
    const char *takes = text_of("it takes %.3f times as long as %s (from %.3f to %.3f)", row.ratio.value,
                                all->against.use ? entry->rival->how.method->name : all->against_plugin.text,
                                row.ratio.low, row.ratio.high);
    row.result = row.ratio.low > most ? GATE_FAIL : is_in_doubt(row.ratio, most) ? GATE_IN_DOUBT : GATE_PASS;
    row.reason = row.result == GATE_FAIL
                     ? text_of("%s, and the limit is %g", takes, most)
                     : text_of("too noisy to tell: after %d rounds, %s, which may be on either side of %g",
                               entry->timing.rounds, takes, most);
    return row;
}

judged_row *judge_rows(const request *asked, const sb_benchmark *all, size_t rows)
{
    judged_row *judged = keep(rows, sizeof *judged);
    for (size_t i = 0; i < rows; i++) {
        const candidate *entry = &all->items[i];
        show_progress("checking the ends", (double)i / (double)rows);
        judged[i] = judge_time(&asked->options, entry);
        /* An old build that skips work would make a correct one look slow. */
        if (asked->options.against_plugin.use && entry->rival && judged[i].ratio.low > 1)
            judge_ends(asked, all, entry->rival, NULL);
        judge_ends(asked, all, entry, &judged[i]);
    }
    clear_progress();
    return judged;
}

const char *gate_text(gate_result result)
{
    static const char *const texts[] = {
        [GATE_NOT_HELD] = NULL, [GATE_PASS] = "pass", [GATE_IN_DOUBT] = "too noisy to tell", [GATE_FAIL] = "fail"};
    return texts[result];
}

bool report_gate(const request *asked, const sb_benchmark *all, const judged_row *rows)
{
    junit_case *cases = keep(all->count, sizeof *cases);
    size_t count = 0;
    bool fails = false;
    for (size_t i = 0; i < all->count; i++) {
        const candidate *entry = &all->items[i];
        const char *name = candidate_label(all, entry, true);
        const bool is_untimed = entry->status != SB_OK || (entry->rival && entry->rival->status != SB_OK);
        if (rows[i].result == GATE_NOT_HELD && !is_untimed)
            continue;
        junit_case *own = &cases[count++];
        *own = (junit_case){asked->label, text_of("%s speed", name)};
        if (rows[i].result == GATE_FAIL || is_untimed)
            own->failure = own->detail = text_of("%s on %s: %s", name, asked->label,
                                                 is_untimed ? "it or its rival has no timing" : rows[i].reason);
        if (rows[i].result == GATE_IN_DOUBT)
            own->skipped = rows[i].reason;
        if (rows[i].result == GATE_FAIL || rows[i].result == GATE_IN_DOUBT)
            note("%s on %s: %s", name, asked->label, rows[i].reason);
        fails |= rows[i].result == GATE_FAIL;
    }
    if (asked->options.junit.use)
        write_file(asked->options.junit.text, junit_xml(asked->options.command, cases, count));
    return fails;
}

#include "cli/base/memory.h"
#include "cli/check/findings.h"
#include "cli/input/numbers.h"

static const double ORDER_SLACK = 0.3;

/* The file keeps 15 digits. */
static const double STORED_PRECISION = 1e-13;

static finding order_finding(const record *now, double expected, const char *command)
{
    return (finding){now->method,       now->problem, "order", NAN, expected, now->order, sb_verdict_name(now->verdict),
                     .command = command};
}

static finding error_finding(const record *now, const recorded_run *run, error_kind kind, const char *command)
{
    return (finding){now->method,
                     now->problem,
                     error_names[kind],
                     run->dt,
                     NAN,
                     run->errors[kind],
                     .command = text_of("%s --dt %s", command, exact_text(run->dt, (char[NUMBER_SIZE]){0}))};
}

static const char *state_of(const record *entry)
{
    return entry->verdict == SB_CONVERGES ? text_of("has order %.2f", entry->order)
                                          : text_of("has the verdict '%s'", sb_verdict_name(entry->verdict));
}

static void add_finding(findings *all, finding found, bool passes, const char *message)
{
    if (!passes) {
        found.status = STATUS_FAIL;
        found.message = message;
    }
    APPEND(all->items, all->count, found);
}

static bool reaches(const record *now, double order)
{
    return now->verdict == SB_EXACT || (now->verdict == SB_CONVERGES && now->order >= order - ORDER_SLACK);
}

void judge_order(findings *all, const record *now, double expected, const char *source, const char *command)
{
    add_finding(all, order_finding(now, expected, command), reaches(now, expected),
                text_of("%s, but order %g is %s%s", state_of(now), expected, source,
                        now->verdict == SB_INCONCLUSIVE
                            ? ". No slope settles above the noise; a program may need to print more digits."
                            : ""));
}

static void judge_recorded_order(findings *all, const record *now, const record *before, const char *command)
{
    const double order = before->verdict == SB_EXACT ? HUGE_VAL : before->verdict == SB_CONVERGES ? before->order : 0;
    finding found = order_finding(now, before->order, command);
    if (before->verdict != SB_EXACT && reaches(now, order + 2 * ORDER_SLACK))
        found.status = STATUS_IMPROVED;
    add_finding(all, found, reaches(now, order) || (order == 0 && now->verdict == before->verdict),
                text_of("%s, but in the baseline it %s", state_of(now), state_of(before)));
}

void judge_against(findings *all, const record *now, const record *before, double slack, const char *command)
{
    judge_recorded_order(all, now, before, command);
    for (size_t i = 0; i < before->run_count; i++) {
        for (error_kind kind = 0; kind < ERROR_KINDS; kind++) {
            finding found = error_finding(now, &now->runs[i], kind, command);
            found.baseline = before->runs[i].errors[kind];
            if (kind == ERROR_ENERGY && isnan(found.baseline) && isnan(found.value))
                continue;
            /* A program that now prints fewer digits earns no wider margin by it. */
            const double margin = found.baseline * (slack + STORED_PRECISION) +
                                  fmin(before->runs[i].round_off[kind], 2 * now->runs[i].round_off[kind]);
            if (found.value < found.baseline - margin)
                found.status = STATUS_IMPROVED;
            const double factor = found.value / found.baseline;
            const char *change = !isfinite(factor) ? ""
                                 : factor < 2      ? text_of(" (%.2g%% worse)", 100 * (factor - 1))
                                                   : text_of(" (%s times worse)", factor_text(factor));
            add_finding(all, found, found.value <= found.baseline + margin,
                        isnan(found.value) || isnan(found.baseline)
                            ? text_of("has no %s at dt = %g %s", found.quantity, found.dt,
                                      isnan(found.value) ? "any more" : "in the baseline")
                            : text_of("%s at dt = %g went from %.4g to %.4g%s", found.quantity, found.dt,
                                      found.baseline, found.value, change));
        }
    }
}

void judge_update(findings *all, const record *now, const char *command)
{
    finding found = order_finding(now, now->order, command);
    found.status = STATUS_UPDATED;
    add_finding(all, found, true, NULL);
    for (const recorded_run *run = now->runs; run < now->runs + now->run_count; run++) {
        for (error_kind kind = 0; kind < ERROR_KINDS; kind++) {
            found = error_finding(now, run, kind, command);
            found.baseline = found.value;
            found.status = STATUS_UPDATED;
            if (kind != ERROR_ENERGY || !isnan(found.value))
                add_finding(all, found, isfinite(found.value),
                            text_of("has no finite %s at dt = %g to record", found.quantity, run->dt));
        }
    }
}

void judge_missing(findings *all, const record *entry, const char *message)
{
    add_finding(all, order_finding(entry, NAN, NULL), false, message);
}

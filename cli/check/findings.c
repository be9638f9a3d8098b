#include "cli/check/findings.h"

#include "cli/base/memory.h"
#include "cli/check/messages.h"
#include "cli/input/tolerance_input.h"
#include "cli/output/junit.h"
#include "integrators/internal/arrays.h"

static const char *const status_names[] = {"pass", "fail", "improved", "updated"};

size_t count_failures(findings all)
{
    size_t failures = 0;
    for (size_t i = 0; i < all.count; i++)
        failures += all.items[i].status == STATUS_FAIL;
    return failures;
}

void write_findings(table_format format, findings all)
{
    unsigned adaptive = COLUMN_OFF;
    unsigned fixed = COLUMN_DATA_ONLY;
    for (const finding *found = all.items; found < all.items + all.count; found++)
        *(found->rtol > 0 ? &adaptive : &fixed) = 0;
    const column columns[] = {
        {"method", TEXT},      {"problem", TEXT}, {"quantity", TEXT}, {"dt", 4, fixed | COLUMN_FOLDS},
        {"rtol", 4, adaptive}, {"baseline", 4},   {"value", 4},       {"verdict", TEXT, fixed},
        {"status", TEXT},
    };
    table rows = open_table(results, format, columns, COUNT_OF(columns));
    for (const finding *found = all.items; found < all.items + all.count; found++) {
        put_text(&rows, found->method);
        put_text(&rows, found->problem);
        put_text(&rows, found->quantity);
        put_number(&rows, found->dt);
        put_number(&rows, found->rtol > 0 ? found->rtol : (double)NAN);
        put_number(&rows, found->baseline);
        put_number(&rows, found->value);
        put_text(&rows, found->verdict);
        put_text(&rows, status_names[found->status]);
    }
    close_table(&rows);
    put_paragraph(&rows, "%zu checked, %zu failed.", all.count, count_failures(all));

    const words messages = failure_messages(all, true);
    for (size_t i = 0; i < messages.count; i++)
        note("%s", messages.items[i]);
}

/* CI systems keep only one case of a name. `taken` holds the names so far. */
static const char *case_name(const finding *found, json_t *taken)
{
    const char *plain =
        text_of("%s %s%s", found->method, found->quantity,
                isnan(found->dt) && found->rtol == 0 ? "" : text_of(" at %s", pace_text(found->dt, found->rtol)));
    const char *name = plain;
    for (int repeat = 1; json_object_get(taken, text_of("%s\n%s", found->problem, name)); repeat++)
        name = repeat == 1 && found->is_from_baseline ? text_of("%s in the baseline", plain)
                                                      : text_of("%s (%d)", plain, repeat + 1);
    json_object_set_new(taken, text_of("%s\n%s", found->problem, name), json_true());
    return name;
}

buffer findings_as_junit(findings all)
{
    json_t *taken = json_object();
    junit_case *cases = keep(all.count + 1, sizeof *cases);
    for (size_t i = 0; i < all.count; i++) {
        const finding *found = &all.items[i];
        cases[i] = (junit_case){found->problem, case_name(found, taken)};
        if (found->status == STATUS_FAIL) {
            cases[i].failure = failure_text(found);
            cases[i].detail = found->command ? text_of("See: %s", found->command) : found->message;
            if (found->cause)
                cases[i].detail = text_of("Likely cause: %s. %s", found->cause, cases[i].detail);
        }
    }
    return junit_xml("check", cases, all.count);
}

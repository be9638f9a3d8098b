#include "cli/check/messages.h"

enum { MOST_NAMED = 8 };

const char *failure_text(const finding *found)
{
    return found->is_probe ? text_of("%s: %s", found->method, found->message)
                           : text_of("%s on %s: %s", found->method, found->problem, found->message);
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* An error that has grown goes with the failed order of the same runs, if there is one. */
static const char *cause_for(findings all, const finding *found)
{
    for (const finding *other = all.items; !isnan(found->dt) && other < all.items + all.count; other++)
        if (other->cause && other->tested.each == found->tested.each)
            return other->cause;
    return found->cause;
}

/* Without a cause, a method's failed runs count as one mistake, and each of its other kinds of failure as another. */
static const char *mistake_of(findings all, const finding *found)
{
    const char *cause = cause_for(all, found);
    return cause ? cause : found->tested.asked || found->rtol > 0 ? "" : found->message;
}

static void add_once(words *list, const char *word)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], word) == 0)
            return;
    APPEND(list->items, list->count, word);
}

static double growth_of(const finding *found)
{
    const double factor = found->value / found->baseline;
    return isnan(factor) ? HUGE_VAL : factor;
}

/* `rows` are the failures of one mistake. An order speaks for them, and so does the error that has grown most. */
static const char *message_for(findings all, findings rows, bool with_command)
{
    const finding *lead = NULL, *worst = NULL;
    for (const finding *row = rows.items; row < rows.items + rows.count; row++) {
        if (isnan(row->dt) && !lead)
            lead = row;
        if (!isnan(row->dt) && (!worst || growth_of(row) > growth_of(worst)))
            worst = row;
    }
    lead = lead ? lead : worst ? worst : rows.items;
    const char *text = failure_text(lead);
    if (worst && worst != lead)
        text = text_of("%s\n  on %s, %s", text, worst->problem, worst->message);

    words places = {0};
    for (const finding *row = rows.items; row < rows.items + rows.count; row++)
        if (row != lead && row != worst)
            add_once(&places, row->is_probe ? row->quantity : row->problem);
    const size_t others = rows.count - 1 - (worst && worst != lead);
    if (others > 0)
        text = text_of("%s\n  likewise %zu more row%s: %s%s", text, others, others > 1 ? "s" : "",
                       join((words){places.items, smaller(places.count, MOST_NAMED)}, ", "),
                       places.count > MOST_NAMED ? ", ..." : "");
    if (cause_for(all, lead))
        text = text_of("%s\n  likely cause: %s", text, cause_for(all, lead));
    return with_command && lead->command ? text_of("%s\n  see: %s", text, lead->command) : text;
}

words failure_messages(findings all, bool with_commands)
{
    const char **mistakes = keep(all.count + 1, sizeof *mistakes);
    for (size_t i = 0; i < all.count; i++)
        mistakes[i] = all.items[i].status == STATUS_FAIL ? mistake_of(all, &all.items[i]) : NULL;
    words messages = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *mistake = mistakes[i];
        findings rows = {0};
        for (size_t k = i; mistake && k < all.count; k++) {
            if (same_text(mistakes[k], mistake) && strcmp(all.items[k].method, all.items[i].method) == 0) {
                APPEND(rows.items, rows.count, all.items[k]);
                mistakes[k] = NULL;
            }
        }
        if (rows.count > 0)
            APPEND(messages.items, messages.count, message_for(all, rows, with_commands));
    }
    return messages;
}

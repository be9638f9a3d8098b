#include "cli/input/values.h"

#include <string.h>
#include <strings.h>

#include "analysis/internal/simulation.h"
#include "bench/internal/machine.h"
#include "bench/internal/workload.h"
#include "cli/base/memory.h"
#include "cli/base/numbers.h"

static const char *shown(const char *word)
{
    return shortened(word, 60);
}

const char *choice_name(option_id id, int place)
{
    return split(option_table[id].value, '|').items[place];
}

static double read_choice(const given *use, const char *word)
{
    const words choices = split(option_table[use->id].value, '|');
    for (size_t i = 0; i < choices.count; i++)
        if (strcasecmp(word, choices.items[i]) == 0)
            return (double)i;
    refuse_option(use, "'%s' is not one of %s%s", shown(word), join(choices, ", "), suggestion(word, choices));
}

static double read_isa(const given *use, const char *word)
{
    const double isa = read_choice(use, word);
    words offered = {0};
    for (sb_isa each = SB_ISA_SCALAR; sb_isa_name(each); each++)
        if (sb_isa_available(each))
            APPEND(offered.items, offered.count, sb_isa_name(each));
    if (!sb_isa_available((sb_isa)isa))
        refuse_option(use, "this CPU or this build lacks '%s'; it has %s", word, join(offered, ", "));
    return isa;
}

static double read_whole(const given *use, const char *word, double most)
{
    double count;
    if (!read_count(word, &count) || count < 1)
        refuse_option(use, "'%s' is not a whole number from 1 up, such as 500, 64k or 1M", shown(word));
    if (count > most)
        refuse_option(use, "'%s' is past the limit of %.0f", shown(word), most);
    return count;
}

static double read_threads(const given *use, const char *word)
{
    const machine here = describe_machine();
    if (strcasecmp(word, "all") == 0)
        return here.has_threads ? fmin(here.cores, SB_MAX_THREADS) : 1;
    const double threads = read_whole(use, word, SB_MAX_THREADS);
    if (threads > 1 && !here.has_threads)
        refuse_option(use, "'%s' needs OpenMP, and this build has none", word);
    return threads;
}

static double read_time(const given *use, const char *word)
{
    double seconds;
    if (!read_duration(word, &seconds) || !(seconds > 0))
        refuse_option(use, "'%s' is not a time above zero, such as 0.01, 1/60, 16ms or 60hz", shown(word));
    return seconds;
}

static double read_share(const given *use, const char *word)
{
    const size_t length = strlen(word);
    const bool percent = length > 0 && word[length - 1] == '%';
    double share;
    if (!read_number(copy_text(word, length - percent), &share) || share < 0)
        refuse_option(use, "'%s' is not a share, such as 5%% or 0.05", shown(word));
    if (!percent && share >= 1)
        refuse_option(use, "'%s' could mean %g%% or %g%%; write the one that you mean", shown(word), share,
                      100 * share);
    return percent ? share / 100 : share;
}

static double read_value(const given *use, const char *word)
{
    double value;
    switch (use->id) {
    case OPT_DT:
    case OPT_T_END:
    case OPT_BUDGET:
    case OPT_TIMEOUT: return read_time(use, word);
    case OPT_STEPS:
    case OPT_MAX_STEPS: return read_whole(use, word, MAX_STEPS);
    case OPT_EVERY: return read_whole(use, word, 1e18);
    case OPT_PARTICLES: return read_whole(use, word, MAX_TIMED_PARTICLES);
    case OPT_THREADS: return read_threads(use, word);
    case OPT_ISA: return read_isa(use, word);
    case OPT_SLACK: return read_share(use, word);
    case OPT_TOLERANCE:
    case OPT_EXPECT_ORDER:
    case OPT_SNAP:
        if (!read_number(word, &value) || !(value > 0))
            refuse_option(use, "'%s' is not a number above zero", shown(word));
        return value;
    default: return read_choice(use, word);
    }
}

numbers list_option(const options *all, option_id id, double fallback)
{
    numbers list = {0};
    for (const given *use = all->of[id]; use; use = use->next) {
        const bool is_list = option_table[id].flags & OPTION_REPEATS;
        const words items = is_list ? split(use->text, ',') : (words){(const char *[]){use->text}, 1};
        for (size_t i = 0; i < items.count; i++) {
            const double value = read_value(use, items.items[i]);
            size_t earlier = 0;
            while (earlier < list.count && list.items[earlier] != value)
                earlier++;
            if (earlier == list.count)
                APPEND(list.items, list.count, value);
            if (list.count > MAX_LIST_LENGTH)
                refuse_option(use, "the list is past the limit of %d values", MAX_LIST_LENGTH);
        }
    }
    if (list.count == 0)
        APPEND(list.items, list.count, fallback);
    return list;
}

double one_option(const options *all, option_id id, double fallback)
{
    const numbers list = list_option(all, id, fallback);
    if (list.count > 1)
        refuse_option(all->of[id], "%s takes one value here, not the list '%s'", all->command,
                      shown(all->of[id]->text));
    return list.items[0];
}

static void append_values(const given *use, const char *name, const char *word, numbers *values)
{
    even_range range = {.count = 1};
    const bool varies = use->id == OPT_VARY;
    if (!read_number(word, &range.first) && !(varies && read_range(word, &range)))
        refuse_option(use, "'%s' for %s is not a finite number%s", shown(word), shown(name),
                      varies ? ", nor A:B:N" : "");
    if (range.count + (double)values->count > MAX_SCENE_PARTICLES)
        refuse_option(use, "%s has more values than the limit of %d", shown(name), MAX_SCENE_PARTICLES);
    for (size_t i = 0; i < (size_t)range.count; i++)
        APPEND(values->items, values->count, range_value(range, i));
}

/* In --vary, a word without "=" adds to the list before it. */
static void read_use(const given *use, assignments *all)
{
    enum { MOST_ASSIGNMENTS = 256 };
    const words items = split(use->text, ',');
    numbers values = {0};
    for (size_t i = 0; i < items.count; i++) {
        const words sides = split(items.items[i], '=');
        if (sides.count == 2 && *sides.items[0]) {
            const assignment fresh = {.name = sides.items[0], .varies = use->id == OPT_VARY, .rank = !use->file};
            size_t count = all->count;
            APPEND(all->sources, count, use);
            APPEND(all->items, all->count, fresh);
            values = (numbers){0};
        } else if (sides.count > 1 || i == 0 || use->id == OPT_SET) {
            refuse_option(use, "'%s' is not NAME=VALUE%s", shown(items.items[i]),
                          i > 0 && sides.count == 1 ? "; a decimal has a point, and --vary takes a list" : "");
        }
        if (all->count > MOST_ASSIGNMENTS)
            refuse_option(use, "there are more settings than the limit of %d", MOST_ASSIGNMENTS);
        assignment *last = &all->items[all->count - 1];
        append_values(use, last->name, sides.items[sides.count - 1], &values);
        last->values = values.items;
        last->count = values.count;
    }
}

assignments read_assignments(const options *all)
{
    assignments found = {0};
    for (int on_command_line = 0; on_command_line < 2; on_command_line++)
        for (option_id id = OPT_SET; id <= OPT_VARY; id++)
            for (const given *use = all->of[id]; use; use = use->next)
                if ((use->file == NULL) == on_command_line)
                    read_use(use, &found);
    return found;
}

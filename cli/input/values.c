#include "cli/input/values.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>

#include "analysis/internal/simulation.h"
#include "bench/internal/machine.h"
#include "bench/internal/workload.h"
#include "cli/base/memory.h"
#include "cli/base/numbers.h"

void refuse_option(const given *use, const char *format, ...)
{
    char message[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (use->file)
        fail(EXIT_BAD_INPUT, "%s:%zu: %s: %s", use->file, use->line, join(split(use->name, '-'), "_"), message);
    fail(EXIT_BAD_INPUT, "--%s: %s", use->name, message);
}

static const char *shown(const char *word)
{
    return shortened(word, 60);
}

words choice_names(const choice *choices)
{
    words names = {0};
    for (; choices->name; choices++)
        APPEND(names.items, names.count, choices->name);
    return names;
}

const char *choice_name(const choice *choices, int value)
{
    while (choices->name && choices->value != value)
        choices++;
    return choices->name;
}

int read_choice(const given *use, const char *word, const choice *choices)
{
    for (const choice *each = choices; each->name; each++)
        if (strcasecmp(word, each->name) == 0)
            return each->value;
    const words names = choice_names(choices);
    refuse_option(use, "'%s' is not one of %s%s", shown(word), join(names, ", "), suggestion(word, names));
}

double read_positive(const given *use, const char *word)
{
    double value;
    if (!read_number(word, &value) || !(value > 0))
        refuse_option(use, "'%s' is not a number above zero%s", shown(word), formula_hint(word));
    return value;
}

double read_tolerance(const given *use, const char *word)
{
    const double value = read_positive(use, word);
    if (value >= 1)
        refuse_option(use, "'%s' allows an error as large as the state; a tolerance is small, such as 1e-6",
                      shown(word));
    return value;
}

double read_not_negative(const given *use, const char *word)
{
    double value;
    if (!read_number(word, &value) || !(value >= 0))
        refuse_option(use, "'%s' is not a number from zero up%s", shown(word), formula_hint(word));
    return value;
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

double read_steps(const given *use, const char *word)
{
    return read_whole(use, word, MAX_STEPS);
}

double read_interval(const given *use, const char *word)
{
    return read_whole(use, word, 1e18);
}

double read_particles(const given *use, const char *word)
{
    return read_whole(use, word, MAX_TIMED_PARTICLES);
}

double read_threads(const given *use, const char *word)
{
    if (strcasecmp(word, "all") == 0) {
        const machine here = describe_machine();
        return here.has_threads ? fmin(here.cores, SB_MAX_THREADS) : 1;
    }
    const double threads = read_whole(use, word, SB_MAX_THREADS);
    if (threads > 1 && !describe_machine().has_threads)
        refuse_option(use, "'%s' needs OpenMP, and this build has none", word);
    return threads;
}

double read_time(const given *use, const char *word)
{
    double seconds;
    if (!read_duration(word, &seconds) || !(seconds > 0))
        refuse_option(use, "'%s' is not a time above zero, such as 0.01, 1/60, 16ms or 60hz%s", shown(word),
                      formula_hint(word));
    return seconds;
}

double read_share(const given *use, const char *word)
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

medium read_medium(const given *use)
{
    static const char *const endings[] = {[MEDIUM_PNG] = ".png", [MEDIUM_SVG] = ".svg", [MEDIUM_PDF] = ".pdf"};
    const char *ending = strrchr(use->text, '.');
    for (medium on = MEDIUM_PNG; ending && on <= MEDIUM_PDF; on++)
        if (strcasecmp(ending, endings[on]) == 0)
            return on;
    if (strcmp(use->text, "-") != 0)
        refuse_option(use, "'%s' must end in .png, .svg or .pdf, or be - for the terminal", use->text);
    return MEDIUM_TERMINAL;
}

static void append_values(const given *use, const char *name, const char *word, bool varies, numbers *values)
{
    even_range range = {.count = 1};
    if (!read_number(word, &range.first) && !(varies && read_range(word, &range)))
        refuse_option(use, "'%s' for %s is not a finite number%s%s", shown(word), shown(name),
                      varies ? ", nor A:B:N" : "", strchr(word, ':') ? "" : formula_hint(word));
    if (range.count + (double)values->count > MAX_SCENE_PARTICLES)
        refuse_option(use, "%s has more values than the limit of %d", shown(name), MAX_SCENE_PARTICLES);
    for (size_t i = 0; i < (size_t)range.count; i++)
        APPEND(values->items, values->count, range_value(range, i));
}

const char *find_equals(const char *text)
{
    const char *equals = strchr(text, '=');
    while (equals && equals > text && strchr("<>", equals[-1]))
        equals = strchr(equals + 1, '=');
    return equals;
}

/* Starts a new assignment, and returns the text of its first value. NULL if the item is not NAME=VALUE. */
static const char *begin_assignment(const given *use, const char *item, bool varies, assignment_list *all)
{
    const char *equals = find_equals(item);
    if (!equals || equals == item || find_equals(equals + 1))
        return NULL;
    const assignment fresh = {.name = split(item, '=').items[0], .varies = varies, .rank = !use->file};
    const char *value = equals + 1 + strspn(equals + 1, " \t");
    const char *formula = use->file && !varies && !read_plain_number(value, &(double){0}) ? value : NULL;
    size_t counts[] = {all->count, all->count};
    APPEND(all->sources, counts[0], use);
    APPEND(all->formulas, counts[1], formula);
    APPEND(all->items, all->count, fresh);
    return value;
}

void read_assignments(const given *use, bool varies, assignment_list *all)
{
    const size_t most = varies ? MAX_VARIED : MAX_ASSIGNMENTS;
    const words items = split_list(use->text);
    numbers values = {0};
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        const char *first_value = begin_assignment(use, item, varies, all);
        if (first_value)
            values = (numbers){0};
        else if (find_equals(item) || i == 0 || !varies)
            refuse_option(use, "'%s' is not NAME=VALUE%s", shown(item),
                          i > 0 && !find_equals(item) ? "; a decimal has a point, and --vary takes a list" : "");
        if (all->count > most) /* at once, since each may be a long range */
            refuse_option(use, "there are more settings than the limit of %zu", most);
        assignment *last = &all->items[all->count - 1];
        if (!all->formulas[all->count - 1])
            append_values(use, last->name, first_value ? first_value : item, varies, &values);
        last->values = values.items;
        last->count = values.count;
    }
}

#include "cli/input/set_formulas.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "cli/base/memory.h"
#include "integrators/internal/constants.h"

typedef struct formula_line {
    const assignment_list *settings;
    size_t index;
    bool keeps_case;

    named_constant *names; /* that it uses */
    size_t name_count;
    const assignment *list; /* one of them that varies, or NULL */
} formula_line;

/* The last setting of that name, which is the one that takes effect. */
static const assignment *in_effect(const assignment_list *settings, const char *name)
{
    const assignment *last = &settings->items[settings->count - 1];
    while (strcmp(last->name, name) != 0)
        last--;
    return last;
}

/* The place of the file's line for the name, or -1. */
static long line_named(const formula_line *line, const char *name)
{
    const assignment_list *all = line->settings;
    for (size_t i = 0; i < all->count && all->sources[i]->file; i++)
        if ((line->keeps_case ? strcmp : strcasecmp)(all->items[i].name, name) == 0)
            return (long)i;
    return -1;
}

static void use_name(formula_line *line, const char *name)
{
    const assignment_list *all = line->settings;
    const long place = line_named(line, name);
    if (place < 0 || ((size_t)place >= line->index && !all->items[place].varies))
        return;
    for (size_t i = 0; i < line->name_count; i++)
        if (strcmp(line->names[i].name, name) == 0)
            return;
    const assignment *source = in_effect(all, all->items[place].name);
    if (source->varies && line->list && line->list->count != source->count)
        refuse_option(all->sources[line->index],
                      "'%.60s' has %zu values and '%.60s' has %zu, but varied lists pair by position", line->list->name,
                      line->list->count, source->name, source->count);
    line->list = source->varies ? source : line->list;
    APPEND(line->names, line->name_count, ((named_constant){name, source->values, source->varies}));
}

/* Only the names that the formula uses can make it vary. A word before a bracket is a function. */
static void find_names(formula_line *line, const char *text)
{
    while (*text) {
        size_t length = 0;
        while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.'", text[length])))
            length++;
        if (length > 0 && text[length + strspn(text + length, " \t")] != '(')
            use_name(line, copy_text(text, length));
        text += length > 0 ? length : 1;
    }
}

static _Noreturn void refuse_mistake(const formula_line *line, const char *text, const sb_formula_error *error)
{
    const assignment_list *all = line->settings;
    const char *word = copy_text(text + error->offset, error->length);
    const char *hint = "";
    if (strstr(error->message, "unknown name")) {
        words above = {0};
        for (size_t i = 0; i < line->index; i++)
            APPEND(above.items, above.count, all->items[i].name);
        hint = line_named(line, word) < 0 ? suggestion(word, above) : "";
        hint = *hint ? hint : "; a formula may use the lines above it";
    }
    refuse_option(all->sources[line->index], "'%s' for %s is no number or formula: %s%s%s", shortened(text, 60),
                  shortened(all->items[line->index].name, 60), error->message,
                  *word ? text_of(" '%s'", shortened(word, 60)) : "", hint);
}

static void compute_line(formula_line *line, assignment *setting)
{
    const char *typed = line->settings->formulas[line->index];
    const char *text = line->keeps_case ? typed : lowered(typed);
    if (strlen(text) <= SB_MAX_FORMULA_LENGTH)
        find_names(line, text);
    const size_t count = line->list ? line->list->count : 1;
    double *values = keep(count, sizeof *values);
    sb_formula_error error;
    const sb_status status = sb_compute_constants(text, line->names, line->name_count, values, count, &error);
    if (status == SB_INVALID)
        refuse_mistake(line, text, &error);
    require(status);

    for (size_t i = 0; i < count && in_effect(line->settings, setting->name) == setting; i++)
        if (!isfinite(values[i]))
            refuse_option(line->settings->sources[line->index], "'%s' for %s is not a finite number%s",
                          shortened(typed, 60), shortened(setting->name, 60),
                          line->list ? text_of(" where %.60s is %g", line->list->name, line->list->values[i]) : "");
    setting->values = values;
    setting->count = count;
    setting->varies = line->list != NULL;
}

words compute_settings(assignment_list *settings, bool keeps_case)
{
    words used = {0};
    size_t lists = 0;
    for (size_t i = 0; i < settings->count; i++) {
        if (!settings->formulas[i])
            continue;
        formula_line line = {.settings = settings, .index = i, .keeps_case = keeps_case};
        compute_line(&line, &settings->items[i]);
        if ((lists += settings->items[i].varies) > MAX_VARIED)
            refuse_option(settings->sources[i], "more formulas vary than the limit of %d", MAX_VARIED);
        for (size_t k = 0; k < line.name_count; k++)
            APPEND(used.items, used.count, line.names[k].name);
    }
    return used;
}

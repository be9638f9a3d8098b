#include "cli/input/arguments.h"

#include <string.h>
#include <strings.h>

#include "cli/base/memory.h"

void add_given(options *all, const option *row, given use)
{
    given **place = use_of(all, row);
    while (*place && row->flags & OPTION_REPEATS)
        place = &(*place)->next;
    *place = keep(1, sizeof use);
    **place = use;
    (*place)->name = row->name;
}

void refuse_list(const options *all, const given *use, size_t count)
{
    if (count > 1)
        refuse_option(use, "%s takes one value here, not the list '%s'", all->command, shortened(use->text, 60));
}

static numbers read_list(const options *all, const option *row, const given *first)
{
    while (row->flags & OPTION_AUTO && first && strcasecmp(first->text, "auto") == 0)
        first = first->next;
    numbers list = {0};
    for (const given *use = first; use; use = use->next) {
        const words items = split_list(use->text);
        for (const char **word = items.items; word < items.items + items.count; word++) {
            const double value = row->choices ? read_choice(use, *word, row->choices) : row->read(use, *word);
            size_t earlier = 0;
            while (earlier < list.count && list.items[earlier] != value)
                earlier++;
            if (earlier == list.count)
                APPEND(list.items, list.count, value);
            if (list.count > MAX_LIST_LENGTH)
                refuse_option(use, "the list is past the limit of %d values", MAX_LIST_LENGTH);
        }
    }
    if (first && !(row->lists_in & all->command_bit))
        refuse_list(all, first, list.count);
    return list;
}

static void store_choices(numbers values, choice_list *list)
{
    list->items = keep(values.count, sizeof *list->items);
    for (list->count = 0; list->count < values.count; list->count++)
        list->items[list->count] = (int)values.items[list->count];
}

void read_option(options *all, const option *row)
{
    void *field = use_of(all, row);
    const given fallback = {row->name, row->fallback};
    const given *use = *use_of(all, row) ? *use_of(all, row) : &fallback;
    if (!use->text)
        return;
    switch (row->type) {
    case TYPE_SWITCH: break;
    case TYPE_TEXT: ((text_option *)field)->text = use->text; break;
    case TYPE_NUMBER: ((number_option *)field)->value = row->read(use, use->text); break;
    case TYPE_NUMBERS: ((number_list *)field)->values = read_list(all, row, use); break;
    case TYPE_CHOICE: ((choice_option *)field)->value = read_choice(use, use->text, row->choices); break;
    case TYPE_CHOICES: store_choices(read_list(all, row, use), field); break;
    case TYPE_PLOT: *(plot_option *)field = (plot_option){*use_of(all, row), use->text, read_medium(use)}; break;
    case TYPE_ASSIGNMENTS:
        for (; use; use = use->next)
            read_assignments(use, row->flags & OPTION_VARIES, field);
        break;
    }
}

static const option *find_option(const options *all, const char *word)
{
    const option *found = strncmp(word, "--", 2) == 0 ? option_named(word + 2) : NULL;
    if (found && !(found->commands & all->command_bit))
        fail(EXIT_BAD_INPUT, "%s is not an option of %s; see 'stepbench %s --help'", word, all->command, all->command);
    if (found)
        return found;
    words choices = {0};
    for (const option *row = option_table; row->name; row++)
        if (row->commands & all->command_bit)
            APPEND(choices.items, choices.count, text_of("--%s", row->name));
    const char *hint = suggestion(word, choices);
    fail(EXIT_BAD_INPUT, "unknown option '%s'%s", shortened(word, 60),
         *hint ? hint : text_of("; see 'stepbench %s --help'", all->command));
}

void read_arguments(options *all, int count, char **arguments)
{
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = arguments[i];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            APPEND(all->arguments.items, all->arguments.count, word);
            continue;
        }
        options_ended = strcmp(word, "--") == 0;
        if (options_ended)
            continue;
        const size_t length = strcspn(word, "=");
        const option *row = find_option(all, copy_text(word, length));
        given use = {.name = row->name, .text = word[length] ? word + length + 1 : NULL};
        const char *value = value_usage(row);
        if (!value && use.text)
            refuse_option(&use, "it takes no value, but has '%s'", shortened(use.text, 60));
        if (value && !use.text && i + 1 == count)
            refuse_option(&use, "it needs a value: %s", value);
        if (!use.text)
            use.text = value ? arguments[++i] : "";
        if (use_of(all, row) == &all->exec.use && all->exec.use)
            note("warning: only the last --exec is run, so '%s' is left out; give each program a command of its own",
                 shortened(all->exec.use->text, 60));
        add_given(all, row, use);
    }
    for (const option *row = option_table; row->name; row++)
        read_option(all, row);
}

const char *retyped(const given *use)
{
    buffer line;
    FILE *out = open_buffer(&line);
    for (; use && !use->file; use = use->next)
        fprintf(out, " --%s %s", use->name, shell_quoted(use->text));
    close_buffer(out);
    return line.data;
}

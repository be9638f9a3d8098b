/* Not inih: it cuts lines at a length that is fixed when it is built, and takes an indented key for a continuation. */
#include "cli/input/scenario.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/base/files.h"
#include "cli/input/arguments.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/names.h"

typedef enum section {
    SECTION_SCENARIO,
    SECTION_SET,
    SECTION_VARY,
    SECTION_MODEL, /* these last three go to the reader of models */
    SECTION_INVARIANTS,
    SECTION_EXACT,
    NO_SECTION
} section;
static const char *SECTION_NAMES[] = {"scenario", "set", "vary", "model", "invariants", "exact"};

typedef struct claimed_key {
    const char *name, *typed;
    bool is_option;
    size_t line;
} claimed_key;

typedef struct reader {
    const char *path;
    size_t line;
    section in;
    options *found;
    claimed_key *keys;
    size_t key_count;
    size_t opened_at[NO_SECTION]; /* the line of each section's heading, or 0 */
} reader;

static _Noreturn void refuse_line(const reader *from, const char *message)
{
    fail(EXIT_BAD_INPUT, "%s:%zu: %s", from->path, from->line, message);
}

static char *trimmed(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

static char *unquoted(char *text)
{
    const size_t length = strlen(text);
    if (length < 2 || (text[0] != '"' && text[0] != '\'') || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static void enter_section(reader *from, char *line)
{
    if (line[strlen(line) - 1] != ']')
        refuse_line(from, text_of("'%s' lacks its closing ]", shortened(line, 60)));
    line[strlen(line) - 1] = '\0';
    const char *name = trimmed(line + 1);
    for (from->in = SECTION_SCENARIO; from->in < NO_SECTION; from->in++)
        if (strcasecmp(name, SECTION_NAMES[from->in]) == 0)
            return;
    const char *hint = suggestion(name, (words){SECTION_NAMES, COUNT_OF(SECTION_NAMES)});
    refuse_line(from,
                text_of("unknown section [%s]%s", shortened(name, 60),
                        *hint ? hint : "; there are [scenario], [set], [vary], [model], [invariants] and [exact]"));
}

static void claim_key(reader *from, const char *name)
{
    if (from->key_count == MAX_ASSIGNMENTS)
        refuse_line(from, text_of("there are more keys than the limit of %d", MAX_ASSIGNMENTS));
    APPEND(from->keys, from->key_count, ((claimed_key){name, name, from->in == SECTION_SCENARIO, from->line}));
}

static int compare_keys(const void *one, const void *other)
{
    const claimed_key *a = one, *b = other;
    const int by_name = a->is_option != b->is_option ? a->is_option - b->is_option : strcmp(a->name, b->name);
    return by_name ? by_name : (a->line > b->line) - (a->line < b->line);
}

/* Letter case tells names apart only in a model, and only the end of the file shows whether it is one. */
static void refuse_repeats(reader *from)
{
    for (size_t i = 0; i < from->key_count; i++)
        if (from->keys[i].is_option || !from->opened_at[SECTION_MODEL])
            from->keys[i].name = lowered(from->keys[i].name);
    if (from->key_count > 1)
        qsort(from->keys, from->key_count, sizeof *from->keys, compare_keys);
    for (size_t i = 1; i < from->key_count; i++) {
        const claimed_key *key = &from->keys[i];
        from->line = key->line;
        if (key->is_option == key[-1].is_option && strcmp(key->name, key[-1].name) == 0)
            refuse_line(from, text_of("'%s' is repeated; remove it here, or on line %zu", shortened(key->typed, 60),
                                      key[-1].line));
    }
}

/* Word processors and web pages have signs of their own for primes and for minus. */
static void replace_typography(char *line)
{
    static const char *const signs[][2] = {
        {"\u2019", "'"}, {"\u2032", "'"}, {"\u2033", "''"}, {"\u2212", "-"}, {"\u2013", "-"}};
    char *to = line;
    while (*line) {
        size_t i = 0;
        while (i < COUNT_OF(signs) && strncmp(line, signs[i][0], strlen(signs[i][0])) != 0)
            i++;
        if (i == COUNT_OF(signs)) {
            *to++ = *line++;
            continue;
        }
        to = mempcpy(to, signs[i][1], strlen(signs[i][1]));
        line += strlen(signs[i][0]);
    }
    *to = '\0';
}

static void require_one_system(reader *from)
{
    const given *named = from->found->problem.use;
    const bool is_model = from->opened_at[SECTION_MODEL] > 0;
    if (named && is_model)
        refuse_option(named, "a file with a [model] names no problem; remove this line, or the model");
    for (section part = SECTION_INVARIANTS; part <= SECTION_EXACT && !is_model; part++)
        if ((from->line = from->opened_at[part]))
            refuse_line(from, text_of("[%s] belongs to a [model], and there is none", SECTION_NAMES[part]));
    if (!named && !is_model)
        fail(EXIT_BAD_INPUT,
             "%s: it names no problem; add a line such as 'problem = drag' under [scenario], or write a [model]",
             from->path);
}

static const option *find_key(const reader *from, const char *key)
{
    words choices = {0};
    for (const option *row = option_table; row->name; row++) {
        const char *name = join(split(row->name, '-'), "_");
        const bool local = row->flags & OPTION_COMMAND_LINE_ONLY;
        if (strcasecmp(name, key) == 0 && local)
            refuse_line(
                from, text_of("'%s' is for the command line only: a scenario never starts code or writes files", name));
        if (strcasecmp(name, key) == 0 && row->flags & OPTION_SECTION)
            refuse_line(from, text_of("'%s' is a section: write [%s], and its keys below it", name, name));
        if (strcasecmp(name, key) == 0)
            return row;
        if (!local)
            APPEND(choices.items, choices.count, name);
    }
    const char *hint = suggestion(key, choices);
    refuse_line(from, text_of("unknown key '%s'%s", shortened(key, 60), *hint ? hint : "; parameters go under [set]"));
}

static void read_pair(reader *from, char *line)
{
    char *equals = strchr(line, '=');
    if (!equals || equals == line)
        refuse_line(from, text_of("'%s' is not KEY = VALUE", shortened(line, 60)));
    *equals = '\0';
    char *key = trimmed(line);
    const char *value = unquoted(trimmed(equals + 1));
    if (from->in == NO_SECTION)
        refuse_line(from, text_of("'%s' comes before any section; put [scenario] above it", shortened(key, 60)));
    for (char *dash; from->in == SECTION_SCENARIO && (dash = strchr(key, '-'));)
        *dash = '_';
    claim_key(from, key);

    const option *row = from->in == SECTION_SCENARIO ? find_key(from, key) : option_named(SECTION_NAMES[from->in]);
    given use = {.name = row->name, .text = value, .file = from->path, .line = from->line};
    if (from->in != SECTION_SCENARIO) {
        if (find_equals(value) || strchr(key, ','))
            refuse_line(from, "give each key a line of its own");
        use.text = text_of("%s=%s", key, value);
    }
    if (row->type == TYPE_SWITCH) {
        for (char *c = equals + 1; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        if (list_has_word("false no off 0", value))
            return;
        if (!list_has_word("true yes on 1", value))
            refuse_option(&use, "'%s' is neither true nor false", shortened(value, 60));
    }
    add_given(from->found, row, use);
}

/* A key that does not take effect is not read, and so cannot be refused. */
static options overlay(options *file, const options *command_line)
{
    options all = *command_line;
    all.scenario = file;
    for (const option *row = option_table; row->name; row++) {
        const bool overridden =
            *use_of(command_line, row) || (row->rival && *use_of(command_line, option_named(row->rival)));
        if (row->flags & OPTION_SECTION) {
            read_option(file, row);
        } else if (*use_of(file, row) && row->commands & all.command_bit && !overridden) {
            *use_of(&all, row) = *use_of(file, row);
            read_option(&all, row);
        }
    }
    return all;
}

options read_scenario(const char *path, buffer content, const options *command_line)
{
    reader from = {.path = path, .in = NO_SECTION, .found = keep(1, sizeof(options))};
    words for_model = {0}; /* one for each line of the file, so that the model's messages give the right numbers */
    for (char *next = decoded_text(path, content, "scenario"); *next;) {
        char *line = next;
        const size_t length = strcspn(line, "\r\n");
        next += length + (strncmp(line + length, "\r\n", 2) == 0 ? 2 : line[length] != '\0');
        line[length] = '\0';
        /* A mark that directly follows a value may be a mistyped list, so it starts no comment. */
        for (char *mark = line; (mark = strpbrk(mark, "#;")); mark += *mark != '\0')
            if (mark == line || strchr(" \t]", mark[-1]))
                *mark = '\0';
        line = trimmed(line);
        from.line++;
        replace_typography(line);
        const char *model_line = "";
        if (*line == '[') {
            enter_section(&from, line);
            from.opened_at[from.in] = from.line;
            model_line = text_of("[%s]", SECTION_NAMES[from.in]);
        } else if (from.in >= SECTION_MODEL && from.in < NO_SECTION) {
            model_line = line;
        } else if (*line) {
            read_pair(&from, line);
        }
        APPEND(for_model.items, for_model.count, model_line);
    }
    refuse_repeats(&from);
    require_one_system(&from);
    from.found->path = path;
    from.found->model_text = from.opened_at[SECTION_MODEL] ? join(for_model, "\n") : NULL;
    return overlay(from.found, command_line);
}

bool is_scenario_file(const char *path)
{
    buffer content;
    if (read_file(path, MAX_SCENARIO_BYTES, &content) != 0)
        return false;
    const words lines = split(decoded_text(path, content, "scenario or method"), '\n');
    for (size_t i = 0; i < lines.count; i++)
        if (strncasecmp(lines.items[i], "[scenario]", 10) == 0 || strncasecmp(lines.items[i], "[model]", 7) == 0)
            return true;
    return false;
}

/* Finds the header, its units and the first row among the titles and comments of a file. */
#include "analysis/log/log_table.h"

/* The likelier a character is to stand inside a cell, the later it is tried. */
static const char header_separators[] = {'\t', ';', '|', ',', BY_WIDE_GAPS, ' ', 0};
static const char row_separators[] = {'\t', ';', '|', ',', ' ', BY_WIDE_GAPS, BY_PUNCTUATION, 0};

/* Export details may hold a line or two of bare numbers. More are a table. */
enum { MOST_NUMERIC_TITLES = 2 };

/* A header that is no comment scores this. One in a comment scores less than 1. */
static const double FULL_SCORE = 2;

/* The start of an earlier line, kept for a message. */
typedef struct saved_line {
    size_t number; /* 0 if there is none */
    span text;
    char storage[1000];
} saved_line;

typedef struct search {
    table *table;
    bool named_by_caller;
    char declared_separator; /* by a `sep=;` line, or 0 */
    double header_score;     /* of the best header so far */
    int numeric_lines;
    saved_line first, previous;
    /* A line that is not a row, but may be a damaged one. It is refused unless a later header shows it to be a title.
     */
    saved_line stray;
} search;

static void save_line(saved_line *saved, size_t line_number, span text)
{
    const size_t length = span_length(text) < sizeof saved->storage ? span_length(text) : sizeof saved->storage;
    memcpy(saved->storage, text.begin, length);
    saved->number = line_number;
    saved->text = (span){saved->storage, saved->storage + length};
}

static bool has_pair(span line, const char pair[2])
{
    for (const char *at = line.begin; at + 1 < line.end; at++)
        if (at[0] == pair[0] && at[1] == pair[1])
            return true;
    return false;
}

/* Quotes before a comma or semicolon show that blanks do not separate the names. */
static bool may_separate_names(span line, char separator)
{
    if (separator == ' ' || separator == BY_WIDE_GAPS)
        return !has_pair(line, "\",") && !has_pair(line, "\";");
    /* Two tabs in a row only align the names, and BY_WIDE_GAPS reads those. */
    return span_has(line, separator) && !(separator == '\t' && has_pair(trimmed(line), "\t\t"));
}

static int count_numbers(const cells *row)
{
    int count = 0;
    for (int i = 0; i < row->used; i++)
        count += sb_log_number(row->cell[i]).kind == NUMBER_FINITE;
    return count;
}

/* Takes the line as the header, split in the way that gives the most known names. Prose in a comment can mention t and
 * x too, so a comment is scored by the share of its words that are names, and the best one wins. */
static bool try_header(search *s, span line, bool comment)
{
    table *t = s->table;
    int most_roles = 0;
    double score = 0;
    char best = 0;
    for (const char *separator = header_separators; *separator; separator++) {
        if (!may_separate_names(line, *separator))
            continue;
        sb_log_split_names(line, *separator, &t->row);
        if (t->row.count > LOG_MAX_CELLS && !comment && sb_log_count_roles(t, t->row.cell, t->row.used))
            return sb_log_refuse(&t->in, t->in.number, "more columns than the limit of %d", LOG_MAX_CELLS);
        const int roles =
            2 * count_numbers(&t->row) < t->row.used ? sb_log_count_roles(t, t->row.cell, t->row.used) : 0;
        if (roles > most_roles) {
            most_roles = roles;
            score = comment ? (double)roles / (t->row.used + 1) : FULL_SCORE;
            best = *separator;
        }
    }
    if (!best || score < s->header_score)
        return false;
    sb_log_set_header(t, line, best, t->in.number);
    s->header_score = score;
    s->stray.number = 0;
    return true;
}

/* A row such as `t=0.02 x=0.4` is its own header. */
static bool try_keyed_row(search *s, span line)
{
    table *t = s->table;
    sb_log_split(line, BY_KEYS, &t->row);
    if (s->header_score == FULL_SCORE || !count_numbers(&t->row))
        return false;
    if (s->named_by_caller) {
        if (t->row.count != t->header.width || count_numbers(&t->row) < 2 ||
            !sb_log_count_roles(t, t->row.key, t->row.count))
            return false;
    } else {
        if (!sb_log_count_roles(t, t->row.key, t->row.count))
            return false;
        sb_log_set_header(t, line, BY_KEYS, t->in.number);
        sb_log_split(line, BY_KEYS, &t->row);
    }
    t->separator = BY_KEYS;
    return true;
}

/* A title can have keys too. But a line that starts with the same key as the first row is a damaged row. */
static bool starts_with_same_key(const table *t, span row, span other)
{
    const size_t lead = (size_t)(t->row.key[0].end - row.begin) + 1;
    return !span_is_empty(t->row.cell[0]) && lead <= span_length(other) && !memcmp(row.begin, other.begin, lead);
}

/* `0 (1, 2)` is three cells under `t x y`, where each component has a name, but two cells under `t pos`. */
static bool may_ignore_brackets(const header *h, span line)
{
    for (int i = 0; i < h->width; i++)
        if (h->name[i].quantity != QUANTITY_TIME && is_state(&h->name[i]) && lacks_axis(&h->name[i]))
            return false;
    return span_has(line, '(') || span_has(line, '[') || span_has(line, '<');
}

bool sb_log_fits_unnamed_columns(const table *t)
{
    return t->separator == t->header.separator && t->row.count <= t->header.width + t->header.unnamed;
}

static bool fits_as(table *t, span line, char separator)
{
    if (separator == BY_PUNCTUATION && !may_ignore_brackets(&t->header, line))
        return false;
    sb_log_split(line, separator, &t->row);
    t->separator = separator;
    t->indexed = false;
    if ((t->row.used <= t->header.width || sb_log_fits_unnamed_columns(t)) && t->row.count >= t->header.width)
        return true;
    /* pandas and R leave the index without a name. Between commas it could be half of a number, unless quoted. */
    t->indexed = t->header.line && t->row.used == t->header.width + 1 && (separator != ',' || *line.begin == '"') &&
                 sb_log_is_among(t->row.cell[0], "0 1 ");
    return t->indexed;
}

/* Looks for a separator that gives the line the header's width. It need not be the header's own: NumPy writes
 * `# t,x` above rows that it separates with spaces. */
static bool fits(search *s, span line)
{
    table *t = s->table;
    if (s->declared_separator)
        return fits_as(t, line, s->declared_separator);
    const char own = t->header.separator;
    if (t->header.line && own != BY_WIDE_GAPS && own != ' ' && fits_as(t, line, own))
        return true;
    /* `0 0,5` has a decimal comma, so blanks are tried before commas. In `0, 5` the comma separates. */
    const bool blanks_first = !has_pair(line, ", ") && !has_pair(line, ",\t");
    for (const char *separator = row_separators; *separator; separator++)
        if ((*separator == ',' && blanks_first && fits_as(t, line, ' ')) || fits_as(t, line, *separator))
            return true;
    return false;
}

/* When the caller names the columns, a line of text with their width may be the file's own header. */
static void try_replaced_header(table *t, span line)
{
    for (const char *separator = header_separators; *separator; separator++) {
        sb_log_split_names(line, *separator, &t->row);
        if (t->row.used <= t->header.width && t->row.count >= t->header.width) {
            sb_log_take_replaced_units(t);
            return;
        }
    }
}

typedef enum content { CONTENT_TEXT, CONTENT_PADDING, CONTENT_DATA } content;

/* A row need not be all numbers, so that damage in the first one is reported. */
static content content_of_row(const table *t)
{
    int numbers = 0, texts = 0;
    for (int i = 0; i < t->header.width; i++) {
        if (!is_state(&t->header.name[i]))
            continue;
        span parts[4];
        sb_log_split_tuple(t->row.cell[i + t->indexed], parts);
        const number n = sb_log_number(parts[0]);
        numbers += n.kind == NUMBER_FINITE || n.kind == NUMBER_INFINITE;
        texts += n.kind == NUMBER_NONE;
    }
    return texts > numbers ? CONTENT_TEXT : numbers ? CONTENT_DATA : CONTENT_PADDING;
}

/* Returns 0 for a line that is mostly text. */
static int count_numbers_if_mostly_numeric(table *t, span line)
{
    sb_log_split(line, BY_PUNCTUATION, &t->row);
    if (span_has(line, '|'))
        sb_log_split(line, '|', &t->row);
    const int numbers = count_numbers(&t->row);
    return 2 * numbers > t->row.used ? numbers : 0;
}

/* Excel names the separator in a line such as `sep=;`. */
static bool try_separator_line(search *s, span line)
{
    line.begin += span_length(line) > 5 && *line.begin == '"';
    if (span_length(line) < 5 || !sb_log_is_among((span){line.begin, line.begin + 4}, "sep= "))
        return false;
    if (!is_letter(line.begin[4]) && line.begin[4] != BY_KEYS && line.begin[4] != '\\')
        s->declared_separator = line.begin[4];
    return true;
}

/* Finds out what one line above the data is. Returns true if it is the first row. */
static bool examine_line(search *s, span line)
{
    table *t = s->table;
    const bool comment = sb_log_strip_comment(&line);
    if (sb_log_is_filler(line) || try_separator_line(s, line))
        return false;
    if (!comment && try_keyed_row(s, line)) {
        s->stray.number = 0;
        if (s->previous.number && starts_with_same_key(t, line, s->previous.text))
            save_line(&s->stray, s->previous.number, s->previous.text);
        return true;
    }
    if (t->header.width && fits(s, line)) {
        const content found = content_of_row(t);
        if (found == CONTENT_DATA && !comment)
            return true;
        if (found != CONTENT_TEXT || sb_log_try_unit_row(t, comment || s->named_by_caller))
            return false;
    }
    if (s->named_by_caller && !comment && !count_numbers_if_mostly_numeric(t, line))
        s->stray.number = 0;
    if (s->named_by_caller)
        try_replaced_header(t, line);
    else if (try_header(s, line, comment))
        return false;
    if (comment)
        return false;
    save_line(&s->previous, t->in.number, line);
    const int numbers = count_numbers_if_mostly_numeric(t, line);
    s->numeric_lines += numbers > 1;
    if (!s->stray.number && (numbers > 0 || t->header.line))
        save_line(&s->stray, t->in.number, line);
    return false;
}

bool sb_log_refuse_width(table *t, size_t line, span text)
{
    const int width = t->header.width + t->indexed;
    const bool commas =
        span_has(text, ',') && !span_has(text, '.') && (t->separator == ',' || t->separator == BY_PUNCTUATION);
    if (t->row.count > LOG_MAX_CELLS)
        return sb_log_refuse(&t->in, line, "more columns than the limit of %d", LOG_MAX_CELLS);
    const char *detail = t->row.count < width ? ": it is too short"
                         : commas
                             ? ": it is too long. Between commas, decimal commas are ambiguous: save the file with "
                               "semicolons, or with decimal points"
                         : t->row.used > width ? ": it is too long. Give every column a name"
                                               : "";
    if (t->header.line)
        return sb_log_refuse(&t->in, line, "%s is not a row of the %d columns that the header names%s",
                             sb_log_excerpt(text).text, width, detail);
    t->in.error->detail = detail;
    return sb_log_refuse_for(&t->in, LOG_COLUMNS_DO_NOT_FIT, line, "%s is not a row of the %d columns",
                             sb_log_excerpt(text).text, width);
}

static bool refuse_stray_line(search *s)
{
    table *t = s->table;
    if (!t->header.width)
        return sb_log_refuse_for(&t->in, LOG_NO_HEADER, s->stray.number, "no header names %s above %s",
                                 t->of_frames ? "a frame time" : "a time and a position",
                                 sb_log_excerpt(s->stray.text).text);
    const char *likeliest = row_separators;
    while (*likeliest != ' ' && !span_has(s->stray.text, *likeliest))
        likeliest++;
    fits_as(t, s->stray.text, t->header.separator == BY_KEYS ? BY_KEYS : *likeliest);
    t->indexed = false;
    if (span_length(s->stray.text) == sizeof s->stray.storage) /* only its start was kept, so its length is unknown */
        t->row.count = t->header.width;
    return sb_log_refuse_width(t, s->stray.number, s->stray.text);
}

static bool search_lines(table *t, const char *columns)
{
    search s = {.table = t, .named_by_caller = columns};
    if (columns && !sb_log_set_callers_header(t, columns))
        return false;
    while (s.numeric_lines <= MOST_NUMERIC_TITLES && sb_log_next_line(&t->in)) {
        if (!s.first.number && !span_is_empty(trimmed(t->in.line)))
            save_line(&s.first, t->in.number, t->in.line);
        if (examine_line(&s, t->in.line))
            return s.stray.number ? refuse_stray_line(&s) : true;
    }
    if (s.stray.number)
        return refuse_stray_line(&s);
    if (t->header.line)
        return sb_log_refuse(&t->in, t->header.line, "the header has no rows of data below it");
    if (s.first.number)
        return sb_log_refuse(&t->in, s.first.number, "found no table of %s; the text starts with %s",
                             t->of_frames ? "frame times" : "times and positions", sb_log_excerpt(s.first.text).text);
    return sb_log_refuse(&t->in, 0, "the input is empty");
}

void sb_log_restart_search(table *t)
{
    sb_log_rewind(&t->in);
    t->header.width = 0;
    t->header.line = 0;
    t->header.separator = t->separator = 0;
    t->indexed = false;
}

/* Angles count only in a second search, since a title such as `angle=45, time=4` would pass for a row. */
bool sb_log_find_table(table *t, const char *columns)
{
    if (search_lines(t, columns))
        return true;
    if (t->in.status != SB_INVALID || t->of_frames)
        return false;
    sb_log_restart_search(t);
    t->angles_count = true;
    return search_lines(t, columns);
}

bool sb_log_next_row(table *t)
{
    while (sb_log_next_line(&t->in)) {
        span line = t->in.line;
        if (!sb_log_is_filler(line) && !sb_log_strip_comment(&line)) {
            sb_log_split(line, t->separator, &t->row);
            return true;
        }
    }
    return false;
}

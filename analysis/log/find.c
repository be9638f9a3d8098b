/* Finds the header, its units and the first row among the titles and comments of a file. */
#include "analysis/log/table.h"

/* The likelier a character is to stand inside a cell, the later it is tried. */
static const char header_separators[] = {'\t', ';', '|', ',', BY_WIDE_GAPS, ' ', 0};
static const char row_separators[] = {'\t', ';', '|', ',', ' ', BY_WIDE_GAPS, BY_PUNCTUATION, 0};

/* Export details may hold a line or two of bare numbers. More are a table. */
enum { MOST_NUMERIC_TITLES = 2 };

/* The start of an earlier line. */
typedef struct memory {
    size_t number; /* 0 if there is none */
    span text;
    char storage[1000];
} memory;

typedef struct search {
    table *table;
    bool named_by_caller;
    char declared_separator;
    double header_merit;
    int numeric_lines;
    memory first, previous;
    memory stray; /* may be a damaged row: only a later header makes it a title */
} search;

static span keep(char *storage, size_t size, span s)
{
    const size_t length = span_length(s) < size ? span_length(s) : size;
    memcpy(storage, s.begin, length);
    return (span){storage, storage + length};
}

static void remember(memory *m, size_t line_number, span text)
{
    m->number = line_number;
    m->text = keep(m->storage, sizeof m->storage, text);
}

static bool has_pair(span line, const char pair[2])
{
    for (const char *at = line.begin; at + 1 < line.end; at++)
        if (at[0] == pair[0] && at[1] == pair[1])
            return true;
    return false;
}

static bool may_separate_names(span line, char separator)
{
    if (separator == ' ' || separator == BY_WIDE_GAPS)
        return !has_pair(line, "\",") && !has_pair(line, "\";");
    /* Tabs that only align the names are a gap. */
    return span_has(line, separator) && !(separator == '\t' && has_pair(trimmed(line), "\t\t"));
}

/* Between blanks, `Time (s)` is one name. */
static void split_names(span line, char separator, cells *names)
{
    sb_log_split(line, separator, names);
    if (separator != ' ' || names->count > LOG_MAX_CELLS)
        return;
    int count = 0;
    for (int i = 0; i < names->used; i++) {
        const span name = names->cell[i];
        if (count > 0 && !span_is_empty(name) && is_one_of(*name.begin, "([") && !span_has(name, ','))
            names->cell[count - 1].end = name.end;
        else
            names->cell[count++] = name;
    }
    names->count = names->used = count;
}

static bool is_table_of_angles(const table *t, const span *names, int count)
{
    bool has_angle = false;
    for (int i = 0; i < count && t->angles_count; i++) {
        if (sb_log_name(span_of(""), names[i]).quantity == QUANTITY_POSITION)
            return false;
        has_angle |= sb_log_angular_name(names[i]).quantity == QUANTITY_POSITION;
    }
    return has_angle;
}

/* Beside an angle, a bare `v` is its rate, unless it is in metres per second or the table names another. */
static void drop_linear_velocities(header *h)
{
    bool has_rate = false;
    for (int i = 0; i < h->width; i++)
        has_rate |= h->name[i].quantity == QUANTITY_VELOCITY && h->name[i].angular;
    for (column_name *name = h->name; name < h->name + h->width; name++)
        if (name->quantity == QUANTITY_VELOCITY && !name->angular &&
            (has_rate || name->units.length || !lacks_axis(name)))
            name->quantity = QUANTITY_OTHER;
}

/* The number of different things that the names stand for, or 0 without a time and a position. */
static int count_roles(const table *t, const span *names, int count)
{
    const bool angles = is_table_of_angles(t, names, count);
    unsigned roles[QUANTITY_RUN + 1] = {0};
    for (int i = 0; i < count; i++) {
        const column_name name = angles ? sb_log_angular_name(names[i]) : sb_log_name(span_of(""), names[i]);
        roles[name.quantity] |= 1u << (name.axis + 1);
    }
    if (!roles[QUANTITY_TIME] || !roles[QUANTITY_POSITION])
        return 0;
    const unsigned axes = roles[QUANTITY_POSITION] >> 1 | roles[QUANTITY_VELOCITY] >> 1 << 3;
    return 2 + __builtin_popcount(axes);
}

static void set_header(table *t, span line, char separator, size_t line_number)
{
    header *h = &t->header;
    split_names(keep(h->storage, sizeof h->storage, line), separator, &t->row);
    h->line = line_number;
    h->separator = separator;
    h->width = separator == BY_KEYS ? t->row.count : t->row.used;
    h->unnamed = line_number ? t->row.count - h->width : 0;
    const bool angles = is_table_of_angles(t, separator == BY_KEYS ? t->row.key : t->row.cell, h->width);
    span context = span_of("");
    for (int i = 0; i < h->width; i++) {
        h->text[i] = separator == BY_KEYS ? t->row.key[i] : t->row.cell[i];
        const span name = trimmed(h->text[i]);
        if (span_length(name) != 1 || !is_one_of(*name.begin, "xyzXYZ"))
            context = span_of("");
        h->name[i] = angles ? sb_log_angular_name(name) : sb_log_name(context, name);
        if (separator == BY_KEYS && span_is_empty(t->row.cell[i]))
            context = name;
    }
    if (angles)
        drop_linear_velocities(h);
}

static bool set_callers_header(table *t, const char *columns)
{
    if (strlen(columns) > LOG_MAX_LINE_BYTES)
        return sb_log_refuse(&t->in, 0, "--columns is longer than the limit of %d bytes", LOG_MAX_LINE_BYTES);
    header *h = &t->header;
    set_header(t, span_of(columns), ',', 0);
    for (; h->width < t->row.count; h->width++) {
        h->text[h->width] = span_of("");
        h->name[h->width] = sb_log_name(span_of(""), span_of(""));
    }
    for (int i = 0; i < h->width; i++) {
        const column_name name = h->name[i];
        const bool known = is_state(&name) && !name.owner;
        if (!known && !span_is_empty(h->text[i]) && !sb_log_is_among(h->text[i], "_ - "))
            return sb_log_refuse(&t->in, 0, "--columns: %s is none of t, x, y, z, vx, vy, vz, or _ to skip a column",
                                 sb_log_excerpt(h->text[i]).text);
    }
    return count_roles(t, h->text, h->width) ||
           sb_log_refuse(&t->in, 0, "--columns must name t, and one of x, y and z");
}

static int count_numbers(const cells *row)
{
    int count = 0;
    for (int i = 0; i < row->used; i++)
        count += sb_log_number(row->cell[i]).kind == NUMBER_FINITE;
    return count;
}

/* Prose can mention t and x too, so a comment replaces a header only if as much of it is names. */
static bool try_header(search *s, span line, bool comment)
{
    table *t = s->table;
    int most_roles = 0;
    double merit = 0;
    char best = 0;
    for (const char *separator = header_separators; *separator; separator++) {
        if (!may_separate_names(line, *separator))
            continue;
        split_names(line, *separator, &t->row);
        if (t->row.count > LOG_MAX_CELLS && !comment && count_roles(t, t->row.cell, t->row.used))
            return sb_log_refuse(&t->in, t->in.number, "more columns than the limit of %d", LOG_MAX_CELLS);
        const int roles = 2 * count_numbers(&t->row) < t->row.used ? count_roles(t, t->row.cell, t->row.used) : 0;
        if (roles > most_roles) {
            most_roles = roles;
            merit = comment ? (double)roles / (t->row.used + 1) : 2;
            best = *separator;
        }
    }
    if (!best || merit < s->header_merit)
        return false;
    set_header(t, line, best, t->in.number);
    s->header_merit = merit;
    s->stray.number = 0;
    return true;
}

static bool try_keyed_row(search *s, span line)
{
    table *t = s->table;
    sb_log_split(line, BY_KEYS, &t->row);
    if (s->header_merit == 2 || !count_numbers(&t->row))
        return false;
    if (s->named_by_caller) {
        if (t->row.count != t->header.width || count_numbers(&t->row) < 2 || !count_roles(t, t->row.key, t->row.count))
            return false;
    } else {
        if (!count_roles(t, t->row.key, t->row.count))
            return false;
        set_header(t, line, BY_KEYS, t->in.number);
        sb_log_split(line, BY_KEYS, &t->row);
    }
    t->separator = BY_KEYS;
    return true;
}

/* A title can have keys too, but not the first key of the rows. */
static bool starts_with_same_key(const table *t, span row, span other)
{
    const size_t lead = (size_t)(t->row.key[0].end - row.begin) + 1;
    return !span_is_empty(t->row.cell[0]) && lead <= span_length(other) && !memcmp(row.begin, other.begin, lead);
}

/* Brackets may be ignored only if each component has a name of its own. */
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

/* Splits the line so that it has the header's width. NumPy's header need not have the rows' separator. */
static bool fits(search *s, span line)
{
    table *t = s->table;
    if (s->declared_separator)
        return fits_as(t, line, s->declared_separator);
    const char own = t->header.separator;
    if (t->header.line && own != BY_WIDE_GAPS && own != ' ' && fits_as(t, line, own))
        return true;
    const bool blanks_first = !has_pair(line, ", ") && !has_pair(line, ",\t"); /* `0 0,5`, unlike `0, 5` */
    for (const char *separator = row_separators; *separator; separator++)
        if ((*separator == ',' && blanks_first && fits_as(t, line, ' ')) || fits_as(t, line, *separator))
            return true;
    return false;
}

static bool is_stated(units u)
{
    return u.length || u.time;
}

static bool try_unit_row(table *t, bool may_be_prose)
{
    int known = 0, unknown = 0;
    units found;
    for (int i = 0; i < t->header.width; i++) {
        if (is_state(&t->header.name[i])) {
            known += sb_log_units(t->row.cell[i], &found);
            unknown += found.unknown;
        }
    }
    if (!known || (may_be_prose && unknown))
        return false;
    for (int i = 0; i < t->header.width; i++) {
        units *u = &t->header.name[i].units;
        sb_log_units(t->row.cell[i], &found);
        if (!is_stated(*u))
            *u = found;
        else if (t->header.line && is_stated(found))
            u->unknown |= u->length != found.length || u->time != found.time || u->degrees != found.degrees;
    }
    return true;
}

/* The caller's names replace the file's, but `Time (ms)` is still in milliseconds. */
static void take_units_of_replaced_header(search *s, span line)
{
    table *t = s->table;
    for (const char *separator = header_separators; *separator; separator++) {
        split_names(line, *separator, &t->row);
        if (t->row.used > t->header.width || t->row.count < t->header.width)
            continue;
        for (int i = 0; i < t->header.width; i++) {
            column_name *name = &t->header.name[i];
            column_name replaced = sb_log_name(span_of(""), t->row.cell[i]);
            if (!is_state(&replaced) || !is_stated(replaced.units))
                replaced = sb_log_angular_name(t->row.cell[i]);
            const units u = replaced.units;
            const bool suits = (u.length > 0) == (name->quantity != QUANTITY_TIME) &&
                               (u.time > 0) == (name->quantity != QUANTITY_POSITION);
            if (suits && !u.unknown && !is_stated(name->units) && (replaced.owner || is_state(&replaced)))
                name->units = u;
        }
        return;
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

/* 0 for a line of text. */
static int count_numbers_if_mostly_numeric(table *t, span line)
{
    sb_log_split(line, BY_PUNCTUATION, &t->row);
    if (span_has(line, '|'))
        sb_log_split(line, '|', &t->row);
    const int numbers = count_numbers(&t->row);
    return 2 * numbers > t->row.used ? numbers : 0;
}

static bool try_separator_line(search *s, span line)
{
    line.begin += span_length(line) > 5 && *line.begin == '"';
    if (span_length(line) < 5 || !sb_log_is_among((span){line.begin, line.begin + 4}, "sep= "))
        return false;
    if (!is_letter(line.begin[4]) && line.begin[4] != BY_KEYS && line.begin[4] != '\\')
        s->declared_separator = line.begin[4];
    return true;
}

/* Returns true at the first row. */
static bool examine(search *s, span line)
{
    table *t = s->table;
    const bool comment = sb_log_strip_comment(&line);
    if (sb_log_is_filler(line) || try_separator_line(s, line))
        return false;
    if (!comment && try_keyed_row(s, line)) {
        s->stray.number = 0;
        if (s->previous.number && starts_with_same_key(t, line, s->previous.text))
            remember(&s->stray, s->previous.number, s->previous.text);
        return true;
    }
    if (t->header.width && fits(s, line)) {
        const content found = content_of_row(t);
        if (found == CONTENT_DATA && !comment)
            return true;
        if (found != CONTENT_TEXT || try_unit_row(t, comment || s->named_by_caller))
            return false;
    }
    if (s->named_by_caller && !comment && !count_numbers_if_mostly_numeric(t, line))
        s->stray.number = 0;
    if (s->named_by_caller)
        take_units_of_replaced_header(s, line);
    else if (try_header(s, line, comment))
        return false;
    if (comment)
        return false;
    remember(&s->previous, t->in.number, line);
    const int numbers = count_numbers_if_mostly_numeric(t, line);
    s->numeric_lines += numbers > 1;
    if (!s->stray.number && (numbers > 0 || t->header.line))
        remember(&s->stray, t->in.number, line);
    return false;
}

bool sb_log_refuse_width(table *t, size_t line, span text)
{
    const int width = t->header.width + t->indexed;
    const bool commas =
        span_has(text, ',') && !span_has(text, '.') && (t->separator == ',' || t->separator == BY_PUNCTUATION);
    if (t->row.count > LOG_MAX_CELLS)
        return sb_log_refuse(&t->in, line, "more columns than the limit of %d", LOG_MAX_CELLS);
    return sb_log_refuse(&t->in, line, "%s is not a row of the %d columns that %s names%s", sb_log_excerpt(text).text,
                         width, t->header.line ? "the header" : "--columns",
                         t->row.count < width ? ": it is too short"
                         : commas
                             ? ": it is too long. Between commas, decimal commas are ambiguous: save the file with "
                               "semicolons, or with decimal points"
                         : t->row.used > width ? ": it is too long. Give every column a name"
                                               : "");
}

static bool refuse_stray_line(search *s)
{
    table *t = s->table;
    if (!t->header.width)
        return sb_log_refuse(&t->in, s->stray.number,
                             "no header names a time and a position above %s: name the columns, as in --columns t,x,y",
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
    if (columns && !set_callers_header(t, columns))
        return false;
    while (s.numeric_lines <= MOST_NUMERIC_TITLES && sb_log_next_line(&t->in)) {
        if (!s.first.number && !span_is_empty(trimmed(t->in.line)))
            remember(&s.first, t->in.number, t->in.line);
        if (examine(&s, t->in.line))
            return s.stray.number ? refuse_stray_line(&s) : true;
    }
    if (s.stray.number)
        return refuse_stray_line(&s);
    if (t->header.line)
        return sb_log_refuse(&t->in, t->header.line, "the header has no rows of data below it");
    if (s.first.number)
        return sb_log_refuse(&t->in, s.first.number, "found no table of times and positions; the text starts with %s",
                             sb_log_excerpt(s.first.text).text);
    return sb_log_refuse(&t->in, 0, "the input is empty");
}

/* Angles count only in a second search, since a title such as `angle=45, time=4` would pass for a row. */
bool sb_log_find_table(table *t, const char *columns)
{
    bool found = search_lines(t, columns);
    if (!found && sb_log_rewind(&t->in)) {
        t->header.width = 0;
        t->header.line = 0;
        t->header.separator = t->separator = 0;
        t->indexed = false;
        t->angles_count = true;
        found = search_lines(t, columns);
    }
    t->in.past_history = true;
    return found;
}

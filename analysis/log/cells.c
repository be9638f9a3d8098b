/* Splits lines into cells, and cells into the components of a tuple. */
#include "analysis/log/log_text.h"

/* Keeps a line of unclosed brackets from taking quadratic time. */
enum { LONGEST_GROUP = 400 };

static bool opens_group(char c)
{
    return c == '(' || c == '[' || c == '{' || c == '<';
}

/* Returns the place after the bracket that closes the one at `at`. An unclosed bracket is an ordinary character. */
static const char *past_group(const char *at, const char *end)
{
    const char closer = *at == '(' ? ')' : *at == '[' ? ']' : *at == '{' ? '}' : '>';
    const size_t left = (size_t)(end - at);
    const char *close = memchr(at, closer, left < LONGEST_GROUP ? left : LONGEST_GROUP);
    return (close ? close : at) + 1;
}

static const char *past_quotes(const char *at, const char *end)
{
    for (const char *p = at + 1; p < end; p++)
        if (*p == '"' && (++p == end || *p != '"'))
            return p;
    return at + 1;
}

static const char *past_any(const char *at, const char *end, const char *set)
{
    while (at < end && is_one_of(*at, set))
        at++;
    return at;
}

static span unquoted(span s)
{
    s = trimmed(s);
    if (span_length(s) >= 2 && (*s.begin == '"' || *s.begin == '\'') && s.end[-1] == *s.begin)
        return trimmed((span){s.begin + 1, s.end - 1});
    return s;
}

static void add_cell(cells *out, span cell)
{
    out->cell[out->count++] = cell = unquoted(cell);
    if (!span_is_empty(cell))
        out->used = out->count;
}

static void split_at_character(span line, char separator, cells *out)
{
    for (const char *at = line.begin; out->count <= LOG_MAX_CELLS; at++) {
        const char *begin = at = past_any(at, line.end, " ");
        if (at < line.end && *at == '"')
            at = past_quotes(at, line.end);
        while (at < line.end && *at != separator)
            at = *at == '(' || *at == '[' || *at == '{' ? past_group(at, line.end) : at + 1;
        add_cell(out, (span){begin, at});
        if (at == line.end)
            break;
    }
}

static void split_at_runs(span line, char separator, cells *out)
{
    const char *gap = separator == BY_PUNCTUATION ? " \t,;()[]{}<>" : " \t";
    for (const char *at = line.begin; (at = past_any(at, line.end, gap)) < line.end && out->count <= LOG_MAX_CELLS;) {
        const char *begin = at;
        if (*at == '"')
            at = past_quotes(at, line.end);
        while (at < line.end && (!is_one_of(*at, gap) ||
                                 (separator == BY_WIDE_GAPS && *at == ' ' && at + 1 < line.end && !is_blank(at[1]))))
            at = opens_group(*at) ? past_group(at, line.end) : at + 1;
        add_cell(out, (span){begin, at});
    }
}

static const char *past_word(const char *at, const char *end)
{
    while (at < end && (is_letter(*at) || is_digit(*at) || *at == '_' || *at == '.'))
        at++;
    return at;
}

/* Finds the next `name=`, `name (unit):` or `"name":`. Returns where its value starts, or NULL. */
static const char *find_key(const char *at, const char *end, span *key)
{
    while (at < end) {
        const char *begin = at;
        at = past_word(at, end);
        if (!is_letter(*begin)) {
            at += at == begin;
            continue;
        }
        const char *sign = past_any(at, end, " \"'");
        if (sign < end && opens_group(*sign))
            sign = past_any(past_group(sign, end), end, " \"'");
        if (sign < end && (*sign == '=' || *sign == ':')) {
            *key = (span){begin, sign};
            return past_any(sign + 1, end, " \t");
        }
    }
    return NULL;
}

/* A value is a tuple, or else all that stands before the next key, so that damage cannot hide between pairs. */
static void split_at_keys(span line, cells *out)
{
    span key;
    const char *value = find_key(line.begin, line.end, &key);
    while (value && out->count <= LOG_MAX_CELLS) {
        out->key[out->count] = key;
        const char *group = past_word(value, line.end);
        const char *kept = group < line.end && opens_group(*group) ? past_group(group, line.end) : value;
        const char *next = find_key(kept, line.end, &key);
        const char *end = next ? key.begin : line.end;
        end -= next && end > kept && is_one_of(end[-1], "\"'");
        while (end > kept && is_one_of(end[-1], " \t,;|)]}"))
            end--;
        add_cell(out, (span){value, end});
        value = next;
    }
}

void sb_log_split(span line, char separator, cells *out)
{
    out->count = out->used = 0;
    if (separator == BY_KEYS)
        split_at_keys(line, out);
    else if (separator == ' ' || separator == BY_WIDE_GAPS || separator == BY_PUNCTUATION)
        split_at_runs(line, separator, out);
    else
        split_at_character(line, separator, out);
}

/* Drops the `Y=` of `Y=2`, if it stands in its proper place. */
static span without_axis(span part, int axis)
{
    const char *letter = past_any(part.begin, part.end, "\"'");
    if (axis > 2 || letter == part.end || to_lower(*letter) != 'x' + axis)
        return part;
    const char *sign = past_any(letter + 1, part.end, "\"' ");
    return sign < part.end && is_one_of(*sign, "=:") ? trimmed((span){sign + 1, part.end}) : part;
}

int sb_log_split_tuple(span cell, span parts[4])
{
    const char *open = past_word(cell.begin, cell.end); /* as in `Vector3(` */
    const bool bracketed = open + 1 < cell.end && opens_group(*open) && past_group(open, cell.end) == cell.end &&
                           (open == cell.begin || is_letter(*cell.begin));
    parts[0] = cell;
    if (bracketed)
        cell = trimmed((span){open + 1, cell.end - 1});
    else if (!span_has(cell, ' ') || (is_letter(cell.end[-1]) && !span_has(cell, ',')))
        return 1;
    const char *separators = span_has(cell, ';') ? ";" : span_has(cell, ',') ? "," : " \t";
    int count = 0;
    for (const char *at = cell.begin; count < 4; at = past_any(at + 1, cell.end, " \t")) {
        const char *begin = at;
        while (at < cell.end && !is_one_of(*at, separators))
            at++;
        parts[count] = without_axis(trimmed((span){begin, at}), count);
        count++;
        if (at == cell.end)
            break;
    }
    return count;
}

/* `#N/A`, `#DIV/0!`, `#NAME?` and the `####` of a narrow column are damaged cells, and must not pass for comments. */
static bool starts_with_spreadsheet_error(span s)
{
    const char *end = past_any(s.begin, s.end, "#");
    if (end - s.begin > 2 && end + 1 < s.end && is_one_of(*end, ",;\t") && !is_letter(end[1]))
        return true;
    while (end < s.end && ((*end >= 'A' && *end <= 'Z') || is_one_of(*end, "/0")))
        end++;
    return (end > s.begin + 3 && end < s.end && is_one_of(*end, "!?")) ||
           sb_log_is_among((span){s.begin, end}, "#n/a #nv ");
}

bool sb_log_strip_comment(span *line)
{
    const span s = {past_any(line->begin, line->end, " \t\""), line->end};
    const bool doubled = span_length(s) >= 2 && s.begin[0] == s.begin[1];
    if (span_is_empty(s) || !is_one_of(*s.begin, doubled ? "#%/`" : "#%") || starts_with_spreadsheet_error(s))
        return false;
    line->begin = past_any(s.begin, s.end, "#%/` \t");
    return true;
}

bool sb_log_is_filler(span line)
{
    return past_any(line.begin, line.end, " \t,;|\"\x1a") == line.end ||
           (past_any(line.begin, line.end, " \t,;|-=+:_") == line.end && !span_has(line, ',') && !span_has(line, ';'));
}

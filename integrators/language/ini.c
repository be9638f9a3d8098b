#include "integrators/language/ini.h"

/* Takes one line off the text, and returns it without its comment and its outer spaces. */
static span take_line(span *text)
{
    const char *end = text->start;
    const char *comment = NULL;
    for (; end < end_of(*text) && *end != '\n' && *end != '\r'; end++)
        if (!comment && (*end == '#' || *end == ';') && (end == text->start || is_blank(end[-1]) || end[-1] == ']'))
            comment = end;
    const span line = trimmed(span_between(text->start, comment ? comment : end));
    end += end + 1 < end_of(*text) && end[0] == '\r' && end[1] == '\n';
    *text = span_between(end + (end < end_of(*text)), end_of(*text));
    return line;
}

static bool ends_with(span text, char c)
{
    return text.length > 0 && end_of(text)[-1] == c;
}

static span with_continuations(ini_reader *reader, span value)
{
    while (ends_with(value, ',')) {
        span rest = reader->rest;
        const span next = take_line(&rest);
        if (next.length == 0 || *next.start == '[' || memchr(next.start, '=', next.length) ||
            trimmed(span_between(end_of(value), next.start)).length > 0)
            break;
        value = span_between(value.start, end_of(next));
        reader->rest = rest;
    }
    return value;
}

static span unquoted(span text)
{
    const bool quoted = text.length >= 2 && (*text.start == '"' || *text.start == '\'') && ends_with(text, *text.start);
    return quoted ? (span){text.start + 1, text.length - 2} : text;
}

bool sb_next_line(ini_reader *reader, mistake *found)
{
    while (reader->rest.length > 0 && !found->message) {
        const span line = take_line(&reader->rest);
        if (line.length == 0)
            continue;
        if (*line.start == '[') {
            if (!ends_with(line, ']'))
                return report(found, "this lacks its closing ]", line);
            reader->line.section = trimmed((span){line.start + 1, line.length - 2});
            continue;
        }
        const char *equals = memchr(line.start, '=', line.length);
        if (!equals || equals == line.start)
            return report(found, "this is not NAME = VALUE", line);
        reader->line.key = trimmed(span_between(line.start, equals));
        reader->line.value = unquoted(with_continuations(reader, trimmed(span_between(equals + 1, end_of(line)))));
        return true;
    }
    return false;
}

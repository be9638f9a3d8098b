/* Pieces of a text, and mistakes in them. */
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct span {
    const char *start;
    size_t length;
} span;

/* The first mistake that a reader found. `message` is static, and NULL until there is one. */
typedef struct mistake {
    const char *message;
    span word; /* of no length where something is missing */
} mistake;

/* Returns false, for the caller to pass on. */
static inline bool report(mistake *found, const char *message, span word)
{
    if (!found->message)
        *found = (mistake){message, word};
    return false;
}

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline const char *end_of(span text)
{
    return text.start + text.length;
}

static inline span span_between(const char *start, const char *end)
{
    return (span){start, (size_t)(end - start)};
}

static inline bool spells(span word, const char *name)
{
    return strlen(name) == word.length && memcmp(word.start, name, word.length) == 0;
}

/* These do not use <ctype.h>, whose answers depend on the embedding program's locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* Ignores the case of `word`, and takes its - for _. `name` is in lower case. */
static inline bool spells_key(span word, const char *name)
{
    for (size_t i = 0; i < word.length; i++) {
        const char c = word.start[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c == '-' ? '_' : c) != name[i])
            return false;
    }
    return name[word.length] == '\0';
}

static inline bool is_name(span word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!is_letter(word.start[i]) && !(i > 0 && is_digit(word.start[i])))
            return false;
    return word.length > 0;
}

static inline span trimmed(span text)
{
    while (text.length > 0 && is_blank(text.start[0]))
        text = (span){text.start + 1, text.length - 1};
    while (text.length > 0 && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

/* Takes the first item off a list that commas separate. A comma within brackets belongs to its item. */
static inline span take_item(span *list)
{
    size_t length = 0;
    for (int depth = 0; length < list->length && (depth > 0 || list->start[length] != ','); length++)
        depth += (list->start[length] == '(') - (list->start[length] == ')');
    const span item = {list->start, length};
    *list = trimmed(span_between(end_of(item) + (length < list->length), end_of(*list)));
    return trimmed(item);
}

/* From 1. A line ends in LF, CRLF or CR. */
static inline size_t line_of(const char *text, span word)
{
    size_t line = 1;
    for (; text < word.start; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

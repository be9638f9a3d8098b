#include "integrators/language/slips.h"

#include "integrators/language/ini.h"

/* The key of the first line of [step] that assigns the name, as with = or +=. Its start is NULL if there is none. */
static span assignment_of(const char *text, span name)
{
    mistake none = {0};
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, &none);) {
        const span key = file.line.key;
        if (spells_key(file.line.section, "step") && key.length >= name.length &&
            memcmp(key.start, name.start, name.length) == 0 && !is_name((span){key.start, name.length + 1}))
            return (span){key.start, name.length};
    }
    return (span){0};
}

/* "0,5, 0,5" has commas of two kinds. "0,5" alone is two entries. */
static void find_decimal_comma(span list, mistake *found)
{
    const char *tight = NULL;
    bool spaced = false;
    for (const char *c = list.start + 1; c + 1 < end_of(list); c++) {
        spaced |= (*c == ',' && is_blank(c[1])) || *c == ';';
        if (!tight && *c == ',' && is_digit(c[-1]) && is_digit(c[1]))
            tight = c;
    }
    if (tight && spaced && !memchr(list.start, '.', list.length) && !memchr(list.start, '/', list.length) &&
        !memchr(list.start, '(', list.length))
        report(found, "if this is a decimal comma, write a point; if it parts two entries, put a space after it",
               (span){tight - 1, 3});
}

void sb_find_slips(const char *text, mistake *found)
{
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found);)
        if (spells_key(file.line.section, "tableau") && file.line.value.length > 0)
            find_decimal_comma(file.line.value, found);
    for (int i = 0; i < 2; i++) {
        const span capital = assignment_of(text, span_of(i == 0 ? "X" : "V"));
        if (capital.start && !assignment_of(text, span_of(i == 0 ? "x" : "v")).start)
            report(found, "names keep their case, and the results of a step are x and v, in lower case", capital);
    }
}

static bool is_among(span word, const char *names)
{
    for (span list = span_of(names); list.length > 0;) {
        const span name = take_item(&list);
        if (name.length == word.length && memcmp(name.start, word.start, word.length) == 0)
            return true;
    }
    return false;
}

static const char *cause_of_unknown_name(const char *text, span word)
{
    const span assigned = assignment_of(text, word);
    if (assigned.start)
        return "this has no value yet: lines run in order, and to carry it from the last step, assign it in [start]";
    if (is_among(word, "dt, DT, H"))
        return "unknown name; the step's length is h";
    if (is_among(word, "y, z, vx, vy, vz"))
        return "unknown name; x and v are whole vectors, and a method cannot take them apart";
    if (is_among(word, "a, acc, accel, force"))
        return "unknown name; the acceleration is f(t, x, v)";
    return NULL;
}

void sb_explain_mistake(const char *text, mistake *found)
{
    const span word = found->word;
    const char *cause = NULL;
    if (strcmp(found->message, "unknown name") == 0)
        cause = cause_of_unknown_name(text, word);
    else if (word.length > 0 && (unsigned char)*word.start >= 0x80)
        cause = "only ASCII can stand here; retype a minus sign, a times sign or a Greek letter that was pasted";
    else if (word.length == 1 && *word.start == '/' && word.start > text && word.start[-1] == '/')
        cause = "a comment starts with #";
    found->message = cause ? cause : found->message;
}

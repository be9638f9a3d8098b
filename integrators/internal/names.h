#pragma once

#include <string.h>

#include <stepbench/method.h>

/* Whether `word` is one of the words in `list`, which spaces separate and which may be NULL. */
static inline bool list_has_word(const char *list, const char *word)
{
    const size_t length = strlen(word);
    while (list && *list) {
        const size_t span = strcspn(list, " ");
        if (span == length && length > 0 && memcmp(list, word, length) == 0)
            return true;
        list += span + (list[span] == ' ');
    }
    return false;
}

static inline bool method_answers_to(const sb_method *method, const char *name)
{
    return strcmp(method->name, name) == 0 || list_has_word(method->aliases, name);
}

/* Mistakes that people often make in a method's file, each with its own cause. */
#pragma once

#include "integrators/language/span.h"

/* Finds those that the grammar would accept, and that would then give another method than the one that was meant. */
void sb_find_slips(const char *text, mistake *found);

/* Replaces the parser's message, where its word shows a likelier cause. */
void sb_explain_mistake(const char *text, mistake *found);

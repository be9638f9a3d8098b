#include "analysis/log/log_table.h"

static bool is_spelt(span text, const char *name)
{
    return strlen(name) == span_length(text) && memcmp(text.begin, name, span_length(text)) == 0;
}

column_name sb_log_own_name(const table *t, span name)
{
    name = trimmed(name);
    const int positions = t->shape.positions;
    const bool primed = !span_is_empty(name) && name.end[-1] == '\'';
    const span bare = {name.begin, name.end - primed};
    for (int k = 0; k < (primed ? positions : (int)state_size(t->shape)); k++) {
        const int place = primed ? positions + k : k;
        if (is_spelt(bare, t->state_names[k]))
            return (column_name){.quantity = place >= positions && place < 2 * positions ? QUANTITY_VELOCITY
                                                                                         : QUANTITY_POSITION,
                                 .axis = place,
                                 .subscript = -1};
    }
    column_name usual = sb_log_name(span_of(""), name);
    if (usual.quantity == QUANTITY_POSITION || usual.quantity == QUANTITY_VELOCITY)
        usual.quantity = QUANTITY_OTHER;
    return usual;
}

#include "integrators/language/scope.h"

#include <stdlib.h>

typedef struct binding {
    span name;
    int place;
} binding;

/* The table's entry for the name, or the empty one where it belongs. */
static binding *entry_for(const scope *names, span name)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = hash_with(hash, (unsigned char)name.start[i]);
    for (size_t i = (size_t)hash;; i++) {
        binding *entry = &names->table[i & (names->capacity - 1)];
        if (!entry->name.start ||
            (entry->name.length == name.length && memcmp(entry->name.start, name.start, name.length) == 0))
            return entry;
    }
}

static bool grow(scope *names)
{
    scope larger = *names;
    larger.capacity = names->capacity ? 2 * names->capacity : 64;
    larger.table = calloc(larger.capacity, sizeof(binding));
    if (!larger.table)
        return false;
    for (size_t i = 0; i < names->capacity; i++)
        if (names->table[i].name.start)
            *entry_for(&larger, names->table[i].name) = names->table[i];
    free(names->table);
    *names = larger;
    return true;
}

void sb_bind(scope *names, span name, int place)
{
    if (2 * names->count >= names->capacity && !grow(names)) {
        names->nodes->out_of_memory = true;
        return;
    }
    binding *entry = entry_for(names, name);
    names->count += !entry->name.start;
    *entry = (binding){name, place};
}

int sb_look_up(const scope *names, span name)
{
    const binding *entry = names->table ? entry_for(names, name) : NULL;
    return entry && entry->name.start ? entry->place : -1;
}

void sb_scope_free(scope *names)
{
    free(names->table);
    names->table = NULL;
    names->count = names->capacity = 0;
}

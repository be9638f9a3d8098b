/* What --thorough adds: the faults that the usual problems, at even and short steps, cannot show. */
#pragma once

#include "cli/check/findings.h"

typedef struct requests {
    request **items;
    size_t count;
} requests;

/* Adds rows for each integrator that has some. They refer to requests that go in `opened`, to be closed after them. */
void check_thoroughly(findings *all, requests *opened);

/* Says what that would fail in a plug-in, beyond the mistakes that are known already. */
void warn_of_thorough(const findings *all);

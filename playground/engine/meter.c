/* Counts the engine's work, so that the page can share it out among frames, and stop a call that would take too long.
 *
 * The compiler puts a call of __sanitizer_cov_trace_pc into each basic block of all our other C. So the count covers
 * whatever a typed formula can make the library do, and is the same on every machine. The C library is not counted, so
 * a call is never stopped inside malloc. */
#include <stdint.h>

#include "playground/engine/export.h"

/* Throws, and so abandons the call that the page made. */
__attribute__((import_module("page"), import_name("out_of_work"))) void out_of_work(void);

static uint64_t done;
static uint64_t limit = UINT64_MAX;

void __sanitizer_cov_trace_pc(void) // NOLINT: the compiler chooses this name
{
    if (++done > limit)
        out_of_work();
}

double EXPORT(work_done)(void)
{
    return (double)done;
}

/* From now on; 0 for no limit. */
void EXPORT(work_allow)(uint32_t blocks)
{
    limit = blocks > 0 ? done + blocks : UINT64_MAX;
}

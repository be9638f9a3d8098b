/* Runs a parser of the command line's, which refuses bad input by leaving the program. */
#pragma once

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/memory.h"

#define HOLDS(claim) ((claim) ? (void)0 : abort())

static jmp_buf refused;

static void come_back(void)
{
    longjmp(refused, 1);
}

static inline int try_parser(void (*parse)(buffer text), const uint8_t *data, size_t size)
{
    results = stdout;
    before_leaving = come_back;
    if (setjmp(refused) == 0)
        parse((buffer){copy_text((const char *)data, size), size});
    forget_kept();
    return 0;
}

/* What to tell the user of failed rows: one message for each mistake, however many rows it fails. */
#pragma once

#include "cli/check/findings.h"

/* "rk4 on orbit: has order 0.99, but order 4 is declared" */
const char *failure_text(const finding *found);

/* `with_commands` adds a line with the command that shows each. */
words failure_messages(findings all, bool with_commands);
